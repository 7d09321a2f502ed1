// tokenloop check.
import { basename } from 'node:path';
import { Option } from 'commander';
import type { Command } from 'commander';
import { runJob } from '../jobs/runs';
import { exportPromela } from '../mutex';
import type { CheckReport, Induction, PropertyVerdict } from '../protocol/check';
import { plural, STANDARD_PROPERTIES } from '../rules';
import { EXIT } from './exit';
import { traceToHtml } from './html-export';
import { ProgressLine } from './progress';
import { protectScenario, readScenario, unwrap, writeOutput } from './scenario-io';
import { scenarioCommand, wholeNumber } from './scenario-options';
import { asJson, expectationLines, paragraphs, table } from './scenario-text';

interface CheckFlags {
  properties?: string[];
  inductive?: boolean;
  reduction: boolean;
  maxStates?: number;
  maxMemory?: number;
  format: 'text' | 'json';
  counterexample?: string;
  trace?: string;
  html?: string;
  promela?: string;
}

export function registerCheckCommand(program: Command): void {
  scenarioCommand(program, 'check', 'check every interleaving of a scenario', 'text', 'json')
    .option(
      '--properties <a,b>',
      `check only these: ${STANDARD_PROPERTIES.join(', ')}, or the algorithm's own`,
      (text) => text.split(',').map((name) => name.trim()),
    )
    .option('--inductive', 'ask whether every step keeps the invariants, from any state in which they hold')
    .option('--no-reduction', 'count states apart that differ only in the names of sites')
    .option('--max-states <n>', 'stop after this many states', wholeNumber(1))
    .option(
      '--max-memory <mb>',
      'stop at this much memory (default: a quarter of the machine, at most 4096)',
      wholeNumber(1),
    )
    .option('--counterexample <out.nt>', 'save a counterexample as a steps scenario')
    .option('--trace <out.json>', "save a counterexample's trace, which the replay can open")
    .option('--html <out.html>', "save a counterexample's replay as one self-contained page")
    .addOption(
      new Option(
        '--promela <out.pml>',
        'write the system and its safety properties for Spin, and do not search',
      ).conflicts(['inductive', 'counterexample', 'trace', 'html']),
    )
    .action((path: string, flags: CheckFlags) =>
      flags.promela === undefined ? checkCommand(path, flags) : promelaCommand(path, flags.promela, flags),
    );
}

function promelaCommand(path: string, output: string, { properties, format }: CheckFlags): void {
  const source = readScenario(path);
  protectScenario(path, [output]);
  const { model, summary } = unwrap(path, exportPromela({ ...source, properties }));
  writeOutput(output, model);
  console.log(format === 'json' ? asJson({ promela: output, summary }) : `Wrote ${output}.\n${summary}`);
}

async function checkCommand(path: string, flags: CheckFlags): Promise<void> {
  const source = readScenario(path);
  const outputs = [flags.counterexample, flags.trace, flags.html].filter((output) => output !== undefined);
  protectScenario(path, outputs);
  const progress = new ProgressLine();
  // The first Ctrl+C gives what is known so far; a second ends the process as usual.
  const interrupted = new AbortController();
  process.once('SIGINT', () => interrupted.abort());
  const { properties, inductive, reduction, maxStates, maxMemory } = flags;
  const params = { ...source, properties, inductive, reduction, maxStates, maxMegabytes: maxMemory };
  const outcome = await runJob('check', params, {
    signal: interrupted.signal,
    onProgress: ({ message }) => progress.show(message),
  });
  progress.clear();
  const { report, summary, counterexamples } = unwrap(path, outcome);
  process.exitCode = checkStatus(report);
  console.log(flags.format === 'json' ? asJson(report) : checkText(path, report, summary));
  if (counterexamples.length === 0) {
    for (const output of outputs) console.error(`No counterexample was found, so ${output} was not written.`);
    return;
  }
  const [{ scenario, trace }] = counterexamples;
  if (flags.counterexample !== undefined) writeOutput(flags.counterexample, scenario);
  if (flags.trace !== undefined) writeOutput(flags.trace, JSON.stringify(trace));
  if (flags.html !== undefined) writeOutput(flags.html, traceToHtml(trace, basename(path)));
}

function checkStatus({ result, expectations }: CheckReport): number {
  if (expectations.length === 0) return { holds: EXIT.ok, violated: EXIT.finding, incomplete: EXIT.incomplete }[result];
  const failed = expectations.filter(({ passed }) => !passed);
  if (failed.length === 0) return EXIT.ok;
  return failed.every(({ actual }) => actual === 'incomplete') ? EXIT.incomplete : EXIT.finding;
}

function counterexampleLines({ name, message, steps, cycleStart }: PropertyVerdict): string[] {
  const lines = steps.map((step, index) => `  ${String(index + 1).padStart(String(steps.length).length)}. ${step}`);
  if (cycleStart !== null && cycleStart < steps.length) lines.splice(cycleStart, 0, '  and then, for ever:');
  return [`${name}: ${message}`, ...lines];
}

function inductionText({ properties }: CheckReport, { rules, counterexamples }: Induction, summary: string): string {
  const mark = ({ keeps, breaks }: Induction['rules'][number], name: string): string =>
    breaks.includes(name) ? 'BREAKS' : keeps.includes(name) ? 'keeps' : '?';
  return paragraphs(
    [summary],
    table([
      ['property', ...rules.map(({ rule }) => rule)],
      ...properties.map(({ name }) => [name, ...rules.map((rule) => mark(rule, name))]),
    ]),
    ...counterexamples.map(({ property, state }) => {
      const { message, steps } = properties.find(({ name }) => name === property)!;
      const part = (title: string, lines: string[]): string[] =>
        lines.length === 0 ? [] : [`  ${title}`, ...lines.map((line) => `    ${line}`)];
      return [`${property}: ${message}`, ...part('from the state', state), ...part('after', steps)];
    }),
  );
}

export function checkText(path: string, report: CheckReport, summary: string): string {
  if (report.induction) return inductionText(report, report.induction, summary);
  const violated = report.properties.filter(({ result }) => result === 'violated');
  const length = ({ result, steps }: PropertyVerdict): string =>
    result === 'violated' ? ` in ${plural(steps.length, 'step')}` : '';
  return paragraphs(
    [summary],
    table(report.properties.map((property) => [property.name, property.result + length(property)])),
    ...violated.map(counterexampleLines),
    expectationLines(path, report.expectations),
  );
}
