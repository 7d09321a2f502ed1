// A symbol keeps the name of the variable that first held it. A condition must use the names as they stand at the loop:
// after `w = n; n = 3;`, the old `n` is `w`.
import { Polynomial, type Unknown } from '../../math/polynomial';
import { quotient } from '../../math/product-lemmas';
import { type Base, isPointer, shapeKey, type Value } from '../model/locations';
import type { LoopInstance, RoutineModel } from '../model/routine-model';
import { AT_ENTRY } from '../model/symbols';
import { accessesTo } from './coverage';

/** By name, what each variable that can be named at the loop holds; `undefined` if the loop changes it. */
type Variables = Map<string, Polynomial | undefined>;

const known = new WeakMap<LoopInstance, Variables>();

function variablesAt(model: RoutineModel, loop: LoopInstance): Variables {
  if (known.has(loop)) return known.get(loop)!;
  const changed = [...loop.initialValues.keys()].map((base): [Base, undefined] => [base, undefined]);
  const named = [...loop.fixedValues(), ...changed].filter(([base]) => isNamedAt(model, loop, base));
  const numberIn = (value: Value | undefined): Polynomial | undefined =>
    value && !isPointer(value) ? value : undefined;
  // Of two with one name, the younger hides the other.
  named.sort(([one], [other]) => one.madeAt - other.madeAt);
  return known.set(loop, new Map(named.map(([{ name }, value]) => [name, numberIn(value)]))).get(loop)!;
}

export const isNamedAt = (model: RoutineModel, loop: LoopInstance, { variable, owner, madeAt }: Base): boolean =>
  !variable!.synthetic && madeAt < loop.start && (owner === model.routine || variable!.storage === 'static');

function nameAt(model: RoutineModel, loop: LoopInstance, unknown: Unknown): string | undefined {
  const variables = variablesAt(model, loop);
  const { name, loadedAs, loadedFrom } = model.symbols.info(unknown);
  if (name === undefined || name.startsWith('#')) return undefined;
  if (variables.get(name)?.asUnknown === unknown) return name;
  const isOverwritten =
    loadedFrom?.version === AT_ENTRY &&
    accessesTo(loop.trace, loadedFrom.location.base).some(
      ({ isWrite, time, location }) =>
        isWrite && time < loop.start && shapeKey(location) === shapeKey(loadedFrom.location),
    );
  const first = loadedAs ?? name;
  if (!variables.has(first) && !isOverwritten) return first;
  return [...variables].find(([, value]) => value?.asUnknown === unknown)?.[0];
}

/** The value as a person would write it just before the loop, if it can be written there. */
export function describeAt(model: RoutineModel, loop: LoopInstance, value: Polynomial): string | undefined {
  const names = new Map([...value.unknowns()].map((unknown) => [unknown, nameAt(model, loop, unknown)]));
  const isNameless = (unknown: Unknown): boolean => names.get(unknown) === undefined;
  let rest = value;
  // After `n = 2 * n + 1`, twice the old `n` is `n - 1`.
  for (const [name, held] of value.mentions(isNameless) ? variablesAt(model, loop) : []) {
    if (!held?.mentions((unknown) => names.has(unknown) && isNameless(unknown))) continue;
    const standIn = 2 * (model.symbols.count + names.size);
    const times = quotient(rest, held);
    const restated = rest.plus(times.times(Polynomial.unknown(standIn).minus(held)));
    names.set(standIn, name);
    if (![...held.unknowns()].some((unknown) => isNameless(unknown) && restated.unknowns().has(unknown)))
      rest = restated;
  }
  return rest.mentions(isNameless) ? undefined : rest.format((unknown) => names.get(unknown)!);
}
