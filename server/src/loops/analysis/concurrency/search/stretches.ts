// Sorts a walk's accesses by object and by where they stand, so that the relation is asked once for many pairs.
import { locationKey, objectKey, objectLength, type Shape, shapeOf } from '../../model/locations';
import { type Access, during, type LoopInstance, nestOf, type RoutineModel } from '../../model/routine-model';
import type { Concurrency, Position } from '../parallel/parting';
import { type Construct, constructsAround } from '../run/constructs';
import { isOwnObject } from '../run/variation';
import type { UntracedPointers } from './untraced';

const WITHIN_TEAM = ['for', 'sections', 'section', 'single', 'master', 'masked', 'critical', 'atomic', 'ordered'];

/** The accesses to one object at one position. */
export interface Stretch {
  /** One for all the objects that are used there. */
  position: Position;
  accesses: Access[];
  reads: Access[];
  writes: Access[];
}

/** For each object that is used under a directive, its stretches in order of time. */
export function stretchesByObject({ model, trace }: Concurrency, untraced: UntracedPointers): Stretch[][] {
  const events = [...trace.constructs.map(({ start }) => start), ...model.trace.obstacles.map(({ time }) => time)]
    .sort((one, other) => one - other)
    .map((time) => ({ time }));
  // A loop that is not dealt out, and holds no construct and no call out of view, orders nothing between threads.
  const loops = new Set<LoopInstance>([
    ...trace.constructs.flatMap((construct) => construct.loops),
    ...model.loops.filter((loop) => during(events, loop).length > 0),
  ]);
  const cuts = [
    ...[...trace.constructs, ...trace.sealedCalls, ...loops].flatMap(({ start, end }) => [start, end]),
    ...model.trace.obstacles.map(({ time }) => time),
  ].sort((one, other) => one - other);

  const mayRace = riskIn(model, untraced);
  const objects = new Map<string, Stretch[]>();
  const seen = new Map<string, Access>();
  let position: Position | undefined;
  let next = 0;
  for (const access of model.trace.accesses.filter(mayRace)) {
    const { location, time, isWrite } = access;
    const region = access.region!;
    for (; cuts[next] < time; next++) position = undefined;
    if (!position) {
      const loop = nestOf(access.loop).findLast((each) => loops.has(each)) ?? null;
      // What holds of one access here holds of all, but for the tests around each.
      const guard = loop && loop.bodyGuard.length >= region.guard.length ? loop.bodyGuard : region.guard;
      position = { time, loop, region, guard };
      seen.clear();
    }
    const key = `${locationKey(location)} ${location.approximate} ${isWrite}`;
    if (repeats(access, seen.get(key))) continue;
    seen.set(key, access);
    const object = objectKey(location);
    const stretches = objects.get(object) ?? objects.set(object, []).get(object)!;
    if (stretches.at(-1)?.position !== position) stretches.push({ position, accesses: [], reads: [], writes: [] });
    const { accesses, reads, writes } = stretches.at(-1)!;
    accesses.push(access);
    (isWrite ? writes : reads).push(access);
  }
  return [...objects.values()];
}

/** Tells the accesses under a directive that are to an object which is written there, and may be shared. */
function riskIn(model: RoutineModel, untraced: UntracedPointers): (access: Access) => boolean {
  const isUnderDirective = ({ region, location }: Access): boolean =>
    region !== null && location.synchronised !== true && !location.base.effect?.threadSafe;
  const accesses = model.trace.accesses.filter(isUnderDirective);
  if (accesses.some((access) => untraced.has(access))) return isUnderDirective;
  const written = new Set<Shape>();
  const shared = new Set<Shape>();
  const objectOf = ({ location }: Access): Shape => shapeOf(location, objectLength(location));
  accesses.forEach((access) => {
    const object = objectOf(access);
    if (access.isWrite) written.add(object);
    if (!shared.has(object) && !isOwnToAll(access)) shared.add(object);
  });
  return (access) => isUnderDirective(access) && written.has(objectOf(access)) && shared.has(objectOf(access));
}

/** Whether it was made inside the innermost team around the access, and no construct there starts anything else. */
function isOwnToAll({ region, location }: Access): boolean {
  let construct = region as Construct | null;
  while (construct?.directive.dialect === 'openmp' && WITHIN_TEAM.includes(construct.name))
    construct = construct.parent;
  const isTeam =
    construct?.directive.dialect === 'openmp' && (construct.name === 'parallel' || construct.name === 'caller');
  return isTeam && !location.base.variable?.threadPrivate && isOwnObject(location, construct!);
}

/** The same access again tells nothing new, unless the order of the text or a lock tells the two apart. */
const repeats = (access: Access, twin: Access | undefined): boolean =>
  twin?.guard === access.guard &&
  twin.constraint === access.constraint &&
  twin.location.synchronised === access.location.synchronised &&
  twin.locks.length + access.locks.length === 0 &&
  !constructsAround(access).some(({ name }) => name === 'simd' || name === 'atomic');
