// Carries messages. A message's route and delay are settled when it leaves; with no route, it waits for one.
import type { Value } from '../../rules';
import type { Scenario } from '../../scenario';
import { Traffic } from '../figures/measures';
import { Latency } from '../network/latency';
import { NO_ROUTE } from '../network/network';
import type { Network } from '../network/network';
import { Random } from '../random';
import { Kind } from './agenda';
import type { Agenda, Occurrence } from './agenda';
import type { Census } from './census';
import { RUN_LIMITS } from './limits';

export interface TransportObserver {
  sent(message: Occurrence): void;
  departed(message: Occurrence): void;
}

/** Abandons a step that puts more messages in flight than there is room for. */
export class Flood extends Error {}

const MOST_SITES_IN_A_TABLE = 2048;

/** Keeps each channel in order, by holding a message back until the one before it has arrived. */
class ChannelOrder {
  private readonly table: Float64Array | null;
  /** Where a table would be too large: only the channels that are in use. */
  private readonly busy = new Map<number, number>();

  constructor(private readonly sites: number) {
    this.table = sites <= MOST_SITES_IN_A_TABLE ? new Float64Array(sites * sites) : null;
  }

  depart(message: Occurrence): void {
    const channel = message.from * this.sites + message.site;
    const previous = this.table ? this.table[channel] : (this.busy.get(channel) ?? 0);
    if (message.time < previous) message.time = previous;
    else if (this.table) this.table[channel] = message.time;
    else this.busy.set(channel, message.time);
  }

  arrive(message: Occurrence): void {
    if (this.table) return;
    const channel = message.from * this.sites + message.site;
    if (this.busy.get(channel) === message.time) this.busy.delete(channel);
  }
}

export class Transport {
  /** Unlike `traffic`, this includes the warm-up. */
  sent = 0;
  readonly traffic: Traffic;
  /** Messages with no route, oldest first. */
  waiting: Occurrence[] = [];
  observer: TransportObserver | null = null;
  /** The scenario line behind the event in progress, which its messages inherit. */
  line = 0;
  private readonly latency: Latency;
  private readonly order: ChannelOrder | null;
  private readonly lossChance: number;
  private readonly lossRandom: Random;
  /** By type, the lines of the `lose next` actions still to strike. */
  private readonly doomed: number[][];
  /** By type, 1 if it carries a token. */
  private readonly tokensIn: Uint8Array;
  private mayLose: boolean;

  constructor(
    scenario: Scenario,
    private readonly network: Network,
    private readonly agenda: Agenda,
    private readonly census: Census,
  ) {
    const { messages } = scenario.algorithm;
    this.tokensIn = Uint8Array.from(messages, ({ carriesToken }) => Number(carriesToken));
    this.traffic = new Traffic(messages.length);
    this.doomed = messages.map(() => []);
    this.latency = new Latency(scenario, network);
    this.lossChance = scenario.steps ? 0 : scenario.loss;
    this.lossRandom = new Random(scenario.seed, 'loss');
    this.mayLose = this.lossChance > 0;
    const routesChange =
      scenario.steps !== null || scenario.radio.speed > 0 || scenario.actions.some(({ kind }) => kind !== 'request');
    const mayOvertake = !this.latency.isFixed || routesChange;
    this.order = scenario.channels === 'fifo' && mayOvertake ? new ChannelOrder(network.size) : null;
  }

  send(from: number, to: number, type: number, payload: Value, requester: number): void {
    if (this.census.inFlight >= RUN_LIMITS.messagesInFlight) throw new Flood();
    const message = this.agenda.create(Kind.deliver, to, this.line);
    message.subject = this.sent++;
    message.from = from;
    message.type = type;
    message.payload = payload;
    message.requester = requester;
    this.traffic.total++;
    this.traffic.byType[type]++;
    this.census.inFlight++;
    this.census.tokens += this.tokensIn[type];
    if (this.mayLose) this.decideFate(message);
    this.observer?.sent(message);
    this.dispatch(message);
  }

  private dispatch(message: Occurrence): void {
    const hops = this.network.hops(message.from, message.site);
    if (hops === NO_ROUTE) return void this.waiting.push(message);
    this.traffic.hops += hops;
    message.time = this.agenda.now + this.latency.draw(message.from, message.site, hops);
    this.order?.depart(message);
    this.observer?.departed(message);
    this.agenda.add(message);
  }

  /** The message has been delivered or lost. */
  retire(message: Occurrence): void {
    this.census.inFlight--;
    this.census.tokens -= this.tokensIn[message.type];
    this.order?.arrive(message);
  }

  retryWaiting(): void {
    const { waiting } = this;
    this.waiting = [];
    for (const message of waiting) this.dispatch(message);
  }

  doomNext(type: number, line: number): void {
    this.doomed[type].push(line);
    this.mayLose = true;
  }

  private decideFate(message: Occurrence): void {
    const line = this.doomed[message.type].shift();
    if (line !== undefined || this.lossRandom.fraction() < this.lossChance) message.kind = Kind.lose;
    message.line = line ?? message.line;
  }
}
