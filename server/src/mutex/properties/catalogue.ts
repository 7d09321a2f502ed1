import { PROPERTY_NAMES } from '../../protocol/trace';
import type { PropertyName, SitePair, WatchedProperty } from '../../protocol/trace';

const STATEMENTS: Record<PropertyName, [label: string | null, statement: string]> = {
  'mutual-exclusion': [null, 'At most as many sites eat as there are tokens.'],
  'token-count': [null, 'No token appears or disappears: each is held or in flight.'],
  deadlock: [null, 'While a site is hungry, some site eats or some message is in flight.'],
  progress: [null, 'A hungry site eventually eats.'],
  acyclic: [null, 'No site waits for itself: → has no cycle.'],
  'root-has-token': ['A4', 'A site that waits for nobody holds the token, or is about to receive it.'],
  'no-revisit': ['A7', 'A request reaches no site twice, and never returns to its requester.'],
  'visited-lead-back': [
    'A8',
    'From each site that forwarded or granted a request while thinking, → leads to the requester.',
  ],
};

export function describeProperty(name: PropertyName): WatchedProperty {
  const [label, statement] = STATEMENTS[name];
  return { name, label, statement };
}

/** Sets of properties are bit masks. */
export const bitOf = (name: PropertyName): number => 1 << PROPERTY_NAMES.indexOf(name);

/** How a property fails in one state. */
export interface Breach {
  property: PropertyName;
  message: string;
  sites: number[];
  edges: SitePair[];
}

/** As in "A, B and C", cut short when there are many. */
export function nameSites(names: string[], sites: number[]): string {
  const shown = sites.slice(0, 6).map((site) => names[site]);
  const last = sites.length > shown.length ? `${sites.length - shown.length} more` : shown.pop();
  return shown.length === 0 ? `${last}` : `${shown.join(', ')} and ${last}`;
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
