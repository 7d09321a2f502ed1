// `Kokkos::View`, known without its headers: a handle on an array, subscripted with parentheses.
import {
  allocate,
  assign,
  type Expression,
  POINTER,
  pure,
  read,
  unfollowed,
  ZERO,
  type Place,
  type Span,
} from '../../../ir';
import type { Context } from '../model/context';
import { lvalue, placeOf, pointee, rvalue, valueOf, type Operand } from '../model/operands';
import { C_INT, DOUBLE, irType, LONG, SOME_NUMBER, type CType } from '../model/types';

const nameOfView = ({ type }: Pick<Operand, 'type'>): string | undefined =>
  type.kind === 'unknown' && type.name.startsWith('Kokkos::View<') ? type.name : undefined;

const ELEMENTS: Record<string, CType | undefined> = { double: DOUBLE, int: C_INT, long: LONG };

/** What a view holds is, for the analysis, a pointer to its elements. */
const handleAt = (place: Place): Place => (place.kind === 'variable' ? place : { ...place, type: POINTER });

/** A view with a label has new elements, and a copy of a view shares them. */
export function constructView(
  context: Context,
  place: Place,
  type: CType,
  operands: Operand[],
): Expression[] | undefined {
  if (!nameOfView({ type })) return undefined;
  const [first, ...extents] = operands;
  const handle = handleAt(place);
  if (!first) return [assign(handle, ZERO)];
  if (nameOfView(first) && extents.length === 0) return [assign(handle, read(handleAt(placeOf(context, first))))];
  const text = first.type.kind === 'array' ? first.type.element : first.type.kind === 'pointer' && first.type.target;
  const isLabel =
    text && text.kind === 'integer' && text.bits === 8 && !/<(?:const)?\w*(?:char|int8_t)/.test(nameOfView({ type })!);
  const sizes = extents.map((each) => valueOf(context, each));
  return isLabel ? [assign(handle, allocate(sizes, place.span))] : undefined;
}

export function viewElement(
  context: Context,
  view: Operand,
  [first, ...rest]: Operand[],
  span: Span,
): Operand | undefined {
  const name = nameOfView(view);
  if (!name) return undefined;
  const type = ELEMENTS[/<(?:const)?(\w+)[*[,>]/.exec(name)?.[1] ?? ''] ?? SOME_NUMBER;
  const row: CType = { kind: 'array', element: type };
  const start = first ? valueOf(context, first) : { kind: 'integer' as const, value: 0n };
  const place = rest.reduce(
    (array, index, at): Place => ({
      kind: 'element',
      array,
      index: valueOf(context, index),
      checked: true,
      type: irType(at === rest.length - 1 ? type : row),
      span,
    }),
    pointee(read(handleAt(placeOf(context, view))), start, rest.length > 0 ? row : type, span),
  );
  return lvalue(name.includes('Atomic') ? { ...place, synchronised: 'this use' } : place, type);
}

export function viewMethod(
  context: Context,
  view: Operand,
  method: string,
  operands: Operand[],
  span: Span,
): Operand | undefined {
  if (!nameOfView(view) || !/^(?:extent|extent_int|size|span)$/.test(method)) return undefined;
  const handle = view.place ? read(view.place) : unfollowed(irType(view.type), span, [view.value]);
  const size = pure(
    method.replace('_int', ''),
    [handle, ...operands.map((each) => valueOf(context, each))],
    irType(LONG),
    span,
  );
  return rvalue({ ...size, nonNegative: true }, LONG, span);
}
