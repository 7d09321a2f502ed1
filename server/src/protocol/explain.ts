import type { DependenceKind, Excerpt, LoopReport } from './loops';

export const EXPLAIN_LOOP = 'tokenloop/explainLoop';

/**
 * The client's command that shows an explanation; its argument is a `LoopPlace`. The server offers it only to a client
 * that lists it in `capabilities.experimental.commands`.
 */
export const EXPLAIN_COMMAND = 'tokenloop.explainLoop';

export interface LoopPlace {
  uri: string;
  /** From 0, as in LSP. The loop that starts on this line is meant, or else the innermost around it. */
  position: { line: number; character: number };
}

export interface ExplainParams extends LoopPlace {
  /** Values for some of `Explanation.sizes`. */
  sizes?: Record<string, number>;
}

export type ExplainedLoop = Explanation & { loop: LoopReport };

/** `null` if there is no loop there. */
export type ExplainResult = ExplainedLoop | null;

/** Given a `uri`, answers with the reason why none of that document's loops is analysed, or else with `null`. */
export const WHY_NO_LOOP = 'tokenloop/whyNoLoop';

/** The size that every loop has: how many of its iterations, and of the loops inside it, are drawn. */
export const SHOWN = { name: 'iterations shown', least: 1, most: 40 };

/** A small run of a loop, worked out from its subscripts; no code is executed. */
export interface Explanation<At = Excerpt> {
  /** What can be adjusted: parameters, the indices of the loops around it, and `SHOWN`. */
  sizes: { name: string; value: number }[];
  /** The loop's index, and that of the inner loop that does most of the work, if there is one. */
  axes: Axis[];
  /** In the order in which they run. */
  points: Point[];
  /** `from` and `to` are positions in `points`. */
  arrows: Link[];
  /** Two points in different iterations that collide: the verdict's witness, if these sizes hold it. */
  witness: [number, number] | null;
  statements: At[];
  /** `from` and `to` are positions in `statements`. */
  edges: Link[];
  accesses: At[];
  /** What the picture leaves out or takes for granted. */
  notes: string[];
}

export interface Axis {
  name: string;
  /** The index's values. A second axis also has `before` and `after`, if there is work outside its loop. */
  ticks: { label: string; followsGap: boolean }[];
}

/** One iteration, with Bernstein's sets. `x` and `y` are positions in the axes' `ticks`. */
export interface Point {
  x: number;
  y: number;
  reads: Element[];
  writes: Element[];
}

export interface Element {
  name: string;
  /** Equal for the same memory, which a row that is overrun gives two names. */
  cell: number;
  /** A position in `accesses`. */
  access: number;
  isReduction: boolean;
}

/** A dependence between two points or two statements. */
export interface Link {
  from: number;
  to: number;
  kind: DependenceKind;
  /** The element that two points share; the variable that two statements do. */
  name: string;
  /** `carried` and `possible` join two iterations of the loop explained, as does a `reduction`, harmlessly. */
  role: 'carried' | 'possible' | 'reduction' | 'within';
  /** In iterations of the loop explained, if a carried dependence between statements has only one. */
  distance?: string;
  /** Positions in `accesses`. */
  source: number;
  sink: number;
}
