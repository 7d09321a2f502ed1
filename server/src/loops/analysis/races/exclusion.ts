import { and, atom, FALSE, type Formula, or, TRUE } from '../../math/formula';
import type { PairSpace } from '../dependences/pair-space';
import { indicesOf, locationKey, shapeKey } from '../model/locations';
import { type Access, during, type RegionInstance, type Trace } from '../model/routine-model';
import { clausesNamed, type Executors, isConstruct, regionsAround } from './constructs';

/** When nothing keeps two accesses, made by different executors, from happening at the same time. */
export function whenUnprotected(
  space: PairSpace,
  trace: Trace,
  first: Access,
  second: Access,
  { kind, creator }: Executors,
): Formula {
  if (isAtomic(trace, first) && isAtomic(trace, second)) return FALSE;
  // Only `atomic` reaches across teams.
  if (kind === 'teams') return TRUE;
  const inside = (access: Access): RegionInstance[] =>
    regionsAround(access).filter((region) => region.start > (creator?.start ?? 0));
  const exclusions = (access: Access): string[] =>
    inside(access).flatMap((region) => {
      if (isConstruct(region, 'ordered')) return ['ordered'];
      return isConstruct(region, 'critical')
        ? [`critical ${clausesNamed(region, 'critical')[0]?.clause.words[0] ?? ''}`]
        : [];
    });
  const others = exclusions(second);
  if (exclusions(first).some((name) => others.includes(name))) return FALSE;
  const sharedLocks = first.locks.filter(({ base }) => base.kind === 'target' || base.madeAt < (creator?.start ?? 1));
  return and(
    ...sharedLocks.flatMap((lock) =>
      second.locks
        .filter((other) => shapeKey(other) === shapeKey(lock))
        .map((other) =>
          or(...indicesOf(lock).map((index, at) => atom('non-zero', index.minus(space.second(indicesOf(other)[at]))))),
        ),
    ),
  );
}

/** `atomic` covers the one location that its statement updates, reads or writes, and none of the others. */
function isAtomic(trace: Trace, access: Access): boolean {
  const { region, isWrite, location } = access;
  if (!region || !isConstruct(region, 'atomic')) return false;
  const kinds = clausesNamed(region, 'atomic').flatMap(({ clause }) => clause.words);
  if (kinds.includes('read')) return !isWrite;
  if (kinds.includes('write')) return isWrite;
  const alike = during(trace.accesses, region).filter((other) => locationKey(other.location) === locationKey(location));
  const isRead = alike.some((other) => !other.isWrite);
  return alike.some((other) => other.isWrite) && (isRead || !kinds.includes('capture'));
}
