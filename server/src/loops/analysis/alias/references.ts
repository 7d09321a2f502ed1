import type { Type } from '../../ir';
import { type Base, type Location, objectLength, type Shape, shapeOf, locationIn } from '../model/locations';

/** Some memory, as an access names it. */
export interface Reference {
  location: Location;
  type: Type;
}

export const scalarOf = (base: Base): Reference => ({ location: locationIn(base), type: base.variable!.type });

export const typeKey = (type: Type): string =>
  type.kind === 'integer' ? `i${type.bits}` : type.kind === 'real' ? `r${type.name}` : type.kind;

/** Equal for references that the alias rules cannot tell apart. */
export const referenceKey = (reference: Reference): string => kindOf(reference).key;

export function kindOf({ location, type }: Reference): Shape {
  const { restrict, approximate } = location;
  let shape = shapeOf(location).with(' ').with(type.kind);
  if (type.kind === 'integer' || type.kind === 'real')
    shape = shape.with(type.kind === 'real' ? type.name : `${type.bits}`);
  if (restrict) shape = shape.with(' ').with(`${restrict.id}`);
  return approximate ? shape.with('~') : shape;
}

export const isCharacter = (type: Type): boolean => type.kind === 'integer' && type.bits === 8;

export const isShapeless = (type: Type): boolean => type.kind === 'unknown' || type.kind === 'aggregate';

export function isSameScalarType(first: Type, second: Type): boolean {
  if (first.kind === 'integer' && second.kind === 'integer') return first.bits === second.bits;
  if (first.kind === 'real' && second.kind === 'real') return first.name === second.name;
  return first.kind === second.kind;
}

/** Whether it is a lone scalar, which a pointer cannot validly walk along. Somewhere in an array is not one. */
export function isLoneScalar({ location, type }: Reference): boolean {
  return !isShapeless(type) && !location.approximate && location.path.at(-1)?.kind !== 'index';
}

/** The position of the innermost field within the location's own object, or -1. */
export function lastFieldAt(location: Location): number {
  const { path } = location;
  let at = path.length - 1;
  while (at >= 0 && path[at].kind === 'index') at--;
  return at >= 0 && path[at].kind === 'field' ? at : -1;
}

export const isInUnion = ({ path }: Location): boolean => path.some((step) => step.kind === 'field' && step.union);

/** Whether the two name their objects in the same way, so that equal subscripts mean the same memory. */
export function inSameObject(first: Location, second: Location): boolean {
  if (first.base !== second.base) return false;
  const length = objectLength(first);
  if (length !== objectLength(second)) return false;
  for (let at = 0; at < length; at++) {
    const step = first.path[at];
    const other = second.path[at];
    if (step.kind !== other.kind || (step.kind === 'field' && other.kind === 'field' && step.name !== other.name))
      return false;
  }
  return true;
}
