import { and, atom, TRUE } from '../../math/formula';
import type { Polynomial } from '../../math/polynomial';
import { inSameObject } from '../model/aliasing';
import { during, type LoopInstance, nestOf, type RegionInstance, type RoutineModel } from '../model/routine-model';
import {
  associatedLoops,
  clausesNamed,
  directiveOn,
  endsInBarrier,
  type Executors,
  executorsOf,
  isConstruct,
  regionsAround,
} from './constructs';
import { whenUnprotected } from './exclusion';
import type { RaceFindings } from './race-findings';
import { isShared } from './sharing';

/** Tests a loop that its threads leave without waiting against what they do next, up to a barrier. */
export function findRacesAfter(
  model: RoutineModel,
  loop: LoopInstance,
  racesOf: (loop: LoopInstance) => RaceFindings | undefined,
): void {
  const region = directiveOn(loop)!;
  const executors = executorsOf(region).find(
    ({ kind, creator }) => (kind === 'threads' || kind === 'teams') && creator && creator !== region,
  );
  if (!executors || (executors.kind === 'threads' && endsInBarrier(region))) return;
  const creator = executors.creator!;
  const { accesses, regions, obstacles } = loop.trace;
  const barrier =
    executors.kind === 'threads'
      ? regions.find((other) => other.start > region.end && endsInBarrier(other))
      : undefined;
  // A call out of view may hold a barrier.
  const unseen = obstacles.find(({ time, loop: around }) => time > region.end && !nestOf(around).some(directiveOn));
  const end = Math.min(creator.end, barrier?.end ?? Infinity, unseen?.time ?? Infinity);
  const reduced = clausesNamed(region, 'reduction', 'lastprivate').flatMap(({ bases }) => bases);
  const earlier = during(accesses, loop).filter(
    (access) =>
      isShared(model, access, region, executors) || (access.isWrite && reduced.includes(access.location.base)),
  );

  for (const sink of during(accesses, { start: region.end, end })) {
    const next = nestOf(sink.loop).find(
      (other) => other.start > region.end && !other.inCallee && sharesWork(other, executors),
    );
    const found = racesOf(next ?? loop);
    const rivals = earlier.filter(
      (source) =>
        (source.isWrite || sink.isWrite) &&
        inSameObject(source.location, sink.location) &&
        !source.location.base.effect,
    );
    if (!found || rivals.length === 0 || !isShared(model, sink, (next && directiveOn(next)) ?? creator, executors))
      continue;
    if (regionsAround(sink).some((other) => isConstruct(other, 'task'))) continue;
    const { space } = found.findings;
    const iteration = ({ counter, first }: LoopInstance): Polynomial => counter.minus(first);
    const apart =
      next && isDealtAlike(model, loop, next, executors)
        ? atom('non-zero', iteration(loop).minus(space.second(iteration(next))))
        : TRUE;
    const cure =
      executors.kind === 'teams'
        ? 'Teams do not wait for each other: use two `teams` constructs.'
        : 'Take `nowait` off the earlier loop.';
    for (const source of rivals) {
      const relation = and(apart, whenUnprotected(space, loop.trace, source, sink, executors));
      if (nestOf(sink.loop).length + 1 >= loop.depth && (next?.depth ?? loop.depth) === loop.depth)
        found.test({ source, sink, relation, executors, loops: [], cure });
      else found.isInDoubt = true;
    }
  }
}

function sharesWork(loop: LoopInstance, { creator }: Executors): boolean {
  const region = directiveOn(loop);
  return region !== undefined && executorsOf(region).some((executors) => executors.creator === creator);
}

/** Static schedules with the same chunk size give iteration k of two equally long loops to the same thread. */
function isDealtAlike(model: RoutineModel, first: LoopInstance, second: LoopInstance, { kind }: Executors): boolean {
  const scheduleOf = (region: RegionInstance): string | undefined => {
    const [schedule] = clausesNamed(region, kind === 'teams' ? 'dist_schedule' : 'schedule');
    // With no clause the schedule is the implementation's, which in practice is static.
    const isStatic = (schedule?.clause.words[0] ?? 'static').toLowerCase() === 'static';
    const counts = associatedLoops(model, region).map(({ first: from, last }) => last?.minus(from).key);
    return isStatic && !counts.includes(undefined) ? `${schedule?.value?.key} ${counts.join()}` : undefined;
  };
  const [one, other] = [first, second].map((loop) => scheduleOf(directiveOn(loop)!));
  return one !== undefined && one === other;
}
