// The facade of the simulator and the checker: a scenario's text in, a result or located problems out.
import type { CheckParams, CheckResult } from '../protocol/check';
import type { JudgeParams, JudgeResult } from '../protocol/judge';
import type {
  EnabledStepsParams,
  EnabledStepsResult,
  Outcome,
  ScenarioSource,
  SimulateParams,
  SimulateResult,
  StepsScenarioParams,
  StepsScenarioResult,
} from '../protocol/simulation';
import { analyseScenario, definesOnly, locateErrors, ScenarioError, submittedAlgorithm } from '../scenario';
import type { Scenario, ScenarioAnalysis } from '../scenario';
import { checkScenario } from './checker';
import { judgeScenario } from './judge';
import type { JudgeContext } from './judge';
import type { Monitor } from './monitor';
import { promelaOf } from './promela';
import type { PromelaModel } from './promela';
import { runAsSteps, simulateScenario, stepsEnabledAt } from './simulator';
import type { RunContext } from './simulator';

export type { Monitor } from './monitor';
export { NS_PER_MS, Random, Sampler, scramble } from './random';
export type { RunContext } from './simulator';
export type { Workload, WorkloadFactory, WorkloadHost } from './simulator/workload';
export { csvLine, planSweep, runBatch, SweepTally } from './sweep';
export type { Batch, RunSample, Shard } from './sweep';

/** The batches of a sweep arrive one by one, and must not each compile the rules again. */
let last: { key: string; analysis: ScenarioAnalysis } | undefined;

function analysisOf({ text, files }: ScenarioSource): ScenarioAnalysis {
  const key = JSON.stringify(files ?? {}) + text;
  if (last?.key !== key) last = { key, analysis: analyseScenario(text, files) };
  return last.analysis;
}

export function withScenario<Result>(source: ScenarioSource, work: (scenario: Scenario) => Result): Outcome<Result> {
  return withAnalysis(analysisOf(source), work);
}

function withAnalysis<Result>(
  { scenario, problems, syntax: { text } }: ScenarioAnalysis,
  work: (scenario: Scenario) => Result,
): Outcome<Result> {
  if (!scenario) return { ok: false, problems: locateErrors(text, problems) };
  try {
    return { ok: true, ...work(scenario) };
  } catch (error) {
    if (!(error instanceof ScenarioError)) throw error;
    return { ok: false, problems: locateErrors(text, [error.problem]) };
  }
}

export function simulate(params: SimulateParams, context: RunContext = {}): SimulateResult {
  return withScenario(params, (scenario) => simulateScenario(scenario, params, params.trace ?? true, context));
}

export function enabledSteps({ recipe, cursor }: EnabledStepsParams, context: RunContext = {}): EnabledStepsResult {
  return withScenario(recipe, (scenario) => ({ steps: stepsEnabledAt(scenario, recipe, cursor, context) }));
}

export function stepsScenario({ recipe, cursor }: StepsScenarioParams, context: RunContext = {}): StepsScenarioResult {
  return withScenario(recipe, (scenario) => ({ text: runAsSteps(scenario, recipe, cursor, context) }));
}

export function check(params: CheckParams, monitor?: Monitor): CheckResult {
  return withScenario(params, (scenario) => checkScenario(scenario, params, monitor));
}

export function exportPromela(params: CheckParams): Outcome<PromelaModel> {
  return withScenario(params, (scenario) => promelaOf(scenario, params));
}

export function judge(params: JudgeParams, context: JudgeContext = {}): JudgeResult {
  if (definesOnly(analysisOf(params).syntax)) return definitionsJudged(analysisOf(params));
  return withScenario(params, (scenario) => judgeScenario(scenario, context));
}

export interface Submission extends ScenarioSource {
  name: string;
}

/** Judges the scenario with the submission's algorithm in place of its own. `unfit` says why that has none to run. */
export function judgeSubmission(
  { text, files }: ScenarioSource,
  submission: Submission,
  context: JudgeContext,
): JudgeResult | { unfit: string } {
  let algorithm;
  try {
    algorithm = submittedAlgorithm(submission, submission.name);
  } catch (error) {
    if (error instanceof ScenarioError) return { unfit: error.message };
    throw error;
  }
  return withAnalysis(analyseScenario(text, files, algorithm), (scenario) => judgeScenario(scenario, context));
}

function definitionsJudged({ problems, syntax }: ScenarioAnalysis): JudgeResult {
  const errors = locateErrors(
    syntax.text,
    problems.filter(({ code }) => !code.startsWith('missing-')),
  );
  if (errors.length > 0) return { ok: false, problems: errors };
  return { ok: true, expectations: [], undecided: [], violations: [], incomplete: null, skipped: true };
}
