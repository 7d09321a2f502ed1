// How the standard containers and spans are laid out in the IR.
import {
  AGGREGATE,
  elementPlace,
  ELEMENTS,
  fieldPlace,
  read,
  unfollowed,
  ZERO,
  type Expression,
  type Place,
  type Section,
  type Span,
  type Variable,
} from '../../../ir';
import { Context } from './context';
import { addressOf, computed, placeOf, valueOf, type Operand } from './operands';
import { irType, LONG, SIZE, type CType, type TypeOf } from './types';

export type Container = TypeOf<'container'>;

/** `std::vector<bool>` keeps this many elements in a word. */
const BITS_PER_WORD = 64;

/** A container owns its storage: its elements are an array inside it, beside its `size`. */
export function elementOf(object: Place, type: Container, index: Expression | Section, span: Span): Place {
  const array = fieldPlace(object, ELEMENTS, AGGREGATE, object.span);
  const packed = type.name === 'std::vector' && type.element.kind === 'bool' ? { packed: BITS_PER_WORD } : undefined;
  return elementPlace(array, index, irType(type.element), span, {
    checked: true,
    ...(!type.extent && { movable: true }),
    ...(type.extent && { extent: type.extent }),
    ...packed,
  });
}

export const sizePlace = (object: Place, span: Span): Place => fieldPlace(object, 'size', irType(SIZE), span);

export const sizeOfContainer = (object: Place, type: Container, span: Span): Expression =>
  type.extent ?? read(sizePlace(object, span));

/** The variable that a place is found through. */
function baseVariable(place: Place | undefined): Variable | undefined {
  if (place?.kind === 'pointee') return 'place' in place.pointer ? baseVariable(place.pointer.place) : undefined;
  if (place?.kind === 'variable') return place.variable;
  return place && baseVariable(place.kind === 'field' ? place.record : place.array);
}

/** A span is only its pointer here, so its length is a symbol tied to the variable that leads to it, while that lives. */
export function sizeOfSpan(context: Context, operand: Operand): Expression {
  const { place, span } = operand;
  const name = place?.kind === 'variable' ? `${place.variable.name}.size()` : `size at ${span.start}`;
  const base = baseVariable(place);
  const life = base ? (context.lifeOf(base, span) ?? ZERO) : unfollowed(irType(LONG), span);
  return { ...computed(name, [valueOf(context, operand), life], SIZE, span), nonNegative: true };
}

export const elementTypeOf = (type: Container): CType => (type.const ? { ...type.element, const: true } : type.element);

export const firstElement = (context: Context, operand: Operand): Expression =>
  addressOf(context, elementOf(placeOf(context, operand), operand.type as Container, ZERO, operand.span));
