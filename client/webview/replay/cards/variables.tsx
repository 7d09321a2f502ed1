import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { FieldDeclaration, Trace } from '../../../../server/src/protocol/trace';
import { formatValue } from '../../../../server/src/trace';
import { Card } from '../../shared/controls';
import { classes } from '../../shared/format';
import { clamp } from '../../shared/geometry';
import { LongTable } from '../../shared/long-table';
import { longestName, type ReplayContext } from '../context';
import { valueAt } from '../pointers';
import { SiteChip } from '../site-chip';
import { FullValue, isCompound } from './values';

/** Values that say nothing is going on. */
const RESTING = new Set(['nil', 'false', 'thinking', '[]', '{}', 'stopped']);
const LETTER_WIDTH = 7;
/** The width of a column is judged by this many of its values. */
const SAMPLE = 2000;
const WIDEST = 22;
/** In pixels. A wider table takes two of the page's columns. */
const HALF_PAGE = 340;

interface Column extends FieldDeclaration {
  field: number;
  /** In characters. */
  longest: number;
}

function columnsOf(trace: Trace): Column[] {
  const { algorithm, changes, sites, snapshots } = trace;
  const columns = algorithm.fields.map((declaration, field) => ({
    ...declaration,
    field,
    longest: formatValue(sites, declaration, valueAt(trace, snapshots[0], 0, field)).length,
  }));
  for (const [change, field] of changes.field.slice(0, SAMPLE).entries())
    columns[field].longest = Math.max(
      columns[field].longest,
      formatValue(sites, columns[field], changes.after[change]).length,
    );
  const order = ['status', 'plain', 'timer', 'const', 'ghost'];
  return columns
    .filter(({ role }) => order.includes(role))
    .sort((a, b) => order.indexOf(a.role) - order.indexOf(b.role));
}

/** A short value has room for the old one beside it. */
const widthOf = ({ name, longest }: Column): number =>
  14 +
  LETTER_WIDTH * clamp(Math.max(name.length, 1.8 * longest), 4, Math.max(name.length, Math.min(longest, WIDEST), 15));

export function Variables({ context }: { context: ReplayContext }): VNode {
  const { trace, state, event, chosen } = context;
  const columns = useMemo(() => columnsOf(trace), [trace]);
  const isWide = columns.reduce((sum, column) => sum + widthOf(column), 0) > HALF_PAGE;
  const focus = chosen ?? event?.site ?? null;
  const head = (
    <>
      <th style={{ width: `${56 + LETTER_WIDTH * longestName(trace, 12)}px` }}>site</th>
      {columns.map((column) => (
        <th
          class={classes(column.role === 'ghost' && 'ghost')}
          style={{ width: `${Math.round(widthOf(column))}px` }}
          title={column.role === 'ghost' ? `${column.name} is a ghost: only properties read it` : column.name}
        >
          {column.name}
        </th>
      ))}
    </>
  );
  const row = (site: number): VNode => (
    <tr class={classes(site === event?.site && 'current', state.crashed.has(site) && 'crashed')}>
      <th scope="row">
        <SiteChip context={context} site={site} />
      </th>
      {columns.map((column) => (
        <Value context={context} site={site} column={column} />
      ))}
    </tr>
  );
  const long = columns.filter(
    ({ valueType, longest }) => valueType.kind === 'map' || (isCompound(valueType) && longest > WIDEST),
  );
  return (
    <Card name="variables" title="Variables">
      <div class={classes(isWide && 'wide')}>
        <LongTable head={head} count={trace.sites.length} current={focus} row={row} />
      </div>
      {long.length > 0 && (
        <div class="card-body">
          <dl class="facts" aria-label="In full">
            {long.map(({ name, valueType, field }) => (
              <>
                <dt>
                  {trace.sites[focus ?? 0]}'s {name}
                </dt>
                <dd>
                  <FullValue sites={trace.sites} type={valueType} value={valueAt(trace, state, focus ?? 0, field)} />
                </dd>
              </>
            ))}
          </dl>
        </div>
      )}
    </Card>
  );
}

function Value({
  context: { trace, state, event },
  site,
  column,
}: {
  context: ReplayContext;
  site: number;
  column: Column;
}): VNode {
  const spell: typeof formatValue = (sites, field, value) =>
    field.role === 'timer' ? (value ? 'running' : 'stopped') : formatValue(sites, field, value);
  const value = spell(trace.sites, column, valueAt(trace, state, site, column.field));
  const change = site === event?.site && event.changes.find(({ field }) => field === column.field);
  if (!change)
    return (
      <td class={classes(RESTING.has(value) && 'muted')} title={value}>
        {value}
      </td>
    );
  const before = spell(trace.sites, column, change.before);
  return (
    <td title={`${value}, was ${before}`}>
      <ins>{value}</ins> <del>{before}</del>
    </td>
  );
}
