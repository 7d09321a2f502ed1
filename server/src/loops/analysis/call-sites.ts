import { AGGREGATE, type Routine } from '../ir';
import { Polynomial } from '../math/polynomial';
import { alias, isOwned } from './alias';
import { indicesOf, type Location, locationKey, objectLength } from './model/locations';
import type { Event, RoutineModel } from './model/routine-model';
import { isConstruct, regionsAround } from './races/constructs';
import { isShared } from './races/sharing';
import type { SharedArgument } from './walk';

/** How two pointer arguments of one call relate. `passedOn`: as the caller's own parameters at these positions do. */
type Relation = 'apart' | 'unknown' | { offset: bigint } | { passedOn: [number, number] };

export interface CallSummary {
  callee: string;
  /** For `later > earlier`: `relations[later][earlier]`. */
  relations: Relation[][];
  /** The id of the static variable that each argument points into; `null` if it is surely none; `undefined` if unknown. */
  statics: (string | null | undefined)[];
  /** If the call is in a parallel region: for each argument, whether the threads all pass the same object. */
  sharedByThreads?: boolean[];
}

/** What the calls in view say about a routine's pointer parameters. */
export interface CallFacts {
  /** `apart[later][earlier]`: no call lets them overlap. */
  apart: boolean[][];
  /** For each parameter, all the static variables that it may point into, if that is known. */
  statics: (string[] | null)[];
  /** The parameters that one call points into the same array. */
  shared: SharedArgument[];
  /** Whether a team of threads calls it. */
  inParallel: 'seen' | 'never' | 'perhaps';
  sharedByThreads: boolean[];
}

export const NO_CALL_FACTS: CallFacts = {
  apart: [],
  statics: [],
  shared: [],
  inParallel: 'perhaps',
  sharedByThreads: [],
};

export function summariseCalls(model: RoutineModel): CallSummary[] {
  return model.calls.map(({ routine, targets, ...event }) => ({
    callee: routine,
    sharedByThreads: sharedByThreads(model, event, targets),
    relations: targets.map((later, at) =>
      targets.slice(0, at).map((earlier) => (later && earlier ? relate(model, later, earlier) : 'unknown')),
    ),
    statics: targets.map((target) => {
      if (!target || !isOwned(target, Infinity)) return undefined;
      return target.base.variable?.storage === 'static' ? target.base.variable.id : null;
    }),
  }));
}

function sharedByThreads(model: RoutineModel, call: Event, targets: (Location | undefined)[]): boolean[] | undefined {
  const creator = regionsAround(call).find((region) => isConstruct(region, 'parallel', 'teams'));
  const isThreaded = (value: Polynomial | undefined): boolean => value !== undefined && model.symbols.isThreaded(value);
  const isSame = (location: Location): boolean =>
    isShared(model, { ...call, location }, creator!, { kind: 'threads', creator }) &&
    ![location.base.pointer, ...indicesOf(location)].some(isThreaded);
  return creator && targets.map((target) => target !== undefined && isSame(target));
}

const parameterOf = (location: Location): number | undefined =>
  objectLength(location) === 0 ? location.base.parameter : undefined;

function relate({ semantics }: RoutineModel, later: Location, earlier: Location): Relation {
  const view = { semantics, depth: Infinity, horizon: Infinity };
  const { result } = alias({ location: later, type: AGGREGATE }, { location: earlier, type: AGGREGATE }, view);
  if (result === 'apart') return 'apart';
  if (result === 'same') {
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
  const positions = [parameterOf(later), parameterOf(earlier)];
  return positions.every((position) => position !== undefined)
    ? { passedOn: [Math.max(...positions), Math.min(...positions)] }
    : 'unknown';
}

export function callFactsOf(
  routine: Routine,
  calls: readonly { summary: CallSummary; callerFacts(): CallFacts }[],
): CallFacts {
  const shared = new Map<number, SharedArgument>();
  for (const { summary } of calls) {
    if (shared.size > 0 || summary.relations.length !== routine.parameters.length) continue;
    for (const [position, relations] of summary.relations.entries()) {
      const sameAs = relations.findIndex((relation) => typeof relation === 'object' && 'offset' in relation);
      const areAlike = sameAs >= 0 && routine.parameters[sameAs].type.kind === routine.parameters[position].type.kind;
      if (areAlike)
        shared.set(position, {
          position,
          sameAs,
          offset: Polynomial.of((relations[sameAs] as { offset: bigint }).offset),
        });
    }
  }
  const fromTeam = calls.find(({ summary }) => summary.sharedByThreads)?.summary.sharedByThreads;
  const callers = calls.map(({ callerFacts }) => callerFacts().inParallel);
  const isSerial =
    routine.name.toLowerCase() === 'main' ||
    (routine.allCallsInView && calls.length > 0 && callers.every((caller) => caller === 'never'));
  const inParallel = fromTeam || callers.includes('seen') ? 'seen' : isSerial ? 'never' : 'perhaps';
  const seen: CallFacts = {
    ...NO_CALL_FACTS,
    shared: [...shared.values()],
    inParallel,
    sharedByThreads: fromTeam ?? [],
  };
  if (!routine.allCallsInView || calls.length === 0) return seen;
  const isApart = (later: number, earlier: number): boolean =>
    calls.every(({ summary, callerFacts }) => {
      const relation = summary.relations[later]?.[earlier];
      return (
        relation === 'apart' ||
        (typeof relation === 'object' &&
          'passedOn' in relation &&
          callerFacts().apart[relation.passedOn[0]]?.[relation.passedOn[1]])
      );
    });
  return {
    ...seen,
    apart: routine.parameters.map((_, later) =>
      routine.parameters.slice(0, later).map((_, earlier) => isApart(later, earlier)),
    ),
    statics: routine.parameters.map((_, at) => {
      const ids = calls.map(({ summary }) => summary.statics[at]);
      return ids.includes(undefined) ? null : ids.filter((id) => typeof id === 'string');
    }),
  };
}

export function areApartAtCalls(facts: CallFacts, first: Location, second: Location): boolean {
  const [one, other] = [parameterOf(first), parameterOf(second)];
  if (one !== undefined && other !== undefined)
    return facts.apart[Math.max(one, other)]?.[Math.min(one, other)] ?? false;
  const [position, rest] = one === undefined ? [other, first] : [one, second];
  const { variable } = rest.base;
  if (position === undefined || variable?.storage !== 'static' || objectLength(rest) > 0) return false;
  return facts.statics[position]?.includes(variable.id) === false;
}
