import type { VNode } from 'preact';
import type { SitePair } from '../../../../server/src/protocol/trace';
import { linksAt, waitsFor } from '../../../../server/src/trace';
import { Arrow, ArrowBundle } from '../../shared/figure';
import { classes, formatMeasure } from '../../shared/format';
import {
  between,
  clamp,
  coordinates,
  curveBetween,
  curvePath,
  distance,
  headOf,
  loopAt,
  type Point,
  pointOn,
  translate,
  type Curve,
} from '../../shared/geometry';
import { FaultMark } from '../fault-marks';
import type { ReplayContext } from '../context';
import { type Pointer, targetsOf } from '../pointers';
import { radioFrame } from './map-layout';
import { CROWD, type Placement } from './placement';

/** Of one variable. A set may name every site at every site. */
const MOST_ARROWS = 2048;
const BENDS = [-0.22, 0.2, -0.1];

interface LayerProps {
  context: ReplayContext;
  placement: Placement;
}

/** `bend` is how far the curve bulges, as a share of its length. */
export function edgeCurve({ points, radius }: Placement, [from, to]: SitePair, bend: number): Curve {
  // A site's pointers to itself go to its left, and what travels goes to its right.
  if (from === to) return loopAt(points[from], radius + 3, (bend > 0.1 ? 1 : -1) * (26 + 70 * Math.abs(bend)));
  const bow = Math.sign(bend) * Math.min(Math.abs(bend) * distance(points[from], points[to]), radius + 17);
  return curveBetween(points[from], points[to], radius + 3, bow);
}

/** On a map, a straight arrow would hide the link under it, or run through the sites between. */
const restingBend = ({ view }: Placement): number => (view === 'Map' ? 0.1 : 0);
const headSize = ({ radius }: Placement): number => clamp(0.6 * radius, 4.5, 9);

export function Links({ context: { trace, state }, placement: { points } }: LayerProps): VNode {
  const { up, down } = linksAt(trace, state);
  const lines = (pairs: SitePair[]): string =>
    pairs.map(([a, b]) => `M${coordinates(points[a])}L${coordinates(points[b])}`).join('');
  // Radio links come and go all the time; only in a fixed topology is a missing one a fault.
  const cut = trace.network.radio ? [] : down;
  return (
    <g>
      <path class={classes('links', trace.network.radio && 'radio')} d={lines(up ?? [])} />
      <path class="links cut" d={lines(cut)} />
      {cut.map(([a, b]) => (
        <g transform={translate(between(points[a], points[b], 0.5))}>
          <FaultMark fault="link-down" size={5} />
        </g>
      ))}
    </g>
  );
}

/** The area to scale, and the range of the site in question. */
export function RadioArea({ context, placement }: LayerProps): VNode | null {
  const { radio } = context.trace.network;
  if (!radio) return null;
  const { x, y, scale } = radioFrame(radio, placement.box);
  const site = context.chosen ?? context.event?.site;
  return (
    <g>
      <rect class="radio-area" x={x} y={y} width={scale * radio.width} height={scale * radio.height} rx={4}>
        <title>{`${formatMeasure(radio.width)} m by ${formatMeasure(radio.height)} m`}</title>
      </rect>
      {site !== undefined && (
        <circle class="radio-range" transform={translate(placement.points[site])} r={scale * radio.range} />
      )}
    </g>
  );
}

export interface PointerArrow {
  pointer: Pointer;
  from: number;
  to: number;
  curve: Curve;
}

/** Each variable bends by an amount of its own, so that two between the same sites stay apart. */
export function pointerArrows(
  { context: { trace, state }, placement }: LayerProps,
  pointers: Pointer[],
): PointerArrow[] {
  return pointers.flatMap((pointer) => {
    const bend = pointer.look === 1 ? restingBend(placement) : BENDS[pointer.look - 2];
    return trace.sites
      .flatMap((_, from) => targetsOf(trace, state, from, pointer).map((to) => ({ from, to })))
      .slice(0, MOST_ARROWS)
      .map(({ from, to }) => ({ pointer, from, to, curve: edgeCurve(placement, [from, to], bend) }));
  });
}

export function Pointers({
  context: { trace, event },
  placement,
  arrows,
}: LayerProps & { arrows: PointerArrow[] }): VNode {
  const head = headSize(placement);
  const isFresh = ({ pointer, from }: PointerArrow): boolean =>
    from === event?.site && event.changes.some(({ field }) => field === pointer.field);
  const isBundled = (arrow: PointerArrow): boolean => trace.sites.length > CROWD && !isFresh(arrow);
  const titleOf = ({ pointer: { name, kind }, from, to }: PointerArrow): string =>
    `${trace.sites[from]}'s ${name} ${kind === 'set' || kind === 'queue' ? 'holds' : 'is'} ${trace.sites[to]}`;
  const bundled = arrows.filter(isBundled);
  return (
    <g>
      {[...new Set(bundled.map(({ pointer }) => pointer))].map((own) => (
        <ArrowBundle
          curves={bundled.filter(({ pointer }) => pointer === own).map(({ curve }) => curve)}
          kind={`pointer-${own.look}`}
          head={head}
        />
      ))}
      {arrows
        .filter((arrow) => !isBundled(arrow))
        .map((arrow) => (
          <Arrow
            curve={arrow.curve}
            kind={classes(`pointer-${arrow.pointer.look}`, isFresh(arrow) && 'fresh')}
            head={head}
            title={titleOf(arrow)}
          />
        ))}
    </g>
  );
}

/** Where the arrows' heads are, which no name may cover. */
export const arrowheadsOf = (placement: Placement, arrows: PointerArrow[]): Point[] =>
  arrows.map(({ curve }) => headOf(curve, headSize(placement)));

export function Waits({ context, placement }: LayerProps): VNode {
  return (
    <g>
      {waitsFor(context.trace, context.state).map(({ from, to, kind, reason }) => (
        <Arrow
          curve={edgeCurve(placement, [from, to], kind === 'pointer' ? restingBend(placement) : -0.15)}
          kind={`waits-${kind}`}
          title={reason}
          head={headSize(placement)}
        />
      ))}
    </g>
  );
}

/** The deliveries that have served the chosen site's request, numbered in order. */
export function VisitedPath({ context: { state, chosen }, placement }: LayerProps): VNode | null {
  if (chosen === null) return null;
  const curves = (state.visits.get(chosen) ?? []).map(({ from, site }) => edgeCurve(placement, [from, site], 0.22));
  return (
    <g>
      {curves.map((curve, hop) => (
        <g class="visit">
          <path class="visit-trail" d={curvePath(curve)} />
          <g transform={translate(pointOn(curve, 0.5))}>
            <circle class="visit-badge" r={7.5} />
            <text class="badge-text" y={3.5}>
              {hop + 1}
            </text>
          </g>
        </g>
      ))}
    </g>
  );
}

export function BrokenEdges({ context, placement }: LayerProps): VNode {
  return (
    <g>
      {context.broken
        .flatMap(({ edges }) => edges)
        .map((edge) => (
          <Arrow curve={edgeCurve(placement, edge, 0.3)} kind="broken" head={11} />
        ))}
    </g>
  );
}
