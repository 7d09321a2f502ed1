import { assign, escaping, type Expression, read, sequence, unfollowed, UNKNOWN, ZERO } from '../../ir';
import { anyElement, elementShape, elementsOf, lengthOf } from '../managed/model/arrays';
import type { Context } from '../managed/model/context';
import { lower } from '../managed/lower/expressions';
import { type Iteration, iterationOver, numbered, overEntries } from '../managed/lower/iteration';
import {
  absolute,
  type BuiltIn,
  computes,
  copies,
  either,
  extreme,
  fills,
  type Invocation,
  type Library,
  readsOf,
  rearranges,
  resizes,
  rounds,
  table,
  upTo,
  uses,
} from '../managed/model/library';
import { allocation, hasEffects, type Operand } from '../managed/model/operands';
import {
  ANYTHING,
  asElement,
  isArray,
  isNumeric,
  isPlain,
  listOf,
  MAP,
  NUMBER,
  OBJECT,
  REAL,
  type Shape,
  TEXT,
  TRUTH,
  WHOLE,
} from '../managed/syntax/shapes';
import { spanOf, type Term, type TermOf } from '../managed/syntax/tree';
import { operandOfView, sliceView, viewOf } from '../managed/model/views';
import { TYPED_ARRAYS } from './annotations';

const isCollection = ({ shape }: Operand): boolean => isArray(shape) || shape.kind === 'text';

/** Given a buffer, a typed array is a view of it. So an argument that may be one gives an array that may overlap any other. */
const newTypedArray =
  (shape: Shape): BuiltIn =>
  (call) => {
    const { context, values, span } = call;
    const [size] = values;
    const isSize = !size || isNumeric(size.shape) || (size.shape.kind === 'unknown' && looksLikeCount(call));
    if (
      values.length <= 1 &&
      (isSize || (isCollection(size) && !(size.shape.kind === 'list' && size.shape.form === 'presumed')))
    ) {
      const sizes = size && isSize && !hasEffects(size.value) ? [size.value] : undefined;
      return { ...allocation(shape, [], true, span, readsOf(call)), sizes };
    }
    const setup: Expression[] = [];
    const held = values.map((value) => context.repeatable(value, setup));
    const copied = values.length === 1 && size.shape.kind !== 'object' ? [elementsOf(context, held[0], size.span)] : [];
    const handed = [...setup, ...copied, ...held.map(({ value }) => escaping(value))];
    return { value: sequence([...handed, unfollowed({ kind: 'pointer' }, span)]), shape };
  };

/** A variable that a loop counts up to, or that is calculated with, is no buffer. */
const looksLikeCount = ({ context, term }: Invocation): boolean => context.usageOf(term.arguments[0])?.numeric === true;

const newArray: BuiltIn = (call) =>
  allocation(
    listOf(ANYTHING),
    call.values.map(({ value }) => value),
    call.values.length <= 1 && !isArray(call.values[0]?.shape ?? ANYTHING),
    call.span,
  );

/** `Array(n).fill(row)` holds the one row many times. */
const fillsNew: BuiltIn = ({ values, span }) => {
  const [array, filler] = values;
  if (values.length !== 2 || !array.fresh || array.shape.kind !== 'list') return undefined;
  const filled = allocation(listOf(asElement(filler.shape)), [filler.value], isPlain(filler.shape), span, [
    array.value,
  ]);
  return { ...filled, repeatsRow: isArray(filler.shape) };
};

/** `Array.from({ length: n }, () => row)` and `Array(n).fill(0).map(() => row)`, where making a row does nothing else. */
const makesRows: BuiltIn = ({ context, term, values: [source], span }) => {
  const callback = term.arguments.at(-1);
  if (callback?.type !== 'code' || !source?.fresh) return undefined;
  // A typed array made from anything but a count may be a view of a buffer that all the rows share.
  const isCount = (size: Term): boolean =>
    size.type === 'name' ? context.isNumber(callback, size.name) : size.type !== 'member' || size.name === 'length';
  const row = newRowOf(callback.code.body, isCount);
  return row && allocation(listOf(asElement(row)), [], true, span, [source.value, ...context.readsBy(callback)]);
};

const isSimpleSize = (term: Term): boolean =>
  term.type === 'integer' ||
  term.type === 'name' ||
  (term.type === 'binary' && isSimpleSize(term.left) && isSimpleSize(term.right)) ||
  (term.type === 'member' && isSimpleSize(term.object));

function newRowOf(
  [only, ...others]: TermOf<'code'>['code']['body'],
  isCount: (size: Term) => boolean,
): Shape | undefined {
  let row = only?.type === 'return' && others.length === 0 ? only.value : undefined;
  if (row?.type === 'list' && row.items.length === 0) return row.shape;
  if (row?.type === 'integer') return NUMBER;
  let element = ANYTHING;
  if (
    row?.type === 'call' &&
    row.callee.type === 'member' &&
    row.callee.name === 'fill' &&
    row.arguments.every(({ type }) => type === 'integer' || type === 'constant' || type === 'unary')
  )
    [element, row] = [
      row.arguments[0]?.type === 'constant' ? asElement(row.arguments[0].shape) : NUMBER,
      row.callee.object,
    ];
  if (
    row?.type !== 'call' ||
    row.callee.type !== 'name' ||
    row.arguments.length !== 1 ||
    !isSimpleSize(row.arguments[0])
  )
    return undefined;
  return row.callee.name === 'Array'
    ? listOf(element)
    : isCount(row.arguments[0])
      ? TYPED_ARRAYS.get(row.callee.name)
      : undefined;
}

const subarray: BuiltIn = ({ context, values: [array, ...ends], span }) => {
  const view = viewOf(context, array);
  const setup = [...view.setup];
  const [first, limit] = ends.map((end) => context.repeatable(end, setup).value);
  return operandOfView(context, { ...sliceView(view, 0, { first, limit }), setup }, array.shape, span);
};

const slice: BuiltIn = (call) =>
  (call.values[0].shape.kind === 'matrix' ? computes(call.values[0].shape, 1) : copies())(call);

/** `to.set(from, offset)`, on typed arrays. */
const copiesInto: BuiltIn = (call) => {
  const [target, ...others] = call.values;
  return {
    value: assign(
      anyElement(target, call.span),
      sequence([...readsOf({ ...call, values: others }, 1), unfollowed(UNKNOWN, call.span)]),
    ),
    shape: ANYTHING,
  };
};

const looksUp =
  (shape?: Shape): BuiltIn =>
  ({ values: [container, ...others], span }) => ({
    value: sequence([...others.map(({ value }) => value), read(anyElement(container, span))]),
    shape: shape ?? elementShape(container.shape),
  });

const creates: BuiltIn = (call) =>
  call.values.every(isCollection) ? allocation(MAP, [], false, call.span, readsOf(call, 1)) : undefined;

const isDeclaredList =
  (builtIn: BuiltIn): BuiltIn =>
  (call) => {
    const { shape } = call.values[0];
    return shape.kind === 'list' && shape.form === 'presumed' ? undefined : builtIn(call);
  };

export const LIBRARY: Library = {
  constants: table([
    ['Math.', 'PI E LN2 LN10 LOG2E LOG10E SQRT2 SQRT1_2', REAL],
    [
      'Number.',
      'EPSILON MAX_VALUE MIN_VALUE MAX_SAFE_INTEGER MIN_SAFE_INTEGER POSITIVE_INFINITY NEGATIVE_INFINITY',
      REAL,
    ],
  ]),
  functions: table([
    ['Math.', 'abs', absolute],
    ['Math.', 'min', extreme('min')],
    ['Math.', 'max', extreme('max')],
    ['Math.', 'floor', rounds('floor')],
    ['Math.', 'ceil', rounds('ceil')],
    ['Math.', 'trunc', rounds('trunc')],
    ['Math.', 'round sign imul clz32', computes(WHOLE)],
    [
      'Math.',
      'sqrt cbrt exp expm1 log log2 log10 log1p pow hypot fround sin cos tan asin acos atan atan2 sinh cosh tanh',
      computes(REAL),
    ],
    ['Math.', 'random', uses('the state of the random number generator', REAL)],
    ['', 'Number parseFloat parseInt BigInt Number.parseFloat Number.parseInt', computes(NUMBER)],
    ['', 'Boolean isNaN isFinite Number.isNaN Number.isFinite Number.isInteger Array.isArray', computes(TRUTH)],
    ['', 'String String.fromCharCode String.fromCodePoint', computes(TEXT)],
    ['console.', 'log info warn error debug', uses('the console')],
    ['', 'Array', newArray],
    ['new ', 'Array', newArray],
    ['new ', 'Map Set WeakMap WeakSet', creates],
    [
      'new ',
      'ArrayBuffer SharedArrayBuffer Error RangeError TypeError',
      ({ values, span }) =>
        allocation(
          OBJECT,
          values.map(({ value }) => value),
          false,
          span,
        ),
    ],
    ...[...TYPED_ARRAYS].map(([name, shape]): [string, string, BuiltIn] => ['new ', name, newTypedArray(shape)]),
    [
      'Array.',
      'from',
      either(
        makesRows,
        upTo(1, (call) => (call.values.every(isCollection) ? copies()(call) : undefined)),
      ),
    ],
    ['list#', 'map', makesRows],
    ['list#', 'fill', either(fillsNew, fills)],
    ['list#', 'push pop shift unshift', resizes],
    ['list#', 'slice', isDeclaredList(slice)],
    ['matrix#', 'slice', slice],
    ['matrix#', 'fill', fills],
    ['matrix#', 'set', copiesInto],
    ['matrix#', 'subarray', subarray],
    ['', 'list#reverse matrix#reverse list#sort matrix#sort', upTo(1, rearranges)],
    ['', 'list#indexOf list#lastIndexOf matrix#indexOf', computes(WHOLE, 1)],
    ['', 'list#includes matrix#includes', computes(TRUTH, 1)],
    ['list#', 'join', computes(TEXT, 1)],
    ['', 'list#at matrix#at map#get', looksUp()],
    ['map#', 'has', looksUp(TRUTH)],
    [
      'text#',
      'charAt at slice substring toLowerCase toUpperCase trim trimStart trimEnd padStart padEnd repeat',
      computes(TEXT),
    ],
    ['text#', 'charCodeAt codePointAt indexOf lastIndexOf', computes(WHOLE)],
    ['text#', 'includes startsWith endsWith', computes(TRUTH)],
    ['', 'number#toFixed real#toFixed integer#toFixed number#toString real#toString integer#toString', computes(TEXT)],
  ]),
};

export function property(context: Context, object: Operand, term: TermOf<'member'>): Operand | undefined {
  const span = spanOf(term);
  const { kind } = object.shape;
  if (term.name === 'length' && kind !== 'object' && kind !== 'map') return lengthOf(context, object, span);
  if (term.name === 'size' && kind === 'map') return lengthOf(context, object, span);
  if (term.name !== 'buffer' || !isArray(object.shape)) return undefined;
  return { value: sequence([escaping(object.value), unfollowed({ kind: 'pointer' }, span)]), shape: OBJECT };
}

/** `for … in`, and `for … of` over `a.entries()`, `a.keys()` or `Object.keys(o)`. */
export function iteration(context: Context, source: Term): Iteration | undefined {
  const span = spanOf(source);
  const overKeysOf = (object: Term): Iteration => {
    const entries = overEntries(context, lower(context, object), span);
    return {
      ...entries,
      item: (index: Expression) => ({ value: sequence([index, unfollowed(UNKNOWN, span)]), shape: TEXT }),
    };
  };
  if (source.type === 'keyword') return overKeysOf(source.value);
  if (source.type !== 'call' || source.callee.type !== 'member') return undefined;
  const { object, name } = source.callee;
  if (context.libraryName(source.callee) === 'Object.keys' && source.arguments.length === 1)
    return overKeysOf(source.arguments[0]);
  if (source.arguments.length > 0 || !['entries', 'keys', 'values'].includes(name)) return undefined;
  const { shape } = lower(context, object);
  if (!isArray(shape)) return shape.kind === 'map' ? overEntries(context, lower(context, object), span) : undefined;
  const elements = iterationOver(context, object);
  return name === 'entries'
    ? numbered(context, elements, ZERO, span)
    : name === 'keys'
      ? { ...elements, item: undefined }
      : elements;
}
