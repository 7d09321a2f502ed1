/** Advice on making loops faster. `tokenloop loops --summary --format json` prints a `LoopSummary`. */
import type { DependenceKind, Excerpt, Verdict } from './loops';

/** Takes `LoopSummaryParams`, and gives a `LoopSummary`. */
export const LOOP_SUMMARY = 'tokenloop/loopSummary';

/** Takes a `LoopPlace`, and gives `TransformationReport[]`: none outside C, C++ and Fortran. */
export const LOOP_TRANSFORMATIONS = 'tokenloop/loopTransformations';

export interface LoopSummaryParams {
  /** Open documents; by default, all of them. */
  uris?: string[];
}

/** Where a loop's keyword is, from 1. Over LSP, `path` is a URI. */
export interface LoopLocation {
  path: string;
  line: number;
  column: number;
}

/** The code action with this title is on offer at this place. */
export interface FixLocation extends LoopLocation {
  title: string;
}

/** Each list has its largest first, and is cut short. A `share` or a `gain` is a part of all the work, from 0 to 1. */
export interface LoopSummary {
  /** Whether work was estimated from the text, or counted by gcov. */
  basis: 'estimate' | 'profile';
  /** The number of threads that gains are worked out for. */
  threads: number;
  functions: FunctionSummary[];
  nests: NestSummary[];
  obstacles: ObstacleSummary[];
  /** How many entries each list leaves out. */
  omitted: { functions: number; nests: number; obstacles: number };
}

export interface FunctionSummary extends LoopLocation {
  name: string;
  share: number;
  gain: number;
}

/** An outermost loop, with the loops inside it. */
export interface NestSummary extends LoopLocation {
  function: string;
  header: string;
  verdict: Verdict;
  share: number;
  /** The work that its fixes would likely save. */
  gain: number;
  /** One sentence: what to do, or why there is nothing to do. */
  advice: string;
  fix?: FixLocation;
}

export interface ObstacleSummary {
  kind: 'call' | 'condition' | 'dependence' | 'other';
  /** As in "`exact_solution` blocks 20 loops". */
  title: string;
  /** What would remove it. */
  advice: string;
  share: number;
  loopCount: number;
  /** The heaviest of the loops that it blocks. */
  loops: (LoopLocation & { header: string })[];
  fix?: FixLocation;
}

export type TransformationName =
  'interchange' | 'fission' | 'wavefront' | 'tiling' | 'blocking' | 'unrolling' | 'versioning';

/** One transformation that fits the shape of a loop, be it legal or not. */
export interface TransformationReport {
  name: TransformationName;
  /** If it is legal, this is the title of its code action. */
  title: string;
  isLegal: boolean;
  /** Why it is legal, or what forbids it. Code stands in backticks. */
  reason: string;
  forbiddenBy?: ForbiddingDependence;
  /** The loop's text, before and after. */
  preview?: { before: string; after: string };
  space?: ReorderedSpace;
}

export interface ForbiddingDependence {
  kind: DependenceKind;
  variable: string;
  source: Excerpt;
  sink: Excerpt;
  /** For each loop, outermost first, the directions that it can take, as in `['<', '=>']`. */
  directions: string[];
}

/** A few iterations, in the order of the loop and in that of the transformed loop. */
export interface ReorderedSpace {
  /** What `x` and `y` stand for in each picture. */
  axes: { before: [string, string]; after: [string, string] };
  points: { before: PointPlace; after: PointPlace }[];
  /** `from` and `to` are positions in `points`. The new order would run a broken arrow's sink before its source. */
  arrows: { from: number; to: number; kind: DependenceKind; variable: string; isBroken: boolean }[];
}

export interface PointPlace {
  /** From 0. */
  x: number;
  y: number;
  /** When it runs, from 0. */
  order: number;
  /** The run of the inner loop, the tile or the wave that it belongs to, from 0. */
  group: number;
}
