import type { Context } from '../model/context';
import {
  CONSTRUCTOR,
  overloadsOf,
  Scope,
  type Entity,
  type Field,
  type FunctionEntity,
  type RecordType,
  type VariableEntity,
} from '../model/scope';
import { C_INT, irType, LONG, unknownType, type CType } from '../model/types';
import { child, childOfType, namedChildren, type Node } from '../syntax/tree';
import { constantOf } from './constants';
import { declare } from './declarations';
import { readTypeName } from './declarators';
import { fileLocalId } from './linkage';
import { resolveName, scopeOf, simpleName } from './lookup';
import { hasAttribute } from '../syntax/attributes';

export function newRecord(parent: Scope, name: string, id: string): RecordType {
  const scope = new Scope(parent, `${id}::`);
  return (scope.record = { id, name, scope, fields: [], bases: [], isUnion: false, complete: false });
}

/** The type of a `struct`, `class` or `union` specifier, which may define it. */
export function readRecord(context: Context, node: Node): CType {
  const { cpp, global } = context.env;
  const nameNode = child(node, 'name');
  const body = child(node, 'body');
  const name = nameNode && simpleName(nameNode);
  if (nameNode && nameNode.type !== 'type_identifier' && !body) return readTypeName(context, nameNode);
  const key = cpp ? `${name}` : `struct ${name}`;
  const owner =
    nameNode?.type === 'qualified_identifier' ? scopeOf(resolveName(context, nameNode).qualifier?.entity) : undefined;
  let home = owner ?? context.scope.home;
  while (home.record && (!cpp || !body) && home.parent) home = home.parent.home;

  const known =
    name === undefined
      ? undefined
      : body
        ? ((owner ?? context.scope.home).names.get(key) ?? home.names.get(key))
        : context.scope.lookup(key);
  if (!body && known?.kind === 'type') return known.type;
  const declared = known?.kind === 'type' && known.type.kind === 'record' ? known.type.record : undefined;
  const id = name === undefined ? `${context.scope.prefix}(${firstDeclared(context, node)})` : home.prefix + name;
  const record = declared ?? newRecord(owner ?? context.scope, name ?? node.text, id);
  const type: CType = { kind: 'record', record };
  // In C++ a function may hide a class of the same name, as `stat` does.
  if (name !== undefined && (body || !known)) (body || cpp ? home : global).names.set(key, { kind: 'type', type });
  if (body && !record.complete) readMembers(context, node, record);
  return type;
}

/** Stands for the name of a class that has none: the `Point` of `typedef struct { … } Point`. */
function firstDeclared({ unit, readsOwnTokens }: Context, { first, last }: Node): string {
  const next = readsOwnTokens ? unit.tokens.slice(last + 1, last + 4).find(({ text }) => text !== '*') : undefined;
  return next?.kind === 'name' ? next.text : `${unit.outline.length}.${first}`;
}

export function readMembers(context: Context, node: Node, record: RecordType): void {
  record.isUnion = node.type === 'union_specifier';
  for (const base of namedChildren(childOfType(node, 'base_class_clause'))) {
    if (base.type === 'access_specifier') continue;
    const type = readTypeName(context, base);
    // Only a finished class can be a base, so no class is its own.
    if (type.kind === 'record' && type.record.complete) record.scope.inherited.push(type.record.scope);
    record.bases.push(type.kind === 'record' && !type.record.complete ? unknownType(type.record.name, false) : type);
  }
  if (context.env.cpp && child(node, 'name'))
    record.scope.names.set(record.name, { kind: 'type', type: { kind: 'record', record } });
  const body = child(node, 'body')!;
  context.within(record.scope, () => {
    const constructors = (): FunctionEntity[] => overloadsOf(record.scope.names.get(CONSTRUCTOR));
    let isPrivate = node.type === 'class_specifier';
    for (const member of namedChildren(body)) {
      if (member.type === 'access_specifier') isPrivate = context.unit.tokens[member.first].text === 'private';
      const known = constructors().length;
      declare(context, member);
      if (isPrivate) for (const added of constructors().slice(known)) added.barred = true;
    }
    context.env.lowering.markThreadPrivate(context, body);
  });
  if (hasAttribute(context, { ...node, last: node.last + 1 }, 'may_alias'))
    for (const field of record.fields) field.type = mayAlias(field.type);
  record.complete = true;
}

const mayAlias = (type: CType): CType =>
  type.kind === 'array' ? { ...type, element: mayAlias(type.element) } : { ...type, mayAlias: true };

export function addField(
  record: RecordType,
  name: string,
  type: CType,
  isBitField: boolean,
  initialiser?: Node,
): Field {
  // A field that hides one of a base class is other storage.
  const stored = record.scope.member(name)?.kind === 'field' ? `${record.name}::${name}` : name;
  const path = [{ name: stored, union: record.isUnion || isBitField }];
  const field: Field = { kind: 'field', name, type: finished(type), path, owner: record, initialiser };
  record.fields.push(field);
  record.scope.names.set(name, field);
  return field;
}

/** A member whose class is out of view, or is the one being defined, has no parts to walk. */
function finished(type: CType): CType {
  if (type.kind === 'array') return { ...type, element: finished(type.element) };
  return type.kind === 'record' && !type.record.complete ? unknownType(type.record.name, true) : type;
}

/** The members of an unnamed struct or union count as members of the record around it. */
export function addAnonymousMember(record: RecordType, member: RecordType): void {
  const name = `(${record.fields.length})`;
  addField(record, name, { kind: 'record', record: member }, false);
  for (const [key, entity] of member.scope.names) {
    if (entity.kind === 'field')
      record.scope.names.set(key, {
        ...entity,
        path: [{ name, union: record.isUnion }, ...entity.path],
        owner: record,
      });
  }
}

/** The members of an unnamed union outside any class are named like variables. */
export function declareMembersOf(context: Context, union: VariableEntity): void {
  union.variable.clauseObstacle = 'it is a union without a name';
  union.variable.name = 'union';
  for (const [name, entity] of union.type.kind === 'record' ? union.type.record.scope.names : [])
    if (entity.kind === 'field') context.scope.home.names.set(name, { ...entity, union });
}

export function readEnum(context: Context, node: Node): CType {
  const nameNode = child(node, 'name');
  const body = child(node, 'body');
  const base = child(node, 'base');
  const name = nameNode && simpleName(nameNode);
  const named = (underlying: CType): CType =>
    context.env.cpp ? { ...underlying, enumeration: name ?? `(${firstDeclared(context, node)})` } : underlying;
  let type = named(base ? readTypeName(context, base) : C_INT);
  let { home } = context.scope;
  while (home.record && !context.env.cpp) home = home.parent!.home;
  const isScoped = node.children.some((each) => each.type === 'class' || each.type === 'struct');
  let next: bigint | undefined = 0n;
  for (const enumerator of namedChildren(body)) {
    const written = child(enumerator, 'value');
    const value: bigint | undefined = written ? constantOf(context, written) : next;
    if (!base && value !== undefined && value !== BigInt.asIntN(32, value)) type = named(LONG);
    const variable = {
      id: fileLocalId(context.env.path, home.prefix + enumerator.text),
      name: enumerator.text,
      type: irType(type),
      constant: true,
      addressable: false,
    };
    const entity: Entity =
      value === undefined
        ? { kind: 'variable', type, variable: { ...variable, storage: 'static' } }
        : { kind: 'constant', value, type };
    if (!isScoped) home.names.set(enumerator.text, entity);
    if (name) home.names.set(`${name}::${enumerator.text}`, entity);
    next = value === undefined ? undefined : value + 1n;
  }
  if (name && context.env.cpp && (body || base || isScoped)) home.names.set(name, { kind: 'type', type });
  return type;
}
