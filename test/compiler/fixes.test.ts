import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CASES } from '../loops/advice/cases';
import { everyEdit, fixAll } from '../loops/advice/fixing';
import { expectSerialResult, run } from './threads';

const C_DRIVER = `
#include <stdio.h>
extern long a[200], b[200], grid[64][64];
long f(int n);
int main(void) {
  for (int n = 0; n <= 64; n += n < 6 ? 1 : 29) {
    for (int i = 0; i < 200; i++) a[i] = (i * 7 + n) % 11, b[i] = i % 5 - 1;
    for (int i = 0; i < 64 * 64; i++) grid[i / 64][i % 64] = i % 3;
    unsigned long hash = f(n);
    for (int i = 0; i < 200; i++) hash = hash * 31 + a[i] * 1000 + b[i];
    for (int i = 0; i < 64 * 64; i++) hash = hash * 31 + grid[i / 64][i % 64];
    printf("%d %lu\\n", n, hash);
  }
}`;

const FORTRAN_DRIVER = `
program driver
  integer :: sizes(6) = [0, 1, 2, 5, 33, 64], a(200), b(200), r, i, k
  do k = 1, 6
    a = [(mod(i * 7 + k, 11), i = 1, 200)]
    b = [(mod(i, 5) - 1, i = 1, 200)]
    r = 0
    call f(sizes(k), a, b, r)
    print *, r, a, b
  end do
end`;

const withDriver = (path: string, text: string) =>
  /\.f/.test(path) ? { [path]: text, 'driver.f90': FORTRAN_DRIVER } : { [path]: text, [`driver-${path}`]: C_DRIVER };

test('the sanitised build sees a race that leaves the output as it was', () => {
  const racy = `long a[200], b[200], grid[64][64], t;
    long f(int n) {
      #pragma omp parallel for
      for (int i = 0; i < n; i++) { t = 1; a[i] = t; }
      return 0;
    }`;
  expect(run(withDriver('racy.c', racy), 'sanitised').stderr).toContain('ThreadSanitizer: data race');
});

test.each(CASES)('--fix keeps the results: $name', async ({ path, before }) => {
  expectSerialResult(withDriver(path, before), withDriver(path, (await fixAll(path, before)).text));
});

test.each([
  [
    'case.c',
    `long a[200], b[200], grid[64][64];
long f(int n) {
  long t, sum = 0, k = 0;
  int j;
  #pragma omp parallel for
  for (int i = 0; i < n; i++) {
    t = a[i];
    if (t > 1) b[t] += i; else b[0] = b[0] - 1;
    sum += t;
  }
  return sum + k;
}`,
    ['clauses', 'atomic'],
  ],
  [
    'case.c',
    `long a[200], b[200], grid[64][64];
long f(int n) {
  int j;
  #pragma omp parallel for default(none) shared(a, b, grid, n) private(j)
  for (int i = 0; i < n; i++) {
    long sum = 0, t, k = 0;
    for (j = 0; j < n; j++) { t = grid[i][j] * a[k]; sum += t; k += 2; }
    b[i] = sum;
  }
  return 0;
}`,
    ['simd'],
  ],
  [
    'case.f90',
    `subroutine f(n, a, b, r)
  integer :: n, a(200), b(200), r, i
  !$omp parallel do
  do i = 1, n
    b(a(i) + 1) = b(a(i) + 1) + i
    r = max(r, a(i))
  end do
end`,
    ['atomic', 'atomic'],
  ],
  [
    'case.f90',
    `subroutine f(n, a, b, r)
  integer :: n, a(200), b(200), r, i, j, s
  !$omp parallel do default(none) shared(a, b, n) private(s)
  do i = 1, n
    s = 0
    do j = 1, i
      s = s + a(j)
    end do
    b(i) = s
  end do
end`,
    ['simd'],
  ],
])('what only the editor offers keeps the results: %s %#', async (path, text, expected) => {
  const edits = await everyEdit(path, text);
  expect(edits.map(({ title }) => /atomic|simd/.exec(title)?.[0] ?? 'clauses')).toEqual(expected);
  for (const edit of edits) expectSerialResult(withDriver(path, text), withDriver(path, edit.text));
});

/** The data are small whole numbers, so that no order of addition rounds. */
const EXAMPLE_DRIVERS: Record<string, string> = {
  'fixes.c': `int printf(const char *, ...);
    int main(void) {
      for (int i = 0; i < N * N; i++) field[i / N][i % N] = levels[i % N] = i % 7;
      scale(N, 2), count(N);
      printf("%g\\n", sum_rows(N));
      for (int i = 0; i < N; i++) printf("%g %d\\n", row_sums[i], histogram[i % 8]);
    }`,
  'races.c': `int printf(const char *, ...);
    int main(void) {
      double v[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
      scale(9, v, 2);
      printf("%g\\n", energy(9, v));
    }`,
  'dependences.c': `int printf(const char *, ...);
    int main(void) {
      for (int i = 0; i < 64 * 64; i++) grid[i / 64][i % 64] = a[i % 100] = b[i % 99] = i % 7;
      shift(), interleave(), wavefront(), axpy(100, 2, a, b);
      printf("%g %g\\n", dot(100, a, b), grid[20][20]);
    }`,
  'races.f90': `use sums
    print *, racy_sum([(real(i), i = 1, 99)]), safe_sum([(real(i), i = 1, 99)])
    end`,
  'dependences.f90': `use stencils
    real :: a(9, 9), b(9)
    a = reshape([(mod(i, 7), i = 1, 81)], [9, 9])
    call column_norms(a, b)
    call smooth(b, a(:, 1))
    call running_total(a(:, 2))
    call strided_update(4, b, a(:, 3), 2)
    print *, a(2:8, :), b
    end`,
};

test.each(Object.keys(EXAMPLE_DRIVERS))('the fixes to examples/%s keep the results', async (path) => {
  const text = readFileSync(`examples/${path}`, 'utf8');
  const program = (version: string) => ({ [path]: version + EXAMPLE_DRIVERS[path] });
  const fixed = (await fixAll(path, text)).text;
  expect(fixed).not.toBe(text);
  // What `--fix` leaves to the editor: the best cure for each remaining race, and `simd`.
  let cured = fixed;
  for (let next; (next = (await everyEdit(path, cured))[0]);) cured = next.text;
  expectSerialResult(program(text), program(cured));
});
