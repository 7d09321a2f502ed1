import type { VNode } from 'preact';
import { Button, Notice } from './controls';
import { post } from './host';
import type { JobRequest, JobState, Progress } from './messages';

const send = post<JobRequest>;

const OUTDATED = {
  changed: 'has changed since this run.',
  deleted: 'no longer exists.',
  'uses a changed file': 'uses a file that has changed since this run.',
};

/** A job's progress, or why it gave nothing. `stale` says that the page below still shows an earlier result. */
export function JobStatus({ state, stale = false }: { state: JobState; stale?: boolean }): VNode {
  const { progress, problems, failure, outdated, title } = state;
  return (
    <>
      {progress && <ProgressBar progress={progress} floating={stale} />}
      {failure && (
        <Notice tone="unsure" icon="info" actions={!outdated && <RerunButton look="plain" />}>
          {failure}
        </Notice>
      )}
      {problems.length > 0 && <Problems problems={problems} stale={stale} />}
      {problems.length === 0 && outdated && (
        <Notice tone="unsure" icon="warning" actions={outdated !== 'deleted' && <RerunButton look="plain" />}>
          {title} {OUTDATED[outdated]}
        </Notice>
      )}
    </>
  );
}

function Problems({ problems, stale }: Pick<JobState, 'problems'> & { stale: boolean }): VNode {
  return (
    <Notice tone="bad">
      <strong>This scenario cannot run.</strong>
      <ul>
        {problems.map(({ line, message }) => (
          <li>
            <button class="link" onClick={() => send({ type: 'revealProblem', line })}>
              Line {line}
            </button>
            : {message}
          </li>
        ))}
      </ul>
      {stale && <p class="muted">The last run that worked is shown below.</p>}
    </Notice>
  );
}

export function RerunButton({ look = 'icon' }: { look?: 'icon' | 'plain' }): VNode {
  return <Button label="Run again" icon="rerun" look={look} onClick={() => send({ type: 'rerun' })} />;
}

function ProgressBar({ progress, floating }: { progress: Progress; floating: boolean }): VNode {
  const percent = progress.share === null ? undefined : Math.round(100 * progress.share);
  return (
    <div class={floating ? 'job floating' : 'job'}>
      <p>{progress.message}</p>
      <Button label="Stop" icon="stop" onClick={() => send({ type: 'stop' })} />
      <div class="progress" role="progressbar" aria-label="Progress" aria-valuenow={percent}>
        <div style={{ width: `${percent ?? 30}%` }} />
      </div>
    </div>
  );
}
