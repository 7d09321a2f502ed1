import { expect, test } from 'vitest';
import { layOutGraph } from '../../client/webview/explain/graph-layout';
import { conditionsOn, unionOf } from '../../client/webview/explain/sets';
import type { Link } from '../../server/src/protocol/explain';

const elements = (...cells: number[]) =>
  cells.map((cell) => ({ name: `a[${cell}]`, cell, access: 0, isReduction: false }));

test("Bernstein's three intersections, of points and of their unions", () => {
  const earlier = [
    { reads: elements(1, 9), writes: elements(2) },
    { reads: elements(1), writes: elements(3) },
  ];
  const later = { reads: elements(2, 9), writes: elements(1, 3) };
  const shared = (first: typeof later) =>
    conditionsOn(first, later).map(({ kind, shared }) => `${kind} ${shared.map(({ cell }) => cell)}`);
  expect(shared(earlier[0])).toEqual(['flow 2', 'anti 1', 'output ']);
  expect(shared(unionOf(earlier))).toEqual(['flow 2', 'anti 1', 'output 3']);
  expect(unionOf(earlier).reads).toHaveLength(2);
});

test("a full graph's labels stay inside the figure, and apart", () => {
  const edges = [0, 1, 2].flatMap((from) =>
    [0, 1, 2].flatMap((to) =>
      (['flow', 'anti'] as const).map((kind): Link => ({
        from,
        to,
        kind,
        name: 'a',
        role: 'carried',
        source: 0,
        sink: 0,
      })),
    ),
  );
  const { width, height, bundles } = layOutGraph(3, edges, 300);
  const labels = bundles.map(({ labelAt }) => labelAt);
  expect(labels.filter(({ x, y }) => x < 10 || x > width - 10 || y < 10 || y > height)).toEqual([]);
  for (const label of labels)
    expect(labels.filter(({ x, y }) => Math.abs(x - label.x) < 30 && Math.abs(y - label.y) < 12)).toEqual([label]);
});
