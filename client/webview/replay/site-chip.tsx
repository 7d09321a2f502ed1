import type { VNode } from 'preact';
import { diamondPath } from '../shared/figure';
import { formatCount, shorten } from '../shared/format';
import { FaultMark } from './fault-marks';
import { describeSite } from './narration';
import { type ReplayContext, siteState } from './context';

const LONGEST_CHAIN = 12;

/** A site's name, in the look that the network gives it. A click follows its request. */
export function SiteChip({ context, site }: { context: ReplayContext; site: number }): VNode {
  const state = siteState(context.trace, context.state, site);
  const name = context.trace.sites[site];
  return (
    <button
      class={`chip ${state.crashed ? 'crashed' : state.status}`}
      title={describeSite(name, state)}
      aria-pressed={site === context.chosen}
      onClick={() => context.choose(site)}
    >
      {shorten(name, 16)}
      {state.crashed && (
        <svg width="10" height="10" viewBox="-5 -5 10 10" role="img" aria-label="crashed">
          <FaultMark fault="crash" size={3} />
        </svg>
      )}
      {state.hasToken && (
        <svg width="12" height="12" viewBox="-6 -6 12 12" aria-hidden="true">
          <path class="token-shape" d={diamondPath(5)} />
        </svg>
      )}
    </button>
  );
}

export function SiteChain({
  context,
  sites,
  separator = '→',
}: {
  context: ReplayContext;
  sites: number[];
  separator?: string;
}): VNode {
  return (
    <span class="chain">
      {sites.slice(0, LONGEST_CHAIN).map((site, index) => (
        <>
          {index > 0 && <span class="muted">{separator}</span>}
          <SiteChip context={context} site={site} />
        </>
      ))}
      {sites.length > LONGEST_CHAIN && <span class="muted">and {formatCount(sites.length - LONGEST_CHAIN)} more</span>}
    </span>
  );
}
