import { parentPort, workerData } from 'node:worker_threads';
import type { Monitor } from '../../mutex';
import { JOBS } from './jobs';
import type { FromThread, JobName } from './jobs';

const MS_BETWEEN_REPORTS = 100;

const stopFlag = workerData as Int32Array;
const post = (message: FromThread): void => parentPort!.postMessage(message);

parentPort!.on('message', ({ name, params }: { name: JobName; params: never }) => {
  let nextReport = performance.now() + MS_BETWEEN_REPORTS;
  const monitor: Monitor = (done, total, message) => {
    if (performance.now() >= nextReport) {
      nextReport = performance.now() + MS_BETWEEN_REPORTS;
      post({ progress: { done, total, message } });
    }
    return Atomics.load(stopFlag, 0) === 0;
  };
  post({ result: JOBS[name](params, monitor) });
});
