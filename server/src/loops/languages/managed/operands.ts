import {
  type BinaryOperator,
  BOOLEAN,
  type Expression,
  type Place,
  POINTER,
  type Span,
  type Type,
  UNBOUNDED_INT,
  UNKNOWN,
  type Variable,
} from '../../ir';
import { someExpression } from '../../ir/traverse';
import { type Shape, typeOf, WHOLE } from './shapes';
import type { Term } from './tree';
import type { View } from './views';

/** A lowered term. Just one of `value`, `contents`, `view` and `items` is used, as each has the term's side effects. */
export interface Operand {
  shape: Shape;
  value: Expression;
  /** Reads what arithmetic on it would read, where that is less than all that `value` points to. */
  contents?: Expression;
  view?: View;
  /** The items of a tuple that is written out. */
  items?: Operand[];
  /** Any item of a tuple that is computed on demand, as an array's dimensions are. */
  itemAt?(position: number): Operand;
  /** The size of each dimension of a new array. They have no side effects. */
  sizes?: Expression[];
  /** It is a new object; `deep` if all that it points to is new too. */
  fresh?: 'shallow' | 'deep';
  /** It was taken from this NumPy array, whose rank is not known, so it is a scalar or a view. */
  mayBeRowOf?: Term;
  /** Every element is the same row. */
  repeatsRow?: boolean;
  /** As a subscript it never counts from the end. */
  isPosition?: boolean;
}

export const NOWHERE: Span = { start: 0, end: 0 };

export const integer = (value: bigint | number): Expression => ({ kind: 'integer', value: BigInt(value) });
export const ZERO = integer(0);
export const ONE = integer(1);
export const whole = (value: Expression): Operand => ({ value, shape: WHOLE });
export const constantOf = (value: Expression): bigint | undefined =>
  value.kind === 'integer' ? value.value : undefined;

export const placeOf = (variable: Variable, span: Span): Place => ({
  kind: 'variable',
  variable,
  type: variable.type,
  span,
});
export const read = (place: Place): Expression => ({ kind: 'read', place });
export const assign = (place: Place, value: Expression): Expression => ({ kind: 'assign', place, value });
/** A value that the program determines in a way that is not followed, so that no witness may choose it. */
export function unfollowed(type: Type, span: Span): Expression {
  return { kind: 'pure', name: 'unfollowed', operands: [{ kind: 'input', type: UNBOUNDED_INT, span }], type, span };
}

/** The same value, but one that no witness may choose. */
export function unchosen({ value, shape }: Operand, span: Span): Operand {
  return pure('unchosen', [value], shape, span);
}

export const not = (operand: Expression): Expression => ({ kind: 'unary', operator: '!', operand, type: BOOLEAN });

export function sequence(...expressions: Expression[]): Expression {
  return expressions.length === 1 ? expressions[0] : { kind: 'sequence', expressions };
}

export function select(condition: Expression, then: Expression, otherwise: Expression, type: Type): Expression {
  return { kind: 'select', condition, then, otherwise, type };
}

export function pure(name: string, operands: Expression[], shape: Shape, span: Span): Operand {
  return { value: { kind: 'pure', name, operands, type: typeOf(shape), span }, shape };
}

export function binary(
  operator: BinaryOperator,
  left: Expression,
  right: Expression,
  type: Type = UNBOUNDED_INT,
): Expression {
  if ((operator === '+' || operator === '-') && constantOf(right) === 0n) return left;
  if ((operator === '*' || operator === 'floor-divide') && constantOf(right) === 1n && type === UNBOUNDED_INT)
    return left;
  return { kind: 'binary', operator, left, right, type };
}

export function field(pointer: Expression, name: string, type: Type, span: Span, index = ZERO): Place {
  return { kind: 'field', record: { kind: 'pointee', pointer, index, type: UNKNOWN, span }, name, type, span };
}

/** Lets go of a reference: from here on, pointers from out of view may reach its object. */
export const release = (value: Expression): Expression => ({
  kind: 'pure',
  name: 'release',
  operands: [value],
  type: POINTER,
  span: NOWHERE,
});

export function allocation(
  shape: Shape,
  operands: Expression[],
  deep: boolean,
  span: Span,
  before: Expression[] = [],
): Operand {
  const all = before.length > 0 ? [sequence(...before, ZERO), ...operands] : operands;
  return { shape, value: { kind: 'allocate', operands: all, deep, span }, fresh: deep ? 'deep' : 'shallow' };
}

const REPEATABLE = new Set([
  'integer',
  'literal',
  'read',
  'address',
  'unary',
  'binary',
  'select',
  'convert',
  'pure',
  'sequence',
]);

/** Whether running it twice could differ from running it once. */
export const hasEffects = (value: Expression): boolean => someExpression(value, ({ kind }) => !REPEATABLE.has(kind));
