import { assign, ONE, read, sequence, unfollowed, UNKNOWN } from '../../ir';
import { anyElement, elementOf, itemOfList, lengthOf } from '../managed/model/arrays';
import type { Context } from '../managed/model/context';
import {
  absolute,
  type BuiltIn,
  computes,
  copies,
  extreme,
  fills,
  length,
  type Library,
  ofOne,
  rearranges,
  resizes,
  table,
  upTo,
  uses,
} from '../managed/model/library';
import { allocation, folded, type Operand } from '../managed/model/operands';
import { commonShape } from '../managed/model/operators';
import { ANYTHING, isWhole, MAP, REAL, TEXT, TRUTH, typeOf } from '../managed/syntax/shapes';
import { spanOf, type TermOf } from '../managed/syntax/tree';
import { CHAR, INT, LONG } from './types';

const floored =
  (operator: 'floor-divide' | 'floor-modulo'): BuiltIn =>
  ({ context, values: [left, right] }) => {
    const shape = right && commonShape(context, left.shape, right.shape);
    return shape && isWhole(shape)
      ? { value: folded(operator, left.value, right.value, typeOf(shape)), shape }
      : undefined;
  };

const arraycopy: BuiltIn = ({ context, values, span }) => {
  if (values.length !== 5) return undefined;
  const setup: Operand['value'][] = [];
  const [from, fromAt, to, toAt, count] = values.map((value) => context.repeatable(value, setup));
  const [source, target] = [
    [from, fromAt],
    [to, toAt],
  ].map(([array, { value: first }]) =>
    elementOf(
      context,
      array,
      { kind: 'section', first, last: folded('-', folded('+', first, count.value), ONE) },
      span,
    ),
  );
  return { value: sequence([...setup, assign(target, read(source))]), shape: ANYTHING };
};

const copiesArray: BuiltIn = (call) => {
  const copy = copies('fixed')(call);
  return copy && call.values[0]?.shape.kind === 'list' ? copy : undefined;
};

const getsElement: BuiltIn = ({ context, values: [list, index], span }) =>
  index && list.shape.kind === 'list' ? itemOfList(context, list, index.value, span) : undefined;

/** Two lists may be views of one at an offset, so the position of a store is not trusted. */
const setsElement: BuiltIn = ({ values: [list, index, item], span }) =>
  item && {
    value: sequence([
      index.value,
      assign(anyElement(list, span), sequence([unfollowed(UNKNOWN, span), item.value])),
      read(anyElement(list, span)),
    ]),
    shape: ANYTHING,
  };

const createsEmpty: BuiltIn = ({ values, span }) =>
  values.every(({ shape }) => isWhole(shape))
    ? allocation(
        MAP,
        values.map(({ value }) => value),
        false,
        span,
      )
    : undefined;

export const LIBRARY: Library = {
  constants: table([
    ['Math.', 'PI E', REAL],
    ['Double.', 'MAX_VALUE MIN_VALUE POSITIVE_INFINITY NEGATIVE_INFINITY NaN', REAL],
  ]),
  functions: table([
    ['Math.', 'abs', absolute],
    ['', 'Math.min Integer.min Long.min', extreme('min')],
    ['', 'Math.max Integer.max Long.max', extreme('max')],
    ['Math.', 'floorDiv', floored('floor-divide')],
    ['Math.', 'floorMod', floored('floor-modulo')],
    ['Math.', 'round', computes(LONG)],
    [
      'Math.',
      'sqrt cbrt exp expm1 log log10 log1p pow hypot fma floor ceil rint signum sin cos tan asin acos atan atan2 sinh cosh tanh toRadians toDegrees',
      computes(REAL),
    ],
    ['Math.', 'random', uses('the state of the random number generator', REAL)],
    ['', 'Integer.parseInt Integer.bitCount Integer.compare Long.bitCount Double.compare', computes(INT)],
    ['', 'Double.isNaN Double.isInfinite Character.isDigit Character.isLetter Character.isWhitespace', computes(TRUTH)],
    ['', 'String.valueOf Integer.toString', computes(TEXT)],
    ['Arrays.', 'toString', computes(TEXT, 1)],
    ['System.out.', 'print println printf', uses('the output stream')],
    ['System.err.', 'print println printf', uses('the error stream')],
    ['System.', 'arraycopy', arraycopy],
    ['Objects.', 'requireNonNull', ofOne((value) => value)],
    ['Arrays.', 'fill', fills],
    ['Arrays.', 'sort', upTo(1, rearranges)],
    ['', 'Arrays.copyOf Arrays.copyOfRange list#clone', copiesArray],
    ['new ', 'ArrayList HashMap HashSet', createsEmpty],
    ['list#', 'get', getsElement],
    ['list#', 'set', setsElement],
    ['list#', 'add clear', resizes],
    ['', 'list#size text#length', length],
    ['text#', 'charAt', computes(CHAR)],
    ['text#', 'indexOf lastIndexOf compareTo hashCode', computes(INT)],
    ['text#', 'equals isEmpty contains startsWith endsWith', computes(TRUTH)],
    ['text#', 'substring trim toLowerCase toUpperCase', computes(TEXT)],
  ]),
};

export function builtIn(name: string, wildcards: string[]): string {
  const imported = wildcards
    .map((owner) => `${owner}.${name.replace('()', '')}`)
    .find((each) => LIBRARY.functions.has(each) || LIBRARY.constants.has(each));
  return imported ?? name;
}

export function property(context: Context, object: Operand, term: TermOf<'member'>): Operand | undefined {
  const isOfArray = term.name === 'length' && object.shape.kind === 'list';
  return isOfArray ? { ...lengthOf(context, object, spanOf(term)), shape: INT } : undefined;
}
