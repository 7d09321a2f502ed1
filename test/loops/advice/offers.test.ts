import { expect, test } from 'vitest';
import { fixesAt, versionsOf } from './fixing';

const titlesAt = async (path: string, text: string, line: number) =>
  (await fixesAt(path, text, line)).map(({ title }) => title).filter((title) => !title.startsWith('Ignore'));

/** The fix whose title matches, offered on the line of `before` that says HERE, makes the changes of the listing. */
async function expectFix(path: string, title: RegExp, diff: string) {
  const { before, after } = versionsOf(diff);
  const fixes = await fixesAt(path, before, before.split('\n').findIndex((line) => line.includes('HERE')) + 1);
  expect(fixes.filter((fix) => title.test(fix.title)).map(({ text }) => text)).toEqual([after]);
}

const NEST = `double g[9][9], sums[9];
void f(int n) {
  for (int i = 0; i < n; i++) {
    double s = 0;
    for (int j = 0; j < n; j++)
      s += g[i][j];
    sums[i] = s;
  }
}`;

test('the outer loop is offered threads, the inner one lanes, and other lines nothing', async () => {
  expect(await titlesAt('a.c', NEST, 3)).toEqual(['Add #pragma omp parallel for (likely slower: too little work)']);
  expect(await titlesAt('a.c', NEST, 5)).toEqual(['Add #pragma omp simd reduction(+:s)']);
  expect(await fixesAt('a.c', NEST, 7)).toEqual([]);
  expect(await titlesAt('a.cu', NEST, 3)).toEqual([]);
});

test('inside a parallel loop only simd is offered, and inside simd nothing', async () => {
  const under = (directive: string) => NEST.replace('  for', `#pragma omp ${directive}\n  for`);
  expect(await titlesAt('a.c', under('parallel for'), 6)).toEqual(['Add #pragma omp simd reduction(+:s)']);
  expect(await titlesAt('a.c', under('simd'), 6)).toEqual([]);
  expect(await titlesAt('a.c', under('parallel for'), 4)).toEqual([]);
});

const racy = (body: string, directive = 'parallel for') =>
  `int a[99], b[99], s;\nstruct { int low : 4; } bits;\nvoid f(int n) {\n#pragma omp ${directive}\nfor (int i = 0; i < n; i++) {\n${body}\n}\n}`;

test('a shared sum has two cures, on the directive, the header and the access', async () => {
  for (const line of [4, 5, 6])
    expect(await titlesAt('a.c', racy('s += a[i];'), line)).toEqual([
      'Add reduction(+:s)',
      'Make the update of s atomic',
    ]);
});

test.each([
  ['the value is read', 'b[a[i]] += 1; a[i] = b[0];'],
  ['the operators differ', 'b[a[i]] += 1;\nb[a[i]] *= 2;'],
  ['the last writer wins', 'b[a[i]] = i;'],
  ['the result is used', 'a[i] = b[a[i]]++;'],
  ['it is a bit-field', 'bits.low += a[i];'],
  ['it is a maximum', 'if (i > b[a[i]]) b[a[i]] = i;'],
  ['it is part of a larger statement', 'b[a[i]]++, a[i] = 0;'],
])('atomic is not offered when %s', async (_, body) => {
  expect((await titlesAt('a.c', racy(body), 5)).filter((title) => title.includes('atomic'))).toEqual([]);
});

test('atomic goes on every update, also after an unbraced if', () =>
  expectFix(
    'a.c',
    /atomic/,
    `
 struct { long sum; } all;
 void f(int n, const int *restrict a) {
 \t#pragma omp parallel for
 \tfor (int i = 0; i < n; i++) { /* HERE */
+\t\t#pragma omp atomic
 \t\tall.sum = a[i] + all.sum;
-\t\tif (a[i]) --all.sum;
+\t\tif (a[i])
+\t\t#pragma omp atomic
+\t\t--all.sum;
 \t}
 }`,
  ));

test.each([
  [
    'a.c',
    `
 void f(int n, int inc, double *x, double *y) {
+  /* tokenloop: assume inc != 0 */
+  /* tokenloop: assume no-overlap(y, x) */
   for (int i = 0; i < n; i++) /* HERE */
     y[i * inc] = x[i];
 }`,
  ],
  [
    'a.f',
    `
       SUBROUTINE F(N, INC, Y)
       DIMENSION Y(*)
+! tokenloop: assume INC != 0
       DO 10 I = 1, N ! HERE
    10 Y(I*INC) = I
       END`,
  ],
  [
    'a.py',
    `
 def f(a, b, n):
+    # tokenloop: assume no-overlap(a, b)
     for i in range(n):  # HERE
         a[i] = b[i + 1]`,
  ],
])('a conditional loop is offered its assumptions: %s', (path, diff) => expectFix(path, /^State that/, diff));

test('a mark can be ignored', () =>
  expectFix(
    'a.java',
    /^Ignore flow-dependence/,
    `
 class A {
   void f(int[] a) {
+    // tokenloop: ignore flow-dependence
     for (int i = 1; i < a.length; i++)
       a[i] = a[i - 1]; // HERE
   }
 }`,
  ));
