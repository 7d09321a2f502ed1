// Who neighbours whom, and the shortest ways between sites.
import type { SitePair } from '../../protocol/trace';

export const NO_ROUTE = -1;
const MOST_CACHED_DISTANCES = 2 ** 24;

export class Network {
  /** A crashed site is nobody's neighbour and relays nothing, but a message may still be addressed to it. */
  readonly crashed: Uint8Array;
  /** In rising order. Null when every pair is linked, but for `cut`. */
  private readonly adjacent: number[][] | null;
  private readonly cut = new Set<number>();
  private readonly distancesByTarget = new Map<number, Int32Array>();
  /** How many sites are down. */
  crashes = 0;
  /** Every site is one hop from every other. */
  private direct: boolean;

  /** `formula` gives the hops between two sites for as long as nothing changes. */
  constructor(
    readonly size: number,
    links: SitePair[] | null,
    private formula: ((from: number, to: number) => number) | null = null,
  ) {
    this.crashed = new Uint8Array(size);
    this.direct = links === null;
    const adjacent = links && Array.from({ length: size }, () => new Set<number>());
    for (const [a, b] of links ?? []) {
      adjacent![a].add(b);
      adjacent![b].add(a);
    }
    this.adjacent = adjacent && adjacent.map((sites) => [...sites].sort((a, b) => a - b));
  }

  keyOf(a: number, b: number): number {
    return Math.min(a, b) * this.size + Math.max(a, b);
  }

  linked(a: number, b: number): boolean {
    return this.adjacent ? this.adjacent[a].includes(b) : a !== b && !this.cut.has(this.keyOf(a, b));
  }

  /** Including those that have crashed. */
  linkedTo(site: number): readonly number[] {
    if (this.adjacent) return this.adjacent[site];
    return this.others(site).filter((other) => this.direct || this.linked(site, other));
  }

  neighbours(site: number): readonly number[] {
    const linked = this.linkedTo(site);
    return this.crashes === 0 ? linked : linked.filter((other) => !this.crashed[other]);
  }

  private others(site: number): number[] {
    const others: number[] = [];
    for (let other = 0; other < this.size; other++) if (other !== site) others.push(other);
    return others;
  }

  /** Null for a complete network. */
  links(): SitePair[] | null {
    return (
      this.adjacent?.flatMap((others, site) =>
        others.filter((other) => site < other).map((other): SitePair => [site, other]),
      ) ?? null
    );
  }

  /** The keys of the links missing from a complete network. */
  cutLinks(): number[] {
    return [...this.cut].sort((a, b) => a - b);
  }

  /** Adds the link, or takes it away if it is there. */
  toggleLink(a: number, b: number): void {
    if (this.adjacent) {
      this.adjacent[a] = toggled(this.adjacent[a], b);
      this.adjacent[b] = toggled(this.adjacent[b], a);
    } else if (!this.cut.delete(this.keyOf(a, b))) this.cut.add(this.keyOf(a, b));
    this.forgetRoutes();
  }

  toggleCrashed(site: number): void {
    this.crashed[site] ^= 1;
    this.crashes += this.crashed[site] ? 1 : -1;
    this.forgetRoutes();
  }

  private forgetRoutes(): void {
    this.formula = null;
    this.direct = this.adjacent === null && this.cut.size === 0;
    this.distancesByTarget.clear();
  }

  /** A message from a site to itself counts as one hop. */
  hops(from: number, to: number): number {
    return this.direct ? 1 : this.findHops(from, to);
  }

  private findHops(from: number, to: number): number {
    if (from === to) return 1;
    if (this.formula) return this.formula(from, to);
    return this.linked(from, to) ? 1 : this.distancesTo(to)[from];
  }

  /** The sites between two others, on the shortest path that prefers low numbers. */
  relays(from: number, to: number): number[] {
    const relays: number[] = [];
    for (let left = this.hops(from, to) - 1; left > 0; left--)
      relays.push(this.neighbours(relays.at(-1) ?? from).find((site) => this.hops(site, to) === left)!);
    return relays;
  }

  isConnected(): boolean {
    return !this.distancesTo(0).includes(NO_ROUTE);
  }

  private distancesTo(target: number): Int32Array {
    let distances = this.distancesByTarget.get(target);
    if (!distances) {
      if (this.distancesByTarget.size * this.size > MOST_CACHED_DISTANCES) this.distancesByTarget.clear();
      this.distancesByTarget.set(target, (distances = this.spreadFrom([target]).distances));
    }
    return distances;
  }

  /** For each site, the nearest source (the first listed, on a tie) and the hops to it; or NO_ROUTE for both. */
  spreadFrom(sources: number[]): { distances: Int32Array; nearest: Int32Array } {
    const distances = new Int32Array(this.size).fill(NO_ROUTE);
    const nearest = distances.slice();
    for (const source of sources) [distances[source], nearest[source]] = [0, source];
    const queue = [...sources];
    for (let head = 0; head < queue.length && queue.length < this.size; head++) {
      const site = queue[head];
      if (this.crashed[site] && distances[site] > 0) continue;
      for (const other of this.linkedTo(site)) {
        if (distances[other] !== NO_ROUTE) continue;
        distances[other] = distances[site] + 1;
        nearest[other] = nearest[site];
        queue.push(other);
      }
    }
    return { distances, nearest };
  }
}

function toggled(sites: number[], site: number): number[] {
  return sites.includes(site) ? sites.filter((other) => other !== site) : [...sites, site].sort((a, b) => a - b);
}
