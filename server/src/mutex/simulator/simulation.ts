// The discrete-event core: it performs one occurrence after another.
import { HUNGRY, NIL, THINKING } from '../../protocol/trace';
import { Machine, readsFlight, RuleFault, STATUS } from '../../rules';
import type { Algorithm, Steps, Value } from '../../rules';
import { refusalOf } from '../../scenario';
import type { Scenario } from '../../scenario';
import { Measures } from '../figures/measures';
import type { Network } from '../network/network';
import { buildNetwork } from '../network/topology';
import type { Point } from '../network/topology';
import { NS_PER_MS, toNanoseconds } from '../random';
import { Agenda, Kind } from './agenda';
import type { Occurrence } from './agenda';
import { Census, HOLDING } from './census';
import { Disturbances } from './disturbances';
import { Guards } from './guards';
import { Idleness } from './idleness';
import { Reactions } from './reactions';
import type { Recorder } from './recorder';
import { Requests } from './requests';
import { Flood, Transport } from './transport';
import { propertiesToWatch, Watcher } from './watcher';
import type { WorkloadFactory } from './workload';
import { NO_REQUEST, SimulatedWorld } from './world';

const ENTRIES_LISTED = 1000;

export class Simulation {
  readonly algorithm: Algorithm;
  readonly network: Network;
  readonly places: Point[];
  readonly world: SimulatedWorld;
  readonly machine: Machine;
  readonly agenda: Agenda;
  readonly census: Census;
  readonly transport: Transport;
  readonly disturbances: Disturbances;
  readonly reactions: Reactions;
  readonly guards: Guards | null;
  readonly watcher: Watcher;
  readonly measures: Measures;
  readonly requests: Requests;
  readonly idleness: Idleness;
  /** False for a `steps` scenario, where event k happens at k ms. */
  readonly timed: boolean;
  /** By hungry site, the last site to receive a message that serves its request; or NIL. */
  readonly reached: Int32Array;
  recorder: Recorder | null = null;
  events = 0;
  lastEventTime = 0;
  /** Why it cannot go on, whatever is due. */
  halted: 'fault' | 'limit' | 'idle' | null = null;
  /** What a rule outgrew, if that halted it. */
  limitReached: string | null = null;
  private readonly steps: Steps;
  private readonly rows: Value[];
  private readonly width: number;
  private readonly showsFlight: boolean;
  /** Whether anything but the census may have to hear of each event. */
  private isFollowed = true;
  private observed = NIL;

  constructor(
    readonly scenario: Scenario,
    traced: boolean,
    loopWorkload?: WorkloadFactory,
  ) {
    const { algorithm, holders, expectations } = scenario;
    this.algorithm = algorithm;
    this.timed = scenario.steps === null;
    this.agenda = new Agenda(this.timed ? toNanoseconds(scenario.until) : Infinity);
    ({ network: this.network, places: this.places } = buildNetwork(scenario));
    const { size } = this.network;
    this.world = new SimulatedWorld(this);
    try {
      this.machine = new Machine(algorithm, this.world, {
        properties: propertiesToWatch(algorithm, this.timed, traced),
        traced,
      });
    } catch (error) {
      throw error instanceof RuleFault ? refusalOf(scenario, error) : error;
    }
    ({ steps: this.steps, rows: this.rows, width: this.width } = this.machine);
    this.showsFlight = readsFlight(this.machine.program);
    const tokens = algorithm.tokenHeld ? holders.length : 0;
    const noticesCrashes = algorithm.handles('suspect') || algorithm.handles('timeout');
    this.census = new Census(size, tokens, Math.max(1, tokens), !noticesCrashes);
    this.transport = new Transport(scenario, this.network, this.agenda, this.census, traced);
    this.disturbances = new Disturbances(this);
    this.reactions = new Reactions(this);
    this.guards = algorithm.guarded ? new Guards(this) : null;
    this.watcher = new Watcher(this, traced);
    this.idleness = new Idleness(this);
    this.reached = new Int32Array(size).fill(NIL);
    const entriesListed = expectations.reduce(
      (most, expected) => (expected.kind === 'order' ? Math.max(most, expected.sites.length + 1) : most),
      ENTRIES_LISTED,
    );
    this.measures = new Measures(size, entriesListed, this.transport.traffic);
    this.requests = new Requests(this, loopWorkload);
  }

  get now(): number {
    return this.agenda.now;
  }

  /** How many occurrences are still to come. */
  get due(): number {
    return this.agenda.size - this.reactions.calledOff;
  }

  /** Each site takes its first step, unless the scenario gives the state to start from. */
  start(): void {
    const { scenario, network, requests, disturbances } = this;
    for (let site = 0; site < network.size && !this.halted; site++) this.startSite(site);
    if (!this.timed) return;
    for (const action of scenario.actions)
      if (action.kind === 'request') requests.scheduleWritten(action);
      else disturbances.schedule(action);
    requests.workload?.start();
    disturbances.startMoving();
  }

  /** Performs what is due until `most` occurrences or messages are done, and not beyond event `cursor`. False if nothing more is due. */
  advance(most: number, cursor: number): boolean {
    const { agenda, guards, idleness, transport, network, timed } = this;
    const lastMessage = transport.sent + most;
    const isPlain = timed && guards === null;
    for (let left = most; left > 0 && this.events < cursor && transport.sent <= lastMessage; left--) {
      if (idleness.isPossible) idleness.haltIfEndless();
      const occurrence = this.halted === null ? agenda.take() : null;
      if (occurrence === null) return false;
      if (timed) agenda.now = occurrence.time;
      if (occurrence.kind === Kind.deliver && isPlain && network.crashes === 0) this.deliver(occurrence);
      else if (guards === null || !guards.detains(occurrence)) this.perform(occurrence);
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
    else if (kind === Kind.release) this.requests.release(occurrence);
    else if (this.statusOf(site) === THINKING) this.requests.ask(occurrence);
    else this.requests.postpone(occurrence);
  }

  private deliver(message: Occurrence): void {
    const { site, subject, type, from, payload, requester } = message;
    const isAwaited = requester !== NIL && (this.census.standings[requester] & HUNGRY) !== 0;
    if (isAwaited) this.reached[requester] = site;
    this.world.serves = isAwaited ? requester : NIL;
    this.transport.line = message.line;
    this.transport.retire(message);
    this.agenda.recycle(message);
    try {
      this.steps.receive(site, type, from, payload);
      this.recount(site);
    } catch (error) {
      return this.abandonStep(error, Kind.deliver, site, subject);
    }
    this.finishEvent(Kind.deliver, site, subject);
  }

  /** A step other than a delivery. `subject` is the event's. */
  react(kind: number, site: number, subject: number): void {
    try {
      if (kind === Kind.request) {
        this.world.serves = site;
        this.steps.request(site);
      } else if (kind === Kind.release) {
        this.world.serves = NIL;
        this.steps.release(site);
      } else this.runRareStep(kind, site, subject);
      this.recount(site);
    } catch (error) {
      return this.abandonStep(error, kind, site, subject);
    }
    this.finishEvent(kind, site, subject);
  }

  private runRareStep(kind: number, site: number, subject: number): void {
    const { steps } = this;
    this.world.serves = kind === Kind.neighbour ? NO_REQUEST : this.statusOf(site) === HUNGRY ? site : NIL;
    if (kind === Kind.timeout) steps.timeout(site, subject);
    else if (kind === Kind.suspect) steps.suspect(site, subject);
    else if (kind === Kind.neighbour) steps.meet(site, subject);
    else steps.recover(site);
  }

  private startSite(site: number): void {
    try {
      if (!this.scenario.start) this.steps.start(site);
      this.recount(site);
    } catch (error) {
      this.watcher.reportFault(this.halt(error), site);
    }
  }

  private recount(site: number): void {
    const standing = this.statusOf(site) | (this.steps.holdsToken(site) ? HOLDING : 0);
    if (standing !== this.census.standings[site]) this.census.update(site, standing);
  }

  private abandonStep(error: unknown, kind: number, site: number, subject: number): void {
    const fault = this.halt(error);
    this.finishEvent(kind, site, subject);
    this.watcher.reportFault(fault, site);
  }

  /** Returns the error if it is a fault in a rule, and null if it is a limit. */
  private halt(error: unknown): RuleFault | null {
    if (!(error instanceof RuleFault || error instanceof Flood)) throw error;
    const fault = error instanceof RuleFault && error.kind === 'wrong' ? error : null;
    this.halted = fault ? 'fault' : 'limit';
    if (!fault) this.limitReached = error.message || 'Too many messages were in flight.';
    return fault;
  }

  finishEvent(kind: number, site: number, subject: number): void {
    this.events++;
    this.lastEventTime = this.agenda.now;
    if (this.isFollowed || this.census.mayFail()) this.follow(kind, site, subject);
  }

  private follow(kind: number, site: number, subject: number): void {
    this.recorder?.record(kind, site, subject);
    if (this.halted === null) this.guards?.stir(site);
    this.watch();
    this.isFollowed = this.recorder !== null || this.guards !== null || this.watcher.invariants.length > 0;
  }

  /** A step that was cut short leaves no state worth judging. */
  watch(): void {
    if (this.halted !== null) return;
    if (this.watcher.invariants.length > 0) this.watcher.checkInvariants();
    this.watcher.checkCensus();
  }

  /** In no order. */
  messagesInFlight(): Occurrence[] {
    return this.agenda.messages().concat(this.transport.waiting, this.guards?.messages() ?? []);
  }

  /** Shows the present state to the machine, before it is asked about a property or a relation. */
  observe(): void {
    if (this.observed !== this.events) this.machine.observe(this.showsFlight ? this.messagesInFlight() : []);
    this.observed = this.events;
  }

  statusOf(site: number): number {
    return this.rows[site * this.width + STATUS] as number;
  }

  sitesThatAre(status: number, withCrashed = false): number[] {
    const sites = [...this.scenario.sites.keys()];
    return sites.filter((site) => this.statusOf(site) === status && (withCrashed || !this.network.crashed[site]));
  }
}
