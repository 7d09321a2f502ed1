import { expect, test } from 'vitest';
import { analyse, analyser } from './check';

const file = (text: string) => ({ path: '/project/main.c', language: 'c' as const, text });
const program = (stored: string) => `
double a[99];
static void store(int i) { a[${stored}] = i; }
void caller(int n) { for (int i = 0; i < n; i++) store(i); }
void other(int n) { for (int i = 0; i < n; i++) a[i + 1] = a[i]; }`;

test('an edit to a callee changes its callers, and the rest keep their reports', async () => {
  const document = await analyser.open('c');
  const before = document.analyse(file(program('i')), {}).report.loops;
  const after = document.analyse(file(program('0')), {}).report.loops;
  expect([before[0].verdict, after[0].verdict]).toEqual(['parallel', 'carried']);
  expect(after[1]).toBe(before[1]);
});

test('reports follow their functions when lines are added above', async () => {
  const document = await analyser.open('c');
  document.analyse(file(program('i')), {});
  const moved = `\n\n${program('i')}`;
  expect(document.analyse(file(moved), {}).report).toEqual(await analyse('c', moved));
});

test('a file past the size limit is refused with its cause', async () => {
  const { loops, problems } = await analyse('c', program('i') + ' '.repeat(10_000_000));
  expect(loops).toEqual([]);
  expect(problems).toMatchObject([
    { kind: 'limit', line: 1, message: expect.stringContaining('10 million characters') },
  ]);
});

test.each([
  ['py', 'def f(a, n):\n    # shift\n    for i in range(n):\n        a[i + 1] = a[i]\n'],
  ['js', 'function f(a, n) {\n  // shift\n  for (let i = 0; i < n; i++) a[i + 1] = a[i]\n}\n'],
  ['java', 'class A { void f(int[] a, int n) {\n  // shift\n  for (int i = 0; i < n; i++) a[i + 1] = a[i];\n} }\n'],
  ['c', '#define N 9\nint a[10]; // shift\nvoid f() { for (int i = 0; i < N; i++) a[i + 1] = a[i]; }\n'],
  ['f90', 'real a(10)\n! shift\ndo i = 1, 9\n  a(i + 1) = a(i)\nend do\nend\n'],
])('a lone carriage return ends a line in .%s', async (extension, text) => {
  const report = await analyse(extension, text.replaceAll('\n', '\r'));
  expect(report.loops).toMatchObject([{ line: 3, verdict: 'carried' }]);
  expect(report).toEqual(await analyse(extension, text));
});
