// A walk that runs a routine as any one of its threads would: on private copies, and knowing only what that thread can.
import { type Directive, type Expression, INT, NOWHERE, type Statement, type Type, type Variable } from '../../../ir';
import { and, atLeast, equal, less, TRUE } from '../../../math/formula';
import { Polynomial } from '../../../math/polynomial';
import { ENDLESS } from '../../model/endless';
import { narrowed } from '../../model/guards';
import {
  type Base,
  indicesOf,
  isPointer,
  isRegister,
  type Location,
  locationIn,
  type Value,
} from '../../model/locations';
import { nestOf } from '../../model/routine-model';
import { advanceAll } from '../../walk/pointers';
import type { Threading } from '../../walk/regions';
import { execute } from '../../walk/statements';
import { copyOf, type Frame, type Walk } from '../../walk/walk';
import { clausesNamed, constantClause, leavesOf, nestIn } from '../directives';
import { idleTeamAt } from '../sealed';
import type { Setting } from '../setting';
import { loopCountOf, privatisedBy, privatisedByTarget } from '../sharing';
import { atomicAmong, atomicSource, evaluateClauses } from './clauses';
import {
  type Construct,
  constructOf,
  constructsAround,
  type Copy,
  endsInBarrier,
  isExclusive,
  isTask,
  TEAMS,
  type ThreadedTrace,
} from './constructs';
import { cellKey, type Contention } from './contention';
import { copyIn, copyOut, makeCopy, needsCopy, planCopy, type PlannedCopy } from './copies';
import { Runtime } from './runtime';
import { isOwnObject, variationAt } from './variation';

type Region = Statement & { kind: 'region' };
type Evaluated = ReturnType<typeof evaluateClauses>;

const marker = (name: string): Directive => ({ dialect: 'openmp', constructs: [name], clauses: [], span: NOWHERE });
const CALLER = marker('caller');
/** Stands around the body of a loop that is dealt out, so that the walk comes back here as each iteration starts. */
const ITERATION = marker('iteration');

const LOOPS = ['for', 'distribute', 'taskloop', 'loop', 'simd'];
/** One thread runs all of the body, before the barrier that lets the others see what it did. */
const ONE_THREAD = ['single', 'master', 'masked', 'section'];
/** Each thread of the team does these constructs' copying in and out; for the others, the one that meets the construct. */
const COPY_INSIDE = ['for', 'distribute', 'loop', 'sections', 'single', 'scope'];
/** The thread that meets these runs all their statements, in order. */
const IN_PLACE = ['taskgroup', 'target data', 'scope', 'assume', 'tile', 'unroll', 'atomic', 'critical'];

export class ThreadedRun implements Threading {
  readonly trace: ThreadedTrace = {
    constructs: [],
    atomic: new Set(),
    byClause: new Map(),
    lockTimes: new Map(),
    strayReleases: [],
    keptLocks: [],
    tickets: [],
    sealedCalls: [],
  };
  private copies: { frame: Frame; copy: Copy }[] = [];
  private readonly runtime = new Runtime(this.trace);

  readonly followsArraysOut: boolean;
  private readonly contention: Contention;

  constructor(private readonly setting: Setting) {
    this.contention = setting.contention;
    this.followsArraysOut = setting.followsArraysOut;
  }

  /** A routine that only has an orphaned `master` is judged as one thread runs it. */
  hasCompany(walk: Walk): boolean {
    const construct = constructOf(walk);
    return construct?.name === 'caller' ? this.setting.isCalledByAll || this.followsArraysOut : construct !== null;
  }

  runRoutine(walk: Walk): void {
    const { body } = walk.root;
    if (!this.setting.isOrphaned) return execute(walk, body);
    const evaluated = { clauses: [], dependences: [], sections: [] };
    const caller = this.newConstruct(walk, 'caller', { kind: 'region', directive: CALLER, body }, evaluated);
    caller.start = 0;
    this.runLeaf(walk, caller, () => execute(walk, body));
  }

  runRegion(walk: Walk, region: Region): void {
    if (region.directive === ITERATION) {
      if (walk.recording) this.beginIteration(walk);
      return execute(walk, region.body);
    }
    walk.upheavals++;
    if (walk.state.live)
      this.runLeaves(walk, region, leavesOf(region.directive), evaluateClauses(walk, region.directive));
  }

  copyOf(walk: Walk, { id }: Variable, namedWith?: Variable): Location | undefined {
    if (this.copies.length === 0) return undefined;
    const namedAt = namedWith ? walk.baseOf(namedWith).madeAt : ENDLESS;
    const found = this.copies.findLast(
      ({ frame, copy }) => copy.variable.id === id && frame === walk.frame && copy.base.madeAt < namedAt,
    );
    return found && Object.assign(locationIn(found.copy.base), { namedAt: walk.clock });
  }

  contendedValue(walk: Walk, location: Location, type: Type): Value | undefined {
    const { cells } = this.contention;
    if (cells.size === 0 || type.kind === 'real' || isRegister(location) || !cells.has(cellKey(location)))
      return undefined;
    const isExcluding = walk.state.locks?.length || constructsAround(walk).some(isExclusive);
    return isExcluding && this.isShared(walk, location.base) ? walk.markUnique(walk.anyValue('lost', type)) : undefined;
  }

  inOwnPhases(walk: Walk, apply: () => Value | string | undefined): Value | string | undefined {
    const team = walk.recording ? idleTeamAt(walk, this.trace) : undefined;
    if (!team) return undefined;
    const start = walk.clock++;
    const result = apply();
    if (typeof result !== 'object') return undefined;
    this.trace.sealedCalls.push({ team, start, end: walk.clock++ });
    this.meetAtBarrier(walk);
    return result;
  }

  callRuntime(walk: Walk, call: Expression & { kind: 'runtime' }): Value {
    const result = this.runtime.call(walk, call);
    if (call.operation === 'lock') this.acquire(walk);
    return result;
  }

  private newConstruct(walk: Walk, name: string, { directive, body }: Region, evaluated: Evaluated): Construct {
    return {
      clauses: evaluated.clauses,
      dependences: evaluated.dependences,
      sections: evaluated.sections,
      name,
      directive,
      body,
      parent: constructOf(walk),
      loop: walk.loop,
      guard: walk.state.guard,
      inCallee: walk.frame.caller !== undefined,
      calledAt: walk.frame.startedAt,
      firstSymbol: walk.symbols.fresh('lost', {}).asUnknown!,
      loops: [],
      copies: [],
      start: walk.clock++,
      end: ENDLESS,
    };
  }

  /** The clauses of a combined directive copy in and out at its first leaf that takes them, and make copies in its last (17.2). */
  private runLeaves(
    walk: Walk,
    region: Region,
    [name, ...inner]: string[],
    evaluated: Evaluated,
    planned?: PlannedCopy[],
  ): void {
    const construct = this.newConstruct(walk, name, region, evaluated);
    const { directive, body } = region;
    const isWrapper = inner.length > 0 && /^(?:target|master|masked)$/.test(name);
    const question = { directive, body, semantics: walk.environment.semantics, loopCount: loopCountOf(construct) };
    const isSharedByTeam = (variable: Variable): boolean => this.isSharedByTeam(walk, variable);
    const listed = planned || isWrapper ? [] : privatisedBy({ ...question, isSharedByTeam });
    const onDevice = name === 'target' ? privatisedByTarget(directive, body) : [];
    const own = [
      ...listed,
      ...onDevice.filter(({ variable }) => !listed.some((each) => each.variable.id === variable.id)),
    ]
      .filter((each) => needsCopy(each, construct))
      .map((each) => planCopy(walk, each));
    const copiesInside = COPY_INSIDE.includes(name);
    const copyAll = (copy: typeof copyIn): void => own.forEach((plan) => copy(walk, this.trace, plan, construct));

    if (!copiesInside) copyAll(copyIn);
    construct.start = walk.clock++;
    // The tasks of a `taskloop` are over before it combines their copies, and its barrier comes after a loop's.
    this.runLeaf(walk, construct, () => {
      if (copiesInside) copyAll(copyIn);
      const due = isWrapper ? own : inner.length === 0 ? (planned ?? own) : [];
      this.withCopies(walk, construct, due, () => {
        if (inner.length > 0) this.runLeaves(walk, region, inner, evaluated, isWrapper ? planned : (planned ?? own));
        else execute(walk, LOOPS.includes(name) ? markIterations(body, dealtCountOf(construct)) : body);
      });
      if (copiesInside) copyAll(copyOut);
    });
    if (!copiesInside) copyAll(copyOut);
  }

  private withCopies(walk: Walk, construct: Construct, plans: PlannedCopy[], run: () => void): void {
    const outer = this.copies;
    construct.copies = plans.map((plan) => makeCopy(walk, plan));
    this.copies = [...outer, ...construct.copies.map((copy) => ({ frame: walk.frame, copy }))];
    run();
    this.copies = outer;
    for (const { base } of construct.copies) {
      walk.state.values.delete(base);
      walk.written.delete(base);
    }
  }

  private runLeaf(walk: Walk, construct: Construct, run: () => void): void {
    const { name, parent } = construct;
    const { written, state } = walk;
    const { guard, locks } = state;
    const [firstAccess, firstLoop] = [walk.trace.accesses.length, walk.loops.length];
    if (walk.recording) this.trace.constructs.push(construct);
    walk.region = construct;
    walk.written = new Set();
    this.enter(walk, construct);
    const kinds = clausesNamed(construct, 'atomic').flatMap(({ clause }) => clause.words);
    const source = kinds.includes('read') ? atomicSource(walk, construct.body) : [];
    const drawn = isExclusive(construct) && name !== 'ordered' ? this.acquire(walk) : [];
    run();

    this.noteTickets(walk, drawn);
    if (name === 'atomic')
      for (const access of atomicAmong(walk.trace.accesses.slice(firstAccess), kinds, source))
        this.trace.atomic.add(access);
    if (LOOPS.includes(name)) {
      const keywords = nestIn(construct.body, loopCountOf(construct)).map(({ keyword }) => keyword);
      construct.loops = walk.loops.slice(firstLoop).filter(({ node }) => keywords.includes(node.keyword));
    }
    const inside = walk.written;
    Object.assign(walk, { written, region: parent });
    // A structured block is left only at its end, or by ending the program.
    Object.assign(walk.state, { guard, live: true }, isTask(construct) && { locks });
    for (const base of inside) if (base.madeAt < construct.start) this.leaveValue(walk, construct, base);
    if (endsInBarrier(construct)) this.meetAtBarrier(walk);
    construct.end = walk.clock++;
  }

  /** Numbers the threads that the construct starts, and narrows the path to those that run its body. */
  private enter(walk: Walk, construct: Construct): void {
    const { name } = construct;
    const team = this.teamAround(walk);
    if (TEAMS.includes(name)) {
      const size = clausesNamed(construct, name === 'teams' ? 'num_teams' : 'num_threads')[0]?.value;
      construct.size = size ?? (name === 'teams' ? undefined : this.runtime.defaultSize(walk));
      this.forgetThreadPrivates(walk, construct);
    }
    if (TEAMS.includes(name) || name === 'task' || name === 'taskloop') {
      const size = TEAMS.includes(name) ? construct.size : team?.size;
      const details = {
        name: name === 'teams' ? 'team' : 'thread',
        depth: walk.depth,
        threaded: true,
        range: { min: 0n, max: null },
      };
      construct.number = walk.symbols.fresh('input', details, (self) =>
        and(atLeast(self, 0n), size ? less(self, size) : TRUE),
      );
    }
    const isMasked = (name === 'master' || name === 'masked') && team?.name !== 'teams' && team?.number;
    if (isMasked) team.isNumberUsed = true;
    const filter = clausesNamed(construct, 'filter')[0]?.value ?? Polynomial.ZERO;
    // A guard of its own also keeps what one thread stores here from being taken for what all find afterwards.
    if (isMasked || ONE_THREAD.includes(name) || isExclusive(construct) || isTask(construct)) {
      const { guard } = walk.state;
      const formula = isMasked ? equal(team.number!, filter) : TRUE;
      walk.state = copyOf(walk.state, Object.assign(narrowed(guard, formula, guard.share), { isBranch: false }));
    }
  }

  private teamAround(walk: Walk): Construct | undefined {
    return constructsAround(walk).find(({ name }) => TEAMS.includes(name));
  }

  /** Whether some other thread around this point can name the same object. */
  private isShared(walk: Walk, base: Base): boolean {
    const fork = constructsAround(walk).find((outer) => TEAMS.includes(outer.name) || isTask(outer));
    return fork !== undefined && !isOwnObject(locationIn(base), fork);
  }

  /** In a task with no clause for it, a variable is shared only if the whole team shares it; in an orphaned one, no argument is. */
  private isSharedByTeam(walk: Walk, variable: Variable): boolean {
    const team = constructsAround(walk).find(({ name }) => TEAMS.includes(name) || name === 'target');
    const isOrphaned = !team || team.name === 'caller' || team.calledAt !== walk.frame.startedAt;
    if (isOrphaned && variable.storage !== 'static') return false;
    return !team || !isOwnObject(walk.locate(variable), team);
  }

  private forget(walk: Walk, base: Base, isSameForAll = this.isShared(walk, base)): Polynomial {
    const old = walk.state.values.get(base);
    if (old) walk.escape(old);
    const value = walk.anyValue('lost', base.variable!.type, base.name, !isSameForAll && walk.region !== null);
    walk.setValue(base, value);
    return value;
  }

  /** Only the primary thread keeps its value, unless `copyin` hands it to the others (5.7.1). */
  private forgetThreadPrivates(walk: Walk, team: Construct): void {
    const copied = clausesNamed(team, 'copyin').flatMap(({ bases }) => bases);
    for (const base of walk.state.values.keys())
      if (base.variable!.threadPrivate && !copied.includes(base)) walk.markUnique(this.forget(walk, base, false));
  }

  /** What a scalar that the construct changed holds for the thread that goes on after it. */
  private leaveValue(walk: Walk, construct: Construct, base: Base): void {
    const { name } = construct;
    const isShared = this.isShared(walk, base);
    const isBroadcast = clausesNamed(construct, 'copyprivate').some(({ bases }) => bases.includes(base));
    const value = walk.state.values.get(base);
    const isContended = isShared && this.contention.scalars.has(base.variable!.id);
    const isKept =
      IN_PLACE.includes(name) || name === 'ordered'
        ? !isShared || (!isContended && name !== 'ordered')
        : name === 'single' &&
          (isShared || isBroadcast) &&
          !isContended &&
          value &&
          !isPointer(value) &&
          value.isConstant;
    if (isKept) walk.written.add(base);
    else this.forget(walk, base, isShared || isBroadcast);
  }

  /** After a barrier all threads find the same in a shared scalar, whichever of them stored it. */
  private meetAtBarrier(walk: Walk): void {
    const team = this.teamAround(walk);
    if (!team) return;
    if (walk.state.locks?.some(({ location }) => this.trace.lockTimes.get(location)! > team.start))
      team.signalsWithLocks = true;
    const varies = variationAt(walk.symbols, team, ENDLESS);
    const isOwn = (value: Value): boolean =>
      isPointer(value)
        ? value.length > 1 ||
          value.some(
            ({ location }) =>
              (location.base.madeAt > team.start && location.base.kind !== 'target') || indicesOf(location).some(isOwn),
          )
        : value.mentions(varies);
    for (const [base, value] of walk.state.values.entries()) {
      const isChanged = walk.written.has(base) || !isPointer(value) || value.length === 1;
      if (isChanged && this.isShared(walk, base) && isOwn(value)) this.forget(walk, base, true);
    }
  }

  /** Whoever was here before may have changed what threads change in turn. */
  private acquire(walk: Walk): [Base, Polynomial][] {
    const { scalars } = this.contention;
    const named = [...scalars.values()].filter(({ storage }) => storage === 'static' || !walk.frame.caller);
    const bases = named
      .map((variable) => walk.locate(variable))
      .filter(isRegister)
      .map(({ base }) => base);
    return [...new Set([...bases, ...walk.state.values.keys()])]
      .filter((base) => scalars.has(base.variable!.id) && this.isShared(walk, base))
      .map((base) => [base, walk.markUnique(this.forget(walk, base, false))]);
  }

  private noteTickets(walk: Walk, drawn: [Base, Polynomial][]): void {
    for (const [base, value] of walk.recording ? drawn : []) {
      const left = walk.state.values.get(base);
      const step = left && !isPointer(left) ? left.minus(value) : undefined;
      if (step?.isConstant && !step.isZero && this.contention.counters.has(base.variable!.id))
        this.trace.tickets.push({ value, step: step.constant < 0n ? -step.constant : step.constant });
    }
  }

  /** An iteration does not follow on from the one before it, so only `linear` says what a changing scalar holds (5.4.6). */
  private beginIteration(walk: Walk): void {
    const construct = constructsAround(walk).find(({ name }) => LOOPS.includes(name))!;
    const loops = nestOf(walk.loop).slice(construct.loop?.depth ?? 0);
    const linear = construct.copies.filter(({ clause, isIndex }) => clause?.name === 'linear' && !isIndex);
    const isSimd = leavesOf(construct.directive).join() === 'simd';
    for (const loop of isSimd ? [] : loops) {
      for (const base of loop.predicted) {
        const isIndex = loops.some(({ index }) => index?.base === base);
        if (!isIndex && !loop.inductions.get(base)?.isZero) walk.markUnique(this.forget(walk, base, false));
      }
      // What a thread carries over from its own last iteration is no more free than that.
      for (const base of loop.initialValues.keys()) {
        const isIndex = loops.some(({ index }) => index?.base === base);
        const isCarried = !isIndex && !loop.predicted.has(base) && !this.isShared(walk, base);
        const value = isCarried ? walk.state.values.get(base) : undefined;
        if (value && !isPointer(value) && base.variable!.type.kind === 'integer') walk.markUnique(value);
      }
    }
    const [{ counter, first, initialValues }] = loops;
    for (const { base, clause } of linear) {
      const initial = initialValues.get(base) ?? walk.valueOf(base);
      const step = construct.clauses.find((each) => each.clause === clause)!.value ?? Polynomial.ONE;
      const offset =
        loops.length === 1 ? counter.minus(first).times(step) : walk.markUnique(walk.anyValue('lost', INT));
      const moves = isPointer(initial) || base.variable!.type.kind === 'pointer';
      walk.state.values.set(base, moves ? advanceAll(walk, initial, offset) : initial.plus(offset));
    }
  }
}

export const dealtCountOf = (construct: Construct): number => Number(constantClause(construct, 'collapse') ?? 1n);

const marked = new WeakMap<Statement[], Statement[]>();

/** The statements, with `ITERATION` around the body of the `count`th loop of their nest, or of the last. */
function markIterations(statements: Statement[], count: number): Statement[] {
  const mark = (list: Statement[], left: number): Statement[] => {
    const next = list.find(({ kind }) => kind === 'loop' || kind === 'region');
    if (left === 0 || next?.kind !== 'loop')
      return left === count ? list : [{ kind: 'region', directive: ITERATION, body: list }];
    return list.map((each) => (each === next ? { ...next, body: mark(next.body, left - 1) } : each));
  };
  return marked.get(statements) ?? marked.set(statements, mark(statements, count)).get(statements)!;
}
