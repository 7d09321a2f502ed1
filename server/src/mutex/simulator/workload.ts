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
  /** Calls `worked` after the delay, and leaves a `work` event in the trace. */
  work(site: number, delay: number, subject: number, line: number): void;
}

export type Requester = Pick<WorkloadHost, 'request'>;

/** It hears only of its own requests. */
export interface Workload {
  start(): void;
  entered?(site: number): void;
  released(site: number): void;
  worked?(site: number, subject: number): void;
  finish?(): { report: LoopReport; trace: LoopTrace };
}

/** Supplies the workload of a scenario with a `loop` block. It may throw a ScenarioError. */
export type WorkloadFactory = (scenario: Scenario, host: WorkloadHost) => Workload;

class SequentialWorkload implements Workload {
  constructor(
    private readonly host: Requester,
    private readonly random: Random,
    private readonly sites: number,
    private left: number,
    private readonly line: number,
  ) {}

  start(): void {
    this.released();
  }

  released(): void {
    if (this.left-- > 0) this.host.request(this.random.below(this.sites), 0, null, this.line);
  }
}

class ThinkingWorkload implements Workload {
  constructor(
    private readonly host: Requester,
    private readonly think: Sampler,
    private readonly left: Int32Array,
    private readonly line: number,
  ) {}

  start(): void {
    for (let site = 0; site < this.left.length; site++) this.released(site);
  }

  released(site: number): void {
    if (this.left[site]-- > 0) this.host.request(site, this.think.draw(), null, this.line);
  }
}

export function writtenWorkload({ workload, seed, sites }: Scenario, host: Requester): Workload | null {
  if (!workload) return null;
  const { think, requests, line } = workload;
  const random = new Random(seed, 'workload');
  return think
    ? new ThinkingWorkload(host, new Sampler(think, random), new Int32Array(sites.length).fill(requests), line)
    : new SequentialWorkload(host, random, sites.length, requests, line);
}
