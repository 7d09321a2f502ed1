// A relation on sites, in one state. One instance is reused for every state.
import { NIL } from '../../protocol/trace';
import type { SitePair } from '../../protocol/trace';
import { sameValue } from '../values';

/** Call `clear`, then `add` for each edge, and then ask. */
export class SiteGraph {
  // The edges out of a site form a linked list.
  private readonly firstEdge: Int32Array;
  private readonly nextEdge: number[] = [];
  private readonly target: number[] = [];
  private edgeCount = 0;
  private branches = false;
  private readonly inDegree: Int32Array;
  /** The first `sorted` entries list each site before those it leads to. Sites on or behind a cycle are missing. */
  private readonly order: Int32Array;
  /** NIL until a question needs the order. */
  private sorted = NIL;
  // In a forest, the sites that lead to s are numbered from rank[s] + 1 to rank[s] + weight[s] - 1.
  private readonly weight: Int32Array;
  private readonly rank: Int32Array;

  constructor(private readonly size: number) {
    const column = (): Int32Array => new Int32Array(size);
    this.firstEdge = column();
    this.inDegree = column();
    this.order = column();
    this.weight = column();
    this.rank = column();
  }

  clear(): void {
    this.edgeCount = 0;
    this.branches = false;
    this.sorted = NIL;
    for (let site = 0; site < this.size; site++) {
      this.firstEdge[site] = NIL;
      this.inDegree[site] = 0;
      this.weight[site] = 1;
    }
  }

  add(from: number, to: number): void {
    if (this.firstEdge[from] !== NIL) this.branches = true;
    this.nextEdge[this.edgeCount] = this.firstEdge[from];
    this.target[this.edgeCount] = to;
    this.firstEdge[from] = this.edgeCount++;
    this.inDegree[to]++;
  }

  isRoot(site: number): boolean {
    return this.firstEdge[site] === NIL;
  }

  /** As a set. */
  successors(site: number): number[] {
    const sites: number[] = [];
    for (let edge = this.firstEdge[site]; edge !== NIL; edge = this.nextEdge[edge]) sites.push(this.target[edge]);
    return sites.length > 1 ? [...new Set(sites)].sort((a, b) => a - b) : sites;
  }

  /** Whether its successors are exactly this set. */
  hasSuccessors(site: number, sites: readonly number[]): boolean {
    const edge = this.firstEdge[site];
    if (edge === NIL) return sites.length === 0;
    if (this.nextEdge[edge] === NIL) return sites.length === 1 && sites[0] === this.target[edge];
    return sameValue(this.successors(site), sites as number[]);
  }

  edges(): SitePair[] {
    return [...this.firstEdge.keys()].flatMap((from) => this.successors(from).map((to): SitePair => [from, to]));
  }

  private sort(): void {
    const { order, inDegree, weight } = this;
    let sorted = 0;
    for (let site = 0; site < this.size; site++) if (inDegree[site] === 0) order[sorted++] = site;
    for (let head = 0; head < sorted; head++) {
      const site = order[head];
      for (let edge = this.firstEdge[site]; edge !== NIL; edge = this.nextEdge[edge]) {
        const target = this.target[edge];
        this.rank[site] = weight[target];
        weight[target] += weight[site];
        if (--inDegree[target] === 0) order[sorted++] = target;
      }
    }
    this.sorted = sorted;
    if (!this.branches && sorted === this.size) this.numberForest();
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

  acyclic(): boolean {
    if (this.sorted === NIL) this.sort();
    return this.sorted === this.size;
  }

  /** Whether from →⁺ to. */
  reaches(from: number, to: number): boolean {
    if (!this.acyclic() || this.branches) return this.reachedFrom(from).has(to);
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
    for (let start = 0; start < this.size && !this.acyclic(); start++) {
      const before = this.inDegree[start] > 0 ? this.reachedFrom(start) : null;
      if (!before?.has(start)) continue;
      const cycle: number[] = [];
      for (let site = before.get(start)!; site !== start; site = before.get(site)!) cycle.push(site);
      return [start, ...cycle.reverse()];
    }
    return [];
  }
}
