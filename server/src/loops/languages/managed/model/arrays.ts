// Lengths, elements and whole contents of what a reference points to.
import {
  assign,
  type Expression,
  integer,
  NOWHERE,
  type Place,
  POINTER,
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
} from '../../../ir';
import type { Context } from './context';
import { field, folded, type Operand, whole } from './operands';
import { readAsScalar } from './scalars';
import {
  ANYTHING,
  isPlain,
  leadsToArray,
  matrixOf,
  mayBeArray,
  NUMBER_OR_ARRAY,
  type Shape,
  typeOf,
} from '../syntax/shapes';
import { axisLength, readView, viewOf } from './views';

/** No JavaScript array is longer. */
const MOST_ELEMENTS = integer(2 ** 32);

const canResize = (shape: Shape): boolean =>
  shape.kind !== 'matrix' && shape.kind !== 'text' && !(shape.kind === 'list' && shape.form === 'fixed');

export const elementShape = (shape: Shape): Shape =>
  'element' in shape ? (shape.element ?? ANYTHING) : mayBeArray(shape) ? shape : ANYTHING;

/** The shape of what iterating gives. The items of a NumPy array may be views of it. */
export function itemShape(shape: Shape): Shape {
  if (shape.kind !== 'matrix') return elementShape(shape);
  if (shape.rank > 1) return matrixOf(shape.element, shape.rank - 1, shape.exact);
  return shape.exact ? shape.element : NUMBER_OR_ARRAY;
}

/** The operand of a shallow copy: reading its contents alone would not show that its items get another name. */
export const withItemsShared = <T extends Operand>(operand: T): T =>
  operand.shape.kind === 'list' && !isPlain(operand.shape.element) ? { ...operand, contents: undefined } : operand;

/** Any one of the items, after all have been read. `array` must be repeatable. */
export function anyItem(context: Context, array: Operand, span: Span): Operand {
  const shape = itemShape(array.shape);
  const isView = array.shape.kind === 'matrix' && leadsToArray(shape);
  const item = isView ? unfollowed(POINTER, span, [array.value]) : read(anyElement(array, span));
  return { value: sequence([elementsOf(context, array, span), item]), shape };
}

/** An element of a Java `List`, which may be a view at any offset of another, or of an array of references. */
export function itemOfList(context: Context, operand: Operand, index: Expression, span: Span): Operand {
  const setup: Expression[] = [];
  const list = context.repeatable(operand, setup);
  const anywhere = read({ ...anyElement(list, span), type: POINTER });
  return {
    value: sequence([...setup, anywhere, read(elementOf(context, list, index, span))]),
    shape: elementShape(list.shape),
  };
}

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

/** Reads all of the value, as arithmetic or printing does. */
export function contentsOf(context: Context, operand: Operand, span: Span): Expression {
  const { shape, value } = operand;
  if (operand.contents) return operand.contents;
  if (shape.kind === 'matrix') return readView(context, viewOf(context, operand), shape.element, span);
  if (shape.kind === 'object')
    return context.opaque(`the methods of \`${context.textOf(span)}\`, which run here`, [value], span).value;
  if (shape.kind === 'map') return read(anyElement(operand, span));
  return shape.kind === 'list' ? elementsOf(context, operand, span) : readAsScalar(context, operand, span);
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
  if (!leadsToArray(element) && element.kind !== 'object') return sequence([...setup, all]);
  const row = { value: read(anyElement(array, span)), shape: element };
  return sequence([...setup, contentsOf(context, row, span), all]);
}
