import type { Trace } from '../../../../server/src/protocol/trace';
import { type LaneWindow, positionOfEvent } from '../../../../server/src/replay';
import { cursorAtTime } from '../../../../server/src/trace';
import { clamp, lerp } from '../../shared/geometry';
import { positionOfTime, timeAt } from '../timeline';

export const AXES = ['Steps', 'Time'] as const;
export type Axis = (typeof AXES)[number];

export interface LaneFrame extends LaneWindow {
  axis: Axis;
  /** From top to bottom. */
  sites: number[];
  left: number;
  right: number;
  top: number;
  laneHeight: number;
}

/** From the trace to pixels. Every layer of the diagram draws through this, and so works on either axis. */
export interface LaneScale extends LaneFrame {
  bottom: number;
  /** The mean room for an event, in pixels. */
  pitch: number;
  x(position: number): number;
  xOfEvent(event: number): number;
  xOfTime(time: number): number;
  /** Undefined for a site that has no lane in this window. */
  y(site: number): number | undefined;
  cursorAt(x: number): number;
}

export interface LaneLayerProps {
  trace: Trace;
  scale: LaneScale;
}

/** Keeps the first and last events of a time axis off the edges. */
const INSET = 10;

export function laneScale(trace: Trace, frame: LaneFrame): LaneScale {
  const { first, last, left, right, top, laneHeight, sites } = frame;
  const rows = new Map(sites.map((site, row) => [site, top + (row + 0.5) * laneHeight]));
  const [start, end] = [timeAt(trace, first), timeAt(trace, last)];
  const byTime = frame.axis === 'Time' && end > start;
  const onClock = (time: number): number => lerp(left + INSET, right - INSET, (time - start) / (end - start));
  const x = (position: number): number =>
    byTime ? onClock(timeAt(trace, position)) : lerp(left, right, (position - first) / Math.max(last - first, 1));
  const cursorAt = (pixel: number): number =>
    byTime
      ? cursorAtTime(trace, lerp(start, end, (pixel + 3 - left - INSET) / (right - left - 2 * INSET)))
      : Math.floor(lerp(first, last, (pixel - left) / (right - left)) + 0.9);
  return {
    ...frame,
    axis: byTime ? 'Time' : 'Steps',
    bottom: top + sites.length * laneHeight,
    pitch: (right - left) / Math.max(last - first, 1),
    x,
    xOfEvent: (event) => x(positionOfEvent(event)),
    xOfTime: (time) => (byTime ? onClock(time) : x(positionOfTime(trace, time))),
    y: (site) => rows.get(site),
    cursorAt: (pixel) => clamp(cursorAt(pixel), first, last),
  };
}

/**
 * The window stays put while it holds the cursor, then turns like a page, keeping a little of the old one.
 * A jump lands in the middle.
 */
export function windowAround(cursor: number, span: number, length: number, earlierFirst: number): LaneWindow {
  const overlap = Math.ceil(span / 5);
  let first = earlierFirst;
  if (cursor > first + span + overlap || cursor < first - overlap) first = cursor - Math.ceil(span / 2);
  else if (cursor > first + span) first = cursor - overlap;
  else if (cursor <= first) first = cursor + overlap - span;
  first = clamp(first, 0, length - span);
  return { first, last: Math.min(first + span, length) };
}
