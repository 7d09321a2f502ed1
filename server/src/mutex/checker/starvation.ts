// Looks for fair ways to wait for ever: a node in which no step is owed, or a fair cycle.
//
// A cycle is weakly fair if each owed step is taken on it, or is somewhere not enabled. So a strongly connected
// component holds a fair cycle exactly when that is so for each step owed at any single node of it.
//
// Under `check timeouts last`, a timer that is held off again and again must still fire if it gets chance after chance.
// So a cycle is fair if it would be were no timer held off, or if no timer is ever due on it. Each takes one search.
import { NIL } from '../../protocol/trace';
import { ActionKind, kindOf } from './actions';
import { Stack } from './budget';
import type { Search } from './search';
import type { Stepper } from './stepper';
import { STAGE } from './waiting';
import type { Waiting, WaitingNode } from './waiting';

/** On the depth-first path: a node's id, site and number, the height of the edge stack, and whether it can stay as it is. */
const FRAME = 5;

export class Starvation {
  /** The nodes of fair components that are nearest to the start. */
  entrances: WaitingNode[] = [];
  private entranceDistance = Infinity;
  /** By node: 0 if unseen; Tarjan's low number while on the stack; then its component, as a negative number. */
  private readonly marks: Int32Array;
  // These two hold pairs of an id and a site.
  private readonly edges: Stack;
  private readonly members: Stack;
  private readonly frames: Stack;
  private numbered = 0;

  constructor(
    private readonly search: Search,
    readonly waiting: Waiting,
    /** Whether to look only at cycles on which no timer is due. */
    private readonly withoutTimeouts: boolean,
  ) {
    const { budget } = search.limits;
    this.marks = budget.allocate(waiting.nodes);
    this.edges = new Stack(budget);
    this.members = new Stack(budget);
    this.frames = new Stack(budget);
  }

  /** The steps that a cycle through the expanded state must take or disable. */
  owedIn({ owed, heldOff }: Stepper): number[] {
    return this.withoutTimeouts ? [...owed] : [...owed, ...heldOff];
  }

  componentOf(id: number, site: number): number {
    return id === NIL ? 0 : this.marks[this.waiting.nodeOf(id, site)];
  }

  /** By state alone: where a state is its own mirror image, either of two sites may stand for the other. */
  touches(component: number, id: number): boolean {
    for (let site = 0; site < this.waiting.lanes; site++) if (this.componentOf(id, site) === component) return true;
    return false;
  }

  /** The state at the end of an edge out of the expanded state, or NIL if that step is no edge of any cycle. */
  private follow(successor: number, site: number): number {
    const { search, waiting } = this;
    if (search.system.requests !== Infinity && kindOf(search.stepper.actions[successor]) === ActionKind.request)
      return NIL;
    if (this.withoutTimeouts && kindOf(search.stepper.owed[0]) === ActionKind.timeout) return NIL;
    const id = search.idOf(successor);
    return waiting.includes(id, waiting.siteIn(successor, site)) ? id : NIL;
  }

  run(): this {
    const { waiting } = this;
    const { store } = this.search;
    for (let id = 0; id < store.count; id++)
      for (let site = 0; site < waiting.lanes; site++)
        if (this.componentOf(id, site) === 0 && waiting.includes(id, site)) this.explore(id, site);
    return this;
  }

  private explore(rootId: number, rootSite: number): void {
    const { marks, edges, frames, waiting } = this;
    this.enter(rootId, rootSite);
    while (frames.size > 0) {
      const top = frames.size - FRAME;
      const node = waiting.nodeOf(frames.items[top], frames.items[top + 1]);
      if (edges.size === frames.items[top + 3]) {
        frames.size = top;
        if (marks[node] === frames.items[top + 2]) this.closeComponent(node, frames.items[top + 4] === 1);
        continue;
      }
      // An edge stays on the stack while its target is explored, and is then looked at again.
      const id = edges.items[edges.size - 2];
      const site = edges.items[edges.size - 1];
      const target = waiting.nodeOf(id, site);
      if (marks[target] === 0) this.enter(id, site);
      else {
        edges.size -= 2;
        if (target === node) frames.items[top + 4] = 1;
        if (marks[target] > 0 && marks[target] < marks[node]) marks[node] = marks[target];
      }
    }
  }

  private enter(id: number, site: number): void {
    const { search, edges, frames, members, waiting } = this;
    search.pollSometimes(STAGE);
    search.expand(id);
    this.marks[waiting.nodeOf(id, site)] = ++this.numbered;
    members.push(id);
    members.push(site);
    frames.push(id);
    frames.push(site);
    frames.push(this.numbered);
    frames.push(edges.size);
    frames.push(Number(search.stepper.owedCount === 0));
    for (let successor = 0; successor < search.stepper.count; successor++) {
      const target = this.follow(successor, site);
      if (target === NIL) continue;
      edges.push(target);
      edges.push(waiting.siteIn(successor, site));
    }
  }

  private closeComponent(root: number, canStay: boolean): void {
    const { members, marks } = this;
    const component = -marks[root];
    const end = members.size;
    for (let node = NIL; node !== root; marks[node] = component) {
      const site = members.pop();
      node = this.waiting.nodeOf(members.pop(), site);
    }
    if (end - members.size === 2 && !canStay) return;
    const [id, site] = members.items.subarray(members.size, members.size + 2);
    this.search.expand(id);
    if (!this.owedIn(this.search.stepper).every((action) => this.isSettledInside(id, site, action))) return;
    for (let at = members.size; at < end; at += 2) this.noteEntrance(members.items[at], members.items[at + 1]);
  }

  private noteEntrance(id: number, site: number): void {
    const distance = this.waiting.distanceTo(id, site);
    if (distance < this.entranceDistance) [this.entrances, this.entranceDistance] = [[], distance];
    if (distance === this.entranceDistance) this.entrances.push({ id, site });
  }

  /** Follows one owed action, through its changes of name, until the component takes it or disables it. */
  private isSettledInside(firstId: number, firstSite: number, firstAction: number): boolean {
    const { search, waiting } = this;
    const { stepper } = search;
    const component = this.componentOf(firstId, firstSite);
    const seen = new Map<number, Set<number>>();
    const queue = [firstId, firstSite, firstAction];
    for (let head = 0; head < queue.length; head += 3) {
      const [id, site, action] = [queue[head], queue[head + 1], queue[head + 2]];
      search.pollSometimes(STAGE);
      search.expand(id);
      if (!this.owedIn(stepper).includes(action)) return true;
      for (let successor = 0; successor < stepper.count; successor++) {
        const target = this.follow(successor, site);
        const nextSite = waiting.siteIn(successor, site);
        if (this.componentOf(target, nextSite) !== component) continue;
        if (stepper.actions[successor] === action) return true;
        const nextAction = stepper.actionIn(successor, action);
        const nodes = seen.get(nextAction) ?? new Set<number>();
        const known = nodes.size;
        seen.set(nextAction, nodes.add(waiting.nodeOf(target, nextSite)));
        if (nodes.size > known) queue.push(target, nextSite, nextAction);
      }
    }
    return false;
  }
}
