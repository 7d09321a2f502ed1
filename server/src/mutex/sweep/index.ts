// A sweep as batches of runs that any thread may do. Run r of every point has the scenario's seed plus r, and the
// results are folded in that order, so the figures do not depend on who ran what.
import type { SweepReport, SweepRow } from '../../protocol/sweep';
import type { Scenario } from '../../scenario';
import type { RunContext } from '../simulator';
import { Run } from '../simulator/run';
import { unservedSites } from '../simulator/stuck';
import { estimate } from './estimate';
import { labelsOf, scenarioAt, sweepPoints } from './points';
import type { SweepPoint } from './points';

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
  firstRun: number;
  runs: number;
}

export interface RunSample {
  /** Null when nobody entered. */
  served: { wait: number; messagesPerEntry: number } | null;
  stalled: boolean;
  violated: boolean;
  cutOff: boolean;
}

/** The batches of each point in the shard. */
export function planSweep(scenario: Scenario, shard: Shard = { index: 1, count: 1 }): Batch[][] {
  const size = Math.min(MOST_RUNS_PER_BATCH, Math.ceil(scenario.runs / LEAST_BATCHES_PER_POINT));
  const starts = Array.from({ length: Math.ceil(scenario.runs / size) }, (_, batch) => batch * size);
  return sweepPoints(scenario)
    .filter((_, position) => position % shard.count === shard.index - 1)
    .map((point) => starts.map((firstRun) => ({ point, firstRun, runs: Math.min(size, scenario.runs - firstRun) })));
}

export function runBatch(base: Scenario, { point, firstRun, runs }: Batch, context: RunContext): RunSample[] {
  const scenario = scenarioAt(base, point);
  return Array.from({ length: runs }, (_, run) => {
    const { simulation, ended } = new Run({ ...scenario, seed: scenario.seed + firstRun + run }, context).runTo();
    const { entries, waits, transport, watcher } = simulation;
    return {
      served: entries === 0 ? null : { wait: waits.mean, messagesPerEntry: transport.total / entries },
      stalled: unservedSites(simulation).length > 0,
      violated: watcher.violations.length > 0,
      cutOff: ended === 'limit',
    };
  });
}

export function summarisePoint(base: Scenario, point: SweepPoint, samples: RunSample[]): SweepRow {
  const served = samples.flatMap((sample) => sample.served ?? []);
  const count = (flag: 'stalled' | 'violated' | 'cutOff'): number => samples.filter((sample) => sample[flag]).length;
  return {
    parameters: labelsOf(point),
    runs: samples.length,
    stalled: count('stalled'),
    wait: estimate(served.map(({ wait }) => wait)),
    messagesPerEntry: estimate(served.map(({ messagesPerEntry }) => messagesPerEntry)),
    harmonic: harmonicLaw(scenarioAt(base, point)),
    violated: count('violated'),
    cutOff: count('cutOff'),
  };
}

/** H(n - 1) messages an entry: the classic algorithm, undisturbed, with one request at a time. */
export function harmonicLaw({
  algorithm,
  mutation,
  workload,
  actions,
  loss,
  loop,
  steps,
  sites,
}: Scenario): number | null {
  const undisturbed = !mutation && actions.length === 0 && loss === 0 && !loop && !steps;
  if (algorithm !== 'naimi-trehel' || !undisturbed || !workload || workload.think) return null;
  return sites.reduce((sum, _, k) => (k === 0 ? 0 : sum + 1 / k), 0);
}

/** Every cell is a number, or a word of the language: none is the user's own text. */
export function sweepCsv({ parameters, rows }: SweepReport): string {
  const figures = [
    'runs',
    'stalled',
    'waitMean',
    'waitCi95',
    'messagesPerEntryMean',
    'messagesPerEntryCi95',
    'harmonic',
    'violated',
    'cutOff',
  ];
  const lines = rows.map(({ wait, messagesPerEntry: cost, ...row }) => [
    ...parameters.map((parameter) => row.parameters[parameter]),
    ...[row.runs, row.stalled, wait.mean, wait.ci95, cost.mean, cost.ci95, row.harmonic, row.violated, row.cutOff],
  ]);
  const cell = (value: unknown): string => (String(value).includes(',') ? `"${value}"` : String(value ?? ''));
  return [[...parameters, ...figures], ...lines].map((line) => `${line.map(cell).join(',')}\n`).join('');
}
