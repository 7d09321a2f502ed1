import { serveJobs } from '../jobs/serve';
import { type LoopSettings, SourceAnalyser } from './loops-analyser';
import type { Source } from './loops-files';

let analyser: SourceAnalyser | undefined;

const jobs = {
  /** Answers in JSON, which crosses to the main thread several times faster than a cloned tree of objects. */
  analyse: async ({ source, settings }: { source: Source; settings: LoopSettings }) =>
    JSON.stringify(await (analyser ??= new SourceAnalyser(settings)).analyse(source)),
};
export type FileJobs = typeof jobs;

serveJobs(jobs);
