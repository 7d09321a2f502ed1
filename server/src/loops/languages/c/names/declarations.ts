import { integer, type Variable } from '../../../ir';
import { convertValue } from '../model/arithmetic';
import { probe, type Context } from '../model/context';
import { copyTraitsOf } from '../model/copies';
import {
  CONSTRUCTOR,
  DESTRUCTOR,
  type Entity,
  type FunctionEntity,
  LONG_CALL,
  overloadsOf,
  type RecordType,
  Scope,
  trackedName,
  type VariableEntity,
} from '../model/scope';
import {
  decayed,
  holdsPointer,
  irType,
  isUnseenClass,
  pointerTo,
  somePart,
  unknownType,
  type CType,
  type TypeOf,
} from '../model/types';
import { isLinkerAlias } from '../syntax/attributes';
import { ANONYMOUS } from '../syntax/clean';
import {
  child,
  childOfType,
  childrenIn,
  hasSpecifier,
  holdsStatements,
  namedChildren,
  type Node,
} from '../syntax/tree';
import { constantOf } from './constants';
import {
  declaredName,
  readDeclarator,
  readSpecifiers,
  readTypeDescriptor,
  readTypeName,
  withAttributes,
  type Declarator,
} from './declarators';
import { fileLocalId, functionId, isFileLocal, signatureOf, variableId } from './linkage';
import { resolveName, scopeOf, simpleName, USES_STANDARD } from './lookup';
import { addAnonymousMember, addField, declareMembersOf } from './records';
import { declareTemplate } from './templates';

/** Enters a declaration in the current scope. Declarations of local variables, which run code, are not for here. */
export function declare(context: Context, node: Node): void {
  const { names } = context.scope.home;
  switch (node.type) {
    case 'function_definition':
    case 'declaration':
    case 'field_declaration':
      return declareObjects(context, node);
    case 'friend_declaration':
      return namedChildren(node).forEach(
        (each) => each.type === 'function_definition' && declareFunction(context, each, { friend: true }),
      );
    case 'template_declaration':
      return declareTemplate(context, node);
    case 'expression_statement':
      // The grammar takes `void (*f)() = g<1>;` for an assignment.
      return noteTemplatesIn(context, child(node.children[0], 'right'));
    case 'type_definition': {
      const base = readSpecifiers(context, node);
      for (const each of childrenIn(node, 'declarator')) {
        const { name, type } = readDeclarator(context, each, base);
        if (name && !each.broken) names.set(name.text, { kind: 'type', type });
        if (name && type.kind === 'record' && type.record.name === 'struct') type.record.name = name.text;
      }
      return;
    }
    case 'alias_declaration':
      if (!node.broken)
        names.set(child(node, 'name')!.text, {
          kind: 'type',
          type: withAttributes(context, node, readTypeDescriptor(context, child(node, 'type')!)),
        });
      return;
    case 'using_declaration':
    case 'namespace_alias_definition':
      return declareUsing(context, node);
    case 'struct_specifier':
    case 'class_specifier':
    case 'union_specifier':
    case 'enum_specifier':
      readTypeName(context, node);
  }
}

function declareUsing(context: Context, node: Node): void {
  const target = namedChildren(node).at(-1);
  if (!target || node.broken) return;
  const { entity, name, standard } = resolveName(context, target);
  const scope = context.scope.home;
  const marker: Entity = { kind: 'namespace', scope: new Scope(undefined) };
  if (node.type === 'using_declaration' && childOfType(node, 'namespace')) {
    if (name === 'std') scope.names.set(USES_STANDARD, marker);
    if (entity?.kind === 'namespace') scope.inherited.push(entity.scope);
  } else if (standard && node.type === 'using_declaration') scope.names.set(USES_STANDARD + name, marker);
  else if (entity?.kind === 'functions') {
    scope.names.set(name, {
      kind: 'functions',
      overloads: [...new Set([...overloadsOf(scope.names.get(name)), ...entity.overloads])],
    });
  } else if (entity && name !== scope.record?.name) scope.names.set(child(node, 'name')?.text ?? name, entity);
}

function declareObjects(context: Context, node: Node): void {
  if (node.type === 'function_definition') return void declareFunction(context, node);
  const base = readSpecifiers(context, node);
  const declarators = childrenIn(node, 'declarator');
  const { record } = context.scope.home;
  if (record && declarators.length === 0 && base.kind === 'record' && !child(child(node, 'type'), 'name'))
    addAnonymousMember(record, base.record);
  for (const each of declarators) {
    const declarator = readDeclarator(context, each, base);
    const following = node.children.slice(node.children.indexOf(each) + 1).find((part) => part.named);
    if (following?.field === 'default_value') declarator.initialiser = following;
    if (following?.type === 'bitfield_clause') declarator.type = narrowedTo(context, declarator.type, following);
    if (!declarator.name) continue;
    if (declarator.initialiser && holdsStatements(declarator.initialiser))
      defineInitialiser(context, simpleName(declarator.name), declarator.initialiser);
    if (declarator.type.kind === 'function' && !passesValues(context, declarator))
      declareFunction(context, node, { declarator: each });
    else if (record && !hasSpecifier(node, 'static')) {
      const field = addField(
        record,
        declarator.name.text,
        declarator.type,
        following?.type === 'bitfield_clause',
        declarator.initialiser,
      );
      if (hasSpecifier(node, 'mutable')) field.mutable = true;
    } else
      declareStatic(
        context,
        node,
        declarator.type.kind === 'function' ? { ...declarator, type: declarator.type.result } : declarator,
      );
  }
}

/** A bit-field wraps at its width. One of unknown width or type holds values that cannot be followed. */
function narrowedTo(context: Context, type: CType, clause: Node): CType {
  const [written] = namedChildren(clause);
  const width = written && constantOf(context, written);
  if (type.kind === 'bool') return type;
  return type.kind === 'integer' && width && width > 0n && width <= type.bits
    ? { ...type, bits: Number(width) }
    : unknownType('a bit-field', false);
}

/** Whether `T x(n)`, which the grammar takes for a function, constructs a variable. */
export function passesValues(context: Context, { parameters }: Declarator): boolean {
  const first = child(namedChildren(parameters)[0], 'type');
  if (!first || !context.env.cpp || !/identifier$/.test(first.type)) return false;
  const kind = resolveName(context, first).entity?.kind;
  if (kind === undefined) return context.id !== '';
  return kind === 'variable' || kind === 'constant' || kind === 'field' || kind === 'functions';
}

/** The constant that a `const` integer stands for, if its initialiser is one. */
export function constantEntity(context: Context, { type, initialiser }: Declarator): Entity | undefined {
  const isWhole = type.kind === 'integer' || type.kind === 'bool';
  if (!type.const || type.volatile || !initialiser || !isWhole) return undefined;
  const written = /_list$/.test(initialiser.type) ? namedChildren(initialiser)[0] : initialiser;
  const value = written && constantOf(context, written);
  const stored =
    value === undefined ? undefined : convertValue(integer(value), { kind: 'integer', bits: 128, signed: true }, type);
  return stored?.kind === 'integer' ? { kind: 'constant', value: stored.value, type } : undefined;
}

/** Settles `auto`, and the extent of an array that its initialiser counts. */
export function completed(type: CType, initialiser: Node | undefined, typeOfValue: () => CType): CType {
  if (type.kind === 'auto')
    return { ...(initialiser ? decayed(typeOfValue()) : unknownType('auto', false)), const: type.const };
  if (type.kind === 'reference' && type.target.kind === 'auto') {
    const target = typeOfValue();
    return { ...type, target: type.target.const ? { ...target, const: true } : target };
  }
  if (type.kind === 'pointer' && type.target.kind === 'auto') {
    const value = decayed(typeOfValue());
    return { ...(value.kind === 'pointer' ? value : pointerTo(unknownType('auto', false))), restrict: type.restrict };
  }
  if (type.kind !== 'array' || type.extent || initialiser?.type !== 'initializer_list') return type;
  const elements = namedChildren(initialiser);
  const isFlat = irType(type.element).kind !== 'aggregate';
  const countable = elements.every(
    (each) => each.type === 'initializer_list' || (isFlat && each.type !== 'initializer_pair'),
  );
  return countable ? { ...type, extent: integer(elements.length) } : type;
}

function typeOfInitialiser(context: Context, initialiser: Node | undefined): CType {
  if (!initialiser) return unknownType('auto', false);
  const definition = context.lowered.definitions.find(({ node }) => node === initialiser);
  return definition
    ? context.env.lowering.resultTypeOf(context.env, definition.entity)
    : probe(context, () => context.env.lowering.expression(context, initialiser)).type;
}

/** An initialiser outside functions is read as a function: one that sets the pointer, or that returns a lambda. */
function defineInitialiser(context: Context, name: string, node: Node, initialises?: VariableEntity): void {
  const { scope, unit } = context;
  const listed = context.listed && !initialises;
  const type: TypeOf<'function'> = { kind: 'function', result: { kind: 'auto' }, parameters: [], variadic: false };
  const entity: FunctionEntity = {
    id: fileLocalId(context.env.path, `${scope.prefix}${name}=`),
    signature: '',
    name,
    type,
    scope,
    virtual: false,
    internal: false,
    defaulted: false,
  };
  entity.definition = { node, unit, scope, entity, listed, initialises };
  context.lowered.definitions.push(entity.definition);
}

/** A variable that lives as long as the program. */
export function declareStatic(
  context: Context,
  node: Node,
  written: Declarator,
  id?: string,
): VariableEntity | undefined {
  const { name: nameNode, initialiser } = written;
  if (!nameNode) return undefined;
  const type = completed(written.type, initialiser, () => typeOfInitialiser(context, initialiser));
  const name = simpleName(nameNode);
  const scope = ownerOf(context, nameNode) ?? context.scope.home;
  const folded = constantEntity(context, { type, initialiser });
  const known = scope.names.get(name);
  if (folded || known?.kind === 'constant') return void scope.names.set(name, folded ?? known!);
  const variable: Variable =
    known?.kind === 'variable'
      ? known.variable
      : {
          id: id ?? variableId(context, node, scope, name, type),
          name,
          type: irType(type),
          storage: 'static',
          ...copyTraitsOf(type),
        };
  if (type.const && !type.volatile && type.kind !== 'record') variable.constant = true;
  if (type.restrict) variable.restrict = true;
  if (isFileLocal(context, variable.id) || (context.id && !context.env.cpp && hasSpecifier(node, 'static')))
    variable.internal = true;
  noteTemplatesIn(context, initialiser);
  if (hasSpecifier(node, 'thread_local')) variable.threadPrivate = true;
  const keepsExtent = known?.kind === 'variable' && type.kind === 'array' && !type.extent;
  const entity: VariableEntity = keepsExtent ? known : { kind: 'variable', variable, type };
  if (isLinkerAlias(context, node) || (known?.kind === 'variable' && known.isLinkerAlias)) entity.isLinkerAlias = true;
  scope.names.set(name, entity);
  if (name.startsWith(ANONYMOUS)) declareMembersOf(context, entity);
  if (!startsWithPointer(context, type, initialiser)) return entity;
  const isPlain = !context.id && scope === context.scope && scope === scope.namespace && type.kind === 'pointer';
  if (isPlain && initialiser && !holdsStatements(initialiser)) defineInitialiser(context, name, initialiser, entity);
  else context.loseTrackOf(name);
  return entity;
}

/** Nothing lowers an initialiser outside functions, but the templates that it uses are judged with its types. */
function noteTemplatesIn(context: Context, initialiser: Node | undefined): void {
  if (!context.env.cpp || !context.listed || context.id || !initialiser) return;
  for (const item of itemsOf(initialiser).filter(mayUseTemplate))
    probe(context, () => context.env.lowering.expression(context, item));
}

const itemsOf = (node: Node): Node[] =>
  /^(?:initializer_list|initializer_pair|argument_list)$/.test(node.type)
    ? namedChildren(node).flatMap(itemsOf)
    : [node];

const mayUseTemplate = ({ type, children }: Node): boolean =>
  type === 'call_expression' || type === 'template_function' || children.some(mayUseTemplate);

/** Whether a static variable may hold a pointer that is not null before any routine has run. */
function startsWithPointer(context: Context, type: CType, initialiser: Node | undefined): boolean {
  const isZero = (node: Node): boolean =>
    node.type === 'initializer_list'
      ? namedChildren(node).every(isZero)
      : /^(?:0|nullptr)$/.test(node.text) && node.first === node.last;
  const setsItself = (part: CType): boolean =>
    part.kind === 'record' &&
    (part.record.scope.names.has(CONSTRUCTOR) ||
      part.record.fields.some((field) => field.initialiser && !isZero(field.initialiser)));
  if (!holdsPointer(type)) return false;
  return (
    (initialiser !== undefined && !isZero(initialiser)) ||
    (context.env.cpp && somePart(type, (part) => isUnseenClass(part) || setsItself(part)))
  );
}

/** The class or namespace that a qualified name is declared in. */
export function ownerOf(context: Context, name: Node | undefined): Scope | undefined {
  if (name?.type !== 'qualified_identifier') return undefined;
  const { qualifier } = resolveName(context, name);
  return scopeOf(qualifier?.entity) ?? unknownClass(context, qualifier?.name ?? '');
}

/** Stands for the class of a member whose header is missing. */
function unknownClass(context: Context, name: string): Scope {
  const scope = new Scope(context.scope, `${name}::`);
  scope.record = { id: name, name, scope, fields: [], bases: [], isUnion: false, complete: false };
  return scope;
}

interface FunctionOptions {
  declarator?: Node;
  friend?: boolean;
  template?: FunctionEntity['template'];
  /** For an instance of this function template, which no scope holds. */
  instance?: { of: FunctionEntity; key: string };
}

export function declareFunction(
  context: Context,
  node: Node,
  options: FunctionOptions = {},
): FunctionEntity | undefined {
  const written = options.declarator ?? child(node, 'declarator');
  const nameNode = declaredName(written);
  if (!nameNode) return undefined;
  const qualifier = ownerOf(context, nameNode);
  let home = qualifier ?? context.scope.home;
  while (home.parent && ((options.friend && home.record) || (!home.record && context.id))) home = home.parent.home;
  // A template's scope already lies inside the owner's.
  const scope = qualifier && context.scope.home !== qualifier && !context.scope.transparent ? qualifier : context.scope;
  const base = readSpecifiers(context, node);
  const { type } = context.within(scope, () => readDeclarator(context, written, base));
  if (type.kind !== 'function') return undefined;

  const isConstructor = context.env.cpp && !child(node, 'type') && simpleName(nameNode) === home.record?.name;
  const name = isConstructor ? CONSTRUCTOR : simpleName(nameNode);
  const isStatic = hasSpecifier(node, 'static');
  const signature = context.env.cpp ? overloadSignature(type, name, options) : '';
  const id = functionId(context, node, home, name, signature);
  const fresh: FunctionEntity = {
    id,
    signature,
    name: isConstructor ? simpleName(nameNode) : name === DESTRUCTOR ? `~${home.record?.name}` : name,
    type,
    scope,
    record: isStatic ? undefined : home.record,
    virtual:
      hasSpecifier(node, 'virtual') ||
      overloadsOf(home.member(name)).some((each) => each.virtual) ||
      (!isConstructor && home.record !== undefined && hasUnseenBase(home.record)),
    internal: !home.record && (isStatic || isFileLocal(context, home.prefix)),
    defaulted:
      node.children.some((each) => /^(?:default|delete)_method_clause$/.test(each.type)) ||
      (node.type === 'declaration' && /^(?:default|delete)$/.test(context.unit.tokens[node.last - 1]?.text)),
    barred:
      node.children.some((each) => each.type === 'delete_method_clause') ||
      (node.type === 'declaration' && context.unit.tokens[node.last - 1]?.text === 'delete'),
    template: options.template,
  };
  const isDefinition =
    node.type === 'function_definition' && !fresh.defaulted && !childOfType(node, 'pure_virtual_clause');
  const { instance } = options;
  const entity = instance
    ? { ...fresh, id: `${instance.of.id}<${instance.key}>`, record: instance.of.record }
    : register(home, name, fresh, isDefinition);
  // These are also called where nothing names them.
  const overridesUnseen = home.record !== undefined && hasUnseenBase(home.record);
  if (overridesUnseen || (/^(?:operator\b|\()/.test(name) && trackedName(fresh) !== LONG_CALL))
    context.loseTrackOf(trackedName(fresh));
  const hasBody = isDefinition || (!fresh.defaulted && context.unit.tokens[node.last - 1]?.text !== '0');
  if ((entity.virtual || name === DESTRUCTOR) && hasBody && !scope.isPattern) context.env.overriders.add(entity);
  if (name.startsWith('operator') && entity === fresh) {
    const { declaredOperators } = context.env;
    declaredOperators.set(name, [...(declaredOperators.get(name) ?? []), entity]);
  }
  if (isDefinition) {
    const isOwn = context.listed && context.unit.tokens[node.first]?.via !== 'include';
    entity.definition = { node, unit: context.unit, scope, entity, listed: isOwn };
    context.lowered.definitions.push(entity.definition);
    if (isOwn && name.startsWith('operator')) context.env.overloadedOperators.add(name);
  }
  return entity;
}

/** Any member of such a class may override a virtual one, whether or not it says so. */
const hasUnseenBase = ({ bases }: RecordType): boolean =>
  bases.some((base) => (base.kind === 'record' ? hasUnseenBase(base.record) : base.kind === 'unknown'));

function overloadSignature(type: TypeOf<'function'>, name: string, { template }: FunctionOptions): string {
  return (
    (template ? `<${template.parameters.length}>` : '') +
    signatureOf(type) +
    (name.startsWith('(') ? signatureOf(type.result) : '')
  );
}

/** Merges a declaration with the earlier ones of the same function. */
function register(home: Scope, name: string, fresh: FunctionEntity, isDefinition: boolean): FunctionEntity {
  const overloads = overloadsOf(home.names.get(name));
  const known = overloads.find(({ signature, id }) => signature === fresh.signature || id === fresh.id);
  if (!known || (known.definition && isDefinition)) {
    // Two definitions that look alike differ in something unread, so calls to them are ambiguous.
    if (known) fresh.id += `#${overloads.length}`;
    if (known && !known.definition?.lowered && !known.id.endsWith('#0')) known.id += '#0';
    home.names.set(name, { kind: 'functions', overloads: [...overloads, fresh] });
    return fresh;
  }
  if (isDefinition) {
    const parameters = fresh.type.parameters.map((each, at) => ({
      ...each,
      fallback: known.type.parameters[at]?.fallback ?? each.fallback,
    }));
    known.type = { ...fresh.type, parameters };
    known.template = fresh.template;
  }
  known.defaulted ||= fresh.defaulted;
  return known;
}
