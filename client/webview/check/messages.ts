import type { CheckReport } from '../../../server/src/protocol/check';
import type { PropertyName } from '../../../server/src/protocol/trace';
import type { JobRequest, JobState } from '../shared/messages';

export interface CheckState extends JobState {
  report: CheckReport | null;
}

export type CheckRequest =
  JobRequest | { type: 'replay'; property: PropertyName } | { type: 'saveScenario'; property: PropertyName };
