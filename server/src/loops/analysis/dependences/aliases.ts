import { and, conjuncts, polynomialsOf } from '../../math/formula';
import {
  type Alias,
  alias,
  inSameObject,
  isLoneScalar,
  isOwned,
  mayOverlap,
  type Reference,
  referenceKey,
} from '../alias';
import { guardsBelow } from '../model/guards';
import {
  followCount,
  indicesOf,
  type Location,
  locationKey,
  objectKey,
  objectLength,
  prefixOf,
  shapeKey,
} from '../model/locations';
import { type Access, during, type PresumedApart } from '../model/routine-model';
import { isStandIn, quoted } from '../model/stand-ins';
import { collisionFormula } from './collision';
import { accessesTo } from './coverage';
import type { Findings } from './findings';
import { isMoving, reversed } from './memory';
import { namesInLoop, otherNames } from './naming';
import { overlapOf } from './overlap';

const MAX_CONDITIONS = 10_000;

/** The alias query, from the loop's point of view. What other functions contribute to an answer is cited. */
function ask(findings: Findings, first: Reference, second: Reference): Alias {
  const answer = alias(first, second, findings.view);
  if (answer.result !== 'may-overlap' && answer.grounds) findings.grounds.add(answer.grounds);
  return answer;
}

/** Asks for a condition wherever a write and an access to what is named as another object could be to the same memory. */
export function judgeAliases(findings: Findings): void {
  const kinds = new Map<string, Access[]>();
  const isOwn = ({ location }: Access): boolean => isOwned(location, findings.view.horizon);
  for (const access of findings.accesses.every(isOwn) ? [] : findings.accesses) {
    const key = `${referenceKey(access)} ${access.isWrite}`;
    const alike = kinds.get(key);
    if (alike) alike.push(access);
    else kinds.set(key, [access]);
  }
  const all = [...kinds.values()];
  const isKnown = (kind: Access[]): boolean => isOwn(kind[0]);
  const pointed = all.filter((kind) => !isKnown(kind));
  for (const writes of all) {
    if (!writes[0].isWrite) continue;
    if (findings.conditions.size > MAX_CONDITIONS)
      return void findings.doubts.push('Too many pointers here may overlap to compare them all');
    // Two objects that the routine owns are always apart, so such pairs need no asking.
    for (const others of isKnown(writes) ? pointed : all) {
      const answer = ask(findings, writes[0], others[0]);
      if (answer.result === 'apart' || !mayOverlap(answer)) continue;
      if (writes.some((one) => others.some((another) => mayCollide(findings, one, another, answer))))
        askForNoOverlap(findings, writes[0], others[0]);
      else if (answer.grounds) findings.grounds.add(answer.grounds);
    }
  }
  for (const { store, read } of unprovedPresumptions(findings)) {
    const names = namesInLoop(findings, store, read);
    if (names[0] !== names[1]) requireApart(findings, store, read);
    else
      findings.doubts.push(`Cannot tell whether a store through ${quoted(names[0])} changes what this loop depends on`);
    if (findings.doubts.length > 0) return;
  }
}

/**
 * The walk's presumptions that the loop's values may rest on: those about something that the nest has read by the loop's
 * end. Where the loop itself makes both the store and all such reads, its own accesses raise the question.
 */
function* unprovedPresumptions(findings: Findings, includingOwn = false): Generator<PresumedApart> {
  const { loop, accesses } = findings;
  if (loop.presumed.size === 0) return;
  const written = new Set(accesses.filter(({ isWrite }) => isWrite).map(({ location }) => objectKey(location)));
  const lastReads = new Map<string, number>();
  for (const base of new Set([...loop.presumed.values()].map(({ read }) => read.location.base))) {
    const soFar = during(accessesTo(loop.trace, base), { start: loop.nest[0].start, end: loop.end });
    for (const { isWrite, location, time } of soFar) if (!isWrite) lastReads.set(shapeKey(location), time);
  }
  for (const { store, read } of loop.presumed.values()) {
    const lastRead = lastReads.get(shapeKey(read.location));
    if (lastRead === undefined) continue;
    const isOwn = lastRead > loop.start && written.has(objectKey(store.location));
    if ((includingOwn || !isOwn) && mayOverlap(ask(findings, store, read))) yield { store, read };
  }
}

/** How any two accesses of the loop relate, in any two iterations. `same`: their subscripts decide. */
export type AccessRelation = (first: Access, second: Access) => 'apart' | 'same' | 'may';

export function relationIn(findings: Findings): AccessRelation {
  const isStatedApart = (first: Reference, second: Reference): boolean => {
    if (!inSameObject(first.location, second.location)) return factParting(findings, first, second) !== undefined;
    const names = [...new Set(namesInLoop(findings, first, second))];
    return (
      names.length === 1 && findings.facts.stating({ kind: 'no-overlap', text: '' }, findings.loop, names) !== undefined
    );
  };
  for (const { store, read } of unprovedPresumptions(findings, true))
    if (!isStatedApart(store, read)) return () => 'may';
  return (first, second) => {
    const answer = ask(findings, first, second);
    if (answer.result === 'apart') return 'apart';
    if (answer.result === 'may-overlap') return isStatedApart(first, second) ? 'apart' : 'may';
    if (isMoving(findings, first.location) || isMoving(findings, second.location)) return 'may';
    const areRowsApart =
      !answer.rowsMayOverlap ||
      isOneFixedRow(findings, first.location, second.location) ||
      isStatedApart(first, second);
    return areRowsApart ? 'same' : 'may';
  };
}

/** The dependence test for two accesses that may overlap. */
function mayCollide(
  findings: Findings,
  write: Access,
  other: Access,
  { result, alignedAt }: Exclude<Alias, { result: 'apart' }>,
): boolean {
  const { space, loop, facts } = findings;
  if (result === 'same' && isOneFixedRow(findings, write.location, other.location)) return false;
  if (excludeEachOther(findings, write, other)) return false;
  const areFixed = !isMoving(findings, write.location) && !isMoving(findings, other.location);
  const grounds = areFixed && findings.view.provenance?.separatesNow(write.location, other.location);
  if (grounds) {
    findings.grounds.add(grounds);
    return false;
  }
  if (cannotBeScalar(findings, write, other) || cannotBeScalar(findings, other, write)) return false;
  if (!alignedAt || (!other.isWrite && steersLoop(findings, other))) return true;
  const overlap = overlapOf(space, write, other, ...alignedAt);
  if (!overlap) return false;
  return (
    !space.isImpossible(collisionFormula({ space, loop, facts, source: write, sink: other, overlap })) ||
    !space.isImpossible(
      collisionFormula({ space, loop, facts, source: other, sink: write, overlap: reversed(overlap) }),
    )
  );
}

/** Whether a test that is the same in all iterations lets only one of them run, as for the targets of `p = c ? a : b`. */
function excludeEachOther({ space, loop }: Findings, one: Access, other: Access): boolean {
  if (one.guard === other.guard || one.guard === loop.bodyGuard || other.guard === loop.bodyGuard) return false;
  // Two iterations may be run by different threads.
  const mayDiffer = (unknown: number): boolean => space.varies(unknown) || space.symbols.info(unknown).threaded;
  const [tests, otherTests] = [one, other].map(({ guard }) =>
    guardsBelow(loop.bodyGuard, guard)
      .flatMap(({ formula }) => conjuncts(formula))
      .filter((test) => !polynomialsOf(test).some((value) => value.mentions(mayDiffer))),
  );
  if (tests.length === 0 || otherTests.length === 0) return false;
  // The pair also stands for the reads of that value elsewhere in the nest.
  if ([...loop.presumed.values()].some(({ read }) => shapeKey(read.location) === shapeKey(other.location)))
    return false;
  return space.isImpossible(and(...tests, ...otherTests));
}

function isOneFixedRow({ space }: Findings, first: Location, second: Location): boolean {
  const [row, otherRow] = [first, second].map((location) => prefixOf(location, objectLength(location)));
  return locationKey(row) === locationKey(otherRow) && !indicesOf(row).some((index) => index.mentions(space.varies));
}

/**
 * A pointer that every iteration indexes differently points into an array, and so not at a lone real. (It might at an
 * integer: the first store could then change the bound or the subscript.)
 */
function cannotBeScalar({ loop, space, facts, view }: Findings, walker: Access, scalar: Access): boolean {
  const last = walker.location.path.at(-1);
  if (
    scalar.type.kind !== 'real' ||
    !isLoneScalar(scalar) ||
    (view.semantics.stridedPointers && scalar.location.path.length > 0) ||
    // Programs do walk an array of records as one of numbers.
    indicesOf(scalar.location).some((index) => index.mentions(space.varies)) ||
    walker.location.base.castOf ||
    last?.kind !== 'index' ||
    (walker.type.kind === 'integer' && walker.type.bits === 8)
  )
    return false;
  if (guardsBelow(loop.bodyGuard, walker.guard).some(({ isBranch }) => isBranch)) return false;
  const overlap = overlapOf(space, walker, walker, objectLength(walker.location), objectLength(walker.location))!;
  return space.isImpossible(collisionFormula({ space, loop, facts, source: walker, sink: walker, overlap }));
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
  const names = namesInLoop(findings, write, other);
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
    return findings.addPossibleCollision(write, other, 'it is reached in two ways that may overlap');
  requireApart(findings, write, other);
}

/** The fact that keeps two objects apart, by any of their names. */
function factParting(findings: Findings, first: Reference, second: Reference): string | undefined {
  const { facts, loop } = findings;
  const stating = (names: string[]): string | undefined => facts.stating({ kind: 'no-overlap', text: '' }, loop, names);
  const names = namesInLoop(findings, first, second);
  if (names[0] === names[1]) return undefined;
  return stating(names) ?? (facts.areAny ? otherNames(findings, first, second).map(stating).find(Boolean) : undefined);
}

function requireApart(findings: Findings, one: Reference, other: Reference): void {
  const stated = factParting(findings, one, other);
  if (stated) return void findings.assumptions.add(stated);
  const [first, second] = namesInLoop(findings, one, other);
  // Nobody could check a condition on it.
  if (isStandIn(first) || isStandIn(second))
    return void findings.doubts.push(`Cannot tell whether a store through ${quoted(first)} reaches ${quoted(second)}`);
  if (findings.conditions.has(`${second} and ${first} do not overlap`)) return;
  const [text, fact] = [`${first} and ${second} do not overlap`, `no-overlap(${first}, ${second})`];
  findings.require({ kind: 'no-overlap', text, fact, pairs: [[first, second]] }, [first, second]);
}
