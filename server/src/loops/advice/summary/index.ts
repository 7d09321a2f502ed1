// Ranks the work of several files together.
import type { FunctionSummary, LoopSummary, ObstacleSummary } from '../../../protocol/advice';
import { type Block, type FileWork, THREADS } from './file-work';

export { type FileWork, fileWork } from './file-work';

/** However large the project, a summary is a few pages. */
const MAX_ENTRIES = 30;
const MAX_LOOPS_OF_OBSTACLE = 10;

function groupsOf<T>(items: T[], keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) (groups.get(keyOf(item)) ?? groups.set(keyOf(item), []).get(keyOf(item))!).push(item);
  return [...groups.values()];
}

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);

/** A gain that nobody would see does not put a nest ahead of those that do the work. */
const noticeable = (gain: number): number => (gain < 0.005 ? 0 : gain);

export function summarise(files: FileWork[], basis: LoopSummary['basis']): LoopSummary {
  const total = sum(files.map((file) => file.total));
  const part = (work: number): number => (total > 0 ? Number(Math.min(1, work / total).toPrecision(3)) : 0);
  const byGain = (first: FunctionSummary | LoopSummary['nests'][number], second: typeof first): number =>
    noticeable(second.gain) - noticeable(first.gain) || second.share - first.share;
  const all = files.flatMap(({ nests }) => nests);
  const nests = all.map(({ work, saved, ...nest }) => ({ ...nest, share: part(work), gain: part(saved) })).sort(byGain);
  const functions = groupsOf(all, (nest) => `${nest.path} ${nest.function}`)
    .map((own): FunctionSummary => {
      const { path, line, column, function: name } = own.reduce((best, each) => (each.work > best.work ? each : best));
      return {
        path,
        line,
        column,
        name,
        share: part(sum(own.map(({ work }) => work))),
        gain: part(sum(own.map(({ saved }) => saved))),
      };
    })
    .sort(byGain);
  const keyOf = ({ kind, subject, loop }: Block): string => (kind === 'call' ? subject : `${loop.path} ${subject}`);
  const obstacles = groupsOf(
    files.flatMap(({ blocks }) => blocks),
    keyOf,
  )
    .map((blocks): ObstacleSummary => {
      const [{ kind, subject, advice }] = blocks.sort((first, second) => second.work - first.work);
      return {
        kind,
        title: `${subject} blocks ${blocks.length} ${blocks.length === 1 ? 'loop' : 'loops'}`,
        advice,
        share: part(sum(blocks.map(({ work }) => work))),
        loopCount: blocks.length,
        loops: blocks.slice(0, MAX_LOOPS_OF_OBSTACLE).map(({ loop }) => loop),
        fix: blocks.find(({ fix }) => fix)?.fix,
      };
    })
    .sort((first, second) => second.share - first.share);
  const over = ({ length }: unknown[]): number => Math.max(0, length - MAX_ENTRIES);
  return {
    basis,
    threads: THREADS,
    functions: functions.slice(0, MAX_ENTRIES),
    nests: nests.slice(0, MAX_ENTRIES),
    obstacles: obstacles.slice(0, MAX_ENTRIES),
    omitted: { functions: over(functions), nests: over(nests), obstacles: over(obstacles) },
  };
}
