import type { VNode } from 'preact';
import type { SweepReport, SweepRow } from '../../../server/src/protocol/sweep';
import { Card } from '../shared/controls';
import { classes, formatCount, formatMeasure } from '../shared/format';
import { formatEstimate, formatValue, parameterTitle } from './series';

interface Column {
  title: string;
  text(row: SweepRow): string;
  alarming?(row: SweepRow): boolean;
}

function columnsOf({ rows }: SweepReport): Column[] {
  const tally = (title: string, key: 'stalled' | 'violated' | 'cutOff'): Column => ({
    title,
    text: (row) => `${formatCount(row[key])} / ${formatCount(row.runs)}`,
    alarming: (row) => row[key] > 0,
  });
  const columns: (Column | false)[] = [
    { title: 'wait (ms)', text: (row) => formatEstimate(row.wait) },
    tally('stalled', 'stalled'),
    { title: 'messages an entry', text: (row) => formatEstimate(row.messagesPerEntry) },
    rows.some(({ harmonic }) => harmonic !== null) && {
      title: 'H(n−1)',
      text: ({ harmonic }) => (harmonic === null ? '' : formatMeasure(harmonic)),
    },
    rows.some(({ violated }) => violated > 0) && tally('violated', 'violated'),
    rows.some(({ cutOff }) => cutOff > 0) && tally('cut off', 'cutOff'),
  ];
  return columns.filter((column) => column !== false);
}

export function Results({ report }: { report: SweepReport }): VNode {
  const columns = columnsOf(report);
  return (
    <Card name="results" title="Results">
      <div class="results">
        <table>
          <thead>
            <tr>
              {report.parameters.map((parameter) => (
                <th>{parameterTitle(parameter)}</th>
              ))}
              {columns.map(({ title }) => (
                <th class="number">{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {report.rows.map((row) => (
              <tr>
                {report.parameters.map((parameter) => (
                  <th scope="row">{formatValue(row.parameters[parameter]!)}</th>
                ))}
                {columns.map(({ text, alarming }) => (
                  <td class={classes('number', alarming?.(row) && 'alarming')}>{text(row)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}
