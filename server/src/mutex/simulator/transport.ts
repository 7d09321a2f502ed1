// Carries messages. A message's route and delay are settled when it leaves; with no route, it waits for one.
import type { Value } from '../../rules';
import type { Scenario } from '../../scenario';
import { Traffic } from '../figures/measures';
import { Latency } from '../network/latency';
import { NO_ROUTE } from '../network/network';
import type { Network } from '../network/network';
import { Random } from '../random';
import type { Sampler } from '../random';
import { Kind } from './agenda';
import type { Agenda, Occurrence } from './agenda';
import type { Census } from './census';
import { ChannelOrder } from './channel-order';
import { RUN_LIMITS } from './limits';

const MOST_IN_FLIGHT = RUN_LIMITS.messagesInFlight;

export interface TransportObserver {
  sent(message: Occurrence): void;
  departed(message: Occurrence): void;
}

/** Abandons a step that puts more messages in flight than there is room for. */
export class Flood extends Error {}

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
  /** The time for a hop, if every message takes just one, and none is lost or traced. */
  private readonly hop: Sampler | null;
  private mayLose: boolean;

  constructor(
    scenario: Scenario,
    private readonly network: Network,
    private readonly agenda: Agenda,
    private readonly census: Census,
    traced: boolean,
  ) {
    const { messages } = scenario.algorithm;
    this.traffic = new Traffic(messages.length);
    this.doomed = messages.map(() => []);
    this.latency = new Latency(scenario, network);
    this.lossChance = scenario.steps ? 0 : scenario.loss;
    this.lossRandom = new Random(scenario.seed, 'loss');
    this.mayLose = this.lossChance > 0;
    const routesChange =
      scenario.steps !== null || scenario.radio.speed > 0 || scenario.actions.some(({ kind }) => kind !== 'request');
    const isDirect = scenario.topology === 'complete' && !routesChange;
    this.hop = isDirect && !this.mayLose && !traced ? this.latency.ofEveryHop : null;
    const mayOvertake = !this.latency.isFixed || routesChange;
    this.order = scenario.channels === 'fifo' && mayOvertake ? new ChannelOrder(network.size) : null;
  }

  send(from: number, to: number, type: number, payload: Value, requester: number, tokens: number): void {
    const { agenda, census } = this;
    if (census.inFlight >= MOST_IN_FLIGHT) throw new Flood();
    const message = agenda.create(Kind.deliver, to, this.line);
    message.subject = this.sent++;
    message.from = from;
    message.type = type;
    message.payload = payload;
    message.requester = requester;
    message.tokens = tokens;
    this.traffic.byType[type]++;
    census.inFlight++;
    census.tokens += tokens;
    if (this.hop === null) return this.sendWithCare(message);
    message.time = agenda.now + this.hop.draw();
    this.order?.depart(message, agenda);
    agenda.addMessage(message);
  }

  private sendWithCare(message: Occurrence): void {
    if (this.mayLose) this.decideFate(message);
    this.observer?.sent(message);
    this.traffic.extraHops--;
    this.dispatch(message);
  }

  private dispatch(message: Occurrence): void {
    const hops = this.network.hops(message.from, message.site);
    if (hops === NO_ROUTE) return void this.waiting.push(message);
    this.traffic.extraHops += hops;
    message.time = this.agenda.now + this.latency.draw(message.from, message.site, hops);
    this.order?.depart(message, this.agenda);
    this.observer?.departed(message);
    this.agenda.addMessage(message);
  }

  /** The message has been delivered or lost. */
  retire(message: Occurrence): void {
    this.census.inFlight--;
    this.census.tokens -= message.tokens;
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
