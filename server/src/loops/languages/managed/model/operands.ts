import {
  allocate,
  binary,
  type BinaryOperator,
  constantOf,
  type Expression,
  fieldPlace,
  type Place,
  pointeePlace,
  POINTER,
  pure,
  sequence,
  type Span,
  type Type,
  UNBOUNDED_INT,
  unfollowed,
  UNKNOWN,
  ZERO,
} from '../../../ir';
import { someExpression } from '../../../ir/traverse';
import { type Shape, typeOf, WHOLE } from '../syntax/shapes';
import type { Term } from '../syntax/tree';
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
  /** It was taken from a NumPy array whose rank is not known, so it is a scalar or a view. */
  row?: Row;
  /** The text of a name or member that nothing shows to be a scalar. */
  guessedFor?: string;
  /** Every element is the same row. */
  repeatsRow?: boolean;
  /** As a subscript it never counts from the end. */
  isPosition?: boolean;
}

export interface Row {
  /** Where it starts, if it is a view. */
  pointer(): Expression;
  /** The array, if one subscript was given: then it is as likely to have more dimensions as not. */
  array?: Term;
  /** It is a view even if it is one number, as in a tensor. */
  isView?: boolean;
  /** It was taken before the present loop began, so the loop may have changed it since. */
  isStale?: boolean;
}

export const whole = (value: Expression): Operand => ({ value, shape: WHOLE });

/** The same value, but one that no witness may choose. */
export function unchosen({ value, shape }: Operand, span: Span): Operand {
  return computed('unchosen', [value], shape, span);
}

export function computed(name: string, operands: Expression[], shape: Shape, span: Span): Operand {
  return { value: pure(name, operands, typeOf(shape), span), shape };
}

/** Leaves out an operation that changes nothing. */
export function folded(
  operator: BinaryOperator,
  left: Expression,
  right: Expression,
  type: Type = UNBOUNDED_INT,
): Expression {
  if ((operator === '+' || operator === '-') && constantOf(right) === 0n) return left;
  if ((operator === '*' || operator === 'floor-divide') && constantOf(right) === 1n && type === UNBOUNDED_INT)
    return left;
  return binary(operator, left, right, type);
}

export function field(pointer: Expression, name: string, type: Type, span: Span, index = ZERO): Place {
  return fieldPlace(pointeePlace(pointer, index, UNKNOWN, span), name, type, span);
}

export function allocation(
  shape: Shape,
  operands: Expression[],
  deep: boolean,
  span: Span,
  before: Expression[] = [],
): Operand {
  // What was read to make it may be rows, which it now shares.
  const made = deep ? sequence([...before, ZERO]) : sequence([...before, unfollowed(POINTER, span)]);
  const all = before.length > 0 ? [made, ...operands] : operands;
  // A NumPy array of unknown type may hold references to objects that were there before.
  const ownsElements = deep && !(shape.kind === 'matrix' && shape.element.kind === 'unknown');
  return { shape, value: allocate(all, span, ownsElements), fresh: deep ? 'deep' : 'shallow' };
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
  'guess',
  'sequence',
]);

/** Whether running it twice could differ from running it once. */
export const hasEffects = (value: Expression): boolean => someExpression(value, ({ kind }) => !REPEATABLE.has(kind));
