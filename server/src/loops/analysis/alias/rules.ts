/** The only grounds on which two references are apart. docs/soundness.md gives each rule's premise and its test. */
import type { Semantics } from '../../ir';
import { ENDLESS } from '../model/endless';
import { type Location, objectLength, shapeKey, type Step } from '../model/locations';
import { isExposed, isOwned } from './escape';
import {
  inSameObject,
  isCharacter,
  isInUnion,
  isSameScalarType,
  isShapeless,
  lastFieldAt,
  type Reference,
} from './references';

/** What the rest of the program shows of where a routine's pointers come from. */
export interface Provenance {
  /** A rule that keeps the two apart, or else how they are aligned. `grounds` is a sentence for the verdict. */
  separates(
    first: Reference,
    second: Reference,
  ): (({ rule: 'callers' | 'origins' } | { alignedAt: Alignment }) & { grounds: string }) | undefined;
  /** For these very accesses, in one iteration of all that moves their pointers: the grounds on which they are apart. */
  separatesNow(first: Location, second: Location): string | undefined;
}

/** If two references do share memory, their paths name the same thing at these positions, so the rest can be compared. */
export type Alignment = [number, number];

/** The point of view from which two references are compared. */
export interface Viewpoint {
  semantics: Semantics;
  /** The depth of the loop whose iterations they belong to; `ENDLESS` if they may be anywhere in the routine. */
  depth: number;
  /** What happens after this time cannot affect them. */
  horizon: number;
  provenance?: Provenance;
}

export type RuleName =
  | 'distinct-objects'
  | 'unaddressable'
  | 'not-escaped'
  | 'younger-than-pointer'
  | 'restrict'
  | 'types'
  | 'members'
  | 'not-its-own-row'
  | 'callers'
  | 'origins';

/** The first rule that keeps the two apart by what the routine itself shows. */
export function ruleFor(first: Reference, second: Reference, view: Viewpoint): RuleName | undefined {
  const one = first.location;
  const other = second.location;
  const ownsOne = isOwned(one, view.horizon);
  const ownsOther = isOwned(other, view.horizon);
  if (ownsOne && ownsOther) return 'distinct-objects';
  const unreached = ownsOne ? outOfReach(one, other, view) : ownsOther ? outOfReach(other, one, view) : undefined;
  if (unreached) return unreached;
  // A cast in view overrides what the types, or `restrict`, would promise.
  if (isCastOf(one, other) || isCastOf(other, one)) return undefined;
  if (isRestricted(one, other, view) || isRestricted(other, one, view)) return 'restrict';
  if (differInType(first, second, view.semantics)) return 'types';
  if (differInMember(first, second, view.semantics)) return 'members';
  return view.semantics.noInteriorPointers && (isRowOf(one, other) || isRowOf(other, one))
    ? 'not-its-own-row'
    : undefined;
}

function isCastOf(cast: Location, other: Location): boolean {
  const { castOf } = cast.base;
  if (!castOf || cast.base === other.base || objectLength(cast) > 0) return false;
  const others = [other, ...((objectLength(other) === 0 && other.base.castOf) || [])];
  return castOf.some((source) => others.some((each) => inSameObject(source, each)));
}

/** A pointer that is older than the routine's own objects. */
const isEntryPointer = (location: Location): boolean =>
  location.base.kind === 'target' && location.base.parameter !== undefined && objectLength(location) === 0;

/** Why a pointer that is not followed cannot point into an object that is. */
function outOfReach({ base }: Location, pointed: Location, view: Viewpoint): RuleName | undefined {
  const { variable } = base;
  if (variable && (variable.addressable === false || view.semantics.noInteriorPointers)) return 'unaddressable';
  if (!isExposed(base, view.horizon)) return 'not-escaped';
  const isYounger = variable === undefined || variable.storage === 'local';
  return isYounger && isEntryPointer(pointed) ? 'younger-than-pointer' : undefined;
}

/** `restrict` promises nothing across iterations that each declare the pointer anew, nor against a copy of the pointer. */
function isRestricted(location: Location, other: Location, view: Viewpoint): boolean {
  const { restrict, base } = location;
  if (!restrict || restrict === other.restrict || restrict.depth >= view.depth) return false;
  // Its promise ends with its block, and the IR does not say where that is.
  if (view.depth === ENDLESS && restrict.madeAt > 0) return false;
  const mayBeCopy =
    base.escapedAt < view.horizon && !other.restrict && !isEntryPointer(other) && !isOwned(other, view.horizon);
  return !mayBeCopy;
}

function differInType({ type: first }: Reference, { type: second }: Reference, semantics: Semantics): boolean {
  if (!semantics.typedAliasing || isShapeless(first) || isShapeless(second)) return false;
  if (!semantics.noInteriorPointers && (isCharacter(first) || isCharacter(second))) return false;
  // The parts of a complex number are reals of another name.
  if (first.kind === 'real' && second.kind === 'real' && /complex/i.test(first.name + second.name)) return false;
  return !isSameScalarType(first, second);
}

/** Whether the access stays inside the innermost member that it names, and can reach it by no other name. */
export function respectsMembers({ location, type }: Reference, semantics: Semantics): boolean {
  if (type.kind === 'aggregate' || location.approximate) return false;
  return semantics.noInteriorPointers || (semantics.typedAliasing && type.kind !== 'unknown' && !isInUnion(location));
}

function lastFieldOf({ location }: Reference): Step | undefined {
  const at = lastFieldAt(location);
  return at < 0 ? undefined : location.path[at];
}

/** A scalar is a member of one innermost record at most, so members of different names are different scalars. */
function differInMember(first: Reference, second: Reference, semantics: Semantics): boolean {
  if (!respectsMembers(first, semantics) || !respectsMembers(second, semantics)) return false;
  const firstField = lastFieldOf(first);
  const secondField = lastFieldOf(second);
  if (firstField?.kind === 'field' && secondField?.kind === 'field') return firstField.name !== secondField.name;
  if (!firstField && !secondField) return false;
  const [member, plain] = firstField ? [first, second] : [second, first];
  // A cast in view may lay a record over any array.
  if (member.location.base.castOf) return false;
  const isDeclared = plain.location.base.kind === 'variable' && objectLength(plain.location) === 0;
  return semantics.noInteriorPointers === true || (isDeclared && !isCharacter(plain.type));
}

/** Whether `row` is reached from the array that holds `cell` by subscripts alone, as `a[i][j]` is from `a[k]`. */
function isRowOf(row: Location, cell: Location): boolean {
  const length = objectLength(cell);
  if (row.base !== cell.base || row.base.holdsItself || objectLength(row) <= length) return false;
  const isSubscripted = ({ path }: Location): boolean => path.slice(length).every(({ kind }) => kind !== 'field');
  return isSubscripted(row) && isSubscripted(cell) && shapeKey(row, length) === shapeKey(cell, length);
}
