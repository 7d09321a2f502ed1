// Deals a loop's iterations to the sites, and drives the simulator with their parts.
import { NS_PER_MS, Random, Sampler, type Workload, type WorkloadHost } from '../../mutex';
import type { LoopDifference, LoopReport } from '../../protocol/simulation';
import type { LoopTrace } from '../../protocol/trace';
import type { Scenario } from '../../scenario';
import { Setting } from './interpreter';
import { lessonOf } from './lesson';
import { LOOP_LIMITS, LoopFault } from './limits';
import { OrderWatch } from './order';
import type { LoopPlan, Part } from './plan';
import { SequentialRun } from './sequential';
import { type Commons, Site } from './site';

const MOST_VALUE_LENGTH = 60;

interface Worker {
  site: Site;
  parts: Generator<Part, void>;
  /** The part under way, how long it takes in ns, and its iteration's place in `started`. */
  part?: Part;
  duration: number;
  row: number;
}

/** The iterations of one site, in order. The first blocks take one more each when they do not divide evenly. */
export function shareOf(site: number, sites: number, count: number, distribution: Scenario['distribution']): number[] {
  const [least, extra] = [Math.floor(count / sites), count % sites];
  const first = site * least + Math.min(site, extra);
  return Array.from({ length: least + Number(site < extra) }, (_, turn) =>
    distribution === 'block' ? first + turn : site + turn * sites,
  );
}

export class LoopWorkload implements Workload {
  private readonly commons: Commons;
  private readonly workers: Worker[] = [];
  private readonly random: Random;
  private readonly hold: Sampler;
  private readonly started: LoopTrace['iterations'] = [];
  /** By iteration, its place in `started`. */
  private readonly rows = new Map<number, number>();
  /** In ns: the time that one site would have taken over the parts done so far, and when the last was done. */
  private busy = 0;
  private lastDone = 0;
  /** The sites in the critical section. */
  private readonly inside = new Set<number>();
  private entries = 0;
  private overlapped = false;

  constructor(
    private readonly plan: LoopPlan,
    private readonly scenario: Scenario,
    private readonly host: WorkloadHost,
    /** Turns a fault into the scenario's error. */
    private readonly refuse: (fault: LoopFault) => never,
  ) {
    const sequential = new SequentialRun(plan, scenario.seed);
    this.commons = {
      sequential,
      setting: new Setting(plan, scenario.seed),
      values: new Map(),
      lastWrites: new Map(),
      lostUpdates: new Map(),
      order: new OrderWatch(sequential.links),
      now: () => host.now / NS_PER_MS,
    };
    this.random = new Random(scenario.seed, 'workload');
    this.hold = new Sampler(scenario.hold, this.random);
  }

  start(): void {
    const count = Math.min(this.scenario.sites.length, this.commons.sequential.indices.length);
    for (let site = 0; site < count; site++) {
      this.workers.push({ site: new Site(this.commons), parts: this.share(site), duration: 0, row: 0 });
      this.attempt(() => this.advance(site));
    }
  }

  entered(site: number): void {
    const worker = this.workers[site];
    this.entries++;
    this.inside.add(site);
    this.overlapped ||= this.inside.size > 1;
    this.attempt(() => worker.site.start(worker.part!));
  }

  released(site: number): void {
    const worker = this.workers[site];
    this.inside.delete(site);
    worker.site.end();
    this.busy += worker.duration;
    this.lastDone = this.host.now;
    this.attempt(() => this.advance(site));
  }

  worked(site: number): void {
    this.released(site);
  }

  finish(): { report: LoopReport; trace: LoopTrace } {
    const { sequential, order, lostUpdates } = this.commons;
    const judged = order.judge();
    const violations = judged.filter(({ outOfOrder }) => outOfOrder);
    const differences = this.differences();
    const finished = this.started.filter(({ end }) => end !== null).length;
    const report = {
      iterations: sequential.indices.length,
      finished,
      verdict: this.plan.findings.verdict,
      orderViolations: violations.length,
      matchesSequential: finished === sequential.indices.length && differences.length === 0,
      speedup: this.lastDone === 0 ? 1 : this.busy / this.lastDone,
      differing: differences.length,
      differences: differences.slice(0, LOOP_LIMITS.reportedDifferences),
    };
    const dependences = [...violations, ...judged.filter(({ outOfOrder }) => !outOfOrder)]
      .filter(({ source }) => this.rows.has(source))
      .slice(0, LOOP_LIMITS.tracedDependences)
      .map((link) => ({ ...link, source: this.rows.get(link.source)!, sink: this.rows.get(link.sink)! }));
    const shown = differences.slice(0, LOOP_LIMITS.tracedDifferences);
    const differing = new Set(differences.map(({ element }) => element));
    const lesson = lessonOf({
      report,
      dependences: judged,
      lostUpdates: [...lostUpdates.values()].filter(({ element }) => differing.has(element)),
      entries: this.entries,
      overlapped: this.overlapped,
      commutes: (element) => sequential.commuting.has(element),
      label: (iteration) => this.labelOf(iteration),
    });
    return { report: { ...report, lesson }, trace: { iterations: this.started, dependences, differences: shown } };
  }

  private labelOf(iteration: number): string {
    return `${this.plan.header.index.name} = ${this.commons.sequential.indices[iteration]}`;
  }

  private *share(site: number): Generator<Part, void> {
    const { sequential, now } = this.commons;
    const { sites, distribution } = this.scenario;
    const worker = this.workers[site];
    for (const iteration of shareOf(site, sites.length, sequential.indices.length, distribution)) {
      const label = this.labelOf(iteration);
      worker.row = this.started.push({ label, site, start: now(), end: null }) - 1;
      this.rows.set(iteration, worker.row);
      yield* worker.site.parts(iteration);
      this.started[worker.row].end = now();
    }
  }

  /** An assignment takes as long with the token as without, so that the speed-up shows the cost of waiting alone. */
  private advance(site: number): void {
    const worker = this.workers[site];
    const { value: part } = worker.parts.next();
    if (!part) return;
    worker.part = part;
    worker.duration = this.hold.sum(Math.max(part.assignments, 1));
    if (part.needsToken) {
      const hold = new Sampler({ kind: 'fixed', value: worker.duration / NS_PER_MS }, this.random);
      return this.host.request(site, 0, hold, part.line);
    }
    worker.site.start(part);
    this.host.work(site, worker.duration, worker.row, part.line);
  }

  /** The sequential run had no fault, so one here comes of the order. */
  private attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof LoopFault)) throw error;
      const cause = 'It does not in the sequential run: the sites ran dependent iterations out of order.';
      this.refuse(new LoopFault(`${error.message} ${cause}`, error.span));
    }
  }

  private differences(): LoopDifference[] {
    const { sequential, values, setting } = this.commons;
    const byElement = new Intl.Collator('en', { numeric: true });
    const elements = [...new Set([...sequential.values.keys(), ...values.keys()])];
    return elements
      .flatMap((element) => {
        const initial = setting.seeded(element.split('[')[0], element);
        const [expected, actual] = [sequential.values.get(element) ?? initial, values.get(element) ?? initial];
        if (expected.compare(actual) === 0n) return [];
        return [{ element, sequential: abridged(`${expected}`), actual: abridged(`${actual}`) }];
      })
      .sort((a, b) => byElement.compare(a.element, b.element));
  }
}

function abridged(value: string): string {
  return value
    .split('/')
    .map((part) => (part.length > MOST_VALUE_LENGTH ? `${part.slice(0, 20)}…${part.slice(-20)}` : part))
    .join('/');
}
