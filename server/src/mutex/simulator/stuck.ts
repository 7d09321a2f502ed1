// Says why a site has not been served.
import { EATING, HUNGRY, NIL, NONE } from '../../protocol/trace';
import { messageLabel } from '../../trace';
import { FATHER, NEXT, TOKEN } from '../algorithms';
import { NS_PER_MS } from '../random';
import { isMessage } from './agenda';
import type { Occurrence } from './agenda';
import { messageStep } from './choices';
import type { Simulation } from './simulation';

const formatTime = (nanoseconds: number): string => `${Number((nanoseconds / NS_PER_MS).toFixed(3))} ms`;

/** Those that are hungry, or crashed before they could ask. */
export function unservedSites(simulation: Simulation): number[] {
  const { scenario, backlog } = simulation;
  return [...scenario.sites.keys()].filter((site) => simulation.statusOf(site) === HUNGRY || backlog.has(site));
}

export class StuckExplainer {
  private readonly names: string[];
  /** By site, the one whose `next` it is. */
  private readonly ahead = new Map<number, number>();
  /** By site, what has become of the message that it depends on. */
  private readonly fates = new Map<number, () => string>();

  constructor(private readonly simulation: Simulation) {
    const { scenario, rows, agenda, transport, disturbances } = simulation;
    const names = (this.names = scenario.sites);
    for (const site of names.keys()) this.ahead.set(rows.slots[site * rows.width + NEXT], site);
    this.ahead.delete(NIL);
    const note = (message: Occurrence, fate: string): unknown =>
      this.fates.set(disturbances.beneficiaryOf(message), () => `${this.describe(message)} ${fate}`);
    for (const { message, time, receiverWasDown } of disturbances.losses.values())
      note(
        message,
        `was lost at ${formatTime(time)}${receiverWasDown ? `, because ${names[message.site]} had crashed` : ''}`,
      );
    for (const message of transport.waiting) note(message, 'has no route');
    for (const message of agenda.list().filter(isMessage)) note(message, 'was still on its way when the run stopped');
  }

  explain(site: number): string {
    const { names } = this;
    const queue = new Set([site]);
    let head = site;
    while (this.isQueued(head) && !queue.has(this.ahead.get(head)!)) queue.add((head = this.ahead.get(head)!));
    if (head === site) return `${this.condition(site)}.`;
    const ahead = this.ahead.get(site)!;
    const front = ahead === head ? '' : `, in a queue led by ${names[head]}`;
    return `${names[site]} is next after ${names[ahead]}${front}. ${this.condition(head)}.`;
  }

  private isQueued(site: number): boolean {
    return this.ahead.has(site) && this.simulation.statusOf(site) === HUNGRY && !this.simulation.network.crashed[site];
  }

  /** Why the site at the front of a queue does not move. */
  private condition(site: number): string {
    const { simulation } = this;
    const { rows, census, network } = simulation;
    const name = this.names[site];
    const status = simulation.statusOf(site);
    if (network.crashed[site]) {
      const moment = ['before it could ask', 'while waiting', 'while eating, and keeps the token'][status];
      return `${name} crashed at ${formatTime(simulation.disturbances.crashTimes.get(site)!)} ${moment}`;
    }
    if (status === EATING) return `${name} was still eating when the run stopped`;
    if (status !== HUNGRY) return `${name} is thinking, and will pass no token on`;
    if (this.ahead.get(site) === site) return `The request of ${name} came back to it, so it waits behind itself`;
    if (this.ahead.has(site))
      return `${name} is next after ${this.names[this.ahead.get(site)!]}, so the queue is a circle`;
    if (this.fates.has(site)) return this.fates.get(site)!();
    if (rows.slots[site * rows.width + FATHER] === NONE) return `${name} is an orphan, and has heard of no site to ask`;
    if (census.tokens < census.initialTokens) return `${name} waits for a token that no longer exists`;
    return `The request of ${name} was forgotten: it is not in flight, and no site has ${name} as its next`;
  }

  private describe(message: Occurrence): string {
    const { names } = this;
    const step = messageStep(this.simulation, message, null);
    const label = messageLabel(
      step.message,
      step.parameters.map((site) => names[site]),
    );
    return `${message.type === TOKEN ? 'The ' : ''}${label} from ${names[message.from]} to ${names[message.site]}`;
  }
}
