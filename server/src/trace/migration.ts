// Traces of version 1, whose algorithms all had the variables father, next and hasToken, and the messages Request and
// Token. One is reshaped, checked like any other file, and then given the fields that are worked out from the rest.
import { FIGURE_NAMES } from '../protocol/simulation';
import { NIL, STATUSES, THINKING, TRACE_VERSION } from '../protocol/trace';
import type { FieldValue, MessageDeclaration, SitePair, Trace, ValueType } from '../protocol/trace';
import { eventAt } from './events';
import { advance, snapshotOf, stateAt, valueOf } from './seek';
import type { TraceState } from './seek';
import { declareField, SET_OF_SITES } from './values';

const SITE: ValueType = { kind: 'site', optional: false };
const TYPES: Record<string, ValueType> = {
  status: { kind: 'enum', name: 'status', members: [...STATUSES] },
  flag: { kind: 'bool' },
  site: { kind: 'site', optional: true },
  sites: { kind: 'queue', item: SITE },
};
const EVENTS_BETWEEN_SNAPSHOTS = 1024;

type FirstVersion = Trace & { messages: { first: number[]; second: number[] } };

/** Null if it is too damaged for that. */
export function reshaped(data: object): Trace | null {
  try {
    return reshape(data as FirstVersion);
  } catch (error) {
    if (error instanceof TypeError || error instanceof RangeError) return null;
    throw error;
  }
}

function reshape(old: FirstVersion): Trace {
  const { algorithm, events, changes, report } = old;
  const { first, second, ...messages } = old.messages;
  const declarations: (MessageDeclaration & { asksForToken?: boolean })[] = algorithm.messages;
  const masks = new Map([...new Set(events.rules)].map((mask, index) => [mask, index]));
  const changeSites = Array<number>(changes.field.length);
  events.changeEnd.forEach((end, event) => changeSites.fill(events.site[event], events.changeEnd[event - 1] ?? 0, end));
  const known = report.entries > 0 ? { wait: report.wait.mean, messagesPerEntry: report.messagesPerEntry } : {};
  const figures = { ...Object.fromEntries(FIGURE_NAMES.map((name) => [name, null])), ...known };
  return {
    ...old,
    version: TRACE_VERSION,
    algorithm: {
      ...algorithm,
      fields: algorithm.fields.map(({ name, type }) =>
        declareField(name, TYPES[type], type === 'status' ? type : 'plain'),
      ),
      messages: algorithm.messages.map(({ name, parameters }) => ({
        name,
        parameters,
        types: parameters.map(() => SITE),
        carriesToken: name === 'Token',
      })),
      rules: algorithm.rules.map((rule, at) => ({ ...rule, origin: 'summary', source: algorithm.name, line: at + 1 })),
      ruleSets: [...masks.keys()].map((mask) => [...algorithm.rules.keys()].filter((rule) => (mask >> rule) & 1)),
    },
    events: { ...events, rules: events.rules.map((mask) => masks.get(mask)!) },
    changes: { ...changes, site: [...changeSites] },
    messages: {
      ...messages,
      payload: messages.type.map(
        (type, id) => [0, first[id], [first[id], second[id]]][declarations[type].parameters.length],
      ),
      requester: messages.type.map((type, id) =>
        declarations[type].name === 'Token' ? messages.to[id] : declarations[type].asksForToken ? first[id] : NIL,
      ),
    },
    snapshots: [{ ...old.snapshots[0], visits: {} }],
    report: Object.assign(
      { figures, waitHistogram: [], warnings: [], crashed: [], unwatched: [], ignored: [] },
      report,
    ),
  };
}

/** The edges of "waits for" that one site's variables give. */
function edgesOfSite(trace: Trace, state: TraceState, site: number): SitePair[] {
  const read = (field: string): number => Number(valueOf(trace, state, site, field));
  return [
    [site, read('status') === THINKING ? read('father') : NIL],
    [read('next'), site],
  ];
}

function edgeOfMessage({ algorithm, messages }: Trace, id: number): SitePair {
  return [algorithm.messages[messages.type[id]].name === 'Request' ? messages.requester[id] : NIL, messages.to[id]];
}

export function addDerivedFields(old: Trace): Trace {
  const { fields } = old.algorithm;
  const state = stateAt(old, 0);
  const waits = old.sites.map((): number[] => []);
  const holds = (site: number): number => Number(valueOf(old, state, site, 'hasToken') === 1);
  const real = (edges: SitePair[]): SitePair[] => edges.filter(([from, to]) => waits[from] && waits[to]);
  const edgesAtStart = [
    ...old.sites.flatMap((_, site) => edgesOfSite(old, state, site)),
    ...[...state.inFlight].map((id) => edgeOfMessage(old, id)),
  ];
  for (const [from, to] of real(edgesAtStart)) waits[from].push(to);
  const derived = (site: number): FieldValue[] => [holds(site), [...new Set(waits[site])].sort((a, b) => a - b)];
  const values = old.sites.flatMap((_, site) => [
    ...state.values.slice(site * fields.length, (site + 1) * fields.length),
    ...derived(site),
  ]);
  const added = [declareField('holds token', TYPES.flag, 'token'), declareField('waits', SET_OF_SITES, 'relation')];
  const trace: Trace = {
    ...old,
    algorithm: { ...old.algorithm, fields: [...fields, ...added] },
    events: { ...old.events, changeEnd: [] },
    changes: { site: [], field: [], before: [], after: [] },
    snapshots: [{ ...old.snapshots[0], values }],
  };
  const change = (site: number, field: number, before: FieldValue, after: FieldValue): void => {
    trace.changes.site.push(site);
    trace.changes.field.push(field);
    trace.changes.before.push(before);
    trace.changes.after.push(after);
  };
  const newState = stateAt(trace, 0);
  for (const event of old.events.time.keys()) {
    const { kind, site, subject, changes, sent } = eventAt(old, event);
    const ended =
      (kind === 'deliver' || kind === 'lose') && state.inFlight.has(subject) ? [edgeOfMessage(old, subject)] : [];
    const gone = real([...edgesOfSite(old, state, site), ...ended]);
    advance(old, state);
    const come = real([...edgesOfSite(old, state, site), ...sent.map((id) => edgeOfMessage(old, id))]);
    for (const [from, to] of gone) waits[from].splice(waits[from].indexOf(to), 1);
    for (const [from, to] of come) waits[from].push(to);
    for (const { field, before, after } of changes) change(site, field, before, after);
    for (const affected of new Set([site, ...[...gone, ...come].map(([from]) => from)]))
      for (const [at, value] of derived(affected).entries()) {
        const before = newState.values[affected * (fields.length + added.length) + fields.length + at];
        if (String(value) !== String(before)) change(affected, fields.length + at, before, value);
      }
    trace.events.changeEnd.push(trace.changes.field.length);
    advance(trace, newState);
    if (newState.cursor % Math.max(EVENTS_BETWEEN_SNAPSHOTS, values.length) === 0)
      trace.snapshots.push(snapshotOf(newState));
  }
  return trace;
}
