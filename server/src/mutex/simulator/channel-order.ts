// Keeps each channel in order, by holding a message back until the one before it has arrived.
import type { Agenda, Occurrence } from './agenda';

const MOST_SITES_IN_A_TABLE = 2048;

/** Most senders have one message on its way at most. So each keeps its last one, and only earlier ones are looked up. */
export class ChannelOrder {
  private readonly lastReceiver: Int32Array;
  private readonly lastArrival: Float64Array;
  /** By sender, when all its earlier messages will have arrived. */
  private readonly earlierUntil: Float64Array;
  /** By channel, the arrival of the last of those earlier messages. */
  private table: Float64Array | null = null;
  /** The same where a table would be too large, for the channels that are in use. */
  private readonly busy = new Map<number, number>();

  constructor(private readonly sites: number) {
    this.lastReceiver = new Int32Array(sites);
    this.lastArrival = new Float64Array(sites);
    this.earlierUntil = new Float64Array(sites);
  }

  depart(message: Occurrence, { now }: Agenda): void {
    const { from } = message;
    if (this.lastArrival[from] > now || this.earlierUntil[from] > now) this.holdBack(message, now);
    this.lastReceiver[from] = message.site;
    this.lastArrival[from] = message.time;
  }

  private holdBack(message: Occurrence, now: number): void {
    const { from, site } = message;
    const { sites, lastReceiver, lastArrival, earlierUntil, busy } = this;
    const table = sites <= MOST_SITES_IN_A_TABLE ? (this.table ??= new Float64Array(sites * sites)) : null;
    const lastChannel = from * sites + lastReceiver[from];
    const channel = from * sites + site;
    if (table) table[lastChannel] = lastArrival[from];
    else if (lastArrival[from] > now) busy.set(lastChannel, lastArrival[from]);
    earlierUntil[from] = Math.max(earlierUntil[from], lastArrival[from]);
    message.time = Math.max(message.time, table ? table[channel] : (busy.get(channel) ?? 0));
  }

  arrive({ from, site, time }: Occurrence): void {
    if (this.busy.size === 0) return;
    const channel = from * this.sites + site;
    if (this.busy.get(channel) === time) this.busy.delete(channel);
  }
}
