import type { SourceLoop } from '../program/source-loop';
import { linesOfAll, Nest } from './nest';
import { gridOf } from './picture';
import type { Rewriting, Transformation } from './transformation';

/** Two tiles of 32 by 32 doubles fit in a first-level cache. */
const TILE = 32;
/** A shorter column's cache lines are still there when the next column needs them. */
const LEAST_TRIPS = 512;
const LIKELY_GAIN = 2;
/** The tiles of the picture. */
const SHOWN_TILE = 3;

/** Visits two nested loops in squares. It pays where one array is read by rows and another by columns. */
export function tiling(loop: SourceLoop): Transformation | undefined {
  const { cost, onlyChild: inner } = loop;
  if (!inner) return undefined;
  const uses = cost.usesIn(inner.node);
  const runsAlong = (near: SourceLoop, far: SourceLoop): boolean =>
    uses.some((use) => cost.strideOf(use, near.node) === 1 && cost.isStrided(use, far.node));
  const pays =
    inner.children.length === 0 &&
    [loop, inner].every(({ node }) => cost.tripsOf(node) >= LEAST_TRIPS) &&
    runsAlong(loop, inner) &&
    runsAlong(inner, loop) &&
    uses.every((use) => cost.strideOf(use, inner.node) !== 0 || !use.isWrite);
  const [outerName, innerName] = [loop, inner].map(({ findings }) => findings.index ?? '');
  return {
    name: 'tiling',
    loop,
    title: `Tile the ${outerName} and ${innerName} loops`,
    speedUp: pays ? LIKELY_GAIN : 1,
    build: () => build(new Nest(loop), inner),
    reordering: () =>
      gridOf(loop, inner, [outerName, innerName], (x, y) => {
        const tile = [x, y].map((each) => Math.floor(each / SHOWN_TILE));
        return { x, y, group: 2 * tile[0] + tile[1], time: [...tile, x, y] };
      }),
  };
}

function build(nest: Nest, inner: SourceLoop): Rewriting {
  const { loop } = nest;
  nest.checkPair(inner);
  nest.checkTemporaries(inner);
  nest.checkInterchange(inner);
  const { writer } = nest;
  const [rows, columns] = [loop, inner].map((each) => nest.stripMine(each, TILE));
  const points = writer.loop(columns.within, linesOfAll(inner.body), inner.body.length === 1);
  const tile = writer.loop(rows.within, [...loop.body[0].above, ...points], true);
  const code = writer.loop(rows.strips, [
    ...rows.preamble,
    ...writer.loop(columns.strips, [...columns.preamble, ...tile]),
  ]);
  return {
    edits: nest.finish(code, true),
    reason: 'No dependence points backwards in either loop, so each tile needs only the tiles before it.',
    rounds: nest.hasRealSum,
  };
}
