// Which functions and static variables are used in ways that the routines do not show.
import type { Overrider } from '../../ir';
import { type Mentions, mentionsIn } from './mentions';
import type { Environment, Lowered } from './model/context';
import { type Definition, LONG_CALL, slotOf, trackedName } from './model/scope';
import { hasSpecifier, type Node } from './syntax/tree';
import type { Entry, Unit } from './syntax/units';
import { calledUnnamed } from './unnamed-calls';

export interface Uses {
  /** See `Program.unfollowedNames`. */
  unfollowedNames: Set<string>;
  /** See `Program.addressedNames`. */
  addressedNames: string[];
  overriders: Overrider[];
  /** The ids of the internal functions that are only ever called, and only by the file's own routines. */
  closed: Set<string>;
}

/** A name counts wherever it stands, unless all the code that runs from that very token accounts for it. */
export function usesIn(env: Environment, entries: Entry[], definitions: Definition[][], read: Set<Definition>): Uses {
  const all = env.cpp ? entries.flatMap((entry) => (entry.kind === 'unit' ? mentionsIn(entry.unit, true) : [])) : [];
  const unfollowedNames = new Set([...env.unfollowedNames, ...(env.cpp ? calledUnnamed(env, all) : [])]);
  const usesOf = usesAmong(all);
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
    const mentions = mentionsIn(entry.unit, env.cpp);
    const isPlain = own.length === 1 && onDemand.length === 0 && entry.unit.chunk.own;
    for (const [name, positions] of usesOf(isPlain ? unfollowedAmong(mentions, own[0]) : mentions)) {
      const rest = positions.filter((token) => {
        const home = onDemand.find(({ node }) => node.first <= token && token <= node.last);
        if (!home) return !own.some(({ followed }) => followed.has(token));
        const { entity, node } = home;
        if (!dormant.get(trackedName(entity))?.push(name)) dormant.set(trackedName(entity), [name]);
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

const unfollowed = new WeakMap<Lowered, Mentions>();

/** Nearly every name in a function is followed, and it need not be gone through again at each edit to another. */
function unfollowedAmong(mentions: Mentions, lowered: Lowered): Mentions {
  if (!unfollowed.has(lowered)) {
    const names = [...mentions.names].filter(([, tokens]) => !tokens.every((token) => lowered.followed.has(token)));
    unfollowed.set(lowered, { ...mentions, names: new Map(names) });
  }
  return unfollowed.get(lowered)!;
}

/** `x.b` may be a use of any static member `b`, and `f(x, y, z)` one of `operator()` if some object is called `f`. */
function usesAmong(all: Mentions[]): (mentions: Mentions) => [name: string, tokens: number[]][] {
  const statics = new Set(all.flatMap(({ staticMembers }) => staticMembers));
  const objects = new Set(all.flatMap((each) => each.objects));
  return ({ names, members, longCalls }) => [
    ...names,
    ...(statics.size > 0 ? [...members].filter(([name]) => statics.has(name)) : []),
    [LONG_CALL, longCalls.flatMap(({ at, name }) => (name === undefined || objects.has(name) ? at : []))],
  ];
}

/** The grammar takes `double *b(a);` for a function, so its initialiser is never run. */
function initialisedInParentheses({ global }: Environment, { tokens }: Unit): string[] {
  const isInitialised = (at: number): boolean =>
    tokens[at - 1]?.text === '*' &&
    tokens[at + 1]?.text === '(' &&
    global.names.get(tokens[at + 2]?.text)?.kind === 'variable';
  return tokens.at(-1)?.text !== ';' ? [] : tokens.filter((_, at) => isInitialised(at)).map(({ text }) => text);
}
