import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Card, Notice, Toggle, Zoom } from '../../shared/controls';
import { Legend, LegendArrow, LegendItem } from '../../shared/figure';
import { classes, formatCount } from '../../shared/format';
import { type Point, translate } from '../../shared/geometry';
import { type Size, useSize } from '../../shared/hooks';
import { useRemembered } from '../../shared/host';
import { FaultLegend } from '../fault-marks';
import { type Scene, type SiteState, siteStates } from '../scene';
import { useFollow } from '../use-playback';
import { arrowheadsOf, BrokenEdges, Links, Pointers, RadioArea, VisitedPath, Waits } from './edges';
import { Messages, MessageShape } from './messages';
import { CROWD, NETWORK_VIEWS, type NetworkView, usePlacement } from './placement';
import { Queues } from './queues';
import { Badge, Captions, Discs, DiscShape, SiteMarks } from './sites';
import './network.css';

export const MOST_SITES_DRAWN = 1024;
const ZOOMS = [1, 1.5, 2.25, 3.5];
const RELATIONS = ['Pointers', 'Waits for'] as const;

interface DrawingProps {
  scene: Scene;
  sites: SiteState[];
  view: NetworkView;
  showWaits: boolean;
}

export function Network({ scene }: { scene: Scene }): VNode {
  const { trace, state } = scene;
  const { topology } = trace.network;
  const [view, setView] = useRemembered<NetworkView>(`view.${topology}`, topology === 'complete' ? 'Tree' : 'Map');
  const [relation, setRelation] = useRemembered<(typeof RELATIONS)[number]>('relation', 'Pointers');
  const [zoom, setZoom] = useState(0);
  const sites = useMemo(() => siteStates(trace, state), [state]);
  const crowded = sites.length > CROWD;
  const drawn = sites.length <= MOST_SITES_DRAWN;
  const drawing = { scene, sites, view, showWaits: relation === 'Waits for' };
  const tools = (
    <>
      {crowded && <Zoom level={zoom} levels={ZOOMS.length} onChange={setZoom} />}
      <Toggle label="Arrows" options={RELATIONS} value={relation} onChange={setRelation} />
      <Toggle label="Layout" options={NETWORK_VIEWS} value={view} onChange={setView} />
    </>
  );
  return (
    <Card name="network" title="Network" tools={drawn && tools}>
      <div class={classes('stage', drawn && (crowded ? 'tall' : sites.length > 6 && 'medium'))}>
        {scene.broken.map(({ property, message }) => (
          <Notice tone="bad">
            <strong>{property}</strong> is broken. {message}
          </Notice>
        ))}
        {drawn ? (
          <Viewport {...drawing} zoom={crowded ? ZOOMS[zoom] : 1} />
        ) : (
          <p class="undrawn muted">The network is drawn for up to {formatCount(MOST_SITES_DRAWN)} sites.</p>
        )}
      </div>
      {drawn && <NetworkLegend {...drawing} />}
      <Queues scene={scene} sites={sites} />
    </Card>
  );
}

function Viewport({ zoom, ...drawing }: DrawingProps & { zoom: number }): VNode {
  const [box, { width, height }] = useSize<HTMLDivElement>();
  const pan = useRef<HTMLDivElement>(null);
  // Zooming keeps the middle of the view where it is, or else the site that is followed.
  const middle = useMemo(() => pan.current && middleOf(pan.current), [zoom]);
  useLayoutEffect(() => {
    const view = pan.current!;
    const ring = view.querySelector('.chosen-ring');
    const { x, y } = ring ? shareOf(ring, view.firstElementChild!) : (middle ?? { x: 0.5, y: 0.5 });
    view.scrollTo(x * view.scrollWidth - view.clientWidth / 2, y * view.scrollHeight - view.clientHeight / 2);
  }, [zoom]);
  return (
    <div class="viewport" ref={box}>
      <div class={classes('pan', zoom > 1 && 'zoomed')} ref={pan}>
        {width > 0 && <Drawing {...drawing} size={{ width: width * zoom, height: height * zoom }} />}
      </div>
    </div>
  );
}

/** As shares of the whole drawing. */
function middleOf({ scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight }: Element): Point {
  return { x: (scrollLeft + clientWidth / 2) / scrollWidth, y: (scrollTop + clientHeight / 2) / scrollHeight };
}

function shareOf(part: Element, whole: Element): Point {
  const [inner, outer] = [part, whole].map((element) => element.getBoundingClientRect());
  return {
    x: (inner.x + inner.width / 2 - outer.x) / outer.width,
    y: (inner.y + inner.height / 2 - outer.y) / outer.height,
  };
}

function Drawing({ scene, sites, view, showWaits, size }: DrawingProps & { size: Size }): VNode {
  const position = useFollow(scene.playback, 'shown');
  const placement = usePlacement(scene, view, size, position);
  const layer = { scene, placement };
  return (
    <svg class="figure" {...size} role="img" aria-label={`The network after step ${scene.state.cursor}`}>
      <g class={classes(sites.length > CROWD && 'crowded')} transform={translate(placement.margin)}>
        {view === 'Map' && <RadioArea {...layer} />}
        {view === 'Map' && <Links {...layer} />}
        {showWaits ? <Waits {...layer} /> : <Pointers {...layer} sites={sites} />}
        <VisitedPath {...layer} />
        <BrokenEdges {...layer} />
        <Discs {...layer} sites={sites} />
        <Captions {...layer} sites={sites} arrowheads={arrowheadsOf(placement, sites)} />
        <Messages {...layer} position={position} />
        <SiteMarks {...layer} sites={sites} />
      </g>
    </svg>
  );
}

function NetworkLegend({ scene: { trace }, sites, view, showWaits }: DrawingProps): VNode {
  const arrows = showWaits
    ? { 'waits-father': 'by father', 'waits-request': 'by request', 'waits-next': 'as next' }
    : { father: 'father', next: 'next' };
  return (
    <Legend>
      {(['hungry', 'eating'] as const).map((status) => (
        <LegendItem label={status}>
          <DiscShape state={{ status }} radius={6} />
        </LegendItem>
      ))}
      {Object.entries(arrows).map(([kind, label]) => (
        <LegendArrow kind={kind} label={label} />
      ))}
      {trace.algorithm.messages.map(({ name }) => (
        <LegendItem label={name}>
          <g transform="scale(0.8)">
            <MessageShape type={name} />
          </g>
        </LegendItem>
      ))}
      <FaultLegend trace={trace} faults={view === 'Map' && !trace.network.radio ? ['crash', 'link-down'] : ['crash']} />
      {sites.some(({ stuck }) => stuck) && (
        <LegendItem label="never served">
          <Badge kind="stuck" />
        </LegendItem>
      )}
    </Legend>
  );
}
