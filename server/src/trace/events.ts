// Events and messages of a trace as objects and as words.
import { EVENT_KINDS, NIL } from '../protocol/trace';
import type { EventKind, FieldValue, Trace } from '../protocol/trace';
import { messageLabel, sitesIn } from './values';

export interface TraceEvent {
  index: number;
  time: number;
  kind: EventKind;
  site: number;
  /** A message id or another site: see EVENT_KINDS. */
  subject: number;
  /** The lines that ran, as indices into `algorithm.rules`. */
  rules: number[];
  line: number | null;
  /** To the fields of its own site. */
  changes: { field: number; before: FieldValue; after: FieldValue }[];
  /** Message ids. */
  sent: number[];
}

export interface TraceMessage {
  id: number;
  type: string;
  /** As in "Request(B)". */
  label: string;
  parameters: FieldValue[];
  /** Those that its parameters name. */
  sites: number[];
  carriesToken: boolean;
  /** The site whose request it serves. */
  requester: number | null;
  from: number;
  to: number;
  /** From the sender to the receiver, both included. */
  route: number[];
  sentAt: number;
  departure: number | null;
  arrival: number | null;
  sentBy: number | null;
  endedBy: number | null;
  lost: boolean;
}

const orNull = (value: number): number | null => (value === NIL ? null : value);

function slice(ends: number[], index: number, first: number): number[] {
  const start = index === 0 ? first : ends[index - 1];
  return Array.from({ length: ends[index] - start }, (_, offset) => start + offset);
}

export function eventCount(trace: Trace): number {
  return trace.events.time.length;
}

export function eventAt(trace: Trace, index: number): TraceEvent {
  const { events, changes } = trace;
  return {
    index,
    time: events.time[index],
    kind: EVENT_KINDS[events.kind[index]],
    site: events.site[index],
    subject: events.subject[index],
    rules: trace.algorithm.ruleSets[events.rules[index]],
    line: events.line[index] || null,
    changes: slice(events.changeEnd, index, 0)
      .filter((change) => changes.site[change] === events.site[index])
      .map((change) => ({
        field: changes.field[change],
        before: changes.before[change],
        after: changes.after[change],
      })),
    sent: slice(events.sendEnd, index, trace.snapshots[0].inFlight.length),
  };
}

export function parametersOf({ algorithm, messages }: Trace, id: number): FieldValue[] {
  const { length } = algorithm.messages[messages.type[id]].types;
  return length > 1 ? (messages.payload[id] as FieldValue[]) : [messages.payload[id]].slice(0, length);
}

export function messageAt(trace: Trace, id: number): TraceMessage {
  const { messages, events } = trace;
  const declaration = trace.algorithm.messages[messages.type[id]];
  const parameters = parametersOf(trace, id);
  const sentBy = orNull(messages.sentBy[id]);
  const endedBy = orNull(messages.endedBy[id]);
  return {
    id,
    type: declaration.name,
    label: messageLabel(declaration.name, declaration.types, parameters, (site) => trace.sites[site]),
    parameters,
    sites: parameters.flatMap((value, at) => sitesIn(declaration.types[at], value)),
    carriesToken: declaration.carriesToken,
    requester: orNull(messages.requester[id]),
    from: messages.from[id],
    to: messages.to[id],
    route: [messages.from[id], ...(messages.relays[id] ?? []), messages.to[id]],
    sentAt: sentBy === null ? 0 : events.time[sentBy],
    departure: orNull(messages.departure[id]),
    arrival: orNull(messages.arrival[id]),
    sentBy,
    endedBy,
    lost: endedBy !== null && EVENT_KINDS[events.kind[endedBy]] === 'lose',
  };
}

export function describeEvent(trace: Trace, index: number): string {
  const site = trace.sites[trace.events.site[index]];
  const subject = trace.events.subject[index];
  switch (EVENT_KINDS[trace.events.kind[index]]) {
    case 'request':
      return `${site} requests`;
    case 'release':
      return `${site} releases`;
    case 'deliver':
      return `${site} receives ${messageAt(trace, subject).label} from ${trace.sites[trace.messages.from[subject]]}`;
    case 'lose':
      return `${messageAt(trace, subject).label} is lost on its way to ${site}`;
    case 'crash':
      return `${site} crashes`;
    case 'recover':
      return `${site} recovers`;
    case 'link-down':
      return `The link ${site}-${trace.sites[subject]} goes down`;
    case 'link-up':
      return `The link ${site}-${trace.sites[subject]} comes up`;
    case 'neighbour':
      return `${site} meets ${trace.sites[subject]}`;
    case 'timeout':
      return `${site} times out ${trace.algorithm.fields[subject].name}`;
    case 'suspect':
      return `${site} suspects ${trace.sites[subject]}`;
    case 'work':
      return `${site} works on ${trace.loop?.iterations[subject]?.label ?? 'its share'}`;
  }
}
