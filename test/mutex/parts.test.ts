// The simulator's parts, each against the obvious slow way.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Network } from '../../server/src/mutex/network/network';
import { buildNetwork } from '../../server/src/mutex/network/topology';
import { portableLog, Random, Sampler } from '../../server/src/mutex/random';
import { Agenda, Kind } from '../../server/src/mutex/simulator/agenda';
import { Waits } from '../../server/src/mutex/figures/waits';
import { estimate, studentQuantile } from '../../server/src/mutex/figures/estimate';
import { EVENT_KINDS } from '../../server/src/protocol/trace';
import { analyseScenario } from '../../server/src/scenario';
import { runs } from '../runs';

test('the agenda orders by time, then by scheduling', () =>
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(5), fc.constantFrom(Kind.deliver, Kind.release), fc.boolean()), { maxLength: 60 }),
      (moves) => {
        const agenda = new Agenda(Infinity);
        const pending: { time: number; site: number }[] = [];
        const takeOne = () => expect(agenda.take()?.site).toBe(pending.sort((a, b) => a.time - b.time).shift()?.site);
        moves.forEach(([time, kind, take], site) => {
          agenda.add(Object.assign(agenda.create(kind, site, 0), { time }));
          pending.push({ time, site });
          if (take) takeOne();
        });
        while (pending.length > 0) takeOne();
      },
    ),
    runs(200),
  ));

test("the agenda's kinds are the trace's", () =>
  expect(EVENT_KINDS.map((_, kind) => Kind[kind].toLowerCase())).toEqual(
    EVENT_KINDS.map((kind) => kind.replace('-', '')),
  ));

test('the formulas for hops agree with a search', () => {
  for (const topology of ['line', 'ring', 'grid', 'star', 'tree', 'tree 1', 'tree 3', 'clusters 1', 'clusters 4'])
    for (let size = 1; size <= 14; size++) {
      const { network } = buildNetwork(analyseScenario(`sites ${size}\ntopology ${topology}`).scenario!);
      const table = (of: Network) =>
        Array.from({ length: size * size }, (_, pair) => of.hops(pair % size, Math.floor(pair / size)));
      expect(table(network)).toEqual(table(new Network(size, network.links())));
    }
});

test('the portable logarithm is the logarithm', () => {
  for (let x = 2 ** -33; x < 1; x *= 1.01) expect(portableLog(x)).toBeCloseTo(Math.log(x), 12);
});

test('the 95th percentile of a long run is within 0.1%', () => {
  const sampler = new Sampler({ kind: 'exponential', mean: 10 }, new Random(1, 'hold'));
  const samples = Float64Array.from({ length: 100_000 }, () => sampler.draw());
  const waits = new Waits();
  samples.forEach((sample) => waits.add(sample));
  expect(Math.abs((waits.summary().p95 * 1e6) / samples.sort()[94_999] - 1)).toBeLessThan(0.001);
  expect(waits.mean).toBeCloseTo(10, 1);
});

test("confidence intervals use Student's t", () => {
  for (const [degrees, quantile] of [
    [1, 12.706],
    [10, 2.228],
    [30, 2.042],
    [99, 1.984],
  ])
    expect(studentQuantile(degrees)).toBeCloseTo(quantile, 3);
  expect(estimate([1, 2, 3]).ci95).toBeCloseTo(4.3027 / Math.sqrt(3));
  expect(estimate([0.1, 0.1, 0.1])).toEqual({ mean: 0.1, ci95: 0 });
  expect(estimate([5])).toEqual({ mean: 5, ci95: null });
});
