// Cells that only get new objects, and trade them, hold different objects at any one time.
import { mayHoldPointer, POINTER } from '../../ir';
import { alias, inSameObject, isInUnion } from '../alias';
import { ENDLESS } from '../model/endless';
import { indicesOf, isRegister, type Location, locationKey, objectLength, prefixOf } from '../model/locations';
import { commonLoops, during, type Event, nestOf, type RoutineModel } from '../model/routine-model';
import { compareOrigins, isUnshared, type Origins } from './relation';

const MAX_READS = 8;

/** Two objects, and the cells from which the pointers to them were loaded at one time. */
export interface Holders<Name> {
  objects: Name[];
  cells: Name[];
  /** The routine itself shows that the cells differ. Those of one table do if their subscripts do. */
  differ: boolean;
}

/** Follows two locations back through the pointers that lead to them. */
export function holdersOf(model: RoutineModel, first: Location, second: Location): Holders<Location>[] {
  const [one, other] = [loadOf(model, first), loadOf(model, second)];
  if (!one || !other || !areSimultaneous(model, one, other)) return [];
  const cells = [one.location, other.location] as const;
  const areRows = inSameObject(first, second);
  const differ = areRows ? areInOneTable(...cells) : areOtherCells(model, ...cells);
  const goesOn = !differ && areRows === inSameObject(...cells);
  return [{ objects: [first, second], cells: [...cells], differ }, ...(goesOn ? holdersOf(model, ...cells) : [])];
}

/** Whether different cells led to the two, and no cell since then shares its pointer. */
export function areHeldApart<Name>(chain: Holders<Name>[], originsOf: (name: Name) => Origins | undefined): boolean {
  for (const { objects, cells, differ } of chain) {
    if (!objects.every((object) => isUnshared(originsOf(object)))) return false;
    const [one, other] = differ ? [] : cells.map(originsOf);
    if (differ || (one && other && compareOrigins(one, other, true) === 'apart')) return true;
  }
  return false;
}

function areInOneTable(...cells: Location[]): boolean {
  const [table, other] = cells.map((cell) => prefixOf(cell, objectLength(cell)));
  return locationKey(table) === locationKey(other) && indicesOf(table).every(({ isConstant }) => isConstant);
}

function areOtherCells({ semantics }: RoutineModel, first: Location, second: Location): boolean {
  const [member, otherMember] = [first.path.at(-1), second.path.at(-1)];
  if (inSameObject(first, second))
    return (
      member?.kind === 'field' &&
      otherMember?.kind === 'field' &&
      member.name !== otherMember.name &&
      ![first, second].some(isInUnion)
    );
  const view = { semantics, depth: ENDLESS, horizon: ENDLESS };
  const answer = alias({ location: first, type: POINTER }, { location: second, type: POINTER }, view);
  // The cells are only read, so `restrict` promises nothing of them.
  return answer.result === 'apart' && answer.rule !== 'restrict';
}

interface Load {
  location: Location;
  version: string;
}

/** Where the pointer to the location's object was loaded from. A local may hold a new object as well as its keeper does. */
function loadOf({ symbols }: RoutineModel, location: Location): Load | undefined {
  const { base, path } = location;
  const at = objectLength(location) - 1;
  const step = path[at];
  if (step?.kind === 'follow') return { location: prefixOf(location, at), version: step.version };
  const from = base.pointer && symbols.infoOf(base.pointer)?.loadedFrom;
  return from && !isLocal(from.location) ? from : undefined;
}

const isLocal = (location: Location): boolean => isRegister(location) && location.base.variable!.storage === 'local';

function areSimultaneous({ trace }: RoutineModel, ...loads: Load[]): boolean {
  const [reads, otherReads] = loads.map(({ location, version }) => {
    const key = locationKey(location);
    return trace.pointerLoads.filter(
      (load) => load.version === version && load.location.base === location.base && locationKey(load.location) === key,
    );
  });
  const isQuietBetween = (...ends: [Event, Event]): boolean => {
    const { length } = commonLoops(...ends);
    // A loop around just one of them counts whole.
    const times = ends.flatMap(({ loop, time }) => {
      const own = nestOf(loop)[length];
      return own ? [own.start, own.end] : [time];
    });
    const period = { start: Math.min(...times), end: Math.max(...times) };
    const stores = during(trace.accesses, period).filter(({ isWrite, type }) => isWrite && mayHoldPointer(type));
    return during(trace.obstacles, period).length === 0 && stores.every(({ location }) => isLocal(location));
  };
  // The nearest reads are the likeliest, and any two will do.
  return reads.slice(0, MAX_READS).some((read) => {
    const [nearest] = otherReads.toSorted((a, b) => Math.abs(a.time - read.time) - Math.abs(b.time - read.time));
    return nearest !== undefined && isQuietBetween(read, nearest);
  });
}
