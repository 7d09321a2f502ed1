import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import type { FileReport } from '../../server/src/protocol/loops';
import { temporaryFolder } from '../temporary';

const shift = (by: string) => `void shift(int n, double *a) {
  for (int i = 1; i <= n; i++)
    a[i + ${by}] = a[i];
}
`;

function loops(files: Record<string, string>, ...words: string[]) {
  const cwd = temporaryFolder(files);
  const run = spawnSync(process.execPath, [resolve('dist/cli.js'), 'loops', ...words], { cwd, encoding: 'utf8' });
  return { status: run.status, stdout: run.stdout, stderr: run.stderr };
}

const reportsOf = (files: Record<string, string>, ...words: string[]): FileReport[] =>
  JSON.parse(loops(files, ...words, '--format', 'json').stdout).files;
const verdictsOf = (reports: FileReport[]) => reports.map(({ path, loops }) => `${path} ${loops[0].verdict}`);

test('JSON gives the dependence, its tests and its witness', () => {
  const dependence = {
    kind: 'flow',
    variable: 'a',
    certain: true,
    source: { line: 3, column: 5, text: 'a[i + 9]' },
    sink: { line: 3, column: 16, text: 'a[i]' },
    direction: ['<'],
    distance: ['9'],
    tests: [
      { name: 'gcd', result: 'maybe' },
      { name: 'banerjee', result: 'maybe' },
      { name: 'exact', result: 'dependent' },
    ],
    witness: { source: { i: '1' }, sink: { i: '10' }, parameters: { n: '10' } },
  };
  const independent = expect.arrayContaining([
    expect.objectContaining({ kind: 'anti', variable: 'a', test: 'banerjee', constant: '-9', bounds: ['1', '*'] }),
  ]);
  const loop = {
    line: 2,
    depth: 1,
    index: 'i',
    verdict: 'carried',
    dependences: [dependence],
    independent,
    race: null,
  };
  expect(reportsOf({ 'a.c': shift('9') }, 'a.c')).toMatchObject([
    { path: 'a.c', language: 'c', problems: [], loops: [loop] },
  ]);
});

test('text points at both accesses, and a dependence is no failure', () => {
  const { status, stdout, stderr } = loops({ 'a.c': `\uFEFF${shift('9').replaceAll('\n', '\r\n')}` }, 'a.c');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toMatch(/^a\.c:2:3: carried: for \(int i = 1; i <= n; i\+\+\)\n/);
  expect(stdout).toMatch(/a\.c:3:16: information: Flow dependence on `a`, distance 9.* \[flow-dependence\]/);
  expect(stdout).toContain('3 |     a[i + 9] = a[i];\n        |     --------   ^^^^\n');
  expect(stdout).toMatch(/\n1 loop in 1 file: 1 carried\.\n$/);
});

test('folders are searched in order, each file once, and threads change nothing', () => {
  const files = { 'src/b é.c': shift('0'), 'src/a/z.c': shift('1'), 'src/notes.txt': '', 'src/c.c': shift('2') };
  const reports = reportsOf(files, 'src', 'src/c.c');
  expect(verdictsOf(reports)).toEqual(['src/a/z.c carried', 'src/b é.c parallel', 'src/c.c carried']);
  expect(reportsOf(files, 'src', '--jobs', '2')).toEqual(reports);
});

test('-I and -D add to compile_commands.json, and win over it', () => {
  const files = {
    'a.c': `#include "gap.h"\n${shift('GAP')}`,
    'include/gap.h': '#define GAP (2 * HALF)\n',
    'build/compile_commands.json': JSON.stringify([{ directory: '..', file: 'a.c', command: 'cc -DHALF=3 -c a.c' }]),
  };
  expect(reportsOf(files, 'a.c', '-I', 'include')[0].loops[0].dependences[0].distance).toEqual(['6']);
  expect(verdictsOf(reportsOf(files, 'a.c', '-Iinclude', '-DHALF=0'))).toEqual(['a.c parallel']);
});

test.each([
  '-include ../gap.h',
  '-I.. -include gap.h',
  '-Xclang -include-pch -Xclang x.pch -Xclang -include -Xclang ../gap.h',
])('a header that the build forces in is read: %s', (flags) => {
  const files = {
    'src/a.c': `#ifndef GAP\n#define GAP 0\n#endif\n${shift('GAP')}`,
    'gap.h': '#define GAP 6\n',
    'build/compile_commands.json': JSON.stringify([
      { directory: '.', file: '../src/a.c', command: `cc ${flags} -c ../src/a.c` },
    ]),
  };
  const [{ loops, problems }] = reportsOf(files, 'src/a.c');
  expect(problems).toEqual([]);
  expect(loops[0].dependences[0].distance).toEqual(['6']);
});

test('--assume-no-overlap settles a loop over two pointers', () => {
  const files = { 'a.c': 'void copy(int n, int *a, int *b) { for (int i = 0; i < n; i++) a[i] = b[i]; }' };
  expect(verdictsOf(reportsOf(files, 'a.c'))).toEqual(['a.c conditional']);
  expect(verdictsOf(reportsOf(files, 'a.c', '--assume-no-overlap'))).toEqual(['a.c parallel']);
});

test('a proven race exits with 1', () => {
  const underDirective = (by: string) => ({ 'a.c': shift(by).replace('  for', '#pragma omp parallel for\n  for') });
  expect(loops(underDirective('1'), 'a.c')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('[data-race]'),
  });
  expect(loops(underDirective('0'), 'a.c').status).toBe(0);
});

test.each([
  [['missing.c'], 'missing.c: there is no such file or folder.'],
  [['empty/notes.txt'], 'empty/notes.txt: the extension is not that of C'],
  [['empty'], 'empty: there are no source files here.'],
  [['a.c', '--format', 'yaml'], 'Allowed choices are text, json'],
  [['a.c', '--compile-commands', 'a.c'], 'Cannot use a.c'],
])('bad input exits with 2: %s', (words, message) => {
  const run = loops({ 'a.c': shift('1'), 'empty/notes.txt': '' }, ...words);
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test('a half-typed function gets a located message, and the others their verdicts', () => {
  const { stdout, stderr } = loops({ 'a.c': `${shift('9')}void g(int *a) {\n  for (int i = 0; i < \n}\n` }, 'a.c');
  expect(stderr).toMatch(/^a\.c:[5-7]:\d+: /);
  expect(stdout).toContain('a.c:2:3: carried');
});
