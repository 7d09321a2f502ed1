// Drives one simulation: its script or its agenda, any what-if branches, and the limits.
import type { Branch, RunRecipe, SimulationReport } from '../../protocol/simulation';
import { errorAt, FILE_START, formatCount, ScenarioError } from '../../scenario';
import type { Scenario } from '../../scenario';
import { UNMONITORED } from '../monitor';
import type { Monitor } from '../monitor';
import { takeChoice } from './choices';
import { RUN_LIMITS } from './limits';
import { Recorder } from './recorder';
import { adoptState, Script } from './script';
import { Simulation } from './simulation';
import type { WorkloadFactory } from './workload';

/** Roughly how many messages may be sent between two looks at the limits and the monitor. */
const WORK_PER_SLICE = 2 ** 16;

export interface RunOptions {
  /** Keeps a trace, which will hold this recipe. */
  recipe?: RunRecipe;
  branches?: Branch[];
  monitor?: Monitor;
  loopWorkload?: WorkloadFactory;
}

export class Run {
  readonly simulation: Simulation;
  readonly recorder: Recorder | null;
  /** Null while there is more to do. */
  ended: SimulationReport['ended'] | null = null;
  /** Dropped at the first branch. */
  script: Script | null;
  private readonly branches: Branch[];
  private readonly monitor: Monitor;
  private readonly slice: number;
  private lastAdvance = { demand: 0, effort: 0 };

  constructor(scenario: Scenario, options: RunOptions = {}) {
    const { recipe, branches = [], monitor = UNMONITORED, loopWorkload } = options;
    const simulation = (this.simulation = new Simulation(scenario, recipe !== undefined, loopWorkload));
    this.recorder = recipe ? new Recorder(simulation, recipe) : null;
    this.branches = [...branches];
    this.monitor = monitor;
    const isCostly = scenario.topology !== 'complete' || !simulation.timed;
    this.slice = isCostly ? Math.ceil(WORK_PER_SLICE / scenario.sites.length) : WORK_PER_SLICE;
    if (scenario.start) adoptState(simulation, scenario.start);
    simulation.start();
    this.recorder?.begin();
    simulation.watch();
    this.script = scenario.steps && new Script(simulation, scenario.steps);
  }

  /** In nanoseconds. */
  get endTime(): number {
    const { timed, agenda, lastEventTime, idleness } = this.simulation;
    if (this.ended === 'idle') return idleness.since!;
    return this.ended === 'until' && timed ? agenda.deadline : lastEventTime;
  }

  /** Runs until `cursor` events have happened, or to the end. A new link and the greetings on it are not parted. */
  runTo(cursor = Infinity): this {
    while (this.branches.length > 0 && this.branches[0].cursor < cursor) {
      const { cursor: at, choice } = this.branches.shift()!;
      this.advanceTo(at);
      if (this.simulation.events < at || !takeChoice(this.simulation, choice))
        throw new ScenarioError(
          errorAt(FILE_START, 'impossible-step', `The step chosen after event ${at} is no longer possible.`),
        );
      this.script = this.ended = null;
    }
    this.advanceTo(cursor);
    this.ended ??= this.simulation.halted;
    if (this.ended === 'quiet' || this.ended === 'until') this.conclude();
    return this;
  }

  private advanceTo(cursor: number): void {
    const { simulation } = this;
    const stop = Math.min(cursor, RUN_LIMITS.events);
    while (!this.ended && simulation.events < cursor) {
      if (!(this.script ?? simulation).advance(this.slice, stop))
        this.ended = simulation.halted ?? (simulation.due === 0 ? 'quiet' : 'until');
      else if (this.isPastLimit() || !this.monitor(simulation.events, null, `${formatCount(simulation.events)} events`))
        this.ended = 'limit';
    }
  }

  private isPastLimit(): boolean {
    const { requests, census, transport, reactions, network, events, disturbances } = this.simulation;
    const demand = 2 * requests.entries + census.hungry;
    const effort = transport.sent + reactions.timeouts;
    if (demand !== this.lastAdvance.demand) this.lastAdvance = { demand, effort };
    return (
      events >= RUN_LIMITS.events ||
      requests.postponed > RUN_LIMITS.messagesInFlight ||
      disturbances.idleMoves > RUN_LIMITS.idleMoves ||
      effort - this.lastAdvance.effort > Math.max(RUN_LIMITS.fruitlessMessages, 4 * network.size ** 2)
    );
  }

  private conclude(): void {
    const { watcher, census } = this.simulation;
    if (this.ended === 'quiet') watcher.checkCensus(true);
    // An algorithm that reacts to crashes is meant to get past a site that crashed while eating.
    if (this.ended === 'quiet' && !census.countsCrashed) watcher.reportDeadlock();
    this.script?.liveness.conclude();
  }
}
