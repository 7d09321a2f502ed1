import { expect, test } from 'vitest';
import { analyse, checkLoops } from '../check';

const tiled = (verdict: string, element: string, end = 'n') => `
  #define MIN(a, b) ((a) < (b) ? (a) : (b))
  void f(int n, double *a) {
    for (int j = 0; j < n; j += 32)  // ${verdict}
      for (int i = 0; i < n; i += 32)
        for (int k = 0; k < n; k += 32)
          for (int y = j; y < MIN(n, j + 32); y++)
            for (int x = i; x < MIN(${end}, i + 32); x++)
              for (int z = k; z < MIN(n, k + 32); z++) a[${element}] += z;
  }`;

test.each(['x + n * y', 'y + n * x', '(y + 1) * (n + 2) + x + 1'])(
  'tiles of a flattened array are apart: %s',
  (element) => checkLoops('c', tiled('parallel', element)),
);

test.each([
  ['x + (n - 1) * y', 'n'],
  ['x + n * y', 'n + 1'],
  ['2 * x + n * y', 'n'],
  ['x + n * (y / 64)', 'n'],
])('tiles whose rows run into each other are not: %s, up to %s', async (element, end) => {
  expect((await analyse('c', tiled('', element, end))).loops[0].verdict).not.toBe('parallel');
});

test('conditions on sizes are few and plain', async () => {
  const { loops } = await checkLoops(
    'c',
    `void f(int nx, int nz, int halo, int depth, double *s) {
      for (int v = 0; v < 4; v++)  // conditional
        for (int k = 0; k < nz; k++)
          s[v * (nz + 4) * (nx + 4) + (k + 2) * (nx + 4)] = s[v * (nz + 4) * (nx + 4) + (k + 2) * (nx + 4) + nx];
      for (int k = halo; k < nz - halo; k++)  // conditional
        for (int i = halo; i < nx - halo; i++) s[k * nx + i] = 0;
      for (int k = 0; k < nz; k++)  // conditional
        for (int i = 0; i < depth; i++) s[k * nx + depth - i - 1] = s[k * nx + depth + i];
    }`,
  );
  const conditions = loops.filter(({ depth }) => depth === 1).map((loop) => loop.conditions.map(({ text }) => text));
  expect(conditions).toEqual([['nx >= 0'], ['halo >= 0'], ['nx >= 2*depth']]);
});
