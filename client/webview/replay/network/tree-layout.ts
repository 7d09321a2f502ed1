import { hierarchy, type HierarchyPointNode, tree } from 'd3-hierarchy';
import { clamp, type Point } from '../../shared/geometry';
import type { Size } from '../../shared/hooks';

/** Above every root, so that a forest is laid out as one tree. */
const TOP = -1;
const WIDEST_PITCH = 160;
const TALLEST_LEVEL = 120;
/** In radii of a site. */
const SHORTEST_EDGE = 5;

/** Roots on top, each site below its parent. A negative parent makes a root; so does the first site of a cycle. */
export function treeLayout(parents: number[], { width, height }: Size, radius: number): Point[] {
  const children = childrenByParent(parents);
  const layout = tree<number>()
    .nodeSize([1, 1])
    .separation((a, b) => (a.parent === b.parent ? 1 : 1.25));
  const nodes = layout(hierarchy(TOP, (site) => children.get(site)))
    .descendants()
    .slice(1);
  const xs = nodes.map(({ x }) => x);
  const [left, right] = [Math.min(...xs), Math.max(...xs)];
  const pitch = Math.min(WIDEST_PITCH, width / (right - left));

  const { rows, count } = assignRows(nodes, (2.3 * radius) / pitch, height / (2.3 * radius));
  const rowHeight = Math.min(TALLEST_LEVEL, height / count);
  // A tall, thin tree leans into the spare width, so that its arrows have room to show.
  const wantedLean = Math.sqrt(Math.max(0, (SHORTEST_EDGE * radius) ** 2 - rowHeight ** 2));
  const lean =
    right - left > 1.1 || count < 2 || rowHeight > 3.6 * radius
      ? 0
      : Math.min(wantedLean, (width - (right - left) * pitch) / count);
  // One that is wide as well has no width to lean into, so its chains go down in zigzags.
  const zigzag = lean === 0 && rowHeight < 3.6 * radius ? Math.min(wantedLean, 0.45 * pitch) : 0;
  const squeeze = Math.min(1, (width - zigzag) / ((right - left) * pitch));
  const points: Point[] = [];
  for (const { data: site, x, depth } of nodes)
    points[site] = {
      x:
        width / 2 +
        (x - (left + right) / 2) * pitch * squeeze +
        (rows[site] - count / 2) * lean +
        ((depth % 2) - 0.5) * zigzag,
      y: height / 2 + (rows[site] - count / 2) * rowHeight,
    };
  return points;
}

function childrenByParent(named: number[]): Map<number, number[]> {
  const parents = named.map((parent) => Math.max(parent, TOP));
  const walkedFrom: number[] = [];
  for (const start of parents.keys()) {
    let site = start;
    for (; site !== TOP && walkedFrom[site] === undefined; site = parents[site]) walkedFrom[site] = start;
    if (walkedFrom[site] === start) parents[site] = TOP;
  }
  const children = new Map([TOP, ...parents.keys()].map((site) => [site, [] as number[]]));
  parents.forEach((parent, site) => children.get(parent)!.push(site));
  return children;
}

/** A level too crowded for one row is dealt over several. `clearance` is a site's width in units of x. */
function assignRows(
  nodes: HierarchyPointNode<number>[],
  clearance: number,
  room: number,
): { rows: number[]; count: number } {
  const levels: HierarchyPointNode<number>[][] = [];
  for (const node of nodes) (levels[node.depth - 1] ??= []).push(node);
  const rows: number[] = [];
  // Rows of one level are closer together than levels are.
  const subRow = clamp(levels.length / room, 0.25, 0.6);
  let top = -1;
  for (const level of levels) {
    const rightEdges: number[] = [];
    for (const { data: site, x } of level) {
      const free = rightEdges.findIndex((edge) => edge <= x);
      const row = free < 0 ? rightEdges.length : free;
      rightEdges[row] = x + clearance;
      rows[site] = top + 1 + row * subRow;
    }
    top += 1 + (rightEdges.length - 1) * subRow;
  }
  return { rows, count: top };
}
