// A sweep as CSV. An empty cell is a figure that no run gave.
import { FIGURE_NAMES } from '../../protocol/simulation';
import type { Estimate, SweepParams, SweepReport, SweepRow } from '../../protocol/sweep';
import type { RunSample } from './runs';

type Cell = string | number | null | undefined;
type Column = [heading: string, cell: (row: SweepRow) => Cell];

/** A spreadsheet would run text that starts like a formula, so that gets an apostrophe. */
export function csvLine(cells: Cell[]): string {
  const written = cells.map((cell) => {
    if (typeof cell !== 'string') return String(cell ?? '');
    const text = cell.replace(/^[=+\-@\t\r]/, "'$&");
    return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  });
  return `${written.join(',')}\n`;
}

const estimateColumns = (name: string, of: (row: SweepRow) => Estimate | undefined): Column[] => [
  [`${name}Mean`, (row) => of(row)?.mean],
  [`${name}Ci95`, (row) => of(row)?.ci95],
];

export function sweepCsv({ parameters, rows }: SweepReport, figures: SweepParams['figures'] = []): string {
  const counts = (...names: ('runs' | 'stalled' | 'harmonic' | 'violated' | 'cutOff')[]): Column[] =>
    names.map((name) => [name, (row) => row[name]]);
  const columnsOf = (name: (typeof figures)[number]): Column[] =>
    name === 'difference'
      ? (['wait', 'messagesPerEntry'] as const).flatMap((of) =>
          estimateColumns(`${of}Difference`, (row) => row.difference?.[of]),
        )
      : estimateColumns(name, (row) => row[name]);
  const columns: Column[] = [
    ...parameters.map((name): Column => [name, (row) => row.parameters[name]]),
    ...counts('runs', 'stalled'),
    ...columnsOf('wait'),
    ...columnsOf('messagesPerEntry'),
    ...counts('harmonic', 'violated', 'cutOff'),
    ...figures.filter((name) => name !== 'wait' && name !== 'messagesPerEntry').flatMap(columnsOf),
  ];
  return [columns.map(([heading]) => heading), ...rows.map((row) => columns.map(([, cell]) => cell(row)))]
    .map(csvLine)
    .join('');
}

export function runLines(parameters: SweepRow['parameters'], samples: RunSample[]): string {
  const lines = samples.map(({ seed, entries, figures, stalled, violations, cutOff }) =>
    csvLine([
      ...Object.values(parameters),
      seed,
      entries,
      ...FIGURE_NAMES.map((name) => figures[name]),
      Number(stalled),
      violations.map(({ property }) => property).join(' '),
      Number(cutOff),
    ]),
  );
  return lines.join('');
}

export function runsCsv({ parameters }: SweepReport, lines: string[]): string {
  return csvLine([...parameters, 'seed', 'entries', ...FIGURE_NAMES, 'stalled', 'violated', 'cutOff']) + lines.join('');
}
