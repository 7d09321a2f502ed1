export interface Point {
  x: number;
  y: number;
}

/** A quadratic Bézier curve. */
export interface Curve {
  start: Point;
  control: Point;
  end: Point;
}

export const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(value, high));
export const lerp = (from: number, to: number, share: number): number => from + (to - from) * share;
export const distance = (a: Point, b: Point): number => Math.hypot(b.x - a.x, b.y - a.y);

export function between(a: Point, b: Point, share: number): Point {
  return { x: lerp(a.x, b.x, share), y: lerp(a.y, b.y, share) };
}

function towards(from: Point, to: Point, length: number): Point {
  return between(from, to, length / (distance(from, to) || 1));
}

/** A curve that keeps `gap` away from both points and bulges `bow` to its left, so that there and back stay apart. */
export function curveBetween(from: Point, to: Point, gap: number, bow = 0): Curve {
  const length = distance(from, to);
  const middle = between(from, to, 0.5);
  const push = (2 * bow) / (length || 1);
  const control = { x: middle.x + (to.y - from.y) * push, y: middle.y - (to.x - from.x) * push };
  const trim = Math.min(gap, 0.45 * length);
  return { start: towards(from, control, trim), control, end: towards(to, control, trim) };
}

/** From a point back to itself, reaching out to the right, or to the left if `reach` is negative. */
export function loopAt({ x, y }: Point, gap: number, reach: number): Curve {
  const edge = x + 0.8 * gap * Math.sign(reach);
  return {
    start: { x: edge, y: y - 0.6 * gap },
    control: { x: edge + 2 * reach, y },
    end: { x: edge, y: y + 0.6 * gap },
  };
}

export function pointOn({ start, control, end }: Curve, share: number): Point {
  return between(between(start, control, share), between(control, end, share), share);
}

export const coordinates = ({ x, y }: Point): string => `${x.toFixed(1)},${y.toFixed(1)}`;
export const translate = (point: Point): string => `translate(${coordinates(point)})`;

export function curvePath({ start, control, end }: Curve): string {
  return `M${coordinates(start)}Q${coordinates(control)} ${coordinates(end)}`;
}

/** The shaft stops inside the head, so that a thick line does not blunt the tip. */
export function arrowPaths(curve: Curve, size: number): { shaft: string; head: string } {
  const { control, end } = curve;
  const base = towards(end, control, size);
  const across = { x: 0.42 * (end.y - base.y), y: 0.42 * (base.x - end.x) };
  const corner = (side: number): string => coordinates({ x: base.x + side * across.x, y: base.y + side * across.y });
  return {
    shaft: curvePath({ ...curve, end: between(end, base, 0.8) }),
    head: `M${coordinates(end)}L${corner(1)}L${corner(-1)}Z`,
  };
}

/** The middle of an arrow's head. */
export const headOf = ({ control, end }: Curve, size: number): Point => towards(end, control, size / 2);
