import type { VNode } from 'preact';
import { isGossip, type MessageLook, messageLooks } from '../../../../server/src/replay';
import { messageAt, type TraceMessage } from '../../../../server/src/trace';
import { diamondPath } from '../../shared/figure';
import { shorten } from '../../shared/format';
import { clamp, type Curve, curvePath, pointOn, translate } from '../../shared/geometry';
import type { ReplayContext } from '../context';
import { flightOf } from '../timeline';
import { edgeCurve } from './edges';
import type { Placement } from './placement';

const MOST_DRAWN = 300;
const MOST_LABELLED = 4;

interface MessagesProps {
  context: ReplayContext;
  placement: Placement;
  position: number;
}

export function Messages({ context, placement, position }: MessagesProps): VNode {
  const { trace, state, chosen } = context;
  const messages = [...state.inFlight].map((id) => messageAt(trace, id));
  const story = messages.filter((message) => !isGossip(message));
  const drawn = [...messages.filter(isGossip), ...story].slice(-MOST_DRAWN);
  // Where labels would collide, only the followed request and what was just sent keep theirs.
  const roomy = placement.radius >= 14;
  const firstSent = story.find(({ sentBy }) => sentBy === state.cursor - 1);
  const channels = new Set<string>();
  const looks = messageLooks(trace);
  const isLabelled = (message: TraceMessage): boolean =>
    (roomy && messages.length <= MOST_LABELLED) ||
    message === firstSent ||
    (chosen !== null && message.requester === chosen);
  return (
    <g>
      {drawn.map((message) => {
        // Of two in one channel, the first has its label above and the next below.
        const leads = channels.size < channels.add(`${message.from} ${message.to}`).size;
        const hops = hopsOf(message, placement);
        const flight = flightOf(trace, message);
        const share = flight ? clamp((position - flight.start) / (flight.end - flight.start), 0, 1) : 0;
        // A lost message gets only part of the way.
        const travelled = hops.length * share * (message.lost ? 0.7 : 1);
        const hop = Math.min(Math.floor(travelled), hops.length - 1);
        return (
          <g key={message.id} class={`message ${looks.get(message.type)}`}>
            <title>{`${message.label}, from ${trace.sites[message.from]} to ${trace.sites[message.to]}`}</title>
            {!isGossip(message) && <path class="route" d={hops.map(curvePath).join('')} />}
            <g transform={translate(pointOn(hops[hop], travelled - hop))}>
              <MessageShape look={looks.get(message.type)!} />
              {isLabelled(message) && (
                <text class="message-label halo" y={leads ? -11 : 19}>
                  {shorten(message.label, 24) +
                    (share === 0 && message.departure !== message.sentAt ? ', no route' : '')}
                </text>
              )}
            </g>
          </g>
        );
      })}
    </g>
  );
}

/** A map shows each hop; the tree shows only who writes to whom. */
function hopsOf({ from, to, route }: TraceMessage, placement: Placement): Curve[] {
  if (placement.view === 'Tree' || route.length === 2) return [edgeCurve(placement, [from, to], 0.14)];
  const centres = { ...placement, radius: 0 };
  return route.slice(1).map((stop, hop) => edgeCurve(centres, [route[hop], stop], 0));
}

const SHAPES: Record<MessageLook, string> = {
  token: diamondPath(9),
  'asking-1': 'M-5.5,0a5.5,5.5 0 1 0 11,0a5.5,5.5 0 1 0 -11,0',
  'asking-2': 'M0,-6L6,5H-6Z',
  'asking-3': 'M-5,-5h10v10h-10Z',
  'asking-4': 'M0,-6L6,-1.5L3.7,5.5H-3.7L-6,-1.5Z',
  'gossip-1': 'M-3.5,-3.5h7v7h-7Z',
  'gossip-2': 'M0,4.5L4.5,-3.5H-4.5Z',
  'gossip-3': 'M-3.5,0a3.5,3.5 0 1 0 7,0a3.5,3.5 0 1 0 -7,0',
};

export function MessageShape({ look }: { look: MessageLook }): VNode {
  return <path class={look === 'token' ? 'token-shape' : `message-shape ${look}`} d={SHAPES[look]} />;
}
