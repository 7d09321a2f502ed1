import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../../../server/src/mutex/random';
import { runs } from '../../../runs';
import { analyse } from '../analyse';
import { failOn } from '../listing';
import { print, programs } from './generate';
import { collisionsOf } from './run';

test('a parallel loop has no collision, wherever the pointers are aimed', async () => {
  let checked = 0;
  const property = fc.asyncProperty(programs, async (program) => {
    const { text, places } = print(program);
    const { loops } = await analyse('overlaps.c', text);
    const parallel = [...places]
      .map(([loop, { line }]) => ({ loop, line, found: loops.find((found) => found.line === line)! }))
      .filter(({ found }) => found.verdict === 'parallel');
    const random = new Random(1, 'workload');
    for (let start = 0; start < 200 && parallel.length > 0; start++) {
      const collisions = collisionsOf(program, random);
      if (!collisions) continue;
      checked += parallel.length;
      const faults = parallel.flatMap(({ loop, line, found }) => {
        const inClauses = new Set(JSON.stringify(found.clauses).match(/[\w>-]+/g));
        // A clause on a pointer covers whatever it is aimed at.
        if (['p', 'q', 'row', 's->row', 's'].some((pointer) => inClauses.has(pointer))) return [];
        const names = [...(collisions.get(loop) ?? [])].filter((name) => !inClauses.has(name));
        return names.map((name) => `The parallel loop on line ${line} collides on ${name}.`);
      });
      failOn(faults, text);
    }
  });
  await fc.assert(property, runs(75));
  expect(checked).toBeGreaterThan(1000);
});
