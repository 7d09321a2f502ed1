// The members of a union are lowered as parts of one array, so that their subscripts compare. In
// `union { double v[3]; struct { double x, y, z; } at; }`, `at.y` is `v[1]`. Where no member will do, the array is made up.
import { integer, ONE, UNKNOWN, ZERO, type Expression, type Place } from '../../../ir';
import { operate } from '../model/arithmetic';
import { arrayElement, lvalue, type Operand, type Overlay } from '../model/operands';
import type { Field, RecordType } from '../model/scope';
import { isArithmetic, LONG, partsOf, sizeOf, typeKey, type CType } from '../model/types';
import { storageOf } from './places';

const numbersIn = (type: CType): CType[] =>
  type.kind === 'array' || type.kind === 'record' ? partsOf(type).flatMap(numbersIn) : [type];

/** Where each field of a struct starts, and then its size, in bytes. Only without padding, which `packed` would remove. */
function offsetsIn({ fields, bases, isUnion, complete, scope }: RecordType): bigint[] | undefined {
  const hasMethods = [...scope.names.values()].some(({ kind }) => kind === 'functions');
  if (isUnion || !complete || bases.length > 0 || hasMethods || fields.length === 0) return undefined;
  const offsets = [0n];
  for (const { type, path } of fields) {
    const size = path[0].union ? undefined : bytesIn(type);
    if (!size) return undefined;
    offsets.push(offsets.at(-1)! + size);
  }
  const isAligned = ({ type }: Field, at: number): boolean =>
    numbersIn(type).every((number) => offsets[at] % sizeOf(number)! === 0n && offsets.at(-1)! % sizeOf(number)! === 0n);
  return fields.every(isAligned) ? offsets : undefined;
}

/** The size of an object that is nothing but numbers. */
function bytesIn(type: CType): bigint | undefined {
  if (type.kind === 'record') return offsetsIn(type.record)?.at(-1);
  if (type.kind !== 'array') return isArithmetic(type) && !type.volatile ? sizeOf(type) : undefined;
  const row = bytesIn(type.element);
  return row && type.extent?.kind === 'integer' ? row * type.extent.value : undefined;
}

/** The array that stands for a union. Its elements are of the smallest type among the members' numbers. */
function overlayOf({ fields }: RecordType, place: Place): Overlay | undefined {
  const members = fields.filter(({ type }) => !isArithmetic(type) && bytesIn(type));
  if (members.length === 0) return undefined;
  const numbers = members.flatMap(({ type }) => numbersIn(type));
  const element = numbers.reduce((least, each) => (sizeOf(each)! < sizeOf(least)! ? each : least));
  if (numbers.some((each) => sizeOf(each)! % sizeOf(element)! !== 0n)) return undefined;
  const size = members.map(({ type }) => bytesIn(type)!).reduce((most, each) => (each > most ? each : most));
  const type = { kind: 'array', element, extent: integer(size / sizeOf(element)!) } as const;
  const flat = members.find((each) => typeKey(each.type) === typeKey(type));
  if (!flat && members.length === 1) return undefined;
  const field = flat ?? { ...members[0], type, path: [{ name: `(as ${typeKey(element)})`, union: true }] };
  return { array: storageOf(place, field, place.span), type, offset: ZERO };
}

/** The overlay of a member, where its object has one or is a union. */
export function memberOverlay({ overlay, type }: Operand, place: Place, field: Field): Overlay | undefined {
  if (type.kind !== 'record' || type.volatile || !type.record.fields.includes(field)) return undefined;
  const { record } = type;
  if (overlay) return movedBy(overlay, ONE, offsetsIn(record)![record.fields.indexOf(field)]);
  const made = record.isUnion && bytesIn(field.type) ? overlayOf(record, place) : undefined;
  // A number of another type stays a member, so that its value is still followed.
  return isArithmetic(field.type) && made && typeKey(field.type) !== typeKey(made.type.element) ? undefined : made;
}

export function elementOverlay({ overlay }: Operand, element: CType, index: Expression): Overlay | undefined {
  return overlay && movedBy(overlay, index, bytesIn(element)!);
}

function movedBy(overlay: Overlay, count: Expression, bytes: bigint): Overlay {
  const distance = operate('*', count, integer(bytes / sizeOf(overlay.type.element)!), LONG);
  return { ...overlay, offset: operate('+', overlay.offset, distance, LONG) };
}

/** A number becomes the elements that it lies on. Anything larger keeps its own place, and passes the overlay on. */
export function overlaid(operand: Operand, overlay: Overlay | undefined): Operand {
  if (!overlay) return operand;
  const { type, span } = operand;
  const { array, offset } = overlay;
  if (!isArithmetic(type)) return { ...operand, overlay };
  if (typeKey(type) === typeKey(overlay.type.element))
    return lvalue(arrayElement(array, overlay.type, offset, span), type);
  const last = operate('-', movedBy(overlay, ONE, sizeOf(type)!).offset, ONE, LONG);
  return lvalue(
    { ...arrayElement(array, overlay.type, { kind: 'section', first: offset, last }, span), type: UNKNOWN },
    type,
  );
}
