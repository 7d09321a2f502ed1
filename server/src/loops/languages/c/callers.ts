// Which functions and static variables are used in ways that the routines do not show.
import type { Environment } from './model/context';
import type { Definition } from './model/scope';
import { declaredName } from './names/declarators';
import { childrenIn, lastPart, type Node } from './syntax/tree';
import type { Entry, Unit } from './syntax/units';

export interface Uses {
  /** See `Program.unfollowedNames`. */
  unfollowedNames: Set<string>;
  /** See `Program.addressedNames`. */
  addressedNames: string[];
  /** The ids of the internal functions that are only ever called, and only by the file's own routines. */
  closed: Set<string>;
}

/** C++ calls these where no token names them. */
const CALLED_UNNAMED = ['swap', 'begin', 'end', 'get'];

/** A name counts wherever it stands, unless a routine accounts for that very token. */
export function usesIn(env: Environment, entries: Entry[], definitions: Definition[][]): Uses {
  const unfollowedNames = new Set([...env.unfollowedNames, ...(env.cpp ? CALLED_UNNAMED : [])]);
  const addressed = new Set<string>();
  const inHeaders = new Set<string>();
  entries.forEach((entry, at) => {
    if (entry.kind !== 'unit') return;
    const read = definitions[at].flatMap(({ lowered }) => (typeof lowered === 'object' ? lowered : []));
    // An instance of a template may take another path than the template as it is written.
    const accounts = entry.unit.outline.includes('template') ? [] : read;
    for (const [name, positions] of mentionsIn(entry.unit)) {
      const rest = positions.filter((token) => !accounts.some(({ followed }) => followed.has(token)));
      const areAddresses = rest.every((token) => accounts.some((lowered) => lowered.addressed.has(token)));
      if (rest.length > 0) (areAddresses ? addressed : unfollowedNames).add(name);
      else if (!entry.unit.chunk.own) inHeaders.add(name);
    }
    for (const lowered of read) for (const name of lowered.unfollowedNames) unfollowedNames.add(name);
  });
  const addressedNames = [...addressed].filter((name) => !unfollowedNames.has(name));
  for (const name of addressedNames) unfollowedNames.add(name);
  const closed = definitions
    .flat()
    .filter(({ entity, listed }) => listed && entity.internal && !entity.template)
    .filter(({ entity: { name } }) => !unfollowedNames.has(name) && !inHeaders.has(name));
  return { unfollowedNames, addressedNames, closed: new Set(closed.map(({ entity }) => entity.id)) };
}

const mentions = new WeakMap<Unit, Map<string, number[]>>();

/** The indices of the tokens of each name, but for those that declare it or pick a data member. */
function mentionsIn(unit: Unit): Map<string, number[]> {
  const known = mentions.get(unit);
  if (known) return known;
  const declaring = new Set<number>();
  const visit = (node: Node): void => {
    if (node.type === 'ERROR') return;
    if (!node.broken && /declaration$|definition$/.test(node.type))
      for (const name of childrenIn(node, 'declarator').map(declaredName))
        if (name) declaring.add(lastPart(name).first);
    for (const each of node.children) if (each.children.length > 0) visit(each);
  };
  visit(unit.root);
  const found = new Map<string, number[]>();
  const add = (name: string, at: number): void => void (found.get(name)?.push(at) ?? found.set(name, [at]));
  unit.tokens.forEach(({ kind, text }, at, tokens) => {
    if (kind !== 'name' || declaring.has(at)) return;
    const before = tokens[at - 1]?.text;
    const isMember = (before === '.' || before === '->') && !/^[(<]$/.test(tokens[at + 1]?.text);
    if (!isMember) add(text, at);
  });
  for (const { words = [] } of [...unit.pragmas.values()].flat())
    if (words[1]?.text === 'declare') for (const { text } of words) add(text, -1);
  mentions.set(unit, found);
  return found;
}
