// The results of the scenario commands, for people.
import type {
  ExpectationResult,
  HistogramBin,
  IgnoredStatement,
  LoopReport,
  SimulationReport,
} from '../protocol/simulation';
import { formatCount } from '../scenario';

const NAMES_SHOWN = 20;
const BAR_LENGTH = 40;
const ENDINGS = {
  quiet: 'until nothing was left to do',
  until: 'and stopped as the scenario says',
  limit: 'and was cut off by a limit',
  idle: 'until no request was left; its messages would go on for ever',
  fault: 'until a rule could not finish its step',
};

export const asJson = (value: unknown): string => JSON.stringify(value, null, 2);

export const figure = (value: number): string =>
  String(Math.abs(value) >= 1 ? Number(value.toFixed(3)) : Number(value.toPrecision(3)));

export function table(rows: string[][]): string[] {
  const widths = rows[0].map((_, column) => rows.reduce((widest, row) => Math.max(widest, row[column].length), 0));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]))
      .join('  ')
      .trimEnd(),
  );
}

export function expectationLines(path: string, expectations: ExpectationResult[]): string[] {
  return expectations.map(({ line, passed, undecided, text, actual }) =>
    passed
      ? `${path}:${line}: passed: ${text}`
      : `${path}:${line}: ${undecided ? `not decided: ${text} (${actual})` : `FAILED: ${text} (actual: ${actual})`}`,
  );
}

export function ignoredLines(path: string, ignored: IgnoredStatement[]): string[] {
  return ignored.map(({ line, text, reason }) => `${path}:${line}: ignored: ${text}. ${reason}`);
}

export function histogramLines(bins: HistogramBin[]): string[] {
  const most = Math.max(...bins.map(({ count }) => count));
  const rows = bins.map(({ from, to, count }) => [
    to === 0 ? '0 ms' : `${figure(from)} to ${figure(to)} ms`,
    formatCount(count),
    '█'.repeat(Math.ceil((BAR_LENGTH * count) / most)),
  ]);
  return rows.length === 0 ? [] : table([['Wait', 'Entries', ''], ...rows]);
}

export function paragraphs(...parts: string[][]): string {
  return parts
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

export function simulationText(path: string, report: SimulationReport, withHistogram = false): string {
  const { messages, wait, order, entries, unserved, loop, crashed, unwatched } = report;
  const types = Object.entries(messages.byType).map(([type, count]) => `${formatCount(count)} ${type}`);
  const extras = [
    ...(messages.hops === messages.total ? [] : [`${formatCount(messages.hops)} hops`]),
    ...(messages.lost === 0 ? [] : [`${formatCount(messages.lost)} lost`]),
  ];
  const facts = [
    ['Entries', formatCount(entries)],
    ['Order', entries === 0 ? 'none' : order.slice(0, NAMES_SHOWN).join(', ') + (entries > NAMES_SHOWN ? ', …' : '')],
    [
      'Messages',
      [
        `${formatCount(messages.total)} (${types.join(', ')})`,
        ...(entries === 0 ? [] : [`${figure(report.messagesPerEntry)} an entry`]),
        ...extras,
      ].join(', '),
    ],
    [
      'Wait',
      entries === 0
        ? 'none, since nobody entered'
        : `mean ${figure(wait.mean)} ms, p95 ${figure(wait.p95)} ms, max ${figure(wait.max)} ms`,
    ],
    ...(entries > 1 ? figureFacts(report) : []),
    ...(crashed.length > 0
      ? [['Crashed', crashed.slice(0, NAMES_SHOWN).join(', ') + (crashed.length > NAMES_SHOWN ? ', …' : '')]]
      : []),
    ...(loop ? loopFacts(loop) : []),
    ['Watched', report.watched.join(', ')],
    ...(unwatched.length > 0
      ? [
          ['Not watched', unwatched.join(', ')],
          ['', 'These are slow to watch. Add --trace or --html to watch them too.'],
        ]
      : []),
  ];
  const stuck = report.stuck.map(({ site, reason }) => `Site ${site} is unserved. ${reason}`);
  return paragraphs(
    [
      `${report.algorithm}, seed ${report.seed}: ran ${formatCount(report.events)} events in ${figure(report.time)} ms, ${ENDINGS[report.ended]}.`,
    ],
    table(facts),
    withHistogram ? histogramLines(report.waitHistogram) : [],
    report.warnings.map((warning) => `Warning: ${warning}`),
    report.violations.map(({ property, time, message }) => `Violated ${property} at ${figure(time)} ms: ${message}`),
    unserved.length > stuck.length
      ? [...stuck, `${formatCount(unserved.length - stuck.length)} more are unserved.`]
      : stuck,
    [...expectationLines(path, report.expectations), ...ignoredLines(path, report.ignored)],
  );
}

function figureFacts({ figures }: SimulationReport): string[][] {
  const { waitVariance, syncDelay, throughput, overtaking } = figures;
  const fact = (name: string, value: number | null, describe: (value: number) => string): string[][] =>
    value === null ? [] : [[name, describe(value)]];
  return [
    ...fact(
      'Wait variance',
      waitVariance,
      (value) => `${figure(value)} ms², a deviation of ${figure(Math.sqrt(value))} ms`,
    ),
    ...fact('Sync delay', syncDelay, (value) => `${figure(value)} ms from a release to the next entry`),
    ...fact('Throughput', throughput, (value) => `${figure(value)} entries a second`),
    ...fact('Overtaking', overtaking, (value) => `${figure(100 * value)}% of entries passed an older request`),
  ];
}

function loopFacts(loop: LoopReport): string[][] {
  const { iterations, finished, differing, differences } = loop;
  const counted = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
  const order = `${counted(loop.orderViolations, 'dependence')} run out of order`;
  const summary = [
    'Loop',
    `${loop.verdict}, ${counted(iterations, 'iteration')}, speed-up ${figure(loop.speedup)}, ${order}`,
  ];
  if (finished < iterations) return [summary, ['Result', `UNFINISHED after ${counted(finished, 'iteration')}`]];
  const why = loop.lesson ? [['Why', loop.lesson]] : [];
  if (loop.matchesSequential) return [summary, ['Result', 'matches the sequential run'], ...why];
  return [
    summary,
    ['Result', `DIFFERS from the sequential run in ${counted(differing, 'element')}`],
    ...differences.map(({ element, actual, sequential }) => ['', `${element} is ${actual}, not ${sequential}`]),
    ...(differing > differences.length ? [['', '…']] : []),
    ...why,
  ];
}
