import type { Variable } from '../../../ir';
import { CONSTRUCTOR, DESTRUCTOR, type RecordType } from './scope';
import { type CType, holdsMovable } from './types';

/** What an OpenMP clause must mind in a variable of this type. */
export function copyTraitsOf(type: CType): Pick<Variable, 'clauseObstacle' | 'resizable'> {
  return { ...clauseObstacleOf(type), ...(holdsMovable(type) && { resizable: 'container' }) };
}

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
