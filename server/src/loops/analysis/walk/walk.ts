import type { Call, Loop, Routine, Semantics, Span, Type, Variable } from '../../ir';
import { atLeast, type Formula, TRUE } from '../../math/formula';
import { Polynomial } from '../../math/polynomial';
import { isExposed, scalarOf } from '../alias';
import { Arithmetic } from '../model/arithmetic';
import { ENDLESS } from '../model/endless';
import { ALWAYS, type Guard } from '../model/guards';
import {
  type Alternative,
  type Base,
  followCount,
  isPointer,
  type Location,
  locationIn,
  marked,
  ownersOf,
  type Pointer,
  type Value,
} from '../model/locations';
import type { CallSite, Event, LoopInstance, RegionInstance, Trace } from '../model/routine-model';
import { type Grain, MAX_BREADTH, type Summary } from '../model/summary';
import { type Origin, Symbols } from '../model/symbols';
import type { SizeLimit } from './calls';
import { isIndirect, Memory, type Store, storeTo } from './memory';
import { outlineOf } from './outline';
import type { Threading } from './regions';
import { Scalars } from './scalars';
import { Lessons } from './lessons';
import { StandIns } from './stand-ins';
import type { Stencil } from './stencil';

export interface State {
  guard: Guard;
  /** A scalar that is absent has what memory last held. */
  values: Scalars;
  /** False after a jump, until a label that something jumps to. */
  live: boolean;
  locks?: readonly Alternative[];
}

/** A path that has jumped and waits for its label. `frame` is null for one that leaves the program. */
export interface Jump {
  frame: Frame | null;
  label: string;
  state: State;
  span: Span;
}

/** A routine that the walk is in: the one analysed, or a callee. */
export interface Frame {
  routine: Routine;
  caller?: Frame;
  /** The call in the analysed routine that led here. */
  site?: { span: Span; name: string };
  lessons: Lessons;
  depth: number;
  startedAt: number;
  locals: Map<string, Base>;
  references: Map<string, Location>;
  result?: Base;
  /** See `Access.isRough`, for the region of a summary that is being applied. */
  isRough: boolean;
  /** The innermost of its loops that the walk is in. */
  loopNode?: Loop;
}

/** What the walk needs to know of the rest of the program. */
export interface Environment {
  semantics: Semantics;
  /** The callee, or why it is not to be run. */
  definitionOf(id: string, from: Routine, limit: SizeLimit): Routine | string | undefined;
  summaryOf(id: string, from: Routine, grain: Grain): Summary | string | undefined;
  /** If a comment says that the function changes nothing else: the positions of the arguments that it writes. */
  statedWrites(name: string): readonly number[] | undefined;
  /** Whether some function in view points this global at an object that it did not just allocate. */
  isRetargeted(variable: Variable): boolean;
  textOf(span: Span): string;
}

export interface Manner {
  threading?: Threading;
  /** It is to find what a call of the routine does, so its own calls matter outside loops too. */
  summarises?: Grain;
  /** See `LoopInstance.isSketched`. */
  maySketch?: boolean;
}

/** A unit of work takes some ten microseconds. Every limit grows with the size of the routine. */
const BUDGET = 1_000_000;
const BUDGET_PER_NODE = 60;
/** The shares of the budget after which no more calls are followed: in all, and in one loop nest that runs in order. */
const SHARE_FOR_CALLS = 0.5;
const SHARE_FOR_NEST = 0.1;

export class OutOfBudget extends Error {}

export const newTrace = (): Trace => ({
  accesses: [],
  obstacles: [],
  unseenReads: [],
  regions: [],
  pointerLoads: [],
  trustedCalls: [],
  guesses: [],
  assertions: [],
  lacksDetail: false,
});

/** A symbolic run through one routine: all paths at once, each loop as one general iteration. */
export class Walk {
  readonly threading: Manner['threading'];
  readonly summarises: Manner['summarises'];
  readonly maySketch: boolean;
  /** Each statement shows all its own reads, as one that is to be moved or drawn must. */
  readonly showsRereads: boolean;
  readonly symbols = new Symbols();
  readonly arithmetic = new Arithmetic(this.symbols, () => this.state.guard);
  readonly memory: Memory;
  readonly loops: LoopInstance[] = [];
  readonly calls: CallSite[] = [];
  readonly statics = new Map<string, Base>();
  /** The variables in COMMON of all the routines that the walk may enter. None overlaps another. */
  readonly blockParts: Map<string, Variable>;
  readonly targets = new Map<string, Base>();
  /** The `restrict` pointers that have been pointed at a named object. */
  readonly retargeted = new Set<Base>();
  trace = newTrace();
  state: State = { guard: ALWAYS, values: new Scalars(), live: true, locks: undefined };
  jumps: Jump[] = [];
  frame: Frame;
  loop: LoopInstance | null = null;
  /** The guard of the innermost iteration, also on a trial run. */
  iteration = ALWAYS;
  region: RegionInstance | null = null;
  depth = 0;
  /** False on the trial runs that find out what a loop changes. */
  recording = true;
  /** The scalars assigned since the innermost loop began. */
  written = new Set<Base>();
  clock = 1;
  escapes: Base[] = [];
  firstReentry = ENDLESS;
  threadNumber?: Polynomial = undefined;
  threadCount?: Polynomial = undefined;
  /** The scalars whose first value is a pointer that has escaped. */
  readonly escapedValues = new Set<Base>();
  /** During a statement that changes nothing before its end: what it has read, which it need not read again. */
  stencil?: Stencil = undefined;
  /** The last call whose value was not used. */
  discarded?: Call = undefined;
  /** It has met an atomic object or the OpenMP library. */
  usesRuntime = false;
  meetsRecursion = false;
  appliesSummaries = false;
  /** Counts the uses of hidden state, such as the output stream. */
  effects = 0;
  readonly standIns = new StandIns();
  /** Counts what a loop's body may do besides storing: run a directive, take a lock, or lose sight of a nest's own object. */
  upheavals = 0;
  /** How often it has met something that it cannot see through. */
  obstructions = 0;
  workBeforeNest = 0;
  /** The `breadth` of each summary that it has asked for, by the callee's id. */
  readonly breadths = new Map<string, number>();
  private readonly budget: number;
  private spent = 0;
  private baseCount = 0;
  private readonly escaping = new Set<Base>();

  constructor(
    readonly root: Routine,
    readonly environment: Environment,
    { threading, summarises, maySketch = false }: Manner,
  ) {
    this.threading = threading;
    this.summarises = summarises;
    this.maySketch = maySketch;
    this.showsRereads = !threading && !summarises && !maySketch;
    this.memory = new Memory(this.symbols, environment.semantics, !summarises);
    this.budget = BUDGET + BUDGET_PER_NODE * outlineOf(root).size;
    this.blockParts = new Map([...outlineOf(root).statics].filter(([, { blockPart }]) => blockPart));
    this.frame = {
      routine: root,
      caller: undefined,
      site: undefined,
      lessons: new Lessons(),
      depth: 0,
      startedAt: 0,
      locals: new Map(),
      references: new Map(),
      result: undefined,
      isRough: false,
      loopNode: undefined,
    };
  }

  /** Counts expressions evaluated, values copied, symbols made and stores compared. Memory grows no faster than this. */
  get work(): number {
    return this.spent + 2 * this.symbols.count + (this.memory.work >> 2);
  }

  get breadth(): number {
    return [...this.breadths.values()].reduce((sum, each) => Math.min(MAX_BREADTH, sum + each), 1);
  }

  get isShortOfBudget(): boolean {
    const inNest = this.depth === 0 || this.threading ? 0 : this.work - this.workBeforeNest;
    return this.work > SHARE_FOR_CALLS * this.budget || inNest > SHARE_FOR_NEST * this.budget;
  }

  spend(work: number): void {
    this.spent += work;
    if (this.work > this.budget) throw new OutOfBudget();
  }

  newBase(kind: Base['kind'], name: string, details?: Partial<Base>): Base {
    // Every member is there from the start, so that all bases have one layout.
    const base: Base = {
      id: this.baseCount++,
      kind,
      name,
      owner: this.frame.routine,
      depth: this.depth,
      madeAt: this.clock++,
      escapedAt: ENDLESS,
      variable: undefined,
      scopeEnd: undefined,
      pointer: undefined,
      parameter: undefined,
      castOf: undefined,
      castFrom: undefined,
      madeBy: undefined,
      heldIn: undefined,
      holdsItself: undefined,
      hasFreshRows: undefined,
      rowsSharedAt: undefined,
      effect: undefined,
      shape: undefined,
    };
    return Object.assign(base, details);
  }

  baseOf(variable: Variable): Base {
    const isStatic = variable.storage === 'static';
    const known = isStatic ? this.statics : this.frame.locals;
    let base = known.get(variable.id);
    if (!base) {
      const depth = isStatic ? 0 : this.frame.depth;
      const madeAt = isStatic ? 0 : this.frame.startedAt;
      known.set(variable.id, (base = this.newBase('variable', variable.name, { variable, depth, madeAt })));
    }
    return base;
  }

  locate(variable: Variable, namedWith?: Variable): Location {
    const bound = this.threading?.copyOf(this, variable, namedWith) ?? this.frame.references.get(variable.id);
    if (bound) return bound;
    const location = locationIn(this.baseOf(variable));
    if (!this.frame.caller || variable.threadPrivate) location.namedAt = this.clock;
    return location;
  }

  event(span: Span): Event {
    const { site } = this.frame;
    const { loop, region } = this;
    return { time: this.clock++, guard: this.state.guard, loop, region, span: site?.span ?? span, callee: site?.name };
  }

  /** A new symbol for a value that may be another in each iteration around this point. */
  anyValue(origin: Origin, type: Type, name?: string, threaded = this.region !== null): Polynomial {
    return this.symbols.plain(type.kind === 'real' ? 'data' : origin, type, name, this.depth, threaded);
  }

  /** Notes that the value's symbols may be new each time. */
  markUnique(value: Polynomial): Polynomial {
    for (const unknown of value.unknowns()) this.symbols.info(unknown).mayBeUnique = true;
    return value;
  }

  /** Threads that share a variable see the same value in it. */
  anyValueOf(base: Base, origin: Origin = 'lost'): Polynomial {
    let isPrivate = base.variable!.threadPrivate ?? false;
    for (let { region } = this; region; region = region.parent) {
      isPrivate ||=
        base.madeAt > region.start ||
        region.clauses.some(({ clause, bases }) => clause.name.endsWith('private') && bases.includes(base));
    }
    const value = this.anyValue(origin, base.variable!.type, base.name, isPrivate);
    if (base.variable!.type.kind === 'pointer') this.symbols.infoOf(value)!.heldIn = locationIn(base);
    return value;
  }

  anyCondition(): Formula {
    return atLeast(this.symbols.fresh('data', { depth: this.depth }), 1n);
  }

  valueOf(base: Base, state = this.state): Value {
    let value = state.values.get(base);
    if (!value) {
      value = this.memory.load(scalarOf(base), state.guard, base.name, this.depth);
      state.values.set(base, value);
    }
    return value;
  }

  noteUse(value: Value): void {
    const info = isPointer(value) ? undefined : this.symbols.infoOf(value);
    if (info) info.isUsed = true;
  }

  setValue(base: Base, value: Value): void {
    // A copy that outlives a `restrict` pointer's block does not keep its promise.
    if (isPointer(value) && value.some(({ location }) => (location.restrict?.madeAt ?? 0) > base.madeAt)) {
      this.escape(value);
      value = value.map(({ when, location }) => ({ when, location: marked(location, { restrict: undefined }) }));
    }
    this.state.values.set(base, value);
    this.written.add(base);
    if (base.variable!.restrict && isPointer(value) && value.some(({ location }) => location.base.kind === 'variable'))
      this.retargeted.add(base);
    if (!isExposed(base)) return;
    this.escape(value);
    this.memory.add(storeTo(locationIn(base), base.variable!.type, false), this.depth);
  }

  /** Gives a scalar a value of which nothing is known. */
  forget(base: Base, origin: Origin = 'lost'): void {
    const old = this.state.values.get(base);
    if (old) this.escape(old);
    this.setValue(base, this.anyValueOf(base, origin));
  }

  /** Notes that a pointer is no longer followed, so that untraced pointers may now reach its target. */
  escape(value: Value): void {
    if (isPointer(value)) {
      for (const { location } of value) {
        const follows = followCount(location);
        if (follows === 0 || location.restrict) this.escapeBase(location.base);
        if (follows > 0) this.shareRows(location.base, follows - 1);
      }
      return;
    }
    const info = this.symbols.infoOf(value);
    const from = info?.loadedFrom?.location;
    if (!from || info.integral || info.origin === 'data') return;
    if (from.path.length > 0) this.shareRows(from.base, followCount(from));
    else if (from.base.madeAt === 0) this.escapedValues.add(from.base);
  }

  private noteLoss({ kind, depth }: Base): void {
    if (kind !== 'target' && depth > 0 && depth < this.depth) this.upheavals++;
  }

  private escapeBase(base: Base): void {
    this.noteLoss(base);
    if (base.escapedAt === ENDLESS) {
      base.escapedAt = this.clock++;
      this.escapes.push(base);
    }
    // It may have first escaped on a path where it held something else.
    const held = this.state.values.get(base);
    if (!held || this.escaping.has(base)) return;
    this.escaping.add(base);
    this.escape(held);
    this.escaping.delete(base);
  }

  /** Notes that the pointers which lie `level` pointers away from the object are no longer the only way to their targets. */
  shareRows(base: Base, level: number): void {
    this.noteLoss(base);
    if (base.rowsSharedAt?.[level] !== undefined) return;
    (base.rowsSharedAt ??= [])[level] = this.clock++;
    if (base.hasFreshRows) this.escapes.push(base);
  }

  /** The movable elements of any exposed object may have changed owner, so the pointers into them are no longer followed. */
  loseMovable(): void {
    this.upheavals++;
    this.memory.noteMove();
    const isLost = (value: Value): boolean => isPointer(value) && ownersOf(value).some((owner) => isExposed(owner));
    for (const base of this.state.values.keys((_, value) => isLost(value))) this.forget(base);
  }

  noteGuess(text: string): void {
    if (this.recording) this.trace.guesses.push({ time: this.clock++, text });
  }

  /** Adds stores to memory, and drops the scalars' values that they may change; gives those scalars. */
  store(stores: readonly Store[], atBoundary = false): Base[] {
    for (let at = 0; at < stores.length; at++) this.memory.add(stores[at], this.depth);
    const settled = atBoundary || this.depth === 0 ? this.memory.settle(this.depth) : [];
    if (stores.length + settled.length === 0) return [];
    const isInPlace = (store: Store): boolean => store.kind === 'store' && !this.state.values.has(store.location.base);
    if (!settled.some(isFar) && !stores.some(isFar) && stores.every(isInPlace)) return [];
    const farSettled = settled.filter(isFar);
    const far = stores.filter(isFar);
    const named = new Set<Base>();
    for (const store of stores)
      if (store.kind === 'store' && !isFar(store) && this.state.values.has(store.location.base))
        named.add(store.location.base);
    const isChanged = (base: Base, value: Value | undefined): boolean => {
      if (!value || !isExposed(base)) return false;
      if (named.has(base)) return true;
      // Code out of view either leaves a `restrict` pointer alone, or points it where nothing else reaches.
      if (base.variable!.restrict && isPointer(value)) return false;
      const scalar = scalarOf(base);
      return (
        farSettled.some((store) => this.memory.effectOn(scalar, store, this.depth) === 'possible') ||
        far.some((store) => this.memory.changesAtOnce(scalar, store, this.depth))
      );
    };
    const { values } = this.state;
    const dropped =
      far.length + farSettled.length > 0
        ? values.keys(isChanged)
        : [...named].filter((base) => isChanged(base, values.get(base)));
    for (const base of dropped) {
      this.escape(this.state.values.get(base)!);
      this.state.values.delete(base);
    }
    return dropped;
  }
}

/** A store that goes through no pointer changes only its own variable. */
export const isFar = (store: Store): boolean => store.kind !== 'store' || isIndirect(store.location);

export const only = (location: Location): Pointer => [{ when: TRUE, location }];

export function copyOf(state: State, guard = state.guard, live = state.live): State {
  return { guard, values: state.values.copy(), live, locks: state.locks };
}
