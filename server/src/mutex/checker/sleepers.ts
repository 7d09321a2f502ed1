// Most steps lead to a state that is already known, and many of those can be told in advance.
//
// A state's steps are taken in a fixed order: requests and releases by site, deliveries by site, and then the rest.
// Say state s was first reached from p by step a. Say step b comes earlier in that order, or sleeps in p itself. Say it
// touches only its own site, and a neither touched that site nor, if b is a delivery, sent to it. Then p·b was stored
// before s, so it is expanded before s, and p·b·a = s·b. So b *sleeps* in s: it is counted, and not taken.
// No state is lost, and the order of the search is unchanged.
import { ActionKind } from './actions';

/** Sleepers are one word: a bit for each site's request or release, and from here on a bit for its deliveries. */
export const DELIVERIES = 15;
/** Later sites never sleep. */
export const SLEEPY_SITES = (1 << DELIVERIES) - 1;

/** `before` are the sleepers of the state that is left. `touched` and `receivers` are sets of sites. */
export function sleepersAfter(
  before: number,
  kind: ActionKind,
  site: number,
  touched: number,
  receivers: number,
): number {
  const turn =
    kind <= ActionKind.release
      ? Math.min(site, DELIVERIES)
      : kind === ActionKind.deliver
        ? DELIVERIES + Math.min(site, DELIVERIES)
        : 2 * DELIVERIES;
  const disturbed = (touched & SLEEPY_SITES) | (((touched | receivers) & SLEEPY_SITES) << DELIVERIES);
  return (before | ~(-1 << turn)) & ~disturbed;
}

export function renameSleepers(sleepers: number, names: Uint8Array): number {
  let renamed = 0;
  for (let site = 0; site < names.length && site < DELIVERIES; site++)
    if (names[site] < DELIVERIES) renamed |= ((sleepers >> site) & (1 | (1 << DELIVERIES))) << names[site];
  return renamed;
}
