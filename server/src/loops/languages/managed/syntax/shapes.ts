import { BOOLEAN, type IntegerType, POINTER, type Type, UNBOUNDED_INT, UNKNOWN } from '../../../ir';

/** What is known of a value, from its declaration or from what is assigned to it. */
export type Shape =
  /** `nothing`: no value has been seen, or only null. `number`: whole or not. */
  | { kind: 'nothing' | 'number' | 'boolean' | 'text' }
  | { kind: 'map'; element?: Shape }
  | { kind: 'integer'; type: IntegerType }
  | { kind: 'real'; name: string }
  | ListShape
  /** A NumPy or typed array, whose slices are views. It has at least `rank` dimensions; just so many if `exact`. */
  | { kind: 'matrix'; element: Shape; rank: number; exact: boolean; isTensor?: boolean }
  /** `className` only says where to find the declarations of its fields. */
  | { kind: 'object'; className?: string }
  /** `mayBeArray`: code in view gives reason to think so, and so it is never taken for a scalar. */
  | { kind: 'unknown'; className?: string; mayBeArray?: boolean };

export interface ListShape {
  kind: 'list';
  element: Shape;
  /** `fixed`: its length never changes. `growing`: stores lengthen it. `presumed`: all we know is that it is subscripted. */
  form: 'resizable' | 'fixed' | 'growing' | 'presumed';
  /** A caller in view gives a NumPy array with rows, so `a[i] = row` may write into the row that is there. */
  mayBeMatrix?: boolean;
}

export const NOTHING: Shape = { kind: 'nothing' };
export const ANYTHING: Shape = { kind: 'unknown' };
export const NUMBER_OR_ARRAY: Shape = { kind: 'unknown', mayBeArray: true };
/** An array of which several elements may be one, as with `as_strided` or `dtype=object`. So is whatever is made from it. */
export const IRREGULAR: Shape = { kind: 'object', className: 'irregular array' };
export const NUMBER: Shape = { kind: 'number' };
export const TRUTH: Shape = { kind: 'boolean' };
export const TEXT: Shape = { kind: 'text' };
export const MAP: Shape = { kind: 'map' };
export const MAP_OF_ARRAYS: Shape = { kind: 'map', element: NUMBER_OR_ARRAY };
export const OBJECT: Shape = { kind: 'object' };
export const WHOLE: Shape = { kind: 'integer', type: UNBOUNDED_INT };
export const REAL: Shape = { kind: 'real', name: 'double' };

export const listOf = (element: Shape, form: ListShape['form'] = 'resizable'): Shape => ({
  kind: 'list',
  element,
  form,
});
export const matrixOf = (element: Shape, rank = 1, exact = false): Shape => ({ kind: 'matrix', element, rank, exact });
/** A PyTorch tensor, of which even one element is a view. */
export const TENSOR: Shape = { kind: 'matrix', element: ANYTHING, rank: 1, exact: false, isTensor: true };
export const isTensor = (shape: Shape): boolean => shape.kind === 'matrix' && shape.isTensor === true;

/** The shape of something that is made from `source`, which is a tensor if that is. */
export const madeFrom = (source: Shape, shape: Shape): Shape =>
  isTensor(source) && shape.kind === 'matrix' ? { ...shape, exact: false, isTensor: true } : shape;

export const machineInteger = (bits: number, signed = true): Shape => ({
  kind: 'integer',
  type: { kind: 'integer', bits, signed, wraps: true },
});

export const isWhole = ({ kind }: Shape): boolean => kind === 'integer' || kind === 'boolean';
export const isNumeric = (shape: Shape): boolean => isWhole(shape) || shape.kind === 'real' || shape.kind === 'number';
export const isArray = (shape: Shape): shape is Shape & { kind: 'list' | 'matrix' } =>
  shape.kind === 'list' || shape.kind === 'matrix';
/** Whether the value surely refers to nothing that can change. */
export const isPlain = (shape: Shape): boolean => isNumeric(shape) || shape.kind === 'text' || shape.kind === 'nothing';
export const isVague = ({ kind }: Shape): boolean => kind === 'unknown' || kind === 'number';
export const mayBeArray = (shape: Shape): boolean => shape.kind === 'unknown' && shape.mayBeArray === true;
/** Whether it is an array, or may be or hold one. */
export const leadsToArray = (shape: Shape): boolean =>
  isArray(shape) || mayBeArray(shape) || (shape.kind === 'map' && shape.element !== undefined);
/** Whether its items are arrays, or may be. */
export const hasRows = (shape: Shape): boolean =>
  shape.kind === 'matrix' ? shape.rank > 1 : 'element' in shape && leadsToArray(shape.element ?? ANYTHING);
export const isSameShape = (first: Shape, second: Shape): boolean =>
  first === second || JSON.stringify(first) === JSON.stringify(second);

export function typeOf(shape: Shape): Type {
  switch (shape.kind) {
    case 'integer':
      return shape.type;
    case 'real':
      return { kind: 'real', name: shape.name };
    case 'boolean':
      return BOOLEAN;
    case 'nothing':
    case 'unknown':
    case 'number':
      return UNKNOWN;
    default:
      return POINTER;
  }
}

/** The shape of a variable that may hold either. */
export function join(first: Shape, second: Shape): Shape {
  if (first.kind === 'nothing' || isSameShape(first, second)) return second;
  if (second.kind === 'nothing') return first;
  if (isNumeric(first) && isNumeric(second)) {
    if (first.kind === 'real' || second.kind === 'real') return REAL;
    return isWhole(first) && isWhole(second) ? WHOLE : NUMBER;
  }
  if (first.kind === 'list' && second.kind === 'list') {
    const forms = [first.form, second.form];
    const form = (['presumed', 'growing', 'resizable'] as const).find((each) => forms.includes(each)) ?? 'fixed';
    return listOf(join(first.element, second.element), form);
  }
  if (first.kind === 'matrix' && second.kind === 'matrix') {
    const exact = first.exact && second.exact && first.rank === second.rank;
    return madeFrom(
      isTensor(first) ? first : second,
      matrixOf(join(first.element, second.element), Math.min(first.rank, second.rank), exact),
    );
  }
  if (first === IRREGULAR || second === IRREGULAR) return IRREGULAR;
  if (first.kind === 'object' || second.kind === 'object') return OBJECT;
  if (first.kind === 'map' || second.kind === 'map') return hasRows(first) || hasRows(second) ? MAP_OF_ARRAYS : MAP;
  if (!isArray(first) && !isArray(second)) return mayBeArray(first) || mayBeArray(second) ? NUMBER_OR_ARRAY : ANYTHING;
  return listOf(hasRows(first) || hasRows(second) ? NUMBER_OR_ARRAY : ANYTHING, 'presumed');
}

/** What may be assumed of the elements of an untyped list that starts with such a value. */
export function asElement(shape: Shape, depth = 0): Shape {
  if (shape.kind === 'list') return depth < 4 ? listOf(asElement(shape.element, depth + 1), shape.form) : ANYTHING;
  // Cells of a table are data. Untyped, they might point to rows, and a copy of one would let the whole table escape.
  if (isNumeric(shape) && depth > 0) return REAL;
  return isNumeric(shape) ? NUMBER : shape.kind === 'nothing' ? ANYTHING : shape;
}
