// Says why a site has not been served. It knows no algorithm, only whose request each message served and which
// variables name the site.
import { EATING, HUNGRY, NIL, STATUSES, THINKING } from '../../protocol/trace';
import { argumentsOf } from '../../rules';
import { messageLabel, sitesIn } from '../../trace';
import { NS_PER_MS } from '../random';
import type { Occurrence } from './agenda';
import { HOLDING } from './census';
import type { Loss } from './disturbances';
import type { Simulation } from './simulation';
import { nameSites } from './words';

const formatTime = (nanoseconds: number): string => `${Number((nanoseconds / NS_PER_MS).toFixed(3))} ms`;

/** Those that are hungry, or crashed before they could ask. An algorithm that notices crashes owes a crashed site nothing. */
export function unservedSites(simulation: Simulation): number[] {
  const { scenario, requests } = simulation;
  return [...scenario.sites.keys()].filter(
    (site) => (simulation.statusOf(site) === HUNGRY || requests.backlog.has(site)) && !requests.isWrittenOff(site),
  );
}

export class StuckExplainer {
  private readonly names: string[];
  /** By site, what has become of a message that it depends on. */
  private readonly fates = new Map<number, () => string>();
  /** By site, the busy or crashed site that it waits behind. */
  private readonly ahead = new Map<number, number>();
  private tokenFate: (() => string) | undefined;

  constructor(private readonly simulation: Simulation) {
    const { scenario, algorithm, agenda, transport, guards, disturbances } = simulation;
    this.names = scenario.sites;
    for (const [site, loss] of disturbances.losses) this.fates.set(site, () => this.describeLoss(loss));
    const { lostToken } = disturbances;
    if (lostToken) this.tokenFate = () => this.describeLoss(lostToken);
    const note = (messages: Occurrence[], fate: string): void => {
      for (const message of messages) {
        const describe = (): string => `${this.describe(message)} ${fate}`;
        // What was lost stays the cause, whatever else is about.
        if (!disturbances.losses.has(message.requester)) this.fates.set(message.requester, describe);
        if (algorithm.messages[message.type].carriesToken) this.tokenFate = describe;
      }
    };
    note(agenda.messages(), 'was still on its way when the run stopped');
    note(guards?.messages() ?? [], "is held back by a 'when' guard");
    note(transport.waiting, 'has no route');
    this.findQueues();
  }

  /** With a token, a site waits where its request stopped. Without one, behind any site that has noted it. */
  private findQueues(): void {
    const { simulation, ahead } = this;
    const { algorithm, machine, network, reached } = simulation;
    const weight = (site: number): number => (network.crashed[site] ? 3 : simulation.statusOf(site));
    for (const site of this.names.keys()) {
      if (simulation.statusOf(site) === THINKING) continue;
      for (const { role, type, slot } of algorithm.variables)
        for (const named of role === 'plain' ? sitesIn(type, machine.rows[site * machine.width + slot]) : []) {
          const isBetter = named !== site && (!ahead.has(named) || weight(site) > weight(ahead.get(named)!));
          if (algorithm.tokenHeld ? reached[named] === site : isBetter) ahead.set(named, site);
        }
    }
  }

  explain(site: number): string {
    const { names } = this;
    const queue = new Set([site]);
    let head = site;
    while (this.isQueued(head) && !queue.has(this.ahead.get(head)!)) queue.add((head = this.ahead.get(head)!));
    if (head === site) return `${this.condition(site)}.`;
    const ahead = this.ahead.get(site)!;
    const front = ahead === head ? '' : `, in a queue led by ${names[head]}`;
    return `${names[site]} waits behind ${names[ahead]}${front}. ${this.condition(head)}.`;
  }

  private isQueued(site: number): boolean {
    const { simulation } = this;
    return (
      this.ahead.has(site) &&
      !this.fates.has(site) &&
      simulation.statusOf(site) === HUNGRY &&
      !simulation.network.crashed[site]
    );
  }

  /** Why the site at the front of a queue does not move. */
  private condition(site: number): string {
    const { simulation, names } = this;
    const { network, reached, halted } = simulation;
    const name = names[site];
    if (network.crashed[site]) return this.describeCrash(site);
    if (simulation.statusOf(site) === EATING) return `${name} was still eating when the run stopped`;
    if (this.fates.has(site)) return this.fates.get(site)!();
    if (halted === 'fault') return `${name} was still waiting when a fault in a rule ended the run`;
    if (this.ahead.get(site) === site) return `The request of ${name} came back to it, so it waits behind itself`;
    if (this.ahead.has(site)) return `${name} waits behind ${names[this.ahead.get(site)!]}, so the queue is a circle`;
    const last = reached[site];
    const request =
      last === NIL
        ? `${name} has sent nothing for its request`
        : last === site
          ? `Every message for the request of ${name} has arrived, and it still may not enter`
          : `The request of ${name} went no further than ${names[last]}, which ${network.crashed[last] ? 'has crashed' : `is ${STATUSES[simulation.statusOf(last)]}`}`;
    const cause = this.widerCause();
    return cause ? `${request}. ${cause}` : request;
  }

  /** What may hold up every site. */
  private widerCause(): string | undefined {
    const { census, network } = this.simulation;
    const crashed = [...this.simulation.disturbances.crashTimes.keys()].filter((site) => network.crashed[site]);
    const keeper = crashed.find((site) => (census.standings[site] & (HOLDING | EATING)) !== 0);
    if (keeper !== undefined) return this.describeCrash(keeper);
    if (this.tokenFate) return this.tokenFate();
    if (census.tokens < census.initialTokens) return 'A token no longer exists';
    if (census.eating > 0)
      return `${this.names[census.standings.findIndex((standing) => (standing & EATING) !== 0)]} was still eating when the run stopped`;
    return crashed.length > 0 ? `${nameSites(this.names, crashed)} crashed` : undefined;
  }

  private describeCrash(site: number): string {
    const { simulation } = this;
    const status = simulation.statusOf(site);
    const moment = [
      simulation.requests.backlog.has(site) ? ' before it could ask' : '',
      ' while waiting',
      ' while eating',
    ][status];
    const token = simulation.census.standings[site] & HOLDING ? ', and keeps the token' : '';
    return `${this.names[site]} crashed at ${formatTime(simulation.disturbances.crashTimes.get(site)!)}${moment}${token}`;
  }

  private describeLoss({ message, time, receiverWasDown }: Loss): string {
    const cause = receiverWasDown ? `, because ${this.names[message.site]} had crashed` : '';
    return `${this.describe(message)} was lost at ${formatTime(time)}${cause}`;
  }

  private describe({ type, payload, from, site }: Occurrence): string {
    const { names } = this;
    const message = this.simulation.algorithm.messages[type];
    const types = message.parameters.map((parameter) => parameter.type);
    const label = messageLabel(message.name, types, argumentsOf(message, payload), (named) => names[named]);
    return `${types.length === 0 ? 'The ' : ''}${label} from ${names[from]} to ${names[site]}`;
  }
}
