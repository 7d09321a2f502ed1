// Reduces a routine's accesses to a few regions of each object.
import { mayHoldPointer } from '../../ir';
import {
  and,
  atLeast,
  atMost,
  conjuncts,
  FALSE,
  type Formula,
  formulaKey,
  mapPolynomials,
  polynomialsOf,
  TRUE,
} from '../../math/formula';
import { Polynomial, type Unknown } from '../../math/polynomial';
import { referenceKey } from '../alias';
import { exposure, mayMeet, withoutRereads } from '../dependences/coverage';
import { PairSpace } from '../dependences/pair-space';
import { ENDLESS } from '../model/endless';
import { ALWAYS, encloses, formulaBelow, type Guard } from '../model/guards';
import { followCount, indicesOf, locationKey, marked, objectKey, withIndices } from '../model/locations';
import { type Access, changedAccess, nestOf, type RoutineModel, type SectionCounter } from '../model/routine-model';
import type { Summary, SummaryAccess } from '../model/summary';
import { keyOfRegion } from './keys';
import type { Translation } from './translation';

// Past these sizes a region is widened, which costs only precision.
const MAX_REGIONS = 8;
const KEPT_EXACT = 3;
const MAX_CONJUNCTS = 24;
const MAX_ATOMS = 12;
/** An object of which this many reads see older values is no scratch space, so its other reads are not examined. */
const MAX_EXPOSED = 2;
const MAX_EXPOSURE_ATOMS = 12;
const MAX_COVER_TESTS = 150;
const NEAREST_WRITES = 4;

function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (let at = 0; at < items.length; at++) {
    const item = items[at];
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

/**
 * The accesses that a caller must know of, in groups that differ only in their subscripts. The reads come first. Those
 * of an object that `isExamined` are left out if the call itself has written what they read.
 */
function accessesByKind(
  model: RoutineModel,
  translation: Translation,
  isExamined: (accesses: Access[]) => boolean,
): Access[][] {
  const outside = model.trace.accesses.filter(({ location }) => translation.isOutside(location));
  const budget = { tests: MAX_COVER_TESTS };
  const objects = groupBy(outside, ({ location }) => objectKey(location)).map((accesses) =>
    isExamined(accesses) ? withoutCoveredReads(model, translation, accesses, budget) : accesses,
  );
  const kinds = (isWrite: boolean): Access[][] =>
    objects.flatMap((accesses) =>
      groupBy(
        accesses.filter((access) => access.isWrite === isWrite),
        referenceKey,
      ),
    );
  return [...kinds(false), ...kinds(true)];
}

type Regions = Pick<Summary, 'accesses' | 'reads' | 'writes'>;

/** Only the last `most` regions are worked out. */
export function regionsOf(model: RoutineModel, translation: Translation, most: number): Regions {
  const kinds = accessesByKind(model, translation, () => true);
  return lastRegions(kinds, translation, most, (alike) => restated(model, translation, inBoxes(model, alike)));
}

function lastRegions(
  kinds: Access[][],
  translation: Translation,
  most: number,
  regionsFor: (alike: Access[]) => SummaryAccess[],
): Regions {
  const variables = (wanted: boolean): string[] => {
    const isNamed = ({ location, isWrite }: Access): boolean =>
      isWrite === wanted && !location.base.pointer && translation.lostAt(location) === 0;
    return [...new Set(kinds.flatMap((alike) => alike.find(isNamed)?.location.base.variable!.id ?? []))];
  };
  // Each kind has at least one region.
  const accesses = kinds.slice(-most).flatMap(regionsFor).slice(-most);
  return { accesses, reads: variables(false), writes: variables(true) };
}

const isRealElement = ({ location, type }: Access): boolean => type.kind === 'real' && location.path.length > 0;

/** Scalars stay exact but for reals that are only read, and so do writes to a fixed cell that holds no real, which may steer the caller's loops. */
export function roughRegionsOf(model: RoutineModel, translation: Translation, most: number): Regions {
  const written = new Set(model.trace.accesses.filter(({ isWrite }) => isWrite).map(({ location }) => location.base));
  const maySteer = ({ location, type, isWrite }: Access): boolean =>
    (location.path.length === 0 && (type.kind !== 'real' || written.has(location.base))) ||
    (isWrite && type.kind !== 'real' && indicesOf(location).every((index) => model.symbols.depthOf(index) === 0));
  const kinds = accessesByKind(model, translation, (accesses) => !accesses.every(isRealElement));
  return lastRegions(kinds, translation, most, (alike) => [
    ...restated(model, translation, inBoxes(model, alike.filter(maySteer))),
    ...widened(
      model,
      translation,
      alike.filter((access) => !maySteer(access)),
      false,
    ),
  ]);
}

/** Whatever conflicts with a read of what the call itself wrote, conflicts with that write. */
function withoutCoveredReads(
  model: RoutineModel,
  translation: Translation,
  accesses: Access[],
  budget: { tests: number },
): Access[] {
  const writes = accesses.filter(({ isWrite }) => isWrite);
  const isFixed = ({ location }: Access): boolean => location.base.depth === 0 && translation.lostAt(location) === 0;
  if (writes.length === 0 || !accesses.every(isFixed)) return accesses;
  const space = new PairSpace(model, ENDLESS);
  const written = new Map<string, Access>();
  let exposed = 0;
  /** Narrowed to when it sees a value from before the call, so that no caller names a flow that the call kills. */
  const exposedPart = (read: Access): Access | undefined => {
    const same = written.get(locationKey(read.location));
    if (same && encloses(same.guard, read.guard) && !read.location.approximate) return undefined;
    if (exposed >= MAX_EXPOSED || budget.tests <= 0) return read;
    const earlier = writes.filter((write) => write.time < read.time && mayMeet(write, read));
    const tried = [...new Set([...earlier.slice(0, 2), ...earlier.slice(-NEAREST_WRITES)])];
    if (tried.length > 0) budget.tests--;
    const when = tried.length > 0 ? exposure(model, read, tried, 0) : TRUE;
    if (when === FALSE || (when !== TRUE && space.isImpossible(and(space.reaches(read), when)))) return undefined;
    const isUseful = when !== TRUE && polynomialsOf(when).length <= MAX_EXPOSURE_ATOMS;
    if (!isUseful) exposed++;
    return isUseful ? changedAccess(read, { constraint: and(read.constraint, when) }) : read;
  };
  const kept: Access[] = [];
  for (const access of withoutRereads(accesses)) {
    const { isWrite, location, constraint, sections } = access;
    const part = isWrite ? access : exposedPart(access);
    if (part) kept.push(part);
    if (!isWrite || location.approximate || constraint !== TRUE || sections.length > 0) continue;
    const key = locationKey(location);
    const before = written.get(key);
    if (!(before && encloses(before.guard, access.guard))) written.set(key, access);
  }
  // A partial result that is used is no reduction, though the read that shows it is gone.
  const isOnlyUpdated = accesses.every(({ update }) => update === accesses[0].update);
  return isOnlyUpdated ? kept : kept.map((access) => changedAccess(access, { update: undefined }));
}

/** Joins accesses that happen together and whose subscripts differ by constants: `a[i][0]` … `a[i][4]` is `a[i][0:4]`. */
function inBoxes(model: RoutineModel, accesses: Access[]): Access[] {
  if (accesses.length <= 1) return accesses;
  const guards = new Map<Guard, number>();
  const keyOf = ({ location, guard, constraint }: Access): string => {
    if (!guards.has(guard)) guards.set(guard, guards.size);
    const steps = location.path.map((step) => {
      if (step.kind !== 'index') return step.kind === 'follow' ? step.version : '';
      return `${step.extent?.key}:${step.word ? step.index.key : step.index.keyOfTerms}`;
    });
    return `${guards.get(guard)} ${constraint === TRUE || formulaKey(constraint)} ${steps.join()}`;
  };
  return groupBy(accesses, keyOf).flatMap((group) => {
    if (group.length === 1) return group;
    const members = groupBy(group, ({ location }) => locationKey(location)).map(([first]) => first);
    const [first] = members;
    const offsets = members.map(({ location }) => indicesOf(location).map(({ constant }) => constant));
    const ends = offsets[0].map((_, at) => {
      const sorted = offsets.map((offset) => offset[at]).sort((a, b) => Number(a - b));
      return [sorted[0], sorted.at(-1)!];
    });
    const isFull = ends.reduce((count, [low, high]) => count * (high - low + 1n), 1n) === BigInt(members.length);
    const isFew =
      members.length <= (first.update || (first.isWrite && !isFull) ? MAX_REGIONS : isFull ? 1 : KEPT_EXACT);
    if (isFew) return members;
    const added: SectionCounter[] = [];
    const indices = indicesOf(first.location).map((index, at) => {
      const [min, max] = ends[at];
      if (min === max) return index;
      const counter = model.symbols.fresh('counter', { depth: nestOf(first.loop).length + 1, range: { min, max } });
      added.push({ counter, first: Polynomial.of(min), last: Polynomial.of(max) });
      return index.minus(index.constant).plus(counter);
    });
    const box = changedAccess(first, {
      location: marked(withIndices(first.location, indices), { approximate: first.location.approximate || !isFull }),
      constraint: and(
        first.constraint,
        ...added.map((end) => and(atLeast(end.counter, end.first), atMost(end.counter, end.last!))),
      ),
      sections: [...first.sections, ...added],
    });
    return isFull ? [box] : [first, box];
  });
}

/** For accesses of one kind to one object. */
function restated(model: RoutineModel, translation: Translation, accesses: Access[]): SummaryAccess[] {
  // What is done on every path makes the same under any condition redundant.
  const isAlways = ({ guard, constraint }: Access): boolean => guard === ALWAYS && constraint === TRUE;
  const always = new Set(accesses.filter(isAlways).map(({ location }) => locationKey(location)));
  const needed = accesses.filter((access) => isAlways(access) || !always.has(locationKey(access.location)));
  if (needed.length === 1) return [regionOf(model, translation, needed[0])];
  const regions = new Map<string, SummaryAccess>();
  for (const [at, access] of needed.entries()) {
    if (regions.size >= MAX_REGIONS)
      return [...regions.values(), ...widened(model, translation, needed.slice(at), true)];
    const region = regionOf(model, translation, access);
    regions.set(keyOfRegion(region), region);
  }
  return [...regions.values()];
}

/** As if it always happened, and once. */
function basicsOf(translation: Translation, access: Access): SummaryAccess {
  const { location, type, isWrite, update } = access;
  const level = followCount(location);
  const isShared = location.path.length === 0 || location.base.rowsSharedAt?.[level] !== undefined;
  const escapes = (!isWrite && mayHoldPointer(type) && isShared) || undefined;
  const { place, type: seenAs } = translation.reference(access);
  return { place, type: seenAs, isWrite, update, escapes, when: TRUE, sections: [], isRough: false };
}

/** The loops around the access become sections. */
function regionOf(model: RoutineModel, translation: Translation, access: Access): SummaryAccess {
  const { symbols } = model;
  const loops = nestOf(access.loop);
  const inSubscripts = symbols.behind(indicesOf(access.location));
  let parts = conjuncts(and(formulaBelow(ALWAYS, access.guard), access.constraint));
  for (const { counter, first, counting, bodyGuard } of loops.toReversed()) {
    // If only its own bounds mention a counter, the first iteration stands for all.
    const unknown = counter.asUnknown!;
    if (counting !== 'counted' || inSubscripts.has(unknown)) continue;
    const own = conjuncts(bodyGuard.formula);
    if (symbols.behind(parts.filter((part) => !own.includes(part)).flatMap(polynomialsOf)).has(unknown)) continue;
    const atFirst = (value: Polynomial): Polynomial =>
      value.substitute((other) => (other === unknown ? first : undefined));
    parts = conjuncts(mapPolynomials(and(...parts), atFirst));
  }
  const movesSubscript = (unknown: Unknown): boolean => inSubscripts.has(unknown) && symbols.info(unknown).depth > 0;
  const bearsOnSubscripts = (part: Formula): boolean =>
    'parts' in part ? part.parts.some(bearsOnSubscripts) : part.polynomial.mentions(movesSubscript);
  const small = parts.filter((part) => !('parts' in part) || polynomialsOf(part).length <= MAX_ATOMS);
  const bearing = small.filter(bearsOnSubscripts);
  const kept = bearing.concat(small.filter((part) => !bearing.includes(part))).slice(0, MAX_CONJUNCTS);
  const irregular = loops.filter(({ counting, exits }) => counting !== 'counted' || exits.length > 0);
  const isInexact =
    parts.some((part) => !kept.includes(part) && bearsOnSubscripts(part)) ||
    irregular.some(({ counter }) => inSubscripts.has(counter.asUnknown!));

  translation.beginRegion();
  const region = basicsOf(translation, access);
  if (isInexact) region.place.approximate = true;
  const isSure = kept.length === parts.length && irregular.length === 0;
  region.sections = [...loops, ...access.sections]
    .filter(({ counter }) => inSubscripts.has(counter.asUnknown!))
    .map(({ counter, first, last }) => ({
      counter: translation.value(counter),
      first: translation.value(first),
      last: last && translation.value(last),
    }));
  region.when = and(translation.formula(and(...kept)), isSure ? TRUE : translation.sometimes());
  return region;
}

/**
 * One region for all the accesses. `inDetail`, it keeps each subscript that is one and the same throughout the call, and
 * is marked if it loses any.
 */
function widened(
  model: RoutineModel,
  translation: Translation,
  accesses: Access[],
  inDetail: boolean,
): SummaryAccess[] {
  const { symbols } = model;
  const layoutOf = ({ location }: Access): string =>
    location.path
      .map((step) => (step.kind === 'index' ? step.extent?.key : step.kind === 'follow' ? step.version : ''))
      .join();
  return groupBy(accesses, layoutOf).map((group) => {
    const [first] = group;
    const all = (inDetail ? group : [first]).map(({ location }) => indicesOf(location));
    const isKept = (index: Polynomial, at: number): boolean =>
      inDetail && symbols.depthOf(index) === 0 && all.every((other) => other[at].equals(index));
    const indices = all[0].map((index, at) =>
      isKept(index, at) ? index : symbols.fresh('lost', { depth: 1, integral: true }),
    );
    const approximate = first.location.approximate || (inDetail && !all[0].every(isKept));
    translation.beginRegion();
    const location = marked(withIndices(first.location, indices), { approximate });
    const region = basicsOf(translation, changedAccess(first, { location }));
    region.when = translation.sometimes();
    region.isRough = !inDetail;
    return region;
  });
}
