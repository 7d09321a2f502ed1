// Where the sites' names go, so that they hide no disc, mark or arrowhead, nor each other.
import type { Point } from '../../shared/geometry';
import type { Size } from '../../shared/hooks';

const LETTER_WIDTH = 7.2;
const HEIGHT = 12;
/** Below first, then above, beside, and on the diagonals. */
const DIRECTIONS = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
  [1, 1],
  [-1, 1],
  [-1, -1],
  [1, -1],
];

/** By its centre. */
export interface Box extends Point, Size {}

export interface WantedCaption {
  site: number;
  text: string;
  /** It is drawn where it covers least, rather than left out. */
  isNeeded: boolean;
}

export interface Caption extends WantedCaption, Box {}

export const squareAt = ({ x, y }: Point, half: number): Box => ({ x, y, width: 2 * half, height: 2 * half });

export function overlap(a: Box, b: Box): number {
  const across = Math.min((a.width + b.width) / 2 - Math.abs(a.x - b.x), a.width, b.width);
  const down = Math.min((a.height + b.height) / 2 - Math.abs(a.y - b.y), a.height, b.height);
  return Math.max(across, 0) * Math.max(down, 0);
}

export function placeCaptions(
  wanted: WantedCaption[],
  { points, radius }: { points: Point[]; radius: number },
  obstacles: Box[],
  frame: Box,
): Caption[] {
  const taken = [...obstacles, ...points.map((point) => squareAt(point, 0.9 * radius))];
  const captions: Caption[] = [];
  for (const caption of wanted.toSorted((a, b) => Number(b.isNeeded) - Number(a.isNeeded))) {
    const { x, y } = points[caption.site];
    const width = LETTER_WIDTH * [...caption.text].length;
    const spots = DIRECTIONS.map(([right, down]) => {
      const reach = (right && down ? 0.75 * radius : radius) + 2.5;
      const box = { x: x + right * (reach + width / 2), y: y + down * (reach + HEIGHT / 2), width, height: HEIGHT };
      const outside = width * HEIGHT - overlap(box, frame);
      return { box, covered: taken.reduce((sum, other) => sum + overlap(box, other), Math.round(outside)) };
    });
    const best = spots.reduce((one, other) => (other.covered < one.covered ? other : one));
    if (best.covered > 0 && !caption.isNeeded) continue;
    taken.push(best.box);
    captions.push({ ...caption, ...best.box });
  }
  return captions;
}
