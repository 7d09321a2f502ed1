import type { FigureName } from '../../../server/src/protocol/simulation';
import type { SweepReport } from '../../../server/src/protocol/sweep';
import type { JobRequest, JobState, SaveSvgRequest } from '../shared/messages';

export interface SweepState extends JobState {
  report: SweepReport | null;
}

export type SweepRequest = JobRequest | SaveSvgRequest | { type: 'saveCsv'; figures: FigureName[]; perRun: boolean };
