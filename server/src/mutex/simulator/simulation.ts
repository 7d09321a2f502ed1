// The discrete-event core: it performs one occurrence after another.
import { HUNGRY, NIL, THINKING } from '../../protocol/trace';
import { Machine, RuleFault, STATUS } from '../../rules';
import type { Algorithm, Steps, Value } from '../../rules';
import { refusalOf } from '../../scenario';
import type { Scenario } from '../../scenario';
import { Measures } from '../figures/measures';
import type { Network } from '../network/network';
import { buildNetwork } from '../network/topology';
import type { Point } from '../network/topology';
import { NS_PER_MS, toNanoseconds } from '../random';
import { Agenda, isMessage, Kind } from './agenda';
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
/** In place of an event's kind: the step that each site takes before the first event. */
const START = -1;

export class Simulation {
  readonly algorithm: Algorithm;
  readonly network: Network;
  readonly places: Point[];
  readonly world: SimulatedWorld;
  readonly machine: Machine;
  readonly agenda = new Agenda();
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
  readonly deadline: number;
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
  private observed = NIL;

  constructor(
    readonly scenario: Scenario,
    traced: boolean,
    loopWorkload?: WorkloadFactory,
  ) {
    const { algorithm, holders, expectations } = scenario;
    this.algorithm = algorithm;
    this.timed = scenario.steps === null;
    this.deadline = this.timed ? toNanoseconds(scenario.until) : Infinity;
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
    this.steps = this.machine.steps;
    const tokens = algorithm.tokenHeld ? holders.length : 0;
    const noticesCrashes = algorithm.handles('suspect') || algorithm.handles('timeout');
    this.census = new Census(size, tokens, Math.max(1, tokens), !noticesCrashes);
    this.transport = new Transport(scenario, this.network, this.agenda, this.census);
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
    for (let site = 0; site < network.size && !this.halted; site++) this.runStep(START, site, 0, 0, 0);
    if (!this.timed) return;
    for (const action of scenario.actions)
      if (action.kind === 'request') requests.scheduleWritten(action);
      else disturbances.schedule(action);
    requests.workload?.start();
    disturbances.startMoving();
  }

  /** Performs what is due until `most` occurrences or messages are done, and not beyond event `cursor`. False if nothing more is due. */
  advance(most: number, cursor: number): boolean {
    const { agenda, deadline, timed, guards, idleness, transport } = this;
    const lastMessage = transport.sent + most;
    for (let left = most; left > 0 && this.events < cursor && transport.sent <= lastMessage; left--) {
      if (idleness.isPossible && this.halted === null && idleness.isEndless()) this.halted = 'idle';
      const occurrence = this.halted === null ? agenda.take(deadline) : null;
      if (occurrence === null) return false;
      if (timed) agenda.now = occurrence.time;
      if (guards !== null && isMessage(occurrence) && guards.detains(occurrence)) this.watcher.checkCensus();
      else this.perform(occurrence);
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
    this.transport.retire(message);
    this.agenda.recycle(message);
    const fault = this.runStep(Kind.deliver, site, type, from, payload);
    this.finishEvent(Kind.deliver, site, subject, fault);
  }

  /** A step other than a delivery. `subject` is the event's. */
  react(kind: number, site: number, subject: number): void {
    this.world.serves =
      kind === Kind.neighbour ? NO_REQUEST : kind === Kind.request || this.statusOf(site) === HUNGRY ? site : NIL;
    this.finishEvent(kind, site, subject, this.runStep(kind, site, subject, 0, 0));
  }

  /** Returns the fault in a rule, if there is one. The run is then halted. */
  private runStep(kind: number, site: number, subject: number, from: number, payload: Value): RuleFault | null {
    const { steps } = this;
    try {
      if (kind === Kind.deliver) steps.receive(site, subject, from, payload);
      else if (kind === Kind.request) steps.request(site);
      else if (kind === Kind.release) steps.release(site);
      else this.runRareStep(kind, site, subject);
      this.census.update(site, this.statusOf(site) | (steps.holdsToken(site) ? HOLDING : 0));
      return null;
    } catch (error) {
      return this.halt(error, kind, site);
    }
  }

  private runRareStep(kind: number, site: number, subject: number): void {
    const { steps } = this;
    if (kind === Kind.timeout) steps.timeout(site, subject);
    else if (kind === Kind.suspect) steps.suspect(site, subject);
    else if (kind === Kind.neighbour) steps.meet(site, subject);
    else if (kind === Kind.recover) steps.recover(site);
    else if (!this.scenario.start) steps.start(site);
  }

  private halt(error: unknown, kind: number, site: number): RuleFault | null {
    if (!(error instanceof RuleFault || error instanceof Flood)) throw error;
    const fault = error instanceof RuleFault && error.kind === 'wrong' ? error : null;
    this.halted = fault ? 'fault' : 'limit';
    if (!fault) this.limitReached = error.message || 'Too many messages were in flight.';
    if (fault && kind === START) this.watcher.reportFault(fault, site);
    return fault;
  }

  finishEvent(kind: number, site: number, subject: number, fault: RuleFault | null = null): void {
    this.events++;
    this.lastEventTime = this.agenda.now;
    this.recorder?.record(kind, site, subject);
    if (fault !== null) return this.watcher.reportFault(fault, site);
    this.guards?.stir(site);
    this.watch();
  }

  /** A step that was cut short leaves no state worth judging. */
  watch(): void {
    if (this.halted !== null) return;
    if (this.watcher.invariants.length > 0) this.watcher.checkInvariants();
    if (this.census.failures() !== 0) this.watcher.checkCensus();
  }

  /** In no order. */
  messagesInFlight(): Occurrence[] {
    return this.agenda.messages().concat(this.transport.waiting, this.guards?.messages() ?? []);
  }

  /** Shows the present state to the machine, before it is asked about a property or a relation. */
  observe(): void {
    if (this.observed !== this.events) this.machine.observe(this.messagesInFlight());
    this.observed = this.events;
  }

  statusOf(site: number): number {
    return this.machine.rows[site * this.machine.width + STATUS] as number;
  }

  sitesThatAre(status: number, withCrashed = false): number[] {
    const sites = [...this.scenario.sites.keys()];
    return sites.filter((site) => this.statusOf(site) === status && (withCrashed || !this.network.crashed[site]));
  }
}
