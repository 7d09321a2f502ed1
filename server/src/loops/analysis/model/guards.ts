import type { Span } from '../../ir';
import { and, type Formula, not, TRUE } from '../../math/formula';

/** The exact condition for reaching a point: its own formula and those of all its ancestors. */
export interface Guard {
  readonly parent: Guard | null;
  formula: Formula;
  readonly length: number;
  /** A branch halves it. Paths whose shares add up to their ancestor's are all the paths from there. */
  readonly share: bigint;
  /** The test in the source, for a branch. */
  readonly span?: Span;
  readonly isBranch: boolean;
}

const WHOLE = 1n << 256n;

export const ALWAYS: Guard = { parent: null, formula: TRUE, length: 0, share: WHOLE, span: undefined, isBranch: false };

export function narrowed(parent: Guard, formula: Formula, share: bigint, span?: Span): Guard {
  return { parent, formula, length: parent.length + 1, share, span, isBranch: true };
}

export function split(parent: Guard, condition: Formula, span?: Span): [Guard, Guard] {
  const share = parent.share / 2n;
  return [narrowed(parent, condition, share, span), narrowed(parent, not(condition), share, span)];
}

export function iterationGuard(parent: Guard, formula: Formula): Guard {
  return { parent, formula, length: parent.length + 1, share: WHOLE, span: undefined, isBranch: false };
}

/** For a point that a backward jump reaches. No sum of halves of its share is its parent's. */
export function reentryGuard(parent: Guard, formula: Formula): Guard {
  return narrowed(parent, formula, 3n * WHOLE * WHOLE);
}

/** Whether every path to `inner` satisfies `outer`. */
export function encloses(outer: Guard, inner: Guard): boolean {
  let guard = inner;
  while (guard.length > outer.length) guard = guard.parent!;
  return guard === outer;
}

export function commonAncestor(first: Guard, second: Guard): Guard {
  while (first !== second) {
    if (first.length > second.length) first = first.parent!;
    else second = second.parent!;
  }
  return first;
}

/** The guards from below `ancestor` down to `guard`. */
export function guardsBelow(ancestor: Guard, guard: Guard): Guard[] {
  const chain: Guard[] = [];
  for (let link = guard; link.length > ancestor.length; link = link.parent!) chain.push(link);
  return chain.reverse();
}

export function formulaBelow(ancestor: Guard, guard: Guard): Formula {
  const formulas: Formula[] = [];
  for (let link = guard; link.length > ancestor.length; link = link.parent!) formulas.push(link.formula);
  return and(...formulas.reverse());
}
