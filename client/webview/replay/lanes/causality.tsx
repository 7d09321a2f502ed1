// What the last event can have known of, what it can affect, and what is concurrent with it.
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { NIL } from '../../../../server/src/protocol/trace';
import { type Causality, clocksIn, eventsIn } from '../../../../server/src/replay';
import { LegendItem } from '../../shared/figure';
import { formatCount, listSome, plural } from '../../shared/format';
import { clamp, translate } from '../../shared/geometry';
import type { ReplayContext } from '../context';
import type { LaneLayerProps } from './lane-scale';

/** With more sites than this, a clock is too long to stand beside its event. */
const MOST_CLOCKED = 8;
const DIGIT_WIDTH = 4.6;

/** Shades each lane up to its last event in the past, and from its first in the future. */
export function Cones({ scale, causality }: LaneLayerProps & { causality: Causality }): VNode {
  const { left, right, laneHeight } = scale;
  const xOf = (event: number): number => clamp(scale.xOfEvent(event), left, right);
  const shade = (kind: string, site: number, from: number, to: number): VNode => (
    <rect class={`cone ${kind}`} x={from} y={scale.y(site)! - laneHeight / 2} width={to - from} height={laneHeight} />
  );
  return (
    <g class="causality">
      {scale.sites.map((site) => (
        <>
          {causality.lastPast[site] !== NIL && shade('past', site, left, xOf(causality.lastPast[site]))}
          {causality.firstFuture[site] !== NIL && shade('later', site, xOf(causality.firstFuture[site]), right)}
        </>
      ))}
    </g>
  );
}

const MARKS = {
  past: 'M3.5,-4.5L-4.5,0L3.5,4.5Z',
  future: 'M-3.5,-4.5L4.5,0L-3.5,4.5Z',
  concurrent: 'M-3.5,-3.5h7v7h-7Z',
  chosen: 'M-5,0a5,5 0 1 0 10,0a5,5 0 1 0 -10,0',
};

/** Each event's mark says by its shape how it stands to the chosen one, and its vector clock is below it if that fits. */
export function EventClocks({ trace, scale, causality }: LaneLayerProps & { causality: Causality }): VNode {
  const clocks = useMemo(
    () => (trace.sites.length <= MOST_CLOCKED ? clocksIn(trace, scale) : new Map<number, number[]>()),
    [scale],
  );
  const rightEdges = new Map<number, number>();
  return (
    <g class="causality">
      {eventsIn(scale).map((event) => {
        const [precedence, site, x] = [causality.precedenceOf(event), trace.events.site[event], scale.xOfEvent(event)];
        if (!precedence) return null;
        const text = clocks.get(event)?.join() ?? '';
        const half = (DIGIT_WIDTH * text.length) / 2;
        const middle = clamp(x, scale.left + half, scale.right - half);
        const fits = text !== '' && scale.laneHeight >= 24 && middle - half > (rightEdges.get(site) ?? -Infinity);
        if (fits) rightEdges.set(site, middle + half + 5);
        return (
          <g transform={translate({ x, y: scale.y(site)! })}>
            <path
              class={`precedence is-${precedence}`}
              d={MARKS[precedence]}
              transform={scale.pitch < 8 ? 'scale(0.5)' : undefined}
            />
            {fits && (
              <text class="clock centred halo" x={middle - x} y={15}>
                {text}
              </text>
            )}
          </g>
        );
      })}
    </g>
  );
}

export function CausalityLegend(): VNode {
  return (
    <>
      {(['past', 'future', 'concurrent'] as const).map((precedence) => (
        <LegendItem label={precedence}>
          <path class={`precedence is-${precedence}`} d={MARKS[precedence]} />
        </LegendItem>
      ))}
    </>
  );
}

export function CausalityNote({ context, causality }: { context: ReplayContext; causality: Causality | null }): VNode {
  const { trace, state } = context;
  if (!causality) return <p class="clock-note muted">Click an event at a site to see its past and its future.</p>;
  const { clock, counts } = causality;
  const isFew = trace.sites.length <= MOST_CLOCKED;
  const entries = clock.flatMap((count, site) =>
    count > 0 || isFew ? `${trace.sites[site]} ${formatCount(count)}` : [],
  );
  return (
    <p class="clock-note" aria-label="Vector clock">
      Step {formatCount(state.cursor)} has the clock <strong>{listSome(entries, 12)}</strong>.{' '}
      {plural(counts.past, 'event')} in its past, {formatCount(counts.future)} in its future, and{' '}
      {formatCount(counts.concurrent)} concurrent.
    </p>
  );
}
