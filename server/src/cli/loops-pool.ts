import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { type FileOutcome, type LoopSettings, SourceAnalyser } from './loops-analyser';
import type { Source } from './loops-files';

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
  const pool = new Pool(settings, size);
  const started: Promise<FileOutcome>[] = [];
  try {
    for (const source of sources) {
      started.push(pool.analyse(source));
      if (started.length > FILES_AHEAD * size) yield started.shift()!;
    }
    yield* started;
  } finally {
    await pool.close();
  }
}

class Pool {
  private readonly workers = new Set<Worker>();
  private readonly idle: Worker[];
  private readonly waiting: ((worker: Worker) => void)[] = [];

  constructor(
    private readonly settings: LoopSettings,
    size: number,
  ) {
    this.idle = Array.from({ length: size }, () => this.start());
  }

  async analyse(source: Source): Promise<FileOutcome> {
    let worker = this.idle.pop() ?? (await new Promise<Worker>((resolve) => this.waiting.push(resolve)));
    try {
      worker.postMessage(source);
      const [text] = await once(worker, 'message');
      return JSON.parse(text);
    } catch (error) {
      // The thread has died, perhaps out of memory. The other files get a new one.
      worker = this.start();
      return { error: `${source.path}: internal error: ${String(error)}` };
    } finally {
      const next = this.waiting.shift();
      if (next) next(worker);
      else this.idle.push(worker);
    }
  }

  async close(): Promise<void> {
    this.waiting.length = 0;
    await Promise.all([...this.workers].map((worker) => worker.terminate()));
  }

  private start(): Worker {
    const worker = new Worker(join(__dirname, 'loops.worker.js'), { workerData: this.settings });
    this.workers.add(worker);
    return worker;
  }
}
