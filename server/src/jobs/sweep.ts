// Deals the batches of a sweep to threads.
import { availableParallelism } from 'node:os';
import { planSweep, SweepTally, withScenario } from '../mutex';
import type { Shard } from '../mutex';
import type { ScenarioProblem } from '../protocol/simulation';
import type { SweepParams, SweepResult } from '../protocol/sweep';
import { type RunPool, type RunSupervision, withThreads } from './runs';

const MOST_THREADS = 32;

export interface SweepOptions extends RunSupervision {
  shard?: Shard;
  threads?: number;
}

export async function runSweep(
  params: SweepParams,
  { shard, threads: wanted, signal, onProgress }: SweepOptions = {},
): Promise<SweepResult> {
  const { text, files, seed } = params;
  const parsed = withScenario(params, (scenario) => ({ scenario: { ...scenario, seed: seed ?? scenario.seed } }));
  if (!parsed.ok) return parsed;
  const { scenario } = parsed;
  const plan = planSweep(scenario, shard);
  const tally = new SweepTally(scenario, plan, params);
  const queue = plan.flatMap((batches, row) => batches.map((batch, part) => ({ row, part, batch }))).values();
  const total = plan.length * scenario.runs;
  let done = 0;
  let problems: ScenarioProblem[] | undefined;

  async function work(threads: RunPool): Promise<void> {
    for (const { row, part, batch } of queue) {
      const outcome = await threads.run('batch', { text, files, batch });
      if (!outcome.ok) problems ??= outcome.problems;
      if (!outcome.ok || problems) return;
      tally.add(row, part, outcome.samples);
      done += batch.runs;
      onProgress?.({ done, total, message: `${done} of ${total} runs` });
    }
  }

  const length = Math.min(wanted ?? Math.min(availableParallelism(), MOST_THREADS), plan.flat().length || 1);
  await withThreads(length, signal, (threads) => Promise.all(Array.from({ length }, () => work(threads))));
  return problems ? { ok: false, problems } : { ok: true, ...tally.finish() };
}
