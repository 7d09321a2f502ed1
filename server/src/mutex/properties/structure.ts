// Says how the classic algorithm's invariants fail in a state whose visited paths are known in full.
import { NIL } from '../../protocol/trace';
import type { SitePair, Visit } from '../../protocol/trace';
import type { Breach } from './catalogue';
import { ACYCLIC, NO_REVISIT, ROOT_HAS_TOKEN, VISITED_LEAD_BACK } from './wait-graph';
import type { WaitGraph } from './wait-graph';

export interface Structure {
  graph: WaitGraph;
  visits: Map<number, Visit[]>;
  names: string[];
}

const edgesAlong = (path: number[]): SitePair[] => path.slice(1).map((site, index) => [path[index], site]);

/** By property bit. Each is called after every step until it first fails. */
export const STRUCTURE_CHECKS = new Map<number, (structure: Structure) => Breach | null>([
  [ACYCLIC, findCycle],
  [ROOT_HAS_TOKEN, findRootWithoutToken],
  [NO_REVISIT, findRevisit],
  [VISITED_LEAD_BACK, findStrayVisitor],
]);

function findCycle({ graph, names }: Structure): Breach | null {
  if (!graph.hasCycle()) return null;
  const sites = graph.cycle();
  const lap = [...sites, sites[0]];
  const message = `These sites wait in a circle: ${lap.map((site) => names[site]).join(' → ')}.`;
  return { property: 'acyclic', sites, edges: edgesAlong(lap), message };
}

function findRootWithoutToken({ graph, names }: Structure): Breach | null {
  const root = graph.rootWithoutToken();
  if (root === NIL) return null;
  const message = `${names[root]} waits for nobody, yet it has no token and none is on its way.`;
  return { property: 'root-has-token', sites: [root], edges: [], message };
}

function findRevisit({ visits, names }: Structure): Breach | null {
  for (const [requester, path] of visits) {
    // Earlier visits were judged when they were made.
    const { site } = path[path.length - 1];
    if (site !== requester && path.findIndex((visit) => visit.site === site) === path.length - 1) continue;
    const fate = site === requester ? 'has come back to it' : `has reached ${names[site]} a second time`;
    const edges = edgesAlong([requester, ...path.map((visit) => visit.site)]);
    return {
      property: 'no-revisit',
      sites: [...new Set([requester, site])],
      edges,
      message: `The request of ${names[requester]} ${fate}.`,
    };
  }
  return null;
}

function findStrayVisitor({ graph, visits, names }: Structure): Breach | null {
  for (const [requester, path] of visits)
    for (const { site, thinking } of path) {
      if (!thinking || graph.leadsTo(site, requester)) continue;
      const edges = [...graph.reachedFrom(site)].map(([to, from]): SitePair => [from, to]);
      const message = `${names[site]} handled the request of ${names[requester]} while thinking, but → does not lead from ${names[site]} to ${names[requester]}.`;
      return { property: 'visited-lead-back', sites: [site, requester], edges, message };
    }
  return null;
}
