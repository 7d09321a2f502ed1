import {
  AGGREGATE,
  convert,
  fieldPlace,
  literal,
  ONE,
  POINTER,
  variablePlace,
  ZERO,
  type Place,
  type Span,
  type Variable,
} from '../../../ir';
import { operate } from '../model/arithmetic';
import type { Context } from '../model/context';
import {
  addressOf,
  arrayElement,
  computed,
  constant,
  lvalue,
  opaqueNode,
  placeOf,
  pointee,
  referred,
  rvalue,
  unknownResult,
  valueOf,
  variableOperand,
  type Operand,
} from '../model/operands';
import { type Field, overloadsOf, type Resolved } from '../model/scope';
import {
  C_INT,
  decayed,
  dependentType,
  describeType,
  irType,
  isClass,
  isTemplateParameter,
  isUnseenClass,
  LONG,
  mayBeNumber,
  pointerTo,
  SOME_NUMBER,
  typeNameFor,
  unknownType,
} from '../model/types';
import { fullName, resolveName, simpleName } from '../names/lookup';
import { isMacroLike } from '../syntax/dialect';
import { child, type Node } from '../syntax/tree';
import { overloadedOperator } from './calls';
import { castTo } from './conversions';
import { lowerArguments, lowerExpression } from './expressions';
import { elementOverlay, memberOverlay, overlaid } from './overlays';
import { instantiateFunction, templateArguments } from '../names/templates';

export function thisPointer(context: Context, span: Span): Operand | undefined {
  const entity = context.scope.lookup('this');
  return entity?.kind === 'variable' ? variableOperand(context, entity, span) : undefined;
}

export function thisObject(context: Context, span: Span): Operand | undefined {
  const pointer = thisPointer(context, span);
  return pointer && dereference(context, pointer, span);
}

/** The library's writes to these are not recorded, which is harmless only in a loop that leaves them alone. */
const SET_BY_LIBRARY = new Set(['errno', 'signgam']);

export function lowerName(context: Context, node: Node): Operand {
  const span = context.span(node);
  const resolved = resolveName(context, node);
  const { entity } = resolved;
  if (resolved.arguments && entity?.kind !== 'functions') return opaqueNode(context, context.quote(node), node);
  if (resolved.arguments) noteInstances(context, resolved);
  if (entity?.kind === 'variable' && context.env.weakAliases.has(entity.variable.id)) entity.isLinkerAlias = true;
  const isGlobal = !entity || (entity.kind === 'variable' && entity.variable.storage === 'static');
  if (isGlobal && SET_BY_LIBRARY.has(resolved.name))
    return unknownResult(context, `${context.quote(node)}, which library functions set`, [], span, C_INT);
  if (entity && entity.kind !== 'functions' && !(entity.kind === 'variable' && entity.isLinkerAlias))
    context.follow(node);
  switch (entity?.kind) {
    case 'variable':
      return entity.isLinkerAlias
        ? unknownResult(
            context,
            `${context.quote(node)}, which the linker may make another name for a variable`,
            [],
            span,
            decayed(entity.type),
          )
        : variableOperand(context, entity, span);
    case 'constant':
      return constant(entity.value, span, entity.type);
    case 'field': {
      const self = entity.union ? variableOperand(context, entity.union, span) : thisObject(context, span);
      return self
        ? fieldOperand(context, self, entity, span)
        : unknownResult(context, `the member ${context.quote(node)}`, [], span, entity.type);
    }
    case 'functions':
      context.followAddress(node);
      if (!context.env.cpp) context.lowered.callees.add(entity.overloads[0]);
      return {
        ...rvalue(literal(entity.overloads[0].id), pointerTo(entity.overloads[0].type), span),
        named: entity.overloads,
      };
    case undefined:
      return context.env.library.object(context, resolved, span) ?? undeclared(context, resolved, span);
    default:
      return unknownResult(context, context.withNote(`${context.quote(node)} as an operand`), [], span);
  }
}

/** `f<int>` without a call still makes an instance, whose loops are judged. */
function noteInstances(context: Context, { entity, arguments: list }: Resolved): void {
  for (const each of overloadsOf(entity)) {
    const instance = each.template && instantiateFunction(context, each, templateArguments(context, list), []);
    if (instance) context.lowered.callees.add(instance);
  }
}

/** A name from a header that is out of view is taken for a global variable. */
function undeclared(context: Context, resolved: Resolved, span: Span): Operand {
  const name = fullName(resolved);
  const isConstant = isMacroLike(resolved.name);
  // MPI's constants are numbers, or handles that lead to nothing of the program's own.
  const isOfMpi = isConstant && name.startsWith('MPI_') && context.env.missingHeaders.includes('mpi.h');
  const type = isOfMpi ? C_INT : unknownType(typeNameFor(name), isConstant || !context.env.cpp);
  const variable: Variable = {
    id: name,
    name,
    type: irType(type),
    storage: 'static',
    ...(isConstant && { addressable: false, undeclared: context.missingHeaderNote ?? '' }),
  };
  return lvalue(variablePlace(variable, span), type);
}

/** In C, a value of unknown type that is subscripted or dereferenced is a pointer. */
function asPointer(context: Context, operand: Operand): Operand {
  const { type, place, span } = operand;
  if (type.kind !== 'unknown' || !type.plain || type.mayAlias || context.env.cpp) return operand;
  const pointer = pointerTo(SOME_NUMBER);
  if (!place) return rvalue(convert(operand.value, POINTER), pointer, span);
  return lvalue({ ...place, type: POINTER }, pointer);
}

export function dereference(context: Context, operand: Operand, span: Span): Operand {
  const pointer = asPointer(context, operand);
  const type = decayed(pointer.type);
  if (type.kind !== 'pointer') return overloadedOperator(context, '*', [operand], span);
  if (type.target.kind === 'function') return rvalue(valueOf(context, pointer), type, span);
  return lvalue(pointee(valueOf(context, pointer), ZERO, type.target, span), type.target);
}

export function takeAddress(context: Context, operand: Operand, span: Span): Operand {
  if (!operand.place && operand.type.kind === 'pointer' && operand.type.target.kind === 'function') return operand;
  if (operand.type.kind === 'closure') operand.type.closure.escape();
  return rvalue(addressOf(context, placeOf(context, operand)), pointerTo(operand.type), span);
}

export function lowerSubscript(context: Context, node: Node): Operand {
  const span = context.span(node);
  const written = child(node, 'index');
  let base = lowerExpression(context, child(node, 'argument')!);
  const indices = written ? [lowerExpression(context, written)] : lowerArguments(context, child(node, 'indices'));
  if (indices.length !== 1) return overloadedOperator(context, '[]', [base, ...indices], span);
  let [index] = indices;
  if (base.type.kind === 'integer') [base, index] = [index, base];
  base = asPointer(context, base);
  const { type } = base;
  if (type.kind === 'container') return context.env.library.element(context, base, index, span);
  if (type.kind !== 'array' && type.kind !== 'pointer') return overloadedOperator(context, '[]', [base, index], span);
  const position = valueOf(context, isClass(index.type) ? castTo(context, index, LONG, span) : index);
  if (type.kind === 'array') {
    const element = lvalue(arrayElement(placeOf(context, base), type, position, span), type.element);
    return overlaid(element, elementOverlay(base, type.element, position));
  }
  return lvalue(pointee(valueOf(context, base), position, type.target, span), type.target);
}

/** The object whose member a `field_expression` names. */
export function objectOf(context: Context, node: Node): Operand {
  let object = lowerExpression(context, child(node, 'argument')!);
  if (child(node, 'operator')?.text !== '->') return object;
  if (isClass(object.type)) object = overloadedOperator(context, '->', [object], object.span);
  return isUnseenClass(object.type) ? object : dereference(context, object, object.span);
}

export function lowerMember(context: Context, node: Node): Operand {
  const span = context.span(node);
  const member = child(node, 'field')!;
  const name = simpleName(member);
  // `this->Base::x` names the member that another of its name hides.
  const qualified = member.type === 'qualified_identifier' ? resolveName(context, member).entity : undefined;
  if (qualified?.kind === 'field') return fieldOperand(context, objectOf(context, node), qualified, span);
  const builtIn = context.env.cuda ? cudaCoordinate(context, child(node, 'argument')!, name, span) : undefined;
  if (builtIn) return builtIn;
  const object = objectOf(context, node);
  if (object.type.kind === 'record' && object.type.record.scope.member(name)) context.follow(member);
  return memberOperand(context, object, name, span);
}

/** A thread's coordinates never change, and no dimension of the grid is empty. */
function cudaCoordinate(context: Context, { type, text }: Node, axis: string, span: Span): Operand | undefined {
  if (type !== 'identifier' || !/^(?:threadIdx|blockIdx|blockDim|gridDim)$/.test(text) || context.scope.lookup(text))
    return undefined;
  const isSize = text.endsWith('Dim');
  const value = { ...computed(isSize ? `${text}.${axis} - 1` : `${text}.${axis}`, [], C_INT, span), nonNegative: true };
  return rvalue(isSize ? operate('+', value, ONE, C_INT) : value, C_INT, span);
}

export function memberOperand(context: Context, object: Operand, name: string, span: Span): Operand {
  const { type } = object;
  const entity = type.kind === 'record' ? type.record.scope.member(name) : undefined;
  if (entity?.kind === 'field') return fieldOperand(context, object, entity, span);
  if (entity?.kind === 'variable') return variableOperand(context, entity, span);
  if (entity?.kind === 'constant') return constant(entity.value, span, entity.type);
  const isStandardClass = isUnseenClass(type) && !mayBeNumber(type);
  if (entity || isStandardClass || !(type.kind === 'record' || type.kind === 'unknown' || type.kind === 'library')) {
    return unknownResult(context, `the member \`${name}\` of ${describeType(type)}`, [object], span);
  }
  let member = type.kind === 'library' || !context.env.cpp ? SOME_NUMBER : unknownType(typeNameFor(name), false);
  if (isTemplateParameter(type)) member = dependentType(typeNameFor(name), true);
  return lvalue(fieldPlace(placeOf(context, object), name, irType(member), span), member);
}

/** Where a field is stored; for a reference, that is where its pointer is. */
export function storageOf(record: Place, { path, type, owner }: Field, span: Span): Place {
  return path.reduce<Place>(
    (outer, { name, union }, at) => ({
      kind: 'field',
      of: owner.id,
      record: outer,
      name,
      type: at === path.length - 1 ? irType(type) : AGGREGATE,
      span,
      ...(union && { union }),
    }),
    record,
  );
}

export function fieldOperand(context: Context, object: Operand, field: Field, span: Span): Operand {
  // A member of an unnamed struct or union is reached through that, which may have an overlay.
  const unnamed =
    field.path.length > 1 ? field.owner.fields.find(({ name }) => name === field.path[0].name) : undefined;
  if (unnamed) return memberOperand(context, fieldOperand(context, object, unnamed, span), field.name, span);
  const { const: isConst, volatile } = object.type;
  const type =
    isConst || volatile
      ? {
          ...field.type,
          const: (isConst && !field.mutable) || field.type.const,
          volatile: volatile || field.type.volatile,
        }
      : field.type;
  const place = placeOf(context, object);
  const member = overlaid(referred(lvalue(storageOf(place, field, span), type)), memberOverlay(object, place, field));
  return object.expiring && type.kind !== 'reference' ? { ...member, expiring: true } : member;
}
