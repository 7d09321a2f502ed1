// Symmetry reduction: of the states that differ only in the names of sites, one stands for all.
// The choice is exact (equivalent states always get the same one), which keeps the lengths of lassos unchanged.
import { SlotKind } from './codec';
import type { StateCodec, Unpacked } from './codec';
import type { System } from './system';

export abstract class Symmetry {
  /** After `reduce`: site s is called names[s] in what was written. */
  readonly names: Uint8Array;
  protected readonly codec: StateCodec;
  // The state being reduced.
  protected readonly slots: Int32Array;
  protected readonly messages: Int32Array;
  protected messageCount = 0;
  private readonly unpacked: Unpacked;
  private readonly renamedMessages: Int32Array;
  private readonly candidate: Int32Array;
  private readonly best: Int32Array;
  private bestLength = 0;
  /** By slot of a row. */
  protected readonly kinds: Uint8Array;

  constructor(protected readonly system: System) {
    const { codec, size } = system;
    this.codec = codec;
    this.names = new Uint8Array(size);
    this.unpacked = codec.blank();
    this.slots = this.unpacked.slots;
    this.messages = this.unpacked.messages;
    this.renamedMessages = new Int32Array(system.mostMessages);
    this.candidate = new Int32Array(codec.mostWords);
    this.best = new Int32Array(codec.mostWords);
    this.kinds = Uint8Array.from(codec.row, ({ kind }) => kind);
  }

  /** Replaces a packed state with the one that stands for it. */
  reduce(words: Int32Array, at: number): void {
    this.messageCount = this.codec.decode(words, at, this.unpacked);
    this.bestLength = 0;
    this.offerNamings();
    for (let word = 0; word < this.bestLength; word++) words[at + word] = this.best[word];
  }

  /** Calls `offer` with namings that give the same set of packed states, whichever equivalent state is being reduced. */
  protected abstract offerNamings(): void;

  /** Keeps the naming that packs lowest. */
  protected offer(names: Uint8Array): void {
    const { candidate, best } = this;
    const length = this.encodeAs(names, candidate);
    let word = 0;
    while (word < this.bestLength && candidate[word] === best[word]) word++;
    if (this.bestLength > 0 && (word === length || candidate[word] > best[word])) return;
    for (word = 0; word < length; word++) best[word] = candidate[word];
    for (let site = 0; site < names.length; site++) this.names[site] = names[site];
    this.bestLength = length;
  }

  protected encodeAs(names: Uint8Array, words: Int32Array): number {
    const { codec, renamedMessages } = this;
    const wire = this.system.messages;
    for (let word = 0; word < codec.leastWords; word++) words[word] = 0;
    for (let site = 0; site < names.length; site++) this.encodeRow(site, names, words);
    for (let index = 0; index < this.messageCount; index++)
      wire.insert(renamedMessages, index, wire.renamed(this.messages[index], names));
    return codec.appendMessages(renamedMessages, this.messageCount, words, 0);
  }

  private encodeRow(site: number, names: Uint8Array, words: Int32Array): void {
    const { slots, kinds, codec } = this;
    const width = kinds.length;
    const renamedRow = names[site] * width;
    for (let slot = 0, items = 0; slot < width; slot++) {
      const kind = kinds[slot];
      let value = slots[site * width + slot];
      if (kind === SlotKind.length) items = value;
      else if (kind === SlotKind.set) value = renameSet(value, names);
      else if (kind === SlotKind.item ? items-- > 0 : kind === SlotKind.site && value >= 0) value = names[value];
      codec.put(words, renamedRow + slot, value);
    }
  }
}

export const lowestMember = (set: number): number => 31 - Math.clz32(set & -set);

export function renameSet(set: number, names: Uint8Array): number {
  let renamed = 0;
  for (let rest = set; rest !== 0; rest &= rest - 1) renamed |= 1 << names[lowestMember(rest)];
  return renamed;
}
