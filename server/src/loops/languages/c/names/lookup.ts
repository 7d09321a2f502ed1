import type { Context } from '../model/context';
import { CONVERSION, DESTRUCTOR, type Entity, type Resolved, type Scope } from '../model/scope';
import { child, namedChildren, type Node } from '../syntax/tree';
import { libraryMemberType, libraryType } from './library-types';
import { instantiateType, templateArguments } from './templates';

/** Entered in a scope by `using namespace std`. */
export const USES_STANDARD = 'using std ';

const TEMPLATE_USES = new Set(['template_type', 'template_function', 'template_method']);

/** The last part of a name, as a scope holds it. */
export function simpleName(node: Node): string {
  if (node.type === 'destructor_name') return DESTRUCTOR;
  if (node.type === 'operator_cast') return CONVERSION;
  const inner = child(node, 'name') ?? (node.type.startsWith('dependent_') ? namedChildren(node)[0] : undefined);
  return inner ? simpleName(inner) : node.text;
}

export function scopeOf(entity: Entity | undefined): Scope | undefined {
  if (entity?.kind === 'namespace') return entity.scope;
  return entity?.kind === 'type' && entity.type.kind === 'record' ? entity.type.record.scope : undefined;
}

export function resolveName(context: Context, node: Node, qualifier?: Resolved): Resolved {
  if (node.type === 'qualified_identifier' || node.type === 'nested_namespace_specifier') {
    const parts = namedChildren(node);
    const last = parts[parts.length - 1];
    return resolveName(context, last, parts.length > 1 ? resolveName(context, parts[0], qualifier) : rootOf(context));
  }
  if (node.type.startsWith('dependent_')) return resolveName(context, namedChildren(node)[0], qualifier);
  const name = simpleName(node);
  const resolved: Resolved = { name, qualifier, entity: find(context, name, qualifier), standard: false };
  if (TEMPLATE_USES.has(node.type)) resolved.arguments = child(node, 'arguments');
  if (resolved.entity) return resolved.arguments ? instantiated(context, resolved) : resolved;

  const { scope } = context;
  resolved.standard = qualifier
    ? qualifier.name === 'std' || qualifier.standard
    : context.env.cpp && (scope.lookup(USES_STANDARD) ?? scope.lookup(USES_STANDARD + name)) !== undefined;
  if (resolved.standard || !qualifier?.name) {
    // `std::decay<T>::type` is `std::decay_t<T>`.
    const named = name === 'type' && qualifier?.arguments ? { ...qualifier, name: `${qualifier.name}_t` } : resolved;
    const type = libraryType(named, () => templateArguments(context, named.arguments));
    if (type) resolved.entity = { kind: 'type', type };
  }
  if (resolved.standard && resolved.arguments && !resolved.entity) {
    const template = context.env.library.written(context.env, name);
    if (template?.kind === 'template') return instantiated(context, { ...resolved, entity: template });
  }
  return resolved;
}

/** The qualifier of `::name`. */
const rootOf = (context: Context): Resolved => ({
  name: '',
  entity: { kind: 'namespace', scope: context.env.global },
  standard: false,
});

function find(context: Context, name: string, qualifier: Resolved | undefined): Entity | undefined {
  if (!qualifier) return context.scope.lookup(name);
  const scope = scopeOf(qualifier.entity);
  if (scope) return scope.member(name);
  const enumerator = find(context, `${qualifier.name}::${name}`, qualifier.qualifier);
  const type = qualifier.entity?.kind === 'type' ? libraryMemberType(qualifier.entity.type, name) : undefined;
  return enumerator ?? (type && { kind: 'type', type });
}

function instantiated(context: Context, resolved: Resolved): Resolved {
  const { entity } = resolved;
  // Inside a class template its name means the class, but with arguments the template.
  const own =
    entity?.kind === 'type' && entity.type.kind === 'record' ? entity.type.record.instanceOf?.template : undefined;
  const template = entity?.kind === 'template' ? entity : own;
  if (!template) return resolved;
  const type = instantiateType(context, template, templateArguments(context, resolved.arguments));
  if (type.kind === 'record') context.lowered.classes.add(type.record);
  return { ...resolved, entity: { kind: 'type', type } };
}

export const fullName = ({ qualifier, name }: Resolved): string =>
  qualifier?.name ? `${fullName(qualifier)}::${name}` : name;
