import type { Base, Value } from '../model/locations';

const PAGE_BITS = 4;
const PAGE_SIZE = 1 << PAGE_BITS;

/** The scalars whose ids agree but for their last bits. */
interface Page {
  number: number;
  /** Only the holder of this token may change it. */
  owner: object;
  entries: ([Base, Value] | undefined)[];
}

const NO_ENTRIES: Page['entries'] = new Array<undefined>(PAGE_SIZE).fill(undefined);

/** The values of scalars on one path. Copies share their pages until one writes, so a branch costs only what it changes. */
export class Scalars {
  private token = {};

  /** The pages are in order of their numbers, and none is empty. */
  constructor(private readonly pages: Page[] = []) {}

  copy(): Scalars {
    this.token = {};
    return new Scalars(this.pages.slice());
  }

  /** What a copy costs. */
  get pageCount(): number {
    return this.pages.length;
  }

  /** Where the page is, or belongs. */
  private placeOf(number: number): number {
    let low = 0;
    for (let high = this.pages.length; low < high;) {
      const middle = (low + high) >> 1;
      if (this.pages[middle].number < number) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private entriesOf(number: number): Page['entries'] {
    const at = this.placeOf(number);
    return at < this.pages.length && this.pages[at].number === number ? this.pages[at].entries : NO_ENTRIES;
  }

  get({ id }: Base): Value | undefined {
    return this.entriesOf(id >> PAGE_BITS)[id % PAGE_SIZE]?.[1];
  }

  has(base: Base): boolean {
    return this.get(base) !== undefined;
  }

  set(base: Base, value: Value): void {
    this.writable(base.id >> PAGE_BITS)[base.id % PAGE_SIZE] = [base, value];
  }

  delete(base: Base): void {
    if (!this.has(base)) return;
    const entries = this.writable(base.id >> PAGE_BITS);
    entries[base.id % PAGE_SIZE] = undefined;
    if (!entries.some(Boolean)) this.pages.splice(this.placeOf(base.id >> PAGE_BITS), 1);
  }

  private writable(number: number): Page['entries'] {
    const { pages, token: owner } = this;
    const at = this.placeOf(number);
    if (at === pages.length || pages[at].number !== number)
      pages.splice(at, 0, { number, owner, entries: NO_ENTRIES.slice() });
    else if (pages[at].owner !== owner) pages[at] = { number, owner, entries: pages[at].entries.slice() };
    return pages[at].entries;
  }

  /** The scalars that have a value and pass the test. */
  keys(test: (base: Base, value: Value) => boolean = () => true): Base[] {
    const found: Base[] = [];
    const consider = (entry: Page['entries'][number]): unknown =>
      entry && test(entry[0], entry[1]) && found.push(entry[0]);
    this.pages.forEach(({ entries }) => entries.forEach(consider));
    return found;
  }

  /** The scalars that have another value there, or have one on only one side. */
  differingFrom(other: Scalars): Base[] {
    const found: Base[] = [];
    this.pages.forEach(({ number, entries }) => {
      const theirs = other.entriesOf(number);
      if (theirs !== entries)
        entries.forEach((entry, at) => entry && theirs[at]?.[1] !== entry[1] && found.push(entry[0]));
    });
    other.pages.forEach(({ number, entries }) => {
      const ours = this.entriesOf(number);
      if (ours !== entries) entries.forEach((entry, at) => entry && !ours[at] && found.push(entry[0]));
    });
    return found;
  }

  entries(): [Base, Value][] {
    return this.pages.flatMap(({ entries }) => entries.filter((entry) => entry !== undefined));
  }
}
