import '../shared/page.css';
import './sweep.css';
import { render, type VNode } from 'preact';
import type { FigureName } from '../../../server/src/protocol/simulation';
import type { SweepParameter, SweepReport } from '../../../server/src/protocol/sweep';
import { Button, PageHeader, Toggle, Toggles } from '../shared/controls';
import { plural } from '../shared/format';
import { post, usePanelState, useRemembered } from '../shared/host';
import { JobStatus, RerunButton } from '../shared/job-status';
import { FIGURES } from '../shared/run-figures';
import { Chart } from './chart';
import { Findings } from './findings';
import { figuresIn, measureOf, usualFigures } from './measures';
import type { SweepRequest, SweepState } from './messages';
import { Results, Waits } from './results';
import { plotOf, usualParameter } from './series';

function factsOf({ rows, seeds }: SweepReport): string[] {
  const range = seeds.first === seeds.last ? `seed ${seeds.first}` : `seeds ${seeds.first} to ${seeds.last}`;
  return rows.length > 0 ? [plural(rows.length, 'point'), `${plural(rows[0].runs, 'run')} a point`, range] : [];
}

function Sweep(): VNode | null {
  const state = usePanelState<SweepState>();
  const [preferred, prefer] = useRemembered<FigureName[]>('figures', []);
  if (!state) return null;
  const { report } = state;
  const kept = report ? figuresIn(report).filter((figure) => preferred.includes(figure)) : [];
  const figures = kept.length > 0 || !report ? kept : usualFigures(report);
  const saveCsv = (perRun: boolean) => () => post<SweepRequest>({ type: 'saveCsv', figures, perRun });
  return (
    <main class="page">
      <PageHeader title={state.title} facts={report ? factsOf(report) : []}>
        {report && <Button label="Export CSV" icon="save" onClick={saveCsv(false)} />}
        {report && <Button label="Export each run" icon="save" onClick={saveCsv(true)} />}
        {!state.progress && <RerunButton />}
      </PageHeader>
      <JobStatus state={state} />
      {report && <Findings report={report} />}
      {report && <Charts report={report} source={state.title} figures={figures} onChoose={prefer} />}
    </main>
  );
}

interface ChartsProps {
  report: SweepReport;
  source: string;
  figures: FigureName[];
  onChoose(figures: FigureName[]): void;
}

function Charts({ report, source, figures, onChoose }: ChartsProps): VNode {
  const [preferred, prefer] = useRemembered<SweepParameter | null>('parameter', null);
  const parameter = preferred && report.parameters.includes(preferred) ? preferred : usualParameter(report);
  const plot = plotOf(report, parameter);
  const options = figuresIn(report).map((value) => ({
    value,
    label: FIGURES[value].title,
    hint: FIGURES[value].meaning,
  }));
  return (
    <>
      <div class="choices muted">
        {options.length > 1 && <Toggles label="Figures" options={options} values={figures} onChange={onChoose} />}
        {parameter && report.parameters.length > 1 && (
          <span class="tools">
            against <Toggle label="Horizontal axis" options={report.parameters} value={parameter} onChange={prefer} />
          </span>
        )}
      </div>
      <div class="charts">
        {figures.map((figure) => (
          <Chart key={figure} source={source} plot={plot} measure={measureOf(figure)} />
        ))}
      </div>
      <Results report={report} figures={figures} />
      <Waits report={report} source={source} />
    </>
  );
}

render(<Sweep />, document.body.appendChild(document.createElement('div')));
