// Which functions and static variables are used in ways that the routines do not show.
import type { Overrider } from '../../ir';
import type { Environment, Lowered } from './model/context';
import { type Definition, slotOf } from './model/scope';
import { declaredName } from './names/declarators';
import { words } from './syntax/dialect';
import { childrenIn, hasSpecifier, lastPart, type Node } from './syntax/tree';
import type { Entry, Unit } from './syntax/units';

export interface Uses {
  /** See `Program.unfollowedNames`. */
  unfollowedNames: Set<string>;
  /** See `Program.addressedNames`. */
  addressedNames: string[];
  overriders: Overrider[];
  /** The ids of the internal functions that are only ever called, and only by the file's own routines. */
  closed: Set<string>;
}

/** C++ and its library call these where no token names them. */
const CALLED_UNNAMED = words(`
  swap begin end get push_back push_front insert allocate deallocate construct destroy lock try_lock unlock
  iter_swap iter_move make_error_code make_error_condition hash_value to_json from_json`);

/** A name counts wherever it stands, unless all the code that runs from that very token accounts for it. */
export function usesIn(env: Environment, entries: Entry[], definitions: Definition[][], read: Set<Definition>): Uses {
  const unfollowedNames = new Set([...env.unfollowedNames, ...(env.cpp ? CALLED_UNNAMED : [])]);
  const addressed = new Set<string>();
  const inHeaders = new Set<string>();
  const versions = new Map<Node, Lowered[]>();
  for (const { node, lowered, scope } of read) {
    if (typeof lowered !== 'object' || scope.isPattern) continue;
    versions.set(node, [...(versions.get(node) ?? []), lowered]);
    for (const name of lowered.unfollowedNames) unfollowedNames.add(name);
  }
  // By a function's name: what its text mentions, should it run in a version that was not read.
  const dormant = new Map<string, string[]>();
  entries.forEach((entry, at) => {
    if (entry.kind !== 'unit') return;
    const own = definitions[at].flatMap(
      (each) => (read.has(each) && !each.scope.isPattern && versions.get(each.node)) || [],
    );
    const attributes = entry.unit.attributes.map(({ name }) => name.split(' '));
    for (const [name, callee] of attributes) if (name === 'cleanup') unfollowedNames.add(callee);
    const runsByItself = attributes.some(([name]) => name === 'constructor' || name === 'destructor');
    // The code of these exists only in a file that asks for it.
    const onDemand = definitions[at].filter(
      (each) => each.scope.isPattern || (!read.has(each) && hasSpecifier(each.node, 'inline') && !runsByItself),
    );
    if (env.cpp && own.length === 0)
      initialisedInParentheses(env, entry.unit).forEach((name) => unfollowedNames.add(name));
    for (const [name, positions] of mentionsIn(entry.unit)) {
      const rest = positions.filter((token) => {
        const home = onDemand.find(({ node }) => node.first <= token && token <= node.last);
        if (!home) return !own.some(({ followed }) => followed.has(token));
        const { entity, node } = home;
        if (!dormant.get(entity.name)?.push(name)) dormant.set(entity.name, [name]);
        // A library's template may call any member of the class that it is given.
        if (entity.virtual || (entity.scope.home.record && !versions.has(node))) unfollowedNames.add(name);
        return versions.get(node)?.some(({ followed }) => !followed.has(token)) ?? false;
      });
      const areAddresses = rest.every((token) => own.some((lowered) => lowered.addressed.has(token)));
      if (rest.length > 0) (areAddresses ? addressed : unfollowedNames).add(name);
      else if (!entry.unit.chunk.own) inHeaders.add(name);
    }
  });
  const wake = (name: string): void => dormant.get(name)?.forEach((mentioned) => unfollowedNames.add(mentioned));
  addressed.forEach(wake);
  unfollowedNames.forEach(wake);
  for (const { name } of env.overriders) addressed.add(name);
  const addressedNames = [...addressed].filter((name) => !unfollowedNames.has(name));
  for (const name of addressedNames) unfollowedNames.add(name);
  const closed = definitions
    .flat()
    .filter(({ entity, listed }) => listed && entity.internal && !entity.template)
    .filter(({ entity: { name } }) => !unfollowedNames.has(name) && !inHeaders.has(name));
  const overriders = [...env.overriders].map((entity) => ({ slot: slotOf(entity), id: entity.id }));
  return { unfollowedNames, addressedNames, overriders, closed: new Set(closed.map(({ entity }) => entity.id)) };
}

/** The grammar takes `double *b(a);` for a function, so its initialiser is never run. */
function initialisedInParentheses({ global }: Environment, { tokens }: Unit): string[] {
  const isInitialised = (at: number): boolean =>
    tokens[at - 1]?.text === '*' &&
    tokens[at + 1]?.text === '(' &&
    global.names.get(tokens[at + 2]?.text)?.kind === 'variable';
  return tokens.at(-1)?.text !== ';' ? [] : tokens.filter((_, at) => isInitialised(at)).map(({ text }) => text);
}

const mentions = new WeakMap<Unit, Map<string, number[]>>();

/** The indices of the tokens of each name, but for those that declare it or pick a data member. */
function mentionsIn(unit: Unit): Map<string, number[]> {
  const known = mentions.get(unit);
  if (known) return known;
  const declaring = new Set<number>();
  const visit = (node: Node): void => {
    if (node.type === 'ERROR') return;
    // Nothing runs the initialiser of a template's static member, so that counts as a use.
    const isStaticMember = ({ type, children }: Node): boolean =>
      type === 'declaration' && children.some((part) => part.type === 'init_declarator');
    if (node.type === 'template_declaration' && node.children.some(isStaticMember)) return;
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
