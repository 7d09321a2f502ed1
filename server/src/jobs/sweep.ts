// Deals the batches of a sweep to threads.
import { availableParallelism } from 'node:os';
import { planSweep, summarisePoint, sweepCsv, withScenario } from '../mutex';
import type { Batch, RunSample, Shard } from '../mutex';
import type { ScenarioProblem } from '../protocol/simulation';
import type { SweepResult, SweepRow } from '../protocol/sweep';
import type { Scenario } from '../scenario';
import { type RunPool, type RunSupervision, withThreads } from './runs';

const MOST_THREADS = 32;

export interface SweepOptions extends RunSupervision {
  shard?: Shard;
  threads?: number;
}

class Sweep {
  readonly rows: SweepRow[] = [];
  problems: ScenarioProblem[] | null = null;
  private readonly queue: Iterator<{ row: number; part: number; batch: Batch }>;
  /** For each unfinished row, the samples of its batches. */
  private readonly parts = new Map<number, Map<number, RunSample[]>>();
  private done = 0;

  constructor(
    private readonly scenario: Scenario,
    private readonly plan: Batch[][],
    private readonly onProgress: RunSupervision['onProgress'],
  ) {
    this.queue = plan.flatMap((batches, row) => batches.map((batch, part) => ({ row, part, batch }))).values();
  }

  async work(threads: RunPool): Promise<void> {
    for (let next = this.queue.next(); !next.done && !this.problems; next = this.queue.next()) {
      const { row, part, batch } = next.value;
      const outcome = await threads.run('batch', { text: this.scenario.text, batch });
      if (outcome.ok) this.collect(row, part, outcome.samples);
      else this.problems = outcome.problems;
    }
  }

  private collect(row: number, part: number, samples: RunSample[]): void {
    const parts = this.parts.get(row) ?? new Map<number, RunSample[]>();
    const batches = this.plan[row];
    this.parts.set(row, parts.set(part, samples));
    if (parts.size === batches.length) {
      this.rows[row] = summarisePoint(
        this.scenario,
        batches[0].point,
        batches.flatMap((_, each) => parts.get(each)!),
      );
      this.parts.delete(row);
    }
    const [done, total] = [(this.done += samples.length), this.plan.length * this.scenario.runs];
    this.onProgress?.({ done, total, message: `${done} of ${total} runs` });
  }
}

export async function runSweep(
  text: string,
  { shard, threads: wanted, signal, onProgress }: SweepOptions = {},
): Promise<SweepResult> {
  const planned = withScenario(text, (scenario) => ({ scenario, plan: planSweep(scenario, shard) }));
  if (!planned.ok) return planned;
  const { scenario, plan } = planned;
  const sweep = new Sweep(scenario, plan, onProgress);
  const length = Math.min(wanted ?? Math.min(availableParallelism(), MOST_THREADS), plan.flat().length || 1);
  await withThreads(length, signal, (threads) => Promise.all(Array.from({ length }, () => sweep.work(threads))));
  if (sweep.problems) return { ok: false, problems: sweep.problems };
  const report = { parameters: scenario.sweeps.map(({ parameter }) => parameter), rows: sweep.rows };
  return { ok: true, report, csv: sweepCsv(report) };
}
