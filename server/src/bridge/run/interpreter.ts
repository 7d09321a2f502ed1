// Runs the IR of a loop block, for one site or for the sequential run.
import type { Assignment, Expression, Place, RangeHeader, Span, Statement, Variable } from '../../loops/for-bridge';
import { formatCount } from '../../scenario';
import { subscriptsOf, variableOf } from './accesses';
import { exactly, OPERATORS, seededValue, tooLong, truth, UNARY_OPERATORS } from './arithmetic';
import { LOOP_LIMITS, LoopFault } from './limits';
import type { LoopPlan, Part } from './plan';
import { Rational } from './rational';

const WORD = 2n ** 64n;

/** The memory that iterations share. An element is named as it is written, as in `a[3][1]`. */
export interface Memory {
  /** `undefined` for one that still has its initial contents. */
  read(element: string, place: Place): Rational | undefined;
  write(element: string, value: Rational, place: Place): void;
}

/** What all the interpreters of one run have in common. */
export class Setting {
  private operations = 0;

  constructor(
    readonly plan: LoopPlan,
    private readonly seed: number,
  ) {}

  /** Of an element, or of a function with no exact value. */
  seeded(name: string, text = name): Rational {
    return seededValue(this.seed, text, this.plan.steering.has(name));
  }

  charge(operations: number): void {
    this.operations += operations;
    if (this.operations <= LOOP_LIMITS.operations) return;
    const most = formatCount(LOOP_LIMITS.operations);
    throw new LoopFault(`This loop takes more than ${most} operations. Make it smaller.`, this.plan.loop.headerSpan);
  }
}

export class Interpreter {
  /** By variable, the elements of indices and private names. */
  private readonly locals = new Map<Variable, Map<string, Rational>>();

  constructor(
    private readonly setting: Setting,
    private readonly memory: Memory,
  ) {}

  begin(index: bigint): void {
    this.setIndex(this.setting.plan.header.index, index);
  }

  /** The values of a loop's index. Its bounds are read once. */
  *range({ first, limit, step }: RangeHeader, span: Span): Generator<bigint> {
    const [from, to, by] = this.at(span, () => [first, limit, step].map((bound) => this.value(bound).numerator));
    if (by === 0n) throw new LoopFault('The step of this loop is 0.', span);
    for (let index = from; by > 0n ? index <= to : index >= to; index += by) {
      this.setting.charge(1);
      yield index;
    }
  }

  run(statements: Statement[]): void {
    for (const statement of statements) {
      if (statement.kind === 'evaluate') this.at(statement.span, () => this.value(statement.expression));
      else for (const block of this.enter(statement)) this.run(block);
    }
  }

  /** Follows the tests and bounds that need no token, and gives each part that takes time for the caller to run. */
  *parts(block: Statement[]): Generator<Part, void> {
    for (const part of this.setting.plan.partsOf(block)) {
      const [statement] = part.statements;
      if (part.needsToken || statement.kind === 'evaluate') yield part;
      else for (const inner of this.enter(statement)) yield* this.parts(inner);
    }
  }

  /** The blocks that a statement runs, one after another. */
  private *enter(statement: Statement): Generator<Statement[]> {
    if (statement.kind === 'declare') this.locals.delete(statement.variable);
    else if (statement.kind === 'if')
      yield this.at(statement.span, () => this.value(statement.condition)).isZero
        ? statement.otherwise
        : statement.then;
    else if (statement.kind === 'loop') {
      const header = statement.header as RangeHeader;
      for (const index of this.range(header, statement.headerSpan)) {
        this.setIndex(header.index, index);
        yield statement.body;
      }
    }
  }

  private setIndex(index: Variable, value: bigint): void {
    this.localsOf(index).set(index.name, Rational.of(value));
  }

  private localsOf(variable: Variable): Map<string, Rational> {
    return this.locals.get(variable) ?? this.locals.set(variable, new Map()).get(variable)!;
  }

  /** Gives a fault in arithmetic its place and its iteration. */
  private at<T>(span: Span, work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof LoopFault) || error.span) throw error;
      const { index } = this.setting.plan.header;
      const value = this.localsOf(index).get(index.name);
      throw new LoopFault(`${error.message}${value ? `, when ${index.name} = ${value}` : ''}.`, span);
    }
  }

  private value(expression: Expression): Rational {
    switch (expression.kind) {
      case 'integer':
        return Rational.of(expression.value);
      case 'literal':
        return Rational.parse(expression.text);
      case 'read':
        return this.read(this.element(expression.place), expression.place);
      case 'unary':
        return UNARY_OPERATORS[expression.operator](this.value(expression.operand));
      case 'binary':
        return this.binary(expression);
      case 'select':
        return this.value(this.value(expression.condition).isZero ? expression.otherwise : expression.then);
      case 'pure': {
        const { name } = expression;
        const operands = expression.operands.map((operand) => this.value(operand));
        return this.weighed(exactly(name, operands) ?? this.setting.seeded(name, `${name}(${operands.join()})`));
      }
      case 'assign':
        return this.assign(expression);
      default:
        throw new Error(`A loop block has no ${expression.kind} expression.`);
    }
  }

  private binary({ operator, left, right, type }: Expression & { kind: 'binary' }): Rational {
    const first = this.value(left);
    if (operator === (first.isZero ? '&&' : '||')) return truth(!first.isZero);
    const result = this.weighed(OPERATORS[operator](first, this.value(right)));
    return operator === '/' && type.kind === 'integer' ? result.truncated() : result;
  }

  private assign({ place, operator, value: operand }: Assignment): Rational {
    const element = this.element(place);
    const old = operator && this.read(element, place);
    const given = this.value(operand);
    const value = old ? this.weighed(OPERATORS[operator](old, given)) : given;
    const variable = variableOf(place);
    this.setting.charge(1);
    if (variable.storage === 'local') this.localsOf(variable).set(element, value);
    else this.memory.write(element, value, place);
    return value;
  }

  private read(element: string, place: Place): Rational {
    const variable = variableOf(place);
    const isLocal = variable.storage === 'local';
    this.setting.charge(isLocal ? 0.1 : 1);
    const value = isLocal ? this.localsOf(variable).get(element) : this.memory.read(element, place);
    return value ?? this.setting.seeded(variable.name, element);
  }

  private element(place: Place): string {
    return subscriptsOf(place).reduce((text, index) => `${text}[${this.value(index)}]`, variableOf(place).name);
  }

  /** Reducing a fraction takes a division for every other bit. */
  private weighed(value: Rational): Rational {
    const { numerator, denominator } = value;
    this.setting.charge(0.1);
    if (denominator < WORD && numerator < WORD && -numerator < WORD) return value;
    const { bits } = value;
    if (bits > LOOP_LIMITS.bits) throw tooLong();
    this.setting.charge(bits / (denominator === 1n ? 512 : 8));
    return value;
  }
}
