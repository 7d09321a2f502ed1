import type { Variable } from '../../../ir';
import { CONSTRUCTOR, DESTRUCTOR, type FunctionEntity, overloadsOf, type RecordType } from './scope';
import { type CType, holdsMovable, isSmartPointer, partsOf, somePart, withoutReference } from './types';

/** What an OpenMP clause must mind in a variable of this type. */
export function copyTraitsOf(type: CType): Pick<Variable, 'clauseObstacle' | 'resizable' | 'unconstructible'> {
  const object = withoutReference(type);
  const unconstructible = [
    ...(somePart(object, lacksDefaultConstructor, partsMadeByDefault) ? (['private'] as const) : []),
    ...(somePart(object, lacksCopyConstructor, partsCopiedByDefault) ? (['firstprivate'] as const) : []),
  ];
  return {
    ...clauseObstacleOf(type),
    ...(holdsMovable(type) && { resizable: 'container' }),
    ...(unconstructible.length > 0 && { unconstructible }),
  };
}

const membersOf = (type: CType, name: string): FunctionEntity[] =>
  type.kind === 'record' ? overloadsOf(type.record.scope.names.get(name)) : [];

const defaultConstructorOf = (type: CType): FunctionEntity | undefined =>
  membersOf(type, CONSTRUCTOR).find((each) => each.type.parameters.every(({ fallback }) => fallback));

/** The member of this name that copies an object of its class, or that moves one. */
function transferOf(type: CType, name: string, moves: boolean): FunctionEntity | undefined {
  return membersOf(type, name).find(({ type: { parameters }, record }) => {
    const first = parameters[0]?.type;
    const isOwn = first?.kind === 'reference' && first.target.kind === 'record' && first.target.record === record;
    return isOwn && Boolean(first.rvalue) === moves && parameters.slice(1).every(({ fallback }) => fallback);
  });
}

function lacksDefaultConstructor(type: CType): boolean {
  if (type.kind === 'reference') return true;
  const own = defaultConstructorOf(type);
  return own ? own.barred === true : membersOf(type, CONSTRUCTOR).length > 0;
}

function partsMadeByDefault(type: CType): CType[] {
  if (type.kind !== 'record') return type.kind === 'container' && !type.extent ? [] : partsOf(type);
  if (defaultConstructorOf(type)?.defaulted === false) return [];
  return [...type.record.bases, ...type.record.fields.flatMap((field) => (field.initialiser ? [] : field.type))];
}

/** Any smart pointer is taken for a `unique_ptr`. The copies of a shared one would not be apart anyway. */
function lacksCopyConstructor(type: CType): boolean {
  if (type.kind === 'library') return !/^(?:value|random|distribution)$/.test(type.name);
  const own = transferOf(type, CONSTRUCTOR, false);
  if (own) return own.barred === true;
  return isSmartPointer(type) || [CONSTRUCTOR, 'operator='].some((name) => transferOf(type, name, true));
}

const partsCopiedByDefault = (type: CType): CType[] =>
  transferOf(type, CONSTRUCTOR, false)?.defaulted === false ? [] : partsOf(type);

/** Why an OpenMP clause may not give each thread a copy of such a variable, if so. */
function clauseObstacleOf(type: CType): Pick<Variable, 'clauseObstacle'> {
  if (type.volatile) return { clauseObstacle: 'it is volatile' };
  if (type.enumeration) return { clauseObstacle: 'it is of an enumeration type' };
  if (type.kind === 'array') return clauseObstacleOf(type.element);
  if (type.kind === 'reference') return clauseObstacleOf(type.target);
  return isPlainlyCopied(type, new Set()) ? {} : { clauseObstacle: 'its class may not allow a plain copy' };
}

function isPlainlyCopied(type: CType, seen: Set<RecordType>): boolean {
  if ('element' in type) return isPlainlyCopied(type.element, seen);
  if (type.kind === 'library') return /^(?:value|random|distribution)$/.test(type.name);
  if (type.kind === 'pointer') return type.wrapper !== 'smart';
  if (type.kind !== 'record') return type.kind !== 'closure' && type.kind !== 'reference' && !type.atomic;
  const { record } = type;
  if (seen.has(record)) return true;
  seen.add(record);
  return (
    record.complete &&
    ![CONSTRUCTOR, DESTRUCTOR, 'operator='].some((name) => record.scope.names.has(name)) &&
    [...record.bases, ...record.fields.map((field) => field.type)].every(
      (part) => !part.const && (part.kind !== 'unknown' || part.plain) && isPlainlyCopied(part, seen),
    )
  );
}
