// What every view and its panel say to each other. A panel posts changes to the view's state; a view posts requests.
import type { ScenarioProblem } from '../../../server/src/protocol/simulation';

export interface Progress {
  message: string;
  /** From 0 to 1; null when the end is not known. */
  share: number | null;
}

export interface PanelState {
  /** The name of the file. */
  title: string;
}

/** The state of a view that shows the result of a job in the language server. */
export interface JobState extends PanelState {
  progress: Progress | null;
  problems: ScenarioProblem[];
  /** Why the last job gave no result, when the scenario is not at fault. */
  failure: string | null;
  /** What has happened to the file since the result on show was worked out. */
  outdated: 'changed' | 'deleted' | 'uses a changed file' | null;
}

export type JobRequest = { type: 'stop' } | { type: 'rerun' } | { type: 'revealProblem'; line: number };

export type SaveSvgRequest = { type: 'saveSvg'; figure: string; svg: string };

/** A view sends this whenever it loads, and gets the whole state back. */
export type ReadyRequest = { type: 'ready' };
