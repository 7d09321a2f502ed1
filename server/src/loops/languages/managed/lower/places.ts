// Names, members and subscripts: what can be both read and assigned.
import {
  escaping,
  type Expression,
  integer,
  type Place,
  POINTER,
  read,
  sequence,
  type Span,
  unfollowed,
  UNKNOWN,
  variablePlace,
  ZERO,
} from '../../../ir';
import { anyElement, elementOf, elementShape, elementsOf, sizeOf } from '../model/arrays';
import { ANY_CLASS, type Context } from '../model/context';
import { lower } from './expressions';
import { allocation, computed, field, type Operand } from '../model/operands';
import { asRow } from '../model/scalars';
import {
  ANYTHING,
  IRREGULAR,
  isArray,
  isNumeric,
  isTensor,
  isVague,
  listOf,
  madeFrom,
  matrixOf,
  NOTHING,
  NUMBER,
  NUMBER_OR_ARRAY,
  type Shape,
  TEXT,
  typeOf,
  WHOLE,
} from '../syntax/shapes';
import { spanOf, type Term, type TermOf } from '../syntax/tree';
import { keyOf, refine, type Usage } from '../names/usage';
import {
  indexView,
  operandOfView,
  placeOfView,
  rangeOf,
  sectionOf,
  sectionPlace,
  type Slice,
  sliceView,
  somewhereIn,
  type View,
  viewOf,
} from '../model/views';

/** A term as a value and as a target. */
export interface Reference {
  operand: Operand;
  /** Absent where a store runs code or changes a size; `obstacle` then says what. */
  place?: Place;
  obstacle?: string;
  /** What holds the place. */
  container?: Operand;
}

const stored = (place: Place, shape: Shape, container?: Operand): Reference => ({
  operand: { value: read(place), shape },
  place,
  container,
});

export function lowerName(context: Context, term: TermOf<'name'>): Reference {
  const span = spanOf(term);
  const { variable, shape, constant, owner } = context.meaningOf(term);
  const place = owner
    ? field(read(variablePlace(owner, span)), term.name, variable.type, span)
    : variablePlace(variable, span);
  return { operand: { value: constant === undefined ? read(place) : integer(constant), shape }, place };
}

export function lowerMember(context: Context, object: Operand, name: string, term: Term): Reference {
  const span = spanOf(term);
  const known = context.facts.surroundings.memberNamed(name);
  if (known === 'accessor' && !isArray(object.shape)) {
    const obstacle = `\`${name}\`, a property that runs code`;
    return { operand: context.opaque(obstacle, [object.value], span), obstacle, container: object };
  }
  const builtIn = term.type === 'member' && context.dialect.property(context, object, term);
  if (builtIn) return { operand: builtIn, obstacle: `the change to \`${context.textOf(term)}\``, container: object };
  const className = 'className' in object.shape ? object.shape.className : undefined;
  const shapes = known === 'accessor' ? {} : (known ?? {});
  const declared = className && Object.hasOwn(shapes, className) ? shapes[className] : ANYTHING;
  const hinted = object.shape.kind === 'map' ? elementShape(object.shape) : (shapes[ANY_CLASS] ?? declared);
  const shape = object.shape === IRREGULAR ? IRREGULAR : refine(hinted, context.usageOf(term));
  const place = field(object.value, name, typeOf(declared), span);
  // An array's own members, such as `base`, are no fields: they may be the array under another name.
  if (object.shape.kind === 'matrix') {
    const value = unfollowed(UNKNOWN, span, [object.value]);
    const obstacle = `the change to \`${context.textOf(term)}\``;
    return { operand: { value, shape: refine(NUMBER_OR_ARRAY, context.usageOf(term)) }, obstacle, container: object };
  }
  const guessedFor = shape.kind === 'unknown' ? context.textOf(term) : undefined;
  const operand = { value: read(place), shape, guessedFor };
  if (object.shape.kind !== 'map') return { operand, place, container: object };
  return { operand, obstacle: storeIntoMap(context, term), container: object };
}

const storeIntoMap = (context: Context, term: Term): string =>
  `the store to \`${context.textOf(term)}\`, which may add a key`;

export function lowerSubscript(context: Context, term: TermOf<'subscript'>): Reference {
  const object = asRow(lower(context, term.object));
  const key = keyOf(term.indices);
  if (key !== undefined && object.shape.kind !== 'matrix') return lowerMember(context, object, key, term);
  const [first] = term.indices;
  if (object.shape === IRREGULAR) return subscript(context, object, [], term);
  const item = first?.type === 'integer' && term.indices.length === 1 && object.itemAt?.(Number(first.value));
  if (item) return { operand: item, obstacle: 'a store into a tuple', container: object };
  const isMatrix = object.view || object.shape.kind === 'matrix' || (term.indices.length > 1 && isOpen(object.shape));
  if (isMatrix) return subscriptMatrix(context, object, term);
  if (first?.type === 'slice' && (isOpen(object.shape) || object.shape.kind === 'list'))
    return sliceList(context, object, first, term);
  return subscript(
    context,
    object,
    term.indices.map((index) => lowerIndex(context, index)),
    term,
  );
}

function lowerIndex(context: Context, term: Term): Operand {
  const operand = lower(context, term);
  if (context.dialect.indexing !== 'from-end') return operand;
  // `labels == k` may be a mask.
  if (operand.shape.kind === 'boolean')
    return { value: sequence([operand.value, unfollowed(typeOf(WHOLE), spanOf(term))]), shape: WHOLE };
  return { ...operand, isPosition: context.facts.indices.isPlainLookup(term) };
}

const isOpen = (shape: Shape): boolean =>
  isVague(shape) || shape.kind === 'nothing' || (shape.kind === 'list' && shape.form === 'presumed');
const mayBeIndex = ({ shape }: Operand): boolean =>
  isNumeric(shape) || shape.kind === 'unknown' || shape.kind === 'nothing';

/** `object[indices]`, for anything but a slice. */
export function subscript(context: Context, object: Operand, indices: Operand[], term: Term): Reference {
  const span = spanOf(term);
  const values = indices.map(({ value }) => value);
  const { shape } = object;
  if (object.view || shape.kind === 'matrix') return subscriptMatrix(context, object, term, indices);
  if (shape.kind === 'text')
    return { operand: computed('character', [object.value, ...values], TEXT, span), obstacle: 'a store into a string' };
  if (shape.kind === 'object' && context.dialect.overloadsOperators) {
    const obstacle = `\`${context.textOf(term)}\`, which calls a method of the object`;
    const { value } = context.opaque(obstacle, [object.value, ...values], span);
    return { operand: { value, shape: shape === IRREGULAR ? shape : ANYTHING }, obstacle, container: object };
  }
  // `a[...]` and `a[None]` are all of an array, though a dictionary may have such a key.
  if (
    context.dialect.overloadsOperators &&
    isOpen(shape) &&
    values[0]?.kind === 'literal' &&
    indices[0].shape === NOTHING
  ) {
    const setup: Expression[] = [];
    const whole = context.repeatable(object, setup);
    const place = { ...anyElement(whole, span), pointer: sequence([...setup, whole.value]) };
    const value = sequence([read(place), unfollowed(UNKNOWN, span, [whole.value])]);
    return { operand: { value, shape: refine(NUMBER_OR_ARRAY, context.usageOf(term)) }, place, container: object };
  }
  const element = refine(elementShape(shape), context.usageOf(term));
  const isKeyed = shape.kind === 'map' || shape.kind === 'object' || indices.length !== 1 || !mayBeIndex(indices[0]);
  if (!isKeyed) {
    const index = object.repeatsRow ? sequence([values[0], ZERO]) : values[0];
    const reference = stored(elementOf(context, object, index, span, !indices[0].isPosition), element, object);
    const sizes = !object.fresh && object.sizes && object.sizes.length > 1 ? object.sizes.slice(1) : undefined;
    return { ...reference, operand: { ...reference.operand, sizes } };
  }
  const place = anyElement({ ...object, value: sequence([...values, object.value]) }, span);
  return {
    operand: { value: read(place), shape: element, guessedFor: context.textOf(term) },
    obstacle: storeIntoMap(context, term),
    container: object,
  };
}

function lowerSlice(context: Context, term: TermOf<'slice'>, setup: Expression[]): Slice {
  const [first, limit, step] = [term.first, term.limit, term.step].map((end) => {
    const operand = end && context.repeatable(lower(context, end), setup);
    return operand?.value.kind === 'literal' ? undefined : operand?.value;
  });
  return { first, limit, step };
}

/** A slice of a list is a copy. Of what may be a list or a NumPy array, it is an object that may overlap the first. */
function sliceList(context: Context, operand: Operand, slice: TermOf<'slice'>, term: Term): Reference {
  const span = spanOf(term);
  const setup: Expression[] = [];
  const list = context.repeatable(operand, setup);
  const range = rangeOf(lowerSlice(context, slice, setup), sizeOf(context, list));
  const section = range && sectionOf(range);
  const some = section ? elementOf(context, list, section, span) : anyElement(list, span);
  const place = { ...some, pointer: sequence([...setup, list.value]), type: UNKNOWN };
  const contents = section ? sequence([...setup, elementsOf(context, list, span, section)]) : read(place);
  if (!isOpen(list.shape)) {
    const obstacle = `the store to \`${context.textOf(term)}\`, which may change the length of the list`;
    return {
      operand: { ...allocation(list.shape, [], false, span, [read(place)]), contents },
      obstacle,
      container: operand,
    };
  }
  const value = sequence([read(place), escaping(list.value), unfollowed(POINTER, span)]);
  return {
    operand: { value, contents, shape: listOf(elementShape(list.shape), 'presumed') },
    place,
    container: operand,
  };
}

function subscriptMatrix(context: Context, object: Operand, term: Term, given?: Operand[]): Reference {
  const span = spanOf(term);
  const shape = object.shape.kind === 'matrix' ? object.shape : { element: ANYTHING, rank: 1, exact: false };
  const indices: (Term | Operand)[] = given ?? (term.type === 'subscript' ? term.indices : []);
  let view = viewOf(context, object);
  const setup = [...view.setup];
  let kept = 0;
  let isLost = false;
  for (const index of indices) {
    if ('type' in index && index.type === 'slice') {
      view = sliceView(view, kept++, lowerSlice(context, index, setup));
      continue;
    }
    const operand = context.repeatable('type' in index ? lowerIndex(context, index) : index, setup);
    // `...`, `None`, masks and index arrays shift the dimensions that follow.
    isLost ||= !mayBeIndex(operand) || operand.value.kind === 'literal';
    if (isArray(operand.shape)) setup.push(elementsOf(context, operand, span));
    view = isLost ? view : indexView(context, view, kept, operand);
  }
  view = { ...view, setup };
  if (isLost) return lostIn(context, view, shape.element, object, span);
  const rank = Math.max(shape.rank - (indices.length - kept), kept);
  if (rank > 0) {
    const operand = operandOfView(
      context,
      view,
      madeFrom(object.shape, matrixOf(shape.element, rank, shape.exact)),
      span,
    );
    return { operand, place: sectionPlace(context, view, span), container: object };
  }
  // Of an array of unknown rank this may yet be a row.
  const place = placeOfView(context, view, shape.exact ? typeOf(shape.element) : UNKNOWN, span);
  if (hasChangingMembers(context.usageOf(term))) {
    const reason = `\`${context.textOf(term)}\`, an object or record in a NumPy array`;
    return { operand: context.opaque(reason, [read(place), view.pointer], span), place, container: object };
  }
  const isRow = !shape.exact && context.usageOf(term)?.element;
  if (isRow)
    return {
      operand: operandOfView(context, view, madeFrom(object.shape, matrixOf(shape.element)), span),
      place,
      container: object,
    };
  const isView = isTensor(object.shape);
  const array = (indices.length === 1 || isView) && term.type === 'subscript' ? term.object : undefined;
  // It is asked for after the value has been read, and so after `setup`.
  const pointer = (): Expression => operandOfView(context, { ...view, setup: [] }, ANYTHING, span).value;
  const row = shape.exact ? undefined : { pointer, array, isView };
  const element = shape.element.kind === 'unknown' ? NUMBER : shape.element;
  return { operand: { value: read(place), shape: element, row }, place, container: object };
}

const hasChangingMembers = (usage: Usage | undefined): boolean =>
  !!usage &&
  (!!usage.storesFields || !!usage.storesKeys || [...(usage.members?.values() ?? [])].some((member) => member.element));

/** Some elements of the array, of which only the leading fixed subscripts are known. */
function lostIn(context: Context, view: View, element: Shape, container: Operand, span: Span): Reference {
  const open = view.axes.findIndex(({ kind }) => kind !== 'fixed');
  const axes = [...view.axes.slice(0, open < 0 ? undefined : open), { kind: 'some' as const }];
  const place = sectionPlace(context, { ...view, axes }, span);
  const value = sequence([read(place), somewhereIn(view.pointer, span)]);
  return { operand: { value, contents: read(place), shape: matrixOf(element) }, place, container };
}

/** The item at a position of a value that is taken apart. */
export const itemOf = (context: Context, value: Operand, position: number, term: Term): Operand =>
  subscript(context, value, [{ value: integer(position), shape: WHOLE }], {
    type: 'sequence',
    parts: [],
    ...spanOf(term),
  }).operand;
