// The runs of a sweep, and what is kept of each.
import type { HistogramBin, RunFigures } from '../../protocol/simulation';
import { scenarioAt, seedsOf, sweepPoints } from '../../scenario';
import type { Scenario, SweepPoint } from '../../scenario';
import type { Drift, Settling } from '../figures/settling';
import type { RunContext } from '../simulator';
import { judgeRun } from '../simulator/expectations';
import type { RunVerdict } from '../simulator/expectations';
import { Run } from '../simulator/run';
import { unservedSites } from '../simulator/stuck';

/** Batches are small, so that threads stay evenly busy and progress shows. */
const LEAST_BATCHES_PER_POINT = 32;
const MOST_RUNS_PER_BATCH = 20;

/** Part `index` of `count`, from 1. */
export interface Shard {
  index: number;
  count: number;
}

export interface Batch {
  point: SweepPoint;
  firstSeed: number;
  runs: number;
}

export interface RunSample extends RunVerdict {
  seed: number;
  entries: number;
  figures: RunFigures;
  waitHistogram: HistogramBin[];
  drifts: Record<Settling, Drift | null>;
  warmedUp: boolean;
  stalled: boolean;
  cutOff: boolean;
  violations: { property: string; message: string }[];
}

/** The batches of each point in the shard. */
export function planSweep(scenario: Scenario, shard: Shard = { index: 1, count: 1 }): Batch[][] {
  const { runs, sweeps } = scenario;
  const { first } = seedsOf(scenario);
  const size = Math.min(MOST_RUNS_PER_BATCH, Math.ceil(runs / LEAST_BATCHES_PER_POINT));
  const starts = Array.from({ length: Math.ceil(runs / size) }, (_, batch) => batch * size);
  return sweepPoints(sweeps)
    .filter((_, position) => position % shard.count === shard.index - 1)
    .map((point) => starts.map((start) => ({ point, firstSeed: first + start, runs: Math.min(size, runs - start) })));
}

export function runBatch(base: Scenario, { point, firstSeed, runs }: Batch, context: RunContext): RunSample[] {
  const scenario = scenarioAt(base, point);
  return Array.from({ length: runs }, (_, run) =>
    sampleOf(new Run({ ...scenario, seed: firstSeed + run }, context).runTo()),
  );
}

function sampleOf(run: Run): RunSample {
  const { measures, watcher, requests, scenario } = run.simulation;
  return {
    ...judgeRun(run),
    seed: scenario.seed,
    entries: measures.entries,
    figures: measures.figures(run.endTime, requests.workload?.finish?.().report.speedup ?? null),
    waitHistogram: measures.waits.histogram(),
    drifts: measures.drifts(),
    warmedUp: measures.since !== null,
    stalled: unservedSites(run.simulation).length > 0,
    cutOff: run.ended === 'limit',
    violations: watcher.violations.map(({ property, message }) => ({ property, message })),
  };
}
