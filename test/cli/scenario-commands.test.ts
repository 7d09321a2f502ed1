import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { SweepReport } from '../../server/src/protocol/sweep';
import { readTrace } from '../../server/src/trace';
import { example, lines, ok } from '../mutex/helpers';
import { temporaryFolder } from '../temporary';

const CLI = resolve('dist/cli.js');

function project(scenario: string, others: Record<string, string> = {}) {
  const cwd = temporaryFolder({ 'a.nt': lines(scenario), ...others });
  const run = (command: string) => spawnSync(process.execPath, [CLI, ...command.split(' ')], { cwd, encoding: 'utf8' });
  return { cwd, run, read: (name: string) => readFileSync(join(cwd, name), 'utf8') };
}

describe('simulate', () => {
  test('prints JSON, and saves a trace and a page', () => {
    const { run, read } = project(example('textbook'));
    const { status, stdout } = run('simulate a.nt --format json --trace t.json --html t.html');
    expect([status, JSON.parse(stdout).order]).toEqual([0, ['A', 'B', 'C', 'D']]);
    expect(ok(readTrace(read('t.json'))).trace.report).toEqual(JSON.parse(stdout));
    expect(read('t.html')).toContain('tokenloop-trace');
  });

  test('exits with 1 on a failed expectation, and says where', () =>
    expect(project('sites 2 | at 0 1 requests | expect order 0').run('simulate a.nt')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('a.nt:3: FAILED: expect order 0 (actual: 1)'),
    }));

  test.each([
    ['simulate a.nt', "a.nt:2:1: There is no statement 'hodl'. Did you mean 'hold'?\n"],
    ['check none.nt', 'none.nt: cannot read: no such file or directory\n'],
    ['simulate a.nt --seed x', expect.stringContaining('Give a whole number')],
    ['sweep a.nt --per-run --format json', expect.stringContaining('prints CSV')],
    ['sweep a.nt --shard 0/2', expect.stringContaining('with I from 1 to N')],
    ['check b.nt --properties dedlock', expect.stringContaining("Did you mean 'deadlock'?")],
  ])('%s is bad input', (command, stderr) =>
    expect(project('sites 2 | hodl 1', { 'b.nt': 'sites 2' }).run(command)).toMatchObject({
      status: 2,
      stdout: '',
      stderr,
    }),
  );

  test('destroys no file and leaves no litter', () => {
    const { cwd, run, read } = project('sites 2', { 'bad.nt': 'sites 2\nsteps { 0 releases }', 'old.json': 'kept' });
    expect(run('simulate a.nt --trace ./a.nt').stderr).toContain('this is the scenario itself');
    expect(run('simulate bad.nt --trace old.json').status).toBe(2);
    expect(run('simulate a.nt --trace x --html ./x')).toMatchObject({
      status: 2,
      stderr: './x: two outputs have this name; give each its own\n',
    });
    expect([read('a.nt'), read('old.json'), readdirSync(cwd)]).toEqual([
      'sites 2',
      'kept',
      ['a.nt', 'bad.nt', 'old.json'],
    ]);
  });
});

describe('sweep', () => {
  const scenario =
    'sweep sites 4, 8, 16 | sweep latency 2ms, uniform(1ms, 2ms) | workload sequential 500 requests | runs 7';

  test('gives the same figures on any number of threads, and in shards', () => {
    const { run } = project(scenario);
    const rowsOf = (flags: string) => (JSON.parse(run(`sweep a.nt --format json ${flags}`).stdout) as SweepReport).rows;
    const rows = rowsOf('--jobs 1');
    expect(rows[2]).toMatchObject({
      parameters: { sites: 8, latency: 2 },
      runs: 7,
      stalled: 0,
      harmonic: expect.closeTo(2.593),
    });
    expect(rowsOf('--jobs 3')).toEqual(rows);
    expect(rowsOf('--shard 2/4')).toEqual([rows[1], rows[5]]);
  });

  test('gives the JSON fields and the CSV of the first release', () => {
    const stored = (name: string) => readFileSync(`test/mutex/stored/answers/${name}`, 'utf8');
    const { run } = project(stored('sweep.nt'));
    expect(JSON.parse(run('sweep a.nt --format json').stdout)).toMatchObject(JSON.parse(stored('sweep.json')));
    expect(run('sweep a.nt --format csv').stdout).toBe(stored('sweep.csv'));
  });

  test('exits with 1 when a run breaks a property, in any format', () => {
    const { run } = project('sites 3 | mutate grant-while-busy | workload think 1ms, 10 requests each');
    const named = expect.stringContaining('Violated mutual-exclusion in 10 of 10 runs');
    expect(run('sweep a.nt')).toMatchObject({ status: 1, stdout: named });
    expect(run('sweep a.nt --format csv')).toMatchObject({ status: 1, stderr: named });
  });

  test('shows that spares shorten the wait, and that orphans stall the originals', () => {
    const rowsOf = (text: string) =>
      (JSON.parse(project(text).run('sweep a.nt --format json').stdout) as SweepReport).rows;
    const [first, ...others] = rowsOf(example('manet-sweep').replace('runs 100', 'runs 40'));
    for (const { wait } of others) expect(wait.mean! + wait.ci95!).toBeLessThan(first.wait.mean! - first.wait.ci95!);
    const orphaned = rowsOf(example('manet-sweep').replace('runs 100', 'runs 15').replace('fathers nearest', ''));
    expect(orphaned.map(({ stalled }) => stalled > 0)).toEqual([true, true, false]);
  });
});

test('an algorithm of the library is printed as a text that runs', () => {
  const { stdout } = project('').run('algorithm raymond');
  expect(project(`sites 3\n${stdout.replace('algorithm raymond', 'algorithm mine')}`).run('check a.nt').stdout).toMatch(
    /^Holds.*\nBounds: mine/,
  );
});

describe('check', () => {
  test.each([
    ['sites 3', '', 0],
    ['sites 3 | mutate drop-token', '', 1],
    ['sites 3 | expect violation deadlock', '', 1],
    ['sites 5', ' --max-states 10', 3],
    ['sites 5 | expect violation deadlock', ' --max-states 10', 3],
  ])('%s%s exits with %i', (scenario, flags, status) =>
    expect(project(scenario).run(`check a.nt${flags}`).status).toBe(status),
  );

  test('saves the expected counterexample, which simulate reproduces', () => {
    const { run } = project('sites 3 | mutate drop-token | expect violation deadlock');
    expect(run('check a.nt --counterexample b.nt')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/deadlock +violated in 4 steps/),
    });
    expect(run('simulate b.nt')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('passed: expect violation deadlock'),
    });
  });

  test('saves the trace and the page of a counterexample', () => {
    const { run, read } = project('sites 2 | mutate drop-token');
    run('check a.nt --properties deadlock --trace t.json --html t.html');
    expect(ok(readTrace(read('t.json'))).trace.violations.map(({ property }) => property)).toContain('deadlock');
    expect(read('t.html')).toContain('tokenloop-trace');
  });

  test('writes a model for Spin without searching, and refuses what that cannot hold', () => {
    const { run, read } = project('sites 12 | mutate drop-token');
    expect(run('check a.nt --promela a.pml')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Leaves out progress'),
    });
    expect(read('a.pml')).toContain('active proctype');
    expect(run('check a.nt --promela b.pml --properties progress')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('only safety'),
    });
  });

  test('answers Ctrl+C with what it knows', async () => {
    const child = spawn(process.execPath, [CLI, 'check', 'a.nt'], { cwd: project('sites 12 | check requests 3').cwd });
    const output = child.stdout.toArray();
    await once(child.stderr, 'data');
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([3, null]);
    expect((await output).join('')).toMatch(/^Incomplete\. The search stopped because it was asked to\./);
  });
});
