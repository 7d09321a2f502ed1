// What NumPy's functions read, and whether they give a new array or a view. A call that fits no row may do anything.
import { assign, type Expression, POINTER, sequence, unfollowed, UNKNOWN } from '../../ir';
import { contentsOf, elementsOf } from '../managed/model/arrays';
import type { Context } from '../managed/model/context';
import {
  type Argument,
  type BuiltIn,
  computes,
  either,
  fills,
  ofOne,
  readsOf,
  upTo,
  uses,
} from '../managed/model/library';
import { allocation, computed, hasEffects, type Operand, whole } from '../managed/model/operands';
import { computedArray } from '../managed/model/operators';
import {
  ANYTHING,
  IRREGULAR,
  isArray,
  isNumeric,
  isWhole,
  leadsToArray,
  listOf,
  matrixOf,
  mayBeArray,
  NUMBER,
  NUMBER_OR_ARRAY,
  REAL,
  type Shape,
  TENSOR,
  TEXT,
  WHOLE,
} from '../managed/syntax/shapes';
import { spanOf, type TermOf } from '../managed/syntax/tree';
import { axisLength, operandOfView, scrambled, sectionPlace, transposed, viewOf } from '../managed/model/views';
import { dtypeShape } from './annotations';

export const REAL_FUNCTIONS =
  'sqrt exp exp2 expm1 log log2 log10 log1p sin cos tan sinh cosh tanh fabs cbrt degrees radians';
export const ORDER_OF_DRAWS = 'the state of the random number generator';
const SUMMARIES = 'sum prod mean std var min max amin amax argmin argmax any all median trace count_nonzero';
const NAN_SUMMARIES = 'nansum nanmean nanstd nanvar nanmin nanmax nanmedian';

const irregular: BuiltIn = ({ context, name, values, keywords, span }) => {
  const operands = [...values, ...keywords.values()].map(({ value }) => value);
  return { value: context.opaque(`\`${name}\``, operands, span).value, shape: IRREGULAR };
};

/** NumPy takes any class that it does not know for `object`. */
const OBJECT_TYPE = /^(?:(?:\w+\.)?(?:dtype\()?(?:object_?|list|dict|set|tuple|ndarray|['"](?:\|?O|object)['"]))\)?$/;

const holdsObjects = (shape: Shape): boolean =>
  shape.kind === 'object' || shape.kind === 'map' || (shape.kind === 'list' && holdsObjects(shape.element));

/** The elements of such an array are references, so two of its rows may be one. */
const arrayOfObjects: BuiltIn = (call) => {
  const asksForObjects = ({ span, shape }: Argument): boolean =>
    OBJECT_TYPE.test(call.context.textOf(span).replace(/^dtype ?= ?/, '')) ||
    (call.name === 'full' && shape.kind === 'nothing');
  const isGivenObjects = call.values.some(({ shape }) => holdsObjects(shape));
  return isGivenObjects || [...call.values, ...call.keywords.values()].some(asksForObjects)
    ? irregular(call)
    : undefined;
};

/** `np.zeros(shape)`, whose `dtype` is at this position if it is not named. */
const newArray =
  (dtypeAt: number, usual: Shape): BuiltIn =>
  (call) => {
    const { context, values, keywords, span } = call;
    const shape = values[0] ?? keywords.get('shape');
    if (!shape) return undefined;
    const dtype = values[dtypeAt] ?? keywords.get('dtype');
    const filler = call.name === 'full' ? (values[1] ?? keywords.get('fill_value')) : undefined;
    const inferred = filler?.shape.kind === 'unknown' ? ANYTHING : usual;
    const element = dtype ? dtypeShape(context.textOf(dtype.span)) : inferred;
    const sizes = (shape.items ?? (isNumeric(shape.shape) ? [shape] : undefined))?.map(({ value }) => value);
    const created = allocation(
      matrixOf(element, sizes?.length ?? 1, sizes !== undefined),
      [],
      true,
      span,
      readsOf(call),
    );
    return { ...created, sizes: sizes?.some(hasEffects) ? undefined : sizes };
  };

/** A new array, of this `rank` if that is known, computed from the elements of the first `collections` arguments. */
const computesArray =
  (collections: number, element = ANYTHING, rank?: number): BuiltIn =>
  (call) =>
    ['out', 'copy', 'overwrite_input'].some((keyword) => call.keywords.has(keyword))
      ? undefined
      : computedArray(matrixOf(element, rank, rank !== undefined), readsOf(call, collections), call.span);

/** A new array of the first argument's dimensions. */
const sameDimensions =
  (copiesValues: boolean): BuiltIn =>
  (call) => {
    const { context, values, keywords, span } = call;
    const [model] = values;
    if (!model || keywords.has('shape')) return undefined;
    const reads = copiesValues ? readsOf(call, 1) : [model.value, ...readsOf({ ...call, values: values.slice(1) })];
    if (model.shape.kind !== 'matrix') return allocation(matrixOf(ANYTHING), [], true, span, reads);
    const { rank, exact } = model.shape;
    const element = values.length > 1 || keywords.size > 0 ? ANYTHING : model.shape.element;
    const view = viewOf(context, model);
    const sizes = view.setup.length > 0 ? undefined : Array.from({ length: rank }, (_, at) => axisLength(view, at));
    return { ...allocation(matrixOf(element, rank, exact), [], true, span, reads), sizes };
  };

/** Works element by element on arrays, and gives a scalar for scalars. */
const elementwise = (count: number, shape: Shape): BuiltIn =>
  storingInOut(
    upTo(count, (call) =>
      (call.values.some((value) => isArray(value.shape)) ? computesArray(0, shape) : computes(shape))(call),
    ),
  );

/** Gives a scalar, or an array along an axis. */
const summarises = upTo(2, (call) =>
  (call.values.length > 1 || call.keywords.has('axis') || call.keywords.has('keepdims')
    ? computesArray(1)
    : computes(NUMBER, 1))(call),
);

/** `np.nonzero(mask)` gives an array of indices for each dimension. */
const positions = ofOne((_, call) =>
  allocation(listOf(matrixOf(WHOLE, 1, true), 'fixed'), [], true, call.span, readsOf(call, 1)),
);

const multiplies = upTo(2, (call) =>
  call.keywords.size > 0 ? undefined : computedArray(NUMBER_OR_ARRAY, readsOf(call, 2), call.span),
);

/** Gives the array itself, a view of it, or a copy. */
const reshapes: BuiltIn = (call) => {
  const [array, ...others] = call.values;
  if (!array) return undefined;
  // A list is copied, with its rows.
  if (array.shape.kind === 'list') return viewOrCopy(call);
  const sizes =
    others[0]?.items ?? (call.name === 'reshape' && others.every(({ shape }) => isWhole(shape)) ? others : undefined);
  const rank = call.name === 'reshape' ? sizes?.length : call.name === 'ravel' ? 1 : undefined;
  if (array.fresh && array.shape.kind === 'matrix')
    return allocation(matrixOf(array.shape.element, rank, rank !== undefined), [], true, call.span, readsOf(call, 1));
  // These two copy the elements where no view will do.
  if (/^(?:reshape|ravel)$/.test(call.name)) return { ...viewOrCopy(call)!, shape: matrixOf(ANYTHING, rank, false) };
  const view = scrambled(array, call.span);
  return { ...view, value: sequence([...readsOf({ ...call, values: others }), view.value]) };
};

const asArray: BuiltIn = (call) => {
  const [array] = call.values;
  if (!array) return undefined;
  if (array.fresh) return computesArray(1)(call);
  if (array.shape.kind === 'matrix' && call.values.length + call.keywords.size === 1) return array;
  return viewOrCopy(call);
};

const viewOrCopy: BuiltIn = (call) => {
  const [array] = call.values;
  const setup = readsOf({ ...call, values: call.values.slice(1) });
  const held = call.context.repeatable(array, setup);
  const value = sequence([
    ...setup,
    elementsOf(call.context, held, array.span),
    unfollowed(POINTER, call.span, [held.value]),
  ]);
  return { value, shape: matrixOf(ANYTHING) };
};

/** `np.round` gives an array of integers back as it is, and `np.float64` one of its own type. */
const mayGiveItself =
  (otherwise: BuiltIn): BuiltIn =>
  (call) => {
    const shape = call.values[0]?.shape ?? ANYTHING;
    const isNew = call.name === 'round' && shape.kind === 'matrix' && shape.element.kind === 'real';
    const result = otherwise(call);
    if (result && call.name === 'float64' && shape.kind === 'matrix' && shape.element.kind === 'real')
      return call.values[0];
    if (result && leadsToArray(shape) && !isNew) return viewOrCopy(call);
    const isInDoubt = call.values[0]?.shape.kind === 'unknown' || call.values[0]?.guessedFor !== undefined;
    return result && isInDoubt ? keepsDoubt(call) : result;
  };

/** Nothing shows whether the argument is an array, so nothing must show it of the result. */
const keepsDoubt: BuiltIn = ({ context, values: [given, ...others], keywords, span }) => {
  const setup: Expression[] = [];
  const held = context.repeatable(given, setup);
  const reads = [held, ...others, ...keywords.values()].map((operand) => contentsOf(context, operand, span));
  return { value: sequence([...setup, ...reads, unfollowed(UNKNOWN, span, [held.value])]), shape: ANYTHING };
};

/** A NumPy array's `flatten` copies, and a tensor's gives a view. What only its uses show to be an array may be either. */
const flattens: BuiltIn = (call) => {
  const {
    context,
    term,
    values: [{ shape }],
  } = call;
  const binding = term.callee.type === 'member' ? context.bindingOf(term.callee.object) : undefined;
  const isNumPy = shape.kind === 'matrix' && !shape.isTensor && (shape.exact || binding?.shape?.kind === 'matrix');
  return isNumPy ? computesArray(1, ANYTHING, 1)(call) : viewOrCopy(call);
};

/** `np.add(a, b, out=c)` is `c[...] = a + b`, and gives `c`. */
const storingInOut =
  (builtIn: BuiltIn): BuiltIn =>
  (call) => {
    const { context, keywords } = call;
    const out = keywords.get('out');
    if (out?.shape.kind !== 'matrix' || keywords.size > 1) return builtIn(call);
    const result = builtIn({ ...call, keywords: new Map() });
    if (!result) return undefined;
    const view = viewOf(context, out);
    const settled = { ...view, setup: [] };
    const store = assign(sectionPlace(context, settled, out.span), contentsOf(context, result, call.span));
    return operandOfView(context, { ...view, setup: [...view.setup, store] }, out.shape, call.span);
  };

/** Unless it is told to save memory, `meshgrid` gives a new array for each argument. */
const grids: BuiltIn = (call) =>
  [...call.keywords.keys()].every((keyword) => keyword === 'indexing')
    ? allocation(
        listOf(matrixOf(ANYTHING, call.values.length), 'fixed'),
        [],
        true,
        call.span,
        readsOf(call, call.values.length),
      )
    : irregular(call);

const loads: BuiltIn = (call) =>
  call.keywords.has('converters')
    ? undefined
    : computedArray(matrixOf(ANYTHING), [uses('the file system')(call)!.value], call.span);

const newTensor: BuiltIn = (call) =>
  call.keywords.has('out') ? undefined : allocation(TENSOR, [], true, call.span, readsOf(call));

const sharedTensor: BuiltIn = (call) => call.values[0] && { ...viewOrCopy(call)!, shape: TENSOR };

/** NumPy 2 gives a view for `np.array(a.flat)`. */
const ofFlat: BuiltIn = (call) => {
  const [given] = call.term.arguments;
  const values = call.context.bindingOf(given ?? call.term)?.values ?? [given];
  return values.some((value) => value?.type === 'member' && value.name === 'flat') ? viewOrCopy(call) : undefined;
};

/** `np.diff(a, 0)` is `a` itself. */
const differences = upTo(1, (call) => (call.keywords.has('n') ? undefined : computesArray(1)(call)));

const draws: BuiltIn = (call) => {
  const drawn = uses(ORDER_OF_DRAWS, NUMBER)(call)!;
  const takesSizes = /^rand[no]?m?$/.test(call.name);
  const isScalar = !call.keywords.has('size') && call.values.length <= (takesSizes ? 0 : 2);
  const shape = /^randn?$/.test(call.name) ? matrixOf(NUMBER, call.values.length, true) : matrixOf(NUMBER);
  return isScalar ? drawn : computedArray(shape, [drawn.value], call.span);
};

/** The ends of `linspace` may be arrays, and with `retstep` it gives a pair. */
const spaced: BuiltIn = (call) => {
  if (call.keywords.has('retstep') || call.values.length > 4) return undefined;
  return computesArray(0, NUMBER, call.values.some(({ shape }) => leadsToArray(shape)) ? undefined : 1)(call);
};

export const NUMPY_FUNCTIONS: [prefix: string, names: string, entry: BuiltIn][] = [
  // The `*` of a matrix does not commute, and several elements of the other views may be one.
  ['numpy.', 'matrix mat asmatrix broadcast_to broadcast_arrays ndarray', irregular],
  ['numpy.', 'meshgrid', either(arrayOfObjects, grids)],
  ['numpy.lib.stride_tricks.', 'as_strided sliding_window_view', irregular],
  ...['matrix#', 'unknown#'].map((kind): [string, string, BuiltIn] => [
    kind,
    'expand expand_as unfold as_strided broadcast_to',
    irregular,
  ]),
  ['torch.', 'broadcast_to as_strided meshgrid', irregular],
  ['torch.', 'zeros ones empty full arange linspace eye zeros_like ones_like empty_like', newTensor],
  ['torch.', 'from_numpy as_tensor', sharedTensor],
  ['matrix#', 'clone', sameDimensions(true)],
  ['matrix#', 'contiguous detach float double to cpu', viewOrCopy],
  ['numpy.random.', 'rand randn random normal uniform randint', draws],
  ['numpy.', 'zeros ones empty', either(arrayOfObjects, newArray(1, REAL))],
  ['numpy.', 'full', either(arrayOfObjects, newArray(2, NUMBER))],
  ['numpy.', 'zeros_like ones_like empty_like full_like', either(arrayOfObjects, upTo(3, sameDimensions(false)))],
  ['numpy.', 'copy', either(ofFlat, sameDimensions(true))],
  ['matrix#', 'copy', sameDimensions(true)],
  ['numpy.', 'loadtxt genfromtxt fromfile', either(arrayOfObjects, upTo(2, loads))],
  ['numpy.', 'arange', computesArray(0, NUMBER, 1)],
  ['numpy.', 'linspace logspace', spaced],
  ['numpy.', 'eye identity', computesArray(0, NUMBER, 2)],
  ['', 'numpy.array matrix#astype', either(arrayOfObjects, ofFlat, upTo(2, computesArray(1)))],
  ['numpy.', 'sort argsort cumsum roll tile concatenate', upTo(2, computesArray(1))],
  ['numpy.', 'diff', differences],
  ['matrix#', 'flatten', flattens],
  ['numpy.', 'outer', upTo(2, computesArray(2, ANYTHING, 2))],
  ['numpy.', 'cross convolve correlate kron linalg.solve', upTo(2, computesArray(2))],
  ['numpy.', 'flatnonzero', upTo(1, computesArray(1, WHOLE, 1))],
  ['numpy.', 'argwhere stack hstack vstack linalg.inv fft.fft fft.ifft fft.rfft fft.fft2', upTo(1, computesArray(1))],
  ['', 'numpy.nonzero matrix#nonzero', positions],
  ['numpy.', 'percentile quantile trapz trapezoid linalg.det polyval', multiplies],
  ['numpy.', 'asarray ascontiguousarray', either(arrayOfObjects, asArray)],
  ['numpy.', 'reshape ravel transpose', reshapes],
  ['matrix#', 'reshape ravel transpose squeeze view', reshapes],
  ['numpy.', `${REAL_FUNCTIONS} arcsin arccos arctan floor ceil rint deg2rad rad2deg`, elementwise(1, REAL)],
  ['numpy.', 'float32 float64', mayGiveItself(elementwise(1, REAL))],
  ['numpy.', 'round', mayGiveItself(elementwise(2, NUMBER))],
  ['numpy.', 'abs absolute sign square conj isnan isinf isfinite', elementwise(1, NUMBER)],
  ['numpy.', 'minimum maximum power arctan2 hypot mod add subtract multiply divide', elementwise(2, NUMBER)],
  ['numpy.', 'where', either(positions, elementwise(3, NUMBER))],
  ['numpy.', 'clip', elementwise(3, NUMBER)],
  ['numpy.', `${SUMMARIES} ${NAN_SUMMARIES} linalg.norm`, summarises],
  ['matrix#', SUMMARIES, summarises],
  // What was calculated, or taken from an array, may be an array all the same.
  ['number#', SUMMARIES, summarises],
  ['', 'numpy.dot numpy.vdot numpy.inner numpy.matmul matrix#dot', multiplies],
  ['matrix#', 'fill', fills],
];

export function property(context: Context, object: Operand, term: TermOf<'member'>): Operand | undefined {
  const span = spanOf(term);
  const isSubscripted = object.shape.kind === 'list' && object.shape.form === 'presumed';
  if (
    ['T', 'flat', 'real', 'imag'].includes(term.name) &&
    (object.shape.kind === 'matrix' || isSubscripted || term.name === 'T')
  )
    return term.name === 'T' ? transposed(context, object, span) : scrambled(object, span);
  // These reach a table's columns under another name.
  if (['loc', 'iloc', 'at', 'iat'].includes(term.name) && context.usageOf(term)?.element)
    return context.opaque(`\`.${term.name}\`, which indexes a table`, [object.value], span);
  if ((mayBeArray(object.shape) || isSubscripted) && ['base', 'data', 'flat', 'real', 'imag', 'mT'].includes(term.name))
    return { value: unfollowed(UNKNOWN, span, [object.value]), shape: NUMBER_OR_ARRAY };
  if (object.shape.kind !== 'matrix') return undefined;
  if (term.name === 'dtype' || term.name === 'ndim')
    return computed(term.name, [object.value], term.name === 'ndim' ? WHOLE : TEXT, span);
  if (term.name !== 'shape' && term.name !== 'size') return undefined;
  const view = viewOf(context, object);
  const lengthAlong = (axis: number): Operand => whole(sequence([...view.setup, axisLength(view, axis)]));
  if (term.name === 'size')
    return object.shape.rank === 1 && object.shape.exact
      ? lengthAlong(0)
      : computed('size', [object.value], WHOLE, span);
  const { rank, exact } = object.shape;
  const items = exact ? Array.from({ length: rank }, (_, axis) => lengthAlong(axis)) : undefined;
  const dimensions = computed('dimensions', [object.value], WHOLE, span).value;
  return {
    ...allocation(listOf(WHOLE, 'fixed'), [dimensions], true, span),
    fresh: undefined,
    items,
    itemAt: lengthAlong,
    contents: dimensions,
  };
}
