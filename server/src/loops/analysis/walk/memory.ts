import type { Semantics, Type } from '../../ir';
import type { Polynomial } from '../../math/polynomial';
import {
  inSameObject,
  isExposed,
  isLoneScalar,
  isOwned,
  isSameScalarType,
  mayAlias,
  type Reference,
  type Viewpoint,
} from '../model/aliasing';
import { encloses, type Guard } from '../model/guards';
import {
  extend,
  followCount,
  indicesOf,
  type Location,
  locationKey,
  objectLength,
  objectName,
  shapeKey,
  type Value,
} from '../model/locations';
import type { Spared } from '../model/routine-model';
import type { Symbols } from '../model/symbols';

export type Store =
  | (Reference & { kind: 'store'; value?: Value; copyOf?: Location; guard?: Guard; strided: boolean })
  /** `exposed`: whatever code out of view can reach. */
  | { kind: 'exposed' | 'everything' };

type Entry = Store & { id: number; depth: number };

/**
 * The stores so far, in the order of the text, from which a load learns what it may have been changed by.
 *
 * A store that only *might* alias a load gives every loop around both a no-overlap condition, under which it changes
 * nothing. So it takes effect ("settles") only at the next loop boundary, beyond which that condition is not given.
 * A strided store spares lone scalars until the nest ends, so that inner bounds stay known.
 *
 * The nest's other loops get no such condition, so each sparing is noted. A wary walk spares nothing.
 */
export class Memory {
  private readonly log: Entry[] = [];
  private settled = 0;
  private nestStart = Infinity;
  private nextId = 1;
  private readonly view: Viewpoint;
  /** Loads that could be, or decide, the step or bound of a loop. */
  readonly watched: Reference[] = [];
  /** In the present nest. */
  spared = new Map<string, Spared>();

  constructor(
    private readonly symbols: Symbols,
    semantics: Semantics,
    private readonly isWary: boolean,
  ) {
    this.view = { semantics, depth: Infinity, horizon: Infinity };
  }

  get length(): number {
    return this.log.length;
  }

  add(store: Store, depth: number): void {
    this.log.push({ ...store, id: this.nextId++, depth });
  }

  /** Takes out the stores from `mark` on. */
  takeFrom(mark: number): Store[] {
    this.settled = Math.min(this.settled, mark);
    return this.log.splice(mark);
  }

  /** Lets the stores so far take effect, at this loop depth; gives those that had not. */
  settle(depth: number): Store[] {
    const from = depth === 0 ? Math.min(this.settled, this.nestStart) : this.settled;
    this.nestStart = depth === 0 ? Infinity : Math.min(this.nestStart, from);
    this.settled = this.log.length;
    if (depth === 0) this.spared = new Map();
    return this.log.slice(from);
  }

  /** `depth` is that of the loop that the walk is in. */
  effectOn(reference: Reference, store: Store, depth: number): 'none' | 'possible' | 'direct' {
    const { location } = reference;
    if (store.kind !== 'store') {
      if (location.path.length === 0 && store.kind === 'everything')
        return isExposed(location.base) ? 'direct' : 'none';
      const isReached = store.kind === 'everything' || isExposed(location.base) || !isOwned(location, Infinity);
      return isReached ? 'direct' : 'none';
    }
    if (store.location.base === location.base && !provablyApart(store, reference)) return 'direct';
    if (inSameObject(store.location, location) && objectLength(location) === 0) return 'none';
    if (!mayAlias(store, reference, this.view)) return 'none';
    const canWait = depth > 0 && store.strided && isLoneScalar(reference);
    return canWait && this.spare(reference, store) ? 'none' : 'possible';
  }

  /** Whether a store that has not settled changes what is known of the reference. */
  changesAtOnce(reference: Reference, store: Store, depth: number): boolean {
    const effect = this.effectOn(reference, store, depth);
    return effect === 'direct' || (effect === 'possible' && !this.spare(reference, store));
  }

  /** Notes that the store is taken to leave the reference alone; false if the walk may not take it so. */
  private spare({ location }: Reference, store: Store): boolean {
    if (this.isWary || store.kind !== 'store') return false;
    this.spared.set(`${objectName(store.location)} ${shapeKey(location)}`, { store: store.location, read: location });
    return true;
  }

  /** The value that the reference has after the first `end` stores. */
  load(reference: Reference, guard: Guard, name: string, depth: number, end = this.log.length): Value {
    const { location, type } = reference;
    let possible = 0;
    let isUndisturbed = true;
    let last: Entry | undefined;
    const isOutOfReach = location.path.length === 0 && type.kind !== 'aggregate' && !isExposed(location.base);
    for (let at = isOutOfReach ? -1 : end - 1; at >= 0 && !last; at--) {
      const effect = this.effectOn(reference, this.log[at], at >= this.nestStart ? depth : 0);
      if (effect === 'direct') last = this.log[at];
      if (effect !== 'possible') continue;
      isUndisturbed = false;
      if (at < this.settled || depth === 0 || !this.spare(reference, this.log[at])) possible ||= this.log[at].id;
    }
    if (type.kind !== 'real' && !isOutOfReach && depth > 0) this.watched.push(reference);
    if (last?.kind === 'store' && last.guard && isUndisturbed && encloses(last.guard, guard)) {
      const written = locationKey(last.location);
      if (last.value && isSameScalarType(last.type, type) && written === locationKey(location)) return last.value;
      const { length } = last.location.path;
      if (last.copyOf && written === locationKey({ ...location, path: location.path.slice(0, length) })) {
        const original = extend(last.copyOf, ...location.path.slice(length));
        if (followCount(location) === followCount(last.location) && location.path[length]?.kind === 'field')
          return this.load({ location: original, type }, guard, name, depth, this.log.lastIndexOf(last));
      }
    }
    return this.contents(location, type, name, last, possible);
  }

  private contents(
    location: Location,
    type: Type,
    name: string,
    last: Entry | undefined,
    possible: number,
  ): Polynomial {
    const version = `${last?.id ?? 0}/${possible}`;
    const follows = location.path.filter((step) => step.kind === 'follow');
    const depth = Math.max(last?.depth ?? 0, location.base.depth, ...follows.map((step) => step.depth));
    const key = `${shapeKey(location)}@${follows.map((step) => step.version).join()}@${version}:${type.kind}`;
    const operands = indicesOf(location);
    const isComputed = last !== undefined && last.kind !== 'exposed';
    const origin = type.kind === 'real' ? 'data' : isComputed ? 'lost' : 'input';
    const { pointer } = location.base;
    return this.symbols.intern(key, origin, {
      name,
      type,
      depth,
      operands,
      threaded: location.base.variable?.threadPrivate || (pointer && this.symbols.infoOf(pointer)?.threaded),
      application: operands.length > 0 ? { key, depth } : undefined,
      loadedFrom: { location, version, depth: last?.depth ?? 0 },
    });
  }
}

/** For two references with one base: whether the store leaves the other's memory alone, aliases between rows aside. */
function provablyApart(store: Reference, load: Reference): boolean {
  const [written, read] = [store.location, load.location];
  if (!inSameObject(written, read)) return true;
  if (written.approximate || read.approximate) return false;
  const isSameShape = shapeKey(written) === shapeKey(read) && isSameScalarType(store.type, load.type);
  let differences = 0;
  let isComparable = isSameShape;
  for (const [at, step] of written.path.entries()) {
    const other = read.path[at];
    if (other?.kind !== step.kind) break;
    if (step.kind === 'field' && other.kind === 'field' && step.name !== other.name) return !step.union;
    if (step.kind !== 'index' || other.kind !== 'index') continue;
    const difference = step.index.minus(other.index);
    // An index may overrun its row, so only one that differs alone shows anything.
    isComparable &&= difference.isConstant && step.extent?.key === other.extent?.key;
    if (!difference.isZero) differences++;
  }
  return isComparable && differences === 1 && followCount(written) === followCount(read);
}
