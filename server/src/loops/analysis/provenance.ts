import { AGGREGATE } from '../ir';
import {
  alias,
  type Alignment,
  inSameObject,
  isCharacter,
  isShapeless,
  type Provenance,
  type Reference,
} from './alias';
import { sourceOf } from './call-sites';
import { ENDLESS } from './model/endless';
import { followCount, type Location, locationIn } from './model/locations';
import type { RoutineModel } from './model/routine-model';
import { areHeldApart, compareOrigins, hasDistinctRows, holdersOf, isUnshared, type Origins, wayTo } from './origins';
import type { Inquiry } from './questions';

const grounds = 'This rests on the code that sets these pointers, all of which is in view.';

/** What the rest of the program shows of a routine's pointers. It is asked only where the routine alone shows nothing. */
export function provenanceIn(model: RoutineModel, inquiry: Inquiry): Provenance {
  const { routine, semantics } = model;
  const known = new WeakMap<Location, Origins | undefined>();
  const originsOf = (location: Location): Origins | undefined => {
    if (!known.has(location)) {
      const way = wayTo(model, location);
      known.set(location, way && inquiry.ask('originsOf', way.start, way.owner, way.route, routine));
    }
    return known.get(location);
  };

  const isApartAtCalls = (first: Location, second: Location, areTables = false): boolean => {
    const sources = [sourceOf(first), sourceOf(second)];
    const [passed, rest] = sources[0].parameter === undefined ? sources.toReversed() : sources;
    const partner = rest.parameter ?? rest.static;
    const isKnown = passed.parameter !== undefined && partner !== undefined && partner !== passed.parameter;
    return isKnown && inquiry.ask('isApartAtCalls', routine, passed.parameter!, partner, areTables);
  };
  const byCallers = {
    rule: 'callers',
    grounds: `All calls of \`${routine.name}\` are in view, and none lets its arrays overlap.`,
  } as const;

  return {
    separatesNow(first, second) {
      if (!isUnshared(originsOf(first)) || !isUnshared(originsOf(second))) return undefined;
      return areHeldApart(holdersOf(model, first, second), originsOf) ? grounds : undefined;
    },
    separates(first, second) {
      const [one, other] = [first.location, second.location];
      const [origins, otherOrigins] = [originsOf(one), originsOf(other)];
      if (inSameObject(one, other)) {
        const areDistinct = [origins, otherOrigins].every((each) => each && hasDistinctRows(each, followCount(one)));
        return areDistinct ? { rule: 'origins', grounds } : undefined;
      }
      const byMember = [first, second].every(staysInMember);
      const inStep = origins && otherOrigins ? compareOrigins(origins, otherOrigins, byMember) : 0;
      if (inStep === 'apart') return { rule: 'origins', grounds };
      if (isApartAtCalls(one, other)) return byCallers;
      const alignedAt = semantics.stridedPointers ? undefined : alignmentOf(first, second, inStep);
      if (!alignedAt) return undefined;
      if (alignedAt.some((at) => at > 0)) return { alignedAt, grounds };
      // Rows of their own are shared only if the tables are.
      const [table, otherTable] = [one, other].map(({ base }) => ({ location: locationIn(base), type: AGGREGATE }));
      const view = { semantics, depth: ENDLESS, horizon: ENDLESS };
      const areApart =
        alias(table, otherTable, view).result === 'apart' || isApartAtCalls(table.location, otherTable.location, true);
      return areApart ? { rule: 'origins', grounds } : { alignedAt, grounds };
    },
  };
}

const staysInMember = ({ location, type }: Reference): boolean =>
  !location.approximate && !isShapeless(type) && !isCharacter(type);

/** Where the last objects on the two ways begin, if there are only subscripts from there on. */
function alignmentOf(first: Reference, second: Reference, segments: number): Alignment | undefined {
  if (![first, second].every(({ location, type }) => !location.approximate && !isShapeless(type))) return undefined;
  const startsOf = ({ location: { path } }: Reference): number[] =>
    [0, ...path.flatMap(({ kind }, at) => (kind === 'follow' ? at + 1 : []))].filter(
      (start) => start < path.length && path.slice(start).every(({ kind }) => kind !== 'field'),
    );
  const [starts, otherStarts] = [startsOf(first), startsOf(second)];
  const count = Math.min(segments, starts.length, otherStarts.length);
  return count > 0 ? [starts.at(-count)!, otherStarts.at(-count)!] : undefined;
}
