import {
  assign,
  copy,
  escaping,
  NOWHERE,
  ONE,
  POINTER,
  read,
  sequence,
  unfollowed,
  ZERO,
  type Expression,
  type Place,
  type Span,
} from '../../../ir';
import { argumentFor, castTo } from '../lower/conversions';
import { droppedObjects, runsDestructor } from '../lower/destructors';
import { after, discarded } from '../lower/expressions';
import { release } from '../lower/heap';
import { convertsByCode, copiesAsBytes, isMadeOfValues, isSameClass, needsNoConstructor } from '../lower/objects';
import { memberOperand } from '../lower/places';
import { converted, operate } from '../model/arithmetic';
import { elementOf, elementTypeOf, sizeOfContainer, sizeOfSpan, sizePlace, type Container } from '../model/containers';
import type { Context } from '../model/context';
import {
  action,
  addressOf,
  computed,
  EVERY_INDEX,
  lvalue,
  placeAfter,
  placeOf,
  pointee,
  repeatablePlace,
  repeatableValue,
  rvalue,
  takenOver,
  unknownAction,
  unknownResult,
  update,
  valueOf,
  type Operand,
} from '../model/operands';
import { CONSTRUCTOR } from '../model/scope';
import { section } from '../model/sections';
import {
  BOOL,
  decayed,
  describeType,
  holdsMovable,
  holdsPointer,
  irType,
  isArithmetic,
  isClass,
  iteratorOf,
  LONG,
  pointerTo,
  SIZE,
  typeKey,
  typeNameFor,
  unknownType,
  type CType,
  type TypeOf,
} from '../model/types';
import { words } from '../syntax/dialect';
import { contents } from './handlers';

export function containerElement(
  context: Context,
  container: Operand,
  index: Operand,
  span: Span,
  inserts = true,
): Operand {
  const type = container.type as Container;
  const isPlainMap = !type.comparesByCode && !convertsByCode(index) && (!inserts || needsNoConstructor(type.element));
  if (type.shape === 'map' && isPlainMap) return mapValue(context, container, index, span, inserts);
  // A `valarray` also takes slices and masks.
  const isPosition =
    isArithmetic(index.type) || (type.name !== 'std::valarray' && /unknown|record/.test(index.type.kind));
  if (!isPosition || (type.shape !== 'indexed' && type.shape !== 'string'))
    return unknownResult(context, `\`[]\` on ${describeType(type)}`, [container, index], span);
  const position = valueOf(context, isClass(index.type) ? castTo(context, index, LONG, span) : index);
  return lvalue(elementOf(placeOf(context, container), type, position, span), elementTypeOf(type));
}

/** What a key is compared by: a C string that is looked up among strings counts by its text. */
function keyOf(context: Context, { shape, element }: Container, key: Operand): Expression[] {
  const wanted = shape === 'map' && element.kind === 'record' ? element.record.fields[0].type : element;
  if (wanted.kind === 'container' || shape === 'string') return contents(context, [key]);
  if (wanted.kind !== 'pointer')
    return [isArithmetic(wanted) ? argumentFor(context, key, wanted) : valueOf(context, key)];
  return wanted.wrapper === 'span' ? contents(context, [key]) : [escaping(valueOf(context, key))];
}

function mapValue(context: Context, container: Operand, key: Operand, span: Span, inserts: boolean): Operand {
  const type = container.type as Container;
  const steps: Expression[] = [];
  const object = repeatablePlace(context, container, steps);
  const size = sizePlace(object, span);
  const slot = computed('slot', [read(size), ...keyOf(context, type, key)], LONG, span);
  const insertion = update({ ...size, unwrittenIf: 'every key is already in the map' }, 'insert', [], SIZE);
  const index = sequence([...steps, ...(inserts ? [insertion] : []), slot]);
  return memberOperand(context, lvalue(elementOf(object, type, index, span), elementTypeOf(type)), 'second', span);
}

/**
 * What elements of this type are made of. A pointer among the operands may be an iterator, and stand for the elements
 * that it leads to, or it may be stored.
 */
function ingredients(context: Context, { element }: Container, operands: Operand[]): Expression[] {
  return operands.map((operand) => {
    const type = decayed(operand.type);
    const value = valueOf(context, operand);
    if (type.kind !== 'pointer' || value.kind === 'literal' || value.kind === 'integer') return value;
    if (typeKey(type) === typeKey(element) || (element.kind === 'pointer' && type.target.kind !== 'pointer'))
      return value;
    const steps: Expression[] = [];
    const pointer = repeatableValue(context, value, type, operand.span, steps);
    const elements = read(section(pointer, undefined, type.target, operand.span));
    return sequence([...steps, ...(holdsPointer(element) ? [escaping(elements), pointer] : [elements, ZERO])]);
  });
}

/** Whether making or copying an element runs none of the program's code, and needs no operand's address. */
function hasPlainElements({ element, comparesByCode }: Container, operands: Operand[]): boolean {
  const isCopied = (operand: Operand): boolean =>
    operand.elements?.every(isCopied) ?? typeKey(operand.type) === typeKey(element);
  const sources = operands.filter((each) => !isCopied(each));
  const isRange = ({ type }: Operand): boolean => type.kind === 'pointer' && typeKey(type.target) === typeKey(element);
  const pointsToOthers = ({ type }: Operand): boolean =>
    type.kind === 'pointer' && convertsByCode(rvalue(ZERO, type.target, NOWHERE));
  return (
    !comparesByCode &&
    copiesAsBytes(element, CONSTRUCTOR) &&
    (sources.length < operands.length || sources.some(isRange)
      ? !sources.some(convertsByCode)
      : isMadeOfValues(element, sources) && !sources.some(pointsToOthers))
  );
}

export function constructContainer(
  context: Context,
  object: Place,
  type: Container,
  operands: Operand[],
): Expression[] {
  const { span } = object;
  if (operands.length === 0 && !type.extent) return [assign(sizePlace(object, span), ZERO)];
  if (!hasPlainElements(type, operands)) {
    return [
      unknownAction(
        context,
        context.withNote(`the constructors of the elements of ${describeType(type)}`),
        [lvalue(object, type), ...operands],
        span,
      ),
    ];
  }
  if (operands.length === 0) return [];
  const countAt = type.name === 'std::valarray' ? operands.length - 1 : 0;
  // The number that a hashed container is made with counts its buckets.
  const isCounted =
    isArithmetic(operands[countAt].type) && !type.extent && type.shape !== 'map' && type.shape !== 'set';
  const parts = ingredients(
    context,
    type,
    operands.filter((_, at) => !isCounted || at !== countAt),
  );
  const filled = assign(object, computed(type.name, parts, type, span));
  const counted = isCounted ? [assign(sizePlace(object, span), converted(context, operands[countAt], LONG))] : [];
  return [filled, ...counted, ...operands.flatMap((each) => takenOver(context, object, each))];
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
  const iteratorAt = (index: Expression): Operand =>
    result(addressOf(context, elementOf(object, type, index, span)), iteratorOf(type));
  if (/^c?end$/.test(name)) return iteratorAt(size);
  if (isContiguous && /^(?:c?begin|data|c_str)$/.test(name)) return iteratorAt(ZERO);
  // What is put in may come first, while the others stay where they are.
  if (/^c?begin$/.test(name)) return iteratorAt({ ...computed('first', [size], LONG, span), nonNegative: true });
  if (
    name !== 'swap' &&
    (type.comparesByCode || operands.some((each) => convertsByCode(each) && !isSameClass(each.type, type.element)))
  )
    return undefined;
  const keys = (): Expression[] =>
    operands.flatMap((each, at) => (at === 0 ? keyOf(context, type, each) : contents(context, [each])));
  if ((type.shape === 'map' || type.shape === 'set') && /^(?:find|(?:lower|upper)_bound)$/.test(name))
    return iteratorAt(computed(name === 'find' ? 'slot' : name, [size, ...keys()], LONG, span));
  if (name === 'swap' && operands.length === 1)
    return action([...steps, ...swap(context, lvalue(object, type), operands[0], span)], span);
  const searched = (of: CType): Operand => result(computed(name, [read(object), ...keys()], of, span), of);
  if (type.shape === 'string' && name === 'substr') return searched(type);
  if (type.name === 'std::valarray' && /^(?:sum|min|max)$/.test(name)) return searched(type.element);
  if (SEARCHES.has(name)) return searched(name === 'compare' ? LONG : SIZE);
  if (!GROWS.has(name) && !CHANGES.has(name)) return undefined;

  // Growing may move the elements, and end the old ones.
  if (runsDestructor(type.element)) return droppedObjects(context, [container, ...operands], span);
  const makesElements = GROWS.has(name) || /resize|assign|fill/.test(name);
  // Erasing and inserting assign the elements that follow.
  const shifts = /erase|insert|^emplace$|fill|assign/.test(name) && isContiguous;
  if (!copiesAsBytes(type, CONSTRUCTOR) || (shifts && !copiesAsBytes(type, 'operator='))) return undefined;
  if (makesElements && !hasPlainElements(type, operands)) return undefined;
  const isCounted = /resize|assign/.test(name) && operands.length > 0 && isArithmetic(operands[0].type);
  const parts = ingredients(context, type, operands.slice(Number(isCounted)));
  const elements = elementOf(object, type, EVERY_INDEX, container.span);
  const isReplaced = name === 'clear' || name === 'assign' || name === 'fill';
  const change = isReplaced
    ? assign(elements, computed(name, parts, type.element, span))
    : update(elements, name, parts, type.element);
  // Rows that shift take their elements along. In a `deque` or a list, an element keeps its address and changes its index.
  const renumbers =
    /^std::(?:deque|list|forward_list|queue)$/.test(type.name) && /front|erase|insert|^emplace$|^pop$/.test(name);
  steps.push({ ...change, moves: renumbers || (shifts && holdsMovable(type.element)) });
  steps.push(...operands.flatMap((each) => takenOver(context, object, each)));
  const length = sizePlace(object, span);
  // Not `size + 1`: appending is no induction, since it may move the elements.
  if (isCounted || name === 'clear')
    steps.push(assign(length, isCounted ? converted(context, operands[0], LONG) : ZERO));
  else if (name !== 'fill' && name !== 'reserve') steps.push(update(length, name, [], SIZE));
  if (name === 'emplace_back') return element(operate('-', size, ONE, LONG));
  if (name === 'emplace_front') return element(ZERO);
  if (!/^(?:insert|emplace|erase|append|assign)$/.test(name)) return action(steps, span);
  // A string returns itself unless it is given an iterator. Others return an iterator, or something that holds one.
  const takesIterator = operands[0]?.type.kind === 'pointer' && !/append|assign/.test(name);
  if (type.shape === 'string' && !takesIterator) return lvalue(placeAfter(context, steps, object), type);
  if (name === 'assign') return action(steps, span);
  const position = addressOf(context, elementOf(object, type, unfollowed(irType(LONG), span), span));
  if (isContiguous) return result(position, pointerTo(type.element));
  const holder = unknownType(typeNameFor(`std::${name}()`), false);
  return { ...result(unfollowed(POINTER, span, [position]), holder), effects: sequence(steps) };
}

export function swap(context: Context, left: Operand, right: Operand, span: Span): Expression[] {
  const steps: Expression[] = [];
  const [a, b] = [left, right].map((each) => repeatablePlace(context, each, steps));
  const kept = context.temporary(left.type, span);
  const moves = holdsMovable(left.type);
  return [...steps, copy(kept, a), { ...copy(a, b), moves }, { ...copy(b, kept), moves }];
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
  if (name === 'swap' && operands.length === 1) return action(swap(context, wrapper, operands[0], span), span);
  if (name === 'reset' && runsDestructor(type)) return droppedObjects(context, [wrapper, ...operands], span);
  if (name === 'reset' && wrapper.place && operands.length <= 1) {
    const steps: Expression[] = [];
    const owner = lvalue(repeatablePlace(context, wrapper, steps), type);
    const next = repeatableValue(
      context,
      operands[0] ? argumentFor(context, operands[0], raw) : ZERO,
      raw,
      span,
      steps,
    );
    return action([...steps, ...release(context, owner, span), assign(owner.place!, next)], span);
  }
  if (name === 'release' && wrapper.place) {
    const steps: Expression[] = [];
    const owner = repeatablePlace(context, wrapper, steps);
    const kept = context.temporary(raw, span);
    return rvalue(sequence([...steps, copy(kept, owner), assign(owner, ZERO), read(kept)]), raw, span);
  }
  if (name === 'front') return lvalue(at(ZERO), type.target);
  if (type.wrapper !== 'span' || !wrapper.place) return undefined;
  const size = sizeOfSpan(context, wrapper);
  if (name === 'size' || name === 'length') return rvalue(size, SIZE, span);
  if (name === 'empty') return rvalue(operate('==', size, ZERO, SIZE), BOOL, span);
  if (name === 'back') return lvalue(at(operate('-', size, ONE, LONG)), type.target);
  if (/^c?end$/.test(name)) return rvalue(addressOf(context, at(size)), raw, span);
  if (!/^(?:subspan|substr|first|last)$/.test(name) || operands.length === 0) return undefined;
  const count = valueOf(context, operands[0]);
  const start = name === 'first' ? sequence([count, ZERO]) : name === 'last' ? operate('-', size, count, LONG) : count;
  return rvalue(
    sequence([...operands.slice(1).map((each) => discarded(context, each)), addressOf(context, at(start))]),
    type,
    span,
  );
}
