// In `union { double v[3]; struct { double x, y, z; } at; }`, `at.y` is lowered as `v[1]`, so that subscripts compare.
import { integer, ZERO, type Expression, type Place } from '../../../ir';
import { operate } from '../model/arithmetic';
import { arrayElement, lvalue, type Operand, type Overlay } from '../model/operands';
import type { Field } from '../model/scope';
import { isArithmetic, LONG, typeKey, type CType, type TypeOf } from '../model/types';
import { storageOf } from './places';

/** How many numbers of the type `number` an object is, if it is nothing else. Such an object has no padding. */
function lengthIn(type: CType, number: CType): bigint | undefined {
  if (type.kind === 'array') {
    const row = lengthIn(type.element, number);
    return row && type.extent?.kind === 'integer' ? row * type.extent.value : undefined;
  }
  if (type.kind !== 'record') return typeKey(type) === typeKey(number) && !type.volatile ? 1n : undefined;
  const { fields, bases, isUnion, complete, scope } = type.record;
  const hasMethods = [...scope.names.values()].some(({ kind }) => kind === 'functions');
  const lengths = fields.map((field) => (field.path[0].union ? undefined : lengthIn(field.type, number)));
  if (isUnion || !complete || bases.length > 0 || hasMethods || lengths.includes(undefined)) return undefined;
  return lengths.reduce<bigint>((sum, length) => sum + length!, 0n);
}

/** The overlay of a member, where its object has one or is a union that a plain array covers. */
export function memberOverlay(object: Operand, place: Place, field: Field): Overlay | undefined {
  const { overlay, type } = object;
  if (type.kind !== 'record' || type.volatile || !type.record.fields.includes(field)) return undefined;
  const { fields, isUnion } = type.record;
  if (overlay) {
    const before = fields.slice(0, fields.indexOf(field)).map((each) => lengthIn(each.type, overlay.type.element)!);
    return movedBy(overlay, integer(before.reduce((sum, length) => sum + length, 0n)));
  }
  const covers = ({ type: array }: Field): boolean => {
    if (array.kind !== 'array' || array.extent?.kind !== 'integer' || !isArithmetic(array.element)) return false;
    return (lengthIn(field.type, array.element) ?? Infinity) <= array.extent.value;
  };
  const flat = isUnion ? fields.find(covers) : undefined;
  if (!flat || flat === field) return undefined;
  return { array: storageOf(place, flat, place.span), type: flat.type as TypeOf<'array'>, offset: ZERO };
}

export function elementOverlay({ overlay }: Operand, element: CType, index: Expression): Overlay | undefined {
  return overlay && movedBy(overlay, operate('*', index, integer(lengthIn(element, overlay.type.element)!), LONG));
}

const movedBy = (overlay: Overlay, offset: Expression): Overlay => ({
  ...overlay,
  offset: operate('+', overlay.offset, offset, LONG),
});

/** A number becomes the element that it lies on. Anything larger keeps its own place, and passes the overlay on. */
export function overlaid(operand: Operand, overlay: Overlay | undefined): Operand {
  if (!overlay) return operand;
  const { type, span } = operand;
  return isArithmetic(type)
    ? lvalue(arrayElement(overlay.array, overlay.type, overlay.offset, span), type)
    : { ...operand, overlay };
}
