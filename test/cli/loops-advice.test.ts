import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { applyPatch } from 'diff';
import { expect, test } from 'vitest';
import type { LoopSummary } from '../../server/src/protocol/advice';
import { fixAll, summaryOf } from '../loops/advice/fixing';
import { temporaryFolder } from '../temporary';

const loops = (cwd: string, ...words: string[]) =>
  spawnSync(process.execPath, [resolve('dist/cli.js'), 'loops', ...words], { cwd, encoding: 'utf8' });

const BLUR = readFileSync('examples/blur.c', 'utf8');

test('--diff prints what --fix would write, and writes nothing', async () => {
  const folder = temporaryFolder({ 'blur.c': BLUR });
  const { stdout } = loops(folder, 'blur.c', '--fix', '--restructure', '--diff');
  expect(applyPatch(BLUR, stdout)).toBe((await fixAll('blur.c', BLUR, { restructure: true })).text);
  expect(stdout).toContain('+  #pragma omp parallel for');
  expect(readFileSync(join(folder, 'blur.c'), 'utf8')).toBe(BLUR);
});

test('a summary ranks by estimate, or by the counts of a run', async () => {
  const text = `double a[1000000];
void rare(void) {
  for (int i = 0; i < 1000000; i++)
    a[i] = i;
}
void frequent(int n) {
  for (int i = 0; i < n; i++)
    a[i] = 1;
}
`;
  expect((await summaryOf({ 'a.c': text })).functions.map(({ name }) => name)).toEqual(['rare', 'frequent']);
  const counts = ['-', 1, 1000001, 1000000, 1, 50, 45000050, 45000000, 50];
  const rows = counts.map((count, at) => `${count}: ${at + 1}:${text.split('\n')[at]}`);
  const folder = temporaryFolder({ 'a.c': text, 'a.c.gcov': ['-: 0:Source:a.c', ...rows].join('\n') });
  const summary: LoopSummary = JSON.parse(loops(folder, 'a.c', '--profile', 'a.c.gcov', '--format', 'json').stdout);
  expect([summary.basis, ...summary.functions.map(({ name }) => name)]).toEqual(['profile', 'frequent', 'rare']);
});

test('an obstacle counts the loops that it blocks, in every file', async () => {
  const text = (name: string) =>
    `double exact(int), a[99999];\nvoid ${name}(void) {\n  for (int i = 0; i < 99999; i++) a[i] = exact(i);\n}\n`;
  const { obstacles } = await summaryOf({ 'a.c': text('f'), 'b.c': text('g') });
  expect(obstacles).toMatchObject([{ title: '`exact` blocks 2 loops', fix: { title: expect.stringMatching(/pure/) } }]);
});

test("a count that is looked up for one cell is not taken for the whole problem's size", async () => {
  const text = `int count[9999]; double x[999999], y[999999];
static void clear(int cell) { int n = count[cell]; for (int i = 0; i < n; i++) x[i] = 0; }
void cells(void) { for (int cell = 0; cell < 999; cell++) clear(cell); }
void all(void) { for (int i = 0; i < 200000; i++) y[i] = 0; }
`;
  const { functions } = await summaryOf({ 'a.c': text });
  expect(functions.find(({ name }) => name === 'all')!.share).toBeGreaterThan(0.8);
});
