import type { VNode } from 'preact';
import { isGossip, messageLooks, messagesIn } from '../../../../server/src/replay';
import type { TraceMessage } from '../../../../server/src/trace';
import { Arrow } from '../../shared/figure';
import { shorten } from '../../shared/format';
import { between, clamp, curveBetween, type Point, translate } from '../../shared/geometry';
import { FaultMark } from '../fault-marks';
import { flightOf } from '../timeline';
import type { LaneLayerProps } from './lane-scale';

const LETTER_WIDTH = 5.8;
const LABEL_HEIGHT = 11;
/** The pitch from which an arrow names the site that it carries, and from which it has its whole label. */
const SHORT_LABELS = 18;
const FULL_LABELS = 48;

interface MessageLine {
  message: TraceMessage;
  start: Point;
  end: Point;
}

export function MessageArrows({ trace, scale }: LaneLayerProps): VNode {
  const lines = messagesIn(trace, scale).flatMap((message): MessageLine[] => {
    const [from, to, flight] = [scale.y(message.from), scale.y(message.to), flightOf(trace, message)];
    if (from === undefined || to === undefined || !flight) return [];
    const [left, right] =
      scale.axis === 'Time'
        ? [
            scale.xOfTime(message.departure!),
            message.arrival === null ? scale.right + 20 : scale.xOfTime(message.arrival),
          ]
        : [scale.x(flight.start), scale.x(flight.end)];
    return [{ message, start: { x: left, y: from }, end: { x: right, y: message.lost ? (from + 2 * to) / 3 : to } }];
  });
  const head = clamp(scale.pitch / 2, 4, 8);
  return (
    <g>
      {lines.map(({ message, start, end }) => (
        <>
          <Arrow
            curve={curveBetween(start, end, 0.5 * head, message.from === message.to ? 7 : 0)}
            kind={messageLooks(trace).get(message.type)!}
            head={head}
            title={message.label}
          />
          {message.lost && (
            <g transform={translate(end)}>
              <FaultMark fault="lose" />
            </g>
          )}
        </>
      ))}
      {scale.pitch >= SHORT_LABELS && <Labels trace={trace} scale={scale} lines={lines} />}
    </g>
  );
}

/** Names each arrow where there is room, beside it and between two lanes. */
function Labels({ trace, scale, lines }: LaneLayerProps & { lines: MessageLine[] }): VNode {
  const taken: (Point & { half: number })[] = [];
  const named = new Set<string>();
  const labels = lines.map(({ message, start, end }) => {
    const text = scale.pitch >= FULL_LABELS ? message.label : trace.sites[message.sites[0]];
    // One arrow of a broadcast names them all.
    const key = `${message.sentBy} ${message.label}`;
    if (text === undefined || isGossip(message) || named.has(key)) return null;
    const label = shorten(text, scale.pitch >= FULL_LABELS ? 20 : 6);
    const half = (LETTER_WIDTH * label.length) / 2;
    const gaps = Math.max(1, Math.round(Math.abs(end.y - start.y) / scale.laneHeight));
    // Above the line: left of one that climbs, and right of one that falls. A flat line needs more clearance.
    const clearance = 3 + Math.min(16, (4 * (end.x - start.x)) / Math.abs(end.y - start.y || 1));
    const shift = (end.y < start.y ? -1 : 1) * (half + clearance);
    const spot = Array.from({ length: gaps }, (_, gap) => (gap + 0.5) / gaps)
      .sort((a, b) => Math.abs(a - 0.4) - Math.abs(b - 0.4))
      .map((share) => between(start, end, share))
      .map(({ x, y }) => ({ x: x + shift, y }))
      .find(
        ({ x, y }) =>
          x - half > scale.left &&
          x + half < scale.right &&
          taken.every((other) => Math.abs(other.y - y) > LABEL_HEIGHT || Math.abs(other.x - x) > other.half + half + 6),
      );
    if (!spot) return null;
    named.add(key);
    taken.push({ ...spot, half });
    return (
      <text class={`arrow-label halo ${messageLooks(trace).get(message.type)!}`} x={spot.x} y={spot.y + 3}>
        {label}
      </text>
    );
  });
  return <g>{labels}</g>;
}
