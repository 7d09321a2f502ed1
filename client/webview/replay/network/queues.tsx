import type { VNode } from 'preact';
import { formatCount } from '../../shared/format';
import { nextQueues } from '../relations';
import type { Scene, SiteState } from '../scene';
import { SiteChain } from '../site-chip';

const MOST_QUEUES = 6;

export function Queues({ scene, sites }: { scene: Scene; sites: SiteState[] }): VNode {
  const queues = nextQueues(sites);
  return (
    <div class="queues" role="group" aria-label="Next queue">
      <span class="muted">Queue</span>
      {queues.slice(0, MOST_QUEUES).map((queue) => (
        <SiteChain scene={scene} sites={queue} />
      ))}
      {queues.length > MOST_QUEUES && <span class="muted">and {formatCount(queues.length - MOST_QUEUES)} more</span>}
      {queues.length === 0 && <span class="muted">empty, and no site holds a token</span>}
    </div>
  );
}
