import { Context, emptyLowered, type Environment } from '../lower/context';
import { declare } from './declarations';
import { markThreadPrivate } from '../pragmas';
import { Scope, type Definition } from './scope';
import type { Entry } from '../syntax/units';

/** Declares all that a file and its headers hold. Gives, for each entry, the functions that it defines. */
export function declareFile(env: Environment, entries: Entry[]): Definition[][] {
  const open = [env.global];
  return entries.map((entry) => {
    const scope = open[open.length - 1];
    if (entry.kind === 'open') open.push(entry.path.reduce(namespaceIn, scope));
    if (entry.kind === 'close' && open.length > 1) open.pop();
    if (entry.kind !== 'unit') return [];
    const { unit } = entry;
    const context = new Context(env, unit, scope, unit.chunk.own, '', emptyLowered());
    if (unit.tokens.length === 0) markThreadPrivate(context);
    for (const node of unit.root.children) declare(context, node);
    return context.lowered.definitions;
  });
}

function namespaceIn(parent: Scope, name: string): Scope {
  const known = parent.names.get(name);
  if (known?.kind === 'namespace') return known.scope;
  const scope = new Scope(parent, `${parent.prefix}${name}::`);
  parent.names.set(name, { kind: 'namespace', scope });
  return scope;
}
