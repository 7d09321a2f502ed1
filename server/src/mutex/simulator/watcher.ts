// Watches the properties during a run, and keeps the first failure of each.
import type { PropertyName, Trace, TraceViolation } from '../../protocol/trace';
import type { TraceState } from '../../trace';
import { bitOf } from '../properties/catalogue';
import type { Breach } from '../properties/catalogue';
import { DEADLOCK, MUTUAL_EXCLUSION, TOKEN_COUNT } from '../properties/census';
import { STRUCTURE_CHECKS } from '../properties/structure';
import { ACYCLIC, WaitGraph } from '../properties/wait-graph';
import { NS_PER_MS } from '../random';
import { RUN_LIMITS } from './limits';
import type { Simulation } from './simulation';

export class Watcher {
  readonly violations: TraceViolation[] = [];
  /** The bits of the properties that have failed. */
  private failed = 0;
  private graph: WaitGraph | null = null;

  constructor(private readonly simulation: Simulation) {}

  /** The invariants on → need a trace, and progress needs a `steps` block. */
  watched(traced: boolean): PropertyName[] {
    return this.simulation.algorithm.properties.filter((name) =>
      name === 'progress' ? !this.simulation.timed : traced || bitOf(name) < ACYCLIC,
    );
  }

  isFlooded(): boolean {
    return this.simulation.census.inFlight > RUN_LIMITS.messagesInFlight;
  }

  checkCensus(atEnd = false): void {
    const { census, rows, scenario, disturbances } = this.simulation;
    const failures = census.failures() & ~this.failed;
    if (failures === 0) return;
    for (const failure of [MUTUAL_EXCLUSION, TOKEN_COUNT, DEADLOCK]) {
      if (!(failures & failure)) continue;
      // A new link may yet give a hungry orphan its father.
      if (failure === DEADLOCK && !atEnd && disturbances.awaitsNeighbour()) continue;
      this.report(census.explain(failure, rows, scenario.sites));
    }
  }

  checkStructure({ messages }: Trace, { inFlight, visits }: TraceState): void {
    const { algorithm, network, rows, scenario } = this.simulation;
    if (!algorithm.properties.includes('acyclic')) return;
    const graph = (this.graph ??= new WaitGraph(network.size, rows));
    graph.load();
    for (const id of inFlight) graph.addMessage(messages.type[id], messages.to[id], messages.first[id]);
    graph.finish();
    for (const [bit, find] of STRUCTURE_CHECKS) {
      const breach = this.failed & bit ? null : find({ graph, visits, names: scenario.sites });
      if (breach) this.report(breach);
    }
  }

  report(breach: Breach): void {
    const { events, lastEventTime } = this.simulation;
    this.failed |= bitOf(breach.property);
    this.violations.push({ ...breach, cursor: events, time: lastEventTime / NS_PER_MS });
  }
}
