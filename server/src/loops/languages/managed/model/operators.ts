import {
  type BinaryOperator,
  BOOLEAN,
  constantOf,
  type Expression,
  integer,
  not,
  sequence,
  type Span,
  UNBOUNDED_INT,
  unfollowed,
  UNKNOWN,
  ZERO,
} from '../../../ir';
import { contentsOf, elementsOf, lengthOf, withItemsShared } from './arrays';
import type { Context } from './context';
import { allocation, computed, folded, type Operand, whole } from './operands';
import {
  ANYTHING,
  isArray,
  isNumeric,
  isPlain,
  isVague,
  isWhole,
  join,
  listOf,
  machineInteger,
  matrixOf,
  NOTHING,
  NUMBER,
  NUMBER_OR_ARRAY,
  REAL,
  type Shape,
  TEXT,
  TRUTH,
  typeOf,
  WHOLE,
} from '../syntax/shapes';

const INT = machineInteger(32);
const BITWISE = new Set(['&', '|', '^', '<<', '>>', '>>>']);
export const COMPARISONS = new Set(['<', '<=', '==', '!=', '>', '>=']);

/** The shape that arithmetic on the two is done in. */
export function commonShape(context: Context, first: Shape, second: Shape): Shape {
  if (first.kind === 'nothing' || second.kind === 'nothing') return NOTHING;
  const both = [first, second];
  if (both.some(({ kind }) => kind === 'real'))
    return (
      both.find((shape) => shape.kind === 'real' && shape.name === 'double') ??
      both.find(({ kind }) => kind === 'real')!
    );
  if (!both.every(isWhole)) return both.some(isNumeric) ? NUMBER : ANYTHING;
  if (!context.dialect.machineArithmetic) return WHOLE;
  return both.some((shape) => shape.kind === 'integer' && shape.type.bits === 64) ? machineInteger(64) : INT;
}

/** The IR's operator for one that is written so, where it has one. */
function operatorFor(context: Context, operator: string): BinaryOperator | undefined {
  if (operator === '//') return 'floor-divide';
  if (operator === '%' && context.dialect.overloadsOperators) return 'floor-modulo';
  return ['+', '-', '*', '/', '%', '&', '|', '^', '<<', '>>', 'min', 'max'].includes(operator)
    ? (operator as BinaryOperator)
    : undefined;
}

/** In JavaScript, an object that is used as a number or a string runs its `valueOf` or `toString`. */
function coercion(context: Context, operands: Operand[], span: Span): Operand | undefined {
  const { overloadsOperators, machineArithmetic } = context.dialect;
  if (overloadsOperators || machineArithmetic) return undefined;
  if (!operands.some(({ shape }) => shape.kind === 'object' || shape.kind === 'map')) return undefined;
  const values = operands.map(({ value }) => value);
  return context.opaque(`\`${context.textOf(span)}\`, which runs a method to convert an object`, values, span);
}

export function arithmetic(
  context: Context,
  operator: string,
  left: Operand,
  right: Operand,
  spans: [Span, Span, Span],
): Operand {
  const [span, leftSpan, rightSpan] = spans;
  const shapes = [left.shape, right.shape];
  const coerced = coercion(context, [left, right], span);
  if (coerced) return coerced;
  const isText = context.dialect.overloadsOperators
    ? shapes.some(({ kind }) => kind === 'text')
    : operator === '+' && shapes.some((shape) => shape.kind === 'text' || isArray(shape));
  if (isText)
    return computed(operator, [contentsOf(context, left, leftSpan), contentsOf(context, right, rightSpan)], TEXT, span);
  if (
    context.dialect.overloadsOperators &&
    (operator === '@' || shapes.some((shape) => !isPlain(shape) && !isVague(shape)))
  )
    return onContainers(context, operator, left, right, spans);
  const { machineArithmetic, overloadsOperators } = context.dialect;
  if (BITWISE.has(operator) && !machineArithmetic && !overloadsOperators) return bitwise32(operator, left, right, span);
  for (const term of operator === '+' ? [left, right] : [])
    if (term.shape.kind === 'unknown') context.untypedTerms.add(term.value);
  let shape = commonShape(context, left.shape, right.shape);
  if (shapes.every(({ kind }) => kind === 'boolean') && '&|^'.includes(operator)) shape = TRUTH;
  if (operator === '/' && !machineArithmetic) shape = REAL;
  if (shape.kind === 'unknown' && operator !== '+' && !overloadsOperators) shape = NUMBER;
  if (machineArithmetic && /^(<<|>>)/.test(operator)) return machineShift(context, operator, left, right, span);
  if (operator === '**') return power(left, right, shape, span);
  const known = operatorFor(context, operator);
  if (!known) return computed(operator, [left.value, right.value], shape, span);
  return {
    value: { kind: 'binary', operator: known, left: left.value, right: right.value, type: typeOf(shape) },
    shape,
  };
}

function power(base: Operand, exponent: Operand, shape: Shape, span: Span): Operand {
  const times = constantOf(exponent.value);
  const isNatural = times !== undefined && times >= 0n;
  const constant = constantOf(base.value);
  if (isNatural && times < 64n && constant !== undefined) return whole(integer(constant ** times));
  return computed('**', [base.value, exponent.value], isWhole(shape) && !isNatural ? NUMBER : shape, span);
}

/** The distance is taken modulo the width. */
function machineShift(context: Context, operator: string, left: Operand, right: Operand, span: Span): Operand {
  const shape = commonShape(context, left.shape, INT);
  const type = typeOf(shape);
  const distance = constantOf(right.value);
  if (type.kind !== 'integer' || distance === undefined || distance < 0n || distance >= BigInt(type.bits!))
    return computed(operator, [left.value, right.value], shape, span);
  if (operator !== '>>>') return { value: folded(operator as BinaryOperator, left.value, right.value, type), shape };
  const unsigned = { ...type, signed: false };
  const shifted = folded('>>', { kind: 'convert', operand: left.value, type: unsigned }, right.value, unsigned);
  return { value: { kind: 'convert', operand: shifted, type }, shape };
}

/** JavaScript cuts both operands to 32 bits. */
function bitwise32(operator: string, left: Operand, right: Operand, span: Span): Operand {
  const distance = constantOf(right.value);
  const isShift = operator.length > 1;
  if (isShift && (distance === undefined || distance < 0n || distance > 31n))
    return computed(operator, [left.value, right.value], WHOLE, span);
  const type = typeOf(machineInteger(32, operator !== '>>>'));
  const cut = (operand: Operand): Expression => ({
    kind: 'convert',
    operand: rounded('trunc', operand, span).value,
    type,
  });
  if (distance === 0n && operator !== '&') return whole(cut(left));
  return whole(folded(operator === '>>>' ? '>>' : (operator as BinaryOperator), cut(left), cut(right), type));
}

/** Whether it is a sum of whole numbers and of variables that nothing shows to be fractional, as a size or a bound is. */
function mayBeWhole(value: Expression): boolean {
  switch (value.kind) {
    case 'integer':
      return true;
    case 'read':
      return (
        value.place.type.kind === 'integer' ||
        (value.place.type.kind === 'unknown' && ['variable', 'field'].includes(value.place.kind))
      );
    case 'sequence':
      return mayBeWhole(value.expressions.at(-1)!);
    case 'binary': {
      if (value.type.kind === 'integer') return true;
      const isScaled = value.operator === '*' && (value.left.kind === 'integer' || value.right.kind === 'integer');
      const isLinear = isScaled || ['+', '-', 'min', 'max'].includes(value.operator);
      return value.type.kind === 'unknown' && isLinear && mayBeWhole(value.left) && mayBeWhole(value.right);
    }
    default:
      return 'type' in value && value.type.kind === 'integer';
  }
}

/** `floor(a / b)` and its kin are integer division; ceil(a / b) = -floor(-a / b). */
export function rounded(way: 'floor' | 'ceil' | 'trunc', operand: Operand, span: Span): Operand {
  const { value } = operand;
  if (isWhole(operand.shape)) return whole(value);
  const isQuotient = value.kind === 'binary' && value.operator === '/' && constantOf(value.right) !== 1n;
  if (!isQuotient || !mayBeWhole(value.left) || !mayBeWhole(value.right)) return computed(way, [value], WHOLE, span);
  if (way !== 'ceil') return whole(folded(way === 'floor' ? 'floor-divide' : '/', value.left, value.right));
  return whole(folded('-', ZERO, folded('floor-divide', folded('-', ZERO, value.left), value.right)));
}

/** The result of an operation on whole arrays: a new one, unless it is only read. */
export function computedArray(shape: Shape, reads: Expression[], span: Span): Operand {
  return {
    ...allocation(shape, [], shape.kind === 'matrix', span, reads),
    contents: sequence([...reads, unfollowed(UNKNOWN, span)]),
  };
}

function onContainers(
  context: Context,
  operator: string,
  left: Operand,
  right: Operand,
  [span, leftSpan, rightSpan]: Span[],
): Operand {
  const [list, count] = left.shape.kind === 'list' ? [left, right] : [right, left];
  if (operator === '*' && list.items && list.fresh && !isArray(count.shape))
    return repeated(context, list, count, span);
  const readAll = operator === '@' ? elementsOf : contentsOf;
  const shapes = [left.shape, right.shape];
  const [first, second] = shapes.some(({ kind }) => kind === 'matrix')
    ? [left, right]
    : [left, right].map(withItemsShared);
  const reads = [readAll(context, first, leftSpan), readAll(context, second, rightSpan)];
  if (shapes.some(({ kind }) => kind === 'object' || kind === 'map'))
    return { value: sequence([...reads, unfollowed(UNKNOWN, span)]), shape: join(left.shape, right.shape) };
  if (operator === '@') return computedArray(NUMBER_OR_ARRAY, reads, span);
  const ranks = shapes.flatMap((shape) => (shape.kind === 'matrix' ? [shape.rank] : []));
  const isExact = shapes.every((shape) => (shape.kind === 'matrix' ? shape.exact : isPlain(shape)));
  if (ranks.length > 0) return computedArray(matrixOf(NUMBER, Math.max(...ranks), isExact), reads, span);
  return computedArray(shapes.every(isArray) ? join(left.shape, right.shape) : list.shape, reads, span);
}

/** `[x] * n` holds the one `x` many times, so its rows are never its own. */
function repeated(context: Context, list: Operand, times: Operand, span: Span): Operand {
  const setup: Expression[] = [];
  const items = list.items!;
  const count = context.repeatable(times, setup).value;
  const isFlat = items.every(({ shape }) => isPlain(shape));
  const shape = list.shape.kind === 'list' ? listOf(list.shape.element) : list.shape;
  return {
    ...allocation(shape, [...items.map(({ value }) => value), count], isFlat, span, setup),
    sizes: [folded('max', folded('*', count, integer(items.length)), ZERO)],
    repeatsRow: items.length === 1 && isArray(items[0].shape),
  };
}

export function compare(
  context: Context,
  operator: string,
  left: Operand,
  right: Operand,
  spans: [Span, Span, Span],
): Operand {
  const [span, leftSpan, rightSpan] = spans;
  const shapes = [left.shape, right.shape];
  const coerced = /^[<>]/.test(operator) && coercion(context, [left, right], span);
  if (coerced) return coerced;
  if (context.dialect.overloadsOperators && shapes.some((shape) => !isPlain(shape) && !isVague(shape))) {
    const reads = [contentsOf(context, left, leftSpan), contentsOf(context, right, rightSpan)];
    return shapes.some(({ kind }) => kind === 'matrix')
      ? computedArray(matrixOf(TRUTH), reads, span)
      : computed(operator, reads, TRUTH, span);
  }
  const test = (first: Expression, second: Expression, type = typeOf(WHOLE)): Operand => ({
    value: { kind: 'binary', operator: operator as BinaryOperator, left: first, right: second, type },
    shape: TRUTH,
  });
  if (shapes.every(isWhole))
    return test(left.value, right.value, typeOf(commonShape(context, left.shape, right.shape)));
  if (comparesAsWhole(context, left, right) || comparesAsWhole(context, right, left))
    return test(left.value, right.value);
  // For a whole i: i < r exactly if i < ceil(r), and i <= r exactly if i <= floor(r).
  const isCounter = isWhole(left.shape) && left.value.kind !== 'integer';
  if (isCounter && right.shape.kind === 'real' && context.inLoopTest && /[<>]/.test(operator))
    return test(left.value, rounded(operator === '<' || operator === '>=' ? 'ceil' : 'floor', right, span).value);
  return test(left.value, right.value, shapes.some(({ kind }) => kind === 'real') ? typeOf(REAL) : UNKNOWN);
}

/** What an index is compared with is a bound, and so is taken as whole. */
function comparesAsWhole(context: Context, index: Operand, bound: Operand): boolean {
  if (!isVague(bound.shape)) return false;
  if (!isWhole(index.shape) || index.value.kind === 'integer') return false;
  return context.inLoopTest || mayBeWhole(bound.value);
}

/** The operand as a condition. */
export function truthOf(context: Context, operand: Operand, span: Span): Expression {
  const { shape, value } = operand;
  if (!context.dialect.overloadsOperators || isPlain(shape) || shape.kind === 'number') return value;
  if (shape.kind === 'list' || shape.kind === 'map') return folded('!=', lengthOf(context, operand, span).value, ZERO);
  if (shape.kind === 'matrix') return contentsOf(context, operand, span);
  // It may be a container, and have been emptied or filled.
  return context.resizes > 0 ? computed('truth', [value, ...context.era], REAL, span).value : value;
}

export function unary(context: Context, operator: string, operand: Operand, span: Span): Operand {
  if (operator === '!') return { value: not(truthOf(context, operand, span)), shape: TRUTH };
  const coerced = coercion(context, [operand], span);
  if (coerced) return coerced;
  const { overloadsOperators, machineArithmetic } = context.dialect;
  if (overloadsOperators && !isPlain(operand.shape) && !isVague(operand.shape))
    return computedArray(operand.shape, [contentsOf(context, operand, span)], span);
  if (operator === '~' && !overloadsOperators && !machineArithmetic)
    return whole({
      kind: 'unary',
      operator,
      operand: bitwise32('|', operand, whole(ZERO), span).value,
      type: UNBOUNDED_INT,
    });
  const shape = commonShape(context, operand.shape, INT);
  const constant = constantOf(operand.value);
  if (operator === '-' && constant !== undefined) return { value: integer(-constant), shape };
  if (operator === '+')
    return isNumeric(operand.shape)
      ? { value: operand.value, shape }
      : computed('number', [operand.value], NUMBER, span);
  return {
    value: { kind: 'unary', operator: operator as '-' | '~' | 'abs', operand: operand.value, type: typeOf(shape) },
    shape,
  };
}

export const logical = (operator: '&&' | '||', left: Expression, right: Expression): Expression =>
  folded(operator, left, right, BOOLEAN);
