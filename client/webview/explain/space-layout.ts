// Where the iteration space's points and arrows go. The loop runs to the right, and the inner loop upwards.
import type { Axis, Explanation, Link } from '../../../server/src/protocol/explain';
import { arrowPaths, clamp, curveBetween, distance, type Point } from '../shared/geometry';
import { arc, headSize, type Paths } from './links';

export interface SpaceLayout {
  width: number;
  height: number;
  xs: number[];
  ys: number[];
  /** From one column to the next. */
  pitch: number;
  radius: number;
  /** The edges of the plot, inside the axes' labels. */
  left: number;
  top: number;
  bottom: number;
  placeOf(point: number): Point;
  pathsOf(arrow: Link): Paths;
}

export const CHOSEN_RADIUS = 7.5;
const CHARACTER = 6.2;
const GAP = 0.7;
const AXIS_HEIGHT = 36;

/** Each tick's distance from the first, in steps. */
function stepsOf({ ticks }: Axis): number[] {
  let at = -1;
  return ticks.map(({ followsGap }) => (at += followsGap ? 1 + GAP : 1));
}

export const labelWidth = ({ ticks }: Axis): number =>
  CHARACTER * Math.max(1, ...ticks.map(({ label }) => label.length));

export function layOutSpace(explanation: Explanation, room: number, chosen: number[]): SpaceLayout {
  const [columns, rows] = explanation.axes;
  const steps = stepsOf(columns);
  const count = (steps.at(-1) ?? 0) + 1;
  const margin = rows ? 30 + labelWidth(rows) : 10;
  const pitch = clamp((room - margin - 10) / count, Math.max(20, labelWidth(columns) + 6), 84);
  const width = Math.max(room, Math.floor(margin + count * pitch + 10));
  const left = margin + (width - margin - count * pitch - 10) / 2;
  const xs = steps.map((step) => left + (step + 0.5) * pitch);
  return { width, xs, pitch, left, ...(rows ? plane : line)(explanation, xs, pitch, chosen) };
}

type Shape = Omit<SpaceLayout, 'width' | 'xs' | 'pitch' | 'left'>;

/** Flow arcs go above the line, and the others below. */
function line({ points, arrows }: Explanation, xs: number[], pitch: number, chosen: number[]): Shape {
  const radius = pitch < 28 ? 4 : 5;
  const heightOf = ({ from, to, kind }: Link): number => {
    const rise = 3.4 * Math.sqrt(xs[points[to].x] - xs[points[from].x]);
    return kind === 'flow' ? rise : kind === 'anti' ? -rise : -1.55 * rise;
  };
  const heights = arrows.map(heightOf);
  const y = 20 + Math.max(6, ...heights);
  const bottom = y + 10 - Math.min(-4, ...heights);
  const placeOf = (point: number): Point => ({ x: xs[points[point].x], y });
  const pathsOf = (arrow: Link): Paths => {
    const height = heightOf(arrow);
    const endAt = (point: number, way: number): Point => ({
      x: placeOf(point).x + way * (arrow.kind === 'output' ? 0 : 4),
      y: y - Math.sign(height) * ((chosen.includes(point) ? CHOSEN_RADIUS : radius) + 1.5),
    });
    return arc(endAt(arrow.from, 1), endAt(arrow.to, -1), height, headSize(arrow));
  };
  return { height: bottom + AXIS_HEIGHT, ys: [y], radius, top: 4, bottom, placeOf, pathsOf };
}

function plane({ axes: [, rows], points }: Explanation, xs: number[], pitch: number, chosen: number[]): Shape {
  const steps = stepsOf(rows);
  const count = (steps.at(-1) ?? 0) + 1;
  const rowPitch = clamp(300 / count, 18, Math.min(pitch, 48));
  const radius = Math.min(pitch, rowPitch) < 28 ? 3 : 4.5;
  const bottom = 10 + count * rowPitch;
  const ys = steps.map((step) => bottom - (step + 0.5) * rowPitch);
  const placeOf = (point: number): Point => ({ x: xs[points[point].x], y: ys[points[point].y] });
  const pathsOf = (arrow: Link): Paths => {
    const [from, to] = [points[arrow.from], points[arrow.to]];
    const [start, end] = [placeOf(arrow.from), placeOf(arrow.to)];
    // A long arrow bows round the points in its way, and each kind bows differently.
    const isLong = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y)) > 1;
    const clearance = isLong ? Math.min(0.45 * rowPitch, 6 + distance(start, end) / 25) : 0;
    const bow = arrow.kind === 'flow' ? clearance : arrow.kind === 'anti' ? -clearance - 5 : clearance + 7;
    const gap = (chosen.includes(arrow.to) ? CHOSEN_RADIUS : radius) + 2.5;
    return arrowPaths(curveBetween(start, end, gap, bow), headSize(arrow) - Number(radius < 4) * 2);
  };
  return { height: bottom + AXIS_HEIGHT, ys, radius, top: 6, bottom, placeOf, pathsOf };
}
