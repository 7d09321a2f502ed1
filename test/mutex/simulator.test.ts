import { describe, expect, test } from 'vitest';
import { simulate } from '../../server/src/mutex';
import type { WorkloadFactory } from '../../server/src/mutex';
import { describeEvent } from '../../server/src/trace';
import { example, ok, problemsOf, reportOf, traceOf } from './helpers';

const reasons = (text: string) => reportOf(text).stuck.map(({ reason }) => reason);
const violated = (text: string) => traceOf(text).violations.map(({ property, time }) => `${property} ${time}`);

describe('the classic algorithm', () => {
  test('runs the textbook example', () =>
    expect(reportOf(example('textbook'))).toMatchObject({
      ended: 'quiet',
      time: 53,
      events: 16,
      order: ['A', 'B', 'C', 'D'],
      messages: { total: 8, byType: { Request: 5, Token: 3 }, hops: 8 },
      wait: { mean: 8, p95: 19, max: 19 },
      sites: {
        A: { father: 'D', next: null, hasToken: false, status: 'thinking' },
        D: { father: null, hasToken: true },
      },
      watched: ['mutual-exclusion', 'token-count', 'deadlock'],
      violations: [],
      passed: true,
    }));

  test.each([
    [8, 2.593],
    [64, 4.728],
    [1024, 7.508],
  ])('costs H(n-1) messages an entry on %i sites', (sites, harmonic) => {
    const { messagesPerEntry } = reportOf(example('harmonic').replace('sites 64', `sites ${sites}`));
    expect(Math.abs(messagesPerEntry / harmonic - 1)).toBeLessThan(0.01);
  });

  test('keeps every invariant under load, on unordered channels', () => {
    const { report } = traceOf(
      'sites 20 | channels unordered | latency exponential(5ms) | workload think exponential(50ms), 50 requests each',
    );
    expect(report).toMatchObject({
      entries: 1000,
      violations: [],
      watched: expect.arrayContaining(['no-revisit', 'visited-lead-back']),
    });
  });

  test('serves 10,000 sites, in order on each channel', () =>
    expect(
      reportOf('sites 10000 | latency uniform(1ms, 2ms) | workload think exponential(1s), 2 requests each'),
    ).toMatchObject({ entries: 20_000, unserved: [] }));

  test('a busy site asks again once it has released', () =>
    expect(reportOf('sites A, B | at 0 A requests for 5ms | at 1 A requests for 2ms | at 2 B requests')).toMatchObject({
      order: ['A', 'B', 'A'],
      time: 19,
    }));

  test('sums of fractional times are exact', () =>
    expect(reportOf('sites 2 | latency 100us | hold 0.1 | at 0.1ms 1 requests').time).toBe(0.4));

  test('until stops the clock', () =>
    expect(reportOf('sites 2 | until 5ms | at 0 0 requests | at 1 1 requests')).toMatchObject({
      ended: 'until',
      time: 5,
      stuck: [{ site: '1', reason: '1 waits behind 0. 0 was still eating when the run stopped.' }],
    }));
});

describe('a seed', () => {
  // These figures are promised: a change here changes every published run.
  test.each([
    [
      'sites 16 | latency exponential(2ms) | hold uniform(1ms, 5ms) | workload think exponential(40ms), 20 requests each',
      1782.350383,
      1185,
    ],
    [
      'algorithm manet-2 | sites 12 | token at 0, 1 | topology radio | mobility waypoint 20m/s pause 1s | workload think exponential(2s), 5 requests each',
      24767.666945,
      1047,
    ],
  ])('always gives the same run of %s', (text, time, total) =>
    expect(reportOf(text)).toMatchObject({ time, messages: { total } }),
  );

  test('always gives the same run of the harmonic example', () =>
    expect(reportOf(example('harmonic'))).toMatchObject({ time: 2945703, messages: { total: 945703 } }));

  test('can be overridden', () => {
    const text = 'sites 9\nworkload sequential 30 requests';
    expect(ok(simulate({ text, seed: 7, trace: false })).report).toEqual(reportOf(`${text}\nseed 7`));
    expect(reportOf(`${text}\nseed 7`).order).not.toEqual(reportOf(text).order);
  });
});

describe('networks', () => {
  test.each([
    ['line', 8],
    ['ring', 1],
    ['grid', 4],
    ['star', 1],
    ['tree', 3],
    ['tree 3', 2],
    ['clusters 3', 2],
    ['links 0-3, 3-8', 2],
  ])('a message on topology %s takes %i hops', (topology, hops) =>
    expect(reportOf(`sites 9 | topology ${topology} | at 0 8 requests`)).toMatchObject({
      messages: { total: 2, hops: 2 * hops },
      wait: { max: 2 * hops },
    }),
  );

  test('a link, or the way between clusters, may have a latency of its own', () => {
    expect(reportOf('sites 3 | topology line | latency 2-1 10ms | at 0 2 requests').wait.max).toBe(22);
    expect(reportOf('sites 4 | topology clusters 2 | latency between clusters 50ms | at 0 3 requests').wait.max).toBe(
      102,
    );
  });

  test('a message goes round a cut link', () =>
    expect(traceOf('sites 3 | at 0 cut 0-2 | at 1 2 requests').messages.relays).toEqual({ 0: [1], 1: [1] }));

  test('a message waits for a route', () => {
    const text = 'sites A, B | at 0 cut A-B | at 1 B requests';
    expect(reasons(text)).toEqual(['Request(B) from B to A has no route.']);
    expect(reportOf(`${text} | at 50 join A-B`).wait.max).toBe(51);
  });

  test('placed sites are linked by range', () =>
    expect(
      traceOf(
        'sites A, B, C | topology radio | range 100m | place A at 0, 0 | place B at 60m, 80m | place C at 60m, 181m',
      ).network.links,
    ).toEqual([[0, 1]]));

  test('sparse sites still start connected', () =>
    expect(
      reportOf('sites 40 | topology radio | area 5km by 5km | range 50m | workload think 1ms, 1 request each').entries,
    ).toBe(40));

  test('fathers nearest picks the closest holder', () =>
    expect(
      Object.values(
        reportOf('algorithm manet-1 | sites 5 | topology line | token at 0, 4 | fathers nearest').sites,
      ).map(({ father }) => father),
    ).toEqual([null, '0', '0', '4', null]));
});

describe('a run says who is stuck and why', () => {
  test('after a lost token', () => {
    const text = 'sites A, B, C | at 0 lose next Token | at 0 B requests | at 5 C requests';
    expect(reasons(text)).toEqual([
      'The Token from A to B was lost at 2 ms.',
      'C waits behind B. The Token from A to B was lost at 2 ms.',
    ]);
    expect(violated(text)).toEqual(['root-has-token 2', 'token-count 2', 'deadlock 2']);
  });

  test('after a crash', () => {
    expect(reasons('sites A, B | at 0 crash A | at 1 B requests')).toEqual([
      'Request(B) from B to A was lost at 2 ms, because A had crashed.',
    ]);
    const text = 'sites A, B | at 0 A requests | at 1 B requests | at 5 crash A';
    expect(reasons(text)).toEqual(['B waits behind A. A crashed at 5 ms while eating, and keeps the token.']);
    expect(reportOf(`${text} | at 30 recover A`)).toMatchObject({ unserved: [], wait: { max: 30 } });
  });

  test('for a site that was down when it was to ask', () => {
    expect(reasons('sites A, B | at 0 crash B | at 1 B requests')).toEqual(['B crashed at 0 ms before it could ask.']);
    expect(reportOf('sites A, B | at 0 crash B | at 1 B requests | at 9 recover B').order).toEqual(['B']);
  });

  test('for an orphan whose request comes back', () =>
    expect(reasons('algorithm manet-1 | sites 3 | topology links 1-2 | at 0 2 requests')).toEqual([
      'The request of 2 came back to it, so it waits behind itself.',
    ]));

  test('when every message is lost', () =>
    expect(reportOf('sites 2 | loss 100% | at 0 1 requests')).toMatchObject({
      messages: { lost: 1 },
      unserved: ['1'],
      passed: false,
    }));

  test('when a request circles for ever', () =>
    expect(
      reportOf('sites 3 | mutate keep-father | workload think 0ms, 20 requests each | latency uniform(1ms, 30ms)')
        .ended,
    ).toBe('limit'));
});

describe('manet-repaired never stalls', () => {
  const network =
    'algorithm manet-repaired | sites 20 | token at 0, 1, 2 | topology radio | latency uniform(1ms, 3ms) | hold 100ms';
  test.each([
    '',
    'fathers nearest',
    'mobility waypoint 25m/s pause 1s',
    'channels unordered | mobility waypoint 60m/s | range 90m',
  ])('with %j', (setting) => {
    for (let seed = 1; seed <= 15; seed++)
      expect(
        reportOf(`${network} | ${setting} | seed ${seed} | workload think exponential(1s), 8 requests each`),
      ).toMatchObject({ ended: 'quiet', entries: 160, violations: [] });
  });

  test('when an orphan is hungry before it has a neighbour', () =>
    expect(
      reportOf('algorithm manet-repaired | sites 3 | topology links 0-1 | at 5 2 requests | at 20 join 1-2'),
    ).toMatchObject({ order: ['2'], violations: [] }));
});

describe('expectations', () => {
  test('are judged on their lines', () =>
    expect(
      reportOf(
        'sites 2 | at 0 1 requests | expect order 0 | expect messages = 2 | expect entries > 1 | expect all served',
      ),
    ).toMatchObject({
      passed: false,
      expectations: [
        { line: 3, passed: false, actual: '1' },
        { line: 4, passed: true, actual: '2' },
        { line: 5, passed: false, actual: '1' },
        { line: 6, passed: true },
      ],
    }));

  test('an order must be whole', () =>
    expect(reportOf('sites 2 | at 0 1 requests | at 50 0 requests | expect order 1').passed).toBe(false));

  test('a violation that the run does not show is left to the checker, and excuses nothing', () => {
    const text = 'sites 2 | mutate grant-while-busy | at 0 0 requests | at 0 1 requests | expect violation';
    expect(reportOf(`${text} deadlock`)).toMatchObject({ expectations: [], ignored: [{ line: 5 }], passed: false });
    expect(reportOf(`${text} mutual-exclusion`)).toMatchObject({ ignored: [], passed: true });
  });

  test.each([
    ['wait <= 8ms', true],
    ['wait mean < 8ms', false],
    ['wait max = 19ms', true],
    ['wait p95 <= 10ms', false],
    ['messages per entry <= 2', true],
    ['messages per entry < 1.5', false],
  ])('expect %s', (expectation, passed) =>
    expect(reportOf(`${example('textbook')}expect ${expectation}`).passed).toBe(passed),
  );

  test('no wait is short if a site is never served, or nobody is', () => {
    const text = 'sites 3 | at 0 lose next Token | at 20 1 requests | expect wait < 1s';
    expect(reportOf(text).expectations).toMatchObject([{ passed: false, actual: 'no entries' }]);
    expect(reportOf(`${text} | at 0 0 requests`).expectations).toMatchObject([
      { passed: false, actual: '1 never served' },
    ]);
  });

  test('a run that is cut off decides only what cannot change', () => {
    const text =
      'sites 9\nworkload sequential 1e6 requests\nexpect entries = 1000000\nexpect messages < 9\nexpect entries > 9';
    const { expectations } = ok(simulate({ text, trace: false }, { monitor: () => false })).report;
    expect(expectations.map(({ passed, undecided }) => (undecided ? null : passed))).toEqual([null, false, true]);
  });

  test('a run names what it ignored, and what it did not watch', () => {
    const { ignored, unwatched } = reportOf(
      'sites 2 | sweep algorithm manet-1 | runs 3 | check requests 2 | expect holds',
    );
    expect(ignored.map(({ line }) => line)).toEqual([2, 3, 4, 5]);
    expect(unwatched).toContain('no-revisit');
  });
});

test('a workload can be driven from outside', () => {
  const text = 'sites 2\nloop i from 1 to 2 { s = s + i }';
  const loopWorkload: WorkloadFactory = (_, host) => ({
    start: () => host.work(1, 3e6, 0, 2),
    worked: (site) => host.request(site, 0, null, 2),
    released: () => {},
  });
  const trace = ok(simulate({ text }, { loopWorkload })).trace!;
  expect([describeEvent(trace, 1), trace.report.time]).toEqual(['1 requests', 15]);
  expect(problemsOf(simulate({ text }))).toEqual(['2:1: A loop block cannot be run here.']);
});
