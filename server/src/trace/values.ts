// Values in words, as the rule language writes them.
import { NIL, NONE } from '../protocol/trace';
import type { FieldDeclaration, FieldValue, ValueType } from '../protocol/trace';

export const SET_OF_SITES: ValueType = { kind: 'set', item: { kind: 'site', optional: false } };

const BRACKETS: Partial<Record<ValueType['kind'], string>> = { set: '{}', queue: '[]', map: '[]', tuple: '()' };

export const itemType = (type: ValueType, index: number): ValueType =>
  type.kind === 'tuple' ? type.items[index] : 'item' in type ? type.item : type;

/** As in `{A, C}`, `[B, A]` or `(3, nil)`. A map lists its items in the order of the sites. */
export function spellValue(type: ValueType, value: FieldValue, nameOf: (site: number) => string): string {
  if (typeof value !== 'number') {
    const [open, close] = BRACKETS[type.kind]!;
    return open + value.map((item, index) => spellValue(itemType(type, index), item, nameOf)).join(', ') + close;
  }
  if (type.kind === 'site') return value === NIL ? 'nil' : value === NONE ? 'none' : nameOf(value);
  if (type.kind === 'bool') return value ? 'true' : 'false';
  return type.kind === 'enum' ? type.members[value] : String(value);
}

export function formatValue(sites: string[], { valueType }: FieldDeclaration, value: FieldValue): string {
  return spellValue(valueType, value, (site) => sites[site]);
}

export function siteLabel(sites: string[], site: number): string {
  return spellValue({ kind: 'site', optional: true }, site, (index) => sites[index]);
}

/** As in "Request(B)". */
export function messageLabel(
  name: string,
  types: ValueType[],
  values: FieldValue[],
  nameOf: (site: number) => string,
): string {
  return values.length === 0
    ? name
    : `${name}(${values.map((value, at) => spellValue(types[at], value, nameOf)).join(', ')})`;
}

/** The sites that a value names, at any depth. */
export function sitesIn(type: ValueType, value: FieldValue): number[] {
  if (typeof value === 'number') return type.kind === 'site' && value >= 0 ? [value] : [];
  return value.flatMap((item, index) => sitesIn(itemType(type, index), item));
}

export function declareField(name: string, valueType: ValueType, role: FieldDeclaration['role']): FieldDeclaration {
  const { kind } = valueType;
  const listsSites = (kind === 'set' || kind === 'queue') && valueType.item.kind === 'site';
  const type =
    role === 'status' ? role : kind === 'bool' ? 'flag' : kind === 'site' ? kind : listsSites ? 'sites' : 'other';
  return { name, type, valueType, role };
}
