// The requests that simulate, sweep and check. Each runs off the server's thread, and stops when it is cancelled.
import { LSPErrorCodes, ResponseError } from 'vscode-languageserver/node';
import type { CancellationToken } from 'vscode-languageserver/node';
import { runJob, type RunSupervision } from '../jobs/runs';
import { runSweep } from '../jobs/sweep';
import { CHECK } from '../protocol/check';
import type { CheckParams } from '../protocol/check';
import { JUDGE } from '../protocol/judge';
import type { JudgeParams, JudgeResult } from '../protocol/judge';
import { LIBRARY, type LibraryEntry } from '../protocol/scenario-library';
import { ENABLED_STEPS, RUN_PROGRESS, SIMULATE, STEPS_SCENARIO } from '../protocol/simulation';
import type {
  EnabledStepsParams,
  RunParams,
  RunProgress,
  RunRecipe,
  ScenarioSource,
  SimulateParams,
  SimulateResult,
  StepsScenarioParams,
} from '../protocol/simulation';
import { SWEEP } from '../protocol/sweep';
import type { SweepParams } from '../protocol/sweep';
import { LIBRARY as TEXTS } from '../rules';
import { summaryOf } from '../scenario/editing';
import type { Server } from './feature';
import { filesUsedBy } from './scenario/used-files';

async function cancellable<Result>(
  token: CancellationToken,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const listener = token.onCancellationRequested(() => controller.abort());
  try {
    return await work(controller.signal);
  } catch (error) {
    throw token.isCancellationRequested
      ? new ResponseError(LSPErrorCodes.RequestCancelled, 'The run was stopped.')
      : error;
  } finally {
    listener.dispose();
  }
}

export function simulate(params: SimulateParams, token: CancellationToken): Promise<SimulateResult> {
  return cancellable(token, (signal) => runJob('simulate', params, { signal }));
}

export function judge(params: JudgeParams, token: CancellationToken): Promise<JudgeResult> {
  return cancellable(token, (signal) => runJob('judge', params, { signal }));
}

/** Requests carry the scenario's text, so that a saved trace or an unsaved buffer runs like any file. */
export function registerRuns({ connection, documents }: Server): void {
  function serve<Params extends RunParams & (ScenarioSource | { recipe: RunRecipe })>(
    method: string,
    work: (params: Params, supervision: RunSupervision) => Promise<object>,
  ): void {
    connection.onRequest(method, async (params: Params, token: CancellationToken) => {
      const { runId, uri } = params;
      const source: ScenarioSource = 'recipe' in params ? params.recipe : params;
      const { files, used } = filesUsedBy(source.text, uri, documents);
      source.files ??= files;
      const onProgress: RunSupervision['onProgress'] = (progress) => {
        if (runId !== undefined)
          void connection.sendNotification(RUN_PROGRESS, { runId, ...progress } satisfies RunProgress);
      };
      const answer = await cancellable(token, (signal) => work(params, { signal, onProgress }));
      return Object.keys(used).length === 0 ? answer : { ...answer, used };
    });
  }
  connection.onRequest(LIBRARY, (): LibraryEntry[] =>
    [...TEXTS].map(([name, text]) => ({ name, summary: summaryOf(text), text })),
  );
  serve<SimulateParams>(SIMULATE, (params, supervision) => runJob('simulate', params, supervision));
  serve<EnabledStepsParams>(ENABLED_STEPS, (params, supervision) => runJob('enabledSteps', params, supervision));
  serve<StepsScenarioParams>(STEPS_SCENARIO, (params, supervision) => runJob('stepsScenario', params, supervision));
  serve<SweepParams>(SWEEP, runSweep);
  serve<JudgeParams>(JUDGE, (params, supervision) => runJob('judge', params, supervision));
  serve<CheckParams>(CHECK, (params, supervision) => runJob('check', params, supervision));
}
