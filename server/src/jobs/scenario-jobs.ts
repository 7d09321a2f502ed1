// Simulations, sweeps and checks. The command line does the short ones on its own thread.
import { totalmem } from 'node:os';
import { loopWorkload } from '../bridge';
import { check, enabledSteps, judge, judgeSubmission, runBatch, simulate, stepsScenario, withScenario } from '../mutex';
import type { Batch, Monitor, RunContext, Submission } from '../mutex';
import type { CheckParams } from '../protocol/check';
import type { JudgeParams } from '../protocol/judge';
import type { EnabledStepsParams, ScenarioSource, SimulateParams, StepsScenarioParams } from '../protocol/simulation';

const MOST_SEARCH_BYTES = 4 * 2 ** 30;

/** A search that outgrew the machine would take the whole process with it, so it stops well short. */
function searchMegabytes(): number {
  return Math.min(MOST_SEARCH_BYTES, totalmem() / 4, (process.constrainedMemory() || Infinity) / 2) / 2 ** 20;
}

function contextOf(monitor: Monitor): RunContext {
  return { monitor, loopWorkload };
}

export interface TestCase {
  scenario: ScenarioSource;
  submission?: Submission;
  megabytes: number;
}

export const JOBS = {
  simulate: (params: SimulateParams, monitor: Monitor) => simulate(params, contextOf(monitor)),
  enabledSteps: (params: EnabledStepsParams, monitor: Monitor) => enabledSteps(params, contextOf(monitor)),
  stepsScenario: (params: StepsScenarioParams, monitor: Monitor) => stepsScenario(params, contextOf(monitor)),
  check: (params: CheckParams, monitor: Monitor) =>
    check({ ...params, maxMegabytes: params.maxMegabytes ?? searchMegabytes() }, monitor),
  judge: (params: JudgeParams, monitor: Monitor) =>
    judge(params, { ...contextOf(monitor), maxMegabytes: searchMegabytes() }),
  test: ({ scenario, submission, megabytes }: TestCase, monitor: Monitor) => {
    const context = { ...contextOf(monitor), maxMegabytes: Math.min(megabytes, searchMegabytes()) };
    return submission ? judgeSubmission(scenario, submission, context) : judge(scenario, context);
  },
  batch: ({ batch, ...source }: ScenarioSource & { batch: Batch }, monitor: Monitor) =>
    withScenario(source, (scenario) => ({ samples: runBatch(scenario, batch, contextOf(monitor)) })),
};
