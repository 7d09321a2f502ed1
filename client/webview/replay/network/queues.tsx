import type { VNode } from 'preact';
import { formatCount, shorten } from '../../shared/format';
import type { ReplayContext, SiteState } from '../context';
import { type Pointer, targetsOf, valueAt } from '../pointers';
import { linkedQueues } from '../relations';
import { SiteChain } from '../site-chip';

const MOST_QUEUES = 6;

interface QueuesProps {
  context: ReplayContext;
  sites: SiteState[];
  pointers: Pointer[];
}

/** The lines that sites stand in: those that a variable links, and those that a variable holds. */
export function Queues({ context, sites, pointers }: QueuesProps): VNode | null {
  const { trace, state } = context;
  const lines = pointers.filter(({ kind, isUsual }) => kind === 'queue' || (kind === 'successor' && isUsual));
  if (lines.length === 0) return null;
  const queues = lines.flatMap((pointer) => {
    if (pointer.kind === 'queue')
      return trace.sites
        .map((name, site) => ({
          label: `${shorten(name, 12)}'s ${pointer.name}`,
          members: targetsOf(trace, state, site, pointer),
        }))
        .filter(({ members }) => members.length > 0);
    const links = sites.map(({ hasToken }, site) => ({
      hasToken,
      successor: valueAt(trace, state, site, pointer.field) as number,
    }));
    return linkedQueues(links).map((members, at) => ({ label: at === 0 ? `Queue by ${pointer.name}` : '', members }));
  });
  return (
    <div class="queues" role="group" aria-label="Queues">
      {queues.slice(0, MOST_QUEUES).map(({ label, members }) => (
        <span class="queue">
          {label && <span class="muted">{label}</span>}
          <SiteChain context={context} sites={members} />
        </span>
      ))}
      {queues.length > MOST_QUEUES && <span class="muted">and {formatCount(queues.length - MOST_QUEUES)} more</span>}
      {queues.length === 0 && <span class="muted">No site is in a queue.</span>}
    </div>
  );
}
