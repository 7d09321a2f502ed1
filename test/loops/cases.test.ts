// Each file in cases/ stands for a kind of fault. Its expectations are model-labelled.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { expect, test } from 'vitest';
import { NodeHost } from '../../server/src/host';
import { analyse } from './check';
import { expectAsCommented } from './expectations';

const FOLDER = join(import.meta.dirname, 'cases');
const read = (name: string) => readFileSync(join(FOLDER, name), 'utf8');
const names = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' }).filter((name) => extname(name) !== '');

// Projects, and the programs in fixes/, have tests of their own.
const cases = names.filter((name) => !/^(project|fixes)\b/.test(name) && read(name).includes('expect: '));

test.each(cases)('%s', async (name) => {
  const headers = names.filter((other) => dirname(other) === dirname(name) && extname(other) === '.h');
  const files = Object.fromEntries(headers.map((header) => [`/project/${basename(header)}`, read(header)]));
  const isCpp = new NodeHost().tree.languageOf(join(FOLDER, name)) === 'cpp';
  const report = await analyse(isCpp ? 'cpp' : extname(name).slice(1), read(name), { files });
  // Some cases are about a header that is missing.
  expect(report.problems.filter(({ kind }) => kind !== 'missing-file')).toEqual([]);
  expectAsCommented(read(name), report);
});
