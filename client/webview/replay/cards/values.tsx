// Values too long for a table's cell, written out in full.
import type { VNode } from 'preact';
import type { FieldValue, ValueType } from '../../../../server/src/protocol/trace';
import { spellValue } from '../../../../server/src/trace';
import { formatCount } from '../../shared/format';

const MOST_ITEMS = 64;

/** A map names the site of each item, which its short form leaves to be counted. */
export function FullValue({ sites, type, value }: { sites: string[]; type: ValueType; value: FieldValue }): VNode {
  const nameOf = (site: number): string => sites[site];
  if (type.kind !== 'map') return <code>{spellValue(type, value, nameOf)}</code>;
  const items = value as FieldValue[];
  return (
    <span class="map">
      {items.slice(0, MOST_ITEMS).map((item, site) => (
        <code>
          <span class="muted">{sites[site]}:</span> {spellValue(type.item, item, nameOf)}
        </code>
      ))}
      {items.length > MOST_ITEMS && <span class="muted">and {formatCount(items.length - MOST_ITEMS)} more</span>}
    </span>
  );
}

export const isCompound = ({ kind }: ValueType): boolean => ['set', 'queue', 'map', 'tuple'].includes(kind);
