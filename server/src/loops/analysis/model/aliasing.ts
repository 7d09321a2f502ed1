import type { Semantics, Type } from '../../ir';
import { type Base, followCount, type Location, objectLength, shapeKey, type Step } from './locations';

export interface Reference {
  location: Location;
  type: Type;
}

export const scalarOf = (base: Base): Reference => ({ location: { base, path: [] }, type: base.variable!.type });

/** The point of view from which two references are compared. */
export interface Viewpoint {
  semantics: Semantics;
  /** The depth of the loop whose iterations they belong to. */
  depth: number;
  /** What happens after this time cannot affect them. */
  horizon: number;
}

/** Whether code out of view can reach the object. */
export function isExposed(base: Base, horizon = Infinity): boolean {
  const { variable } = base;
  if (base.kind === 'target') return true;
  if (variable?.constant) return false;
  if (variable?.storage === 'static' || variable?.addressable) return true;
  return variable?.addressable !== false && base.escapedAt < horizon;
}

/** Whether the two name their objects in the same way, so that equal subscripts mean the same memory. */
export function inSameObject(first: Location, second: Location): boolean {
  if (first.base !== second.base) return false;
  const length = objectLength(first);
  return length === objectLength(second) && (length === 0 || shapeKey(first, length) === shapeKey(second, length));
}

/** Whether the object is one that the routine can tell from all others: declared, allocated, or a row that it allocated. */
export function isOwned(location: Location, horizon: number): boolean {
  const { base } = location;
  if (base.kind === 'target') return false;
  const follows = followCount(location);
  if (follows === 0) return true;
  const isMixed = base.mixedRowsAt?.slice(0, follows).some((time) => time < horizon);
  return base.hasFreshRows === true && !isMixed && !isExposed(base, horizon);
}

/** For references that are not `inSameObject`, or are in rows of it: whether they might share memory all the same. */
export function mayAlias(first: Reference, second: Reference, view: Viewpoint): boolean {
  const firstIsOwned = isOwned(first.location, view.horizon);
  const secondIsOwned = isOwned(second.location, view.horizon);
  if (firstIsOwned && secondIsOwned) return false;
  if (isCastOf(first.location, second.location) || isCastOf(second.location, first.location)) return true;
  if (firstIsOwned && !mayPointAt(second.location, first.location.base, view)) return false;
  if (secondIsOwned && !mayPointAt(first.location, second.location.base, view)) return false;
  if (isRestricted(first.location, second.location, view) || isRestricted(second.location, first.location, view))
    return false;
  return typesMayAlias(first, second, view.semantics) && fieldsMayAlias(first, second, view.semantics);
}

/** A cast in view overrides what the types, or `restrict`, would promise. */
function isCastOf({ base, path }: Location, other: Location): boolean {
  const isSameSource = base.castFrom === other.base || (base.castFrom === other.base.castFrom && base !== other.base);
  return base.castFrom !== undefined && isSameSource && objectLength(other) === 0 && objectLength({ base, path }) === 0;
}

/** A pointer that is older than the routine's own objects. */
const isEntryPointer = (location: Location): boolean =>
  location.base.kind === 'target' && location.base.parameter !== undefined && objectLength(location) === 0;

function mayPointAt(pointed: Location, base: Base, view: Viewpoint): boolean {
  const { variable } = base;
  if (variable && (variable.addressable === false || view.semantics.noInteriorPointers)) return false;
  if (!isExposed(base, view.horizon)) return false;
  return !isEntryPointer(pointed) || (variable !== undefined && variable.storage !== 'local');
}

/** `restrict` promises nothing across iterations that each declare the pointer anew, nor against a copy of the pointer. */
function isRestricted(location: Location, other: Location, view: Viewpoint): boolean {
  const { restrict, base } = location;
  if (!restrict || restrict === other.restrict || restrict.depth >= view.depth) return false;
  const mayBeCopy =
    base.escapedAt < view.horizon && !other.restrict && !isEntryPointer(other) && !isOwned(other, view.horizon);
  return !mayBeCopy;
}

const isCharacter = (type: Type): boolean => type.kind === 'integer' && type.bits === 8;

export function isSameScalarType(first: Type, second: Type): boolean {
  if (first.kind === 'integer' && second.kind === 'integer') return first.bits === second.bits;
  if (first.kind === 'real' && second.kind === 'real') return first.name === second.name;
  return first.kind === second.kind;
}

export const isShapeless = (type: Type): boolean => type.kind === 'unknown' || type.kind === 'aggregate';

function typesMayAlias({ type: first }: Reference, { type: second }: Reference, semantics: Semantics): boolean {
  if (!semantics.typedAliasing || isShapeless(first) || isShapeless(second)) return true;
  if (!semantics.noInteriorPointers && (isCharacter(first) || isCharacter(second))) return true;
  // The parts of a complex number are reals of another name.
  if (first.kind === 'real' && second.kind === 'real' && /complex/i.test(first.name + second.name)) return true;
  return isSameScalarType(first, second);
}

/** The position of the innermost field within the location's own object, or -1. */
export function lastFieldAt(location: Location): number {
  const position = location.path.findLastIndex((step) => step.kind === 'field');
  return position < objectLength(location) ? -1 : position;
}

/** A scalar is a member of one innermost record at most, so members of different names are different scalars. */
function fieldsMayAlias(first: Reference, second: Reference, semantics: Semantics): boolean {
  if (first.type.kind === 'aggregate' || second.type.kind === 'aggregate') return true;
  const inUnion = ({ location }: Reference): boolean =>
    location.path.some((step) => step.kind === 'field' && step.union);
  if (inUnion(first) || inUnion(second)) return true;
  const [firstField, secondField] = [first, second].map(
    ({ location }): Step | undefined => location.path[lastFieldAt(location)],
  );
  if (firstField?.kind === 'field' && secondField?.kind === 'field') return firstField.name === secondField.name;
  if (!firstField && !secondField) return true;
  const plain = firstField ? second : first;
  const isDeclared = plain.location.base.kind === 'variable' && objectLength(plain.location) === 0;
  return !semantics.noInteriorPointers && !(isDeclared && !isCharacter(plain.type));
}

/** Whether it is a lone scalar, which a pointer cannot validly walk along. */
export function isLoneScalar({ location, type }: Reference): boolean {
  return !isShapeless(type) && location.path.at(-1)?.kind !== 'index';
}
