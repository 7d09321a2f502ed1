import type { Span } from '../../ir';
import { and, type Formula, not, TRUE } from '../../math/formula';
import { Polynomial } from '../../math/polynomial';
import { type Alternative, isPointer, locationKey, type Pointer, type Value } from '../model/locations';
import type { RegionInstance } from '../model/routine-model';
import type { Walk } from './walk';

type Locks = readonly Alternative[] | undefined;

export function takeLock({ state }: Walk, targets: Pointer): void {
  // Each taking is an object of its own, so that a nested lock is released once at a time.
  state.locks = [...(state.locks ?? []), ...targets.map((target) => ({ ...target }))];
}

export function releaseLock(walk: Walk, targets: Pointer, span: Span): void {
  const { state } = walk;
  const held = state.locks ?? [];
  const keys = targets.map(({ location }) => locationKey(location));
  const matches = held.filter(({ location }) => keys.includes(locationKey(location)));
  // A lock that can nest is held until it has been released as often as it was taken.
  const released = matches.every(({ when }) => when === TRUE) ? matches.slice(-1) : matches;
  const kept = held.filter((lock) => !released.includes(lock));
  state.locks = kept.length < held.length ? kept : [];
  if (kept.length < held.length || !walk.recording) return;
  const reason = 'Cannot see where the lock that the loop releases is taken';
  walk.trace.obstacles.push({ ...walk.event(span), reason, touches: [] });
}

export const isExclusive = ({ directive }: RegionInstance): boolean =>
  ['atomic', 'critical', 'ordered'].includes(directive.constructs[0]);

/** What threads work out in turn, from values that were not followed, is most likely a ticket. */
export function noteTurn(walk: Walk, value: Value): void {
  if (isPointer(value) || !(walk.state.locks?.length || (walk.region && isExclusive(walk.region)))) return;
  for (const unknown of value.unknowns())
    if (walk.symbols.info(unknown).origin === 'lost') walk.markUnique(Polynomial.unknown(unknown));
}

/** A lock that only one of two paths holds is held if that was the way taken. */
export function joinLocks(cameFirstWay: Formula, first: Locks, second: Locks): Locks {
  if (first === second) return first;
  const onlyIn = (own: Locks, other: Locks, way: Formula): Alternative[] =>
    (own ?? [])
      .filter((lock) => !other?.includes(lock))
      .map(({ when, location }) => ({ when: and(way, when), location }));
  const common = (first ?? []).filter((lock) => second?.includes(lock));
  return [...common, ...onlyIn(first, second, cameFirstWay), ...onlyIn(second, first, not(cameFirstWay))];
}
