import { kindOf } from '../names/constants';
import { type Entity, isProcedure, lineageOf, rankOf, type TypeSpec, typeOf } from '../names/entities';
import type { Scope } from '../names/scope';
import { separateId } from '../syntax/units';
import type { Context, Value } from './context';

export interface Actual extends Value {
  keyword?: string;
}

export interface Procedure {
  /** Its dummies and result, if an interface or its body is in view. */
  signature?: Scope;
  /** Why the signature's body is not what runs, if it is not. */
  obstacle?: string;
  /** If the body is not in view: the id that it has, wherever it is. */
  linkName?: string;
}

export function isPure({ unit: { prefixes } }: Scope): boolean {
  return !prefixes.includes('impure') && ['pure', 'elemental', 'simple'].some((word) => prefixes.includes(word));
}

export const isElemental = ({ unit }: Scope): boolean => unit.prefixes.includes('elemental');

/** The specific procedure that a name stands for; `entity` is absent if nothing declares the name. */
export function procedureOf(context: Context, name: string, entity: Entity | undefined): Procedure {
  const { workspace, notes } = context;
  notes.names.add(entity?.name ?? name);
  const declared = entity?.unit ?? entity?.scope.lookup(entity.interfaceName ?? '')?.unit;
  if (entity?.attributes.has('dummy') || entity?.attributes.has('pointer')) {
    return { signature: declared && workspace.scopeOf(declared), obstacle: 'it is chosen while the program runs' };
  }
  if (declared?.isInterface && declared.prefixes.includes('module'))
    return { signature: workspace.scopeOf(declared), linkName: separateId(declared.host!, declared.name) };
  if (declared && !declared.isInterface) return { signature: workspace.scopeOf(declared) };
  const linkName = entity?.name ?? name;
  const [own, twin] = workspace.externals(linkName);
  if (own && !twin) return { signature: workspace.scopeOf(own) };
  const signature = declared && workspace.scopeOf(declared);
  if (twin) return { signature, obstacle: 'this file defines it twice' };
  const isForeign = declared?.header?.text.includes('bind(');
  return isForeign ? { signature, obstacle: 'only its interface is' } : { signature, linkName };
}

/** The actual argument of each dummy, or `undefined` if the two lists do not fit. */
export function associate({ dummies }: Scope, actuals: Actual[]): (Actual | undefined)[] | undefined {
  const ordered: (Actual | undefined)[] = dummies.map(() => undefined);
  for (const [at, actual] of actuals.entries()) {
    const position = actual.keyword ? dummies.findIndex((dummy) => dummy?.name === actual.keyword) : at;
    if (position < 0 || position >= dummies.length || ordered[position]) return undefined;
    ordered[position] = actual;
  }
  return dummies.every((dummy, at) => ordered[at] ?? dummy?.attributes.has('optional')) ? ordered : undefined;
}

/** Whether the types may be the same, or `actual` may extend `dummy`. */
export function mayMatch(dummy: TypeSpec, actual: TypeSpec): boolean {
  if (dummy.base === 'unknown' || actual.base === 'unknown' || dummy.name === '*') return true;
  if (dummy.base !== actual.base) return false;
  if (dummy.base !== 'derived')
    return dummy.base === 'character' || (kindOf(dummy) ?? kindOf(actual)) === (kindOf(actual) ?? kindOf(dummy));
  const [wanted, given] = [lineageOf(dummy), lineageOf(actual)];
  return (
    !wanted || !given || given.slice(0, dummy.isPolymorphic ? undefined : 1).some(({ name }) => name === wanted[0].name)
  );
}

/** The procedures of a generic name that these arguments could select. One that is not elemental comes first. */
export function candidatesAmong(procedures: Procedure[], actuals: Actual[]): Procedure[] {
  const fitting = procedures.filter(({ signature }) => {
    if (!signature) return true;
    const fits = (actual: Actual | undefined, at: number): boolean => {
      const dummy = signature.dummies[at];
      if (!actual || !dummy || isProcedure(dummy)) return true;
      const isAnyRank = isElemental(signature) || actual.type.base === 'unknown';
      return mayMatch(typeOf(dummy), actual.type) && (isAnyRank || rankOf(dummy) === actual.rank);
    };
    return associate(signature, actuals)?.every(fits);
  });
  const exact = fitting.filter(({ signature }) => !signature || !isElemental(signature));
  return exact.length > 0 ? exact : fitting;
}

export function specificsOf(context: Context, name: string): Procedure[] {
  const entities = context.scope
    .all(name)
    .flatMap(({ specifics = [], scope }) => specifics.map((specific) => scope.lookup(specific)));
  return [...new Set(entities)].map((entity) => procedureOf(context, name, entity));
}

/** What `object%name` may run, each with its arguments, among which the object may be. */
export function boundProcedures(
  context: Context,
  object: Value,
  name: string,
  actuals: Actual[],
): { procedure: Procedure; actuals: Actual[] }[] {
  const lineage = lineageOf(object.type) ?? [];
  const generic = lineage.flatMap(({ definition }) => definition!.generics.get(name) ?? []);
  return (generic.length > 0 ? generic : [name]).flatMap((specific) => {
    const owner = lineage.find(({ definition }) => definition!.bindings.has(specific));
    if (!owner) return [];
    const { procedure: target, pass, isFixed } = owner.definition!.bindings.get(specific)!;
    const procedure = procedureOf(context, target, owner.scope.lookup(target));
    if (object.type.isPolymorphic && !isFixed) procedure.obstacle = 'an extension of the type may override it';
    const position = pass ? (procedure.signature?.dummies.findIndex((dummy) => dummy?.name === pass) ?? 0) : 0;
    const positional = actuals.filter(({ keyword }) => !keyword).length;
    const passed =
      position > positional ? [...actuals, { ...object, keyword: pass }] : actuals.toSpliced(position, 0, object);
    const given = pass === undefined ? actuals : passed;
    return generic.length === 0 || candidatesAmong([procedure], given).length > 0
      ? [{ procedure, actuals: given }]
      : [];
  });
}
