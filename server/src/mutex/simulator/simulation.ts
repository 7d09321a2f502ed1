// The discrete-event core: it performs one occurrence after another.
import { NIL, THINKING } from '../../protocol/trace';
import type { Scenario } from '../../scenario';
import { ALGORITHMS, STATUS } from '../algorithms';
import type { Algorithm, Effects, Handlers, SiteRows } from '../algorithms';
import { Measures } from '../figures/measures';
import { initialRows } from '../initial-rows';
import type { Network } from '../network/network';
import { buildNetwork } from '../network/topology';
import type { Point } from '../network/topology';
import { Census, standingAt } from '../properties/census';
import { NS_PER_MS, Random, Sampler, toNanoseconds } from '../random';
import { Agenda, Kind } from './agenda';
import type { Occurrence } from './agenda';
import { Disturbances } from './disturbances';
import type { Recorder } from './recorder';
import { Transport } from './transport';
import { Watcher } from './watcher';
import { writtenWorkload } from './workload';
import type { Workload, WorkloadFactory, WorkloadHost } from './workload';

const ENTRIES_LISTED = 1000;

export class Simulation implements Effects, WorkloadHost {
  readonly algorithm: Algorithm;
  readonly network: Network;
  readonly places: Point[];
  readonly rows: SiteRows;
  readonly handlers: Handlers;
  readonly agenda = new Agenda();
  readonly census: Census;
  readonly transport: Transport;
  readonly disturbances: Disturbances;
  readonly watcher: Watcher;
  readonly measures: Measures;
  readonly hold: Sampler;
  readonly workload: Workload | null;
  /** False for a `steps` scenario, where event k happens at k ms. */
  readonly timed: boolean;
  readonly deadline: number;
  recorder: Recorder | null = null;
  events = 0;
  /** Unlike those of `measures`, these include the warm-up. */
  entries = 0;
  lastEventTime = 0;
  /** By site, the requests made while it was busy or down. */
  readonly backlog = new Map<number, Occurrence[]>();
  postponed = 0;
  /** Overrides the seeded choice of a neighbour. */
  chooseNeighbour: ((contacts: readonly number[]) => number | undefined) | null = null;
  /** The entries and the releases of the warm-up that are still to come. */
  private warmEntries: number;
  private warmReleases: number;
  /** By site, the request being served. */
  private readonly serving: (Occurrence | null)[];
  private readonly holdRandom: Random;
  private readonly neighbourRandom: Random;

  constructor(
    readonly scenario: Scenario,
    loopWorkload?: WorkloadFactory,
  ) {
    this.algorithm = ALGORITHMS[scenario.algorithm];
    this.timed = scenario.steps === null;
    this.deadline = this.timed ? toNanoseconds(scenario.until) : Infinity;
    ({ network: this.network, places: this.places } = buildNetwork(scenario));
    this.rows = initialRows(scenario, this.network);
    this.handlers = this.algorithm.create(this.rows, this, scenario.mutation);
    this.census = new Census(scenario.holders.length);
    this.transport = new Transport(scenario, this.network, this.agenda, this.census);
    this.disturbances = new Disturbances(this);
    this.watcher = new Watcher(this);
    this.serving = scenario.sites.map(() => null);
    this.holdRandom = new Random(scenario.seed, 'hold');
    this.hold = new Sampler(scenario.hold, this.holdRandom);
    this.neighbourRandom = new Random(scenario.seed, 'neighbour');
    const entriesListed = scenario.expectations.reduce(
      (most, expected) => (expected.kind === 'order' ? Math.max(most, expected.sites.length + 1) : most),
      ENTRIES_LISTED,
    );
    this.measures = new Measures(this.network.size, entriesListed, this.transport.traffic);
    this.warmEntries = this.warmReleases = scenario.workload && this.timed && !scenario.loop ? scenario.warmup : 0;
    if (this.warmReleases > 0) this.measures.since = null;
    const makeWorkload = (scenario.loop && loopWorkload) || writtenWorkload;
    this.workload = this.timed ? makeWorkload(scenario, this) : null;
  }

  get now(): number {
    return this.agenda.now;
  }

  start(): void {
    for (let site = 0; site < this.network.size && !this.watcher.isFlooded(); site++) this.handlers.start?.(site);
    if (!this.timed) return;
    for (const action of this.scenario.actions) {
      const time = toNanoseconds(action.time);
      if (action.kind !== 'request') this.disturbances.schedule(action, time);
      else
        this.scheduleRequest(
          action.site,
          time,
          action.hold && new Sampler(action.hold, this.holdRandom),
          action.line,
          false,
        );
    }
    this.workload?.start();
    this.disturbances.startMoving();
  }

  /** Performs what is due, at most `most` times and not beyond event `cursor`. False if nothing more is due. */
  advance(most: number, cursor: number): boolean {
    const { agenda, deadline, timed } = this;
    for (let left = most; left > 0 && this.events < cursor; left--) {
      const occurrence = agenda.take(deadline);
      if (occurrence === null) return false;
      if (timed) agenda.now = occurrence.time;
      this.perform(occurrence);
    }
    return true;
  }

  /** It must be out of the agenda. */
  perform(occurrence: Occurrence): void {
    const { kind, site } = occurrence;
    this.transport.line = occurrence.line;
    if (!this.timed) this.agenda.now = (this.events + 1) * NS_PER_MS;
    if (kind > Kind.release || this.network.crashed[site] === 1) this.disturbances.perform(occurrence);
    else if (kind === Kind.deliver) this.deliver(occurrence);
    else if (kind === Kind.release) this.release(occurrence);
    else if (this.statusOf(site) === THINKING) this.ask(occurrence);
    else this.postpone(occurrence);
  }

  private deliver(message: Occurrence): void {
    const { site, subject, type, first, second } = message;
    const before = this.standingOf(site);
    this.transport.retire(message);
    this.agenda.recycle(message);
    this.handlers.receive(site, type, first, second);
    this.census.recount(before, this.standingOf(site));
    this.finishEvent(Kind.deliver, site, subject);
  }

  private ask(request: Occurrence): void {
    const { site } = request;
    const before = this.standingOf(site);
    request.time = this.agenda.now;
    this.measures.asked(site, request.time);
    this.serving[site] = request;
    this.handlers.request(site);
    this.census.recount(before, this.standingOf(site));
    this.finishEvent(Kind.request, site, NIL);
  }

  private release(release: Occurrence): void {
    const { site, driven } = release;
    const before = this.standingOf(site);
    this.agenda.recycle(release);
    this.measures.released(this.agenda.now);
    this.handlers.release(site);
    this.census.recount(before, this.standingOf(site));
    this.finishEvent(Kind.release, site, NIL);
    if (this.backlog.size > 0) this.resumeBacklog(site);
    if (!driven) return;
    if (this.warmReleases > 0 && --this.warmReleases === 0) this.measures.endWarmUp(this.agenda.now);
    this.workload!.released(site);
  }

  private standingOf(site: number): number {
    return standingAt(this.rows.slots, site * this.rows.width);
  }

  finishEvent(kind: number, site: number, subject: number): void {
    this.events++;
    this.lastEventTime = this.agenda.now;
    this.recorder?.record(kind, site, subject);
    if (this.census.failures() !== 0) this.watcher.checkCensus();
  }

  postpone(request: Occurrence): void {
    this.postponed++;
    const backlog = this.backlog.get(request.site);
    if (backlog) backlog.push(request);
    else this.backlog.set(request.site, [request]);
  }

  resumeBacklog(site: number): void {
    const backlog = this.backlog.get(site);
    if (!backlog || this.statusOf(site) !== THINKING) return;
    const request = backlog.shift()!;
    this.postponed--;
    if (backlog.length === 0) this.backlog.delete(site);
    request.time = this.now;
    this.agenda.add(request);
  }

  statusOf(site: number): number {
    return this.rows.slots[site * this.rows.width + STATUS];
  }

  createRequest(site: number, hold: Sampler | null, line: number, driven: boolean): Occurrence {
    const request = this.agenda.create(Kind.request, site, line);
    request.hold = hold;
    request.driven = driven;
    request.arrival = NaN;
    return request;
  }

  private scheduleRequest(site: number, time: number, hold: Sampler | null, line: number, driven: boolean): void {
    const request = this.createRequest(site, hold, line, driven);
    request.time = time;
    this.agenda.add(request);
  }

  request(site: number, delay: number, hold: Sampler | null, line: number): void {
    this.scheduleRequest(site, this.agenda.now + delay, hold, line, true);
  }

  arrive(site: number, line: number): void {
    const request = this.createRequest(site, null, line, true);
    request.time = request.arrival = this.agenda.now;
    this.agenda.add(request);
  }

  wake(delay: number): void {
    this.disturbances.scheduleAt(this.now + delay, Kind.alarm, 0, NIL, 0);
  }

  work(site: number, delay: number, subject: number, line: number): void {
    this.disturbances.scheduleAt(this.now + delay, Kind.work, site, subject, line);
  }

  send(from: number, to: number, type: number, first: number, second: number): void {
    this.transport.send(from, to, type, first, second);
  }

  neighbours(site: number): readonly number[] {
    return this.network.neighbours(site);
  }

  pickNeighbour(site: number): number {
    const contacts = this.network.contacts(site);
    const picked = this.chooseNeighbour?.(contacts) ?? contacts[this.neighbourRandom.below(contacts.length)];
    if (contacts.length > 1) this.recorder?.picked(picked);
    return picked;
  }

  /** The request becomes its own release. */
  enter(site: number): void {
    const { now } = this.agenda;
    const request = this.serving[site]!;
    const isWarmUp = this.warmEntries > 0;
    if (isWarmUp && request.driven) this.warmEntries--;
    this.entries++;
    this.measures.entered(site, now, isWarmUp ? null : now - (request.arrival >= 0 ? request.arrival : request.time));
    request.kind = Kind.release;
    request.time = now + (request.hold ?? this.hold).draw();
    this.agenda.add(request);
    if (request.driven) this.workload!.entered?.(site);
  }
}
