import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { check } from '../../server/src/mutex';

import type { CheckReport } from '../../server/src/protocol/check';
import { checked, example, MUTATION_NAMES, ok, problemsOf, reportOf, SAFETY, systems } from './helpers';
import { runs } from '../runs';
import { explore } from './oracle';

const lengths = ({ properties }: CheckReport) =>
  Object.fromEntries(
    properties.map(({ name, result, steps }) => [name, result === 'violated' ? steps.length : result]),
  );

test.each([
  [2, 1, '21/27', '20/25'],
  [3, 2, '1368/2789', '1432/2779'],
  [4, 2, '36235/90841', '43346/103604'],

  [3, 'unbounded', '210/504', '282/642'],
  [5, 'unbounded', '158020/543220', '440120/1478880'],
])('%i sites with %s requests have the known states and transitions', (sites, requests, ...counts) =>
  expect(
    ['unordered', 'fifo'].map((channels) => {
      const { report } = checked(`sites ${sites} | channels ${channels} | check requests ${requests}`, {
        properties: SAFETY,
        reduction: false,
      });
      return `${report.states}/${report.transitions}`;
    }),
  ).toEqual(counts),
);

test.each(['fifo', 'unordered'])(
  'all eight properties hold on 4 sites with unbounded requests and %s channels',
  (channels) =>
    expect(Object.values(lengths(checked(`sites 4 | channels ${channels} | check requests unbounded`).report))).toEqual(
      Array(8).fill('holds'),
    ),
);

test.each([
  ['forget-next', { 'root-has-token': 3, deadlock: 4 }],
  ['no-reversal', { 'visited-lead-back': 4, 'no-revisit': 8, 'mutual-exclusion': 'holds', progress: 'holds' }],
  ['keep-father', { acyclic: 4, 'no-revisit': 5, deadlock: 'holds', progress: 9 }],
  ['keep-next', { acyclic: 4, 'token-count': 12, 'mutual-exclusion': 15 }],
  ['grant-while-busy', { 'root-has-token': 3, 'mutual-exclusion': 4 }],
  ['drop-token', { 'token-count': 4, deadlock: 4 }],
])('%s has the known shortest counterexamples, and they replay', (mutation, expected) => {
  const { report, counterexamples } = checked(`sites 3 | channels unordered | check requests 2 | mutate ${mutation}`);
  expect(lengths(report)).toMatchObject(expected);
  for (const { property, scenario, trace } of counterexamples) {
    expect(reportOf(scenario).expectations).toMatchObject([{ passed: true, text: `expect violation ${property}` }]);
    expect(trace.cycleStart).toBe(report.properties.find(({ name }) => name === property)!.cycleStart);
  }
});

describe('the ad hoc variants', () => {
  test.each([
    ['orphan-deadlock', 4],
    ['stale-spare-deadlock', 23],
  ])('%s: %s', (name, outcome) =>
    expect(lengths(checked(example(name)).report)).toEqual({
      'mutual-exclusion': 'holds',
      'token-count': 'holds',
      deadlock: outcome,
      progress: outcome,
    }),
  );

  test('manet-1 passes the check that the stale spare fails', () =>
    expect(
      checked(example('stale-spare-deadlock').replace('algorithm manet-2', 'algorithm manet-1')).report,
    ).toMatchObject({
      result: 'holds',
      expectations: [{ passed: false, actual: 'holds' }],
    }));

  test.each([
    'sites 3 | topology line',
    'sites 4 | topology line | father 1 is 0 | father 2 is 1',
    'sites 3 | topology line | token at 0, 2 | channels unordered',
  ])('the repair holds for %s', (system) =>
    expect(checked(`algorithm manet-repaired | ${system}`).report.result).toBe('holds'),
  );
});

describe('progress', () => {
  const settings = [null, ...MUTATION_NAMES].flatMap((mutation) =>
    [true, false].flatMap((fifo) => [
      { mutation, fifo, sites: 3, requests: 1 },
      { mutation, fifo, sites: 2, requests: 3 },
      ...(['keep-father', 'keep-next', 'grant-while-busy'].includes(mutation!)
        ? []
        : [{ mutation, fifo, sites: 3, requests: 'unbounded' as const }]),
    ]),
  );

  test.each(settings)('agrees with a separate model for %j', (setting) => {
    const { mutation, fifo, sites, requests } = setting;
    const text = `sites ${sites} | channels ${fifo ? 'fifo' : 'unordered'} | check requests ${requests} | ${mutation ? `mutate ${mutation}` : ''}`;
    const { starves, ...counts } = explore(setting);
    for (const reduction of [true, false])
      expect(checked(text, { properties: ['progress'], reduction }).report.result).toBe(starves ? 'violated' : 'holds');
    const { report } = checked(text, { properties: ['mutual-exclusion', 'deadlock'], reduction: false });
    if (report.properties.some(({ result }) => result === 'holds')) expect(report).toMatchObject(counts);
  });

  test('fails for a site with no route, which the verdict names', () => {
    const { report, summary } = checked('sites A, B, C | topology links A-B');
    expect(lengths(report)).toMatchObject({ deadlock: 1, progress: 1 });
    expect(summary).toContain('no route leads from C to A, so it can never be served');
  });
});

test('reduction changes no verdict and no length', () => {
  const scenarios = fc.oneof(
    fc.tuple(systems(2), fc.constantFrom(1, 2, 'unbounded')),
    fc.tuple(systems(3), fc.constant(1)),
    fc.tuple(systems(3, ['naimi-trehel']), fc.constantFrom(2, 'unbounded')),
    fc.tuple(systems(4, ['naimi-trehel', 'manet-1']), fc.constant(1)),
  );
  fc.assert(
    fc.property(scenarios, ([system, requests]) => {
      const [full, reduced] = [false, true].map(
        (reduction) => checked(`${system}\ncheck requests ${requests}`, { reduction, maxStates: 15_000 }).report,
      );
      const decided = full.properties.filter(({ result }) => result !== 'incomplete');
      for (const { name, result, steps, cycleStart } of decided)
        expect(reduced.properties.find((other) => other.name === name)).toMatchObject({
          result,
          cycleStart,
          steps: { length: steps.length },
        });
    }),
    runs(10),
  );
});

describe('a search that does not finish is never a proof', () => {
  const undecided = { result: 'incomplete', properties: Array(8).fill({ result: 'incomplete' }) };

  test('at a limit on states', () => {
    expect(checked('sites 4', { maxStates: 50 }).report).toMatchObject({
      ...undecided,
      states: 50,
      stopped: 'The search stopped because it reached its limit of 50 states.',
    });
    const results = [19, 20].map(
      (maxStates) => checked('sites 2', { maxStates, properties: SAFETY, reduction: false }).report.result,
    );
    expect(results).toEqual(['incomplete', 'holds']);
  });

  test('at a limit on memory', () =>
    expect(checked('sites 6 | check requests 2', { maxMegabytes: 2, reduction: false }).report).toMatchObject({
      ...undecided,
      stopped: expect.stringContaining('memory limit of 2 MB'),
    }));

  test('when asked to stop', () =>
    expect(ok(check({ text: 'sites 30' }, () => false)).report).toMatchObject(undecided));

  test('when stopped while looking for cycles', () => {
    const { report } = ok(
      check({ text: 'sites 4\ncheck requests unbounded' }, (_done, _total, stage) => !stage.includes('starvation')),
    );
    expect(lengths(report)).toMatchObject({ deadlock: 'holds', progress: 'incomplete' });
  });

  test('when a channel fills', () =>
    expect(checked('algorithm manet-repaired | sites 2 | check requests unbounded').report).toMatchObject({
      result: 'incomplete',
      stopped: expect.stringContaining('more than 3 messages in a channel'),
    }));

  test('but it keeps the violations that it found', () =>
    expect(lengths(checked(example('forget-next'), { maxStates: 100 }).report)).toMatchObject({
      deadlock: 4,
      'token-count': 'incomplete',
    }));
});

test('the verdict states its bounds and what it ignored', () => {
  const { summary } = checked('sites 3 | channels unordered | hold 5ms | at 1 crash 2');
  expect(summary).toContain('3 sites, 1 token, at most 1 request a site, unordered channels');
  expect(summary).toContain('weak fairness');
  expect(summary).toContain('Ignored: hold 5ms (line 3); at 1 crash 2 (line 4).');
});

test('what cannot be checked is refused on its line', () => {
  expect(problemsOf(check({ text: '\nsites 31' }))).toEqual([
    expect.stringMatching(/^2:1: A check takes at most 30 sites/),
  ]);
  expect(problemsOf(check({ text: 'sites 2\nalgorithm manet-1', properties: ['acyclic'] }))).toEqual([
    expect.stringMatching(/^2:1: 'acyclic' is not a property of manet-1/),
  ]);
});

test('counterexamples spell any name', () => {
  const { counterexamples } = checked('sites "<b> 1", Zoë, cycle, check | mutate forget-next', {
    properties: ['deadlock'],
  });
  expect(reportOf(counterexamples[0].scenario)).toMatchObject({ passed: true, unserved: { length: 1 } });
});
