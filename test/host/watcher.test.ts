import { rmSync, writeFileSync } from 'node:fs';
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
