import type { Span } from '../../ir';
import { and, type Formula, not } from '../../math/formula';
import { type Alternative, locationKey, type Pointer } from '../model/locations';
import type { Walk } from './walk';

type Locks = readonly Alternative[] | undefined;

export function takeLock({ state }: Walk, targets: Pointer): void {
  state.locks = [...(state.locks ?? []), ...targets];
}

export function releaseLock(walk: Walk, targets: Pointer, span: Span): void {
  const { state } = walk;
  const held = state.locks ?? [];
  const keys = targets.map(({ location }) => locationKey(location));
  const kept = held.filter(({ location }) => !keys.includes(locationKey(location)));
  state.locks = kept.length < held.length ? kept : [];
  if (kept.length < held.length || !walk.recording) return;
  const reason = 'Cannot see where the lock that the loop releases is taken';
  walk.trace.obstacles.push({ ...walk.event(span), reason, touches: [] });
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
