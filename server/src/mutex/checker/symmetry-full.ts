// When any site may take any other's name. Trying all n! namings is avoided by colouring each site with a hash of
// its part in the state, refined by the colours of those it is tied to; only sites of one colour need trying in turn.
import { scramble } from '../random';
import { SlotKind } from './codec';
import { lowestMember, Symmetry } from './symmetry';
import type { System } from './system';

/** A tie is a label and four sites. */
const TIE = 5;

export class FullSymmetry extends Symmetry {
  private readonly size: number;
  private readonly ties: Int32Array;
  private tiesEnd = 0;
  /** The set of sites that some variable or message names. */
  private mentioned = 0;
  /** By depth of the search. Each has an extra entry, for the unused places in a tie. */
  private readonly colourings: Int32Array[];
  private readonly sums: Int32Array;
  /** The sites, by rising colour. */
  private readonly order: Uint8Array;
  private readonly naming: Uint8Array;
  private readonly plain: Int32Array;
  private plainLength = 0;
  private readonly swapped: Int32Array;

  constructor(system: System) {
    super(system);
    const { size, codec, mostMessages } = system;
    this.size = size;
    this.ties = new Int32Array(TIE * (size * (codec.width + 2 * size) + mostMessages));
    this.colourings = [new Int32Array(size + 1)];
    this.sums = new Int32Array(size + 1);
    this.order = Uint8Array.from({ length: size }, (_, site) => site);
    this.naming = new Uint8Array(size);
    this.plain = new Int32Array(codec.mostWords);
    this.swapped = new Int32Array(codec.mostWords);
  }

  protected offerNamings(): void {
    this.tiesEnd = this.mentioned = this.plainLength = 0;
    for (let site = 0; site < this.size; site++) this.colourings[0][site] = this.describeRow(site);
    this.describeMessages();
    this.search(0);
  }

  /** Ties the site to those that it names, and returns a hash of the rest of its row. */
  private describeRow(site: number): number {
    const { slots, kinds } = this;
    const width = kinds.length;
    let hash = 0;
    for (let slot = 0, items = 0; slot < width; slot++) {
      const kind = kinds[slot];
      const value = slots[site * width + slot];
      if (kind === SlotKind.length) items = value;
      if (kind === SlotKind.set)
        for (let rest = value; rest !== 0; rest &= rest - 1) this.tieToOne(slot, site, lowestMember(rest));
      else if (kind === SlotKind.item ? items-- > 0 : kind === SlotKind.site && value >= 0)
        this.tieToOne(slot, site, value);
      else hash = Math.imul(hash + value + 3, 0x9e3779b1);
    }
    return hash;
  }

  private tieToOne(slot: number, site: number, other: number): void {
    this.tie(slot, site, other, this.size, this.size);
    this.mentioned |= 1 << other;
  }

  private describeMessages(): void {
    const { messages, size } = this;
    const wire = this.system.messages;
    for (let index = 0, place = 0; index < this.messageCount; index++) {
      const message = messages[index];
      const type = wire.type(message);
      place = index > 0 && message >> wire.orderShift === messages[index - 1] >> wire.orderShift ? place + 1 : 0;
      const from = wire.keepsSender ? wire.from(message) : size;
      const first = wire.parameterCounts[type] > 0 ? wire.first(message) : size;
      const second = wire.parameterCounts[type] > 1 ? wire.second(message) : size;
      this.tie(~((place << 8) | type), wire.to(message), from, first, second);
      this.mentioned |= (1 << wire.to(message)) | (1 << from) | (1 << first) | (1 << second);
    }
  }

  private tie(label: number, a: number, b: number, c: number, d: number): void {
    const { ties, tiesEnd } = this;
    ties[tiesEnd] = label;
    ties[tiesEnd + 1] = a;
    ties[tiesEnd + 2] = b;
    ties[tiesEnd + 3] = c;
    ties[tiesEnd + 4] = d;
    this.tiesEnd += TIE;
  }

  private search(depth: number): void {
    const { order, size } = this;
    const colours = this.colourings[depth];
    for (let before = 0, distinct = this.refine(colours); distinct > before; distinct = this.refine(colours)) {
      if (distinct === size || this.firstAmbiguousCell(colours) === size) break;
      before = distinct;
    }
    const start = this.firstAmbiguousCell(colours);
    if (start === size) {
      for (let place = 0; place < size; place++) this.naming[order[place]] = place;
      return this.offer(this.naming);
    }
    const [colour, tried] = [colours[order[start]], [] as number[]];
    for (let site = 0; site < size; site++) {
      if (colours[site] !== colour || tried.some((other) => this.areInterchangeable(site, other))) continue;
      tried.push(site);
      const next = (this.colourings[depth + 1] ??= new Int32Array(size + 1));
      next.set(colours);
      next[site] = scramble(colour + depth + 0x7f4a7c15);
      this.search(depth + 1);
    }
  }

  /** One round. Returns how many colours there are, and sorts `order` by them. */
  private refine(colours: Int32Array): number {
    const { ties, sums, order, size } = this;
    for (let site = 0; site < size; site++) sums[site] = Math.imul(colours[site], 0x2545f491);
    for (let at = 0; at < this.tiesEnd; at += TIE) {
      const a = ties[at + 1];
      const b = ties[at + 2];
      const c = ties[at + 3];
      const d = ties[at + 4];
      const ends =
        Math.imul(colours[a], 0x27d4eb2f) +
        Math.imul(colours[b], 0x165667b1) +
        Math.imul(colours[c], 0x61c88647) +
        Math.imul(colours[d], 0x4cf5ad43);
      const hash = scramble((ends + Math.imul(ties[at] + 77, 0x3c6ef373)) | 0);
      sums[a] += hash;
      sums[b] += Math.imul(hash, 0x1b873593);
      sums[c] += Math.imul(hash, 0x38495ab5);
      sums[d] += Math.imul(hash, 0x5bd1e995);
    }
    let distinct = size;
    for (let site = 0; site < size; site++) {
      const colour = (colours[site] = sums[site]);
      let place = site;
      for (; place > 0 && colours[order[place - 1]] > colour; place--) order[place] = order[place - 1];
      order[place] = site;
      if (place > 0 && colours[order[place - 1]] === colour) distinct--;
    }
    return distinct;
  }

  /** Where in `order` the first colour starts whose sites may not all be interchangeable; `size` if there is none. */
  private firstAmbiguousCell(colours: Int32Array): number {
    const { order, size } = this;
    for (let start = 0, place = 1; place < size; place++) {
      const first = order[start];
      const site = order[place];
      if (colours[site] !== colours[first]) start = place;
      else if (!this.areInterchangeable(first, site)) return start;
    }
    return size;
  }

  /** The usual reason for a shared colour: nothing names either site, and their rows are equal. */
  private areBystanders(a: number, b: number): boolean {
    const { width } = this.codec;
    if (this.mentioned & ((1 << a) | (1 << b))) return false;
    for (let slot = 0; slot < width; slot++)
      if (this.slots[a * width + slot] !== this.slots[b * width + slot]) return false;
    return true;
  }

  /** Whether swapping two sites leaves the state as it is. */
  private areInterchangeable(a: number, b: number): boolean {
    if (this.areBystanders(a, b)) return true;
    const { naming, plain, swapped } = this;
    for (let site = 0; site < this.size; site++) naming[site] = site;
    this.plainLength ||= this.encodeAs(naming, plain);
    naming[a] = b;
    naming[b] = a;
    this.encodeAs(naming, swapped);
    for (let word = 0; word < this.plainLength; word++) if (plain[word] !== swapped[word]) return false;
    return true;
  }
}
