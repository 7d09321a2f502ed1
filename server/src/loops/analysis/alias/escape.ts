import { ENDLESS } from '../model/endless';
import { type Base, followCount, type Location } from '../model/locations';

/** Whether code out of view, or a pointer that is not followed, can reach the object by the time `horizon`. */
export function isExposed(base: Base, horizon = ENDLESS): boolean {
  const { variable } = base;
  if (base.kind === 'target') return true;
  if (variable?.constant) return false;
  if (variable?.storage === 'static' || variable?.addressable) return true;
  return variable?.addressable !== false && base.escapedAt < horizon;
}

/** Whether the object is one that the routine can tell from all others: declared, allocated, or a row that it allocated. */
export function isOwned(location: Location, horizon: number): boolean {
  const { base } = location;
  if (base.kind === 'target') return false;
  const follows = followCount(location);
  if (follows === 0) return true;
  if (!base.hasFreshRows || base.escapedAt < horizon || isExposed(base, horizon)) return false;
  return !base.rowsSharedAt?.some((time, level) => level < follows && time < horizon);
}
