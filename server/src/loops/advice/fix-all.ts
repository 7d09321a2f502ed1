import { chooseLanes, chooseThreads, type Refusals } from './directives/choice';
import { repairsOf } from './directives/repairs';
import { directivesFor } from './directives/shared-region';
import { stackFixes } from './directives/stack';
import type { FileVersion, Steps } from './program/file-version';
import type { SourceLoop } from './program/source-loop';
import type { Proposal } from './proposal';
import { type Edit, offsetAfter } from './text/edits';
import { bestTransformation } from './transform';

export interface FixOptions {
  /** Loops may also be interchanged, split, skewed, tiled and versioned. */
  restructure?: boolean;
  /** What starting a team costs, in units of work. At 0, every outermost parallel loop gets a directive of its own. */
  teamWork?: number;
}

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

/** Proposes edits, but none that failed for one of these loops. */
type Proposer = (loops: SourceLoop[], failed: ReadonlySet<SourceLoop>) => Proposal[];

const ROUNDING = ' (floating-point results may round differently)';
/** Each round takes a nest one step further, as from versioning to interchange. */
const MAX_ROUNDS = 8;

/** Repairs directives, restructures loops if asked, and adds the directives that pay. A second run changes nothing. */
export function* fixAll(original: FileVersion, { restructure, teamWork }: FixOptions): Steps<FixedFile> {
  const fixing = new Fixing(original);
  while (yield* fixing.apply(repairs));
  for (let round = 0; restructure && round < MAX_ROUNDS && (yield* fixing.apply(transformations)); round++);
  let hasWaitingLanes = false;
  const alone = new Set<SourceLoop>();
  const directives: Proposer = (loops, failed) => {
    const unproven = [...failed].filter((loop) => !alone.has(loop));
    const refusals: Refusals = new Map(
      unproven.map((loop) => [loop, 'Under the directive, a race could not be ruled out.']),
    );
    const sharings = chooseThreads(loops, refusals, teamWork);
    const threads = directivesFor(sharings, ({ loop }) => teamWork !== 0 && !failed.has(loop));
    // A loop that fails in a shared region is tried once more by itself.
    for (const { loop, others } of threads) {
      if (others) [loop, ...others].forEach((each) => alone.add(each));
      else alone.delete(loop);
    }
    const isTaken = (loop: SourceLoop): boolean => failed.has(loop) || sharings.some((each) => each.loop === loop);
    const isMoved = ({ around }: SourceLoop): boolean =>
      threads.some(({ loop, others }) => others && [loop, ...others].some((each) => around.includes(each)));
    const lanes = teamWork === 0 ? [] : chooseLanes(loops.filter((loop) => !isTaken(loop)));
    // A shared region rewrites its loops, so those inside them take one more round.
    hasWaitingLanes = lanes.some(({ loop }) => isMoved(loop));
    fixing.refuse(refusals);
    return [...threads, ...lanes.filter(({ loop }) => !isMoved(loop))];
  };
  while ((yield* fixing.apply(directives)) && hasWaitingLanes);
  yield* fixing.spareStack(original);
  return fixing.finish();
}

class Fixing {
  private notes: Note[] = [];

  constructor(private version: FileVersion) {}

  /** Makes all the proposals at once, and again without those that the analysis does not bear out. False: none is left. */
  *apply(propose: Proposer): Steps<boolean> {
    const { version } = this;
    const loops = (yield* version.loopsNear()).filter((loop) => !loop.isIgnored());
    const failed = new Set<SourceLoop>();
    for (;;) {
      const proposals = propose(loops, failed);
      if (proposals.length === 0) return false;
      const edits = withoutRepeats(proposals.flatMap((proposal) => proposal.edits));
      const edited = yield* version.after(edits);
      // A note on a loop that is rewritten goes to the start of what takes its place.
      const anchorOf = (offset: number): number =>
        edits.find(({ start, end }) => start < offset && offset < end)?.start ?? offset;
      const notes = this.notes.map((note) => ({ ...note, offset: offsetAfter(anchorOf(note.offset), edits) }));
      let isSound = true;
      for (const proposal of proposals) {
        const { loop, others = [], title, rounds } = proposal;
        const moved = yield* edited.bearsOut(proposal, edits);
        if (moved) notes.push({ offset: moved.offset, isApplied: true, message: title + (rounds ? ROUNDING : '') });
        else [loop, ...others].forEach((each) => failed.add(each));
        isSound &&= moved !== undefined;
      }
      if (!isSound) continue;
      [this.version, this.notes] = [edited, notes];
      return true;
    }
  }

  /** For a file that has just got its first directive. */
  *spareStack(original: FileVersion): Steps<void> {
    const usesOpenMp = ({ source: { text } }: FileVersion): boolean => /\$omp\b/i.test(text);
    if (usesOpenMp(original) || !usesOpenMp(this.version)) return;
    const fixes = stackFixes(this.version);
    const edits = fixes.flatMap(({ edit }) => edit ?? []);
    const notes = [...this.notes, ...fixes.map(({ edit, ...note }) => ({ ...note, isApplied: edit !== undefined }))];
    this.notes = notes.map((note) => ({ ...note, offset: offsetAfter(note.offset, edits) }));
    if (edits.length > 0) this.version = yield* this.version.after(edits);
  }

  /** Replaces the earlier refusals. */
  refuse(refusals: Refusals): void {
    const refused = [...refusals].map(([{ offset }, message]) => ({ offset, isApplied: false, message }));
    this.notes = [...this.notes.filter(({ isApplied }) => isApplied), ...refused];
  }

  finish(): FixedFile {
    const { text, lines } = this.version.source;
    const notes = this.notes
      .toSorted((first, second) => first.offset - second.offset)
      .map(({ offset, ...note }) => {
        const start = offset + Math.max(0, text.slice(offset).search(/\S/));
        const { line, column } = lines.rangeOf({ start, end: start });
        return { line, column, ...note };
      });
    return { text, notes };
  }
}

/** Two loops may need the same `#include`. */
const withoutRepeats = (edits: Edit[]): Edit[] => [
  ...new Map(edits.map((edit) => [JSON.stringify(edit), edit])).values(),
];

/** Two repairs may edit one directive; the later then waits for the next round. */
const repairs: Proposer = (loops, failed) => {
  const chosen: Proposal[] = [];
  const touches = (first: Edit, second: Edit): boolean => first.start <= second.end && second.start <= first.end;
  for (const loop of loops.filter((each) => !failed.has(each))) {
    if (loop.findings.races.some(({ certain, kind }) => loop.isIgnored(certain ? kind : 'possible-race'))) continue;
    const [repair] = repairsOf(loop, false);
    const clashes = chosen.some(({ edits }) => edits.some((edit) => repair?.edits.some((own) => touches(edit, own))));
    if (repair && !clashes) chosen.push(repair);
  }
  return chosen;
};

/** One on each path through a nest: the outermost, unless it comes last. The others wait for the next round. */
const transformations: Proposer = (loops, failed) => {
  const chosen = new Map<SourceLoop, Proposal & { comesLast?: boolean }>();
  for (const loop of loops) {
    const outer = loop.around.find((each) => chosen.has(each));
    const proposal =
      failed.has(loop) || (outer && !chosen.get(outer)!.comesLast) ? undefined : bestTransformation(loop);
    if (!proposal) continue;
    if (outer) chosen.delete(outer);
    chosen.set(loop, proposal);
  }
  return [...chosen.values()];
};
