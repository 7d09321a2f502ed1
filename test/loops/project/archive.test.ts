import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { absolutePath, DiskCache, NodeHost, readText } from '../../../server/src/host';
import { LoopAnalyser } from '../../../server/src/loops';
import { temporaryFolder } from '../../temporary';

afterEach(() => vi.useRealTimers());

const FILES = {
  'main.c': `void fill(double *, int);
double a[999];
void run(void) { for (int i = 0; i < 9; i++) fill(a, i); }`,
  'fill.c': `#include "width.h"
int start(int);
void fill(double *a, int i) {
  int pad = 0; ${'pad = pad * 3 + i; '.repeat(80)}
  for (int k = 0; k < WIDTH; k++) if (k != 1) a[start(i) + k] = k;
}`,
  'width.h': '#define WIDTH 4\n',
  'start.c': 'int start(int i) { return 4 * i; }\n',
};

/** One run of the command's analysis, and how many summaries it had to add to the cache. A function has two grains. */
async function run(folder: string, home: string) {
  // A file that changed within the last moments is never cached.
  vi.setSystemTime(vi.getRealSystemTime() + 60_000);
  const cache = new DiskCache(home);
  const archiveOf = cache.archiveOf.bind(cache);
  let added = 0;
  cache.archiveOf = (...operands) => {
    const archive = archiveOf(...operands)!;
    return { ...archive, set: (key, value) => (added++, archive.set(key, value)) };
  };
  const document = await new LoopAnalyser(new NodeHost({ roots: () => [folder], wasmFolder: 'dist', cache })).open('c');
  const path = absolutePath(join(folder, 'main.c'));
  const { loops } = document.analyse({ path, language: 'c', text: readText(path) }, {}).report;
  cache.save();
  return { loops, added };
}

test('a summary is kept between runs, and gives the same report', async () => {
  const [folder, home] = [temporaryFolder(FILES), temporaryFolder()];
  const first = await run(folder, home);
  expect(first).toMatchObject({ loops: [{ verdict: 'parallel' }], added: 2 });
  expect(await run(folder, home)).toEqual({ ...first, added: 0 });
  for (const name of readdirSync(home)) writeFileSync(join(home, name), 'damaged');
  expect(await run(folder, home)).toEqual(first);
});

test.each([
  ['its file', 'fill.c', FILES['fill.c'].replace('k < WIDTH', 'k <= WIDTH')],
  ['a header', 'width.h', '#define WIDTH 15\n'],
  ['a function that it calls', 'start.c', 'int start(int i) { return i; }\n'],
])('a kept summary is not used once %s has changed', async (_, name, text) => {
  const [folder, home] = [temporaryFolder(FILES), temporaryFolder()];
  await run(folder, home);
  writeFileSync(join(folder, name), text);
  expect(await run(folder, home)).toMatchObject({ loops: [{ verdict: 'carried' }], added: 2 });
});
