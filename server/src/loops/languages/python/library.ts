import { escaping, type Expression, read, sequence } from '../../ir';
import { anyElement, anyItem, contentsOf, elementShape, itemShape } from '../managed/model/arrays';
import {
  absolute,
  type BuiltIn,
  computes,
  copies,
  either,
  extreme,
  type Invocation,
  length,
  type Library,
  ofOne,
  readsOf,
  rearranges,
  resizes,
  rounds,
  table,
  uses,
} from '../managed/model/library';
import { allocation, computed, hasEffects, whole } from '../managed/model/operands';
import { computedArray } from '../managed/model/operators';
import { containerOf } from '../managed/model/scalars';
import {
  ANYTHING,
  isNumeric,
  leadsToArray,
  listOf,
  MAP,
  NUMBER,
  NUMBER_OR_ARRAY,
  OBJECT,
  REAL,
  type Shape,
  TEXT,
  TRUTH,
  WHOLE,
} from '../managed/syntax/shapes';
import { NUMPY_FUNCTIONS, ORDER_OF_DRAWS, REAL_FUNCTIONS } from './numpy';

/** `max(items)` gives one of them, which may be a row or an object. */
const picks = ofOne((items, { context, span }) => {
  if (!leadsToArray(itemShape(items.shape)) && (items.contents || items.shape.kind === 'matrix'))
    return computed('pick', [contentsOf(context, items, span)], ANYTHING, span);
  const setup: Expression[] = [];
  const { value, shape } = anyItem(context, context.repeatable(items, setup), items.span);
  return { value: sequence([...setup, value]), shape: leadsToArray(shape) ? shape : ANYTHING };
});

const creates =
  (shape: Shape): BuiltIn =>
  (call: Invocation) =>
    allocation(
      containerOf(shape, call.values),
      call.values.map(({ value }) => value),
      false,
      call.span,
      call.values.some(({ value }) => hasEffects(value)) ? [] : readsOf(call, 1),
    );

const looksUp: BuiltIn = ({ values: [map, ...others], span }) => ({
  value: sequence([...others.map(({ value }) => escaping(value)), read(anyElement(map, span))]),
  shape: others.some(({ shape }) => leadsToArray(shape)) ? NUMBER_OR_ARRAY : elementShape(map.shape),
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

/** These read all of a list, and a list may be compared as a number is. */
const prints: BuiltIn = (call) => {
  for (const { shape, span } of call.values)
    if (shape.kind === 'unknown' && !shape.mayBeArray)
      call.context.guess(`\`${call.context.textOf(span)}\` is no array`);
  return computes(TEXT)(call);
};

export const LIBRARY: Library = {
  constants: table([
    ['math.', 'pi e tau inf nan', REAL],
    ['numpy.', 'pi e inf nan', REAL],
    ['numpy.', 'newaxis', { kind: 'nothing' }],
  ]),
  functions: table([
    ...NUMPY_FUNCTIONS,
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
    ['', 'str repr format', prints],
    ['', 'chr hex bin oct', computes(TEXT)],
    // Given a start that is no number, it joins lists.
    [
      '',
      'sum',
      (call) =>
        [...call.values.slice(1), ...call.keywords.values()].every(({ shape }) => isNumeric(shape))
          ? computes(NUMBER, 1)(call)
          : undefined,
    ],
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
    ['cython.parallel.', 'threadid', ({ span }) => whole({ kind: 'runtime', operation: 'thread-number', span })],
    ['numba.', 'get_thread_id', ({ span }) => whole({ kind: 'runtime', operation: 'thread-number', span })],
    ['', 'print sys.stdout.write', uses('the output stream')],
    ['', 'input', uses('the input stream', TEXT)],
    ['random.', 'random uniform gauss randint randrange', uses(ORDER_OF_DRAWS, NUMBER)],
    ['math.', `${REAL_FUNCTIONS} asin acos atan atan2 pow hypot fmod copysign erf erfc gamma lgamma`, computes(REAL)],
    ['cmath.', 'sqrt exp log sin cos phase rect', computes(REAL)],
    ['math.', 'gcd lcm isqrt factorial comb perm', computes(WHOLE)],
    ['math.', 'isnan isinf isfinite isclose', computes(TRUTH)],
    ['math.', 'fsum prod', computes(NUMBER, 1)],
    ['math.', 'dist', computes(REAL, 2)],
    ['math.', 'floor', rounds('floor')],
    ['math.', 'ceil', rounds('ceil')],
    ['math.', 'trunc', rounds('trunc')],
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
