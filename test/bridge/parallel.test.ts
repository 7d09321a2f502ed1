import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyse } from '../loops/check';
import { list } from '../loops/properties/listing';
import { printBraces } from '../loops/properties/nests/braces';
import { type Access, type Loop, nests } from '../loops/properties/nests/nest';
import { programs } from '../loops/properties/programs/generate';
import { printProgram } from '../loops/properties/programs/print';
import { runs } from '../runs';
import { attempt, shuffled, translate } from './helpers';

const SEEDS = [1, 2, 3, 4];

const nestTexts = nests.map(
  (nest) =>
    list<Loop | Access>((tag) => [
      'double a[1000], b[1000], c[1000][1000];',
      'void nest(int n, int m) {',
      ...printBraces(nest, tag, 'int'),
      '}',
    ]).text,
);

test.each([
  ['affine nests', nestTexts],
  ['programs with scalars, pointers and calls', programs.map((program) => printProgram(program).text)],
])('the parallel loops of random %s match the sequential run under every seed', async (_, texts) => {
  const tally = { matched: 0, differed: 0 };
  const property = fc.asyncProperty(texts, async (text) => {
    for (const { line, verdict } of (await analyse('c', text)).loops) {
      const { scenario } = await translate('a.c', text, line);
      if (!scenario.ok) continue;
      expect(attempt(scenario.text).ok || verdict !== 'parallel', `${text}\n${scenario.text}`).toBe(true);
      for (const seed of SEEDS) {
        // Other contents may divide by zero.
        const outcome = attempt(shuffled(scenario.text, seed));
        if (!outcome.ok) continue;
        const { loop, violations } = outcome.report;
        const context = `line ${line}, seed ${seed}\n${text}\n${scenario.text}`;
        expect(violations, context).toEqual([]);
        if (verdict === 'parallel' || loop!.verdict === 'parallel') {
          expect(loop, context).toMatchObject({ matchesSequential: true, orderViolations: 0 });
          tally.matched++;
        } else tally.differed += Number(!loop!.matchesSequential);
      }
    }
  });
  await fc.assert(property, runs(6));
  expect(Math.min(tally.matched, tally.differed)).toBeGreaterThan(0);
});
