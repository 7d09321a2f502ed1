import type { Condition } from '../../../protocol/loops';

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
    const text = `${names.slice(0, -1).join(', ')} and ${names.at(-1)} do not overlap`;
    return { kind: 'no-overlap', text, fact: `no-overlap(${names.join(', ')})`, pairs: own };
  });
  return [...withoutWeakerBounds(conditions.filter(({ pairs }) => !pairs)), ...apart];
}

/** Of `n >= 1` and `n >= 3`, or of `pitch >= w - 1` and `pitch >= w`, only the second need be said. */
function withoutWeakerBounds(conditions: Condition[]): Condition[] {
  const bounds = conditions.map(({ text }) => {
    const [, sides, sign = '+', margin = '0'] =
      /^(.+ >= .*?)(?:(?: ([-+]) |(?<=>= )(?=-?\d+$))(-?\d+))?$/.exec(text) ?? [];
    return { sides, least: Number(margin) * (sign === '-' ? -1 : 1) };
  });
  return conditions.filter((_, at) => {
    const { sides, least } = bounds[at];
    return sides === undefined || !bounds.some((other) => other.sides === sides && other.least > least);
  });
}
