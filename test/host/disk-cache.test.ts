import { readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DiskCache } from '../../server/src/host';
import { temporaryFolder } from '../temporary';

test('the cache stays within its limit, keeps what is newest, and leaves other files alone', () => {
  const home = temporaryFolder({ 'notes.txt': 'x'.repeat(9000) });
  const limit = 2000;
  const archive = (cache: DiskCache, at: number) => cache.archiveOf(join(home, `${at}.c`), [], 'c')!;
  const shelves = () => readdirSync(home).flatMap((name) => (name === 'notes.txt' ? [] : join(home, name)));
  const cache = new DiskCache(home, limit);
  for (let at = 0; at < 50; at++) {
    for (const path of shelves()) utimesSync(path, 0, statSync(path).mtimeMs / 1000 - 60);
    archive(cache, at).set('f', at);
    cache.save();
    expect(shelves().reduce((sum, path) => sum + statSync(path).size, 0)).toBeLessThanOrEqual(limit);
  }
  expect([0, 40, 49].map((at) => archive(new DiskCache(home), at).get('f'))).toEqual([undefined, 40, 49]);
  expect(readdirSync(home)).toContain('notes.txt');
});
