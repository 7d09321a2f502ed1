// Reads a flattened subscript as digits. If |r| < s, then s * q + r = 0 just when q = 0 and r = 0. This takes the products
// out of a question that was too large to settle with them, as those about tiled loops are.
import { and, atLeast, atom, type Formula } from '../../math/formula';
import type { Polynomial } from '../../math/polynomial';
import { quotient, stridesOf } from '../../math/product-lemmas';
import type { PairSpace } from './pair-space';

/** Whether the differences cannot all be zero where `known` holds. False if they have no digits to go by. */
export function differInDigits(space: PairSpace, differences: Polynomial[], known: Formula): boolean {
  const digitsOf = (value: Polynomial): Polynomial[] => {
    for (const stride of value.isAffine ? [] : stridesOf(value, (unknown) => !space.varies(unknown))) {
      if (stride.isConstant || stride.mentions(space.varies)) continue;
      const whole = quotient(value, stride);
      // In (n + 4) * k - n, the rest is either 4 or -n.
      const moving = whole.filter(({ unknowns }) => unknowns.some(space.varies));
      const bare = moving.minus(moving.constant);
      for (const count of bare.isZero ? [] : bare.equals(whole) ? [whole] : [whole, bare]) {
        const rest = value.minus(stride.times(count));
        const isSmall = (signed: Polynomial): boolean => space.isImpossible(and(known, atLeast(signed, stride)));
        if (isSmall(rest) && isSmall(rest.times(-1n))) return [count, rest].flatMap(digitsOf);
      }
    }
    return [value];
  };
  const digits = differences.flatMap(digitsOf);
  const areZero = digits.map((digit) => atom('zero', digit));
  return digits.length > differences.length && space.isImpossible(and(known, ...areZero));
}
