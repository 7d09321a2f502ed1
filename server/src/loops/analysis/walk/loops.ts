import { type Loop, type RangeHeader, UNBOUNDED_INT, type Variable } from '../../ir';
import { atLeast, equal } from '../../math/formula';
import { Polynomial } from '../../math/polynomial';
import { isExposed, scalarOf } from '../alias';
import { ENDLESS } from '../model/endless';
import { split } from '../model/guards';
import { type Base, isPointer, type Value } from '../model/locations';
import { type LoopInstance, nestOf } from '../model/routine-model';
import { type Counting, countRange, countTest, type Range, startOf } from './counting';
import { idleScalarsOf } from './idle';
import { runIteration } from './iteration';
import { outlineOf } from './outline';
import { arrive } from './paths';
import { evaluateInteger, wholeOf, write } from './places';
import { advanceAll, identityOf, isSameValue, selectValue } from './pointers';
import { execute } from './statements';
import { type Change, offsetFrom, type Trial, tryLoop } from './trial';
import { obstruct } from './unseen';
import { copyOf, newTrace, type Walk } from './walk';

export function runLoop(walk: Walk, loop: Loop): void {
  const entries = labelsEnteredFromOutside(walk, loop);
  entries.forEach((label) => arrive(walk, label));
  if (!walk.state.live && entries.length === 0) return runUnreachable(walk, loop);
  walk.state.live = true;
  if (walk.depth === 0) walk.workBeforeNest = walk.work;
  const { header } = loop;
  if (header.kind === 'test') execute(walk, header.initial);
  const range = header.kind === 'range' ? evaluateRange(walk, header, loop) : undefined;
  const obstacle = loop.unreadable ?? (entries.length > 0 ? 'A jump enters this loop from outside' : undefined);
  if (obstacle)
    for (const variable of outlineOf(loop).assigned)
      if (variable.type.kind !== 'aggregate') walk.forget(walk.locate(variable).base);
  walk.store([], true);

  const trial = tryLoop(walk, loop);
  if (!walk.state.locks?.every((lock) => trial.locks?.includes(lock))) walk.state.locks = trial.locks;
  const count = (): Counting => (range ? countRange(walk, range) : countTest(walk, trial, updatedVariable(walk, loop)));
  const counting = walk.recording ? count() : undefined;
  if (counting) recordLoop(walk, loop, trial, counting, obstacle);
  const wanted = wantedAfter(walk, loop, trial);
  leave(walk, loop, trial, wanted.length > 0 ? { wanted, counting: counting ?? count() } : undefined);
}

/** The scalars that step evenly, and whose final values may be of use. */
function wantedAfter(walk: Walk, loop: Loop, { changes, exits }: Trial): Base[] {
  const wanted: Base[] = [];
  const { header } = loop;
  const { readOutsideHeaders, setByHeader } = idleScalarsOf(walk.frame.routine);
  const isIdle = ({ id, storage }: Variable): boolean =>
    storage === 'local' && !readOutsideHeaders.has(id) && setByHeader.get(header)?.includes(id) === true;
  const index = header.kind === 'range' ? walk.locate(header.index).base : undefined;
  if (exits.length === 0)
    changes.forEach(({ step }, base) => step && base !== index && !isIdle(base.variable!) && wanted.push(base));
  return wanted;
}

function labelsEnteredFromOutside(walk: Walk, loop: Loop): string[] {
  const inner = outlineOf(loop);
  if (inner.labels.size === 0) return [];
  const { jumps } = outlineOf(walk.frame.routine);
  return [...inner.labels].filter((label) => jumps.get(label) !== inner.jumps.get(label));
}

/** A loop that no path reaches is judged as if one did, and adds nothing to the loops around it. */
function runUnreachable(walk: Walk, loop: Loop): void {
  if (!walk.recording || walk.frame.caller) return;
  const { state, trace, jumps, written } = walk;
  const mark = walk.memory.length;
  Object.assign(walk, {
    state: { guard: walk.iteration, values: state.values.copy(), live: true },
    trace: newTrace(),
    jumps: [],
    written: new Set(),
  });
  runLoop(walk, loop);
  walk.memory.takeFrom(mark);
  Object.assign(walk, { state, trace, jumps, written });
}

function evaluateRange(walk: Walk, header: RangeHeader, loop: Loop): Range {
  const [first, limit, step] = [header.first, header.limit, header.step].map((part) => evaluateInteger(walk, part));
  const location = walk.locate(header.index);
  if (!header.keepsIndexIfEmpty)
    write(walk, wholeOf(location, { type: header.index.type, span: loop.headerSpan }), first);
  return { base: location.base, first, limit, exclusive: header.exclusive ?? false, step };
}

function updatedVariable(walk: Walk, { header }: Loop): Base | undefined {
  let update = header.kind === 'test' ? header.update[0] : undefined;
  while (update?.kind === 'sequence') update = update.expressions[0];
  return update?.kind === 'assign' && update.place.kind === 'variable'
    ? walk.locate(update.place.variable).base
    : undefined;
}

/** A changing scalar's value after so many iterations, if it has a closed form. */
function valueAfter(
  walk: Walk,
  base: Base,
  change: Change,
  iterations: Polynomial,
  counting: Counting,
): Value | undefined {
  if (!change.step) return undefined;
  const number = startOf(change).plus(iterations.times(change.step));
  if (change.isOffset) return advanceAll(walk, change.initial, number);
  return counting.index?.base === base && counting.index.value
    ? number
    : walk.arithmetic.wrap(number, base.variable!.type);
}

/** A wrap-around scalar holds its initial value at first, then what the iteration before computed from the inductions. */
function wrapAroundValue(
  walk: Walk,
  { initial, end, isOffset }: Change,
  trial: Trial,
  iterations: Polynomial,
): Value | undefined {
  if (
    !end ||
    isOffset ||
    isPointer(initial) ||
    !walk.arithmetic.isIntegral(end) ||
    !walk.arithmetic.isIntegral(initial)
  )
    return undefined;
  const inductions = new Map<number | undefined, Change>();
  trial.changes.forEach((change, { variable }) => {
    if (change.step && !(variable!.type.kind === 'integer' && variable!.type.wraps))
      inductions.set(change.head.asUnknown, change);
  });
  if (end.mentions((unknown) => walk.symbols.info(unknown).depth >= walk.depth && !inductions.has(unknown)))
    return undefined;
  const before = (change?: Change): Polynomial | undefined =>
    change && startOf(change).plus(iterations.minus(1n).times(change.step!));
  return walk.arithmetic.select(
    equal(iterations, 0n),
    initial,
    end.substitute((unknown) => before(inductions.get(unknown))),
  );
}

/** Two pointers that are swapped in each iteration, or one that is then set to something fixed. */
function rotatedPointer(
  walk: Walk,
  { initial, head, endPointer }: Change,
  trial: Trial,
  iterations: Polynomial,
): Value | undefined {
  if (!endPointer) return undefined;
  const partner = [...trial.changes.values()].find((other) => isSameValue(other.head, endPointer));
  if (partner?.endPointer && isSameValue(partner.endPointer, head)) {
    const isEven = equal(iterations, walk.arithmetic.floorDivide(iterations, 2n).times(2n));
    return selectValue(walk, isEven, initial, partner.initial, true);
  }
  const isFixed = walk.symbols.depthOf(identityOf(walk, endPointer)) < walk.depth;
  return isFixed ? selectValue(walk, equal(iterations, 0n), initial, endPointer, true) : undefined;
}

function unknownValueOf(walk: Walk, base: Base, { initial, isOffset }: Change): Value {
  return isOffset ? advanceAll(walk, initial, walk.anyValue('lost', UNBOUNDED_INT)) : walk.anyValueOf(base);
}

function maySketch({ maySketch, loop: parent, frame, region }: Walk, { hasEffects }: Trial): boolean {
  if (!maySketch || parent?.isSketched === false) return false;
  // A callee's loop is not judged here. The search for races wants all the dependences of one under a directive.
  const isDirected = region !== null && region.directive.constructs.at(-1) !== 'parallel';
  return frame.caller !== undefined || (hasEffects && !isDirected);
}

function recordLoop(walk: Walk, node: Loop, trial: Trial, counting: Counting, obstacle: string | undefined): void {
  const { loop: parent, region, trace, state } = walk;
  const { counter, first, last, index } = counting;
  const isRangeIndex = (base: Base): boolean => node.header.kind === 'range' && base === index?.base;
  const initialValues = new Map<Base, Value>();
  let lastValues = state.values;
  const instance: LoopInstance = {
    node,
    parent,
    nest: [...nestOf(parent)],
    depth: walk.depth + 1,
    region,
    inCallee: walk.frame.caller !== undefined,
    isSketched: maySketch(walk, trial),
    trace,
    counter,
    first,
    last,
    index,
    counting: counting.counting,
    movingBound: counting.movingBound,
    inductions: new Map(),
    predicted: new Set(),
    entryGuard: state.guard,
    bodyGuard: state.guard,
    endGuard: state.guard,
    initialValues,
    fixedValues: () => new Map(lastValues.entries().filter(([base]) => !initialValues.has(base))),
    isCurrent: walk.memory.snapshot(),
    presumed: walk.memory.presumed,
    exits: [],
    start: walk.clock++,
    end: ENDLESS,
  };
  trial.changes.forEach(({ initial, step }, base) => {
    initialValues.set(base, initial);
    if (step && !isRangeIndex(base)) instance.inductions.set(base, step);
  });
  instance.nest.push(instance);
  walk.loops.push(instance);
  walk.loop = instance;
  const iterations = counter.minus(first);
  const { exits, end } = runIteration(walk, node, {
    stores: trial.stores,
    begin() {
      instance.bodyGuard = walk.iteration;
      walk.iteration.formula = atLeast(counter, first);
      trial.changes.forEach((change, base) => {
        const value =
          valueAfter(walk, base, change, iterations, counting) ??
          rotatedPointer(walk, change, trial, iterations) ??
          wrapAroundValue(walk, change, trial, iterations);
        if (value) instance.predicted.add(base);
        walk.state.values.set(base, value ?? unknownValueOf(walk, base, change));
      });
      if (obstacle) obstruct(walk, obstacle, [], node.headerSpan);
      return index?.value;
    },
    tested: (condition) => (walk.iteration.formula = counting.domain(condition)),
  });
  instance.exits = exits.map(({ state: { guard }, span, frame }) => ({ guard, span, isStop: frame === null }));
  lastValues = end.values;
  instance.endGuard = end.guard;
  instance.end = walk.clock++;
  walk.loop = parent;
}

/** Sets the state after the loop, and that of each path that jumps out of it. */
function leave(walk: Walk, loop: Loop, trial: Trial, closed?: { wanted: Base[]; counting: Counting }): void {
  walk.store(trial.stores, true);
  const count = closed?.counting.last?.minus(closed.counting.first).plus(1n);
  const iterations = count && walk.arithmetic.select(atLeast(count, 0n), count, Polynomial.ZERO);
  trial.changes.forEach((change, base) => {
    const isKnown = iterations && closed?.wanted.includes(base) && !mayBeStoredTo(walk, base, trial);
    const value = isKnown && finalValue(walk, base, change, trial, iterations, closed!.counting);
    walk.state.values.set(base, value || unknownValueOf(walk, base, change));
    walk.written.add(base);
  });
  const destinations = trial.exits.filter(
    (exit, at) => trial.exits.findIndex(({ frame, label }) => frame === exit.frame && label === exit.label) === at,
  );
  const endsByItself = loop.header.kind === 'range' || loop.header.condition !== undefined;
  for (const [at, exit] of destinations.entries()) {
    const isLastWay = !endsByItself && at === destinations.length - 1;
    const [taken, rest] = isLastWay
      ? [walk.state.guard, walk.state.guard]
      : split(walk.state.guard, walk.anyCondition(), exit.span);
    const state = copyOf(walk.state, taken);
    const result = exit.frame?.result;
    if (result && exit.state.values.has(result)) {
      for (const other of trial.exits) walk.escape(other.state.values.get(result) ?? Polynomial.ZERO);
      state.values.set(result, walk.anyValue('lost', result.variable!.type));
    }
    walk.jumps.push({ ...exit, state });
    walk.state.guard = rest;
  }
  if (trial.exits.length > 0)
    for (const exit of trial.exits)
      for (const base of trial.changes.keys()) loseAtExit(walk, base, trial, exit.state.values.get(base));
  walk.state.live = endsByItself;
}

/** A closed form holds only if no store through a pointer hit the scalar, which nothing asks for after the loop. */
function mayBeStoredTo({ memory, depth }: Walk, base: Base, { stores }: Trial): boolean {
  const scalar = scalarOf(base);
  return isExposed(base) && stores.some((store) => memory.effectOn(scalar, store, depth) === 'possible');
}

/** A pointer that a jump carries out of the loop may have left its row just before. */
function loseAtExit(walk: Walk, base: Base, trial: Trial, value: Value | undefined): void {
  const change = trial.changes.get(base)!;
  if (!value || (change.isOffset && offsetFrom(walk, change.initial, value))) return;
  walk.escape(value);
  if (!change.isOffset) return;
  walk.escape(change.initial);
  const lost = walk.anyValueOf(base);
  for (const { state } of walk.jumps.slice(-trial.exits.length)) state.values.set(base, lost);
}

/** The test runs once more than the body, and may itself move the scalar, as in `while (n--)`. */
function finalValue(
  walk: Walk,
  base: Base,
  change: Change,
  trial: Trial,
  iterations: Polynomial,
  counting: Counting,
): Value | undefined {
  const tested = trial.afterTest.get(base);
  const number =
    tested && (change.isOffset ? offsetFrom(walk, change.initial, tested) : isPointer(tested) ? undefined : tested);
  return number?.equals(change.head) ? valueAfter(walk, base, change, iterations, counting) : undefined;
}
