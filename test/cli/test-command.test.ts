import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../temporary';

const FILES = {
  'tests/safe.nt': 'algorithm raymond\nsites 3\nworkload sequential 9 requests\nexpect holds\nexpect wait max < 1s\n',
  'tests/shared.nt': 'algorithm base extends coordinator { }\n',
  'lossy.nt': 'sites 2\nloss 10%\nsweep algorithm raymond, coordinator\nexpect holds\n',
  'class/=ann.nt': 'use "../tests/shared.nt"\nalgorithm ann extends base { }\n',
  'class/bob.nt': 'algorithm bob { on request { enter } }\n',
  'class/cat.nt': 'algorithm cat {\n  on request { x := "<&>" }\n}\n',
  'slow/dan.nt': `algorithm dan extends coordinator {
    var n: counter = 0
    timer tick
    on start { start tick }
    on timeout tick { n := n + 1; start tick }
  }`,
};

const run = (command: string, folder = '.') =>
  spawnSync(process.execPath, [resolve('dist/cli.js'), 'test', ...command.split(' ')], {
    cwd: resolve(temporaryFolder(FILES), folder),
    encoding: 'utf8',
  });

test('scenarios run with their own algorithms, and a file of algorithms is no test', () =>
  expect(run('tests')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/safe\.nt +passed\n\n1 passed\.\n$/),
  }));

test('each submission gets its own row, and its name stays text in CSV', () => {
  const { status, stdout } = run(
    '../tests --algorithm =ann.nt --algorithm bob.nt --algorithm gone.nt --format csv',
    'class',
  );
  const rows = stdout
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  expect([status, ...rows.map(([algorithm, , result]) => `${algorithm} ${result}`)]).toEqual([
    1,
    'algorithm result',
    "'=ann.nt passed",
    'bob.nt failed',
    'gone.nt error',
  ]);
});

test('JUnit names the line of a broken submission', () => {
  const { stdout } = run('tests --algorithm class/cat.nt --format junit');
  expect(stdout).toContain('<testsuite name="class/cat.nt" tests="1" failures="0" errors="1"');
  expect(stdout).toContain('On line 2 of class/cat.nt');
  expect(stdout).not.toContain('<&>');
});

test('a statement that a test has no use for is named', () =>
  expect(run('lossy.nt')).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^lossy\.nt:2: ignored: loss 10%\..*\n$/),
  }));

test('an endless submission is incomplete', () =>
  expect(run('tests --algorithm slow --timeout 1')).toMatchObject({
    status: 3,
    stdout: expect.stringMatching(/dan\.nt .* incomplete/),
  }));
