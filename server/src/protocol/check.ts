import type { ExpectationResult, Outcome, RunParams } from './simulation';
import type { PropertyName, Trace } from './trace';

export type Verdict = 'holds' | 'violated' | 'incomplete';

export interface PropertyVerdict {
  name: PropertyName;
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
  };
  /** The statements that the search took no account of. */
  ignored: { line: number; text: string }[];
  expectations: ExpectationResult[];
}

export interface Counterexample {
  property: PropertyName;
  /** A `steps` scenario that reproduces it. */
  scenario: string;
  trace: Trace;
}

/** Cancelling it gives a normal result, in which every undecided property is `incomplete`. */
export const CHECK = 'tokenloop/check';
export interface CheckParams extends RunParams {
  text: string;
  properties?: PropertyName[];
  /** True unless given. */
  reduction?: boolean;
  maxStates?: number;
  /** By default a quarter of the machine's memory, and at most 4,096. */
  maxMegabytes?: number;
}
/** `summary` is the verdict and its bounds in sentences. An expected violation leads `counterexamples`. */
export type CheckResult = Outcome<{ report: CheckReport; summary: string; counterexamples: Counterexample[] }>;
