// Packs a state into 32-bit words, by the algorithm's declaration: the number of messages, every slot of every
// site, and then the messages. No value lies across two words.
import { NONE, STATUSES } from '../../protocol/trace';
import type { FieldDeclaration } from '../../protocol/trace';
import type { Algorithm } from '../algorithms';

/** What a slot of a row holds, which is what symmetry needs to know. A list is a `length` and then its `item`s. */
export enum SlotKind {
  plain,
  site,
  length,
  item,
  set,
}
export interface Slot {
  kind: SlotKind;
  least: number;
  most: number;
}

export const bitsFor = (most: number): number => 32 - Math.clz32(most);

export function slotsOf({ type }: FieldDeclaration, sites: number): Slot[] {
  if (type === 'site') return [{ kind: SlotKind.site, least: NONE, most: sites - 1 }];
  if (type !== 'sites') return [{ kind: SlotKind.plain, least: 0, most: type === 'flag' ? 1 : STATUSES.length - 1 }];
  return [
    { kind: SlotKind.length, least: 0, most: sites },
    ...Array<Slot>(sites).fill({ kind: SlotKind.item, least: 0, most: sites - 1 }),
  ];
}

/** A message as one number. From the high bits down: receiver, sender, type, first parameter, second parameter. */
export class MessageCodec {
  readonly bits: number;
  /** Shifting by this leaves the channel. */
  readonly channelShift: number;
  /** A state keeps its messages sorted by what this shift leaves, and otherwise in sending order. */
  readonly orderShift: number;
  /** By type. */
  readonly parameterCounts: number[];
  private readonly firstShift: number;
  private readonly typeShift: number;
  private readonly toShift: number;
  private readonly siteMask: number;
  private readonly typeMask: number;
  private readonly fromMask: number;
  private readonly secondMask: number;

  constructor(
    { messages }: Algorithm,
    sites: number,
    fifo: boolean,
    readonly keepsSender: boolean,
  ) {
    const siteBits = bitsFor(sites - 1);
    const typeBits = bitsFor(messages.length - 1);
    this.parameterCounts = messages.map(({ parameters }) => parameters.length);
    this.firstShift = this.parameterCounts.includes(2) ? siteBits : 0;
    this.typeShift = this.firstShift + siteBits;
    this.channelShift = this.typeShift + typeBits;
    this.toShift = this.channelShift + (keepsSender ? siteBits : 0);
    this.bits = this.toShift + siteBits;
    this.orderShift = fifo ? this.channelShift : 0;
    this.siteMask = (1 << siteBits) - 1;
    this.typeMask = (1 << typeBits) - 1;
    this.fromMask = keepsSender ? this.siteMask : 0;
    this.secondMask = (1 << this.firstShift) - 1;
  }

  pack(from: number, to: number, type: number, first: number, second: number): number {
    const channel = (to << this.toShift) | ((from & this.fromMask) << this.channelShift);
    return channel | (type << this.typeShift) | (first << this.firstShift) | second;
  }

  to(message: number): number {
    return message >> this.toShift;
  }

  from(message: number): number {
    return (message >> this.channelShift) & this.fromMask;
  }

  type(message: number): number {
    return (message >> this.typeShift) & this.typeMask;
  }

  first(message: number): number {
    return (message >> this.firstShift) & this.siteMask;
  }

  second(message: number): number {
    return message & this.secondMask;
  }

  renamed(message: number, names: Uint8Array): number {
    const type = this.type(message);
    const first = this.parameterCounts[type] > 0 ? names[this.first(message)] : 0;
    const second = this.parameterCounts[type] > 1 ? names[this.second(message)] : 0;
    return this.pack(names[this.from(message)], names[this.to(message)], type, first, second);
  }

  /** Puts a message in its place among the first `count`, and returns that place. */
  insert(messages: Int32Array, count: number, message: number): number {
    const { orderShift } = this;
    let index = count;
    for (; index > 0 && messages[index - 1] >> orderShift > message >> orderShift; index--)
      messages[index] = messages[index - 1];
    messages[index] = message;
    return index;
  }
}

export interface Unpacked {
  slots: Int32Array;
  /** The slots again, to undo a step with. */
  copy: Int32Array;
  /** The slots, packed. */
  siteWords: Int32Array;
  messages: Int32Array;
}

export class StateCodec {
  readonly width: number;
  /** The length of a state with no messages. */
  readonly leastWords: number;
  readonly mostWords: number;
  private readonly slotCount: number;
  private readonly countMask: number;
  // By position: each slot of each site, then each message.
  private readonly word: Int32Array;
  private readonly shift: Int32Array;
  private readonly mask: Int32Array;
  private readonly least: Int32Array;
  /** By the number of messages. */
  private readonly lengths: Int32Array;
  /** By word, the bits that belong to sites. */
  private readonly siteBits: Int32Array;
  private readonly slotAtBit: Int32Array;
  /** How many bits the sites take of their last word. */
  private readonly lastWordTaken: number;

  constructor(
    readonly row: Slot[],
    sites: number,
    private readonly messageBits: number,
    mostMessages: number,
  ) {
    this.width = row.length;
    this.slotCount = sites * row.length;
    this.countMask = (1 << bitsFor(mostMessages)) - 1;
    const message: Slot = { kind: SlotKind.plain, least: 0, most: (1 << messageBits) - 1 };
    const positions = [...Array<Slot[]>(sites).fill(row).flat(), ...Array<Slot>(mostMessages).fill(message)];
    this.least = Int32Array.from(positions, ({ least }) => least);
    this.mask = Int32Array.from(positions, ({ least, most }) => 2 ** bitsFor(most - least) - 1);
    this.word = new Int32Array(positions.length);
    this.shift = new Int32Array(positions.length);
    let [word, taken] = [0, bitsFor(mostMessages)];
    positions.forEach(({ least, most }, position) => {
      const bits = bitsFor(most - least);
      if (taken + bits > 32) [word, taken] = [word + 1, 0];
      this.word[position] = word;
      this.shift[position] = taken;
      taken += bits;
    });
    this.lengths = this.word.slice(this.slotCount - 1).map((last) => last + 1);
    this.leastWords = this.lengths[0];
    this.lastWordTaken = this.shift[this.slotCount - 1] + bitsFor(this.mask[this.slotCount - 1]);
    this.mostWords = this.lengths[mostMessages];
    this.siteBits = new Int32Array(this.leastWords);
    this.slotAtBit = new Int32Array(32 * this.leastWords);
    for (let slot = 0; slot < this.slotCount; slot++) {
      this.siteBits[this.word[slot]] |= this.mask[slot] << this.shift[slot];
      this.slotAtBit.fill(slot, 32 * this.word[slot] + this.shift[slot]);
    }
  }

  /** What the state of all zero bits unpacks to. */
  blank(): Unpacked {
    const slots = this.least.slice(0, this.slotCount);
    return {
      slots,
      copy: slots.slice(),
      siteWords: new Int32Array(this.leastWords),
      messages: new Int32Array(this.lengths.length - 1),
    };
  }

  /** In words, from a state's first word. */
  lengthOf(firstWord: number): number {
    return this.lengths[firstWord & this.countMask];
  }

  read(words: Int32Array, at: number, position: number): number {
    return ((words[at + this.word[position]] >>> this.shift[position]) & this.mask[position]) + this.least[position];
  }

  /** Changes one slot of a packed state by `difference`, which cannot carry into its neighbours. */
  adjust(words: Int32Array, at: number, slot: number, difference: number): void {
    words[at + this.word[slot]] += difference << this.shift[slot];
  }

  /**
   * Unpacks a state, and returns the number of its messages. States that follow each other differ little,
   * so only the differences from the one before are unpacked.
   */
  decode(words: Int32Array, at: number, { slots, copy, siteWords, messages }: Unpacked): number {
    const { slotCount, word, shift, mask, least } = this;
    for (let index = 0; index < siteWords.length; index++) {
      const bits = words[at + index] & this.siteBits[index];
      for (let changed = bits ^ siteWords[index]; changed !== 0;) {
        const slot = this.slotAtBit[32 * index + 31 - Math.clz32(changed)];
        slots[slot] = copy[slot] = ((bits >>> shift[slot]) & mask[slot]) + least[slot];
        changed &= ~(mask[slot] << shift[slot]);
      }
      siteWords[index] = bits;
    }
    const count = words[at] & this.countMask;
    for (let index = 0, position = slotCount; index < count; index++, position++)
      messages[index] = (words[at + word[position]] >>> shift[position]) & mask[position];
    return count;
  }

  /** Writes a state with no messages. */
  encodeSites(slots: Int32Array, words: Int32Array): void {
    words.fill(0, 0, this.leastWords);
    slots.forEach((value, slot) => this.put(words, slot, value));
  }

  /** Fills a slot whose bits are still zero. */
  put(words: Int32Array, slot: number, value: number): void {
    words[this.word[slot]] |= (value - this.least[slot]) << this.shift[slot];
  }

  /** Adds messages to a state that has none, and returns its length. */
  appendMessages(messages: Int32Array, count: number, words: Int32Array, at: number): number {
    const { messageBits } = this;
    words[at] |= count;
    let index = at + this.leastWords - 1;
    let bits = words[index];
    for (let message = 0, taken = this.lastWordTaken; message < count; message++, taken += messageBits) {
      if (taken + messageBits > 32) {
        words[index++] = bits;
        bits = taken = 0;
      }
      bits |= messages[message] << taken;
    }
    words[index] = bits;
    return index + 1 - at;
  }
}
