// A valid scenario: defaults filled in, and sites as indices. Durations are in ms, lengths in m.
import type { SweepParameter } from '../protocol/sweep';
import type { PropertyName, SitePair } from '../protocol/trace';
import type { Algorithm, Value } from '../rules';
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
  { kind: 'crash' | 'recover'; site: number } | { kind: 'cut' | 'join' | 'suspect'; site: number; other: number };

export type TimedAction = { time: number; line: number } & (
  SiteFault | { kind: 'request'; site: number; hold: Distribution | null } | { kind: 'lose'; message: string }
);

export interface MessageStep {
  kind: 'deliver' | 'lose';
  message: string;
  parameters: Value[];
  from: number | null;
  /** The receiver. */
  site: number;
}

/** `via` lists what the step picks wherever it has more than one site to `choose` from. */
export type StepAction =
  | { kind: 'cycle' }
  | ({ via: number[] } & (
      | SiteFault
      | MessageStep
      | { kind: 'request' | 'release'; site: number }
      | { kind: 'timeout'; site: number; timer: string }
    ));
export type ScriptStep = StepAction & { span: Span };

/** Where `steps` start, if not at the beginning. Variables that it does not give have their first values. */
export interface StartState {
  values: { site: number; variable: string; value: Value }[];
  messages: { message: string; parameters: Value[]; from: number; to: number }[];
}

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
  /** With the scenario's mutation in force, as are those of `sweep algorithm`. */
  algorithm: Algorithm;
  sweptAlgorithms: Algorithm[];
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
  /** From a crash until a site suspects it. */
  detection: Distribution;
  workload: (WorkloadShape & { line: number }) | null;
  /** Requests that come before the workload's own, and count in no figure. */
  warmup: number;
  topology: TopologyKind;
  degree: number;
  links: SitePair[];
  radio: Radio;
  checkRequests: number | 'unbounded';
  checkFaults: Record<CheckedFault, number>;
  /** In a check, `last` lets a timer fire only when nothing else can happen. */
  checkTimeouts: 'anytime' | 'last';
  start: StartState | null;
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

export function defaultScenario(
  text: string,
  statements: Statement[],
  sites: string[],
  algorithm: Algorithm,
): Scenario {
  return {
    text,
    statements,
    overrides: {},
    sites,
    algorithm,
    sweptAlgorithms: [],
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
    detection: { kind: 'fixed', value: 20 },
    workload: null,
    warmup: 0,
    topology: 'complete',
    degree: 2,
    links: [],
    radio: { width: 500, height: 500, range: 175, places: new Map(), speed: 0, pause: { kind: 'fixed', value: 0 } },
    checkRequests: 1,
    checkFaults: { crashes: 0, losses: 0, suspicions: 0 },
    checkTimeouts: 'anytime',
    start: null,
    steps: null,
    sweeps: [],
    runs: 10,
    independent: false,
    expectations: [],
    loop: null,
    distribution: 'block',
  };
}
