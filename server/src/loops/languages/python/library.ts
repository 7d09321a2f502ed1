import { escaping, POINTER, read, sequence, unfollowed } from '../../ir';
import { anyElement, contentsOf, elementsOf } from '../managed/arrays';
import type { Context } from '../managed/context';
import {
  absolute,
  type BuiltIn,
  computes,
  copies,
  either,
  extreme,
  fills,
  type Invocation,
  length,
  type Library,
  ofOne,
  readsOf,
  rearranges,
  resizes,
  rounds,
  table,
  upTo,
  uses,
} from '../managed/library';
import { allocation, computed, hasEffects, type Operand, whole } from '../managed/operands';
import { computedArray } from '../managed/operators';
import {
  ANYTHING,
  isArray,
  isNumeric,
  listOf,
  MAP,
  matrixOf,
  NUMBER,
  OBJECT,
  REAL,
  type Shape,
  TEXT,
  TRUTH,
  WHOLE,
} from '../managed/shapes';
import { spanOf, type TermOf } from '../managed/tree';
import { axisLength, scrambled, viewOf } from '../managed/views';
import { dtypeShape } from './annotations';

const REAL_FUNCTIONS = 'sqrt exp exp2 expm1 log log2 log10 log1p sin cos tan sinh cosh tanh fabs cbrt degrees radians';
const SUMMARIES = 'sum prod mean std var min max amin amax argmin argmax any all median trace count_nonzero';
const NAN_SUMMARIES = 'nansum nanmean nanstd nanvar nanmin nanmax nanmedian';
const ORDER_OF_DRAWS = 'the state of the random number generator';

/** `np.zeros(shape)`, whose `dtype` is at this position if it is not named. */
const newArray =
  (dtypeAt: number, usual: Shape): BuiltIn =>
  (call) => {
    const { context, values, keywords, span } = call;
    const shape = values[0] ?? keywords.get('shape');
    if (!shape) return undefined;
    const dtype = values[dtypeAt] ?? keywords.get('dtype');
    const element = dtype ? dtypeShape(context.textOf(dtype.span)) : usual;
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

/** A new array, computed from the elements of the first `collections` arguments. */
const computesArray =
  (collections: number, element = ANYTHING): BuiltIn =>
  (call) =>
    ['out', 'copy', 'overwrite_input'].some((keyword) => call.keywords.has(keyword))
      ? undefined
      : computedArray(matrixOf(element), readsOf(call, collections), call.span);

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
  upTo(count, (call) =>
    (call.values.some((value) => isArray(value.shape)) ? computesArray(0, shape) : computes(shape))(call),
  );

/** Gives a scalar, or an array along an axis. */
const summarises = upTo(2, (call) =>
  (call.values.length > 1 || call.keywords.has('axis') ? computesArray(1) : computes(NUMBER, 1))(call),
);

/** `np.nonzero(mask)` gives an array of indices for each dimension. */
const positions = ofOne((_, call) =>
  allocation(listOf(matrixOf(WHOLE, 1, true), 'fixed'), [], true, call.span, readsOf(call, 1)),
);

const multiplies = upTo(2, (call) =>
  call.keywords.size > 0 ? undefined : computedArray(ANYTHING, readsOf(call, 2), call.span),
);

/** Gives the array itself, a view of it, or a copy. */
const reshapes: BuiltIn = (call) => {
  const [array, ...others] = call.values;
  if (!array) return undefined;
  const view = scrambled(array, call.span);
  return { ...view, value: sequence([...readsOf({ ...call, values: others }), view.value]) };
};

const asArray: BuiltIn = (call) => {
  const [array] = call.values;
  if (!array || array.fresh) return computesArray(1)(call);
  if (array.shape.kind === 'matrix' && call.values.length + call.keywords.size === 1) return array;
  const setup = readsOf({ ...call, values: call.values.slice(1) });
  const held = call.context.repeatable(array, setup);
  const value = sequence([
    ...setup,
    elementsOf(call.context, held, array.span),
    escaping(held.value),
    unfollowed(POINTER, call.span),
  ]);
  return { value, shape: matrixOf(ANYTHING) };
};

/** `max(items)` gives one of them, which may be a row or an object. */
const picks = ofOne((items, { context, span }) => {
  const setup: Operand['value'][] = [];
  if (items.contents || items.shape.kind === 'matrix')
    return computed('pick', [contentsOf(context, items, span)], ANYTHING, span);
  const held = context.repeatable(items, setup);
  return {
    value: sequence([...setup, elementsOf(context, held, items.span), read(anyElement(held, span))]),
    shape: ANYTHING,
  };
});

const creates =
  (shape: Shape): BuiltIn =>
  (call: Invocation) =>
    allocation(
      shape,
      call.values.map(({ value }) => value),
      false,
      call.span,
      call.values.some(({ value }) => hasEffects(value)) ? [] : readsOf(call, 1),
    );

const looksUp: BuiltIn = ({ values: [map, ...others], span }) => ({
  value: sequence([...others.map(({ value }) => escaping(value)), read(anyElement(map, span))]),
  shape: ANYTHING,
});

/** An iterator, or a container whose reads change it. */
const unseenObject: BuiltIn = ({ context, name, values, keywords, span }) => ({
  value: context.opaque(
    `\`${name}\``,
    [...values, ...keywords.values()].map(({ value }) => value),
    span,
  ).value,
  shape: OBJECT,
});

export const LIBRARY: Library = {
  constants: table([
    ['math.', 'pi e tau inf nan', REAL],
    ['numpy.', 'pi e inf nan', REAL],
    ['numpy.', 'newaxis', { kind: 'nothing' }],
  ]),
  functions: table([
    ['', 'len', length],
    ['', 'abs', absolute],
    ['', 'min', either(extreme('min'), picks)],
    ['', 'max', either(extreme('max'), picks)],
    ['', 'int', either(rounds('trunc'), computes(WHOLE))],
    ['', 'float complex', computes(REAL)],
    ['', 'round pow', computes(NUMBER)],
    ['', 'ord hash', computes(WHOLE)],
    ['', 'bool', computes(TRUTH)],
    [
      '',
      'isinstance',
      (call) =>
        computed(
          'isinstance',
          call.values.map(({ value }) => value),
          TRUTH,
          call.span,
        ),
    ],
    ['', 'str repr chr format hex bin oct', computes(TEXT)],
    ['', 'sum', computes(NUMBER, 1)],
    ['', 'any all', computes(TRUTH, 1)],
    ['', 'divmod', computes(listOf(NUMBER, 'fixed'))],
    ['', 'range', computes(listOf(WHOLE, 'fixed'))],
    ['', 'list sorted', copies()],
    ['', 'tuple', copies('fixed')],
    ['', 'bytearray', computes(listOf(NUMBER), 1)],
    [
      '',
      'dict set frozenset collections.Counter collections.OrderedDict',
      (call) => (call.keywords.size > 0 ? undefined : creates(MAP)(call)),
    ],
    ['', 'iter open map filter zip enumerate reversed collections.defaultdict collections.deque', unseenObject],
    // Its `*` does not commute.
    ['numpy.', 'matrix mat asmatrix', unseenObject],
    // Several elements of these views may be one.
    ['numpy.', 'broadcast_to broadcast_arrays ndarray', unseenObject],
    ['numpy.lib.stride_tricks.', 'as_strided sliding_window_view', unseenObject],
    ['numba.', 'get_thread_id', ({ span }) => whole({ kind: 'runtime', operation: 'thread-number', span })],
    ['', 'print sys.stdout.write', uses('the output stream')],
    ['', 'input', uses('the input stream', TEXT)],
    ['random.', 'random uniform gauss randint randrange', uses(ORDER_OF_DRAWS, NUMBER)],
    [
      'numpy.random.',
      'rand randn random normal uniform randint',
      (call) => {
        const drawn = uses(ORDER_OF_DRAWS, NUMBER)(call)!;
        const isScalar = !call.keywords.has('size') && call.values.length <= (/^rand[no]?m?$/.test(call.name) ? 0 : 2);
        return isScalar ? drawn : computedArray(matrixOf(NUMBER), [drawn.value], call.span);
      },
    ],
    ['math.', `${REAL_FUNCTIONS} asin acos atan atan2 pow hypot fmod copysign erf erfc gamma lgamma`, computes(REAL)],
    ['cmath.', 'sqrt exp log sin cos phase rect', computes(REAL)],
    ['math.', 'gcd lcm isqrt factorial comb perm', computes(WHOLE)],
    ['math.', 'isnan isinf isfinite isclose', computes(TRUTH)],
    ['math.', 'fsum prod', computes(NUMBER, 1)],
    ['math.', 'dist', computes(REAL, 2)],
    ['math.', 'floor', rounds('floor')],
    ['math.', 'ceil', rounds('ceil')],
    ['math.', 'trunc', rounds('trunc')],
    ['numpy.', 'zeros ones empty', newArray(1, REAL)],
    ['numpy.', 'full', newArray(2, NUMBER)],
    ['numpy.', 'zeros_like ones_like empty_like full_like', sameDimensions(false)],
    ['', 'numpy.copy matrix#copy', sameDimensions(true)],
    ['numpy.', 'arange linspace logspace eye identity', computesArray(0, NUMBER)],
    [
      '',
      'numpy.array numpy.sort numpy.argsort numpy.cumsum numpy.diff numpy.roll numpy.tile numpy.concatenate matrix#astype matrix#flatten',
      upTo(2, computesArray(1)),
    ],
    ['numpy.', 'outer cross convolve correlate kron linalg.solve', upTo(2, computesArray(2))],
    [
      'numpy.',
      'flatnonzero argwhere stack hstack vstack linalg.inv fft.fft fft.ifft fft.rfft fft.fft2',
      upTo(1, computesArray(1)),
    ],
    ['', 'numpy.nonzero matrix#nonzero', positions],
    ['numpy.', 'percentile quantile trapz trapezoid linalg.det polyval', multiplies],
    ['numpy.', 'asarray ascontiguousarray', asArray],
    [
      '',
      'numpy.reshape numpy.ravel numpy.transpose matrix#reshape matrix#ravel matrix#transpose matrix#squeeze matrix#view',
      reshapes,
    ],
    ['numpy.', `${REAL_FUNCTIONS} arcsin arccos arctan floor ceil rint deg2rad rad2deg`, elementwise(1, REAL)],
    [
      'numpy.',
      'float32 float64',
      (call) => (call.values[0]?.shape.kind === 'matrix' ? asArray : elementwise(1, REAL))(call),
    ],
    ['numpy.', 'abs absolute sign square conj isnan isinf isfinite', elementwise(1, NUMBER)],
    ['numpy.', 'round minimum maximum power arctan2 hypot mod add subtract multiply divide', elementwise(2, NUMBER)],
    ['numpy.', 'where', either(positions, elementwise(3, NUMBER))],
    ['numpy.', 'clip', elementwise(3, NUMBER)],
    ['numpy.', `${SUMMARIES} ${NAN_SUMMARIES} linalg.norm`, summarises],
    ['matrix#', SUMMARIES, summarises],
    // What was calculated, or taken from an array, may be an array all the same.
    ['number#', SUMMARIES, summarises],
    ['', 'numpy.dot numpy.vdot numpy.inner numpy.matmul matrix#dot', multiplies],
    ['matrix#', 'fill', fills],
    ['list#', 'append insert pop remove clear', resizes],
    ['list#', 'sort reverse', (call) => (isPresumed(call) ? undefined : rearranges(call))],
    [
      'list#',
      'copy',
      either(
        (call) =>
          isPresumed(call) && call.values.length === 1
            ? computedArray(call.values[0].shape, readsOf(call, 1), call.span)
            : undefined,
        copies(),
      ),
    ],
    ['list#', 'index count', computes(WHOLE, 1)],
    ['map#', 'get', looksUp],
    ['text#', 'lower upper strip lstrip rstrip replace format title zfill ljust rjust', computes(TEXT)],
    ['text#', 'join', computes(TEXT, 2)],
    ['text#', 'startswith endswith isdigit isalpha isspace isupper islower isalnum', computes(TRUTH)],
    ['text#', 'find rfind index count', computes(WHOLE)],
    ['text#', 'split rsplit splitlines', computes(listOf(TEXT))],
  ]),
};

function isPresumed({ values: [{ shape }] }: Invocation): boolean {
  return shape.kind === 'list' && shape.form === 'presumed';
}

/** In a notebook these are imported in another cell. */
const CONVENTIONAL = new Map([
  ['np', 'numpy'],
  ['nb', 'numba'],
  ['prange', 'numba.prange'],
  ['tqdm', 'tqdm.tqdm'],
]);

export function builtIn(name: string, wildcards: string[]): string {
  const imported = wildcards
    .map((module) => `${module}.${name}`)
    .findLast((each) => LIBRARY.functions.has(each) || LIBRARY.constants.has(each));
  return imported ?? CONVENTIONAL.get(name) ?? name;
}

export function property(context: Context, object: Operand, term: TermOf<'member'>): Operand | undefined {
  const span = spanOf(term);
  const isSubscripted = object.shape.kind === 'list' && object.shape.form === 'presumed';
  if (
    ['T', 'flat', 'real', 'imag'].includes(term.name) &&
    (object.shape.kind === 'matrix' || isSubscripted || term.name === 'T')
  )
    return scrambled(object, span);
  // These reach a table's columns under another name.
  if (['loc', 'iloc', 'at', 'iat'].includes(term.name) && context.usageOf(term)?.element)
    return context.opaque(`\`.${term.name}\`, which indexes a table`, [object.value], span);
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
