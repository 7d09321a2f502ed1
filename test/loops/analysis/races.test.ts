import { expect, test } from 'vitest';
import { analyse, checkLoops } from '../check';

test('the warning names both accesses, two iterations and the cure', async () => {
  const { loops } = await analyse(
    'c',
    `
    double f(int n, double *a) {
      double sum = 0;
      #pragma omp parallel for
      for (int i = 0; i < n; i++) sum += a[i];
      #pragma omp parallel for
      for (int i = 0; i < n; i++) a[i + 1] = a[i];
      return sum;
    }`,
  );
  expect(loops.map(({ races }) => races.map(({ message }) => message))).toEqual([
    ['Data race on `sum`: iteration 0 writes `sum` while iteration 1 reads `sum`. Add `reduction(+:sum)`.'],
    [
      'Data race on `a`: iteration 0 writes `a[i + 1]` while iteration 1 reads `a[i]`, both a[1]. No data-sharing clause cures this: write to a separate array, or run this loop in order.',
    ],
  ]);
});

test('sharing', () =>
  checkLoops(
    'c',
    `
    int mine;
    #pragma omp threadprivate(mine)
    void f(int n, double *a, double *bins) {
      double t; int k = 0;
      #pragma omp parallel
      {
        double own;
        #pragma omp for
        for (int i = 0; i < n; i++) { // race none
          own = a[i]; mine = i; a[i] = own + mine;
          bins[omp_get_thread_num()] += own;
        }
        #pragma omp for
        for (int i = 0; i < n; i++) { // race proven: t
          t = a[i]; a[i] = t;
        }
      }
      #pragma omp parallel for reduction(+:bins[0:4])
      for (int i = 0; i < n; i++) // race none
        bins[i % 4] += a[i];
      #pragma omp parallel for linear(k)
      for (int i = 0; i < n; i++) // race none
        a[k++] = 0;
      #pragma omp parallel for firstprivate(k)
      for (int i = 0; i < n; i++) // race unknown
        a[k++] = 0;
      #pragma omp taskloop
      for (int i = 0; i < n; i++) { // race none
        t = a[i]; a[i] = t;
      }
      #pragma omp parallel master taskloop shared(t)
      for (int i = 0; i < n; i++) { // race proven: t
        t = a[i]; a[i] = t;
      }
      #pragma omp parallel for collapse(2)
      for (int i = 0; i < n; i++) // race proven: a
        for (int j = 0; j < n; j++) a[i] += j;
      #pragma omp parallel for if(0)
      for (int i = 0; i < n; i++) // race none
        a[0] = i;
    }`,
  ));

test('exclusion', () =>
  checkLoops(
    'c',
    `
    void f(int n, double *a, int *idx, omp_lock_t *locks) {
      double s = 0;
      #pragma omp parallel for
      for (int i = 0; i < n; i++) { // race none
        #pragma omp critical
        s += a[i];
      }
      #pragma omp parallel for
      for (int i = 0; i < n; i++) { // race proven: s
        #pragma omp critical(one)
        s += a[i];
        #pragma omp critical(other)
        s -= 1;
      }
      #pragma omp parallel for
      for (int i = 0; i < n; i++) { // race proven: s
        #pragma omp atomic
        s += 1;
        a[i] = s;
      }
      #pragma omp parallel for ordered
      for (int i = 0; i < n; i++) { // race none
        #pragma omp ordered
        a[i + 1] = a[i];
      }
      #pragma omp parallel for
      for (int i = 0; i < n; i++) { // race none
        omp_set_lock(&locks[idx[i]]);
        a[idx[i]] += 1;
        omp_unset_lock(&locks[idx[i]]);
      }
      #pragma omp parallel for
      for (int i = 0; i < n; i++) { // race proven: s
        omp_set_lock(&locks[i]);
        s += 1;
        omp_unset_lock(&locks[i]);
      }
      #pragma omp target teams distribute parallel for map(s)
      for (int i = 0; i < n; i++) { // race proven: s
        #pragma omp critical
        s += 1;
      }
    }`,
  ));

test('simd keeps the order of the text, and safelen a distance', () =>
  checkLoops(
    'c',
    `
    void f(int n, double *a) {
      #pragma omp simd
      for (int i = 0; i < n; i++) // race none
        a[i] = a[i + 1];
      #pragma omp simd safelen(4)
      for (int i = 0; i < n; i++) // race none
        a[i + 4] = a[i];
      #pragma omp simd safelen(5)
      for (int i = 0; i < n; i++) // race proven: a
        a[i + 4] = a[i];
    }`,
  ));

test('an orphaned loop races if a team calls it', () =>
  checkLoops(
    'c',
    `
    double total;
    void called(int n, double *a) {
      double t;
      #pragma omp for
      for (int i = 0; i < n; i++) { // race proven: total
        t = a[i]; total += t;
      }
    }
    void uncalled(int n, double *a) {
      #pragma omp for
      for (int i = 0; i < n; i++) // race possible: total
        total += a[i];
    }
    void f(int n, double *a) {
      #pragma omp parallel
      called(n, a);
    }`,
  ));

test('private variables that are read too early or too late', () =>
  checkLoops(
    'c',
    `
    double f(int n, double *a) {
      double scale = 2, last = 0;
      #pragma omp parallel for private(scale, last)
      for (int i = 0; i < n; i++) // race none: uninitialised-private scale, lost-private last
        last = a[i] *= scale;
      return last;
    }`,
  ));

test('rows that collide only if they are longer than their pitch prove no race', () =>
  checkLoops(
    'c',
    `
    void f(int low, int high, int depth, double *a) {
      #pragma omp parallel for
      for (int k = 0; k < 9; k++) // race unknown: low >= -4
        for (int j = low; j <= high; j++) a[(high + 5) * k + j] = 0;
      #pragma omp parallel for
      for (int j = low; j <= high; j++) // race unknown
        for (int k = 1; k <= depth; k++) a[(high + 4) * (1 - k) + j] = a[(high + 4) * k + j];
      #pragma omp parallel for
      for (int k = 1; k < 9; k++) // race proven: a
        for (int j = 0; j <= high; j++) a[high * k + j] = 0;
    }`,
  ));

test('a lower bound that could lie above a subscript does not push it out of its column', () =>
  checkLoops(
    'f90',
    `
    subroutine halo(low, high, depth, a)
      integer :: low, high, depth, j, k
      real :: a(low - 2:high + 2, 9)
      !$omp parallel do
      do k = 1, 9 ! race none
        do j = 1, depth
          a(1 - j, k) = a(j, k)
        end do
      end do
    end subroutine`,
  ));
