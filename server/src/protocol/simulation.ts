// Requests that run a scenario. All are cancelled the LSP way, with the request's cancellation token.
import type { Verdict } from './loops';
import type { PropertyName, Trace } from './trace';

/** Lines and columns count from 1. */
export interface ScenarioProblem {
  line: number;
  column: number;
  message: string;
}

/** Bad input is an answer, not an LSP error. */
export type Outcome<T> = UsedFiles & (({ ok: true } & T) | { ok: false; problems: ScenarioProblem[] });

/** A step that could be taken out of turn. `subject` is a message id for `deliver`, and otherwise a site. */
export interface Choice {
  kind: 'request' | 'deliver' | 'release' | 'timeout' | 'suspect';
  subject: number;
  /** The timer's slot, or the site that is suspected. */
  other?: number;
}

/** At this cursor take this step, then let the run go on by itself. */
export interface Branch {
  cursor: number;
  choice: Choice;
}

/** A scenario, with all that it refers to. */
export interface ScenarioSource {
  text: string;
  /** The text of each file that `use` brings in, by its path from the scenario's folder. */
  files?: Record<string, string>;
}

/** All that decides a run. */
export interface RunRecipe extends ScenarioSource {
  /** Overrides the scenario's. */
  seed?: number;
  /** By rising cursor: build them with `withBranch`. */
  branches?: Branch[];
}

export interface ExpectationResult {
  line: number;
  passed: boolean;
  /** Neither met nor failed, because the run or the search was cut off. `passed` is then false. */
  undecided?: boolean;
  actual: string;
  /** The statement as written. */
  text: string;
}

/** A statement that had no effect on a result. */
export interface IgnoredStatement {
  line: number;
  /** Its first line, as written. */
  text: string;
  /** A sentence. */
  reason: string;
}

/** How many waits were at least `from` ms, and less than `to`. */
export interface HistogramBin {
  from: number;
  to: number;
  count: number;
}

/** Each is null if the run gave nothing to measure. */
export interface RunFigures {
  /** The mean time from a request to its entry, in ms. */
  wait: number | null;
  messagesPerEntry: number | null;
  /** The variance of the waits, in ms². */
  waitVariance: number | null;
  /** The mean time from a release, while a site is waiting, to the next entry, in ms. */
  syncDelay: number | null;
  /** Entries a second. */
  throughput: number | null;
  hopsPerEntry: number | null;
  /** The share of entries made while an older request was still waiting, from 0 to 1. */
  overtaking: number | null;
  /** Of a `loop`, over one site doing it all. */
  speedup: number | null;
}
export type FigureName = keyof RunFigures;
export const FIGURE_NAMES: FigureName[] = [
  'wait',
  'messagesPerEntry',
  'waitVariance',
  'syncDelay',
  'throughput',
  'hopsPerEntry',
  'overtaking',
  'speedup',
];

/** An element that ended up different. Values are whole numbers or fractions; very long ones are abridged. */
export interface LoopDifference {
  element: string;
  sequential: string;
  actual: string;
}

export interface LoopReport {
  iterations: number;
  /** Fewer than `iterations` if the run stopped or stalled. */
  finished: number;
  verdict: Verdict;
  /** Dependences between two iterations, on one element, whose later end ran first. */
  orderViolations: number;
  matchesSequential: boolean;
  speedup: number;
  /** How many elements ended up different, and the first ten. */
  differing: number;
  differences: LoopDifference[];
  /** Why the result is what it is, in a sentence or two. Traces of version 1 have none. */
  lesson?: string;
}

/** A site or a member of an enum is its name, and nil is null. A map lists its items in the order of the sites. */
export type PlainValue = string | number | boolean | null | PlainValue[];

/** What `tokenloop simulate --format json` prints. Times are in ms. */
export interface SimulationReport {
  algorithm: string;
  seed: number;
  /** `idle`: no request was left, but the messages would never stop. `fault`: a rule could not finish its step. */
  ended: 'quiet' | 'until' | 'limit' | 'idle' | 'fault';
  time: number;
  events: number;
  entries: number;
  /** The first 1,000 entries. */
  order: string[];
  messages: { total: number; byType: Record<string, number>; hops: number; lost: number };
  /** These two are 0 when `entries` is. Show `figures`, which tells "none" from zero. */
  messagesPerEntry: number;
  wait: { mean: number; p95: number; max: number };
  figures: RunFigures;
  /** From the shortest wait to the longest. Waits of 0 have a bin of their own, with `to` 0. */
  waitHistogram: HistogramBin[];
  /** Why the figures may mislead, in sentences. */
  warnings: string[];
  /** The sites still hungry at the end, and those that crashed before they could ask. */
  unserved: string[];
  /** Why, for the first 100 of them. */
  stuck: { site: string; reason: string }[];
  /** The sites that are down at the end. */
  crashed: string[];
  /** The variables of each site at the end. */
  sites: Record<string, Record<string, PlainValue>>;
  watched: PropertyName[];
  /** Invariants that were not watched to the end, because that takes a look at every site after every event. */
  unwatched: PropertyName[];
  violations: { property: PropertyName; time: number; message: string }[];
  expectations: ExpectationResult[];
  ignored: IgnoredStatement[];
  /** False when the command would exit with 1. */
  passed: boolean;
  loop: LoopReport | null;
}

export interface RunParams {
  /** Chosen by the client; progress notifications repeat it. */
  runId?: string;
  /** The scenario's, beside which `use` looks for files unless the request carries them. */
  uri?: string;
}

/** The server adds this to each answer about a scenario that has `use`. */
export interface UsedFiles {
  /** URIs, by path from the scenario's folder. */
  used?: Record<string, string>;
}

export const RUN_PROGRESS = 'tokenloop/runProgress';
export interface RunProgress {
  runId: string;
  /** Events simulated, runs finished or states found. */
  done: number;
  total: number | null;
  message: string;
}

export const SIMULATE = 'tokenloop/simulate';
export interface SimulateParams extends RunParams, RunRecipe {
  /** False asks for the report alone. */
  trace?: boolean;
}
export type SimulateResult = Outcome<{ report: SimulationReport; trace: Trace | null }>;

/** To go on from one of the steps, simulate `withBranch(trace.recipe, { cursor, choice })`. */
export const ENABLED_STEPS = 'tokenloop/enabledSteps';
export interface EnabledStepsParams extends RunParams {
  recipe: RunRecipe;
  cursor: number;
}
export interface EnabledStep {
  choice: Choice;
  /** As a `steps` block spells it. */
  label: string;
  /** Where it happens. */
  site: number;
}
export type EnabledStepsResult = Outcome<{ steps: EnabledStep[] }>;

/** Writes a run as a scenario with a `steps` block. */
export const STEPS_SCENARIO = 'tokenloop/stepsScenario';
export interface StepsScenarioParams extends RunParams {
  recipe: RunRecipe;
  /** Stop here; by default, at the end. */
  cursor?: number;
}
export type StepsScenarioResult = Outcome<{ text: string }>;
