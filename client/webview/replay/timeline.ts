// Positions along a trace. Cursor k is at k, and event e at e + ½.
import { EATING, type Trace } from '../../../server/src/protocol/trace';
import { positionOfEvent } from '../../../server/src/replay';
import { cursorAtTime, eventCount, type TraceMessage } from '../../../server/src/trace';
import { clamp, lerp } from '../shared/geometry';

/** The clock stands still from an event to the cursor after it, then runs to the time of the next event. */
export function timeAt(trace: Trace, position: number): number {
  const { time } = trace.events;
  const cursor = clamp(Math.floor(position), 0, time.length);
  const now = time[cursor - 1] ?? 0;
  return lerp(now, time[cursor] ?? now, clamp(2 * (position - cursor), 0, 1));
}

/** Spreads the time between two events evenly over the space between them. */
export function positionOfTime(trace: Trace, time: number): number {
  const cursor = cursorAtTime(trace, time);
  const [before, after] = [trace.events.time[cursor - 1] ?? 0, trace.events.time[cursor]];
  const start = cursor === 0 ? 0 : positionOfEvent(cursor - 1);
  return after === undefined ? start : lerp(start, positionOfEvent(cursor), (time - before) / (after - before));
}

/** When a message leaves its sender and when it ends; null while it has no route. */
export function flightOf(trace: Trace, message: TraceMessage): { start: number; end: number } | null {
  if (message.departure === null) return null;
  const sent = positionOfEvent(message.sentBy ?? -1);
  const end = positionOfEvent(message.endedBy ?? eventCount(trace) + 1);
  const left = message.departure > message.sentAt ? positionOfTime(trace, message.departure) : sent;
  return { start: clamp(left, sent, end - 1), end };
}

/** The cursors just after a site entered its critical section. */
export function entryCursors({ events, changes, algorithm }: Trace): number[] {
  const status = algorithm.fields.findIndex(({ role }) => role === 'status');
  const cursors: number[] = [];
  for (let event = 0, change = 0; event < events.time.length; event++)
    for (; change < events.changeEnd[event]; change++)
      if (changes.field[change] === status && changes.after[change] === EATING) cursors.push(event + 1);
  return cursors;
}

/** The nearest of the rising `cursors` on one side of `cursor`. */
export function nearest(cursors: number[], cursor: number, direction: 1 | -1): number | undefined {
  return direction > 0 ? cursors.find((other) => other > cursor) : cursors.findLast((other) => other < cursor);
}
