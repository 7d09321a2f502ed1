import { type Call, linkObstacle, type Routine, shareBlock, type Variable } from '../../ir';
import { indicesOf, isPointer, isRegister, type Value } from '../model/locations';
import { MAX_BREADTH, type Summary } from '../model/summary';
import { convert, evaluate } from './expressions';
import { outlineOf } from './outline';
import { arrive } from './paths';
import { read, resolve, type Resolved, wholeOf, write } from './places';
import { mayPoint, targetsOf } from './pointers';
import { isPureRecursion } from './recursion';
import { execute, RETURN } from './statements';
import { applySummary } from './summaries';
import { callPure, callUnseen } from './unseen';
import type { Frame, Walk } from './walk';

/** Outside loops only values matter, so only helpers without loops are followed. */
const HELPER: SizeLimit = { size: 120, loops: 'none' };
const SMALL: SizeLimit = { size: 400, loops: 'serial', withCallees: 1000 };
/** Each loop around a call runs it once more. */
const DEEP = 4;
const SMALL_IF_DEEP: SizeLimit = { size: 400, loops: 'serial', withCallees: 200 };
/** Where a summary will not do. */
const LARGE: SizeLimit = { size: 12_000, loops: 'any' };
const RECURSION: SizeLimit = { size: 400, loops: 'any' };
const NOTHING: SizeLimit = { size: 0, loops: 'none' };
const MAX_CALL_DEPTH = 6;

/** The largest callee that is run in place, in statements and expressions. */
export interface SizeLimit {
  size: number;
  /** A routine with loops and directives is a step of a whole computation, which its summary serves as well. */
  loops: 'none' | 'serial' | 'any';
  /** A limit on its `weight` and that of all it calls. */
  withCallees?: number;
}

export const TOO_LARGE = 'it is too large to follow';
const CALLS_ITSELF = 'it is recursive';
export const RECURSIVE = 'it is recursive, or calls a function that is';

interface Arguments {
  values: Value[];
  /** The records that are passed by value, by position. */
  records: Map<number, Resolved>;
}

export function call(walk: Walk, expression: Call): Value {
  const records = new Map<number, Resolved>();
  const values = expression.arguments.map((argument, at) => {
    if (argument.kind !== 'read' || argument.place.type.kind !== 'aggregate') return evaluate(walk, argument);
    const resolved = resolve(walk, argument.place);
    records.set(at, resolved);
    return read(walk, resolved);
  });
  if (walk.recording && !walk.frame.caller) {
    const targets = values.map((value) => (isPointer(value) || mayPoint(walk, value) ? targetsOf(walk, value) : []));
    walk.calls.push(Object.assign(walk.event(expression.span), { routine: expression.callee, targets }));
  }
  const { count } = walk.symbols;
  const outcome = follow(walk, expression, { values, records });
  const { note } = expression;
  const value =
    outcome !== undefined && typeof outcome !== 'string'
      ? outcome
      : callUnseen(walk, expression, values, outcome ?? `its body is not in view${note ? ` (${note})` : ''}`);
  const made = expression.type.kind === 'pointer' && !isPointer(value) ? value.asUnknown : undefined;
  if (made !== undefined && made >= 2 * count)
    walk.symbols.info(made).resultOf = { call: expression, caller: walk.frame.routine };
  return value;
}

/** The call's value, or why it is not followed; `undefined` if the callee is not in view. */
function follow(walk: Walk, expression: Call, given: Arguments): Value | string | undefined {
  const { environment, frame } = walk;
  const { callee: id, type, span } = expression;
  const inPlace = (limit: SizeLimit): Value | string | undefined => {
    const routine = environment.definitionOf(id, frame.routine, limit);
    if (typeof routine !== 'object') return routine;
    const refusal =
      whyNotRun(walk, routine) ?? misfit(walk, expression, routine, given, outlineOf(routine).statics.values());
    if (refusal === CALLS_ITSELF) return recurse(walk, expression, given) ?? refusal;
    return refusal ?? within(walk, routine, expression, given, () => run(walk, routine, expression));
  };
  if (walk.depth === 0 && !walk.region && !walk.summarises) return inPlace(HELPER);
  if (walk.isShortOfBudget) return environment.definitionOf(id, frame.routine, NOTHING) && TOO_LARGE;
  const small = inPlace(walk.depth < DEEP ? SMALL : SMALL_IF_DEEP);
  if (small !== TOO_LARGE) return small;

  // Its summary will say that the routine may do anything. Near `main`, to add to that would take the whole program.
  if (walk.summarises && walk.obstructions > 0 && walk.breadth === MAX_BREADTH && !walk.breadths.has(id))
    return TOO_LARGE;
  const summary = environment.summaryOf(id, frame.routine, 'rough');
  if (summary === RECURSIVE) {
    const outcome = recurse(walk, expression, given) ?? summary;
    walk.meetsRecursion ||= outcome === RECURSIVE;
    return outcome;
  }
  if (typeof summary !== 'object') return summary;
  const { heading, blockParts } = summary;
  walk.breadths.set(id, summary.breadth);
  const apply = (isSealed: boolean): Value | string | undefined => {
    const chosen = needsRegions(walk, given, isSealed) ? environment.summaryOf(id, frame.routine, 'detailed') : summary;
    if (typeof chosen !== 'object') return chosen;
    return (
      misfit(walk, expression, heading, given, blockParts) ??
      within(walk, chosen.heading, expression, given, () => applySummary(walk, chosen, given.values, type, span))
    );
  };
  if (!needsOrderOfEvents(walk, summary)) return apply(false) ?? inPlace(LARGE);
  const maySeal = summary.endsPhase && !summary.usesRuntime;
  return (maySeal ? walk.threading?.inOwnPhases(walk, () => apply(true)) : undefined) ?? inPlace(LARGE);
}

/** Whether the call's elements will be compared with others: between iterations, between threads, or by a caller. */
function needsRegions(walk: Walk, { values }: Arguments, isSealed: boolean): boolean {
  const { recording, threading, loop, summarises } = walk;
  if (!recording) return false;
  if (threading)
    return threading.followsArraysOut || (threading.hasCompany(walk) && !isSealed && !isInCalleesTeam(walk));
  if (summarises) return summarises === 'detailed';
  // With the same arguments each time it is a step in time, and no subscript goes with the loop's index.
  return loop !== null && !(loop.isSketched && values.every((value) => isFixed(walk, value)));
}

function isFixed(walk: Walk, value: Value): boolean {
  if (!isPointer(value)) return walk.symbols.depthOf(value) === 0;
  return value.every(({ location }) => indicesOf(location).every((index) => isFixed(walk, index)));
}

/** The value of a call of a recursive function, if that is pure. */
function recurse(walk: Walk, expression: Call, given: Arguments): Value | undefined {
  const callee = walk.environment.definitionOf(expression.callee, walk.frame.routine, RECURSION);
  if (typeof callee !== 'object' || misfit(walk, expression, callee, given, outlineOf(callee).statics.values()))
    return undefined;
  if (isPureRecursion(callee)) return callPure(walk, expression, given.values, []);
  showStaticScalars(walk, callee, expression, given);
  return undefined;
}

/** Threads that run a recursive function race on the counters that it keeps. Its first level shows those; the call stays unseen. */
function showStaticScalars(walk: Walk, callee: Routine, expression: Call, given: Arguments): void {
  const { threading, region, recording, frame, trace } = walk;
  if (!threading || !region || !recording || frame.caller) return;
  const from = trace.accesses.length;
  within(walk, callee, expression, given, () => run(walk, callee, expression));
  const made = trace.accesses.splice(from);
  trace.accesses.push(
    ...made.filter(({ location }) => isRegister(location) && location.base.variable!.storage === 'static'),
  );
}

/** A summary does not say which accesses lie between which barriers, or under which lock. */
function needsOrderOfEvents(walk: Walk, { directives, usesRuntime }: Summary): boolean {
  const { threading, region, summarises, recording } = walk;
  const runs = (names: RegExp): boolean =>
    directives.some(({ constructs }) => constructs.some((name) => names.test(name)));
  // A walk in the order of the text only looks for what threads change in turn.
  if (!threading) return region !== null && !summarises && (usesRuntime || runs(/^(?:atomic|critical|task|target)/));
  // So does a trial run of a loop.
  if (!recording) return usesRuntime || runs(/^(?:atomic|critical|task|target)/);
  if (isInCalleesTeam(walk)) return false;
  // Outside parallel code, only tasks outlast the call that starts them.
  return usesRuntime || (threading.hasCompany(walk) ? directives.length > 0 : runs(/^(?:task|target)/));
}

/** A team that a callee starts is judged there. */
function isInCalleesTeam({ region }: Walk): boolean {
  let outermost = region;
  while (outermost?.parent) outermost = outermost.parent;
  return outermost?.inCallee === true && outermost.directive.constructs[0] === 'parallel';
}

function whyNotRun(walk: Walk, callee: Routine): string | undefined {
  let depth = 0;
  for (let frame: Frame | undefined = walk.frame; frame; frame = frame.caller, depth++) {
    if (frame.routine === callee) return CALLS_ITSELF;
  }
  return depth > MAX_CALL_DEPTH ? TOO_LARGE : undefined;
}

/** Why the call's arguments, or the caller's COMMON blocks, cannot be taken for the callee's. */
function misfit(
  walk: Walk,
  expression: Call,
  callee: Routine,
  { values }: Arguments,
  statics: Iterable<Variable>,
): string | undefined {
  const obstacle = linkObstacle(expression, callee);
  if (obstacle) return obstacle;
  if (values.length !== callee.parameters.length) return 'the arguments do not match its parameters';
  const isUntraced = (value: Value): boolean => isPointer(value) && value.length !== 1;
  if (callee.parameters.some((parameter, at) => parameter.storage === 'reference' && isUntraced(values[at])))
    return 'an argument may be one of several objects';
  const parts = [...statics].filter(({ id, blockPart }) => blockPart && !walk.blockParts.has(id));
  const clash = parts.find((part) => [...walk.blockParts.values()].some((other) => shareBlock(part, other)));
  if (clash) return `its \`${clash.name}\` shares storage with a variable that is declared in another way`;
  for (const part of parts) walk.blockParts.set(part.id, part);
  return undefined;
}

/** Does something in a new frame of the routine, with its parameters bound. */
function within<T>(walk: Walk, routine: Routine, expression: Call, { values, records }: Arguments, act: () => T): T {
  const { name, span } = expression;
  const caller = walk.frame;
  const frame: Frame = {
    routine,
    caller,
    site: caller.site ?? { span, name },
    lessons: caller.lessons.inside(expression),
    depth: walk.depth,
    startedAt: walk.clock,
    locals: new Map(),
    references: new Map(),
    result: undefined,
    isRough: false,
    loopNode: undefined,
  };
  walk.frame = frame;
  for (const [at, parameter] of routine.parameters.entries()) {
    const { type, storage, id } = parameter;
    const value = values[at];
    if (storage === 'reference' && isPointer(value)) frame.references.set(id, value[0].location);
    else
      write(walk, wholeOf(walk.locate(parameter), { type, span }), convert(walk, value, type), {
        copied: records.get(at),
      });
  }
  const outcome = act();
  walk.frame = caller;
  for (const base of frame.locals.values()) walk.state.values.delete(base);
  return outcome;
}

/** Runs the body of the frame's routine, which gives exactly what this call reads and writes. */
export function run(walk: Walk, routine: Routine, { name, type }: Pick<Call, 'name' | 'type'>): Value {
  const result = walk.baseOf(routine.result ?? { id: RETURN, name, type, storage: 'local', synthetic: true });
  walk.frame.result = result;
  execute(walk, routine.body);
  arrive(walk, RETURN);
  if (result.variable!.type.kind !== 'aggregate') return walk.valueOf(result);
  walk.shareRows(result, 0);
  walk.escape(walk.state.values.get(result) ?? []);
  return walk.anyValue('lost', type);
}
