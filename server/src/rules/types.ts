import { RULE_LIMITS } from './limits';

export type Type =
  | { kind: 'bool' }
  /** A `counter`, a range `low..high`, or the result of arithmetic. */
  | { kind: 'number'; low: number; high: number }
  /** `site?` is optional: it may also be nil or none. */
  | { kind: 'site'; optional: boolean }
  | { kind: 'enum'; name: string; members: string[] }
  /** A map has one item for each site. */
  | { kind: 'set' | 'queue' | 'map'; item: Type }
  | { kind: 'tuple'; items: Type[] }
  /** The items of `{}` and `[]`, which fit any type. No variable has it. */
  | { kind: 'any' };

export const BOOL: Type = { kind: 'bool' };
export const COUNTER: Type = { kind: 'number', low: 0, high: RULE_LIMITS.number };
export const INTEGER: Type = { kind: 'number', low: -RULE_LIMITS.number, high: RULE_LIMITS.number };
export const SITE: Type = { kind: 'site', optional: false };
export const OPTIONAL_SITE: Type = { kind: 'site', optional: true };
export const SITES: Type = { kind: 'set', item: SITE };
export const ANY: Type = { kind: 'any' };

export const partsOf = (type: Type): Type[] => ('item' in type ? [type.item] : 'items' in type ? type.items : []);

/** Its values are numbers, and not arrays. */
export const isScalar = (type: Type): boolean => !('item' in type || 'items' in type);

export const isCounter = (type: Type): boolean => type.kind === 'number' && type.high === RULE_LIMITS.number;

export const mentionsSites = (type: Type): boolean =>
  type.kind === 'site' || type.kind === 'map' || partsOf(type).some(mentionsSites);

export const countParts = (type: Type): number => partsOf(type).reduce((sum, part) => sum + countParts(part), 1);

/** As a text would write it. */
export function describeType(type: Type): string {
  switch (type.kind) {
    case 'number':
      if (isCounter(type) && type.low === 0) return 'counter';
      return isCounter(type) || type.low === type.high ? 'number' : `${type.low}..${type.high}`;
    case 'site':
      return type.optional ? 'site?' : 'site';
    case 'enum':
      return type.name;
    case 'set':
    case 'queue':
    case 'map':
      return type.item.kind === 'any' ? type.kind : `${type.kind} of ${describeType(type.item)}`;
    case 'tuple':
      return `(${type.items.map(describeType).join(', ')})`;
    default:
      return type.kind;
  }
}

/** The least type that holds the values of both; null if they have nothing in common. */
export function join(a: Type, b: Type): Type | null {
  if (a.kind === 'any' || b.kind === 'any') return a.kind === 'any' ? b : a;
  if (a.kind === 'number' && b.kind === 'number')
    return { kind: 'number', low: Math.min(a.low, b.low), high: Math.max(a.high, b.high) };
  if (a.kind === 'site' && b.kind === 'site') return a.optional ? a : b;
  if (a.kind !== b.kind || partsOf(a).length !== partsOf(b).length) return null;
  if (isScalar(a)) return a.kind === 'bool' || a === b ? a : null;
  const parts = partsOf(a).map((part, index) => join(part, partsOf(b)[index]));
  if (parts.includes(null)) return null;
  return 'item' in a ? { kind: a.kind, item: parts[0]! } : { kind: 'tuple', items: parts as Type[] };
}

/** Whether every value of `inner` is one of `outer`, given that the two can be joined. */
export function includes(outer: Type, inner: Type): boolean {
  if (outer.kind === 'number' && inner.kind === 'number') return outer.low <= inner.low && inner.high <= outer.high;
  if (outer.kind === 'site' && inner.kind === 'site') return outer.optional || !inner.optional;
  return partsOf(inner).every((part, index) => includes(partsOf(outer)[index], part));
}

/** The type of a `let` that starts with such a value, and may be given others. */
export function widen(type: Type): Type {
  if (type.kind === 'number') return INTEGER;
  if (type.kind === 'any') return SITE;
  if ('item' in type) return { kind: type.kind, item: widen(type.item) };
  return type.kind === 'tuple' ? { kind: 'tuple', items: type.items.map(widen) } : type;
}
