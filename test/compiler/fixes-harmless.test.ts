import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixAll, fixesAt } from '../loops/advice/fixing';
import { run } from './threads';

const FOLDER = 'test/loops/cases/fixes';

test.each(readdirSync(FOLDER))('no fix harms %s', async (path) => {
  const text = readFileSync(`${FOLDER}/${path}`, 'utf8');
  const offered = await fixesAt(path, text, 1, text.split('\n').length);
  const versions = new Set([(await fixAll(path, text)).text, ...offered.map((fix) => fix.text)]);
  const serial = run({ [path]: text }, 'serial');
  expect(serial.status).toBe(0);
  for (const version of versions) expect(run({ [path]: version }, 'libgomp'), version).toEqual(serial);
});
