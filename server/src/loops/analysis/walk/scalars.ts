import type { Base, Value } from '../model/locations';

const PAGE_BITS = 5;

/** The values of scalars on one path. Copies share their pages until one writes, so a branch costs only what it changes. */
export class Scalars {
  private readonly unshared = new Set<number>();

  constructor(private readonly pages = new Map<number, Map<Base, Value>>()) {}

  copy(): Scalars {
    this.unshared.clear();
    return new Scalars(new Map(this.pages));
  }

  /** What a copy costs. */
  get pageCount(): number {
    return this.pages.size;
  }

  get(base: Base): Value | undefined {
    return this.pages.get(base.id >> PAGE_BITS)?.get(base);
  }

  has(base: Base): boolean {
    return this.get(base) !== undefined;
  }

  set(base: Base, value: Value): void {
    this.writablePage(base).set(base, value);
  }

  delete(base: Base): void {
    if (!this.has(base)) return;
    const page = this.writablePage(base);
    page.delete(base);
    if (page.size > 0) return;
    this.pages.delete(base.id >> PAGE_BITS);
    this.unshared.delete(base.id >> PAGE_BITS);
  }

  private writablePage({ id }: Base): Map<Base, Value> {
    const number = id >> PAGE_BITS;
    if (!this.unshared.has(number)) {
      this.unshared.add(number);
      this.pages.set(number, new Map(this.pages.get(number)));
    }
    return this.pages.get(number)!;
  }

  /** The scalars that have a value and pass the test. */
  keys(test: (base: Base, value: Value) => boolean = () => true): Base[] {
    const found: Base[] = [];
    for (const page of this.pages.values()) page.forEach((value, base) => test(base, value) && found.push(base));
    return found;
  }

  /** The scalars that have another value there, or have one on only one side. */
  differingFrom(other: Scalars): Base[] {
    const found: Base[] = [];
    for (const [number, page] of this.pages) {
      const theirs = other.pages.get(number);
      if (theirs !== page) page.forEach((value, base) => theirs?.get(base) !== value && found.push(base));
    }
    for (const [number, page] of other.pages) {
      const ours = this.pages.get(number);
      if (ours !== page) page.forEach((_, base) => !ours?.has(base) && found.push(base));
    }
    return found;
  }

  *[Symbol.iterator](): Generator<[Base, Value]> {
    for (const page of this.pages.values()) yield* page;
  }
}
