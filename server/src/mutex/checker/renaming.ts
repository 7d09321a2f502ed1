// Renames the sites in states. What that needs to know of each part is worked out once, and kept in flat arrays.
import { itemType, renameValue } from '../../rules';
import type { Type, Value } from '../../rules';
import { scramble } from '../random';
import { Stack } from './budget';
import type { Budget } from './budget';
import { bitsOf } from './parts';
import type { Parts } from './parts';
import type { State } from './state';

/**
 * A profile's fields. Then come its ties, each a site and a hash of its role in the part; then those sites, once each;
 * and then, if they are few, the code of the renamed part for each way to name them.
 */
export enum Profile {
  /** A hash of all but the names of sites. */
  shape,
  siteBits,
  tiesEnd,
  sitesEnd,
  isListed,
  ties,
}

const MOST_LISTED_NAMINGS = 1024;
const MOST_REMEMBERED = 2 ** 20;

export class Renaming {
  /** A profile is known by where it starts in here. */
  readonly profiles: Stack;
  /** By table of parts and code; 0 until it is needed. */
  private readonly starts: number[][];
  /** Renamed parts with too many sites for a list. */
  private readonly remembered = new Map<number, number>();

  constructor(
    readonly parts: Parts,
    private readonly size: number,
    budget: Budget,
  ) {
    this.profiles = new Stack(budget);
    this.profiles.push(0);
    this.starts = parts.tables.map(() => []);
  }

  /** `table` is an owner, or `parts.owners` for a packet. */
  profileOf(table: number, code: number): number {
    const starts = this.starts[table];
    while (starts.length <= code) starts.push(0);
    return starts[code] || (starts[code] = this.addProfile(table, code));
  }

  private addProfile(table: number, code: number): number {
    const { valueType, value, tag } = this.parts.tables[table][code];
    const ties: number[] = [];
    const shape = describe(valueType, value, scramble(tag + 99), ties);
    const sites = [...new Set(ties.filter((_, at) => at % 2 === 0))];
    const start = this.profiles.size;
    const tiesEnd = start + Profile.ties + ties.length;
    const namings = this.size ** sites.length;
    const list = Array<number>(namings <= MOST_LISTED_NAMINGS ? namings : 0).fill(0);
    const fields = [shape, bitsOf(sites), tiesEnd, tiesEnd + sites.length, Number(list.length > 0)];
    for (const word of [...fields, ...ties, ...sites, ...list]) this.profiles.push(word);
    return start;
  }

  /** The code of the same part with site s called names[s]. */
  part(table: number, code: number, names: Uint8Array): number {
    const profile = this.profileOf(table, code);
    const { items } = this.profiles;
    const end = items[profile + Profile.sitesEnd];
    let naming = 0;
    if (items[profile + Profile.isListed] === 0) return this.unlistedPart(table, code, names, profile);
    for (let at = items[profile + Profile.tiesEnd]; at < end; at++) naming = naming * this.size + names[items[at]];
    return items[end + naming] || (items[end + naming] = this.renameAfresh(table, code, names));
  }

  private unlistedPart(table: number, code: number, names: Uint8Array, profile: number): number {
    const { remembered } = this;
    const { items } = this.profiles;
    let naming = 0;
    for (let at = items[profile + Profile.tiesEnd]; at < items[profile + Profile.sitesEnd]; at++)
      naming = naming * this.size + names[items[at]];
    const key = naming * 2 ** 29 + profile;
    if (key > Number.MAX_SAFE_INTEGER || profile >= 2 ** 29) return this.renameAfresh(table, code, names);
    if (remembered.size === MOST_REMEMBERED) remembered.clear();
    if (!remembered.has(key)) remembered.set(key, this.renameAfresh(table, code, names));
    return remembered.get(key)!;
  }

  private renameAfresh(table: number, code: number, names: Uint8Array): number {
    const { valueType, value, tag } = this.parts.tables[table][code];
    return this.parts.codeOf(tag, renameValue(valueType, value, names) as Value[]);
  }

  state({ codes, length }: State, names: Uint8Array, result: State): State {
    const { parts } = this;
    const { owners, firstGhostRow } = parts;
    for (let owner = 0; owner < owners; owner++) {
      const place =
        owner < names.length
          ? names[owner]
          : owner < firstGhostRow
            ? owner
            : firstGhostRow + names[owner - firstGhostRow];
      result.codes[place] = this.part(owner, codes[owner], names);
    }
    result.length = owners;
    for (let at = owners; at < length; at++) parts.insert(result, this.part(owners, codes[at], names));
    return result;
  }
}

/** Adds the value's ties, and returns its shape. Renaming the sites changes neither the shape nor any label. */
function describe(type: Type, value: Value, label: number, ties: number[]): number {
  if (typeof value === 'number') {
    if (type.kind !== 'site' || value < 0) return scramble((label + Math.imul(value + 3, 0x9e3779b1)) | 0);
    ties.push(value, label | 1);
    return label;
  }
  let shape = label;
  value.forEach((item, index) => {
    const place = type.kind === 'set' || type.kind === 'map' ? 1 : index + 2;
    const inner = describe(itemType(type, index), item, scramble((Math.imul(label, 131) + place) | 0), ties);
    if (type.kind === 'map') ties.push(index, scramble(inner) | 1);
    shape = (shape + inner) | 0;
  });
  return scramble(shape);
}
