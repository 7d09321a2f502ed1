// Sites are drawn in three layers: discs, then names, then the marks that nothing may hide.
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { crossPath, diamondPath } from '../../shared/figure';
import { classes, shorten } from '../../shared/format';
import { clamp, type Point, translate } from '../../shared/geometry';
import { describeSite } from '../narration';
import type { ReplayContext, SiteState } from '../context';
import { placeCaptions, squareAt } from './captions';
import { monogramsOf } from './monograms';
import { CROWD, type Placement } from './placement';

/** Below this radius a name does not fit in its circle. */
const SMALLEST_NAMED = 6.5;
/** Past this many sites, only those that matter at the moment have their names beside them. */
const MOST_CAPTIONED = 48;

interface SitesProps {
  context: ReplayContext;
  sites: SiteState[];
  placement: Placement;
}

const tokenSize = (radius: number): number => clamp(0.5 * radius, 5.5, 9);
const tokenOffset = (radius: number): Point => ({ x: 0.85 * radius + 1, y: -0.85 * radius - 1 });
const badgeOffset = (radius: number): Point => ({ x: -0.8 * radius - 3, y: -0.8 * radius - 3 });

export function Discs({ context, sites, placement: { points, radius } }: SitesProps): VNode {
  const { trace, event, chosen } = context;
  const monograms = useMemo(() => monogramsOf(trace.sites), [trace]);
  return (
    <g>
      {sites.map((state, site) => (
        <g class="site" transform={translate(points[site])} onClick={() => context.choose(site)}>
          <Disc
            name={trace.sites[site]}
            monogram={monograms[site]}
            {...{ state, radius }}
            acting={site === event?.site}
            chosen={site === chosen}
          />
        </g>
      ))}
    </g>
  );
}

interface DiscProps {
  name: string;
  monogram: string;
  state: SiteState;
  radius: number;
  acting: boolean;
  chosen: boolean;
}

/** Most sites look the same from one step to the next, so their shapes are kept. */
function Disc({ name, monogram, state, radius, acting, chosen }: DiscProps): VNode {
  const size = Math.min(14, radius * ([...monogram].length > 2 ? 0.85 : 1.1));
  return useMemo(
    () => (
      <>
        <title>{describeSite(name, state)}</title>
        {acting && <circle class="acting" r={1.3 * radius + 3} />}
        {chosen && <circle class="chosen-ring" r={radius + 4} />}
        <DiscShape state={state} radius={radius} />
        {radius >= SMALLEST_NAMED && (
          <text
            class={classes('site-name', state.crashed ? 'crashed' : state.status)}
            y={0.36 * size}
            style={{ fontSize: `${size.toFixed(1)}px` }}
          >
            {monogram}
          </text>
        )}
      </>
    ),
    [name, monogram, state.status, state.hasToken, state.crashed, state.stuck, radius, acting, chosen],
  );
}

/** Thinking is a thin ring, hungry a dashed one, eating a full disc. */
export function DiscShape({ state, radius }: { state: Partial<SiteState>; radius: number }): VNode {
  return (
    <circle class={classes('disc', state.status, radius < 10 && 'small', state.crashed && 'crashed')} r={radius} />
  );
}

export function Captions({ context, sites, placement, arrowheads }: SitesProps & { arrowheads: Point[] }): VNode {
  const { trace, event, chosen } = context;
  const { points, radius, box, margin } = placement;
  const monograms = useMemo(() => monogramsOf(trace.sites), [trace]);
  const isShortened = monograms !== trace.sites;
  // Beside a disc that reads 12, `node12` is only clutter.
  const saysMore = sites.length <= CROWD || trace.sites.some((name, site) => !name.endsWith(monograms[site]));
  const isCrowd = sites.length > MOST_CAPTIONED;
  const wanted = sites.flatMap(({ hasToken, crashed, stuck }, site) => {
    const isNeeded = site === event?.site || site === chosen || hasToken || (!isCrowd && (crashed || stuck));
    const isWanted = isNeeded ? isShortened || crashed || radius < SMALLEST_NAMED : isShortened && saysMore && !isCrowd;
    return isWanted ? [{ site, text: shorten(trace.sites[site], 14), isNeeded }] : [];
  });
  const atFault = new Set(context.broken.flatMap((violation) => violation.sites));
  const beside = (site: number, { x, y }: Point): Point => ({ x: points[site].x + x, y: points[site].y + y });
  const obstacles = [
    ...arrowheads.map((point) => squareAt(point, 5)),
    ...sites.flatMap(({ hasToken, stuck }, site) => [
      ...(hasToken ? [squareAt(beside(site, tokenOffset(radius)), tokenSize(radius))] : []),
      ...(stuck || atFault.has(site) ? [squareAt(beside(site, badgeOffset(radius)), 7)] : []),
    ]),
  ];
  const frame = {
    x: box.width / 2,
    y: box.height / 2,
    width: box.width + 2 * margin.x,
    height: box.height + 2 * margin.y,
  };
  return (
    <g>
      {placeCaptions(wanted, placement, obstacles, frame).map(({ site, text, x, y }) => (
        <text class="site-caption halo" x={x.toFixed(1)} y={(y + 4).toFixed(1)} onClick={() => context.choose(site)}>
          {text}
        </text>
      ))}
    </g>
  );
}

export function SiteMarks({ context, sites, placement: { points, radius } }: SitesProps): VNode {
  const atFault = new Set(context.broken.flatMap((violation) => violation.sites));
  return (
    <g class="site-marks">
      {sites.map(
        (state, site) =>
          (state.hasToken || state.crashed || state.stuck || atFault.has(site)) && (
            <g transform={translate(points[site])}>
              <title>{describeSite(context.trace.sites[site], state)}</title>
              {atFault.has(site) && <circle class="fault-ring" r={radius + 4} />}
              {state.crashed && <path class="fault-mark crash" d={crossPath(0.8 * radius)} />}
              {state.hasToken && (
                <path
                  class="token-shape"
                  transform={translate(tokenOffset(radius))}
                  d={diamondPath(tokenSize(radius))}
                />
              )}
              {(state.stuck || atFault.has(site)) && (
                <g transform={translate(badgeOffset(radius))}>
                  <Badge kind={atFault.has(site) ? 'fault' : 'stuck'} />
                </g>
              )}
            </g>
          ),
      )}
    </g>
  );
}

export function Badge({ kind }: { kind: 'fault' | 'stuck' }): VNode {
  return (
    <g class={kind}>
      {kind === 'fault' ? <path class="fault-badge" d="M0,-8L8,6H-8Z" /> : <circle class="stuck-badge" r={6} />}
      <text class="badge-text" y={kind === 'fault' ? 4.5 : 3.5}>
        !
      </text>
    </g>
  );
}
