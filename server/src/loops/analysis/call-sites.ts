import { AGGREGATE, type Expression, isMain, mayHoldPointer, type Routine } from '../ir';
import { conjuncts, type Formula, formulaKey, not } from '../math/formula';
import { gcdTest } from '../math/gcd-test';
import { Polynomial } from '../math/polynomial';
import { alias, inSameObject, isOwned } from './alias';
import { isConstruct, isSharedByThreads, regionsAround } from './concurrency';
import { ENDLESS } from './model/endless';
import {
  followCount,
  indicesOf,
  type Location,
  locationIn,
  locationKey,
  objectLength,
  type Pointer,
  prefixOf,
} from './model/locations';
import type { Event, RoutineModel } from './model/routine-model';
import { type Holders, holdersOf, type Way, wayTo } from './origins';
import { outlineOf, type SharedArgument, variablesNamedBy } from './walk';

/** How two pointer arguments of one call relate. */
interface Relation {
  /** If both point into one array: how far the later is past the earlier. */
  offset?: bigint;
  /** The pairs of their targets that the caller itself does not keep apart. Absent if one has no known target. */
  doubts?: Doubt[];
}

export interface Doubt {
  sources: Source[];
  ways: (Way | undefined)[];
  holders: Holders<Way | undefined>[];
  /** Only `restrict` keeps them apart. */
  isRestricted: boolean;
  /** If they come from different cells of one table: how many pointers lead to them. */
  rowDepth?: number;
}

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
  /** For each argument, of each of its targets. */
  sources: Source[][];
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

export function summariseCalls(model: RoutineModel): CallSummary[] {
  return model.calls.map(({ routine, targets, ...event }) => ({
    callee: routine,
    sharedByThreads: sharedByThreads(model, event, targets.map(onlyTarget)),
    relations: targets.map((later, at) => targets.slice(0, at).map((earlier) => relate(model, later, earlier))),
    sources: targets.map((each) => each.map(({ location }) => sourceOf(location))),
  }));
}

const onlyTarget = (targets: Pointer): Location | undefined => (targets.length === 1 ? targets[0].location : undefined);

export function sourceOf(location: Location): Source {
  const { parameter, variable } = location.base;
  if (objectLength(location) > 0) return { isOwned: isOwned(location, ENDLESS) };
  if (variable?.storage === 'static') return { static: variable.id, isOwned: true };
  return { parameter, isOwned: variable?.storage !== 'reference' && isOwned(location, ENDLESS) };
}

function sharedByThreads(model: RoutineModel, call: Event, targets: (Location | undefined)[]): boolean[] | undefined {
  const creator = regionsAround(call).find((region) => isConstruct(region, 'parallel', 'teams'));
  const isThreaded = (value: Polynomial | undefined): boolean => value !== undefined && model.symbols.isThreaded(value);
  const isSame = (location: Location): boolean =>
    isSharedByThreads(model, location, call.region) &&
    ![location.base.pointer, ...indicesOf(location)].some(isThreaded);
  return creator && targets.map((target) => target !== undefined && isSame(target));
}

function relate(model: RoutineModel, later: Pointer, earlier: Pointer): Relation {
  if (later.length === 0 || earlier.length === 0) return {};
  const doubts = later.flatMap((one) =>
    earlier.flatMap(
      (other) => (!exclude(one.when, other.when) && doubtAbout(model, one.location, other.location)) || [],
    ),
  );
  const [one, other] = [onlyTarget(later), onlyTarget(earlier)];
  return { doubts, offset: one && other && inSameObject(one, other) ? offsetBetween(one, other) : undefined };
}

/** Two buffers that are swapped in each step are each one of the same two, but never the same one. */
function exclude(first: Formula, second: Formula): boolean {
  const denied = conjuncts(first).map((part) => formulaKey(not(part)));
  return conjuncts(second).some((part) => denied.includes(formulaKey(part)));
}

function doubtAbout(model: RoutineModel, first: Location, second: Location): Doubt | undefined {
  const view = { semantics: model.semantics, depth: ENDLESS, horizon: ENDLESS };
  const answer = alias({ location: first, type: AGGREGATE }, { location: second, type: AGGREGATE }, view);
  if (answer.result === 'apart' && answer.rule !== 'restrict') return undefined;
  const waysTo = (locations: Location[]): (Way | undefined)[] => locations.map((location) => wayTo(model, location));
  return {
    sources: [first, second].map(sourceOf),
    ways: waysTo([first, second]),
    holders: (answer.result === 'same' ? [] : holdersOf(model, first, second)).map(({ objects, cells, differ }) => ({
      objects: waysTo(objects),
      cells: waysTo(cells),
      differ,
    })),
    isRestricted: answer.result === 'apart',
    rowDepth: answer.result === 'same' && areOtherRows(first, second) ? followCount(first) : undefined,
  };
}

function offsetBetween(later: Location, earlier: Location): bigint | undefined {
  if (locationKey(later) === locationKey(earlier) && !later.approximate) return 0n;
  const row = (location: Location): string => locationKey(prefixOf(location, -1));
  const [last, otherLast] = [later.path.at(-1), earlier.path.at(-1)];
  if (last?.kind !== 'index' || otherLast?.kind !== 'index' || row(later) !== row(earlier)) return undefined;
  const gap = last.index.minus(otherLast.index);
  return gap.isConstant ? gap.constant : undefined;
}

/** Whether the last pointers on two like ways come from different cells, as with `u[k]` and `u[k - 1]`, or `u[1 - k]`. */
function areOtherRows(first: Location, second: Location): boolean {
  const at = objectLength(first) - 2;
  const [step, other] = [first.path[at], second.path[at]];
  const table = ({ base, path }: Location): string => locationKey(locationIn(base, path.slice(0, at)));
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

export const sharingKey = (shared: readonly SharedArgument[]): string =>
  shared.map(({ position, sameAs, offset }) => [position, sameAs, offset.key].join()).join(';');

/** From the first call that has any. */
export function sharedArguments({ parameters }: Routine, calls: readonly CallSummary[]): SharedArgument[] {
  for (const { relations } of calls.filter((call) => call.relations.length === parameters.length)) {
    const shared = relations.flatMap((earlier, position) => {
      const sameAs = earlier.findIndex((relation) => relation.offset !== undefined);
      const offset = earlier[sameAs]?.offset;
      const areAlike = offset !== undefined && parameters[sameAs].type.kind === parameters[position].type.kind;
      // An object that is passed by reference can be taken for another only as a whole.
      return areAlike && (offset === 0n || parameters[position].storage !== 'reference')
        ? [{ position, sameAs, offset: Polynomial.of(offset) }]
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
  areAll = false,
): Team {
  const calling = callers?.filter(({ calls }) => calls?.length !== 0) ?? [];
  const fromTeam = calling.flatMap(({ calls }) => calls ?? []).find((call) => call.sharedByThreads)?.sharedByThreads;
  const isSerial =
    isMain(routine) ||
    (areAll && calling.length > 0 && calling.every(({ calls, team }) => calls && team.inParallel === 'never'));
  const isSeen = fromTeam || calling.some(({ team }) => team.inParallel === 'seen');
  const inParallel = isSeen ? 'seen' : isSerial ? 'never' : 'perhaps';
  return { key: `${inParallel} ${fromTeam?.join()}`, inParallel, sharedByThreads: fromTeam ?? [] };
}
