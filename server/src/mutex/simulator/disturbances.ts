// All that happens to a run besides requests, deliveries and releases: faults, movement and outside work.
import { HUNGRY, NIL } from '../../protocol/trace';
import type { SiteFault, TimedAction } from '../../scenario';
import { NS_PER_MS, toNanoseconds } from '../random';
import { isMessage, Kind } from './agenda';
import type { Occurrence } from './agenda';
import { Mobility } from './mobility';
import type { Simulation } from './simulation';

const FAULT_KINDS = {
  crash: Kind.crash,
  recover: Kind.recover,
  cut: Kind.linkDown,
  join: Kind.linkUp,
  suspect: Kind.accuse,
};

export interface Loss {
  message: Occurrence;
  /** In nanoseconds. */
  time: number;
  receiverWasDown: boolean;
}

export class Disturbances {
  readonly mobility: Mobility | null;
  isMoving = false;
  /** The last token to be lost. */
  lostToken: Loss | null = null;
  /** By hungry site, the last loss of a message that served its request. */
  readonly losses = new Map<number, Loss>();
  /** How often, in a row, the sites have moved while only a new link could help anyone. */
  idleMoves = 0;
  /** By site, when it last crashed, in nanoseconds. */
  readonly crashTimes = new Map<number, number>();
  /** By crashed site, its release or its work that fell due. */
  private readonly suspended = new Map<number, Occurrence[]>();

  constructor(private readonly simulation: Simulation) {
    const { scenario, places, timed } = simulation;
    const moves = timed && scenario.topology === 'radio' && scenario.radio.speed > 0;
    this.mobility = moves ? new Mobility(scenario.radio, places, scenario.seed) : null;
  }

  createFault(fault: SiteFault, line: number): Occurrence {
    const occurrence = this.simulation.agenda.create(FAULT_KINDS[fault.kind], fault.site, line);
    occurrence.subject = 'other' in fault ? fault.other : NIL;
    return occurrence;
  }

  schedule(action: Exclude<TimedAction, { kind: 'request' }>): void {
    const { agenda, algorithm } = this.simulation;
    const time = toNanoseconds(action.time);
    if (action.kind === 'lose') {
      const names = algorithm.messages.map(({ name }) => name);
      const type = names.includes(action.message)
        ? names.indexOf(action.message)
        : names.findIndex((name) => name.toLowerCase() === action.message.toLowerCase());
      agenda.schedule(time, Kind.doomNext, 0, type, action.line);
    } else agenda.add(Object.assign(this.createFault(action, action.line), { time }));
  }

  startMoving(): void {
    if (!this.mobility) return;
    this.mobility.moveTo(0);
    this.simulation.agenda.schedule(this.mobility.interval, Kind.move, 0, NIL, 0);
    this.isMoving = true;
  }

  perform(occurrence: Occurrence): void {
    const { simulation } = this;
    const { kind, site } = occurrence;
    simulation.idleness.isPossible = true;
    if (isMessage(occurrence)) this.lose(occurrence);
    else if (kind === Kind.request) simulation.requests.postpone(occurrence);
    else if (kind === Kind.timeout || kind === Kind.suspect) simulation.reactions.perform(occurrence);
    else if (kind === Kind.release || (kind === Kind.work && simulation.network.crashed[site]))
      this.suspended.set(site, [...(this.suspended.get(site) ?? []), occurrence]);
    else this.performOnce(occurrence);
    // Some of these leave no event, and yet were the last thing that could have helped a hungry site.
    if (!simulation.halted) simulation.watcher.checkCensus();
  }

  private performOnce(occurrence: Occurrence): void {
    const { simulation } = this;
    const { kind, site, subject, line } = occurrence;
    simulation.agenda.recycle(occurrence);
    if (kind === Kind.crash || kind === Kind.recover) this.setCrashed(site, kind);
    else if (kind === Kind.linkDown || kind === Kind.linkUp) this.setLink(site, subject, kind, line);
    else if (kind === Kind.doomNext) simulation.transport.doomNext(subject, line);
    else if (kind === Kind.accuse) simulation.reactions.suspect(site, subject);
    else if (kind === Kind.retry) simulation.guards!.retry(site);
    else if (kind === Kind.alarm) simulation.requests.workload!.woken!();
    else if (kind === Kind.move) this.move(this.mobility!);
    else {
      simulation.requests.workload?.worked?.(site, subject);
      simulation.finishEvent(kind, site, subject);
    }
  }

  private lose(message: Occurrence): void {
    const { simulation } = this;
    simulation.transport.retire(message);
    simulation.transport.traffic.lost++;
    const receiverWasDown = simulation.network.crashed[message.site] === 1;
    const loss = { message, time: simulation.now, receiverWasDown };
    if (message.requester !== NIL && simulation.statusOf(message.requester) === HUNGRY)
      this.losses.set(message.requester, loss);
    if (simulation.algorithm.messages[message.type].carriesToken) this.lostToken = loss;
    simulation.finishEvent(Kind.lose, message.site, message.subject);
  }

  private setCrashed(site: number, kind: number): void {
    const { simulation } = this;
    const { network, census, reactions, agenda, now } = simulation;
    if (network.crashed[site] === Number(kind === Kind.crash)) return;
    network.toggleCrashed(site);
    census.setDown(site, kind === Kind.crash);
    simulation.guards?.stirAll();
    if (kind === Kind.crash) {
      this.crashTimes.set(site, now);
      reactions.crashed(site);
      simulation.requests.crashed(site);
      return simulation.finishEvent(kind, site, NIL);
    }
    for (const occurrence of this.suspended.get(site) ?? []) agenda.add(Object.assign(occurrence, { time: now }));
    this.suspended.delete(site);
    reactions.recovered(site);
    simulation.requests.recovered(site);
    simulation.requests.resumeBacklog(site);
    simulation.transport.retryWaiting();
    simulation.react(kind, site, NIL);
  }

  /** With a line, a fault in the scenario changed the link; with none, movement did. */
  private setLink(a: number, b: number, kind: number, line: number): void {
    const { simulation } = this;
    const { network } = simulation;
    const up = kind === Kind.linkUp;
    if (line !== 0) this.mobility?.cut[up ? 'delete' : 'add'](network.keyOf(a, b));
    if (network.linked(a, b) === up) return;
    network.toggleLink(a, b);
    simulation.guards?.stirAll();
    if (up) simulation.transport.retryWaiting();
    simulation.finishEvent(kind, a, b);
    if (!up || network.crashed[a] || network.crashed[b]) return;
    this.meet(a, b);
    this.meet(b, a);
  }

  private meet(site: number, neighbour: number): void {
    const { simulation } = this;
    if (!simulation.algorithm.handles('meet') || simulation.halted) return;
    if (!simulation.timed) simulation.agenda.now += NS_PER_MS;
    simulation.react(Kind.neighbour, site, neighbour);
  }

  private move(mobility: Mobility): void {
    const { agenda, census, network, now, transport, due } = this.simulation;
    const hasTimers = due > census.inFlight - census.heldBack - transport.waiting.length;
    this.idleMoves = hasTimers ? 0 : this.idleMoves + 1;
    this.isMoving = hasTimers || (census.hungry > 0 && (census.inFlight > census.heldBack || this.awaitsNeighbour()));
    if (!this.isMoving) return;
    mobility.moveTo(now);
    for (const [a, b] of mobility.staleLinks(network))
      agenda.schedule(now, network.linked(a, b) ? Kind.linkDown : Kind.linkUp, a, b, 0);
    agenda.schedule(now + mobility.interval, Kind.move, 0, NIL, 0);
  }

  /** Whether a hungry site has had nobody to ask so far, and may be helped by meeting someone. */
  awaitsNeighbour(): boolean {
    const { algorithm, census, reached } = this.simulation;
    if (!algorithm.handles('meet')) return false;
    return census.standings.some(
      (standing, site) => standing & HUNGRY && reached[site] === NIL && !this.losses.has(site),
    );
  }
}
