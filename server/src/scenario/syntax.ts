// The syntax tree of a .nt file. A line that does not parse leaves a problem and its tokens, but no statement.
import type { SweepParameter } from '../protocol/sweep';
import type { AlgorithmSyntax } from '../rules';
import type { CHECKED_FAULTS, TOPOLOGY_KINDS } from './vocabulary';

/** UTF-16 offsets into the text, and the line (from 1) on which it starts. */
export interface Span {
  start: number;
  end: number;
  line: number;
}

export interface Token extends Span {
  /** A `number` includes its unit, as in 5ms or 5m/s. `raw` is a whole loop block, and `rules` a whole algorithm. */
  kind: 'word' | 'number' | 'symbol' | 'comment' | 'newline' | 'raw' | 'rules';
  text: string;
  /** What the parser took it for. Keywords ignore case; sites do not. */
  role?: 'keyword' | 'site' | 'name';
  /** It is part of a value in a step, such as `{A, B}`. */
  inValue?: boolean;
  block?: AlgorithmSyntax;
}

export interface Problem {
  span: Span;
  severity: 'error' | 'warning';
  code: string;
  message: string;
  /** "Did you mean": text to put in place of `span`. */
  suggestion?: string;
}

export interface Located<T> {
  value: T;
  span: Span;
}
export type Name = Located<string>;
export type Link = [Name, Name];

/** In milliseconds. */
export type Distribution =
  | { kind: 'fixed'; value: number }
  | { kind: 'uniform'; low: number; high: number }
  | { kind: 'exponential'; mean: number };

export type Fault = { kind: 'crash' | 'recover'; site: Name } | { kind: 'cut' | 'join' | 'suspect'; link: Link };

export type Action =
  Fault | { kind: 'request'; site: Name; hold: Distribution | null } | { kind: 'lose'; message: Name };

/** `Request(B) from C to A`. */
export interface MessagePattern {
  message: Name;
  /** Values as written, which only the message's types can give a meaning. */
  parameters: Name[];
  from: Name | null;
  to: Name;
}

/** `via` lists what the step's `choose` statements pick. */
export type Step = { span: Span; via: Name[] } & (
  | Fault
  | { kind: 'request' | 'release'; site: Name }
  | { kind: 'timeout'; site: Name; timer: Name }
  | ({ kind: 'deliver' | 'lose' } & MessagePattern)
  | { kind: 'cycle' }
);

/** A line of a `state` block: `A.next = B`, or a message in flight. */
export type Fact = { span: Span } & (
  { kind: 'value'; site: Name; variable: Name; value: Name } | ({ kind: 'message' } & MessagePattern)
);

export type Comparison = '<=' | '<' | '=' | '>' | '>=';

export type Expectation =
  | { kind: 'order'; sites: Name[] }
  | { kind: 'messages' | 'entries'; comparison: Comparison; count: number }
  | { kind: 'messages-per-entry'; comparison: Comparison; count: number }
  | { kind: 'wait'; statistic: 'mean' | 'p95' | 'max'; comparison: Comparison; time: number }
  | { kind: 'all-served' }
  | { kind: 'violation'; property: Name }
  | { kind: 'holds'; property: Name | null };

export type TopologyKind = (typeof TOPOLOGY_KINDS)[number];

export interface Topology {
  topology: TopologyKind;
  /** How many children a site of a `tree` has, or how many `clusters` there are. */
  degree: number;
}

/** With neither `think` nor `rate`, the requests come one at a time. With `think`, each site makes that many. */
export interface WorkloadShape {
  think: Distribution | null;
  /** Of Poisson arrivals, a second. */
  rate: number | null;
  requests: number;
}

export type CheckedFault = (typeof CHECKED_FAULTS)[number];
export type SweepValue = string | number | Distribution | Topology;

/** Durations are in ms, lengths in m and speeds in m/s. */
export type StatementBody =
  | { kind: 'algorithm'; name: Name }
  | { kind: 'definition'; block: AlgorithmSyntax }
  | { kind: 'use'; path: Name }
  | { kind: 'sites'; count: Located<number> | null; names: Name[] }
  | { kind: 'token'; sites: Name[] }
  | { kind: 'father'; site: Name; father: Name }
  | { kind: 'fathers' }
  | { kind: 'channels'; order: 'fifo' | 'unordered' }
  | { kind: 'latency'; duration: Distribution; of: Link | 'clusters' | null }
  | { kind: 'hold' | 'detection'; duration: Distribution }
  | { kind: 'seed'; seed: number }
  | { kind: 'until'; time: number }
  | { kind: 'at'; time: number; action: Action }
  | { kind: 'loss'; chance: number }
  | ({ kind: 'workload' } & WorkloadShape)
  | { kind: 'warmup'; requests: number }
  | ({ kind: 'topology'; links: Link[] } & Topology)
  | { kind: 'area'; width: number; height: number }
  | { kind: 'range'; range: number }
  | { kind: 'place'; site: Name; x: number; y: number }
  | { kind: 'mobility'; speed: number; pause: Distribution }
  | { kind: 'mutate'; name: Name }
  | { kind: 'check'; bound: 'requests'; count: number | 'unbounded' }
  | { kind: 'check'; bound: CheckedFault; count: number }
  | { kind: 'check'; bound: 'timeouts'; when: 'anytime' | 'last' }
  | { kind: 'state'; facts: Fact[] }
  | { kind: 'steps'; steps: Step[] }
  | { kind: 'sweep'; parameter: SweepParameter; values: Located<SweepValue>[] }
  | { kind: 'runs'; runs: number; independent: boolean }
  | { kind: 'expect'; expectation: Expectation }
  /** `text` runs from the keyword to the closing brace. */
  | { kind: 'loop'; text: string }
  | { kind: 'distribute'; distribution: 'block' | 'cyclic' };

/** A statement's `kind` is its first keyword, except that an `algorithm` block is a `definition`. */
export type Statement = StatementBody & { span: Span };
export type StatementOf<Kind> = Statement & { kind: Kind };

export interface ScenarioSyntax {
  text: string;
  /** Everything but spaces, in order. */
  tokens: Token[];
  statements: Statement[];
  problems: Problem[];
}
