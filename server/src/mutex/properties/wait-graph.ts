// The relation →, "waits for", on which the classic algorithm's invariants rest. One instance is reused for every state.
import { NIL, THINKING } from '../../protocol/trace';
import { FATHER, HAS_TOKEN, NEXT, REQUEST, STATUS, TOKEN } from '../algorithms';
import type { SiteRows } from '../algorithms';

// As bits, by position in PROPERTY_NAMES.
export const ACYCLIC = 16;
export const ROOT_HAS_TOKEN = 32;
export const NO_REVISIT = 64;
export const VISITED_LEAD_BACK = 128;

/** Call `load`, then `addMessage` for all that is in flight, then `finish`, and then ask. */
export class WaitGraph {
  // The edges out of a site form a linked list.
  private readonly firstEdge: Int32Array;
  private readonly nextEdge: number[] = [];
  private readonly target: number[] = [];
  private edges = 0;
  private branches = false;
  private readonly tokenBound: Uint8Array;
  private readonly waiters: Int32Array;
  /** The first `sorted` entries list each site before those it waits for. Sites on or behind a cycle are missing. */
  private readonly order: Int32Array;
  private sorted = 0;
  // In a forest, the sites that lead to s are numbered from rank[s] + 1 to rank[s] + weight[s] - 1.
  private readonly weight: Int32Array;
  private readonly rank: Int32Array;

  constructor(
    private readonly size: number,
    private readonly rows: SiteRows,
  ) {
    const column = (): Int32Array => new Int32Array(size);
    this.firstEdge = column();
    this.waiters = column();
    this.order = column();
    this.weight = column();
    this.rank = column();
    this.tokenBound = new Uint8Array(size);
  }

  load(): void {
    const { slots, width } = this.rows;
    this.edges = 0;
    this.branches = false;
    for (let site = 0; site < this.size; site++) {
      this.firstEdge[site] = NIL;
      this.waiters[site] = 0;
      this.weight[site] = 1;
      this.tokenBound[site] = slots[site * width + HAS_TOKEN];
    }
    for (let site = 0, row = 0; site < this.size; site++, row += width) {
      if (slots[row + STATUS] === THINKING && slots[row + FATHER] >= 0) this.addEdge(site, slots[row + FATHER]);
      if (slots[row + NEXT] >= 0) this.addEdge(slots[row + NEXT], site);
    }
  }

  addMessage(type: number, to: number, first: number): void {
    if (type === REQUEST) this.addEdge(first, to);
    else if (type === TOKEN) this.tokenBound[to] = 1;
  }

  private addEdge(from: number, to: number): void {
    if (this.firstEdge[from] !== NIL) this.branches = true;
    this.nextEdge[this.edges] = this.firstEdge[from];
    this.target[this.edges] = to;
    this.firstEdge[from] = this.edges++;
    this.waiters[to]++;
  }

  finish(): void {
    const { order, waiters, weight } = this;
    let sorted = 0;
    for (let site = 0; site < this.size; site++) if (waiters[site] === 0) order[sorted++] = site;
    for (let head = 0; head < sorted; head++) {
      const site = order[head];
      for (let edge = this.firstEdge[site]; edge !== NIL; edge = this.nextEdge[edge]) {
        const target = this.target[edge];
        this.rank[site] = weight[target];
        weight[target] += weight[site];
        if (--waiters[target] === 0) order[sorted++] = target;
      }
    }
    this.sorted = sorted;
    if (this.isForest()) this.numberForest();
  }

  /** Turns ranks within the parent's tree into ranks overall, parents first. */
  private numberForest(): void {
    for (let position = this.size - 1, taken = 0; position >= 0; position--) {
      const site = this.order[position];
      const edge = this.firstEdge[site];
      if (edge !== NIL) this.rank[site] += this.rank[this.target[edge]];
      else {
        this.rank[site] = taken;
        taken += this.weight[site];
      }
    }
  }

  private isForest(): boolean {
    return !this.branches && !this.hasCycle();
  }

  hasCycle(): boolean {
    return this.sorted < this.size;
  }

  /** NIL if there is none. */
  rootWithoutToken(): number {
    for (let site = 0; site < this.size; site++)
      if (this.firstEdge[site] === NIL && !this.tokenBound[site]) return site;
    return NIL;
  }

  /** Whether from →⁺ to. */
  leadsTo(from: number, to: number): boolean {
    if (!this.isForest()) return this.reachedFrom(from).has(to);
    return this.rank[from] > this.rank[to] && this.rank[from] < this.rank[to] + this.weight[to];
  }

  /** Each site that `start` leads to, with the site before it on a shortest way there. */
  reachedFrom(start: number): Map<number, number> {
    const before = new Map<number, number>();
    const queue = [start];
    for (const site of queue)
      for (let edge = this.firstEdge[site]; edge !== NIL; edge = this.nextEdge[edge]) {
        if (before.has(this.target[edge])) continue;
        before.set(this.target[edge], site);
        queue.push(this.target[edge]);
      }
    return before;
  }

  /** The sites around one cycle, in order; empty if there is none. */
  cycle(): number[] {
    for (let start = 0; start < this.size; start++) {
      const before = this.waiters[start] > 0 ? this.reachedFrom(start) : null;
      if (!before?.has(start)) continue;
      const cycle: number[] = [];
      for (let site = before.get(start)!; site !== start; site = before.get(site)!) cycle.push(site);
      return [start, ...cycle.reverse()];
    }
    return [];
  }
}
