// From the clauses that the analysis names to those that a compiler accepts, with the same results.
import type { Clauses } from '../../../protocol/loops';
import { isConstruct, regionsAround } from '../../analysis/races/constructs';
import { refuse } from '../refusal';
import type { Site } from '../site';
import { linearItem } from './linear';
import { type Item, listable } from './listing';
import { reductionItem } from './reductions';

export type { Item } from './listing';

const ORDER = ['private', 'firstprivate', 'lastprivate', 'linear', 'reduction'];

export function variablesIn({ reduction, linear, ...lists }: Clauses): string[] {
  const copied = [...lists.private, ...lists.firstprivate, ...lists.lastprivate];
  return [...new Set([...copied, ...linear, ...reduction.map(({ variable }) => variable)])];
}

/** All that a new directive must list. */
export function itemsOf(site: Site): Item[] {
  return variablesIn(site.findings.clauses).flatMap((name) => itemsFor(site, name));
}

/** What frees the loop of one variable: nothing, if no clause does. */
export function itemsFor(site: Site, name: string): Item[] {
  const { clauses, index } = site.findings;
  if (name === index && clauses.lastprivate.includes(name)) {
    if (!site.surelyRuns)
      refuse(`\`${name}\` is read after the loop, and OpenMP would not set it if the loop had no iterations.`);
    return [{ clause: 'lastprivate', name }];
  }
  const [reduction, ...others] = clauses.reduction.filter(({ variable }) => variable === name);
  const isCopied = [clauses.private, clauses.firstprivate, clauses.lastprivate, clauses.linear].flat().includes(name);
  if (others.length > 0 || (reduction && isCopied)) refuse(`\`${name}\` would have to be in two clauses.`);
  if (reduction) return [reductionItem(site, reduction)];
  if (clauses.linear.includes(name)) return [linearItem(site, name)];
  return isCopied ? copies(site, name) : [];
}

function copies(site: Site, name: string): Item[] {
  const { clauses } = site.findings;
  const { variable, uses } = listable(site, name);
  const isLast = clauses.lastprivate.includes(name);
  // `private` would run a default constructor, which leaves a container empty.
  const hasStructure =
    variable.type.kind === 'aggregate' &&
    (site.scene.source.language === 'cpp' ||
      (site.scene.source.isFortran && uses.some(({ location }) => location.path.some(({ kind }) => kind === 'field'))));
  // With no iterations, `lastprivate` alone stores an unset copy.
  const isFirst = clauses.firstprivate.includes(name) || hasStructure || (isLast && !site.surelyRuns);
  const chosen = [...(isFirst ? ['firstprivate'] : []), ...(isLast ? ['lastprivate'] : [])];
  return (chosen.length > 0 ? chosen : ['private']).map((clause) => ({ clause, name }));
}

/** What `simd` must list. It keeps the index by itself, and has no `firstprivate`. */
export function simdItemsOf(site: Site): Item[] {
  const { index, clauses } = site.findings;
  const items = itemsOf(site).filter(({ name }) => name !== index);
  const copied = items.find(({ clause }) => clause === 'firstprivate');
  if (copied) refuse(`\`${copied.name}\` needs \`firstprivate\`, which \`simd\` does not take.`);
  // A team makes the index of a Fortran loop private only as long as the loop is sequential.
  const isInTeam = regionsAround(site.instance).some((region) =>
    isConstruct(region, 'parallel', 'teams', 'task', 'taskloop'),
  );
  if (!site.scene.source.isFortran || !isInTeam) return items;
  if (clauses.lastprivate.includes(index!)) refuse(`\`${index}\` is read after the loop.`);
  return [{ clause: 'private', name: index! }, ...items];
}

/** The clauses that list the items, as in `private(t, u)`, `reduction(+:sum)`. */
export function spell(items: Item[]): string[] {
  const groups = new Map<string, Item[]>();
  for (const item of items.toSorted((first, second) => ORDER.indexOf(first.clause) - ORDER.indexOf(second.clause))) {
    const key = [item.clause, item.operator, item.step].join();
    groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  return [...groups.values()].map((group) => {
    const [{ clause, operator, step }] = group;
    const list = group.map(({ name, section = '' }) => name + section).join(', ');
    return `${clause}(${operator ? `${operator}:` : ''}${list}${step ? `:${step}` : ''})`;
  });
}
