import type { LoopFindings } from '../../../protocol/loops';
import { PairSpace } from '../../analysis/dependences/pair-space';
import { isNamedIn } from '../../analysis/dependences/variables';
import type { Base } from '../../analysis/model/locations';
import { type Access, during, type LoopInstance } from '../../analysis/model/routine-model';
import type { Loop, Span, Statement } from '../../ir';
import { visit } from '../../ir/traverse';
import { and, type Formula, less } from '../../math/formula';
import { refuse } from '../refusal';
import type { SourceRoutine } from './source-routine';
import type { Editor } from '../text/editor';
import { isWithin } from '../text/edits';
import type { Source } from '../text/source';

/** A loop, with all that is known of it. */
export class SourceLoop {
  constructor(
    readonly routine: SourceRoutine,
    readonly node: Loop,
    readonly findings: LoopFindings<Span>,
  ) {}

  /** Where its keyword is in the file. */
  get offset(): number {
    return this.routine.origin + this.node.keyword.start;
  }

  get source(): Source {
    return this.routine.source;
  }

  get editor(): Editor {
    return this.source.editor;
  }

  get text(): string {
    return this.routine.textOf(this.node.span);
  }

  get instance(): LoopInstance {
    const found = this.routine.model.loops.find(({ node, inCallee }) => node === this.node && !inCallee);
    return found ?? refuse('The loop could not be followed.');
  }

  /** Those of its iterations, the test and the step included. */
  get accesses(): Access[] {
    const { instance } = this;
    return during(instance.trace.accesses, instance);
  }

  /** The loops around it, outermost first. */
  get around(): SourceLoop[] {
    const { loops } = this.routine;
    return loops.slice(0, loops.indexOf(this)).filter(({ node }) => isWithin(this.node.span, node.span));
  }

  /** Whether the formula is false whenever the loop is reached. */
  rulesOut(formula: Formula): boolean {
    const space = new PairSpace(this.routine.model, Infinity);
    return space.isImpossible(and(space.reaches({ guard: this.instance.entryGuard }), formula));
  }

  /** Whether there is at least one iteration whenever the loop is reached. */
  get surelyRuns(): boolean {
    const { first, last } = this.instance;
    return last !== undefined && this.rulesOut(less(last, first));
  }

  /** Whether some input gives it a second iteration. */
  get mayRepeat(): boolean {
    const { first, counter, bodyGuard } = this.instance;
    const space = new PairSpace(this.routine.model, Infinity);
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
      return isOutside && this.source.isSameName(base.name, name) && isNamedIn(instance, access);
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
    const isDeclared = (name: string): boolean => this.source.word(name, '\\s*=(?!=)').test(text);
    return (
      /^[\w \t+*()-]+$/.test(expression) &&
      !expression.match(/[a-z_]\w*/gi)?.some(isDeclared) &&
      accesses.every((access) => !isWithin(access.span, span) || except(access) || isFixed(access))
    );
  }
}
