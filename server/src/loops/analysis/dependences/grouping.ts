import type { Condition } from '../../../protocol/loops';
import { parseFact } from '../stated-facts';
import { implies } from '../written-sums';

/** Joins "a and b do not overlap" and "a and c do not overlap" into "a, b and c do not overlap". `pairs` keeps the detail. */
export function grouped(conditions: Condition[]): Condition[] {
  const pairs = conditions.flatMap(({ pairs = [] }) => pairs);
  const groupOf = new Map(pairs.flat().map((name) => [name, [name]]));
  for (const pair of pairs) {
    const [larger, smaller] = pair.map((name) => groupOf.get(name)!).sort((a, b) => b.length - a.length);
    if (larger === smaller) continue;
    larger.push(...smaller);
    for (const name of smaller) groupOf.set(name, larger);
  }
  const apart = [...new Set(groupOf.values())].map((group): Condition => {
    const own = pairs.filter(([name]) => groupOf.get(name) === group);
    const names = [...new Set(own.flat())];
    const text = `${listed(names)} do not overlap`;
    return { kind: 'no-overlap', text, fact: `no-overlap(${names.join(', ')})`, pairs: own };
  });
  return [...withoutWeakerBounds(conditions.filter(({ pairs }) => !pairs)), ...apart];
}

/** Of `n >= 1` and `n >= 3`, or of `pitch >= w - 1` and `pitch >= w`, only the second need be said. */
function withoutWeakerBounds(conditions: Condition[]): Condition[] {
  const facts = conditions.map(({ kind, fact }) => (kind === 'value' && fact ? parseFact(fact) : undefined));
  const kept = new Set(facts.keys());
  for (const [at, fact] of facts.entries()) {
    if (fact?.kind !== 'range') continue;
    const isImplied = facts.some(
      (other, which) => which !== at && kept.has(which) && other?.kind === 'range' && implies(other, fact),
    );
    if (isImplied) kept.delete(at);
  }
  return conditions.filter((_, at) => kept.has(at));
}

/** All of a loop's conditions in one clause, in which those on rows are said once. */
export function inWords(conditions: Condition[]): string {
  const onRows = conditions.filter(({ kind, pairs }) => kind === 'no-overlap' && !pairs);
  const tables = onRows.map(({ fact }) => fact!.slice('no-overlap('.length, -1));
  return conditions
    .flatMap((condition) => {
      if (tables.length < 2 || !onRows.includes(condition)) return condition.text;
      return condition === onRows[0] ? `each of ${listed(tables)} has rows that do not overlap` : [];
    })
    .join(', and ');
}

const listed = (names: string[]): string => `${names.slice(0, -1).join(', ')} and ${names.at(-1)}`;
