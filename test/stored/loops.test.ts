// The files in loops/ were written by the first release, and are never regenerated.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';

const cwd = join(import.meta.dirname, 'loops');
const loops = (...words: string[]) =>
  spawnSync(process.execPath, [resolve('dist/cli.js'), 'loops', 'sample.c', ...words], { cwd, encoding: 'utf8' });

test('a version 1 baseline still excuses all of its findings', () => {
  const { status, stdout } = loops('--baseline', 'baseline.v1.sarif', '--format', 'sarif');
  expect([status, JSON.parse(stdout).runs[0].results]).toEqual([0, []]);
});

test('the JSON has every field and value of version 1, its sentences aside', () => {
  const SENTENCES = ['reason', 'message'];
  const stored = JSON.parse(readFileSync(join(cwd, 'report.v1.json'), 'utf8'), (key, value) =>
    SENTENCES.includes(key) ? expect.any(String) : value,
  );
  expect(JSON.parse(loops('--format', 'json').stdout)).toMatchObject(stored);
});
