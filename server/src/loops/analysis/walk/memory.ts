import type { Semantics, Type } from '../../ir';
import type { Polynomial } from '../../math/polynomial';
import {
  alias,
  isExposed,
  isLoneScalar,
  isOwned,
  isSameScalarType,
  kindOf,
  mayOverlap,
  type Reference,
  referenceKey,
  type Viewpoint,
} from '../alias';
import { ENDLESS } from '../model/endless';
import { encloses, type Guard } from '../model/guards';
import {
  type Base,
  extend,
  followCount,
  indicesOf,
  isSameLocation,
  type Location,
  objectLength,
  ownersOf,
  prefixOf,
  shapeKey,
  type Value,
} from '../model/locations';
import type { PresumedApart } from '../model/routine-model';
import type { Symbols } from '../model/symbols';

/** With a `guard`, it surely stores there: the `value`, or an aggregate that is a `copyOf` another. */
type Write = Reference & { kind: 'store'; strided: boolean; guard?: Guard; value?: Value; copyOf?: Location };

/** `exposed`: whatever code out of view can reach. */
export type Store = Write | { kind: 'exposed' | 'everything' };

export const storeTo = (location: Location, type: Type, strided: boolean): Write => ({
  kind: 'store',
  location,
  type,
  strided,
  guard: undefined,
  value: undefined,
  copyOf: undefined,
});

interface Entry {
  store: Store;
  id: number;
  /** Its place in the log. */
  at: number;
  depth: number;
  /** The stores, itself among them, that differ from it only in their subscripts. */
  family: Entry[];
  previous: Entry | undefined;
}

/** A load looks past this many stores to other elements of its array, which costs only precision. */
const MAX_PASSED = 24;

/**
 * The stores so far, in the order of the text, from which a load learns what it may have been changed by.
 *
 * Inside a loop nest, a store that only *may* overlap a load is presumed not to, so that `for (i = 0; i < s->n; i++)
 * p[i] = 0` can be counted. It takes effect ("settles") at the next loop boundary; for a strided store and a lone scalar,
 * at the end of the nest. Each presumption is noted, and becomes a condition of the loops that it can affect.
 */
export class Memory {
  private readonly log: Entry[] = [];
  private readonly families = new Map<string, Entry[]>();
  private readonly stridedFamilies = new Map<string, Entry[]>();
  /** The families that are not empty, each kind in the order of their first stores. */
  private readonly ofBase = new Map<Base, Entry[][]>();
  private readonly inPlace: Entry[][] = [];
  private readonly indirect: Entry[][] = [];
  private settled = 0;
  private nestStart = ENDLESS;
  private nextId = 1;
  /** A stored pointer into movable elements is out of date if its store's id is less. */
  private movedAt = 0;
  private readonly view: Viewpoint;
  /** Loads that could be, or decide, the step or bound of a loop. */
  readonly watched: Reference[] = [];
  /** In the present nest. */
  presumed = new Map<string, PresumedApart>();
  readonly everPresumed = new Map<string, PresumedApart>();
  /** How many stores have been compared with loads. */
  work = 0;

  constructor(
    private readonly symbols: Symbols,
    semantics: Semantics,
    /** Whether elements that hold reals are kept too. They seldom steer a loop, and callers often let them overlap. */
    private readonly keepsReals: boolean,
  ) {
    this.view = { semantics, depth: ENDLESS, horizon: ENDLESS };
  }

  get length(): number {
    return this.log.length;
  }

  add(store: Store, depth: number): void {
    const key = store.kind === 'store' ? referenceKey(store) : store.kind;
    const families = store.kind === 'store' && store.strided ? this.stridedFamilies : this.families;
    let family = families.get(key);
    if (!family) families.set(key, (family = []));
    if (family.length === 0) this.listsOf(store).forEach((list) => list.push(family));
    const entry = { store, id: this.nextId++, at: this.log.length, depth, family, previous: this.log.at(-1) };
    family.push(entry);
    this.log.push(entry);
  }

  get hasMoved(): boolean {
    return this.movedAt > 0;
  }

  noteMove(): void {
    this.movedAt = this.nextId;
  }

  private listsOf(store: Store): Entry[][][] {
    if (store.kind !== 'store') return [this.indirect];
    const { location } = store;
    if (isIndirect(location)) return [this.indirect];
    let own = this.ofBase.get(location.base);
    if (!own) this.ofBase.set(location.base, (own = []));
    return [own, this.inPlace];
  }

  /** Takes out the stores from `mark` on. */
  takeFrom(mark: number): Store[] {
    this.settled = Math.min(this.settled, mark);
    const taken = this.log.splice(mark);
    for (let at = taken.length - 1; at >= 0; at--) {
      const { store, family } = taken[at];
      family.pop();
      if (family.length === 0) this.listsOf(store).forEach((list) => list.pop());
    }
    return taken.map(({ store }) => store);
  }

  /** Lets the stores so far take effect, at this loop depth; gives one of each family that had not. */
  settle(depth: number): Store[] {
    const from = depth === 0 ? Math.min(this.settled, this.nestStart) : this.settled;
    this.nestStart = depth === 0 ? ENDLESS : Math.min(this.nestStart, from);
    this.settled = this.log.length;
    if (depth === 0) this.presumed = new Map();
    const stores: Store[] = [];
    for (let at = from; at < this.log.length; at++) {
      const { store, family } = this.log[at];
      if (family[family.length - 1].at === at) stores.push(store);
    }
    return stores;
  }

  /** `depth` is that of the loop that the walk is in. */
  effectOn(reference: Reference, store: Store, depth: number): 'none' | 'possible' | 'direct' {
    this.work++;
    if (store.kind !== 'store') return isReachedBy(store.kind, reference.location) ? 'direct' : 'none';
    const answer = alias(store, reference, this.view);
    if (answer.result === 'same' && !differInMember(store, reference) && !differInIndex(store, reference))
      return 'direct';
    if (!mayOverlap(answer)) return 'none';
    return depth > 0 && store.strided && isLoneScalar(reference) ? this.presumeApart(reference, store) : 'possible';
  }

  /** Whether a store that has not settled changes what is known of the reference. */
  changesAtOnce(reference: Reference, store: Store, depth: number): boolean {
    const effect = this.effectOn(reference, store, depth);
    if (effect === 'possible') this.presumeApart(reference, store as Write);
    return effect === 'direct';
  }

  private presumeApart(read: Reference, store: Reference): 'none' {
    const key = presumptionKey(read, store);
    if (!this.presumed.has(key)) {
      this.presumed.set(key, { store, read });
      this.everPresumed.set(key, { store, read });
    }
    return 'none';
  }

  /** Takes over a callee's presumption. False if the two are one object. */
  presumeIfPossible(store: Reference, read: Reference): boolean {
    const answer = alias(store, read, this.view);
    if (answer.result === 'same' && !differInMember(store, read)) return false;
    if (mayOverlap(answer)) this.presumeApart(read, store);
    return true;
  }

  private familiesNear(location: Location): Entry[][] {
    if (isIndirect(location)) return [...this.indirect, ...this.inPlace];
    const own = this.ofBase.get(location.base) ?? [];
    return isExposed(location.base) || location.path.length > 0 ? [...own, ...this.indirect] : own;
  }

  /** The last store before `end` that is to the reference itself, and the last of each family since that may overlap it. */
  private history(reference: Reference, end: number): { last?: Entry; others: Entry[] } {
    let last: Entry | undefined;
    const others: Entry[] = [];
    for (const family of this.familiesNear(reference.location)) {
      let position = family.length - 1;
      while (position >= 0 && family[position].at >= end) position--;
      if (position < 0 || (last && family[position].at < last.at)) continue;
      const { store } = family[position];
      this.work++;
      if (store.kind !== 'store') {
        if (isReachedBy(store.kind, reference.location)) last = family[position];
        continue;
      }
      const answer = alias(store, reference, this.view);
      if (mayOverlap(answer)) others.push(family[position]);
      if (answer.result !== 'same' || differInMember(store, reference)) continue;
      const floor = position - MAX_PASSED;
      while (position > floor && position >= 0 && differInIndex(family[position].store as Write, reference)) position--;
      if (position >= 0 && (!last || family[position].at > last.at)) last = family[position];
    }
    return { last, others: others.filter(({ at }) => !last || at > last.at) };
  }

  /** The id of the last store of the entry's family, after `since`, that is not presumed to leave the reference alone. */
  private lastDisturbance(reference: Reference, entry: Entry, since: number, depth: number): number {
    const store = entry.store as Write;
    const waitsForNest = store.strided && isLoneScalar(reference);
    const presumedFrom = depth === 0 ? ENDLESS : Math.min(this.settled, waitsForNest ? this.nestStart : ENDLESS);
    const isKept = this.keepsReals || reference.type.kind !== 'real' || isLoneScalar(reference);
    if (entry.at < presumedFrom || !isKept) return entry.id;
    this.presumeApart(reference, store);
    const earlier = entry.family.findLast(({ at }) => at < presumedFrom);
    return earlier && earlier.at > since ? earlier.id : 0;
  }

  /** The value that the reference has after the first `end` stores. */
  load(reference: Reference, guard: Guard, name: string, depth: number, end = this.log.length): Value {
    const { location, type } = reference;
    const { last, others } = this.history(reference, end);
    const isOutOfReach = location.path.length === 0 && type.kind !== 'aggregate' && !isExposed(location.base);
    if (type.kind !== 'real' && !isOutOfReach && depth > 0) this.watched.push(reference);
    const store = last?.store;
    if (store?.kind === 'store' && store.guard && others.length === 0 && encloses(store.guard, guard)) {
      const { value } = store;
      const isCurrent = value && (last!.id >= this.movedAt || ownersOf(value).length === 0);
      if (isCurrent && isSameScalarType(store.type, type) && isSameLocation(store.location, location)) return value;
      const original = originalOf(location, store);
      if (original) return this.load({ location: original, type }, guard, name, depth, last!.at);
    }
    const disturbances = others.map((entry) => this.lastDisturbance(reference, entry, last?.at ?? -1, depth));
    return this.contents(location, type, name, last, Math.max(0, ...disturbances));
  }

  /** Gives a test of whether any of the stores so far may have changed what a load of some version saw. */
  snapshot(): (reference: Reference, version: string) => boolean {
    const { view, presumed } = this;
    const latest = this.log.at(-1);
    const mayChange = (reference: Reference, store: Store): boolean => {
      if (store.kind !== 'store') return isReachedBy(store.kind, reference.location);
      const answer = alias(store, reference, view);
      if (answer.result === 'same') return !differInMember(store, reference) && !differInIndex(store, reference);
      return mayOverlap(answer) && !presumed.has(presumptionKey(reference, store));
    };
    return (reference, version) => {
      const seen = Math.max(...version.split('/').map(Number));
      for (let entry = latest; entry && entry.id > seen; entry = entry.previous)
        if (mayChange(reference, entry.store)) return false;
      return true;
    };
  }

  private contents(
    location: Location,
    type: Type,
    name: string,
    last: Entry | undefined,
    disturbance: number,
  ): Polynomial {
    const version = `${last?.id ?? 0}/${disturbance}`;
    const follows = location.path.filter((step) => step.kind === 'follow');
    const depth = Math.max(last?.depth ?? 0, location.base.depth, ...follows.map((step) => step.depth));
    const key = `${shapeKey(location)}@${follows.map((step) => step.version).join()}@${version}:${type.kind}`;
    const operands = indicesOf(location);
    const isComputed = last !== undefined && last.store.kind !== 'exposed';
    const origin = type.kind === 'real' ? 'data' : isComputed ? 'lost' : 'input';
    const { pointer } = location.base;
    return this.symbols.intern(key, origin, {
      name,
      type,
      depth,
      operands,
      threaded: location.base.variable?.threadPrivate || (pointer && this.symbols.infoOf(pointer)?.threaded),
      application: operands.length > 0 ? { key, depth } : undefined,
      loadedFrom: { location, version, depth: last?.depth ?? 0, type },
    });
  }
}

const presumptionKey = (read: Reference, store: Reference): string =>
  kindOf(store).with(' ').with(referenceKey(read)).key;

export const isIndirect = (location: Location): boolean =>
  location.base.kind === 'target' || objectLength(location) > 0;

function isReachedBy(kind: 'exposed' | 'everything', location: Location): boolean {
  if (isExposed(location.base)) return true;
  return kind === 'everything' ? location.path.length > 0 : !isOwned(location, ENDLESS);
}

/** The member of the record that the store copied, if the location is that member of the copy. */
function originalOf(location: Location, { copyOf, location: copy }: Write): Location | undefined {
  const { length } = copy.path;
  if (!copyOf || location.path[length]?.kind !== 'field' || followCount(location) !== followCount(copy))
    return undefined;
  const isPart = isSameLocation(copy, prefixOf(location, length));
  return isPart ? extend(copyOf, location.path.slice(length)) : undefined;
}

/** For two references to one object. */
function differInMember({ location: written }: Reference, { location: read }: Reference): boolean {
  if (written.approximate || read.approximate) return false;
  for (let at = 0; at < written.path.length; at++) {
    const step = written.path[at];
    const other = read.path[at];
    if (other?.kind !== step.kind) break;
    if (step.kind === 'field' && other.kind === 'field' && step.name !== other.name) return !step.union;
  }
  return false;
}

/** For two references to one object. An index may overrun its row, so only one that differs alone shows anything. */
function differInIndex({ location: written, type }: Reference, { location: read, type: readType }: Reference): boolean {
  if (written.approximate || read.approximate || written.path.length !== read.path.length) return false;
  let differences = 0;
  for (let at = 0; at < written.path.length; at++) {
    const step = written.path[at];
    const other = read.path[at];
    if (other.kind !== step.kind || (step.kind === 'field' && other.kind === 'field' && step.name !== other.name))
      return false;
    if (step.kind !== 'index' || other.kind !== 'index') continue;
    if (!step.index.differsByConstantFrom(other.index) || step.extent?.key !== other.extent?.key) return false;
    if (step.index.constant !== other.index.constant) differences++;
  }
  return differences === 1 && isSameScalarType(type, readType);
}
