// A valid scenario: defaults filled in, and sites as indices. Durations are in ms, lengths in m.
import type { AlgorithmName, Mutation } from '../mutex/algorithms';
import type { SweepParameter } from '../protocol/sweep';
import type { PropertyName, SitePair } from '../protocol/trace';
import type {
  CheckedFault,
  Distribution,
  Expectation,
  Span,
  Statement,
  SweepValue,
  TopologyKind,
  WorkloadShape,
} from './syntax';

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
  | Exclude<Expectation, { kind: 'order' | 'violation' | 'holds' }>
  | { kind: 'violation'; property: PropertyName }
  /** A null property stands for all of them. */
  | { kind: 'holds'; property: PropertyName | null }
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

export interface Scenario {
  text: string;
  statements: Statement[];
  /** What stands in place of a statement at a point of a sweep, as it would be written. */
  overrides: Partial<Record<Statement['kind'], string>>;
  algorithm: AlgorithmName;
  mutation: Mutation | null;
  sites: string[];
  holders: number[];
  fathers: Map<number, number>;
  nearestFathers: boolean;
  channels: 'fifo' | 'unordered';
  latency: Distribution;
  linkLatencies: { link: SitePair; latency: Distribution }[];
  /** Of the links between clusters. */
  clusterLatency: Distribution | null;
  hold: Distribution;
  seed: number;
  until: number;
  actions: TimedAction[];
  loss: number;
  workload: (WorkloadShape & { line: number }) | null;
  /** Requests that come before the workload's own, and count in no figure. */
  warmup: number;
  topology: TopologyKind;
  degree: number;
  links: SitePair[];
  radio: Radio;
  checkRequests: number | 'unbounded';
  checkFaults: Record<CheckedFault, number>;
  steps: ScriptStep[] | null;
  sweeps: { parameter: SweepParameter; values: SweepValue[] }[];
  runs: number;
  /** The sweeps of two seeds share no run. */
  independent: boolean;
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
    overrides: {},
    sites,
    algorithm: 'naimi-trehel',
    mutation: null,
    holders: [0],
    fathers: new Map(),
    nearestFathers: false,
    channels: 'fifo',
    latency: { kind: 'fixed', value: 1 },
    linkLatencies: [],
    clusterLatency: null,
    hold: { kind: 'fixed', value: 10 },
    seed: 1,
    until: Infinity,
    actions: [],
    loss: 0,
    workload: null,
    warmup: 0,
    topology: 'complete',
    degree: 2,
    links: [],
    radio: { width: 500, height: 500, range: 175, places: new Map(), speed: 0, pause: { kind: 'fixed', value: 0 } },
    checkRequests: 1,
    checkFaults: { crashes: 0, losses: 0, suspicions: 0 },
    steps: null,
    sweeps: [],
    runs: 10,
    independent: false,
    expectations: [],
    loop: null,
    distribution: 'block',
  };
}
