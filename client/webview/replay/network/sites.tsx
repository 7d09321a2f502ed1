import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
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
  const namesInside = useMemo(() => trace.sites.every((name) => [...name].length <= 3), [trace]);
  return (
    <g>
      {sites.map((state, site) => (
        <g class="site" transform={translate(points[site])} onClick={() => scene.choose(site)}>
          <Site
            name={trace.sites[site]}
            {...{ state, radius, namesInside }}
            acting={site === event?.site}
            chosen={site === chosen}
          />
          {atFault.has(site) && <FaultBadge radius={radius} />}
        </g>
      ))}
    </g>
  );
}

interface SiteProps {
  name: string;
  state: SiteState;
  radius: number;
  /** Otherwise a circle holds an initial, and the name goes below it. */
  namesInside: boolean;
  acting: boolean;
  chosen: boolean;
}

/** Most sites look the same from one step to the next, so their shapes are kept. */
function Site({ name, state, radius, namesInside, acting, chosen }: SiteProps): VNode {
  const notable = acting || chosen || state.hasToken;
  const captioned = namesInside ? radius < SMALLEST_NAMED && notable : radius >= 12 || notable;
  return useMemo(
    () => (
      <>
        <title>{describeSite(name, state)}</title>
        {acting && <circle class="acting" r={1.3 * radius + 3} />}
        {chosen && <circle class="chosen-ring" r={radius + 4} />}
        <SiteShape state={state} radius={radius} />
        {radius >= SMALLEST_NAMED && <Monogram name={namesInside ? name : [...name][0]} {...{ state, radius }} />}
        {captioned && (
          <text class="site-caption halo" y={radius + 13}>
            {shorten(name, 14)}
          </text>
        )}
      </>
    ),
    [name, state.status, state.hasToken, state.crashed, radius, namesInside, acting, chosen],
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
