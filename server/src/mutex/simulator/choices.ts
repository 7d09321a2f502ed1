// The steps that could be taken next, whatever the clock says.
import type { Choice, EnabledStep } from '../../protocol/simulation';
import { THINKING } from '../../protocol/trace';
import type { MessageStep } from '../../scenario';
import { spellStep } from '../step-text';
import { isMessage, Kind } from './agenda';
import type { Occurrence } from './agenda';
import type { Simulation } from './simulation';

/** Messages with the same key are interchangeable. */
export const contentOf = ({ site, type, first, second }: Occurrence): string => `${site} ${type} ${first} ${second}`;

/** Those that have a route, oldest first. */
export function travellingMessages({ agenda }: Simulation): Occurrence[] {
  return agenda
    .list()
    .filter(isMessage)
    .sort((a, b) => a.subject - b.subject);
}

/** The first on each FIFO channel; on unordered channels, the oldest of each content. */
export function deliverableMessages(simulation: Simulation): Occurrence[] {
  const fifo = simulation.scenario.channels === 'fifo';
  const seen = new Set<string>();
  return travellingMessages(simulation).filter((message) => {
    const key = fifo ? `${message.from} ${message.site}` : contentOf(message);
    return !seen.has(key) && seen.add(key);
  });
}

export function pendingReleases({ agenda, network }: Simulation): Occurrence[] {
  return agenda.list().filter(({ kind, site }) => kind === Kind.release && !network.crashed[site]);
}

export function mayRequest(simulation: Simulation, site: number): boolean {
  return simulation.statusOf(site) === THINKING && !simulation.network.crashed[site];
}

export function messageStep({ algorithm, network }: Simulation, message: Occurrence, from: number | null): MessageStep {
  const { name, parameters } = algorithm.messages[message.type];
  return {
    kind: message.kind === Kind.lose || network.crashed[message.site] ? 'lose' : 'deliver',
    message: name,
    parameters: [message.first, message.second].slice(0, parameters.length),
    from,
    site: message.site,
    via: null,
  };
}

export function enabledSteps(simulation: Simulation): EnabledStep[] {
  const { sites } = simulation.scenario;
  const messages = deliverableMessages(simulation);
  const copies = new Map<string, number>();
  for (const content of messages.map(contentOf)) copies.set(content, (copies.get(content) ?? 0) + 1);
  const deliveries = messages.map((message): EnabledStep => {
    const step = messageStep(simulation, message, copies.get(contentOf(message)) === 1 ? null : message.from);
    return { choice: { kind: 'deliver', subject: message.subject }, label: spellStep(step, sites), site: message.site };
  });
  const bySite = (kind: 'request' | 'release', site: number): EnabledStep => ({
    choice: { kind, subject: site },
    label: spellStep({ kind, site, via: null }, sites),
    site,
  });
  return [
    ...deliveries,
    ...pendingReleases(simulation).map(({ site }) => bySite('release', site)),
    ...[...sites.keys()].filter((site) => mayRequest(simulation, site)).map((site) => bySite('request', site)),
  ];
}

/** Performs an occurrence out of its turn. */
export function performNow(simulation: Simulation, occurrence: Occurrence): void {
  simulation.agenda.remove(occurrence);
  simulation.perform(occurrence);
}

/** False if the step is not enabled. */
export function takeChoice(simulation: Simulation, { kind, subject }: Choice): boolean {
  if (kind === 'request' && !mayRequest(simulation, subject)) return false;
  const candidates =
    kind === 'deliver'
      ? deliverableMessages(simulation)
      : simulation.agenda.list().filter((due) => due.kind === (kind === 'request' ? Kind.request : Kind.release));
  const chosen = candidates.find((candidate) => (kind === 'deliver' ? candidate.subject : candidate.site) === subject);
  // A request that was planned for later is brought forward; otherwise the site makes an extra one.
  if (chosen && (kind !== 'release' || !simulation.network.crashed[subject])) performNow(simulation, chosen);
  else if (kind === 'request') simulation.perform(simulation.createRequest(subject, null, 0, false));
  else return false;
  return true;
}
