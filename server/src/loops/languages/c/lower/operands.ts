import { POINTER, UNKNOWN, type Expression, type Place, type Section, type Span, type Variable } from '../../../ir';
import type { Context } from './context';
import type { VariableEntity } from '../names/scope';
import type { Node } from '../syntax/tree';
import { C_INT, irType, SOME_NUMBER, unknownType, VOID, type CType } from '../names/types';

/** A C expression before it is known whether its value or its address is wanted. */
export type Operand = {
  type: CType;
  span: Span;
  /** Of a pointer cast: its operand, whose type `memcpy` and its kin count in. */
  beforeCast?: Operand;
} & (
  | { place: Place; value?: undefined }
  /** `bind` gives the object that a reference to it would name, if that is no temporary. */
  | { place?: undefined; value: Expression; bind?: () => Place }
);

export const integer = (value: bigint | number): Expression => ({ kind: 'integer', value: BigInt(value) });
export const ZERO = integer(0);
export const ONE = integer(1);
export const EVERY_INDEX: Section = { kind: 'section', first: ZERO };

export const read = (place: Place): Expression => ({ kind: 'read', place });
export const assign = (place: Place, value: Expression): Expression => ({ kind: 'assign', place, value });
export const rvalue = (value: Expression, type: CType, span: Span): Operand => ({ value, type, span });
export const lvalue = (place: Place, type: CType): Operand => ({ place, type, span: place.span });
export const constant = (value: bigint | number, span: Span, type: CType = C_INT): Operand =>
  rvalue(integer(value), type, span);

export const sequence = (expressions: Expression[]): Expression =>
  expressions.length === 1 ? expressions[0] : expressions.length === 0 ? ZERO : { kind: 'sequence', expressions };

/** What an expression without a value does. */
export const action = (expressions: Expression[], span: Span): Operand => rvalue(sequence(expressions), VOID, span);

export const pure = (name: string, operands: Expression[], type: CType, span: Span): Expression & { kind: 'pure' } => ({
  kind: 'pure',
  name,
  operands,
  // An aggregate may hold the pointers that it is made of, as a value of unknown type may.
  type: irType(type).kind === 'aggregate' ? UNKNOWN : irType(type),
  span,
});

export const input = (type: CType, span: Span): Expression => ({ kind: 'input', type: irType(type), span });

export const effect = (
  resource: string,
  operands: Expression[],
  type: CType,
  span: Span,
  threadSafe = true,
): Expression & { kind: 'effect' } => ({
  kind: 'effect',
  resource,
  operands,
  threadSafe,
  type: irType(type),
  span,
});

export const variablePlace = (variable: Variable, span: Span, namedWith?: Variable): Place => ({
  kind: 'variable',
  variable,
  ...(namedWith && { namedWith }),
  type: variable.type,
  span,
});

export const fieldPlace = (record: Place, name: string, type: CType, span: Span): Place => ({
  kind: 'field',
  record,
  name,
  type: irType(type),
  span,
});

export function pointee(pointer: Expression, index: Expression | Section, type: CType, span: Span): Place {
  const isFirst = index.kind === 'integer' && index.value === 0n;
  // `*&x` is `x`.
  if (isFirst && pointer.kind === 'address' && pointer.place.type.kind === irType(type).kind)
    return { ...pointer.place, span };
  return { kind: 'pointee', pointer, index, type: irType(type), span };
}

export function elementPlace(
  array: Place,
  type: { element: CType; extent?: Expression },
  index: Expression | Section,
  span: Span,
): Place {
  return {
    kind: 'element',
    array,
    index,
    type: irType(type.element),
    span,
    ...(type.extent && { extent: type.extent }),
  };
}

/** A variable, or what a reference names. */
export function variableOperand(context: Context, entity: VariableEntity, span: Span): Operand {
  const { variable, type } = context.reach(entity);
  // A default argument or a member's initialiser names its globals where it is written.
  const namedWith = !context.readsOwnTokens && variable.storage === 'static' ? variable : undefined;
  return referred(lvalue(variablePlace(variable, span, namedWith), type));
}

/** A value of reference type stands for the object that it points to. */
export function referred(operand: Operand): Operand {
  const { type, span } = operand;
  if (type.kind !== 'reference') return operand;
  return lvalue(pointee(operand.value ?? read(operand.place), ZERO, type.target, span), type.target);
}

/** The variable that a place is part of. */
export function rootVariable(place: Place | undefined): Variable | undefined {
  if (!place || place.kind === 'pointee') return undefined;
  return place.kind === 'variable' ? place.variable : rootVariable(place.kind === 'field' ? place.record : place.array);
}

export function address(context: Context, place: Place): Expression {
  const root = rootVariable(place);
  if (root) context.addressed.add(root);
  const isFirst = place.kind === 'pointee' && place.index.kind === 'integer' && place.index.value === 0n;
  return isFirst ? place.pointer : { kind: 'address', place };
}

export function valueOf(context: Context, operand: Operand): Expression {
  const { place, type, span } = operand;
  if (type.kind === 'closure') type.closure.escape();
  if (!place) return operand.value;
  if (type.kind === 'array') return address(context, elementPlace(place, type, ZERO, span));
  if (type.kind === 'function') return address(context, place);
  return observed({ kind: 'read', place }, type, span);
}

export const atomicEffect = (operands: Expression[], type: CType, span: Span): Expression => ({
  ...effect('an atomic variable', operands, type, span),
  atomic: true,
});

/** A read or a store of an object of this type, with what its qualifiers add. */
export function observed(use: Expression & { kind: 'read' | 'assign' }, type: CType, span: Span): Expression {
  if (!type.volatile) return use;
  return type.atomic
    ? atomicEffect([{ ...use, place: { ...use.place, synchronised: true } }], type, span)
    : effect('a volatile object', [use], type, span);
}

/** Where the operand is; a value is first put in a temporary. */
export function placeOf(context: Context, operand: Operand): Place {
  if (operand.place) return operand.place;
  if (operand.bind) return operand.bind();
  const temporary = context.temporary(operand.type, operand.span);
  return placeAfter(context, [assign(temporary, valueOf(context, operand))], temporary);
}

/** `place`, with `steps` run each time that it is reached. */
export function placeAfter(context: Context, steps: Expression[], place: Place): Place {
  if (steps.length === 0) return place;
  return {
    kind: 'pointee',
    pointer: sequence([...steps, address(context, place)]),
    index: ZERO,
    type: place.type,
    span: place.span,
  };
}

function isRepeatable(part: Place | Expression | Section): boolean {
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
    address(context, place),
    { kind: 'pointer', target: operand.type },
    place.span,
    steps,
  );
  return pointee(pointer, ZERO, operand.type, place.span);
}

/** What code out of view would be handed: the address of an object with parts, and the value of anything else. */
export function handedOver(context: Context, operand: Operand): Expression {
  const byAddress =
    operand.place?.type.kind === 'aggregate' && operand.type.kind !== 'array' && operand.type.kind !== 'closure';
  return byAddress ? address(context, operand.place!) : valueOf(context, operand);
}

/** The result of something that is not understood, which may change its operands. */
export function opaque(context: Context, reason: string, operands: Operand[], span: Span, type?: CType): Operand {
  const changeable = operands.filter((each) => !each.type.const).flatMap((each) => rootVariable(each.place) ?? []);
  const variables = changeable.filter((variable) => !context.loopIndices.includes(variable));
  const value: Expression = {
    kind: 'opaque',
    reason,
    operands: operands.map((each) => handedOver(context, each)),
    variables,
    span,
  };
  return referred(rvalue(value, type ?? (context.env.cpp ? unknownType('', false) : SOME_NUMBER), span));
}

/** For a node that is not read at all: it may do anything to each variable that it names. */
export function opaqueNode(context: Context, reason: string, node: Node): Operand {
  const span = context.span(node);
  const variables = variablesNamedIn(context, node);
  const operands = variables
    .filter(({ type }) => type === POINTER)
    .map((variable) => read(variablePlace(variable, span)));
  for (const variable of variables) if (variable.storage === 'local') variable.addressable = true;
  return rvalue({ kind: 'opaque', reason, operands, variables, span }, unknownType('', !context.env.cpp), span);
}

export function variablesNamedIn(context: Context, node: Node): Variable[] {
  const tokens = context.readsOwnTokens ? context.unit.tokens.slice(node.first, node.last + 1) : [];
  const entities = [...new Set(tokens.map(({ text }) => context.scope.lookup(text)))];
  return entities.flatMap((entity) => (entity?.kind === 'variable' ? [context.reach(entity).variable] : []));
}
