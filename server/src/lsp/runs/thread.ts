// A worker thread for long jobs. It knows nothing of LSP, so the command line uses it too.
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { FromThread, JobName, JobParams, JobResult, Progress } from './jobs';

export interface Supervision {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export class RunThread {
  private readonly stopFlag = new Int32Array(new SharedArrayBuffer(4));
  private readonly worker = new Worker(join(__dirname, 'run.worker.js'), { workerData: this.stopFlag });

  /** One job at a time. It fails if the thread is closed, throws or runs out of memory. */
  run<Name extends JobName>(
    name: Name,
    params: JobParams<Name>,
    onProgress?: Supervision['onProgress'],
  ): Promise<JobResult<Name>> {
    const { worker } = this;
    return new Promise((resolve, reject) => {
      const onExit = (): void => reject(new Error('The run was stopped.'));
      const onMessage = (message: FromThread): void => {
        if ('progress' in message) return onProgress?.(message.progress);
        worker.off('message', onMessage).off('error', reject).off('exit', onExit);
        resolve(message.result as JobResult<Name>);
      };
      worker.on('message', onMessage).on('error', reject).on('exit', onExit);
      worker.postMessage({ name, params });
    });
  }

  /** Asks the job to return what it has. */
  interrupt(): void {
    Atomics.store(this.stopFlag, 0, 1);
  }

  close(): void {
    void this.worker.terminate();
  }
}

/** Runs one job on a thread of its own, whose memory goes when it is done. A stopped check still answers; the rest fail. */
export async function runJob<Name extends JobName>(
  name: Name,
  params: JobParams<Name>,
  { signal, onProgress }: Supervision = {},
): Promise<JobResult<Name>> {
  const thread = new RunThread();
  const stop = (): void => (name === 'check' ? thread.interrupt() : thread.close());
  signal?.addEventListener('abort', stop);
  try {
    const result = thread.run(name, params, onProgress);
    if (signal?.aborted) stop();
    return await result;
  } finally {
    signal?.removeEventListener('abort', stop);
    thread.close();
  }
}
