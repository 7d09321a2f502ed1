// Lamport's happens-before: the order of events at a site, and the sending of a message before its delivery.
import { EVENT_KINDS, NIL, type Trace } from '../protocol/trace';
import type { LaneWindow } from './lanes';

export type Precedence = 'past' | 'chosen' | 'future' | 'concurrent';

export interface Causality {
  /** The vector clock of the chosen event: by site, how many of that site's events it can know of, itself included. */
  clock: number[];
  /** By site, its last event in the past and its first in the future. Both count the chosen one; NIL if there is none. */
  lastPast: number[];
  firstFuture: number[];
  counts: Record<Exclude<Precedence, 'chosen'>, number>;
  /** Null for what happens in the network. */
  precedenceOf(event: number): Precedence | null;
}

/** A lost message or a change of links happens in the network, and no site learns of it by that event. */
export function isAtSite({ events }: Trace, event: number): boolean {
  const kind = EVENT_KINDS[events.kind[event]];
  return kind !== 'lose' && kind !== 'link-up' && kind !== 'link-down';
}

/** The event that sent the message which this one delivers; otherwise NIL. */
function senderOf({ events, messages }: Trace, event: number): number {
  return EVENT_KINDS[events.kind[event]] === 'deliver' ? messages.sentBy[events.subject[event]] : NIL;
}

/** The trace's order agrees with happens-before, so one pass back finds the past, and one pass on the future. */
export function causalityOf(trace: Trace, chosen: number): Causality {
  const { site: siteOf } = trace.events;
  const [clock, lastPast, firstFuture] = [0, NIL, NIL].map((value) => trace.sites.map(() => value));
  const counts = { past: -1, future: -1, concurrent: 0 };
  const isFuture = (event: number): boolean =>
    firstFuture[siteOf[event]] !== NIL && event >= firstFuture[siteOf[event]];
  lastPast[siteOf[chosen]] = firstFuture[siteOf[chosen]] = chosen;
  for (let event = chosen; event >= 0; event--) {
    if (!isAtSite(trace, event)) continue;
    const [isPast, sender] = [event <= lastPast[siteOf[event]], senderOf(trace, event)];
    counts[isPast ? 'past' : 'concurrent']++;
    if (isPast) clock[siteOf[event]]++;
    if (isPast && sender !== NIL) lastPast[siteOf[sender]] = Math.max(lastPast[siteOf[sender]], sender);
  }
  for (let event = chosen; event < siteOf.length; event++) {
    if (!isAtSite(trace, event)) continue;
    const sender = senderOf(trace, event);
    if (!isFuture(event) && sender !== NIL && isFuture(sender)) firstFuture[siteOf[event]] = event;
    counts[isFuture(event) ? 'future' : 'concurrent']++;
  }
  const precedenceOf = (event: number): Precedence | null => {
    if (!isAtSite(trace, event)) return null;
    if (event === chosen) return 'chosen';
    return event <= lastPast[siteOf[event]] ? 'past' : isFuture(event) ? 'future' : 'concurrent';
  };
  return { clock, lastPast, firstFuture, counts, precedenceOf };
}

/** The vector clock of each event in the window that happens at a site. It costs a vector for each event up to there. */
export function clocksIn(trace: Trace, { first, last }: LaneWindow): Map<number, number[]> {
  const { events } = trace;
  const start = trace.sites.map(() => 0);
  const current = trace.sites.map(() => start);
  const carried = new Map<number, number[]>();
  const clocks = new Map<number, number[]>();
  for (let event = 0; event < last; event++) {
    const [site, kind, subject] = [events.site[event], EVENT_KINDS[events.kind[event]], events.subject[event]];
    const received = (kind === 'deliver' && carried.get(subject)) || start;
    if (kind === 'deliver' || kind === 'lose') carried.delete(subject);
    if (!isAtSite(trace, event)) continue;
    current[site] = current[site].map((count, other) => Math.max(count, received[other]) + Number(other === site));
    const firstSent = event === 0 ? trace.snapshots[0].inFlight.length : events.sendEnd[event - 1];
    for (let id = firstSent; id < events.sendEnd[event]; id++) carried.set(id, current[site]);
    if (event >= first) clocks.set(event, current[site]);
  }
  return clocks;
}
