// The request that writes a loop of any language as a scenario.
import type { Outcome } from './simulation';

/** Its argument, if it has one, is a `LoopScenarioParams`. */
export const SIMULATE_LOOP_COMMAND = 'tokenloop.simulateLoop';

export const LOOP_SCENARIO = 'tokenloop/loopScenario';
export interface LoopScenarioParams {
  uri: string;
  /** As in LSP, from 0. */
  position: { line: number; character: number };
}
/** `line` is the loop's. */
export type LoopScenarioResult = Outcome<{ text: string; line: number }>;
