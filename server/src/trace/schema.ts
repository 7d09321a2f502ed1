// The shape of a trace file. Whether its indices agree is checked in file.ts.
import * as v from 'valibot';
import { FIGURE_NAMES } from '../protocol/simulation';
import type { PlainValue } from '../protocol/simulation';
import { TRACE_FORMAT, TRACE_VERSION } from '../protocol/trace';
import type { FieldValue, Trace, ValueType } from '../protocol/trace';

const number = v.pipe(v.number(), v.finite());
const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const texts = v.array(v.string());
const property = v.string();
const pairs = v.array(v.strictTuple([count, count]));

/** Columns are long, so each is tested in one pass. */
const column = <Item>(isItem: (item: unknown) => boolean, name: string): v.GenericSchema<Item[]> =>
  v.custom<Item[]>((items) => Array.isArray(items) && items.every(isItem), `Expected a list of ${name}`);
const integers = column<number>(Number.isInteger, 'whole numbers');
const numbers = column<number>(Number.isFinite, 'numbers');
/** No type of the rule language has more levels. */
const DEEPEST = 25;
const isNested = (item: unknown, isLeaf: (leaf: unknown) => boolean, depth = DEEPEST): boolean =>
  Array.isArray(item) ? depth > 0 && item.every((inner) => isNested(inner, isLeaf, depth - 1)) : isLeaf(item);
const values = column<FieldValue>((item) => isNested(item, Number.isInteger), 'values');
const plainValue = v.custom<PlainValue>((item) => isNested(item, (leaf) => leaf === null || typeof leaf !== 'object'));

function typeSchema(depth: number): v.GenericSchema<ValueType> {
  const part = depth === 0 ? v.never() : typeSchema(depth - 1);
  return v.variant('kind', [
    v.object({ kind: v.literal('bool') }),
    v.object({ kind: v.literal('number'), low: number, high: number }),
    v.object({ kind: v.literal('site'), optional: v.boolean() }),
    v.object({ kind: v.literal('enum'), name: v.string(), members: texts }),
    v.object({ kind: v.picklist(['set', 'queue', 'map']), item: part }),
    v.object({ kind: v.literal('tuple'), items: v.array(part) }),
  ]);
}
const valueType = typeSchema(DEEPEST);
const byIndex = <Item>(item: v.GenericSchema<Item>): v.GenericSchema<Record<string, Item>> =>
  v.record(v.pipe(v.string(), v.digits()), item);

const recipe = v.object({
  text: v.string(),
  files: v.optional(v.record(v.string(), v.string())),
  seed: v.optional(count),
  branches: v.optional(
    v.array(
      v.object({
        cursor: count,
        choice: v.object({
          kind: v.picklist(['request', 'deliver', 'release', 'timeout', 'suspect']),
          subject: count,
          other: v.optional(count),
        }),
      }),
    ),
  ),
});

const algorithm = v.object({
  name: v.string(),
  mutation: v.nullable(v.string()),
  fields: v.array(
    v.object({
      name: v.string(),
      type: v.picklist(['status', 'flag', 'site', 'sites', 'other']),
      valueType,
      role: v.picklist(['status', 'plain', 'const', 'ghost', 'timer', 'token', 'relation']),
    }),
  ),
  messages: v.array(
    v.object({ name: v.string(), parameters: texts, types: v.array(valueType), carriesToken: v.boolean() }),
  ),
  rules: v.array(
    v.object({
      text: v.string(),
      origin: v.picklist(['scenario', 'file', 'library', 'summary']),
      source: v.string(),
      line: count,
      handler: v.string(),
      mutated: v.optional(v.boolean()),
    }),
  ),
  ruleSets: v.array(integers),
});

const length = v.pipe(number, v.gtValue(0));
const network = v.object({
  topology: v.picklist(['complete', 'line', 'ring', 'grid', 'star', 'tree', 'clusters', 'links', 'radio']),
  channels: v.picklist(['fifo', 'unordered']),
  links: v.nullable(pairs),
  columns: v.nullable(v.pipe(count, v.minValue(1))),
  radio: v.nullable(v.object({ width: length, height: length, range: length, paths: v.array(numbers) })),
});

const snapshot = v.object({
  cursor: count,
  values,
  inFlight: integers,
  crashed: integers,
  toggledLinks: integers,
  visits: byIndex(v.array(v.object({ from: count, site: count }))),
});

const differences = v.array(v.object({ element: v.string(), sequential: v.string(), actual: v.string() }));

const figure = v.nullable(number);
const report = v.object({
  algorithm: v.string(),
  seed: count,
  ended: v.picklist(['quiet', 'until', 'limit', 'idle', 'fault']),
  time: number,
  events: count,
  entries: count,
  order: texts,
  messages: v.object({ total: count, byType: v.record(v.string(), count), hops: count, lost: count }),
  messagesPerEntry: number,
  wait: v.object({ mean: number, p95: number, max: number }),
  figures: v.object(v.entriesFromList(FIGURE_NAMES, figure)),
  waitHistogram: v.array(v.object({ from: number, to: number, count })),
  warnings: v.array(v.string()),
  crashed: v.array(v.string()),
  unwatched: v.array(property),
  ignored: v.array(v.object({ line: count, text: v.string(), reason: v.string() })),
  unserved: texts,
  stuck: v.array(v.object({ site: v.string(), reason: v.string() })),
  sites: v.record(v.string(), v.record(v.string(), plainValue)),
  watched: v.array(property),
  violations: v.array(v.object({ property, time: number, message: v.string() })),
  expectations: v.array(
    v.object({
      line: count,
      passed: v.boolean(),
      undecided: v.optional(v.boolean()),
      actual: v.string(),
      text: v.string(),
    }),
  ),
  passed: v.boolean(),
  loop: v.nullable(
    v.object({
      iterations: count,
      finished: count,
      verdict: v.picklist(['parallel', 'conditional', 'carried', 'unknown']),
      orderViolations: count,
      matchesSequential: v.boolean(),
      speedup: number,
      differing: count,
      differences,
      lesson: v.optional(v.string()),
    }),
  ),
});

const loop = v.object({
  iterations: v.array(v.object({ label: v.string(), site: count, start: number, end: v.nullable(number) })),
  dependences: v.array(
    v.object({
      source: count,
      sink: count,
      kind: v.picklist(['flow', 'anti', 'output']),
      element: v.string(),
      outOfOrder: v.boolean(),
      sourceTime: v.nullable(number),
      sinkTime: number,
    }),
  ),
  differences,
});

export const TRACE_SCHEMA: v.GenericSchema<unknown, Trace> = v.object({
  format: v.literal(TRACE_FORMAT),
  version: v.literal(TRACE_VERSION),
  recipe,
  timed: v.boolean(),
  sites: v.pipe(texts, v.nonEmpty()),
  algorithm,
  network,
  events: v.object({
    time: numbers,
    kind: integers,
    site: integers,
    subject: integers,
    rules: integers,
    line: integers,
    changeEnd: integers,
    sendEnd: integers,
  }),
  changes: v.object({ site: integers, field: integers, before: values, after: values }),
  messages: v.object({
    type: integers,
    from: integers,
    to: integers,
    payload: values,
    requester: integers,
    sentBy: integers,
    endedBy: integers,
    departure: numbers,
    arrival: numbers,
    relays: byIndex(integers),
  }),
  snapshots: v.pipe(v.array(snapshot), v.nonEmpty()),
  truncated: v.boolean(),
  properties: v.array(v.object({ name: property, label: v.nullable(v.string()), statement: v.string() })),
  violations: v.array(
    v.object({ property, cursor: count, time: number, message: v.string(), sites: integers, edges: pairs }),
  ),
  cycleStart: v.nullable(count),
  report,
  loop: v.nullable(loop),
});
