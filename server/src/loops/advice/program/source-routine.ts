import type { JudgedLoop } from '../../analysis';
import { DependenceGraph } from '../../analysis/dependences/graph';
import type { LoopInstance, RoutineModel } from '../../analysis/model/routine-model';
import type { PlacedRoutine, Routine, Span } from '../../ir';
import { visit } from '../../ir/traverse';
import type { Source } from '../text/source';
import type { FileVersion, Reading } from './file-version';
import { SourceLoop } from './source-loop';

/** One function of the file, with its judged loops. */
export class SourceRoutine {
  readonly source: Source;
  readonly reading: Reading;
  readonly origin: number;
  readonly loops: SourceLoop[];
  private walked?: RoutineModel;

  constructor(
    readonly version: FileVersion,
    readonly placed: PlacedRoutine,
    loops: JudgedLoop[],
  ) {
    this.source = version.source;
    this.reading = version.reading;
    this.origin = placed.origin!;
    this.loops = loops.map(({ node, findings }) => new SourceLoop(this, node, findings));
  }

  get ir(): Routine {
    return this.placed.routine;
  }

  /** Counted from the start of the file. */
  get span(): Span {
    return this.inFile({ start: 0, end: this.ir.length });
  }

  /** Whether all of its text was understood. */
  get parsesCleanly(): boolean {
    const { start, end } = this.span;
    const isBroken = this.reading.problems.some(
      ({ kind, span }) => kind !== 'missing-file' && span.start <= end && start <= span.end,
    );
    return !isBroken && this.loops.every(({ node }) => !node.unreadable);
  }

  get model(): RoutineModel {
    return (this.walked ??= this.reading.analysis.modelOf(this.placed));
  }

  graphOf(loop: LoopInstance): DependenceGraph {
    const { model, placed } = this;
    const { analysis } = this.reading;
    // A call in view that passes one array twice overrides `restrict`.
    const isShared = analysis.callFactsFor(this.ir).shared.length > 0;
    return new DependenceGraph(model, loop, isShared ? () => 'may' : analysis.aliasesIn(placed, model, loop));
  }

  get isCalledInParallel(): boolean {
    return this.reading.analysis.callFactsFor(this.ir).inParallel === 'seen';
  }

  /** Where in the file the directives of this function stand, and those of the lambdas and procedures in its text. */
  get directiveSpans(): Span[] {
    const spans: Span[] = [];
    const { end } = this.span;
    for (const { routine, origin } of this.reading.routines) {
      if (origin === null || origin < this.origin || origin > end) continue;
      visit(routine.body, {
        statement(each) {
          if (each.kind === 'region')
            spans.push({ start: origin + each.directive.span.start, end: origin + each.directive.span.end });
        },
      });
    }
    return spans;
  }

  get text(): string {
    return this.source.slice(this.span);
  }

  /** A span of the function's IR, counted from the start of the file. */
  inFile({ start, end }: Span): Span {
    return { start: this.origin + start, end: this.origin + end };
  }

  textOf(span: Span): string {
    return this.source.slice(this.inFile(span));
  }
}
