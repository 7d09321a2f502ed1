// Unpacks one state, and packs every state that one step leads to.
//
// Most steps lead to a state that is already known, and many of those can be told in advance. Say state s was first
// reached from p by step a, and step b belongs to an earlier site that a did not touch. Then p·b was stored before s,
// so it is expanded before s, and p·b·a = s·b. Such sites are the *sleepers* of s: their steps are counted, not taken.
// No state is lost, and the order of the search is unchanged.
import { EATING, HUNGRY, NIL, NONE, THINKING } from '../../protocol/trace';
import { FATHER, HAS_TOKEN, REQUEST, STATUS, TOKEN } from '../algorithms';
import type { Effects, Handlers, SiteRows } from '../algorithms';
import { initialRows } from '../initial-rows';
import { NO_ROUTE } from '../network/network';
import { Census } from '../properties/census';
import type { MessageCodec, StateCodec, Unpacked } from './codec';
import { BATCH } from './store';
import type { StateBatch } from './store';
import { renameSet } from './symmetry';
import type { Symmetry } from './symmetry';
import type { System } from './system';

// An action is a packed message to deliver, or one of these negative numbers.
export const requestBy = (site: number): number => -1 - 2 * site;
export const releaseBy = (site: number): number => -2 - 2 * site;
export const actorOf = (action: number): number => ~action >> 1;
export const isRequest = (action: number): boolean => action < 0 && (action & 1) === 1;

export class Stepper implements Effects, StateBatch {
  // The loaded state.
  readonly rows: SiteRows;
  readonly messages: Int32Array;
  messageCount = 0;
  /** Taken while its steps are listed. */
  readonly census: Census;

  // Its successors, after `expand`. Successor k is `words` from starts[k] up to starts[k + 1].
  count = 0;
  words: Int32Array;
  readonly starts: Int32Array;
  readonly actions: Int32Array;
  readonly parents: Int32Array;
  /** As sets of sites. */
  readonly sleepers: Int32Array;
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
  private readonly loaded: Unpacked;
  private loadedId = NIL;
  // The step in progress.
  private readonly outgoing: Int32Array;
  private outgoingCount = 0;
  private overflowed = false;
  /** The set of sites whose steps may not commute with it. */
  private touched = 0;
  private choice = 0;
  private choices = 1;
  private pick = NIL;

  /** It starts with the initial state loaded. */
  constructor(
    private readonly system: System,
    private readonly symmetry: Symmetry | null,
  ) {
    const { scenario, network, codec, size, mostMessages } = system;
    const mostSuccessors = BATCH + (size + mostMessages) * size;
    this.census = new Census(scenario.holders.length);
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
    this.parents = new Int32Array(mostSuccessors);
    this.sleepers = new Int32Array(mostSuccessors);
    this.picks = new Int8Array(mostSuccessors);
    this.names = new Uint8Array(symmetry ? mostSuccessors * size : 0);
    this.owed = new Int32Array(size + mostMessages);
    const { slots } = this.rows;
    this.loaded = { slots, copy: slots.slice(), siteWords: new Int32Array(codec.leastWords), messages: this.messages };
    for (let site = 0; site < size; site++) this.handlers.start?.(site);
    this.messages.set(this.outgoing);
    this.messageCount = this.outgoingCount;
    codec.encodeSites(slots, this.loaded.siteWords);
  }

  load(words: Int32Array, at: number): void {
    this.messageCount = this.codec.decode(words, at, this.loaded);
  }

  /** The loaded state, packed as a search would store it, and what each site is called there. */
  packed(): { words: Int32Array; names: number[] } {
    const { codec, symmetry, messages, messageCount } = this;
    const words = new Int32Array(codec.mostWords);
    words.set(this.loaded.siteWords);
    const length = codec.appendMessages(messages, messageCount, words, 0);
    symmetry?.reduce(words, 0);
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
    this.count = 0;
    this.appendSuccessors(NIL, 0);
  }

  /** Keeps the successors of earlier states, of which there must be fewer than BATCH. Returns how many steps are enabled. */
  appendSuccessors(id: number, sleepers: number): number {
    this.loadedId = id;
    const { messages, messageCount, wire, owed, census } = this;
    const { size, requestsUsed, requests } = this.system;
    const { slots, width } = this.rows;
    const earlier = this.count;
    let skipped = 0;
    let owedCount = 0;
    let hungry = 0;
    let eating = 0;
    let tokens = 0;
    for (let site = 0, row = 0, index = 0; site < size; site++, row += width) {
      // How many ways an orphan's step can go is known only by taking it.
      const sleeps = (sleepers & (1 << site)) !== 0 && slots[row + FATHER] !== NONE;
      const status = slots[row + STATUS];
      hungry += status & HUNGRY;
      tokens += slots[row + HAS_TOKEN];
      if (status === EATING) {
        eating++;
        owed[owedCount++] = releaseBy(site);
      }
      if (
        status === EATING ||
        (status === THINKING && (requestsUsed === NIL || slots[row + requestsUsed] < requests))
      ) {
        if (sleeps) skipped++;
        else this.attempt(status === EATING ? releaseBy(site) : requestBy(site), site, NIL);
      }
      for (; index < messageCount && wire.to(messages[index]) === site; index++) {
        tokens += +(wire.type(messages[index]) === TOKEN);
        if (!this.isDeliverable(index)) continue;
        owed[owedCount++] = messages[index];
        if (sleeps) skipped++;
        else this.attempt(messages[index], site, index);
      }
    }
    census.hungry = hungry;
    census.eating = eating;
    census.tokens = tokens;
    census.inFlight = messageCount;
    this.owedCount = owedCount;
    return this.count - earlier + skipped;
  }

  /** Only the first of a run is: the head of a FIFO channel, or one of several equal messages. */
  private isDeliverable(index: number): boolean {
    const { messages, wire } = this;
    if (index > 0 && (messages[index] ^ messages[index - 1]) >> wire.orderShift === 0) return false;
    return this.system.connected || this.hasRoute(wire.from(messages[index]), wire.to(messages[index]));
  }

  private hasRoute(from: number, to: number): boolean {
    return this.system.network.hops(from, to) !== NO_ROUTE;
  }

  /** Takes the step once for each neighbour that it might pick, and undoes it each time. */
  private attempt(action: number, site: number, delivered: number): void {
    const { messages, outgoing, messageCount, codec } = this;
    const row = site * codec.width;
    this.choices = 1;
    for (this.choice = 0; this.choice < this.choices; this.choice++) {
      let count = 0;
      for (let index = 0; index < messageCount; index++) if (index !== delivered) outgoing[count++] = messages[index];
      this.outgoingCount = count;
      this.overflowed = false;
      this.pick = NIL;
      this.touched = 0;
      const visitedRow = this.perform(action, site, row);

      const { siteWords } = this.loaded;
      const at = this.starts[this.count];
      if (at + codec.mostWords > this.words.length) this.growWords();
      const { words } = this;
      // A step changes little, so the successor starts as a copy.
      for (let word = 0; word < siteWords.length; word++) words[at + word] = siteWords[word];
      this.moveChanges(row, at);
      if (visitedRow !== NIL) this.moveChanges(visitedRow, at);
      const length = codec.appendMessages(outgoing, this.outgoingCount, words, at);
      if (this.overflowed) this.capped = true;
      else this.keepSuccessor(action, at + length, this.capped ? 0 : ~(-1 << site) & ~this.touched);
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
      if (tracksVisits) this.touched = -1;
      this.handlers.release(site);
    }
    return NIL;
  }

  private noteVisit(requester: number, site: number): number {
    const { visited, thinkingVisitors } = this.system;
    const { slots, width } = this.rows;
    const row = requester * width;
    this.touched |= 1 << requester;
    if (visited !== NIL) slots[row + visited] |= 1 << ((slots[row + visited] >> site) & 1 ? requester : site);
    if (thinkingVisitors !== NIL && slots[site * width + STATUS] === THINKING)
      slots[row + thinkingVisitors] |= 1 << site;
    return row;
  }

  /** Puts what changed in a row into the successor, and takes it out of the loaded state. */
  private moveChanges(row: number, at: number): void {
    const { codec, words } = this;
    const { slots, copy } = this.loaded;
    for (let slot = row, end = row + codec.width; slot < end; slot++) {
      const before = copy[slot];
      const difference = slots[slot] - before;
      if (difference === 0) continue;
      codec.adjust(words, at, slot, difference);
      slots[slot] = before;
    }
  }

  private keepSuccessor(action: number, end: number, sleepers: number): void {
    const index = this.count++;
    this.parents[index] = this.loadedId;
    this.sleepers[index] = sleepers;
    this.actions[index] = action;
    this.picks[index] = this.pick;
    this.starts[index + 1] = end;
    if (this.symmetry) this.rename(this.symmetry, index);
  }

  private rename(symmetry: Symmetry, successor: number): void {
    const { size } = this.system;
    symmetry.reduce(this.words, this.starts[successor]);
    for (let site = 0; site < size; site++) this.names[successor * size + site] = symmetry.names[site];
    this.sleepers[successor] = renameSet(this.sleepers[successor], symmetry.names);
  }

  private growWords(): void {
    const larger = new Int32Array(2 * this.words.length);
    larger.set(this.words);
    this.words = larger;
  }

  send(from: number, to: number, type: number, first: number, second: number): void {
    const { system, wire, outgoing } = this;
    if (this.outgoingCount === system.mostMessages) return void (this.overflowed = true);
    this.touched |= 1 << to;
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
