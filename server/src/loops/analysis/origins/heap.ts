// The objects of a program, and the pointers that each of their members may ever hold (Andersen, 1994).
import type { Step } from './steps';

/** A variable, a function, or all that one allocation makes for one chain of calls. */
export interface HeapObject {
  name: string;
  isOutside?: boolean;
  /** Code out of view can reach it. */
  hasEscaped: boolean;
  /** It can reach all of it, and not just some members. */
  isExposed?: boolean;
  /** What then follows, besides that its pointers escape too. */
  onExposure?: (() => void)[];
  isFunction?: boolean;
  /** It may be one object with any of its kin. */
  isElided?: boolean;
  /** The record types that it is used as: true for its own, which some pointer that was not cast gives it. */
  types: Map<string, boolean>;
  /** The objects that were copied to it or from it, with itself. Returning a container hands its elements on. */
  kin?: HeapObject[];
  addresses: Map<string, Address>;
  cells: Map<string, Cell>;
  /** Told of each of its cells. */
  watchers: ((cell: Cell) => void)[];
}

export interface Address {
  object: HeapObject;
  /** The names of the members that lead there. All elements of an array have the same path. */
  path: readonly string[];
  /** `first`: the first element of an array, or a whole object. `member`: a member that is no array's element. */
  position: 'first' | 'member' | 'further';
  /** It is somewhere at or below the path, and members are no longer told apart. */
  isVague: boolean;
  isCast: boolean;
  /** The first use of a member since the cast. */
  view?: View;
  isMovable: boolean;
  /** Where each step from it has led. */
  next?: Map<Step, Address>;
}

/** One place in one context that names a member of a record of this type, in any of these objects. */
interface View {
  id: number;
  type?: string;
  objects: Addresses;
}

type Spot = Pick<Address, 'object' | 'path'> & Partial<Address>;

/** The pointers at one path in one object. */
export interface Cell {
  path: readonly string[];
  stored: Addresses;
  /** What a load gives: all that is stored here, or in a cell that may be this one under another name. */
  loaded: Addresses;
  isSet: boolean;
  isLoaded: boolean;
  /** Some store to it is not fresh, so two of its elements may point at one object. */
  isShared: boolean;
  /** It trades pointers with other cells. */
  isSwapped?: boolean;
  /** A number is read or written there. */
  holdsBytes: boolean;
  /** A pointer that was not cast names it, so it is a member of the object's own type. */
  isOwn: boolean;
  /** How the pointers that were cast come to name it. */
  views?: Set<View | undefined>;
  /** It may be any member of the object under another name. */
  isWild: boolean;
}

export class Addresses {
  readonly all = new Set<Address>();
  readonly watchers: ((address: Address) => void)[] = [];
  successors?: Set<Addresses>;
}

const MAX_PATH = 5;
const MAX_WORK = 1_000_000;

export class TooMuchWork extends Error {}

/** A record and its first member have one address, so `a.b.x` may be named `a.x` or `x`, and the empty path is any. */
export function mayBeSamePath(first: readonly string[], second: readonly string[]): boolean {
  const [shorter, longer] = first.length <= second.length ? [first, second] : [second, first];
  let matched = 0;
  for (const name of longer) if (name === shorter[matched]) matched++;
  return matched === shorter.length;
}

export class Heap {
  private readonly objects: HeapObject[] = [];
  private readonly pending: [Addresses, Address][] = [];
  private work = 0;
  /** It stands for every object that has escaped, or that code out of view made. */
  readonly outside = this.newObject('outside');
  readonly anywhere = this.only(this.outside);
  readonly escaping = new Addresses();
  /** What is handed to code that stays within the member that it is given. */
  readonly lent = new Addresses();
  /** The values that are stored other than in a local variable. */
  readonly kept = new Set<Addresses>();

  constructor() {
    this.outside.object.isOutside = true;
    // Nothing leads from the elements of a container to its owner.
    this.watch(this.escaping, (address) => (address.isMovable ? this.lend(address) : this.escape(address.object)));
    this.watch(this.lent, (address) => this.lend(address));
    this.escape(this.outside.object);
  }

  newObject(name: string): Address {
    const object: HeapObject = {
      name,
      hasEscaped: false,
      types: new Map(),
      addresses: new Map(),
      cells: new Map(),
      watchers: [],
    };
    this.objects.push(object);
    return changed({ object, path: [], position: 'first', isVague: false, isCast: false, isMovable: false }, {});
  }

  only(address: Address): Addresses {
    const set = new Addresses();
    set.all.add(address);
    return set;
  }

  add(set: Addresses, address: Address): void {
    if (++this.work > MAX_WORK) throw new TooMuchWork();
    if (set.all.size < set.all.add(address).size) this.pending.push([set, address]);
  }

  /** The watcher may be told of an address twice. */
  watch(set: Addresses, watcher: (address: Address) => void): void {
    set.watchers.push(watcher);
    for (const address of [...set.all]) watcher(address);
  }

  flow(from: Addresses, to: Addresses): void {
    if (from === to || (from.successors ??= new Set()).size === from.successors.add(to).size) return;
    this.watch(from, (address) => this.add(to, address));
  }

  step(address: Address, step: Step, view?: View): Address {
    if (address === this.outside) return address;
    const { isCast, object } = address;
    if (view?.type) object.types.set(view.type, !isCast || object.types.get(view.type) === true);
    if (isCast && !address.view) return stepped(address, step, view);
    const next = (address.next ??= new Map<Step, Address>());
    return next.get(step) ?? next.set(step, stepped(address, step, address.view)).get(step)!;
  }

  cast(address: Address, isCast: boolean): Address {
    const isSame = address === this.outside || (address.isCast === isCast && !address.view);
    return isSame ? address : changed(address, { isCast, view: undefined });
  }

  cellAt({ object, path, isCast, view }: Spot): Cell {
    const key = path.join('');
    let cell = object.cells.get(key);
    if (!cell) {
      const flags = { isSet: false, isLoaded: false, isShared: false, holdsBytes: false, isOwn: false, isWild: false };
      cell = { path, stored: new Addresses(), loaded: new Addresses(), ...flags };
      object.cells.set(key, cell);
      for (const other of cellsLike(object, path)) {
        this.flow(cell.stored, other.loaded);
        this.flow(other.stored, cell.loaded);
      }
      for (const watcher of object.watchers) watcher(cell);
    }
    if (isCast) (cell.views ??= new Set()).add(view);
    else cell.isOwn = true;
    return cell;
  }

  store(at: Spot, value: Addresses, isFresh = false): void {
    const cell = this.cellAt(at);
    cell.isSet = true;
    if (!isFresh) cell.isShared = true;
    this.flow(value, cell.stored);
  }

  /** Copies a record, member by member. */
  copy(from: Address, to: Address): void {
    joinKin(from.object, to.object);
    const isPlain = [from, to].every(({ isVague, isCast }) => !isVague && !isCast);
    if (!isPlain) return this.store(to, this.cellAt(from).loaded);
    const copyCell = ({ path, stored }: Cell): void => {
      const isBelow = from.path.every((name, at) => path[at] === name);
      const longer = [...to.path, ...path.slice(from.path.length)].slice(0, MAX_PATH);
      if (isBelow || mayBeSamePath(path, from.path))
        this.store({ object: to.object, path: isBelow ? longer : to.path }, stored);
    };
    if (++this.work > MAX_WORK) throw new TooMuchWork();
    from.object.watchers.push(copyCell);
    [...from.object.cells.values()].forEach(copyCell);
  }

  /** The object may have been built in those. What code out of view builds, it may keep the address of. */
  elide(object: HeapObject, places: Addresses): void {
    if (!object.isOutside) object.isElided = true;
    this.whenExposed(object, () => this.flow(places, this.escaping));
  }

  /** The pointers there escape, and it may get any that has. */
  private expose(address: Spot): void {
    this.flow(this.cellAt(address).loaded, this.escaping);
    this.store(address, this.anywhere);
  }

  private lend(address: Address): void {
    const { object, path, isVague, isCast, view } = address;
    if (path.length === 0 || isVague || (isCast && !view)) return this.escape(object);
    object.hasEscaped = true;
    this.expose(address);
    // Code that is given a lone pointer may take it for the first of several.
    if (address.position === 'member')
      this.watch(this.cellAt(address).stored, (held) => held !== this.outside && this.escape(object));
  }

  private escape(object: HeapObject): void {
    if (object.isExposed) return;
    object.hasEscaped = object.isExposed = true;
    this.expose({ object, path: [] });
    object.onExposure?.forEach((follow) => follow());
  }

  whenExposed(object: HeapObject, follow: () => void): void {
    if (object.isExposed) follow();
    else (object.onExposure ??= []).push(follow);
  }

  /** Passes addresses on until no set grows. */
  propagate(): void {
    for (let next = this.pending.pop(); next; next = this.pending.pop())
      for (const watcher of next[0].watchers) watcher(next[1]);
  }

  /** Gives up on the cells that the program uses in a way which these rules do not explain. False if nothing follows. */
  distrust(): boolean {
    for (const object of this.objects) for (const cell of object.cells.values()) this.distrustCell(object, cell);
    for (const { isElided, isExposed, kin } of this.objects)
      if (isElided && isExposed) kin?.forEach((each) => this.escape(each));
    for (const value of this.kept) this.distrustElided(value);
    return this.pending.length > 0;
  }

  /** A pointer into a local that outlives it may lead into any object that was initialised from it. */
  private distrustElided(value: Addresses): void {
    for (const { object, isMovable } of value.all) {
      if (!object.isElided || isMovable) continue;
      for (const each of object.kin ?? [object]) this.escape(each);
      if (!value.all.has(this.outside)) this.add(value, this.outside);
    }
  }

  private distrustCell(object: HeapObject, cell: Cell): void {
    const { path, isOwn, views = [] } = cell;
    const alike = cellsLike(object, path);
    if (cell.holdsBytes && alike.some(({ isSet, isLoaded }) => isSet || isLoaded)) this.expose({ object, path });
    if (cell.isWild || !(cell.isSet || cell.isLoaded)) return;
    // Code that also gets objects of the type that it expects is meant for those. Any other reads one record as another.
    const isMeant = ({ type = '', objects }: Partial<View> = {}): boolean =>
      [...(objects?.all ?? [])].some(
        ({ object: { types } }) => types.get(type) || (types.size === 1 && types.has(type)),
      );
    if (isOwn || path.length === 0) {
      // Nothing in view sets it, so something else may: a library, or a declaration.
      if (!alike.some(({ isSet }) => isSet)) this.store({ object, path }, this.anywhere);
    } else if (![...views].every(isMeant)) {
      cell.isWild = true;
      const whole = this.cellAt({ object, path: [] });
      whole.isLoaded ||= cell.isLoaded;
      this.flow(whole.loaded, cell.loaded);
      this.flow(cell.stored, whole.stored);
    }
  }
}

function joinKin(first: HeapObject, second: HeapObject): void {
  const [larger, smaller] = [first, second].map((each) => (each.kin ??= [each])).sort((a, b) => b.length - a.length);
  if (larger === smaller) return;
  for (const each of smaller) {
    each.kin = larger;
    larger.push(each);
  }
}

export const hasEscapedKin = (object: HeapObject): boolean => (object.kin ?? [object]).some((each) => each.hasEscaped);

/** The cells whose contents a load at the path may give. */
export function cellsLike({ cells }: HeapObject, path: readonly string[]): Cell[] {
  const isAny = cells.get(path.join(''))?.isWild;
  return [...cells.values()].filter((cell) => isAny || cell.isWild || mayBeSamePath(cell.path, path));
}

export const addressKey = ({ path, position, isVague, isCast, isMovable }: Address): string =>
  `${path.join('')} ${position} ${+isVague}${+isCast}${+isMovable}`;

function stepped(address: Address, step: Step, view: View | undefined): Address {
  const { path, position, isVague, isCast } = address;
  if (step === 'movable') return changed(address, { isMovable: true });
  if (step === 'enter') return position === 'member' ? changed(address, { position: 'first' }) : address;
  // Past a lone member, or by another type's size, lies any other part of the object.
  if (step === 'shift' && (position === 'member' || (isCast && path.length > 0 && !address.view)))
    return changed(address, { path: [], position: 'further', isVague: true });
  if (step === 'shift') return changed(address, { position: 'further' });
  return isVague || step === 'union' || path.length === MAX_PATH
    ? changed(address, { position: 'member', isVague: true })
    : changed(address, { path: [...path, step], position: 'member', view: isCast ? view : undefined });
}

/** Equal addresses are one object. Its members are spelt out, so that all have one layout. */
function changed(
  { object, path, position, isVague, isCast, view, isMovable }: Address,
  changes: Partial<Address>,
): Address {
  const copy = { object, path, position, isVague, isCast, view, isMovable, next: undefined };
  const address = Object.assign(copy, changes);
  const key = `${addressKey(address)} ${address.view?.id}`;
  return object.addresses.get(key) ?? object.addresses.set(key, address).get(key)!;
}
