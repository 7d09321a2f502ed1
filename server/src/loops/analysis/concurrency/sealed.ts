// A call that has its barrier phases to itself. All its races are between its own accesses, and are reported in the
// callee, so the caller's walk need not go through it.
import { isOwned } from '../alias';
import { ENDLESS } from '../model/endless';
import { encloses } from '../model/guards';
import { type Access, during, type RegionInstance, type RoutineModel } from '../model/routine-model';
import type { Walk } from '../walk';
import { clauseOf, regionsAround } from './directives';
import { type Construct, constructOf, endsInBarrier, type ThreadedTrace } from './run/constructs';
import { isOwnObject } from './run/variation';

const isOrphanedBarrier = (region: RegionInstance): boolean =>
  !region.inCallee &&
  regionsAround({ region }).length === 1 &&
  /^(?:for|sections|single|workshare|barrier)$/.test(region.directive.constructs[0]) &&
  !clauseOf(region.directive, 'nowait');

/** Whether the routine takes no arguments, and one of its own barriers surely follows each of its accesses to what is shared. */
export function endsItsPhase({ routine, trace }: RoutineModel): boolean {
  const barriers = trace.regions.filter(isOrphanedBarrier).reverse();
  const isSealed = ({ location, time, guard }: Access): boolean =>
    (location.base.variable?.storage === 'local' && isOwned(location, ENDLESS)) ||
    barriers.some((barrier) => barrier.end > time && encloses(barrier.guard, guard));
  return (
    barriers.length > 0 &&
    routine.parameters.length === 0 &&
    trace.obstacles.length === 0 &&
    trace.accesses.every(isSealed)
  );
}

/** The team that is here, if it is in no other and has done nothing to what is shared since its start or a barrier. */
export function idleTeamAt(walk: Walk, { constructs, sealedCalls }: ThreadedTrace): Construct | undefined {
  const team = constructOf(walk);
  if (team?.name !== 'parallel' || team.parent || team.loop !== walk.loop || walk.state.locks?.length) return undefined;
  const last = constructs.findLast(({ parent }) => parent === team);
  if (last && !(endsInBarrier(last) && encloses(last.guard, walk.state.guard))) return undefined;
  const phase = { start: last?.end ?? team.start, end: walk.clock };
  const isPending = ({ location, time }: Access): boolean =>
    !isOwnObject(location, team) && !sealedCalls.some(({ start, end }) => start <= time && time < end);
  const isIdle =
    !during(walk.trace.accesses, phase).some(isPending) && during(walk.trace.obstacles, phase).length === 0;
  return isIdle ? team : undefined;
}
