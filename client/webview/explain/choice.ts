// The two iterations that are held against Bernstein's conditions.
import type { Explanation } from '../../../server/src/protocol/explain';
import { useRemembered } from '../shared/host';

/** Positions in `points`, the earlier first. */
export type Pair = [number, number];

/** What the two are called. Numbers would be taken for the index. */
export const LETTERS = ['A', 'B'];

export interface Choice {
  /** `null` if fewer than two iterations run. */
  pair: Pair | null;
  /** The point takes the place of the one that was chosen longer ago. */
  add(point: number): void;
  set(pair: Pair): void;
}

/** As in `i = 2, j = 5`. It also identifies the point when the sizes or the text change. */
export function pointName({ axes: [columns, rows], points }: Explanation, point: number): string {
  const { x, y } = points[point];
  const column = `${columns.name} = ${columns.ticks[x].label}`;
  const row = rows?.ticks[y].label;
  if (!rows) return column;
  return ['before', 'after'].includes(row)
    ? `${column}, ${row} the ${rows.name} loop`
    : `${column}, ${rows.name} = ${row}`;
}

export function useChoice(explanation: Explanation, opening: string): Choice {
  const [names, setNames] = useRemembered<string[]>(`choice.${opening}`, []);
  const all = explanation.points.map((_, point) => pointName(explanation, point));
  const kept = names.map((name) => all.indexOf(name));
  const chosen = kept.length === 2 && !kept.includes(-1) ? (kept as Pair) : defaultPair(explanation);
  const set = (pair: Pair): void => setNames(pair.map((point) => all[point]));
  return {
    pair: chosen && (chosen.toSorted((a, b) => a - b) as Pair),
    add(point) {
      if (chosen) set([chosen[1] === point ? chosen[0] : chosen[1], point]);
    },
    set,
  };
}

/** The witness, or else the first point and its like in the next iteration. */
function defaultPair({ witness, points }: Explanation): Pair | null {
  if (witness || points.length < 2) return witness;
  const isLater = ({ x }: { x: number }): boolean => x > points[0].x;
  const alike = points.findIndex((point) => isLater(point) && point.y === points[0].y);
  return [0, alike > 0 ? alike : Math.max(1, points.findIndex(isLater))];
}
