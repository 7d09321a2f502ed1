// A loop of any shape as `from … to … step …`, cut down to a few iterations.
import {
  abs,
  type Assignment,
  type Expression,
  type Loop,
  type RangeHeader,
  someExpression,
  type Statement,
  UNBOUNDED_INT,
  type Variable,
  visit,
} from '../../loops/for-bridge';
import { binary, constantOf, greatest, Inexpressible, least, number, type Term } from './terms';

/** Witnesses further apart than this many iterations are reached in longer steps, if the distance divides. */
const FAR = 64n;
const MIRRORED: Record<string, string> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=', '!=': '!=' };

export interface CountedLoop extends RangeHeader {
  /** What runs once before it, besides setting the index. */
  before: Statement[];
  body: Statement[];
  /** The header does not set the index: `first` reads it. */
  continues?: boolean;
}

export interface Bounds {
  first: Term;
  last: Term;
  step: Term;
}

const unconverted = (expression: Expression): Expression =>
  expression.kind === 'convert' ? unconverted(expression.operand) : expression;

function variableRead(expression: Expression): Variable | undefined {
  const read = unconverted(expression);
  return read.kind === 'read' && read.place.kind === 'variable' ? read.place.variable : undefined;
}

const flattened = (expression: Expression): Expression[] =>
  expression.kind === 'sequence' ? expression.expressions.flatMap(flattened) : [expression];

const assigns = (expression: Expression, { id }: Variable): expression is Assignment =>
  expression.kind === 'assign' && expression.place.kind === 'variable' && expression.place.variable.id === id;

/** One statement an expression, so that the index's own can be taken out. */
const separated = (statements: Statement[]): Statement[] =>
  statements.flatMap((statement): Statement[] =>
    statement.kind === 'evaluate'
      ? flattened(statement.expression).map((expression) => ({ ...statement, expression }))
      : [statement],
  );

export function countedForm({ header, body, headerSpan: span }: Loop): CountedLoop {
  if (header.kind === 'range') return { ...header, before: [], body };
  const refuse = (why: string): never => {
    throw new Inexpressible(`the number of its iterations is not known when it starts: ${why}`, span.start);
  };
  const test = header.condition && unconverted(header.condition);
  if (test?.kind !== 'binary' || !(test.operator in MIRRORED)) return refuse('its test is no index against a bound');
  const updates = header.update.map((expression): Statement => ({ kind: 'evaluate', expression, span }));
  const tail = separated(updates.length > 0 ? updates : body.slice(-1));
  const updateOf = (side: Expression): Statement | undefined => {
    const variable = variableRead(side);
    return variable && tail.find((last) => last.kind === 'evaluate' && assigns(last.expression, variable));
  };
  const isLeft = updateOf(test.left) !== undefined;
  const [counted, limit] = isLeft ? [test.left, test.right] : [test.right, test.left];
  const update = updateOf(counted);
  if (update?.kind !== 'evaluate') return refuse('no index moves at the end of each');
  const index = variableRead(counted)!;
  if (index.type.kind === 'pointer')
    throw new Inexpressible('it steps a pointer or an iterator, not an index', span.start);
  const step =
    stepOf(update.expression as Assignment, index) ?? refuse(`\`${index.name}\` does not move in equal steps`);
  const rest = [...(updates.length > 0 ? body : body.slice(0, -1)), ...tail.filter((other) => other !== update)];
  const moved = [counted, limit, step].flatMap((part) => changedIn(rest, part))[0];
  if (moved) refuse(`its body changes \`${moved.name}\``);

  const initial = separated(header.initial);
  const start = initial.findLast((one) => one.kind === 'evaluate' && assigns(one.expression, index));
  const setting = start?.kind === 'evaluate' && (start.expression as Assignment);
  const isSet = setting && !setting.operator;
  const exclusive = !(isLeft ? test.operator : MIRRORED[test.operator]).match(/^[<>]=$/);
  const before = initial.filter((other) => !isSet || other !== start);
  const first = isSet ? setting.value : counted;
  return { kind: 'range', index, first, limit, step, exclusive, before, body: rest, continues: !isSet };
}

function stepOf({ operator, value }: Assignment, index: Variable): Expression | undefined {
  const signed = (sign: string, amount: Expression): Expression | undefined => {
    if (sign === '-') return { kind: 'unary', operator: '-', operand: amount, type: UNBOUNDED_INT };
    return sign === '+' ? amount : undefined;
  };
  if (operator) return signed(operator, value);
  const sum = flattened(unconverted(value)).at(-1)!;
  if (sum.kind !== 'binary') return undefined;
  if (variableRead(sum.left)?.id === index.id) return signed(sum.operator, sum.right);
  return sum.operator === '+' && variableRead(sum.right)?.id === index.id ? sum.left : undefined;
}

/** The variables that the expression reads and the statements assign. */
function changedIn(statements: Statement[], reader: Expression): Variable[] {
  const changed: Variable[] = [];
  visit(statements, {
    expression(expression) {
      if (expression.kind !== 'assign' || expression.place.kind !== 'variable') return;
      const { variable } = expression.place;
      const isRead = someExpression(reader, (part) => variableRead(part)?.id === variable.id);
      if (isRead && !variable.synthetic) changed.push(variable);
    },
  });
  return changed;
}

/** Keeps about `most` of the iterations, and among them those where the index takes the `kept` values. */
export function narrowed(bounds: Bounds, most: bigint, kept: bigint[]): Bounds {
  const { first, last } = bounds;
  const step = constantOf(bounds.step);
  if (!step || !first.range || !last.range) return bounds;
  const start = constantOf(first);
  const [nearest, furthest] = step > 0n ? [first.range[0], last.range[1]] : [first.range[1], last.range[0]];
  const count = (furthest - nearest) / step + 1n;
  if (count <= most) return bounds;
  const turns = kept.map((value) => (value - nearest) / step).filter((turn) => turn >= 0n && turn < count);
  const [low, high] = turns.length > 0 ? [least(...turns), greatest(...turns)] : [0n, 0n];
  const skipped = start !== undefined && high >= 2n * most ? low : 0n;
  const stride = start !== undefined && high - skipped > FAR ? strideFor(high - low, most) : 1n;
  // A start that moves with an outer index must stay short of the end.
  const spread = (first.range[1] - first.range[0]) / abs(step);
  const turn = least(count - 1n, greatest(high, skipped + stride * (most - 1n), spread + 1n));
  const end = number(nearest + turn * step);
  const isSure = step > 0n ? last.range[0] >= constantOf(end)! : last.range[1] <= constantOf(end)!;
  return {
    first: binary('+', first, number(skipped * step)),
    last: isSure ? end : turn === count - 1n ? last : binary(step > 0n ? 'min' : 'max', last, end),
    step: number(step * stride),
  };
}

/** The longest step that covers the distance in a whole number of steps, and in about `most` or fewer. */
function strideFor(distance: bigint, most: bigint): bigint {
  if (distance <= FAR) return 1n;
  let steps = least(most / 2n, FAR);
  while (distance % steps !== 0n) steps--;
  return distance / steps;
}
