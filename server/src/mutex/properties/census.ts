// The properties that need only counts, and so cost nothing to watch.
import { EATING, HUNGRY } from '../../protocol/trace';
import { HAS_TOKEN, STATUS } from '../algorithms';
import type { SiteRows } from '../algorithms';
import { nameSites, plural } from './catalogue';
import type { Breach } from './catalogue';

// As bits, by position in PROPERTY_NAMES.
export const MUTUAL_EXCLUSION = 1;
export const TOKEN_COUNT = 2;
export const DEADLOCK = 4;

/** A bit each for being hungry, eating and holding the token. */
export function standingAt(slots: Int32Array, row: number): number {
  return slots[row + STATUS] | (slots[row + HAS_TOKEN] << 2);
}

export class Census {
  hungry = 0;
  eating = 0;
  /** Held or in flight. */
  tokens: number;
  inFlight = 0;

  constructor(readonly initialTokens: number) {
    this.tokens = initialTokens;
  }

  /** A site's standing has changed. */
  recount(before: number, after: number): void {
    if (before === after) return;
    this.hungry += (after & 1) - (before & 1);
    this.eating += ((after >> 1) & 1) - ((before >> 1) & 1);
    this.tokens += (after >> 2) - (before >> 2);
  }

  /** The bits of the properties that fail. */
  failures(): number {
    return (
      (this.eating > this.initialTokens ? MUTUAL_EXCLUSION : 0) |
      (this.tokens !== this.initialTokens ? TOKEN_COUNT : 0) |
      (this.inFlight === 0 && this.eating === 0 && this.hungry > 0 ? DEADLOCK : 0)
    );
  }

  explain(failure: number, rows: SiteRows, names: string[]): Breach {
    const started = plural(this.initialTokens, 'token');
    if (failure === MUTUAL_EXCLUSION) {
      const sites = sitesWhere(rows, STATUS, EATING);
      return {
        property: 'mutual-exclusion',
        sites,
        edges: [],
        message: `${nameSites(names, sites)} eat at once, with ${started}.`,
      };
    }
    if (failure === TOKEN_COUNT) {
      const message = `The run began with ${started}, and now has ${this.tokens} held or in flight.`;
      return { property: 'token-count', sites: sitesWhere(rows, HAS_TOKEN, 1), edges: [], message };
    }
    const sites = sitesWhere(rows, STATUS, HUNGRY);
    const message = `${nameSites(names, sites)} ${sites.length === 1 ? 'is' : 'are'} hungry, but nobody eats and nothing is in flight.`;
    return { property: 'deadlock', sites, edges: [], message };
  }
}

export function sitesWhere({ slots, width }: SiteRows, field: number, value: number): number[] {
  const sites: number[] = [];
  for (let site = 0; site * width < slots.length; site++) if (slots[site * width + field] === value) sites.push(site);
  return sites;
}
