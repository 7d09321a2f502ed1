import {
  AGGREGATE,
  type Call,
  type Expression,
  INT,
  linkObstacle,
  mayHoldPointer,
  type Routine,
  shareBlock,
  type Span,
  UNKNOWN,
} from '../../ir';
import { Polynomial } from '../../math/polynomial';
import { isPointer, isRegister, type Location, objectLength, type Value } from '../model/locations';
import { convert, evaluate } from './expressions';
import { releaseLock, takeLock } from './locks';
import { outlineOf } from './outline';
import { arrive } from './paths';
import { read, record, resolve, type Resolved, wholeOf, write } from './places';
import { identityOf, targetsOf } from './pointers';
import { execute, RETURN } from './statements';
import type { Frame, Walk } from './walk';

/** Outside loops only values matter, so only small helpers are followed. */
const MAX_HELPER_SIZE = 120;
const MAX_CALLEE_SIZE = 4000;
const MAX_CALL_DEPTH = 6;
/** When the walk's clock has passed this, no more calls are followed. */
const MAX_TIME = 150_000;

export function call(walk: Walk, expression: Call): Value {
  const { name, span, type } = expression;
  const definition = walk.surroundings.definitionOf(expression.callee, walk.frame.routine);
  const callee = typeof definition === 'object' ? definition : undefined;
  const records = new Map<number, Resolved>();
  const values = expression.arguments.map((argument, at) => {
    if (argument.kind !== 'read' || argument.place.type.kind !== 'aggregate') return evaluate(walk, argument);
    const resolved = resolve(walk, argument.place);
    records.set(at, resolved);
    return read(walk, resolved);
  });
  if (callee && walk.recording && !walk.frame.caller) {
    const targets = values.map((value) => (isPointer(value) || mayPoint(walk, value) ? targetsOf(walk, value) : []));
    walk.calls.push({
      ...walk.event(span),
      routine: callee.id,
      targets: targets.map((list) => (list.length === 1 ? list[0].location : undefined)),
    });
  }
  const refusal =
    typeof definition === 'object'
      ? (linkObstacle(expression, definition) ?? whyNotFollowed(walk, definition, values))
      : definition;
  if (callee && !refusal) return follow(walk, callee, values, records, expression);
  const isStatedPure = walk.surroundings.isStatedPure(name);
  if (expression.reach || isStatedPure) {
    if (isStatedPure && walk.recording) walk.trace.trustedCalls.push({ time: walk.clock++, name });
    if (!isStatedPure && walk.recording) {
      const reason = `\`${name}\` is PURE, but may read the module or COMMON variables that this loop writes`;
      walk.trace.unseenReads.push({ ...walk.event(span), reason, touches: [] });
    }
    return callPure(walk, expression, values, expression.reach?.writtenArguments ?? []);
  }
  const cause = refusal ?? `its body is not in view${expression.note ? ` (${expression.note})` : ''}`;
  const reason = `Cannot see what \`${name}\` reads and writes: ${cause}. If it changes nothing, say so with \`tokenloop: assume pure(${name})\``;
  obstruct(walk, reason, values, span);
  return walk.markUnique(walk.anyValue('input', type));
}

function mayPoint(walk: Walk, value: Polynomial): boolean {
  const info = walk.symbols.infoOf(value);
  return info !== undefined && !info.integral && info.origin !== 'data';
}

function whyNotFollowed(walk: Walk, callee: Routine, values: Value[]): string | undefined {
  let depth = 0;
  for (let frame: Frame | undefined = walk.frame; frame; frame = frame.caller, depth++) {
    if (frame.routine === callee) return 'it is recursive';
  }
  if (values.length !== callee.parameters.length) return 'the arguments do not match its parameters';
  const isUntraced = (value: Value): boolean => isPointer(value) && value.length !== 1;
  if (callee.parameters.some((parameter, at) => parameter.storage === 'reference' && isUntraced(values[at]))) {
    return 'an argument may be one of several objects';
  }
  const { size, hasLoops, statics } = outlineOf(callee);
  const parts = [...statics.values()].filter(({ blockPart }) => blockPart);
  const clash = parts.find((part) => [...walk.blockParts.values()].some((other) => shareBlock(part, other)));
  if (clash) return `its \`${clash.name}\` shares storage with a variable that is declared in another way`;
  for (const part of parts) walk.blockParts.set(part.id, part);
  const isTooLarge = walk.depth === 0 && !walk.region ? hasLoops || size > MAX_HELPER_SIZE : size > MAX_CALLEE_SIZE;
  return isTooLarge || depth > MAX_CALL_DEPTH || walk.clock > MAX_TIME ? 'it is too large to follow' : undefined;
}

/** Runs the callee's body in place, which gives exactly what this call reads and writes. `records` are passed by value. */
function follow(
  walk: Walk,
  routine: Routine,
  values: Value[],
  records: Map<number, Resolved>,
  { name, span, type }: Call,
): Value {
  const caller = walk.frame;
  const site = caller.site ?? { span, name };
  const frame: Frame = {
    routine,
    caller,
    site,
    depth: walk.depth,
    startedAt: walk.clock,
    locals: new Map(),
    references: new Map(),
  };
  walk.frame = frame;
  frame.result = walk.baseOf(routine.result ?? { id: RETURN, name, type, storage: 'local', synthetic: true });
  for (const [at, parameter] of routine.parameters.entries()) {
    const value = values[at];
    if (parameter.storage === 'reference' && isPointer(value)) frame.references.set(parameter.id, value[0].location);
    else
      write(
        walk,
        wholeOf(walk.locate(parameter), { type: parameter.type, span }),
        convert(walk, value, parameter.type),
        { copied: records.get(at) },
      );
  }
  execute(walk, routine.body);
  arrive(walk, RETURN);
  walk.frame = caller;
  const result =
    frame.result.variable!.type.kind === 'aggregate' ? walk.anyValue('lost', type) : walk.valueOf(frame.result);
  for (const base of frame.locals.values()) walk.state.values.delete(base);
  return result;
}

/** All that a callee can reach from a pointer: the scalar, or the whole of the array that it points into. */
function reachOf(location: Location): Location {
  if (isRegister(location)) return location;
  const start = objectLength(location);
  const firstIndex = location.path.findLastIndex((step, at) => at < start || step.kind !== 'index') + 1;
  return { ...location, path: location.path.slice(0, firstIndex), approximate: firstIndex < location.path.length };
}

const targetsHanded = (walk: Walk, value: Value): Location[] =>
  isPointer(value) || mayPoint(walk, value) ? targetsOf(walk, value).map(({ location }) => reachOf(location)) : [];

const typeAt = (location: Location): Call['type'] => (isRegister(location) ? location.base.variable!.type : AGGREGATE);

function callPure(walk: Walk, { name, span, type }: Call, values: Value[], writtenArguments: number[]): Value {
  let readsMemory = false;
  if (mayHoldPointer(type) || writtenArguments.length > 0) values.forEach((value) => walk.escape(value));
  for (const [at, value] of values.entries()) {
    for (const location of targetsHanded(walk, value)) {
      readsMemory = true;
      const whole = wholeOf({ ...location, approximate: !isRegister(location) }, { type: typeAt(location), span });
      record(walk, whole, false);
      if (writtenArguments.includes(at)) write(walk, whole, walk.anyValue('lost', typeAt(location)));
    }
  }
  if (readsMemory) return walk.anyValue('lost', type);
  return walk.arithmetic.apply(
    `call:${name}`,
    values.map((value) => identityOf(walk, value)),
    type,
  );
}

/** Something that may read and write whatever it is handed, and whatever else is exposed. */
export function obstruct(walk: Walk, reason: string, handed: Value[], span: Span, catches?: boolean): void {
  const locations = handed.flatMap((value) => targetsHanded(walk, value));
  handed.forEach((value) => walk.escape(value));
  if (walk.recording)
    walk.trace.obstacles.push({ ...walk.event(span), reason, catches, touches: locations.map(({ base }) => base) });
  walk.store([{ kind: 'exposed' }]);
  walk.loseMovable();
  for (const location of locations) {
    if (location.base.variable?.constant) continue;
    if (isRegister(location)) walk.forget(location.base, walk.depth === 0 ? 'input' : 'lost');
    else walk.store([{ kind: 'store', location, type: AGGREGATE, strided: false }]);
  }
}

export function useResource(
  walk: Walk,
  { resource, operands, threadSafe, atomic, type, span }: Expression & { kind: 'effect' },
): Value {
  for (const operand of operands) {
    const value = evaluate(walk, operand);
    if (mayHoldPointer(type)) walk.escape(value);
    if (!isPointer(value)) continue;
    for (const location of targetsHanded(walk, value))
      record(walk, wholeOf(location, { type: typeAt(location), span }), false);
  }
  const id = `effect:${resource}`;
  const base = walk.baseOf({ id, name: resource, type: AGGREGATE, storage: 'static', addressable: false });
  base.effect = { threadSafe, atomic };
  record(walk, wholeOf({ base, path: [] }, { type: UNKNOWN, span }), true);
  return atomic ? walk.markUnique(walk.anyValue('lost', type)) : walk.anyValue('input', type);
}

export function useRuntime(walk: Walk, { operation, operand, span }: Expression & { kind: 'runtime' }): Value {
  if (operation === 'thread-count') {
    return (walk.threadCount ??= walk.symbols.fresh('input', { name: 'threads', range: { min: 1n, max: null } }));
  }
  if (operation === 'team-number') return walk.anyValue('lost', INT);
  if (operation === 'thread-number') {
    const details = { name: 'thread', threaded: true, range: { min: 0n, max: null } };
    return (walk.threadNumber ??= walk.symbols.fresh('input', details));
  }
  const targets = operand ? targetsOf(walk, evaluate(walk, operand)) : [];
  if (operation === 'lock') takeLock(walk, targets);
  else releaseLock(walk, targets, span);
  return Polynomial.ZERO;
}
