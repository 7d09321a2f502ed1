import { expect, test } from 'vitest';
import { analyse, checkLoops } from '../check';

const shifted = (n: string) => `
  void f(int n, double *a, double *restrict b) {
    for (int i = 1; i <= ${n}; i++) {
      a[i + 9] = 1;
      b[i] = a[i];
    }
  }`;

test('a write nine ahead of the read is a flow dependence, with the smallest witness', async () => {
  const [loop] = (await analyse('c', shifted('n'))).loops;
  expect(loop.reason).toBe('Iteration 10 reads a[10], which iteration 1 wrote.');
  expect(loop.dependences).toMatchObject([
    {
      message: 'Flow dependence on `a`, distance 9: iteration 10 reads the element that iteration 1 wrote',
      direction: ['<'],
      distance: ['9'],
      witness: { source: { i: '1' }, sink: { i: '10' }, parameters: { n: '10' } },
    },
  ]);
  expect(loop.independent).toContainEqual(
    expect.objectContaining({ kind: 'anti', test: 'banerjee', constant: '-9', bounds: ['1', '*'] }),
  );
});

test('with nine iterations Banerjee rules out flow and anti', async () => {
  const [loop] = (await analyse('c', shifted('9'))).loops;
  expect(loop.verdict).toBe('parallel');
  expect(loop.independent.filter(({ kind }) => kind !== 'output')).toMatchObject([
    { kind: 'flow', test: 'banerjee', bounds: ['-8', '-1'] },
    { kind: 'anti', test: 'banerjee', bounds: ['1', '8'] },
  ]);
});

test('subscripts', () =>
  checkLoops(
    'c',
    `
    double m[8][8], v[999];
    void f(int n, int w, int d, unsigned u, double *restrict a) {
      for (int i = 0; i < n; i++) // parallel
        a[2 * i] = a[2 * i + 1];
      for (int i = 1; i < 8; i++) // carried: flow m
        for (int j = 0; j < 8; j++) m[i][j] = m[i][j - 1];
      for (int i = 1; i < 8; i++) // carried: flow m, distance 1 -1
        for (int j = 0; j < 7; j++) m[i][j] = m[i - 1][j + 1];
      for (int i = 0; i < n; i++) // parallel
        for (int j = 0; j < w; j++)
          for (int k = 0; k < d; k++) a[(i * w + j) * d + k] += 1;
      for (int i = 0; i < 64; i++) // parallel
        m[i / 8][i % 8] = i;
      for (int b = 0; b < n; b += 16) // parallel
        for (int i = b; i < (b + 16 < n ? b + 16 : n); i++) a[i] *= 2;
      for (unsigned i = 0; i < u; i++) // parallel
        a[i + 1] = 0;
      for (unsigned i = 0; i < u; i++) // conditional: the unsigned subscripts do not wrap around
        a[4 * i] = 0;
      for (int i = 0; i < n; i++) // unknown: not an affine function
        a[i ^ w] = 0;
      for (unsigned char i = 0; i < n; i++) // unknown: wrap
        a[i] = 0;
    }`,
  ));

test('index arrays', () =>
  checkLoops(
    'c',
    `
    void f(int n, const int *idx, const int *start, double *restrict a, double *restrict b) {
      for (int i = 0; i < n; i++) // conditional: idx repeats no value
        a[idx[i]] += b[i];
      for (int i = 0; i < n; i++) // parallel
        b[i] = a[idx[i]];
      for (int i = 0; i < n; i++) // conditional: start never decreases
        for (int j = start[i]; j < start[i + 1]; j++) a[j] *= b[i];
    }`,
  ));

test('stretches whose ends are kept in arrays', () =>
  checkLoops(
    'c',
    `
    void f(int n, const int *first, const int *last, const int *count, double *restrict a) {
      for (int c = 0; c < n; c++) // conditional: the stretches from first[] to last[] do not overlap
        for (int i = first[c]; i < last[c]; i++) a[i] *= 2;
      for (int c = 0; c < n; c++) // conditional: the stretches of count[] elements from first[] do not overlap
        for (int i = 0; i < count[c]; i++) a[first[c] + i] *= 2;
      // tokenloop: assume disjoint(first, last)
      for (int c = 0; c < n; c++) // parallel
        for (int i = first[c]; i < last[c]; i++) a[i] *= 2;
      // tokenloop: assume disjoint(first, last)
      for (int c = 0; c < n; c++) // carried
        for (int i = first[c]; i <= last[c]; i++) a[i] *= 2;
      // tokenloop: assume disjoint(first, last)
      for (int c = 0; c < n; c++) // carried
        for (int i = first[c]; i < last[c]; i++) a[i] = a[i + 1];
      // tokenloop: assume disjoint(first, last)
      for (int c = 0; c < n; c++) // carried
        for (int i = first[c / 2]; i < last[c / 2]; i++) a[i] *= 2;
      // tokenloop: assume disjoint(first, last)
      for (int c = 0; c < n; c++) // carried
        for (int i = first[c]; i < last[c + 1]; i++) a[i] *= 2;
      // tokenloop: assume disjoint(first, count)
      for (int c = 0; c < n; c++) // conditional: the stretches of first[] elements from count[] do not overlap
        for (int i = 0; i < first[c]; i++) a[count[c] + i] *= 2;
    }`,
  ));

test('a small power in a Fortran subscript is a product', () =>
  checkLoops(
    'f90',
    `
    subroutine f(q, a)
      integer q, i, j, k
      real a(*)
      do k = 0, q ! parallel
        do j = 0, q
          do i = 0, q
            a(1 + i + (q + 1) * j + (q + 1)**2 * k) = 0
          end do
        end do
      end do
      do k = 0, q ! carried
        do i = 0, (q + 1)**3
          a(1 + i + (q + 1)**3 * k) = k
        end do
      end do
    end`,
  ));

test('control', () =>
  checkLoops(
    'c',
    `
    void f(int n, double *restrict a, double *restrict b, double *end) {
      int i = 0;
      while (i < n) { // parallel
        a[i] = 0;
        i++;
      }
      for (double *p = a; p != end; p++) // parallel
        *p = 1;
      for (i = 0; a[i] > 0; i++) // carried: control
        b[i] = 0;
      for (i = 0; i < n; i++) { // carried: control
        if (a[i] < 0) break;
        b[i] = 0;
      }
      for (i = 0; i < n; i++) { // parallel
        if (a[i] < 0) continue;
        b[i] = 0;
      }
      for (i = 0; i < n; i++) { // carried: control
        b[i] = 0;
        n--;
      }
      for (i = 0; i < n; i++) { // parallel
        again: a[i] /= 2;
        if (a[i] > 1) goto again;
      }
      return;
      for (i = 0; i < n; i++) // carried: flow a
        a[i + 1] = a[i];
    }`,
  ));

test('a power of the accumulator is no reduction', () =>
  checkLoops(
    'f90',
    `
    subroutine f(a, s)
      integer a(9), s, i
      do i = 1, 9 ! carried
        s = s**2
      end do
      do i = 1, 9 ! carried
        s = (s * a(i))**3
      end do
      do i = 1, 9 ! parallel: reduction * s
        s = s * a(i)**2
      end do
    end`,
  ));
