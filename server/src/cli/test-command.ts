// tokenloop test.
import { existsSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { Option } from 'commander';
import type { Command } from 'commander';
import { filesUnder } from '../host';
import { runTest } from '../jobs/scenario-test';
import type { TestAnswer } from '../jobs/scenario-test';
import type { Submission } from '../mutex';
import type { ScenarioSource } from '../protocol/simulation';
import { LIBRARY } from '../rules';
import { definesOnly, parseScenario } from '../scenario';
import { EXIT, InputError } from './exit';
import { ProgressLine } from './progress';
import { readSource, warningsOf, withFile } from './scenario-io';
import { wholeNumber } from './scenario-options';
import { ignoredLines } from './scenario-text';
import { TEST_FORMATS } from './test-report';
import type { TestRow } from './test-report';

interface TestFlags {
  algorithm?: string[];
  format: keyof typeof TEST_FORMATS;
  timeout: number;
  maxMemory: number;
  jobs?: number;
}

/** A file's text, or why it has none. */
interface Input {
  path: string;
  source: ScenarioSource | string;
}

export function registerTestCommand(program: Command): void {
  program
    .command('test')
    .description("judge scenarios by their 'expect' statements, with their own algorithms or with others")
    .argument('<path...>', '.nt scenarios, or folders of them')
    .option(
      '--algorithm <file.nt>',
      "run every scenario with this file's algorithm; may be repeated, a folder, or a name in the library",
      (path, earlier: string[] = []) => [...earlier, path],
    )
    .addOption(
      new Option('--format <format>', 'how to print the result').choices(Object.keys(TEST_FORMATS)).default('text'),
    )
    .option('--timeout <seconds>', 'the limit on each scenario, for each algorithm', wholeNumber(1, 1e6), 30)
    .option('--max-memory <mb>', 'likewise', wholeNumber(32), 1024)
    .option('--jobs <n>', 'tests to run at once (default: one a core)', wholeNumber(1, 256))
    .action(testCommand);
}

function filesAt(path: string): string[] {
  if (!withFile(path, 'read', () => statSync(path)).isDirectory()) return [path];
  const found = [...filesUnder(path)].filter((file) => /\.nt$/i.test(file));
  if (found.length === 0) throw new InputError(`${path}: there is no .nt file in this folder`);
  return found;
}

function inputOf(path: string): Input {
  try {
    return { path, source: readSource(path) };
  } catch (error) {
    if (error instanceof InputError) return { path, source: error.message };
    throw error;
  }
}

function submissionsAt(path: string): Input[] {
  if (LIBRARY.has(path) && !existsSync(path)) return [{ path, source: { text: `algorithm ${path}` } }];
  return existsSync(path) ? filesAt(path).map(inputOf) : [inputOf(path)];
}

function outcomeOf(answer: TestAnswer, path: string, seconds: number): Pick<TestRow, 'result' | 'details'> {
  const late = `It reached the limit of ${seconds} s.`;
  if ('stopped' in answer) return { result: 'incomplete', details: [answer.timedOut ? late : answer.stopped] };
  if ('unfit' in answer) return { result: 'error', details: [answer.unfit] };
  if (!answer.ok)
    return {
      result: 'error',
      details: answer.problems.map(({ line, column, message }) => `${path}:${line}:${column}: ${message}`),
    };
  const failed = answer.expectations.filter(({ passed }) => !passed);
  const failures = [
    ...failed.map(({ line, text, actual }) => `${path}:${line}: ${text} (actual: ${actual})`),
    ...answer.violations,
  ];
  if (failures.length > 0) return { result: 'failed', details: failures };
  const undecided = answer.undecided.map(({ line, text }) => `${path}:${line}: not decided: ${text}`);
  // A search that was cut off may still have met all that was expected of it.
  if (undecided.length === 0 && (!answer.incomplete || answer.expectations.length > 0))
    return { result: 'passed', details: [] };
  return {
    result: 'incomplete',
    details: [answer.timedOut ? late : (answer.incomplete ?? ''), ...undecided].filter(Boolean),
  };
}

async function rowOf(
  scenario: Input,
  submitted: Input | undefined,
  { timeout, maxMemory }: TestFlags,
): Promise<TestRow> {
  const names = { scenario: scenario.path, algorithm: submitted?.path ?? null };
  const unread = [scenario.source, submitted?.source].filter((source) => typeof source === 'string');
  if (typeof scenario.source === 'string' || typeof submitted?.source === 'string')
    return { ...names, result: 'error', details: unread, ignored: [], seconds: 0 };
  const submission: Submission | undefined = submitted && { ...submitted.source, name: submitted.path };
  const started = performance.now();
  const answer = await runTest({ scenario: scenario.source, submission, megabytes: maxMemory }, timeout);
  const ignored = ignoredLines(scenario.path, ('ignored' in answer && answer.ignored) || []);
  return {
    ...names,
    ...outcomeOf(answer, scenario.path, timeout),
    ignored,
    seconds: Math.round(performance.now() - started) / 1000,
  };
}

async function testCommand(paths: string[], flags: TestFlags): Promise<void> {
  const submissions = flags.algorithm?.flatMap(submissionsAt);
  const isSubmitted = (path: string): boolean =>
    submissions?.some((other) => resolve(other.path) === resolve(path)) ?? false;
  const files = [
    ...new Set(paths.flatMap((path) => filesAt(path).filter((file) => file === path || !isSubmitted(file)))),
  ];
  const scenarios = files
    .map(inputOf)
    .filter((input) => typeof input.source === 'string' || !definesOnly(parseScenario(input.source.text)));
  if (scenarios.length === 0)
    throw new InputError('These files only define algorithms. Give scenarios, and the algorithms with --algorithm.');
  const cases = (submissions ?? [undefined]).flatMap((submitted) =>
    scenarios.map((scenario) => ({ scenario, submitted })),
  );

  const rows: TestRow[] = [];
  const queue = cases.entries();
  const progress = new ProgressLine();
  let done = 0;
  const work = async (): Promise<void> => {
    for (const [index, { scenario, submitted }] of queue) {
      rows[index] = await rowOf(scenario, submitted, flags);
      progress.show(`${++done} of ${cases.length} tests`);
    }
  };
  await Promise.all(Array.from({ length: flags.jobs ?? availableParallelism() }, work));
  progress.clear();
  // A submission may well use what the scenario's own algorithm does not.
  const warnings = submissions
    ? []
    : scenarios.flatMap(({ path, source }) => (typeof source === 'string' ? [] : warningsOf(path, source)));
  for (const line of new Set([...warnings, ...rows.flatMap(({ ignored }) => ignored)])) console.error(line);
  console.log(TEST_FORMATS[flags.format](rows));
  process.exitCode = statusOf(rows);
}

/** A broken submission is a finding. A broken scenario is bad input. */
function statusOf(rows: TestRow[]): number {
  const some = (wanted: TestRow['result']): boolean => rows.some(({ result }) => result === wanted);
  if (some('error') && rows[0].algorithm === null) return EXIT.badInput;
  return some('failed') || some('error') ? EXIT.finding : some('incomplete') ? EXIT.incomplete : EXIT.ok;
}
