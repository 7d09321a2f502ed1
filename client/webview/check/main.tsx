import '../shared/page.css';
import './check.css';
import { render, type VNode } from 'preact';
import { PageHeader, Toggle } from '../shared/controls';
import { post, usePanelState } from '../shared/host';
import { JobStatus, RerunButton } from '../shared/job-status';
import { InvariantChoice, RuleTable } from './induction';
import type { CheckRequest, CheckState } from './messages';
import { Properties } from './properties';
import { Bounds, Verdict } from './verdict';

const QUESTIONS = ['All interleavings', 'Induction'] as const;

function Check(): VNode | null {
  const state = usePanelState<CheckState>();
  if (!state) return null;
  const { report, question, invariants } = state;
  const ask = (change: Partial<typeof question>): void =>
    post<CheckRequest>({ type: 'ask', question: { ...question, ...change } });
  return (
    <main class="page check">
      <PageHeader title={state.title}>
        <Toggle
          label="What to check"
          options={QUESTIONS}
          value={QUESTIONS[Number(question.inductive)]}
          onChange={(chosen) => ask({ inductive: chosen === 'Induction' })}
        />
        {!state.progress && <RerunButton />}
      </PageHeader>
      {question.inductive && invariants.length > 1 && (
        <InvariantChoice invariants={invariants} except={question.except} onChange={(except) => ask({ except })} />
      )}
      <JobStatus state={state} />
      {report && (
        <>
          <Verdict report={report} />
          {report.induction && <RuleTable report={report} />}
          <Properties report={report} />
          <Bounds report={report} />
        </>
      )}
    </main>
  );
}

render(<Check />, document.body.appendChild(document.createElement('div')));
