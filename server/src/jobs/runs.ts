// Runs the scenario jobs in threads.
import { type ParamsOf, type ResultOf, type Supervision, WorkerPool } from './pool';
import type { JOBS } from './scenario-jobs';
import type { Job } from './serve';

interface Progress {
  done: number;
  total: number | null;
  message: string;
}

export type RunJob = Job<Progress>;
export type RunSupervision = Supervision<Progress>;
type Jobs = {
  [Name in keyof typeof JOBS]: (params: ParamsOf<(typeof JOBS)[Name]>, job: RunJob) => ResultOf<(typeof JOBS)[Name]>;
};
export type RunPool = WorkerPool<Jobs>;

/** Lends `work` threads of its own, whose memory goes when it is done. The signal ends them at once. */
export async function withThreads<Result>(
  size: number,
  signal: AbortSignal | undefined,
  work: (threads: RunPool) => Promise<Result>,
  heapMegabytes?: number,
): Promise<Result> {
  signal?.throwIfAborted();
  const threads: RunPool = new WorkerPool('scenarios', size, heapMegabytes);
  const close = (): void => void threads.close();
  signal?.addEventListener('abort', close);
  try {
    return await work(threads);
  } finally {
    signal?.removeEventListener('abort', close);
    close();
  }
}

/** A stopped check still answers, with what it knows so far. Other jobs fail. */
export function runJob<Name extends keyof Jobs>(
  name: Name,
  params: ParamsOf<Jobs[Name]>,
  supervision: RunSupervision = {},
): Promise<ResultOf<Jobs[Name]>> {
  const signal = name === 'check' ? undefined : supervision.signal;
  return withThreads(1, signal, (threads) => threads.run(name, params, supervision as never));
}
