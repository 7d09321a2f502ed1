// Arrays and records that each iteration uses as working space, so that a copy for each thread frees the loop.
import type { Place } from '../../ir';
import { visit } from '../../ir/traverse';
import { and, atLeast, less, polynomialsOf, TRUE } from '../../math/formula';
import { type Base, indicesOf, objectLength } from '../model/locations';
import { type Access, changedAccess, nestOf } from '../model/routine-model';
import { collisionsWith, exposedReads, possibleCollision } from './collision';
import { accessesTo, exposure, outlivesView, readAfter, withoutRereads } from './coverage';
import type { Findings } from './findings';

/** The clauses that give each thread its own working space, if no value passes through it from one iteration to another. */
export function scratchClauses(
  findings: Findings,
  base: Base,
  accesses: Access[],
): ('private' | 'firstprivate' | 'lastprivate')[] | undefined {
  const { model, loop } = findings;
  const use = scratchUse(findings, accesses);
  const { id, storage, resizable, sizeIsResult, clauseObstacle, unconstructible = [] } = base.variable!;
  if (!use || storage === 'reference' || sizeIsResult || leavesItsSize(findings, base, accesses)) return undefined;
  if (leavesPointerTo(findings, base)) return undefined;
  const { readsInitial } = use;
  const outlives = outlivesView(model, base);
  const isStatic = storage === 'static';
  // The rest of the program is asked last, as its answer costs the most.
  if (
    (!outlives || isStatic) &&
    !readAfter(model, base, loop, readsInitial) &&
    (!outlives || model.isDeadOutside(base))
  ) {
    const needsOriginal = readsInitial || resizable === 'container' || unconstructible.includes('private');
    const clause = needsOriginal ? 'firstprivate' : 'private';
    return unconstructible.includes(clause) ? undefined : [clause];
  }
  if (clauseObstacle || isResult(findings, base) || keepsAddress(findings, base)) return undefined;
  if (outlives && (isStatic ? model.isReadOutside(base) : id === model.routine.result?.id)) return undefined;
  // Every iteration writes the same elements. So the last one's copy, begun from the original, ends as the original would.
  return leavesAllToLast(findings, accesses) ? ['firstprivate', 'lastprivate'] : undefined;
}

/** Whether the loop may store the variable's address, which in a thread would be that of a copy. */
export function keepsAddress({ loop, accesses }: Findings, { escapedAt, variable }: Base): boolean {
  const storesPointer = ({ isWrite, type, location }: Access): boolean =>
    isWrite && type.kind === 'pointer' && location.path.length > 0;
  return variable!.addressable !== false && escapedAt < loop.end && accesses.some(storesPointer);
}

/** Whether the loop takes the variable's address, and sets a pointer variable that is read afterwards. */
export function leavesPointerTo({ model, loop, accesses }: Findings, { variable }: Base): boolean {
  const pointers = new Set(
    accesses.flatMap(({ isWrite, type, location: { base, path } }) =>
      isWrite && type.kind === 'pointer' && path.length === 0 && base.madeAt < loop.start && !loop.inductions.has(base)
        ? base
        : [],
    ),
  );
  if (pointers.size === 0 || variable!.addressable === false) return false;
  const isPart = (place: Place): boolean =>
    place.kind === 'variable'
      ? place.variable.id === variable!.id
      : place.kind !== 'pointee' && isPart(place.kind === 'field' ? place.record : place.array);
  let isTaken = false;
  visit(loop.node.body, { expression: (part) => void (isTaken ||= part.kind === 'address' && isPart(part.place)) });
  return isTaken && [...pointers].some((base) => outlivesView(model, base) || readAfter(model, base, loop, false));
}

/** Whether later code may need the size that the loop gives. For an allocatable that was set before, see `mayLoseItsSize`. */
function leavesItsSize({ loop }: Findings, base: Base, accesses: Access[]): boolean {
  const { resizable, storage } = base.variable!;
  const all = accessesTo(loop.trace, base);
  if (!resizable || all.at(-1)!.time < loop.end) return false;
  const setsSize = ({ isWrite, location: { path } }: Access, last = path.at(-1)): boolean =>
    isWrite && (!last || (last.kind === 'field' && last.name === 'size'));
  if (resizable === 'container')
    return (
      accesses.some((access) => setsSize(access)) && !all.some((later) => later.time > loop.end && setsSize(later))
    );
  // A loop whose last act is to set all of it has deallocated it.
  return storage === 'local' && all[0].time > loop.start && !setsSize(accesses.at(-1)!);
}

/** Whether the loop may give a copy of an allocatable another size, while other code goes on to use the original. */
export function mayLoseItsSize({ loop }: Findings, base: Base, accesses: Access[]): boolean {
  const { id, resizable, storage } = base.variable!;
  if (resizable !== 'allocatable' || !loop.node.resizes?.includes(id)) return false;
  const all = accessesTo(loop.trace, base);
  // It comes to the loop unallocated, and `leavesItsSize` has found that it leaves so or is not used again.
  if (storage === 'local' && all[0] === accesses[0]) return false;
  const others = all.filter(({ time }) => time > loop.end || (time > loop.nest[0].start && time < loop.start));
  // What one last write leaves, as DEALLOCATE is, nothing reads.
  const isReleased = others.length === 1 && others[0].isWrite && others[0].location.path.length === 0;
  return storage !== 'local' || (others.length > 0 && !isReleased);
}

/** Whether a static variable that callees name, and that no clause can therefore reach, may be `threadprivate`. */
export function mayBeThreadPrivate(findings: Findings, base: Base, accesses: Access[]): boolean {
  const { model, loop } = findings;
  const { storage, clauseObstacle, resizable, captured } = base.variable!;
  if (storage !== 'static' || clauseObstacle || resizable || captured) return false;
  const isScratch = scratchUse(findings, accesses)?.readsInitial === false && !readAfter(model, base, loop, false);
  return isScratch && model.isDeadOutside(base);
}

/** Whether the accesses use a static array or record as working space. */
export function isStaticScratch(findings: Findings, accesses: Access[]): boolean {
  const [{ location }] = accesses;
  const { variable, effect } = location.base;
  const isStatic = variable?.storage === 'static' && variable.type.kind === 'aggregate' && !effect;
  const isFolded = accesses.every(({ update }) => update);
  if (!isStatic || isFolded || objectLength(location) > 0 || findings.obstacles.length > 0) return false;
  return scratchUse(findings, accesses) !== undefined;
}

type ScratchUse = { readsInitial: boolean } | undefined;

const uses = new WeakMap<Access[], ScratchUse>();

function scratchUse(findings: Findings, accesses: Access[]): ScratchUse {
  if (!uses.has(accesses)) uses.set(accesses, findScratchUse(findings, accesses));
  return uses.get(accesses);
}

/** `undefined` unless iterations overwrite each other's elements, and each reads only its own or the initial values. */
function findScratchUse(findings: Findings, accesses: Access[]): ScratchUse {
  const { loop, space } = findings;
  const writes = accesses.filter((access) => access.isWrite);
  const movesOn = ({ location }: Access): boolean =>
    space.symbols.behind(indicesOf(location)).has(loop.counter.asUnknown!);
  const filling = writes.filter((write) => !movesOn(write));
  if (filling.length === 0 || accesses.every((access) => access.isWrite || access.time < filling[0].time))
    return undefined;

  const repeated = new Set(filling.filter((write) => isRepeated(findings, write)));
  const reads = withoutRereads(accesses)
    .filter((access) => !access.isWrite)
    .map(withinArray);
  let readsInitial = false;
  for (const read of reads) {
    const threats = writes.filter((write) => !repeated.has(write) || !isDoneBefore(findings, write, read));
    // Once the copies start from the original, it only matters whether another iteration's write can reach the read.
    if (readsInitial && threats.length === 0) continue;
    if (space.isExhausted) return undefined;
    const [exposed] = exposedReads(findings, [read], filling);
    if (!exposed) continue;
    readsInitial = true;
    if (threats.some((write) => collisionsWith(findings, write, exposed).length > 0)) return undefined;
  }
  const isOwnResultRead = reads.some((read) =>
    filling.some((write) => write.time < read.time && meet(findings, write, read)),
  );
  return isOwnResultRead && filling.some((write) => possibleCollision(findings, write, write))
    ? { readsInitial }
    : undefined;
}

const meet = (findings: Findings, write: Access, read: Access): boolean =>
  possibleCollision(findings, write, read) !== undefined;

/** Whether the write sets the same elements in every iteration: nothing that changes between them steers it. */
export function isRepeated({ loop, space }: Findings, write: Access): boolean {
  const { location, sections } = write;
  const inner = nestOf(write.loop).slice(loop.depth);
  const isRegular =
    loop.exits.length === 0 &&
    inner.every(({ counting, exits }) => counting === 'counted' && exits.length === 0) &&
    sections.every(({ last }) => last !== undefined);
  if (!isRegular || location.approximate || location.unwrittenIf) return false;
  const counters = [...inner, ...sections].map(({ counter }) => counter.asUnknown!);
  const steering = [...indicesOf(location), ...polynomialsOf(space.reaches(write, loop.bodyGuard))];
  return [...space.determinants(steering)].every((unknown) => {
    const { origin, isLoose } = space.symbols.info(unknown);
    return !space.varies(unknown) || counters.includes(unknown) || (origin === 'defined' && !isLoose);
  });
}

/** Whether, within an iteration, the write has set all of its elements by the time of the read. */
export function isDoneBefore({ loop }: Findings, write: Access, read: Access): boolean {
  const inner = nestOf(write.loop)[loop.depth];
  return write.time < read.time && (inner === undefined || inner !== nestOf(read.loop)[loop.depth]);
}

/** Whether each element that any iteration writes is one that all of them write. */
function leavesAllToLast(findings: Findings, accesses: Access[]): boolean {
  const writes = accesses.filter((access) => access.isWrite);
  const repeated = writes.filter((write) => isRepeated(findings, write));
  const asReads = writes
    .filter((write) => !repeated.includes(write))
    .map((write) => changedAccess(write, { isWrite: false, time: findings.loop.end }));
  return exposedReads(findings, asReads, repeated).length === 0;
}

/** Whether later code plainly uses what the loop leaves there, which is then no working space. */
function isResult({ model, loop }: Findings, base: Base): boolean {
  const later = accessesTo(loop.trace, base).filter(({ time }) => time > loop.end);
  const [first] = later;
  return (
    first !== undefined &&
    !first.isWrite &&
    exposure(
      model,
      first,
      later.filter(({ isWrite }) => isWrite),
      0,
    ) === TRUE
  );
}

/** No valid run reads past either end of a declared array. */
function withinArray(access: Access): Access {
  const [step] = access.location.path;
  if (step?.kind !== 'index' || !step.extent) return access;
  return changedAccess(access, {
    constraint: and(access.constraint, atLeast(step.index, 0n), less(step.index, step.extent)),
  });
}
