import '../shared/page.css';
import './sweep.css';
import { render, type VNode } from 'preact';
import type { SweepParameter, SweepReport } from '../../../server/src/protocol/sweep';
import { Button, Notice, PageHeader, Toggle } from '../shared/controls';
import { formatCount, plural } from '../shared/format';
import { post, usePanelState, useRemembered } from '../shared/host';
import { JobStatus, RerunButton } from '../shared/job-status';
import { Chart, type Measure } from './chart';
import type { SweepRequest, SweepState } from './messages';
import { Results } from './results';
import { plotOf, usualParameter } from './series';

const WAIT: Measure = {
  name: 'wait',
  title: 'Mean wait',
  unit: 'ms',
  of: (row) => row.wait,
  note: ({ stalled }) => ({ text: `${formatCount(stalled)} stalled`, alarming: stalled > 0 }),
};
const MESSAGES: Measure = {
  name: 'messages',
  title: 'Messages an entry',
  unit: 'messages',
  of: (row) => row.messagesPerEntry,
  law: { name: 'H(n−1)', of: (row) => row.harmonic },
};

function Sweep(): VNode | null {
  const state = usePanelState<SweepState>();
  if (!state) return null;
  const { report } = state;
  const facts = report?.rows.length
    ? [plural(report.rows.length, 'point'), `${plural(report.rows[0].runs, 'run')} a point`]
    : [];
  return (
    <main class="page">
      <PageHeader title={state.title} facts={facts}>
        {report && <Button label="Export CSV" icon="save" onClick={() => post<SweepRequest>({ type: 'saveCsv' })} />}
        {!state.progress && <RerunButton />}
      </PageHeader>
      <JobStatus state={state} />
      {report && <Charts report={report} source={state.title} />}
    </main>
  );
}

function Charts({ report, source }: { report: SweepReport; source: string }): VNode {
  const [preferred, prefer] = useRemembered<SweepParameter | null>('parameter', null);
  const parameter = preferred && report.parameters.includes(preferred) ? preferred : usualParameter(report);
  const plot = plotOf(report, parameter);
  const total = (key: 'stalled' | 'cutOff'): number => report.rows.reduce((sum, row) => sum + row[key], 0);
  return (
    <>
      {total('stalled') > 0 && (
        <Notice tone="unsure" icon="warning">
          {plural(total('stalled'), 'run')} stalled with a site still hungry. Waits count only the requests that were
          served, so they flatter those points.
        </Notice>
      )}
      {total('cutOff') > 0 && (
        <Notice tone="unsure" icon="warning">
          {plural(total('cutOff'), 'run')} reached the limit on events before the end.
        </Notice>
      )}
      {parameter && report.parameters.length > 1 && (
        <div class="tools muted">
          Plot against{' '}
          <Toggle label="Horizontal axis" options={report.parameters} value={parameter} onChange={prefer} />
        </div>
      )}
      <div class="charts">
        <Chart source={source} plot={plot} measure={WAIT} />
        <Chart source={source} plot={plot} measure={MESSAGES} />
      </div>
      <Results report={report} />
    </>
  );
}

render(<Sweep />, document.body.appendChild(document.createElement('div')));
