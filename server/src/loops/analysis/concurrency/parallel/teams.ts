// Two threads of one team, or two teams of one league. Only barriers order them (15.3), and a league has none (10.2).
import { and, atom, FALSE, type Formula, polynomialsOf, TRUE } from '../../../math/formula';
import { formulaBelow } from '../../model/guards';
import { during, type LoopInstance, nestOf } from '../../model/routine-model';
import {
  conditionOf,
  type Construct,
  constructsAround,
  contains,
  endsInBarrier,
  isTask,
  sharersOf,
  teamOf,
} from '../run/constructs';
import { dealtLoopsAround, earlierIteration, notDealtAlike, ownerOf } from './iterations';
import { type ExecutionPair, iterationOf } from './pair';
import {
  both,
  type Cause,
  type Concurrency,
  exactly,
  type Parting,
  partingAt,
  type Position,
  type Unordered,
  unsure,
} from './parting';
import { endOf, inOrder, inSecond, noWaitAcross, noWaitBetween, type Waits } from './waits';

interface Team {
  barriers: Waits;
  /** The loops that all its threads run through together, since they hold barriers or worksharing constructs (11). */
  rounds: Set<LoopInstance>;
  ordered: Construct[];
  /** Not all threads meet the same barriers. */
  isDivergent: boolean;
}

const teams = new WeakMap<Construct, Team>();

function describe({ model, trace }: Concurrency, fork: Construct): Team {
  const known = teams.get(fork);
  if (known) return known;
  const own = trace.constructs.filter((each) => contains(fork, each.start) && teamOf(each) === fork);
  const barriers = fork.name === 'teams' ? [] : own.filter(endsInBarrier);
  const collective = [...barriers, ...own.filter((each) => sharersOf(each) === fork)];
  // No barrier may stand in work that is shared out, or that one thread runs at a time (17.1).
  const mayHoldBarrier = (call: Position): boolean =>
    fork.name !== 'teams' && constructsAround(call, fork).every(({ name }) => name === 'scope' || name === 'taskgroup');
  const mentionsThread = ({ guard }: Construct): boolean =>
    model.symbols.behind(polynomialsOf(formulaBelow(fork.guard, guard))).has(fork.number!.asUnknown!);
  const team = {
    barriers: {
      points: inOrder(barriers.map(endOf)),
      hidden: during(model.trace.obstacles, fork).filter(mayHoldBarrier),
    },
    rounds: new Set(collective.flatMap(({ loop }) => nestOf(loop).slice(fork.loop?.depth ?? 0))),
    ordered: own.filter(({ name }) => name === 'ordered'),
    isDivergent: barriers.some(mentionsThread),
  };
  teams.set(fork, team);
  return team;
}

/** The part of the team's work that the position is in: a loop's iterations, a `section`, or a block for one thread. */
export function workAt(fork: Construct, position: Position): Construct | undefined {
  const around = constructsAround(position, fork);
  const at = around.findLastIndex((each) => each.name !== 'scope' && sharersOf(each) === fork);
  return around[at]?.name === 'sections' && around[at - 1]?.name === 'section' ? around[at - 1] : around[at];
}

/** How a thread at `first` and another at `second`, which is no earlier, can both be there. */
export function partingsInTeam(context: Concurrency, fork: Construct, first: Position, second: Position): Parting[] {
  const { barriers, rounds, ordered, isDivergent } = describe(context, fork);
  const [work, other] = [workAt(fork, first), workAt(fork, second)];
  const common = nestOf(first.loop).filter((loop, level) => loop === nestOf(second.loop)[level] && rounds.has(loop));
  const runners = fork.name === 'teams' || work?.name === 'distribute' ? 'teams' : 'threads';
  const partings: Parting[] = [];

  /** The two are in the same iteration of `together`. */
  const add = (together: LoopInstance[], cause: Cause, relation: (pair: ExecutionPair) => Unordered): void => {
    const uneven = together.find((loop) => context.model.symbols.isThreaded(loop.first));
    const pair = context.pairAt(fork, uneven?.depth ?? ((together.at(-1) ?? fork.loop)?.depth ?? 0) + 1, first);
    let unordered = relation(pair);
    if (isDivergent && cause.kind !== 'iterations') unordered = unsure('divergent-barrier');
    if (unordered.may === FALSE) return;
    const isTwoLoops = cause.kind === 'same-phase' && work && other && !isDivergent;
    const dealing = isTwoLoops ? notDealtAlike(pair, work, first, other, second) : undefined;
    // Two loops need not be dealt out alike if either is a SIMD loop (11.5.3).
    const hasLanes = [work, other].some((each) => each?.directive.constructs.includes('simd'));
    if (dealing)
      unordered = both(
        unordered,
        hasLanes && dealing.apart !== TRUE ? unsure('schedule', TRUE, dealing.apart) : exactly(dealing.apart),
      );
    if (unordered.may === FALSE) return;
    // `ordered` passes on all that a thread did before. Only if it matters which threads they are may that order the two.
    const stretch = cause.kind === 'same-phase' && (cause.round ?? { start: first.time, end: second.time });
    const passesOn = stretch && ordered.some(({ start, end }) => start < stretch.end && end > stretch.start);
    if (passesOn && (fork.isNumberUsed || (work?.loops.length && other?.loops.length)))
      unordered = both(unordered, unsure('doacross'));
    const sameRounds = exactly(and(...together.map((loop) => pair.agree(iterationOf(loop)))));
    const all = both(unordered, sameRounds, onTwoThreads(pair, first, second, work, other));
    if (all.may !== FALSE) partings.push(partingAt(pair, all, runners, cause, dealing?.sameCounts));
  };

  const isOneWork = work !== undefined && work === other;
  const loops = isOneWork ? dealtLoopsAround(work, first).filter((loop) => nestOf(second.loop).includes(loop)) : [];
  // What a loop's header reads before the first iteration, and what its clauses copy, every thread does.
  const isUnshared = isOneWork && work.loops.length > 0 && loops.length === 0;
  if (loops.length > 0)
    add(common, { kind: 'iterations', work: work! }, (pair) => exactly(earlierIteration(pair, work!, loops)));
  else if ((!isOneWork || isUnshared) && first.time <= second.time)
    add(common, { kind: 'same-phase', first: work, second: other }, (pair) =>
      noWaitBetween(pair, barriers, first, second),
    );
  for (const [level, round] of common.entries()) {
    const cause = { kind: 'same-phase', first: work, second: other, round } as const;
    add(common.slice(0, level), cause, (pair) => noWaitAcross(pair, barriers, first, second, round));
  }
  return partings;
}

function onTwoThreads(
  pair: ExecutionPair,
  first: Position,
  second: Position,
  work?: Construct,
  other?: Construct,
): Unordered {
  const { fork, symbols } = pair;
  const owners = both(ownerOf(symbols, fork, work, first), inSecond(pair, ownerOf(symbols, fork, other, second)));
  const condition = fork.name === 'parallel' ? conditionOf(fork) : undefined;
  const threads = and(
    fork.isNumberUsed || owners.may !== TRUE ? pair.differ(fork.number!) : TRUE,
    runByTwoThreads(pair, fork, first, second),
    pair.hasTwoThreads(fork),
    condition ? atom('non-zero', condition) : TRUE,
  );
  return both(owners, exactly(threads));
}

/** A task may be run by any thread of the team, but two that run at once are not run by the same. */
export function runByTwoThreads(pair: ExecutionPair, team: Construct, first: Position, second: Position): Formula {
  const runnerOf = (position: Position): Construct => {
    const around = constructsAround(position, team);
    const inner = around.findLastIndex(({ name }) => name === 'parallel' || name === 'teams' || name === 'target');
    return around.slice(inner + 1).find((each) => isTask(each) && each.number) ?? team;
  };
  const [one, other] = [runnerOf(first), runnerOf(second)];
  const isAsked = one.isNumberUsed && other.isNumberUsed && (one !== team || other !== team);
  return isAsked ? pair.differ(other.number!, one.number) : TRUE;
}
