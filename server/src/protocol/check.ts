import type { ExpectationResult, Outcome, RunParams, ScenarioSource } from './simulation';
import type { Trace } from './trace';

export type Verdict = 'holds' | 'violated' | 'incomplete';

export interface PropertyVerdict {
  name: string;
  result: Verdict;
  /** The counterexample. */
  steps: string[];
  /** The steps from this index on repeat for ever; it equals their number for a deadlocked state. */
  cycleStart: number | null;
  /** What went wrong, in words. */
  message: string | null;
}

/** What `tokenloop check --format json` prints. */
export interface CheckReport {
  result: Verdict;
  states: number;
  transitions: number;
  properties: PropertyVerdict[];
  /** Why the search did not finish, if it did not. */
  stopped: string | null;
  /** What the verdict covers. */
  bounds: {
    algorithm: string;
    mutation: string | null;
    sites: number;
    tokens: number;
    requests: number | 'unbounded';
    channels: 'fifo' | 'unordered';
    topology: string;
    fairness: string;
    /** Whether states that differ only in the names of sites were counted once. */
    reduction: boolean;
    /** At most this many of each. The suspicions are the false ones. */
    crashes: number;
    losses: number;
    suspicions: number;
    /** When timers fire: at any time, or only when no other step is due. Null if the algorithm has none. */
    timeouts: 'anytime' | 'last' | null;
  };
  /** In words: what the search took from the rules' text, and which line prevented more. */
  reductions: { symmetry: string; skipping: string } | null;
  /** The statements that the search took no account of. */
  ignored: { line: number; text: string }[];
  expectations: ExpectationResult[];
  /** Only with `inductive`. A property is then `violated` if it is false at the start, or if a step breaks it. */
  induction?: Induction;
}

export interface Induction {
  /** A rule is named as in `on Request`. A property that is in neither list was not decided. */
  rules: { rule: string; keeps: string[]; breaks: string[] }[];
  counterexamples: {
    property: string;
    /** Null if the property is false at the start. */
    rule: string | null;
    /** The state before the step, as the lines of a `state` block. Other variables have their first values. */
    state: string[];
    /** Whether some run comes to that state; null if that was not found out. */
    reachable: boolean | null;
  }[];
}

export interface Counterexample {
  property: string;
  /** A `steps` scenario that reproduces it. */
  scenario: string;
  trace: Trace;
}

export interface CheckOptions {
  /** By default, all that the algorithm has. */
  properties?: string[];
  /** Left out of those, when `properties` is not given. */
  except?: string[];
  /** Asks whether the properties together are true at the start and kept by every step, from any well-typed state. */
  inductive?: boolean;
  /** True unless given. */
  reduction?: boolean;
  maxStates?: number;
  /** By default a quarter of the machine's memory, and at most 4,096. */
  maxMegabytes?: number;
}

export interface CheckAnswer {
  report: CheckReport;
  /** The verdict and its bounds, in sentences. */
  summary: string;
  /** An expected violation comes first. */
  counterexamples: Counterexample[];
}

/** Cancelling it gives a normal result, in which every undecided property is `incomplete`. */
export const CHECK = 'tokenloop/check';
export interface CheckParams extends RunParams, ScenarioSource, CheckOptions {}
export type CheckResult = Outcome<CheckAnswer>;
