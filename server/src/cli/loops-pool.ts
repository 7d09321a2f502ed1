import { availableParallelism } from 'node:os';
import { WorkerPool } from '../jobs/pool';
import { type FileOutcome, type LoopSettings, SourceAnalyser } from './loops-analyser';
import type { Source } from './loops-files';
import type { FileJobs } from './loops.worker';

/** A thread takes about as long to start and warm up as this much source takes to analyse. */
const BYTES_PER_THREAD = 500_000;
const MAX_THREADS = 16;
/** How many files a thread may run ahead of the output, which is in order. */
const FILES_AHEAD = 32;

/** The outcome of each source, in order. */
export async function* analyseSources(
  sources: Source[],
  settings: LoopSettings,
  jobs = worthwhileThreads(sources),
): AsyncIterable<FileOutcome> {
  const threads = Math.min(jobs, sources.length);
  if (threads > 1) return yield* analyseInThreads(sources, settings, threads);
  const analyser = new SourceAnalyser(settings);
  for (const source of sources) yield analyser.analyse(source);
}

function worthwhileThreads(sources: Source[]): number {
  const bytes = sources.reduce((sum, source) => sum + source.bytes, 0);
  return Math.min(Math.floor(bytes / BYTES_PER_THREAD), availableParallelism(), MAX_THREADS);
}

async function* analyseInThreads(sources: Source[], settings: LoopSettings, size: number): AsyncIterable<FileOutcome> {
  const pool = new WorkerPool<FileJobs>('loops', size);
  // A thread may die, perhaps out of memory. The other files get a new one.
  const analyse = (source: Source): Promise<FileOutcome> =>
    pool
      .run('analyse', { source, settings })
      .then(JSON.parse, (error) => ({ error: `${source.path}: internal error: ${String(error)}` }));
  const started: Promise<FileOutcome>[] = [];
  try {
    for (const source of sources) {
      started.push(analyse(source));
      if (started.length > FILES_AHEAD * size) yield started.shift()!;
    }
    yield* started;
  } finally {
    await pool.close();
  }
}
