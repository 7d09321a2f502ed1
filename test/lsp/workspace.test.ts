import { expect, test } from 'vitest';
import { none, SHIFT, some, startClient } from './start';

const SIZED = `#include "size.h"\n${SHIFT.replace('<= 10', '<= N')}`;
const FLOW = ['flow-dependence: a[i]'];

test('marks follow a header on disk', async () => {
  const client = await startClient({ files: { 'size.h': '#define N 9\n' } });
  const file = client.open('a.c', SIZED, 'c');
  expect(await file.marks()).toEqual([]);
  client.write('size.h', '#define N 10\n');
  expect(await file.marks(some)).toEqual(FLOW);
});

test('a missing header is no error, and marks follow its arrival', async () => {
  const client = await startClient();
  const file = client.open('a.c', SIZED, 'c');
  expect((await file.diagnostics()).filter(({ severity }) => severity! < 3)).toEqual([]);
  client.write('size.h', '#define N 9\n');
  await expect.poll(() => file.hints(), { timeout: 20_000 }).toEqual(['4: parallel']);
});

test('marks follow an unsaved header, and the disk again once it is closed', async () => {
  const client = await startClient({ files: { 'size.h': '#define N 9\n' } });
  const file = client.open('a.c', SIZED, 'c');
  expect(await file.marks()).toEqual([]);
  const header = client.open('size.h', '#define N 9\n', 'c');
  header.replace('9', '10');
  expect(await file.marks(some)).toEqual(FLOW);
  header.close();
  expect(await file.marks(none)).toEqual([]);
});

test('include paths and macros come from settings', async () => {
  const client = await startClient({
    files: { 'include/size.h': '#ifdef BIG\n#define N 10\n#else\n#define N 9\n#endif\n' },
    settings: { includePaths: ['include'] },
  });
  const file = client.open('src/a.c', SIZED, 'c');
  expect(await file.hints()).toEqual(['4: parallel']);
  client.configure({ includePaths: ['${workspaceFolder}/include'], defines: ['BIG'] });
  expect(await file.marks(some)).toEqual(FLOW);
});

test('macros come from compile_commands.json, which is watched, and named when it is broken', async () => {
  const database = (size: number) =>
    JSON.stringify([{ directory: '.', file: '../a.c', command: `cc -DN=${size} ../a.c` }]);
  const client = await startClient({ files: { 'build/compile_commands.json': database(9), 'size.h': '' } });
  const file = client.open('a.c', SIZED, 'c');
  expect(await file.hints()).toEqual(['4: parallel']);
  client.write('build/compile_commands.json', database(10));
  expect(await file.marks((found) => found.length === 1 && found[0].code !== 'compile-commands')).toEqual(FLOW);
  client.write('build/compile_commands.json', '[{');
  const found = await file.diagnostics((found) => found.some(({ code }) => code === 'compile-commands'));
  expect(found.at(-1)!.message).toMatch(/^Cannot use .*compile_commands\.json/);
});
