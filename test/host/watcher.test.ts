import { renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { absolutePath } from '../../server/src/host/files';
import { PathWatcher } from '../../server/src/host/watcher';
import { temporaryFolder } from '../temporary';

test('of what was read before it was watched, only what has changed meanwhile is reported', async () => {
  const [same, edited, emptied] = [1, 2, 3].map(() => absolutePath(temporaryFolder({ 'src/a.c': '', SIZE: '' })));
  // Longer than a tick of the file system's clock.
  await setTimeout(30);
  const reported: string[] = [];
  const watcher = new PathWatcher((path) => reported.push(path));
  await setTimeout(30);
  writeFileSync(`${edited}/src/a.c`, 'int x;');
  rmSync(`${emptied}/SIZE`);
  watcher.watch(
    [same, edited, emptied],
    [same, edited, emptied].map((folder) => `${folder}/SIZE`),
  );
  await vi.waitFor(() => expect(reported).toEqual([`${emptied}/SIZE`, edited, emptied]), 5000);
});

test('so is a file whose folder was swapped, or that a link leads to', async () => {
  const names = ['same', 'swapped', 'spare', 'written', 'removed'];
  const top = absolutePath(temporaryFolder(Object.fromEntries(names.map((name) => [`${name}/SIZE`, '']))));
  for (const name of ['written', 'removed']) symlinkSync(`${name}/SIZE`, `${top}/to-${name}`);
  symlinkSync('same', `${top}/turned`);
  await setTimeout(30);
  const reported: string[] = [];
  const watcher = new PathWatcher((path) => reported.push(path));
  await setTimeout(30);
  rmSync(`${top}/swapped`, { recursive: true });
  renameSync(`${top}/spare`, `${top}/swapped`);
  writeFileSync(`${top}/written/SIZE`, 'new');
  rmSync(`${top}/removed/SIZE`);
  rmSync(`${top}/turned`);
  symlinkSync('swapped', `${top}/turned`);
  const changed = ['swapped/SIZE', 'turned/SIZE', 'to-written', 'to-removed'].map((name) => `${top}/${name}`);
  watcher.watch([], changed);
  await vi.waitFor(() => expect(reported).toEqual(expect.arrayContaining(changed)), 5000);
  watcher.watch([], []);
});
