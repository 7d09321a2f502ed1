// How `--restructure` writes its results. test/compiler/transformations.test.ts runs them.
import { expect, test } from 'vitest';
import { fixAll, transformationsAt } from './fixing';

const inC = (body: string) => `double a[2000][2000], b[2000][2000], c[2000][2000];\nvoid f(int n) {${body}\n}\n`;

async function restructured(text: string) {
  const fixed = await fixAll('a.c', text, { restructure: true });
  expect((await fixAll('a.c', fixed.text, { restructure: true })).text).toBe(fixed.text);
  return fixed;
}

test('a product of matrices is interchanged, unrolled, blocked and shared out', async () => {
  const { text } = await restructured(
    inC(`
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];`),
  );
  expect(text).toBe(
    inC(`
  #pragma omp parallel for if((double)n * n * n > 10000)
  for (int ii = 0; ii < n; ii += 16) {
    const int i_end = ii + 16 < n ? ii + 16 : n;
    for (int k = 0; k < n - 3; k += 4)
      for (int i = ii; i < i_end; i++)
        for (int j = 0; j < n; j++) {
          c[i][j] += a[i][k] * b[k][j];
          c[i][j] += a[i][k + 1] * b[k + 1][j];
          c[i][j] += a[i][k + 2] * b[k + 2][j];
          c[i][j] += a[i][k + 3] * b[k + 3][j];
        }
    for (int i = ii; i < i_end; i++)
      for (int k = n - n % 4; k < n; k++)
        for (int j = 0; j < n; j++)
          c[i][j] += a[i][k] * b[k][j];
  }`),
  );
});

test.each([
  [
    'a triangle of recurrences becomes a wavefront',
    `for (int i = n - 1; i >= 0; i--)
       for (int j = i + 1; j < n; j++)
         for (int k = i; k < j; k++) a[i][j] += a[i][k] * a[k + 1][j];`,
    /^Skew the i and j/,
  ],
  [
    'threads move outside a loop that keeps to its columns',
    `for (int t = 0; t < 100; t++)
       for (int i = 0; i < 2000; i++)
         for (int j = 1; j < 2000; j++) a[i][j] = a[i][j - 1] + b[i][j] * t;`,
    /^Interchange the t and i/,
  ],
])('%s', async (_, body, title) => {
  const { notes } = await restructured(inC(`\n${body}`));
  expect(notes.filter(({ isApplied }) => isApplied).map(({ message }) => message)).toEqual([
    expect.stringMatching(title),
    expect.stringMatching(/^Add #pragma omp parallel for/),
  ]);
});

test.each([
  ['a macro names the index', '#define ROW b[k]', 'int k = 0; k < n', 'ROW[j]', /through a macro/],
  ['the bound is unsigned', 'unsigned m;', 'unsigned k = 0; k < m', 'b[k][j]', /unsigned/],
  ['a dependence points backwards', '', 'int k = 0; k < n', 'c[0][j + 1]', /dependence on `c` forbids/],
])('a loop is not unrolled if %s', async (_, outside, control, operand, reason) => {
  const text = `${outside}\n${inC(`\nfor (${control}; k++)\nfor (int j = 0; j < n; j++) c[0][j] += ${operand};`)}`;
  expect((await transformationsAt('a.c', text, 4)).find(({ name }) => name === 'unrolling')).toMatchObject({
    isLegal: false,
    reason: expect.stringMatching(reason),
  });
});

test('a macro in a bound keeps its brackets', async () => {
  const text = `#define N n + 1\n${inC('\nfor (int k = 0; k < N; k++)\nfor (int j = 0; j < n; j++) c[0][j] += b[k][j];')}`;
  const { preview } = (await transformationsAt('a.c', text, 4)).find(({ name }) => name === 'unrolling')!;
  expect(preview!.after).toContain('int k = (N) - (N) % 4; k < N');
});

test('the run-time test of a pitch does not overflow', async () => {
  const { text } = await restructured(`void f(int nx, int ny, int nz, int sy, int sz, double *a) {
  for (long k = 0; k < nz; k++)
    for (long j = 0; j < ny; j++)
      for (long i = 0; i < nx; i++) a[i + sy * j + sz * k] = a[i + sy * j + sz * k] / 2 + k;
}
`);
  expect(text).toContain('sz >= (double)ny * sy)');
});
