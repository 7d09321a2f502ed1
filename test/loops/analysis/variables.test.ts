import { test } from 'vitest';
import { checkLoops } from '../check';

test('private, firstprivate and lastprivate', () =>
  checkLoops(
    'c',
    `
    double f(int n, int flag, double *restrict a, double *restrict b) {
      double t, gain = 2, last = 0, found = 0;
      int i, j;
      for (i = 0; i < n; i++) { // parallel: private t, private j
        if (a[i] > 0) t = a[i]; else t = 0;
        for (j = 0; j < 3; j++) b[i] += t;
      }
      for (i = 0; i < n; i++) { // parallel: firstprivate gain
        if (flag) gain = a[i];
        b[i] *= gain;
      }
      for (i = 0; i < n; i++) // parallel: lastprivate last
        last = a[i];
      for (i = 0; i < n; i++) // carried: output found
        if (a[i] > 0) found = a[i];
      for (i = 0; i < n; i++) // parallel: lastprivate i
        b[i] = 0;
      return last + found + i;
    }`,
  ));

test('a value that comes round an outer loop is needed', () =>
  checkLoops(
    'c',
    `
    void f(int n, double *restrict a, double *restrict b) {
      double t = 0;
      for (int k = 0; k < n; k++) { // carried: flow t
        b[k] = t;
        for (int i = 0; i < n; i++) // parallel: lastprivate t
          t = a[i];
      }
    }`,
  ));

test('reductions, and what only looks like one', () =>
  checkLoops(
    'c',
    `
    double f(int n, double *restrict a, int *restrict k, double *restrict out) {
      double s = 0, p = 1, low = 9; int all = 1, bits = 0, cut = 0;
      for (int i = 0; i < n; i++) { // parallel: reduction + s, reduction * p, reduction min low, reduction && all, reduction | bits
        s = a[i] + s - 1;
        p *= a[i];
        low = a[i] < low ? a[i] : low;
        all = all && k[i] > 0;
        bits |= k[i];
      }
      for (int i = 0; i < n; i++) // parallel: reduction + out
        out[3] += a[i];
      for (int i = 0; i < n; i++) // carried: flow out
        out[3] += out[i];
      for (int i = 0; i < n; i++) // carried: flow s
        s = a[i] - s;
      for (int i = 0; i < n; i++) // carried: flow s
        { s += a[i]; s *= 2; }
      for (int i = 0; i < n; i++) // carried: flow cut
        cut += a[i];
      for (int i = 0; i < n; i++) // carried: flow s
        out[i] = s += a[i];
      return s + p + low + all + bits + cut;
    }`,
  ));

test('inductions and wrap-around scalars', () =>
  checkLoops(
    'c',
    `
    void f(int n, int m, int inc, double *restrict a, double *restrict b) {
      int k = 0, before = n - 1;
      for (int i = 0; i < n; i++) // parallel: linear k
        for (int j = 0; j < m; j++) a[k++] = b[j];
      for (int i = 0; i < n; i++, k += inc) // conditional: inc != 0, linear k
        a[k] = 0;
      for (int i = 0; i < n; i++) // carried: flow k
        if (b[i] > 0) a[k++] = b[i];
      for (int i = 0; i < n; i++) { // carried: flow before
        a[i] = b[before];
        before = i;
      }
    }`,
  ));

test('work arrays', () =>
  checkLoops(
    'c',
    `
    double f(int n, double (*restrict a)[8]) {
      double work[8], kept[8], half[8];
      for (int i = 0; i < n; i++) { // parallel: private work
        work[0] = a[i][0];
        for (int j = 1; j < 8; j++) work[j] = work[j - 1] + a[i][j];
        for (int j = 7; j >= 0; j--) a[i][j] = work[j];
      }
      for (int i = 0; i < n; i++) { // carried: flow half
        for (int j = 0; j < 4; j++) half[j] = a[i][j];
        for (int j = 0; j < 8; j++) { a[i][j] = half[j]; if (j == 7) half[7] = a[i][0]; }
      }
      for (int i = 0; i < n; i++) { // carried: output kept
        kept[0] = a[i][0];
        a[i][1] = kept[0];
      }
      return kept[0];
    }`,
  ));

test("a clause cannot reach a callee's use of a global", () =>
  checkLoops(
    'c',
    `
    double scratch;
    static void set(double x) { scratch = x; }
    static void store(double *to, double x) { *to = x; }
    void f(int n, double *restrict a) {
      double t;
      for (int i = 0; i < n; i++) { // carried: output scratch
        set(a[i]);
        a[i] = scratch;
      }
      for (int i = 0; i < n; i++) { // parallel: private t
        store(&t, a[i]);
        a[i] = t;
      }
    }`,
  ));

test('a work array that is cleared first is private, wherever it is then used', () =>
  checkLoops(
    'c',
    `int data[100][100], zeros[100];
    void f(void) {
      int counts[8];
      for (int i = 0; i < 100; i++) { // parallel: private counts
        memset(counts, 0, sizeof counts);
        for (int j = 0; j < 100; j++) counts[data[i][j]]++;
        zeros[i] = counts[0];
      }
    }
    void g(void) {
      int counts[8] = {0};
      for (int i = 0; i < 100; i++) { counts[0] = 0; counts[i % 8] = i; zeros[i] = counts[1]; } // carried
    }`,
  ));

test('a step that is kept in an array changes with any of the stores to that array', () =>
  checkLoops(
    'c',
    `
    void f(int *restrict s, double *restrict a, int k) {
      int j = 0;
      s[k + 1] = 0;
      for (int i = 0; i < 3; i++) { j += s[k + 1]; s[k] = 0; s[k + 1] = 1; }
      for (int m = 0; m < 9; m++) a[j + m] = a[m]; // unknown: the value of \`j\`
    }`,
  ));
