// The finite system that a scenario describes: what a state holds, and how it is packed.
import { NIL } from '../../protocol/trace';
import type { Scenario } from '../../scenario/model';
import { ALGORITHMS } from '../algorithms';
import type { Algorithm } from '../algorithms';
import type { Network } from '../network/network';
import { buildNetwork } from '../network/topology';
import { NO_REVISIT, VISITED_LEAD_BACK } from '../properties/wait-graph';
import { MessageCodec, SlotKind, slotsOf, StateCodec } from './codec';
import type { Slot } from './codec';

/** A set of sites is one positive word. */
export const MOST_CHECKED_SITES = 30;

export class System {
  readonly algorithm: Algorithm;
  readonly network: Network;
  readonly size: number;
  readonly connected: boolean;
  readonly messages: MessageCodec;
  readonly codec: StateCodec;
  /** Infinity when unbounded. */
  readonly requests: number;
  readonly mostMessages: number;
  /** With unbounded requests a holder can broadcast for ever, so a channel has a cap. */
  readonly channelCap: number;
  // The checker's own slots, after the algorithm's in each row; NIL where the state does not need one.
  readonly requestsUsed: number;
  /** V[i] as a set. A repeat is recorded by adding i itself, which is no less a violation. */
  readonly visited: number;
  /** The members of V[i] that were thinking. */
  readonly thinkingVisitors: number;
  readonly extraSlots: number;

  /** `properties` are the bits of those to check. */
  constructor(
    readonly scenario: Scenario,
    properties: number,
  ) {
    const algorithm = (this.algorithm = ALGORITHMS[scenario.algorithm]);
    const size = (this.size = scenario.sites.length);
    const fifo = scenario.channels === 'fifo';
    const bounded = scenario.checkRequests !== 'unbounded';
    this.network = buildNetwork(scenario).network;
    this.connected = this.network.isConnected();
    this.requests = bounded ? Number(scenario.checkRequests) : Infinity;
    this.mostMessages = algorithm.adHoc ? Math.min(1023, 32 * size * size) : 4 * size;
    this.channelCap = bounded ? this.mostMessages : fifo ? size + 1 : 2 * size;

    const row = algorithm.fields.flatMap((field) => slotsOf(field, size));
    const ownSlots = row.length;
    const addSlot = (needed: unknown, slot: Slot): number => (needed ? row.push(slot) - 1 : NIL);
    const set: Slot = { kind: SlotKind.set, least: 0, most: 2 ** size - 1 };
    this.requestsUsed = addSlot(bounded, { kind: SlotKind.plain, least: 0, most: this.requests });
    this.visited = addSlot(properties & NO_REVISIT, set);
    this.thinkingVisitors = addSlot(properties & VISITED_LEAD_BACK, set);
    this.extraSlots = row.length - ownSlots;
    this.messages = new MessageCodec(algorithm, size, fifo, fifo || !this.connected);
    this.codec = new StateCodec(row, size, this.messages.bits, this.mostMessages);
  }
}
