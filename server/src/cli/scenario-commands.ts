// tokenloop simulate, sweep and check.
import { basename } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import type { Command } from 'commander';
import { JOBS } from '../lsp/runs/jobs';
import { runSweep } from '../lsp/runs/sweep';
import { runJob } from '../lsp/runs/thread';
import type { Shard } from '../mutex';
import type { CheckReport } from '../protocol/check';
import { PROPERTY_NAMES } from '../protocol/trace';
import type { PropertyName } from '../protocol/trace';
import { formatCount } from '../scenario/limits';
import { closest, listOf } from '../scenario/vocabulary';
import { EXIT } from './exit';
import { traceToHtml } from './html-export';
import { ProgressLine } from './progress';
import { protectScenario, readScenario, unwrap, writeOutput } from './scenario-io';
import { checkText, simulationText, sweepText } from './scenario-text';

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
interface CheckFlags {
  properties?: PropertyName[];
  reduction: boolean;
  maxStates?: number;
  maxMemory?: number;
  format: 'text' | 'json';
  counterexample?: string;
}

export function registerScenarioCommands(program: Command): void {
  const command = (name: string, description: string, ...formats: string[]): Command =>
    program
      .command(name)
      .description(description)
      .argument('<file>', 'a .nt scenario')
      .addOption(new Option('--format <format>', 'how to print the result').choices(formats).default('text'));
  command('simulate', 'run a scenario once', 'text', 'json')
    .option('--seed <n>', "use this seed instead of the scenario's", wholeNumber(0))
    .option('--trace <out.json>', 'save a trace that the replay can open')
    .option('--html <out.html>', 'save the replay as one self-contained page')
    .action(simulateCommand);
  command('sweep', "run a scenario at each point of its 'sweep' statements, with many seeds", 'text', 'csv', 'json')
    .option('--shard <i/n>', 'run only part i of n, counted from 1', parseShard)
    .option('--jobs <n>', 'threads to use (default: one a core)', wholeNumber(1, 256))
    .action(sweepCommand);
  command('check', 'check every interleaving of a scenario', 'text', 'json')
    .option('--properties <a,b>', `check only these: ${PROPERTY_NAMES.join(', ')}`, parseProperties)
    .option('--no-reduction', 'count states apart that differ only in the names of sites')
    .option('--max-states <n>', 'stop after this many states', wholeNumber(1))
    .option(
      '--max-memory <mb>',
      'stop at this much memory (default: a quarter of the machine, at most 4096)',
      wholeNumber(1),
    )
    .option('--counterexample <out.nt>', 'save a counterexample as a steps scenario')
    .action(checkCommand);
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+(e\d+)?$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${formatCount(most)}.`);
  };
}

function parseShard(text: string): Shard {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('Give I/N, with I from 1 to N, as in 2/8.');
}

function parseProperties(text: string): PropertyName[] {
  return text.split(',').map((word) => {
    const property = PROPERTY_NAMES.find((name) => name === word.trim().toLowerCase());
    if (property) return property;
    const near = closest(word, PROPERTY_NAMES);
    throw new InvalidArgumentError(
      `There is no property '${word}'. ${near ? `Did you mean '${near}'?` : `Choose ${listOf(PROPERTY_NAMES)}.`}`,
    );
  });
}

const asJson = (value: unknown): string => JSON.stringify(value, null, 2);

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

async function checkCommand(path: string, flags: CheckFlags): Promise<void> {
  const text = readScenario(path);
  protectScenario(path, [flags.counterexample]);
  const progress = new ProgressLine();
  // The first Ctrl+C gives what is known so far; a second ends the process as usual.
  const interrupted = new AbortController();
  process.once('SIGINT', () => interrupted.abort());
  const { properties, reduction, maxStates, maxMemory } = flags;
  const params = { text, properties, reduction, maxStates, maxMegabytes: maxMemory };
  const outcome = await runJob('check', params, {
    signal: interrupted.signal,
    onProgress: ({ message }) => progress.show(message),
  });
  progress.clear();
  const { report, summary, counterexamples } = unwrap(path, outcome);
  process.exitCode = checkStatus(report);
  console.log(flags.format === 'json' ? asJson(report) : checkText(path, report, summary));
  if (flags.counterexample === undefined) return;
  if (counterexamples.length > 0) writeOutput(flags.counterexample, counterexamples[0].scenario);
  else console.error(`No counterexample was found, so ${flags.counterexample} was not written.`);
}

function checkStatus({ result, expectations }: CheckReport): number {
  if (expectations.length === 0) return { holds: EXIT.ok, violated: EXIT.finding, incomplete: EXIT.incomplete }[result];
  const failed = expectations.filter(({ passed }) => !passed);
  if (failed.length === 0) return EXIT.ok;
  return failed.every(({ actual }) => actual === 'incomplete') ? EXIT.incomplete : EXIT.finding;
}
