// Who asks for the token, and when.
import type { LoopReport } from '../../protocol/simulation';
import type { LoopTrace } from '../../protocol/trace';
import type { Scenario } from '../../scenario';
import { Random, Sampler } from '../random';

/** What a workload may do. Times are in nanoseconds. */
export interface WorkloadHost {
  readonly now: number;
  /** A null `hold` is the scenario's. */
  request(site: number, delay: number, hold: Sampler | null, line: number): void;
  /** A request whose wait begins now, even if the site is still busy with an earlier one. */
  arrive(site: number, line: number): void;
  /** Calls `woken` after the delay. */
  wake(delay: number): void;
  /** Calls `worked` after the delay, and leaves a `work` event in the trace. */
  work(site: number, delay: number, subject: number, line: number): void;
}

/** It hears only of its own requests. */
export interface Workload {
  start(): void;
  entered?(site: number): void;
  released(site: number): void;
  /** It cannot go on until each request that it has made is over. */
  readonly waitsForEach?: boolean;
  /** If so: makes another request in place of one whose site has crashed. */
  replace?(site: number): void;
  woken?(): void;
  worked?(site: number, subject: number): void;
  finish?(): { report: LoopReport; trace: LoopTrace };
}

/** Supplies the workload of a scenario with a `loop` block. It may throw a ScenarioError. */
export type WorkloadFactory = (scenario: Scenario, host: WorkloadHost) => Workload;

class SequentialWorkload implements Workload {
  readonly waitsForEach = true;

  constructor(
    private readonly host: WorkloadHost,
    private readonly random: Random,
    private readonly sites: number,
    private left: number,
    private readonly line: number,
  ) {}

  start(): void {
    this.released();
  }

  released(): void {
    if (this.left-- > 0) this.replace();
  }

  replace(): void {
    this.host.request(this.random.below(this.sites), 0, null, this.line);
  }
}

/** The workload proper starts when the last request of the warm-up is over, so that no message belongs to both. */
class ThinkingWorkload implements Workload {
  private warmReleases: number;

  constructor(
    private readonly host: WorkloadHost,
    private readonly think: Sampler,
    private readonly left: Int32Array,
    private warmRequests: number,
    private readonly line: number,
  ) {
    this.warmReleases = warmRequests;
  }

  start(): void {
    for (let site = 0; site < this.left.length; site++) this.next(site);
  }

  released(site: number): void {
    if (this.warmReleases > 0 && --this.warmReleases === 0) this.start();
    else this.next(site);
  }

  get waitsForEach(): boolean {
    return this.warmReleases > 0;
  }

  replace(site: number): void {
    this.host.request((site + 1) % this.left.length, 0, null, this.line);
  }

  private next(site: number): void {
    const left = this.warmReleases > 0 ? this.warmRequests-- : this.left[site]--;
    if (left > 0) this.host.request(site, this.think.draw(), null, this.line);
  }
}

class PoissonWorkload implements Workload {
  constructor(
    private readonly host: WorkloadHost,
    private readonly random: Random,
    private readonly gap: Sampler,
    private readonly sites: number,
    private left: number,
    private readonly line: number,
  ) {}

  start(): void {
    if (this.left-- > 0) this.host.wake(this.gap.draw());
  }

  woken(): void {
    this.host.arrive(this.random.below(this.sites), this.line);
    this.start();
  }

  released(): void {}
}

export function writtenWorkload({ workload, warmup, seed, sites }: Scenario, host: WorkloadHost): Workload | null {
  if (!workload) return null;
  const { think, rate, requests, line } = workload;
  const random = new Random(seed, 'workload');
  if (think)
    return new ThinkingWorkload(
      host,
      new Sampler(think, random),
      new Int32Array(sites.length).fill(requests),
      warmup,
      line,
    );
  if (rate === null) return new SequentialWorkload(host, random, sites.length, warmup + requests, line);
  const gap = new Sampler({ kind: 'exponential', mean: 1000 / rate }, random);
  return new PoissonWorkload(host, random, gap, sites.length, warmup + requests, line);
}
