import { spell } from '../../preprocessor/tokens';
import { Context } from '../model/context';
import type { Operand } from '../model/operands';
import {
  overloadsOf,
  Scope,
  type Entity,
  type FunctionEntity,
  type RecordType,
  type Source,
  type Specialisation,
  type TemplateParameter,
  type TypeTemplate,
} from '../model/scope';
import { C_INT, type CType, INERT, irType, isTemplateParameter, isUnseenClass, unknownType } from '../model/types';
import { child, childOfType, lastPart, namedChildren, type Node } from '../syntax/tree';
import { constantOf } from './constants';
import { declare, declareFunction, ownerOf } from './declarations';
import { declaredName, readDeclarator, readSpecifiers, readTypeDescriptor } from './declarators';
import { deduceFromArguments, deduceFromCall, isUnknown } from './deduction';
import { fileLocalId, signatureOf } from './linkage';
import { resolveName, scopeOf, simpleName } from './lookup';
import { newRecord, readMembers } from './records';

/** Past these, a class template's instance is an unknown type, and a call of a function template is opaque. */
const MAX_DEPTH = 12;
const MAX_INSTANCES = 5000;

const subjectOf = (template: Node): Node | undefined =>
  namedChildren(template).findLast((each) => each.field !== 'parameters' && each.type !== 'requires_clause');

function symbolicConstant(id: string, name: string, type: CType): Entity {
  return {
    kind: 'variable',
    type,
    variable: { id, name, type: irType(type), storage: 'static', constant: true, addressable: false },
  };
}

/** What stands for the parameters of templates as they are written. */
const PARAMETERS = new WeakSet<Entity>();

function readParameters(context: Context, template: Node): TemplateParameter[] {
  const parameters = namedChildren(child(template, 'parameters')).map((node) => {
    const pack = node.type.startsWith('variadic');
    if (/type_parameter|template_template/.test(node.type)) {
      const name = childOfType(node, 'type_identifier')?.text ?? '';
      const generic: Entity = { kind: 'type', type: { kind: 'unknown', name, plain: !pack, parameter: true } };
      return { name, pack, generic, fallback: child(node, 'default_type') };
    }
    const { name, type } = readDeclarator(context, child(node, 'declarator'), readSpecifiers(context, node));
    const text = name?.text ?? '';
    const generic = symbolicConstant(`template ${text}`, text, type.kind === 'auto' ? C_INT : type);
    return { name: text, pack, generic, fallback: child(node, 'default_value') };
  });
  for (const { generic } of parameters) PARAMETERS.add(generic);
  return parameters;
}

function bind(parent: Scope, parameters: TemplateParameter[], values: Entity[]): Scope {
  const scope = new Scope(parent, parent.prefix, true);
  parameters.forEach(({ name, generic }, at) => scope.names.set(name, values[at] ?? generic));
  scope.bindsUnknown = [...scope.names.values()].some(isUnknown);
  scope.bindsParameter = [...scope.names.values()].some((value) => PARAMETERS.has(value));
  return scope;
}

/** A template is read once as it is written, which is what its loops' verdicts are about, and again for each use. */
export function declareTemplate(context: Context, node: Node): void {
  const subject = subjectOf(node);
  if (!subject) return;
  const parameters = readParameters(context, node);
  const source: Source = { node: subject, unit: context.unit, scope: context.scope };
  if (subject.type.endsWith('_specifier') || subject.type === 'alias_declaration')
    return declareTypeTemplate(context, source, parameters);

  let innermost = subject;
  while (/^(?:template|friend)_declaration$/.test(innermost.type) && subjectOf(innermost))
    innermost = subjectOf(innermost)!;
  const name = declaredName(child(innermost, 'declarator'));
  const owner = name && classTemplateIn(context, name);
  if (owner && !context.scope.transparent) return addLaterMember(context, owner, { ...source, node });
  if (!context.scope.transparent) source.scope = ownerOf(context, name) ?? context.scope;
  context.within(bind(source.scope, parameters, []), () => {
    if (subject.type === 'template_declaration') return declare(context, subject);
    const isSpecialisation = parameters.length === 0 || (name && lastPart(name).type === 'template_function');
    if (isSpecialisation && name) {
      for (const { template } of overloadsOf(context.scope.lookup(simpleName(name))))
        if (template) template.specialised = true;
    }
    const template = {
      parameters,
      source: { ...source, node: innermost },
      instances: new Map(),
      specialised: isSpecialisation,
    };
    declareFunction(context, innermost, { template, friend: subject.type === 'friend_declaration' });
  });
}

/** The `V` of `V<T>::f`. */
function classTemplateIn(context: Context, name: Node): TypeTemplate | undefined {
  let scope: Scope | undefined;
  for (let part: Node | undefined = name; part?.type === 'qualified_identifier'; part = child(part, 'name')) {
    const qualifier = child(part, 'scope');
    const entity: Entity | undefined =
      qualifier && (scope ? scope.member(simpleName(qualifier)) : context.scope.lookup(simpleName(qualifier)));
    if (entity?.kind === 'template') return entity;
    scope = entity?.kind === 'namespace' ? entity.scope : undefined;
  }
  return undefined;
}

function resolveTemplate(context: Context, name: Node): Entity | undefined {
  const owner = child(name, 'scope') && scopeOf(resolveName(context, child(name, 'scope')!).entity);
  return owner?.member(simpleName(name));
}

function declareTypeTemplate(context: Context, source: Source, parameters: TemplateParameter[]): void {
  const nameNode = child(source.node, 'name');
  if (!nameNode) return;
  const name = simpleName(nameNode);
  const { names } = context.scope.home;
  const known = context.scope.lookup(name);
  if (nameNode.type !== 'type_identifier') {
    const primary = nameNode.type === 'template_type' ? known : resolveTemplate(context, nameNode);
    const pattern = child(lastPart(nameNode), 'arguments');
    if (primary?.kind === 'template') primary.specialisations.push({ ...source, parameters, pattern });
    const id = `${source.scope.prefix}${spell(context.unit.tokens.slice(nameNode.first, nameNode.last + 1))}`;
    const record = newRecord(bind(source.scope, parameters, []), name, fileLocalId(context.env.path, id));
    if (child(source.node, 'body')) readMembers(context, source.node, record);
    return;
  }
  if (known?.kind === 'template' && names.get(name) === known) {
    if (!child(source.node, 'body')) return;
    parameters.forEach((each, at) => (each.fallback ??= known.parameters[at]?.fallback));
  }
  const template: TypeTemplate = {
    ...source,
    kind: 'template',
    name,
    parameters,
    instances: new Map(),
    laterMembers: [],
    specialisations: known?.kind === 'template' ? known.specialisations : [],
    hasSpecialMember: false,
  };
  names.set(name, template);
  if (child(source.node, 'body'))
    instantiateClass(
      context,
      template,
      parameters.map(({ generic }) => generic),
    );
}

function addLaterMember(context: Context, template: TypeTemplate, member: Source): void {
  const isSpecialisation = namedChildren(child(member.node, 'parameters')).length === 0;
  if (isSpecialisation) template.hasSpecialMember = true;
  else template.laterMembers.push(member);
  [...template.instances.values()].forEach((type, at) => {
    // The first instance is the template as it is written.
    if (type.kind === 'record' && type.record.instanceOf?.isPrimary && (at === 0 || !isSpecialisation))
      declareLaterMember(at === 0 ? context : contextFor(context, member), member, type.record);
  });
}

function declareLaterMember(context: Context, { node }: Source, record: RecordType): void {
  const scope = bind(record.scope, readParameters(context, node), record.instanceOf!.arguments);
  context.within(scope, () => declare(context, subjectOf(node)!));
}

const contextFor = (context: Context, { unit, scope }: Source): Context => new Context(context.env, unit, scope, false);

function keyOf(values: Entity[]): string {
  const key = (value: Entity): string => {
    // In `struct D : Base<D>`, the class is not the parameter that has its name.
    if (value.kind === 'type' && isTemplateParameter(value.type)) return `?${signatureOf(value.type)}`;
    if (value.kind === 'type') return (value.type.const ? 'const ' : '') + signatureOf(value.type);
    return value.kind === 'constant' ? `${value.value}` : value.kind === 'variable' ? value.variable.id : '?';
  };
  return values.map(key).join();
}

export const templateArguments = (context: Context, list: Node | undefined): Entity[] =>
  namedChildren(list).map((node) => templateArgument(context, node));

function templateArgument(context: Context, node: Node): Entity {
  // The grammar takes any lone name for a type.
  const name = node.type === 'type_descriptor' && node.children.length === 1 ? node.children[0] : node;
  const entity = name.type.endsWith('identifier') ? resolveName(context, name).entity : undefined;
  if (
    entity?.kind === 'constant' ||
    entity?.kind === 'type' ||
    (entity?.kind === 'variable' && entity.variable.constant)
  )
    return entity;
  if (node.type === 'type_descriptor') return { kind: 'type', type: readTypeDescriptor(context, node) };
  if (/type|specifier/.test(node.type))
    return { kind: 'type', type: readSpecifiers(context, { ...node, children: [{ ...node, field: 'type' }] }) };
  const value = constantOf(context, node);
  if (value !== undefined) return { kind: 'constant', value, type: C_INT };
  return symbolicConstant(
    `template argument ${context.id} ${context.quote(node)} ${node.first}`,
    context.quote(node).slice(1, -1),
    C_INT,
  );
}

/** Fills in the default arguments, and gives constants their parameters' types. */
function withDefaults(
  context: Context,
  source: Source,
  parameters: TemplateParameter[],
  given: (Entity | undefined)[],
): Entity[] {
  const values: Entity[] = [];
  parameters.forEach(({ name, fallback, generic }, at) => {
    const scope = bind(source.scope, parameters, values);
    let value =
      given[at] ?? (fallback && context.borrow(scope, { start: 0, end: 0 }, () => templateArgument(context, fallback)));
    if (generic.kind === 'variable' && value?.kind === 'constant') value = { ...value, type: generic.type };
    else if (generic.kind === 'variable' && value?.kind !== 'variable') {
      const id = fileLocalId(context.env.path, `template argument ${context.env.instantiation.count++}`);
      value = symbolicConstant(id, name, generic.type);
    }
    values.push(value ?? { kind: 'type', type: unknownType(name, false) });
  });
  return values;
}

function withinLimits<T>(context: Context, instantiate: () => T): T | undefined {
  const { instantiation } = context.env;
  if (instantiation.depth >= MAX_DEPTH || instantiation.count++ >= MAX_INSTANCES) return undefined;
  instantiation.depth++;
  const result = instantiate();
  instantiation.depth--;
  return result;
}

export function instantiateType(context: Context, template: TypeTemplate, given: Entity[]): CType {
  const { node, parameters } = template;
  const unknown = unknownType(template.name, false);
  const isAlias = node.type === 'alias_declaration';
  if (parameters.some(({ pack }) => pack)) return unknown;
  const known = template.instances.get(keyOf(given));
  if (known && (!template.hasSpecialMember || known === template.instances.values().next().value)) return known;
  if (template.hasSpecialMember) return unknown;
  const instantiate = (): CType | undefined => {
    const values = withDefaults(context, template, parameters, given);
    const reader = contextFor(context, template);
    if (isAlias)
      return reader.within(bind(template.scope, parameters, values), () =>
        readTypeDescriptor(reader, child(node, 'type')!),
      );
    const made = template.instances.get(keyOf(values));
    if (made) return made;
    const special = specialisationFor(reader, template, values);
    if (special === 'unsure' || !child((special?.source ?? template).node, 'body')) return undefined;
    return instantiateClass(special ? contextFor(context, special.source) : reader, template, values, special);
  };
  const type = withinLimits(context, instantiate);
  // One that is not complete yet may be so later.
  if (type) template.instances.set(keyOf(given), type);
  return type ?? unknown;
}

interface Match {
  source: Specialisation;
  /** Binds the specialisation's own parameters. */
  scope: Scope;
}

/** The specialisation that these arguments choose, if any. Two that match are not ranked, unless one is complete. */
function specialisationFor(context: Context, template: TypeTemplate, values: Entity[]): Match | 'unsure' | undefined {
  if (template.specialisations.length === 0) return undefined;
  if (values.some(isUnknown)) return 'unsure';
  const matches: Match[] = [];
  let isUnsure = false;
  for (const source of template.specialisations) {
    const { parameters, pattern } = source;
    const reader = contextFor(context, source);
    const argumentsIn = (scope: Scope): Entity[] =>
      withDefaults(
        reader,
        template,
        template.parameters,
        reader.within(scope, () => templateArguments(reader, pattern)),
      );
    const patterns = argumentsIn(bind(source.scope, parameters, []));
    const deduced = deduceFromArguments(patterns, values);
    const isOpaque = (each: Entity): boolean => each.kind === 'type' && isUnseenClass(each.type);
    isUnsure ||= patterns.some(isOpaque) || parameters.some(({ pack }) => pack);
    if (parameters.some(({ name }) => !deduced.has(name))) continue;
    const scope = bind(
      source.scope,
      parameters,
      parameters.map(({ name }) => deduced.get(name)!),
    );
    const written = argumentsIn(scope);
    isUnsure ||= written.some(isUnknown);
    if (keyOf(written) !== keyOf(values)) continue;
    if (parameters.length === 0) return { source, scope };
    matches.push({ source, scope });
  }
  return isUnsure || matches.length > 1 ? 'unsure' : matches[0];
}

function instantiateClass(context: Context, template: TypeTemplate, values: Entity[], special?: Match): CType {
  const key = keyOf(values);
  const scope = special?.scope ?? bind(template.scope, template.parameters, values);
  const record = newRecord(scope, template.name, `${template.scope.prefix}${template.name}<${key}>`);
  record.instanceOf = { template, arguments: values, isPrimary: !special };
  const type: CType = { kind: 'record', record };
  template.instances.set(key, type);
  context.within(scope, () => readMembers(context, (special?.source ?? template).node, record));
  for (const member of special ? [] : template.laterMembers)
    declareLaterMember(contextFor(context, member), member, record);
  return type;
}

/** The instance of a function template that these arguments call, if it can be made. */
export function instantiateFunction(
  context: Context,
  entity: FunctionEntity,
  explicit: Entity[],
  operands: Operand[],
): FunctionEntity | undefined {
  const { parameters, source, instances, specialised } = entity.template!;
  if (parameters.length === 0) return undefined;
  const deduced = deduceFromCall(entity.type.parameters, operands);
  const given = parameters.map(({ name, pack }, at): Entity | undefined =>
    pack ? { kind: 'type', type: INERT } : (explicit[at] ?? deduced.get(name)),
  );
  const key = given.map((value) => (value ? keyOf([value]) : '')).join();
  if (!instances.has(key)) {
    const instantiate = (): FunctionEntity | undefined => {
      const scope = bind(source.scope, parameters, withDefaults(context, source, parameters, given));
      const instance = declareFunction(contextFor(context, { ...source, scope }), source.node, {
        instance: { of: entity, key },
      });
      instance?.type.parameters.forEach((each, at) => (each.fallback ??= entity.type.parameters[at]?.fallback));
      return instance;
    };
    instances.set(key, withinLimits(context, instantiate));
  }
  const instance = instances.get(key);
  if (!specialised && !parameters.some(({ pack }) => pack)) return instance;
  // A call may run something else, so it is not followed. The template's loops are still judged with these types.
  if (instance) context.lowered.callees.add(instance);
  return undefined;
}
