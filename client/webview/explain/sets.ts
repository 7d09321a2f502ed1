// Bernstein's conditions on two iterations.
import type { Element, Point } from '../../../server/src/protocol/explain';

export type Sets = Pick<Point, 'reads' | 'writes'>;

export interface Condition {
  kind: 'flow' | 'anti' | 'output';
  formula: string;
  /** The later iteration's elements that are in the intersection. */
  shared: Element[];
}

export function unionOf(points: Sets[]): Sets {
  const union = (set: keyof Sets): Element[] => [
    ...new Map(points.flatMap((point) => point[set]).map((element) => [element.cell, element])).values(),
  ];
  return { reads: union('reads'), writes: union('writes') };
}

export function conditionsOn(first: Sets, second: Sets): Condition[] {
  const intersect = (earlier: Element[], later: Element[]): Element[] => {
    const cells = new Set(earlier.map(({ cell }) => cell));
    return later.filter(({ cell }) => cells.has(cell));
  };
  return [
    { kind: 'flow', formula: 'W(A) ∩ R(B)', shared: intersect(first.writes, second.reads) },
    { kind: 'anti', formula: 'R(A) ∩ W(B)', shared: intersect(first.reads, second.writes) },
    { kind: 'output', formula: 'W(A) ∩ W(B)', shared: intersect(first.writes, second.writes) },
  ];
}
