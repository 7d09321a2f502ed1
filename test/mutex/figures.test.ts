// The figures of runs and sweeps, against hand-worked runs and known laws.
import { describe, expect, test } from 'vitest';
import { judge } from '../../server/src/mutex';
import { example, lines, ok, reportOf, sweepOf } from './helpers';

describe('a run', () => {
  test('of the textbook example has these figures', () => {
    const { figures, waitHistogram } = reportOf(example('textbook'));
    // The waits are 0, 10, 19 and 3 ms.
    expect(figures).toEqual({
      wait: 8,
      messagesPerEntry: 2,
      waitVariance: expect.closeTo((64 + 4 + 121 + 25) / 3),
      syncDelay: 1,
      throughput: 4 / 0.053,
      hopsPerEntry: 2,
      overtaking: 0,
      speedup: null,
    });
    expect(waitHistogram.map(({ from, count }) => `${from}: ${count}`).join(', ')).toBe(
      '0: 1, 3: 1, 5: 0, 7: 0, 10: 1, 15: 1',
    );
  });

  test('counts an entry that passes an older request', () =>
    expect(reportOf('sites 3 | latency 0-2 9ms | at 0 2 requests | at 1 1 requests').figures.overtaking).toBe(0.5));

  test('in which nobody enters has no figures', () =>
    expect(reportOf('sites 2').figures).toMatchObject({ wait: null, messagesPerEntry: null, syncDelay: null }));

  test('with Poisson arrivals and no latency waits as an M/D/1 queue does', () => {
    const { figures } = reportOf('sites 4 | latency 0ms | hold 10ms | workload poisson 50/s, 40000 requests');
    // ρ h / 2(1 - ρ), with ρ = 0.5.
    expect(figures.wait! / 5).toBeCloseTo(1, 1);
    expect(figures.throughput! / 50).toBeCloseTo(1, 1);
  });

  test('that is overloaded says so', () =>
    expect(reportOf('sites 4 | workload poisson 200/s, 2000 requests').warnings).toContainEqual(
      expect.stringContaining('keeps growing'),
    ));
});

describe('a warm-up', () => {
  test.each(['sequential 40 requests', 'think 5ms, 10 requests each', 'poisson 20/s, 40 requests'])(
    'adds no entry to workload %s',
    (workload) => expect(reportOf(`sites 4 | warmup 7 requests | workload ${workload}`).entries).toBe(40),
  );

  test('takes away exactly what the first requests cost', () => {
    const cost = (statements: string) => reportOf(`sites 16 | ${statements}`).messages.total;
    expect(cost('warmup 30 requests | workload sequential 20 requests')).toBe(
      cost('workload sequential 50 requests') - cost('workload sequential 30 requests'),
    );
  });

  test('that never ends is said', () =>
    expect(reportOf('sites 9 | loss 100% | warmup 9 requests | workload sequential 9 requests').warnings).toEqual([
      'The warm-up did not finish, so nothing was measured.',
    ]));

  test.each([
    [64, 1000],
    [4096, 40_000],
  ])('brings %i sites to H(n-1), and without one there is a warning', (sites, warmup) => {
    const text = `sites ${sites} | workload sequential 2000 requests`;
    expect(sweepOf(text).report.rows[0].warnings).toEqual([expect.stringMatching(/^Not settled/)]);
    const [{ messagesPerEntry, harmonic, warnings }] = sweepOf(`${text} | warmup ${warmup} requests | runs 5`).report
      .rows;
    expect(Math.abs(messagesPerEntry.mean! - harmonic!)).toBeLessThan(messagesPerEntry.ci95!);
    expect(warnings).toEqual([]);
  });

  test('is asked for by a single run too', () =>
    expect(reportOf('sites 4096 | workload sequential 2000 requests').warnings).toHaveLength(1));
});

describe('a sweep', () => {
  test('has an interval that covers the true mean in 90% of 200 independent sweeps', () => {
    const rows = Array.from({ length: 200 }, (_, seed) => {
      const text = `sites 8 | seed ${seed} | warmup 50 requests | workload sequential 100 requests | runs 5 independent`;
      return sweepOf(text).report.rows[0];
    });
    const covering = rows.filter(
      ({ messagesPerEntry: { mean, ci95 }, harmonic }) => Math.abs(mean! - harmonic!) <= ci95!,
    );
    expect(covering.length).toBeGreaterThanOrEqual(180);
    expect(rows.filter(({ warnings }) => warnings.length > 0).length).toBeLessThan(10);
  });

  test('names its seeds, and any of them gives that run again', () => {
    const text = 'sites 5 | seed 3 | workload sequential 9 requests';
    expect(sweepOf(text).report.seeds).toEqual({ first: 3, last: 12, independent: false });
    const [, , line] = sweepOf(`${text} | runs 2 independent`, { perRun: true }).csv.split('\n');
    const { figures } = reportOf(text.replace('seed 3', 'seed 3000001'));
    expect(line.split(',').slice(0, 4).map(Number)).toEqual([3_000_001, 9, figures.wait, figures.messagesPerEntry]);
  });

  test('doubts the interval of ten skewed runs', () => {
    const text = example('manet-sweep')
      .replace(/sweep .*/, 'sweep algorithm manet-1')
      .replace('runs 100', '');
    expect(sweepOf(text).report.rows[0].warnings).toContainEqual(expect.stringContaining('the wait is doubtful'));
  });

  test('pairs each algorithm with the first, seed by seed', () => {
    const [first, second] = sweepOf(
      'sites 5 | fathers nearest | workload sequential 20 requests | sweep algorithm naimi-trehel, manet-1',
    ).report.rows;
    expect(first.difference).toBeNull();
    expect(second.difference!.messagesPerEntry.mean).toBeCloseTo(
      second.messagesPerEntry.mean! - first.messagesPerEntry.mean!,
    );
  });

  test('varies the requests, the loss and the topology', () => {
    const { rows } = sweepOf(
      'sites 7 | workload sequential 1 requests | sweep requests 5 | sweep loss 0%, 7% | sweep topology star, tree 3',
    ).report;
    expect(rows.map(({ parameters }) => Object.values(parameters).join())).toEqual([
      '5,0,star',
      '5,0,tree 3',
      '5,7,star',
      '5,7,tree 3',
    ]);
    expect(rows.map(({ stalled }) => stalled > 0)).toEqual([false, false, true, true]);
    expect(rows[0].hopsPerEntry.mean).toBeLessThan(rows[1].hopsPerEntry.mean!);
  });

  test('has no figure where nobody entered', () => {
    const { report, csv } = sweepOf('sites 2 | at 0 crash 0 | at 1 1 requests');
    expect(report.rows[0].wait).toEqual({ mean: null, ci95: null });
    expect(csv.split('\n')[1]).toBe('10,10,,,,,,10,0');
  });

  test('fails when a run breaks a property, and names it', () =>
    expect(sweepOf('sites 3 | mutate grant-while-busy | workload think 1ms, 10 requests each').report).toMatchObject({
      passed: false,
      rows: [
        {
          violations: [
            { property: 'mutual-exclusion', runs: 10, seed: 1, expected: false },
            { property: 'token-count' },
          ],
        },
      ],
    }));

  test('judges expectations at every point, and names what it ignores', () => {
    const text =
      'sites 2 | sweep sites 2, 3 | workload think 1ms, 1 requests each | expect entries = 2 | check requests 1';
    const { rows, passed, ignored } = sweepOf(text).report;
    expect([passed, rows.map(({ expectations }) => expectations[0].passed)]).toEqual([false, [true, false]]);
    expect(ignored.map(({ line }) => line)).toEqual([1, 5]);
    expect(ok(judge({ text: lines(text) })).expectations).toMatchObject([
      { passed: false, actual: expect.stringContaining('at sites 3') },
    ]);
  });

  test('is checked at each point that changes the system', () => {
    const text = 'sites 4 | topology line | sweep algorithm manet-1, naimi-trehel | expect violation deadlock';
    expect(ok(judge({ text: lines(text) })).expectations).toMatchObject([
      { passed: false, actual: 'holds (at algorithm naimi-trehel)' },
    ]);
  });
});
