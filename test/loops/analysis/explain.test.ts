import { expect, test } from 'vitest';
import { analyser } from '../check';

async function explain(text: string, line: number, sizes = {}) {
  const document = await analyser.open('c');
  return document.loopAt({ path: '/project/main.c', language: 'c', text }, {}, line)!.explain(sizes)!;
}

const SHIFTED = `void f(int n, double *restrict a, double *restrict b) {
  for (int i = 1; i <= n; i++) {
    a[i + 9] = 1;
    b[i] = a[i] + a[i + 9];
  }
}`;

test('the default sizes hold the witness, and smaller ones lose it', async () => {
  const { sizes, points, arrows, iterations, statements, edges } = await explain(SHIFTED, 2);
  expect(sizes).toContainEqual({ name: 'n', value: 12 });
  expect(arrows.map(({ from, to, kind, element }) => [points[from].x, points[to].x, kind, element])).toEqual([
    [1, 10, 'flow', 'a[10]'],
    [2, 11, 'flow', 'a[11]'],
    [3, 12, 'flow', 'a[12]'],
  ]);
  expect(iterations[0]).toEqual({ index: 1, reads: ['a[1]', 'a[10]'], writes: ['a[10]', 'b[1]'] });
  expect(statements.map(({ line }) => line)).toEqual([3, 4]);
  expect(edges.map(({ from, to, isCarried }) => [from, to, isCarried])).toEqual([
    [0, 1, true],
    [0, 1, false],
  ]);

  const smaller = await explain(SHIFTED, 2, { n: 9 });
  expect(smaller.arrows).toEqual([]);
  expect(smaller.notes).toContain('The dependence does not show at these sizes.');
});

test('a triangular nest has a point for each pair of indices, and divisions are exact', async () => {
  const { axes, points, arrows } = await explain(
    `void f(int n, double a[9][9]) {
    for (int i = 1; i < n; i++)
      for (int j = 0; j < i; j++) a[i][j] = a[i - 1][j / 2];
  }`,
    2,
    { n: 4 },
  );
  expect(axes).toEqual(['i', 'j']);
  expect(points.map(({ x, y }) => `${x}${y}`)).toEqual(['10', '20', '21', '30', '31', '32']);
  expect(arrows.map(({ from, to }) => [from, to])).toEqual([
    [0, 1],
    [0, 2],
    [1, 3],
    [1, 4],
    [2, 5],
  ]);
});
