// What a thread gets from the OpenMP library: its number, the size of its team, and locks (18.2, 18.9).
import { type Expression, INT, type Span } from '../../../ir';
import { atLeast } from '../../../math/formula';
import { Polynomial } from '../../../math/polynomial';
import { encloses, type Guard } from '../../model/guards';
import { type Pointer, shapeKey, type Value } from '../../model/locations';
import { type LoopInstance, nestOf } from '../../model/routine-model';
import { evaluate, evaluateNumber } from '../../walk/expressions';
import { releaseLock, takeLock } from '../../walk/locks';
import { targetsOf } from '../../walk/pointers';
import type { Walk } from '../../walk/walk';
import { constructsAround, hasClause, TEAMS, type ThreadedTrace } from './constructs';

const anySize = ({ symbols }: Walk): Polynomial =>
  symbols.fresh('input', { name: 'threads', range: { min: 1n, max: null } });

export class Runtime {
  private readonly takings: { shape: string; loop: LoopInstance | null }[] = [];
  /** The last call of `omp_set_num_threads`. */
  private setting?: { size: Polynomial; guard: Guard; time: number };
  /** The last call of `omp_set_max_active_levels` or `omp_set_nested`, if it allows one level. */
  private oneLevel?: { guard: Guard; time: number };
  private unsetSize?: Polynomial;
  private sizeOfCallers?: Polynomial;

  constructor(private readonly trace: ThreadedTrace) {}

  /** That of a team with no `num_threads`. */
  defaultSize(walk: Walk): Polynomial {
    if (this.isTooDeep(walk)) return Polynomial.ONE;
    const { setting } = this;
    // A call out of view may set another, and only a size of one would then hide a race.
    const mayBeRaised =
      setting?.size.equals(Polynomial.ONE) &&
      walk.trace.obstacles.some(({ time, region }) => time >= setting.time && !region);
    return setting && !mayBeRaised && encloses(setting.guard, walk.state.guard)
      ? setting.size
      : (this.unsetSize ??= anySize(walk));
  }

  call(walk: Walk, { operation, operand, span }: Expression & { kind: 'runtime' }): Value {
    if (operation === 'lock' || operation === 'unlock') {
      const targets = operand ? targetsOf(walk, evaluate(walk, operand)) : [];
      if (operation === 'lock') this.take(walk, targets);
      else this.release(walk, targets, span);
      return Polynomial.ZERO;
    }
    if (operation === 'set-levels' || operation === 'set-nested') {
      const levels = evaluateNumber(walk, operand!);
      const isOne = operation === 'set-nested' ? levels.isZero : levels.equals(Polynomial.ONE);
      this.oneLevel = isOne && !walk.region ? { guard: walk.state.guard, time: walk.clock } : undefined;
      return levels;
    }
    if (operation === 'set-threads') {
      const size = evaluateNumber(walk, operand!);
      // Inside a team it sets the size of the teams nested in it, until the team ends.
      this.setting = walk.region ? undefined : { size, guard: walk.state.guard, time: walk.clock };
      this.unsetSize = undefined;
      return size;
    }
    const around = constructsAround(walk);
    if (operation === 'in-parallel') {
      const size = around.findLast(({ name }) => name === 'parallel' || name === 'caller')?.size;
      const otherwise = walk.anyValue('input', INT);
      return size ? walk.arithmetic.select(atLeast(size, 2n), Polynomial.ONE, otherwise) : otherwise;
    }
    const asksSize = operation === 'thread-count' || operation === 'max-threads';
    const owner = around.find(
      ({ name, number }) =>
        name === 'teams' || (asksSize ? TEAMS.includes(name) : operation !== 'team-number' && number),
    );
    if (owner) owner.isNumberUsed = true;
    // Before a team starts, `omp_get_num_threads` says nothing of its size.
    if (operation === 'thread-count' && !owner) return (this.sizeOfCallers ??= anySize(walk));
    if (asksSize) return owner?.size ?? this.defaultSize(walk);
    if (operation === 'thread-number' && owner?.name === 'teams') return Polynomial.ZERO;
    const name = operation === 'team-number' ? 'team' : 'thread';
    return owner?.number ?? walk.symbols.intern(name, 'input', { name, range: { min: 0n, max: null } });
  }

  /** Whether a team that starts here would be the second active level, where only one is allowed. */
  private isTooDeep(walk: Walk): boolean {
    const { oneLevel } = this;
    if (!oneLevel || !encloses(oneLevel.guard, walk.state.guard)) return false;
    const around = constructsAround(walk);
    // A device has settings of its own, and a call out of view may change the host's.
    if (around.some(({ name, directive }) => name === 'target' || directive.dialect !== 'openmp')) return false;
    if (walk.trace.obstacles.some(({ time }) => time >= oneLevel.time)) return false;
    return around.some(
      (outer) =>
        outer.name === 'parallel' && outer.size && !outer.size.equals(Polynomial.ONE) && !hasClause(outer, 'if'),
    );
  }

  private take(walk: Walk, targets: Pointer): void {
    const taken = targets.map(({ when, location }) => ({ when, location: { ...location } }));
    for (const { location } of taken) {
      this.trace.lockTimes.set(location, walk.clock++);
      if (walk.recording) this.takings.push({ shape: shapeKey(location), loop: walk.loop });
    }
    takeLock(walk, taken);
  }

  private release(walk: Walk, targets: Pointer, span: Span): void {
    const shapes = targets.map(({ location }) => shapeKey(location));
    const isHeld = walk.state.locks?.some(({ location }) => shapes.includes(shapeKey(location)));
    if (walk.recording && !isHeld) {
      const loop = this.takings.findLast(({ shape }) => shapes.includes(shape))?.loop;
      if (loop && !nestOf(walk.loop).includes(loop))
        this.trace.keptLocks.push({ start: loop.start, end: walk.clock++ });
      else this.trace.strayReleases.push(walk.clock++);
    }
    releaseLock(walk, targets, span);
  }
}
