import type { ExpectationResult, IgnoredStatement, Outcome, RunParams, ScenarioSource } from './simulation';

/** Treats a scenario as a test: simulates or sweeps it, checks it, or both, as its statements ask. */
export const JUDGE = 'tokenloop/judge';
export interface JudgeParams extends RunParams, ScenarioSource {}
export interface Judgement {
  /** Those that were decided. */
  expectations: ExpectationResult[];
  /** The expectations that were not, and why. */
  undecided: IgnoredStatement[];
  /** The properties that were broken, in a scenario that expects no violation. */
  violations: string[];
  /** Why there is no full answer, if there is none. */
  incomplete: string | null;
  /** The statements that played no part. */
  ignored?: IgnoredStatement[];
  /** The file only defines algorithms, so there was nothing to judge. */
  skipped?: boolean;
}
export type JudgeResult = Outcome<Judgement>;
