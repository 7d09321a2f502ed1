// Layouts in which a site stays where the topology puts it.
import {
  forceCollide,
  forceLink,
  forceManyBody,
  forceSimulation,
  forceX,
  forceY,
  type SimulationNodeDatum,
} from 'd3-force';
import type { SitePair, Trace, TraceNetwork } from '../../../../server/src/protocol/trace';
import { positionAt } from '../../../../server/src/trace';
import { clamp, type Point } from '../../shared/geometry';
import type { Size } from '../../shared/hooks';

const LARGEST_RING = 24;
const NUDGES = 40;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** The shape of a fixed topology, in no particular unit. */
export function topologyShape({ sites, network }: Trace): Point[] {
  const count = sites.length;
  const around = (angle: number, radius: number): Point => ({
    x: radius * Math.sin(angle),
    y: -radius * Math.cos(angle),
  });
  switch (network.topology) {
    case 'line':
      return snake(count, count <= 8 ? count : Math.ceil(Math.sqrt(2 * count)));
    case 'grid':
      return sites.map((_, site) => ({ x: site % network.columns!, y: Math.floor(site / network.columns!) }));
    default:
      if (network.links && network.topology !== 'ring') return springs(count, network.links);
      // A sunflower's seeds fill a disc evenly, where a ring of many sites would leave no room for names.
      return network.topology === 'ring' || count <= LARGEST_RING
        ? sites.map((_, site) => around((2 * Math.PI * site) / count, 1))
        : sites.map((_, site) => around(site * GOLDEN_ANGLE, Math.sqrt(site + 0.5)));
  }
}

function snake(count: number, columns: number): Point[] {
  return Array.from({ length: count }, (_, site) => {
    const [row, column] = [Math.floor(site / columns), site % columns];
    return { x: row % 2 === 0 ? column : columns - 1 - column, y: row };
  });
}

function springs(count: number, links: SitePair[]): Point[] {
  const nodes = Array.from({ length: count }, () => ({ x: NaN, y: NaN }));
  forceSimulation(nodes)
    .force('links', forceLink(links.map(([source, target]) => ({ source, target }))))
    .force('apart', forceManyBody().strength(-90))
    .force('x', forceX().strength(0.02))
    .force('y', forceY().strength(0.06))
    .stop()
    .tick(200);
  return nodes;
}

/** Stretches a shape over the box, to at most twice its own proportions. */
export function fitShape(shape: Point[], { width, height }: Size): Point[] {
  const [xs, ys] = [shape.map(({ x }) => x), shape.map(({ y }) => y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const [across, down] = [width / Math.max(right - left, 1e-6), height / Math.max(bottom - top, 1e-6)];
  return shape.map(({ x, y }) => ({
    x: width / 2 + (x - (left + right) / 2) * Math.min(across, 2 * down),
    y: height / 2 + (y - (top + bottom) / 2) * Math.min(down, across),
  }));
}

/** Nudges sites that would cover each other until they are `apart`, as far as the box has room. */
export function separated(points: Point[], apart: number, { width, height }: Size): Point[] {
  const nodes = points.map(({ x, y }) => ({ x, y }));
  const simulation = forceSimulation(nodes)
    .force('apart', forceCollide(apart / 2))
    .velocityDecay(0.6)
    .stop();
  for (let round = 0; round < NUDGES; round++) {
    simulation.tick();
    for (const node of nodes) [node.x, node.y] = [clamp(node.x, 0, width), clamp(node.y, 0, height)];
    if (simulation.nodes().every(({ vx, vy }: SimulationNodeDatum) => Math.hypot(vx!, vy!) < 0.01)) break;
  }
  return nodes;
}

type Radio = NonNullable<TraceNetwork['radio']>;

/** The radio area at one scale for both axes, centred in the box. `scale` is in pixels a metre. */
export function radioFrame(radio: Radio, { width, height }: Size): Point & { scale: number } {
  const scale = Math.min(width / radio.width, height / radio.height);
  return { x: (width - scale * radio.width) / 2, y: (height - scale * radio.height) / 2, scale };
}

export function radioLayout(radio: Radio, size: Size, time: number): Point[] {
  const frame = radioFrame(radio, size);
  return radio.paths
    .map((path) => positionAt(path, time))
    .map(({ x, y }) => ({ x: frame.x + frame.scale * x, y: frame.y + frame.scale * y }));
}
