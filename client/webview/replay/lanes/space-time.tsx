import type { RefObject, VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import {
  activeSites,
  type Causality,
  causalityOf,
  isAtSite,
  type LaneWindow,
  messageLooks,
} from '../../../../server/src/replay';
import { Card, Toggle, Toggles, Zoom } from '../../shared/controls';
import { Legend, LegendArrow, LegendItem } from '../../shared/figure';
import { classes, formatCount, shorten } from '../../shared/format';
import { clamp } from '../../shared/geometry';
import { useSize } from '../../shared/hooks';
import { recall, useRemembered } from '../../shared/host';
import { FaultLegend } from '../fault-marks';
import { LoopLegend } from '../loop/lane-layers';
import { longestName, type ReplayContext } from '../context';
import { useFollow } from '../use-playback';
import { CausalityLegend, CausalityNote, Cones, EventClocks } from './causality';
import { landmarksHeight } from './landmarks';
import { AXES, type Axis, laneScale, type LaneScale, windowAround } from './lane-scale';
import { BandShape, HISTORY_LAYERS, NOTE_LAYERS } from './layers';
import './lanes.css';

/** The least room that an event gets at each zoom, in pixels. */
const PITCHES = [1, 3, 8, 22, 60];
const USUAL_ZOOM = 3;
/** A loop's dependences span much of its run. */
const LOOP_ZOOM = 2;
/** Past this, the diagram starts with only the sites that act in its window. */
const FEW_LANES = 16;
const MOST_LANES = 256;
const LANE_CHOICES = ['Active', 'All sites'] as const;
const NAME_LENGTH = 12;

interface DiagramProps {
  context: ReplayContext;
  axis: Axis;
  pitch: number;
  allSites: boolean;
  showsClocks: boolean;
  /** Of the last event, while the reader asks for it. */
  causality: Causality | null;
}

let lastWindow: LaneWindow = { first: 0, last: Number.MAX_SAFE_INTEGER };

/** What the diagram shows, for an export that is drawn elsewhere. */
export const windowOnShow = (): LaneWindow & { clocks: boolean } => ({
  ...lastWindow,
  clocks: recall('clocks') === true,
});

export function SpaceTime({ context }: { context: ReplayContext }): VNode {
  const { trace, event } = context;
  const [showsClocks, setShowsClocks] = useRemembered('clocks', false);
  const causality = useMemo(
    () => (showsClocks && event && isAtSite(trace, event.index) ? causalityOf(trace, event.index) : null),
    [trace, event, showsClocks],
  );
  const [axis, setAxis] = useRemembered<Axis>(trace.loop ? 'loop-axis' : 'axis', trace.loop ? 'Time' : 'Steps');
  const [lanes, setLanes] = useRemembered<(typeof LANE_CHOICES)[number]>('lanes', 'Active');
  const [zoom, setZoom] = useState(trace.loop ? LOOP_ZOOM : USUAL_ZOOM);
  const optional = trace.sites.length > FEW_LANES && trace.sites.length <= MOST_LANES;
  const allSites = optional ? lanes === 'All sites' : trace.sites.length <= FEW_LANES;
  const hasToken = trace.algorithm.fields.some(({ role }) => role === 'token');
  const phases = (['hungry', 'eating', 'holding'] as const).filter((phase) => hasToken || phase !== 'holding');
  const tools = (
    <>
      <Zoom level={zoom} levels={PITCHES.length} onChange={setZoom} />
      <Toggles
        label="Causality"
        options={[{ value: true, label: 'Clocks', hint: "Vector clocks, and the last event's past and future" }]}
        values={[showsClocks]}
        onChange={() => setShowsClocks(!showsClocks)}
      />
      {optional && <Toggle label="Lanes" options={LANE_CHOICES} value={lanes} onChange={setLanes} />}
      {trace.timed && <Toggle label="Axis" options={AXES} value={axis} onChange={setAxis} />}
    </>
  );
  return (
    <Card name="space-time" title="Space-time" tools={tools}>
      <Lanes
        context={context}
        axis={trace.timed ? axis : 'Steps'}
        pitch={PITCHES[zoom]}
        allSites={allSites}
        showsClocks={showsClocks}
        causality={causality}
      />
      {showsClocks && <CausalityNote context={context} causality={causality} />}
      <Legend>
        {phases.map((phase) => (
          <LegendItem label={phase === 'holding' ? 'idle holder' : phase}>
            <BandShape phase={phase} x={-10} width={20} height={9} />
          </LegendItem>
        ))}
        {[...messageLooks(trace)].map(([name, look]) => (
          <LegendArrow kind={look} label={name} />
        ))}
        {showsClocks && <CausalityLegend />}
        <FaultLegend trace={trace} faults={['crash', 'link-down', 'lose']} />
        <LoopLegend trace={trace} />
      </Legend>
    </Card>
  );
}

function useLaneScale({ context, axis, pitch, allSites, showsClocks }: DiagramProps, width: number): LaneScale {
  const { trace, state, playback } = context;
  const [left, right] = [20 + 7 * longestName(trace, NAME_LENGTH), width - 10];
  const earlierFirst = useRef(0);
  const span = Math.max(4, Math.floor((right - left) / pitch));
  const window = windowAround(state.cursor, span, playback.length, earlierFirst.current);
  earlierFirst.current = window.first;
  lastWindow = window;
  return useMemo(() => {
    const sites = allSites ? [...trace.sites.keys()] : activeSites(trace, window);
    const isTall = trace.sites.length > FEW_LANES || trace.loop !== null || showsClocks;
    const laneHeight = Math.floor(clamp((isTall ? 290 : 165) / sites.length, 15, trace.loop ? 52 : 40));
    return laneScale(trace, { ...window, axis, sites, left, right, top: 18, laneHeight });
  }, [trace, window.first, window.last, axis, allSites, showsClocks, width]);
}

function Lanes(props: DiagramProps): VNode {
  const [box, { width }] = useSize<HTMLDivElement>();
  return (
    <div class={classes('lanes', props.context.trace.sites.length > FEW_LANES && 'scrolling')} ref={box}>
      {width > 0 && <Diagram {...props} width={width} />}
    </div>
  );
}

function Diagram({ width, ...props }: DiagramProps & { width: number }): VNode {
  const { context, causality } = props;
  const scale = useLaneScale(props, width);
  const { first, last, left, right } = scale;
  const [history, notes] = useMemo(
    () =>
      [HISTORY_LAYERS, NOTE_LAYERS].map((layers) =>
        layers.map((Layer) => <Layer trace={context.trace} scale={scale} />),
      ),
    [scale],
  );
  const height = scale.bottom + landmarksHeight(context.trace) + 6;
  const figure = useLaneInView(context, scale);
  const scrub = (event: PointerEvent): void => {
    if (event.buttons !== 1) return;
    const x = event.clientX - figure.current!.getBoundingClientRect().left;
    // The very start of a window belongs to the page before, which a drag must not turn to.
    context.playback.seek(Math.max(scale.cursorAt(x), first && first + 1));
  };
  const label = `Space-time diagram of steps ${formatCount(first + 1)} to ${formatCount(last)}`;
  // The inner svg only clips: it keeps the coordinates of the outer one.
  const plot = { x: left, width: right - left, height, viewBox: `${left} 0 ${right - left} ${height}` };
  return (
    <svg class="figure" ref={figure} width={width} height={height} role="img" aria-label={label}>
      <LaneNames context={context} scale={scale} />
      <svg {...plot} onPointerDown={scrub} onPointerMove={scrub}>
        <rect class="backdrop screen-only" width={width} height={height} />
        {causality && <Cones trace={context.trace} scale={scale} causality={causality} />}
        {history}
        {causality && <EventClocks trace={context.trace} scale={scale} causality={causality} />}
        <Cursor context={context} scale={scale} dims={!causality} />
        {notes}
      </svg>
    </svg>
  );
}

/** When the lanes overflow their box, scrolls to the one where the last event happened. */
function useLaneInView({ event }: ReplayContext, scale: LaneScale): RefObject<SVGSVGElement | null> {
  const figure = useRef<SVGSVGElement>(null);
  useEffect(() => {
    if (!event || scale.sites.length <= FEW_LANES) return;
    const box = figure.current!.parentElement!;
    const y = scale.y(event.site)!;
    box.scrollTop = clamp(box.scrollTop, y + 2 * scale.laneHeight - box.clientHeight, y - 3 * scale.laneHeight);
  }, [event]);
  return figure;
}

function LaneNames({ context, scale }: { context: ReplayContext; scale: LaneScale }): VNode {
  return (
    <g>
      {scale.sites.map((site) => (
        <text
          class={classes('lane-name', site === context.chosen && 'chosen')}
          x={scale.left - 8}
          y={scale.y(site)! + 4}
          onClick={() => context.choose(site)}
        >
          {shorten(context.trace.sites[site], NAME_LENGTH)}
        </text>
      ))}
    </g>
  );
}

function Cursor({
  context: { playback, event, chosen },
  scale,
  dims,
}: {
  context: ReplayContext;
  scale: LaneScale;
  dims: boolean;
}): VNode {
  const x = clamp(scale.x(useFollow(playback, 'shown')), scale.left + 1, scale.right - 1);
  const { top, bottom, left, right, laneHeight } = scale;
  const followed = chosen === null ? undefined : scale.y(chosen);
  return (
    <g class="cursor screen-only">
      {dims && <rect class="future" x={x} y={top} width={right - x} height={bottom - top} />}
      {followed && (
        <rect class="chosen-lane" x={left} y={followed - laneHeight / 2} width={right - left} height={laneHeight} />
      )}
      {event && <circle class="current-event" cx={scale.xOfEvent(event.index)} cy={scale.y(event.site)} r={7} />}
      <line x1={x} x2={x} y1={top} y2={bottom} />
      <path d={`M${x - 4},${top - 4}h8l-4,6Z`} />
    </g>
  );
}
