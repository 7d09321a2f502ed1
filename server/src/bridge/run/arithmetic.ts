// What the operators and functions of a loop block compute, and what its names hold at the start.
import { abs, type BinaryOperator } from '../../loops/for-bridge';
import { scramble } from '../../mutex';
import { formatCount } from '../../scenario';
import { LOOP_LIMITS, LoopFault } from './limits';
import { Rational } from './rational';

export const truth = (holds: boolean): Rational => Rational.of(holds ? 1n : 0n);

export const tooLong = (): LoopFault =>
  new LoopFault(`Exact arithmetic makes a number of over ${formatCount(LOOP_LIMITS.bits)} bits here`);

function shifted(value: bigint, places: bigint): Rational {
  if (places > LOOP_LIMITS.bits) throw tooLong();
  return Rational.of(value << places);
}

export const OPERATORS: Record<BinaryOperator, (left: Rational, right: Rational) => Rational> = {
  '+': (left, right) => left.plus(right),
  '-': (left, right) => left.minus(right),
  '*': (left, right) => left.times(right),
  '/': (left, right) => left.over(right),
  '%': (left, right) => left.minus(right.times(left.over(right).truncated())),
  'floor-divide': (left, right) => left.over(right).floor(),
  'floor-modulo': (left, right) => left.minus(right.times(left.over(right).floor())),
  '<<': (left, right) => shifted(left.numerator, right.numerator),
  '>>': (left, right) => shifted(left.numerator, -right.numerator),
  '&': (left, right) => Rational.of(left.numerator & right.numerator),
  '|': (left, right) => Rational.of(left.numerator | right.numerator),
  '^': (left, right) => Rational.of(left.numerator ^ right.numerator),
  '<': (left, right) => truth(left.compare(right) < 0n),
  '<=': (left, right) => truth(left.compare(right) <= 0n),
  '==': (left, right) => truth(left.compare(right) === 0n),
  '!=': (left, right) => truth(left.compare(right) !== 0n),
  '>': (left, right) => truth(left.compare(right) > 0n),
  '>=': (left, right) => truth(left.compare(right) >= 0n),
  '&&': (left, right) => truth(!left.isZero && !right.isZero),
  '||': (left, right) => truth(!left.isZero || !right.isZero),
  min: (left, right) => (left.compare(right) <= 0n ? left : right),
  max: (left, right) => (left.compare(right) >= 0n ? left : right),
};

export const UNARY_OPERATORS: Record<'-' | '!' | '~' | 'abs', (operand: Rational) => Rational> = {
  '-': (operand) => operand.negated(),
  '!': (operand) => truth(operand.isZero),
  '~': (operand) => Rational.of(~operand.numerator),
  abs: (operand) => (operand.numerator < 0n ? operand.negated() : operand),
};

/** `undefined` where there is no exact value to give. */
export function exactly(name: string, [first, second]: Rational[]): Rational | undefined {
  if (name === 'floor') return first.floor();
  if (name === 'ceil') return first.negated().floor().negated();
  if (name === 'trunc') return first.truncated();
  if (name !== 'pow' || second.denominator !== 1n) return undefined;
  const exponent = abs(second.numerator);
  const isUnit = first.denominator === 1n && abs(first.numerator) <= 1n;
  if (!isUnit && exponent * BigInt(first.bits) > 4 * LOOP_LIMITS.bits) throw tooLong();
  const times = isUnit && exponent > 2n ? 2n + (exponent % 2n) : exponent;
  const [top, bottom] = [first.numerator ** times, first.denominator ** times];
  return second.numerator < 0n ? Rational.of(bottom, top) : Rational.of(top, bottom);
}

/**
 * A number that the seed and the text alone decide, whatever the order of asking. It is never 0, which may be a
 * divisor. It is `small`, 1 to 8, where it steers a subscript or a bound, and otherwise from -99 to 99.
 */
export function seededValue(seed: number, text: string, small: boolean): Rational {
  let hash = scramble(scramble(seed) + Math.floor(seed / 2 ** 32) + 1);
  for (let at = 0; at < text.length; at++) hash = scramble(hash + text.charCodeAt(at));
  const magnitude = 1 + ((hash >>> 1) % (small ? 8 : 99));
  return Rational.of(BigInt(small || hash & 1 ? magnitude : -magnitude));
}
