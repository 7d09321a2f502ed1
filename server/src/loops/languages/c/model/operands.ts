import {
  address,
  assign,
  copy,
  effect,
  elementPlace,
  escaping,
  integer,
  opaque,
  pointeePlace,
  POINTER,
  pure,
  read,
  sequence,
  unfollowed,
  UNKNOWN,
  variablePlace,
  ZERO,
  type Assignment,
  type Expression,
  type Place,
  type Section,
  type Span,
  type Variable,
} from '../../../ir';
import { someExpression } from '../../../ir/traverse';
import type { Node } from '../syntax/tree';
import type { Context } from './context';
import { same } from './same';
import type { FunctionEntity, VariableEntity } from './scope';
import {
  C_INT,
  holdsMovable,
  irType,
  isChangedByMove,
  isSmartPointer,
  isUnseenClass,
  SOME_NUMBER,
  unknownType,
  VOID,
  type CType,
  type TypeOf,
} from './types';

/**
 * A C expression before it is known whether its value or its address is wanted. One with neither `place` nor `bind` is
 * a mere value, so a reference to it names a new temporary: whatever may name an existing object must have either.
 */
export type Operand = {
  type: CType;
  span: Span;
  /** Of a pointer cast: its operand, whose type `memcpy` and its kin count in. */
  beforeCast?: Operand;
  /** All that runs if its value is not used, where the value would let something escape. */
  effects?: Expression;
  /** Of a part of a union. */
  overlay?: Overlay;
  /** Of a function's name. */
  named?: FunctionEntity[];
  /** Of a braced list. */
  elements?: Operand[];
  /** It names an object that may be moved from, as `std::move(x)` does. */
  expiring?: boolean;
} & (
  | { place: Place; value?: undefined; bind?: undefined }
  /** `bind` gives the object that a reference to it would name, if that is no temporary. */
  | { place?: undefined; value: Expression; bind?: () => Place }
);

/** Whether it is certain to name no existing object. */
export const isTemporary = ({ place, bind, type }: Operand): boolean => !place && !bind && !isUnseenClass(type);

export const EVERY_INDEX: Section = { kind: 'section', first: ZERO };

export const rvalue = (value: Expression, type: CType, span: Span): Operand => ({ value, type, span });
export const lvalue = (place: Place, type: CType): Operand => ({ place, type, span: place.span });
export const constant = (value: bigint | number, span: Span, type: CType = C_INT): Operand =>
  rvalue(integer(value), type, span);

/** What an expression without a value does. */
export const action = (expressions: Expression[], span: Span): Operand => rvalue(sequence(expressions), VOID, span);

/** A function of the operands' values. An aggregate may hold the pointers that it is made of, as an unknown value may. */
export const computed = (
  name: string,
  operands: Expression[],
  type: CType,
  span: Span,
): Expression & { kind: 'pure' } =>
  pure(name, operands, irType(type).kind === 'aggregate' ? UNKNOWN : irType(type), span);

/** Changes some of what is at `place`, so that the rest must be read too. */
export const update = (place: Place, name: string, operands: Expression[], type: CType): Assignment =>
  assign(place, computed(name, [read(place), ...operands], type, place.span));

export function pointee(pointer: Expression, index: Expression | Section, type: CType, span: Span): Place {
  const isFirst = index.kind === 'integer' && index.value === 0n;
  // `*&x` is `x`.
  if (isFirst && pointer.kind === 'address' && same(pointer.place.type, irType(type)))
    return { ...pointer.place, span };
  return pointeePlace(pointer, index, irType(type), span);
}

export function arrayElement(
  array: Place,
  { element, extent }: { element: CType; extent?: Expression },
  index: Expression | Section,
  span: Span,
): Place {
  return elementPlace(array, index, irType(element), span, extent && { extent });
}

/** A variable, or what a reference names. */
export function variableOperand(context: Context, entity: VariableEntity, span: Span): Operand {
  const { variable, type } = context.reach(entity);
  const place = variablePlace(variable, span);
  // A default argument or a member's initialiser names its globals where it is written.
  if (!context.readsOwnTokens && variable.storage === 'static') place.namedWith = variable;
  return referred(lvalue(place, type));
}

/** A value of reference type stands for the object that it points to. */
export function referred(operand: Operand): Operand {
  const { type, span } = operand;
  if (type.kind !== 'reference') return operand;
  const object = lvalue(pointee(operand.value ?? read(operand.place), ZERO, type.target, span), type.target);
  // A reference that has a name is never moved from by itself.
  return type.rvalue && !operand.place ? { ...object, expiring: true } : object;
}

/** The variable that a place is part of. */
export function rootVariable(place: Place | undefined): Variable | undefined {
  if (!place || place.kind === 'pointee') return undefined;
  return place.kind === 'variable' ? place.variable : rootVariable(place.kind === 'field' ? place.record : place.array);
}

export function addressOf(context: Context, place: Place): Expression {
  const root = rootVariable(place);
  if (root) context.addressed.add(root);
  const isFirst = place.kind === 'pointee' && place.index.kind === 'integer' && place.index.value === 0n;
  return isFirst ? place.pointer : address(place);
}

export function valueOf(context: Context, operand: Operand): Expression {
  const { place, type, span } = operand;
  if (type.kind === 'closure') type.closure.escape();
  if (!place) return operand.value;
  if (type.kind === 'array') return addressOf(context, arrayElement(place, type, ZERO, span));
  if (type.kind === 'function') return addressOf(context, place);
  if (operand.expiring && isChangedByMove(type)) return movedFrom(context, operand);
  return observed({ kind: 'read', place }, type, span);
}

/** The value that a move takes out of an object, which it leaves changed. */
function movedFrom(context: Context, operand: Operand): Expression {
  const steps: Expression[] = [];
  const place = repeatablePlace(context, operand, steps);
  const kept = context.temporary(operand.type, operand.span);
  const left = isSmartPointer(operand.type) ? assign(place, ZERO) : update(place, 'move', [], operand.type);
  return sequence([...steps, copy(kept, place), { ...left, moves: holdsMovable(operand.type) }, read(kept)]);
}

/** What follows when the object at `place` is made from `source`: older pointers may now lead to its elements. */
export function takenOver(context: Context, place: Place, source: Operand): Expression[] {
  const isCall = (part: Expression): boolean => part.kind === 'opaque' || part.kind === 'call';
  const mayBeMoved = ({ type, expiring, value, elements }: Operand): boolean =>
    elements?.some(mayBeMoved) ??
    (holdsMovable(type) && (expiring === true || (value !== undefined && someExpression(value, isCall))));
  return mayBeMoved(source) ? [escaping(addressOf(context, place))] : [];
}

export const atomicEffect = (operands: Expression[], type: CType, span: Span): Expression => ({
  ...effect('an atomic variable', operands, irType(type), span),
  atomic: true,
});

/** A read or a store of an object of this type, with what its qualifiers add. */
export function observed(use: Expression & { kind: 'read' | 'assign' }, type: CType, span: Span): Expression {
  if (!type.volatile) return use;
  return type.atomic
    ? atomicEffect([{ ...use, place: { ...use.place, synchronised: true } }], type, span)
    : effect('a volatile object', [use], irType(type), span);
}

/** Where the operand is; a value is first put in a temporary. */
export function placeOf(context: Context, operand: Operand): Place {
  if (operand.place) return operand.place;
  if (operand.bind) return operand.bind();
  // Code out of view may have returned a reference.
  if (isUnseenClass(operand.type))
    return pointee(unfollowed(POINTER, operand.span, [operand.value]), ZERO, operand.type, operand.span);
  const temporary = context.temporary(operand.type, operand.span);
  return placeAfter(context, [initialisation(context, temporary, operand)], temporary);
}

/** Gives a new object the operand's value. C++ builds a temporary record right there. */
export function initialisation(context: Context, place: Place, operand: Operand): Expression {
  const isElided = context.env.cpp && operand.type.kind === 'record' && isTemporary(operand);
  return { ...assign(place, valueOf(context, operand)), ...(isElided && { isElided }) };
}

/** `place`, with `steps` run each time that it is reached. */
export function placeAfter(context: Context, steps: Expression[], place: Place): Place {
  if (steps.length === 0) return place;
  return pointeePlace(sequence([...steps, addressOf(context, place)]), ZERO, place.type, place.span);
}

export function isRepeatable(part: Place | Expression | Section): boolean {
  switch (part.kind) {
    case 'variable':
    case 'integer':
    case 'literal':
      return true;
    case 'read':
    case 'address':
      return isRepeatable(part.place);
    case 'field':
      return isRepeatable(part.record);
    case 'element':
      return isRepeatable(part.array) && isRepeatable(part.index);
    case 'pointee':
      return isRepeatable(part.pointer) && isRepeatable(part.index);
    case 'binary':
      return isRepeatable(part.left) && isRepeatable(part.right);
    case 'unary':
    case 'convert':
      return isRepeatable(part.operand);
    default:
      return false;
  }
}

/** An expression that may be used several times once `steps` have run. */
export function repeatableValue(
  context: Context,
  value: Expression,
  type: CType,
  span: Span,
  steps: Expression[],
): Expression {
  if (isRepeatable(value)) return value;
  const temporary = context.temporary(type, span);
  steps.push(assign(temporary, value));
  return read(temporary);
}

export function repeatablePlace(context: Context, operand: Operand, steps: Expression[]): Place {
  const place = placeOf(context, operand);
  if (isRepeatable(place)) return place;
  const pointer = repeatableValue(
    context,
    addressOf(context, place),
    { kind: 'pointer', target: operand.type },
    place.span,
    steps,
  );
  return pointee(pointer, ZERO, operand.type, place.span);
}

/** The address of an object with parts, and the value of anything else. */
export function handedOver(context: Context, operand: Operand): Expression {
  const byAddress =
    operand.place?.type.kind === 'aggregate' && operand.type.kind !== 'array' && operand.type.kind !== 'closure';
  return byAddress ? addressOf(context, operand.place!) : valueOf(context, operand);
}

/** What code out of view gets if it may take the operand by reference. A loop's index is taken to be left alone. */
export function handedByReference(context: Context, operand: Operand): Expression {
  const { type, span, elements, place } = operand;
  if (elements)
    return unfollowed(
      POINTER,
      span,
      elements.map((each) => handedByReference(context, each)),
    );
  const root = place?.kind === 'variable' ? place.variable : undefined;
  const isFixed = root && (type.const || context.loopIndices.includes(root));
  const isNamed = (place ?? operand.bind) && type.kind !== 'array' && type.kind !== 'closure';
  return isNamed && !isFixed ? addressOf(context, placeOf(context, operand)) : handedOver(context, operand);
}

/** The result of something that is not understood, which may change its operands and keep pointers to them. */
export function unknownResult(
  context: Context,
  reason: string,
  operands: Operand[],
  span: Span,
  type?: CType,
): Operand {
  const { cpp } = context.env;
  const changeable = operands.filter((each) => !each.type.const).flatMap((each) => rootVariable(each.place) ?? []);
  const variables = changeable.filter((variable) => !context.loopIndices.includes(variable));
  const handed = operands.map((each) => (cpp ? handedByReference : handedOver)(context, each));
  const value = opaque(reason, handed, variables, span);
  if (cpp && handed[0]?.kind === 'address' && isOfLibrary(operands[0].type)) value.isOnLibraryObject = true;
  return referred(rvalue(value, type ?? (cpp ? unknownType('', false) : SOME_NUMBER), span));
}

export const isOfLibrary = (type: CType): boolean =>
  type.kind === 'array'
    ? isOfLibrary(type.element)
    : type.kind === 'container' ||
      type.kind === 'library' ||
      (type.kind === 'unknown' && /^(?:std::|MPI_)/.test(type.name));

/** As `unknownResult`, for something that has no value. */
export const unknownAction = (context: Context, reason: string, operands: Operand[], span: Span): Expression =>
  unknownResult(context, reason, operands, span, VOID).value!;

/** For a node that is not read at all: it may do anything to each variable that it names. */
export function opaqueNode(context: Context, reason: string, node: Node): Operand {
  const span = context.span(node);
  const variables = variablesNamedIn(context, node);
  const operands = variables
    .filter(({ type }) => type === POINTER)
    .map((variable) => read(variablePlace(variable, span)));
  for (const variable of variables) if (variable.storage === 'local') variable.addressable = true;
  return rvalue(opaque(reason, operands, variables, span), unknownType('', !context.env.cpp), span);
}

export function variablesNamedIn(context: Context, node: Node): Variable[] {
  const tokens = context.readsOwnTokens ? context.unit.tokens.slice(node.first, node.last + 1) : [];
  const entities = [...new Set(tokens.map(({ text }) => context.scope.lookup(text)))];
  const variables = entities.map((entity) => (entity?.kind === 'field' ? entity.union : entity));
  return variables.flatMap((entity) => (entity?.kind === 'variable' ? [context.reach(entity).variable] : []));
}

/** Where an operand lies in the array that covers its union. */
export interface Overlay {
  array: Place;
  type: TypeOf<'array'>;
  offset: Expression;
}
