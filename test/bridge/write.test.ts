import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { ok, problemsOf } from '../mutex/helpers';
import { temporaryFolder } from '../temporary';
import { run, translate } from './helpers';

const inFunction = (loop: string) =>
  `double a[999], b[999], s; int printf(const char *, ...); void use(int); static int twice(int k) { return 2 * k; }
void f(int n, double *p) {\n${loop}\n}`;
const scenarioOf = async (loop: string, sites?: number, line = 3) =>
  ok((await translate('a.c', inFunction(loop), line, sites)).scenario).text;

test.each([2, 4, 8])('a parallel loop needs no message, and scales to %i sites', async (sites) => {
  const { loop, messages } = run(await scenarioOf('for (int i = 0; i < n; i++) a[i] = 2 * b[i];', sites));
  expect(messages.total).toBe(0);
  expect(loop).toMatchObject({ matchesSequential: true, speedup: sites });
});

test('a sum matches the sequential result, and pays in messages', async () => {
  const { loop, messages } = run(await scenarioOf('for (int i = 0; i < n; i++) s += a[i];'));
  expect(loop!.matchesSequential).toBe(true);
  expect(messages.total).toBeGreaterThan(loop!.iterations);
  expect(loop!.speedup).toBeLessThan(1);
});

test('a recurrence on 4 sites keeps mutual exclusion, and gets the wrong result', async () => {
  const { loop, violations, watched } = run(await scenarioOf('for (int i = 1; i < n; i++) a[i] = a[i - 1] + i;'));
  expect(watched).toContain('mutual-exclusion');
  expect(violations).toEqual([]);
  expect(loop).toMatchObject({ orderViolations: 3, matchesSequential: false });
});

const loopOf = async (loop: string) => run(await scenarioOf(loop)).loop!;

test.each([
  'for (int i = 3; i < 999; i++) a[i] = a[i - 3] + b[i];',
  'for (int i = 1; i < n; i++) a[i + 9] = a[i];',
  'for (int i = 1; i < n; i++) a[i + 50] = a[i];',
])('the sizes are such that %s goes wrong, as it does at full size', async (source) => {
  expect(await loopOf(source)).toMatchObject({
    matchesSequential: false,
    lesson: expect.stringMatching(/not in order: i = \d+ read a\[\d+\] before i = \d+ wrote it/),
  });
});

test('each site has its own copy of a scratch array', async () =>
  expect(await loopOf('for (int i = 0; i < n; i++) { a[0] = i; a[1] = b[i]; b[i] = a[0] * a[1]; }')).toMatchObject({
    matchesSequential: true,
    speedup: 4,
  }));

test('an update in two entries is lost because the token was released', async () => {
  const { lesson } = await loopOf('for (int i = 0; i < n; i++) { double t = s + a[i]; b[i] = a[i] * 2; s = t; }');
  expect(lesson).toMatch(/^The token was released between the read and the write: i = \d+ read s/);
});

test.each([
  'for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) b[j] += a[8 * i + j];',
  'int ok = 1; for (int i = 0; i < n; i++) ok = ok && a[i] > 0; s = ok;',
  'static int k[99]; for (int i = 0; i < n; i++) b[k[i]]++;',
])('%s is right in any order', async (source) => {
  expect(await loopOf(source)).toMatchObject({
    iterations: 12,
    matchesSequential: true,
    lesson: expect.stringContaining('right in any order'),
  });
});

test('the sizes stay where the code around a parallel loop keeps them', async () => {
  const text = await scenarioOf('if (n <= 8)\nfor (int i = 0; i < n; i++) a[i + 8] = a[i];', 4, 4);
  expect(run(text).loop).toMatchObject({ verdict: 'parallel', iterations: 8 });
});

test('any number of private names can be declared', async () => {
  const temporaries = Array.from({ length: 250 }, (_, k) => `int t${k} = i;`).join(' ');
  const { loop } = run(await scenarioOf(`for (int i = 0; i < 4; i++) { ${temporaries} a[i] = t249; }`));
  expect(loop!.matchesSequential).toBe(true);
});

test('a call in view is written out', async () => {
  expect(await scenarioOf('for (int i = 0; i < 8; i++) a[twice(i)] = i;')).toContain('a[2 * i] = i');
});

test.each([
  [
    'a named constant',
    'a.f90',
    'subroutine s(a, n); real a(n); real, parameter :: zero = 0\ndo i = 1, n; a(i) = zero; end do; end',
    'a[i] = zero',
  ],
  [
    'an accessor that returns a reference',
    'a.cpp',
    'struct D { double v[99]; double &p(int k) { return v[k]; } };\nvoid f(D &d) { for (int i = 0; i < 9; i++) d.p(i) = 1; }',
    'd_v[i] = 1',
  ],
  [
    'a record passed by value',
    'a.c',
    'struct image { float *v; }; void set(struct image m, int k) { m.v[k] = 1; }\nvoid f(struct image p) { for (int i = 0; i < 9; i++) set(p, i); }',
    'p_v[i] = 1',
  ],
  [
    'an outer index that both starts and ends loops',
    'a.c',
    'int a[99]; void f(int n) { for (int i = 0; i < n; i++)\nfor (int j = i; j < n; j++) for (int k = 0; k < i; k++) a[j] += k; }',
    'loop j from 6 to 11',
  ],
])('%s is expressed', async (_, path, source, expected) => {
  expect(ok((await translate(path, source, 2)).scenario).text).toContain(expected);
});

test.each([
  ['a.f90', 3, 'subroutine s(a, n)\n  real a(n)\n  do i = 2, n\n    a(i) = a(i-1) + i\n  end do\nend\n'],
  ['a.py', 2, 'def f(a, n):\n    for i in range(1, n):\n        a[i] = a[i - 1] + i\n'],
  ['a.ts', 1, 'function f(a: number[]) { for (let i = 1; i < a.length; i++) a[i] = a[i - 1] + i; }'],
  ['A.java', 1, 'class A { void f(int[] a) { for (int i = 1; i < a.length; i++) a[i] = a[i - 1] + i; } }'],
  [
    'a.cpp',
    2,
    '#include <vector>\nvoid f(std::vector<int> &a) { for (int i = 1; i < a.size(); i++) a[i] = a[i - 1] + i; }',
  ],
  ['a.nt', 1, 'loop i from 1 to n { a[i] = a[i - 1] + i }'],
])('a recurrence in %s runs on sites', async (path, line, source) => {
  const { text } = ok((await translate(path, source, line)).scenario);
  expect(text).toContain('a[i] = a[i - 1] + i');
  expect(run(text).loop!.matchesSequential).toBe(false);
});

test.each([
  ['for (int i = 0; i < n; i++) printf("%d", i);', 'it uses the output stream'],
  ['for (int i = 0; i < n; i++) use(i);', '`use`'],
  ['for (int i = 0; i < n; i++) if (a[i] < 0) break;', 'it leaves a loop early'],
  ['while (n > 1) n /= 2;', 'the number of its iterations is not known'],
  ['for (int i = 0; i < n; i++) { *p = 1; p += i; }', 'pointer'],
])('%s is refused, with the reason', async (loop, reason) => {
  const [problem] = problemsOf((await translate('a.c', inFunction(loop), 3)).scenario);
  expect(problem).toMatch(/^3:\d+: This loop cannot run on sites, as /);
  expect(problem).toContain(reason);
});

test('tokenloop scenario prints what tokenloop simulate runs, and locates a wrong line', () => {
  const cwd = temporaryFolder({ 'a b.c': inFunction('for (int i = 0; i < N; i++) a[i] = i;') });
  const scenario = (...words: string[]) =>
    spawnSync(process.execPath, [resolve('dist/cli.js'), 'scenario', ...words], { cwd, encoding: 'utf8' });
  const { status, stdout } = scenario('a b.c:3', '--sites', '3', '-D', 'N=6');
  expect(status).toBe(0);
  expect(run(stdout).loop).toMatchObject({ iterations: 6, speedup: 3 });
  expect(scenario('a b.c:1')).toMatchObject({
    status: 2,
    stderr: 'a b.c:1:1: There is no loop here. The nearest starts on line 3.\n',
  });
  expect(scenario('a b.c').status).toBe(2);
});
