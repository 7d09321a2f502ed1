// Breadth-first search, so that the first state to break a property is a nearest one.
import { NIL } from '../../protocol/trace';
import { plural, RULE_FAULT } from '../../rules';
import type { Monitor } from '../monitor';
import { SearchStopped } from './budget';
import type { Budget } from './budget';
import type { LocalSteps } from './local-steps';
import { State, StateList } from './state';
import { Census } from './step-table';
import { Stepper } from './stepper';
import { BATCH, Store } from './store';
import type { Symmetry } from './symmetry';
import type { System } from './system';

const STATES_BETWEEN_POLLS = 256;
const BATCHES_BETWEEN_POLLS = 8;
/** Once a run has been left out nothing can be proved, and the search goes on only to look for violations. */
const STATES_AFTER_OVERFLOW = 1_000_000;

/** The properties that need only counts, by bit. For progress, a count shows only a state with no way on. */
const COUNTED = ['mutual-exclusion', 'token-count', 'deadlock', 'progress', RULE_FAULT];

export interface SearchLimits {
  maxStates: number | undefined;
  budget: Budget;
  monitor: Monitor;
}

export class Search {
  readonly store: Store;
  readonly stepper: Stepper;
  transitions = 0;
  /** By property, the first state that breaks it. For a fault in a rule, the state before. */
  readonly witnesses = new Map<string, number>();
  /** By depth, the id at which the states of that depth end. */
  private readonly layerEnds: number[] = [];
  /** For each batch, the first state that it visited, and the id of the first that it could find. */
  private readonly batches: [visited: number, found: number][] = [];
  // The properties that no state has broken yet.
  private unbroken: number;
  private countedBits: number;
  private invariants: number[];
  private readonly mayEat: number;
  private polls = 0;
  private readonly single = new StateList();
  private readonly roomy = new State();

  constructor(
    readonly system: System,
    readonly local: LocalSteps,
    readonly symmetry: Symmetry | null,
    readonly limits: SearchLimits,
  ) {
    const { properties, program, scenario } = system;
    this.unbroken = properties.length;
    this.countedBits = COUNTED.reduce(
      (bits, name, bit) => (name === RULE_FAULT || properties.includes(name) ? bits | (1 << bit) : bits),
      0,
    );
    this.invariants = [...program.properties.keys()].filter((index) => program.properties[index].kind === 'invariant');
    this.mayEat = program.tokenHeld ? scenario.holders.length : 1;
    this.store = new Store(limits.budget);
    this.stepper = new Stepper(system, local, symmetry);
  }

  /** Ends when every state has been seen or every property broken. Otherwise it throws SearchStopped. */
  run(): void {
    const { store } = this;
    store.addAll({ successors: this.packed(this.local.initial), sleepers: Int32Array.of(0) }, 0, 1);
    for (let id = 0; id < store.count && this.unbroken > 0;) {
      const layerEnd = store.count;
      this.layerEnds.push(layerEnd);
      while (id < layerEnd && this.unbroken > 0) {
        id = this.visitBatch(id, layerEnd);
        if (++this.polls % BATCHES_BETWEEN_POLLS === 0) this.poll(`depth ${this.layerEnds.length}`);
      }
    }
  }

  private packed(state: State): StateList {
    this.single.count = 0;
    this.single.push(this.symmetry?.reduce(state) ?? this.roomy.set(state));
    return this.single;
  }

  /** The stored state that stands for a concrete one (NIL if none does), and what the sites are called there. */
  locate(state: State): { id: number; names: Uint8Array } {
    return {
      id: this.store.find(this.packed(state), 0),
      names: Uint8Array.from(this.symmetry?.names ?? this.system.scenario.sites.keys()),
    };
  }

  /** Returns the first state that it did not visit. */
  private visitBatch(first: number, end: number): number {
    const { store, stepper } = this;
    let id = first;
    stepper.successors.count = 0;
    for (let left = BATCH; left > 0 && stepper.count < BATCH && id < end && this.unbroken > 0; left--, id++) {
      this.load(id);
      this.transitions += stepper.appendSuccessors(id, store.sleepersOf(id));
      const failures = this.countedFailures() & this.countedBits;
      if (failures !== 0) this.recordCounted(failures, id);
      if (this.invariants.length > 0) this.checkInvariants(id);
    }
    const most = this.limits.maxStates ?? (stepper.overflow ? STATES_AFTER_OVERFLOW : 2 ** 31 - 1);
    this.batches.push([first, store.count]);
    if (!store.addAll(stepper, id - 1, most))
      throw new SearchStopped(`it reached its limit of ${plural(most, 'state')}`);
    return id;
  }

  private countedFailures(): number {
    const { census, owedCount, fault } = this.stepper;
    const hungry = (census >> Census.hungry) & 63;
    const eating = (census >> Census.eating) & 63;
    const tokens = census >> Census.tokens;
    const { mayEat } = this;
    return (
      (eating > mayEat ? 1 : 0) |
      (tokens !== mayEat ? 2 : 0) |
      (owedCount === 0 && hungry > 0 ? 4 | 8 : 0) |
      (fault === null ? 0 : 16)
    );
  }

  private recordCounted(failures: number, id: number): void {
    this.countedBits &= ~failures;
    COUNTED.forEach((name, bit) => (failures >> bit) & 1 && this.record(name, id));
  }

  private checkInvariants(id: number): void {
    const machine = this.local.observe(this.stepper.state);
    for (const index of this.invariants) {
      if (machine.holds(index)) continue;
      this.record(machine.program.properties[index].name, id);
      this.invariants = this.invariants.filter((other) => other !== index);
    }
  }

  private record(property: string, id: number): void {
    this.witnesses.set(property, id);
    if (property !== RULE_FAULT) this.unbroken--;
  }

  load(id: number): State {
    return this.store.load(id, this.stepper.state);
  }

  expand(id: number): void {
    this.load(id);
    this.stepper.expand();
  }

  /** Where a successor of the expanded state is stored. */
  idOf(successor: number): number {
    return this.store.find(this.stepper.successors, successor);
  }

  /** The state from which it was first reached, or NIL. To find it again is cheaper than to keep it for every state. */
  parentOf(id: number): number {
    if (id === 0) return NIL;
    for (let [parent] = this.batches.findLast(([, found]) => found <= id)!; ; parent++) {
      this.expand(parent);
      for (let successor = 0; successor < this.stepper.count; successor++)
        if (this.idOf(successor) === id) return parent;
    }
  }

  private poll(stage: string): void {
    const { count } = this.store;
    if (!this.limits.monitor(count, null, `${plural(count, 'state')}, ${stage}`))
      throw new SearchStopped('it was asked to');
  }

  /** For the stages after the search, which call it for each state. */
  pollSometimes(stage: string): void {
    if (++this.polls % STATES_BETWEEN_POLLS === 0) this.poll(stage);
  }

  depthOf(id: number): number {
    return this.layerEnds.findIndex((end) => id < end);
  }
}
