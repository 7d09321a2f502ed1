// The worker's side of a `WorkerPool`.
import { worker, workerEmit } from 'workerpool';

const MS_BETWEEN_REPORTS = 100;

/** A running job's link to whoever started it. */
export interface Job<Progress> {
  isStopped(): boolean;
  /** May be called often: `describe` runs, and is passed on, at most ten times a second unless it `isUrgent`. */
  report(describe: () => Progress, isUrgent?: boolean): void;
}

export type JobTable = Record<string, (params: never, job: never) => unknown>;

/** The first use of `performance` would load a module in each new thread. */
const now = (): number => process.uptime() * 1000;

export function serveJobs(jobs: JobTable): void {
  const methods = Object.entries(jobs).map(([name, work]) => [
    name,
    (params: never, stopFlag: Int32Array) => work(params, jobWith(stopFlag) as never),
  ]);
  worker(Object.fromEntries(methods));
}

function jobWith(stopFlag: Int32Array): Job<unknown> {
  let nextReport = now() + MS_BETWEEN_REPORTS;
  return {
    isStopped: () => Atomics.load(stopFlag, 0) !== 0,
    report(describe, isUrgent) {
      if (!isUrgent && now() < nextReport) return;
      workerEmit(describe());
      nextReport = now() + MS_BETWEEN_REPORTS;
    },
  };
}
