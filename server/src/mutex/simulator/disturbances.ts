// All that happens to a run besides requests, deliveries and releases: faults, movement and outside work.
import { HUNGRY, NIL, NONE } from '../../protocol/trace';
import type { SiteFault, TimedAction } from '../../scenario';
import { FATHER, TOKEN } from '../algorithms';
import { sitesWhere } from '../properties/census';
import { NS_PER_MS } from '../random';
import { isMessage, Kind } from './agenda';
import type { Occurrence } from './agenda';
import { Mobility } from './mobility';
import type { Simulation } from './simulation';

const FAULT_KINDS = { crash: Kind.crash, recover: Kind.recover, cut: Kind.linkDown, join: Kind.linkUp };

export interface Loss {
  message: Occurrence;
  /** In nanoseconds. */
  time: number;
  receiverWasDown: boolean;
}

export class Disturbances {
  readonly mobility: Mobility | null;
  /** By site, the last loss of a message that was to bring it the token, or to ask for it. */
  readonly losses = new Map<number, Loss>();
  /** How often, in a row, the sites have moved while only a new link could help anyone. */
  idleMoves = 0;
  /** By site, when it last crashed, in nanoseconds. */
  readonly crashTimes = new Map<number, number>();
  /** By crashed site, its timers that fell due. */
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

  schedule(action: Exclude<TimedAction, { kind: 'request' }>, time: number): void {
    if (action.kind === 'lose') {
      const type = this.simulation.algorithm.messages.findIndex(({ name }) => name === action.message);
      return this.scheduleAt(time, Kind.doomNext, 0, type, action.line);
    }
    const fault = this.createFault(action, action.line);
    fault.time = time;
    this.simulation.agenda.add(fault);
  }

  scheduleAt(time: number, kind: number, site: number, subject: number, line: number): void {
    const occurrence = this.simulation.agenda.create(kind, site, line);
    occurrence.subject = subject;
    occurrence.time = time;
    this.simulation.agenda.add(occurrence);
  }

  startMoving(): void {
    this.mobility?.moveTo(0);
    if (this.mobility) this.scheduleAt(this.mobility.interval, Kind.move, 0, NIL, 0);
  }

  perform(occurrence: Occurrence): void {
    const { simulation } = this;
    const { kind, site, subject, line } = occurrence;
    if (isMessage(occurrence)) return this.lose(occurrence);
    if (kind === Kind.request) return simulation.postpone(occurrence);
    if (kind === Kind.release || (kind === Kind.work && simulation.network.crashed[site]))
      return void this.suspended.set(site, [...(this.suspended.get(site) ?? []), occurrence]);
    simulation.agenda.recycle(occurrence);
    if (kind === Kind.crash || kind === Kind.recover) this.setCrashed(site, kind);
    else if (kind === Kind.linkDown || kind === Kind.linkUp) this.setLink(site, subject, kind, line);
    else if (kind === Kind.doomNext) simulation.transport.doomNext(subject, line);
    else if (kind === Kind.alarm) simulation.workload!.woken!();
    else if (kind === Kind.move) this.move(this.mobility!);
    else {
      simulation.workload?.worked?.(site, subject);
      simulation.finishEvent(kind, site, subject);
    }
  }

  private lose(message: Occurrence): void {
    const { simulation } = this;
    simulation.transport.retire(message);
    simulation.transport.traffic.lost++;
    const receiverWasDown = simulation.network.crashed[message.site] === 1;
    this.losses.set(this.beneficiaryOf(message), { message, time: simulation.now, receiverWasDown });
    simulation.finishEvent(Kind.lose, message.site, message.subject);
  }

  /** The hungry site that depends on a message; NIL for mere news. */
  beneficiaryOf({ type, site, first }: Occurrence): number {
    if (type === TOKEN) return site;
    return this.simulation.algorithm.messages[type].asksForToken ? first : NIL;
  }

  private setCrashed(site: number, kind: number): void {
    const { simulation } = this;
    if (simulation.network.crashed[site] === Number(kind === Kind.crash)) return;
    simulation.network.toggleCrashed(site);
    if (kind === Kind.crash) this.crashTimes.set(site, simulation.now);
    else {
      for (const timer of this.suspended.get(site) ?? []) {
        timer.time = simulation.now;
        simulation.agenda.add(timer);
      }
      this.suspended.delete(site);
      simulation.resumeBacklog(site);
      simulation.transport.retryWaiting();
    }
    simulation.finishEvent(kind, site, NIL);
  }

  /** With a line, a fault in the scenario changed the link; with none, movement did. */
  private setLink(a: number, b: number, kind: number, line: number): void {
    const { simulation } = this;
    const { network } = simulation;
    const up = kind === Kind.linkUp;
    if (line !== 0) this.mobility?.cut[up ? 'delete' : 'add'](network.keyOf(a, b));
    if (network.linked(a, b) === up) return;
    network.toggleLink(a, b);
    if (up) simulation.transport.retryWaiting();
    simulation.finishEvent(kind, a, b);
    if (!up || network.crashed[a] || network.crashed[b]) return;
    this.meet(a, b);
    this.meet(b, a);
  }

  private meet(site: number, neighbour: number): void {
    const { simulation } = this;
    if (!simulation.handlers.meet) return;
    if (!simulation.timed) simulation.agenda.now += NS_PER_MS;
    simulation.handlers.meet(site, neighbour);
    simulation.finishEvent(Kind.neighbour, site, neighbour);
  }

  private move(mobility: Mobility): void {
    const { agenda, census, network, now, transport } = this.simulation;
    const hasTimers = agenda.size > census.inFlight - transport.waiting.length;
    this.idleMoves = hasTimers ? 0 : this.idleMoves + 1;
    if (!hasTimers && (census.hungry === 0 || (census.inFlight === 0 && !this.awaitsNeighbour()))) return;
    mobility.moveTo(now);
    for (const [a, b] of mobility.staleLinks(network))
      this.scheduleAt(now, network.linked(a, b) ? Kind.linkDown : Kind.linkUp, a, b, 0);
    this.scheduleAt(now + mobility.interval, Kind.move, 0, NIL, 0);
  }

  /** Whether a hungry orphan would be helped by meeting someone. */
  awaitsNeighbour(): boolean {
    const { simulation } = this;
    if (!simulation.handlers.meet) return false;
    return sitesWhere(simulation.rows, FATHER, NONE).some((site) => simulation.statusOf(site) === HUNGRY);
  }
}
