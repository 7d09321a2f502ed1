// The statements stand in a row. Edges that go forwards arch above it, and the others hang below.
import type { Link } from '../../../server/src/protocol/explain';
import { shorten } from '../shared/format';
import { clamp, type Point } from '../shared/geometry';
import { arc, headSize, type Paths } from './links';

export const NODE_RADIUS = 14;
const LANE = 19;
const MOST_LABEL = 16;

/** The edges of one kind and role between two statements, drawn as one. */
export interface Bundle {
  links: Link[];
  paths: Paths;
  label: string;
  labelAt: Point;
}

export interface GraphLayout {
  width: number;
  height: number;
  nodes: Point[];
  bundles: Bundle[];
}

export function layOutGraph(count: number, edges: Link[], room: number): GraphLayout {
  const pitch = clamp((room - 16) / count, 76, 170);
  const width = Math.max(room, Math.floor(count * pitch + 16));
  const xOf = (statement: number): number => width / 2 + (statement - (count - 1) / 2) * pitch;
  const groups = new Map<string, Link[]>();
  for (const edge of edges) {
    const key = `${edge.from} ${edge.to} ${edge.kind} ${edge.role}`;
    groups.set(key, [...(groups.get(key) ?? []), edge]);
  }
  const laned = inLanes([...groups.values()]);
  const y = NODE_RADIUS + 12 + Math.max(0, ...laned.map(({ height }) => height));
  const bundles = laned.map(({ links, height }): Bundle => {
    const [{ from, to }] = links;
    const [side, way] = [Math.sign(height), Math.sign(to - from) || 1];
    const isLoop = from === to;
    // A higher arc meets its nodes nearer the pole, and a wider loop further from it, so that their heads stay apart.
    const lane = Math.abs(height) / LANE;
    const angle = isLoop ? -Math.min(1.5, 0.36 * lane - 0.15) : Math.max(0, 1.5 - 0.42 * lane);
    const inset = way * (NODE_RADIUS + 1) * Math.sin(angle);
    const edge = y - side * (NODE_RADIUS + 1) * Math.cos(angle);
    const [start, end] = [xOf(from) + inset, xOf(to) - inset];
    const apex = y - side * NODE_RADIUS - height;
    const rise = edge - apex - (isLoop ? 9 : 0) * side;
    return {
      links,
      paths: arc(
        { x: start, y: edge },
        { x: end, y: edge },
        rise,
        headSize(links[0]),
        isLoop ? 0.7 * Math.abs(rise) + 8 : 0,
      ),
      label: shorten([...new Set(links.map(labelOf))].join(', '), MOST_LABEL),
      labelAt: { x: (start + end) / 2, y: apex + 3.5 },
    };
  });
  const height = y + NODE_RADIUS + 12 - Math.min(0, ...laned.map(({ height }) => height));
  return { width, height, nodes: Array.from({ length: count }, (_, at) => ({ x: xOf(at), y })), bundles };
}

const labelOf = ({ name, distance }: Link): string => (distance ? `${name} (${distance})` : name);

/** Each arc clears the shorter ones that it overlaps on its side. */
function inLanes(groups: Link[][]): { links: Link[]; height: number }[] {
  const placed: { links: Link[]; low: number; high: number; height: number }[] = [];
  const length = ([{ from, to }]: Link[]): number => Math.abs(to - from);
  for (const links of groups.toSorted((a, b) => length(a) - length(b))) {
    const [{ from, to }] = links;
    const side = to > from ? 1 : -1;
    const overhang = from === to ? 0.3 : 0;
    const [low, high] = [Math.min(from, to) - overhang, Math.max(from, to) + overhang];
    const beneath = placed.filter((other) => other.low < high && low < other.high).map(({ height }) => side * height);
    placed.push({
      links,
      low,
      high,
      height: side * (LANE + Math.max(0, ...beneath) + (from === to ? 11 : beneath.length > 0 ? 0 : 4)),
    });
  }
  return placed;
}
