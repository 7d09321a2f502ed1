// The may-happen-in-parallel relation. Two executions run at once only if they part somewhere: at a construct that
// starts threads, teams or lanes, or at one that makes a task. Whatever orders them after that must have a rule here.
import { and, FALSE, TRUE } from '../../../math/formula';
import { nestOf } from '../../model/routine-model';
import { constantClause, keywordOf } from '../directives';
import { conditionOf, type Construct, constructsAround, contains, isTask, sharersOf } from '../run/constructs';
import { dealtLoopsAround, earlierIteration, ownerOf, withinSafeLength } from './iterations';
import { both, type Concurrency, exactly, type Parting, partingAt, type Position, type Unordered } from './parting';
import { partingsOnDevice } from './queues';
import { hasOtherThread, partingsAtTask } from './tasks';
import { partingsInTeam, runByTwoThreads, workAt } from './teams';
import { inSecond } from './waits';

/** The ways in which `second` can run while `first`, which a serial run would make earlier, is not yet done. */
export function partingsOf(context: Concurrency, first: Position, second: Position): Parting[] {
  return [...partingsAtForks(context, first, second), ...partingsOnDevice(context, first, second)].map((parting) => {
    // The teams that the two do not part at still decide which thread has which iteration.
    const ownersAt = (position: Position): Unordered[] =>
      constructsAround(position)
        .filter((team) => team !== parting.pair.fork && team.isNumberUsed && team.name === 'parallel')
        .map((team) => ownerOf(context.model.symbols, team, workAt(team, position), position));
    const owners = [...ownersAt(first), ...ownersAt(second).map((owner) => inSecond(parting.pair, owner))];
    const { pair, runners, cause, sameCounts } = parting;
    return owners.length > 0 ? partingAt(pair, both(parting, ...owners), runners, cause, sameCounts) : parting;
  });
}

function partingsAtForks(context: Concurrency, first: Position, second: Position): Parting[] {
  return constructsAround(first).flatMap((fork) => {
    const { name } = fork;
    const asTask = isTask(fork) ? partingsAtTask(context, fork, first, second) : [];
    if (!contains(fork, second.time)) return asTask;
    if (name === 'parallel' || name === 'teams' || (name === 'caller' && context.isCalledByAll && context.mayHaveTeam))
      return partingsInTeam(context, fork, first, second);
    const startsOwn = name === 'simd' || name === 'taskloop' || (name === 'loop' && !isAmongThreads(fork));
    return startsOwn ? [...partingsInLoop(context, fork, first, second), ...asTask] : asTask;
  });
}

const isAmongThreads = (loop: Construct): boolean => /^(?:parallel|caller)$/.test(sharersOf(loop)?.name ?? '');

/** `simd` (10.4), `taskloop` (12.6) and `loop` (11.7) run their own iterations at once, whoever meets them. */
function partingsInLoop(context: Concurrency, work: Construct, first: Position, second: Position): Parting[] {
  const loops = dealtLoopsAround(work, first).filter((loop) => nestOf(second.loop).includes(loop));
  if (loops.length === 0 || conditionOf(work)?.isZero || constantClause(work, 'num_tasks') === 1n) return [];
  const pair = context.pairAt(work, loops[0].depth, first);
  const isTaskLoop = work.name === 'taskloop';
  const threads = isTaskLoop
    ? and(hasOtherThread(context, pair, work), runByTwoThreads(pair, work.parent ?? work, first, second))
    : TRUE;
  const apart = exactly(and(earlierIteration(pair, work, loops), threads));
  const unordered = work.name === 'simd' ? both(apart, withinSafeLength(pair, work, loops)) : apart;
  const runners = isTaskLoop ? 'tasks' : work.name === 'simd' ? 'lanes' : 'threads';
  return unordered.may === FALSE ? [] : [partingAt(pair, unordered, runners, { kind: 'iterations', work })];
}

/** Lanes keep the order of the text: what a later iteration does further down still comes later (10.4). */
export const keepsTextOrder = ({ runners, pair }: Parting): boolean =>
  runners === 'lanes' && keywordOf(pair.fork.directive, 'order') !== 'concurrent';
