// When any site may take the name of any other in its class. Trying all n! namings is avoided by colouring each site
// with a hash of its part in the state, refined by the colours of those it is tied to; only sites of one colour need
// trying in turn.
import { scramble } from '../random';
import { Profile } from './renaming';
import type { Renaming } from './renaming';
import { State } from './state';
import { compareStates, Symmetry } from './symmetry';

export class FullSymmetry extends Symmetry {
  private state: State;
  /** Of each part of the state, and its shape together with its place in its channel. */
  private readonly profiles: Int32Array;
  private readonly shapes: Int32Array;
  /** The set of sites that some part names, other than their own. */
  private mentioned = 0;
  /** By depth of the search. */
  private readonly colourings: Int32Array[];
  private readonly sums: Int32Array;
  /** The sites, by rising colour. */
  private readonly order: Uint8Array;
  private readonly naming: Uint8Array;
  private readonly swapped: State;
  /** By class, its sites, and how many of their names are taken. */
  private readonly members: number[][];
  private readonly taken: number[];

  /** `classes` gives each site's class, from 0. */
  constructor(
    renaming: Renaming,
    private readonly classes: number[],
  ) {
    const size = classes.length;
    super(renaming, size);
    this.state = this.swapped = new State();
    this.profiles = new Int32Array(this.swapped.codes.length);
    this.shapes = new Int32Array(this.swapped.codes.length);
    this.colourings = [new Int32Array(size)];
    this.sums = new Int32Array(size);
    this.order = new Uint8Array(size);
    this.naming = new Uint8Array(size);
    this.members = Array.from({ length: Math.max(...classes) + 1 }, (_, each) =>
      [...classes.keys()].filter((site) => classes[site] === each),
    );
    this.taken = this.members.map(() => 0);
  }

  protected offerNamings(state: State): void {
    const { renaming, profiles, shapes, size } = this;
    const { owners, firstGhostRow, sortKeys } = renaming.parts;
    const { codes, length } = (this.state = state);
    const colours = this.colourings[0];
    let mentioned = 0;
    for (let at = 0, place = 0; at < length; at++) {
      place = at > owners && sortKeys[codes[at]] === sortKeys[codes[at - 1]] ? place + 1 : 0;
      const profile = (profiles[at] = renaming.profileOf(at < owners ? at : owners, codes[at]));
      const { items } = renaming.profiles;
      const own = at < size ? 1 << at : at >= firstGhostRow && at < owners ? 1 << (at - firstGhostRow) : 0;
      shapes[at] = items[profile + Profile.shape] + place;
      mentioned |= items[profile + Profile.siteBits] & ~own;
      if (at < size) colours[at] = shapes[at] + this.classes[at];
    }
    this.mentioned = mentioned;
    this.search(0);
  }

  private search(depth: number): void {
    const { order, size } = this;
    const colours = this.colourings[depth];
    for (let before = 0, distinct = this.refine(colours); distinct > before; distinct = this.refine(colours)) {
      if (distinct === size || this.firstAmbiguousCell(colours) === size) break;
      before = distinct;
    }
    const start = this.firstAmbiguousCell(colours);
    if (start === size) return this.offer(this.state, this.namingByOrder());
    const [colour, tried] = [colours[order[start]], [] as number[]];
    for (let site = 0; site < size; site++) {
      if (colours[site] !== colour || tried.some((other) => this.areInterchangeable(site, other))) continue;
      tried.push(site);
      const next = (this.colourings[depth + 1] ??= new Int32Array(size));
      next.set(colours);
      next[site] = scramble(colour + depth + 0x7f4a7c15);
      this.search(depth + 1);
    }
  }

  /** Each class hands out its names in the order of the colours. */
  private namingByOrder(): Uint8Array {
    const { order, naming, classes, members, taken } = this;
    for (let each = 0; each < taken.length; each++) taken[each] = 0;
    for (let place = 0; place < order.length; place++) {
      const site = order[place];
      naming[site] = members[classes[site]][taken[classes[site]]++];
    }
    return naming;
  }

  /** One round. Returns how many colours there are, and sorts `order` by them. */
  private refine(colours: Int32Array): number {
    const { profiles, shapes, sums, order, size } = this;
    for (let site = 0; site < size; site++) sums[site] = Math.imul(colours[site], 0x2545f491);
    const { items } = this.renaming.profiles;
    for (let part = 0; part < this.state.length; part++) {
      const first = profiles[part] + Profile.ties;
      const end = items[profiles[part] + Profile.tiesEnd];
      let hash = shapes[part];
      for (let at = first; at < end; at += 2) hash = (hash + Math.imul(colours[items[at]], items[at + 1])) | 0;
      hash = scramble(hash);
      for (let at = first; at < end; at += 2) sums[items[at]] += Math.imul(hash, items[at + 1]);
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

  /** Whether swapping two sites leaves the state as it is. */
  private areInterchangeable(a: number, b: number): boolean {
    const { naming, renaming, state } = this;
    const { firstGhostRow, owners } = renaming.parts;
    if (this.classes[a] !== this.classes[b]) return false;
    for (let site = 0; site < this.size; site++) naming[site] = site;
    naming[a] = b;
    naming[b] = a;
    const mirrors = (first: number): boolean =>
      renaming.part(first + a, state.codes[first + a], naming) === state.codes[first + b];
    if (!mirrors(0) || (firstGhostRow < owners && !mirrors(firstGhostRow))) return false;
    // The usual reason for a shared colour: nothing names either site.
    if ((this.mentioned & ((1 << a) | (1 << b))) === 0) return true;
    return compareStates(renaming.state(state, naming, this.swapped), state) === 0;
  }
}
