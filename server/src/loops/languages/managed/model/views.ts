// NumPy and typed arrays: a slice is another way to subscript the same object.
import {
  constantOf,
  type Expression,
  integer,
  NOWHERE,
  ONE,
  type Place,
  POINTER,
  read,
  type Section,
  select,
  sequence,
  type Span,
  type Type,
  UNBOUNDED_INT,
  unfollowed,
  ZERO,
} from '../../../ir';
import { boundsOf } from './arrays';
import type { Context } from './context';
import { folded, hasEffects, type Operand } from './operands';
import { ANYTHING, madeFrom, matrixOf, type Shape, typeOf } from '../syntax/shapes';

/** What a view makes of one dimension of its array. */
export type Axis =
  | { kind: 'whole' }
  /** It has been subscripted. `asWritten`: the index may still count from the end. */
  | { kind: 'fixed'; index: Expression; asWritten: boolean }
  /** Element k is element `first + k * step` of the array, which does not pass `last`. */
  | { kind: 'range'; first: Expression; last: Expression; step: bigint }
  /** Some of its elements, in some order. */
  | { kind: 'some' };

export interface View {
  /** Runs once, before anything else here is used. */
  setup: Expression[];
  pointer: Expression;
  lengthName: string;
  sizes: Expression[];
  /** The dimensions past these are whole. */
  axes: Axis[];
  /** For a transposed view: the rank of the array, whose dimensions it runs through from the last. */
  reversedRank?: number;
}

/** The ends of a slice as written, but repeatable. */
export interface Slice {
  first?: Expression;
  limit?: Expression;
  step?: Expression;
}

const WHOLE_AXIS: Axis = { kind: 'whole' };
const plus = (left: Expression, right: Expression): Expression =>
  constantOf(left) === 0n ? right : folded('+', left, right);

export function viewOf(context: Context, operand: Operand): View {
  if (operand.view) return operand.view;
  const setup: Expression[] = [];
  const pointer = context.repeatable(operand, setup).value;
  return { setup, pointer, lengthName: context.dialect.lengthName, sizes: operand.sizes ?? [], axes: [] };
}

function extentOf({ pointer, sizes, lengthName }: View, dimension: number, span = NOWHERE): Expression {
  const [name, operands] = dimension === 0 ? [lengthName, [pointer]] : ['shape', [pointer, integer(dimension)]];
  return sizes[dimension] ?? { kind: 'pure', name, operands, type: UNBOUNDED_INT, nonNegative: true, span };
}

/** The dimension of the array that the view's own dimension `position` runs along. */
function dimensionOf({ axes, reversedRank = 0 }: View, position: number): number {
  const open = Array.from({ length: reversedRank }, (_, at) => at).filter((at) => axes[at]?.kind !== 'fixed');
  if (position < open.length) return open.at(-1 - position)!;
  let dimension = 0;
  for (let left = position; axes[dimension]?.kind === 'fixed' || left-- > 0;) dimension++;
  return dimension;
}

export function axisLength(view: View, position: number, span = NOWHERE): Expression {
  const dimension = dimensionOf(view, position);
  const axis = view.axes[dimension] ?? WHOLE_AXIS;
  if (axis.kind === 'whole') return extentOf(view, dimension, span);
  if (axis.kind !== 'range') return folded('max', unfollowed(UNBOUNDED_INT, span), ZERO);
  const end = axis.step > 0n ? folded('min', axis.last, folded('-', extentOf(view, dimension), ONE)) : axis.last;
  return folded('max', plus(folded('floor-divide', folded('-', end, axis.first), integer(axis.step)), ONE), ZERO);
}

function withAxis(view: View, position: number, change: (axis: Axis) => Axis): View {
  const dimension = dimensionOf(view, position);
  const axes = Array.from(
    { length: Math.max(view.axes.length, dimension + 1) },
    (_, at) => view.axes[at] ?? WHOLE_AXIS,
  );
  return { ...view, axes: axes.with(dimension, change(axes[dimension])) };
}

/** A position that counts back from `length` if it is negative. */
function fromEnd(position: Expression, length: Expression): Expression {
  const constant = constantOf(position);
  if (constant !== undefined) return constant < 0n ? plus(length, position) : position;
  return plus(position, select(folded('<', position, ZERO), length, ZERO, UNBOUNDED_INT));
}

export function indexView(context: Context, view: View, position: number, { value: index, isPosition }: Operand): View {
  return withAxis(view, position, (axis) => {
    if (axis.kind === 'whole') return { kind: 'fixed', index, asWritten: !isPosition };
    if (axis.kind !== 'range')
      return { kind: 'fixed', index: sequence([index, unfollowed(UNBOUNDED_INT, NOWHERE)]), asWritten: false };
    const own =
      context.dialect.indexing === 'from-end' && !isPosition ? fromEnd(index, axisLength(view, position)) : index;
    return { kind: 'fixed', index: plus(axis.first, folded('*', own, integer(axis.step))), asWritten: false };
  });
}

/** The indices that a slice takes from a dimension, if its step is a constant. */
export function rangeOf(
  { first, limit, step: given }: Slice,
  length: Expression,
): (Axis & { kind: 'range' }) | undefined {
  const step = given ? constantOf(given) : 1n;
  if (!step) return undefined;
  const top = folded('-', length, ONE);
  if (step < 0n) {
    const last = limit ? folded('max', plus(fromEnd(limit, length), ONE), ZERO) : ZERO;
    return { kind: 'range', first: first ? folded('min', fromEnd(first, length), top) : top, last, step };
  }
  const start = first ? folded('max', fromEnd(first, length), ZERO) : ZERO;
  return { kind: 'range', first: start, last: limit ? folded('-', fromEnd(limit, length), ONE) : top, step };
}

export const sectionOf = ({ first, last, step }: Axis & { kind: 'range' }): Section => ({
  kind: 'section',
  first,
  last,
  step: integer(step),
});

/** With no `slice`, which elements are taken is not known. */
export function sliceView(view: View, position: number, slice: Slice | undefined): View {
  return withAxis(view, position, (axis) => {
    if (slice && !slice.first && !slice.limit && !slice.step) return axis;
    const length = axisLength(view, position);
    const range = slice && rangeOf(slice, length);
    if (!range || axis.kind === 'whole') return range ?? { kind: 'some' };
    if (axis.kind !== 'range') return axis;
    const outer = (index: Expression): Expression => plus(axis.first, folded('*', index, integer(axis.step)));
    const last = range.step > 0n ? folded('min', range.last, folded('-', length, ONE)) : range.last;
    return { kind: 'range', first: outer(range.first), last: outer(last), step: range.step * axis.step };
  });
}

/** The elements of the view: one if every axis is fixed, else a section. */
export function placeOfView(context: Context, view: View, type: Type, span: Span): Place {
  const subscripts = (view.axes.length > 0 ? view.axes : [WHOLE_AXIS]).map((axis, dimension) => ({
    index: indexAlong(axis, span),
    ...boundsOf(context, extentOf(view, dimension), axis.kind === 'fixed' && axis.asWritten),
    span,
  }));
  const [first, ...inner] = subscripts;
  const start: Place = { kind: 'pointee', pointer: sequence([...view.setup, view.pointer]), ...first, type };
  return inner.reduce<Place>((array, subscript) => ({ kind: 'element', array, ...subscript, type }), start);
}

function indexAlong(axis: Axis, span: Span): Expression | Section {
  if (axis.kind === 'fixed') return axis.index;
  if (axis.kind === 'range') return sectionOf(axis);
  return axis.kind === 'whole' ? { kind: 'section' } : unfollowed(UNBOUNDED_INT, span);
}

/** An access to several elements has no scalar type, so that it covers the dimensions that it leaves out. */
export const sectionPlace = (context: Context, view: View, span: Span): Place =>
  placeOfView(context, view, { kind: 'unknown' }, span);

export function readView(context: Context, view: View, element: Shape, span: Span): Expression {
  return sequence([read(sectionPlace(context, view, span)), unfollowed(typeOf(element), span)]);
}

/** A pointer to somewhere in the array, for a view whose layout is lost. */
export function somewhereIn(pointer: Expression, span: Span): Expression {
  return {
    kind: 'address',
    place: { kind: 'pointee', pointer, index: { kind: 'section' }, type: { kind: 'unknown' }, span },
  };
}

export function operandOfView(context: Context, view: View, shape: Shape, span: Span): Operand {
  const { axes } = view;
  const leading = axes.findLastIndex(({ kind }) => kind !== 'whole') + 1;
  let value = sequence([...view.setup, view.pointer]);
  if (view.reversedRank || !axes.slice(0, leading).every(({ kind }) => kind === 'fixed'))
    value = somewhereIn(value, span);
  else if (leading > 0) {
    const start: Axis = { kind: 'fixed', index: ZERO, asWritten: false };
    const row = { ...view, axes: [...axes.slice(0, leading), start] };
    value = { kind: 'address', place: placeOfView(context, row, { kind: 'unknown' }, span) };
  }
  return { value, shape, view };
}

/** `.T`, which is followed where the array's rank is known. */
export function transposed(context: Context, operand: Operand, span: Span): Operand {
  const { shape } = operand;
  if (shape.kind !== 'matrix' || !shape.exact) return scrambled(operand, span);
  const view = viewOf(context, operand);
  const rank = shape.rank + view.axes.filter(({ kind }) => kind === 'fixed').length;
  return operandOfView(context, { ...view, reversedRank: view.reversedRank ? undefined : rank }, shape, span);
}

/** A view whose layout is not followed: an array of its own, which may overlap the one that it is made from. */
export function scrambled({ value, shape }: Operand, span: Span): Operand {
  const element = shape.kind === 'matrix' ? shape.element : ANYTHING;
  return {
    value: unfollowed(POINTER, span, [value]),
    shape: shape.kind === 'object' ? shape : madeFrom(shape, matrixOf(element)),
  };
}

/** Makes the view independent of variables that may change, by adding copies of them to `setup`. */
export function freeze(context: Context, view: View, setup: Expression[]): View {
  const keep = (value: Expression, type: Type = UNBOUNDED_INT): Expression =>
    context.spill(value, type, setup, context.companion(type));
  setup.push(...view.setup);
  const axes = view.axes.map((axis): Axis => {
    if (axis.kind === 'fixed') return { ...axis, index: keep(axis.index) };
    return axis.kind === 'range' ? { ...axis, first: keep(axis.first), last: keep(axis.last) } : axis;
  });
  const sizes = view.sizes.some(hasEffects) ? [] : view.sizes.map((size) => keep(size));
  return { ...view, setup: [], pointer: keep(view.pointer, POINTER), sizes, axes };
}
