// The one way in which work leaves the main thread, for the language server and the command alike.
import { join } from 'node:path';
import { pool, type Pool } from 'workerpool';
import type { Job, JobTable } from './serve';

export interface Supervision<Progress> {
  /** Asks the job to stop, which it sees as `isStopped()`. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export type ParamsOf<Work> = Work extends (params: infer Params, job: never) => unknown ? Params : never;
export type ResultOf<Work> = Work extends (...inputs: never) => infer Result ? Awaited<Result> : never;
type ProgressOf<Work> = Work extends (params: never, job: Job<infer Progress>) => unknown ? Progress : never;

/** Threads that run the jobs of one `*.worker.ts`. They start when first needed, and one that dies is replaced. */
export class WorkerPool<Jobs extends JobTable> {
  private readonly threads: Pool;

  constructor(worker: string, size = 1, megabytes?: number) {
    this.threads = pool(join(__dirname, `${worker}.worker.js`), {
      maxWorkers: size,
      workerType: 'thread',
      workerTerminateTimeout: 1,
      workerThreadOpts: { resourceLimits: { maxOldGenerationSizeMb: megabytes } },
    });
  }

  /** Fails if the job throws, if its thread runs out of memory, or if the pool is closed. */
  async run<Name extends keyof Jobs & string>(
    name: Name,
    params: ParamsOf<Jobs[Name]>,
    { signal, onProgress }: Supervision<ProgressOf<Jobs[Name]>> = {},
  ): Promise<ResultOf<Jobs[Name]>> {
    // A busy thread reads no messages, but it can read shared memory.
    const stopFlag = new Int32Array(new SharedArrayBuffer(4));
    const stop = (): void => void Atomics.store(stopFlag, 0, 1);
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    try {
      return await this.threads.exec(name, [params, stopFlag], { on: (progress) => onProgress?.(progress) });
    } finally {
      signal?.removeEventListener('abort', stop);
    }
  }

  /** Ends the threads, whatever they are doing. */
  async close(): Promise<void> {
    await this.threads.terminate(true);
  }
}
