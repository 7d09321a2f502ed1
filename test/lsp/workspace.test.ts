import { cpSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../temporary';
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

const EDITOR_WATCHES = { workspace: { configuration: true, didChangeWatchedFiles: { dynamicRegistration: true } } };
const SLOW = { timeout: 20_000 };

test.each(['inside', 'outside'])('marks follow an include folder %s the workspace that is rebuilt', async (where) => {
  const source = temporaryFolder({ 'size.h': '#define N 9\n' });
  const client = await startClient();
  const folder = join(where === 'inside' ? client.folder : temporaryFolder(), 'made/include');
  cpSync(source, folder, { recursive: true });
  client.configure({ includePaths: [folder] });
  const file = client.open('a.c', SIZED, 'c');
  await expect.poll(() => file.hints(), SLOW).toEqual(['4: parallel']);
  rmSync(join(folder, '..'), { recursive: true });
  await expect.poll(() => file.hints(), SLOW).not.toEqual(['4: parallel']);
  cpSync(source, folder, { recursive: true });
  await expect.poll(() => file.hints(), SLOW).toEqual(['4: parallel']);
  cpSync(temporaryFolder({ 'size.h': '#define N 10\n' }), folder, { recursive: true });
  await expect.poll(() => file.marks(), SLOW).toEqual(FLOW);
});

test.each(['editor', 'server'])(
  'a module is found again when its folder is renamed, and the %s watches',
  async (who) => {
    const client = await startClient({
      files: { 'old/sizes.f90': 'module sizes\ninteger, parameter :: n = 9\nend module\n' },
      capabilities: who === 'editor' ? EDITOR_WATCHES : {},
    });
    const text = 'subroutine s(a)\nuse sizes\nreal a(99)\ndo i = 1, n\na(i + 9) = a(i)\nend do\nend\n';
    const file = client.open('src/a.f90', text, 'fortran');
    expect(await file.hints()).toEqual(['4: parallel']);
    renameSync(join(client.folder, 'old'), join(client.folder, 'new'));
    client.write('new/sizes.f90', 'module sizes\ninteger, parameter :: n = 10\nend module\n');
    const changes = [
      { uri: client.uriOf('old'), type: 3 },
      { uri: client.uriOf('new'), type: 1 },
    ];
    if (who === 'editor') await client.connection.sendNotification('workspace/didChangeWatchedFiles', { changes });
    await expect.poll(() => file.hints(), SLOW).toEqual(['4: carried: flow on a, distance 9; try simd']);
  },
);

test('marks follow a function in another file, open or on disk', async () => {
  const step = 'double step(double x) { return x; }\n';
  const client = await startClient({ files: { 'lib/step.c': step } });
  const text = 'double a[9], step(double);\nvoid f(void) {\n  for (int i = 0; i < 9; i++) a[i] = step(i);\n}\n';
  const file = client.open('a.c', text, 'c');
  expect(await file.hints()).toEqual(['3: parallel']);
  const callee = client.open('lib/step.c', step, 'c');
  callee.replace('return x', 'static double s; return s = 2 * s + x');
  await expect.poll(() => file.hints(), SLOW).toEqual([expect.stringMatching(/^3: carried/)]);
  callee.close();
  rmSync(join(client.folder, 'lib/step.c'));
  await expect.poll(() => file.hints(), SLOW).toEqual(['3: unknown']);
});

test('a header is read as the language of the file that includes it, whatever the editor calls it', async () => {
  const header = 'inline void f(double (&a)[9]) {\n  for (double &x : a) x = 1;\n}\n';
  const client = await startClient({
    files: { 'a.h': header, 'a.cpp': '#include "a.h"\n' },
    settings: { inlayHints: 'all' },
  });
  expect(await client.open('a.h', header, 'c').hints()).toEqual(['2: parallel']);
});
