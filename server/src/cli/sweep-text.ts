// A sweep, for people.
import type { FigureName } from '../protocol/simulation';
import type { Estimate, SweepParams, SweepReport, SweepRow } from '../protocol/sweep';
import { describePoint } from '../scenario';
import { expectationLines, figure, histogramLines, ignoredLines, paragraphs, table } from './scenario-text';

type Column = [heading: string, cell: (row: SweepRow) => string];

const HEADINGS: Record<FigureName, string> = {
  wait: 'wait (ms)',
  messagesPerEntry: 'messages an entry',
  waitVariance: 'wait variance (ms²)',
  syncDelay: 'sync delay (ms)',
  throughput: 'entries a second',
  hopsPerEntry: 'hops an entry',
  overtaking: 'overtaking',
  speedup: 'speed-up',
};
const UNITS: Record<string, string> = { loss: ' (%)', rate: ' (/s)' };

function interval({ mean, ci95 }: Estimate = { mean: null, ci95: null }): string {
  if (mean === null) return '-';
  return ci95 === null ? figure(mean) : `${figure(mean)} ± ${figure(ci95)}`;
}

function columnsOf({ parameters, rows }: SweepReport, wanted: NonNullable<SweepParams['figures']>): Column[] {
  const ifAny = (heading: string, value: (row: SweepRow) => number | null): Column[] =>
    rows.some(value) ? [[heading, (row) => (value(row) === null ? '' : figure(value(row)!))]] : [];
  const isLoop = rows.some(({ speedup }) => speedup.mean !== null);
  const shown = new Set(['wait', 'messagesPerEntry', ...wanted, ...(isLoop ? (['speedup'] as const) : [])] as const);
  const baseline = rows.find(({ difference }) => difference)?.difference?.from;
  const columnsFor = (name: FigureName | 'difference'): Column[] => {
    if (name !== 'difference')
      return name === 'speedup' && !isLoop ? [] : [[HEADINGS[name], (row) => interval(row[name])]];
    if (baseline === undefined) return [];
    return [
      [`wait less ${baseline}'s`, (row) => interval(row.difference?.wait)],
      [`messages less ${baseline}'s`, (row) => interval(row.difference?.messagesPerEntry)],
    ];
  };
  return [
    ...parameters.map((name): Column => [name + (UNITS[name] ?? ''), (row) => String(row.parameters[name])]),
    ['runs', (row) => String(row.runs)],
    ['stalled', (row) => String(row.stalled)],
    ...[...shown].flatMap(columnsFor),
    ...ifAny('H(n−1)', (row) => row.harmonic),
    ...ifAny('violated', (row) => row.violated),
    ...ifAny('cut off', (row) => row.cutOff),
  ];
}

const at = ({ parameters }: SweepRow): string =>
  Object.keys(parameters).length === 0 ? '' : ` at ${describePoint(parameters)}`;

/** All but the figures. It goes to stderr when stdout is CSV. */
export function sweepFindings(path: string, { rows, seeds, ignored }: SweepReport): string {
  const shared = seeds.independent
    ? ''
    : " A sweep with a nearby seed shares most of these runs; 'runs N independent' shares none.";
  const results = rows.flatMap((row) =>
    row.expectations.map((result) => ({ ...result, actual: result.actual + at(row) })),
  );
  const unmet = new Set(results.filter(({ passed }) => !passed).map(({ line }) => line));
  const met = new Map(results.filter(({ line }) => !unmet.has(line)).map((result) => [result.line, result]));
  const judged = [...met.values(), ...results.filter(({ passed }) => !passed)].sort((a, b) => a.line - b.line);
  return paragraphs(
    [`Seeds ${seeds.first} to ${seeds.last} at every point.${shared}`],
    rows.flatMap((row) => row.warnings.map((warning) => `Warning${at(row)}: ${warning}`)),
    rows.flatMap((row) =>
      row.violations.map(
        ({ property, runs, seed, message }) =>
          `Violated ${property}${at(row)} in ${runs} of ${row.runs} runs, first with seed ${seed}: ${message}`,
      ),
    ),
    [...expectationLines(path, judged), ...ignoredLines(path, ignored)],
  );
}

export function sweepText(
  path: string,
  report: SweepReport,
  figures: SweepParams['figures'] = [],
  withHistograms = false,
): string {
  const { rows } = report;
  const columns = columnsOf(report, figures);
  const notes = ['± is a 95% confidence interval over runs.'];
  if (rows.some(({ stalled }) => stalled > 0))
    notes.push('Waits cover served requests only, so they flatter the rows with stalled runs.');
  if (rows.some(({ wait }) => wait.mean === null)) notes.push('A dash means that no run gave this figure.');
  const histograms = rows.filter(({ waitHistogram }) => withHistograms && waitHistogram.length > 0);
  return paragraphs(
    table([columns.map(([heading]) => heading), ...rows.map((row) => columns.map(([, cell]) => cell(row)))]),
    ...histograms.map((row) => [`All runs${at(row)}:`, ...histogramLines(row.waitHistogram)]),
    notes,
    [sweepFindings(path, report)],
  );
}
