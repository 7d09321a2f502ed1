// Races between a loop and what the other threads of its team do meanwhile.
import { and, atom, equal, FALSE, type Formula, not, polynomialsOf, TRUE } from '../../math/formula';
import type { Polynomial } from '../../math/polynomial';
import { inSameObject } from '../model/aliasing';
import { commonAncestor, formulaBelow } from '../model/guards';
import { indicesOf } from '../model/locations';
import {
  type Access,
  during,
  type LoopInstance,
  nestOf,
  type RegionInstance,
  type RoutineModel,
} from '../model/routine-model';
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

type RacesOf = (loop: LoopInstance) => RaceFindings | undefined;

/** A loop that shares out work among executors that started before it. */
interface Work {
  found: RaceFindings;
  executors: Executors;
  creator: RegionInstance;
  /** Its accesses to what the executors share, and its stores into what a clause copies back. */
  accesses: Access[];
}

export function findRacesAround(races: RaceFindings, racesOf: RacesOf): void {
  const { directive } = races;
  const { model, loop } = races.findings;
  const executors = executorsOf(directive).find(
    ({ kind, creator }) => (kind === 'threads' || kind === 'teams') && creator && creator !== directive,
  );
  if (!executors) return;
  const copied = clausesNamed(directive, 'reduction', 'lastprivate').flatMap(({ bases }) => bases);
  const accesses = during(loop.trace.accesses, loop).filter(
    (access) =>
      isShared(model, access, directive, executors) || (access.isWrite && copied.includes(access.location.base)),
  );
  const work = { found: races.among(executors), executors, creator: executors.creator!, accesses };
  if (executors.kind === 'threads') {
    findRacesBefore(work);
    findRacesFromLastRound(work);
  }
  if (executors.kind === 'threads' && endsInBarrier(directive)) return;
  findRacesAfter(work, racesOf);
  findRacesInNextRound(work);
}

const conflict = (one: Access, other: Access): boolean =>
  (one.isWrite || other.isWrite) && inSameObject(one.location, other.location) && !one.location.base.effect;

const isInTask = (access: Access): boolean => regionsAround(access).some((region) => isConstruct(region, 'task'));

/** When no barrier that the team meets lies between the two times. A call out of view may hold one. */
function whenNoBarrier({ found, executors, creator }: Work, start: number, end: number): Formula {
  const { loop } = found.findings;
  const { regions, obstacles } = loop.trace;
  if (during(obstacles, { start, end }).some((obstacle) => !nestOf(obstacle.loop).some(directiveOn))) return FALSE;
  const isOwn = (region: RegionInstance): boolean =>
    regionsAround({ region }).find((outer) => isConstruct(outer, 'parallel')) === creator;
  const barriers = regions.filter(
    (region) =>
      executors.kind === 'threads' && region.end > start && region.end < end && endsInBarrier(region) && isOwn(region),
  );
  return and(
    ...barriers.map((barrier) =>
      barrier.loop === loop.parent
        ? not(formulaBelow(commonAncestor(barrier.guard, loop.entryGuard), barrier.guard))
        : FALSE,
    ),
  );
}

/** Threads do not wait for each other on the way into a loop. */
function findRacesBefore(work: Work): void {
  const { found, executors, creator, accesses } = work;
  const { model, loop } = found.findings;
  const cure = 'Put a `barrier` before the loop.';
  for (const source of during(loop.trace.accesses, { start: creator.start, end: found.directive.start })) {
    const rivals = accesses.filter((sink) => conflict(source, sink));
    if (rivals.length === 0 || isInTask(source) || workOf(source, executors)) continue;
    // The clauses of the team's own directive are evaluated before it starts.
    if (!regionsAround(source).includes(creator)) continue;
    const open = whenNoBarrier(work, source.time, found.directive.start);
    if (open === FALSE || !isShared(model, source, creator, executors)) continue;
    const entered = nestOf(loop.parent).filter((outer) => outer.start > source.time);
    const atOnce = and(open, ...entered.map(({ counter, first }) => equal(counter, first)));
    for (const sink of rivals) {
      const relation = and(atOnce, whenUnprotected(found, source, sink, executors));
      if (relation !== FALSE) found.test({ source, sink, relation, executors, loops: [], cure });
    }
  }
}

const cureFor = ({ kind }: Executors): string =>
  kind === 'teams'
    ? 'Teams do not wait for each other: use two `teams` constructs.'
    : 'Take `nowait` off the earlier loop.';

/** Tests a loop that its threads leave without waiting against what they do next, up to a barrier. */
function findRacesAfter(work: Work, racesOf: RacesOf): void {
  const { found, executors, creator } = work;
  const { loop } = found.findings;
  const start = found.directive.end;
  const reporters = new Map<LoopInstance | undefined, RaceFindings>();
  for (const sink of during(loop.trace.accesses, { start, end: creator.end })) {
    if (!work.accesses.some((source) => conflict(source, sink))) continue;
    const open = whenNoBarrier(work, start, sink.time);
    if (open === FALSE) return;
    const next = workOf(sink, executors);
    const races = reporters.get(next) ?? ((next && racesOf(next)) ?? found).among(executors, loop);
    reporters.set(next, races);
    const isComparable = nestOf(sink.loop).length + 1 >= loop.depth && (next?.depth ?? loop.depth) === loop.depth;
    testLeftBehind(work, races, sink, isComparable ? open : undefined);
  }
}

/** The loop just around the work, if all the executors run through it, and the races from one of its rounds to the next. */
function roundsOf({
  found,
  executors,
  creator,
}: Work): { round: LoopInstance; races: RaceFindings; isNext: Formula } | undefined {
  const round = found.findings.loop.parent;
  const isSharedOut = nestOf(round).some((outer) => outer.start > creator.start && directiveOn(outer));
  if (!round || round.start <= creator.start || isSharedOut) return undefined;
  const races = found.among(executors, round);
  return { round, races, isNext: equal(races.findings.space.second(round.counter), round.counter.plus(1n)) };
}

/** A slow thread may still be at the end of one round when the others have started on the work of the next. */
function findRacesFromLastRound(work: Work): void {
  const { found, executors, creator, accesses } = work;
  const rounds = roundsOf(work);
  if (!rounds) return;
  const { round, races, isNext } = rounds;
  const { model, space } = races.findings;
  const arrives = and(space.secondFormula(whenNoBarrier(work, round.start, found.directive.start)), isNext);
  if (arrives === FALSE) return;
  const cure = 'Put a `barrier` before the loop.';
  for (const source of during(round.trace.accesses, { start: found.directive.end, end: round.end })) {
    const rivals = accesses.filter((sink) => conflict(source, sink));
    if (rivals.length === 0 || isInTask(source) || workOf(source, executors)) continue;
    if (!isShared(model, source, creator, executors)) continue;
    const open = and(arrives, whenNoBarrier(work, source.time, round.end));
    for (const sink of rivals) {
      const relation = and(open, whenUnprotected(races, source, sink, executors));
      if (relation !== FALSE) races.test({ source, sink, relation, executors, loops: [], cure });
    }
  }
}

/** In a loop that all threads run, those that go ahead come round to its start. */
function findRacesInNextRound(work: Work): void {
  const { found } = work;
  const { loop } = found.findings;
  const rounds = roundsOf(work);
  if (!rounds) return;
  const { round, races, isNext } = rounds;
  const { space } = races.findings;
  const leaves = and(whenNoBarrier(work, found.directive.end, round.end), isNext);
  if (leaves === FALSE) return;
  for (const sink of during(loop.trace.accesses, { start: round.start, end: loop.end })) {
    if (!work.accesses.some((source) => conflict(source, sink))) continue;
    const open = space.secondFormula(whenNoBarrier(work, round.start, sink.time));
    if (open === FALSE) return;
    testLeftBehind(work, races, sink, and(leaves, open));
  }
}

/** Tests the work that a slow executor is still at against an access of a fast one; `when` is absent if not known. */
function testLeftBehind(work: Work, races: RaceFindings, sink: Access, when: Formula | undefined): void {
  const { executors, creator } = work;
  const { model, loop } = work.found.findings;
  const { space } = races.findings;
  const next = workOf(sink, executors);
  if (isInTask(sink) || !isShared(model, sink, (next && directiveOn(next)) ?? creator, executors)) return;
  if (!when) return races.doubt();
  const iteration = ({ counter, first }: LoopInstance): Polynomial => counter.minus(first);
  const apart =
    next && isDealtAlike(model, loop, next, executors)
      ? atom('non-zero', iteration(loop).minus(space.second(iteration(next))))
      : TRUE;
  for (const source of work.accesses.filter((access) => conflict(access, sink))) {
    const relation = and(when, apart, whenUnprotected(races, source, sink, executors));
    if (relation !== FALSE) races.test({ source, sink, relation, executors, loops: [], cure: cureFor(executors) });
  }
}

/** A `taskloop` or `simd` shares nothing out among a team: each thread that comes to it runs all its iterations. */
export function findRacesOfRepeats(found: RaceFindings): void {
  const { directive, findings } = found;
  const { model, space, accesses } = findings;
  const creator = directive.parent;
  const isBare = directive.directive.constructs.every((word) => word === 'taskloop' || word === 'simd');
  if (
    !isBare ||
    creator?.directive.constructs.join() !== 'parallel' ||
    clausesNamed(creator, 'if', 'num_threads').some(({ value }) => value?.isConstant && value.constant < 2n)
  )
    return;
  const executors: Executors = { kind: 'threads', creator };
  const isAlikeInAllThreads = (access: Access): boolean =>
    ![...space.symbols.behind([...indicesOf(access.location), ...polynomialsOf(space.reaches(access))])].some(
      (unknown) => space.symbols.info(unknown).threaded,
    );
  const cure = isConstruct(directive, 'taskloop')
    ? 'Every thread runs the whole loop: put it under `single`.'
    : 'Every thread runs the whole loop: share it out among them.';
  for (const write of accesses) {
    if (
      !write.isWrite ||
      write.location.base.effect ||
      !isShared(model, write, directive, executors) ||
      !isAlikeInAllThreads(write)
    )
      continue;
    const relation = whenUnprotected(found, write, write, executors);
    if (relation !== FALSE) found.test({ source: write, sink: write, relation, executors, loops: [], cure });
  }
}

/** The loop around the access whose iterations these executors share out, if any. */
function workOf({ loop }: Access, { creator }: Executors): LoopInstance | undefined {
  return nestOf(loop).find((outer) => {
    const region = directiveOn(outer);
    return region && executorsOf(region).some((executors) => executors.creator === creator);
  });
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
