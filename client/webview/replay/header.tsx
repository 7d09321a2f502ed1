import type { VNode } from 'preact';
import { loopResult } from '../../../server/src/replay';
import { eventCount } from '../../../server/src/trace';
import { Folded, Ignored, Warnings } from '../shared/caveats';
import { Button, Mark, Notice, PageHeader, Popover } from '../shared/controls';
import { formatCount, listSome, plural } from '../shared/format';
import { inEditor, post } from '../shared/host';
import { Reachability } from '../shared/reachability';
import { saveFigure } from '../shared/svg-export';
import { SHORTCUTS } from './commands';
import { windowOnShow } from './lanes/space-time';
import type { ReplayRequest, Run } from './messages';
import { MOST_SITES_DRAWN } from './network/network';

const send = post<ReplayRequest>;

export function Header({ title, run }: { title: string; run: Run }): VNode {
  const { algorithm, sites, report, timed } = run.trace;
  const facts = [
    algorithm.name,
    algorithm.mutation && `mutate ${algorithm.mutation}`,
    plural(sites.length, 'site'),
    timed && `seed ${report.seed}`,
  ];
  return (
    <div>
      <PageHeader title={title} facts={facts}>
        <Popover label="Keyboard" icon="keyboard">
          <dl class="shortcuts">
            {SHORTCUTS.filter(([keys]) => inEditor || keys !== 'W').map(([keys, action]) => (
              <>
                <dt>
                  {keys.split(' ').map((key) => (
                    <kbd>{key}</kbd>
                  ))}
                </dt>
                <dd>{action}</dd>
              </>
            ))}
          </dl>
        </Popover>
        <ExportMenu hasNetwork={sites.length <= MOST_SITES_DRAWN} />
      </PageHeader>
      <Summary run={run} />
    </div>
  );
}

function ExportMenu({ hasNetwork }: { hasNetwork: boolean }): VNode {
  const item = (label: string, onClick: () => void): VNode => (
    <button class="menu-item" onClick={onClick}>
      {label}
    </button>
  );
  return (
    <Popover label="Export" icon="save">
      {hasNetwork && item('Network as SVG', () => saveFigure('network'))}
      {item('Space-time diagram as SVG', () => saveFigure('space-time'))}
      {inEditor && item('Space-time diagram as TikZ', () => send({ type: 'saveTikz', ...windowOnShow() }))}
      {inEditor && item('Replay as an HTML page', () => send({ type: 'savePage' }))}
      {inEditor && item('Trace file', () => send({ type: 'saveTrace' }))}
      {inEditor && item('Steps scenario', () => send({ type: 'saveScenario' }))}
    </Popover>
  );
}

function Summary({ run: { trace, origin } }: { run: Run }): VNode {
  const { report } = trace;
  const { order, entries, violations } = report;
  const expectations = origin === 'counterexample' ? [] : report.expectations;
  const undecided = expectations.filter((result) => result.undecided).length;
  const failed = expectations.filter(({ passed }) => !passed).length - undecided;
  return (
    <ul class="summary" aria-label="Summary">
      <li>{entries > 1 && entries <= 8 ? `Order ${order.join(', ')}` : plural(entries, 'entry', 'entries')}</li>
      <li>{plural(report.messages.total, 'message')}</li>
      {report.loop && (
        <li>
          <Mark tone={report.loop.matchesSequential ? 'good' : 'bad'}>{loopResult(report.loop)}</Mark>
        </li>
      )}
      {violations.length > 0 && (
        <li>
          <Mark tone="bad">{violations.map(({ property }) => property).join(', ')}</Mark>
        </li>
      )}
      {expectations.length > 0 && (
        <li>
          {failed > 0 ? (
            <Mark tone="bad">{plural(failed, 'expectation')} failed</Mark>
          ) : undecided > 0 ? (
            <Mark tone="unsure">{plural(undecided, 'expectation')} not decided</Mark>
          ) : (
            <Mark tone="good">{plural(expectations.length, 'expectation')} met</Mark>
          )}
        </li>
      )}
    </ul>
  );
}

const lineLink = (line: number): VNode => (
  <button class="link" disabled={!inEditor} onClick={() => send({ type: 'revealLine', line })}>
    line {line}
  </button>
);

/** What the reader must know about this run before watching it. */
export function RunNotices({ run: { trace, origin, induction } }: { run: Run }): VNode {
  const { report, cycleStart } = trace;
  const branches = (trace.recipe.branches ?? []).map(({ cursor }) => formatCount(cursor + 1));
  const length = eventCount(trace);
  const save = inEditor && (
    <Button label="Save as scenario" icon="save" onClick={() => send({ type: 'saveScenario' })} />
  );
  const undo = inEditor && <Button label="Undo" onClick={() => send({ type: 'undoBranch' })} />;
  const causes = report.stuck.map(({ reason }) => <p>{reason}</p>);
  const repeats = cycleStart !== null && cycleStart < length;
  return (
    <>
      {branches.length > 0 ? (
        <Notice tone="info" icon="branch" actions={[undo, save]}>
          A what-if run: you chose {branches.length > 1 ? 'steps' : 'step'} {listSome(branches, 6)}.
        </Notice>
      ) : induction?.rule ? (
        <Notice tone="info" actions={save}>
          A counterexample to induction: the chosen invariants hold at step 0, and <code>{induction.rule}</code> breaks{' '}
          {induction.property}. <Reachability reachable={induction.reachable} />
        </Notice>
      ) : (
        (origin === 'counterexample' || repeats) && (
          <Notice tone="info" actions={origin === 'counterexample' && save}>
            A counterexample of {plural(length, 'step')}.
            {repeats && ` From step ${cycleStart + 1} on, it repeats for ever.`}
          </Notice>
        )
      )}
      {trace.truncated && (
        <Notice tone="info">
          The replay holds the first {formatCount(length)} of {plural(report.events, 'event')}. The figures cover them
          all.
        </Notice>
      )}
      {trace.timed && report.unserved.length > 0 && (
        <Notice tone="unsure" icon="warning">
          <strong>
            Never served: {report.unserved.length === 1 ? 'site' : 'sites'} {listSome(report.unserved, 8)}.
          </strong>
          <Folded noun="cause" items={causes} />
        </Notice>
      )}
      <Warnings warnings={report.warnings} />
      {origin !== 'counterexample' && <Ignored ignored={report.ignored} link={lineLink} />}
    </>
  );
}
