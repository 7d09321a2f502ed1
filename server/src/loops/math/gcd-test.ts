import { gcd } from './integers';

export interface GcdOutcome {
  gcd: bigint;
  result: 'independent' | 'maybe';
}

/** By Bézout, sum(c * x) = constant has an integer solution exactly when the gcd of the c divides the constant. */
export function gcdTest(coefficients: bigint[], constant: bigint): GcdOutcome {
  const divisor = coefficients.reduce(gcd, 0n);
  const divides = divisor === 0n ? constant === 0n : constant % divisor === 0n;
  return { gcd: divisor, result: divides ? 'maybe' : 'independent' };
}
