// Code whose body is not run: calls out of view, hidden state, and the OpenMP library.
import { AGGREGATE, type Call, type Expression, INT, mayHoldPointer, type Span, UNKNOWN } from '../../ir';
import { Polynomial } from '../../math/polynomial';
import { isPointer, isRegister, type Location, locationIn, marked, reachOf, type Value } from '../model/locations';
import { evaluate } from './expressions';
import { releaseLock, takeLock } from './locks';
import { storeTo } from './memory';
import { record, wholeOf, write } from './places';
import { identityOf, mayPoint, targetsOf } from './pointers';
import type { Walk } from './walk';

/** A call whose body is not followed, for the reason `cause`. */
export function callUnseen(walk: Walk, call: Call, values: Value[], cause: string): Value {
  const { name, span, type, reach } = call;
  const stated = walk.environment.statedWrites(name);
  if (walk.recording && stated) walk.trace.trustedCalls.push({ time: walk.clock++, name });
  else if (walk.recording && reach) {
    const reason = `\`${name}\` is PURE, but may read the module or COMMON variables that this loop writes`;
    walk.trace.unseenReads.push({ ...walk.event(span), reason, touches: [] });
  }
  if (stated || reach) return callPure(walk, call, values, [...(stated ?? []), ...(reach?.writtenArguments ?? [])]);
  obstruct(
    walk,
    `Cannot see what \`${name}\` reads and writes: ${cause}${adviceFor(walk, call, values)}`,
    values,
    span,
  );
  return walk.markUnique(walk.anyValue('input', type));
}

/** A call whose value is not used, or that is handed a variable's address, is there to change something. */
function adviceFor(walk: Walk, { name, arguments: operands }: Call, values: Value[]): string {
  const handed = values.flatMap((value, at) => {
    const targets = targetsHanded(walk, value).filter(
      ({ base }) => !base.variable?.constant && !base.variable?.synthetic,
    );
    return targets.length > 0 && operands[at].kind !== 'literal' ? [{ position: at + 1, targets }] : [];
  });
  // Fortran hands over every variable by its address, so there that shows nothing.
  const showsIntent = walk.environment.semantics.subscripts === 'brackets';
  const outputs = showsIntent ? handed.filter(({ targets }) => targets.some(isRegister)) : [];
  if (handed.length === 0 || (walk.discarded?.arguments !== operands && outputs.length === 0))
    return `. If it changes nothing, say so with \`tokenloop: assume pure(${name})\``;
  const example = (outputs.length > 0 ? outputs : handed.slice(-1)).map(({ position }) => position).join(', ');
  return `. If it changes only some of its arguments, give their positions, as in \`tokenloop: assume writes(${name}, ${example})\``;
}

const targetsHanded = (walk: Walk, value: Value): Location[] =>
  isPointer(value) || mayPoint(walk, value) ? targetsOf(walk, value).map(({ location }) => reachOf(location)) : [];

const typeAt = (location: Location): Call['type'] => (isRegister(location) ? location.base.variable!.type : AGGREGATE);

export function callPure(
  walk: Walk,
  { name, span, type }: Call,
  values: Value[],
  writtenArguments: readonly number[],
): Value {
  let readsMemory = false;
  if (mayHoldPointer(type) || writtenArguments.length > 0) values.forEach((value) => walk.escape(value));
  for (const [at, value] of values.entries()) {
    for (const location of targetsHanded(walk, value)) {
      readsMemory = true;
      const whole = wholeOf(marked(location, { approximate: !isRegister(location) }), { type: typeAt(location), span });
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
  walk.obstructions++;
  if (walk.recording)
    walk.trace.obstacles.push(
      Object.assign(walk.event(span), { reason, catches, touches: locations.map(({ base }) => base) }),
    );
  walk.store([{ kind: 'exposed' }]);
  walk.loseMovable();
  for (const location of locations) {
    if (location.base.variable?.constant) continue;
    if (isRegister(location)) walk.forget(location.base, walk.depth === 0 ? 'input' : 'lost');
    else walk.store([storeTo(location, AGGREGATE, false)]);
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
  walk.effects++;
  record(walk, wholeOf(locationIn(base), { type: UNKNOWN, span }), true);
  return atomic ? walk.markUnique(walk.anyValue('lost', type)) : walk.anyValue('input', type);
}

export function useRuntime(walk: Walk, { operation, operand, span }: Expression & { kind: 'runtime' }): Value {
  walk.usesRuntime = true;
  if (operation.startsWith('set-')) return evaluate(walk, operand!);
  if (operation === 'in-parallel') return walk.anyValue('input', INT);
  if (operation === 'thread-count' || operation === 'max-threads') {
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
