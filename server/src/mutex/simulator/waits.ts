// Waiting times, in constant memory.
import { NS_PER_MS } from '../random';

const KEPT_EXACTLY = 2 ** 14;
const BUCKETS_PER_OCTAVE = 1024;
const BUCKETS = 64 * BUCKETS_PER_OCTAVE;

/** The percentile is exact for a short run. After that it is a wait that occurred, at most 0.1% too long. */
export class Waits {
  private count = 0;
  private sum = 0;
  private longest = 0;
  private readonly exact: number[] = [];
  /** For each bucket, how many waits it holds and then the longest of them. */
  private buckets: Float64Array | null = null;

  add(wait: number): void {
    this.count++;
    this.sum += wait;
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
