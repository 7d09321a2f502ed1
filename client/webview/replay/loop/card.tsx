import type { VNode } from 'preact';
import { loopResult } from '../../../../server/src/replay';
import type { LoopTrace } from '../../../../server/src/protocol/trace';
import { cursorAtTime } from '../../../../server/src/trace';
import { Card, Mark, Stat } from '../../shared/controls';
import { formatCount, formatMeasure, formatTime, plural } from '../../shared/format';
import { LongTable } from '../../shared/long-table';
import type { ReplayContext } from '../context';
import { describeDependence } from './words';

/** What the shared loop came to, whatever the cursor. */
export function LoopCard({ context }: { context: ReplayContext }): VNode | null {
  const { trace } = context;
  const { loop: report, messages } = trace.report;
  if (!trace.loop || !report) return null;
  const tone = report.matchesSequential ? 'good' : report.finished < report.iterations ? 'unsure' : 'bad';
  return (
    <Card name="loop" title="Loop">
      <div class="card-body">
        <p class="loop-result">
          <Mark tone={tone}>{loopResult(report)}.</Mark> <span class="muted">{report.lesson}</span>
        </p>
        <dl class="stats">
          <Stat label="Analysis">{report.verdict}</Stat>
          <Stat label="Iterations">{formatCount(report.iterations)}</Stat>
          <Stat label={`Speed-up on ${plural(trace.sites.length, 'site')}`}>
            {formatMeasure(Number(report.speedup.toFixed(2)))}×
          </Stat>
          <Stat label="Messages">{formatCount(messages.total)}</Stat>
          <Stat label="Run out of order">{formatCount(report.orderViolations)}</Stat>
        </dl>
      </div>
      <div class="loop-tables">
        <Violations context={context} loop={trace.loop} total={report.orderViolations} />
        <Differences loop={trace.loop} total={report.differing} />
      </div>
    </Card>
  );
}

const firstOf = (shown: number, total: number): string =>
  shown < total ? ` (${formatCount(shown)} of ${formatCount(total)})` : '';

function Violations({
  context,
  loop,
  total,
}: {
  context: ReplayContext;
  loop: LoopTrace;
  total: number;
}): VNode | null {
  const violations = loop.dependences.filter(({ outOfOrder }) => outOfOrder).sort((a, b) => a.sinkTime - b.sinkTime);
  if (violations.length === 0) return null;
  const head = [<th class="sink-time">At</th>, <th>Run out of order{firstOf(violations.length, total)}</th>];
  const row = (index: number): VNode => {
    const { sinkTime } = violations[index];
    const seek = (): void => context.playback.seek(cursorAtTime(context.trace, sinkTime));
    return (
      <tr>
        <td>
          <button class="link" title="Go to this moment" onClick={seek}>
            {formatTime(sinkTime)}
          </button>
        </td>
        <td>{describeDependence(loop, violations[index])}</td>
      </tr>
    );
  };
  return <LongTable head={head} count={violations.length} current={null} row={row} />;
}

function Differences({ loop: { differences }, total }: { loop: LoopTrace; total: number }): VNode | null {
  if (differences.length === 0) return null;
  const head = [<th>Element{firstOf(differences.length, total)}</th>, <th>Sequential</th>, <th>On sites</th>];
  const row = (index: number): VNode => (
    <tr class="difference">
      <td>{differences[index].element}</td>
      <td>{differences[index].sequential}</td>
      <td>{differences[index].actual}</td>
    </tr>
  );
  return <LongTable head={head} count={differences.length} current={null} row={row} />;
}
