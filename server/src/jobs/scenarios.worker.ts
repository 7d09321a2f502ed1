import type { Monitor } from '../mutex';
import type { RunJob } from './runs';
import { JOBS } from './scenario-jobs';
import { serveJobs } from './serve';

function monitorOf(job: RunJob): Monitor {
  return (done, total, message) => {
    job.report(() => ({ done, total, message }));
    return !job.isStopped();
  };
}

const jobs = Object.entries(JOBS).map(([name, work]) => [
  name,
  (params: never, job: RunJob) => work(params, monitorOf(job)),
]);
serveJobs(Object.fromEntries(jobs));
