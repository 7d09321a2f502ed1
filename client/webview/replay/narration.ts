// The replay in words.
import { EATING, HUNGRY, type Trace } from '../../../server/src/protocol/trace';
import { messageAt, type TraceEvent } from '../../../server/src/trace';
import type { WaitEdge } from '../../../server/src/trace';
import { listSome } from '../shared/format';
import type { SiteState } from './scene';

/** What the site did about an event, as in "forwards Request(C) to B". */
export function describeEffects(trace: Trace, event: TraceEvent): string {
  const after = (field: string): unknown =>
    event.changes.find((change) => trace.algorithm.fields[change.field].name === field)?.after;
  const next = after('next');
  const effects = [
    after('status') === EATING && 'enters the critical section',
    typeof next === 'number' && next >= 0 && `queues ${trace.sites[next]} as its next`,
    ...describeSends(trace, event),
    after('status') === HUNGRY && 'waits',
    event.kind === 'release' && event.sent.length === 0 && after('hasToken') === undefined && 'keeps the token',
  ];
  return new Intl.ListFormat('en-GB').format(effects.filter((effect) => effect !== false));
}

function describeSends(trace: Trace, event: TraceEvent): string[] {
  const received = event.kind === 'deliver' ? messageAt(trace, event.subject).label : null;
  const receivers = new Map<string, string[]>();
  for (const { label, to } of event.sent.map((id) => messageAt(trace, id))) {
    if (!receivers.has(label)) receivers.set(label, []);
    receivers.get(label)!.push(trace.sites[to]);
  }
  return [...receivers].map(
    ([label, sites]) => `${label === received ? 'forwards it' : `sends ${label}`} to ${listSome(sites, 3)}`,
  );
}

export function describeSite(name: string, { status, hasToken, crashed, stuck }: SiteState): string {
  if (crashed) return `${name}: crashed while ${status}${hasToken ? ', with the token' : ''}`;
  return `${name}: ${status}${hasToken ? ', holds the token' : ''}${stuck ? ', never served' : ''}`;
}

export function describeWait(sites: string[], { from, to, reason }: WaitEdge): string {
  if (reason === 'father') return `${sites[to]} is ${sites[from]}'s father`;
  return reason === 'next' ? `${sites[from]} is ${sites[to]}'s next` : `its request is on its way to ${sites[to]}`;
}
