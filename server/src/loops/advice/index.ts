import { isIgnored, isNoteworthy, marksOf } from '../../protocol/loop-marks';
import type { FileReport, LoopOptions, LoopReport, SourceRange } from '../../protocol/loops';
import type { SourceFile } from '../languages/front-end';
import { assumptions, ignoring } from './comments';
import { fixAll, type FixedFile } from './fix-all';
import { lacksDirective, newDirective } from './directives/new-directive';
import type { Fix, Proposal } from './proposal';
import { offered } from './refusal';
import { repairsOf } from './directives/repairs';
import type { SourceLoop } from './program/source-loop';
import { type Read, type Steps, FileVersion } from './program/file-version';
import { Source } from './text/source';

export type { FixedFile, FixNote } from './fix-all';
export type { Fix } from './proposal';
export type { Reading, Steps } from './program/file-version';
export { applyEdits } from './text/edits';

/** The lines that the user points at. */
export type Lines = Pick<SourceRange, 'line' | 'endLine'>;

const touches = (range: Lines, { line, endLine }: Lines): boolean => range.line <= endLine && line <= range.endLine;

/** Works out edits, and analyses the edited text to see that each does its job. */
export class Adviser {
  constructor(private readonly read: Read) {}

  /** All that `--fix` does. */
  *fixAll(file: SourceFile, options: LoopOptions): Steps<FixedFile> {
    return yield* fixAll(yield* FileVersion.of(this.read, file, options));
  }

  /** The fixes for some lines of a file, best first. `report` is the file's own, and spares the work where there are none. */
  *fixesAt(file: SourceFile, options: LoopOptions, report: FileReport, lines: Lines): Steps<Fix[]> {
    const source = new Source(file, options);
    const offsetOf = ({ line, column }: LoopReport): number => source.lines.startOf(line) + column - 1;
    const marks = marksOf(report).filter(({ at }) => touches(at, lines));
    const pointedAt = report.loops.filter((loop) => !isIgnored(loop, '*') && isPointedAt(loop, lines, source));
    const fixes: Fix[] = [];
    let version: FileVersion | undefined;
    for (const offset of pointedAt.filter(mayHaveFix).map(offsetOf)) {
      version ??= yield* FileVersion.of(this.read, file, options);
      const loop = (yield* version.loopsNear({ start: offset, end: offset })).find((each) => each.offset === offset);
      if (loop) fixes.push(...(yield* verified(version, yield* proposalsFor(version, loop))));
    }
    const ignore = (loop: LoopReport, code?: string): Fix[] => offered(() => ignoring(source, offsetOf(loop), code));
    fixes.push(...marks.flatMap(({ loop, code }) => (loop ? ignore(loop, code) : [])));
    const shown = marks[0]?.loop ?? pointedAt.find((loop) => isNoteworthy(loop, report.language) && fixes.length > 0);
    if (shown) fixes.push(...ignore(shown));
    return fixes.filter(({ title }, at) => fixes.findIndex((other) => other.title === title) === at);
  }
}

/** By its header, by an access that races, or if it has a race by its directive. */
function isPointedAt({ header, races }: LoopReport, lines: Lines, source: Source): boolean {
  if (touches(header, lines) || races.some(({ source: other, sink }) => touches(sink, lines) || touches(other, lines)))
    return true;
  if (races.length === 0 || lines.endLine > header.line) return false;
  const above = source.slice({ start: source.lines.startOf(lines.endLine), end: source.lines.startOf(header.line) });
  return /^(?:[ \t]*(?:#|[!c*]\$)(?:.*\\\r?\n)*.*\r?\n)+$/i.test(above);
}

const mayHaveFix = ({ verdict, race, races }: LoopReport): boolean =>
  races.length > 0 || verdict === 'conditional' || (verdict === 'parallel' && race === null);

function* proposalsFor(version: FileVersion, loop: SourceLoop): Steps<Proposal[]> {
  if (!lacksDirective(loop)) return [...repairsOf(loop, true), ...offered(() => assumptions(loop)).flat()];
  const directive = (on: SourceLoop, construct: 'parallel' | 'simd'): Proposal[] =>
    offered(() => newDirective(on, construct));
  const outer = loop.around.filter((each) => lacksDirective(each) && !version.isIgnored(each));
  const better = yield* verified(
    version,
    outer.flatMap((each) => directive(each, 'parallel')),
  );
  return [...(better.length > 0 ? [] : directive(loop, 'parallel')), ...directive(loop, 'simd')];
}

function* verified(version: FileVersion, proposals: Proposal[]): Steps<Fix[]> {
  const fixes: Fix[] = [];
  for (const proposal of proposals) {
    const { title, edits, isPreferred } = proposal;
    const edited = yield* version.after(edits);
    if (yield* edited.bearsOut(proposal, edits)) fixes.push({ title, edits, isPreferred });
  }
  return fixes;
}
