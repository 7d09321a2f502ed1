// Reads a saved trace. What it returns can be drawn and sought without further checks.
import { getDotPath, safeParse } from 'valibot';
import type { Outcome } from '../protocol/simulation';
import { EVENT_KINDS, NIL, NONE, STATUSES, TRACE_FORMAT, TRACE_VERSION } from '../protocol/trace';
import type { FieldValue, Snapshot, Trace, ValueType } from '../protocol/trace';
import { addDerivedFields, reshaped } from './migration';
import { TRACE_SCHEMA } from './schema';
import { declareField, itemType, SET_OF_SITES } from './values';

export const MOST_TRACE_CHARACTERS = 128_000_000;

export function readTrace(json: string): Outcome<{ trace: Trace }> {
  const refuse = (message: string): Outcome<never> => ({ ok: false, problems: [{ line: 1, column: 1, message }] });
  if (json.length > MOST_TRACE_CHARACTERS)
    return refuse(`A trace has at most ${MOST_TRACE_CHARACTERS / 1e6} million characters.`);
  let data: Partial<Record<keyof Trace, unknown>> | null;
  try {
    data = JSON.parse(json.trimStart());
  } catch (error) {
    return refuse(`This is not a whole JSON file: ${(error as Error).message}.`);
  }
  if (data?.format !== TRACE_FORMAT)
    return refuse("This is not a Tokenloop trace. Write one with 'tokenloop simulate --trace'.");
  if (typeof data.version === 'number' && data.version > TRACE_VERSION)
    return refuse(
      `This trace has version ${data.version}, and this Tokenloop reads version ${TRACE_VERSION}. Update Tokenloop.`,
    );
  const isFirstVersion = data.version === 1;
  if (isFirstVersion) data = reshaped(data);
  if (!data) return refuse('The trace is damaged: a part of it is missing.');
  const shape = safeParse(TRACE_SCHEMA, data, { abortEarly: true });
  if (!shape.success) return refuse(`The trace is damaged at '${getDotPath(shape.issues[0])}'.`);
  const trace = data as Trace;
  const fault = Object.entries(AGREEMENTS).find(([, agrees]) => !agrees(trace));
  if (fault) return refuse(`The trace is damaged: its '${fault[0]}' do not agree with the rest.`);
  return { ok: true, trace: isFirstVersion ? addDerivedFields(trace) : trace };
}

const within = (items: number[], end: number, least = 0): boolean => items.every((item) => item >= least && item < end);
const rising = (items: number[]): boolean => items.every((item, index) => item >= (index === 0 ? 0 : items[index - 1]));
const ofOneLength = (columns: object): boolean =>
  new Set(
    Object.values(columns)
      .filter(Array.isArray)
      .map(({ length }) => length),
  ).size === 1;

function isOfType(type: ValueType, value: FieldValue, sites: number): boolean {
  if (Array.isArray(value)) {
    const length = type.kind === 'tuple' ? type.items.length : type.kind === 'map' ? sites : value.length;
    return (
      ('item' in type || 'items' in type) &&
      value.length === length &&
      value.every((item, at) => isOfType(itemType(type, at), item, sites))
    );
  }
  if (type.kind === 'site') return value >= (type.optional ? NONE : 0) && value < sites;
  if (type.kind === 'number') return true;
  return value >= 0 && value < (type.kind === 'bool' ? 2 : type.kind === 'enum' ? type.members.length : 0);
}

function fits({ algorithm, sites }: Trace, field: number, value: FieldValue): boolean {
  return isOfType(algorithm.fields[field].valueType, value, sites.length);
}

function payloadFits({ algorithm, messages, sites }: Trace, id: number): boolean {
  const { types } = algorithm.messages[messages.type[id]];
  const type: ValueType = types.length > 1 ? { kind: 'tuple', items: types } : (types[0] ?? { kind: 'bool' });
  return isOfType(type, messages.payload[id], sites.length);
}

function subjectFits({ algorithm, events, messages, sites }: Trace, event: number): boolean {
  const [kind, subject] = [EVENT_KINDS[events.kind[event]], events.subject[event]];
  if (kind === 'deliver' || kind === 'lose') return messages.endedBy[subject] === event;
  if (kind === 'timeout') return algorithm.fields[subject]?.role === 'timer';
  return !['link-up', 'link-down', 'neighbour', 'suspect'].includes(kind) || (subject >= 0 && subject < sites.length);
}

function snapshotFits(trace: Trace, { cursor, values, inFlight, crashed, toggledLinks, visits }: Snapshot): boolean {
  const [sites, fields] = [trace.sites.length, trace.algorithm.fields.length];
  const visitors = Object.entries(visits).flatMap(([requester, path]) => [
    Number(requester),
    ...path.flatMap(({ from, site }) => [from, site]),
  ]);
  return (
    cursor <= trace.events.time.length &&
    values.length === sites * fields &&
    values.every((value, slot) => fits(trace, slot % fields, value)) &&
    within(inFlight, trace.messages.type.length) &&
    within([...crashed, ...visitors], sites) &&
    within(toggledLinks, sites * sites)
  );
}

/** In order: each may rely on those before it. */
const AGREEMENTS: Record<string, (trace: Trace) => boolean> = {
  fields: ({ algorithm: { fields } }) =>
    fields.some(({ role }) => role === 'status') &&
    fields.every(
      ({ name, type, valueType, role }) =>
        type === declareField(name, valueType, role).type &&
        (role !== 'relation' || JSON.stringify(valueType) === JSON.stringify(SET_OF_SITES)) &&
        (role !== 'status' || (valueType.kind === 'enum' && valueType.members.join() === STATUSES.join())),
    ),
  rules: ({ algorithm: { rules, ruleSets }, events }) =>
    within(ruleSets.flat(), rules.length) && within(events.rules, ruleSets.length),
  links: ({ network, sites }) => within(network.links?.flat() ?? [], sites.length),
  paths: ({ network: { radio }, sites }) =>
    !radio ||
    (radio.paths.length === sites.length &&
      radio.paths.every(
        (path) => path.length > 0 && path.length % 3 === 0 && rising(path.filter((_, index) => index % 3 === 0)),
      )),
  messages: ({ messages, algorithm, sites, events }) =>
    ofOneLength(messages) &&
    within(messages.type, algorithm.messages.length) &&
    [messages.from, messages.to, ...Object.values(messages.relays)].every((column) => within(column, sites.length)) &&
    within(messages.requester, sites.length, NIL) &&
    [messages.sentBy, messages.endedBy].every((column) => within(column, events.time.length, NIL)),
  payloads: (trace) => trace.messages.type.every((_, id) => payloadFits(trace, id)),
  changes: (trace) =>
    within(trace.changes.site, trace.sites.length) &&
    ofOneLength(trace.changes) &&
    within(trace.changes.field, trace.algorithm.fields.length) &&
    trace.changes.field.every(
      (field, change) =>
        fits(trace, field, trace.changes.before[change]) && fits(trace, field, trace.changes.after[change]),
    ),
  events: (trace) =>
    ofOneLength(trace.events) &&
    [trace.events.time, trace.events.changeEnd, trace.events.sendEnd].every(rising) &&
    within(trace.events.kind, EVENT_KINDS.length) &&
    within(trace.events.site, trace.sites.length) &&
    within(trace.events.line, Infinity) &&
    within(trace.events.changeEnd, trace.changes.field.length + 1) &&
    within(trace.events.sendEnd, trace.messages.type.length + 1, trace.snapshots[0].inFlight.length) &&
    trace.events.kind.every((_, event) => subjectFits(trace, event)),
  snapshots: (trace) =>
    trace.snapshots[0].cursor === 0 &&
    rising(trace.snapshots.map(({ cursor }) => cursor)) &&
    trace.snapshots.every((snapshot) => snapshotFits(trace, snapshot)),
  violations: ({ violations, sites, events, cycleStart }) =>
    within([cycleStart ?? 0, ...violations.map(({ cursor }) => cursor)], events.time.length + 1) &&
    violations.every((violation) => within([...violation.sites, ...violation.edges.flat()], sites.length)),
  iterations: ({ loop, sites }) =>
    !loop ||
    (within(
      loop.iterations.map(({ site }) => site),
      sites.length,
    ) &&
      within(
        loop.dependences.flatMap(({ source, sink }) => [source, sink]),
        loop.iterations.length,
      )),
};
