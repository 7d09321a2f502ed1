// Whether a run has settled: then its later part, from 40% to 80% of its entries, is like the whole and like its
// early part, from 10% to 40%. The first and last entries are in neither, since fewer sites compete then.
import { estimate } from './estimate';

const MOST_MARKS = 128;
const LEAST_MARKS = 40;
/** A smaller difference, as a share of the figure, is not worth a warning. */
const NOTABLE = { messages: 0.005, wait: 0.1 };

export type Settling = keyof typeof NOTABLE;

/** The later part's figure less another, and the standard error of that. */
interface Contrast {
  difference: number;
  error: number;
}

export interface Drift {
  whole: number;
  fromWhole: Contrast;
  fromEarly: Contrast;
}

/** Running totals at evenly spaced entries. When there are too many, every other one is dropped. */
export class Marks {
  /** The entry at which the next one is due. */
  due = 1;
  private stride = 1;
  private totals: Record<Settling, number>[] = [{ messages: 0, wait: 0 }];

  add(messages: number, wait: number): void {
    if (this.totals.push({ messages, wait }) > MOST_MARKS) {
      this.totals = this.totals.filter((_, mark) => mark % 2 === 0);
      this.stride *= 2;
    }
    this.due = this.totals.length * this.stride;
  }

  /** Null for a run that is too short to tell. */
  drift(figure: Settling, whole: number): Drift | null {
    const batches = this.totals
      .slice(1)
      .map((total, mark) => (total[figure] - this.totals[mark][figure]) / this.stride);
    if (batches.length < LEAST_MARKS) return null;
    const part = (from: number, to: number): number[] =>
      batches.slice(Math.round(from * batches.length), Math.round(to * batches.length));
    const [early, later] = [part(0.1, 0.4), part(0.4, 0.8)];
    // From successive differences, which a trend hardly enlarges.
    const variance =
      later.slice(1).reduce((sum, batch, at) => sum + (batch - later[at]) ** 2, 0) / (2 * (later.length - 1));
    const contrast = (other: number, weight: number): Contrast => ({
      difference: estimate(later).mean! - other,
      error: Math.sqrt(variance * (1 / later.length + weight)),
    });
    return {
      whole,
      fromWhole: contrast(whole, -1 / batches.length),
      fromEarly: contrast(estimate(early).mean!, 1 / early.length),
    };
  }
}

/** The warning for one run, or for the runs at one point of a sweep; or null. */
export function unsettled(figure: Settling, drifts: Drift[]): string | null {
  if (drifts.length === 0) return null;
  const whole = estimate(drifts.map((drift) => drift.whole)).mean!;
  const isReal = (contrasts: Contrast[], notable: number): boolean => {
    const { mean, ci95 } = estimate(contrasts.map(({ difference }) => difference));
    // Successive waits depend on each other, so the error within a run understates theirs.
    const chance =
      contrasts.length > 4
        ? 1.7 * ci95!
        : ((figure === 'wait' ? 10 : 4) * Math.hypot(...contrasts.map(({ error }) => error))) / contrasts.length;
    return Math.abs(mean!) > Math.max(chance, notable * whole);
  };
  const [fromWhole, fromEarly] = [drifts.map((drift) => drift.fromWhole), drifts.map((drift) => drift.fromEarly)];
  if (!isReal(fromWhole, NOTABLE[figure]) && !isReal(fromEarly, 4 * NOTABLE[figure])) return null;
  const shift = estimate(fromWhole.map(({ difference }) => difference)).mean!;
  const [all, later] = [whole, whole + shift].map((value) => Number(value.toPrecision(4)));
  return figure === 'messages'
    ? `Not settled: an entry costs ${all} messages over the whole run, but ${later} in its later part. Add a longer 'warmup', or more requests.`
    : `Not settled: the mean wait is ${all} ms over the whole run, but ${later} ms in its later part. Add requests; if it keeps growing, they arrive faster than they are served.`;
}
