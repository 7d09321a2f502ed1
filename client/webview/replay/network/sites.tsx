import type { VNode } from 'preact';
import { crossPath, diamondPath } from '../../shared/figure';
import { classes, shorten } from '../../shared/format';
import { clamp, translate } from '../../shared/geometry';
import { describeSite } from '../narration';
import type { Scene, SiteState } from '../scene';
import type { Placement } from './placement';

/** Below this radius a name does not fit in its circle. */
const SMALLEST_NAMED = 6.5;

interface SitesProps {
  scene: Scene;
  sites: SiteState[];
  placement: Placement;
}

export function Sites({ scene, sites, placement: { points, radius } }: SitesProps): VNode {
  const { trace, event, chosen } = scene;
  const atFault = new Set(scene.broken.flatMap((violation) => violation.sites));
  const namesInside = trace.sites.every((name) => [...name].length <= 3);
  return (
    <g>
      {sites.map((state, site) => {
        const name = trace.sites[site];
        const notable = site === event?.site || site === chosen || state.hasToken;
        return (
          <g class="site" transform={translate(points[site])} onClick={() => scene.choose(site)}>
            <title>{describeSite(name, state)}</title>
            {site === event?.site && <circle class="acting" r={1.3 * radius + 3} />}
            {site === chosen && <circle class="chosen-ring" r={radius + 4} />}
            <SiteShape state={state} radius={radius} />
            {radius >= SMALLEST_NAMED && <Monogram name={namesInside ? name : [...name][0]} {...{ state, radius }} />}
            {(namesInside ? radius < SMALLEST_NAMED && notable : radius >= 12 || notable) && (
              <text class="site-caption halo" y={radius + 13}>
                {shorten(name, 14)}
              </text>
            )}
            {atFault.has(site) && <FaultBadge radius={radius} />}
          </g>
        );
      })}
    </g>
  );
}

type Look = Pick<SiteState, 'status'> & Partial<SiteState>;

/** Thinking is a thin ring, hungry a dashed one, eating a full disc. The token is a diamond everywhere. */
export function SiteShape({ state, radius }: { state: Look; radius: number }): VNode {
  return (
    <>
      <circle class={classes('disc', state.status, radius < 10 && 'small', state.crashed && 'crashed')} r={radius} />
      {state.crashed && <path class="fault-mark" d={crossPath(0.8 * radius)} />}
      {state.hasToken && (
        <path
          class="token-shape"
          transform={translate({ x: 0.85 * radius, y: -0.85 * radius })}
          d={diamondPath(clamp(0.5 * radius, 5.5, 9))}
        />
      )}
    </>
  );
}

function Monogram({ name, state, radius }: { name: string; state: SiteState; radius: number }): VNode {
  const size = Math.min(14, radius * ([...name].length > 2 ? 0.85 : 1.1));
  return (
    <text class={`site-name ${state.status}`} y={0.36 * size} style={{ fontSize: `${size.toFixed(1)}px` }}>
      {name}
    </text>
  );
}

function FaultBadge({ radius }: { radius: number }): VNode {
  return (
    <g class="fault">
      <circle class="fault-ring" r={radius + 4} />
      <g transform={translate({ x: -0.8 * radius - 3, y: -0.8 * radius - 3 })}>
        <path class="fault-badge" d="M0,-8L8,6H-8Z" />
        <text class="badge-text" y={4.5}>
          !
        </text>
      </g>
    </g>
  );
}
