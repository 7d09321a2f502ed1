import type { CheckReport } from '../../../server/src/protocol/check';
import type { PropertyName } from '../../../server/src/protocol/trace';
import type { JobRequest, JobState } from '../shared/messages';

export interface Question {
  /** Whether every step keeps the invariants from any state that has them, and not only from those that runs reach. */
  inductive: boolean;
  /** The invariants that the reader has left out of the induction. */
  except: PropertyName[];
}

export interface CheckState extends JobState {
  question: Question;
  /** Those that can be chosen for the induction, in a fixed order. */
  invariants: PropertyName[];
  report: CheckReport | null;
}

export type CheckRequest =
  | JobRequest
  | { type: 'ask'; question: Question }
  | { type: 'replay'; property: PropertyName }
  | { type: 'saveScenario'; property: PropertyName };
