import { and, FALSE, type Formula, TRUE } from '../../../math/formula';
import type { Runners, Uncertainty } from '../../../report/races';
import type { Event, LoopInstance, RoutineModel } from '../../model/routine-model';
import type { Construct, ThreadedTrace } from '../run/constructs';
import type { ExecutionPair } from './pair';

/** When nothing orders two executions. `may` is true of all that are unordered, and `sure` only of those. */
export interface Unordered {
  may: Formula;
  sure: Formula;
  uncertainty?: Uncertainty;
}

export const exactly = (formula: Formula): Unordered => ({ may: formula, sure: formula, uncertainty: undefined });
export const ALWAYS_UNORDERED = exactly(TRUE);
export const ORDERED = exactly(FALSE);
export const unsure = (uncertainty: Uncertainty, may = TRUE, sure = FALSE): Unordered => ({ may, sure, uncertainty });

export function both(...parts: Unordered[]): Unordered {
  const may = and(...parts.map((part) => part.may));
  const uncertainty = parts.find((part) => part.uncertainty)?.uncertainty;
  return uncertainty ? { may, sure: and(...parts.map(({ sure }) => sure)), uncertainty } : exactly(may);
}

/** What lets the two run at once. */
export type Cause =
  /** They are iterations of the one loop that `work` deals out. */
  | { kind: 'iterations'; work: Construct }
  /** Each is in the work of its construct, or else is run by every thread; no barrier lies between. */
  | { kind: 'same-phase'; first?: Construct; second?: Construct; round?: LoopInstance }
  /** They are in two OpenACC loops, or two runs of one, which the same `gangs` run, or the first of which is in a `queue`. */
  | { kind: 'device'; work: Construct; other: Construct; by: 'gangs' | 'queue'; round?: LoopInstance }
  /** The first is in `task`, or in `inner`, a task that it makes and does not wait for. The second is in `other`, if in any. */
  | { kind: 'task'; task: Construct; inner?: Construct; other?: Construct; round?: LoopInstance };

/** One way in which two executions can be under way at once. */
export interface Parting extends Unordered {
  pair: ExecutionPair;
  runners: Runners;
  cause: Cause;
  /** When the two static loops that they are in are equally long, if that is neither sure nor ruled out. */
  sameCounts?: Formula;
}

/** Spelt out, so that all have one layout. */
export function partingAt(
  pair: ExecutionPair,
  { may, sure, uncertainty }: Unordered,
  runners: Runners,
  cause: Cause,
  sameCounts?: Formula,
): Parting {
  return { may, sure, uncertainty, pair, runners, cause, sameCounts };
}

/** A stretch of the walk in which no construct starts or ends, nor a loop that holds one, and no call is out of view. */
export type Position = Pick<Event, 'time' | 'loop' | 'region' | 'guard'>;

/** What the relation is worked out from. */
export interface Concurrency {
  model: RoutineModel;
  trace: ThreadedTrace;
  /** Whether the routine may be run by a team of threads. */
  mayHaveTeam: boolean;
  /** Whether all the threads of that team must call it: it has orphaned worksharing constructs or barriers. */
  isCalledByAll: boolean;
  pairAt(fork: Construct, depth: number, first: Position): ExecutionPair;
}
