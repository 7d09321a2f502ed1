// Likely values of sizes, from constants, assignments and callers. They steer advice, and never prove anything.
import type { BinaryOperator, Expression, Loop, Place, Variable } from '../../ir';
import { someExpression, subexpressions } from '../../ir/traverse';
import { countingOf, variableRead } from './counting';
import { type Context, type Definition, keyOf, loopsAround, type ProgramOutline } from './outline';

/** `known`: every way of setting it gives this. `hinted`: some way does, such as a default. `guessed`: none does. */
export const CERTAINTY = { known: 0, hinted: 1, guessed: 2 } as const;
export type Certainty = (typeof CERTAINTY)[keyof typeof CERTAINTY];

export interface Estimate {
  value: number;
  certainty: Certainty;
}

/** What a size of the whole problem is taken for, and one that is looked up for each row or cell. */
export const GUESSED_SIZE = 1000;
export const GUESSED_ROW = 16;
/** A smaller value among unknown ones is rather a placeholder, as in `n = 0; scanf("%d", &n)`. */
const LEAST_HINT = 4;
const MAX_DEFINITIONS = 32;
const MAX_DEPTH = 40;

const guess = (value: number): Estimate => ({ value, certainty: CERTAINTY.guessed });
const weakest = (...parts: Estimate[]): Certainty => Math.max(...parts.map(({ certainty }) => certainty)) as Certainty;

const OPERATIONS: Partial<Record<BinaryOperator, (left: number, right: number) => number | boolean>> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => Math.trunc(left / right),
  '%': (left, right) => left % right,
  '<<': (left, right) => left * 2 ** right,
  '>>': (left, right) => Math.floor(left / 2 ** right),
  '<': (left, right) => left < right,
  '<=': (left, right) => left <= right,
  '>': (left, right) => left > right,
  '>=': (left, right) => left >= right,
  min: Math.min,
  max: Math.max,
};

export class LikelyValues {
  private readonly stored = new Map<string, Estimate>();
  private readonly ranges = new Map<Loop, { trips: Estimate; middle: Estimate }>();
  private depth = 0;

  constructor(private readonly outline: ProgramOutline) {}

  of(expression: Expression, context: Context): Estimate {
    switch (expression.kind) {
      case 'integer':
        return { value: Number(expression.value), certainty: CERTAINTY.known };
      case 'convert':
        return this.of(expression.operand, context);
      case 'read':
        return this.read(expression.place, context);
      case 'sequence':
        return this.of(expression.expressions.at(-1)!, context);
      case 'unary': {
        const { value, certainty } = this.of(expression.operand, context);
        return { value: expression.operator === '-' ? -value : Math.abs(value), certainty };
      }
      case 'select': {
        const test = this.of(expression.condition, context);
        const chosen = this.of(test.value ? expression.then : expression.otherwise, context);
        return { value: chosen.value, certainty: weakest(test, chosen) };
      }
      case 'binary': {
        const [left, right] = [this.of(expression.left, context), this.of(expression.right, context)];
        const value = Number(OPERATIONS[expression.operator]?.(left.value, right.value));
        return Number.isFinite(value) ? { value, certainty: weakest(left, right) } : guess(GUESSED_SIZE);
      }
      default:
        return guess(this.isLookedUp(expression, context) ? GUESSED_ROW : GUESSED_SIZE);
    }
  }

  /** How many iterations the loop has, on average over the loops around it. */
  tripsOf(loop: Loop): Estimate {
    return this.rangeOf(loop).trips;
  }

  private rangeOf(loop: Loop): { trips: Estimate; middle: Estimate } {
    const known = this.ranges.get(loop);
    if (known) return known;
    const uncounted = { trips: guess(GUESSED_ROW), middle: guess(GUESSED_ROW) };
    this.ranges.set(loop, uncounted);
    const counting = countingOf(loop);
    if (!counting) return uncounted;
    const { outside } = this.outline.bodies.get(loop)!.loop!;
    const first = counting.first ? this.of(counting.first, outside) : guess(0);
    const [limit, step] = [counting.limit, counting.step].map((part) => this.of(part, outside));
    const stride = (step.certainty === CERTAINTY.guessed ? 1 : step.value || 1) * (counting.isNegated ? -1 : 1);
    const certainty = weakest(first, limit, step);
    let value = Math.max(
      0,
      Math.ceil(((limit.value - first.value) * Math.sign(stride) + +counting.isInclusive) / Math.abs(stride)),
    );
    // Two guesses cancel, as in `start[i + 1] - start[i]`.
    if (value <= 1 && first.certainty === CERTAINTY.guessed && !isOffsetOf(counting.limit, counting.first))
      value = outside.loop ? GUESSED_ROW : GUESSED_SIZE;
    const isFixedWidth = isOffsetOf(counting.limit, counting.first) && step.certainty === CERTAINTY.known;
    const middle = { value: first.value + Math.floor(Math.max(0, value - 1) / 2) * stride, certainty };
    return this.ranges
      .set(loop, { trips: { value, certainty: isFixedWidth ? CERTAINTY.known : certainty }, middle })
      .get(loop)!;
  }

  private read(place: Place, context: Context): Estimate {
    if (place.kind === 'variable') {
      const own = this.loopOver(place.variable, context);
      if (own) return this.rangeOf(own).middle;
    } else if (this.isLookedUp({ kind: 'read', place }, context)) return guess(GUESSED_ROW);
    const key = keyOf(place, context.routine);
    if (key === undefined || this.depth > MAX_DEPTH) return guess(GUESSED_SIZE);
    if (!this.stored.has(key)) {
      // A value that is worked out from itself stays a guess.
      this.stored.set(key, guess(GUESSED_SIZE));
      this.depth++;
      const isLocal = place.kind === 'variable' && place.variable.storage !== 'static';
      this.stored.set(key, this.merge(this.outline.definitions.get(key) ?? [], isLocal));
      this.depth--;
    }
    return this.stored.get(key)!;
  }

  /** The largest of the values that a variable is given. Only a local one is sure to be given no other. */
  private merge(definitions: Definition[], isLocal: boolean): Estimate {
    const values = definitions
      .slice(0, MAX_DEFINITIONS)
      .flatMap(({ value, context }) => (value ? this.of(value, context) : []));
    const found = values.filter(({ certainty }) => certainty !== CERTAINTY.guessed);
    const value = Math.max(...found.map((each) => each.value));
    const isOnly = found.length === definitions.length && found.every((each) => each.value === value);
    if (found.length > 0 && isOnly) return { value, certainty: isLocal ? weakest(...found) : CERTAINTY.hinted };
    if (value >= LEAST_HINT) return { value, certainty: CERTAINTY.hinted };
    const guesses = values.filter(({ certainty }) => certainty === CERTAINTY.guessed);
    return guess(guesses.length > 0 ? Math.max(...guesses.map((each) => each.value)) : GUESSED_SIZE);
  }

  /** Whether it is read from a place that a variable chooses, inside a loop or in a function for one cell of a loop. */
  private isLookedUp(expression: Expression, context: Context): boolean {
    const isChosen = (part: Expression): boolean =>
      part.kind === 'read' && subexpressions(part).some((subscript) => someExpression(subscript, isIntegerRead));
    return (
      someExpression(expression, isChosen) && (context.loop !== undefined || this.isCellOfCaller(expression, context))
    );
  }

  /** Whether it reads a parameter that some caller gives the index of a loop. */
  private isCellOfCaller(expression: Expression, { routine }: Context): boolean {
    const isIndex = ({ value, context }: Definition): boolean =>
      value !== undefined && context.routine !== routine && this.loopOver(variableRead(value), context) !== undefined;
    return someExpression(
      expression,
      (part) =>
        part.kind === 'read' &&
        part.place.kind === 'variable' &&
        (this.outline.definitions.get(keyOf(part.place, routine)!) ?? []).some(isIndex),
    );
  }

  private loopOver(index: Variable | undefined, context: Context): Loop | undefined {
    return index && loopsAround(context).findLast(({ node }) => countingOf(node)?.index.id === index.id)?.node;
  }
}

const isIntegerRead = (part: Expression): boolean => part.kind === 'read' && part.place.type.kind === 'integer';

/** Whether the two are one variable, each plus some constant, as in `for (j = i - 1; j <= i + 1; j++)`. */
function isOffsetOf(limit: Expression, first: Expression | undefined): boolean {
  const baseOf = (value: Expression): string | undefined =>
    value.kind === 'binary' && /^[-+]$/.test(value.operator) && value.right.kind === 'integer'
      ? baseOf(value.left)
      : variableRead(value)?.id;
  return first !== undefined && baseOf(first) !== undefined && baseOf(first) === baseOf(limit);
}
