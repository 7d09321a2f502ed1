import fc from 'fast-check';
import { expect, test } from 'vitest';
import { windowAround } from '../../client/webview/replay/lanes/lane-scale';
import { overlap, placeCaptions, squareAt } from '../../client/webview/replay/network/captions';
import { separated } from '../../client/webview/replay/network/map-layout';
import { monogramsOf } from '../../client/webview/replay/network/monograms';
import { treeLayout } from '../../client/webview/replay/network/tree-layout';
import { linkedQueues, waitChain } from '../../client/webview/replay/relations';
import { distance } from '../../client/webview/shared/geometry';

const BOX = { width: 480, height: 320 };
const SEEDED = { seed: 1, numRuns: 200 };

/** A pointer for each site: to any site, itself included, or to none. */
const pointers = fc
  .integer({ min: 1, max: 40 })
  .chain((sites) => fc.array(fc.integer({ min: -2, max: sites - 1 }), { minLength: sites, maxLength: sites }));

test('every site gets a place of its own in the box, whatever cycles the fathers form', () =>
  fc.assert(
    fc.property(pointers, (fathers) => {
      const points = treeLayout(fathers, BOX, 8);
      const outside = fathers.filter((_, site) => {
        const { x, y } = points[site];
        return !(
          Math.abs(x - BOX.width / 2) < BOX.width / 2 + 0.01 && Math.abs(y - BOX.height / 2) < BOX.height / 2 + 0.01
        );
      });
      expect(outside).toEqual([]);
      expect(new Set(points.map(({ x, y }) => `${x},${y}`)).size).toBe(fathers.length);
    }),
    SEEDED,
  ));

test('in a forest each site is below its father', () =>
  fc.assert(
    fc.property(pointers, (choices) => {
      const fathers = choices.map((choice, site) => (choice < site ? choice : -1));
      const points = treeLayout(fathers, BOX, 8);
      expect(fathers.filter((father, site) => father >= 0 && points[father].y >= points[site].y)).toEqual([]);
    }),
    SEEDED,
  ));

test('a star of 100 sites is dealt over rows, so that none overlap', () => {
  const points = treeLayout([-1, ...Array(99).fill(0)], BOX, 7);
  const gaps = points.flatMap((point, site) => points.slice(0, site).map((other) => distance(point, other)));
  expect(Math.min(...gaps)).toBeGreaterThan(14);
});

test('the window always shows the last event, and stays put while it does', () =>
  fc.assert(
    fc.property(
      fc.nat(200),
      fc.integer({ min: 4, max: 50 }),
      fc.nat(200),
      fc.nat(200),
      (length, span, wanted, earlier) => {
        const cursor = Math.min(wanted, length);
        const window = windowAround(cursor, span, length, earlier);
        expect(window.last - window.first).toBe(Math.min(span, length));
        expect(cursor === 0 ? window.first === 0 : window.first < cursor && cursor <= window.last).toBe(true);
        expect(windowAround(cursor, span, length, window.first)).toEqual(window);
      },
    ),
    SEEDED,
  ));

test('queues start at the holder, and a looping one ends where it repeats', () => {
  const queues = (next: number[], holder: number) =>
    linkedQueues(next.map((successor, site) => ({ successor, hasToken: site === holder })));
  expect(queues([-1, 3, -1, 0], 1)).toEqual([[1, 3, 0]]);
  expect(queues([1, -1, 0, -1], 3)).toEqual([[3], [2, 0, 1]]);
  expect(queues([1, 0], -1)).toEqual([[0, 1, 0]]);
});

test('a chain of waiting goes once round a cycle', () => {
  const edges = [1, 2, 1].map((to, from) => ({ from, to, kind: 'pointer' as const, reason: '' }));
  expect(waitChain(edges, 0).map(({ to }) => to)).toEqual([1, 2, 1]);
});

test.each([
  ['A B 12', 'A B 12'],
  ['node1 node2 node30', '1 2 30'],
  ['Oslo Paris Rome', 'O P R'],
  ['Oslo Paris Pune', 'Os Pa Pu'],
  ['east1 east2 west1', 'e1 e2 w1'],
  ['site-north site-south', 'nor sou'],
])('the discs of %s read %s', (names, expected) => expect(monogramsOf(names.split(' ')).join(' ')).toBe(expected));

test('no two discs read alike', () =>
  fc.assert(
    fc.property(fc.uniqueArray(fc.stringMatching(/^[ab1]{1,6}$/), { minLength: 1 }), (names) => {
      expect(new Set(monogramsOf(names)).size).toBe(names.length);
    }),
    SEEDED,
  ));

test('30 sites, wherever they stand, are drawn apart, and no name covers a disc or an arrowhead', () => {
  const place = fc.record({ x: fc.nat(BOX.width), y: fc.nat(BOX.height) });
  const property = fc.property(fc.array(place, { minLength: 30, maxLength: 30 }), (places) => {
    const points = separated(places, 29, BOX);
    const gaps = points.flatMap((point, site) => points.slice(0, site).map((other) => distance(point, other)));
    expect(Math.min(...gaps)).toBeGreaterThan(20);
    const heads = points.map(({ x, y }) => squareAt({ x, y: y + 17 }, 5));
    const wanted = points.map((_, site) => ({ site, text: `node${site}`, isNeeded: false }));
    const captions = placeCaptions(wanted, { points, radius: 10 }, heads, { x: 240, y: 160, width: 600, height: 400 });
    const shapes = [...heads, ...points.map((point) => squareAt(point, 9)), ...captions];
    expect(captions.length).toBeGreaterThan(10);
    expect(captions.filter((one) => shapes.some((other) => other !== one && overlap(one, other) > 0))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
