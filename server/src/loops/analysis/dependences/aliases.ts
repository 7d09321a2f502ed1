import { polynomialsOf } from '../../math/formula';
import { inSameObject, isExposed, isLoneScalar, lastFieldAt, mayAlias } from '../model/aliasing';
import { guardsBelow } from '../model/guards';
import {
  followCount,
  indicesOf,
  type Location,
  locationKey,
  objectLength,
  objectName,
  shapeKey,
} from '../model/locations';
import type { Access, Spared } from '../model/routine-model';
import { collisionFormula } from './collision';
import type { Findings } from './findings';
import { overlapOf } from './overlap';
import { isMoving, reversed } from './memory';

/** Whether the calls in view show that two objects never overlap. */
export type KnownApart = (first: Location, second: Location) => boolean;

/** Asks for a condition wherever a write and an access to what is named as another object could be to the same memory. */
export function judgeAliases(findings: Findings, areApart: KnownApart): void {
  const kinds = new Map<string, Access[]>();
  for (const access of findings.accesses) {
    const { location, type, isWrite } = access;
    if (location.base.effect || (location.path.length === 0 && !isExposed(location.base, findings.view.horizon)))
      continue;
    const key = `${shapeKey(location)} ${location.restrict?.id} ${isWrite} ${JSON.stringify(type)}`;
    const alike = kinds.get(key);
    if (alike) alike.push(access);
    else kinds.set(key, [access]);
  }
  for (const writes of kinds.values()) {
    if (!writes[0].isWrite) continue;
    for (const others of kinds.values()) {
      const [[write], [other]] = [writes, others];
      const isSame = inSameObject(write.location, other.location);
      if ((isSame && objectLength(write.location) === 0) || !mayAlias(write, other, findings.view)) continue;
      // An object is taken not to be its own row or member.
      const isOwnPart =
        write.location.base === other.location.base && followCount(write.location) !== followCount(other.location);
      if ((isOwnPart && findings.model.semantics.noInteriorPointers) || areApart(write.location, other.location))
        continue;
      if (writes.some((one) => others.some((another) => mayCollide(findings, one, another, isSame))))
        askForNoOverlap(findings, write, other);
    }
  }
}

function mayCollide(findings: Findings, write: Access, other: Access, isSameObject: boolean): boolean {
  const { space, loop, facts } = findings;
  if (isSameObject && isOneFixedRow(findings, write.location, other.location)) return false;
  if (cannotBeScalar(findings, write, other) || cannotBeScalar(findings, other, write)) return false;
  const [from, otherFrom] = [alignedFrom(findings, write), alignedFrom(findings, other)];
  if (from === undefined || otherFrom === undefined || (!other.isWrite && steersLoop(findings, other))) return true;
  const overlap = overlapOf(space, write, other, from, otherFrom);
  if (!overlap) return false;
  return (
    !space.isImpossible(collisionFormula({ space, loop, facts, source: write, sink: other, overlap })) ||
    !space.isImpossible(
      collisionFormula({ space, loop, facts, source: other, sink: write, overlap: reversed(overlap) }),
    )
  );
}

function isOneFixedRow({ space }: Findings, first: Location, second: Location): boolean {
  const [row, otherRow] = [first, second].map((location) => ({
    ...location,
    path: location.path.slice(0, objectLength(location)),
  }));
  return locationKey(row) === locationKey(otherRow) && !indicesOf(row).some((index) => index.mentions(space.varies));
}

/**
 * A pointer that every iteration indexes differently points into an array, and so not at a lone real. (It might at an
 * integer: the first store could then change the bound or the subscript.)
 */
function cannotBeScalar({ loop, space, facts }: Findings, walker: Access, scalar: Access): boolean {
  const last = walker.location.path.at(-1);
  if (
    scalar.type.kind !== 'real' ||
    !isLoneScalar(scalar) ||
    last?.kind !== 'index' ||
    (walker.type.kind === 'integer' && walker.type.bits === 8)
  )
    return false;
  if (guardsBelow(loop.bodyGuard, walker.guard).some(({ isBranch }) => isBranch)) return false;
  const overlap = overlapOf(space, walker, walker, objectLength(walker.location), objectLength(walker.location))!;
  return space.isImpossible(collisionFormula({ space, loop, facts, source: walker, sink: walker, overlap }));
}

/** From this step on, the path starts at the start of an array, so another such array is the same one or shares nothing. */
function alignedFrom({ model }: Findings, { location, type }: Access): number | undefined {
  if (location.approximate || type.kind === 'aggregate') return undefined;
  if (model.semantics.wholeObjectReferences) return objectLength(location);
  const field = lastFieldAt(location);
  const isPlainMember = field >= 0 && !location.path.some((step) => step.kind === 'field' && step.union);
  return isPlainMember ? field : undefined;
}

/** Whether what the access reads decides a subscript or a test, which a store in the same iteration could then change. */
function steersLoop({ accesses, space, loop }: Findings, read: Access): boolean {
  const isReadTwice = accesses.some(
    (other) => other !== read && !other.isWrite && locationKey(other.location) === locationKey(read.location),
  );
  if (!isReadTwice) return false;
  const steering = accesses.flatMap((access) => [
    ...indicesOf(access.location),
    ...polynomialsOf(space.reaches(access, loop.bodyGuard)),
  ]);
  return [...space.symbols.behind(steering)].some((unknown) => {
    const from = space.symbols.info(unknown).loadedFrom;
    return from !== undefined && shapeKey(from.location) === shapeKey(read.location);
  });
}

function askForNoOverlap(findings: Findings, write: Access, other: Access): void {
  const names = [write, other].map(({ location }) => objectName(location));
  const areRows =
    write.location.base === other.location.base &&
    names[0] === names[1] &&
    followCount(write.location) + followCount(other.location) > 0;
  if (areRows) {
    if (isMoving(findings, write.location)) return;
    const [name] = names;
    return findings.require(
      { kind: 'no-overlap', text: `the rows of ${name} do not overlap`, fact: `no-overlap(${name})` },
      [name],
    );
  }
  if (names[0] === names[1])
    return findings.addPossibleCollision(write, other, `\`${names[0]}\` names it in two ways that may overlap`);
  requireApart(findings, names);
}

/** What the nest's stores spared, and the loop's own accesses would not ask a condition for. */
export function sparedElsewhere({ loop, accesses }: Findings, areApart: KnownApart): Spared[] {
  return [...loop.spared.values()].filter(
    ({ store, read }) =>
      !areApart(store, read) &&
      !(
        accesses.some(({ location, isWrite }) => isWrite && inSameObject(location, store)) &&
        accesses.some(({ location }) => shapeKey(location) === shapeKey(read))
      ),
  );
}

export function askToSpare(findings: Findings, { store, read }: Spared): void {
  const names = [store, read].map(objectName);
  if (names[0] !== names[1]) requireApart(findings, names);
  else findings.doubts.push(`Cannot tell whether a store through \`${names[0]}\` changes what this loop depends on`);
}

function requireApart(findings: Findings, names: string[]): void {
  const [first, second] = findings.conditions.has(`${names[1]} and ${names[0]} do not overlap`)
    ? names.toReversed()
    : names;
  findings.require(
    { kind: 'no-overlap', text: `${first} and ${second} do not overlap`, fact: `no-overlap(${first}, ${second})` },
    names,
  );
}
