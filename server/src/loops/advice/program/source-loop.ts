import type { LoopFindings } from '../../../protocol/loops';
import type { DependenceGraph } from '../../analysis/dependences/graph';
import { PairSpace } from '../../analysis/dependences/pair-space';
import { isNamedIn } from '../../analysis/dependences/reductions';
import type { Base } from '../../analysis/model/locations';
import { type Access, during, type LoopInstance } from '../../analysis/model/routine-model';
import type { Loop, Span, Statement } from '../../ir';
import { visit } from '../../ir/traverse';
import { and, type Formula, less } from '../../math/formula';
import { refuse, unlessRefused } from '../refusal';
import type { SourceRoutine } from './source-routine';
import type { CostModel } from '../cost';
import type { BodyStatement, Editor, LoopControl, WrittenLoop } from '../text/editor';
import { isWithin } from '../text/edits';
import type { Source } from '../text/source';

/** A loop, with all that is known of it. */
export class SourceLoop {
  private knownAround?: SourceLoop[];
  private knownChildren?: SourceLoop[];
  private knownBody?: BodyStatement[];
  private knownGraph?: DependenceGraph;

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

  get cost(): CostModel {
    return this.routine.version.cost;
  }

  get line(): number {
    return this.source.lines.lineAt(this.offset);
  }

  get written(): WrittenLoop {
    const { routine, node } = this;
    return { span: routine.inFile(node.span), header: routine.inFile(node.headerSpan), routine: routine.span };
  }

  get control(): LoopControl {
    return this.editor.loops.controlOf(this.written.header);
  }

  /** Its statements, as they are written. */
  get body(): BodyStatement[] {
    return (this.knownBody ??= this.editor.loops.statementsOf(this.written));
  }

  get graph(): DependenceGraph {
    return (this.knownGraph ??= this.routine.graphOf(this.instance));
  }

  /** Whether a comment turns off this code for it, or all codes. */
  isIgnored(code = '*'): boolean {
    const { reading, placed } = this.routine;
    return reading.comments.ignoredFor(placed, this.node).some((ignored) => ignored === '*' || ignored === code);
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
    return (this.knownAround ??= loops
      .slice(0, loops.indexOf(this))
      .filter(({ node }) => isWithin(this.node.span, node.span)));
  }

  /** The loops that are statements of its body. */
  get children(): SourceLoop[] {
    return (this.knownChildren ??= this.routine.loops.filter(({ node }) => this.node.body.includes(node)));
  }

  /** The loop that is all of its body, if one is. */
  get onlyChild(): SourceLoop | undefined {
    const [child, ...others] = this.children;
    const body = child && others.length === 0 ? unlessRefused(() => this.body) : undefined;
    return body?.length === 1 && body[0].span.start === child.offset ? child : undefined;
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
