// What each name means just before a loop, for the conditions that it is given and the facts that are stated of it.
import type { Semantics, Variable } from '../../ir';
import type { Base, Value } from './locations';
import { during, type LoopInstance, type RoutineModel } from './routine-model';

export interface Meaning {
  variable: Variable;
  base?: Base;
  /** Absent if it has what memory holds. */
  value?: Value;
}

/** A name has no meaning if the loop changes its variable, or if it has none or two. */
type Meanings = Map<string, Meaning | undefined>;

const isNamedAt = (model: RoutineModel, loop: LoopInstance, base: Base): boolean =>
  !base.variable!.synthetic && base.madeAt < loop.start && isOwn(model, base) && !hasEnded(loop, base);

const isGlobal = ({ variable }: Base): boolean => variable!.storage === 'static' && variable!.declaredAt === undefined;

const isOwn = ({ routine }: RoutineModel, base: Base): boolean => base.owner === routine || isGlobal(base);

const hasEnded = ({ inCallee, node }: LoopInstance, { scopeEnd }: Base): boolean =>
  !inCallee && scopeEnd !== undefined && scopeEnd <= node.keyword.start;

export const spelling = ({ semantics }: { semantics: Semantics }, name: string): string =>
  semantics.caseInsensitive ? name.toLowerCase() : name;

const known = new WeakMap<LoopInstance, Meanings>();

/** By `spelling`. A variable of the loop's own body counts too, if its name means nothing outside. */
export function variablesAt(model: RoutineModel, loop: LoopInstance): Meanings {
  if (known.has(loop)) return known.get(loop)!;
  const values = loop.fixedValues();
  const used = during(loop.trace.accesses, loop).map(({ location }) => location.base);
  const bases = [...new Set([...values.keys(), ...loop.initialValues.keys(), ...used])].filter(
    (base) => base.variable && !base.variable.synthetic && isOwn(model, base),
  );
  const named = bases.filter((base) => isNamedAt(model, loop, base)).sort((a, b) => a.madeAt - b.madeAt);
  const meanings: Meanings = new Map();
  const add = (base: Base, isUsable = true): void => {
    const meaning = { variable: base.variable!, base, value: values.get(base) };
    meanings.set(spelling(model, base.name), isUsable && !loop.initialValues.has(base) ? meaning : undefined);
  };
  // Each group hides those before it.
  for (const base of bases) add(base, false);
  for (const base of bases) if (base.madeAt > loop.start) add(base);
  const globals = new Set<string>();
  // `A::n` and `B::n` are both called `n`.
  for (const base of named.filter(isGlobal)) add(base, globals.size < globals.add(base.name).size);
  for (const variable of model.routine.parameters) meanings.set(spelling(model, variable.name), { variable });
  for (const base of named) if (!isGlobal(base)) add(base);
  return known.set(loop, meanings).get(loop)!;
}
