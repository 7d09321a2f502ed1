import type { Span } from '../../loops/for-bridge';

/** Past the first three a loop is refused. Past the others, lists are cut short and counts stay whole. */
export const LOOP_LIMITS = {
  iterations: 20_000,
  /** Reads, writes and turns of inner loops. Arithmetic on long numbers counts too. */
  operations: 1_000_000,
  /** Of a numerator or a denominator. */
  bits: 8192,
  tracedDependences: 5000,
  tracedDifferences: 1000,
  reportedDifferences: 10,
} as const;

/** Why a loop cannot be run. The span counts from the start of its block. */
export class LoopFault extends Error {
  constructor(
    message: string,
    readonly span?: Span,
  ) {
    super(message);
  }
}
