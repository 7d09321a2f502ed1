import { assign, BOOLEAN, integer, variablePlace, when, type Span } from '../../../ir';
import { elementOf } from '../model/containers';
import { type Context, probe } from '../model/context';
import {
  addressOf,
  arrayElement,
  lvalue,
  opaqueNode,
  placeOf,
  unknownResult,
  variableOperand,
  type Operand,
} from '../model/operands';
import { type Entity, type VariableEntity } from '../model/scope';
import {
  type CType,
  decayed,
  holdsAuto,
  isArithmetic,
  isClass,
  SIZE,
  unknownType,
  withoutReference,
} from '../model/types';
import { constantOf } from '../names/constants';
import { completed, constantEntity, declareFunction, declareStatic, passesValues } from '../names/declarations';
import { readDeclarator, readSpecifiers, reparse, type Declarator } from '../names/declarators';
import { variableId } from '../names/linkage';
import { hasAttribute } from '../syntax/attributes';
import { child, childrenIn, hasSpecifier, namedChildren, type Node } from '../syntax/tree';
import { destroy } from './destructors';
import { lowerEffects, lowerExpression } from './expressions';
import { construct, initialise } from './objects';
import { fieldOperand } from './places';
import { libraryType } from '../names/library-types';

/** A declaration inside a function. Gives the last variable that it declares. */
export function lowerDeclaration(context: Context, node: Node): VariableEntity | undefined {
  const span = context.span(node);
  const first = child(node, 'type');
  const kind = first?.type === 'type_identifier' ? context.scope.lookup(first.text)?.kind : undefined;
  if (kind === 'variable' || kind === 'constant' || kind === 'field' || kind === 'functions') {
    // `a * b;` and `f(x);` look like declarations.
    const effects = reparse(context, node.first, node.last)?.flatMap((each) => lowerEffects(context, each));
    for (const each of effects ?? [opaqueNode(context, context.quote(node), node).value!]) context.evaluate(each, span);
    return undefined;
  }
  const base = readSpecifiers(context, node);
  let last: VariableEntity | undefined;
  for (const written of childrenIn(node, 'declarator')) {
    let declarator = readDeclarator(context, written, base);
    declarator.initialiser ??= child(node, 'value');
    if (declarator.type.kind === 'function') {
      if (!passesValues(context, declarator)) {
        declareFunction(context, node, { declarator: written });
        continue;
      }
      declarator = {
        ...declarator,
        type: declarator.type.result,
        initialiser: asArguments(context, declarator.parameters!),
      };
    }
    if (hasSpecifier(node, 'extern')) declareExternal(context, node, declarator);
    else if (hasSpecifier(node, 'static') || hasSpecifier(node, 'thread_local'))
      declareStaticLocal(context, node, declarator, span);
    else last = declareLocal(context, declarator, span);
  }
  if (hasAttribute(context, node, 'cleanup')) {
    const { value } = opaqueNode(context, 'the function that a `cleanup` attribute calls', node);
    context.cleanups.push(value!);
  }
  return last;
}

function asArguments(context: Context, list: Node): Node {
  return {
    ...list,
    type: 'argument_list',
    children: reparse(context, list.first + 1, list.last) ?? [{ ...list, broken: true }],
  };
}

function declareExternal(context: Context, node: Node, declarator: Declarator): void {
  const name = declarator.name?.text ?? '';
  const { namespace } = context.scope;
  const known = namespace.member(name);
  if (known) context.scope.names.set(name, known);
  else declareStatic(context, node, declarator, variableId(context, node, namespace, name, declarator.type));
}

/** Its initialiser runs once, the first time that control comes by. */
function declareStaticLocal(context: Context, node: Node, declarator: Declarator, span: Span): void {
  const { initialiser, name } = declarator;
  const entity = declareStatic(context, node, declarator, `${context.id}::${context.unique(name?.text ?? '')}`);
  if (entity) entity.variable.declaredAt = span.start;
  const isRunning = (part: Node): boolean => {
    const kind = part.type === 'identifier' ? context.scope.lookup(part.text)?.kind : 'constant';
    return kind !== 'constant' || part.type === 'new_expression' || part.children.some(isRunning);
  };
  if (!entity || !context.env.cpp || !initialiser || !isRunning(initialiser)) return;
  delete entity.variable.constant;
  const then = context.collect(() => {
    const place = { ...variablePlace(entity.variable, span), synchronised: true };
    for (const step of initialise(context, place, entity.type, initialiser)) context.evaluate(step, span);
  });
  context.emit(when({ kind: 'input', type: BOOLEAN, span, isFirstUse: true }, then, span));
}

function declareLocal(context: Context, declarator: Declarator, span: Span): VariableEntity | undefined {
  const { name, initialiser } = declarator;
  if (!name) return undefined;
  const only = initialiser?.type.endsWith('_list') ? namedChildren(initialiser)[0] : initialiser;
  if (only && holdsAuto(declarator.type)) {
    const isConstant = declarator.type.const && constantOf(context, only) !== undefined;
    const operand = lowerExpression(context, only);
    if (!isConstant) return bindLocal(context, declarator, operand, span);
    declarator = { ...declarator, type: completed(declarator.type, only, () => operand.type) };
  }
  declarator = { ...declarator, type: withDeducedArguments(context, declarator) };
  const folded = constantEntity(context, declarator);
  if (folded) return void context.scope.names.set(name.text, folded);
  const entity = addLocal(
    context,
    name.text,
    completed(declarator.type, initialiser, () => unknownType('auto', false)),
  );
  const place = variablePlace(entity.variable, context.span(name));
  for (const step of initialise(context, place, entity.type, initialiser)) context.evaluate(step, span);
  context.cleanups.push(...destroy(context, place, entity.type));
  return entity;
}

/** `std::vector v(n, 0.0)`, `std::array a{1, 2}` and `std::span s(v)` leave their templates' arguments out. */
function withDeducedArguments(context: Context, { type, initialiser }: Declarator): CType {
  const name = type.kind === 'unknown' ? /^std::(vector|array|span)$/.exec(type.name)?.[1] : undefined;
  if (!name || !initialiser) return type;
  const given = initialiser.type.endsWith('_list') ? namedChildren(initialiser) : [initialiser];
  const types = probe(context, () => given.map((each) => lowerExpression(context, each).type));
  const isListed = initialiser.type === 'initializer_list';
  const [first] = types;
  let element: CType | undefined;
  if (name === 'span')
    element = first && ('element' in first ? first.element : 'target' in first ? first.target : undefined);
  else if (types.every(isArithmetic)) element = decayed((isListed ? first : types[1]) ?? type);
  if (!element) return type;
  const count: Entity[] = name === 'array' ? [{ kind: 'constant', value: BigInt(types.length), type: SIZE }] : [];
  const deduced = libraryType({ name, standard: true, arguments: initialiser }, () => [
    { kind: 'type', type: element },
    ...count,
  ]);
  return { ...deduced!, const: type.const };
}

export function addLocal(context: Context, name: string, type: CType): VariableEntity {
  const entity: VariableEntity = { kind: 'variable', variable: context.local(name, type), type };
  context.scope.names.set(name, entity);
  context.declare(entity.variable);
  return entity;
}

/** Declares a variable, or the names of a structured binding, whose initialiser has been read. */
export function bindLocal(
  context: Context,
  declarator: Declarator,
  operand: Operand,
  span: Span,
): VariableEntity | undefined {
  const { name } = declarator;
  if (!name) return undefined;
  const isBinding = name.type === 'structured_binding_declarator';
  // What `auto` copies of a `vector<bool>` element is a handle on it.
  const isHandle = declarator.type.kind === 'auto' && operand.place?.kind === 'element' && operand.place.packed;
  const type: CType = isHandle
    ? { kind: 'reference', target: operand.type }
    : completed(declarator.type, name, () => operand.type);
  if (type.kind === 'closure' && !operand.place) type.closure.routine.name = name.text;
  const entity = addLocal(context, isBinding ? '(binding)' : name.text, type);
  const place = variablePlace(entity.variable, context.span(name));
  for (const step of construct(context, place, entity.type, [operand], span)) context.evaluate(step, span);
  context.cleanups.push(...destroy(context, place, entity.type));
  if (!isBinding) return entity;
  entity.variable.synthetic = true;
  namedChildren(name).forEach((part, at) => {
    const value = partOf(context, variableOperand(context, entity, context.span(part)), at);
    const alias = addLocal(context, part.text, { kind: 'reference', target: withoutReference(value.type) });
    context.evaluate(
      assign(variablePlace(alias.variable, value.span), addressOf(context, placeOf(context, value))),
      span,
    );
  });
  return undefined;
}

function partOf(context: Context, whole: Operand, at: number): Operand {
  const { type, span } = whole;
  // A class with a `get` may name its parts through that.
  if (type.kind === 'record' && type.record.fields[at] && !type.record.scope.member('get'))
    return fieldOperand(context, whole, type.record.fields[at], span);
  if (type.kind === 'array') return lvalue(arrayElement(whole.place!, type, integer(at), span), type.element);
  if (type.kind === 'container') return lvalue(elementOf(whole.place!, type, integer(at), span), type.element);
  const reason = isClass(type)
    ? context.withNote('a structured binding to a class out of view')
    : 'a structured binding';
  return unknownResult(context, reason, [whole], span, { kind: 'reference', target: unknownType('', false) });
}
