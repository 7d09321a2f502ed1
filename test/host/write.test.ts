import { spawnSync } from 'node:child_process';
import { chmodSync, linkSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { isSameFile, writeWhole } from '../../server/src/host';
import { temporaryFolder } from '../temporary';

const RACY =
  'double sum(int n, double *v) {\n  double s = 0;\n#pragma omp parallel for\n  for (int i = 0; i < n; i++)\n    s += v[i];\n  return s;\n}\n';
const LONG = RACY + '// a line that makes the file longer than the limit\n'.repeat(300);

function withRoomFor4kB(cwd: string, ...words: string[]) {
  const command = ['-c', 'ulimit -f 4; exec "$@"', 'bash', process.execPath, resolve('dist/cli.js'), ...words];
  return spawnSync('bash', command, { cwd, encoding: 'utf8' });
}

test.each(['no other link', 'a hard link'])('a short write leaves a source with %s as it was', (links) => {
  const folder = temporaryFolder({ 'a.c': LONG });
  if (links === 'a hard link') linkSync(join(folder, 'a.c'), join(folder, 'b.c'));
  const before = readdirSync(folder);
  const { status, stderr } = withRoomFor4kB(folder, 'loops', '--fix', 'a.c');
  expect(stderr).toMatch(/a\.c: .*file too large/);
  expect(status).toBe(2);
  expect(readFileSync(join(folder, 'a.c'), 'utf8')).toBe(LONG);
  expect(readdirSync(folder)).toEqual(before);
});

test.each(['--trace', '--html'])('a short write of %s keeps the earlier output', (flag) => {
  const folder = temporaryFolder({ 'a.nt': 'sites 5\nworkload sequential 50 requests\n', out: 'earlier' });
  const { status, stderr } = withRoomFor4kB(folder, 'simulate', 'a.nt', flag, 'out');
  expect(stderr).toMatch(/out: .*file too large/);
  expect(status).toBe(2);
  expect(readFileSync(join(folder, 'out'), 'utf8')).toBe('earlier');
});

test('hard links, symbolic links and the mode are kept', () => {
  const folder = temporaryFolder({ a: 'a long first text', c: 'old' });
  const at = (name: string) => join(folder, name);
  linkSync(at('a'), at('b'));
  symlinkSync(at('c'), at('d'));
  chmodSync(at('c'), 0o766);
  writeWhole(at('a'), 'short');
  writeWhole(at('d'), 'new');
  expect(['b', 'c'].map((name) => readFileSync(at(name), 'utf8'))).toEqual(['short', 'new']);
  expect(statSync(at('c')).mode & 0o777).toBe(0o766);
});

test('a read-only file is refused, and a new folder is made', () => {
  const folder = temporaryFolder({ kept: 'old' });
  chmodSync(join(folder, 'kept'), 0o444);
  expect(() => writeWhole(join(folder, 'kept'), 'new')).toThrow(expect.objectContaining({ code: 'EACCES' }));
  writeWhole(join(folder, 'new/deep/file'), 'new');
  expect(['kept', 'new/deep/file'].map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual(['old', 'new']);
});

test('two spellings of one file are known before it exists', () => {
  const folder = temporaryFolder({ 'real/a': '' });
  symlinkSync(join(folder, 'real'), join(folder, 'link'));
  const same = (first: string, second: string) => isSameFile(join(folder, first), join(folder, second));
  expect([same('real/a', 'link/a'), same('real/new/b', 'link/new/b'), same('real/b', 'real/c')]).toEqual([
    true,
    true,
    false,
  ]);
});
