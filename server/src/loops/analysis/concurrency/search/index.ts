// Goes through the pairs of accesses that could race, and keeps the best finding for each cause.
import type { Clauses } from '../../../../protocol/loops';
import { FALSE } from '../../../math/formula';
import type { Doubt, Proviso } from '../../../report/races';
import { alias, inSameObject, mayOverlap, type Viewpoint } from '../../alias';
import type { CallFacts } from '../../call-sites';
import { accessesTo } from '../../dependences/coverage';
import { type Overlap, overlapOf } from '../../dependences/overlap';
import { ENDLESS } from '../../model/endless';
import { indicesOf, objectLength, objectName, prefixOf, shapeKey, startsWith } from '../../model/locations';
import type { Access } from '../../model/routine-model';
import type { StatedFacts } from '../../stated-facts';
import { clausesNamed } from '../directives';
import type { DataRace } from '../findings';
import { partingsOf } from '../parallel';
import { notExcluded } from '../parallel/exclusion';
import { both, type Concurrency, type Parting, type Position } from '../parallel/parting';
import { type Construct, constructsAround, contains, sharersOf } from '../run/constructs';
import { type Outcome, testForRace } from './certainty';
import { inCircumstances, waitByHand } from './circumstances';
import { isGangsScalar, isShared } from './shared';
import { isMoving, isPlainlyApart, sliceKey } from './slices';
import { type Stretch, stretchesByObject } from './stretches';
import { UntracedPointers } from './untraced';

const MAX_RACES = 24;
/** For one object under one outermost construct, in pairs of accesses. */
const MAX_WORK = 200_000;
const WORK_OF_PARTING = 10;
const TOO_MUCH_WORK: Doubt = { kind: 'too-much-work' };

/** The findings that are reported together: those of one loop, or those of a construct that belong to no loop. */
export interface Tally {
  races: Map<string, DataRace>;
  doubt?: Doubt;
}

export class RaceSearch {
  /** By the directive's first leaf. */
  readonly tallies = new Map<Construct, Tally>();
  private readonly partings = new Map<Position, Map<Position, Parting[]>>();
  private readonly slices = new Map<Construct, Map<Stretch, string | undefined>>();
  private readonly rows = new Map<string, 'filled' | 'computed' | undefined>();
  private readonly serial = new Map<Construct, Clauses | undefined>();
  private readonly givenUp = new Set<Construct>();
  private readonly view: Viewpoint;
  private readonly untraced: UntracedPointers;

  constructor(
    private readonly context: Concurrency,
    private readonly facts: StatedFacts,
    private readonly calls: CallFacts,
    /** What would make the construct's loop parallel if it had no directive. */
    private readonly serialClauses: (construct: Construct) => Clauses | undefined,
  ) {
    this.untraced = new UntracedPointers(context.model);
    this.view = { semantics: context.model.semantics, depth: ENDLESS, horizon: ENDLESS };
  }

  *run(): Generator<void> {
    const objects = stretchesByObject(this.context, this.untraced);
    const untraced = objects.filter(([{ accesses }]) => this.untraced.has(accesses[0]));
    for (const stretches of objects) {
      if (!stretches.some(({ writes }) => writes.length > 0)) continue;
      this.compare(stretches, stretches);
      for (const others of untraced.includes(stretches) ? objects : untraced)
        if (others !== stretches && this.mayBeUntracedAlias(stretches, others)) this.compare(stretches, others);
      yield;
    }
  }

  tallyOf(construct: Construct): Tally {
    let first = construct;
    while (first.parent?.directive === first.directive) first = first.parent;
    return this.tallies.get(first) ?? this.tallies.set(first, { races: new Map() }).get(first)!;
  }

  private mayBeUntracedAlias(written: Stretch[], others: Stretch[]): boolean {
    const [write, other] = [written.find(({ writes }) => writes.length > 0)!.writes[0], others[0].accesses[0]];
    const mayReach = this.untraced.mayReach(write, other) || this.untraced.mayReach(other, write);
    return mayReach && mayOverlap(alias(write, other, this.view));
  }

  private compare(written: Stretch[], others: Stretch[]): void {
    let [outermost, work] = [undefined as Construct | undefined, 0];
    for (const one of written.filter(({ writes }) => writes.length > 0)) {
      const around = constructsAround(one.position).at(-1)!;
      if (around !== outermost) [outermost, work] = [around, 0];
      for (const other of others) {
        const isInside = contains(around, other.position.time);
        if (isInside && this.givenUp.has(around)) continue;
        const isDone = written === others && other.position.time < one.position.time;
        work += this.compareStretches(one, other, isDone);
        if (isInside && work > MAX_WORK) this.giveUp(around);
      }
    }
  }

  /** Gives the work that it took. `isDone`: the other's writes have been compared with these already. */
  private compareStretches(one: Stretch, other: Stretch, isDone: boolean): number {
    // Reads first: a write and a read show best what goes wrong.
    const rivals = isDone ? other.reads : other.reads.concat(other.writes);
    if (rivals.length === 0) return 0;
    const [all, allBack] = [
      this.partingsBetween(one.position, other.position),
      this.partingsBetween(other.position, one.position),
    ];
    const matters = (parting: Parting): boolean => !this.keepToOwnSlices(parting, one, other);
    const [forwards, backwards] = [all.filter(matters), allBack.filter(matters)];
    const pairs = forwards.length + backwards.length > 0 ? one.writes.length * rivals.length : 0;
    if (pairs > MAX_WORK)
      for (const parting of [...forwards, ...backwards])
        this.ownerOf(parting, one.writes[0], rivals[0]).doubt ??= TOO_MUCH_WORK;
    for (const write of pairs > 0 && pairs <= MAX_WORK ? one.writes : []) {
      for (const rival of rivals) {
        for (const parting of forwards) this.test(parting, write, rival);
        if (one !== other || !rival.isWrite) for (const parting of backwards) this.test(parting, rival, write);
      }
    }
    return pairs + WORK_OF_PARTING * (all.length + allBack.length);
  }

  private giveUp(outermost: Construct): void {
    this.givenUp.add(outermost);
    const { constructs } = this.context.trace;
    const inside = constructs.filter((each) => each === outermost || contains(outermost, each.start));
    for (const construct of inside) this.tallyOf(construct).doubt ??= TOO_MUCH_WORK;
  }

  private keepToOwnSlices({ pair, cause }: Parting, one: Stretch, other: Stretch): boolean {
    if (cause.kind !== 'iterations') return false;
    const known = this.slices.get(cause.work) ?? this.slices.set(cause.work, new Map()).get(cause.work)!;
    const keyOf = (stretch: Stretch): string | undefined => {
      if (!known.has(stretch)) {
        const keys = new Set(stretch.accesses.map((access) => sliceKey(pair, cause.work, access)));
        known.set(stretch, keys.size === 1 ? [...keys][0] : undefined);
      }
      return known.get(stretch);
    };
    return keyOf(one) !== undefined && keyOf(one) === keyOf(other) && !this.suspectRows(one.writes[0]);
  }

  private partingsBetween(first: Position, second: Position): Parting[] {
    const known = this.partings.get(first) ?? this.partings.set(first, new Map()).get(first)!;
    if (!known.has(second)) {
      const partings = partingsOf(this.context, first, second);
      known.set(
        second,
        partings.filter((parting) => !this.isCalleesOwn(parting, first.time, second.time)),
      );
    }
    return known.get(second)!;
  }

  /** A routine with directives is judged by itself, where its races can be shown on its own lines. */
  private isCalleesOwn({ pair: { fork }, cause }: Parting, first: number, second: number): boolean {
    const isSealed = this.context.trace.sealedCalls.some(
      (call) => call.team === fork && (contains(call, first) || contains(call, second)),
    );
    if (isSealed) return true;
    const owner =
      cause.kind === 'task'
        ? cause.task
        : cause.kind !== 'same-phase'
          ? cause.work
          : (cause.first ?? cause.second ?? fork);
    if (!fork.inCallee && !owner.inCallee) return false;
    if (fork.inCallee && cause.kind !== 'task') return true;
    const own = this.context.trace.constructs.filter(({ calledAt }) => calledAt === owner.calledAt);
    const call = { start: owner.calledAt, end: Math.max(...own.map(({ end }) => end)) };
    const round = cause.kind === 'iterations' ? undefined : cause.round;
    return contains(call, first) && contains(call, second) && (!round || round.start > call.start);
  }

  /** The outermost loop, of those that the two part at or in, that holds an access; or else the construct where they part. */
  private ownerOf({ pair: { fork }, cause }: Parting, source: Access, sink: Access): Tally {
    const isOwnLoop = (each: Construct): boolean =>
      each.loops.length > 0 && !each.inCallee && !each.loops[0].node.hidden;
    const loopsAround = (access: Access): Construct[] => {
      const around = constructsAround(access).filter(isOwnLoop);
      return [
        ...around.filter(({ start }) => start >= fork.start).reverse(),
        ...around.filter(({ start }) => start < fork.start),
      ];
    };
    const reducing = (): Construct | undefined =>
      this.context.trace.constructs.find(
        (each) =>
          isOwnLoop(each) &&
          sharersOf(each) === fork &&
          clausesNamed(each, 'reduction').some(({ bases }) => bases.includes(sink.location.base)),
      );
    const [loop] =
      cause.kind === 'iterations' && isOwnLoop(cause.work)
        ? [cause.work]
        : (source.time > sink.time ? [source, sink] : [sink, source]).flatMap(loopsAround);
    const copying = (): Construct | undefined => {
      const clauses = [sink, source].flatMap((access) => this.context.trace.byClause.get(access)?.clause ?? []);
      return this.context.trace.constructs.find(
        (each) => isOwnLoop(each) && clauses.some((clause) => each.directive.clauses.includes(clause)),
      );
    };
    return this.tallyOf(
      loop ?? copying() ?? reducing() ?? constructsAround({ region: fork }).find(({ inCallee }) => !inCallee) ?? fork,
    );
  }

  /** For a pair of which at most one access, `shared`, is to shared memory. */
  private doubtIfUnshared(parting: Parting, source: Access, sink: Access, shared?: Access): Doubt | undefined {
    if (!shared)
      return isGangsScalar(parting, source) ? { kind: 'gang-scalar', name: objectName(source.location) } : undefined;
    // One thread's copy is reached by its name too, but only by that thread.
    if (source.location.base.variable?.threadPrivate && inSameObject(source.location, sink.location))
      return { kind: 'untraced-pointer', name: objectName(source.location) };
    const own = shared === source ? sink : source;
    return this.untraced.mayReachAnothers(shared, own)
      ? { kind: 'untraced-pointer', name: objectName(own.location) }
      : undefined;
  }

  private serialClausesOf(fork: Construct): Clauses | undefined {
    if (!this.serial.has(fork)) this.serial.set(fork, this.serialClauses(fork));
    return this.serial.get(fork);
  }

  private test(parting: Parting, source: Access, sink: Access): void {
    const { pair } = parting;
    const serial = this.serialClausesOf(pair.fork);
    const shared = [source, sink].filter((access) => isShared(this.context, parting, access, serial));
    if (shared.length < 2) {
      const doubt = this.doubtIfUnshared(parting, source, sink, shared[0]);
      if (doubt) this.ownerOf(parting, source, sink).doubt ??= doubt;
      return;
    }
    const write = source.isWrite ? source : sink;
    // A task and the variable that it shares are in one call, so the callee shows that race itself.
    if (pair.fork.inCallee && parting.cause.kind === 'task' && write.location.base.variable?.storage === 'local')
      if (write.location.base.madeAt >= pair.fork.calledAt) return;
    const name = objectName(write.location);
    const isSame = inSameObject(source.location, sink.location);
    const moves = isMoving(pair, source.location) || isMoving(pair, sink.location);
    const from = moves ? objectLength(write.location) : 0;
    const overlap = isSame ? overlapOf(pair, source, sink, from, from) : { subscripts: [], isExact: false };
    if (!overlap || (!moves && isPlainlyApart(parting, overlap) && !this.suspectRows(write))) return;
    const unordered = both(parting, notExcluded(this.context, parting, source, sink));
    if (unordered.may === FALSE) return;

    const tally = this.ownerOf(parting, source, sink);
    // A scalar has one cure, however many statements set it, and so has a missing barrier after a loop.
    const { cause } = parting;
    const earlierLoop =
      cause.kind === 'same-phase' && cause.first?.loops.length ? `after ${cause.first.start}` : undefined;
    let key = `${name} ${write.location.path.length > 0 ? (earlierLoop ?? write.span.start) : ''}`;
    const known = tally.races.get(key);
    if ((known && !known.proviso) || tally.races.size >= MAX_RACES) return;
    // What can give no more than has been said is not worth the solver's time.
    const isMarked = tally.races.has(`handshake ${pair.fork.start}`);
    const wait = tally.doubt || isMarked ? waitByHand(this.context, parting, source, sink) : undefined;
    if ((wait && (isMarked || !wait.flag)) || (tally.doubt && unordered.sure === FALSE)) return;
    if (pair.isExhausted) return void (tally.doubt ??= TOO_MUCH_WORK);
    const decide = (compared: Overlap): Outcome =>
      testForRace(this.context, this.facts, {
        pair,
        source,
        sink,
        overlap: compared,
        unordered,
        sameCounts: parting.sameCounts,
      });
    let outcome = decide(moves ? { subscripts: [], isExact: false } : overlap);
    if (outcome.result !== 'never' && (moves || !isSame))
      outcome = { result: 'doubt', doubt: { kind: moves ? 'moving-pointer' : 'untraced-pointer', name } };
    if (outcome.result === 'never' && isSame && this.suspectRows(write)) {
      const length = objectLength(write.location);
      const withinRows = overlapOf(pair, source, sink, length, length);
      if (withinRows && decide(withinRows).result !== 'never')
        outcome =
          this.suspectRows(write) === 'filled'
            ? { result: 'race', proviso: { kind: 'same-rows', name } }
            : { result: 'doubt', doubt: { kind: 'computed-rows', name } };
    }
    if (outcome.result === 'race')
      outcome = inCircumstances(this.context, this.calls, { parting, source, sink, serial }, outcome);
    if (outcome.result === 'doubt') tally.doubt ??= outcome.doubt;
    if (outcome.result !== 'race') return;
    const { example, proviso } = outcome;
    if (proviso?.kind === 'handshake') {
      key = `handshake ${pair.fork.start}`;
      if ([...this.tallies.values()].some(({ races }) => races.has(key)))
        return void (tally.doubt ??= { kind: 'handshake', name });
    }
    if (proviso && [...tally.races.values()].some((other) => isSaidBy(other, proviso, name))) return;
    if (!proviso || !known) tally.races.set(key, { source, sink, parting, example, proviso });
  }

  /**
   * For an access through a table of pointers that this routine has built, and whose rows may overlap: whether it
   * `filled` the table with copies of one pointer, or `computed` each.
   */
  private suspectRows(write: Access): 'filled' | 'computed' | undefined {
    const { location } = write;
    if (objectLength(location) === 0 || !mayOverlap(alias(write, write, this.view))) return undefined;
    const row = prefixOf(location, objectLength(location) - 1);
    const key = shapeKey(row);
    if (!this.rows.has(key)) {
      const stores = accessesTo(this.context.model.trace, location.base).filter(
        (store) => store.isWrite && startsWith(row, store.location),
      );
      const isFill = (store: Access): boolean =>
        store.sections.length > 0 || store.location.path.length < row.path.length;
      const isTable =
        indicesOf(row).length > (location.base.kind === 'target' ? 1 : 0) || row.path.at(-1)?.kind === 'index';
      this.rows.set(key, stores.length === 0 || !isTable ? undefined : stores.every(isFill) ? 'filled' : 'computed');
    }
    return this.rows.get(key);
  }
}

/** A fact that is missing needs one mark. So does an array that may race, unless there is another fact to state about it. */
function isSaidBy({ source, sink, proviso: said }: DataRace, proviso: Proviso, name: string): boolean {
  if (proviso.kind === 'conditions' && said?.kind === 'conditions')
    return JSON.stringify(said) === JSON.stringify(proviso);
  const isSameObject = objectName((source.isWrite ? source : sink).location) === name;
  return isSameObject && proviso.kind !== 'called-by-team' && proviso.kind !== 'conditions';
}
