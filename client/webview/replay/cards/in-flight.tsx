import type { VNode } from 'preact';
import { messageLooks } from '../../../../server/src/replay';
import { messageAt } from '../../../../server/src/trace';
import { Card } from '../../shared/controls';
import { formatCount } from '../../shared/format';
import type { ReplayContext } from '../context';
import { MessageShape } from '../network/messages';
import { SiteChain } from '../site-chip';
import { FullValue } from './values';

const MOST_LISTED = 40;

/** The messages on their way, oldest first, with all that they carry. */
export function InFlight({ context }: { context: ReplayContext }): VNode {
  const { inFlight } = context.state;
  return (
    <Card name="in-flight" title="In flight">
      <ul class="in-flight">
        {[...inFlight].slice(0, MOST_LISTED).map((id) => (
          <Message key={id} context={context} id={id} />
        ))}
        {inFlight.size > MOST_LISTED && <li class="muted">and {formatCount(inFlight.size - MOST_LISTED)} more</li>}
        {inFlight.size === 0 && <li class="muted">No message is on its way.</li>}
      </ul>
    </Card>
  );
}

function Message({ context, id }: { context: ReplayContext; id: number }): VNode {
  const { trace } = context;
  const { type, from, to, parameters } = messageAt(trace, id);
  const declaration = trace.algorithm.messages[trace.messages.type[id]];
  return (
    <li>
      <SiteChain context={context} sites={[from, to]} />
      <svg width="14" height="14" viewBox="-9 -9 18 18" aria-hidden="true">
        <MessageShape look={messageLooks(trace).get(type)!} />
      </svg>
      <strong>{type}</strong>
      {parameters.map((value, at) => (
        <span>
          <span class="muted">{declaration.parameters[at]} =</span>{' '}
          <FullValue sites={trace.sites} type={declaration.types[at]} value={value} />
        </span>
      ))}
    </li>
  );
}
