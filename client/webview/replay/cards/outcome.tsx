import type { VNode } from 'preact';
import { Card, Mark, Stat } from '../../shared/controls';
import { formatCount, formatMeasure, formatTime, listSome } from '../../shared/format';
import type { Scene } from '../scene';
import { SourceLink } from './events';

const ENDINGS = {
  quiet: 'nothing was left to do',
  until: 'it reached its until time',
  limit: 'it reached the limit on events',
};

/** The whole run's figures, whatever the cursor. */
export function Outcome({ scene }: { scene: Scene }): VNode {
  const { report, timed } = scene.trace;
  const byType = Object.entries(report.messages.byType).map(([type, count]) => `${formatCount(count)} ${type}`);
  return (
    <Card name="outcome" title="Outcome">
      <div class="card-body">
        <dl class="stats">
          <Stat label="Entries">{formatCount(report.entries)}</Stat>
          <Stat label="Messages">{formatCount(report.messages.total)}</Stat>
          <Stat label="Messages an entry">{formatMeasure(report.messagesPerEntry)}</Stat>
          {timed && <Stat label="Mean wait">{formatTime(report.wait.mean)}</Stat>}
          {timed && <Stat label="Longest wait">{formatTime(report.wait.max)}</Stat>}
        </dl>
        <dl class="facts">
          <dt>Order</dt>
          <dd>{listSome(report.order, 40, report.entries) || 'no site entered'}</dd>
          <dt>Sent</dt>
          <dd>
            {byType.join(', ') || 'nothing'}
            {report.messages.lost > 0 && `; ${formatCount(report.messages.lost)} lost`}
          </dd>
          {timed && <dt>Ended</dt>}
          {timed && <dd>{`at ${formatTime(report.time)}, when ${ENDINGS[report.ended]}`}</dd>}
        </dl>
        <ul aria-label="Expectations">
          {(scene.citesScenario ? report.expectations : []).map(({ line, passed, text, actual }) => (
            <li>
              <Mark tone={passed ? 'good' : 'bad'} /> <code>{text}</code>{' '}
              {!passed && <strong>failed: {actual} </strong>}
              <SourceLink scene={scene} line={line} />
            </li>
          ))}
        </ul>
      </div>
    </Card>
  );
}
