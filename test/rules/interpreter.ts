// A plain search over a generated algorithm: whole states as JSON, every step taken, and no reduction.
import { fairStates } from '../mutex/oracle';
import { asSet, Fault } from './generated';
import type { Frame, Generated, Letter, Run, Site } from './generated';

export interface State {
  sites: (Site & { used: number; suspects: number[] })[];
  flight: Letter[];
  crashed: number[];
  losses: number;
  suspicions: number;
}

/** `action` names a step that fairness insists on; any other step has none. `next` is null if the rule goes wrong. */
type Step = { action: string | null; next: State | null };

const frameOf = ({ sites, flight }: State, self: number, locals = {}): Frame => ({
  self,
  sites,
  flight,
  locals,
  choose: ([first]) => first,
});

const live = ({ sites, crashed }: State, status: string) =>
  [...sites.keys()].filter((site) => sites[site].status === status && !crashed.includes(site));

const NOWHERE = -1;
const isTimeout = ({ action }: Pick<Step, 'action'>) => action?.startsWith('timeout') ?? false;

export class Interpreter {
  constructor(private readonly algorithm: Generated) {}

  first(): State | null {
    const { sites, handlers } = this.algorithm;
    const site = (self: number) => ({
      ...{
        status: 'thinking' as const,
        p: null,
        d: self,
        b: self === 0,
        n: 0,
        s: [],
        q: [],
        m: Array(sites).fill(0),
        t: [],
      },
      ...{ tick: false, g: [], used: 0, suspects: [] },
    });
    let state: State | null = {
      sites: [...Array(sites).keys()].map(site),
      flight: [],
      crashed: [],
      losses: 0,
      suspicions: 0,
    };
    for (let self = 0; self < sites && state; self++)
      [state] = this.outcomes(state, self, {}, () => {}, handlers.start);
    return state;
  }

  private channelOf = ({ to, from, ...content }: Letter) =>
    `${to} ${from} ${this.algorithm.fifo ? '' : JSON.stringify(content)}`;

  private tidy(state: State) {
    const { fifo, readsSender, seesFlight } = this.algorithm;
    state.flight = state.flight
      .filter(({ to }) => seesFlight || !state.crashed.includes(to))
      .map((letter) => (fifo || (readsSender && letter.kind === 'Ask') ? letter : { ...letter, from: -1 }))
      .sort((a, b) => this.channelOf(a).localeCompare(this.channelOf(b)));
    return state;
  }

  /** One for each way to choose. */
  private outcomes(state: State, self: number, locals: object, prepare: (next: State) => unknown, run?: Run<void>) {
    const outcomes: (State | null)[] = [];
    const scripts: number[][] = [[]];
    for (const script of scripts) {
      const next: State = { ...state, sites: state.sites.map((site) => ({ ...site })), flight: [...state.flight] };
      prepare(next);
      let made = 0;
      const choose = (candidates: number[]) => {
        if (made === script.length) {
          scripts.push(...candidates.slice(1).map((other) => [...script, other]));
          script.push(candidates[0]);
        }
        return script[made++];
      };
      const frame = { ...frameOf(next, self, locals), choose };
      try {
        run?.(frame);
        const site = next.sites[self];
        if (run && site.status === 'hungry' && site.b && this.algorithm.entry(frame)) site.status = 'eating';
        outcomes.push(this.tidy(next));
      } catch (error) {
        if (!(error instanceof Fault)) throw error;
        outcomes.push(null);
      }
    }
    return outcomes;
  }

  /** By name, whether a state breaks that invariant. */
  readonly breaks = {
    'mutual-exclusion': (state: State) => live(state, 'eating').length > 1,
    local: (state: State) =>
      state.sites.some(({ status }, site) => status !== 'eating' && !this.algorithm.invariant(frameOf(state, site))),
    global: ({ sites, flight }: State) => {
      const isAsked = (i: number, j: number) =>
        this.algorithm.seesFlight && flight.some((letter) => letter.j === i && letter.to === j);
      return sites.some((a, i) =>
        sites.some(
          (b, j) => i !== j && ((b.g.includes(i) && a.g.includes(j)) || (b.status === 'eating' && isAsked(i, j))),
        ),
      );
    },
  };

  private admits(state: State, letter: Letter) {
    try {
      return (
        letter.kind !== 'Ask' ||
        (this.algorithm.guard?.(frameOf(state, letter.to, { ...letter, f: letter.from })) ?? true)
      );
    } catch {
      return true;
    }
  }

  steps(state: State) {
    const { handlers, requests, crashes = 0, losses = 0, suspicions = 0, hasGhost, guard } = this.algorithm;
    const steps: Step[] = [];
    const add = (
      action: string | null,
      self: number,
      locals: object,
      prepare: (next: State) => unknown,
      run?: Run<void>,
    ) => steps.push(...this.outcomes(state, self, locals, prepare, run).map((next) => ({ action, next })));
    for (const [self, { status, used, tick, suspects }] of state.sites.entries()) {
      if (state.crashed.includes(self)) continue;
      const set = (values: Partial<State['sites'][number]>) => (next: State) => Object.assign(next.sites[self], values);
      if (status === 'thinking' && used < requests)
        add(null, self, {}, set({ status: 'hungry', used: used + Number(requests < Infinity) }), handlers.request);
      if (status === 'eating') add(`release ${self}`, self, {}, set({ status: 'thinking' }), handlers.release);
      if (tick) add(`timeout ${self}`, self, {}, set({ tick: false }), handlers.timeout);
      if (state.crashed.length < crashes)
        add(null, self, {}, (next) => (next.crashed = asSet([...next.crashed, self])));
      for (const j of state.sites.keys()) {
        const isTrue = state.crashed.includes(j);
        if (j === self || suspects.includes(j) || (!isTrue && state.suspicions >= suspicions)) continue;
        const suspect = (next: State) =>
          set({ suspects: asSet([...suspects, j]) })(next) && (next.suspicions += Number(!isTrue));
        add(isTrue ? `suspect ${self} ${j}` : null, self, { j }, suspect, handlers.suspect);
      }
    }
    for (const [at, letter] of state.flight.entries()) {
      const { kind, to, from, j } = letter;
      if (at > 0 && this.channelOf(state.flight[at - 1]) === this.channelOf(letter)) continue;
      const isLive = !state.crashed.includes(to);
      if (!isLive || state.losses < losses)
        add(null, to, {}, (next) => next.flight.splice(at, 1) && (next.losses += Number(isLive)));
      if (!isLive || !this.admits(state, letter)) continue;
      const arrive = ({ flight, sites }: State) => {
        flight.splice(at, 1);
        if (hasGhost && kind === 'Ask') sites[j!].g = asSet([...sites[j!].g, to]);
      };
      add(JSON.stringify(letter), to, { ...letter, f: from }, arrive, (frame) => {
        // A guard that goes wrong does so here.
        if (kind === 'Ask') guard?.(frame);
        handlers[kind](frame);
      });
    }
    return steps;
  }
}

/** Null if the system cannot start, or has too many states. */
export function interpret(algorithm: Generated, mostStates: number) {
  const interpreter = new Interpreter(algorithm);
  const first = interpreter.first();
  if (!first) return null;
  const [states, depths] = [[first], [0]];
  const ids = new Map([[JSON.stringify(first), 0]]);
  const steps: Step[][] = [];
  const [edges, heldOff]: { action: string | null; to: number }[][][] = [[], []];
  for (const [id, state] of states.entries()) {
    if (states.length > mostStates) return null;
    const all = interpreter.steps(state);
    const holdsOff = algorithm.timeoutsLast && all.some((step) => step.action && !isTimeout(step));
    steps.push(all.filter((step) => !holdsOff || !isTimeout(step)));
    heldOff.push(all.filter((step) => !steps[id].includes(step)).map(({ action }) => ({ action, to: NOWHERE })));
    edges.push(
      steps[id].flatMap(({ action, next }) => {
        if (!next) return [];
        const key = JSON.stringify(next);
        if (!ids.has(key)) {
          ids.set(key, states.push(next) - 1);
          depths.push(depths[id] + 1);
        }
        return { action, to: ids.get(key)! };
      }),
    );
  }

  const sites = [...first.sites.keys()];

  const nearest = (fails: (state: State, id: number) => boolean) =>
    depths[states.findIndex(fails)] as number | undefined;
  const waitsForEver = (starts: Run<boolean>, ends: (state: State, site: number) => boolean) =>
    sites.some((site) => {
      const waiting = new Set([...states.keys()].filter((id) => !ends(states[id], site)));
      // A timer that is held off is still owed, unless from some time on none is ever due.
      const owing = edges.map((own, id) => [...own, ...heldOff[id]]);
      const withoutTimeouts = new Set([...waiting].filter((id) => !edges[id].some(isTimeout)));
      const doomed = new Set([...fairStates(owing, waiting), ...fairStates(edges, withoutTimeouts)]);
      for (const id of doomed)
        for (const source of waiting) if (edges[source].some(({ to }) => to === id)) doomed.add(source);
      return [...doomed].some((id) => starts(frameOf(states[id], site)));
    });
  const beforeFault = nearest((_, id) => steps[id].some(({ next }) => !next));
  return {
    states: states.length,
    transitions: edges.flat().length,
    /** Of the shortest counterexamples. */
    lengths: {
      'rule-fault': beforeFault === undefined ? undefined : beforeFault + 1,
      ...Object.fromEntries(Object.entries(interpreter.breaks).map(([name, fails]) => [name, nearest(fails)])),
      deadlock: nearest((state, id) => live(state, 'hungry').length > 0 && steps[id].every(({ action }) => !action)),
    },
    starves: {
      progress: waitsForEver(
        () => true,
        (state, site) => !live(state, 'hungry').includes(site),
      ),
      answered: waitsForEver(algorithm.cause, (state, site) => algorithm.effect(frameOf(state, site))),
    },
  };
}
