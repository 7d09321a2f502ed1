import '../shared/page.css';
import './explain.css';
import { render, type VNode } from 'preact';
import type { ExplainedLoop } from '../../../server/src/protocol/explain';
import { Notice, PageHeader } from '../shared/controls';
import { usePanelState } from '../shared/host';
import { Bernstein } from './bernstein';
import { useChoice } from './choice';
import { IterationSpace } from './iteration-space';
import type { ExplainState } from './messages';
import { SourceLink } from './source';
import { StatementGraph } from './statement-graph';
import { Transformations } from './transformations';
import { Verdict } from './verdict';
import { Working } from './working';

function Explain(): VNode | null {
  const state = usePanelState<ExplainState>();
  if (!state) return null;
  if (state.explained) return <Page key={state.opening} state={state} explained={state.explained} />;
  return (
    <main class="page">
      <PageHeader title={state.title} />
      <Staleness state={state} />
    </main>
  );
}

function Staleness({ state: { staleness } }: { state: ExplainState }): VNode | null {
  if (!staleness) return null;
  return (
    <Notice tone="unsure" icon="warning">
      {staleness}
    </Notice>
  );
}

function Page({ state, explained }: { state: ExplainState; explained: ExplainedLoop }): VNode {
  const { loop, axes, statements } = explained;
  const choice = useChoice(explained, state.opening);
  return (
    <main class="page explain">
      <PageHeader title={state.title} facts={[`line ${loop.line}`]}>
        <SourceLink at={loop.header} />
      </PageHeader>
      <Staleness state={state} />
      <Verdict loop={loop} />
      <div class="columns">
        <div>
          {axes.length > 0 && <IterationSpace explained={explained} choice={choice} isResized={state.isResized} />}
          {choice.pair && <Bernstein explained={explained} pair={choice.pair} />}
        </div>
        <div>
          {state.transformations.length > 0 && (
            <Transformations reports={state.transformations} canApply={!state.staleness} />
          )}
          {statements.length > 0 && <StatementGraph explained={explained} />}
          <Working loop={loop} />
        </div>
      </div>
    </main>
  );
}

render(<Explain />, document.body.appendChild(document.createElement('div')));
