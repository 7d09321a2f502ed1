// Implicit conversions, casts and the binding of references.
import { read, sequence, type Expression, type Span } from '../../../ir';
import { converted, convertValue, truthOf } from '../model/arithmetic';
import { firstElement } from '../model/containers';
import { Context } from '../model/context';
import {
  addressOf,
  computed,
  constant,
  isTemporary,
  placeOf,
  referred,
  rvalue,
  unknownResult,
  valueOf,
  type Operand,
} from '../model/operands';
import { CONSTRUCTOR, CONVERSION, overloadsOf } from '../model/scope';
import {
  BOOL,
  type CType,
  decayed,
  derivesFrom,
  describeType,
  isArithmetic,
  isClass,
  isUnseenClass,
  mayBeNumber,
  pointerTo,
  sizeOf,
  somePart,
  type TypeOf,
  withoutReference,
} from '../model/types';
import { namedChildren, type Node } from '../syntax/tree';
import { callChosen } from './calls';
import { endOfTemporary } from './destructors';
import { lowerExpression } from './expressions';
import { construct, convertsByCode, copiesAsBytes, initialise, isSameClass } from './objects';

/** The number or pointer that an object converts to, if there is just one way. */
export function scalarOf(context: Context, operand: Operand): Operand | undefined {
  if (operand.type.kind !== 'record') return context.env.library.scalar(context, operand);
  const conversions = overloadsOf(operand.type.record.scope.member(CONVERSION));
  if (conversions.length !== 1 || conversions[0].template || isClass(withoutReference(conversions[0].type.result)))
    return undefined;
  return callChosen(context, conversions[0], 'a conversion', { self: operand, operands: [] }, operand.span);
}

function asScalar(context: Context, operand: Operand, type: CType): Operand {
  const from = operand.type;
  const [only] = operand.elements ?? [];
  if (operand.elements && type.kind !== 'pointer')
    return only ? asScalar(context, only, type) : constant(0, operand.span);
  if (!isClass(from) || from.kind === 'closure') return operand;
  if (mayBeNumber(from) && isArithmetic(type)) {
    context.takeForNumber(from);
    return operand;
  }
  // What code out of view returned has been accounted for there.
  if (from.kind === 'unknown' && !operand.place && !operand.elements) return operand;
  const reason = context.withNote(`the conversion of ${describeType(from)}`, from);
  return scalarOf(context, operand) ?? unknownResult(context, reason, [operand], operand.span, type);
}

export const conditionOf = (context: Context, operand: Operand): Expression =>
  truthOf(context, asScalar(context, operand, BOOL));

/** What is stored when an object or a parameter of `type` is initialised from `operand`. */
export function argumentFor(context: Context, operand: Operand, type: CType): Expression {
  const { span } = operand;
  if (type.kind === 'reference') return boundTo(context, operand, type);
  if (type.kind === 'pointer' && operand.type.kind === 'container') return firstElement(context, operand);
  if (type.kind === 'pointer' && type.target.kind === 'array' && type.target.extent?.kind !== 'integer') {
    // A parameter's variable extents must agree with its argument's.
    const from = decayed(operand.type);
    if (from.kind === 'pointer' && from.target.kind === 'array') return valueOf(context, operand);
  }
  if (type.kind === 'unknown' && type.plain) return valueOf(context, operand);
  if (!isClass(type)) return converted(context, asScalar(context, operand, type), type);
  const isCopy = isSameClass(operand.type, type) || !context.env.cpp;
  if (isCopy && (isTemporary(operand) || !context.env.cpp || copiesAsBytes(type, CONSTRUCTOR)))
    return valueOf(context, operand);
  const temporary = context.temporary(type, span);
  const steps = construct(context, temporary, type, [operand], span);
  return sequence([...steps, ...endOfTemporary(context, type, span), read(temporary)]);
}

/** The address that a reference gets. It names a temporary only where no rule of the language could find an object. */
function boundTo(context: Context, operand: Operand, { target, rvalue: isRvalue }: TypeOf<'reference'>): Expression {
  const { type: from, span } = operand;
  const direct = (object: Operand): Expression => addressOf(context, placeOf(context, object));
  const unclear = (): Expression => {
    const reason = context.withNote(`the conversion of ${describeType(from)}`, from);
    return direct(unknownResult(context, reason, [operand], span, { kind: 'reference', target }));
  };
  if (from.kind === 'closure') from.closure.escape();
  if (operand.elements) {
    const [only, ...others] = operand.elements;
    if (only && others.length === 0 && isSameClass(only.type, target)) return direct(only);
  } else if (
    isSameClass(from, target) ||
    target.kind === 'unknown' ||
    (from.kind === 'library' && target.kind === 'library')
  )
    return direct(operand);
  else if (from.kind === 'unknown') return operand.place && !mayBeNumber(from) ? unclear() : direct(operand);
  else if (from.kind === 'record') {
    const conversions = overloadsOf(from.record.scope.member(CONVERSION));
    const fitting = conversions.filter(({ type }) => isSameClass(withoutReference(type.result), target));
    if (fitting.length === 1 && !conversions.some(({ template }) => template))
      return direct(callChosen(context, fitting[0], 'a conversion', { self: operand, operands: [] }, span));
    if (conversions.length > 0 || !from.record.complete || somePart(from, isUnseenClass, basesOf)) return unclear();
  } else if (target.kind === 'array' || (!isTemporary(operand) && !target.const && !isRvalue)) return direct(operand);
  return direct(rvalue(argumentFor(context, operand, target), target, span));
}

const basesOf = (type: CType): CType[] => (type.kind === 'record' ? type.record.bases : []);

/** As `argumentFor`, for a copy that then ends: a parameter, or the result of a cast. */
export const passedAs = (context: Context, operand: Operand, type: CType): Expression =>
  sequence([...endOfTemporary(context, type, operand.span), argumentFor(context, operand, type)]);

/** As `argumentFor`, from an expression or a braced list. */
export function valueFor(context: Context, node: Node, type: CType): Expression {
  if (node.type !== 'initializer_list') return argumentFor(context, lowerExpression(context, node), type);
  if (type.kind === 'reference' && namedChildren(node).length === 1 && !type.target.const)
    return argumentFor(context, lowerExpression(context, node), type);
  const temporary = context.temporary(withoutReference(type), context.span(node));
  const steps = initialise(context, temporary, withoutReference(type), node);
  steps.push(...endOfTemporary(context, withoutReference(type), temporary.span));
  return sequence([...steps, type.kind === 'reference' ? addressOf(context, temporary) : read(temporary)]);
}

export function castTo(context: Context, operand: Operand, type: CType, span: Span): Operand {
  if (type.kind === 'reference') {
    const { target } = type;
    const mayConvert = convertsByCode(operand) && !derivesFrom(target, operand.type);
    const pointer = mayConvert
      ? boundTo(context, operand, type)
      : convertValue(addressOf(context, placeOf(context, operand)), pointerTo(operand.type), pointerTo(target));
    return referred(rvalue(pointer, type, span));
  }
  if (type.kind === 'pointer' && !isClass(operand.type))
    return {
      ...rvalue(converted(context, operand, type), punned(decayed(operand.type), type), span),
      beforeCast: operand,
    };
  const isUnknownCast = type.kind === 'unknown' && type.plain && !type.parameter;
  return rvalue(
    isUnknownCast
      ? computed(`(${type.name})`, [valueOf(context, operand)], type, span)
      : passedAs(context, operand, type),
    type,
    span,
  );
}

/** `(int *)floats` shows that the program reads numbers as another type, whatever the language allows. */
function punned(from: CType, to: TypeOf<'pointer'>): CType {
  const isPun = from.kind === 'pointer' && [from.target.kind, to.target.kind].sort().join() === 'integer,real';
  return isPun && sizeOf(from.target) !== 1n ? { ...to, target: { ...to.target, mayAlias: true } } : to;
}
