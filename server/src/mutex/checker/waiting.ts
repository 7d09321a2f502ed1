// The part of the state graph in which a promise is outstanding: a site is hungry, or P has held and Q has not since.
//
// A node is a state and a site that waits in it. An edge is a step after which that site still waits, under whatever
// name symmetry gives it. Where it does not matter which site waits, a state has one node, for site 0.
import { EATING, HUNGRY, NIL } from '../../protocol/trace';
import { Stack } from './budget';
import type { Search } from './search';
import type { State } from './state';

export const STAGE = 'looking for starvation';
const UNREACHED = -1;

export interface WaitingNode {
  id: number;
  site: number;
}

export abstract class Waiting {
  readonly nodes: number;

  /** `lanes` is the number of nodes that a state has. */
  constructor(
    protected readonly search: Search,
    readonly lanes: number,
  ) {
    this.nodes = search.store.count * lanes;
  }

  nodeOf(id: number, site: number): number {
    return id * this.lanes + site;
  }

  /** What the waiting site is called in a successor of the expanded state. */
  siteIn(successor: number, site: number): number {
    return this.lanes === 1 ? 0 : this.search.stepper.siteIn(successor, site);
  }

  /** Whether a site that was waiting would still be, in this state. */
  abstract goesOn(state: State, site: number): boolean;
  abstract includes(id: number, site: number): boolean;
  /** The steps of a shortest run that ends in this node. */
  abstract distanceTo(id: number, site: number): number;
  /** The end of that run, from a state that is reached by a shortest way. */
  abstract wayTo(node: WaitingNode): WaitingNode[];

  protected forEachNode(visit: (state: State, id: number, site: number) => void): void {
    const { search } = this;
    for (let id = 0; id < search.store.count; id++) {
      search.pollSometimes(STAGE);
      const state = search.load(id);
      for (let site = 0; site < this.lanes; site++) visit(state, id, site);
    }
  }
}

/**
 * For `progress`. With bounded requests no cycle holds a request, and so no fair one holds a site that eats.
 * All hungry sites then starve together, and one lane is enough.
 */
export class Hunger extends Waiting {
  private readonly members: Int32Array;

  constructor(search: Search) {
    super(search, search.system.requests === Infinity ? search.system.size : 1);
    this.members = search.limits.budget.allocate((this.nodes >> 5) + 1);
    this.forEachNode((state, id, site) => {
      const node = this.nodeOf(id, site);
      if (this.goesOn(state, site)) this.members[node >> 5] |= 1 << node;
    });
  }

  goesOn(state: State, site: number): boolean {
    const { system, local } = this.search;
    const { siteStates } = local.parts;
    const crashed = local.parts.crashedIn(state);
    if (system.requests === Infinity)
      return siteStates[site][state.codes[site]].status === HUNGRY && !((crashed >> site) & 1);
    let statuses = 0;
    for (let each = 0; each < system.size; each++)
      if (!((crashed >> each) & 1)) statuses |= 1 << siteStates[each][state.codes[each]].status;
    return (statuses & ((1 << HUNGRY) | (1 << EATING))) === 1 << HUNGRY;
  }

  includes(id: number, site: number): boolean {
    const node = this.nodeOf(id, site);
    return ((this.members[node >> 5] >> node) & 1) === 1;
  }

  distanceTo(id: number): number {
    return this.search.depthOf(id);
  }

  wayTo(node: WaitingNode): WaitingNode[] {
    return [node];
  }
}

/** For `P leads to Q`: the nodes where P holds and Q does not, and all that follows them before Q. */
export class LeadsTo extends Waiting {
  /** By node: one more than its distance; 0 if Q holds there; UNREACHED if it does not, but nothing is outstanding. */
  private readonly distances: Int32Array;
  /** Triples of an id, a site, and where in this list the node before it is. Nearer nodes come first. */
  private readonly queue: Stack;

  constructor(
    search: Search,
    private readonly property: number,
  ) {
    const { system, limits, local } = search;
    super(search, system.program.properties[property].site ? system.size : 1);
    this.distances = limits.budget.allocate(this.nodes);
    this.queue = new Stack(limits.budget);
    const starts = new Stack(limits.budget);
    this.forEachNode((state, id, site) => {
      if (!this.goesOn(state, site)) return;
      this.distances[this.nodeOf(id, site)] = UNREACHED;
      if (!local.machine.condition(property, site)) return;
      starts.push(id);
      starts.push(site);
    });
    this.spread(starts);
    limits.budget.free(starts.items);
  }

  /** Breadth first, with each start joining at its own depth. */
  private spread(starts: Stack): void {
    const { search, queue } = this;
    for (let distance = 0, start = 0, head = 0; start < starts.size || head < queue.size; distance++) {
      for (; start < starts.size && search.depthOf(starts.items[start]) === distance; start += 2)
        this.reach(starts.items[start], starts.items[start + 1], NIL, distance);
      for (const end = queue.size; head < end; head += 3) {
        search.pollSometimes(STAGE);
        search.expand(queue.items[head]);
        for (let successor = 0; successor < search.stepper.count; successor++)
          this.reach(search.idOf(successor), this.siteIn(successor, queue.items[head + 1]), head, distance + 1);
      }
    }
  }

  private reach(id: number, site: number, before: number, distance: number): void {
    const node = this.nodeOf(id, site);
    if (this.distances[node] !== UNREACHED) return;
    this.distances[node] = distance + 1;
    for (const item of [id, site, before]) this.queue.push(item);
  }

  goesOn(state: State, site: number): boolean {
    return !this.search.local.observe(state).goal(this.property, site);
  }

  includes(id: number, site: number): boolean {
    return this.distances[this.nodeOf(id, site)] > 0;
  }

  distanceTo(id: number, site: number): number {
    return this.distances[this.nodeOf(id, site)] - 1;
  }

  wayTo({ id, site }: WaitingNode): WaitingNode[] {
    const { items } = this.queue;
    const way: WaitingNode[] = [];
    let at = 0;
    while (items[at] !== id || items[at + 1] !== site) at += 3;
    for (; at !== NIL; at = items[at + 2]) way.push({ id: items[at], site: items[at + 1] });
    return way.reverse();
  }
}
