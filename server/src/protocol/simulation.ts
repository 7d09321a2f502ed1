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
export type Outcome<T> = ({ ok: true } & T) | { ok: false; problems: ScenarioProblem[] };

/** A step that could be taken out of turn. `subject` is a message id for `deliver`, and otherwise a site. */
export interface Choice {
  kind: 'request' | 'deliver' | 'release';
  subject: number;
}

/** At this cursor take this step, then let the run go on by itself. */
export interface Branch {
  cursor: number;
  choice: Choice;
}

/** All that decides a run. */
export interface RunRecipe {
  text: string;
  /** Overrides the scenario's. */
  seed?: number;
  /** By rising cursor: build them with `withBranch`. */
  branches?: Branch[];
}

export { withBranch } from '../trace/branches';

export interface ExpectationResult {
  line: number;
  passed: boolean;
  actual: string;
  /** The statement as written. */
  text: string;
}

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
}

/** What `tokenloop simulate --format json` prints. Times are in ms. */
export interface SimulationReport {
  algorithm: string;
  seed: number;
  ended: 'quiet' | 'until' | 'limit';
  time: number;
  events: number;
  entries: number;
  /** The first 1,000 entries. */
  order: string[];
  messages: { total: number; byType: Record<string, number>; hops: number; lost: number };
  messagesPerEntry: number;
  wait: { mean: number; p95: number; max: number };
  /** The sites still hungry at the end. */
  unserved: string[];
  /** Why, for the first 100 of them. */
  stuck: { site: string; reason: string }[];
  sites: Record<string, Record<string, string | string[] | boolean | null>>;
  watched: PropertyName[];
  violations: { property: PropertyName; time: number; message: string }[];
  expectations: ExpectationResult[];
  /** False when the command would exit with 1. */
  passed: boolean;
  loop: LoopReport | null;
}

export interface RunParams {
  /** Chosen by the client; progress notifications repeat it. */
  runId?: string;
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
