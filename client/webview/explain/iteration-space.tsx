import type { VNode } from 'preact';
import type { Explanation, Link } from '../../../server/src/protocol/explain';
import { Button, Card } from '../shared/controls';
import { classes } from '../shared/format';
import { translate } from '../shared/geometry';
import { useSize } from '../shared/hooks';
import { saveFigure } from '../shared/svg-export';
import { type Choice, LETTERS, pointName } from './choice';
import { describeLink, LinkArrow, LinkLegend } from './links';
import { Sizes } from './sizes';
import { Prose, reveal } from './source';
import { CHOSEN_RADIUS, labelWidth, layOutSpace, type SpaceLayout } from './space-layout';

interface SpaceProps {
  explained: Explanation;
  choice: Choice;
}

export function IterationSpace({ explained, choice, isResized }: SpaceProps & { isResized: boolean }): VNode {
  const { sizes, points, arrows, notes } = explained;
  const isDrawn = points.length > 0;
  const save = <Button label="Save as SVG" icon="save" look="icon" onClick={() => saveFigure('iterations')} />;
  return (
    <Card name="iterations" title="Iteration space" tools={isDrawn && save}>
      <Sizes sizes={sizes} isResized={isResized} />
      {isDrawn && [<Figure explained={explained} choice={choice} />, <LinkLegend links={arrows} />]}
      <ul class="notes" aria-label="Notes">
        {!isDrawn && <li>No iteration can be drawn at these sizes.</li>}
        {points.length > 1 && arrows.length === 0 && <li>No arrows: nothing drawn here collides.</li>}
        {notes.map((note) => (
          <li>
            <Prose text={note} />
          </li>
        ))}
        {points.length > 2 && <li>Click two points, or an arrow, to compare what they read and write.</li>}
      </ul>
    </Card>
  );
}

function Figure({ explained, choice }: SpaceProps): VNode {
  const [box, { width: room }] = useSize<HTMLDivElement>();
  const layout = layOutSpace(explained, room, choice.pair ?? []);
  const { arrows, accesses } = explained;
  const isChosen = ({ from, to }: Link): boolean => [from, to].every((point) => choice.pair?.includes(point));
  const rank = (arrow: Link): number => 2 * Number(isChosen(arrow)) + Number(arrow.role === 'carried');
  return (
    <div class="figure-box" ref={box}>
      <svg class={classes('figure', arrows.length > 150 && 'crowded')} width={layout.width} height={layout.height}>
        <Axes explained={explained} layout={layout} />
        {arrows
          .toSorted((a, b) => rank(a) - rank(b))
          .map((arrow) => (
            <LinkArrow
              link={arrow}
              paths={layout.pathsOf(arrow)}
              title={describeLink(arrow, pointName(explained, arrow.from), pointName(explained, arrow.to))}
              isChosen={isChosen(arrow)}
              onClick={() => {
                choice.set([arrow.from, arrow.to]);
                reveal(accesses[arrow.source], accesses[arrow.sink]);
              }}
            />
          ))}
        <Points explained={explained} choice={choice} layout={layout} />
      </svg>
    </div>
  );
}

function Axes({ explained, layout }: { explained: Explanation; layout: SpaceLayout }): VNode {
  const [columns, rows] = explained.axes;
  const { xs, ys, pitch, left, top, bottom } = layout;
  const right = xs.at(-1)! + pitch / 2;
  const band = Math.min(26, 0.6 * pitch);

  return (
    <g>
      {!rows && <line class="grid-line" x1={left} x2={right} y1={ys[0]} y2={ys[0]} />}
      {columns.ticks.map(({ label, followsGap }, at) => [
        rows && <rect class="band" x={xs[at] - band / 2} y={top} width={band} height={bottom - top} rx={band / 2} />,
        followsGap && (
          <text class="axis-label centred" x={(xs[at - 1] + xs[at]) / 2} y={bottom + 14}>
            …
          </text>
        ),
        <text class="axis-label centred" x={xs[at]} y={bottom + 14}>
          {label}
        </text>,
      ])}
      <text class="axis-name centred" x={(left + right) / 2} y={bottom + 30}>
        {columns.name} →
      </text>
      {rows?.ticks.map(({ label, followsGap }, at) => [
        followsGap && (
          <text class="axis-label end" x={left - 4} y={(ys[at - 1] + ys[at]) / 2 + 3}>
            ⋮
          </text>
        ),
        <text class="axis-label end" x={left - 2} y={ys[at] + 3}>
          {label}
        </text>,
      ])}
      {rows && (
        <text
          class="axis-name centred"
          transform={`${translate({ x: left - labelWidth(rows) - 14, y: bottom / 2 })} rotate(-90)`}
        >
          {rows.name} →
        </text>
      )}
    </g>
  );
}

const KEYS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** One stop for Tab; the arrow keys move among the points. */
function Points({ explained, choice, layout }: SpaceProps & { layout: SpaceLayout }): VNode {
  const { points } = explained;
  const press = (event: KeyboardEvent, point: number): void => {
    const step = KEYS[event.key];
    if (!step && event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    if (!step) return choice.add(point);
    const { x, y } = points[point];
    const costs = points.map((other) =>
      (other.x - x) * step[0] + (other.y - y) * step[1] > 0
        ? Math.abs(other.x - x) * (step[0] ? 1 : 3) + Math.abs(other.y - y) * (step[1] ? 1 : 3)
        : Infinity,
    );
    const least = Math.min(...costs);
    const siblings = (event.currentTarget as SVGElement).parentElement!.children;
    if (least < Infinity) (siblings[costs.indexOf(least)] as SVGElement).focus();
  };
  return (
    <g>
      {points.map(({ reads, writes }, point) => {
        const order = (choice.pair?.indexOf(point) ?? -1) + 1;
        const name = pointName(explained, point);
        return (
          <g
            class={classes('point', order > 0 && 'chosen', reads.length + writes.length === 0 && 'idle')}
            transform={translate(layout.placeOf(point))}
            role="button"
            aria-label={name}
            aria-pressed={order > 0}
            tabindex={point === (choice.pair?.[0] ?? 0) ? 0 : -1}
            onClick={() => choice.add(point)}
            onKeyDown={(event) => press(event, point)}
          >
            <title>{name}</title>
            <circle class="target screen-only" r={9} />
            <circle class="dot" r={order > 0 ? CHOSEN_RADIUS : layout.radius} />
            {order > 0 && (
              <text class="centred" y={3.5}>
                {LETTERS[order - 1]}
              </text>
            )}
          </g>
        );
      })}
    </g>
  );
}
