import { and, atom, FALSE, type Formula, not, or, TRUE } from '../../math/formula';
import { encloses } from '../model/guards';
import { indicesOf, type Location, locationKey, shapeKey } from '../model/locations';
import { type Access, during, type Trace } from '../model/routine-model';
import { clausesNamed, type Executors, isConstruct, regionsAround } from './constructs';
import type { RaceFindings } from './race-findings';
import { isShared } from './sharing';

/** When nothing keeps two accesses, made by different executors, from happening at the same time. */
export function whenUnprotected(found: RaceFindings, first: Access, second: Access, executors: Executors): Formula {
  const { space, model, loop } = found.findings;
  if (isAtomic(loop.trace, first) && isAtomic(loop.trace, second)) return FALSE;
  // Only `atomic` reaches across teams.
  if (executors.kind === 'teams') return TRUE;
  const exclusions = (access: Access): string[] =>
    regionsAround(access).flatMap((region) => {
      if (region.start <= (executors.creator?.start ?? 0)) return [];
      if (isConstruct(region, 'ordered')) return ['ordered'];
      if (!isConstruct(region, 'critical')) return [];
      const name = clausesNamed(region, 'critical')[0]?.clause.words[0] ?? '';
      return [`critical ${model.semantics.caseInsensitive ? name.toLowerCase() : name}`];
    });
  const others = exclusions(second);
  if (exclusions(first).some((name) => others.includes(name))) return FALSE;
  const differ = (own: Location, other: Location): Formula =>
    or(...indicesOf(own).map((index, at) => atom('non-zero', index.minus(space.second(indicesOf(other)[at])))));
  return and(
    ...first.locks
      .filter(({ location }) => isShared(model, { ...first, location }, found.directive, executors))
      .flatMap((lock) =>
        second.locks
          .filter(({ location }) => shapeKey(location) === shapeKey(lock.location))
          .map((other) =>
            or(not(lock.when), not(space.secondFormula(other.when)), differ(lock.location, other.location)),
          ),
      ),
  );
}

/** What an iteration does up to the end of its `ordered` block comes before what a later one does from the start of its own. */
export function areInOrder({ findings: { loop } }: RaceFindings, earlier: Access, later: Access): boolean {
  return loop.trace.regions.some(
    (region) =>
      region.loop === loop &&
      isConstruct(region, 'ordered') &&
      earlier.time < region.end &&
      later.time > region.start &&
      [earlier, later].every(({ guard }) => encloses(region.guard, guard)),
  );
}

/** `atomic` covers the one location that its statement updates, reads or writes, and none of the others. */
function isAtomic(trace: Trace, access: Access): boolean {
  const { region, isWrite, location, span } = access;
  if (!region || !isConstruct(region, 'atomic')) return false;
  const kinds = clausesNamed(region, 'atomic').flatMap(({ clause }) => clause.words);
  const inStatement = during(trace.accesses, region);
  if (kinds.includes('write')) return isWrite;
  if (kinds.includes('read')) {
    const isSubscript = inStatement.some(({ span: outer }) => outer.start < span.start && span.end < outer.end);
    return !isWrite && !isSubscript;
  }
  const alike = inStatement.filter((other) => locationKey(other.location) === locationKey(location));
  const isRead = alike.some((other) => !other.isWrite);
  return alike.some((other) => other.isWrite) && (isRead || !kinds.includes('capture'));
}
