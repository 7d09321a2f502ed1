// What the rules are given of a scenario and its network.
import { NIL } from '../protocol/trace';
import type { Scenario } from '../scenario';
import { NO_ROUTE } from './network/network';
import type { Network } from './network/network';

/** By site, the father that the scenario gives it, or NIL. */
export function parentsOf({ sites, holders, fathers, nearestFathers }: Scenario, network: Network): number[] {
  const nearest = nearestFathers ? network.spreadFrom(holders).nearest : null;
  const parents = sites.map(
    (_, site) => fathers.get(site) ?? (nearest && nearest[site] !== NO_ROUTE ? nearest[site] : NIL),
  );
  for (const holder of holders) parents[holder] = NIL;
  return parents;
}

/** The target itself, where the site is there already or has no route. */
export function firstHop(network: Network, site: number, target: number): number {
  const hops = network.hops(site, target);
  if (hops === 1 || hops === NO_ROUTE) return target;
  return network.neighbours(site).find((other) => network.hops(other, target) === hops - 1)!;
}
