import { spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import Ajv from 'ajv';
import type { Log } from 'sarif';
import { expect, test } from 'vitest';
import { rewrite } from '../../server/src/cli/loops-fix';
import { temporaryFolder } from '../temporary';

function loops(cwd: string, ...words: string[]) {
  const run = spawnSync(process.execPath, [resolve('dist/cli.js'), 'loops', ...words], { cwd, encoding: 'utf8' });
  return { status: run.status, stdout: run.stdout, stderr: run.stderr.replace(/^Analysed .*\n/gm, '') };
}

const sum = (name: string, directive = '#pragma omp parallel for\n', factor = 2) =>
  `double ${name}(int n, const double *v) {\n  double s = 0;\n${directive}  for (int i = 0; i < n; i++)\n    s += ${factor} * v[i];\n  return s;\n}\n`;

test('--fix keeps bytes that are not UTF-8, the byte-order mark, the mode and a link, and then changes nothing', () => {
  const saved = (text: string) =>
    Buffer.from(
      `\xef\xbb\xbf/* caf\xe9 \xe2\x82 caf\xc3\xa9\xff */\n${text}/* \xef\xbf\xbd \xb5 */`.replaceAll('\n', '\r\n'),
      'latin1',
    );
  const folder = temporaryFolder({ 'real/sum.c': saved(sum('f', '') + sum('g')) });
  const path = join(folder, 'real/sum.c');
  chmodSync(path, 0o640);
  symlinkSync(path, join(folder, 'link.c'));
  const { status, stdout, stderr } = loops(folder, 'link.c', '--fix', '--format', 'json');
  const directive = '#pragma omp parallel for reduction(+:s)\n';
  expect(readFileSync(path)).toEqual(
    saved(sum('f', directive.replace('\n', ' if(n > 20000)\n')) + sum('g', directive)),
  );
  expect(stderr).toBe(
    'link.c:5:3: fixed: Add #pragma omp parallel for reduction(+:s) if(n > 20000) (floating-point results may round differently)\n' +
      'link.c:12:3: fixed: Add reduction(+:s) (floating-point results may round differently)\n',
  );
  expect([status, JSON.parse(stdout).files[0].loops]).toMatchObject([0, [{ race: 'none' }, { race: 'none' }]]);
  const { mode, ino } = statSync(path);
  expect([mode & 0o777, lstatSync(join(folder, 'link.c')).isSymbolicLink()]).toEqual([0o640, true]);
  expect(loops(folder, 'link.c', '--fix')).toMatchObject({ status: 0, stderr: '' });
  expect(statSync(path).ino).toBe(ino);
});

test('--fix says why it leaves a parallel loop, and fails on a race that it cannot cure', () => {
  const text = `int a[9];\nvoid f(int i) {\n  for (i = 0; i < 9; i++) a[i] = 0;\n#pragma omp parallel for\n  for (i = 1; i < 9; i++) a[i] = a[i - 1];\n}\n`;
  const folder = temporaryFolder({ 'a.c': text, 'b.c': text });
  const stderr = ['a.c', 'b.c']
    .map((name) => `${name}:3:3: not fixed: It does too little work to pay for starting threads.\n`)
    .join('');
  expect(loops(folder, 'a.c', 'b.c', '--fix', '-j', '2')).toMatchObject({ status: 1, stderr });
  expect(readFileSync(join(folder, 'a.c'), 'utf8')).toBe(text);
});

test('a file that changed in the meantime is not overwritten', () => {
  const path = join(temporaryFolder({ 'a.c': 'newer' }), 'a.c');
  expect(() => rewrite(path, 'older', 'fixed')).toThrow('changed while');
  expect(readFileSync(path, 'utf8')).toBe('newer');
});

test('SARIF fits its schema, and places both accesses', () => {
  const folder = temporaryFolder({ 'my src/é#.c': `#include "gone.h"\n${sum('f')}`, 'empty.c': '' });
  const elsewhere = join(temporaryFolder({ 'b.c': readFileSync('examples/dependences.c') }), 'b.c');
  const { status, stdout } = loops(folder, '.', elsewhere, '--format', 'sarif');
  const log: Log = JSON.parse(stdout);
  const schemaPath = 'node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
  const schema = { ...JSON.parse(readFileSync(schemaPath, 'utf8')), $schema: undefined, id: undefined };
  const isAscii = /^(?:[\w\-.~:/]|%[0-9A-F]{2})+$/;
  const ajv = new Ajv({
    strict: false,
    unicodeRegExp: false,
    formats: { uri: isAscii, 'uri-reference': isAscii, 'date-time': true },
  });
  expect(ajv.validate(schema, log), ajv.errorsText()).toBe(true);

  const [{ results, tool, invocations }] = log.runs;
  const physicalLocation = {
    artifactLocation: { uri: 'my%20src/%C3%A9%23.c' },
    region: { startLine: 6, startColumn: 5, endColumn: 6 },
  };
  expect(status).toBe(1);
  expect(results![0]).toMatchObject({
    ruleId: 'data-race',
    level: 'warning',
    locations: [{ physicalLocation }],
    relatedLocations: [{ physicalLocation }],
  });
  expect(results![1]).toMatchObject({ ruleId: 'flow-dependence', level: 'note' });
  expect(results![1].locations![0].physicalLocation!.artifactLocation!.uri).toMatch(/^file:/);
  expect(results!.map(({ ruleIndex }) => tool.driver.rules![ruleIndex!].id)).toEqual(
    results!.map(({ ruleId }) => ruleId),
  );
  expect(invocations).toMatchObject([
    {
      executionSuccessful: true,
      toolExecutionNotifications: [{ message: { text: expect.stringContaining('gone.h') } }],
    },
  ]);
});

test('a baseline excuses findings that moved, in another checkout, and leaves a new one that looks the same', () => {
  const baseline = loops(temporaryFolder({ 'a.c': sum('f') }), '.', '--format', 'sarif').stdout;
  const moved = `// Sums.\r\n\r\n${sum('f').replaceAll('  ', '\t').replaceAll('\n', '\r\n')}`;
  const folder = temporaryFolder({ 'a.c': moved, 'old.sarif': baseline });
  expect(loops(folder, 'a.c', '--baseline', 'old.sarif')).toMatchObject({
    status: 0,
    stdout: expect.not.stringContaining('race'),
  });

  writeFileSync(join(folder, 'a.c'), sum('added', undefined, 3) + moved);
  const { status, stdout } = loops(folder, 'a.c', '--baseline', 'old.sarif', '--format', 'sarif');
  expect(status).toBe(1);
  expect(JSON.parse(stdout).runs[0].results).toMatchObject([
    { locations: [{ physicalLocation: { region: { startLine: 5 } } }] },
  ]);
});

test.each([['{"files": []}'], ['{"version":']])('a baseline that is not our SARIF is refused: %s', (contents) => {
  const folder = temporaryFolder({ 'a.c': sum('f'), 'old.sarif': contents });
  expect(loops(folder, 'a.c', '--baseline', 'old.sarif')).toEqual({
    status: 2,
    stdout: '',
    stderr: 'old.sarif:1:1: A baseline must be the output of `tokenloop loops --format sarif`.\n',
  });
});
