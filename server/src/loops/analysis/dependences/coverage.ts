import {
  and,
  equal,
  FALSE,
  type Formula,
  less,
  mapPolynomials,
  not,
  or,
  polynomialsOf,
  TRUE,
} from '../../math/formula';
import { Polynomial, type Unknown } from '../../math/polynomial';
import { isExposed, isSameScalarType, isShapeless, referenceKey } from '../alias';
import { ENDLESS } from '../model/endless';
import { ALWAYS, commonAncestor, encloses, type Guard } from '../model/guards';
import {
  type Base,
  type IndexStep,
  indicesOf,
  locationIn,
  locationKey,
  startsWith,
  type Step,
} from '../model/locations';
import {
  type Access,
  changedAccess,
  commonLoops,
  during,
  type LoopInstance,
  nestOf,
  type RoutineModel,
  type Trace,
} from '../model/routine-model';
import { outlineOf } from '../walk/outline';
import { flatten } from './overlap';
import { isSecond, PairSpace } from './pair-space';

/** The writes further from a read than this many are left out, which costs only precision. */
const MAX_COVERS = 36;

/**
 * The condition under which a read, if it happens, sees a value from before the current iteration of the loop at `depth`
 * (0: from before all of `writes`). It errs towards true.
 */
export function exposure(model: RoutineModel, read: Access, writes: readonly Access[], depth: number): Formula {
  if (writes.some((write) => dominates(write, read))) return FALSE;
  const fitting = writes.filter(
    (write) => isComparedByOffset(write, read) || (mayMeet(write, read) && coversShape(write, read)),
  );
  const nearest = fitting
    .sort((a, b) => Math.abs(a.time - read.time) - Math.abs(b.time - read.time))
    .slice(0, MAX_COVERS);
  const ways = nearest.flatMap((write) => {
    const shared = commonLoops(write, read);
    const inEarlierIterations = shared.slice(depth).map((loop) => cover(model, write, read, loop.depth - 1, loop));
    return write.time < read.time
      ? [cover(model, write, read, shared.length, undefined), ...inEarlierIterations]
      : inEarlierIterations;
  });
  return not(or(...ways));
}

/** The accesses to one object, without the reads that an innermost loop repeats: same element and path, no write between. */
export function withoutRereads(accesses: readonly Access[]): Access[] {
  const seen = new Map<string, Access>();
  return accesses.filter((access) => {
    const { location, guard, constraint, loop, isWrite } = access;
    if (isWrite) seen.clear();
    if (isWrite || !loop || location.approximate || outlineOf(loop.node).hasLoops) return true;
    const key = locationKey(location);
    const twin = seen.get(key);
    seen.set(key, access);
    const isAlike =
      twin?.guard === guard && twin.constraint === constraint && twin.location.synchronised === location.synchronised;
    return !isAlike || referenceKey(twin) !== referenceKey(access);
  });
}

/** Whether the write sets the whole variable on every path to the read. */
function dominates(write: Access, read: Access): boolean {
  const { path, approximate } = write.location;
  return path.length === 0 && !approximate && write.time < read.time && encloses(write.guard, read.guard);
}

/** False if a subscript is one constant in the write and another in the read. */
export function mayMeet(write: Access, { location: read }: Access): boolean {
  return write.location.path.every((step, at) => {
    const other = read.path[at];
    if (step.kind !== 'index' || other?.kind !== 'index' || !step.index.isConstant || !other.index.isConstant)
      return true;
    return step.index.constant === other.index.constant;
  });
}

function coversShape(write: Access, read: Access): boolean {
  const { path, approximate } = write.location;
  if (approximate || !startsWith(read.location, write.location)) return false;
  const isComparable = path.every((step, at) => {
    const other = read.location.path[at];
    if (step.kind !== 'index' || other.kind !== 'index') return true;
    // The extent of the slowest dimension moves no element.
    return !step.word && (path[at - 1]?.kind !== 'index' || step.extent?.key === other.extent?.key);
  });
  const isWholeRead =
    path.length === read.location.path.length
      ? !read.location.approximate || isShapeless(write.type)
      : isShapeless(write.type);
  return isComparable && isWholeRead;
}

/** Each loop around them, and each before them, asks about the same pairs. */
const covers = new WeakMap<Access, Map<Guard, Map<string, Formula>>>();

/**
 * When the write has surely stored the element before the read, with both in the same iteration of `sharedDepth` loops
 * and, if `earlierIn` is given, the write in an earlier iteration of that one. It picks the write's other counters.
 */
function cover(
  model: RoutineModel,
  write: Access,
  read: Access,
  sharedDepth: number,
  earlierIn: LoopInstance | undefined,
): Formula {
  const known = covers.get(write) ?? covers.set(write, new Map()).get(write)!;
  const here = known.get(read.guard) ?? known.set(read.guard, new Map()).get(read.guard)!;
  const asOffsets = isComparedByOffset(write, read);
  const wanted = asOffsets ? [offsetOf(read)!] : indicesOf(read.location);
  const key = `${sharedDepth} ${earlierIn !== undefined} ${asOffsets} ${wanted.map((index) => index.key).join()}`;
  if (here.has(key)) return here.get(key)!;
  const space = new PairSpace(model, sharedDepth + 1);
  const loops = nestOf(write.loop).slice(sharedDepth);
  const given = asOffsets ? [offsetOf(write)!] : indicesOf(write.location);
  const differences = given.map((index, at) => space.second(index).minus(wanted[at]));
  const chosen = new Map<Unknown, Polynomial>();
  const choose = (value: Polynomial): Polynomial => value.substitute((unknown) => chosen.get(unknown));
  const free = [...loops.map(({ counter }) => counter), ...write.sections.map(({ counter }) => counter)].map(
    (counter) => counter.asUnknown! | 1,
  );
  for (const difference of differences) {
    const rest = choose(difference);
    const [unknown, ...others] = [...rest.unknowns()].filter(isSecond);
    const slope = free.includes(unknown) && others.length === 0 ? rest.coefficientOf(unknown) : undefined;
    const value = slope?.isConstant
      ? rest.minus(Polynomial.unknown(unknown).times(slope)).dividedExactly(-slope.constant)
      : undefined;
    if (value) chosen.set(unknown, value);
    else if (others.length > 0) matchTerms(rest, free, chosen);
  }
  for (const loop of loops) {
    const counter = loop.counter.asUnknown! | 1;
    const isRegular = loop === earlierIn || (loop.counting === 'counted' && loop.exits.length === 0);
    if (!isRegular || !chosen.has(counter)) chosen.set(counter, choose(space.second(loop.first)));
  }
  const from = loops[0]?.entryGuard ?? commonAncestor(write.guard, read.guard);
  const outside = space.reaches({ guard: from }, commonAncestor(from, read.guard));
  const order = earlierIn ? less(space.second(earlierIn.counter), earlierIn.counter) : TRUE;
  const inside = and(
    space.secondFormula(space.reaches(write, from)),
    order,
    ...differences.map((difference) => equal(difference, 0n)),
  );
  const formula = and(outside, mapPolynomials(inside, choose));
  here.set(key, polynomialsOf(formula).some((value) => value.mentions(isSecond)) ? FALSE : formula);
  return here.get(key)!;
}

/** As `call clear(work, n * m)` does, the write takes the array as one long row, or in another shape than the read. */
function isComparedByOffset(write: Access, read: Access): boolean {
  const { path, base } = write.location;
  const runsOn = (step: Step, at: number): boolean =>
    step.kind === 'index' && (at < path.length - 1 ? step.index.isConstant : at > 0 && step.loose === true);
  if (base !== read.location.base || (path.length === read.location.path.length && !path.every(runsOn))) return false;
  return isSameScalarType(write.type, read.type) && [write, read].every((access) => offsetOf(access) !== undefined);
}

function offsetOf({ location: { path, approximate }, type }: Access): Polynomial | undefined {
  const isElement = path.length > 0 && !approximate && !isShapeless(type);
  return isElement && path.every((step): step is IndexStep => step.kind === 'index' && !step.word)
    ? flatten(path)
    : undefined;
}

/** For a flattened subscript, pairs each of the write's counters with the read's symbol that has the same stride. */
function matchTerms(difference: Polynomial, free: Unknown[], chosen: Map<Unknown, Polynomial>): void {
  const unknowns = [...difference.unknowns()];
  for (const counter of unknowns.filter((unknown) => free.includes(unknown))) {
    const stride = difference.coefficientOf(counter).times(-1n);
    const partner = unknowns.findLast(
      (unknown) => !isSecond(unknown) && difference.coefficientOf(unknown).equals(stride),
    );
    if (partner !== undefined) chosen.set(counter, Polynomial.unknown(partner));
  }
}

const isSketch = ({ isRough, loop }: Access): boolean => isRough && loop?.isSketched === true;

const indexes = new WeakMap<Trace, Map<Base, Access[]>>();

/** All the trace's accesses to a base, in order. Whatever an obstacle is handed counts as read. */
export function accessesTo(trace: Trace, base: Base): Access[] {
  let index = indexes.get(trace);
  if (!index) {
    const handed = trace.obstacles.flatMap(({ touches, ...event }) =>
      touches.map((touched) =>
        changedAccess(
          {
            ...event,
            location: locationIn(touched),
            type: { kind: 'aggregate' },
            isWrite: false,
            constraint: TRUE,
            sections: [],
            locks: [],
            isRough: false,
          },
          {},
        ),
      ),
    );
    indexes.set(trace, (index = new Map()));
    const all = handed.length === 0 ? trace.accesses : trace.accesses.concat(handed).sort((a, b) => a.time - b.time);
    for (let at = 0; at < all.length; at++) {
      const access = all[at];
      const list = index.get(access.location.base);
      if (list) list.push(access);
      else index.set(access.location.base, [access]);
    }
  }
  const accesses = index.get(base) ?? [];
  trace.lacksDetail ||= accesses.some(isSketch);
  return accesses;
}

/** Whether code out of view may read the variable once the routine has set it. */
export function outlivesView(model: RoutineModel, base: Base): boolean {
  return base.variable?.storage !== 'local' || base.variable.id === model.routine.result?.id || isExposed(base);
}

interface Read {
  time: number;
  read: Access;
  /** The last write that sets the whole variable on every path to the read. */
  setting: Access | undefined;
  /** No read from this one on sees a value that is older than this time. */
  oldestSeen: number;
  /** By the stretch of writes that has been tried as a cover. */
  isExposedAfter: Map<string, boolean>;
}

const readLists = new WeakMap<Access[], Read[]>();

function readsAmong(accesses: Access[]): Read[] {
  let reads = readLists.get(accesses);
  if (reads) return reads;
  readLists.set(accesses, (reads = []));
  const writes: Access[] = [];
  for (const access of withoutRereads(accesses)) {
    if (access.isWrite) {
      if (access.location.path.length === 0) writes.push(access);
      continue;
    }
    const setting = writes.findLast((write) => dominates(write, access));
    reads.push({
      time: access.time,
      read: access,
      setting,
      oldestSeen: setting?.time ?? -ENDLESS,
      isExposedAfter: new Map(),
    });
  }
  for (let at = reads.length - 2; at >= 0; at--)
    reads[at].oldestSeen = Math.min(reads[at].oldestSeen, reads[at + 1].oldestSeen);
  return reads;
}

/** A read that may see what the loop left in the variable. */
export function readAfter(
  model: RoutineModel,
  base: Base,
  loop: LoopInstance,
  readsOwnResult: boolean,
): Access | undefined {
  const accesses = accessesTo(loop.trace, base);
  const around = nestOf(loop.parent);
  const seesLoop = ({ read, setting, isExposedAfter }: Read): boolean => {
    if (read.time > loop.start && read.time < loop.end && !readsOwnResult) return false;
    if (setting && setting.time > loop.end) return false;
    const scope = nestOf(read.loop).findLast((outer) => around.includes(outer));
    let since = loop.end;
    if (read.time < loop.end) {
      const comesRound = scope !== undefined && base.depth < scope.depth;
      if (!comesRound && read.time < model.firstReentry) return false;
      since = Math.max(comesRound ? scope.start : 0, read.time < model.firstReentry ? 0 : model.firstReentry);
    }
    // A backward jump resets the guards to the iteration's, so an unguarded write may be one that it passes by.
    const mayBePassed = (write: Access): boolean =>
      read.time < loop.end && read.time > model.firstReentry && write.guard === (scope?.bodyGuard ?? ALWAYS);
    if (setting && setting.time > since && !mayBePassed(setting)) return false;
    const between = during(accesses, {
      start: since,
      end: nestOf(read.loop)[scope?.depth ?? 0]?.end ?? read.time,
    }).filter((write) => write.isWrite && write.time > since && !mayBePassed(write));
    // Of a scalar only the last few writes count, and those are the same for all the loops before them.
    const writes = read.location.path.length === 0 ? between.slice(-MAX_COVERS) : between;
    const key = `${scope?.depth} ${writes.length} ${writes[0]?.time} ${writes.at(-1)?.time}`;
    if (!isExposedAfter.has(key)) {
      const space = new PairSpace(model, ENDLESS);
      const exposed = exposure(model, read, writes, scope?.depth ?? 0);
      isExposedAfter.set(key, exposed === TRUE || !space.isImpossible(and(space.reaches(read), exposed)));
    }
    return isExposedAfter.get(key)!;
  };
  const earliest = Math.min(loop.nest[0].start, model.firstReentry);
  for (const each of during(readsAmong(accesses), { start: earliest, end: ENDLESS })) {
    if (each.oldestSeen > loop.end) break;
    if (seesLoop(each)) return each.read;
  }
  return undefined;
}
