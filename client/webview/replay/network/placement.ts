import { useMemo } from 'preact/hooks';
import { stateAt, type TraceState } from '../../../../server/src/trace';
import { between, clamp, type Point } from '../../shared/geometry';
import type { Size } from '../../shared/hooks';
import type { ReplayContext } from '../context';
import { type Pointer, valueAt } from '../pointers';
import { timeAt } from '../timeline';
import { fitShape, radioLayout, separated, topologyShape } from './map-layout';
import { treeLayout } from './tree-layout';

/** Past this many sites, the drawing gets taller and its lines thinner. */
export const CROWD = 16;

/** Past this many, discs are dots, and nudging them apart at each frame would cost too much. */
const MOST_SEPARATED = 128;

export const NETWORK_VIEWS = ['Tree', 'Map'] as const;
export type NetworkView = (typeof NETWORK_VIEWS)[number];

/** Where the sites are at one instant. `points` are within `box`, whose corner is at `margin`. */
export interface Placement {
  view: NetworkView;
  points: Point[];
  radius: number;
  box: Size;
  margin: Point;
}

/** With `tree`, each site hangs below the one that this variable names. */
export function usePlacement(
  { trace, state }: ReplayContext,
  tree: Pointer | undefined,
  size: Size,
  position: number,
): Placement {
  const view: NetworkView = tree ? 'Tree' : 'Map';
  const { radio } = trace.network;
  const toScale = view === 'Map' && radio !== null;
  const area = toScale ? Math.min(size.width, size.height) ** 2 : size.width * size.height;
  const radius = clamp(
    (view === 'Tree' && trace.sites.length > CROWD ? 0.14 : 0.17) * Math.sqrt(area / trace.sites.length),
    3,
    19,
  );
  const margin = toScale ? { x: radius + 12, y: radius + 14 } : { x: 3 * radius + 8, y: radius + 20 };
  const box = { width: size.width - 2 * margin.x, height: size.height - 2 * margin.y };

  // The gap leaves room for a token on a disc's rim.
  const spread = (points: Point[]): Point[] =>
    points.length > MOST_SEPARATED ? points : separated(points, 2 * radius + Math.min(radius, 9), box);
  const shape = useMemo(() => (view === 'Map' && !radio ? topologyShape(trace) : null), [trace, view]);
  const treeAt = (moment: TraceState): Point[] => {
    const parents = trace.sites.map((_, site) => valueAt(trace, moment, site, tree!.field) as number);
    return spread(treeLayout(parents, box, radius));
  };
  const layout = [state, tree, size.width, size.height];
  const settled = useMemo(() => (toScale ? null : shape ? spread(fitShape(shape, box)) : treeAt(state)), layout);

  // The tree rearranges itself between the event and the cursor after it.
  const lag = view === 'Tree' ? clamp(2 * (state.cursor - position), 0, 1) : 0;
  const earlier = useMemo(() => (lag > 0 ? treeAt(stateAt(trace, state.cursor - 1)) : null), [...layout, lag > 0]);
  const eased = lag * lag * (3 - 2 * lag);
  const points =
    settled?.map((point, site) => (earlier ? between(point, earlier[site], eased) : point)) ??
    spread(radioLayout(radio!, box, timeAt(trace, position)));
  return { view, points, radius, box, margin };
}
