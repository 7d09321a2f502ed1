import { Context, emptyLowered, type Environment } from '../model/context';
import { readFileDirectives } from './pragmas';
import type { Opening } from '../syntax/split';
import type { Entry } from '../syntax/units';
import { declare } from '../names/declarations';
import { declareInstantiation } from '../names/instantiations';
import { fileLocalId } from '../names/linkage';
import { Scope, type Definition } from '../model/scope';

/** Declares all that a file and its headers hold. Gives, for each entry, the functions that it defines. */
export function declareFile(env: Environment, entries: Entry[]): Definition[][] {
  const open = [env.global];
  return entries.map((entry) => {
    const scope = open[open.length - 1];
    if (entry.kind === 'open') open.push(opened(env, scope, entry));
    if (entry.kind === 'close' && open.length > 1) open.pop();
    if (entry.kind !== 'unit') return [];
    const { unit } = entry;
    const context = new Context(env, unit, scope, unit.chunk.own, '', emptyLowered());
    readFileDirectives(context);
    noteWeakNames(context);
    const isInstantiation = unit.attributes.some(({ name }) => name === 'instantiation');
    for (const node of unit.root.children) (isInstantiation ? declareInstantiation : declare)(context, node);
    env.explicitInstances.push(...context.lowered.callees);
    for (const record of context.lowered.classes) env.classes.add(record);
    return context.lowered.definitions;
  });
}

function opened({ path: file }: Environment, outer: Scope, { form, path }: Opening): Scope {
  if (form.startsWith('extern')) return outer.section(outer.prefix, form === 'extern "C"');
  if (path.length === 0) return outer.section(fileLocalId(file, `${outer.prefix}(unnamed)::`), false);
  if (form === 'inline namespace') return outer.section(`${outer.prefix}${path.join('::')}::`, outer.hasCLinkage);
  const scope = path.reduce(namespaceIn, outer);
  return outer.hasCLinkage ? scope.section(scope.prefix, true) : scope;
}

function namespaceIn(parent: Scope, name: string): Scope {
  const known = parent.names.get(name);
  if (known?.kind === 'namespace') return known.scope;
  const scope = new Scope(parent, `${parent.prefix}${name}::`);
  scope.isNamespace = true;
  parent.names.set(name, { kind: 'namespace', scope });
  return scope;
}

/** `#pragma weak a = b` makes `a` another name for `b`. Without `= b`, or by an attribute, another file may replace `a`. */
function noteWeakNames({ env, unit: { pragmas, attributes, tokens } }: Context): void {
  for (const { words = [] } of [...pragmas.values()].flat())
    if (words[0]?.text === 'weak' && words[1])
      (words[2]?.text === '=' ? env.weakAliases : env.weakNames).add(words[1].text);
  const name = attributes.some(({ name }) => name === 'weak') && tokens.find((_, at) => tokens[at + 1]?.text === '(');
  if (name) env.weakNames.add(name.text);
}
