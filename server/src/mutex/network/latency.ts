// How long a message takes along its route.
import type { Scenario } from '../../scenario';
import { Random, Sampler } from '../random';
import type { Network } from './network';
import { clusterOf } from './topology';

export class Latency {
  /** Every message between two sites takes as long as the one before, unless the route changes. */
  readonly isFixed: boolean;
  private readonly usual: Sampler;
  private readonly betweenClusters: Sampler | null;
  private readonly byLink: Map<number, Sampler>;
  private readonly isAlike: boolean;

  constructor(
    private readonly scenario: Scenario,
    private readonly network: Network,
  ) {
    const { seed, latency, linkLatencies, clusterLatency, topology } = scenario;
    const random = new Random(seed, 'latency');
    this.usual = new Sampler(latency, random);
    this.betweenClusters = topology === 'clusters' && clusterLatency ? new Sampler(clusterLatency, random) : null;
    this.byLink = new Map(linkLatencies.map((own) => [network.keyOf(...own.link), new Sampler(own.latency, random)]));
    this.isAlike = !this.betweenClusters && this.byLink.size === 0;
    this.isFixed = this.isAlike && this.usual.isFixed;
  }

  /** Null if some links differ. */
  get ofEveryHop(): Sampler | null {
    return this.isAlike ? this.usual : null;
  }

  /** In nanoseconds, with one draw for each hop. */
  draw(from: number, to: number, hops: number): number {
    return this.isAlike ? this.usual.sum(hops) : this.drawByLink([from, ...this.network.relays(from, to), to]);
  }

  private drawByLink(route: number[]): number {
    return route.slice(1).reduce((sum, site, hop) => sum + this.of(route[hop], site).draw(), 0);
  }

  private of(a: number, b: number): Sampler {
    const { network, scenario, betweenClusters } = this;
    const crosses = clusterOf(a, network.size, scenario.degree) !== clusterOf(b, network.size, scenario.degree);
    return this.byLink.get(network.keyOf(a, b)) ?? (crosses ? betweenClusters : null) ?? this.usual;
  }
}
