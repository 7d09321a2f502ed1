// The results of `tokenloop test`: one row for each scenario with each algorithm.
import { csvLine } from '../mutex';
import { paragraphs, table } from './scenario-text';

const RESULTS = ['passed', 'failed', 'error', 'incomplete'] as const;

export interface TestRow {
  scenario: string;
  /** Null when the scenario ran its own. */
  algorithm: string | null;
  result: (typeof RESULTS)[number];
  /** Why it did not pass. */
  details: string[];
  /** The statements of the scenario that played no part. */
  ignored: string[];
  seconds: number;
}

const count = (rows: TestRow[], ...wanted: TestRow['result'][]): number =>
  rows.filter(({ result }) => wanted.includes(result)).length;

function byAlgorithm(rows: TestRow[]): [string | null, TestRow[]][] {
  const groups = new Map<string | null, TestRow[]>();
  for (const row of rows) groups.set(row.algorithm, [...(groups.get(row.algorithm) ?? []), row]);
  return [...groups];
}

/** Names and messages come from files that nobody has vetted, and must not steer a terminal or break XML. */
const printable = (text: string): string => text.replace(/(?!\n)[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD');

function asText(rows: TestRow[]): string {
  const hasAlgorithms = rows[0].algorithm !== null;
  const cells = (row: TestRow): string[] => [...(hasAlgorithms ? [row.algorithm!] : []), row.scenario];
  const scores = byAlgorithm(rows).map(([algorithm, own]) => [
    `${algorithm}:`,
    `${count(own, 'passed')} of ${own.length} passed`,
  ]);
  const totals = RESULTS.filter((result) => count(rows, result) > 0).map(
    (result) => `${count(rows, result)} ${result === 'error' ? 'with an error' : result}`,
  );
  return printable(
    paragraphs(
      table([
        [...(hasAlgorithms ? ['algorithm'] : []), 'scenario', 'result'],
        ...rows.map((row) => [...cells(row), row.result]),
      ]),
      ...rows
        .filter(({ details }) => details.length > 0)
        .map((row) => [`${cells(row).join(' on ')}:`, ...row.details.map((line) => `  ${line}`)]),
      scores.length > 1 ? table(scores) : [],
      [`${totals.join(', ')}.`],
    ),
  );
}

function asCsv(rows: TestRow[]): string {
  const lines = rows.map(({ algorithm, scenario, result, seconds, details }) => [
    algorithm,
    scenario,
    result,
    seconds,
    printable(details.join(' | ')),
  ]);
  return [['algorithm', 'scenario', 'result', 'seconds', 'details'], ...lines].map(csvLine).join('').trimEnd();
}

const escaped = (text: string): string => printable(text).replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** A test with no answer is an error, since a CI server would pass one that was skipped. */
function asJunit(rows: TestRow[]): string {
  const totals = (some: TestRow[]): string => {
    const seconds = some.reduce((sum, row) => sum + row.seconds, 0);
    return `tests="${some.length}" failures="${count(some, 'failed')}" errors="${count(some, 'error', 'incomplete')}" time="${seconds.toFixed(3)}"`;
  };
  const testCase = ({ scenario, algorithm, result, details, seconds }: TestRow): string => {
    const head = `    <testcase classname="${escaped(algorithm ?? 'scenarios')}" name="${escaped(scenario)}" time="${seconds}"`;
    if (result === 'passed') return `${head}/>`;
    const tag = result === 'failed' ? 'failure' : 'error';
    return `${head}>\n      <${tag} type="${result}" message="${escaped(details[0] ?? result)}">${escaped(details.join('\n'))}</${tag}>\n    </testcase>`;
  };
  const suites = byAlgorithm(rows).flatMap(([algorithm, own]) => [
    `  <testsuite name="${escaped(algorithm ?? 'scenarios')}" ${totals(own)}>`,
    ...own.map(testCase),
    '  </testsuite>',
  ]);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="tokenloop" ${totals(rows)}>`,
    ...suites,
    '</testsuites>',
  ].join('\n');
}

export const TEST_FORMATS = { text: asText, csv: asCsv, junit: asJunit };
