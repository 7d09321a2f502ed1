// Threads that wait for each other by hand: one spins until another sets a flag. What order that gives is not worked out.
import { inSameObject } from '../../alias';
import { type Access, during, type LoopInstance, nestOf } from '../../model/routine-model';
import type { Concurrency } from '../parallel/parting';
import { type Construct, constructsAround, contains, endsInBarrier, hasClause, sharersOf } from '../run/constructs';
import { isOwnObject } from '../run/variation';

export interface Handshake {
  spin: LoopInstance;
  /** The spin's read of the flag. */
  flag: Access;
  /** The writes, elsewhere, that may end the spin. */
  signals: Access[];
  /** It reads the flag in a way that makes what the other thread stored before visible (1.4.5). */
  acquires: boolean;
  /** The team has `flush` directives, by which the author means to see to that. */
  isFlushed: boolean;
}

const known = new WeakMap<Construct, Handshake[]>();

export function handshakesIn(context: Concurrency, team: Construct): Handshake[] {
  if (!known.has(team)) {
    const loops = context.model.loops.filter(({ start, counting }) => contains(team, start) && counting !== 'counted');
    known.set(
      team,
      loops.flatMap((loop) => handshakeAt(context, team, loop) ?? []),
    );
  }
  return known.get(team)!;
}

function handshakeAt({ model, trace }: Concurrency, team: Construct, spin: LoopInstance): Handshake | undefined {
  const inside = trace.constructs.filter(({ start }) => contains(spin, start));
  if (inside.some((each) => endsInBarrier(each) || sharersOf(each))) return undefined;
  const isShared = ({ location }: Access): boolean => !isOwnObject(location, team) && !location.base.effect;
  const accesses = during(model.trace.accesses, spin).filter(isShared);
  const others = during(model.trace.accesses, team).filter(({ isWrite, time }) => isWrite && !contains(spin, time));
  const signalsOf = ({ location }: Access): Access[] =>
    others.filter((write) => inSameObject(write.location, location));
  const flag = accesses.find((read) => !read.isWrite && read.type.kind !== 'real' && signalsOf(read).length > 0);
  // A loop that does work of its own on shared data is not waiting.
  if (!flag || accesses.some(({ isWrite, location }) => isWrite && !inSameObject(location, flag.location)))
    return undefined;
  const isAcquire = (each: Construct): boolean =>
    each.name === 'critical' || ['seq_cst', 'acq_rel', 'acquire'].some((order) => hasClause(each, order));
  const acquires = flag.locks.length > 0 || constructsAround(flag, team).some(isAcquire);
  const isFlushed = trace.constructs.some(({ name, start }) => name === 'flush' && contains(team, start));
  const isFixedCell = flag.location.path.every(
    (step) => step.kind !== 'index' || model.symbols.depthOf(step.index) < spin.depth,
  );
  return isFixedCell ? { spin, flag, signals: signalsOf(flag), acquires, isFlushed } : undefined;
}

/** Whether one access may come before a signal, and the other after the spin that waits for it. */
export function mayOrder({ spin, signals }: Handshake, team: Construct, one: Access, other: Access): boolean {
  const inOneLoop = (access: Access, loop: LoopInstance | null): boolean =>
    nestOf(access.loop).some((around) => around.start > team.start && nestOf(loop).includes(around));
  const isBefore = (access: Access): boolean =>
    signals.some(({ time, loop }) => access.time < time || inOneLoop(access, loop));
  const isAfter = (access: Access): boolean => access.time > spin.start || inOneLoop(access, spin);
  return (isBefore(one) && isAfter(other)) || (isBefore(other) && isAfter(one));
}
