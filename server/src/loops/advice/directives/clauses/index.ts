// From the clauses that the analysis names to those that a compiler accepts, with the same results.
import { isConstruct, regionsAround } from '../../../analysis/concurrency';
import { refuse } from '../../refusal';
import type { SourceLoop } from '../../program/source-loop';
import { linearItem } from './linear';
import { type Item, listable, variablesIn } from './listing';
import { reductionItem } from './reductions';

export { type Item, variablesIn } from './listing';

const ORDER = ['private', 'firstprivate', 'lastprivate', 'linear', 'reduction'];

/** All that a new directive must list. */
export function itemsOf(loop: SourceLoop): Item[] {
  const [shared] = loop.findings.clauses.threadprivate ?? [];
  if (shared) refuse(`A function that it calls works in \`${shared}\`, which must first be made \`threadprivate\`.`);
  return variablesIn(loop.findings.clauses).flatMap((name) => itemsFor(loop, name));
}

/** What frees the loop of one variable: nothing, if no clause does. */
export function itemsFor(loop: SourceLoop, name: string): Item[] {
  const { clauses, index } = loop.findings;
  if (name === index && clauses.lastprivate.includes(name)) {
    if (!loop.surelyRuns)
      refuse(`\`${name}\` is read after the loop, and OpenMP would not set it if the loop had no iterations.`);
    return [{ clause: 'lastprivate', name }];
  }
  const [reduction, ...others] = clauses.reduction.filter(({ variable }) => variable === name);
  const isCopied = [clauses.private, clauses.firstprivate, clauses.lastprivate, clauses.linear].flat().includes(name);
  if (others.length > 0 || (reduction && isCopied)) refuse(`\`${name}\` would have to be in two clauses.`);
  if (reduction) return [reductionItem(loop, reduction)];
  if (clauses.linear.includes(name)) return [linearItem(loop, name)];
  return isCopied ? copies(loop, name) : [];
}

function copies(loop: SourceLoop, name: string): Item[] {
  const { clauses } = loop.findings;
  const { variable, uses } = listable(loop, name);
  const isLast = clauses.lastprivate.includes(name);
  const hasMembers = uses.some(({ location }) => location.path.some(({ kind }) => kind === 'field'));
  const hasStructure = variable.type.kind === 'aggregate' && loop.editor.directives.copyNeedsOriginal(hasMembers);
  // With no iterations, `lastprivate` alone stores an unset copy.
  const isFirst = clauses.firstprivate.includes(name) || hasStructure || (isLast && !loop.surelyRuns);
  const chosen = [...(isFirst ? ['firstprivate'] : []), ...(isLast ? ['lastprivate'] : [])];
  return (chosen.length > 0 ? chosen : ['private']).map((clause) => ({ clause, name }));
}

/** What `simd` must list. It keeps the index by itself, and has no `firstprivate`. */
export function simdItemsOf(loop: SourceLoop): Item[] {
  const { index, clauses } = loop.findings;
  const items = itemsOf(loop).filter(({ name }) => name !== index);
  const copied = items.find(({ clause }) => clause === 'firstprivate');
  if (copied) refuse(`\`${copied.name}\` needs \`firstprivate\`, which \`simd\` does not take.`);
  // A team makes the index of a Fortran loop private only as long as the loop is sequential.
  const isInTeam = regionsAround(loop.instance).some((region) =>
    isConstruct(region, 'parallel', 'teams', 'task', 'taskloop'),
  );
  if (!loop.routine.model.semantics.innerIndicesPrivate || !isInTeam) return items;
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
