// A sweep's rows as series along one of its parameters.
import type { Estimate, SweepParameter, SweepReport, SweepRow } from '../../../server/src/protocol/sweep';
import { DASH, formatMeasure } from '../shared/format';
import { clamp } from '../shared/geometry';

const UNITS: Partial<Record<SweepParameter, string>> = {
  latency: 'ms',
  hold: 'ms',
  think: 'ms',
  range: 'm',
  speed: 'm/s',
  rate: '/s',
  loss: '%',
};

export type Value = string | number;

export interface Series {
  /** The values of the other parameters; empty when there are none. */
  name: string;
  points: { value: Value; row: SweepRow }[];
}

export interface Plot {
  /** Null when nothing varies but the seed. */
  parameter: SweepParameter | null;
  /** Along the x axis: rising for `linear` and `log`, as written for `bars`. */
  values: Value[];
  kind: 'bars' | 'linear' | 'log';
  series: Series[];
}

export function parameterTitle(parameter: SweepParameter): string {
  return UNITS[parameter] ? `${parameter} (${UNITS[parameter]})` : parameter;
}

const AS_WRITTEN = new Intl.NumberFormat('en', { maximumSignificantDigits: 12 });

/** A swept value is never rounded. */
export const formatValue = (value: Value): string => (typeof value === 'number' ? AS_WRITTEN.format(value) : value);

/** The interval has two significant digits, and the mean no more decimals than it. */
export function formatEstimate({ mean, ci95 }: Estimate): string {
  if (mean === null) return DASH;
  if (!ci95) return formatMeasure(mean) + (ci95 === null ? '' : ' ± 0');
  const decimals = clamp(1 - Math.floor(Math.log10(ci95)), 0, 4);
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return [mean, ci95].map((value) => value.toLocaleString('en', digits)).join(' ± ');
}

function valuesOf({ rows }: SweepReport, parameter: SweepParameter | null): Value[] {
  return [...new Set(rows.map((row) => valueIn(row, parameter)))];
}

const valueIn = (row: SweepRow, parameter: SweepParameter | null): Value =>
  parameter ? row.parameters[parameter]! : 'all runs';
const isNumeric = (values: Value[]): values is number[] =>
  values.length > 1 && values.every((value) => typeof value === 'number');

/** A curve says more than bars do, and a long curve more than a short one. */
export function usualParameter(report: SweepReport): SweepParameter | null {
  const merit = (parameter: SweepParameter): number => {
    const values = valuesOf(report, parameter);
    return values.length + (isNumeric(values) ? report.rows.length : 0);
  };
  return report.parameters.toSorted((a, b) => merit(b) - merit(a)).at(0) ?? null;
}

export function plotOf(report: SweepReport, parameter: SweepParameter | null): Plot {
  const values = valuesOf(report, parameter);
  const numeric = isNumeric(values);
  if (numeric) values.sort((a, b) => a - b);
  const series = new Map<string, Series>();
  for (const value of values)
    for (const row of report.rows.filter((row) => valueIn(row, parameter) === value)) {
      const name = pointName({ parameters: report.parameters.filter((other) => other !== parameter) }, row);
      if (!series.has(name)) series.set(name, { name, points: [] });
      series.get(name)!.points.push({ value, row });
    }
  return { parameter, values, kind: numeric ? spacingOf(values) : 'bars', series: [...series.values()] };
}

/** As in `raymond, sites 8`. */
export const pointName = ({ parameters }: Pick<SweepReport, 'parameters'>, row: SweepRow): string =>
  parameters.map((parameter) => describeSetting(parameter, valueIn(row, parameter))).join(', ');

function describeSetting(parameter: SweepParameter, value: Value): string {
  if (parameter === 'algorithm') return String(value);
  const unit = typeof value === 'number' && UNITS[parameter];
  return `${parameter} ${formatValue(value)}${unit ? ` ${unit}` : ''}`;
}

/** Whichever scale leaves the closest two values further apart. */
function spacingOf(values: number[]): 'linear' | 'log' {
  const narrowestGap = (points: number[]): number =>
    Math.min(...points.slice(1).map((point, index) => point - points[index])) / (points.at(-1)! - points[0]);
  return values[0] > 0 && narrowestGap(values.map(Math.log)) > 1.5 * narrowestGap(values) ? 'log' : 'linear';
}
