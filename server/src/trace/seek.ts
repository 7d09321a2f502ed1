// The state at any cursor of a trace: the snapshot before it, plus the events since.
import { EVENT_KINDS, HUNGRY, NIL } from '../protocol/trace';
import type { FieldValue, SitePair, Snapshot, Trace, Visit } from '../protocol/trace';

const MOST_VISITS = 100;

export interface TraceState {
  cursor: number;
  time: number;
  /** Field f of site s is at s * fields.length + f: use `valueOf`. */
  values: FieldValue[];
  /** Message ids, in sending order. */
  inFlight: Set<number>;
  crashed: Set<number>;
  toggledLinks: Set<number>;
  /** By requester, the deliveries that have served its present request. */
  visits: Map<number, Visit[]>;
}

/** How many of the first `length` items pass a test that is true up to some point and false after it. */
function countWhile(length: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The cursor after every event at or before `time`. */
export function cursorAtTime(trace: Trace, time: number): number {
  return countWhile(trace.events.time.length, (index) => trace.events.time[index] <= time);
}

export function stateAt(trace: Trace, cursor: number): TraceState {
  const target = Math.max(0, Math.min(cursor, trace.events.time.length));
  const { snapshots } = trace;
  const snapshot = snapshots[countWhile(snapshots.length, (index) => snapshots[index].cursor <= target) - 1];
  const state: TraceState = {
    cursor: snapshot.cursor,
    time: snapshot.cursor === 0 ? 0 : trace.events.time[snapshot.cursor - 1],
    values: snapshot.values.slice(),
    inFlight: new Set(snapshot.inFlight),
    crashed: new Set(snapshot.crashed),
    toggledLinks: new Set(snapshot.toggledLinks),
    visits: new Map(Object.entries(snapshot.visits).map(([site, visits]) => [Number(site), visits])),
  };
  while (state.cursor < target) advance(trace, state);
  return state;
}

export function snapshotOf(state: TraceState): Snapshot {
  return {
    cursor: state.cursor,
    values: state.values.slice(),
    inFlight: [...state.inFlight],
    crashed: [...state.crashed],
    toggledLinks: [...state.toggledLinks],
    visits: Object.fromEntries(state.visits),
  };
}

/** Applies the next event to `state`, in place. */
export function advance(trace: Trace, state: TraceState): void {
  const { events, changes } = trace;
  const index = state.cursor++;
  state.time = events.time[index];
  applyOccurrence(trace, state, index);
  const width = trace.algorithm.fields.length;
  for (let change = index === 0 ? 0 : events.changeEnd[index - 1]; change < events.changeEnd[index]; change++)
    state.values[changes.site[change] * width + changes.field[change]] = changes.after[change];
  const firstSent = index === 0 ? trace.snapshots[0].inFlight.length : events.sendEnd[index - 1];
  for (let id = firstSent; id < events.sendEnd[index]; id++) state.inFlight.add(id);
}

function applyOccurrence(trace: Trace, state: TraceState, index: number): void {
  const kind = EVENT_KINDS[trace.events.kind[index]];
  const site = trace.events.site[index];
  const subject = trace.events.subject[index];
  if (kind === 'deliver' || kind === 'lose') state.inFlight.delete(subject);
  if (kind === 'deliver') noteVisit(trace, state, subject);
  if (kind === 'release') state.visits.delete(site);
  if (kind === 'crash') state.crashed.add(site);
  if (kind === 'recover') state.crashed.delete(site);
  if (kind === 'link-up' || kind === 'link-down') {
    const key = Math.min(site, subject) * trace.sites.length + Math.max(site, subject);
    if (!state.toggledLinks.delete(key)) state.toggledLinks.add(key);
  }
}

function noteVisit(trace: Trace, state: TraceState, id: number): void {
  const { messages, algorithm, sites } = trace;
  const requester = messages.requester[id];
  if (requester === NIL || algorithm.messages[messages.type[id]].carriesToken) return;
  const earlier = state.visits.get(requester) ?? [];
  // A request that circles for ever would fill every snapshot; one lap shows the fault.
  if (statusOf(trace, state, requester) === HUNGRY && earlier.length <= Math.min(sites.length, MOST_VISITS))
    state.visits.set(requester, [...earlier, { from: messages.from[id], site: messages.to[id] }]);
}

function fieldValue({ algorithm }: Trace, state: TraceState, site: number, field: number): FieldValue {
  return field < 0 ? NIL : state.values[site * algorithm.fields.length + field];
}

/** NIL if the algorithm has no such field. */
export function valueOf(trace: Trace, state: TraceState, site: number, field: string): FieldValue {
  return fieldValue(
    trace,
    state,
    site,
    trace.algorithm.fields.findIndex(({ name }) => name === field),
  );
}

/** THINKING, HUNGRY or EATING. */
export function statusOf(trace: Trace, state: TraceState, site: number): number {
  return fieldValue(
    trace,
    state,
    site,
    trace.algorithm.fields.findIndex(({ role }) => role === 'status'),
  ) as number;
}

/** False in an algorithm that declares no token. */
export function holdsToken(trace: Trace, state: TraceState, site: number): boolean {
  return (
    fieldValue(
      trace,
      state,
      site,
      trace.algorithm.fields.findIndex(({ role }) => role === 'token'),
    ) === 1
  );
}

/** `up` is null when every pair but those in `down` is linked. `down` were there at the start and are gone. */
export function linksAt(trace: Trace, state: TraceState): { up: SitePair[] | null; down: SitePair[] } {
  const count = trace.sites.length;
  const pairOf = (key: number): SitePair => [Math.floor(key / count), key % count];
  const toggled = [...state.toggledLinks];
  if (trace.network.links === null) return { up: null, down: toggled.map(pairOf) };
  const initial = new Set(trace.network.links.map(([low, high]) => low * count + high));
  const kept = [...initial].filter((key) => !state.toggledLinks.has(key));
  return {
    up: [...kept, ...toggled.filter((key) => !initial.has(key))].map(pairOf),
    down: toggled.filter((key) => initial.has(key)).map(pairOf),
  };
}

/** Where a site is, given its path in `network.radio`. */
export function positionAt(path: number[], time: number): { x: number; y: number } {
  const points = path.length / 3;
  const at = 3 * (countWhile(points, (point) => path[3 * point] <= time) - 1);
  if (at < 0) return { x: path[1], y: path[2] };
  if (at + 3 === path.length) return { x: path[at + 1], y: path[at + 2] };
  const share = (time - path[at]) / (path[at + 3] - path[at]);
  return {
    x: path[at + 1] + share * (path[at + 4] - path[at + 1]),
    y: path[at + 2] + share * (path[at + 5] - path[at + 2]),
  };
}
