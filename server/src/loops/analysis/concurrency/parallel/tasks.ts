// A task, and what the task that made it does next. `taskwait` waits for children (15.5), `taskgroup` and barriers for
// all descendants (15.4), and `depend` orders siblings (15.9.5).
import { and, atom, equal, FALSE, type Formula, not, or, TRUE } from '../../../math/formula';
import { Polynomial } from '../../../math/polynomial';
import { commonAncestor, encloses, formulaBelow } from '../../model/guards';
import { indicesOf, startsWith } from '../../model/locations';
import { during, type LoopInstance, nestOf } from '../../model/routine-model';
import {
  conditionOf,
  type Construct,
  constructsAround,
  contains,
  type Dependence,
  endsInBarrier,
  generatorOf,
  hasClause,
  isDeferred,
  isTask,
  teamOf,
} from '../run/constructs';
import { type ExecutionPair, iterationOf } from './pair';
import {
  ALWAYS_UNORDERED,
  both,
  type Concurrency,
  exactly,
  ORDERED,
  type Parting,
  partingAt,
  type Position,
  type Unordered,
  unsure,
} from './parting';
import { runByTwoThreads } from './teams';
import { endOf, goesRound, inOrder, noWaitAcross, noWaitBetween, type Waits } from './waits';

/** When some other thread can run the task. A device runs a `target` task whatever the team. */
export function hasOtherThread(context: Concurrency, pair: ExecutionPair, task: Construct): Formula {
  const team = teamOf(task);
  if (task.name.startsWith('target')) return TRUE;
  if (team?.name === 'caller') return context.mayHaveTeam ? TRUE : FALSE;
  if (team?.name !== 'parallel') return FALSE;
  const conditions = [conditionOf(team), conditionOf(task)].map((value) => (value ? atom('non-zero', value) : TRUE));
  return and(pair.hasTwoThreads(team), ...conditions);
}

const childrenOf = ({ trace }: Concurrency, generator: Construct | undefined): Construct[] =>
  trace.constructs.filter((each) => (!generator || contains(generator, each.start)) && generatorOf(each) === generator);

const knownWaits = new WeakMap<Construct, Waits[]>();

/** Where the task that made `task` waits for it; with `forDescendants`, for those too. */
function waitsFor(context: Concurrency, task: Construct, forDescendants: boolean): Waits {
  const known = knownWaits.get(task) ?? [];
  knownWaits.set(task, known);
  const generator = generatorOf(task);
  const isWait = (each: Construct): boolean =>
    endsInBarrier(each) ||
    (each.name === 'taskgroup' && contains(each, task.start)) ||
    (each.name === 'taskwait' && !forDescendants && !hasClause(each, 'depend'));
  const isOwnCall = (call: Position): boolean =>
    constructsAround(call, generator).every((each) => !isTask(each) && each.name !== 'parallel');
  return (known[Number(forDescendants)] ??= {
    points: inOrder(childrenOf(context, generator).filter(isWait).map(endOf)),
    hidden: forDescendants ? [] : context.model.trace.obstacles.filter(isOwnCall),
  });
}

/**
 * When the position, inside a task that `task` makes, may still be running once the body of `task` is over. `chain` has
 * the constructs between the two, innermost first.
 */
function outlives(context: Concurrency, pair: ExecutionPair, task: Construct, chain: Construct[]): Unordered {
  const at = chain.findLastIndex((each) => isTask(each) || each.name === 'parallel' || each.name === 'teams');
  const child = chain[at];
  const isGroup = task.name === 'target' || (task.name === 'taskloop' && !hasClause(task, 'nogroup'));
  if (!child || !isTask(child) || isGroup) return ORDERED;
  const end = { time: task.end, loop: task.loop, region: task, guard: task.guard };
  const passes = (forDescendants: boolean): Unordered =>
    noWaitBetween(pair, waitsFor(context, child, forDescendants), endOf(child), end);
  const deeper = outlives(context, pair, child, chain.slice(0, at));
  if (deeper.may !== FALSE)
    return deeper.may === TRUE
      ? both(deeper, passes(true))
      : unsure('skipped-wait', passes(true).may, both(deeper, passes(true)).sure);
  return isDeferred(child) ? both(passes(false), notAwaited(context, pair, child, end)) : ORDERED;
}

/** How `first`, inside `task`, can run while the same thread's later work is at `second`. */
export function partingsAtTask(context: Concurrency, task: Construct, first: Position, second: Position): Parting[] {
  const generator = generatorOf(task);
  if (generator && !contains(generator, second.time)) return [];
  const chain = constructsAround(first, task);
  const inner = chain.find(isTask);
  if (!isDeferred(task) && !inner) return [];
  const other = constructsAround(second, generator).findLast(isTask);
  const outermost = (generator?.name === 'taskloop' ? generator.loops.at(-1) : generator?.loop)?.depth ?? 0;
  const common = nestOf(task.loop).filter((loop, level) => loop === nestOf(second.loop)[level]);
  const partings: Parting[] = [];
  for (const round of [...(second.time > task.end ? [undefined] : []), ...common.slice(outermost)]) {
    const pair = context.pairAt(task, round?.depth ?? common.length + 1, first);
    const passes = (forDescendants: boolean): Unordered => {
      const waits = waitsFor(context, task, forDescendants);
      return round
        ? noWaitAcross(pair, waits, endOf(task), second, round)
        : noWaitBetween(pair, waits, endOf(task), second);
    };
    const team = teamOf(task);
    const add = (unordered: Unordered, escaped?: Construct): void => {
      if (unordered.may === FALSE) return;
      const threads = and(
        or(...(escaped ? chain.filter(isTask) : [task]).map((each) => hasOtherThread(context, pair, each))),
        team?.number ? runByTwoThreads(pair, team, first, second) : TRUE,
      );
      const all = both(unordered, exactly(threads));
      if (all.may !== FALSE)
        partings.push(partingAt(pair, all, 'tasks', { kind: 'task', task, inner: escaped, other, round }));
    };
    const open = isDeferred(task) ? passes(false) : ORDERED;
    if (open.may !== FALSE) add(both(open, notAwaited(context, pair, task, second, round)));
    if (inner) add(both(outlives(context, pair, task, chain), passes(true)), inner);
  }
  return partings;
}

/** A sibling, in the first execution's iteration or in the second's. */
interface Step {
  task: Construct;
  isSecond: boolean;
}

/** When no chain of dependences leads from the task to a task that holds `second`, or to a wait before it. */
function notAwaited(
  context: Concurrency,
  pair: ExecutionPair,
  task: Construct,
  second: Position,
  round?: LoopInstance,
): Unordered {
  if (task.dependences.length === 0) return ALWAYS_UNORDERED;
  const siblings = childrenOf(context, generatorOf(task))
    .filter(({ dependences }) => dependences.length > 0)
    .map((sibling) => ({ time: sibling.start, sibling }));
  const stepsIn = (start: number, end: number, isSecond: (sibling: Construct) => boolean): Step[] =>
    during(siblings, { start, end }).map(({ sibling }) => ({ task: sibling, isSecond: isSecond(sibling) }));
  const isWithSecond = ({ loop }: Construct): boolean => !loop || nestOf(second.loop).includes(loop);
  const steps = round
    ? [...stepsIn(task.end, round.end, () => false), ...stepsIn(round.start, second.time, () => true)]
    : stepsIn(task.end, second.time, isWithSecond);

  const reached: Step[] = [{ task, isSecond: false }];
  const ordered: Formula[] = [];
  let [isUncertain, canWait] = [false, false];
  for (const step of steps) {
    const { task: sibling, isSecond } = step;
    const holdsSecond = isSecond && contains(sibling, second.time);
    const isWait = sibling.name === 'taskwait' ? !hasClause(sibling, 'nowait') : !isDeferred(sibling);
    const isInLine = isSecond ? isWithSecond(sibling) : !sibling.loop || nestOf(task.loop).includes(sibling.loop);
    const side = isSecond ? second.guard : task.guard;
    const made = encloses(sibling.guard, side)
      ? TRUE
      : formulaBelow(commonAncestor(sibling.guard, side), sibling.guard);
    const follows = or(
      ...reached.map((earlier) => dependsOn(pair, step, earlier, holdsSecond && earlier.task === task)),
    );
    const link = and(isSecond ? pair.secondFormula(made) : made, follows);
    canWait ||= holdsSecond || isWait;
    if (link === FALSE) continue;
    if (isInLine && (holdsSecond || isWait)) ordered.push(link);
    else if (isInLine && link === TRUE) reached.push(step);
    else isUncertain = true;
  }
  const may = and(not(or(...ordered)), round ? goesRound(round, task) : TRUE);
  // The tasks of the iterations between may make a chain too.
  const passed = [...nestOf(task.loop), ...nestOf(second.loop)].filter((loop) => {
    const made = loop.depth >= pair.depth && loop !== round ? during(siblings, loop) : [];
    return (
      made.length > 1 || made.some(({ sibling }) => [loop, round ?? loop].every((each) => followsItself(sibling, each)))
    );
  });
  if (!canWait || (!isUncertain && !round && passed.length === 0)) return exactly(may);
  const isNext = round ? equal(pair.gap(iterationOf(round)), 1n) : TRUE;
  return unsure('task-chain', may, isUncertain || passed.length > 0 ? FALSE : and(may, isNext));
}

/** Whether the task of one iteration may wait for that of another, as in a wavefront. */
function followsItself({ dependences }: Construct, { counter }: LoopInstance): boolean {
  const mayMeet = ({ location: one }: Dependence, { location: other }: Dependence): boolean => {
    if (!one || !other) return true;
    const isOwnInBoth = (index: Polynomial, at: number): boolean =>
      index.unknowns().has(counter.asUnknown!) && indicesOf(other)[at]?.equals(index);
    return (startsWith(one, other) || startsWith(other, one)) && !indicesOf(one).some(isOwnInBoth);
  };
  return dependences.some((one) => one.type !== 'in' && dependences.some((other) => mayMeet(one, other)));
}

/** Tasks of one `mutexinoutset` never overlap, but neither comes first: that `isEnough` only for the two in question. */
function dependsOn(pair: ExecutionPair, later: Step, earlier: Step, isEnough: boolean): Formula {
  const inOwn = ({ isSecond }: Step, index: Polynomial): Polynomial => (isSecond ? pair.second(index) : index);
  const isSameItem = ({ location: one }: Dependence, { location: other }: Dependence): Formula => {
    if (!one || !other) return TRUE;
    const isRemade = later.isSecond !== earlier.isSecond && one.base.kind !== 'target' && one.base.depth >= pair.depth;
    if (isRemade || (!startsWith(one, other) && !startsWith(other, one))) return FALSE;
    const [own, others] = [indicesOf(one), indicesOf(other)];
    const positions = own.length > others.length ? own : others;
    return and(
      ...positions.map((_, at) =>
        equal(inOwn(later, own[at] ?? Polynomial.ZERO), inOwn(earlier, others[at] ?? Polynomial.ZERO)),
      ),
    );
  };
  const conflict = ({ type }: Dependence, other: Dependence): boolean =>
    type !== other.type || type === 'out' || (type === 'mutexinoutset' && isEnough);
  return or(
    ...later.task.dependences.flatMap((one) =>
      earlier.task.dependences.filter((other) => conflict(one, other)).map((other) => isSameItem(one, other)),
    ),
  );
}
