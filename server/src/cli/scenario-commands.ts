// tokenloop simulate, sweep and check.
import { basename } from 'node:path';
import { InvalidArgumentError } from 'commander';
import type { Command } from 'commander';
import { JOBS } from '../jobs/scenario-jobs';
import { runSweep } from '../jobs/sweep';
import type { Shard } from '../mutex';
import { FIGURE_NAMES } from '../protocol/simulation';
import type { SweepParams } from '../protocol/sweep';
import { formatCount, listOf } from '../scenario';
import { registerAlgorithmCommand } from './algorithm-command';
import { registerCheckCommand } from './scenario-check-command';
import { EXIT, InputError } from './exit';
import { traceToHtml } from './html-export';
import { ProgressLine } from './progress';
import { protectScenario, readScenario, unwrap, writeOutput } from './scenario-io';
import { scenarioCommand, wholeNumber } from './scenario-options';
import { asJson, simulationText } from './scenario-text';
import { sweepFindings, sweepText } from './sweep-text';
import { registerTestCommand } from './test-command';

const MORE_FIGURES = [...FIGURE_NAMES.slice(2), 'difference' as const];
/** Independent runs multiply it by a million. */
const MOST_SWEEP_SEED = 9e9;

interface SimulateFlags {
  seed?: number;
  format: 'text' | 'json';
  trace?: string;
  html?: string;
  histogram?: boolean;
}
interface SweepFlags extends Pick<SweepParams, 'seed' | 'figures' | 'perRun'> {
  histogram?: boolean;
  format: 'text' | 'csv' | 'json';
  shard?: Shard;
  jobs?: number;
}

export function registerScenarioCommands(program: Command): void {
  scenarioCommand(program, 'simulate', 'run a scenario once', 'text', 'json')
    .option('--seed <n>', "use this seed instead of the scenario's", wholeNumber(0))
    .option('--trace <out.json>', 'save a trace that the replay can open')
    .option('--html <out.html>', 'save the replay as one self-contained page')
    .option('--histogram', 'draw how the waits are spread')
    .action(simulateCommand);
  scenarioCommand(
    program,
    'sweep',
    "run a scenario at each point of its 'sweep' statements, with many seeds",
    'text',
    'csv',
    'json',
  )
    .option('--shard <i/n>', 'run only part i of n, counted from 1', parseShard)
    .option('--jobs <n>', 'threads to use (default: one a core)', wholeNumber(1, 256))
    .option('--seed <n>', "use this seed instead of the scenario's", wholeNumber(0, MOST_SWEEP_SEED))
    .option('--figures <a,b>', `more columns: all, or some of ${MORE_FIGURES.join(', ')}`, parseFigures)
    .option('--per-run', 'print CSV with a row for each run')
    .option('--histogram', 'draw how the waits are spread at each point')
    .action(sweepCommand);
  registerCheckCommand(program);
  registerTestCommand(program);
  registerAlgorithmCommand(program);
}

function parseShard(text: string): Shard {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('Give I/N, with I from 1 to N, as in 2/8.');
}

function parseFigures(text: string): SweepParams['figures'] {
  if (text === 'all') return MORE_FIGURES;
  return text.split(',').map((word) => {
    const spelt = word.trim().replaceAll('-', '').toLowerCase();
    const name = [...FIGURE_NAMES, ...MORE_FIGURES].find((known) => known.toLowerCase() === spelt);
    if (name) return name;
    throw new InvalidArgumentError(
      `There is no figure '${word}'. Choose all, or among ${listOf(MORE_FIGURES, 'and')}.`,
    );
  });
}

function simulateCommand(path: string, flags: SimulateFlags): void {
  const source = readScenario(path);
  protectScenario(path, [flags.trace, flags.html]);
  const progress = new ProgressLine();
  const params = { ...source, seed: flags.seed, trace: (flags.trace ?? flags.html) !== undefined };
  const outcome = JOBS.simulate(params, (_done, _total, message) => {
    progress.show(message);
    return true;
  });
  progress.clear();
  const { report, trace } = unwrap(path, outcome);
  process.exitCode = !report.passed ? EXIT.finding : report.ended === 'limit' ? EXIT.incomplete : EXIT.ok;
  console.log(flags.format === 'json' ? asJson(report) : simulationText(path, report, flags.histogram));
  if (!trace) return;
  if (trace.truncated)
    console.error(
      `The trace keeps the first ${formatCount(trace.events.time.length)} of ${formatCount(report.events)} events.`,
    );
  if (flags.trace !== undefined) writeOutput(flags.trace, JSON.stringify(trace));
  if (flags.html !== undefined) writeOutput(flags.html, traceToHtml(trace, basename(path)));
}

async function sweepCommand(path: string, flags: SweepFlags): Promise<void> {
  const { format, shard, jobs, seed, figures, perRun, histogram } = flags;
  if (perRun && format === 'json') throw new InputError('--per-run prints CSV, and cannot be used with --format json.');
  const progress = new ProgressLine();
  const outcome = await runSweep(
    { ...readScenario(path), seed, figures, perRun },
    {
      shard,
      threads: jobs,
      onProgress: ({ message }) => progress.show(message),
    },
  );
  progress.clear();
  const { report, csv } = unwrap(path, outcome);
  process.exitCode = !report.passed
    ? EXIT.finding
    : report.rows.some(({ cutOff }) => cutOff > 0)
      ? EXIT.incomplete
      : EXIT.ok;
  if (shard && figures?.includes('difference'))
    console.error("A row has a difference only if the first algorithm's row is in the same shard.");
  if (format !== 'csv' && !perRun)
    return console.log(format === 'json' ? asJson(report) : sweepText(path, report, figures, histogram));
  console.log(csv.trimEnd());
  console.error(sweepFindings(path, report));
}

export { wholeNumber };
