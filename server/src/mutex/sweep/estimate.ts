import type { Estimate } from '../../protocol/sweep';

/** The 97.5% quantile of Student's t, for 1 to 9 degrees of freedom. */
const FEW_DEGREES = [12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.306, 2.2622];
const NORMAL_QUANTILE = 1.959964;

/** Past the table, the Cornish-Fisher expansion in 1 / degrees, which is within 0.0002 there. */
export function studentQuantile(degrees: number): number {
  return FEW_DEGREES[degrees - 1] ?? NORMAL_QUANTILE + (2.372272 + (2.822499 + 2.55585 / degrees) / degrees) / degrees;
}

export function estimate(samples: number[]): Estimate {
  const count = samples.length;
  // Measured from the first, so that equal samples have exactly their own mean, and no spread.
  const [first = 0] = samples;
  const mean = first + samples.reduce((sum, sample) => sum + (sample - first), 0) / Math.max(count, 1);
  if (count < 2) return { mean, ci95: null };
  const variance = samples.reduce((sum, sample) => sum + (sample - mean) * (sample - mean), 0) / (count - 1);
  return { mean, ci95: studentQuantile(count - 1) * Math.sqrt(variance / count) };
}
