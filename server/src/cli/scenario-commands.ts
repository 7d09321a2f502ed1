// tokenloop simulate, sweep and check.
import { basename } from 'node:path';
import { InvalidArgumentError } from 'commander';
import type { Command } from 'commander';
import { JOBS } from '../jobs/scenario-jobs';
import { runSweep } from '../jobs/sweep';
import type { Shard } from '../mutex';
import { formatCount } from '../scenario';
import { registerCheckCommand } from './scenario-check-command';
import { EXIT } from './exit';
import { traceToHtml } from './html-export';
import { ProgressLine } from './progress';
import { protectScenario, readScenario, unwrap, writeOutput } from './scenario-io';
import { scenarioCommand, wholeNumber } from './scenario-options';
import { asJson, simulationText, sweepText } from './scenario-text';

interface SimulateFlags {
  seed?: number;
  format: 'text' | 'json';
  trace?: string;
  html?: string;
}
interface SweepFlags {
  format: 'text' | 'csv' | 'json';
  shard?: Shard;
  jobs?: number;
}

export function registerScenarioCommands(program: Command): void {
  scenarioCommand(program, 'simulate', 'run a scenario once', 'text', 'json')
    .option('--seed <n>', "use this seed instead of the scenario's", wholeNumber(0))
    .option('--trace <out.json>', 'save a trace that the replay can open')
    .option('--html <out.html>', 'save the replay as one self-contained page')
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
    .action(sweepCommand);
  registerCheckCommand(program);
}

function parseShard(text: string): Shard {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('Give I/N, with I from 1 to N, as in 2/8.');
}

function simulateCommand(path: string, flags: SimulateFlags): void {
  const text = readScenario(path);
  protectScenario(path, [flags.trace, flags.html]);
  const progress = new ProgressLine();
  const params = { text, seed: flags.seed, trace: (flags.trace ?? flags.html) !== undefined };
  const outcome = JOBS.simulate(params, (_done, _total, message) => {
    progress.show(message);
    return true;
  });
  progress.clear();
  const { report, trace } = unwrap(path, outcome);
  process.exitCode = !report.passed ? EXIT.finding : report.ended === 'limit' ? EXIT.incomplete : EXIT.ok;
  console.log(flags.format === 'json' ? asJson(report) : simulationText(path, report));
  if (!trace) return;
  if (trace.truncated)
    console.error(
      `The trace keeps the first ${formatCount(trace.events.time.length)} of ${formatCount(report.events)} events.`,
    );
  if (flags.trace !== undefined) writeOutput(flags.trace, JSON.stringify(trace));
  if (flags.html !== undefined) writeOutput(flags.html, traceToHtml(trace, basename(path)));
}

async function sweepCommand(path: string, { format, shard, jobs }: SweepFlags): Promise<void> {
  const progress = new ProgressLine();
  const outcome = await runSweep(readScenario(path), {
    shard,
    threads: jobs,
    onProgress: ({ message }) => progress.show(message),
  });
  progress.clear();
  const { report, csv } = unwrap(path, outcome);
  console.log(format === 'csv' ? csv.trimEnd() : format === 'json' ? asJson(report) : sweepText(report));
}

export { wholeNumber };
