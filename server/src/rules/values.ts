// Values are plain JSON, and mean nothing without their type.
import { NIL, NONE } from '../protocol/trace';
import { mentionsSites } from './types';
import type { Type } from './types';

/**
 * A bool is 0 or 1, a site is its index (or NIL or NONE), and an enum's member is its position.
 * A set is a sorted array; a queue, a tuple and a map (by site) are arrays too.
 */
export type Value = number | Value[];

/** Arrays compare as words do in a dictionary. */
export function compareValues(a: Value, b: Value): number {
  if (typeof a === 'number' || typeof b === 'number') return (a as number) - (b as number);
  for (let index = 0; index < a.length && index < b.length; index++) {
    const order = compareValues(a[index], b[index]);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

export const sameValue = (a: Value, b: Value): boolean => a === b || compareValues(a, b) === 0;

export function copyValue(value: Value): Value {
  if (typeof value === 'number') return value;
  return value.some(Array.isArray) ? value.map(copyValue) : value.slice();
}

export function toSet(items: Value[]): Value[] {
  return items.toSorted(compareValues).filter((item, at, sorted) => at === 0 || !sameValue(item, sorted[at - 1]));
}

export const itemType = (type: Type, index: number): Type =>
  type.kind === 'tuple' ? type.items[index] : 'item' in type ? type.item : type;

/** The same value, with site s called names[s]. */
export function renameValue(type: Type, value: Value, names: ArrayLike<number>): Value {
  if (typeof value === 'number') return type.kind === 'site' && value >= 0 ? names[value] : value;
  if (!mentionsSites(type)) return value;
  const items = value.map((item, index) => renameValue(itemType(type, index), item, names));
  if (type.kind !== 'map') return type.kind === 'set' ? items.sort(compareValues) : items;
  const moved = items.slice();
  items.forEach((item, site) => (moved[names[site]] = item));
  return moved;
}

const BRACKETS: Partial<Record<Type['kind'], string>> = { set: '{}', queue: '[]', map: '[]', tuple: '()' };

/** As in `{A, C}`, `[B, A]` or `(3, nil)`. A map lists its items in the order of the sites. */
export function formatValue(type: Type, value: Value, nameOf: (site: number) => string): string {
  if (typeof value !== 'number') {
    const [open, close] = BRACKETS[type.kind]!;
    return open + value.map((item, index) => formatValue(itemType(type, index), item, nameOf)).join(', ') + close;
  }
  if (type.kind === 'site') return value === NIL ? 'nil' : value === NONE ? 'none' : nameOf(value);
  if (type.kind === 'bool') return value ? 'true' : 'false';
  return type.kind === 'enum' ? type.members[value] : String(value);
}

/** Reads what `formatValue` writes; undefined if it is no value of the type. `siteNamed` gets a name without quotes. */
export function parseValue(
  type: Type,
  text: string,
  sites: number,
  siteNamed: (name: string) => number | undefined,
): Value | undefined {
  const words = (text.match(/"[^"]*"|[()[\]{},]|[^\s()[\]{},]+/g) ?? []).reverse();
  const accept = (word: string): boolean => words.at(-1) === word && words.pop() !== undefined;
  const scalar = (type: Type, word: string): number | undefined => {
    if (type.kind === 'site') {
      if (word === 'nil' || word === 'none') return type.optional ? (word === 'nil' ? NIL : NONE) : undefined;
      return siteNamed(word.replace(/^"(.*)"$/, '$1'));
    }
    if (type.kind === 'number')
      return /^-?\d+$/.test(word) && +word >= type.low && +word <= type.high ? +word : undefined;
    const position = (type.kind === 'enum' ? type.members : ['false', 'true']).indexOf(word);
    return position < 0 ? undefined : position;
  };
  const read = (type: Type): Value | undefined => {
    const brackets = BRACKETS[type.kind];
    if (!brackets) return scalar(type, words.pop() ?? '');
    if (!accept(brackets[0])) return undefined;
    const length = type.kind === 'tuple' ? type.items.length : type.kind === 'map' ? sites : undefined;
    const items: Value[] = [];
    while (!accept(brackets[1])) {
      const item =
        items.length !== length && (items.length === 0 || accept(',')) ? read(itemType(type, items.length)) : undefined;
      if (item === undefined) return undefined;
      items.push(item);
    }
    if (items.length !== (length ?? items.length)) return undefined;
    return type.kind === 'set' ? toSet(items) : items;
  };
  const value = read(type);
  return words.length === 0 ? value : undefined;
}
