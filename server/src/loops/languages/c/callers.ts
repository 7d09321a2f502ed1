import type { Lowered } from './lower/context';
import type { Definition } from './names/scope';
import type { Entry, Unit } from './syntax/units';

/** The ids of the `static` functions that are only ever called, and only by code that is read. */
export function closedFunctions(entries: Entry[], definitions: Definition[][]): Set<string> {
  const candidates = new Map<string, string | undefined>();
  for (const { entity, listed } of definitions.flat()) {
    if (listed && entity.internal && !entity.template)
      candidates.set(entity.name, candidates.has(entity.name) ? undefined : entity.id);
  }
  entries.forEach((entry, at) => {
    if (entry.kind !== 'unit' || candidates.size === 0) return;
    const { unit } = entry;
    const [definition, ...others] = definitions[at];
    if (definition?.lowered && definition.lowered !== 'in progress' && others.length === 0 && definition.listed) {
      for (const name of unresolvedNames(unit, definition, definition.lowered)) candidates.delete(name);
    } else {
      const isPrototype = !definition && !unit.root.broken && !/[={]/.test(unit.outline);
      if (!isPrototype) for (const name of namesIn(unit).keys()) candidates.delete(name);
    }
  });
  return new Set([...candidates.values()].flatMap((id) => id ?? []));
}

const nameCounts = new WeakMap<Unit, Map<string, number>>();

function namesIn(unit: Unit): Map<string, number> {
  if (!nameCounts.has(unit)) {
    const counts = new Map<string, number>();
    for (const { kind, text } of unit.tokens) if (kind === 'name') counts.set(text, (counts.get(text) ?? 0) + 1);
    nameCounts.set(unit, counts);
  }
  return nameCounts.get(unit)!;
}

/** The names that a function mentions more often than it calls them. */
function unresolvedNames(unit: Unit, { entity }: Definition, { calls }: Lowered): string[] {
  const accountedFor = (name: string): number => (calls.get(name)?.size ?? 0) + Number(name === entity.name);
  return [...namesIn(unit)].filter(([name, count]) => count > accountedFor(name)).map(([name]) => name);
}
