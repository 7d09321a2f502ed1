// Turns states of a search back into steps that real, named sites take.

import type { StepAction } from '../../scenario';
import type { Search } from './search';
import { stepOf } from './spelling';
import type { Starvation } from './starvation';
import { State } from './state';
import { Stepper } from './stepper';
import type { WaitingNode } from './waiting';

export interface Path {
  steps: StepAction[];
  cycleStart: number | null;
}

interface CycleNode {
  state: State;
  /** The steps owed where the cycle starts, and neither taken nor disabled since. */
  owed: number[];
  previous: { node: CycleNode; step: StepAction } | null;
  length: number;
}

export class Counterexamples {
  /** It never renames. */
  private readonly concrete: Stepper;

  constructor(private readonly search: Search) {
    this.concrete = new Stepper(search.system, search.local, null);
  }

  private expand(state: State): Stepper {
    this.concrete.state.set(state);
    this.concrete.expand();
    return this.concrete;
  }

  private movesFrom(state: State): { step: StepAction; action: number; state: State }[] {
    const { count, actions, picks } = this.expand(state);
    const { system, local } = this.search;
    return Array.from({ length: count }, (_, at) => ({
      step: stepOf(system, local.parts, state, actions[at], picks[at]),
      action: actions[at],
      state: this.concrete.successor(at).copy(),
    }));
  }

  pathTo(target: number): { steps: StepAction[]; state: State } {
    const { search } = this;
    const ids: number[] = [];
    for (let id = target; id !== 0; id = search.parentOf(id)) ids.push(id);
    let state = search.local.initial;
    const steps = ids.reverse().map((id) => {
      const move = this.movesFrom(state).find((each) => search.locate(each.state).id === id)!;
      state = move.state;
      return move.step;
    });
    return { steps, state };
  }

  /** To a state, and then the step that goes wrong there. */
  pathToFault(id: number): StepAction[] {
    const { steps, state } = this.pathTo(id);
    const { action, picks } = this.expand(state).fault!;
    return [...steps, stepOf(this.search.system, this.search.local.parts, state, action, picks)];
  }

  /** A shortest way to a fair cycle, and then the shortest such cycle. Neither length depends on the names of sites. */
  lasso(starvation: Starvation): Path {
    let best: Path | null = null;
    for (const entrance of starvation.entrances) {
      const { steps, state, site } = this.wayTo(entrance, starvation);
      const component = starvation.componentOf(entrance.id, entrance.site);
      const cycle = this.fairCycle(
        state,
        site,
        component,
        starvation,
        best ? best.steps.length - steps.length : Infinity,
      );
      if (cycle) best = { steps: [...steps, ...cycle], cycleStart: steps.length };
      if (cycle?.length === 0) break;
    }
    if (!best) throw new Error('A fair cycle was found, but could not be traced.');
    return best;
  }

  /** `site` is the real name of the one that waits. */
  private wayTo(entrance: WaitingNode, { waiting }: Starvation): { steps: StepAction[]; state: State; site: number } {
    const { search } = this;
    const { stepper, local } = search;
    const way = waiting.wayTo(entrance);
    const start = this.pathTo(way[0].id);
    let { state } = start;
    let { names } = search.locate(state);
    const site = waiting.lanes === 1 ? 0 : names.indexOf(way[0].site);
    const renamed = new State();
    const rest = way.slice(1).map((node, index) => {
      search.expand(way[index].id);
      let taken = 0;
      while (search.idOf(taken) !== node.id || waiting.siteIn(taken, way[index].site) !== node.site) taken++;
      names = names.map((name) => stepper.siteIn(taken, name));
      const stored = String(stepper.successor(taken));
      const move = this.movesFrom(state).find(
        (each) => String(local.renaming.state(each.state, names, renamed)) === stored,
      )!;
      state = move.state;
      return move.step;
    });
    return { steps: [...start.steps, ...rest], state, site };
  }

  /** It is empty if nothing is owed at the start, since the system may then stand still. */
  private fairCycle(
    start: State,
    site: number,
    component: number,
    starvation: Starvation,
    shorterThan: number,
  ): StepAction[] | null {
    const { search } = this;
    const queue: CycleNode[] = [
      { state: start, owed: starvation.owedIn(this.expand(start)), previous: null, length: 0 },
    ];
    if (queue[0].owed.length === 0) return [];
    const goal = `${start};`;
    const seen = new Set<string>();
    for (const node of queue) {
      if (node.length + 1 >= shorterThan) break;
      search.pollSometimes('tracing a cycle');
      for (const { state, action, step } of this.movesFrom(node.state)) {
        if (!starvation.waiting.goesOn(state, site) || !starvation.touches(component, search.locate(state).id))
          continue;
        const enabled = starvation.owedIn(this.expand(state));
        const owed = node.owed.filter((other) => other !== action && enabled.includes(other));
        const key = `${state};${owed.join()}`;
        if (seen.has(key)) continue;
        seen.add(key);
        queue.push({ state, owed, previous: { node, step }, length: node.length + 1 });
        if (key === goal) return stepsTo(queue.at(-1)!);
      }
    }
    return null;
  }
}

function stepsTo(last: CycleNode): StepAction[] {
  const steps: StepAction[] = [];
  for (let { previous } = last; previous; { previous } = previous.node) steps.push(previous.step);
  return steps.reverse();
}
