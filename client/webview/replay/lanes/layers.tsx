// The layers of the space-time diagram. They depend on the window alone, so playing does not redraw them.
import { scaleLinear } from 'd3-scale';
import type { VNode } from 'preact';
import { EVENT_KINDS } from '../../../../server/src/protocol/trace';
import { bandsIn, eventsIn, type Phase } from '../../../../server/src/replay';
import { describeEvent } from '../../../../server/src/trace';
import { formatCount, formatTime } from '../../shared/format';
import { clamp, translate } from '../../shared/geometry';
import { FaultMark, isFault } from '../fault-marks';
import { DependenceArrows, Iterations } from '../loop/lane-layers';
import { timeAt } from '../timeline';
import type { LaneLayerProps } from './lane-scale';
import { Landmarks } from './landmarks';
import { MessageArrows } from './message-arrows';

const TICK_SPACING = 90;

function Grid({ trace, scale }: LaneLayerProps): VNode {
  return (
    <g>
      {ticks({ trace, scale }).map(({ x, label }) => (
        <>
          <line class="grid-line faint" x1={x} x2={x} y1={scale.top - 2} y2={scale.bottom} />
          {x - 3.5 * label.length >= scale.left - 2 && x + 3 * label.length <= scale.right + 2 && (
            <text class="axis-label centred" x={x} y={scale.top - 7}>
              {label}
            </text>
          )}
        </>
      ))}
      <path class="lane" d={scale.sites.map((site) => `M${scale.left},${scale.y(site)}H${scale.right}`).join('')} />
    </g>
  );
}

function ticks({ trace, scale }: LaneLayerProps): { x: number; label: string }[] {
  if (scale.axis === 'Time')
    return scaleLinear([timeAt(trace, scale.first), timeAt(trace, scale.last)], [0, 1])
      .ticks((scale.right - scale.left) / TICK_SPACING)
      .map((time) => ({ x: scale.xOfTime(time), label: formatTime(time) }));
  const labelOf = (event: number): string =>
    trace.timed ? formatTime(trace.events.time[event]) : formatCount(event + 1);
  const events = eventsIn(scale);
  const longest = Math.max(...events.map((event) => labelOf(event).length));
  const stride = Math.ceil((6 * longest + 14) / scale.pitch);
  return events
    .filter((event) => event % stride === 0)
    .map((event) => ({ x: scale.xOfEvent(event), label: labelOf(event) }));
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
  const height = clamp(0.36 * scale.laneHeight, 6, 11);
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

function EventDots({ trace, scale }: LaneLayerProps): VNode {
  const radius = clamp(scale.pitch / 5, 1.5, 3.5);
  return (
    <g>
      {eventsIn(scale).map((event) => {
        const kind = EVENT_KINDS[trace.events.kind[event]];
        const at = translate({ x: scale.xOfEvent(event), y: scale.y(trace.events.site[event])! });
        return (
          <g transform={at}>
            <title>{`${formatCount(event + 1)}. ${describeEvent(trace, event)}`}</title>
            {isFault(kind) && kind !== 'lose' ? (
              <FaultMark fault={kind} size={radius + 1} />
            ) : (
              <circle class={`event-dot on-${kind}`} r={radius} />
            )}
          </g>
        );
      })}
    </g>
  );
}

/** From the bottom up. The part of these after the cursor is dimmed. */
export const HISTORY_LAYERS = [Grid, Iterations, Bands, MessageArrows, EventDots];

/** Drawn on top, undimmed. */
export const NOTE_LAYERS = [DependenceArrows, Landmarks];
