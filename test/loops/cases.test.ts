// Each file in cases/ stands for a kind of fault. Its expectations are model-labelled, and were checked by tracing runs.
import { readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { expect, test } from 'vitest';
import { analyse } from './check';

const FOLDER = join(import.meta.dirname, 'cases');
const RACES = { proven: 'race', possible: 'race', none: 'no-race', unknown: 'unknown' };

test.each(readdirSync(FOLDER))('%s', async (name) => {
  const text = readFileSync(join(FOLDER, name), 'utf8');
  const { loops, problems } = await analyse(extname(name).slice(1), text);
  const expectations = text.split('\n').flatMap((line, at) => {
    const expected = /expect: (\S+)/.exec(line)?.[1];
    return expected ? [{ line: at + 1, expected }] : [];
  });
  expect(problems).toEqual([]);
  expect(expectations).not.toEqual([]);
  for (const { line, expected } of expectations) {
    const loop = loops.find((candidate) => candidate.line === line)!;
    expect
      .soft(expected.endsWith('race') ? RACES[loop.race!] : loop.verdict, `line ${line}: ${loop.reason}`)
      .toBe(expected);
  }
});
