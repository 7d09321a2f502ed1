// A valid scenario: defaults filled in, and sites as indices. Durations are in ms, lengths in m.
import type { AlgorithmName, Mutation } from '../mutex/algorithms';
import type { SweepParameter } from '../protocol/sweep';
import type { PropertyName, SitePair } from '../protocol/trace';
import type { Comparison, Distribution, Span, Statement, TopologyKind } from './syntax';

export type SiteFault =
  { kind: 'crash' | 'recover'; site: number } | { kind: 'cut' | 'join'; site: number; other: number };

export type TimedAction = { time: number; line: number } & (
  SiteFault | { kind: 'request'; site: number; hold: Distribution | null } | { kind: 'lose'; message: string }
);

export interface MessageStep {
  kind: 'deliver' | 'lose';
  message: string;
  parameters: number[];
  from: number | null;
  /** The receiver. */
  site: number;
  via: number | null;
}

export type StepAction =
  | SiteFault
  | MessageStep
  | { kind: 'request'; site: number; via: number | null }
  | { kind: 'release'; site: number }
  | { kind: 'cycle' };
export type ScriptStep = StepAction & { span: Span };

export type Expected = { line: number; text: string } & (
  | { kind: 'order'; sites: number[] }
  | { kind: 'messages' | 'entries'; comparison: Comparison; count: number }
  | { kind: 'all-served' }
  | { kind: 'violation'; property: PropertyName }
);

export interface Radio {
  width: number;
  height: number;
  range: number;
  places: Map<number, { x: number; y: number }>;
  /** In m/s; 0 for sites that stay still. */
  speed: number;
  pause: Distribution;
}

export type SweepValue = string | number | Distribution;

export interface Scenario {
  text: string;
  statements: Statement[];
  algorithm: AlgorithmName;
  mutation: Mutation | null;
  sites: string[];
  holders: number[];
  fathers: Map<number, number>;
  nearestFathers: boolean;
  channels: 'fifo' | 'unordered';
  latency: Distribution;
  hold: Distribution;
  seed: number;
  until: number;
  actions: TimedAction[];
  loss: number;
  /** With no `think`, the requests come one at a time; with it, each site makes that many. */
  workload: { think: Distribution | null; requests: number; line: number } | null;
  topology: TopologyKind;
  links: SitePair[];
  radio: Radio;
  checkRequests: number | 'unbounded';
  steps: ScriptStep[] | null;
  sweeps: { parameter: SweepParameter; values: SweepValue[] }[];
  runs: number;
  expectations: Expected[];
  loop: { text: string; span: Span } | null;
  distribution: 'block' | 'cyclic';
}

export function numberedSites(count: number): string[] {
  return Array.from({ length: count }, (_, site) => String(site));
}

export function defaultScenario(text: string, statements: Statement[], sites: string[]): Scenario {
  return {
    text,
    statements,
    sites,
    algorithm: 'naimi-trehel',
    mutation: null,
    holders: [0],
    fathers: new Map(),
    nearestFathers: false,
    channels: 'fifo',
    latency: { kind: 'fixed', value: 1 },
    hold: { kind: 'fixed', value: 10 },
    seed: 1,
    until: Infinity,
    actions: [],
    loss: 0,
    workload: null,
    topology: 'complete',
    links: [],
    radio: { width: 500, height: 500, range: 175, places: new Map(), speed: 0, pause: { kind: 'fixed', value: 0 } },
    checkRequests: 1,
    steps: null,
    sweeps: [],
    runs: 10,
    expectations: [],
    loop: null,
    distribution: 'block',
  };
}
