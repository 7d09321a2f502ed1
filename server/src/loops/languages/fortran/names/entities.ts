import type { Variable } from '../../../ir';
import type { Name } from '../syntax/cursor';
import type { Node } from '../syntax/expressions';
import type { Unit } from '../syntax/units';
import type { Scope } from './scope';
import type { Cell } from './storage';

export interface TypeSpec {
  base: 'integer' | 'real' | 'complex' | 'logical' | 'character' | 'derived' | 'unknown';
  /** Absent for the default kind. */
  kind?: Node | number;
  length?: Node;
  /** Of a derived type. */
  name?: string;
  isPolymorphic?: boolean;
  /** Where `kind`, `length` and `name` are looked up. */
  scope?: Scope;
}

/** `upper` is absent for `*` and `:`. */
export interface Dimension {
  lower?: Node;
  upper?: Node;
  isColon: boolean;
}

export interface DerivedType {
  parent?: string;
  components: Map<string, Entity>;
  bindings: Map<string, Binding>;
  /** For each generic binding, the bindings that it chooses from. */
  generics: Map<string, string[]>;
  hasFinal: boolean;
}

export interface Binding {
  procedure: string;
  /** The dummy that takes the object: '' for the first, `undefined` for none. */
  pass: string | undefined;
  isFixed: boolean;
}

/** All that is declared about a name in one scope. */
export interface Entity extends Name {
  scope: Scope;
  /** As written, with `in`, `out` and `inout` for the intent, and `dummy`. */
  attributes: Set<string>;
  type?: TypeSpec;
  dimensions?: Dimension[];
  initial?: Node;
  /** The procedure's body or interface. */
  unit?: Unit;
  /** The interface that a PROCEDURE statement names. */
  interfaceName?: string;
  /** The procedures of a generic name, or the variables of a namelist. */
  specifics?: string[];
  members?: string[];
  definition?: DerivedType;
  statementFunction?: { dummies: string[]; body: Node };
  /** Where it lies, if it is in COMMON or EQUIVALENCE. */
  cell?: Cell;
  /** Why we do not know what it is; completes "`x`, which …". */
  doubt?: string;
  /** The included file that was not found, if that is the doubt. */
  missingInclude?: string;
  variable?: Variable;
}

export const INTEGER: TypeSpec = { base: 'integer' };
export const REAL: TypeSpec = { base: 'real' };
export const DOUBLE: TypeSpec = { base: 'real', kind: 8 };
export const COMPLEX: TypeSpec = { base: 'complex' };
export const LOGICAL: TypeSpec = { base: 'logical' };
export const CHARACTER: TypeSpec = { base: 'character' };
export const ANY: TypeSpec = { base: 'unknown' };

export const typeOf = (entity: Entity): TypeSpec => entity.type ?? entity.scope.implicitType(entity.name) ?? ANY;

export const rankOf = (entity: Entity): number => entity.dimensions?.length ?? 0;

export const isProcedure = ({ unit, specifics, attributes, statementFunction }: Entity): boolean =>
  !!(unit ?? specifics ?? statementFunction) || attributes.has('external') || attributes.has('intrinsic');

/** It is a pointer declared with `=> target`, where that is not `null()`. */
export const hasInitialTarget = ({ attributes, initial }: Entity): boolean =>
  attributes.has('pointer') && initial?.kind === 'designator' && initial.parts[0].name !== 'null';

/** Its bounds are set while the program runs. */
export const isDeferred = ({ attributes }: Entity): boolean =>
  attributes.has('pointer') || attributes.has('allocatable');

export const isAssumedShape = (entity: Entity): boolean =>
  entity.dimensions?.[0]?.isColon === true && !isDeferred(entity);

/** A TARGET dummy that is scalar or of assumed shape may overlap other arguments, and so is treated as a pointer. */
export const isAliasingDummy = (entity: Entity, { attributes } = entity): boolean =>
  attributes.has('dummy') &&
  attributes.has('target') &&
  !attributes.has('value') &&
  !isDeferred(entity) &&
  (rankOf(entity) === 0 || isAssumedShape(entity));

export const isIndirect = (entity: Entity): boolean => entity.attributes.has('pointer') || isAliasingDummy(entity);

/** The definition of a derived type, then those of the types that it extends; `undefined` if one is not in view. */
export function lineageOf(type: TypeSpec): Entity[] | undefined {
  const lineage: Entity[] = [];
  for (let { name, scope } = type; name !== undefined;) {
    const entity = scope?.all(name).find(({ definition }) => definition);
    if (!entity || lineage.includes(entity)) return undefined;
    lineage.push(entity);
    [name, scope] = [entity.definition!.parent, entity.scope];
  }
  return lineage;
}

/** The components of a derived type, the inherited ones first. It adds the types to `seen`, and skips those that are there. */
export function componentsOf(type: TypeSpec, seen = new Set<Entity>()): Entity[] {
  return (type.base === 'derived' ? (lineageOf(type) ?? []) : [])
    .filter((entity) => seen.size < seen.add(entity).size)
    .reverse()
    .flatMap(({ definition }) => [...definition!.components.values()]);
}

/** Whether copying or releasing a value may run a FINAL procedure, or the defined assignment of a component. */
export function runsHiddenCode(type: TypeSpec, seen = new Set<Entity>()): boolean {
  const isPart = seen.size > 0;
  const runsCode = ({ definition }: Entity): boolean =>
    definition!.hasFinal || (isPart && definition!.generics.has('assignment(=)'));
  return (
    (lineageOf(type) ?? []).some(runsCode) ||
    componentsOf(type, seen).some((part) => !part.attributes.has('pointer') && runsHiddenCode(typeOf(part), seen))
  );
}

/** Whether a value may have a POINTER component, at any depth. */
export function holdsPointers(type: TypeSpec, seen = new Set<Entity>()): boolean {
  if (type.base !== 'derived') return false;
  if (!lineageOf(type) || type.isPolymorphic) return true;
  return componentsOf(type, seen).some((part) => part.attributes.has('pointer') || holdsPointers(typeOf(part), seen));
}

/** Whether it is ALLOCATABLE, or has a component that is, at any depth. */
export function holdsAllocatable(entity: Entity, seen = new Set<Entity>()): boolean {
  if (isDeferred(entity)) return entity.attributes.has('allocatable');
  return componentsOf(typeOf(entity), seen).some((part) => holdsAllocatable(part, seen));
}

/** A variable that is finalised when its scope is entered or left. */
export const finalisedIn = ({ entities }: Scope): Entity | undefined =>
  [...entities.values()].find(
    ({ attributes, type }) =>
      type && !attributes.has('pointer') && (attributes.has('out') || !attributes.has('dummy')) && runsHiddenCode(type),
  );
