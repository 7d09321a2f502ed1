// One run of a scenario, and what can be asked about it.
import type { EnabledStep, RunRecipe, SimulationReport } from '../../protocol/simulation';
import type { Trace } from '../../protocol/trace';
import { analyseScenario, errorAt, FILE_START, formatCount, ScenarioError } from '../../scenario';
import type { Scenario } from '../../scenario';
import { stepsScenario } from '../step-text';
import { enabledSteps } from './choices';
import { reportOf } from './report';
import { Run } from './run';
import type { RunOptions } from './run';
import { recordedSteps } from './trace-steps';

export type RunContext = Pick<RunOptions, 'monitor' | 'loopWorkload'>;

const MOVEMENT_NOTE =
  "# The sites moved in this run. Here they stay at their first places, and 'cut' and 'join' stand for the movement.\n";

function startRun(
  scenario: Scenario,
  { text, files = {}, seed, branches }: RunRecipe,
  traced: boolean,
  context: RunOptions,
): Run {
  if (scenario.loop && !scenario.steps && !context.loopWorkload)
    throw new ScenarioError(errorAt(scenario.loop.span, 'loop', 'A loop block cannot be run here.'));
  const recipe = {
    text,
    ...(Object.keys(files).length > 0 && { files }),
    ...(seed !== undefined && { seed }),
    ...(branches && { branches }),
  };
  return new Run(
    { ...scenario, seed: seed ?? scenario.seed },
    { ...context, branches, recipe: traced ? recipe : undefined },
  );
}

export function simulateScenario(
  scenario: Scenario,
  recipe: RunRecipe,
  wantsTrace: boolean,
  context: RunContext,
): { report: SimulationReport; trace: Trace | null } {
  const run = startRun(scenario, recipe, wantsTrace, context).runTo();
  const loop = run.simulation.requests.workload?.finish?.();
  const report = reportOf(run, loop?.report ?? null);
  const trace = wantsTrace ? run.recorder!.finish(report, run.script?.liveness.cycleStart ?? null) : null;
  return { report, trace: trace && { ...trace, loop: loop?.trace ?? null } };
}

export function stepsEnabledAt(
  scenario: Scenario,
  recipe: RunRecipe,
  cursor: number,
  context: RunContext,
): EnabledStep[] {
  return enabledSteps(startRun(scenario, recipe, false, context).runTo(cursor).simulation);
}

export function runAsSteps(
  scenario: Scenario,
  recipe: RunRecipe,
  cursor: number | undefined,
  context: RunContext,
): string {
  const run = startRun(scenario, recipe, true, context).runTo(cursor);
  const { recorder, simulation } = run;
  if (recorder!.trace.truncated) {
    const message = `This run is too long to save as steps. Save it up to one of its first ${formatCount(recorder!.trace.events.time.length)} events, or shorten it with 'until'.`;
    throw new ScenarioError(errorAt(FILE_START, 'limit', message));
  }
  const { steps, cycleStart } = recordedSteps(
    recorder!,
    scenario,
    run.ended ? (run.script?.liveness.cycleStart ?? null) : null,
  );
  const text = stepsScenario(simulation.scenario, steps, cycleStart, [], scenario.start);
  // As steps, the run has every property watched, and so may break more of them.
  const { violations } = replaySteps(scenario, text, false).report;
  const broken = violations.map(({ property }) => property);
  const note = simulation.disturbances.mobility ? MOVEMENT_NOTE : '';
  return note + stepsScenario(simulation.scenario, steps, cycleStart, broken, scenario.start);
}

/** Runs what `stepsScenario` wrote of a scenario. It keeps that scenario's algorithm, so faults cite the user's own lines. */
export function replaySteps(
  { algorithm }: Scenario,
  text: string,
  wantsTrace = true,
): { report: SimulationReport; trace: Trace | null } {
  const { scenario, problems } = analyseScenario(text, {}, algorithm);
  if (scenario) return simulateScenario(scenario, { text }, wantsTrace, {});
  const { message } = problems.find(({ severity }) => severity === 'error')!;
  throw new ScenarioError(errorAt(FILE_START, 'limit', `This run cannot be saved as steps. ${message}`));
}
