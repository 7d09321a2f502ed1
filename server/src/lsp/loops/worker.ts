// The thread that analyses open documents. It starts with the server, so as to be ready for the first of them.
import { WorkerPool } from '../../jobs/pool';
import type { SessionJobs } from '../../jobs/session.worker';

/** Each function has a budget far below this. It only keeps a fault of ours from taking the machine. */
const MAX_MEGABYTES = 2048;

export type SessionWorker = WorkerPool<SessionJobs>;

export const worker: SessionWorker = new WorkerPool('session', 1, MAX_MEGABYTES);

worker.run('hear', { roots: [], texts: new Map(), changedOnDisk: new Set(), closed: [] }).catch(console.error);
