import '../shared/page.css';
import { render, type VNode } from 'preact';
import { PAGE_DATA_ID } from '../../../server/src/replay';
import type { Trace } from '../../../server/src/protocol/trace';
import { PageHeader } from '../shared/controls';
import { inEditor, usePanelState } from '../shared/host';
import { JobStatus } from '../shared/job-status';
import type { ReplayState } from './messages';
import { Replay } from './replay';

function Panel(): VNode | null {
  const state = usePanelState<ReplayState>();
  if (!state) return null;
  return state.run ? (
    <Replay title={state.title} run={state.run} alternatives={state.alternatives}>
      <JobStatus state={state} stale />
    </Replay>
  ) : (
    <main class="page">
      <PageHeader title={state.title} />
      <JobStatus state={state} />
    </main>
  );
}

/** An exported page holds its trace, and takes its theme from the browser. */
function exportedPage(): VNode {
  const themes = {
    'vscode-dark': 'prefers-color-scheme: dark',
    'vscode-high-contrast-light': 'prefers-contrast: more',
  };
  for (const [theme, query] of Object.entries(themes)) {
    const preference = matchMedia(`(${query})`);
    const apply = (): void => void document.body.classList.toggle(theme, preference.matches);
    preference.addEventListener('change', apply);
    apply();
  }
  const data = document.getElementById(PAGE_DATA_ID)!.textContent;
  const { title, trace } = JSON.parse(data) as { title: string; trace: Trace };
  return <Replay title={title} run={{ id: 'page', trace, origin: 'file', cursor: 0 }} alternatives={null} />;
}

render(inEditor ? <Panel /> : exportedPage(), document.body.appendChild(document.createElement('div')));
