// Turns states of a search back into steps that real, named sites take.
import { NIL } from '../../protocol/trace';
import type { StepAction } from '../../scenario/model';
import type { Search } from './search';
import type { Starvation, StarvingNode } from './starvation';
import { actorOf, isRequest, Stepper } from './stepper';

export interface Path {
  steps: StepAction[];
  cycleStart: number | null;
}

interface CycleNode {
  state: Int32Array;
  /** The actions enabled where the cycle starts, and not taken since. */
  owed: number[];
  previous: { node: CycleNode; step: StepAction } | null;
  length: number;
}

export class Counterexamples {
  /** It never renames. */
  private readonly concrete: Stepper;
  private readonly initial: Int32Array;

  constructor(private readonly search: Search) {
    this.concrete = new Stepper(search.system, null);
    this.initial = this.concrete.packed().words;
  }

  /** The stored state that stands for a concrete one, and what the sites are called there. */
  private locate(state: Int32Array): { id: number; names: number[] } {
    const { stepper, store } = this.search;
    stepper.load(state, 0);
    const { words, names } = stepper.packed();
    return { id: store.find(words, 0, words.length), names };
  }

  private successorsOf(state: Int32Array): number[] {
    this.concrete.load(state, 0);
    this.concrete.expand();
    return [...Array(this.concrete.count).keys()];
  }

  pathTo(target: number): { steps: StepAction[]; state: Int32Array } {
    const { concrete } = this;
    const { store } = this.search;
    const ids: number[] = [];
    for (let id = target; store.parentOf(id) !== NIL; id = store.parentOf(id)) ids.push(id);
    let state = this.initial;
    const steps = ids.reverse().map((id) => {
      const taken = this.successorsOf(state).find((successor) => this.locate(concrete.successor(successor)).id === id)!;
      state = concrete.successor(taken);
      return this.stepOf(taken);
    });
    return { steps, state };
  }

  /** A shortest way to a fair cycle, and then the shortest such cycle. Neither length depends on the names of sites. */
  lasso(starvation: Starvation): Path {
    let best: Path | null = null;
    for (const entrance of starvation.entrances) {
      const { steps, state } = this.pathTo(entrance.id);
      const cycle = this.fairCycle(state, entrance, starvation, best ? best.steps.length - steps.length : Infinity);
      if (cycle) best = { steps: [...steps, ...cycle], cycleStart: steps.length };
    }
    if (!best) throw new Error('A fair cycle was found, but could not be traced.');
    return best;
  }

  private fairCycle(
    start: Int32Array,
    entrance: StarvingNode,
    starvation: Starvation,
    shorterThan: number,
  ): StepAction[] | null {
    const { concrete } = this;
    const component = starvation.componentOf(entrance.id, entrance.site);
    const starving = this.locate(start).names.indexOf(entrance.site);
    this.successorsOf(start);
    const queue: CycleNode[] = [
      { state: start, owed: [...concrete.owed.subarray(0, concrete.owedCount)], previous: null, length: 0 },
    ];
    const goal = `${start.join()};`;
    const seen = new Set<string>();
    for (const node of queue) {
      if (node.length + 1 >= shorterThan) break;
      this.search.pollSometimes('tracing a cycle');
      for (const successor of this.successorsOf(node.state)) {
        const state = concrete.successor(successor);
        const owed = node.owed.filter((action) => action !== concrete.actions[successor]);
        const key = `${state.join()};${owed.join()}`;
        if (seen.has(key)) continue;
        seen.add(key);
        if (!starvation.isNode(state, 0, starving) || !starvation.touches(component, this.locate(state).id)) continue;
        queue.push({ state, owed, previous: { node, step: this.stepOf(successor) }, length: node.length + 1 });
        if (key === goal) return stepsTo(queue.at(-1)!);
      }
    }
    return null;
  }

  private stepOf(successor: number): StepAction {
    const { concrete } = this;
    const { algorithm, messages: wire } = this.search.system;
    const action = concrete.actions[successor];
    const via = concrete.picks[successor] === NIL ? null : concrete.picks[successor];
    if (action < 0) return { kind: isRequest(action) ? 'request' : 'release', site: actorOf(action), via };
    const content = (message: number): number =>
      wire.pack(0, wire.to(message), wire.type(message), wire.first(message), wire.second(message));
    const hasRival = concrete.owed
      .subarray(0, concrete.owedCount)
      .some((other) => other >= 0 && other !== action && content(other) === content(action));
    const { name, parameters } = algorithm.messages[wire.type(action)];
    return {
      kind: 'deliver',
      message: name,
      parameters: [wire.first(action), wire.second(action)].slice(0, parameters.length),
      from: hasRival ? wire.from(action) : null,
      site: wire.to(action),
      via,
    };
  }
}

function stepsTo(last: CycleNode): StepAction[] {
  const steps: StepAction[] = [];
  for (let { previous } = last; previous; { previous } = previous.node) steps.push(previous.step);
  return steps.reverse();
}
