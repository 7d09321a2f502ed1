// Seeded randomness that gives the same numbers on every machine: only integer and basic IEEE arithmetic.
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';
import type { Distribution } from '../scenario';

/** Simulated time is whole nanoseconds, so that sums are exact and ties are real. */
export const NS_PER_MS = 1e6;
export const toNanoseconds = (ms: number): number => Math.round(ms * NS_PER_MS);

/** Each purpose has its own stream, so that changing the algorithm moves no site and no think time. */
const STREAMS = ['workload', 'latency', 'hold', 'loss', 'choice', 'placement', 'mobility', 'detection'] as const;

/** Spreads every bit of a 32-bit word over all the others. */
export function scramble(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return word ^ (word >>> 16);
}

export class Random {
  private readonly generator: RandomGenerator;

  constructor(seed: number, stream: (typeof STREAMS)[number]) {
    const high = Math.floor(seed / 2 ** 32);
    const state = [1, 2, 3, 4].map((word) =>
      scramble(scramble(scramble(4 * STREAMS.indexOf(stream) + word) ^ seed) + high),
    );
    this.generator = xoroshiro128plusFromState(state);
  }

  /** Strictly between 0 and 1. */
  fraction(): number {
    return ((this.generator.next() >>> 0) + 0.5) / 2 ** 32;
  }

  below(count: number): number {
    return (this.fraction() * count) | 0;
  }
}

const POWERS_OF_TWO = Float64Array.from({ length: 34 }, (_, power) => Number(1n << BigInt(power)));

/** ln x for 2^-33 <= x < 1. Math.log may differ between machines in its last bit. */
export function portableLog(x: number): number {
  // x = m / 2^k with m in [0.75, 1.5), and ln m = 2 (z + z^3/3 + z^5/5 + ...) for z = (m - 1) / (m + 1).
  const zeros = Math.clz32(x * 2 ** 32);
  const halvings = zeros + Number(x * POWERS_OF_TWO[zeros] < 0.75);
  x *= POWERS_OF_TWO[halvings];
  const z = (x - 1) / (x + 1);
  const s = z * z;
  const tail = 1 / 9 + s * (1 / 11 + s * (1 / 13 + s * (1 / 15 + s / 17)));
  return 2 * z * (1 + s * (1 / 3 + s * (1 / 5 + s * (1 / 7 + s * tail)))) - halvings * Math.LN2;
}

/** Draws durations, in nanoseconds. */
export class Sampler {
  readonly isFixed: boolean;
  private readonly isUniform: boolean;
  private readonly least: number;
  private readonly scale: number;

  constructor(
    distribution: Distribution,
    private readonly random: Random,
  ) {
    const [least, scale] =
      distribution.kind === 'fixed'
        ? [distribution.value, 0]
        : distribution.kind === 'uniform'
          ? [distribution.low, distribution.high - distribution.low]
          : [0, distribution.mean];
    this.isFixed = scale === 0;
    this.isUniform = distribution.kind === 'uniform';
    this.least = toNanoseconds(least);
    this.scale = toNanoseconds(scale);
  }

  draw(): number {
    return this.isFixed ? this.least : this.drawAtRandom();
  }

  sum(draws: number): number {
    if (this.isFixed) return draws * this.least;
    let sum = 0;
    for (let draw = 0; draw < draws; draw++) sum += this.drawAtRandom();
    return sum;
  }

  private drawAtRandom(): number {
    const fraction = this.random.fraction();
    return this.least + Math.floor(0.5 + this.scale * (this.isUniform ? fraction : -portableLog(fraction)));
  }
}
