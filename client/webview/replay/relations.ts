// Chains of sites. A mutated algorithm can close any of them into a cycle.
import type { WaitEdge } from '../../../server/src/trace';

/** The sites that successors link, as queues, each from its head. A queue that loops ends on the site that it repeats. */
export function linkedQueues(sites: { successor: number; hasToken: boolean }[]): number[][] {
  const queued = new Set(sites.map(({ successor }) => successor));
  const members = [...sites.keys()].filter((site) => sites[site].hasToken || sites[site].successor >= 0);
  const rank = (site: number): number => (sites[site].hasToken ? 0 : queued.has(site) ? 2 : 1);
  const seen = new Set<number>();
  const queues: number[][] = [];
  for (const head of members.sort((a, b) => rank(a) - rank(b))) {
    if (seen.has(head)) continue;
    const queue: number[] = [];
    for (let site = head; site >= 0; site = sites[site].successor) {
      queue.push(site);
      if (seen.has(site)) break;
      seen.add(site);
    }
    queues.push(queue);
  }
  return queues;
}

/** The edges of the relation from `site` up to a root, or once round a cycle. */
export function waitChain(edges: WaitEdge[], site: number): WaitEdge[] {
  const outgoing = new Map(edges.map((edge) => [edge.from, edge]));
  const chain: WaitEdge[] = [];
  for (let edge = outgoing.get(site); edge; edge = outgoing.get(edge.to)) {
    chain.push(edge);
    outgoing.delete(edge.from);
  }
  return chain;
}
