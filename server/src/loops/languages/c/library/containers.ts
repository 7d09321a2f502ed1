import { AGGREGATE, type Expression, type Place, type Section, type Span } from '../../../ir';
import { converted, operate } from '../lower/arithmetic';
import type { Context } from '../lower/context';
import { droppedObjects, runsDestructor } from '../lower/destructors';
import { words } from '../syntax/dialect';
import { after, discarded } from '../lower/expressions';
import { argumentFor, castTo, copiesAsBytes, isBracedList, needsNoConstructor } from '../lower/objects';
import {
  action,
  address,
  assign,
  EVERY_INDEX,
  fieldPlace,
  lvalue,
  ONE,
  opaque,
  placeAfter,
  placeOf,
  pointee,
  pure,
  read,
  repeatablePlace,
  rvalue,
  sequence,
  valueOf,
  ZERO,
  type Operand,
} from '../lower/operands';
import { memberOperand } from '../lower/places';
import { CONSTRUCTOR } from '../names/scope';
import {
  BOOL,
  decayed,
  describeType,
  irType,
  isArithmetic,
  isClass,
  LONG,
  pointerTo,
  SIZE,
  typeKey,
  typeNameFor,
  unknownType,
  type CType,
  type TypeOf,
} from '../names/types';
import { LOOSE_POINTER, section, update } from './sections';

type Container = TypeOf<'container'>;

/** `std::vector<bool>` keeps this many elements in a word. */
const BITS_PER_WORD = 64;

/** A container owns its storage: its elements are the array `data` inside it, beside its `size`. */
export function elementOf(object: Place, type: Container, index: Expression | Section, span: Span): Place {
  const array: Place = { kind: 'field', record: object, name: 'data', type: AGGREGATE, span: object.span };
  const packed = type.name === 'std::vector' && type.element.kind === 'bool' ? { packed: BITS_PER_WORD } : undefined;
  return {
    kind: 'element',
    array,
    index,
    checked: true,
    type: irType(type.element),
    span,
    ...(type.extent && { extent: type.extent }),
    ...packed,
  };
}

const sizePlace = (object: Place, span: Span): Place => fieldPlace(object, 'size', SIZE, span);

export const sizeOfContainer = (object: Place, type: Container, span: Span): Expression =>
  type.extent ?? read(sizePlace(object, span));

/** A span is only its pointer here, so its length is a symbol tied to the variable that holds it. */
export function sizeOfSpan(context: Context, operand: Operand): Expression {
  const { place, span } = operand;
  const name = place?.kind === 'variable' ? `${place.variable.name}.size()` : `size at ${span.start}`;
  return { ...pure(name, [valueOf(context, operand)], SIZE, span), nonNegative: true };
}

export const elementTypeOf = (type: Container): CType => (type.const ? { ...type.element, const: true } : type.element);

/** After a swap or a move, a pointer to an element leads into another container, so where it points is left open. */
export function elementAddress(context: Context, place: Place): Expression {
  const pointer = address(context, place);
  const isInContainer = place.kind === 'element' && place.checked;
  const mayChangeOwner = isInContainer && context.unit.tokens.some(({ text }) => text === 'swap' || text === 'move');
  if (!mayChangeOwner) return pointer;
  context.hasLoosePointers = true;
  return pure(LOOSE_POINTER, [pointer], pointerTo(LONG), place.span);
}

export const firstElement = (context: Context, operand: Operand): Expression =>
  elementAddress(context, elementOf(placeOf(context, operand), operand.type as Container, ZERO, operand.span));

export function containerElement(
  context: Context,
  container: Operand,
  index: Operand,
  span: Span,
  inserts = true,
): Operand {
  const type = container.type as Container;
  if (type.shape === 'map') return mapValue(context, container, index, span, inserts);
  const isPosition = isArithmetic(index.type) || index.type.kind === 'unknown' || index.type.kind === 'record';
  if (!isPosition || (type.shape !== 'indexed' && type.shape !== 'string'))
    return opaque(context, `\`[]\` on ${describeType(type)}`, [container, index], span);
  const position = valueOf(context, isClass(index.type) ? castTo(context, index, LONG, span) : index);
  return lvalue(elementOf(placeOf(context, container), type, position, span), elementTypeOf(type));
}

function mapValue(context: Context, container: Operand, key: Operand, span: Span, inserts: boolean): Operand {
  const type = container.type as Container;
  const steps: Expression[] = [];
  const object = repeatablePlace(context, container, steps);
  const size = sizePlace(object, span);
  const slot = pure('slot', [read(size), valueOf(context, key)], LONG, span);
  const insertion = update({ ...size, unwrittenIf: 'every key is already in the map' }, 'insert', [], SIZE);
  const index = sequence([...steps, ...(inserts ? [insertion] : []), slot]);
  return memberOperand(context, lvalue(elementOf(object, type, index, span), elementTypeOf(type)), 'second', span);
}

/** The values of the operands; a pair of iterators stands for the elements between them. */
function contents(context: Context, operands: Operand[]): Expression[] {
  return operands.map((operand) => {
    const type = decayed(operand.type);
    const value = valueOf(context, operand);
    const isIterator = type.kind === 'pointer' && value.kind !== 'literal' && value.kind !== 'integer';
    return isIterator ? sequence([read(section(value, undefined, type.target, operand.span)), ZERO]) : value;
  });
}

/** Whether making or copying an element runs none of the program's code. */
const hasPlainElements = ({ element }: Container, operands: Operand[]): boolean =>
  copiesAsBytes(element, CONSTRUCTOR) &&
  (needsNoConstructor(element) || operands.some(({ type }) => typeKey(type) === typeKey(element)));

/** What an element is made of. A pointer that is stored is no iterator. */
const ingredients = (context: Context, type: Container, operands: Operand[]): Expression[] =>
  type.element.kind === 'pointer' ? operands.map((each) => valueOf(context, each)) : contents(context, operands);

export function constructContainer(
  context: Context,
  object: Place,
  type: Container,
  operands: Operand[],
): Expression[] {
  const { span } = object;
  if (operands.length === 0 && !type.extent) return [assign(sizePlace(object, span), ZERO)];
  const isList = operands.length > 0 && isBracedList(operands[0]);
  if (
    !hasPlainElements(type, operands) &&
    !(isList && copiesAsBytes(type, CONSTRUCTOR) && type.element.kind !== 'record')
  ) {
    return [
      opaque(
        context,
        context.withNote(`the constructors of the elements of ${describeType(type)}`),
        [lvalue(object, type), ...operands],
        span,
      ).value!,
    ];
  }
  if (operands.length === 0) return [];
  const countAt = type.name === 'std::valarray' ? operands.length - 1 : 0;
  const isCounted = isArithmetic(operands[countAt].type) && !type.extent;
  const parts = ingredients(
    context,
    type,
    operands.filter((_, at) => !isCounted || at !== countAt),
  );
  const filled = assign(object, pure(type.name, parts, type, span));
  return isCounted ? [filled, assign(sizePlace(object, span), converted(context, operands[countAt], LONG))] : [filled];
}

const GROWS = words('push_back emplace_back push_front emplace_front push emplace insert append');
const CHANGES = words('pop_back pop_front pop erase clear resize reserve shrink_to_fit assign fill');
const SEARCHES = words('count contains find rfind compare find_first_of find_last_of starts_with ends_with capacity');

export function containerMethod(
  context: Context,
  container: Operand,
  name: string,
  operands: Operand[],
  span: Span,
): Operand | undefined {
  const type = container.type as Container;
  if (name === 'at' && operands.length === 1) return containerElement(context, container, operands[0], span, false);
  const steps: Expression[] = [];
  const object = repeatablePlace(context, container, steps);
  const size = sizeOfContainer(object, type, span);
  const element = (index: Expression): Operand =>
    lvalue(placeAfter(context, steps, elementOf(object, type, index, span)), elementTypeOf(type));
  const result = (value: Expression, of: CType): Operand => after(context, steps, rvalue(value, of, span), span);
  const isContiguous = type.shape === 'indexed' || type.shape === 'string';

  if (name === 'size' || name === 'length') return result(size, SIZE);
  if (name === 'empty') return result(operate('==', size, ZERO, SIZE), BOOL);
  if (name === 'front') return element(ZERO);
  if (name === 'back' || name === 'top') return element(operate('-', size, ONE, LONG));
  if (isContiguous && /^(?:c?begin|c?end|data|c_str)$/.test(name)) {
    return result(
      elementAddress(context, elementOf(object, type, name.endsWith('end') ? size : ZERO, span)),
      pointerTo(elementTypeOf(type)),
    );
  }
  if ((type.shape === 'map' || type.shape === 'set') && /^(?:find|c?end)$/.test(name)) {
    const slot = name === 'find' ? pure('slot', [size, ...contents(context, operands)], LONG, span) : size;
    return result(address(context, elementOf(object, type, slot, span)), pointerTo(elementTypeOf(type)));
  }
  if (name === 'swap' && operands.length === 1)
    return action([...steps, ...swap(context, lvalue(object, type), operands[0], span)], span);
  const searched = (of: CType): Operand =>
    result(pure(name, [read(object), ...contents(context, operands)], of, span), of);
  if (type.shape === 'string' && name === 'substr') return searched(type);
  if (type.name === 'std::valarray' && /^(?:sum|min|max)$/.test(name)) return searched(type.element);
  if (SEARCHES.has(name)) return searched(name === 'compare' ? LONG : SIZE);
  if (!GROWS.has(name) && !CHANGES.has(name)) return undefined;

  // Growing may move the elements, and end the old ones.
  if (runsDestructor(type.element)) return droppedObjects(context, [container, ...operands], span);
  const makesElements = GROWS.has(name) || /resize|assign|fill/.test(name);
  if (
    makesElements &&
    !hasPlainElements(type, operands) &&
    !(type.element.kind === 'container' && copiesAsBytes(type, CONSTRUCTOR))
  )
    return undefined;
  const isCounted = /resize|assign/.test(name) && operands.length > 0 && isArithmetic(operands[0].type);
  const parts = ingredients(context, type, operands.slice(Number(isCounted)));
  const elements = elementOf(object, type, EVERY_INDEX, container.span);
  const isReplaced = name === 'clear' || name === 'assign' || name === 'fill';
  steps.push(
    isReplaced ? assign(elements, pure(name, parts, type.element, span)) : update(elements, name, parts, type.element),
  );
  const length = sizePlace(object, span);
  // Not `size + 1`: appending is no induction, since it may move the elements.
  if (isCounted || name === 'clear')
    steps.push(assign(length, isCounted ? converted(context, operands[0], LONG) : ZERO));
  else if (name !== 'fill' && name !== 'reserve') steps.push(update(length, name, [], SIZE));
  return rvalue(
    sequence([...steps, pure(name, [], unknownType('', false), span)]),
    unknownType(typeNameFor(`${name}()`), false),
    span,
  );
}

export function swap(context: Context, left: Operand, right: Operand, span: Span): Expression[] {
  const steps: Expression[] = [];
  const [a, b] = [left, right].map((each) => repeatablePlace(context, each, steps));
  const kept = context.temporary(left.type, span);
  return [...steps, assign(kept, read(a)), assign(a, read(b)), assign(b, read(kept))];
}

/** The members of `span`, `string_view` and the smart pointers. */
export function wrapperMethod(
  context: Context,
  wrapper: Operand,
  name: string,
  operands: Operand[],
  span: Span,
): Operand | undefined {
  const type = wrapper.type as TypeOf<'pointer'>;
  const raw = pointerTo(type.target);
  const at = (index: Expression): Place => pointee(valueOf(context, wrapper), index, type.target, span);
  if (/^(?:get|data|c?begin)$/.test(name)) return rvalue(valueOf(context, wrapper), raw, span);
  if (name === 'reset' && runsDestructor(type)) return droppedObjects(context, [wrapper, ...operands], span);
  if (name === 'reset' && wrapper.place)
    return action([assign(wrapper.place, operands[0] ? argumentFor(context, operands[0], raw) : ZERO)], span);
  if (name === 'front') return lvalue(at(ZERO), type.target);
  if (type.wrapper !== 'span' || !wrapper.place) return undefined;
  const size = sizeOfSpan(context, wrapper);
  if (name === 'size' || name === 'length') return rvalue(size, SIZE, span);
  if (name === 'empty') return rvalue(operate('==', size, ZERO, SIZE), BOOL, span);
  if (name === 'back') return lvalue(at(operate('-', size, ONE, LONG)), type.target);
  if (/^c?end$/.test(name)) return rvalue(address(context, at(size)), raw, span);
  if (!/^(?:subspan|substr|first|last)$/.test(name) || operands.length === 0) return undefined;
  const count = valueOf(context, operands[0]);
  const start = name === 'first' ? sequence([count, ZERO]) : name === 'last' ? operate('-', size, count, LONG) : count;
  return rvalue(
    sequence([...operands.slice(1).map((each) => discarded(context, each)), address(context, at(start))]),
    type,
    span,
  );
}
