import { STATUSES, type Trace, type TraceViolation } from '../../../server/src/protocol/trace';
import { eventCount, type TraceEvent, type TraceState, valueOf } from '../../../server/src/trace';
import type { Playback } from './playback';

/** What every card draws from. */
export interface Scene {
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
  father: number;
  next: number;
  hasToken: boolean;
  crashed: boolean;
  /** The run is over, and its request was never served. */
  stuck: boolean;
}

export function siteState(trace: Trace, state: TraceState, site: number): SiteState {
  const read = (field: string): number => valueOf(trace, state, site, field) as number;
  const isOver =
    state.cursor === eventCount(trace) && !trace.truncated && trace.report.ended === 'quiet' && trace.timed;
  return {
    status: STATUSES[read('status')],
    father: read('father'),
    next: read('next'),
    hasToken: read('hasToken') === 1,
    crashed: state.crashed.has(site),
    stuck: isOver && !state.crashed.has(site) && trace.report.unserved.includes(trace.sites[site]),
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

/** Requests and tokens are the story; the rest is gossip about who holds a token. */
export function messageKind(type: string): 'token' | 'request' | 'try' | 'information' | 'reject' {
  const kinds = { Token: 'token', Request: 'request', Try: 'try', Reject: 'reject' } as const;
  return kinds[type as keyof typeof kinds] ?? 'information';
}

export const isGossip = (type: string): boolean => ['information', 'reject'].includes(messageKind(type));
