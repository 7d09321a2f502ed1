import type { DependenceKind, Excerpt, LoopReport } from './loops';

export const EXPLAIN_LOOP = 'tokenloop/explainLoop';

export interface ExplainParams {
  uri: string;
  /** From 0, as in LSP. The innermost loop around it is explained. */
  position: { line: number; character: number };
  /** Values for some of `Explanation.sizes`. */
  sizes?: Record<string, number>;
}

/** `null` if there is no loop there. */
export type ExplainResult = (Explanation & { loop: LoopReport }) | null;

/** A small run of a loop, worked out from its subscripts; no code is executed. */
export interface Explanation<At = Excerpt> {
  /** What can be adjusted: parameters, the indices of the loops around it, and how many iterations are shown. */
  sizes: { name: string; value: number }[];
  /** The loop's index, and that of the inner loop that does most of the work, if there is one. */
  axes: string[];
  iterations: Iteration[];
  /** `from` and `to` are positions in `points`. */
  points: Point[];
  arrows: Arrow<At>[];
  statements: At[];
  /** `from` and `to` are positions in `statements`. */
  edges: Edge[];
  /** What the picture leaves out or takes for granted. */
  notes: string[];
}

/** The elements that one iteration of the loop reads and writes: Bernstein's sets. */
export interface Iteration {
  index: number;
  reads: string[];
  writes: string[];
}

export interface Point {
  x: number;
  /** `null` for work outside the inner loop. */
  y: number | null;
}

export interface Edge {
  from: number;
  to: number;
  kind: DependenceKind;
  variable: string;
  /** Whether it joins two iterations of the loop explained. */
  isCarried: boolean;
}

export interface Arrow<At = Excerpt> extends Edge {
  element: string;
  source: At;
  sink: At;
}
