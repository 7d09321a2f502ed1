import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Trace } from '../../../../server/src/protocol/trace';
import { messageLooks } from '../../../../server/src/replay';
import { Card, Notice, Toggle, Toggles, Zoom } from '../../shared/controls';
import { Legend, LegendArrow, LegendItem } from '../../shared/figure';
import { classes, formatCount } from '../../shared/format';
import { type Point, translate } from '../../shared/geometry';
import { type Size, useSize } from '../../shared/hooks';
import { useRemembered } from '../../shared/host';
import { FaultLegend } from '../fault-marks';
import { type ReplayContext, type SiteState, siteStates } from '../context';
import { type Pointer, pointersOf, relationOf } from '../pointers';
import { useFollow } from '../use-playback';
import { arrowheadsOf, BrokenEdges, Links, pointerArrows, Pointers, RadioArea, VisitedPath, Waits } from './edges';
import { Messages, MessageShape } from './messages';
import { CROWD, NETWORK_VIEWS, type NetworkView, usePlacement } from './placement';
import { Queues } from './queues';
import { Badge, Captions, Discs, DiscShape, SiteMarks } from './sites';
import './network.css';

export const MOST_SITES_DRAWN = 1024;
const ZOOMS = [1, 1.5, 2.25, 3.5];
const WAITS = { pointer: 'by its variable', message: 'by a message', queue: "by the other's variable" };

interface DrawingProps {
  context: ReplayContext;
  sites: SiteState[];
  /** The variable that the sites hang from; none on a map. */
  tree: Pointer | undefined;
  /** Those that are drawn. */
  pointers: Pointer[];
  showWaits: boolean;
}

/** The reader's choice of arrows: any of the variables that name sites, or else the algorithm's relation. */
function useArrows(trace: Trace, all: Pointer[]): { pointers: Pointer[]; showWaits: boolean; control: VNode | null } {
  const relation = relationOf(trace);
  const usual = all.filter(({ isUsual }) => isUsual).map(({ name }) => name);
  const [names, setNames] = useRemembered(`arrows.${all.map(({ name }) => name).join()}`, usual);
  const [wantsWaits, setWantsWaits] = useRemembered('relation', false);
  const showWaits = wantsWaits && relation !== undefined;
  const options = [
    ...all.map(({ name }) => ({ value: name, label: name, hint: `Draw each site's ${name} as arrows` })),
    ...(relation ? [{ value: '', label: `${relation} →`, hint: `Draw the relation ${relation}` }] : []),
  ];
  const choose = (values: string[]): void => {
    const added = values.filter((value) => value !== '');
    setWantsWaits(!showWaits && values.includes(''));
    setNames(showWaits ? [...new Set([...names, ...added])] : added);
  };
  const control = <Toggles label="Arrows" options={options} values={showWaits ? [''] : names} onChange={choose} />;
  const pointers = useMemo(() => all.filter(({ name }) => names.includes(name)), [all, names.join()]);
  return { pointers, showWaits, control: options.length > 0 ? control : null };
}

export function Network({ context }: { context: ReplayContext }): VNode {
  const { trace, state } = context;
  const { topology } = trace.network;
  const all = useMemo(() => pointersOf(trace), [trace]);
  const { pointers, showWaits, control } = useArrows(trace, all);
  const parent = [...pointers, ...all].find(({ kind }) => kind === 'parent');
  const [view, setView] = useRemembered<NetworkView>(`view.${topology}`, topology === 'complete' ? 'Tree' : 'Map');
  const [zoom, setZoom] = useState(0);
  const sites = useMemo(() => siteStates(trace, state), [state]);
  const crowded = sites.length > CROWD;
  const drawn = sites.length <= MOST_SITES_DRAWN;
  const drawing = { context, sites, tree: view === 'Tree' ? parent : undefined, pointers, showWaits };
  const tools = (
    <>
      {crowded && <Zoom level={zoom} levels={ZOOMS.length} onChange={setZoom} />}
      {control}
      {parent && <Toggle label="Layout" options={NETWORK_VIEWS} value={view} onChange={setView} />}
    </>
  );
  return (
    <Card name="network" title="Network" tools={drawn && tools}>
      <div class={classes('stage', drawn && (crowded ? 'tall' : sites.length > 6 && 'medium'))}>
        {context.broken.map(({ property, message }) => (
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
      <Queues context={context} sites={sites} pointers={all} />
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

function Drawing({ context, sites, tree, pointers, showWaits, size }: DrawingProps & { size: Size }): VNode {
  const position = useFollow(context.playback, 'shown');
  const placement = usePlacement(context, tree, size, position);
  const layer = { context, placement };
  const arrows = showWaits ? [] : pointerArrows(layer, pointers);
  return (
    <svg class="figure" {...size} role="img" aria-label={`The network after step ${context.state.cursor}`}>
      <g class={classes(sites.length > CROWD && 'crowded')} transform={translate(placement.margin)}>
        {!tree && <RadioArea {...layer} />}
        {!tree && <Links {...layer} />}
        {showWaits ? <Waits {...layer} /> : <Pointers {...layer} arrows={arrows} />}
        <VisitedPath {...layer} />
        <BrokenEdges {...layer} />
        <Discs {...layer} sites={sites} />
        <Captions {...layer} sites={sites} arrowheads={arrowheadsOf(placement, arrows)} />
        <Messages {...layer} position={position} />
        <SiteMarks {...layer} sites={sites} />
      </g>
    </svg>
  );
}

function NetworkLegend({ context: { trace }, sites, tree, pointers, showWaits }: DrawingProps): VNode {
  const arrows = showWaits
    ? Object.entries(WAITS).map(([kind, label]) => [`waits-${kind}`, label])
    : pointers.map(({ look, name }) => [`pointer-${look}`, name]);
  return (
    <Legend>
      {(['hungry', 'eating'] as const).map((status) => (
        <LegendItem label={status}>
          <DiscShape state={{ status }} radius={6} />
        </LegendItem>
      ))}
      {arrows.map(([kind, label]) => (
        <LegendArrow kind={kind} label={label} />
      ))}
      {[...messageLooks(trace)].map(([name, look]) => (
        <LegendItem label={name}>
          <g transform="scale(0.8)">
            <MessageShape look={look} />
          </g>
        </LegendItem>
      ))}
      <FaultLegend trace={trace} faults={!tree && !trace.network.radio ? ['crash', 'link-down'] : ['crash']} />
      {sites.some(({ stuck }) => stuck) && (
        <LegendItem label="never served">
          <Badge kind="stuck" />
        </LegendItem>
      )}
    </Legend>
  );
}
