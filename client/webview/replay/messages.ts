import type { Induction } from '../../../server/src/protocol/check';
import type { Choice, EnabledStep } from '../../../server/src/protocol/simulation';
import type { Trace } from '../../../server/src/protocol/trace';
import type { JobRequest, JobState, SaveSvgRequest } from '../shared/messages';

export interface Run {
  /** Tells a new run from one that is posted again after the view was hidden. */
  id: string;
  trace: Trace;
  origin: 'scenario' | 'counterexample' | 'file';
  /** Set for a counterexample to induction, which may start where no run goes. */
  induction?: Induction['counterexamples'][number];
  /** Where to open; null keeps the cursor of the run before. */
  cursor: number | null;
}

/** The steps that could come next at a cursor. */
export interface Alternatives {
  cursor: number;
  steps: EnabledStep[];
}

export interface ReplayState extends JobState {
  run: Run | null;
  alternatives: Alternatives | null;
}

export type ReplayRequest =
  | JobRequest
  | SaveSvgRequest
  | { type: 'revealLine'; line: number }
  /** `rule` indexes `algorithm.rules`. */
  | { type: 'revealRule'; rule: number }
  /** The cursor has moved. `reveals`: the reader moved it, so the editor may scroll along. */
  | { type: 'showStep'; cursor: number; reveals: boolean }
  | { type: 'listAlternatives'; cursor: number }
  | { type: 'branch'; cursor: number; choice: Choice }
  | { type: 'undoBranch' }
  | { type: 'saveScenario' }
  | { type: 'saveTikz'; first: number; last: number; clocks: boolean }
  | { type: 'saveTrace' }
  | { type: 'savePage' };
