// Deals the batches of a sweep to threads.
import { availableParallelism } from 'node:os';
import { planSweep, summarisePoint, sweepCsv, withScenario } from '../../mutex';
import type { Batch, RunSample, Shard } from '../../mutex';
import type { ScenarioProblem } from '../../protocol/simulation';
import type { SweepResult, SweepRow } from '../../protocol/sweep';
import type { Scenario } from '../../scenario';
import { RunThread } from './thread';
import type { Supervision } from './thread';

const MOST_THREADS = 32;

export interface SweepOptions extends Supervision {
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
    private readonly onProgress: Supervision['onProgress'],
  ) {
    this.queue = plan.flatMap((batches, row) => batches.map((batch, part) => ({ row, part, batch }))).values();
  }

  async work(thread: RunThread): Promise<void> {
    for (let next = this.queue.next(); !next.done && !this.problems; next = this.queue.next()) {
      const { row, part, batch } = next.value;
      const outcome = await thread.run('batch', { text: this.scenario.text, batch });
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
  signal?.throwIfAborted();
  const { scenario, plan } = planned;
  const sweep = new Sweep(scenario, plan, onProgress);
  const length = Math.min(wanted ?? Math.min(availableParallelism(), MOST_THREADS), plan.flat().length);
  const threads = Array.from({ length }, () => new RunThread());
  const close = (): void => threads.forEach((thread) => thread.close());
  signal?.addEventListener('abort', close);
  try {
    await Promise.all(threads.map((thread) => sweep.work(thread)));
  } finally {
    signal?.removeEventListener('abort', close);
    close();
  }
  if (sweep.problems) return { ok: false, problems: sweep.problems };
  const report = { parameters: scenario.sweeps.map(({ parameter }) => parameter), rows: sweep.rows };
  return { ok: true, report, csv: sweepCsv(report) };
}
