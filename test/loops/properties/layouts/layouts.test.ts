import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runs } from '../../../runs';
import { analyse } from '../analyse';
import { failOn } from '../listing';
import { nests, print, SIZES } from './generate';
import { runnerOf } from './run';

const size = fc.oneof(fc.integer({ min: -2, max: 4 }), fc.integer({ min: 1, max: 9 }));
const trials = fc.sample(fc.array(size, { minLength: SIZES.length, maxLength: SIZES.length }), {
  seed: 1,
  numRuns: 250,
});

test('no loop over a flattened array collides at sizes that meet its conditions, as they read at the loop', async () => {
  const verdicts: string[] = [];
  const property = fc.asyncProperty(nests, async (nest) => {
    const text = print(nest);
    const { loops } = await analyse('layouts.c', text);
    verdicts.push(...loops.map(({ verdict }) => verdict));
    const promises = loops.map(({ verdict, conditions }) =>
      verdict === 'conditional' ? conditions.map(({ fact }) => fact).join(' && ') : `${verdict === 'parallel'}`,
    );
    const run = runnerOf(nest, promises);
    const faults = trials.flatMap((sizes) =>
      (run(sizes) ?? []).flatMap((collided, at) =>
        collided ? `Line ${loops[at].line} collides for ${SIZES} = ${sizes}: ${loops[at].reason}` : [],
      ),
    );
    failOn(faults.slice(0, 1), text);
  });
  await fc.assert(property, runs(20));
  expect(verdicts).toEqual(expect.arrayContaining(['parallel', 'conditional', 'carried']));
});
