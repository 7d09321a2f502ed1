// The facade of the simulator and the checker: a scenario's text in, a result or located problems out.
import type { CheckParams, CheckResult } from '../protocol/check';
import type { JudgeParams, JudgeResult } from '../protocol/judge';
import type {
  EnabledStepsParams,
  EnabledStepsResult,
  Outcome,
  SimulateParams,
  SimulateResult,
  StepsScenarioParams,
  StepsScenarioResult,
} from '../protocol/simulation';
import { analyseScenario, locateErrors, ScenarioError } from '../scenario';
import type { Scenario } from '../scenario';
import { checkScenario } from './checker';
import { judgeScenario } from './judge';
import type { JudgeContext } from './judge';
import type { Monitor } from './monitor';
import { runAsSteps, simulateScenario, stepsEnabledAt } from './simulator';
import type { RunContext } from './simulator';

export type { Monitor } from './monitor';
export { NS_PER_MS, Random, Sampler, scramble } from './random';
export type { RunContext } from './simulator';
export type { Workload, WorkloadFactory, WorkloadHost } from './simulator/workload';
export { csvLine, planSweep, runBatch, SweepTally } from './sweep';
export type { Batch, RunSample, Shard } from './sweep';

export function withScenario<Result>(text: string, work: (scenario: Scenario) => Result): Outcome<Result> {
  const { scenario, problems } = analyseScenario(text);
  if (!scenario) return { ok: false, problems: locateErrors(text, problems) };
  try {
    return { ok: true, ...work(scenario) };
  } catch (error) {
    if (!(error instanceof ScenarioError)) throw error;
    return { ok: false, problems: locateErrors(text, [error.problem]) };
  }
}

export function simulate(params: SimulateParams, context: RunContext = {}): SimulateResult {
  return withScenario(params.text, (scenario) => simulateScenario(scenario, params, params.trace ?? true, context));
}

export function enabledSteps({ recipe, cursor }: EnabledStepsParams, context: RunContext = {}): EnabledStepsResult {
  return withScenario(recipe.text, (scenario) => ({ steps: stepsEnabledAt(scenario, recipe, cursor, context) }));
}

export function stepsScenario({ recipe, cursor }: StepsScenarioParams, context: RunContext = {}): StepsScenarioResult {
  return withScenario(recipe.text, (scenario) => ({ text: runAsSteps(scenario, recipe, cursor, context) }));
}

export function check(params: CheckParams, monitor?: Monitor): CheckResult {
  return withScenario(params.text, (scenario) => checkScenario(scenario, params, monitor));
}

export function judge(params: JudgeParams, context: JudgeContext = {}): JudgeResult {
  return withScenario(params.text, (scenario) => judgeScenario(scenario, context));
}
