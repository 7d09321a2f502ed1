import type { VNode } from 'preact';
import type { FigureName } from '../../../server/src/protocol/simulation';
import type { SweepReport, SweepRow } from '../../../server/src/protocol/sweep';
import { Button, Card } from '../shared/controls';
import { classes, formatCount, formatMeasure } from '../shared/format';
import { WaitHistogram } from '../shared/histogram';
import { useRemembered } from '../shared/host';
import { FIGURES } from '../shared/run-figures';
import { saveFigure } from '../shared/svg-export';
import { formatEstimate, formatValue, parameterTitle, pointName } from './series';

interface Column {
  title: string;
  text(row: SweepRow): string;
  alarming?(row: SweepRow): boolean;
}

function columnsOf({ rows }: SweepReport, figures: FigureName[]): Column[] {
  const tally = (title: string, key: 'stalled' | 'violated' | 'cutOff'): Column => ({
    title,
    text: (row) => `${formatCount(row[key])} / ${formatCount(row.runs)}`,
    alarming: (row) => row[key] > 0,
  });
  const baseline = rows.find(({ difference }) => difference)?.difference?.from;
  const ofFigure = (figure: FigureName): (Column | false)[] => {
    const { title, unit } = FIGURES[figure];
    return [
      {
        title: title.toLowerCase() + (/^ms|\//.test(unit) ? ` (${unit})` : ''),
        text: (row) => formatEstimate(row[figure]),
      },
      baseline !== undefined &&
        (figure === 'wait' || figure === 'messagesPerEntry') && {
          title: `less ${baseline}'s`,
          text: ({ difference }) => (difference ? formatEstimate(difference[figure]) : ''),
        },
    ];
  };
  const columns: (Column | false)[] = [
    tally('stalled', 'stalled'),
    ...figures.flatMap(ofFigure),
    figures.includes('messagesPerEntry') &&
      rows.some(({ harmonic }) => harmonic !== null) && {
        title: 'H(n−1)',
        text: ({ harmonic }) => (harmonic === null ? '' : formatMeasure(harmonic)),
      },
    rows.some(({ violated }) => violated > 0) && tally('violated', 'violated'),
    rows.some(({ cutOff }) => cutOff > 0) && tally('cut off', 'cutOff'),
  ];
  return columns.filter((column) => column !== false);
}

export function Results({ report, figures }: { report: SweepReport; figures: FigureName[] }): VNode {
  const columns = columnsOf(report, figures);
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

/** The waits of all the runs at one point. */
export function Waits({ report, source }: { report: SweepReport; source: string }): VNode | null {
  const [chosen, choose] = useRemembered('point', '');
  const rows = report.rows.filter(({ waitHistogram }) => waitHistogram.length > 0);
  const names = rows.map((row) => pointName(report, row));
  const index = Math.max(names.indexOf(chosen), 0);
  if (rows.length === 0) return null;
  const title = `Waits${names[index] && ` at ${names[index]}`}: ${source}`;
  const tools = (
    <>
      {rows.length > 1 && (
        <select aria-label="Point" value={names[index]} onChange={(event) => choose(event.currentTarget.value)}>
          {names.map((name) => (
            <option value={name}>{name}</option>
          ))}
        </select>
      )}
      <Button label="Export Waits as SVG" icon="save" look="icon" onClick={() => saveFigure('waits', title)} />
    </>
  );
  return (
    <Card name="waits" title="Waits" tools={tools}>
      <WaitHistogram bins={rows[index].waitHistogram} />
    </Card>
  );
}
