// Goes through the pairs of accesses that could race, and keeps the best finding for each cause.
import type { Clauses } from '../../../protocol/loops';
import { FALSE, polynomialsOf } from '../../math/formula';
import type { Doubt, Proviso } from '../../report/races';
import { alias, inSameObject, isOwned, mayOverlap, type Viewpoint } from '../alias';
import type { CallFacts } from '../call-sites';
import { accessesTo } from '../dependences/coverage';
import { type Overlap, overlapOf } from '../dependences/overlap';
import {
  indicesOf,
  type Location,
  locationKey,
  objectLength,
  objectName,
  shapeKey,
  startsWith,
} from '../model/locations';
import type { Access } from '../model/routine-model';
import type { StatedFacts } from '../stated-facts';
import { type Outcome, testForRace } from './certainty';
import { clausesNamed } from './directives';
import type { DataRace } from './findings';
import { handshakesIn, mayOrder } from './handshakes';
import { partingsOf } from './parallel';
import { notExcluded } from './parallel/exclusion';
import { dealtLoopsOf } from './parallel/iterations';
import type { ExecutionPair } from './parallel/pair';
import { both, type Concurrency, type Parting } from './parallel/parting';
import { workAt } from './parallel/teams';
import { type Construct, constructsAround, contains, sharersOf, teamOf } from './run/constructs';
import { isOwnObject } from './run/variation';

const MAX_RACES = 24;
/** For one object. */
const MAX_PAIRS = 200_000;

/** The findings that are reported together: those of one loop, or those of a construct that belong to no loop. */
export interface Tally {
  races: Map<string, DataRace>;
  doubt?: Doubt;
}

/** The accesses to one object in one stretch of the walk, in which no construct or loop starts or ends. */
interface Stretch {
  id: number;
  accesses: Access[];
  writes: Access[];
}

export class RaceSearch {
  /** By the directive's first leaf. */
  readonly tallies = new Map<Construct, Tally>();
  private readonly partings = new Map<string, Parting[]>();
  private readonly rows = new Map<string, 'filled' | 'computed' | undefined>();
  private readonly view: Viewpoint;

  constructor(
    private readonly context: Concurrency,
    private readonly facts: StatedFacts,
    private readonly calls: CallFacts,
    /** What would make the construct's loop parallel if it had no directive. */
    private readonly serialClauses: (construct: Construct) => Clauses | undefined,
  ) {
    this.view = { semantics: context.model.semantics, depth: Infinity, horizon: Infinity };
  }

  *run(): Generator<void> {
    const objects = this.objects();
    for (const stretches of objects) {
      if (!stretches.some(({ writes }) => writes.length > 0)) continue;
      this.compare(stretches, stretches);
      for (const others of objects)
        if (others !== stretches && this.mayBeUntracedAlias(stretches, others)) this.compare(stretches, others);
      yield;
    }
  }

  tallyOf(construct: Construct): Tally {
    let first = construct;
    while (first.parent?.directive === first.directive) first = first.parent;
    return this.tallies.get(first) ?? this.tallies.set(first, { races: new Map() }).get(first)!;
  }

  private objects(): Stretch[][] {
    const { model, trace } = this.context;
    const ends = [...trace.constructs, ...model.loops].flatMap(({ start, end }) => [start, end]);
    const cuts = [...ends, ...model.trace.obstacles.map(({ time }) => time)].sort((one, other) => one - other);
    const objects = new Map<string, Stretch[]>();
    const seen = new Map<string, Access>();
    let id = 0;
    for (const access of model.trace.accesses) {
      const { location, time, isWrite, region } = access;
      while (cuts[id] < time) id++;
      if (!region || location.synchronised === true || location.base.effect?.threadSafe) continue;
      // The same read again tells nothing new, unless the order of the text or a lock tells the two apart.
      const key = `${id} ${locationKey(location)} ${location.approximate}`;
      const twin = seen.get(key);
      const isRepeat =
        twin &&
        twin.isWrite === isWrite &&
        twin.location.synchronised === location.synchronised &&
        twin.guard === access.guard &&
        twin.locks.length + access.locks.length === 0;
      if (
        isRepeat &&
        twin.constraint === access.constraint &&
        !constructsAround(access).some(({ name }) => name === 'simd' || name === 'atomic')
      )
        continue;
      seen.set(key, access);
      const object = shapeKey(location, objectLength(location));
      const stretches = objects.get(object) ?? objects.set(object, []).get(object)!;
      if (stretches.at(-1)?.id !== id) stretches.push({ id, accesses: [], writes: [] });
      stretches.at(-1)!.accesses.push(access);
      if (isWrite) stretches.at(-1)!.writes.push(access);
    }
    return [...objects.values()];
  }

  /** A directive is its author's word that what the routine is given does not overlap. It says nothing of what it computes. */
  private mayBeUntracedAlias(written: Stretch[], others: Stretch[]): boolean {
    const [write, other] = [written.find(({ writes }) => writes.length > 0)!.writes[0], others[0].accesses[0]];
    const isUntraced = ({ location: { base } }: Access, { location: rival }: Access): boolean => {
      if (base.castFrom) return base.castFrom === rival.base || base.castFrom === rival.base.castFrom;
      const info = base.pointer && this.context.model.symbols.infoOf(base.pointer);
      return info?.origin === 'lost' && !info.loadedFrom && rival.path.length > 0;
    };
    return (isUntraced(write, other) || isUntraced(other, write)) && mayOverlap(alias(write, other, this.view));
  }

  private compare(written: Stretch[], others: Stretch[]): void {
    let pairs = 0;
    for (const one of written.filter(({ writes }) => writes.length > 0)) {
      for (const other of others) {
        // Reads first: a write and a read show best what goes wrong.
        const rivals = [
          ...other.accesses.filter(({ isWrite }) => !isWrite),
          ...(written === others && other.id < one.id ? [] : other.writes),
        ];
        const [forwards, backwards] =
          rivals.length > 0 ? [this.partingsBetween(one, other), this.partingsBetween(other, one)] : [[], []];
        for (const write of forwards.length + backwards.length > 0 ? one.writes : []) {
          for (const rival of rivals) {
            if (++pairs > MAX_PAIRS) {
              for (const parting of [...forwards, ...backwards])
                this.ownerOf(parting, write, rival).doubt ??= { kind: 'too-much-work' };
              break;
            }
            for (const parting of forwards) this.test(parting, write, rival);
            if (one !== other || !rival.isWrite) for (const parting of backwards) this.test(parting, rival, write);
          }
        }
      }
    }
  }

  private partingsBetween(first: Stretch, second: Stretch): Parting[] {
    const key = `${first.id} ${second.id}`;
    if (!this.partings.has(key)) {
      // What holds of one access in a stretch holds of all, but for the tests around each.
      const [one, other] = [first, second].map(({ id, accesses: [{ time, loop, region }] }) => {
        const guards = [loop?.bodyGuard, region!.guard].filter((guard) => guard !== undefined);
        const guard = guards.reduce((deepest, each) => (each.length > deepest.length ? each : deepest));
        return { time: id === first.id ? first.accesses[0].time : time, loop, region, guard };
      });
      this.partings.set(
        key,
        partingsOf(this.context, one, other).filter((parting) => !this.isCalleesOwn(parting, one.time, other.time)),
      );
    }
    return this.partings.get(key)!;
  }

  /** A routine with directives is judged by itself, where its races can be shown on its own lines. */
  private isCalleesOwn({ pair: { fork }, cause }: Parting, first: number, second: number): boolean {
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

  private test(parting: Parting, source: Access, sink: Access): void {
    const { pair } = parting;
    if (!this.isShared(parting, source) || !this.isShared(parting, sink)) return;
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
    if (pair.isExhausted) return void (tally.doubt ??= { kind: 'too-much-work' });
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
    if (outcome.result === 'race') outcome = this.inContext(parting, source, sink, outcome);
    if (outcome.result === 'doubt') tally.doubt ??= outcome.doubt;
    if (outcome.result !== 'race') return;
    const { example, proviso } = outcome;
    if (proviso?.kind === 'handshake') {
      key = `handshake ${pair.fork.start}`;
      if ([...this.tallies.values()].some(({ races }) => races.has(key)))
        return void (tally.doubt ??= { kind: 'handshake', name });
    }
    // One fact that is missing needs one mark for each array.
    if (proviso && [...tally.races.values()].some((other) => restsOnSameFact(other, proviso, name))) return;
    if (!proviso || !known) tally.races.set(key, { source, sink, parting, example, proviso });
  }

  /**
   * For an access through a table of pointers that this routine has built, and whose rows may overlap: whether it
   * `filled` the table with copies of one pointer, or `computed` each.
   */
  private suspectRows(write: Access): 'filled' | 'computed' | undefined {
    const { location } = write;
    if (objectLength(location) === 0 || !mayOverlap(alias(write, write, this.view))) return undefined;
    const row = { ...location, path: location.path.slice(0, objectLength(location) - 1) };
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

  private isShared({ pair, runners, cause }: Parting, access: Access): boolean {
    const { fork, depth } = pair;
    const { location, span } = access;
    const { base } = location;
    if (isOwnObject(location, fork) || (base.depth >= depth && isOwned(location, Infinity))) return false;
    // Each construct on the device has its own copies of the scalars.
    if (cause.kind === 'device' && location.path.length === 0) return false;
    const within = constructsAround(access).filter(({ start }) => start >= fork.start);
    if (within.some((construct) => this.isListedPart(construct, access))) return false;
    const { dialect, span: header } = fork.directive;
    if (dialect === 'openmp' && runners !== 'lanes') return true;
    // DO CONCURRENT evaluates its mask before the first iteration.
    if (dialect === 'do-concurrent' && !access.isWrite && header.start <= span.start && span.end <= header.end)
      return false;
    if (!this.isTemporary(fork, access)) return true;
    // DO CONCURRENT lets an iteration use what it has set itself, and OpenACC's compilers give it a copy of such a scalar.
    if (dialect === 'do-concurrent') return clausesNamed(fork, 'shared').some(({ bases }) => bases.includes(base));
    if (dialect === 'openacc') return location.path.length > 0;
    // Compilers give each lane a temporary of its own, if its author has made it private to the thread.
    return (
      dialect !== 'openmp' || !constructsAround(access).some(({ copies }) => copies.some((copy) => copy.base === base))
    );
  }

  private isTemporary(fork: Construct, { location }: Access): boolean {
    const serial = this.serialClauses(fork);
    return (
      serial !== undefined &&
      [...serial.private, ...serial.lastprivate, ...serial.firstprivate].includes(location.base.name)
    );
  }

  /** A clause may list a member of the object at hand. A callee reaches the copy only if the call names it. */
  private isListedPart({ clauses }: Construct, access: Access): boolean {
    const { location, callee, span } = access;
    if (this.context.trace.byClause.has(access)) return false;
    return clauses.some(({ clause, parts }) => {
      const covers = (part: Location): boolean =>
        part.path.at(-1)?.kind === 'field' &&
        startsWith(location, part) &&
        (objectLength(location) <= part.path.length || clause.name.endsWith('reduction'));
      return (
        parts.some(covers) &&
        (!callee ||
          this.context.model
            .textOf(span)
            .split(/\W+/)
            .some((word) => clause.words.includes(word)))
      );
    });
  }

  /** What the race rests on besides the two accesses: who calls the routine, and how its threads wait for each other. */
  private inContext(parting: Parting, source: Access, sink: Access, race: Outcome & { result: 'race' }): Outcome {
    const { fork, symbols } = parting.pair;
    const { base } = source.location;
    const name = objectName(source.location);
    const team = parting.cause.kind === 'task' || fork.loops.length > 0 ? teamOf(fork) : fork;
    const handshakes = team && parting.runners !== 'lanes' ? handshakesIn(this.context, team) : [];
    const onFlag = handshakes.find(({ flag }) => inSameObject(flag.location, source.location));
    const between = handshakes.filter((handshake) => mayOrder(handshake, team!, source, sink));
    if (team?.signalsWithLocks || (!onFlag && between.some(({ acquires }) => acquires)))
      return { result: 'doubt', doubt: { kind: 'handshake', name } };
    const handshake = onFlag ?? between[0];
    if (handshake && (!onFlag || onFlag.isFlushed))
      return { ...race, proviso: { kind: 'handshake', flag: objectName(handshake.flag.location) } };

    const isBeforeRelease = (access: Access): boolean =>
      this.context.trace.strayReleases.some((time) => time > access.time && contains(team ?? fork, time));
    if (race.proviso?.kind === 'hidden-lock' && isBeforeRelease(source) && isBeforeRelease(sink))
      return { result: 'doubt', doubt: { kind: 'unseen-lock', name } };

    const isUnderKeptLock = ({ time }: Access): boolean =>
      this.context.trace.keptLocks.some((held) => contains(held, time));
    if (isUnderKeptLock(source) && isUnderKeptLock(sink))
      return { result: 'doubt', doubt: { kind: 'kept-lock', name } };

    let proviso: Proviso | undefined;
    if (parting.cause.kind === 'device')
      proviso = { kind: parting.cause.by === 'gangs' ? 'several-gangs' : 'unseen-wait' };
    const needsTeam = parting.runners === 'tasks' && team?.name === 'caller' && !fork.name.startsWith('target');
    if (needsTeam && this.calls.inParallel !== 'seen') proviso = { kind: 'called-by-team' };
    if (parting.runners === 'lanes' && this.isTemporary(fork, source)) proviso = { kind: 'lane-temporary' };
    if (fork.name === 'caller') {
      const { parameters } = this.context.model.routine;
      const position = base.parameter ?? parameters.findIndex(({ id }) => id === base.variable?.id);
      const isShared = position < 0 ? base.variable?.storage === 'static' : this.calls.sharedByThreads[position];
      // Outside the work that is shared out, each thread may have been given its own part by its arguments.
      const takesArgument = (access: Access): boolean =>
        !workAt(fork, access) &&
        (!isShared ||
          [...symbols.behind([...indicesOf(access.location), ...polynomialsOf(parting.pair.reaches(access))])].some(
            (unknown) => (symbols.info(unknown).loadedFrom?.location.base.variable?.storage ?? 'static') !== 'static',
          ));
      if (takesArgument(source) || takesArgument(sink)) return { result: 'doubt', doubt: { kind: 'callers', name } };
      if (this.calls.inParallel !== 'seen') proviso = { kind: 'called-by-team' };
      else if (!isShared) proviso = { kind: 'same-argument' };
    }
    return { ...race, proviso: race.proviso ?? proviso };
  }
}

const restsOnSameFact = (race: DataRace, proviso: Proviso, name: string): boolean =>
  race.proviso?.kind === proviso.kind &&
  (proviso.kind !== 'conditions' || JSON.stringify(race.proviso) === JSON.stringify(proviso)) &&
  objectName((race.source.isWrite ? race.source : race.sink).location) === name &&
  proviso.kind !== 'called-by-team';

/** Whether the pointer that leads to the location may be another in each of the two executions. */
function isMoving({ depth, varies, fork }: ExecutionPair, location: Location): boolean {
  if (isOwned(location, Infinity)) return false;
  const { base, path } = location;
  const isOwnHolder = base.kind !== 'target' && (base.madeAt > fork.start || base.variable?.threadPrivate === true);
  if (isOwnHolder || base.depth >= depth || base.pointer?.mentions(varies)) return true;
  return path.some((step) => step.kind === 'follow' && step.depth >= depth);
}

/** The usual case, settled without the solver: both subscript one dimension by the same multiple of the loop's index. */
function isPlainlyApart({ pair, cause }: Parting, { subscripts }: Overlap): boolean {
  const differences = subscripts.map(([own, other]) => pair.gap(other, own));
  if (differences.some((difference) => difference.isConstant && !difference.isZero)) return true;
  if (cause.kind !== 'iterations') return false;
  return dealtLoopsOf(cause.work).every(({ counter }) => {
    const gap = pair.gap(counter);
    return differences.some(
      (difference) =>
        difference.terms.length === 2 &&
        difference.equals(gap.times(difference.coefficientOf(counter.asUnknown!).constant * -1n)),
    );
  });
}
