// Messages that have arrived, but that a `when` guard holds back. On FIFO channels so are those behind them.
import { NIL } from '../../protocol/trace';
import { isMessage, Kind } from './agenda';
import type { Occurrence } from './agenda';
import type { Simulation } from './simulation';

export class Guards {
  /** By receiver, oldest first. */
  private readonly held = new Map<number, Occurrence[]>();
  /** The sites whose messages are about to be looked at again. */
  readonly retrying = new Set<number>();
  private readonly fifo: boolean;

  constructor(private readonly simulation: Simulation) {
    this.fifo = simulation.scenario.channels === 'fifo';
  }

  messages(): Occurrence[] {
    return [...this.held.values()].flat();
  }

  /** A message that is going to be lost needs no guard's leave. */
  admits({ kind, site, type, from, payload }: Occurrence): boolean {
    const { machine, network } = this.simulation;
    return kind === Kind.lose || network.crashed[site] === 1 || machine.accepts(site, type, from, payload);
  }

  /** Keeps a message that has just arrived, if it must wait. */
  detains(message: Occurrence): boolean {
    if (!isMessage(message)) return false;
    const earlier = this.held.get(message.site) ?? [];
    if (!(this.fifo && earlier.some(({ from }) => from === message.from)) && this.admits(message)) return false;
    earlier.push(message);
    this.held.set(message.site, earlier);
    this.simulation.census.heldBack++;
    this.simulation.watcher.checkCensus();
    return true;
  }

  /** False if it was not held. */
  free(message: Occurrence): boolean {
    const messages = this.held.get(message.site) ?? [];
    const index = messages.indexOf(message);
    if (index < 0) return false;
    messages.splice(index, 1);
    if (messages.length === 0) this.held.delete(message.site);
    this.simulation.census.heldBack--;
    return true;
  }

  /** Something has happened at the site that may let a message in. */
  stir(site: number): void {
    const { agenda, census } = this.simulation;
    if (this.retrying.has(site) || !this.firstAdmitted(site)) return;
    this.retrying.add(site);
    census.reactions++;
    agenda.schedule(agenda.now, Kind.retry, site, NIL, 0);
  }

  /** A guard may read `neighbours` or `toward`, so a change in the network may let a message in anywhere. */
  stirAll(): void {
    for (const site of this.held.keys()) this.stir(site);
  }

  retry(site: number): void {
    this.retrying.delete(site);
    this.simulation.census.reactions--;
    const message = this.firstAdmitted(site);
    if (message && this.free(message)) this.simulation.perform(message);
  }

  private firstAdmitted(site: number): Occurrence | undefined {
    const blocked = new Set<number>();
    return this.held.get(site)?.find((message) => {
      if (!blocked.has(message.from) && this.admits(message)) return true;
      if (this.fifo) blocked.add(message.from);
      return false;
    });
  }
}
