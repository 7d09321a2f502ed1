import type { Loop } from '../ir';
import { lacksDirective, newDirective } from './directives/new-directive';
import type { Proposal } from './proposal';
import { attempt, Refusal } from './refusal';
import { repairsOf } from './directives/repairs';
import type { SourceLoop } from './program/source-loop';
import type { Steps, FileVersion } from './program/file-version';
import { type Edit, offsetAfter } from './text/edits';

/** What was done to a loop, or why nothing was. */
export interface FixNote {
  /** Of the loop, in the fixed text. */
  line: number;
  column: number;
  isApplied: boolean;
  message: string;
}

export interface FixedFile {
  text: string;
  notes: FixNote[];
}

type Note = Pick<FixNote, 'isApplied' | 'message'> & { offset: number };

/** The reasons why loops get no fix. */
type Refusals = Map<SourceLoop, string>;

const ROUNDING = ' (floating-point results may round differently)';

/** Repairs clauses and adds directives until nothing more can be done, so that a second run changes nothing. */
export function* fixAll(original: FileVersion): Steps<FixedFile> {
  let version = original;
  let applied: Note[] = [];
  for (;;) {
    const refusals: Refusals = new Map();
    const round = (yield* settle(version, new Map(), repairs)) ?? (yield* settle(version, refusals, directives));
    if (!round) {
      const refused = [...refusals].map(([{ offset }, message]) => ({ offset, isApplied: false, message }));
      return { text: version.source.text, notes: place([...applied, ...refused], version) };
    }
    const done = round.proposals.map(({ loop, title }) => ({
      offset: loop.offset,
      isApplied: true,
      message:
        title + (title.includes('reduction(') && loop.findings.reason.includes('round differently') ? ROUNDING : ''),
    }));
    applied = [...applied, ...done].map((note) => ({ ...note, offset: offsetAfter(note.offset, round.edits) }));
    version = round.version;
  }
}

function place(notes: Note[], { source }: FileVersion): FixNote[] {
  return notes
    .sort((first, second) => first.offset - second.offset)
    .map(({ offset, ...note }) => {
      const { line, column } = source.lines.rangeOf({ start: offset, end: offset });
      return { line, column, ...note };
    });
}

/** Makes all the proposals at once, and again without those that the analysis does not bear out. */
function* settle(
  version: FileVersion,
  refusals: Refusals,
  propose: (loops: SourceLoop[], refusals: Refusals, version: FileVersion) => Proposal[],
): Steps<{ version: FileVersion; proposals: Proposal[]; edits: Edit[] } | undefined> {
  const loops = (yield* version.loopsNear()).filter((loop) => !version.isIgnored(loop));
  for (;;) {
    const proposals = propose(
      loops.filter((loop) => !refusals.has(loop)),
      refusals,
      version,
    );
    if (proposals.length === 0) return undefined;
    const edits = proposals.flatMap((proposal) => proposal.edits);
    const edited = yield* version.after(edits);
    const known = refusals.size;
    for (const proposal of proposals) {
      if (!(yield* edited.bearsOut(proposal, edits)))
        refusals.set(proposal.loop, 'Under the directive, a race could not be ruled out.');
    }
    if (refusals.size === known) return { version: edited, proposals, edits };
  }
}

/** Two repairs may edit one directive; the later then waits for the next round. */
function repairs(loops: SourceLoop[], _: Refusals, version: FileVersion): Proposal[] {
  const chosen: Proposal[] = [];
  const touches = (first: Edit, second: Edit): boolean => first.start <= second.end && second.start <= first.end;
  for (const loop of loops) {
    if (loop.findings.races.some(({ certain, kind }) => version.isIgnored(loop, certain ? kind : 'possible-race')))
      continue;
    const [repair] = repairsOf(loop, false);
    const clashes = chosen.some(({ edits }) => edits.some((edit) => repair?.edits.some((own) => touches(edit, own))));
    if (repair && !clashes) chosen.push(repair);
  }
  return chosen;
}

/** For each loop that can take one and is not inside another such, be it through a call. */
function directives(loops: SourceLoop[], refusals: Refusals): Proposal[] {
  const chosen: Proposal[] = [];
  const covered = new Set<Loop>();
  for (const loop of loops.filter(lacksDirective)) {
    if (covered.has(loop.node) || loop.routine.isCalledInParallel) continue;
    if (loop.around.some(({ findings }) => findings.race !== null)) continue;
    const proposal = attempt(() => newDirective(loop, 'parallel'));
    if (proposal instanceof Refusal) {
      refusals.set(loop, proposal.message);
      continue;
    }
    chosen.push(proposal);
    const { start, end } = loop.instance;
    for (const inner of loop.routine.model.loops) if (start < inner.start && inner.start < end) covered.add(inner.node);
    for (const inner of loop.statements) if (inner.kind === 'loop') covered.add(inner);
  }
  return chosen.filter(({ loop }) => !covered.has(loop.node));
}
