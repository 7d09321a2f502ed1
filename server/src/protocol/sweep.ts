import type { Outcome, RunParams } from './simulation';

export const SWEEP_PARAMETERS = ['algorithm', 'sites', 'tokens', 'latency', 'hold', 'think', 'range', 'speed'] as const;
export type SweepParameter = (typeof SWEEP_PARAMETERS)[number];

/** A mean over runs, and the half-width of its 95% confidence interval (null below two runs). */
export interface Estimate {
  mean: number;
  ci95: number | null;
}

export interface SweepRow {
  /** Durations in ms, ranges in m, speeds in m/s; an algorithm or a distribution is a string. */
  parameters: Partial<Record<SweepParameter, string | number>>;
  runs: number;
  /** Runs that ended with a site still hungry. Show it beside `wait`, which covers served requests only. */
  stalled: number;
  wait: Estimate;
  messagesPerEntry: Estimate;
  /** H(n - 1), where that law applies. */
  harmonic: number | null;
  /** Runs in which a watched property failed. */
  violated: number;
  /** Runs stopped by the limit on events. */
  cutOff: number;
}

export interface SweepReport {
  /** In the order written; the last varies fastest. */
  parameters: SweepParameter[];
  rows: SweepRow[];
}

/** Cancelling it gives the LSP error RequestCancelled. */
export const SWEEP = 'tokenloop/sweep';
export interface SweepParams extends RunParams {
  text: string;
}
export type SweepResult = Outcome<{ report: SweepReport; csv: string }>;
