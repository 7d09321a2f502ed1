import { banerjeeBounds, type Interval, type Level } from '../../math/banerjee';
import { atLeast, atMost, equal, type Formula } from '../../math/formula';
import { gcdTest } from '../../math/gcd-test';
import type { Polynomial, Unknown } from '../../math/polynomial';
import type { LoopInstance } from '../model/routine-model';
import type { PairSpace } from './pair-space';

/** `<`: the source's iteration is the earlier. */
export type Direction = '<' | '=' | '>';

/** `distance` is the sink's iteration less the source's. */
export const directionFormula = (direction: Direction, distance: Polynomial): Formula =>
  direction === '=' ? equal(distance, 0n) : direction === '<' ? atLeast(distance, 1n) : atMost(distance, -1n);

/** Whether the GCD test, or Banerjee's under this direction vector, shows that some difference is never zero. */
export function isRefutedCheaply(
  space: PairSpace,
  differences: Polynomial[],
  loops: LoopInstance[],
  vector: Direction[],
): boolean {
  const rangeOf = (unknown: Unknown): Interval => space.symbols.info(unknown).range;
  const counters = vector.map((_, at) => loops[at].counter.asUnknown!);
  return differences.some((difference) => {
    if (!difference.isAffine) return false;
    const constant = -difference.constant;
    const coefficients = difference.terms.map(({ coefficient }) => coefficient);
    if (gcdTest(coefficients, constant).result === 'independent') return true;
    const levels = counters.map((counter, at): Level => ({
      first: difference.coefficientOf(counter).constant,
      second: -difference.coefficientOf(counter | 1).constant,
      range: rangeOf(counter),
      direction: vector[at],
    }));
    const others = difference.terms
      .filter(({ unknowns: [unknown] }) => !counters.includes(unknown & ~1))
      .map(({ unknowns: [unknown], coefficient }) => ({ coefficient, range: rangeOf(unknown) }));
    const bounds = banerjeeBounds(levels, others);
    return !bounds || (bounds.min !== null && constant < bounds.min) || (bounds.max !== null && constant > bounds.max);
  });
}
