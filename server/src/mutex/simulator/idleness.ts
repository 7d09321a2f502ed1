// Ends the run of an algorithm that never falls silent, such as a token ring. Once no request is left, what is
// due is given some rounds to die down. If it does not, the run stops, and those rounds count in no figure.
import { EATING, HUNGRY } from '../../protocol/trace';
import { Traffic } from '../figures/measures';
import type { Simulation } from './simulation';

export class Idleness {
  /** Set whenever the last request or fault may have gone by. */
  isPossible = true;
  /** In nanoseconds; null while there is work. */
  since: number | null = null;
  private readonly traffic: Traffic;
  private roundsLeft = 0;
  private leftInRound = 0;

  constructor(private readonly simulation: Simulation) {
    this.traffic = new Traffic(simulation.algorithm.messages.length);
  }

  /** Call it after a release that no request follows. While more sites are hungry than have ever crashed, a live one is. */
  released(): void {
    const { census, disturbances } = this.simulation;
    if (census.hungry <= disturbances.crashTimes.size) this.isPossible = true;
  }

  /** Call it before each occurrence, while `isPossible`. */
  haltIfEndless(): void {
    if (this.simulation.halted === null && this.isEndless()) this.simulation.halted = 'idle';
  }

  private isEndless(): boolean {
    const { simulation } = this;
    if (this.since === null) {
      if (simulation.agenda.deadline !== Infinity || this.hasWork()) return (this.isPossible = false);
      this.since = simulation.now;
      this.traffic.copy(simulation.transport.traffic);
      // News that is passed on once by each site crosses any network, and comes back, in fewer.
      this.roundsLeft = 2 * simulation.network.size + 8;
      this.leftInRound = simulation.due;
    }
    if (this.leftInRound-- > 0) return false;
    this.leftInRound = simulation.due;
    if (this.roundsLeft-- > 0 || simulation.due === 0) return false;
    simulation.transport.traffic.copy(this.traffic);
    return true;
  }

  private hasWork(): boolean {
    const { census, transport, reactions, guards, disturbances, due } = this.simulation;
    const travelling = census.inFlight - census.heldBack - transport.waiting.length;
    if (due > travelling + reactions.timers + (guards?.retrying.size ?? 0) + Number(disturbances.isMoving)) return true;
    return this.hasBusySite();
  }

  private hasBusySite(): boolean {
    const { census, disturbances, network } = this.simulation;
    const isBusy = (site: number): boolean => (census.standings[site] & (HUNGRY | EATING)) !== 0;
    const busyButDown = [...disturbances.crashTimes.keys()].filter((site) => network.crashed[site] && isBusy(site));
    return census.hungry + census.eating > busyButDown.length;
  }
}
