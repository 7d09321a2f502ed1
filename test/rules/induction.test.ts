import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../server/src/mutex';
import { checked, example, reportOf } from '../mutex/helpers';
import { runs } from '../runs';
import { generate } from './generated';
import { interpret, Interpreter } from './interpreter';
import type { State } from './interpreter';

test('A7 is true but not inductive, and the step that breaks it replays', () => {
  const { report, counterexamples } = checked(example('induction'), { properties: ['no-revisit'], inductive: true });
  expect(report.induction!.counterexamples).toMatchObject([{ rule: 'on Request', reachable: false }]);
  expect(reportOf(counterexamples[0].scenario).passed).toBe(true);
});

// Three sites take a quarter of a minute.
const sites = runs(1).numRuns > 1 ? 3 : 2;

test(`with A8 and the lemmas it is inductive on ${sites} sites`, () =>
  expect(checked(example('induction').replace('sites 3', `sites ${sites}`), { inductive: true }).report.result).toBe(
    'holds',
  ));

function anyState(random: Random, size: number): State {
  const site = () => random.below(size);
  const bit = () => random.below(2);
  const some = <Item>(items: Item[]) => items.filter(bit);
  const everyone = [...Array(size).keys()];
  const letter = () => ({
    from: site(),
    to: site(),
    ...[{ kind: 'Ask', j: site() }, { kind: 'Data', k: bit(), z: some(everyone) }, { kind: 'Echo' }][random.below(3)],
  });
  return {
    sites: everyone.map(() => ({
      status: (['thinking', 'hungry', 'eating'] as const)[random.below(3)],
      ...{
        p: bit() ? null : site(),
        d: site(),
        b: bit() === 1,
        n: bit(),
        s: some(everyone),
        q: some([site(), site()]),
      },
      ...{ m: everyone.map(bit), t: some([...everyone, ...everyone.map((each) => 10 + each)]), g: some(everyone) },
      ...{ tick: bit() === 1, used: 0, suspects: [] },
    })),
    flight: some([letter(), letter(), letter()]),
    ...{ crashed: [], losses: 0, suspicions: 0 },
  };
}

test('whatever a step breaks from a random state, the induction finds', () => {
  const results = new Set<string>();
  fc.assert(
    fc.property(fc.noShrink(fc.nat()), fc.constantFrom('local' as const, 'global' as const), (seed, property) => {
      const algorithm = generate(seed);
      const interpreter = new Interpreter(algorithm);
      fc.pre(algorithm.sites === 2 && interpret(algorithm, 100) !== null);
      const { report, counterexamples } = checked(algorithm.text, {
        properties: [property],
        inductive: true,
        maxStates: 20_000,
      });
      fc.pre(report.result === 'violated' || !report.stopped?.includes('had tried'));
      for (const { scenario } of counterexamples) expect(reportOf(scenario).passed, scenario).toBe(true);
      results.add(report.result);

      const random = new Random(seed, 'workload');
      const breaks = interpreter.breaks[property];
      const states = Array.from({ length: 150 }, () => anyState(random, algorithm.sites)).filter(
        (state) => !breaks(state),
      );
      const isBroken = states.some((state) => interpreter.steps(state).some(({ next }) => next && breaks(next)));
      if (isBroken && !report.stopped?.includes('had tried'))
        expect(report.properties.at(-1), algorithm.text).toMatchObject({ name: property, result: 'violated' });
    }),
    runs(3),
  );
  expect(results).toContain('violated');
});
