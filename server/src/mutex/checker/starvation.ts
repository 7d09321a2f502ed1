// Looks for fair cycles on which a site stays hungry.
//
// A node is a state and a site that is hungry in it; an edge is a step that leaves that site hungry, under whatever
// name symmetry gives it. A delivery or release stays enabled until it is taken. So a strongly connected component
// holds a fair cycle exactly when each one enabled at any single node of it is taken somewhere inside it.
//
// With bounded requests no cycle holds a request, and so no fair one holds a site that eats. All hungry sites then
// starve together, and a node is just a state.
import { EATING, HUNGRY, NIL } from '../../protocol/trace';
import { STATUS } from '../algorithms';
import type { Search } from './search';
import { isRequest } from './stepper';
import { FIRST_ID, HEADER } from './store';
import type { Budget } from './store';

const STAGE = 'looking for starvation';

export interface StarvingNode {
  id: number;
  site: number;
}

class Stack {
  size = 0;
  items: Int32Array;

  constructor(private readonly budget: Budget) {
    this.items = budget.allocate(1024);
  }

  push(item: number): void {
    if (this.size === this.items.length) {
      const larger = this.budget.allocate(2 * this.size);
      larger.set(this.items);
      this.budget.free(this.items);
      this.items = larger;
    }
    this.items[this.size++] = item;
  }

  pop(): number {
    return this.items[--this.size];
  }
}

/** On the depth-first path: a node's id, site and number, the height of the edge stack, and whether it has a loop. */
const FRAME = 5;

export class Starvation {
  /** The nodes on fair cycles that are nearest to the start. */
  entrances: StarvingNode[] = [];
  private entranceDepth = Infinity;
  private readonly bounded: boolean;
  private readonly lanes: number;
  /** By node: 0 if unseen; Tarjan's low number while on the stack; then its component, as a negative number. */
  private readonly marks: Int32Array;
  // These two hold pairs of an id and a site.
  private readonly edges: Stack;
  private readonly members: Stack;
  private readonly frames: Stack;
  private numbered = 0;

  constructor(private readonly search: Search) {
    const { system, store, limits } = search;
    this.bounded = system.requests !== Infinity;
    this.lanes = this.bounded ? 1 : system.size;
    this.marks = limits.budget.allocate(this.nodeOf(store.end, 0) + this.lanes);
    this.edges = new Stack(limits.budget);
    this.members = new Stack(limits.budget);
    this.frames = new Stack(limits.budget);
  }

  /** Ids are at least a shortest state apart. */
  private nodeOf(id: number, site: number): number {
    return ((id / (this.search.system.codec.leastWords + HEADER)) | 0) * this.lanes + (this.bounded ? 0 : site);
  }

  componentOf(id: number, site: number): number {
    return id === NIL ? 0 : this.marks[this.nodeOf(id, site)];
  }

  /** By state alone: where a state is its own mirror image, either of two sites may stand for the other. */
  touches(component: number, id: number): boolean {
    for (let site = 0; site < this.lanes; site++) if (this.componentOf(id, site) === component) return true;
    return false;
  }

  isNode(words: Int32Array, at: number, site: number): boolean {
    const { codec, size } = this.search.system;
    if (!this.bounded) return codec.read(words, at, site * codec.width + STATUS) === HUNGRY;
    let statuses = 0;
    for (let each = 0; each < size; each++) statuses |= 1 << codec.read(words, at, each * codec.width + STATUS);
    return (statuses & ((1 << HUNGRY) | (1 << EATING))) === 1 << HUNGRY;
  }

  /** The state at the end of an edge out of the expanded state, or NIL if that step is no edge. */
  private follow(successor: number, site: number): number {
    const { stepper, store } = this.search;
    const { words, starts } = stepper;
    if (this.bounded && isRequest(stepper.actions[successor])) return NIL;
    if (!this.isNode(words, starts[successor], stepper.siteIn(successor, site))) return NIL;
    return store.find(words, starts[successor], starts[successor + 1] - starts[successor]);
  }

  run(): void {
    const { store } = this.search;
    for (let id = FIRST_ID; id < store.end; id = store.after(id))
      for (let site = 0; site < this.lanes; site++)
        if (this.marks[this.nodeOf(id, site)] === 0 && this.isNode(store.chunkOf(id), store.offsetOf(id), site))
          this.explore(id, site);
  }

  private explore(rootId: number, rootSite: number): void {
    const { marks, edges, frames } = this;
    this.enter(rootId, rootSite);
    while (frames.size > 0) {
      const top = frames.size - FRAME;
      const node = this.nodeOf(frames.items[top], frames.items[top + 1]);
      if (edges.size === frames.items[top + 3]) {
        frames.size = top;
        if (marks[node] === frames.items[top + 2]) this.closeComponent(node, frames.items[top + 4] === 1);
        continue;
      }
      // An edge stays on the stack while its target is explored, and is then looked at again.
      const id = edges.items[edges.size - 2];
      const site = edges.items[edges.size - 1];
      const target = this.nodeOf(id, site);
      if (marks[target] === 0) this.enter(id, site);
      else {
        edges.size -= 2;
        if (target === node) frames.items[top + 4] = 1;
        if (marks[target] > 0 && marks[target] < marks[node]) marks[node] = marks[target];
      }
    }
  }

  private enter(id: number, site: number): void {
    const { search, edges, frames, members } = this;
    search.pollSometimes(STAGE);
    this.marks[this.nodeOf(id, site)] = ++this.numbered;
    members.push(id);
    members.push(site);
    frames.push(id);
    frames.push(site);
    frames.push(this.numbered);
    frames.push(edges.size);
    frames.push(0);
    search.expand(id);
    for (let successor = 0; successor < search.stepper.count; successor++) {
      const target = this.follow(successor, site);
      if (target === NIL) continue;
      edges.push(target);
      edges.push(search.stepper.siteIn(successor, site));
    }
  }

  private closeComponent(root: number, hasLoop: boolean): void {
    const { members, marks } = this;
    const component = -marks[root];
    const end = members.size;
    for (let node = NIL; node !== root; marks[node] = component) {
      const site = members.pop();
      node = this.nodeOf(members.pop(), site);
    }
    if (end - members.size === 2 && !hasLoop) return;
    const [id, site] = members.items.subarray(members.size);
    if (!this.isFair(id, site)) return;
    for (let at = members.size; at < end; at += 2) this.noteEntrance(members.items[at], members.items[at + 1]);
  }

  private noteEntrance(id: number, site: number): void {
    const depth = this.search.depthOf(id);
    if (depth < this.entranceDepth) [this.entrances, this.entranceDepth] = [[], depth];
    if (depth === this.entranceDepth) this.entrances.push({ id, site });
  }

  private isFair(id: number, site: number): boolean {
    const { stepper } = this.search;
    this.search.expand(id);
    return stepper.owed.slice(0, stepper.owedCount).every((action) => this.isTakenInside(id, site, action));
  }

  /** Follows one enabled action, through its changes of name, until some edge of the component takes it. */
  private isTakenInside(firstId: number, firstSite: number, firstAction: number): boolean {
    const { search } = this;
    const { stepper } = search;
    const component = this.componentOf(firstId, firstSite);
    const seen = new Map<number, Set<number>>();
    const queue = [firstId, firstSite, firstAction];
    for (let head = 0; head < queue.length; head += 3) {
      const [id, site, action] = [queue[head], queue[head + 1], queue[head + 2]];
      search.pollSometimes(STAGE);
      search.expand(id);
      for (let successor = 0; successor < stepper.count; successor++) {
        const target = this.follow(successor, site);
        const nextSite = stepper.siteIn(successor, site);
        if (this.componentOf(target, nextSite) !== component) continue;
        if (stepper.actions[successor] === action) return true;
        const nextAction = stepper.actionIn(successor, action);
        const nodes = seen.get(nextAction) ?? new Set<number>();
        const known = nodes.size;
        seen.set(nextAction, nodes.add(this.nodeOf(target, nextSite)));
        if (nodes.size > known) queue.push(target, nextSite, nextAction);
      }
    }
    return false;
  }
}
