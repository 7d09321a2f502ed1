// Which routines a file's program has, and where they stand in the file.
import type { PlacedRoutine, Statement } from '../../ir';
import { visit } from '../../ir/traverse';
import { Context, emptyLowered, type Environment, type Lowered } from './model/context';
import { lowerDefinition } from './lower/routines';
import { unreadLoops } from './lower/unreadable';
import { isGeneric, labelOf } from './names/instantiations';
import { fileLocalId } from './names/linkage';
import { CONSTRUCTOR, type Definition, DESTRUCTOR, overloadsOf } from './model/scope';
import type { Node } from './syntax/tree';
import type { Entry, Unit } from './syntax/units';

/** A file's declarations, as of the last time that more than a function's body changed. */
export interface Declared {
  env: Environment;
  entries: Entry[];
  definitions: Definition[][];
  /** For each unit, the routine of the loops that none of its functions accounts for. */
  leftovers: WeakMap<Unit, Lowered>;
}

/** Past this many instances of one template, the template as it is written stands for the rest. */
const MAX_INSTANCES = 12;
/** The members that the standard library calls where no call is in view. */
const IMPLICIT = [CONSTRUCTOR, DESTRUCTOR, 'operator='];

/** The file's own routines, in order, and then all others that they can reach. */
export function* placeRoutines(
  declared: Declared,
  hasIncluder: boolean,
): Generator<void, { placed: PlacedRoutine[]; read: Set<Definition> }> {
  const { env, entries, definitions, leftovers } = declared;
  const isOwnTemplate = (definition: Definition): boolean => definition.listed && isGeneric(definition);
  const hasTemplates = definitions.some((inUnit) => inUnit.some(isOwnTemplate));
  const instances = hasTemplates ? yield* instancesInUse(declared, hasIncluder) : new Map<Node, Definition[]>();
  const placed: PlacedRoutine[] = [];
  const seen = new Set<Definition>();
  const reached: Definition[] = [];
  const add = (definition: Definition, shift: number | null, loops?: Set<number>): void => {
    const lowered = seen.has(definition) ? undefined : lowerDefinition(env, definition);
    seen.add(definition);
    if (!lowered) return;
    const used =
      shift !== null && isGeneric(definition) ? usableInstances(definition, instances.get(definition.node)) : [];
    if (used.length > 0) seen.add(used[0]);
    reached.push(...used.slice(1));
    const shown = used.length > 0 ? loweredOf(used[0]) : lowered;
    shown.routines.forEach((routine, at) => {
      const each = used.map((instance) => ({
        routine: loweredOf(instance).routines[at],
        label: instance === definition ? '' : labelOf(instance),
      }));
      placed.push({
        routine,
        origin: shift === null ? null : lowered.origin + shift,
        ...(each.length > 0 && { instances: { each, areOpen: isHeader(env.path) } }),
      });
    });
    placed.push(
      ...[...new Set([lowered, shown])].flatMap(({ helpers }) => helpers.map((routine) => ({ routine, origin: null }))),
    );
    // Other templates, read as they are written, call this one as it is written.
    if (shown !== lowered) placed.push(...lowered.routines.map((routine) => ({ routine, origin: null })));
    for (const callee of new Set([...lowered.callees, ...shown.callees]))
      if (callee.definition) reached.push(callee.definition);
    if (loops) for (const keyword of lowered.loops) loops.add(keyword);
    for (const local of lowered.definitions) add(local, shift, loops);
  };
  for (const [at, entry] of entries.entries()) {
    if (entry.kind !== 'unit' || !entry.unit.chunk.own) continue;
    const { unit, shift } = entry;
    const loops = leftovers.has(unit) ? undefined : new Set<number>();
    for (const definition of definitions[at]) if (definition.listed) add(definition, shift, loops);
    if (loops) leftovers.set(unit, leftoverLoops(env, unit, loops, at));
    const { routines, origin } = leftovers.get(unit)!;
    for (const routine of routines) placed.push({ routine, origin: origin + shift });
    if (loops) yield;
  }
  reached.push(...definitions.flat().filter(({ initialises }) => initialises));
  const unnamed = (): Definition[] =>
    [...env.explicitInstances, ...env.overriders].flatMap(({ definition }) =>
      definition && !seen.has(definition) ? definition : [],
    );
  do for (const definition of reached) add(definition, null);
  while (reached.length < reached.push(...unnamed()));
  return { placed, read: seen };
}

export const isHeader = (path: string): boolean => !/\.(?:cpp|cc|cxx|c\+\+|cu|c)$/i.test(path);
const loweredOf = ({ lowered }: Definition): Lowered => lowered as Lowered;

/** For the text of each template: the instances that code outside templates calls, directly or through others. */
function* instancesInUse(
  { env, definitions }: Declared,
  hasIncluder: boolean,
): Generator<void, Map<Node, Definition[]>> {
  const roots = definitions.flat().filter((each) => (each.listed || hasIncluder) && !isGeneric(each));
  const reached = new Set([...roots, ...env.explicitInstances.flatMap(({ definition }) => definition ?? [])]);
  const instances = new Map<Node, Definition[]>();
  const classes = new Set(env.classes);
  const templates = new Set(definitions.flat().flatMap((each) => (each.listed && isGeneric(each) ? each.node : [])));
  const read = new Set<Definition>();
  do {
    for (const definition of reached) {
      if (read.has(definition)) continue;
      read.add(definition);
      const isFresh = !definition.lowered;
      const lowered = lowerDefinition(env, definition);
      if (isFresh) yield;
      if (!lowered) continue;
      if (!definition.listed) instances.set(definition.node, [...(instances.get(definition.node) ?? []), definition]);
      for (const callee of lowered.callees) if (callee.definition) reached.add(callee.definition);
      for (const record of lowered.classes) classes.add(record);
    }
    // A member that is virtual or implicit, or that nothing here calls, is judged for each instance of its class.
    const implicit = new Set(
      [...classes].flatMap(({ scope }) => IMPLICIT.flatMap((name) => overloadsOf(scope.names.get(name)))),
    );
    const members = [...classes].flatMap(({ scope }) => [...scope.names.values()].flatMap(overloadsOf));
    for (const member of members) {
      const { definition, virtual } = member;
      if (
        definition &&
        templates.has(definition.node) &&
        !isGeneric(definition) &&
        (virtual || implicit.has(member) || !instances.has(definition.node))
      )
        reached.add(definition);
    }
  } while (read.size < reached.size);
  return instances;
}

/** The instances to judge a template by. Where one's types are not all known, the template as written stands for it. */
function usableInstances(template: Definition, instances: Definition[] = []): Definition[] {
  const loopsOf = (definition: Definition): string =>
    loweredOf(definition)
      .routines.map(({ body }) => loopStarts(body))
      .join(';');
  const known = instances
    .filter((each) => !isGeneric(each) && loopsOf(each) === loopsOf(template))
    .slice(0, MAX_INSTANCES);
  return known.length === 0 || known.length === instances.length ? known : [...known, template];
}

function loopStarts(body: Statement[]): number[] {
  const starts: number[] = [];
  visit(body, { statement: (each) => void (each.kind === 'loop' && !each.hidden && starts.push(each.keyword.start)) });
  return starts;
}

function leftoverLoops(env: Environment, unit: Unit, accounted: Set<number>, position: number): Lowered {
  const { tokens, chunk, root } = unit;
  const origin = chunk.tokens[0].start;
  const lowered = { ...emptyLowered(origin, chunk.tokens[chunk.tokens.length - 1].end - origin), loops: accounted };
  const why =
    root.broken || chunk.unfinished
      ? 'It is part of code that does not parse.'
      : 'It is outside the body of any function that could be read.';
  const body = unreadLoops(new Context(env, unit, env.global, true, '', lowered), 0, tokens.length, why);
  if (body.length > 0)
    lowered.routines.push({
      id: fileLocalId(env.path, `(unread ${position})`),
      name: '',
      parameters: [],
      body,
      length: lowered.length,
    });
  return lowered;
}
