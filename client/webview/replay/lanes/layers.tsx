// The layers of the space-time diagram. They depend on the window alone, so playing does not redraw them.
import { scaleLinear } from 'd3-scale';
import type { VNode } from 'preact';
import { EVENT_KINDS } from '../../../../server/src/protocol/trace';
import { describeEvent, eventCount, type TraceMessage } from '../../../../server/src/protocol/trace-events';
import { Arrow, crossPath } from '../../shared/figure';
import { formatCount, formatTime, shorten } from '../../shared/format';
import { between, clamp, curveBetween, distance, type Point, translate } from '../../shared/geometry';
import { isGossip, messageKind } from '../scene';
import { flightOf, timeAt } from '../timeline';
import { bandsIn, eventsIn, messagesIn, type Phase } from './lane-content';
import type { LaneLayerProps, LaneScale } from './lane-scale';

const TICK_SPACING = 64;
const LETTER_WIDTH = 5.6;

const eventPitch = ({ left, right, first, last }: LaneScale): number => (right - left) / Math.max(last - first, 1);

function Grid({ trace, scale }: LaneLayerProps): VNode {
  return (
    <g>
      {ticks({ trace, scale }).map(({ x, label }) => (
        <>
          <line class="grid-line faint" x1={x} x2={x} y1={scale.top - 2} y2={scale.bottom} />
          <text class="axis-label centred" x={clamp(x, scale.left + 10, scale.right - 14)} y={scale.top - 7}>
            {label}
          </text>
        </>
      ))}
      <path class="lane" d={scale.sites.map((site) => `M${scale.left},${scale.y(site)}H${scale.right}`).join('')} />
    </g>
  );
}

function ticks({ trace, scale }: LaneLayerProps): { x: number; label: string }[] {
  if (scale.axis === 'Time')
    return scaleLinear([timeAt(trace, scale.first), timeAt(trace, scale.last)], [0, 1])
      .ticks((scale.right - scale.left) / (1.4 * TICK_SPACING))
      .map((time) => ({ x: scale.xOfTime(time), label: formatTime(time) }));
  const stride = Math.ceil((trace.timed ? TICK_SPACING : TICK_SPACING / 3) / eventPitch(scale));
  return eventsIn(scale)
    .filter((event) => event % stride === 0)
    .map((event) => ({
      x: scale.xOfEvent(event),
      label: trace.timed ? formatTime(trace.events.time[event]) : formatCount(event + 1),
    }));
}

/** The phases differ in shape: hollow, solid, a thin bar, and dots. */
export function BandShape({
  phase,
  x,
  width,
  height,
}: {
  phase: Phase;
  x: number;
  width: number;
  height: number;
}): VNode {
  const thickness = phase === 'holding' ? Math.min(4, height / 2) : height;
  return <rect class={`band ${phase}`} x={x} y={-thickness / 2} width={width} height={thickness} rx={thickness / 2} />;
}

function Bands({ trace, scale }: LaneLayerProps): VNode {
  const height = clamp(0.45 * scale.laneHeight, 6, 12);
  return (
    <g>
      {bandsIn(trace, scale, scale.sites).map(({ site, phase, start, end }) => {
        // A band that runs on past the window has no rounded end there.
        const left = start === scale.first ? scale.left - height : scale.x(start);
        const right = end === scale.last ? scale.right + height : scale.x(end);
        return (
          <g transform={translate({ x: 0, y: scale.y(site) ?? -height })}>
            <BandShape phase={phase} x={left} width={Math.max(right - left, 2)} height={height} />
          </g>
        );
      })}
    </g>
  );
}

function MessageArrows({ trace, scale }: LaneLayerProps): VNode {
  const arrows = messagesIn(trace, scale).flatMap((message) => {
    const [from, to, flight] = [scale.y(message.from), scale.y(message.to), flightOf(trace, message)];
    if (from === undefined || to === undefined || !flight) return [];
    const start = { x: scale.x(flight.start), y: from };
    const overdue = scale.axis === 'Time' && message.endedBy === null;
    const end = { x: overdue ? scale.right + 20 : scale.x(flight.end), y: message.lost ? (from + 2 * to) / 3 : to };
    return [{ message, start, end }];
  });
  const head = clamp(eventPitch(scale) / 2, 4, 7);
  return (
    <g>
      {arrows.map(({ message, start, end }) => (
        <>
          <Arrow
            curve={curveBetween(start, end, 0.55 * head)}
            kind={messageKind(message.type)}
            head={head}
            title={message.label}
          />
          {message.lost && <path class="fault-mark" d={crossPath(4)} transform={translate(end)} />}
        </>
      ))}
      {eventPitch(scale) >= 20 && placeLabels(arrows, scale)}
    </g>
  );
}

/** Names each arrow where there is room, most important first. */
function placeLabels(arrows: { message: TraceMessage; start: Point; end: Point }[], scale: LaneScale): VNode[] {
  const taken: (Point & { half: number })[] = [];
  return arrows.toReversed().flatMap(({ message, start, end }) => {
    if (isGossip(message.type) && arrows.length > 24) return [];
    const label = shorten(message.label, 18);
    const half = (LETTER_WIDTH * label.length) / 2;
    // Midway between two lanes, the label covers neither.
    const gaps = Math.max(1, Math.round(Math.abs(end.y - start.y) / scale.laneHeight));
    const spot = Array.from({ length: gaps }, (_, gap) => between(start, end, (gap + 0.5) / gaps))
      .sort((a, b) => distance(a, between(start, end, 0.5)) - distance(b, between(start, end, 0.5)))
      .find(
        ({ x, y }) =>
          x - half > scale.left &&
          x + half < scale.right &&
          taken.every((other) => Math.abs(other.y - y) > 11 || Math.abs(other.x - x) > other.half + half + 2),
      );
    if (!spot) return [];
    taken.push({ ...spot, half });
    return (
      <text class={`arrow-label halo ${messageKind(message.type)}`} x={spot.x} y={spot.y + 3.5}>
        {label}
      </text>
    );
  });
}

function EventDots({ trace, scale }: LaneLayerProps): VNode {
  const radius = clamp(eventPitch(scale) / 5, 1.5, 3.5);
  return (
    <g>
      {eventsIn(scale).map((event) => {
        const kind = EVENT_KINDS[trace.events.kind[event]];
        const at = translate({ x: scale.xOfEvent(event), y: scale.y(trace.events.site[event])! });
        return (
          <g transform={at}>
            <title>{`${formatCount(event + 1)}. ${describeEvent(trace, event)}`}</title>
            {kind === 'crash' || kind === 'link-down' ? (
              <path class="fault-mark" d={crossPath(radius + 0.5)} />
            ) : (
              <circle class={`event-dot on-${kind}`} r={radius} />
            )}
          </g>
        );
      })}
    </g>
  );
}

/** The cycle of a counterexample, the violations, and the points where a what-if run left the original. */
function Landmarks({ trace, scale }: LaneLayerProps): VNode {
  const { cycleStart } = trace;
  const line = (cursor: number, kind: string, label: string, row: number): VNode | false => {
    const x = Math.min(scale.x(cursor), scale.right - 1);
    const onLeft = x > (scale.left + scale.right) / 2;
    return (
      cursor >= scale.first &&
      cursor <= scale.last && (
        <g class={`landmark ${kind}`}>
          <line x1={x} x2={x} y1={scale.top} y2={scale.bottom + 12} />
          <text
            class="halo"
            x={x + (onLeft ? -5 : 5)}
            y={scale.bottom + 11 - 12 * row}
            style={{ textAnchor: onLeft ? 'end' : 'start' }}
          >
            {label}
          </text>
        </g>
      )
    );
  };
  const repeats = cycleStart !== null && cycleStart < eventCount(trace);
  const cycleLeft = Math.max(scale.x(cycleStart ?? 0), scale.left);
  return (
    <g>
      {repeats && cycleStart < scale.last && (
        <g class="landmark cycle">
          <rect
            x={cycleLeft}
            y={scale.top}
            width={scale.right - cycleLeft}
            height={scale.bottom - scale.top + 14}
            rx={5}
          />
          <text class="halo" x={cycleLeft + 5} y={scale.bottom + 11}>
            ↻ repeats for ever
          </text>
        </g>
      )}
      {trace.recipe.branches?.map(({ cursor }) => line(cursor, 'what-if', 'what if', 0))}
      {trace.violations.map(({ cursor, property }, index) => line(cursor, 'violation', `✕ ${property}`, index))}
    </g>
  );
}

/** From the bottom up. The part of these after the cursor is dimmed. */
export const HISTORY_LAYERS = [Grid, Bands, MessageArrows, EventDots];

/** Drawn on top, undimmed. */
export const NOTE_LAYERS = [Landmarks];
