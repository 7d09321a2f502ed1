// A faster way through the commonest long run: a workload on the classic algorithm, with no trace, where every message
// takes the same time and nothing can befall it. Messages then arrive in the order sent, so they wait in a ring, and a
// site has one timer at most. The run is the same, event for event, and its results go into the same Simulation.
import { EATING, THINKING } from '../../protocol/trace';
import type { Scenario } from '../../scenario';
import { REQUEST, STATUS, TOKEN } from '../algorithms';
import type { Effects, Handlers } from '../algorithms';
import { standingAt } from '../properties/census';
import { Kind } from './agenda';
import type { Simulation } from './simulation';
import { SiteTimers } from './site-timers';
import { writtenWorkload } from './workload';
import type { Requester, Workload } from './workload';

/** A loop that is entered often is compiled better than one that is replaced while it runs. */
const BURST = 256;

/** A message in the ring. Its sequence orders it among the timers that are due at the same time. */
enum Cell {
  to,
  type,
  first,
  from,
  sequence,
  count = 8,
}

export function suitsExpress(scenario: Scenario): boolean {
  const { algorithm, mutation, topology, latency, loss, radio, actions, workload, steps, loop } = scenario;
  const isUndisturbed = mutation === null && loss === 0 && radio.speed === 0 && actions.length === 0;
  const isPlain = algorithm === 'naimi-trehel' && topology === 'complete' && latency.kind === 'fixed';
  return isUndisturbed && isPlain && workload !== null && steps === null && !loop;
}

export class Express implements Effects, Requester {
  private now = 0;
  private sequence = 0;
  private sent = 0;
  private delivered = 0;
  private tokensSent = 0;
  private readonly cells: Int32Array;
  private readonly due: Float64Array;
  private readonly mask: number;
  private readonly latency: number;
  private readonly timers: SiteTimers;
  private readonly askedAt: Float64Array;
  private readonly handlers: Handlers;
  private readonly workload: Workload;

  constructor(private readonly simulation: Simulation) {
    const { scenario, algorithm, rows, network, transport } = simulation;
    // A site has one request on its way at most, and there is one token.
    const capacity = 2 ** Math.ceil(Math.log2(network.size + 1));
    this.cells = new Int32Array(Cell.count * capacity);
    this.due = new Float64Array(capacity);
    this.mask = capacity - 1;
    this.latency = transport.latency.draw();
    this.timers = new SiteTimers(network.size);
    this.askedAt = new Float64Array(network.size);
    this.handlers = algorithm.create(rows, this, null);
    this.workload = writtenWorkload(scenario, this)!;
    this.workload.start();
  }

  get isQuiet(): boolean {
    return this.timers.size === 0 && this.sent === this.delivered;
  }

  /** As `Simulation.advance`. */
  advance(most: number, cursor: number): boolean {
    let { events } = this.simulation;
    const stop = Math.min(events + most, cursor);
    for (let goal = events; events === goal && events < stop; events = this.perform(events, goal))
      goal = Math.min(events + BURST, stop) | 0;
    this.publish(events);
    return events === stop;
  }

  /** Returns the number of events so far. It is one long loop because calls here cost a fifth of the speed. */
  private perform(events: number, stop: number): number {
    const { simulation, timers, cells, due, mask, handlers } = this;
    const { census, deadline } = simulation;
    const { slots, width } = simulation.rows;
    const { heap, times, sequences } = timers;
    while (events < stop) {
      const index = this.delivered & mask;
      const at = Cell.count * index;
      let site = heap[0];
      const isTimer =
        timers.size > 0 &&
        (this.delivered === this.sent ||
          times[site] < due[index] ||
          (times[site] === due[index] && sequences[site] < cells[at + Cell.sequence]));
      if (!isTimer && this.delivered === this.sent) break;
      const now = isTimer ? times[site] : due[index];
      if (now > deadline) break;
      this.now = now;
      events++;
      if (!isTimer) site = cells[at + Cell.to];
      const row = site * width;
      const before = standingAt(slots, row);
      let tokensSettled = this.tokensSent;
      if (isTimer) this.fire(site, slots[row + STATUS] === THINKING);
      else {
        this.delivered++;
        tokensSettled += cells[at + Cell.type];
        handlers.receive(site, cells[at + Cell.type], cells[at + Cell.first], 0);
      }
      const after = standingAt(slots, row);
      // Most events only pass a request on, which changes no count.
      if (before === after && tokensSettled === this.tokensSent && this.sent !== this.delivered) continue;
      if (after & ~before & EATING) this.entered(site);
      census.recount(before, after);
      census.tokens += this.tokensSent - tokensSettled;
      census.inFlight = this.sent - this.delivered;
      if (census.failures() === 0) continue;
      this.publish(events);
      simulation.watcher.checkCensus();
    }
    return events;
  }

  private fire(site: number, isRequest: boolean): void {
    this.timers.removeFirst();
    if (isRequest) {
      this.askedAt[site] = this.now;
      return this.handlers.request(site);
    }
    this.handlers.release(site);
    this.workload.released(site);
  }

  private publish(events: number): void {
    const { simulation, sent, tokensSent } = this;
    const { transport, census } = simulation;
    simulation.events = events;
    simulation.lastEventTime = simulation.agenda.now = this.now;
    transport.total = transport.hops = sent;
    transport.byType[REQUEST] = sent - tokensSent;
    transport.byType[TOKEN] = tokensSent;
    census.inFlight = sent - this.delivered;
  }

  /** Ends the run. What is still in flight goes in the agenda, where the report looks for it. */
  finish(): void {
    const { cells, mask } = this;
    const { agenda } = this.simulation;
    for (; this.delivered < this.sent; this.delivered++) {
      const at = Cell.count * (this.delivered & mask);
      const [to, type, first, from] = cells.subarray(at);
      const time = this.due[this.delivered & mask];
      agenda.add(Object.assign(agenda.create(Kind.deliver, to, 0), { type, first, from, time }));
    }
  }

  send(from: number, to: number, type: number, first: number): void {
    const { cells } = this;
    const index = this.sent++ & this.mask;
    const at = Cell.count * index;
    cells[at + Cell.to] = to;
    cells[at + Cell.type] = type;
    cells[at + Cell.first] = first;
    cells[at + Cell.from] = from;
    cells[at + Cell.sequence] = this.sequence++;
    this.due[index] = this.now + this.latency;
    // REQUEST is 0, and TOKEN is 1.
    this.tokensSent += type;
  }

  /** `perform` sees it in the site's status. With nothing here, the handlers stay small enough to be inlined. */
  enter(): void {}

  private entered(site: number): void {
    const { simulation } = this;
    simulation.countEntry(site, this.now - this.askedAt[site]);
    this.request(site, simulation.hold.draw());
  }

  /** Sets the site's timer, which is a release if it is eating. */
  request(site: number, delay: number): void {
    this.timers.times[site] = this.now + delay;
    this.timers.add(site, this.sequence++);
  }

  neighbours(site: number): readonly number[] {
    return this.simulation.neighbours(site);
  }

  pickNeighbour(site: number): number {
    return this.simulation.pickNeighbour(site);
  }
}
