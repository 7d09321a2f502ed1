import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { WatchedProperty } from '../../../../server/src/protocol/trace';
import { messageAt, type WaitEdge, waitsFor } from '../../../../server/src/trace';
import { Card, Mark } from '../../shared/controls';
import { classes, formatCount } from '../../shared/format';
import { describeWait } from '../narration';
import { waitChain } from '../relations';
import { isGossip, type Scene, siteState } from '../scene';
import { SiteChain, SiteChip } from '../site-chip';

const MOST_WAITS = 6;

export function Invariants({ scene }: { scene: Scene }): VNode {
  const { trace, state } = scene;
  const edges = useMemo(() => waitsFor(trace, state), [state]);
  return (
    <Card name="invariants" title="Invariants">
      <div class="card-body">
        <ul class="properties">
          {trace.properties.map((property) => (
            <Property scene={scene} property={property} />
          ))}
        </ul>
        {trace.report.unwatched.length > 0 && (
          <p class="muted">Not watched to the end of so long a run: {trace.report.unwatched.join(', ')}.</p>
        )}
        <FollowedRequest scene={scene} edges={edges} />
        <Waiting scene={scene} edges={edges} />
      </div>
    </Card>
  );
}

function Property({ scene, property }: { scene: Scene; property: WatchedProperty }): VNode {
  const violation = scene.trace.violations.find((found) => found.property === property.name);
  const broken = violation !== undefined && violation.cursor <= scene.state.cursor;
  return (
    <li
      class={classes(violation && 'fails')}
      title={property.statement}
      aria-label={`${property.name}: ${broken ? 'broken' : 'holds so far'}`}
    >
      <Mark tone={broken ? 'bad' : 'good'} /> {property.name}{' '}
      {property.label && <span class="tag">{property.label}</span>}{' '}
      {violation && (
        <button class="link" onClick={() => scene.playback.seek(violation.cursor)}>
          {broken ? 'broke' : 'breaks'} at step {formatCount(violation.cursor)}
        </button>
      )}
    </li>
  );
}

/** Whose request the last event was about. */
function requesterOf({ trace, event }: Scene): number | null {
  if (event?.kind !== 'deliver') return event?.site ?? null;
  const { type, requester } = messageAt(trace, event.subject);
  return isGossip(type) ? event.site : (requester ?? event.site);
}

function FollowedRequest({ scene, edges }: { scene: Scene; edges: WaitEdge[] }): VNode {
  const { trace, state, chosen } = scene;
  const site = chosen ?? requesterOf(scene);
  if (site === null) return <p class="muted">Click a site to follow its request.</p>;
  const visited = (state.visits.get(site) ?? []).map((visit) => visit.site);
  const chain = [site, ...waitChain(edges, site).map(({ to }) => to)];
  const loops = new Set(chain).size < chain.length;
  const thinking = siteState(trace, state, site).status === 'thinking';
  return (
    <dl class="facts" aria-label="Followed request">
      <dt>Request of</dt>
      <dd>
        <SiteChip scene={scene} site={site} />{' '}
        {chosen === null && <span class="muted">Click any site to follow it.</span>}
      </dd>
      <dt title="The sites that have handled its current request">Visited</dt>
      <dd>
        {visited.length > 0 ? (
          <SiteChain scene={scene} sites={visited} />
        ) : (
          <span class="muted">{thinking ? 'it has no request' : 'no site'}</span>
        )}
      </dd>
      <dt title="Its chain of waiting, up to a root">Way to root</dt>
      <dd>
        <SiteChain scene={scene} sites={chain} /> {loops && <Mark tone="bad">a cycle</Mark>}
      </dd>
    </dl>
  );
}

function Waiting({ scene, edges }: { scene: Scene; edges: WaitEdge[] }): VNode {
  const waits = edges.filter(({ reason }) => reason !== 'father');
  return (
    <ul class="waits" aria-label="Who waits for whom">
      {waits.slice(0, MOST_WAITS).map((edge) => (
        <li>
          <SiteChip scene={scene} site={edge.from} /> waits for <SiteChip scene={scene} site={edge.to} />{' '}
          <span class="muted">{describeWait(scene.trace.sites, edge)}</span>
        </li>
      ))}
      {waits.length > MOST_WAITS && <li class="muted">and {formatCount(waits.length - MOST_WAITS)} more</li>}
      {waits.length === 0 && <li class="muted">No request is queued or on its way.</li>}
    </ul>
  );
}
