// Unpacks one state, and packs every state that one step leads to.
import { EATING, NIL, THINKING } from '../../protocol/trace';
import { REQUEST, STATUS } from '../algorithms';
import type { Effects, Handlers, SiteRows } from '../algorithms';
import { initialRows } from '../initial-rows';
import { NO_ROUTE } from '../network/network';
import type { MessageCodec, StateCodec } from './codec';
import type { Symmetry } from './symmetry';
import type { System } from './system';

// An action is a packed message to deliver, or one of these negative numbers.
export const requestBy = (site: number): number => -1 - 2 * site;
export const releaseBy = (site: number): number => -2 - 2 * site;
export const actorOf = (action: number): number => ~action >> 1;
export const isRequest = (action: number): boolean => action < 0 && (action & 1) === 1;

export class Stepper implements Effects {
  // The loaded state.
  readonly rows: SiteRows;
  readonly messages: Int32Array;
  messageCount = 0;

  // Its successors, after `expand`. Successor k is `words` from starts[k] up to starts[k + 1].
  count = 0;
  words: Int32Array;
  readonly starts: Int32Array;
  readonly actions: Int32Array;
  /** The neighbour that an orphan picked among several, or NIL. */
  readonly picks: Int8Array;
  /** Under symmetry, site s of the loaded state is site names[k * sites + s] of successor k. */
  private readonly names: Uint8Array;
  /** The deliveries and releases that are enabled, even if their successor was dropped. */
  readonly owed: Int32Array;
  owedCount = 0;
  /** Some successor, of any state so far, was dropped because a channel was full. */
  capped = false;

  private readonly codec: StateCodec;
  private readonly wire: MessageCodec;
  private readonly handlers: Handlers;
  private readonly neighbourLists: (readonly number[])[];
  private readonly contactLists: (readonly number[])[];
  /** The loaded state's sites, packed. */
  private readonly siteWords: Int32Array;
  private readonly savedRow: Int32Array;
  // The step in progress.
  private readonly outgoing: Int32Array;
  private outgoingCount = 0;
  private overflowed = false;
  private choice = 0;
  private choices = 1;
  private pick = NIL;

  /** It starts with the initial state loaded. */
  constructor(
    private readonly system: System,
    private readonly symmetry: Symmetry | null,
  ) {
    const { scenario, network, codec, size, mostMessages } = system;
    const mostSuccessors = (size + mostMessages) * size;
    this.codec = codec;
    this.wire = system.messages;
    this.rows = initialRows(scenario, network, system.extraSlots);
    this.handlers = system.algorithm.create(this.rows, this, scenario.mutation);
    this.neighbourLists = scenario.sites.map((_, site) => network.neighbours(site));
    this.contactLists = scenario.sites.map((_, site) => network.contacts(site));
    this.messages = new Int32Array(mostMessages);
    this.outgoing = new Int32Array(mostMessages);
    this.words = new Int32Array(4 * codec.mostWords);
    this.starts = new Int32Array(mostSuccessors + 1);
    this.actions = new Int32Array(mostSuccessors);
    this.picks = new Int8Array(mostSuccessors);
    this.names = new Uint8Array(symmetry ? mostSuccessors * size : 0);
    this.owed = new Int32Array(size + mostMessages);
    this.siteWords = new Int32Array(codec.leastWords);
    this.savedRow = new Int32Array(codec.width);
    for (let site = 0; site < size; site++) this.handlers.start?.(site);
    this.messages.set(this.outgoing);
    this.messageCount = this.outgoingCount;
    codec.encodeSites(this.rows.slots, this.siteWords, 0);
  }

  load(words: Int32Array, at: number): void {
    this.messageCount = this.codec.decode(words, at, this.rows.slots, this.messages);
    this.codec.copySites(words, at, this.siteWords);
  }

  /** The loaded state, packed as a search would store it, and what each site is called there. */
  packed(): { words: Int32Array; names: number[] } {
    const { codec, symmetry, messages, messageCount } = this;
    const words = new Int32Array(codec.mostWords);
    words.set(this.siteWords);
    const length = symmetry
      ? symmetry.encode(this.rows.slots, messages, messageCount, words, 0)
      : codec.appendMessages(messages, messageCount, words, 0);
    return { words: words.slice(0, length), names: [...(symmetry?.names ?? this.system.scenario.sites.keys())] };
  }

  successor(index: number): Int32Array {
    return this.words.slice(this.starts[index], this.starts[index + 1]);
  }

  siteIn(successor: number, site: number): number {
    return this.symmetry ? this.names[successor * this.system.size + site] : site;
  }

  /** What an action that was not taken is called in a successor. */
  actionIn(successor: number, action: number): number {
    if (!this.symmetry) return action;
    if (action < 0) return releaseBy(this.siteIn(successor, actorOf(action)));
    return this.wire.renamed(action, this.names.subarray(successor * this.system.size));
  }

  expand(): void {
    const { system, messages, wire } = this;
    const { slots, width } = this.rows;
    this.count = this.owedCount = 0;
    for (let site = 0, row = 0; site < system.size; site++, row += width) {
      const status = slots[row + STATUS];
      if (status === EATING) this.attempt((this.owed[this.owedCount++] = releaseBy(site)), site, NIL);
      else if (
        status === THINKING &&
        (system.requestsUsed === NIL || slots[row + system.requestsUsed] < system.requests)
      )
        this.attempt(requestBy(site), site, NIL);
    }
    // Only the first of a run is deliverable: the head of a FIFO channel, or one of several equal messages.
    for (let index = 0, previous = -1; index < this.messageCount; index++) {
      const message = messages[index];
      if (message >> wire.orderShift === previous) continue;
      previous = message >> wire.orderShift;
      if (system.connected || this.hasRoute(wire.from(message), wire.to(message)))
        this.attempt((this.owed[this.owedCount++] = message), wire.to(message), index);
    }
  }

  private hasRoute(from: number, to: number): boolean {
    return this.system.network.hops(from, to) !== NO_ROUTE;
  }

  /** Takes the step once for each neighbour that it might pick, and undoes it each time. */
  private attempt(action: number, site: number, delivered: number): void {
    const { slots, width } = this.rows;
    const { savedRow, messages, outgoing } = this;
    const row = site * width;
    for (let slot = 0; slot < width; slot++) savedRow[slot] = slots[row + slot];
    this.choices = 1;
    for (this.choice = 0; this.choice < this.choices; this.choice++) {
      let count = 0;
      for (let index = 0; index < this.messageCount; index++)
        if (index !== delivered) outgoing[count++] = messages[index];
      this.outgoingCount = count;
      this.overflowed = false;
      this.pick = NIL;
      const visitedRow = this.perform(action, site, row);
      if (this.overflowed) this.capped = true;
      else this.emit(action, row, visitedRow);
      if (visitedRow !== NIL) this.undoVisit(visitedRow);
      for (let slot = 0; slot < width; slot++) slots[row + slot] = savedRow[slot];
    }
  }

  /** Returns the row of the requester whose V has grown, or NIL. */
  private perform(action: number, site: number, row: number): number {
    const { system, wire } = this;
    const { slots } = this.rows;
    const tracksVisits = system.visited !== NIL || system.thinkingVisitors !== NIL;
    if (action >= 0) {
      const type = wire.type(action);
      const visitedRow = tracksVisits && type === REQUEST ? this.noteVisit(wire.first(action), site) : NIL;
      this.handlers.receive(site, type, wire.first(action), wire.second(action));
      return visitedRow;
    }
    if (isRequest(action)) {
      if (system.requestsUsed !== NIL) slots[row + system.requestsUsed]++;
      this.handlers.request(site);
    } else {
      if (system.visited !== NIL) slots[row + system.visited] = 0;
      if (system.thinkingVisitors !== NIL) slots[row + system.thinkingVisitors] = 0;
      this.handlers.release(site);
    }
    return NIL;
  }

  private noteVisit(requester: number, site: number): number {
    const { visited, thinkingVisitors } = this.system;
    const { slots, width } = this.rows;
    const row = requester * width;
    if (visited !== NIL) slots[row + visited] |= 1 << ((slots[row + visited] >> site) & 1 ? requester : site);
    if (thinkingVisitors !== NIL && slots[site * width + STATUS] === THINKING)
      slots[row + thinkingVisitors] |= 1 << site;
    return row;
  }

  private undoVisit(row: number): void {
    const { slots, width } = this.rows;
    for (let slot = row + width - this.system.extraSlots; slot < row + width; slot++)
      slots[slot] = this.codec.read(this.siteWords, 0, slot);
  }

  private emit(action: number, row: number, visitedRow: number): void {
    const { codec, symmetry } = this;
    const index = this.count++;
    const at = this.starts[index];
    if (at + codec.mostWords > this.words.length) this.growWords();
    this.actions[index] = action;
    this.picks[index] = this.pick;
    if (symmetry) {
      this.starts[index + 1] = at + symmetry.encode(this.rows.slots, this.outgoing, this.outgoingCount, this.words, at);
      for (let site = 0, { size } = this.system; site < size; site++)
        this.names[index * size + site] = symmetry.names[site];
      return;
    }
    // A step changes little, so the successor starts as a copy.
    const { words, siteWords, savedRow } = this;
    const { slots, width } = this.rows;
    for (let word = 0; word < siteWords.length; word++) words[at + word] = siteWords[word];
    for (let slot = 0; slot < width; slot++)
      if (slots[row + slot] !== savedRow[slot]) codec.write(words, at, row + slot, slots[row + slot]);
    if (visitedRow !== NIL)
      for (let slot = visitedRow + width - this.system.extraSlots; slot < visitedRow + width; slot++)
        codec.write(words, at, slot, slots[slot]);
    this.starts[index + 1] = at + codec.appendMessages(this.outgoing, this.outgoingCount, words, at);
  }

  private growWords(): void {
    const larger = new Int32Array(2 * this.words.length);
    larger.set(this.words);
    this.words = larger;
  }

  send(from: number, to: number, type: number, first: number, second: number): void {
    const { system, wire, outgoing } = this;
    if (this.outgoingCount === system.mostMessages) return void (this.overflowed = true);
    // On unordered channels the sender matters only if the message has no route.
    const sender = wire.orderShift === 0 && wire.keepsSender && this.hasRoute(from, to) ? to : from;
    const message = wire.pack(sender, to, type, first, second);
    wire.insert(outgoing, this.outgoingCount++, message);
    if (this.outgoingCount <= system.channelCap) return;
    let queued = 0;
    for (let index = 0; index < this.outgoingCount; index++)
      if (outgoing[index] >> wire.channelShift === message >> wire.channelShift) queued++;
    if (queued > system.channelCap) this.overflowed = true;
  }

  neighbours(site: number): readonly number[] {
    return this.neighbourLists[site];
  }

  pickNeighbour(site: number): number {
    const contacts = this.contactLists[site];
    this.choices = contacts.length;
    if (contacts.length > 1) this.pick = contacts[this.choice];
    return contacts[this.choice];
  }

  enter(): void {}
}
