// Lengths, elements and whole contents of what a reference points to.
import {
  assign,
  type Expression,
  integer,
  NOWHERE,
  type Place,
  read,
  type Section,
  sequence,
  type Span,
  type Subscript,
  UNBOUNDED_INT,
  unfollowed,
  UNKNOWN,
  WHOLE_DIMENSION,
  ZERO,
} from '../../ir';
import type { Context } from './context';
import { field, folded, type Operand, whole } from './operands';
import { ANYTHING, isArray, type Shape, typeOf } from './shapes';
import { axisLength, readView, viewOf } from './views';

/** No JavaScript array is longer. */
const MOST_ELEMENTS = integer(2 ** 32);

const canResize = (shape: Shape): boolean =>
  shape.kind !== 'matrix' && shape.kind !== 'text' && !(shape.kind === 'list' && shape.form === 'fixed');

export const elementShape = (shape: Shape): Shape => (isArray(shape) ? shape.element : ANYTHING);

/** The length as a value that reads no memory. `array` must be repeatable. */
export function sizeOf(context: Context, array: Operand, span = NOWHERE): Expression {
  if (array.sizes && !array.fresh) return array.sizes[0];
  const operands = canResize(array.shape) ? [array.value, ...context.era] : [array.value];
  return { kind: 'pure', name: context.dialect.lengthName, operands, type: UNBOUNDED_INT, nonNegative: true, span };
}

/** Where a list keeps its length: before its first element, so that no subscript reaches it. */
const lengthField = (pointer: Expression, span: Span): Place =>
  field(pointer, 'length', UNBOUNDED_INT, span, integer(-1));

export function lengthOf(context: Context, operand: Operand, span: Span): Operand {
  if (operand.view || operand.shape.kind === 'matrix') {
    const view = viewOf(context, operand);
    return whole(sequence([...view.setup, axisLength(view, 0, span)]));
  }
  const setup: Expression[] = [];
  const array = context.repeatable(operand, setup);
  if (canResize(array.shape)) setup.push(read(lengthField(array.value, span)));
  const mayGrow = context.dialect.indexing === 'extending' && array.shape.kind === 'list';
  // A loop that tests against a length stays within it, unless the array starts empty and an outer loop fills it.
  const isFilled = array.shape.kind === 'list' && array.shape.form === 'growing' && context.loops.length > 1;
  if (mayGrow && context.loops.length > 0 && (!context.inLoopTest || isFilled))
    setup.push(read(pastTheEnd(context, array, span)));
  return whole(sequence([...setup, sizeOf(context, array, span)]));
}

/** A store to any of these elements would lengthen the array. */
function pastTheEnd(context: Context, array: Operand, span: Span): Place {
  const beyond = folded('max', unfollowed(UNBOUNDED_INT, span), ZERO);
  return elementOf(context, array, folded('+', sizeOf(context, array), beyond), span);
}

/** How the language treats an index into a dimension of this length. */
export function boundsOf(context: Context, length: Expression, mayBeNegative: boolean): Omit<Subscript, 'index'> {
  const { indexing } = context.dialect;
  if (indexing === 'extending') return { checked: true, extent: MOST_ELEMENTS };
  return { checked: true, extent: length, negativeFromEnd: mayBeNegative && indexing === 'from-end' };
}

export function elementOf(
  context: Context,
  operand: Operand,
  index: Expression | Section,
  span: Span,
  mayBeNegative = true,
): Place {
  const setup: Expression[] = [];
  const array = context.repeatable(operand, setup);
  const element = elementShape(array.shape);
  // A row of what may be a NumPy array stands for all its elements.
  const type = array.shape.kind === 'list' && array.shape.form === 'presumed' ? UNKNOWN : typeOf(element);
  const bounds = boundsOf(context, sizeOf(context, array), mayBeNegative);
  return { kind: 'pointee', pointer: sequence([...setup, array.value]), index, ...bounds, type, span };
}

/** One element, and which is not known. */
export function anyElement({ value, shape }: Operand, span: Span): Place {
  const index = unfollowed(UNBOUNDED_INT, span);
  return {
    kind: 'pointee',
    pointer: value,
    index,
    checked: true,
    extent: MOST_ELEMENTS,
    type: typeOf(elementShape(shape)),
    span,
  };
}

/** Changes the length of a list, and may move any element or store one of `values`. */
export function resize(context: Context, operand: Operand, values: Expression[], span: Span): Expression {
  const setup: Expression[] = [];
  const list = context.repeatable(operand, setup);
  const length = lengthField(list.value, span);
  const stores = (values.length > 0 ? values : [read(anyElement(list, span))]).map((value) =>
    assign(anyElement(list, span), value),
  );
  context.noteResize();
  return sequence([
    ...setup,
    ...stores,
    read(length),
    assign(length, unfollowed(UNBOUNDED_INT, span)),
    read(anyElement(list, span)),
  ]);
}

/** Reads all of the value, as arithmetic or printing does. What is not known to be more is taken as a scalar. */
export function contentsOf(context: Context, operand: Operand, span: Span): Expression {
  const { shape, value } = operand;
  if (operand.contents) return operand.contents;
  if (shape.kind === 'matrix') return readView(context, viewOf(context, operand), shape.element, span);
  if (shape.kind === 'object')
    return context.opaque(`the methods of \`${context.textOf(span)}\`, which run here`, [value], span).value;
  if (shape.kind === 'map') return read(anyElement(operand, span));
  return shape.kind === 'list' ? elementsOf(context, operand, span) : value;
}

/** Reads the elements of what must be a collection, whatever is known of it. */
export function elementsOf(context: Context, operand: Operand, span: Span, section = WHOLE_DIMENSION): Expression {
  const { shape } = operand;
  if (section === WHOLE_DIMENSION && (operand.contents || (shape.kind !== 'list' && shape.kind !== 'unknown')))
    return contentsOf(context, operand, span);
  const setup: Expression[] = [];
  const array = context.repeatable(operand, setup);
  const all = read(elementOf(context, array, section, span));
  const element = elementShape(shape);
  if (!isArray(element) && element.kind !== 'object') return sequence([...setup, all]);
  const row = { value: read(anyElement(array, span)), shape: element };
  return sequence([...setup, contentsOf(context, row, span), all]);
}
