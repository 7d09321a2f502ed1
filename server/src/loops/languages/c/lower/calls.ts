import { type Expression, isLibraryFunction, isLibraryHeader, opaque, type Span } from '../../../ir';
import { builtInBinary, builtInUnary } from '../model/arithmetic';
import type { Context } from '../model/context';
import {
  addressOf,
  handedByReference,
  handedOver,
  opaqueNode,
  placeOf,
  referred,
  rootVariable,
  rvalue,
  unknownResult,
  valueOf,
  type Operand,
} from '../model/operands';
import {
  LONG_CALL,
  CONVERSION,
  MANY_ARGUMENTS,
  type FunctionEntity,
  overloadsOf,
  type Resolved,
  type Scope,
  slotOf,
} from '../model/scope';
import {
  BOOL,
  type CType,
  describeType,
  irType,
  isClass,
  isTemplateParameter,
  SOME_NUMBER,
  typeNameFor,
  unknownType,
} from '../model/types';
import { readTypeName } from '../names/declarators';
import { fullName, resolveName, simpleName } from '../names/lookup';
import { chooseOverload, operandsFor, type Arguments } from '../names/overloads';
import { templateArguments } from '../names/templates';
import { KERNEL_LAUNCH } from '../syntax/clean';
import { isMacroLike, isUnreserved } from '../syntax/dialect';
import { child, hasSpecifier, namedChildren, type Node, unparenthesised } from '../syntax/tree';
import { foldCall } from './constexpr';
import { castTo, conditionOf, passedAs, scalarOf, valueFor } from './conversions';
import { endOfTemporary } from './destructors';
import { after, lowerArguments, lowerExpression } from './expressions';
import { callClosure } from './lambdas';
import { constructTemporary } from './objects';
import { memberOperand, objectOf, thisObject } from './places';
import { resultTypeOf } from './routines';

const CASTS = /^(?:static|reinterpret|const|dynamic)_cast$/;
const NAMES = /^(?:identifier|qualified_identifier|template_function|primitive_type)$/;

/** `isStatement`: its value is not used, as with a macro that stands for statements. */
export function lowerCall(context: Context, node: Node, isStatement = false): Operand {
  const operand = lowerAnyCall(context, node, isStatement);
  // Where the callee is an object whose `operator()` is not found, `loseLongCall` has said so. But an object whose
  // declaration is not followed, as a variable template's is not, looks like an undeclared function.
  const isUndeclared = operand.value?.kind === 'call' && operand.value.callee.startsWith('undeclared ');
  if (!isUndeclared) context.follow(child(node, 'arguments') ?? node);
  return operand;
}

function lowerAnyCall(context: Context, node: Node, isStatement: boolean): Operand {
  const span = context.span(node);
  const callee = unparenthesised(child(node, 'function')!);
  const list = child(node, 'arguments')!;
  if (callee.type === 'field_expression') return lowerMemberCall(context, node, callee);
  if (!NAMES.test(callee.type))
    return callValue(context, lowerExpression(context, callee), lowerArguments(context, list), span);
  if (/^(?:un)?signed$/.test(callee.text))
    return constructTemporary(context, readTypeName(context, callee), list, span);
  if (/^(?:va_arg|__builtin_va_arg|typeid|noexcept|decltype|__builtin_bit_cast)$/.test(callee.text))
    return opaqueNode(context, `\`${callee.text}\``, node);

  context.env.library.noteParallelCall(context, node);
  const resolved = resolveName(context, callee);
  const { entity, name } = resolved;
  if (entity?.kind === 'type') return constructTemporary(context, entity.type, list, span);
  if (entity && entity.kind !== 'functions')
    return callValue(context, lowerExpression(context, callee), lowerArguments(context, list), span);
  const explicit = templateArguments(context, resolved.arguments);
  if (CASTS.test(name) && explicit[0]?.kind === 'type' && namedChildren(list).length === 1) {
    return castTo(context, lowerArguments(context, list)[0], explicit[0].type, span);
  }

  const operands = lowerArguments(context, list);
  const declared = [...overloadsOf(entity), ...(resolved.qualifier ? [] : associatedFunctions(name, operands))];
  const overloads = [...new Set(declared)];
  const self = overloads.some(({ record }) => record) ? thisObject(context, span) : undefined;
  const given: Arguments = { self, operands, explicit };
  const chosen = overloads.length > 0 ? chooseOverload(context, overloads, given) : undefined;
  const isOwn =
    chosen === 'unsure' ||
    (chosen && (chosen.definition || chosen.internal || chosen.scope.prefix !== '' || isUnreserved(name)));
  const known = isOwn ? undefined : context.env.library.call(context, resolved, operands, chosen !== undefined, span);
  if (known) return known;
  if (overloads.length === 0) return callUndeclared(context, resolved, operands, isStatement, span);
  if (typeof chosen === 'object') context.follow(callee);
  return callChosen(context, chosen, name, given, span, resolved.qualifier !== undefined);
}

/** The functions of this name in the namespaces of the operands' classes. */
function associatedFunctions(name: string, operands: Operand[]): FunctionEntity[] {
  return operands.flatMap(({ type }) => {
    let scope: Scope | undefined = type.kind === 'record' ? type.record.scope : undefined;
    while (scope && (scope.record || scope.transparent)) scope = scope.parent;
    return overloadsOf(scope?.names.get(name));
  });
}

/** What is not declared may be a macro, or take references, and so change the variables that it is given. */
function callUndeclared(
  context: Context,
  resolved: Resolved,
  operands: Operand[],
  isStatement: boolean,
  span: Span,
): Operand {
  const name = fullName(resolved);
  const { cpp, missingHeaders } = context.env;
  if (isMacroLike(name))
    return unknownResult(
      context,
      context.withNote(`\`${name}\`, which is not defined and may be a macro`),
      operands,
      span,
    );
  // The C libraries take no references.
  const mayChangeArguments = !isLibraryFunction(name) && (cpp || (isStatement && missingHeaders.length > 0));
  const passed = operands.map((operand) =>
    mayChangeArguments && (cpp || rootVariable(operand.place))
      ? handedByReference(context, operand)
      : handedOver(context, operand),
  );
  const self = mayChangeArguments && cpp && !resolved.qualifier ? thisObject(context, span) : undefined;
  // It may be a member that is out of view, or a macro that names members.
  if (self && (!isAllInView(self.type) || !missingHeaders.every(isLibraryHeader)))
    passed.push(handedOver(context, self));
  const type = cpp ? unknownType(typeNameFor(`${name}()`), false) : SOME_NUMBER;
  const note = context.missingHeaderNote;
  return rvalue(
    {
      kind: 'call',
      callee: `undeclared ${name}`,
      name,
      arguments: passed,
      type: irType(type),
      span,
      ...(note && { note }),
    },
    type,
    span,
  );
}

const isAllInView = (type: CType): boolean =>
  type.kind === 'record' && type.record.complete && type.record.bases.every(isAllInView);

function lowerMemberCall(context: Context, node: Node, callee: Node): Operand {
  const span = context.span(node);
  const member = child(callee, 'field')!;
  const list = child(node, 'arguments');
  const name = simpleName(member);
  if (name === KERNEL_LAUNCH)
    return unknownResult(context, `the launch of the kernel \`${callee.text}\``, lowerArguments(context, list), span);
  const object = objectOf(context, callee);
  const operands = lowerArguments(context, list);
  const written = member.type === 'dependent_name' ? namedChildren(member)[0] : member;
  const explicit = templateArguments(context, child(written, 'arguments'));
  const given = { self: object, operands, explicit };
  const overloads = object.type.kind === 'record' ? overloadsOf(object.type.record.scope.member(name)) : [];
  if (overloads.length > 0 && member.type !== 'qualified_identifier') context.follow(member);
  if (member.type !== 'qualified_identifier') return callMethod(context, name, given, span);
  const named = overloadsOf(resolveName(context, member).entity);
  return callChosen(context, chooseOverload(context, named, given), name, given, span, true);
}

export function callMethod(context: Context, name: string, given: Arguments & { self: Operand }, span: Span): Operand {
  const { self, operands } = given;
  const entity = self.type.kind === 'record' ? self.type.record.scope.member(name) : undefined;
  if (entity?.kind === 'functions')
    return callChosen(context, chooseOverload(context, entity.overloads, given), name, given, span);
  if (entity || !context.env.cpp) return callValue(context, memberOperand(context, self, name, span), operands, span);
  const known =
    self.type.kind === 'record' ? undefined : context.env.library.method(context, self, name, operands, span);
  const reason = `the member function \`${name}\` of ${describeType(self.type)}`;
  // It may be a data member that is called.
  if (!known) loseLongCall(context, operands);
  return known ?? unknownResult(context, context.withNote(reason, self.type), [self, ...operands], span);
}

/** For a call whose callee is not found, and may be an object. An operand of no known type may be a pack. */
function loseLongCall(context: Context, operands: Operand[]): void {
  const mayBeLong =
    operands.length >= MANY_ARGUMENTS || operands.some(({ type }) => type.kind === 'unknown' && !type.plain);
  if (context.env.cpp && mayBeLong) context.loseTrackOf(LONG_CALL);
}

function callValue(context: Context, callee: Operand, operands: Operand[], span: Span): Operand {
  const { type } = callee;
  if (type.kind === 'closure')
    return callClosure(context, type.closure, operands, span, callee.value ? [callee.value] : []);
  if (isClass(type)) return overloadedOperator(context, '()', [callee, ...operands], span);
  if (type.kind !== 'pointer') loseLongCall(context, operands);
  const result = type.kind === 'pointer' && type.target.kind === 'function' ? type.target.result : undefined;
  const reason = isTemplateParameter(type)
    ? `a call of an object of the template's type ${describeType(type)}`
    : 'a call through a function pointer';
  const call = unknownResult(
    context,
    reason,
    [{ ...callee, type: { ...type, const: true } }, ...operands],
    span,
    result,
  );
  const isPlain = result && !context.env.cpp && operands.every((each) => each.type.kind !== 'record');
  if (isPlain && call.value?.kind === 'opaque') call.value.isCall = true;
  return call;
}

export function callChosen(
  context: Context,
  chosen: FunctionEntity | 'unsure' | undefined,
  name: string,
  given: Arguments,
  span: Span,
  isQualified = false,
): Operand {
  const { self } = given;
  const everything = self ? [self, ...given.operands] : given.operands;
  if (!chosen || chosen === 'unsure' || (chosen.record && !self)) context.loseTrackOf(name);
  if (!chosen || chosen === 'unsure')
    return unknownResult(context, `the call of \`${name}\`: it is not clear which overload it is`, everything, span);
  if (chosen.scope.isPattern) context.loseTrackOf(chosen.name);
  const result = resultTypeOf(context.env, chosen);
  const isDynamic = chosen.virtual && !isQualified && self && (self.place ? self.place.kind === 'pointee' : self.bind);
  if (chosen.record && !self)
    return unknownResult(context, `the call of the member \`${name}\``, everything, span, result);

  const operands = operandsFor(chosen, given);
  const passed: Expression[] = chosen.record ? [addressOf(context, placeOf(context, self!))] : [];
  chosen.type.parameters.forEach(({ type, fallback }, at) => {
    if (operands[at]) passed.push(passedAs(context, operands[at], type));
    else if (fallback) passed.push(context.borrow(chosen.scope, span, () => valueFor(context, fallback, type)));
  });
  passed.push(...operands.slice(chosen.type.parameters.length).map((each) => valueOf(context, each)));
  if (isDynamic) {
    const call = { ...opaque(`the virtual call of \`${name}\``, passed, [], span), slot: slotOf(chosen) };
    return referred(rvalue(call, result, span));
  }
  const folded = foldCall(context, chosen, passed, span);
  if (folded) return rvalue(folded, result, span);
  context.lowered.callees.add(chosen);
  const call: Expression = {
    kind: 'call',
    callee: chosen.id,
    name: chosen.name,
    arguments: passed,
    type: irType(result),
    span,
  };
  const unused = self && !chosen.record && !given.isOperator && !self.place ? [self.value] : [];
  return after(
    context,
    [...unused, ...endOfTemporary(context, result, span)],
    referred(rvalue(call, result, span)),
    span,
  );
}

/** An operator that is not the built-in one, or may not be. */
export function overloadedOperator(context: Context, operator: string, operands: Operand[], span: Span): Operand {
  const [self, ...rest] = operands;
  const name = `operator${operator}`;
  const members = self.type.kind === 'record' ? overloadsOf(self.type.record.scope.member(name)) : [];
  const hasRecord = operands.some(({ type }) => type.kind === 'record' || type.kind === 'container');
  const free = hasRecord
    ? [
        ...overloadsOf(context.scope.lookup(name)),
        ...overloadsOf(context.env.global.member(name)),
        ...associatedFunctions(name, operands),
      ]
    : [];
  const overloads = [...new Set([...members, ...free.filter(({ record }) => !record)])].filter(
    ({ defaulted }) => !defaulted,
  );
  const given: Arguments = { self, operands: rest, isOperator: true };
  const chosen = overloads.length > 0 ? chooseOverload(context, overloads, given) : undefined;
  const mayBeUnseen = operands.some(({ type }) => type.kind === 'unknown' && !type.plain);
  if (operator === '()' && (typeof chosen !== 'object' || chosen.scope.isPattern)) loseLongCall(context, rest);
  if (chosen && !(mayBeUnseen && members.length === 0)) return callChosen(context, chosen, name, given, span);

  const known =
    context.env.library.operator(context, operator, operands, span) ??
    onConvertedOperands(context, operator, operands, span);
  if (known) return known;
  const { type } =
    operands.find((each) => isClass(each.type)) ?? operands.find((each) => each.type.kind === 'unknown') ?? self;
  const subject = `\`${operator}\` on ${describeType(type)}`;
  const isParameter = isTemplateParameter(type);
  const reason = isParameter
    ? `${subject}, a template's type that may overload it`
    : context.withNote(`${subject}, which may be overloaded`, type);
  return unknownResult(context, reason, operands, span);
}

/** The built-in operator, if each class among the operands converts to a number. */
function onConvertedOperands(context: Context, operator: string, operands: Operand[], span: Span): Operand | undefined {
  if (operator === '!')
    return builtInUnary(context, operator, rvalue(conditionOf(context, operands[0]), BOOL, span), span);
  if (!/^(?:[-+*/%&|^<>]|[<>=!]=|<<|>>)$/.test(operator) || !operands.some(({ type }) => isClass(type)))
    return undefined;
  if (operands.some(convertsExplicitly)) return undefined;
  const [left, right] = operands.map((each) => (isClass(each.type) ? scalarOf(context, each) : each));
  if (!left || !right) return undefined;
  return builtInBinary(context, operator as '+', left, right, span);
}

function convertsExplicitly({ type }: Operand): boolean {
  const conversions = type.kind === 'record' ? overloadsOf(type.record.scope.member(CONVERSION)) : [];
  return conversions.some(({ definition }) => definition && hasSpecifier(definition.node, 'explicit'));
}
