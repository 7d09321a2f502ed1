import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { CheckReport } from '../../server/src/protocol/check';
import { checked, reportOf } from '../mutex/helpers';
import { runs } from '../runs';
import { generate } from './generated';
import { interpret } from './interpreter';

/** A longer run takes larger systems too. */
const MOST_STATES = Math.min(1000, runs(250).numRuns);

const outline = ({ properties }: CheckReport) =>
  Object.fromEntries(
    properties.map(({ name, result, steps, cycleStart }) => [name, { result, length: steps.length, cycleStart }]),
  );

test('an interpreter and the checker, with and without reductions, agree on generated algorithms', () => {
  const seen = new Set<string>();
  fc.assert(
    fc.property(fc.noShrink(fc.nat()), (seed) => {
      const algorithm = generate(seed);
      const { text } = algorithm;
      const expected = interpret(algorithm, MOST_STATES);
      fc.pre(expected !== null);
      const [full, reduced] = [false, true].map((reduction) => checked(text, { reduction }));
      fc.pre(!full.report.stopped?.includes('left out'));
      const verdicts = outline(full.report);
      const { states, transitions, lengths, starves } = expected;
      const unbroken = lengths['rule-fault'] === undefined ? 'holds' : 'incomplete';

      expect(full.report, text).toMatchObject({ states, transitions });
      for (const [name, length] of Object.entries(lengths))
        if (length !== undefined)
          expect(verdicts[name], `${name} of ${text}`).toMatchObject({ result: 'violated', length });
        else expect(verdicts[name]?.result ?? unbroken, `${name} of ${text}`).toBe(unbroken);
      for (const [name, fails] of Object.entries(starves))
        if (unbroken === 'holds')
          expect(verdicts[name].result, `${name} of ${text}`).toBe(fails ? 'violated' : 'holds');
      expect(outline(reduced.report), text).toEqual(verdicts);
      for (const { scenario } of reduced.counterexamples) expect(reportOf(scenario).passed, scenario).toBe(true);

      for (const [name, { result }] of Object.entries(verdicts)) seen.add(`${name} ${result}`);
      if (reduced.report.states < states) seen.add('symmetry');
    }),
    runs(20),
  );
  const bothWays = ['mutual-exclusion', 'deadlock', 'progress', 'local', 'answered'].flatMap((name) => [
    `${name} holds`,
    `${name} violated`,
  ]);
  expect([...seen]).toEqual(expect.arrayContaining([...bothWays, 'symmetry']));
});
