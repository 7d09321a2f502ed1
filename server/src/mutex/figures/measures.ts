// The figures of a run, kept as it goes. What happens during the warm-up counts in none of them.
import type { RunFigures } from '../../protocol/simulation';
import { NS_PER_MS } from '../random';
import { Marks } from './settling';
import type { Drift, Settling } from './settling';
import { Waits } from './waits';

export class Traffic {
  /** Hops less messages. One that waits for a route has made none yet. */
  extraHops = 0;
  lost = 0;
  readonly byType: Float64Array;

  constructor(types: number) {
    this.byType = new Float64Array(types);
  }

  get total(): number {
    return this.byType.reduce((sum, count) => sum + count, 0);
  }

  get hops(): number {
    return this.total + this.extraHops;
  }

  copy({ extraHops, lost, byType }: Traffic): void {
    [this.extraHops, this.lost] = [extraHops, lost];
    this.byType.set(byType);
  }
}

/** Times are in nanoseconds. */
export class Measures {
  readonly waits = new Waits();
  /** The sites of the first entries, in order. */
  readonly order: number[] = [];
  /** When the warm-up ended; null until it has. */
  since: number | null = 0;
  private readonly marks = new Marks();
  private readonly askedAt: Float64Array;
  /** The waiting sites form a ring, oldest first, through one extra element at the end. */
  private readonly younger: Int32Array;
  private readonly older: Int32Array;
  private overtakes = 0;
  /** The releases since the last entry at which a site was waiting, and the sum of their times. */
  private openReleases = 0;
  private openReleaseTimes = 0;
  private handovers = 0;
  private handoverTime = 0;

  constructor(
    private readonly sites: number,
    private readonly entriesListed: number,
    readonly traffic: Traffic,
  ) {
    this.askedAt = new Float64Array(sites);
    this.younger = new Int32Array(sites + 1).fill(sites);
    this.older = this.younger.slice();
  }

  get entries(): number {
    return this.waits.count;
  }

  endWarmUp(now: number): void {
    this.since = now;
    this.traffic.copy(new Traffic(this.traffic.byType.length));
  }

  asked(site: number, now: number): void {
    const { younger, older, sites } = this;
    this.askedAt[site] = now;
    older[site] = older[sites];
    younger[site] = sites;
    younger[older[sites]] = site;
    older[sites] = site;
  }

  stoppedWaiting(site: number): void {
    const { younger, older } = this;
    younger[older[site]] = younger[site];
    older[younger[site]] = older[site];
  }

  /** `wait` is NaN for an entry of the warm-up. */
  entered(site: number, now: number, wait: number): void {
    const { waits, openReleases } = this;
    const oldest = this.younger[this.sites];
    this.stoppedWaiting(site);
    this.openReleases = 0;
    if (Number.isNaN(wait)) return;
    if (this.askedAt[oldest] < this.askedAt[site]) this.overtakes++;
    if (openReleases > 0) {
      this.handovers += openReleases;
      this.handoverTime += openReleases * now - this.openReleaseTimes;
    }
    if (waits.count < this.entriesListed) this.order.push(site);
    waits.add(wait);
    if (waits.count === this.marks.due) this.marks.add(this.traffic.total, waits.sum / NS_PER_MS);
  }

  released(now: number): void {
    if (this.younger[this.sites] === this.sites) return;
    this.openReleaseTimes = this.openReleases++ === 0 ? now : this.openReleaseTimes + now;
  }

  /** Of a run that ended at this time. */
  figures(end: number, speedup: number | null): RunFigures {
    const { entries, traffic, waits, handovers } = this;
    const perEntry = (amount: number): number | null => (entries === 0 ? null : amount / entries);
    const seconds = (end - (this.since ?? end)) / NS_PER_MS / 1000;
    return {
      wait: entries === 0 ? null : waits.mean,
      messagesPerEntry: perEntry(traffic.total),
      waitVariance: waits.variance,
      syncDelay: handovers === 0 ? null : this.handoverTime / handovers / NS_PER_MS,
      throughput: seconds > 0 ? entries / seconds : null,
      hopsPerEntry: perEntry(traffic.hops),
      overtaking: perEntry(this.overtakes),
      speedup,
    };
  }

  drifts(): Record<Settling, Drift | null> {
    return {
      messages: this.marks.drift('messages', this.traffic.total / this.entries),
      wait: this.marks.drift('wait', this.waits.mean),
    };
  }
}
