// Gathers the batches of a sweep, in whatever order they finish.
import type { RunFigures } from '../../protocol/simulation';
import type { Estimate, SweepParams, SweepReport, SweepRow } from '../../protocol/sweep';
import { ignoredBy, seedsOf } from '../../scenario';
import type { Scenario } from '../../scenario';
import { estimate } from '../figures/estimate';
import { runLines, runsCsv, sweepCsv } from './csv';
import { rowOf } from './row';
import type { Batch, RunSample } from './runs';

export class SweepTally {
  private readonly rows: SweepRow[] = [];
  /** For each unfinished row, the samples of its batches. */
  private readonly parts = new Map<number, Map<number, RunSample[]>>();
  /** By row, the figures of each run, and its lines of CSV if those are wanted. */
  private readonly figures: RunFigures[][] = [];
  private readonly lines: string[] = [];
  private passed = true;

  constructor(
    private readonly scenario: Scenario,
    private readonly plan: Batch[][],
    private readonly output: Pick<SweepParams, 'figures' | 'perRun'> = {},
  ) {}

  add(row: number, part: number, samples: RunSample[]): void {
    const parts = (this.parts.get(row) ?? new Map<number, RunSample[]>()).set(part, samples);
    const batches = this.plan[row];
    this.passed &&= samples.every(({ passed }) => passed);
    if (parts.size < batches.length) return void this.parts.set(row, parts);
    this.parts.delete(row);
    const all = batches.flatMap((_, each) => parts.get(each)!);
    this.rows[row] = rowOf(this.scenario, batches[0].point, all);
    this.figures[row] = all.map(({ figures }) => figures);
    if (this.output.perRun) this.lines[row] = runLines(this.rows[row].parameters, all);
  }

  finish(): { report: SweepReport; csv: string } {
    const { scenario, rows, output } = this;
    this.pairAlgorithms();
    const judged = rows.flatMap(({ expectations }) => expectations.map(({ line }) => line));
    const report: SweepReport = {
      parameters: scenario.sweeps.map(({ parameter }) => parameter),
      rows,
      seeds: seedsOf(scenario),
      ignored: ignoredBy('sweep', scenario, judged),
      passed: this.passed,
    };
    return { report, csv: output.perRun ? runsCsv(report, this.lines) : sweepCsv(report, output.figures) };
  }

  /** Runs with one seed share their workload, so their difference varies less than either does. */
  private pairAlgorithms(): void {
    const from = this.scenario.sweeps.find(({ parameter }) => parameter === 'algorithm')?.values[0];
    if (typeof from !== 'string') return;
    const positions = new Map(this.rows.map(({ parameters }, position) => [JSON.stringify(parameters), position]));
    for (const [position, row] of this.rows.entries()) {
      const baseline = positions.get(JSON.stringify({ ...row.parameters, algorithm: from }));
      if (baseline === undefined || baseline === position) continue;
      const difference = (name: keyof RunFigures): Estimate =>
        estimate(
          this.figures[position].flatMap(({ [name]: own }, run) => {
            const other = this.figures[baseline][run][name];
            return own === null || other === null ? [] : [own - other];
          }),
        );
      row.difference = { from, wait: difference('wait'), messagesPerEntry: difference('messagesPerEntry') };
    }
  }
}
