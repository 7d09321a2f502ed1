import { expect, test } from 'vitest';
import { fixAll, versionsOf } from './fixing';

const GLOBALS = ' double a[2000][2000], b[2000][2000], x[1000000], y[1000000];\n int start[1000000];\n int size(void);';

test.each([
  [
    'a short loop gets nothing, and a long one threads',
    `
   for (int i = 0; i < 100; i++) x[i] = y[i];
   size();
+  #pragma omp parallel for
   for (int i = 0; i < 1000000; i++) x[i] = y[i];`,
  ],
  [
    'sizes that are not known are tested at run time',
    `
+  #pragma omp parallel for if((double)n * m > 30000)
   for (int i = 1; i < n - 1; i++)
     for (int j = 0; j <= m; j++) a[i][j] = b[i][j];`,
  ],
  [
    'the rows of a triangle are dealt out in turn',
    `
+  #pragma omp parallel for schedule(static, 8)
   for (int i = 0; i < 2000; i++) {
     for (int j = 0; j < i; j++) a[i][j] = b[i][j];
     for (int j = 0; j < i; j++) b[i][j] = 2 * a[i][j];
   }`,
  ],
  [
    'a short outer loop is collapsed with the next',
    `
+  #pragma omp parallel for collapse(2)
   for (int k = 0; k < 3; k++)
     for (int i = 0; i < 600; i++)
       for (int j = 0; j < 2000; j++) a[600 * k + i][j] = k;`,
  ],
  [
    'neighbours share one team',
    `
-  for (int i = 0; i < 1000000; i++) x[i] = y[i];
-  for (int i = 1; i < 1000000; i++) y[i] = x[i - 1];
+  #pragma omp parallel
+  {
+    #pragma omp for
+    for (int i = 0; i < 1000000; i++) x[i] = y[i];
+    #pragma omp for
+    for (int i = 1; i < 1000000; i++) y[i] = x[i - 1];
+  }`,
  ],
  [
    'a row of a sparse matrix gets no threads',
    `
   for (int i = 0; i < n; i++)
     for (int k = start[i]; k < start[i + 1]; k++) x[k] = y[k];`,
  ],
  [
    'a loop that starts millions of times gets no test, which would cost more than its work',
    `
   for (int step = 0; step < 5000000; step++)
     for (int i = 0; i < n; i++) x[i] = 0.5 * x[i] + y[i];`,
  ],
])('%s', async (_, body) => {
  const { before, after } = versionsOf(`${GLOBALS}\n void f(int n, int m) {${body}\n }`);
  expect((await fixAll('a.c', before, {})).text).toBe(after);
});

test('a blocked loop is named with its obstacle, and its insides are left alone', async () => {
  const { before } = versionsOf(`${GLOBALS}
 void f(int n, int m) {
   for (int i = 0; i < n; i++) {
     x[i] = size();
     for (int j = 0; j < m; j++) a[i][j] = b[i][j];
   }
 }`);
  expect(await fixAll('a.c', before, {})).toEqual({
    text: before,
    notes: [{ line: 5, column: 3, isApplied: false, message: expect.stringMatching(/^Threads would pay here.*size/) }],
  });
});
