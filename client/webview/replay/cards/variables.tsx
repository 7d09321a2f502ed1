import type { VNode } from 'preact';
import { formatValue } from '../../../../server/src/trace';
import { Card } from '../../shared/controls';
import { classes } from '../../shared/format';
import { LongTable } from '../../shared/long-table';
import { longestName, type Scene } from '../scene';
import { SiteChip } from '../site-chip';

/** Values that say nothing is going on. */
const RESTING = new Set(['nil', 'false', 'thinking', '[]']);

export function Variables({ scene }: { scene: Scene }): VNode {
  const { trace, event, chosen } = scene;
  const { fields } = trace.algorithm;
  const head = (
    <>
      <th style={{ width: `${64 + 7 * longestName(trace, 12)}px` }}>site</th>
      {fields.map(({ name, type }) => (
        <th class={`${type}-field`} title={name}>
          {name}
        </th>
      ))}
    </>
  );
  const row = (site: number): VNode => (
    <tr class={classes(site === event?.site && 'current', scene.state.crashed.has(site) && 'crashed')}>
      <th scope="row">
        <SiteChip scene={scene} site={site} />
      </th>
      {fields.map((_, field) => (
        <Value scene={scene} site={site} field={field} />
      ))}
    </tr>
  );
  return (
    <Card name="variables" title="Variables">
      <LongTable head={head} count={trace.sites.length} current={chosen ?? event?.site ?? null} row={row} />
    </Card>
  );
}

function Value({ scene: { trace, state, event }, site, field }: { scene: Scene; site: number; field: number }): VNode {
  const { fields } = trace.algorithm;
  const value = formatValue(trace.sites, fields[field], state.values[site * fields.length + field]);
  const change = site === event?.site && event.changes.find((change) => change.field === field);
  if (!change)
    return (
      <td class={classes(RESTING.has(value) && 'muted')} title={value}>
        {value}
      </td>
    );
  const before = formatValue(trace.sites, fields[field], change.before);
  return (
    <td title={`${value}, was ${before}`}>
      <ins>{value}</ins> <del>{before}</del>
    </td>
  );
}
