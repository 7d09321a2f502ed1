// A shared loop in the space-time diagram: a box for each iteration, and an arrow for each dependence.
import type { VNode } from 'preact';
import type { LoopDependence, LoopTrace, Trace } from '../../../../server/src/protocol/trace';
import { Arrow, LegendArrow, LegendItem } from '../../shared/figure';
import { classes, formatTime } from '../../shared/format';
import { clamp, curveBetween, pointOn, translate } from '../../shared/geometry';
import type { LaneLayerProps, LaneScale } from '../lanes/lane-scale';
import { timeAt } from '../timeline';
import { describeDependence } from './words';
import './loop.css';

const LETTER_WIDTH = 5.6;
const MOST_ARROWS = 300;

const boxHeight = ({ laneHeight }: LaneScale): number => clamp(laneHeight - 8, 11, 34);

function timesIn({ trace, scale }: LaneLayerProps): [number, number] {
  return [timeAt(trace, scale.first), timeAt(trace, scale.last)];
}

export function Iterations({ trace, scale }: LaneLayerProps): VNode | null {
  if (!trace.loop) return null;
  const [from, to] = timesIn({ trace, scale });
  const height = boxHeight(scale);
  const early = new Set(trace.loop.dependences.filter(({ outOfOrder }) => outOfOrder).map(({ sink }) => sink));
  const boxes = trace.loop.iterations.map(({ label, site, start, end }, row) => {
    const y = scale.y(site);
    if (y === undefined || start > to || (end ?? Infinity) < from) return null;
    const left = Math.max(start === 0 && scale.axis === 'Steps' ? scale.x(0) : scale.xOfTime(start), scale.left - 8);
    const right = Math.min(end === null ? Infinity : scale.xOfTime(end), scale.right + 8);
    const textLeft = Math.max(left, scale.left) + 5;
    const text = [label, label.split(' = ').at(-1)!].find((one) => textLeft + LETTER_WIDTH * one.length < right - 2);
    const when = `from ${formatTime(start)} ${end === null ? 'on, never finished' : `to ${formatTime(end)}`}`;
    return (
      <g class={classes('iteration', early.has(row) && 'early')}>
        <title>{`${label}, ${when}`}</title>
        <rect x={left + 1} y={y - height / 2} width={Math.max(right - left - 2, 1)} height={height} rx={4} />
        {text && (
          <text x={textLeft} y={height < 26 ? y + 3 : y - height / 2 + 9.5}>
            {text}
          </text>
        )}
      </g>
    );
  });
  return <g>{boxes}</g>;
}

/** An arrow runs from the access that the loop puts first, so one that was run out of order points back in time. */
export function DependenceArrows({ trace, scale }: LaneLayerProps): VNode | null {
  const { loop } = trace;
  if (!loop) return null;
  const [from, to] = timesIn({ trace, scale });
  const isInView = ({ sourceTime, sinkTime }: LoopDependence): boolean =>
    [sourceTime, sinkTime].some((time) => time !== null && time >= from && time <= to);
  const shown = onePerPair(loop.dependences.filter(isInView)).slice(0, MOST_ARROWS);
  return (
    <g>
      {shown.reverse().map((dependence) => (
        <DependenceArrow loop={loop} scale={scale} dependence={dependence} />
      ))}
    </g>
  );
}

/** Two iterations may be tied by many elements; those run out of order come first, so they win. */
function onePerPair(dependences: LoopDependence[]): LoopDependence[] {
  const seen = new Set<string>();
  return dependences.filter(({ source, sink }) => seen.size < seen.add(`${source} ${sink}`).size);
}

interface ArrowProps {
  loop: LoopTrace;
  scale: LaneScale;
  dependence: LoopDependence;
}

function DependenceArrow({ loop, scale, dependence }: ArrowProps): VNode | null {
  const { source, sink, sourceTime, sinkTime, outOfOrder, kind } = dependence;
  const [fromY, toY] = [source, sink].map((row) => scale.y(loop.iterations[row].site));
  if (fromY === undefined || toY === undefined) return null;
  // A write is at the end of its statement and a read at the start: each end moves a little into its own box.
  const inset = Math.min(9, scale.pitch / 2);
  const xOf = (time: number, isWrite: boolean): number =>
    clamp(scale.xOfTime(time) + (isWrite ? -inset : inset), scale.left - 200, scale.right + 200);
  const edge = 0.3 * boxHeight(scale);
  const start = { x: xOf(sourceTime ?? Number.MAX_VALUE, kind !== 'anti'), y: fromY + (toY >= fromY ? edge : -edge) };
  const end = { x: xOf(sinkTime, kind !== 'flow'), y: toY + (toY > fromY ? -edge : edge) };
  const curve = curveBetween(start, end, 0, fromY === toY ? -5 : 0);
  const arrow = { kind: classes('dependence', outOfOrder && 'out-of-order'), head: outOfOrder ? 9 : 5.5 };
  // Midway it is between lanes, clear of their labels; but that may be out of the window.
  const share = [0.5, 0.8, 0.2, 0.05].find((one) => isWithin(pointOn(curve, one).x, scale)) ?? 0.5;
  return (
    <>
      <Arrow curve={curve} {...arrow} title={describeDependence(loop, dependence)} />
      {outOfOrder && (
        <g transform={translate(pointOn(curve, share))}>
          <title>{describeDependence(loop, dependence)}</title>
          <WarningBadge />
        </g>
      )}
    </>
  );
}

const isWithin = (x: number, { left, right }: LaneScale): boolean => x > left + 8 && x < right - 8;

function WarningBadge(): VNode {
  return (
    <g class="order-badge">
      <circle r={6} />
      <path d="M0,-3.2V0.6M0,3.1v0.1" />
    </g>
  );
}

export function LoopLegend({ trace: { loop } }: { trace: Trace }): VNode | null {
  if (!loop) return null;
  return (
    <>
      <LegendItem label="iteration">
        <g class="iteration">
          <rect x={-10} y={-6} width={20} height={12} rx={3} />
        </g>
      </LegendItem>
      {loop.dependences.some(({ outOfOrder }) => !outOfOrder) && <LegendArrow kind="dependence" label="dependence" />}
      {loop.dependences.some(({ outOfOrder }) => outOfOrder) && (
        <LegendItem label="dependence run out of order">
          <WarningBadge />
        </LegendItem>
      )}
    </>
  );
}
