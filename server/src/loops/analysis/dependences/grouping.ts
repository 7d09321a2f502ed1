import type { Condition } from '../../../protocol/loops';

/** Joins "a and b do not overlap" and "a and c do not overlap" into "a, b and c do not overlap". `pairs` keeps the detail. */
export function grouped(conditions: Condition[]): Condition[] {
  const groups = new Map<string, [string, string][]>();
  for (const pair of conditions.flatMap(({ pairs = [] }) => pairs)) {
    const joined = [...[...new Set(pair.map((name) => groups.get(name)))].flatMap((group) => group ?? []), pair];
    for (const name of joined.flat()) groups.set(name, joined);
  }
  const apart = [...new Set(groups.values())].map((pairs): Condition => {
    const names = [...new Set(pairs.flat())];
    const text = `${names.slice(0, -1).join(', ')} and ${names.at(-1)} do not overlap`;
    return { kind: 'no-overlap', text, fact: `no-overlap(${names.join(', ')})`, pairs };
  });
  return [...withoutWeakerBounds(conditions.filter(({ pairs }) => !pairs)), ...apart];
}

/** Of `n >= 1` and `n >= 3`, or of `pitch >= w - 1` and `pitch >= w`, only the second need be said. */
function withoutWeakerBounds(conditions: Condition[]): Condition[] {
  const bounds = conditions.map(({ text }) => {
    const [, sides, sign = '+', margin = '0'] = /^(.+ >= .*?)(?:(?: ([-+]) |(?<=>= )(?=\d+$))(\d+))?$/.exec(text) ?? [];
    return { sides, least: Number(sign + margin) };
  });
  return conditions.filter((_, at) => {
    const { sides, least } = bounds[at];
    return sides === undefined || !bounds.some((other) => other.sides === sides && other.least > least);
  });
}
