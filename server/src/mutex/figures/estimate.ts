import type { Estimate } from '../../protocol/sweep';

/** The 97.5% quantile of Student's t, for 1 to 9 degrees of freedom. */
const FEW_DEGREES = [12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.306, 2.2622];
const NORMAL_QUANTILE = 1.959964;
const FEW_RUNS = 30;
/** A standard deviation, as a share of the mean. */
const WIDE_SPREAD = 0.1;

/** Past the table, the Cornish-Fisher expansion in 1 / degrees, which is within 0.0002 there. */
export function studentQuantile(degrees: number): number {
  return FEW_DEGREES[degrees - 1] ?? NORMAL_QUANTILE + (2.372272 + (2.822499 + 2.55585 / degrees) / degrees) / degrees;
}

export function estimate(samples: number[]): Estimate {
  const count = samples.length;
  if (count === 0) return { mean: null, ci95: null };
  // Measured from the first, so that equal samples have exactly their own mean, and no spread.
  const [first] = samples;
  const mean = first + samples.reduce((sum, sample) => sum + (sample - first), 0) / count;
  if (count < 2) return { mean, ci95: null };
  const variance = samples.reduce((sum, sample) => sum + (sample - mean) * (sample - mean), 0) / (count - 1);
  return { mean, ci95: studentQuantile(count - 1) * Math.sqrt(variance / count) };
}

/**
 * Why Student's interval may cover the true mean less often than it claims, or null. Cochran's rule asks for 25 g²
 * samples when their skewness is g. A few samples cannot show their skewness, so there a wide spread is the sign.
 */
export function doubtAbout(samples: number[]): string | null {
  const count = samples.length;
  const { mean } = estimate(samples);
  if (mean === null || count < 2) return null;
  const moment = (power: number): number => samples.reduce((sum, sample) => sum + (sample - mean) ** power, 0) / count;
  const deviation = Math.sqrt(moment(2));
  if (deviation <= WIDE_SPREAD * mean) return null;
  if (count < FEW_RUNS)
    return `its runs differ by ${Math.round((100 * deviation) / mean)}%, and ${count} runs may have missed rare large values. Use at least 100 runs`;
  const needed = 25 * (moment(3) / deviation ** 3) ** 2;
  return count < needed ? `a few runs are far from the rest. Use at least ${100 * Math.ceil(needed / 100)} runs` : null;
}
