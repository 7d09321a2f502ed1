// What threads change while they exclude each other. A thread that reads it may find what any other left there.
import type { Variable } from '../../../ir';
import { isRegister, type Location, objectName } from '../../model/locations';
import type { Access, RoutineModel } from '../../model/routine-model';
import { clausesNamed, isConstruct, regionsAround } from '../directives';

export interface Contention {
  scalars: Map<string, Variable>;
  /** By `cellKey`. */
  cells: Set<string>;
  /** The ids of the scalars that, inside parallel code, only one statement changes. */
  counters: Set<string>;
}

/** Equal, in any two walks through a routine, for the parts of one object that have the same members in their path. */
export const cellKey = (location: Location): string =>
  [objectName(location), ...location.path.flatMap((step) => (step.kind === 'field' ? step.name : []))].join('.');

const isExcluding = (access: Access): boolean =>
  access.locks.length > 0 ||
  regionsAround(access).some(
    (region) =>
      isConstruct(region, 'atomic', 'critical') ||
      clausesNamed(region, 'depend').some(({ clause }) => /mutex/i.test(clause.modifier ?? '')),
  );

/** `serial` is a walk that ran the routine's statements in order. Real numbers never decide a subscript. */
export function contentionIn(serial: RoutineModel): Contention {
  const contention: Contention = { scalars: new Map(), cells: new Set(), counters: new Set() };
  const writes = serial.trace.accesses.filter(({ isWrite, type, region }) => isWrite && type.kind !== 'real' && region);
  for (const { location } of writes.filter(isExcluding)) {
    if (isRegister(location)) contention.scalars.set(location.base.variable!.id, location.base.variable!);
    else contention.cells.add(cellKey(location));
  }
  for (const id of contention.scalars.keys()) {
    const own = writes.filter(({ location }) => location.base.variable?.id === id);
    const outermost = own.map((write) => regionsAround(write).at(-1));
    if (new Set(outermost).size === own.length) contention.counters.add(id);
  }
  return contention;
}
