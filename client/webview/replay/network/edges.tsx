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
import type { Scene, SiteState } from '../scene';
import { radioFrame } from './map-layout';
import { CROWD, type Placement } from './placement';

interface LayerProps {
  scene: Scene;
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

export function Links({ scene: { trace, state }, placement: { points } }: LayerProps): VNode {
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
export function RadioArea({ scene, placement }: LayerProps): VNode | null {
  const { radio } = scene.trace.network;
  if (!radio) return null;
  const { x, y, scale } = radioFrame(radio, placement.box);
  const site = scene.chosen ?? scene.event?.site;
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

export function Pointers({ scene, placement, sites }: LayerProps & { sites: SiteState[] }): VNode {
  const { trace, event } = scene;
  const changed = new Set(event?.changes.map(({ field }) => trace.algorithm.fields[field].name));
  const pointers = (field: 'father' | 'next', bend: number): VNode[] => {
    const owners = [...sites.keys()].filter((site) => sites[site][field] >= 0);
    const curveOf = (site: number): Curve => edgeCurve(placement, [site, sites[site][field]], bend);
    const isFresh = (site: number): boolean => site === event?.site && changed.has(field);
    const isBundled = (site: number): boolean => sites.length > CROWD && !isFresh(site);
    const head = headSize(placement);
    return [
      <ArrowBundle curves={owners.filter(isBundled).map(curveOf)} kind={field} head={head} />,
      ...owners
        .filter((site) => !isBundled(site))
        .map((site) => (
          <Arrow
            curve={curveOf(site)}
            kind={classes(field, isFresh(site) && 'fresh')}
            head={head}
            title={`${trace.sites[site]}'s ${field} is ${trace.sites[sites[site][field]]}`}
          />
        )),
    ];
  };
  return (
    <g>
      {pointers('father', restingBend(placement))}
      {pointers('next', -0.22)}
    </g>
  );
}

/** Where the pointers' heads are, which no name may cover. */
export function arrowheadsOf(placement: Placement, sites: SiteState[]): Point[] {
  return sites.flatMap(({ father, next }, site) =>
    [
      [father, restingBend(placement)],
      [next, -0.22],
    ]
      .filter(([target]) => target >= 0)
      .map(([target, bend]) => headOf(edgeCurve(placement, [site, target], bend), headSize(placement))),
  );
}

export function Waits({ scene, placement }: LayerProps): VNode {
  return (
    <g>
      {waitsFor(scene.trace, scene.state).map(({ from, to, reason }) => (
        <Arrow
          curve={edgeCurve(placement, [from, to], reason === 'father' ? restingBend(placement) : -0.15)}
          kind={`waits-${reason}`}
          head={headSize(placement)}
        />
      ))}
    </g>
  );
}

/** The sites that the chosen request has visited, numbered in order. */
export function VisitedPath({ scene: { state, chosen }, placement }: LayerProps): VNode | null {
  if (chosen === null) return null;
  const stops = [chosen, ...(state.visits.get(chosen) ?? []).map(({ site }) => site)];
  const curves = stops.slice(1).map((stop, hop) => edgeCurve(placement, [stops[hop], stop], 0.22));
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

export function BrokenEdges({ scene, placement }: LayerProps): VNode {
  return (
    <g>
      {scene.broken
        .flatMap(({ edges }) => edges)
        .map((edge) => (
          <Arrow curve={edgeCurve(placement, edge, 0.3)} kind="broken" head={11} />
        ))}
    </g>
  );
}
