import type {
  ExpectationResult,
  FigureName,
  HistogramBin,
  IgnoredStatement,
  Outcome,
  RunParams,
  ScenarioSource,
} from './simulation';

export const SWEEP_PARAMETERS = [
  'algorithm',
  'sites',
  'tokens',
  'latency',
  'hold',
  'think',
  'range',
  'speed',
  'requests',
  'rate',
  'loss',
  'topology',
] as const;
export type SweepParameter = (typeof SWEEP_PARAMETERS)[number];

/** A mean over the runs that gave a figure, and the half-width of its 95% confidence interval. */
export interface Estimate {
  /** Null if no run did. */
  mean: number | null;
  /** Null below two runs. */
  ci95: number | null;
}

export interface SweepViolation {
  property: string;
  /** How many runs broke it. */
  runs: number;
  /** The first of them, and what went wrong there. */
  seed: number;
  message: string;
  /** Whether each of those runs met an `expect violation`. */
  expected: boolean;
}

export interface SweepRow extends Record<FigureName, Estimate> {
  /**
   * Durations in ms, ranges in m, speeds in m/s, rates in requests a second, and loss in percent. An algorithm, a
   * topology or a distribution is a string.
   */
  parameters: Partial<Record<SweepParameter, string | number>>;
  runs: number;
  /** Runs that ended with a site still hungry. Show it beside `wait`, which covers served requests only. */
  stalled: number;
  /** H(n - 1), where that law applies. */
  harmonic: number | null;
  /** Runs in which a watched property failed. */
  violated: number;
  /** Runs stopped by the limit on events. */
  cutOff: number;
  violations: SweepViolation[];
  /** One passes if it does in every run. */
  expectations: ExpectationResult[];
  /** Of all the runs together. */
  waitHistogram: HistogramBin[];
  /** This row less the row of the first swept algorithm, seed by seed. Null for that row, or if it is in another shard. */
  difference: { from: string; wait: Estimate; messagesPerEntry: Estimate } | null;
  /** Why the figures may mislead, in sentences. */
  warnings: string[];
}

export interface SweepReport {
  /** In the order written; the last varies fastest. */
  parameters: SweepParameter[];
  rows: SweepRow[];
  /** Every point runs with each of these seeds. */
  seeds: { first: number; last: number; independent: boolean };
  ignored: IgnoredStatement[];
  /** False if a run failed an expectation, or broke a property unexpectedly. The command then exits with 1. */
  passed: boolean;
}

/** Cancelling it gives the LSP error RequestCancelled. */
export const SWEEP = 'tokenloop/sweep';
export interface SweepParams extends RunParams, ScenarioSource {
  /** Overrides the scenario's. */
  seed?: number;
  /** Columns of `csv` besides those of the wait and the messages. */
  figures?: (FigureName | 'difference')[];
  /** `csv` has a row for each run, with every figure. */
  perRun?: boolean;
}
export type SweepResult = Outcome<{ report: SweepReport; csv: string }>;
