import { escaping, type Variable, variablePlace } from '../../../ir';
import { Context, emptyLowered, probe, type Environment, type Lowered } from '../model/context';
import { opaqueNode, valueOf } from '../model/operands';
import {
  type Definition,
  type FunctionEntity,
  type RecordType,
  Scope,
  trackedName,
  type VariableEntity,
} from '../model/scope';
import {
  C_INT,
  holdsAuto,
  pointerTo,
  typeKey,
  typeNameFor,
  unknownType,
  VOID,
  type CType,
  type Parameter,
} from '../model/types';
import { parameterNodes, readDeclarator, readParameter, readTypeName } from '../names/declarators';
import { simpleName } from '../names/lookup';
import { child, childOfType, hasSpecifier, namedChildren, type Node } from '../syntax/tree';
import { errnoUseIn } from './errno';
import { lowerExpression } from './expressions';
import { construct, initialise, initialiseField, mayBeBuiltPointedAt } from './objects';
import { storageOf, thisObject } from './places';
import { lowerStatement } from './statements';
import { lowerUnreadable } from './unreadable';

/** How many functions may wait on one another's `auto` results. */
const MAX_DEDUCTIONS = 20;

export function resultTypeOf(env: Environment, entity: FunctionEntity): CType {
  if (holdsAuto(entity.type.result) && entity.definition && env.deductions < MAX_DEDUCTIONS) {
    env.deductions++;
    lowerDefinition(env, entity.definition);
    env.deductions--;
  }
  return holdsAuto(entity.type.result) ? unknownType(typeNameFor(`${entity.name}()`), false) : entity.type.result;
}

/** Reads a function's body, once. Gives nothing while that is under way. */
export function lowerDefinition(env: Environment, definition: Definition): Lowered | undefined {
  if (definition.lowered) return definition.lowered === 'in progress' ? undefined : definition.lowered;
  definition.lowered = 'in progress';
  const { node, unit } = definition;
  const body = child(node, 'body');
  const isHeadBroken = node.children.some((each) => each !== body && each.broken);
  const unread = (what?: string): Lowered =>
    lowerRoutine(env, definition, (context) => (lowerUnreadable(context, node, what), []));
  if (unit.chunk.unfinished) return (definition.lowered = unread('a function that is not closed'));
  if (isHeadBroken) return (definition.lowered = unread());
  try {
    definition.lowered = lowerRoutine(env, definition, (context) =>
      node.type === 'function_definition' && body
        ? lowerFunction(context, definition, body)
        : lowerInitialiser(context, definition),
    );
  } catch (error) {
    // A tree of a shape that nobody foresaw costs one function its verdicts, and not the file.
    definition.lowered = unread(
      `a function that the reader failed on (${error instanceof Error ? error.message : error})`,
    );
  }
  return definition.lowered;
}

/** `fill` emits the body, and gives the parameters. */
function lowerRoutine(env: Environment, definition: Definition, fill: (context: Context) => VariableEntity[]): Lowered {
  const { node, unit, entity, listed, scope } = definition;
  const covered = unit.tokens.slice(node.first, node.last + 1);
  const origin = covered.reduce((least, { start }) => Math.min(least, start), covered[0].start);
  const lowered = emptyLowered(origin, covered.reduce((most, { end }) => Math.max(most, end), 0) - origin);
  const context = new Context(env, unit, new Scope(scope, `${entity.id}::`), listed, entity.id, lowered);
  let parameters: Variable[] = [];
  context.body(() => (parameters = fill(context).map(({ variable }) => variable)), { start: 0, end: 0 });
  const errno = covered.some(({ text }) => text === 'errno') && errnoUseIn(covered, origin);
  lowered.routines.unshift({
    id: entity.id,
    name: entity.name,
    parameters,
    body: context.output,
    length: lowered.length,
    ...(trackedName(entity) !== entity.name && { trackedAs: trackedName(entity) }),
    ...(!env.cpp && !entity.internal && hasSpecifier(node, 'inline') && { isInline: true }),
    ...(errno && { errno }),
    ...(env.weakNames.has(entity.name) && { isWeak: true }),
  });
  if (scope.isPattern) for (const routine of lowered.routines) routine.isPattern = true;
  return lowered;
}

function lowerInitialiser(context: Context, { node, entity, initialises }: Definition): VariableEntity[] {
  if (initialises) {
    const place = variablePlace(initialises.variable, context.span(node));
    for (const step of initialise(context, place, initialises.type, node)) context.evaluate(step, place.span);
    return [];
  }
  const operand = lowerExpression(context, node);
  entity.type.result = operand.type;
  context.evaluate(escaping(valueOf(context, operand)), operand.span);
  return [];
}

function lowerFunction(context: Context, { node, entity, isRetyped }: Definition, body: Node): VariableEntity[] {
  const { record, type } = entity;
  const self = record ? [addParameter(context, 'this', pointerTo({ kind: 'record', record, const: type.const }))] : [];
  const list = probe(context, () => readDeclarator(context, child(node, 'declarator'), VOID)).parameters;
  const parameters = isRetyped
    ? type.parameters.map((each) => addParameter(context, each.name ?? '(unnamed)', each.type))
    : declareParameters(context, list);
  context.resultType = type.result;
  if (record && entity.name === record.name)
    initialiseMembers(context, record, childOfType(node, 'field_initializer_list'), node);
  lowerStatement(context, body);
  entity.type.result = context.resultType.kind === 'auto' ? VOID : context.resultType;
  return [...self, ...parameters];
}

function addParameter(context: Context, name: string, type: CType): VariableEntity {
  const entity: VariableEntity = { kind: 'variable', variable: context.local(name, type), type };
  if (context.env.cpp && mayBeBuiltPointedAt(type)) entity.variable.addressable = true;
  context.scope.names.set(name, entity);
  return entity;
}

export function declareParameters(context: Context, list: Node | undefined): VariableEntity[] {
  return parameterNodes(list).map((node) => {
    if (node.type === 'identifier') return addParameter(context, node.text, C_INT);
    const { name, type } = readParameter(context, node);
    return addParameter(
      context,
      name ?? '(unnamed)',
      node.type.startsWith('variadic') ? unknownType('...', false) : type,
    );
  });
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

/**
 * A copy of a function whose `void *` parameters point to `target`, so that its casts back to that type lose nothing.
 * It is the function itself if the two could differ: in arithmetic on those parameters, or in a static variable.
 */
export function withTypedPointers(entity: FunctionEntity, target: CType): FunctionEntity {
  const { definition, type } = entity;
  const body = child(definition?.node, 'body');
  const isUntyped = ({ type: each }: Parameter): boolean => each.kind === 'pointer' && each.target.kind === 'void';
  if (!definition || !body || entity.template || !type.parameters.every(isUntyped)) return entity;
  const tokens = definition.unit.tokens.slice(body.first, body.last + 1).map(({ text }) => text);
  // As in `(const T *)a`, `static_cast<const T *>(a)` and `const T *p = a;`.
  const isOnlyConverted = (text: string, at: number): boolean =>
    !type.parameters.some(({ name }) => name === text) ||
    /^\* \) |^> \( \)$|^\w+ = [;,]$/.test(`${tokens[at - 2]} ${tokens[at - 1]} ${tokens[at + 1]}`);
  if (tokens.includes('static') || tokens.includes('auto') || !tokens.every(isOnlyConverted)) return entity;
  const id = `${entity.id}<${typeKey(target)}>`;
  const known = (definition.copies ??= new Map()).get(id);
  if (known) return known;
  const parameters = type.parameters.map((each) => ({ ...each, type: pointerTo({ ...target, const: true }) }));
  const copy: FunctionEntity = { ...entity, id, type: { ...type, parameters } };
  copy.definition = { ...definition, entity: copy, listed: false, lowered: undefined, isRetyped: true };
  definition.copies.set(id, copy);
  return copy;
}
