import '../shared/page.css';
import './check.css';
import { render, type VNode } from 'preact';
import { PageHeader } from '../shared/controls';
import { usePanelState } from '../shared/host';
import { JobStatus, RerunButton } from '../shared/job-status';
import type { CheckState } from './messages';
import { Properties } from './properties';
import { Bounds, Verdict } from './verdict';

function Check(): VNode | null {
  const state = usePanelState<CheckState>();
  if (!state) return null;
  const { report } = state;
  return (
    <main class="page check">
      <PageHeader title={state.title} facts={['all interleavings']}>
        {!state.progress && <RerunButton />}
      </PageHeader>
      <JobStatus state={state} />
      {report && [<Verdict report={report} />, <Properties report={report} />, <Bounds report={report} />]}
    </main>
  );
}

render(<Check />, document.body.appendChild(document.createElement('div')));
