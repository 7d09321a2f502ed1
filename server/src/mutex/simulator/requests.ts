// The life of a request: it is made, perhaps waits for its own site, enters, and becomes its own release.
import { HUNGRY, NIL, THINKING } from '../../protocol/trace';
import type { TimedAction } from '../../scenario';
import { Random, Sampler, toNanoseconds } from '../random';
import { Kind } from './agenda';
import type { Agenda, Occurrence } from './agenda';
import type { Simulation } from './simulation';
import { writtenWorkload } from './workload';
import type { Workload, WorkloadFactory, WorkloadHost } from './workload';

export class Requests implements WorkloadHost {
  readonly workload: Workload | null;
  /** Unlike those of the measures, these include the warm-up. */
  entries = 0;
  /** By site, the requests made while it was busy or down. */
  readonly backlog = new Map<number, Occurrence[]>();
  postponed = 0;
  /** By site, the request being served. */
  private readonly serving: (Occurrence | null)[];
  private readonly agenda: Agenda;
  private readonly holdRandom: Random;
  private readonly hold: Sampler;
  /** The entries and the releases of the warm-up that are still to come. */
  private warmEntries: number;
  private warmReleases: number;

  constructor(
    private readonly simulation: Simulation,
    loopWorkload?: WorkloadFactory,
  ) {
    const { scenario, timed, measures } = simulation;
    this.agenda = simulation.agenda;
    this.serving = scenario.sites.map(() => null);
    this.holdRandom = new Random(scenario.seed, 'hold');
    this.hold = new Sampler(scenario.hold, this.holdRandom);
    this.warmEntries = this.warmReleases = scenario.workload && timed && !scenario.loop ? scenario.warmup : 0;
    if (this.warmReleases > 0) measures.since = null;
    const makeWorkload = (scenario.loop && loopWorkload) || writtenWorkload;
    this.workload = timed ? makeWorkload(scenario, this) : null;
  }

  get now(): number {
    return this.agenda.now;
  }

  /** It is not yet in the agenda. */
  create(site: number, hold: Sampler | null = null, line = 0, driven = false): Occurrence {
    const request = this.agenda.create(Kind.request, site, line);
    request.hold = hold;
    request.driven = driven;
    request.arrival = NaN;
    return request;
  }

  private schedule(request: Occurrence, time: number): void {
    request.time = time;
    this.agenda.add(request);
  }

  scheduleWritten({ site, hold, line, time }: TimedAction & { kind: 'request' }): void {
    this.schedule(this.create(site, hold && new Sampler(hold, this.holdRandom), line), toNanoseconds(time));
  }

  request(site: number, delay: number, hold: Sampler | null, line: number): void {
    this.schedule(this.create(site, hold, line, true), this.agenda.now + delay);
  }

  arrive(site: number, line: number): void {
    const request = this.create(site, null, line, true);
    this.schedule(request, (request.arrival = this.agenda.now));
  }

  wake(delay: number): void {
    this.agenda.schedule(this.now + delay, Kind.alarm, 0, NIL, 0);
  }

  work(site: number, delay: number, subject: number, line: number): void {
    this.agenda.schedule(this.now + delay, Kind.work, site, subject, line);
  }

  /** It has crashed, and the algorithm is one that goes on without it. */
  isWrittenOff(site: number): boolean {
    const { census, network } = this.simulation;
    return !census.countsCrashed && network.crashed[site] === 1;
  }

  /** Whether the workload would stall behind this request, and has a live site to turn to. */
  private isInTheWay({ driven, site }: Occurrence): boolean {
    return (
      driven &&
      this.workload!.waitsForEach === true &&
      this.isWrittenOff(site) &&
      this.simulation.network.crashed.includes(0)
    );
  }

  crashed(site: number): void {
    const { simulation } = this;
    const status = simulation.statusOf(site);
    if (!this.isWrittenOff(site)) return;
    const backlog = this.backlog.get(site) ?? [];
    this.backlog.delete(site);
    this.postponed -= backlog.length;
    for (const waiting of backlog) this.postpone(waiting);
    if (status === THINKING) return;
    if (status === HUNGRY) simulation.measures.stoppedWaiting(site);
    const request = this.serving[site]!;
    if (!this.isInTheWay(request)) return;
    request.driven = false;
    if (status === HUNGRY) this.workload!.replace!(site);
    else this.finished(site);
  }

  recovered(site: number): void {
    const { census, measures } = this.simulation;
    if (!census.countsCrashed && this.simulation.statusOf(site) === HUNGRY) measures.asked(site, this.now);
  }

  postpone(request: Occurrence): void {
    if (this.isInTheWay(request)) return this.workload!.replace!(request.site);
    const backlog = this.backlog.get(request.site);
    this.postponed++;
    if (backlog) backlog.push(request);
    else this.backlog.set(request.site, [request]);
  }

  resumeBacklog(site: number): void {
    const backlog = this.backlog.get(site);
    if (!backlog || this.simulation.statusOf(site) !== THINKING) return;
    const request = backlog.shift()!;
    this.postponed--;
    if (backlog.length === 0) this.backlog.delete(site);
    this.schedule(request, this.now);
  }

  /** From now on the site is waiting. */
  begin(request: Occurrence): void {
    const { site } = request;
    const { measures, reached, idleness, disturbances } = this.simulation;
    request.time = this.agenda.now;
    this.serving[site] = request;
    measures.asked(site, request.time);
    reached[site] = NIL;
    idleness.since = null;
    if (disturbances.losses.size > 0) disturbances.losses.delete(site);
  }

  ask(request: Occurrence): void {
    this.begin(request);
    this.simulation.react(Kind.request, request.site, NIL);
  }

  enter(site: number): void {
    const { now } = this.agenda;
    const request = this.serving[site]!;
    const isWarmUp = this.warmEntries > 0;
    if (isWarmUp && request.driven) this.warmEntries--;
    this.entries++;
    this.simulation.measures.entered(
      site,
      now,
      isWarmUp ? NaN : now - (request.arrival >= 0 ? request.arrival : request.time),
    );
    request.kind = Kind.release;
    this.schedule(request, now + (request.hold ?? this.hold).draw());
    if (request.driven) this.workload!.entered?.(site);
  }

  release(release: Occurrence): void {
    const { site, driven } = release;
    const { simulation } = this;
    this.agenda.recycle(release);
    simulation.measures.released(this.agenda.now);
    simulation.react(Kind.release, site, NIL);
    const due = this.agenda.size;
    if (this.backlog.size > 0) this.resumeBacklog(site);
    if (driven) this.finished(site);
    if (this.agenda.size === due) simulation.idleness.released();
  }

  /** One of the workload's requests is over. */
  private finished(site: number): void {
    if (this.warmReleases > 0 && --this.warmReleases === 0) this.simulation.measures.endWarmUp(this.agenda.now);
    this.workload!.released(site);
  }
}
