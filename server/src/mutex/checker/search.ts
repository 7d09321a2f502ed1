// Breadth-first search, so that the first state to break a property is a nearest one.
import { NIL } from '../../protocol/trace';
import { formatCount } from '../../scenario/limits';
import type { Monitor } from '../monitor';
import { bitOf } from '../properties/catalogue';
import { ACYCLIC, NO_REVISIT, ROOT_HAS_TOKEN, VISITED_LEAD_BACK, WaitGraph } from '../properties/wait-graph';
import { Stepper } from './stepper';
import { BATCH, FIRST_ID, SearchStopped, Store } from './store';
import type { Budget } from './store';
import { lowestMember } from './symmetry';
import type { Symmetry } from './symmetry';
import type { System } from './system';

export const PROGRESS = bitOf('progress');

const STATES_BETWEEN_POLLS = 256;
const BATCHES_BETWEEN_POLLS = 8;
/** Once a channel has overflowed nothing can be proved, and the search goes on only to look for violations. */
const STATES_AFTER_CAP = 1_000_000;

export interface SearchLimits {
  maxStates: number | undefined;
  budget: Budget;
  monitor: Monitor;
}

export class Search {
  readonly store: Store;
  readonly stepper: Stepper;
  transitions = 0;
  /** By property bit, the first state that breaks it. For progress, that is a state with no way on. */
  readonly witnesses = new Map<number, number>();
  /** The bits of the properties that no state has broken yet. */
  open: number;
  /** By depth, the id at which the states of that depth end. */
  private readonly layerEnds: number[] = [];
  private readonly graph: WaitGraph;
  private polls = 0;

  constructor(
    readonly system: System,
    properties: number,
    symmetry: Symmetry | null,
    readonly limits: SearchLimits,
  ) {
    this.open = properties;
    this.store = new Store(system.codec, limits.budget);
    this.stepper = new Stepper(system, symmetry);
    this.graph = new WaitGraph(system.size, this.stepper.rows);
  }

  /** Ends when every state has been seen or every property broken. Otherwise it throws SearchStopped. */
  run(): void {
    const { store, stepper } = this;
    const { words } = stepper.packed();
    const [starts, parents, sleepers] = [Int32Array.of(0, words.length), Int32Array.of(NIL), Int32Array.of(0)];
    store.addAll({ count: 1, words, starts, parents, sleepers }, 1);
    for (let id = FIRST_ID; id < store.end && this.open !== 0;) {
      const layerEnd = store.end;
      this.layerEnds.push(layerEnd);
      while (id < layerEnd && this.open !== 0) {
        id = this.visitBatch(id, layerEnd);
        if (++this.polls % BATCHES_BETWEEN_POLLS === 0) this.poll(`depth ${this.layerEnds.length}`);
      }
    }
  }

  /** Returns the first state that it did not visit. */
  private visitBatch(first: number, end: number): number {
    const { store, stepper } = this;
    let id = first;
    stepper.count = 0;
    for (let left = BATCH; left > 0 && stepper.count < BATCH && id < end; left--, id = store.after(id)) {
      stepper.load(store.chunkOf(id), store.offsetOf(id));
      this.transitions += stepper.appendSuccessors(id, store.sleepersOf(id));
      const failures = this.failures() & this.open;
      if (failures !== 0 && !this.recordFailures(failures, id)) break;
    }
    const most = this.limits.maxStates ?? (stepper.capped ? STATES_AFTER_CAP : 2 ** 31 - 1);
    if (!store.addAll(stepper, most)) throw new SearchStopped(`it reached its limit of ${formatCount(most)} states`);
    return id;
  }

  /** False if no property is left open. */
  private recordFailures(failures: number, id: number): boolean {
    for (let rest = failures; rest !== 0; rest &= rest - 1) this.witnesses.set(rest & -rest, id);
    this.open &= ~failures;
    return this.open !== 0;
  }

  expand(id: number): void {
    this.stepper.load(this.store.chunkOf(id), this.store.offsetOf(id));
    this.stepper.expand();
  }

  private poll(stage: string): void {
    const { count } = this.store;
    if (!this.limits.monitor(count, null, `${formatCount(count)} states, ${stage}`))
      throw new SearchStopped('it was asked to');
  }

  /** For the stages after the search, which call it for each state. */
  pollSometimes(stage: string): void {
    if (++this.polls % STATES_BETWEEN_POLLS === 0) this.poll(stage);
  }

  depthOf(id: number): number {
    return this.layerEnds.findIndex((end) => id < end);
  }

  /** The bits of the properties that the expanded state breaks. */
  private failures(): number {
    const { census, owedCount } = this.stepper;
    const standstill = census.hungry > 0 && owedCount === 0 ? PROGRESS : 0;
    return census.failures() | standstill | (this.open >= ACYCLIC ? this.structuralFailures() : 0);
  }

  private structuralFailures(): number {
    const { graph, stepper } = this;
    const { size, visited, thinkingVisitors, messages: wire } = this.system;
    const { slots, width } = stepper.rows;
    graph.load();
    for (let index = 0; index < stepper.messageCount; index++) {
      const message = stepper.messages[index];
      graph.addMessage(wire.type(message), wire.to(message), wire.first(message));
    }
    graph.finish();
    let failures = (graph.hasCycle() ? ACYCLIC : 0) | (graph.rootWithoutToken() === NIL ? 0 : ROOT_HAS_TOKEN);
    for (let site = 0; site < size; site++) {
      if (this.open & NO_REVISIT && (slots[site * width + visited] >> site) & 1) failures |= NO_REVISIT;
      if (this.open & VISITED_LEAD_BACK)
        for (let rest = slots[site * width + thinkingVisitors]; rest !== 0; rest &= rest - 1)
          if (!graph.leadsTo(lowestMember(rest), site)) failures |= VISITED_LEAD_BACK;
    }
    return failures;
  }
}
