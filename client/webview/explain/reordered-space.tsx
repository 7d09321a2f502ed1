// A few iterations before and after a transformation, each numbered by when it runs.
import type { VNode } from 'preact';
import type { PointPlace, ReorderedSpace } from '../../../server/src/protocol/advice';
import { Arrow, Legend, LegendArrow, LegendItem } from '../shared/figure';
import { classes } from '../shared/format';
import { clamp, curveBetween, type Point, translate } from '../shared/geometry';
import { useSize } from '../shared/hooks';

const SIDES = ['before', 'after'] as const;
type Side = (typeof SIDES)[number];

const RADIUS = 8.5;
const MARGIN = { left: 34, right: 18, top: 34, bottom: 34 };
const [NARROWEST, WIDEST] = [27, 46];

export function ReorderedFigure({ space }: { space: ReorderedSpace }): VNode {
  const [box, { width: room }] = useSize<HTMLDivElement>();
  const extent = (side: Side, axis: 'x' | 'y'): number =>
    Math.max(1, ...space.points.map((point) => point[side][axis]));
  const [across, up] = (['x', 'y'] as const).map((axis) => SIDES.map((side) => extent(side, axis)));
  const margins = MARGIN.left + MARGIN.right;
  const shared = (room - 2 * margins) / (across[0] + across[1]);
  const isStacked = shared < NARROWEST + 5;
  const pitch = clamp(isStacked ? (room - margins) / Math.max(...across) : shared, NARROWEST, WIDEST);
  const widths = across.map((steps) => margins + steps * pitch);
  const heights = up.map((steps) => MARGIN.top + MARGIN.bottom + steps * pitch);
  const size = isStacked
    ? { width: Math.max(...widths), height: heights[0] + heights[1] }
    : { width: widths[0] + widths[1], height: Math.max(...heights) };
  const corners = [{ x: 0, y: 0 }, isStacked ? { x: 0, y: heights[0] } : { x: widths[0], y: 0 }];
  return (
    <div>
      <div class="figure-box" ref={box}>
        {room > 0 && (
          <svg class="figure" {...size} role="img" aria-label="The iterations before and after">
            {SIDES.map((side, at) => (
              <g transform={translate(corners[at])}>
                <Half space={space} side={side} pitch={pitch} across={across[at]} up={up[at]} />
              </g>
            ))}
          </svg>
        )}
      </div>
      <Legend>
        <LegendItem label="runs first">
          <Iteration place={{ order: 0, group: 0 }} radius={7} />
        </LegendItem>
        {[...new Set(space.arrows.map(({ kind }) => kind))].map((kind) => (
          <LegendArrow kind={`${kind} kept`} label={kind} />
        ))}
        {space.arrows.some(({ isBroken }) => isBroken) && <LegendArrow kind="reversed" label="would run backwards" />}
      </Legend>
    </div>
  );
}

interface HalfProps {
  space: ReorderedSpace;
  side: Side;
  pitch: number;
  /** In steps of the grid. */
  across: number;
  up: number;
}

function Half({ space: { axes, points, arrows }, side, pitch, across, up }: HalfProps): VNode {
  const at = ({ x, y }: PointPlace): Point => ({ x: MARGIN.left + x * pitch, y: MARGIN.top + (up - y) * pitch });
  const middle = { x: MARGIN.left + (across * pitch) / 2, y: MARGIN.top + (up * pitch) / 2 };
  return (
    <>
      <text class="axis-name centred" x={middle.x} y={14}>
        {side === 'before' ? 'Before' : 'After'}
      </text>
      <text class="axis-label centred" x={middle.x} y={MARGIN.top + up * pitch + 25}>
        {axes[side][0]} →
      </text>
      <text class="axis-label centred" transform={`translate(14,${middle.y}) rotate(-90)`}>
        {axes[side][1]} →
      </text>
      {arrows
        .toSorted((a, b) => Number(a.isBroken) - Number(b.isBroken))
        .map(({ from, to, kind, variable, isBroken }) => {
          const [source, sink] = [points[from][side], points[to][side]];
          // A long arrow bends round the points that lie between its ends.
          const isLong = Math.max(Math.abs(source.x - sink.x), Math.abs(source.y - sink.y)) > 1;
          return (
            <Arrow
              curve={curveBetween(at(source), at(sink), RADIUS + 1, isLong ? 0.4 * pitch : 0)}
              kind={classes(kind, isBroken && side === 'after' ? 'reversed' : 'kept')}
              head={6}
              title={`${kind} on ${variable}, from the iteration that runs as ${source.order + 1} to that which runs as ${sink.order + 1}`}
            />
          );
        })}
      {points.map((point) => (
        <g transform={translate(at(point[side]))}>
          <Iteration place={point[side]} radius={RADIUS} />
        </g>
      ))}
    </>
  );
}

/** Neighbouring groups, such as tiles or waves, differ in shade. */
function Iteration({ place, radius }: { place: Pick<PointPlace, 'order' | 'group'>; radius: number }): VNode {
  return (
    <>
      {/* The shade is translucent, and arrows pass behind it. */}
      <circle class="turn" r={radius} />
      <circle class={`turn group-${place.group % 3}`} r={radius} />
      <text class="turn-number centred" y={3.2}>
        {place.order + 1}
      </text>
    </>
  );
}
