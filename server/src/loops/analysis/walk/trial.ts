import { type Loop, UNBOUNDED_INT, type Variable } from '../../ir';
import { type Formula, TRUE } from '../../math/formula';
import { Polynomial } from '../../math/polynomial';
import { isExposed, scalarOf, typeKey } from '../alias';
import { modulo } from '../model/arithmetic';
import {
  type Base,
  indicesOf,
  isPointer,
  isRegister,
  locationKey,
  marked,
  shapeKey,
  type Value,
  withIndex,
} from '../model/locations';
import { type IterationResult, runIteration } from './iteration';
import { type Store, storeTo } from './memory';
import { outlineOf } from './outline';
import { advanceAll, rowAndOffset } from './pointers';
import { isFar, type State, type Walk } from './walk';

/** How a loop changes a scalar. For a pointer that stays within its row, the numbers are offsets from `initial`. */
export interface Change {
  initial: Value;
  isOffset: boolean;
  /** Its value when an iteration of the trial began, and ended. */
  head: Polynomial;
  end?: Polynomial;
  /** What a pointer that leaves its row holds at the end. */
  endPointer?: Value;
  /** What each iteration adds, if that is always the same. */
  step?: Polynomial;
}

export interface Trial extends Pick<IterationResult, 'afterTest' | 'exits'> {
  changes: Map<Base, Change>;
  /** One store for each kind that the loop makes. */
  stores: Store[];
  /** The loop's test, in terms of the heads. */
  condition: Formula;
  /** The locks that are held on entry, and still when an iteration ends. */
  locks: State['locks'];
  hasEffects: boolean;
}

/** A pointer that the loop may overwrite has a new target in each run, so its stores would be new for ever. */
const MOST_DISTURBED_RUNS = 3;

/**
 * Finds what a loop changes by running it with each changing scalar as a symbol of its own. A run can rest on the belief
 * that something stays fixed, so it is repeated until it changes nothing that it believed in.
 */
export function tryLoop(walk: Walk, loop: Loop): Trial {
  const { recording, clock, upheavals, effects } = walk;
  const depth = walk.depth + 1;
  const changing = new Set<Base>();
  const expect = (variable: Variable): void => {
    const location = walk.locate(variable);
    if (isRegister(location)) changing.add(location.base);
  };
  outlineOf(loop).assigned.forEach(expect);
  if (loop.header.kind === 'range') expect(loop.header.index);
  const wandering = new Set<Base>();
  const stores = new Map<string, Store>();
  const { lessons } = walk.frame;
  const learnt = lessons.about(loop);
  learnt?.changing.forEach((base) => changing.add(base));
  changing.forEach((base) => learnt?.wandering.includes(base.variable!.id) && wandering.add(base));
  if (learnt) for (const [key, store] of learnt.stores) stores.set(key, store);
  const standIn = recording ? lessons.standIns.get(loop) : undefined;
  const { mark } = walk.standIns;
  let disturbedRuns = 0;
  walk.recording = false;
  for (;;) {
    const changes = new Map<Base, Change>();
    changing.forEach((base) => changes.set(base, beginChange(walk, base, wandering)));
    const escapeCount = walk.escapes.length;
    const watchedCount = walk.memory.watched.length;
    let condition = TRUE;
    const result = runIteration(walk, loop, {
      stores: [...stores.values()],
      standIn,
      begin() {
        changes.forEach(({ initial, isOffset, head }, base) =>
          walk.state.values.set(base, isOffset ? advanceAll(walk, initial, head) : head),
        );
        return loop.header.kind === 'range' ? walk.anyValue('lost', UNBOUNDED_INT) : undefined;
      },
      tested: (outcome) => (condition = outcome),
    });

    const known = changing.size + wandering.size;
    result.written.forEach((base) => base.depth < depth && changing.add(base));
    changes.forEach((change, base) => {
      endChange(walk, base, change, result);
      if (change.isOffset && !change.end && result.end.live) wandering.add(base);
    });
    const newStores = result.stores.map((store) => addStore(walk, stores, store, depth)).filter((store) => !!store);
    const isDisturbed = disturbedRuns < MOST_DISTURBED_RUNS && disturbs(walk, newStores, changing, watchedCount);
    if (isDisturbed && ++disturbedRuns === MOST_DISTURBED_RUNS) addStore(walk, stores, { kind: 'everything' }, depth);
    const isSettled =
      !isDisturbed &&
      changing.size + wandering.size === known &&
      !walk.escapes.slice(escapeCount).some((base) => base.madeAt < clock && base.kind !== 'target');
    if (!isSettled) {
      lessons.learn(loop, changing, wandering, isDisturbed ? stores : learnt?.stores);
      walk.standIns.dropFrom(mark);
      continue;
    }
    walk.recording = recording;
    if (depth === 1) walk.memory.watched.length = 0;
    const { afterTest, exits, end } = result;
    const locks = walk.state.locks?.filter((lock) => !end.live || end.locks?.includes(lock));
    const hasEffects = walk.effects > effects;
    const trial = { changes, stores: [...stores.values()], condition, afterTest, exits, locks, hasEffects };
    changes.forEach(({ head, initial, step }) => (step || walk.symbols.infoOf(head)!.isUsed) && walk.noteUse(initial));
    if (!recording) walk.standIns.learn(walk, loop, trial, result, walk.upheavals === upheavals);
    return trial;
  }
}

function beginChange(walk: Walk, base: Base, wandering: Set<Base>): Change {
  const initial = walk.valueOf(base);
  const { type } = base.variable!;
  const isNull = !isPointer(initial) && initial.isConstant;
  const canMove = type.kind === 'pointer' && !walk.environment.semantics.noInteriorPointers && !isNull;
  const isOffset = canMove && !wandering.has(base) && rowAndOffset(walk, initial) !== undefined;
  const origin = type.kind === 'real' ? 'data' : 'lost';
  const head = walk.symbols.plain(origin, isOffset ? UNBOUNDED_INT : type, base.name, walk.depth + 1, false);
  return { initial, isOffset, head, end: undefined, endPointer: undefined, step: undefined };
}

function endChange(walk: Walk, base: Base, change: Change, { end }: IterationResult): void {
  const value = end.values.get(base);
  if (!value || !end.live) return;
  change.end = change.isOffset ? offsetFrom(walk, change.initial, value) : isPointer(value) ? undefined : value;
  if (!change.isOffset && (isPointer(value) || isPointer(change.initial) || base.variable!.type.kind === 'pointer'))
    change.endPointer = value;
  if (!change.isOffset) [change.initial, value].forEach((held) => walk.escape(held));
  const { type } = base.variable!;
  if (
    !change.end ||
    (!change.isOffset && (isPointer(change.initial) || (type.kind !== 'integer' && type.kind !== 'unknown')))
  )
    return;
  const difference = change.end.minus(change.head);
  const step = type.kind === 'integer' && type.wraps && type.bits ? modulo(difference, type.bits) : difference;
  const isReal = (value: Polynomial): boolean =>
    value.mentions((unknown) => walk.symbols.info(unknown).origin === 'data');
  const isFixed = walk.symbols.depthOf(step) <= walk.depth;
  if (isFixed && !isReal(step) && (change.isOffset || !isReal(change.initial as Polynomial))) change.step = step;
}

/** How far a pointer is from another in the same row. */
export function offsetFrom(walk: Walk, start: Value, pointer: Value): Polynomial | undefined {
  const [from, to] = [rowAndOffset(walk, start), rowAndOffset(walk, pointer)];
  return from && to && locationKey(from.row) === locationKey(to.row) ? to.offset.minus(from.offset) : undefined;
}

/** Adds and gives a store that stands for all of this one's kind, unless there is one or each iteration has its own object. */
function addStore(walk: Walk, stores: Map<string, Store>, store: Store, depth: number): Store | undefined {
  let key: string = store.kind;
  if (store.kind === 'store') {
    const { location, type, strided } = store;
    const { base } = location;
    const isInner = base.depth >= depth;
    if (isInner && base.kind !== 'target' && !isExposed(base) && !location.path.some((step) => step.kind === 'follow'))
      return undefined;
    // Constant subscripts tell a store from a load only if all of them are constant.
    const indices = indicesOf(location);
    const isFixed = indices.every(({ isConstant }) => isConstant);
    const fixed = isFixed ? indices.map(({ key: index }) => index).join() : '?';
    key = `${isInner ? base.kind : shapeKey(location)}${fixed}${typeKey(type)}${strided}${location.approximate}`;
    if (stores.has(key)) return undefined;
    // The indices of one store must not pass for those of the others of its kind.
    const anyIndex = isFixed ? undefined : walk.symbols.fresh('lost', { depth });
    const path = location.path.map((step) => (step.kind === 'index' && anyIndex ? withIndex(step, anyIndex) : step));
    store = storeTo(marked(location, { path, restrict: undefined }), type, strided);
  }
  if (stores.has(key)) return undefined;
  stores.set(key, store);
  return store;
}

/** Whether the stores change a scalar or a memory cell that the run took to be the same in every iteration. */
function disturbs(walk: Walk, stores: Store[], changing: Set<Base>, watchedCount: number): boolean {
  if (stores.length === 0) return false;
  const depth = walk.depth + 1;
  // A scalar that is stored to by its name is among those that change.
  const far = stores.filter(isFar);
  const scalars = far.length === 0 ? [] : walk.state.values.keys((base) => isExposed(base) && !changing.has(base));
  const isScalarHit = scalars.some((base) =>
    far.some((store) => walk.memory.effectOn(scalarOf(base), store, depth) !== 'none'),
  );
  const isFixed = (index: Polynomial): boolean => walk.symbols.depthOf(index) < depth;
  const cells = walk.memory.watched.slice(watchedCount).filter(({ location }) => indicesOf(location).every(isFixed));
  return (
    isScalarHit || cells.some((cell) => stores.some((store) => walk.memory.effectOn(cell, store, depth) === 'direct'))
  );
}
