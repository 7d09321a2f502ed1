import { scaleBand, scaleLinear, scaleLog } from 'd3-scale';
import type { VNode } from 'preact';
import type { Estimate, SweepRow } from '../../../server/src/protocol/sweep';
import { Button, Card } from '../shared/controls';
import { diamondPath, Legend, LegendItem } from '../shared/figure';
import { formatMeasure, shorten } from '../shared/format';
import { coordinates, type Point, translate } from '../shared/geometry';
import { useSize } from '../shared/hooks';
import { saveFigure } from '../shared/svg-export';
import { formatEstimate, formatValue, parameterTitle, type Plot, type Series, type Value } from './series';

const HEIGHT = 240;
const MARGIN = { left: 52, right: 18, top: 16, bottom: 38 };
const LETTER_WIDTH = 6.2;
const LONGEST_LABEL = 40;
/** Of a label that is too long to lie under its bar, in radians. */
const SLANT = Math.PI / 5;
const WIDEST_BAR = 64;
const HUES = 6;
/** Five shapes against six hues, so that thirty series all differ. */
const MARKERS = [
  'M-4,0a4,4 0 1 0 8,0a4,4 0 1 0 -8,0',
  'M-3.7,-3.7h7.4v7.4h-7.4Z',
  'M0,-5L5,4H-5Z',
  diamondPath(5.2),
  'M0,5L5,-4H-5Z',
];

export interface Measure {
  name: string;
  title: string;
  unit: string;
  of(row: SweepRow): Estimate;
  /** A theoretical value to draw beside the measured one. */
  law?: { name: string; of(row: SweepRow): number | null };
  /** Stands beside each wide bar, and beside any point where it is alarming. */
  note?(row: SweepRow): { text: string; alarming: boolean };
}

interface ChartProps {
  plot: Plot;
  measure: Measure;
}

interface Axes {
  /** Without `series`, the middle of the value's group of bars. */
  x(value: Value, series?: number): number;
  y(measured: number): number;
  yTicks: number[];
  barWidth: number;
  left: number;
  /** How far slanted labels reach below level ones; 0 if they are level. */
  drop: number;
}

const rowsOf = ({ series }: Plot): SweepRow[] => series.flatMap(({ points }) => points.map(({ row }) => row));
const labelOf = (value: Value): string => shorten(formatValue(value), LONGEST_LABEL);

/** A missing point leaves a gap. */
const polyline = (points: (Point | null)[]): string =>
  points.map((point, at) => (point ? `${points[at - 1] ? 'L' : 'M'}${coordinates(point)}` : '')).join('');

/** `source` names the file, for the title of an exported chart. */
export function Chart({ plot, measure, source }: ChartProps & { source: string }): VNode {
  const tools = (
    <Button
      label={`Export ${measure.title} as SVG`}
      icon="save"
      look="icon"
      onClick={() => saveFigure(measure.name, `${measure.title}: ${source}`)}
    />
  );
  const { law } = measure;
  return (
    <Card name={measure.name} title={measure.title} tools={tools}>
      <Drawing plot={plot} measure={measure} />
      <Legend>
        {plot.series.map(
          ({ name }, index) =>
            name && (
              <LegendItem label={name}>
                <path class={`marker hue-${index % HUES}`} d={MARKERS[index % MARKERS.length]} />
              </LegendItem>
            ),
        )}
        {rowsOf(plot).some((row) => measure.of(row).ci95 !== null) && (
          <LegendItem label="95% confidence">
            <path class="whisker" d="M-4,-6h8M0,-6v12M-4,6h8" />
          </LegendItem>
        )}
        {law && rowsOf(plot).some((row) => law.of(row) !== null) && (
          <LegendItem label={law.name}>
            <path class="law" d="M-11,0h22" />
          </LegendItem>
        )}
      </Legend>
    </Card>
  );
}

function axesOf({ plot, measure }: ChartProps, width: number): Axes {
  const tops = rowsOf(plot).map((row) =>
    Math.max((measure.of(row).mean ?? 0) + (measure.of(row).ci95 ?? 0), measure.law?.of(row) ?? 0),
  );
  const y = scaleLinear([0, 1.15 * Math.max(...tops) || 1], [HEIGHT - MARGIN.bottom, MARGIN.top]).nice(5);
  const reach = LETTER_WIDTH * Math.max(...plot.values.map((value) => labelOf(value).length));
  const room = (width - MARGIN.left - MARGIN.right) / plot.values.length;
  const slants = plot.kind === 'bars' && reach > room - 4;
  const drop = slants ? Math.ceil(reach * Math.sin(SLANT)) : 0;
  const tickWidth = LETTER_WIDTH * formatMeasure(y.domain()[1]).length;
  const left = Math.max(MARGIN.left, 30 + tickWidth, slants ? reach * Math.cos(SLANT) - room / 4 : 0);
  const right = width - MARGIN.right;
  if (plot.kind !== 'bars') {
    const ends = [plot.values[0], plot.values.at(-1)] as number[];
    const x = (plot.kind === 'log' ? scaleLog : scaleLinear)(ends, [left + 22, right - 22]);
    return { x: (value) => x(value as number) as number, y, yTicks: y.ticks(5), barWidth: 0, left, drop };
  }
  const band = scaleBand(plot.values, [left, right]);
  const count = plot.series.length;
  const barWidth = Math.min(WIDEST_BAR, (0.8 * band.bandwidth()) / count);
  const x = (value: Value, series = (count - 1) / 2): number =>
    band(value)! + band.bandwidth() / 2 + (series - (count - 1) / 2) * barWidth;
  return { x, y, yTicks: y.ticks(5), barWidth, left, drop };
}

function Drawing({ plot, measure }: ChartProps): VNode {
  const [box, { width }] = useSize<HTMLDivElement>();
  const axes = axesOf({ plot, measure }, width);
  return (
    <div class="chart" ref={box}>
      {width > 0 && (
        <svg
          class="figure"
          width={width}
          height={HEIGHT + axes.drop}
          role="img"
          aria-label={`${measure.title}; the table has the same figures`}
        >
          <Frame {...{ plot, measure, axes, width }} />
          {plot.series.map((series, index) => (
            <SeriesMarks {...{ plot, measure, axes, series, index }} />
          ))}
          {plot.series.map((series, index) => (
            <Law {...{ plot, measure, axes, series, index }} />
          ))}
        </svg>
      )}
    </div>
  );
}

function Frame({ plot, measure, axes, width }: ChartProps & { axes: Axes; width: number }): VNode {
  const base = HEIGHT - MARGIN.bottom;
  let taken = -Infinity;
  const labelled = plot.values.filter((value) => {
    const half = (LETTER_WIDTH * labelOf(value).length) / 2 + 3;
    if (plot.kind !== 'bars' && axes.x(value) - half < taken) return false;
    taken = axes.x(value) + half;
    return true;
  });
  const slant = axes.drop > 0 ? ` rotate(${(-180 * SLANT) / Math.PI})` : '';
  return (
    <g>
      {axes.yTicks.map((tick) => (
        <g transform={translate({ x: axes.left, y: axes.y(tick) })}>
          <line class={tick === 0 ? 'axis-line' : 'grid-line'} x2={width - axes.left - MARGIN.right} />
          <text class="axis-label end" x={-6} y={3.5}>
            {formatMeasure(tick)}
          </text>
        </g>
      ))}
      {labelled.map((value) => (
        <text class={slant ? 'end' : 'centred'} transform={translate({ x: axes.x(value), y: base + 15 }) + slant}>
          {labelOf(value)}
        </text>
      ))}
      <text class="axis-label centred" x={(axes.left + width - MARGIN.right) / 2} y={base + 31 + axes.drop}>
        {plot.parameter && parameterTitle(plot.parameter) + (plot.kind === 'log' ? ', log scale' : '')}
      </text>
      <text class="axis-label centred" transform={`translate(14,${(MARGIN.top + base) / 2}) rotate(-90)`}>
        {measure.unit}
      </text>
    </g>
  );
}

type SeriesProps = ChartProps & { axes: Axes; series: Series; index: number };

function SeriesMarks({ plot, measure, axes, series, index }: SeriesProps): VNode {
  const bars = plot.kind === 'bars';
  const labelled = axes.barWidth >= 44;
  const marks = series.points.map(({ value, row }) => {
    const { mean, ci95 } = measure.of(row);
    const reach = (sign: number): number => axes.y(Math.max(0, (mean ?? 0) + sign * (ci95 ?? 0)));
    return {
      x: axes.x(value, index),
      y: axes.y(mean ?? 0),
      top: reach(1),
      // A label goes above the law's dash too.
      head: Math.min(reach(1), axes.y(measure.law?.of(row) ?? 0)),
      bottom: reach(-1),
      mean,
      ci95,
      value,
      note: measure.note?.(row),
    };
  });
  return (
    <g class={`hue-${index % HUES}`}>
      {!bars && <path class="curve" d={polyline(marks.map((mark) => (mark.mean === null ? null : mark)))} />}
      {marks.map(({ x, y, top, head, bottom, mean, ci95, value, note }) => (
        <g class="point">
          <title>{`${[formatValue(value), series.name].filter(Boolean).join(', ')}: ${formatEstimate({ mean, ci95 })} ${measure.unit}`}</title>
          {bars && mean !== null && (
            <rect
              class="bar"
              x={x - 0.44 * axes.barWidth}
              y={y}
              width={0.88 * axes.barWidth}
              height={axes.y(0) - y}
              rx={2}
            />
          )}
          {ci95 !== null && (
            <path class="whisker" d={`M${x - 4},${top}h8M${x},${top}V${bottom}M${x - 4},${bottom}h8`} />
          )}
          {mean !== null && (!bars || plot.series.length > 1) && (
            <path class="marker" d={MARKERS[index % MARKERS.length]} transform={translate({ x, y })} />
          )}
          {(labelled || mean === null) && (
            <text class="centred halo value" x={x} y={head - 7}>
              {formatEstimate({ mean, ci95 }).split(' ')[0]}
            </text>
          )}
          {note && (note.alarming || labelled) && (
            <text
              class={`centred halo ${note.alarming ? 'caveat' : 'axis-label'}`}
              x={x}
              y={head - (labelled || mean === null ? 20 : 8)}
            >
              {note.text}
            </text>
          )}
        </g>
      ))}
    </g>
  );
}

function Law({ plot, measure, axes, series, index }: SeriesProps): VNode | null {
  const points = series.points.flatMap(({ value, row }) => {
    const predicted = measure.law?.of(row) ?? null;
    return predicted === null ? [] : [{ x: axes.x(value, index), y: axes.y(predicted) }];
  });
  if (points.length === 0) return null;
  const half = Math.max(axes.barWidth / 2, 10);
  const dashes = points.map(({ x, y }) => `M${x - half},${y}h${2 * half}`).join('');
  return <path class="law" d={plot.kind === 'bars' || points.length === 1 ? dashes : polyline(points)} />;
}
