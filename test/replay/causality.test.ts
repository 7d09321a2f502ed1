import { expect, test } from 'vitest';
import { causalityOf, clocksIn, isAtSite } from '../../server/src/replay';
import { eventAt, eventCount } from '../../server/src/trace';
import { traceOf } from './helpers';

test.each([
  'sites 4; latency uniform(1ms, 9ms); workload think exponential(9ms), 2 requests each',
  'algorithm lamport; sites 3; latency uniform(1ms, 9ms); workload think 3ms, 1 requests each',
  'algorithm suzuki-kasami; sites 4; channels unordered; loss 20%; at 4ms cut 0-1; at 9ms crash 2; workload think 3ms, 2 requests each',
])('clocks, pasts and futures agree with the closure of happens-before: %s', (scenario) => {
  const trace = traceOf(scenario);
  const events = Array.from({ length: eventCount(trace) }, (_, event) => eventAt(trace, event)).filter(({ index }) =>
    isAtSite(trace, index),
  );
  const pasts = new Map<number, Set<number>>();
  for (const { index, site, kind, subject } of events) {
    const causes = events.filter(
      (other) => other.index < index && (other.site === site || (kind === 'deliver' && other.sent.includes(subject))),
    );
    pasts.set(index, new Set(causes.flatMap((cause) => [cause.index, ...pasts.get(cause.index)!])));
  }
  const clocks = clocksIn(trace, { first: 0, last: eventCount(trace) });
  let concurrent = 0;
  for (const { index } of events) {
    const { clock, counts, precedenceOf } = causalityOf(trace, index);
    const expected = events.map(({ index: other }) =>
      other === index
        ? 'chosen'
        : pasts.get(index)!.has(other)
          ? 'past'
          : pasts.get(other)!.has(index)
            ? 'future'
            : 'concurrent',
    );
    expect(events.map((other) => precedenceOf(other.index))).toEqual(expected);
    for (const [name, count] of Object.entries(counts))
      expect(count).toBe(expected.filter((one) => one === name).length);
    const known = events.filter((_, at) => ['chosen', 'past'].includes(expected[at]));
    expect(clock).toEqual(trace.sites.map((_, site) => known.filter((other) => other.site === site).length));
    expect(clocks.get(index)).toEqual(clock);
    concurrent += counts.concurrent;
  }
  expect(concurrent).toBeGreaterThan(0);
});
