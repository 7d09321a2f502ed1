import { NIL, NONE } from '../protocol/trace';
import type { Scenario } from '../scenario/model';
import { ALGORITHMS, FATHER, HAS_TOKEN, NEXT, rowWidth } from './algorithms';
import type { SiteRows } from './algorithms';
import { NO_ROUTE } from './network/network';
import type { Network } from './network/network';

/** The sites' variables at the start. `extraSlots` are left free at the end of each row. */
export function initialRows(scenario: Scenario, network: Network, extraSlots = 0): SiteRows {
  const algorithm = ALGORITHMS[scenario.algorithm];
  const width = rowWidth(algorithm, network.size) + extraSlots;
  const slots = new Int32Array(network.size * width);
  const nearest = scenario.nearestFathers ? network.spreadFrom(scenario.holders).nearest : null;
  const usual = algorithm.adHoc ? NONE : scenario.holders[0];
  for (let site = 0; site < network.size; site++) {
    const holder = nearest?.[site] ?? NO_ROUTE;
    slots[site * width + FATHER] = scenario.fathers.get(site) ?? (holder === NO_ROUTE ? usual : holder);
    slots[site * width + NEXT] = NIL;
  }
  for (const holder of scenario.holders) {
    slots[holder * width + FATHER] = NIL;
    slots[holder * width + HAS_TOKEN] = 1;
  }
  return { slots, width };
}
