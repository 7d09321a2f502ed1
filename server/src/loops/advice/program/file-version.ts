import type { LoopOptions } from '../../../protocol/loops';
import type { JudgedLoop, ProgramAnalysis } from '../../analysis';
import type { Comments } from '../../comments';
import type { PlacedRoutine, Problem, Span } from '../../ir';
import type { SourceFile } from '../../languages/front-end';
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
  problems?: Problem[];
}

export type Read = (file: SourceFile, options: LoopOptions) => Steps<Reading>;

/** One version of a file, whose functions are judged as they are asked for. */
export class FileVersion {
  readonly source: Source;
  private readonly routines = new Map<PlacedRoutine, SourceRoutine>();

  private constructor(
    private readonly read: Read,
    private readonly file: SourceFile,
    private readonly options: LoopOptions,
    private readonly reading: Reading,
  ) {
    this.source = new Source(file, options);
  }

  static *of(read: Read, file: SourceFile, options: LoopOptions): Steps<FileVersion> {
    return new FileVersion(read, file, options, yield* read(file, options));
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
        this.routines.set(placed, new SourceRoutine(this.source, this.reading, placed, yield* loopsOf(placed)));
      loops.push(...this.routines.get(placed)!.loops);
    }
    return loops;
  }

  isIgnored({ routine, node }: SourceLoop, code = '*'): boolean {
    return this.reading.comments
      .ignoredFor(routine.placed, node)
      .some((ignored) => ignored === '*' || ignored === code);
  }

  /** Whether a proposal has done its job in this version, which `edits` made. */
  *bearsOut({ loop, succeeds }: Proposal, edits: Edit[]): Steps<boolean> {
    const offset = offsetAfter(loop.offset, edits);
    const moved = (yield* this.loopsNear({ start: offset, end: offset })).find((each) => each.offset === offset);
    return moved !== undefined && succeeds(moved.findings);
  }
}
