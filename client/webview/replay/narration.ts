// The replay in words.
import { EATING, HUNGRY, type Trace } from '../../../server/src/protocol/trace';
import { formatValue, holdsToken, messageAt, type TraceEvent, type TraceState } from '../../../server/src/trace';
import { listSome, shorten } from '../shared/format';
import type { SiteState } from './context';

const MOST_SETTINGS = 3;

/** What the site did about an event, as in "forwards it to B". `state` is the one after the event. */
export function describeEffects(trace: Trace, state: TraceState, event: TraceEvent): string {
  const { fields } = trace.algorithm;
  const status = event.changes.find(({ field }) => fields[field].role === 'status')?.after;
  const effects = [
    status === EATING && 'enters the critical section',
    ...describeSends(trace, event),
    status === HUNGRY && 'waits',
    event.kind === 'release' && holdsToken(trace, state, event.site) && 'keeps the token',
  ].filter((effect) => effect !== false);
  // A step that neither enters nor sends is told by what it sets.
  return new Intl.ListFormat('en-GB').format(effects.length > 0 ? effects : describeSettings(trace, event));
}

function describeSettings({ algorithm: { fields }, sites }: Trace, { changes }: TraceEvent): string[] {
  return changes
    .filter(({ field }) => fields[field].role === 'plain')
    .slice(0, MOST_SETTINGS)
    .map(
      ({ field, after }, at) =>
        `${at === 0 ? 'sets ' : ''}${fields[field].name} to ${shorten(formatValue(sites, fields[field], after), 30)}`,
    );
}

function describeSends(trace: Trace, event: TraceEvent): string[] {
  const received = event.kind === 'deliver' ? messageAt(trace, event.subject).label : null;
  const receivers = new Map<string, string[]>();
  for (const { label, to } of event.sent.map((id) => messageAt(trace, id))) {
    if (!receivers.has(label)) receivers.set(label, []);
    receivers.get(label)!.push(trace.sites[to]);
  }
  return [...receivers].map(
    ([label, sites]) =>
      `${label === received ? 'forwards it' : `sends ${shorten(label, 60)}`} to ${listSome(sites, 3)}`,
  );
}

export function describeSite(name: string, { status, hasToken, crashed, stuck }: SiteState): string {
  if (crashed) return `${name}: crashed while ${status}${hasToken ? ', with the token' : ''}`;
  return `${name}: ${status}${hasToken ? ', holds the token' : ''}${stuck ? ', never served' : ''}`;
}
