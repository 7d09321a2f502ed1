// What keeps two accesses from happening at the same moment, though their threads run side by side.
import { and, type Formula, not, or } from '../../../math/formula';
import { type Alternative, indicesOf, shapeKey } from '../../model/locations';
import { type Access } from '../../model/routine-model';
import { spelling } from '../../model/visible-variables';
import { clausesNamed } from '../directives';
import { constructOf, constructsAround, contains, isDeferred, isTask, sharersOf } from '../run/constructs';
import { isOwnObject } from '../run/variation';
import { keepsTextOrder } from '.';
import { notInOrder } from './ordered';
import type { ExecutionPair } from './pair';
import {
  ALWAYS_UNORDERED,
  both,
  type Concurrency,
  exactly,
  ORDERED,
  type Parting,
  type Unordered,
  unsure,
} from './parting';

export function notExcluded(context: Concurrency, parting: Parting, first: Access, second: Access): Unordered {
  const { atomic, byClause } = context.trace;
  const { pair, runners, cause } = parting;
  if ([first, second].every((access) => atomic.has(access) || access.location.synchronised)) return ORDERED;
  if (keepsTextOrder(parting) && first.time < second.time) return ORDERED;
  const isCopying = (access: Access): boolean => byClause.has(access) && sharersOf(constructOf(access)!) === pair.fork;
  // `distribute` takes no `reduction`, so each team combines its own share into the variable (17.2).
  const isEachTeams = constructOf(first)?.name === 'distribute' && byClause.get(first)?.clause?.name === 'reduction';
  if (cause.kind === 'same-phase' && isCopying(first) && isCopying(second) && !isEachTeams) {
    // One construct orders its own copying (5.4.5, 5.5.6). Two combine into one variable under the same lock, in practice.
    if (first.region === second.region && !cause.round) return ORDERED;
    if ([first, second].every((access) => byClause.get(access)!.clause?.name === 'reduction'))
      return unsure('two-reductions');
  }
  const inOrder =
    cause.kind === 'iterations' && runners !== 'teams'
      ? notInOrder(context, parting, cause.work, first, second)
      : ALWAYS_UNORDERED;
  // Locks and `critical` hold within one contention group, which is one team of a league (1.2.2).
  if (runners === 'teams' || runners === 'lanes' || [first, second].some((access) => leavesGroup(pair, access)))
    return inOrder;
  const others = criticalNames(context, pair, second);
  if (criticalNames(context, pair, first).some((name) => others.includes(name))) return ORDERED;
  return both(inOrder, exactly(noCommonLock(context, pair, first, second)));
}

const leavesGroup = ({ fork }: ExecutionPair, access: Access): boolean =>
  constructsAround(access).some(({ name, start }) => name === 'teams' && start > fork.start);

/** What was taken before the two parted, or before a deferred task was made, excludes nothing. */
function heldSince({ fork }: ExecutionPair, access: Access): number {
  const task = constructsAround(access).find((each) => isTask(each) && isDeferred(each));
  const startsOthers = contains(fork, access.time) || fork.name !== 'task';
  return Math.max(task?.start ?? 0, startsOthers ? fork.start : 0);
}

function criticalNames({ model }: Concurrency, pair: ExecutionPair, access: Access): string[] {
  const since = heldSince(pair, access);
  return constructsAround(access)
    .filter(({ name, start }) => name === 'critical' && start > since)
    .map((critical) => clausesNamed(critical, 'critical')[0]?.clause.words[0] ?? '')
    .map((name) => spelling(model, name));
}

function noCommonLock({ trace }: Concurrency, pair: ExecutionPair, first: Access, second: Access): Formula {
  const held = (access: Access): Alternative[] =>
    access.locks.filter(
      ({ location }) => trace.lockTimes.get(location)! > heldSince(pair, access) && !isOwnObject(location, pair.fork),
    );
  return and(
    ...held(first).flatMap((own) =>
      held(second)
        .filter(({ location }) => shapeKey(location) === shapeKey(own.location))
        .map((other) => {
          const others = indicesOf(other.location);
          const differ = indicesOf(own.location).map((index, at) => pair.differ(others[at], index));
          return or(not(own.when), not(pair.secondFormula(other.when)), ...differ);
        }),
    ),
  );
}
