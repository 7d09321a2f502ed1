import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { WatchedProperty } from '../../../../server/src/protocol/trace';
import { messageAt, type WaitEdge, waitsFor } from '../../../../server/src/trace';
import { Card, Mark } from '../../shared/controls';
import { classes, formatCount } from '../../shared/format';
import { relationOf } from '../pointers';
import { waitChain } from '../relations';
import { type ReplayContext, siteState } from '../context';
import { SiteChain, SiteChip } from '../site-chip';

const MOST_WAITS = 6;

export function Invariants({ context }: { context: ReplayContext }): VNode {
  const { trace, state } = context;
  const edges = useMemo(() => waitsFor(trace, state), [state]);
  return (
    <Card name="invariants" title="Invariants">
      <div class="card-body">
        <ul class="properties">
          {trace.properties.map((property) => (
            <Property context={context} property={property} />
          ))}
        </ul>
        {trace.report.unwatched.length > 0 && (
          <p class="muted">Not watched to the end of so long a run: {trace.report.unwatched.join(', ')}.</p>
        )}
        <FollowedRequest context={context} edges={edges} />
        {relationOf(trace) && <Waiting context={context} edges={edges} />}
      </div>
    </Card>
  );
}

function Property({ context, property }: { context: ReplayContext; property: WatchedProperty }): VNode {
  const violation = context.trace.violations.find((found) => found.property === property.name);
  const broken = violation !== undefined && violation.cursor <= context.state.cursor;
  return (
    <li
      class={classes(violation && 'fails')}
      title={property.statement}
      aria-label={`${property.name}: ${broken ? 'broken' : 'holds so far'}`}
    >
      <Mark tone={broken ? 'bad' : 'good'} /> {property.name}{' '}
      {property.label && <span class="tag">{property.label}</span>}{' '}
      {violation && (
        <button class="link" onClick={() => context.playback.seek(violation.cursor)}>
          {broken ? 'broke' : 'breaks'} at step {formatCount(violation.cursor)}
        </button>
      )}
    </li>
  );
}

/** Whose request the last event was about. */
function requesterOf({ trace, event }: ReplayContext): number | null {
  if (event?.kind !== 'deliver') return event?.site ?? null;
  return messageAt(trace, event.subject).requester ?? event.site;
}

function FollowedRequest({ context, edges }: { context: ReplayContext; edges: WaitEdge[] }): VNode {
  const { trace, state, chosen } = context;
  const site = chosen ?? requesterOf(context);
  if (site === null) return <p class="muted">Click a site to follow its request.</p>;
  const visits = state.visits.get(site) ?? [];
  const visited = visits.map((visit) => visit.site);
  const isPath = visits.every(({ from }, at) => at === 0 || from === visited[at - 1]);
  const chain = [site, ...waitChain(edges, site).map(({ to }) => to)];
  const relation = relationOf(trace);
  const loops = new Set(chain).size < chain.length;
  const thinking = siteState(trace, state, site).status === 'thinking';
  return (
    <dl class="facts" aria-label="Followed request">
      <dt>Request of</dt>
      <dd>
        <SiteChip context={context} site={site} />{' '}
        {chosen === null && <span class="muted">Click any site to follow it.</span>}
      </dd>
      <dt title="The sites that have handled its current request">Visited</dt>
      <dd>
        {visited.length > 0 ? (
          <SiteChain context={context} sites={visited} separator={isPath ? '→' : ''} />
        ) : (
          <span class="muted">{thinking ? 'it has no request' : 'no site'}</span>
        )}
      </dd>
      {relation && <dt title={`Where the relation ${relation} leads from it`}>By {relation}</dt>}
      {relation && (
        <dd>
          <SiteChain context={context} sites={chain} /> {loops && <Mark tone="bad">a cycle</Mark>}
        </dd>
      )}
    </dl>
  );
}

function Waiting({ context, edges }: { context: ReplayContext; edges: WaitEdge[] }): VNode {
  const waits = edges.filter(({ kind }) => kind !== 'pointer');
  return (
    <ul class="waits" aria-label={`The relation ${relationOf(context.trace)}`}>
      {waits.slice(0, MOST_WAITS).map((edge) => (
        <li>
          <SiteChip context={context} site={edge.from} /> → <SiteChip context={context} site={edge.to} />{' '}
          <span class="muted">{edge.reason}</span>
        </li>
      ))}
      {waits.length > MOST_WAITS && <li class="muted">and {formatCount(waits.length - MOST_WAITS)} more</li>}
      {waits.length === 0 && <li class="muted">No request is queued or on its way.</li>}
    </ul>
  );
}
