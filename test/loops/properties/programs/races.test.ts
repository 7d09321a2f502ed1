import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runs } from '../../../runs';
import { failOn } from '../listing';
import { checkRace, sharings } from './check-race';
import { programs } from './generate';

test('no run of a random C program shows a race in a loop that is said to have none', async () => {
  const outcomes = new Set<string>();
  const property = fc.asyncProperty(programs, sharings, async (program, sharing) => {
    const outcome = await checkRace(program, sharing);
    fc.pre(outcome !== undefined);
    failOn(outcome.faults, outcome.text);
    outcomes.add(`${outcome.race}, ${outcome.isSeen ? 'seen' : 'not seen'}`);
  });
  await fc.assert(property, runs(25));
  expect([...outcomes]).toEqual(expect.arrayContaining(['none, not seen', 'proven, seen']));
});
