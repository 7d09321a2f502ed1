// Waiting times, in constant memory.
import type { HistogramBin } from '../../protocol/simulation';
import { NS_PER_MS } from '../random';

const KEPT_EXACTLY = 2 ** 14;
const BUCKETS_PER_OCTAVE = 1024;
const BUCKETS = 64 * BUCKETS_PER_OCTAVE;

/** The percentile is exact for a short run. After that it is a wait that occurred, at most 0.1% too long. */
export class Waits {
  count = 0;
  /** In nanoseconds. */
  sum = 0;
  /** Squares are measured from the first wait, so that equal waits have no variance at all. */
  private first = 0;
  private squares = 0;
  private longest = 0;
  private readonly exact: number[] = [];
  /** For each bucket, how many waits it holds and then the longest of them. */
  private buckets: Float64Array | null = null;

  add(wait: number): void {
    if (this.count++ === 0) this.first = wait;
    this.sum += wait;
    this.squares += (wait - this.first) * (wait - this.first);
    if (wait > this.longest) this.longest = wait;
    if (this.buckets) addToBucket(this.buckets, wait);
    else if (this.exact.push(wait) > KEPT_EXACTLY) this.spill();
  }

  private spill(): void {
    const buckets = (this.buckets = new Float64Array(2 * BUCKETS));
    for (const wait of this.exact) addToBucket(buckets, wait);
  }

  /** In ms. */
  get mean(): number {
    return this.count === 0 ? 0 : this.sum / this.count / NS_PER_MS;
  }

  /** In ms². */
  get variance(): number | null {
    const { count, sum, first, squares } = this;
    return count < 2 ? null : Math.max(0, squares - (sum - count * first) ** 2 / count) / (count - 1) / NS_PER_MS ** 2;
  }

  histogram(): HistogramBin[] {
    const { buckets, exact } = this;
    const counts = new Float64Array(BIN_EDGES.length);
    if (!buckets) for (const wait of exact) counts[binOf(wait)]++;
    else
      for (let at = 0; at < buckets.length; at += 2) if (buckets[at] > 0) counts[binOf(buckets[at + 1])] += buckets[at];
    return binsOf(counts);
  }

  summary(): { mean: number; p95: number; max: number } {
    return {
      mean: this.mean,
      p95: this.atRank(Math.ceil((95 * this.count) / 100)) / NS_PER_MS,
      max: this.longest / NS_PER_MS,
    };
  }

  private atRank(rank: number): number {
    if (!this.buckets) return Float64Array.from(this.exact).sort()[rank - 1] ?? 0;
    let bucket = 0;
    for (let seen = this.buckets[0]; seen < rank; seen += this.buckets[bucket]) bucket += 2;
    return this.buckets[bucket + 1];
  }
}

/** In nanoseconds: 0, and then six bins for each power of ten. */
const BIN_EDGES = [
  0,
  ...Array.from({ length: 24 }, (_, power) => [10, 15, 20, 30, 50, 70].map((step) => (step * 10 ** power) / 10)).flat(),
];

function binOf(wait: number): number {
  let [low, high] = [0, BIN_EDGES.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (BIN_EDGES[middle] <= wait) low = middle;
    else high = middle;
  }
  return low;
}

/** Empty bins are kept only between the shortest and the longest wait above 0. */
function binsOf(counts: Float64Array): HistogramBin[] {
  const first = counts.findIndex((count, bin) => bin > 0 && count > 0);
  const last = counts.findLastIndex((count) => count > 0);
  const bins = counts[0] > 0 ? [{ from: 0, to: 0, count: counts[0] }] : [];
  for (let bin = first; bin > 0 && bin <= last; bin++)
    bins.push({ from: BIN_EDGES[bin] / NS_PER_MS, to: BIN_EDGES[bin + 1] / NS_PER_MS, count: counts[bin] });
  return bins;
}

export function mergeHistograms(histograms: HistogramBin[][]): HistogramBin[] {
  const counts = new Float64Array(BIN_EDGES.length);
  for (const bins of histograms)
    for (const { from, to, count } of bins) counts[binOf(((from + to) / 2) * NS_PER_MS)] += count;
  return binsOf(counts);
}

const asFloat = new Float32Array(1);
const asBits = new Int32Array(asFloat.buffer);
const BITS_OF_ONE = 0x3f800000;

/** A positive float's exponent and first ten bits of mantissa rise with its value. */
function addToBucket(buckets: Float64Array, wait: number): void {
  asFloat[0] = wait + 1;
  const bucket = 2 * Math.min((asBits[0] - BITS_OF_ONE) >> 13, BUCKETS - 1);
  buckets[bucket]++;
  if (wait > buckets[bucket + 1]) buckets[bucket + 1] = wait;
}
