// The trace format. It is plain JSON, stored by column so that a long run stays small and opens quickly.
// Sites are indices into `sites`, times are milliseconds, and cursor k is the state after the first k events.
// Read it through ../trace.
import type { LoopDifference, RunRecipe, SimulationReport } from './simulation';

export const TRACE_FORMAT = 'tokenloop-trace';
export const TRACE_VERSION = 2;

/** In a `site` field: no site. In a column: not applicable. */
export const NIL = -1;
/** In a `site` field: a site that is not known yet. */
export const NONE = -2;

export const STATUSES = ['thinking', 'hungry', 'eating'] as const;
export const THINKING = 0;
export const HUNGRY = 1;
export const EATING = 2;

/** A standard property, such as `deadlock`, or one that the algorithm declares. */
export type PropertyName = string;

/** A type of the rule language. */
export type ValueType =
  | { kind: 'bool' }
  /** A `counter`, a range `low..high`, or the result of arithmetic. */
  | { kind: 'number'; low: number; high: number }
  /** `site?` is optional: it may also be nil or none. */
  | { kind: 'site'; optional: boolean }
  | { kind: 'enum'; name: string; members: string[] }
  /** A map has one item for each site. */
  | { kind: 'set' | 'queue' | 'map'; item: ValueType }
  | { kind: 'tuple'; items: ValueType[] }
  /** The items of `{}` and `[]`, which fit any type. No variable has it. */
  | { kind: 'any' };

/**
 * A bool is 0 or 1, a site is its index (or NIL or NONE), and an enum's member is its position.
 * A set is a sorted array; a queue, a tuple and a map (by site) are arrays too.
 */
export type FieldValue = number | FieldValue[];

export interface FieldDeclaration {
  name: string;
  /** `valueType` in short. `status` indexes STATUSES, and `sites` is a set or a queue of sites. */
  type: 'status' | 'flag' | 'site' | 'sites' | 'other';
  valueType: ValueType;
  /**
   * The last two are worked out from the variables: whether the site holds a token, and the sites to which a
   * `relation` leads from it. A `timer` is true while it runs.
   */
  role: 'status' | 'plain' | 'const' | 'ghost' | 'timer' | 'token' | 'relation';
}

export interface MessageDeclaration {
  name: string;
  parameters: string[];
  /** Of the parameters. */
  types: ValueType[];
  carriesToken: boolean;
}

/** One line of the algorithm's text. */
export interface RuleDeclaration {
  text: string;
  /** A trace of version 1 has no text, only a `summary` of each branch of a handler. */
  origin: 'scenario' | 'file' | 'library' | 'summary';
  /** The path of the used file, or the name in the library. */
  source: string;
  /** From 1, in its source. */
  line: number;
  /** The handler that a summary belongs to; otherwise empty. */
  handler: string;
  /** It belongs to the scenario's mutation. */
  mutated?: boolean;
}

export interface AlgorithmDeclaration {
  name: string;
  mutation: string | null;
  /** One has the role `status`. */
  fields: FieldDeclaration[];
  messages: MessageDeclaration[];
  /** The text in force: what it extends comes first, without the declarations that were replaced. */
  rules: RuleDeclaration[];
  /** Each list of `rules` that some event ran. */
  ruleSets: number[][];
}

export type SitePair = [number, number];

export interface TraceNetwork {
  topology: 'complete' | 'line' | 'ring' | 'grid' | 'star' | 'tree' | 'clusters' | 'links' | 'radio';
  channels: 'fifo' | 'unordered';
  /** The links at the start, lower site first; null when every pair is linked. */
  links: SitePair[] | null;
  /** Sites in a row of a `grid`. */
  columns: number | null;
  /** In metres. A site's path is [time, x, y, time, x, y, ...]; it moves straight between those points. */
  radio: { width: number; height: number; range: number; paths: number[][] } | null;
}

export const EVENT_KINDS = [
  'request',
  'deliver', // subject: the message
  'release',
  'lose', // subject: the message, lost on its way to the site
  'crash',
  'recover',
  'link-down', // subject: the other site
  'link-up', // subject: the other site
  'neighbour', // the site reacts to a new neighbour; subject: that neighbour
  'work', // a step of a workload driven from outside; subject: the workload's own number
  'timeout', // subject: the timer's field
  'suspect', // subject: the site that is thought to have crashed
] as const;
export type EventKind = (typeof EVENT_KINDS)[number];

/** Index: the event. */
export interface EventColumns {
  time: number[];
  /** Indexes EVENT_KINDS. */
  kind: number[];
  site: number[];
  subject: number[];
  /** Indexes `algorithm.ruleSets`. */
  rules: number[];
  /** The scenario line behind the event, from 1; 0 when there is none. */
  line: number[];
  /** Event e made the changes from changeEnd[e - 1] up to changeEnd[e]. */
  changeEnd: number[];
  /** Event e sent the messages from sendEnd[e - 1] up to sendEnd[e]. */
  sendEnd: number[];
}

export interface ChangeColumns {
  /** The event's own, except for ghosts and relations. */
  site: number[];
  field: number[];
  before: FieldValue[];
  after: FieldValue[];
}

/** Index: the message's id. Ids rise in sending order. */
export interface MessageColumns {
  /** Indexes `algorithm.messages`. */
  type: number[];
  from: number[];
  to: number[];
  /** 0 if it has no parameter, the value if it has one, and otherwise the list of them. */
  payload: FieldValue[];
  /** The site whose request it serves; NIL for mere news. */
  requester: number[];
  /** The event that sent it; NIL when it was in flight at the start. */
  sentBy: number[];
  /** The event that delivered or lost it; NIL when the trace ends first. */
  endedBy: number[];
  /** When it found a route, which is later than its sending if it had to wait; NIL if it never did. */
  departure: number[];
  /** When it arrived or was lost, or else when it is due; NIL when that is unknown. */
  arrival: number[];
  /** By id, the sites that relay a message of several hops. */
  relays: Record<number, number[]>;
}

/** A message that served a request has gone from one site to another. */
export interface Visit {
  from: number;
  site: number;
}

export interface Snapshot {
  cursor: number;
  /** Field f of site s is at s * fields.length + f. */
  values: FieldValue[];
  inFlight: number[];
  crashed: number[];
  /** Links that differ from the start, each as lower * sites.length + higher. */
  toggledLinks: number[];
  /** By requester, where not empty. */
  visits: Record<number, Visit[]>;
}

/** The first time that a property failed. */
export interface TraceViolation {
  property: PropertyName;
  /** The first cursor at which it fails. */
  cursor: number;
  time: number;
  message: string;
  sites: number[];
  /** The edges to draw: a cycle of a relation, or where it leads from a site. */
  edges: SitePair[];
}

export interface WatchedProperty {
  name: PropertyName;
  /** As in "A7". */
  label: string | null;
  statement: string;
}

/** What the sites computed in a scenario with a `loop` block. */
export interface LoopTrace {
  /** Those that started, which `work` events name as their subject. `end` is null for one that never ended. */
  iterations: { label: string; site: number; start: number; end: number | null }[];
  /** Those run out of order come first. */
  dependences: LoopDependence[];
  differences: LoopDifference[];
}

export interface LoopDependence {
  /** These index `iterations`. The source is the earlier in the loop's own order. */
  source: number;
  sink: number;
  kind: 'flow' | 'anti' | 'output';
  element: string;
  outOfOrder: boolean;
  /** When each touched the element; null if the source never did. */
  sourceTime: number | null;
  sinkTime: number;
}

export interface Trace {
  format: typeof TRACE_FORMAT;
  version: typeof TRACE_VERSION;
  /** Running this again gives the same trace. */
  recipe: RunRecipe;
  /** False for a `steps` scenario, where step k happens at time k. */
  timed: boolean;
  sites: string[];
  algorithm: AlgorithmDeclaration;
  network: TraceNetwork;
  events: EventColumns;
  changes: ChangeColumns;
  messages: MessageColumns;
  /** By rising cursor; the first is at cursor 0. */
  snapshots: Snapshot[];
  /** The run went on past the events kept here; `report` covers all of it. */
  truncated: boolean;
  properties: WatchedProperty[];
  violations: TraceViolation[];
  /** The events from this cursor to the end repeat for ever. */
  cycleStart: number | null;
  report: SimulationReport;
  loop: LoopTrace | null;
}
