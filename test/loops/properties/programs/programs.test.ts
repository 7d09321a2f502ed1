import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runs } from '../../../runs';
import { failOn } from '../listing';
import { checkProgram } from './check';
import { programs } from './generate';

test('parallel loops of random C programs run in parallel, and their witnesses happen', async () => {
  const tally = { parallel: 0, conditional: 0, withClauses: 0, witnesses: 0 };
  const property = fc.asyncProperty(programs, async (program) => {
    const { faults, text } = await checkProgram(program, tally);
    failOn(faults, text);
  });
  await fc.assert(property, runs(40));
  for (const [claim, count] of Object.entries(tally)) expect(count, claim).toBeGreaterThan(0);
});
