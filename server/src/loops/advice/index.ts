import type { TransformationReport } from '../../protocol/advice';
import { isIgnored, isNoteworthy, marksOf } from '../report';
import type { FileReport, LoopOptions, LoopReport, SourceRange } from '../../protocol/loops';
import type { SourceFile } from '../languages/front-end';
import { ignoring } from './comments';
import type { LineCounts } from './cost/profile';
import { fixAll, type FixedFile, type FixOptions } from './fix-all';
import { offersFor } from './offers';
import { FileVersion, type Read, type Steps } from './program/file-version';
import type { Fix } from './proposal';
import { offered } from './refusal';
import { type FileWork, fileWork } from './summary';
import { Source } from './text/source';
import { reportOf, transformationsOf } from './transform';

export type { LineCounts } from './cost/profile';
export type { FixedFile, FixNote, FixOptions } from './fix-all';
export type { Reading, Steps } from './program/file-version';
export type { Fix } from './proposal';
export { type FileWork, summarise } from './summary';
export { applyEdits } from './text/edits';

/** The lines that the user points at. */
export type Lines = Pick<SourceRange, 'line' | 'endLine'>;
type Position = Pick<SourceRange, 'line' | 'column'>;

const touches = (range: Lines, { line, endLine }: Lines): boolean => range.line <= endLine && line <= range.endLine;

const offsetOf = ({ lines }: Source, { line, column }: Position): number => lines.startOf(line) + column - 1;

/** Works out edits, and analyses the edited text to see that each does its job. */
export class Adviser {
  constructor(private readonly read: Read) {}

  /** All that `--fix` does. */
  *fixAll(file: SourceFile, options: LoopOptions, fixOptions: FixOptions = {}): Steps<FixedFile> {
    return yield* fixAll(yield* FileVersion.of(this.read, file, options), fixOptions);
  }

  /** The fixes for some lines of a file, best first. `report` is the file's own, and spares the work where there are none. */
  *fixesAt(file: SourceFile, options: LoopOptions, report: FileReport, lines: Lines): Steps<Fix[]> {
    const source = new Source(file, options);
    const marks = marksOf(report).filter(({ at }) => touches(at, lines));
    const pointedAt = report.loops.filter((loop) => !isIgnored(loop, '*') && isPointedAt(loop, lines, source));
    const fixes: Fix[] = [];
    let version: FileVersion | undefined;
    for (const shown of pointedAt.filter((loop) => mayHaveFix(loop, source))) {
      version ??= yield* FileVersion.of(this.read, file, options);
      const loop = yield* version.loopAt(offsetOf(source, shown));
      if (loop) fixes.push(...(yield* offersFor(version, loop, touches(shown.header, lines))));
    }
    const ignore = (loop: LoopReport, code?: string): Fix[] =>
      offered(() => ignoring(source, offsetOf(source, loop), code));
    fixes.push(...marks.flatMap(({ loop, code }) => (loop ? ignore(loop, code) : [])));
    const shown = marks[0]?.loop ?? pointedAt.find((loop) => isNoteworthy(loop, report.language) && fixes.length > 0);
    if (shown) fixes.push(...ignore(shown));
    return fixes.filter(({ title }, at) => fixes.findIndex((other) => other.title === title) === at);
  }

  /** Each transformation that fits the loop whose keyword is here, and why it is legal or not. */
  *transformationsAt(file: SourceFile, options: LoopOptions, keyword: Position): Steps<TransformationReport[]> {
    const version = yield* FileVersion.of(this.read, file, options);
    const loop = yield* version.loopAt(offsetOf(version.source, keyword));
    return loop ? transformationsOf(loop).map(reportOf) : [];
  }

  /** The file's part of a summary, in which it is called `shownPath`. */
  *workOf(file: SourceFile, options: LoopOptions, shownPath: string, profile?: LineCounts): Steps<FileWork> {
    return yield* fileWork(yield* FileVersion.of(this.read, file, options, profile), shownPath);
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

function mayHaveFix({ verdict, race, races, subscripted, reason }: LoopReport, { isEditable }: Source): boolean {
  if (races.length > 0 || verdict === 'conditional') return true;
  if (verdict === 'unknown') return subscripted && reason.includes('assume pure(');
  return isEditable && race === null && (verdict === 'parallel' || subscripted);
}
