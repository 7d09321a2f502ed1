import type { Routine } from '../../ir';
import { Context, emptyLowered, type Environment, type Lowered } from './context';
import { parameterNodes, readDeclarator, readParameter, readSpecifiers, readTypeName } from './declarators';
import { probe } from './expressions';
import { simpleName } from './names';
import { construct, initialise, initialiseField } from './objects';
import { opaqueNode } from './operands';
import { storageOf, thisObject } from './places';
import { Scope, type Definition, type FunctionEntity, type RecordType, type VariableEntity } from './scope';
import { lowerStatement } from './statements';
import { child, childOfType, childrenIn, namedChildren, type Node } from './syntax';
import { C_INT, pointerTo, typeKey, unknownType, VOID, type CType } from './types';
import { lowerUnreadable } from './unreadable';

/** How many functions may wait on one another's `auto` results. */
const MAX_DEDUCTIONS = 20;
let deductions = 0;

const isDeduced = (type: CType): boolean => type.kind === 'auto' || ('target' in type && isDeduced(type.target));

export function resultTypeOf(env: Environment, entity: FunctionEntity): CType {
  if (isDeduced(entity.type.result) && entity.definition && deductions < MAX_DEDUCTIONS) {
    deductions++;
    try {
      lowerDefinition(env, entity.definition);
    } finally {
      deductions--;
    }
  }
  return isDeduced(entity.type.result) ? unknownType(`the result of ${entity.name}`, false) : entity.type.result;
}

/** Reads a function's body, once. Gives nothing while that is under way. */
export function lowerDefinition(env: Environment, definition: Definition): Lowered | undefined {
  if (definition.lowered) return definition.lowered === 'in progress' ? undefined : definition.lowered;
  definition.lowered = 'in progress';
  const { node, unit, entity, listed } = definition;
  const covered = unit.tokens.slice(node.first, node.last + 1);
  const origin = covered.reduce((least, { start }) => Math.min(least, start), Infinity);
  const lowered = emptyLowered(origin, covered.reduce((most, { end }) => Math.max(most, end), 0) - origin);
  const context = new Context(env, unit, new Scope(definition.scope, `${entity.id}::`), listed, entity.id, lowered);
  const routine: Routine = {
    id: entity.id,
    name: entity.name,
    parameters: [],
    body: context.output,
    length: lowered.length,
  };
  lowered.routines.push(routine);

  const body = child(node, 'body');
  const isHeadBroken = node.children.some((each) => each !== body && each.broken);
  if (unit.chunk.unfinished || isHeadBroken || !body)
    lowerUnreadable(context, node, unit.chunk.unfinished ? 'a function that is not closed' : undefined);
  else routine.parameters = lowerFunction(context, definition, body).map(({ variable }) => variable);
  return (definition.lowered = lowered);
}

function lowerFunction(context: Context, { node, entity }: Definition, body: Node): VariableEntity[] {
  const { record, type } = entity;
  const self = record ? [addParameter(context, 'this', pointerTo({ kind: 'record', record, const: type.const }))] : [];
  const list = probe(context, () => readDeclarator(context, child(node, 'declarator'), VOID)).parameters;
  const parameters = declareParameters(context, list, oldStyleTypes(context, node));
  context.resultType = type.result;
  if (record && entity.name === record.name)
    initialiseMembers(context, record, childOfType(node, 'field_initializer_list'), node);
  lowerStatement(context, body);
  entity.type.result = context.resultType.kind === 'auto' ? VOID : context.resultType;
  return [...self, ...parameters];
}

function addParameter(context: Context, name: string, type: CType): VariableEntity {
  const entity: VariableEntity = { kind: 'variable', variable: context.local(name, type), type };
  context.scope.names.set(name, entity);
  return entity;
}

export function declareParameters(
  context: Context,
  list: Node | undefined,
  oldStyle = new Map<string, CType>(),
): VariableEntity[] {
  return parameterNodes(list).map((node) => {
    if (node.type === 'identifier') return addParameter(context, node.text, oldStyle.get(node.text) ?? C_INT);
    const { name, type } = readParameter(context, node);
    return addParameter(
      context,
      name ?? '(unnamed)',
      node.type.startsWith('variadic') ? unknownType('...', false) : type,
    );
  });
}

/** The declarations between the parentheses and the body of `int f(a) double *a; {`. */
function oldStyleTypes(context: Context, definition: Node): Map<string, CType> {
  const declarators = definition.children
    .filter(({ type }) => type === 'declaration')
    .flatMap((each) =>
      childrenIn(each, 'declarator').map((part) => readDeclarator(context, part, readSpecifiers(context, each), true)),
    );
  return new Map(declarators.map(({ name, type }) => [name?.text ?? '', type]));
}

/** What a constructor does before its body. */
function initialiseMembers(context: Context, record: RecordType, list: Node | undefined, node: Node): void {
  const span = context.span(list ?? child(node, 'declarator')!);
  const object = thisObject(context, span)!.place!;
  const fields = new Map<string, Node>();
  const bases = new Map<string, Node>();
  for (const each of namedChildren(list)) {
    const [name, value] = [each.children[0], each.children[each.children.length - 1]];
    if (record.fields.some((field) => field.name === simpleName(name))) fields.set(simpleName(name), value);
    else bases.set(typeKey(readTypeName(context, name)), value);
  }
  const run = (steps: ReturnType<typeof initialise>): void => steps.forEach((step) => context.evaluate(step, span));
  const delegated = bases.get(record.id);
  if (delegated) return run(initialise(context, object, { kind: 'record', record }, delegated));
  for (const base of record.bases) {
    run(
      bases.has(typeKey(base))
        ? initialise(context, object, base, bases.get(typeKey(base)))
        : construct(context, object, base, [], span),
    );
    bases.delete(typeKey(base));
  }
  for (const value of bases.values())
    run([opaqueNode(context, context.withNote('the initialiser of a member out of view'), value).value!]);
  for (const field of record.fields) {
    const value = fields.get(field.name);
    if (value) run(initialise(context, storageOf(object, field, context.span(value)), field.type, value));
    else if (!record.isUnion) run(initialiseField(context, object, field));
  }
}
