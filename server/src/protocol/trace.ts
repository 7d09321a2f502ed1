// The trace format. It is plain JSON, stored by column so that a long run stays small and opens quickly.
// Sites are indices into `sites`, times are milliseconds, and cursor k is the state after the first k events.
// Read it through ../trace.
import type { LoopDifference, RunRecipe, SimulationReport } from './simulation';

export const TRACE_FORMAT = 'tokenloop-trace';
export const TRACE_VERSION = 1;

/** In a `site` field: no site (a root's father, an empty `next`). In a column: not applicable. */
export const NIL = -1;
/** In a `site` field: an orphan's father. */
export const NONE = -2;

export const STATUSES = ['thinking', 'hungry', 'eating'] as const;
export const THINKING = 0;
export const HUNGRY = 1;
export const EATING = 2;

export const PROPERTY_NAMES = [
  'mutual-exclusion',
  'token-count',
  'deadlock',
  'progress',
  'acyclic',
  'root-has-token',
  'no-revisit',
  'visited-lead-back',
] as const;
export type PropertyName = (typeof PROPERTY_NAMES)[number];

export interface FieldDeclaration {
  name: string;
  /** `status` indexes STATUSES, `flag` is 0 or 1, `site` may be NIL or NONE, and `sites` is a list. */
  type: 'status' | 'flag' | 'site' | 'sites';
}
export type FieldValue = number | number[];

export interface MessageDeclaration {
  name: string;
  /** At most two, each a site. */
  parameters: string[];
  /** It asks for the token on behalf of its first parameter. */
  asksForToken?: boolean;
}

/** One branch of a handler. Rules with the same `handler` are listed together, in order. */
export interface RuleDeclaration {
  id: string;
  handler: string;
  text: string;
  /** The scenario's `mutate` changed this rule. */
  mutated?: boolean;
}

/** Every algorithm has the fields father, next, hasToken and status, and the messages Request and Token. */
export interface AlgorithmDeclaration {
  name: string;
  mutation: string | null;
  fields: FieldDeclaration[];
  messages: MessageDeclaration[];
  /** At most 31: an event holds the rules it fired as a bit mask. */
  rules: RuleDeclaration[];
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
] as const;
export type EventKind = (typeof EVENT_KINDS)[number];

/** Index: the event. An event changes the variables of its own site only. */
export interface EventColumns {
  time: number[];
  /** Indexes EVENT_KINDS. */
  kind: number[];
  site: number[];
  subject: number[];
  /** Bit r is set when `algorithm.rules[r]` fired. */
  rules: number[];
  /** The scenario line behind the event, from 1; 0 when there is none. */
  line: number[];
  /** Event e made the changes from changeEnd[e - 1] up to changeEnd[e]. */
  changeEnd: number[];
  /** Event e sent the messages from sendEnd[e - 1] up to sendEnd[e]. */
  sendEnd: number[];
}

export interface ChangeColumns {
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
  first: number[];
  second: number[];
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

/** A site that handled a request, and whether it was thinking then. */
export interface Visit {
  site: number;
  thinking: boolean;
}

export interface Snapshot {
  cursor: number;
  /** Field f of site s is at s * fields.length + f. */
  values: FieldValue[];
  inFlight: number[];
  crashed: number[];
  /** Links that differ from the start, each as lower * sites.length + higher. */
  toggledLinks: number[];
  /** V[i] by requester i, where not empty. */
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
  /** The edges to draw: a cycle of →, a request's path, or the way to a root. */
  edges: SitePair[];
}

export interface WatchedProperty {
  name: PropertyName;
  /** "A4", "A7" or "A8". */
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
