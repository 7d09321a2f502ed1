import fc from 'fast-check';
import { expect, test } from 'vitest';
import { suitsExpress } from '../../server/src/mutex/simulator/express';
import { analyseScenario } from '../../server/src/scenario';
import { example, reportOf, seeded, traceOf } from './helpers';

const pick = fc.constantFrom;
const duration = pick('0ms', '1ms', '2ms', 'uniform(1ms, 4ms)', 'exponential(3ms)');
const scenarios = fc
  .tuple(
    pick(1, 2, 3, 4, 7, 8, 15, 16).map((sites) => `sites ${sites}\ntoken at ${sites - 1}`),
    pick('latency 0ms', 'latency 1ms', 'latency 2ms'),
    duration.map((hold) => `hold ${hold}`),
    fc.oneof(
      pick('workload sequential 30 requests'),
      duration.map((think) => `workload think ${think}, 4 requests each`),
    ),
    pick('', 'channels unordered'),
    pick('', '', 'until 0ms', 'until 7ms', 'until 40ms'),
    fc.nat(99).map((seed) => `seed ${seed}`),
  )
  .map((lines) => lines.join('\n'));

test('a run with no trace takes the express way, and reports what the traced run does', () =>
  fc.assert(
    fc.property(scenarios, (text) => {
      expect(suitsExpress(analyseScenario(text).scenario!)).toBe(true);
      expect({ ...reportOf(text), watched: [] }).toEqual({ ...traceOf(text).report, watched: [] });
    }),
    seeded(300),
  ));

// This figure is promised: a change here changes every published run.
test('a seed always gives the same run', () =>
  expect(reportOf(example('harmonic'))).toMatchObject({ time: 2945703, messages: { total: 945703 } }));
