import { expect, test } from 'vitest';
import { analyse, checkLoops } from '../check';

test('a SIMD loop need not be dealt out like the loop before it', () =>
  checkLoops(
    'c',
    `
    double a[100], b[100];
    void f(void) {
      #pragma omp parallel
      {
        #pragma omp for nowait
        for (int i = 0; i < 100; i++) a[i] = i;
        #pragma omp for simd
        for (int i = 0; i < 100; i++) // race unknown
          b[i] = a[i];
      }
    }`,
  ));

test('a strict grain size keeps each chunk in one task', () =>
  checkLoops(
    'c',
    `
    double a[100];
    void f(void) {
      #pragma omp parallel master taskloop grainsize(strict: 10)
      for (int i = 0; i < 100; i++) // race none
        a[i / 10] += 1;
      #pragma omp parallel master taskloop grainsize(strict: 10)
      for (int i = 0; i < 100; i++) // race proven: a
        a[i / 20] += 1;
    }`,
  ));

test('with one active level, a nested team has one thread', () =>
  checkLoops(
    'c',
    `
    double a[100], m[100][100];
    void f(void) {
      omp_set_max_active_levels(1);
      #pragma omp parallel for
      for (int i = 0; i < 100; i++) { // race none
        #pragma omp parallel for
        for (int j = 0; j < 100; j++) // race none
          a[i] += m[i][j];
      }
      #pragma omp parallel for
      for (int j = 0; j < 100; j++) // race proven: a
        a[0] += m[0][j];
    }`,
  ));

test('OpenACC: what gangs share or repeat, and the host beside a queue', () =>
  checkLoops(
    'c',
    `
    double a[100], m[100][100], s;
    void scalar(void) {
      #pragma acc parallel loop gang
      for (int i = 0; i < 100; i++) {
        double t;
        #pragma acc loop vector
        for (int j = 0; j < 100; j++) { // race unknown
          t = m[i][j]; m[i][j] = t * t;
        }
        #pragma acc loop vector private(t)
        for (int j = 0; j < 100; j++) { // race none
          double u = m[i][j]; t = u; m[i][j] = t * t;
        }
      }
    }
    void repeated(void) {
      #pragma acc parallel num_gangs(4)
      {
        #pragma acc loop vector
        for (int i = 0; i < 100; i++) // race unknown
          a[i] += 1;
      }
    }
    void queued(void) {
      #pragma acc parallel loop async(1)
      for (int i = 0; i < 100; i++) // race unknown
        a[i] = i;
      s = a[0];
    }
    void awaited(void) {
      #pragma acc parallel loop async(1)
      for (int i = 0; i < 100; i++) // race none
        a[i] = i;
      #pragma acc wait(1)
      s = a[0];
    }`,
  ));

test('the two parts of a complex number are no proven race', () =>
  checkLoops(
    'f90',
    `
    subroutine f(z, x)
      complex :: z(101)
      real :: x(100)
      integer :: i
      !$omp parallel do
      do i = 1, 100 ! race unknown
        z(i)%re = 1
        z(i + 1)%im = 2
      end do
      !$omp parallel do
      do i = 1, 100 ! race unknown
        z(i)%re = 1
        x(i) = z(i + 1)%im
      end do
      !$omp parallel do
      do i = 1, 100 ! race proven: z
        z(i)%re = z(i + 1)%re
      end do
    end subroutine`,
  ));

test('a loop with hundreds of directives in it is given up by itself, and says so', async () => {
  const { loops } = await analyse(
    'c',
    `double a[99][99];
     void f(int n) {
       #pragma omp parallel for
       for (int i = 0; i < 99; i++) {
         ${'\n#pragma omp simd\nfor (int j = 0; j < n; j++) a[i][j] = 1;'.repeat(160)}
       }
       #pragma omp parallel for
       for (int i = 0; i < 99; i++) a[i][0] = 1;
     }`,
  );
  expect(loops[0]).toMatchObject({ race: 'unknown', raceReason: expect.stringContaining('too many accesses') });
  expect(loops.at(-1)!.race).toBe('none');
});
