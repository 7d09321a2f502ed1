import type { LoopOptions } from '../../../protocol/loops';
import type { JudgedLoop, Linker, ProgramAnalysis } from '../../analysis';
import type { Comments } from '../../comments';
import type { PlacedRoutine, Problem, Span } from '../../ir';
import type { SourceFile } from '../../languages/front-end';
import { CostModel } from '../cost';
import { withNeighbours } from '../cost/outline';
import { type LineCounts, measuredLoops } from '../cost/profile';
import type { Proposal } from '../proposal';
import type { SourceLoop } from './source-loop';
import { SourceRoutine } from './source-routine';
import { applyEdits, type Edit, offsetAfter } from '../text/edits';
import { Source } from '../text/source';

/** Work that yields now and then, so that the caller can do other work or give up. */
export type Steps<T> = Generator<void, T>;

/** One version of a file, read but not yet judged. */
export interface Reading {
  routines: PlacedRoutine[];
  analysis: ProgramAnalysis;
  loopsOf(placed: PlacedRoutine): Steps<JudgedLoop[]>;
  comments: Comments;
  problems: Problem[];
  /** The texts of the files that it includes. */
  headers(): string[];
  /** To the other files of the project. */
  linker?: Linker;
}

export type Read = (file: SourceFile, options: LoopOptions) => Steps<Reading>;

/** One version of a file, whose functions are judged as they are asked for. */
export class FileVersion {
  readonly source: Source;
  private readonly routines = new Map<PlacedRoutine, SourceRoutine>();

  private knownCost?: CostModel;

  private constructor(
    private readonly read: Read,
    private readonly file: SourceFile,
    private readonly options: LoopOptions,
    readonly reading: Reading,
    private readonly profile?: LineCounts,
  ) {
    this.source = new Source(file, options, reading.headers);
  }

  static *of(read: Read, file: SourceFile, options: LoopOptions, profile?: LineCounts): Steps<FileVersion> {
    return new FileVersion(read, file, options, yield* read(file, options), profile);
  }

  get cost(): CostModel {
    const {
      reading: { routines, linker },
      profile,
      source,
    } = this;
    this.knownCost ??= new CostModel(
      withNeighbours(routines, linker),
      profile && measuredLoops(routines, source.lines, profile),
    );
    return this.knownCost;
  }

  *after(edits: Edit[]): Steps<FileVersion> {
    return yield* FileVersion.of(this.read, { ...this.file, text: applyEdits(this.file.text, edits) }, this.options);
  }

  /** The loops of the functions that touch a span, each before those inside it. */
  *loopsNear({ start, end }: Span = { start: 0, end: Infinity }): Steps<SourceLoop[]> {
    const loops: SourceLoop[] = [];
    const { routines, loopsOf } = this.reading;
    for (const placed of routines) {
      if (placed.origin === null || placed.origin > end || placed.origin + placed.routine.length < start) continue;
      if (!this.routines.has(placed))
        this.routines.set(placed, new SourceRoutine(this, placed, yield* loopsOf(placed)));
      loops.push(...this.routines.get(placed)!.loops);
    }
    return loops;
  }

  *loopAt(offset: number): Steps<SourceLoop | undefined> {
    return (yield* this.loopsNear({ start: offset, end: offset })).find((loop) => loop.offset === offset);
  }

  /** If a proposal has done its job in this version, which `edits` made: the first of the loops in its place. */
  *bearsOut({ loop, others, succeeds }: Proposal, edits: Edit[]): Steps<SourceLoop | undefined> {
    const { source, offset } = loop;
    // An edit that rewrites the loop may start at the margin, or end after a comment.
    const startsFirst = edits.find(({ start, end }) => start < offset && offset < end)?.start ?? offset;
    const last = (others?.at(-1) ?? loop).written.span.end;
    const endsLast = edits.find(({ start, end }) => start < last && last < end)?.end ?? last;
    const [start, end] = [startsFirst, Math.min(endsLast, source.text.length)].map((each) => offsetAfter(each, edits));
    const moved = (yield* this.loopsNear({ start, end })).filter((each) => start <= each.offset && each.offset < end);
    moved.sort((first, second) => first.offset - second.offset);
    return moved.length > 0 && succeeds(moved) ? moved[0] : undefined;
  }
}
