import { STATUSES, type Trace, type TraceViolation } from '../../../server/src/protocol/trace';
import { eventCount, holdsToken, statusOf, type TraceEvent, type TraceState } from '../../../server/src/trace';
import type { Playback } from './playback';

/** What every card draws from. */
export interface ReplayContext {
  trace: Trace;
  playback: Playback;
  state: TraceState;
  /** The event that led to `state`. */
  event: TraceEvent | null;
  /** The properties that this event broke. */
  broken: TraceViolation[];
  /** The site whose request is followed. */
  chosen: number | null;
  /** Choosing the chosen site again lets go of it. */
  choose(site: number): void;
  revealLine(line: number): void;
  /** False for a counterexample, whose lines and expectations are the checker's and not the user's. */
  citesScenario: boolean;
}

export interface SiteState {
  status: (typeof STATUSES)[number];
  hasToken: boolean;
  crashed: boolean;
  /** The run is over, and its request was never served. */
  stuck: boolean;
}

export function siteState(trace: Trace, state: TraceState, site: number): SiteState {
  const [status, crashed] = [STATUSES[statusOf(trace, state, site)], state.crashed.has(site)];
  const isOver =
    state.cursor === eventCount(trace) && trace.timed && !trace.truncated && trace.report.ended === 'quiet';
  return {
    status,
    hasToken: holdsToken(trace, state, site),
    crashed,
    stuck: isOver && status === 'hungry' && !crashed,
  };
}

export function siteStates(trace: Trace, state: TraceState): SiteState[] {
  return trace.sites.map((_, site) => siteState(trace, state, site));
}

/** In characters, up to `most`. */
export function longestName({ sites }: Trace, most: number): number {
  return Math.min(
    most,
    sites.reduce((longest, name) => Math.max(longest, name.length), 1),
  );
}
