import type { LoopFindings } from '../../protocol/loops';
import type { JudgedLoop } from '../analysis';
import { PairSpace } from '../analysis/dependences/pair-space';
import { isNamedIn } from '../analysis/dependences/variables';
import type { Base } from '../analysis/model/locations';
import { type Access, during, type LoopInstance, type RoutineModel } from '../analysis/model/routine-model';
import type { Loop, PlacedRoutine, Span, Statement } from '../ir';
import { visit } from '../ir/traverse';
import { and, less } from '../math/formula';
import { refuse } from './refusal';
import type { Reading } from './survey';
import { isWithin } from './text/edits';
import type { Source } from './text/source';

/** One function of the file, with its judged loops. */
export class Scene {
  readonly origin: number;
  readonly sites: Site[];
  private walked?: RoutineModel;

  constructor(
    readonly source: Source,
    private readonly reading: Reading,
    readonly placed: PlacedRoutine,
    loops: JudgedLoop[],
  ) {
    this.origin = placed.origin!;
    this.sites = loops.map(({ node, findings }) => new Site(this, node, findings));
  }

  get model(): RoutineModel {
    return (this.walked ??= this.reading.analysis.modelOf(this.placed));
  }

  get isCalledInParallel(): boolean {
    return this.reading.analysis.callFactsFor(this.placed.routine).inParallel === 'seen';
  }

  /** Where in the file the directives of this function stand, and those of the lambdas and procedures in its text. */
  get directiveSpans(): Span[] {
    const spans: Span[] = [];
    const { end } = this.inFile({ start: 0, end: this.placed.routine.length });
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
    return this.textOf({ start: 0, end: this.placed.routine.length });
  }

  /** A span of the function's IR, counted from the start of the file. */
  inFile({ start, end }: Span): Span {
    return { start: this.origin + start, end: this.origin + end };
  }

  textOf(span: Span): string {
    return this.source.slice(this.inFile(span));
  }
}

/** A loop, with all that is known of it. */
export class Site {
  constructor(
    readonly scene: Scene,
    readonly node: Loop,
    readonly findings: LoopFindings<Span>,
  ) {}

  /** Where its keyword is in the file. */
  get offset(): number {
    return this.scene.origin + this.node.keyword.start;
  }

  get text(): string {
    return this.scene.textOf(this.node.span);
  }

  get instance(): LoopInstance {
    const found = this.scene.model.loops.find(({ node, inCallee }) => node === this.node && !inCallee);
    return found ?? refuse('The loop could not be followed.');
  }

  /** Those of its iterations, the test and the step included. */
  get accesses(): Access[] {
    const { instance } = this;
    return during(instance.trace.accesses, instance);
  }

  /** The loops around it, outermost first. */
  get around(): Site[] {
    const { sites } = this.scene;
    return sites.slice(0, sites.indexOf(this)).filter(({ node }) => isWithin(this.node.span, node.span));
  }

  /** Whether there is at least one iteration whenever the loop is reached. */
  get surelyRuns(): boolean {
    const { first, last, entryGuard } = this.instance;
    const space = new PairSpace(this.scene.model, Infinity);
    return last !== undefined && space.isImpossible(and(space.reaches({ guard: entryGuard }), less(last, first)));
  }

  /** Whether some input gives it a second iteration. */
  get mayRepeat(): boolean {
    const { first, counter, bodyGuard } = this.instance;
    const space = new PairSpace(this.scene.model, Infinity);
    return !space.isImpossible(and(space.reaches({ guard: bodyGuard }), less(first, counter)));
  }

  get statements(): Statement[] {
    const statements: Statement[] = [];
    visit(this.node.body, { statement: (statement) => void statements.push(statement) });
    return statements;
  }

  /** The variable from outside that the loop knows by this name, and its uses. */
  variableNamed(name: string): { base: Base; uses: Access[] } {
    const { instance } = this;
    const uses = this.accesses.filter((access) => {
      const { base } = access.location;
      const isOutside = base.variable !== undefined && base.madeAt < instance.start;
      return isOutside && this.scene.source.isSameName(base.name, name) && isNamedIn(instance, access);
    });
    const [base, ...others] = new Set(uses.map(({ location }) => location.base));
    if (!base || others.length > 0) refuse(`\`${name}\` is not a variable that a clause can list.`);
    return { base, uses };
  }

  /** Whether an expression, written at `span` in the body, has the same value in a clause. It may read `except`. */
  isInvariant(expression: string, span: Span, except: (access: Access) => boolean): boolean {
    const { accesses, instance, text } = this;
    const isFixed = ({ location: { base, path }, type, callee }: Access): boolean =>
      path.length === 0 &&
      type.kind === 'integer' &&
      !callee &&
      base.madeAt < instance.start &&
      base !== instance.index?.base &&
      !accesses.some((other) => other.isWrite && other.location.base === base);
    // A constant that the body declares leaves no access behind.
    const isDeclared = (name: string): boolean => this.scene.source.word(name, '\\s*=(?!=)').test(text);
    return (
      /^[\w \t+*()-]+$/.test(expression) &&
      !expression.match(/[a-z_]\w*/gi)?.some(isDeclared) &&
      accesses.every((access) => !isWithin(access.span, span) || except(access) || isFixed(access))
    );
  }
}
