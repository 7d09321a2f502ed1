// The steps that could be taken next, whatever the clock says.
import type { Choice, EnabledStep } from '../../protocol/simulation';
import { THINKING } from '../../protocol/trace';
import { argumentsOf, readsSender } from '../../rules';
import type { MessageStep, StepAction } from '../../scenario';
import { spellStep } from '../step-text';
import { Kind } from './agenda';
import type { Occurrence } from './agenda';
import type { Simulation } from './simulation';

const plainContentOf = ({ site, type, payload }: Occurrence): string => `${site} ${type} ${JSON.stringify(payload)}`;

/** Messages with the same key are interchangeable on unordered channels. The sender counts only if a rule reads it. */
export function contentOf({ algorithm }: Simulation, message: Occurrence): string {
  return readsSender(algorithm, algorithm.messages[message.type])
    ? `${message.from}: ${plainContentOf(message)}`
    : plainContentOf(message);
}

/** Of the messages with one key, only the oldest can be taken. */
export function queueOf(simulation: Simulation, message: Occurrence): string {
  return simulation.scenario.channels === 'fifo' ? `${message.from} ${message.site}` : contentOf(simulation, message);
}

/** Those that have a route, oldest first. */
export function travellingMessages({ agenda, guards }: Simulation): Occurrence[] {
  return agenda
    .messages()
    .concat(guards?.messages() ?? [])
    .sort((a, b) => a.subject - b.subject);
}

export function frontMessages(simulation: Simulation): Occurrence[] {
  const seen = new Set<string>();
  return travellingMessages(simulation).filter((message) => {
    const key = queueOf(simulation, message);
    return !seen.has(key) && seen.add(key);
  });
}

export function deliverableMessages(simulation: Simulation): Occurrence[] {
  return frontMessages(simulation).filter((message) => simulation.guards?.admits(message) ?? true);
}

export function pendingReleases({ agenda, network }: Simulation): Occurrence[] {
  return agenda.list().filter(({ kind, site }) => kind === Kind.release && !network.crashed[site]);
}

export function mayRequest(simulation: Simulation, site: number): boolean {
  return simulation.statusOf(site) === THINKING && !simulation.network.crashed[site];
}

export function messageStep({ algorithm, network }: Simulation, message: Occurrence, from: number | null): MessageStep {
  const declaration = algorithm.messages[message.type];
  return {
    kind: message.kind === Kind.lose || network.crashed[message.site] ? 'lose' : 'deliver',
    message: declaration.name,
    parameters: argumentsOf(declaration, message.payload),
    from,
    site: message.site,
  };
}

export function enabledSteps(simulation: Simulation): EnabledStep[] {
  const { scenario, algorithm, reactions, halted } = simulation;
  if (halted === 'fault' || halted === 'limit') return [];
  const offer = (choice: Choice, step: StepAction & { site: number }): EnabledStep => ({
    choice,
    label: spellStep(step, scenario),
    site: step.site,
  });
  const messages = deliverableMessages(simulation);
  const copies = new Map<string, number>();
  for (const content of messages.map(plainContentOf)) copies.set(content, (copies.get(content) ?? 0) + 1);
  const deliveries = messages.map((message) => {
    const step = messageStep(simulation, message, copies.get(plainContentOf(message)) === 1 ? null : message.from);
    return offer({ kind: 'deliver', subject: message.subject }, { ...step, via: [] });
  });
  const bySite = (kind: 'request' | 'release', site: number): EnabledStep =>
    offer({ kind, subject: site }, { kind, site, via: [] });
  const unasked = reactions
    .enabled()
    .map(({ kind, site, subject: other }) =>
      kind === Kind.timeout
        ? offer(
            { kind: 'timeout', subject: site, other },
            { kind: 'timeout', site, timer: algorithm.variables[other].name, via: [] },
          )
        : offer({ kind: 'suspect', subject: site, other }, { kind: 'suspect', site, other, via: [] }),
    );
  return [
    ...deliveries,
    ...pendingReleases(simulation).map(({ site }) => bySite('release', site)),
    ...unasked,
    ...[...scenario.sites.keys()].filter((site) => mayRequest(simulation, site)).map((site) => bySite('request', site)),
  ];
}

/** Performs an occurrence out of its turn. */
export function performNow(simulation: Simulation, occurrence: Occurrence): void {
  if (!simulation.guards?.free(occurrence)) simulation.agenda.remove(occurrence);
  simulation.perform(occurrence);
}

function occurrenceOf(simulation: Simulation, { kind, subject, other }: Choice): Occurrence | undefined {
  const { agenda, requests, reactions } = simulation;
  switch (kind) {
    case 'deliver':
      return deliverableMessages(simulation).find((message) => message.subject === subject);
    case 'release':
      return pendingReleases(simulation).find(({ site }) => site === subject);
    case 'request':
      if (!mayRequest(simulation, subject)) return undefined;
      // A request that was planned for later is brought forward; otherwise the site makes an extra one.
      return agenda.list().find((due) => due.kind === Kind.request && due.site === subject) ?? requests.create(subject);
    default:
      return reactions
        .enabled()
        .find((due) => due.kind === Kind[kind] && due.site === subject && due.subject === other);
  }
}

/** False if the step is not enabled. */
export function takeChoice(simulation: Simulation, choice: Choice): boolean {
  if (simulation.halted === 'idle') simulation.halted = null;
  const occurrence = simulation.halted ? undefined : occurrenceOf(simulation, choice);
  if (occurrence) performNow(simulation, occurrence);
  return occurrence !== undefined;
}
