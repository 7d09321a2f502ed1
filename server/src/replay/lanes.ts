// What lies in a window of the trace.
import { STATUSES, type Trace } from '../protocol/trace';
import {
  advance,
  eventAt,
  holdsToken,
  messageAt,
  stateAt,
  statusOf,
  type TraceMessage,
  type TraceState,
} from '../trace';
import { isGossip } from './message-looks';

const MOST_MESSAGES = 1500;

/** Along a trace, cursor k is at k, and event e at e + ½. */
export const positionOfEvent = (event: number): number => event + 0.5;

/** The cursors at the two ends of a diagram. It shows the events from `first` up to, but not including, `last`. */
export interface LaneWindow {
  first: number;
  last: number;
}

export type Phase = 'hungry' | 'eating' | 'holding' | 'crashed';

/** A stretch of a lane, between two positions. */
export interface Band {
  site: number;
  phase: Phase;
  start: number;
  end: number;
}

function phaseOf(trace: Trace, state: TraceState, site: number): Phase | null {
  if (state.crashed.has(site)) return 'crashed';
  const status = STATUSES[statusOf(trace, state, site)];
  if (status !== 'thinking') return status;
  return holdsToken(trace, state, site) ? 'holding' : null;
}

export function bandsIn(trace: Trace, { first, last }: LaneWindow, sites: number[]): Band[] {
  const state = stateAt(trace, first);
  const bands: Band[] = [];
  const open = new Map<number, Band>();
  const update = (site: number, position: number): void => {
    const phase = phaseOf(trace, state, site);
    const current = open.get(site);
    if (phase === (current?.phase ?? null)) return;
    if (current) current.end = position;
    if (phase === null) return void open.delete(site);
    bands.push({ site, phase, start: position, end: last });
    open.set(site, bands.at(-1)!);
  };
  for (const site of sites) update(site, first);
  for (let event = first; event < last; event++) {
    advance(trace, state);
    update(trace.events.site[event], positionOfEvent(event));
  }
  return bands;
}

export function eventsIn({ first, last }: LaneWindow): number[] {
  return Array.from({ length: last - first }, (_, offset) => first + offset);
}

/** The messages in flight at some point of the window. Gossip comes first: it is drawn underneath, and dropped first. */
export function messagesIn(trace: Trace, window: LaneWindow): TraceMessage[] {
  const sent = eventsIn(window).flatMap((event) => eventAt(trace, event).sent);
  return [...stateAt(trace, window.first).inFlight, ...sent]
    .map((id) => messageAt(trace, id))
    .sort((a, b) => Number(isGossip(b)) - Number(isGossip(a)))
    .slice(-MOST_MESSAGES);
}

/** The sites at which something happens in the window, or that send or await one of its requests or tokens. */
export function activeSites(trace: Trace, window: LaneWindow): number[] {
  const ends = messagesIn(trace, window)
    .filter((message) => {
      const { sentBy, endedBy } = message;
      const endsHere = endedBy !== null && endedBy < window.last;
      return endsHere || (!isGossip(message) && sentBy !== null && sentBy >= window.first);
    })
    .flatMap(({ from, to }) => [from, to]);
  const acting = eventsIn(window).map((event) => trace.events.site[event]);
  return [...new Set([...acting, ...ends])].sort((a, b) => a - b);
}
