import { and, conjuncts, type Formula } from './formula';
import type { Unknown } from './polynomial';

/**
 * Splits a conjunction into parts that share none of the linking unknowns. Conjuncts with no such unknown are in every part.
 * The formula implies each part, so it has no solution if one of them has none.
 */
export function independentParts(formula: Formula, linksOf: (conjunct: Formula) => Unknown[]): Formula[] {
  const shared: Formula[] = [];
  let groups: { links: Unknown[]; members: Formula[] }[] = [];
  for (const conjunct of conjuncts(formula)) {
    const links = linksOf(conjunct);
    if (links.length === 0) {
      shared.push(conjunct);
      continue;
    }
    const joined = groups.filter((group) => group.links.some((link) => links.includes(link)));
    groups = groups.filter((group) => !joined.includes(group));
    groups.push({
      links: [...new Set(joined.flatMap((group) => group.links).concat(links))],
      members: [...joined.flatMap(({ members }) => members), conjunct],
    });
  }
  return groups.map(({ members }) => and(...shared, ...members));
}
