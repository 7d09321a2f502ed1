import { type Directive, NOWHERE, type Routine, UNKNOWN } from '../../ir';
import { FALSE, type Formula, or, polynomialsOf } from '../../math/formula';
import type { Polynomial } from '../../math/polynomial';
import { isLoneScalar, type Reference } from '../alias';
import { endsItsPhase } from '../concurrency';
import { ENDLESS } from '../model/endless';
import { ALWAYS, formulaBelow } from '../model/guards';
import { followCount, isPointer, locationIn, prefixOf, type Value } from '../model/locations';
import type { PresumedApart, RoutineModel } from '../model/routine-model';
import type { Grain, Summary } from '../model/summary';
import { type Environment, type Manner, RECURSIVE, runAsCallee, type Walk } from '../walk';
import { keyOfSummary } from './keys';
import { regionsOf, roughRegionsOf } from './regions';
import { Translation } from './translation';

const MAX_STOP_ATOMS = 24;
/** Code out of view may touch all that the routine can. Its own accesses then only serve to show a dependence. */
const MAX_BESIDE_OBSTACLE = 100;

export type CalleeRun = ReturnType<typeof runAsCallee>;

/** Walks the routine to its end, and lets go of what its caller will not follow. */
export function runForSummary(routine: Routine, environment: Environment, manner: Manner): CalleeRun {
  const run = runAsCallee(routine, environment, manner);
  const { walk, model, result, isNew } = run;
  const translation = new Translation(model);
  if (!isNew) walk.escape(result);
  // A pointer that the caller cannot follow may still be the one that was there at the start.
  for (const { location } of model.trace.accesses) {
    const lostAt = translation.lostAt(location);
    if (lostAt > 0) walk.shareRows(location.base, followCount(prefixOf(location, lostAt)) - 1);
  }
  return run;
}

/** For a walk that was made to judge the routine's loops: whether it shows all that one for its summary would. */
export function servesForSummary({ walk, model }: CalleeRun): boolean {
  // It has taken a real element to keep its value, which callers would have to answer for.
  const isOnReals = ({ read }: PresumedApart): boolean => read.type.kind === 'real' && !isLoneScalar(read);
  return (
    ![...walk.memory.everPresumed.values()].some(isOnReals) && !model.trace.accesses.some(({ isRough }) => isRough)
  );
}

/** A string says why the routine has no summary. */
export function summarise({ walk, model, result, isNew }: CalleeRun, grain: Grain): Summary | string {
  // What a walk finds inside a cycle of calls would depend on where it entered.
  if (walk.meetsRecursion) return RECURSIVE;
  const { routine, trace } = model;
  const translation = new Translation(model);
  const isNameable = ({ location }: Reference): boolean => translation.isOutside(location);
  const presumed = [...walk.memory.everPresumed.values()];
  const [obstacle] = trace.obstacles;
  const hiddenOverlap = presumed.every(({ store, read }) => isNameable(store) && isNameable(read))
    ? undefined
    : `Cannot tell whether a store through a pointer in \`${routine.name}\` changes that function's own variables`;
  const reason = obstacle?.reason ?? hiddenOverlap;
  const most = reason === undefined ? Infinity : MAX_BESIDE_OBSTACLE;
  const { accesses, reads, writes } = (grain === 'rough' ? roughRegionsOf : regionsOf)(model, translation, most);
  const known = (value: Value): Polynomial | undefined => {
    const isNumber = !isPointer(value) && walk.arithmetic.isIntegral(value) && model.symbols.depthOf(value) === 0;
    return isNumber && walk.memory.everPresumed.size === 0 ? translation.value(value) : undefined;
  };
  const outputs = [...walk.written].flatMap((base) => {
    const value = translation.isOutside(locationIn(base)) ? known(walk.valueOf(base)) : undefined;
    return value ? [{ variable: base.variable!, value }] : [];
  });
  const value = known(result);
  const made = isNew && isPointer(result) ? result[0].location.base : undefined;
  const summary: Omit<Summary, 'key'> = {
    grain,
    heading: { ...routine, body: [], length: 0 },
    accesses,
    reads,
    writes,
    outputs,
    result: made
      ? { kind: 'new', deep: made.hasFreshRows === true && !made.rowsSharedAt }
      : value
        ? { kind: 'value', value }
        : { kind: 'lost' },
    escapes: escapesOf(walk, translation),
    presumed: (reason ? [] : presumed).map(({ store, read }) => {
      translation.beginRegion();
      return { store: translation.reference(store), read: translation.reference(read) };
    }),
    stops: stopsOf(walk, translation),
    obstacle: reason === undefined ? undefined : { reason, catches: trace.obstacles.some(({ catches }) => catches) },
    unseenRead: trace.unseenReads[0]?.reason,
    breadth: walk.breadth,
    trustedCalls: [...new Set(trace.trustedCalls.map(({ name }) => name))],
    guesses: [...new Set(trace.guesses.map(({ text }) => text))],
    directives: directivesOf(model),
    endsPhase: endsItsPhase(model),
    usesRuntime: walk.usesRuntime,
    moves: walk.memory.hasMoved,
    blockParts: [...walk.blockParts.values()],
    symbols: translation.symbols,
  };
  return { ...summary, key: keyOfSummary(summary) };
}

function escapesOf(walk: Walk, translation: Translation): Polynomial[] {
  const objects = [...new Set(walk.escapes)].flatMap((base) => {
    if (base.escapedAt === ENDLESS) return [];
    translation.beginRegion();
    if (base.pointer) return [translation.value(base.pointer)];
    if (!translation.isInterface(base)) return [];
    const location = locationIn(base);
    return [
      base.variable!.storage === 'local'
        ? translation.entry(location, base.variable!.type)
        : translation.address(location),
    ];
  });
  // A parameter of unknown type may be a pointer that was used as a number, and a record's pointers are not followed.
  const parameters = walk.root.parameters
    .filter(({ storage, type }) => storage === 'local' && (type.kind === 'unknown' || type.kind === 'aggregate'))
    .map((variable) => walk.baseOf(variable));
  const values = [...walk.escapedValues, ...parameters]
    .filter((base) => translation.isInterface(base))
    .map((base) => translation.entry(locationIn(base), base.variable?.type ?? UNKNOWN));
  return [...new Set([...objects, ...values])];
}

function stopsOf({ jumps }: Walk, translation: Translation): Formula {
  const stops = or(
    ...jumps.filter(({ frame }) => frame === null).map(({ state }) => formulaBelow(ALWAYS, state.guard)),
  );
  if (stops === FALSE) return FALSE;
  translation.beginRegion();
  return polynomialsOf(stops).length > MAX_STOP_ATOMS ? translation.anyCondition() : translation.formula(stops);
}

function directivesOf({ trace }: RoutineModel): Directive[] {
  const kinds = trace.regions.map(({ directive: { dialect, constructs } }): [string, Directive] => [
    `${dialect} ${constructs.join()}`,
    { dialect, constructs, clauses: [], span: NOWHERE },
  ]);
  return [...new Map(kinds).values()];
}
