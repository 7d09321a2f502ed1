import { AGGREGATE, type Expression, isMain, mayHoldPointer, type Routine } from '../ir';
import { gcdTest } from '../math/gcd-test';
import { Polynomial } from '../math/polynomial';
import { alias, isOwned, type Provenance } from './alias';
import { isConstruct, isSharedByThreads, regionsAround } from './concurrency';
import { indicesOf, type Location, locationKey, objectLength } from './model/locations';
import type { Event, RoutineModel } from './model/routine-model';
import { outlineOf, type SharedArgument, variablesNamedBy } from './walk';

/** How two pointer arguments of one call relate. */
type Relation = 'apart' | 'unknown' | { offset: bigint };

/** What a pointer points into, in terms that hold outside the routine. */
export interface Source {
  /** The position of the parameter that pointed there on entry, or that is the object. */
  parameter?: number;
  /** The id of the static variable. */
  static?: string;
  /** It is that variable, or an object that the routine made. */
  isOwned: boolean;
}

export interface CallSummary {
  callee: string;
  /** For `later > earlier`: `relations[later][earlier]`. */
  relations: Relation[][];
  sources: (Source | undefined)[];
  /** If the call is in a parallel region: for each argument, whether the threads all pass the same object. */
  sharedByThreads?: boolean[];
}

/** Whether a team of threads calls a routine. */
export interface Team {
  key: string;
  inParallel: 'seen' | 'never' | 'perhaps';
  sharedByThreads: boolean[];
}

/** What the calls in this file say about a routine. */
export interface CallFacts extends Omit<Team, 'key'> {
  /** The parameters that one call points into the same array. */
  shared: SharedArgument[];
}

export function summariseCalls(model: RoutineModel, provenance: Provenance): CallSummary[] {
  return model.calls.map(({ routine, targets, ...event }) => ({
    callee: routine,
    sharedByThreads: sharedByThreads(model, event, targets),
    relations: targets.map((later, at) =>
      targets.slice(0, at).map((earlier) => (later && earlier ? relate(model, provenance, later, earlier) : 'unknown')),
    ),
    sources: targets.map((target) => target && sourceOf(target)),
  }));
}

export function sourceOf(location: Location): Source {
  const { parameter, variable } = location.base;
  if (objectLength(location) > 0) return { isOwned: isOwned(location, Infinity) };
  if (variable?.storage === 'static') return { static: variable.id, isOwned: true };
  return { parameter, isOwned: variable?.storage !== 'reference' && isOwned(location, Infinity) };
}

function sharedByThreads(model: RoutineModel, call: Event, targets: (Location | undefined)[]): boolean[] | undefined {
  const creator = regionsAround(call).find((region) => isConstruct(region, 'parallel', 'teams'));
  const isThreaded = (value: Polynomial | undefined): boolean => value !== undefined && model.symbols.isThreaded(value);
  const isSame = (location: Location): boolean =>
    isSharedByThreads(model, location, call.region) &&
    ![location.base.pointer, ...indicesOf(location)].some(isThreaded);
  return creator && targets.map((target) => target !== undefined && isSame(target));
}

function relate({ semantics }: RoutineModel, provenance: Provenance, later: Location, earlier: Location): Relation {
  const view = { semantics, depth: Infinity, horizon: Infinity };
  const [first, second] = [later, earlier].map((location) => ({ location, type: AGGREGATE }));
  const { result } = alias(first, second, view);
  if (result === 'apart') return 'apart';
  if (result === 'same') {
    if (areOtherRows(later, earlier) && provenance.separates(first, second)) return 'apart';
    const row = (location: Location): string => locationKey({ ...location, path: location.path.slice(0, -1) });
    const [last, otherLast] = [later.path.at(-1), earlier.path.at(-1)];
    if (locationKey(later) === locationKey(earlier) && !later.approximate) return { offset: 0n };
    const gap =
      last?.kind === 'index' &&
      otherLast?.kind === 'index' &&
      row(later) === row(earlier) &&
      last.index.minus(otherLast.index);
    return gap && gap.isConstant ? { offset: gap.constant } : 'unknown';
  }
  return 'unknown';
}

/** Whether the last pointers on two like ways come from different cells, as with `u[k]` and `u[k - 1]`, or `u[1 - k]`. */
function areOtherRows(first: Location, second: Location): boolean {
  const at = objectLength(first) - 2;
  const [step, other] = [first.path[at], second.path[at]];
  const table = ({ base, path }: Location): string => locationKey({ base, path: path.slice(0, at) });
  if (step?.kind !== 'index' || other?.kind !== 'index' || table(first) !== table(second)) return false;
  const { terms, constant } = step.index.minus(other.index);
  const coefficients = terms.map(({ coefficient }) => coefficient);
  return !first.approximate && !second.approximate && gcdTest(coefficients, -constant).result === 'independent';
}

/** Whether a walk of the caller might find that one of its calls passes two pointers into one object. */
export function mayShareArguments(caller: Routine, callee: Routine): boolean {
  const { calls, assigned, handedOut } = outlineOf(caller);
  const fixed = caller.parameters.filter((parameter) => !assigned.has(parameter) && !handedOut.has(parameter));
  // A name for each object that the argument may point into; `undefined` if the text does not show.
  const objectsOf = (argument: Expression): (string | undefined)[] => {
    if (argument.kind === 'integer' || argument.kind === 'literal') return [];
    const [variable] = variablesNamedBy(argument);
    if (argument.kind === 'address') {
      const { place } = argument;
      return place.kind === 'pointee' ? objectsOf(place.pointer) : [variable?.id];
    }
    const { type } = argument.kind === 'read' ? argument.place : 'type' in argument ? argument : { type: AGGREGATE };
    if (!mayHoldPointer(type)) return [];
    const isFixed = argument.kind === 'read' && argument.place.kind === 'variable' && fixed.includes(variable);
    return [isFixed ? `*${variable.id}` : undefined];
  };
  return calls.some((call) => {
    const objects = call.callee === callee.id ? call.arguments.flatMap(objectsOf) : [];
    return objects.length > 1 && (objects.includes(undefined) || new Set(objects).size < objects.length);
  });
}

/** From the first call that has any. */
export function sharedArguments({ parameters }: Routine, calls: readonly CallSummary[]): SharedArgument[] {
  for (const { relations } of calls.filter((call) => call.relations.length === parameters.length)) {
    const shared = relations.flatMap((earlier, position) => {
      const sameAs = earlier.findIndex((relation) => typeof relation === 'object');
      const relation = earlier[sameAs];
      const areAlike = typeof relation === 'object' && parameters[sameAs].type.kind === parameters[position].type.kind;
      // An object that is passed by reference can be taken for another only as a whole.
      return areAlike && (relation.offset === 0n || parameters[position].storage !== 'reference')
        ? [{ position, sameAs, offset: Polynomial.of(relation.offset) }]
        : [];
    });
    if (shared.length > 0) return shared;
  }
  return [];
}

/** `callers`: for each, its calls of the routine if they are known, and the team around it. */
export function teamAround(
  routine: Routine,
  callers: readonly { calls: Pick<CallSummary, 'sharedByThreads'>[] | undefined; team: Team }[] | undefined,
): Team {
  const calling = callers?.filter(({ calls }) => calls?.length !== 0) ?? [];
  const fromTeam = calling.flatMap(({ calls }) => calls ?? []).find((call) => call.sharedByThreads)?.sharedByThreads;
  const isSerial =
    isMain(routine) ||
    (routine.allCallsInView &&
      calling.length > 0 &&
      calling.every(({ calls, team }) => calls && team.inParallel === 'never'));
  const isSeen = fromTeam || calling.some(({ team }) => team.inParallel === 'seen');
  const inParallel = isSeen ? 'seen' : isSerial ? 'never' : 'perhaps';
  return { key: `${inParallel} ${fromTeam?.join()}`, inParallel, sharedByThreads: fromTeam ?? [] };
}
