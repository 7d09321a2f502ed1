// The requests that simulate, sweep and check. Each runs off the server's thread, and stops when it is cancelled.
import { LSPErrorCodes, ResponseError } from 'vscode-languageserver/node';
import type { CancellationToken, Connection } from 'vscode-languageserver/node';
import { runJob, type RunSupervision } from '../jobs/runs';
import { runSweep } from '../jobs/sweep';
import { CHECK } from '../protocol/check';
import type { CheckParams } from '../protocol/check';
import { JUDGE } from '../protocol/judge';
import type { JudgeParams, JudgeResult } from '../protocol/judge';
import { ENABLED_STEPS, RUN_PROGRESS, SIMULATE, STEPS_SCENARIO } from '../protocol/simulation';
import type {
  EnabledStepsParams,
  RunParams,
  RunProgress,
  SimulateParams,
  SimulateResult,
  StepsScenarioParams,
} from '../protocol/simulation';
import { SWEEP } from '../protocol/sweep';
import type { SweepParams } from '../protocol/sweep';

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
export function registerRuns(connection: Connection): void {
  function serve<Params extends RunParams>(
    method: string,
    work: (params: Params, supervision: RunSupervision) => Promise<unknown>,
  ): void {
    connection.onRequest(method, (params: Params, token: CancellationToken) => {
      const { runId } = params;
      const onProgress: RunSupervision['onProgress'] = (progress) => {
        if (runId !== undefined)
          void connection.sendNotification(RUN_PROGRESS, { runId, ...progress } satisfies RunProgress);
      };
      return cancellable(token, (signal) => work(params, { signal, onProgress }));
    });
  }
  serve<SimulateParams>(SIMULATE, (params, supervision) => runJob('simulate', params, supervision));
  serve<EnabledStepsParams>(ENABLED_STEPS, (params, supervision) => runJob('enabledSteps', params, supervision));
  serve<StepsScenarioParams>(STEPS_SCENARIO, (params, supervision) => runJob('stepsScenario', params, supervision));
  serve<SweepParams>(SWEEP, runSweep);
  serve<JudgeParams>(JUDGE, (params, supervision) => runJob('judge', params, supervision));
  serve<CheckParams>(CHECK, (params, supervision) => runJob('check', params, supervision));
}
