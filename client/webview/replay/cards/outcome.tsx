import type { VNode } from 'preact';
import { Expectation } from '../../shared/caveats';
import { Card, Stat } from '../../shared/controls';
import { DASH, formatCount, formatMeasure, formatTime, listSome } from '../../shared/format';
import { WaitHistogram } from '../../shared/histogram';
import { FIGURES } from '../../shared/run-figures';
import type { ReplayContext } from '../context';
import { SourceLink } from './events';

const ENDINGS = {
  quiet: 'nothing was left to do',
  idle: 'every request had been served',
  fault: 'a rule failed',
  until: 'it reached its until time',
  limit: 'it reached a limit',
};

const FORMATS = {
  syncDelay: formatTime,
  throughput: (rate: number): string => `${formatMeasure(rate)} /s`,
  hopsPerEntry: formatMeasure,
  overtaking: (share: number): string => `${formatMeasure(100 * share)}%`,
};
const FURTHER = Object.keys(FORMATS) as (keyof typeof FORMATS)[];

const shown = (figure: number | null, format: (figure: number) => string): string =>
  figure === null ? DASH : format(figure);

/** The whole run's figures, whatever the cursor. */
export function Outcome({ context }: { context: ReplayContext }): VNode {
  const { report, timed } = context.trace;
  const { figures } = report;
  const byType = Object.entries(report.messages.byType).map(([type, count]) => `${formatCount(count)} ${type}`);
  return (
    <Card name="outcome" title="Outcome">
      <div class="card-body">
        <dl class="stats">
          <Stat label="Entries">{formatCount(report.entries)}</Stat>
          <Stat label="Messages">{formatCount(report.messages.total)}</Stat>
          <Stat label="Messages an entry">{shown(figures.messagesPerEntry, formatMeasure)}</Stat>
          {timed && <Stat label="Mean wait">{shown(figures.wait, formatTime)}</Stat>}
          {timed && <Stat label="Longest wait">{figures.wait === null ? DASH : formatTime(report.wait.max)}</Stat>}
          {FURTHER.filter((figure) => timed && figures[figure] !== null).map((figure) => (
            <Stat label={FIGURES[figure].title} hint={FIGURES[figure].meaning}>
              {FORMATS[figure](figures[figure]!)}
            </Stat>
          ))}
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
        {timed && report.waitHistogram.length > 1 && <WaitHistogram bins={report.waitHistogram} />}
        <ul aria-label="Expectations">
          {(context.citesScenario ? report.expectations : []).map((result) => (
            <li>
              <Expectation result={result} /> <SourceLink context={context} line={result.line} />
            </li>
          ))}
        </ul>
      </div>
    </Card>
  );
}
