import { expect, test } from 'vitest';
import { formatEstimate, formatValue, plotOf, usualParameter } from '../../client/webview/sweep/series';
import type { SweepReport } from '../../server/src/protocol/sweep';

function sweep(axes: Record<string, (string | number)[]>) {
  const settings = Object.entries(axes).reduce(
    (rows, [name, values]) => rows.flatMap((row) => values.map((value) => ({ ...row, [name]: value }))),
    [{}],
  );
  const report = { parameters: Object.keys(axes), rows: settings.map((parameters) => ({ parameters })) } as SweepReport;
  return plotOf(report, usualParameter(report));
}

test('a numeric parameter is the axis, in rising order, and the others make the series', () => {
  const plot = sweep({ algorithm: ['manet-1', 'manet-2', 'manet-repaired'], hold: [30, 10] });
  expect([plot.parameter, plot.values, plot.kind]).toEqual(['hold', [10, 30], 'linear']);
  expect(plot.series.map(({ name, points }) => [name, points.map(({ row }) => row.parameters.hold)])).toEqual([
    ['manet-1', [10, 30]],
    ['manet-2', [10, 30]],
    ['manet-repaired', [10, 30]],
  ]);
});

test.each([
  [{ sites: [8, 64, 1024] }, 'log'],
  [{ sites: [10, 20, 30, 40] }, 'linear'],
  [{ speed: [0, 1, 10, 100] }, 'linear'],
  [{ algorithm: ['manet-1', 'manet-2'] }, 'bars'],
  [{ latency: [1, 'uniform(1ms, 3ms)'] }, 'bars'],
  [{ sites: [8] }, 'bars'],
  [{}, 'bars'],
])('%j is drawn as %s', (axes, kind) => expect(sweep(axes).kind).toBe(kind));

test.each([
  [87.091, 4.02, '87.1 ± 4.0'],
  [1780.4, 310.2, '1,780 ± 310'],
  [4.72813, 0.0123, '4.728 ± 0.012'],
  [2, 0, '2 ± 0'],
  [2.5, null, '2.5'],
  [null, null, '–'],
])('%s with the interval %s reads %s', (mean, ci95, text) => expect(formatEstimate({ mean, ci95 })).toBe(text));

test('swept values read as they were written', () =>
  expect([16384, 65536, 0.12345].map(formatValue)).toEqual(['16,384', '65,536', '0.12345']));
