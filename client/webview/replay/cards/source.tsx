import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { Card } from '../../shared/controls';
import { classes } from '../../shared/format';
import { LongTable } from '../../shared/long-table';

/** An exported page has no editor beside it, so it carries the scenario. */
export function Source({ text, line }: { text: string; line: number | null }): VNode {
  const lines = useMemo(() => text.trimEnd().split(/\r\n?|\n/), [text]);
  const head = (
    <>
      <th class="number line-column">line</th>
      <th>statement</th>
    </>
  );
  const row = (index: number): VNode => (
    <tr class={classes(index + 1 === line && 'current')}>
      <td class="number muted">{index + 1}</td>
      <td title={lines[index]}>
        <code class="source-line">{lines[index]}</code>
      </td>
    </tr>
  );
  return (
    <Card name="source" title="Scenario">
      <LongTable head={head} count={lines.length} current={line && line - 1} row={row} />
    </Card>
  );
}
