// The results of the scenario commands, for people.
import type { ExpectationResult, LoopReport, SimulationReport } from '../protocol/simulation';
import type { Estimate, SweepReport, SweepRow } from '../protocol/sweep';
import { formatCount } from '../scenario';

const NAMES_SHOWN = 20;
const STUCK_SHOWN = 10;
const ENDINGS = {
  quiet: 'until nothing was left to do',
  until: 'and stopped as the scenario says',
  limit: 'and was cut off by a limit',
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
  return expectations.map(
    ({ line, passed, text, actual }) =>
      `${path}:${line}: ${passed ? `passed: ${text}` : `FAILED: ${text} (actual: ${actual})`}`,
  );
}

export function paragraphs(...parts: string[][]): string {
  return parts
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

export function simulationText(path: string, report: SimulationReport): string {
  const { messages, wait, order, entries, unserved, loop } = report;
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
        `${figure(report.messagesPerEntry)} an entry`,
        ...extras,
      ].join(', '),
    ],
    ['Wait', `mean ${figure(wait.mean)} ms, p95 ${figure(wait.p95)} ms, max ${figure(wait.max)} ms`],
    ...(loop ? loopFacts(loop) : []),
    ['Watched', report.watched.join(', ')],
  ];
  const stuck = report.stuck.slice(0, STUCK_SHOWN).map(({ site, reason }) => `Site ${site} is unserved. ${reason}`);
  return paragraphs(
    [
      `${report.algorithm}, seed ${report.seed}: ran ${formatCount(report.events)} events in ${figure(report.time)} ms, ${ENDINGS[report.ended]}.`,
    ],
    table(facts),
    report.violations.map(({ property, time, message }) => `Violated ${property} at ${figure(time)} ms: ${message}`),
    unserved.length > stuck.length
      ? [...stuck, `${formatCount(unserved.length - stuck.length)} more are unserved.`]
      : stuck,
    expectationLines(path, report.expectations),
  );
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
  if (loop.matchesSequential) return [summary, ['Result', 'matches the sequential run']];
  return [
    summary,
    ['Result', `DIFFERS from the sequential run in ${counted(differing, 'element')}`],
    ...differences.map(({ element, actual, sequential }) => ['', `${element} is ${actual}, not ${sequential}`]),
    ...(differing > differences.length ? [['', '…']] : []),
  ];
}

export function sweepText({ parameters, rows }: SweepReport): string {
  const interval = ({ mean, ci95 }: Estimate): string =>
    ci95 === null ? figure(mean) : `${figure(mean)} ± ${figure(ci95)}`;
  type Column = [heading: string, cell: (row: SweepRow) => string];
  const ifAny = (heading: string, value: (row: SweepRow) => number | null): Column[] =>
    rows.some(value) ? [[heading, (row) => (value(row) === null ? '' : figure(value(row)!))]] : [];
  const columns: Column[] = [
    ...parameters.map((name): Column => [name, (row) => String(row.parameters[name])]),
    ['runs', (row) => String(row.runs)],
    ['stalled', (row) => String(row.stalled)],
    ['wait (ms)', (row) => interval(row.wait)],
    ['messages an entry', (row) => interval(row.messagesPerEntry)],
    ...ifAny('H(n−1)', (row) => row.harmonic),
    ...ifAny('violated', (row) => row.violated),
    ...ifAny('cut off', (row) => row.cutOff),
  ];
  const notes = ['± is a 95% confidence interval over runs.'];
  if (rows.some(({ stalled }) => stalled > 0))
    notes.push('Waits cover served requests only, so they flatter the rows with stalled runs.');
  return paragraphs(
    table([columns.map(([heading]) => heading), ...rows.map((row) => columns.map(([, cell]) => cell(row)))]),
    notes,
  );
}
