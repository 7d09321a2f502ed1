import type { VNode } from 'preact';
import { describeEvent } from '../../../../server/src/trace';
import { Card, Mark } from '../../shared/controls';
import { classes, formatCount, formatTime } from '../../shared/format';
import { LongTable } from '../../shared/long-table';
import type { ReplayContext } from '../context';

export function Events({ context }: { context: ReplayContext }): VNode {
  const { trace, state, playback } = context;
  const head = (
    <>
      <th class="number" style={{ width: `${3 + formatCount(playback.length).length + 2}ch` }}>
        step
      </th>
      {trace.timed && <th class="number time-column">time</th>}
      <th>event</th>
      <th class="number line-column">{context.citesScenario && 'source'}</th>
    </>
  );
  const row = (index: number): VNode => {
    const text = describeEvent(trace, index);
    return (
      <tr
        class={classes('event', index === state.cursor - 1 && 'current', index >= state.cursor && 'muted')}
        onClick={() => playback.seek(index + 1)}
      >
        <td class="number muted">{formatCount(index + 1)}</td>
        {trace.timed && <td class="number muted">{formatTime(trace.events.time[index])}</td>}
        <td title={text}>
          {trace.violations.some(({ cursor }) => cursor === index + 1) && <Mark tone="bad" />}
          {trace.cycleStart !== null && index >= trace.cycleStart && <span title="Repeats for ever">↻ </span>}
          {text}
        </td>
        <td class="number">
          <SourceLink context={context} line={trace.events.line[index]} />
        </td>
      </tr>
    );
  };
  return (
    <Card name="events" title="Events">
      <LongTable head={head} count={playback.length} current={Math.max(state.cursor - 1, 0)} row={row} />
    </Card>
  );
}

export function SourceLink({ context, line }: { context: ReplayContext; line: number | null }): VNode | null {
  if (!line || !context.citesScenario) return null;
  return (
    <button class="link" title="Show this line of the scenario" onClick={() => context.revealLine(line)}>
      line {line}
    </button>
  );
}
