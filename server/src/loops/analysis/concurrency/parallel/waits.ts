// Whether a thread can get from one point to another without passing one where it waits: a barrier, or a `taskwait`.
import { and, equal, FALSE, type Formula, less, not, or, TRUE } from '../../../math/formula';
import { commonAncestor, encloses, formulaBelow, guardsBelow } from '../../model/guards';
import { during, type LoopInstance, nestOf } from '../../model/routine-model';
import type { Construct } from '../run/constructs';
import { type ExecutionPair, iterationOf } from './pair';
import { ALWAYS_UNORDERED, both, exactly, ORDERED, type Position, type Unordered, unsure } from './parting';

/** In order of time. */
export interface Waits {
  points: Position[];
  /** Calls out of view, which may hold more. */
  hidden: Position[];
}

export const endOf = ({ end, loop, parent, guard }: Construct): Position => ({
  time: end,
  loop,
  region: parent,
  guard,
});

export const inOrder = (points: Position[]): Position[] => points.sort((one, other) => one.time - other.time);

/** The second comes later, in the same iteration of the loops around both. */
export function noWaitBetween(pair: ExecutionPair, waits: Waits, first: Position, second: Position): Unordered {
  const depth = sharedDepth(first, second);
  const range = { start: first.time + 1, end: second.time };
  const sides = [first, second];
  const parts: Unordered[] = [];
  for (const point of during(waits.points, range)) {
    const [own, other] = sides.map((side) => sharedDepth(point, side));
    if (own >= other) parts.push(notPassed(point, first));
    if (other >= own) parts.push(inSecond(pair, notPassed(point, second)));
    if (parts.slice(-2).some(({ may }) => may === FALSE)) return ORDERED;
  }
  return both(
    ...parts,
    leaves(waits, first, depth),
    inSecond(pair, enters(waits, second, depth)),
    noneHidden(waits, range),
  );
}

/** The second is in a later iteration of `round`. */
export function noWaitAcross(
  pair: ExecutionPair,
  waits: Waits,
  first: Position,
  second: Position,
  round: LoopInstance,
): Unordered {
  const rest = { start: first.time + 1, end: round.end };
  const start = { start: round.start, end: second.time };
  const parts: Unordered[] = [];
  for (const [range, side] of [
    [rest, first],
    [start, second],
  ] as const) {
    for (const point of during(waits.points, range)) {
      if (range === rest && isInEach(point, round)) return ORDERED;
      const open = notPassed(point, side);
      if (open.may === FALSE) return ORDERED;
      parts.push(range === rest ? open : inSecond(pair, open));
    }
  }
  const gap = pair.gap(iterationOf(round));
  const [isNext, isLater] = [equal(gap, 1n), less(gap.times(-1n), 0n)];
  const inside = during(waits.points, round);
  const apart =
    inside.length === 0
      ? exactly(isLater)
      : inside.some((point) => isInEach(point, round))
        ? exactly(isNext)
        : unsure('skipped-wait', isLater, isNext);
  const waitsLater = during(waits.points, rest).length > 0;
  if (waitsLater) parts.push(exactly(goesRound(round, first)));
  // A jump out of an inner loop may leave this one too, and the walk does not keep which jump was taken.
  const jumpsOut = (loop: LoopInstance): boolean => loop.exits.some(({ isStop }) => !isStop);
  const mayLeaveBoth = (loop: LoopInstance): boolean => jumpsOut(loop) && during(waits.points, loop).length > 0;
  if (jumpsOut(round) && nestOf(first.loop).slice(round.depth).some(mayLeaveBoth)) parts.push(unsure('skipped-wait'));
  const ends = [leaves(waits, first, round.depth), inSecond(pair, enters(waits, second, round.depth))];
  return both(...parts, apart, ...ends, noneHidden(waits, rest), noneHidden(waits, start));
}

/** There is a later iteration only if that of the position does not jump out. */
export const goesRound = ({ endGuard }: LoopInstance, { guard }: Pick<Position, 'guard'>): Formula =>
  formulaBelow(commonAncestor(endGuard, guard), endGuard);

function sharedDepth(one: Position, other: Position): number {
  const [nest, otherNest] = [nestOf(one.loop), nestOf(other.loop)];
  let depth = 0;
  while (depth < nest.length && nest[depth] === otherNest[depth]) depth++;
  return depth;
}

export const inSecond = (pair: ExecutionPair, { may, sure, uncertainty }: Unordered): Unordered =>
  uncertainty
    ? unsure(uncertainty, pair.secondFormula(may), pair.secondFormula(sure))
    : exactly(pair.secondFormula(may));

const noneHidden = ({ hidden }: Waits, range: { start: number; end: number }): Unordered =>
  during(hidden, range).length > 0 ? unsure('hidden-wait') : ALWAYS_UNORDERED;

/** Whether every iteration that runs to the end of the loop's body passes the point. */
const isInEach = (point: Position, loop: LoopInstance): boolean =>
  point.loop === loop &&
  guardsBelow(commonAncestor(point.guard, loop.endGuard), point.guard).every(({ formula }) => formula === TRUE);

/** When an execution that is at `side` does not pass the point. If that is in a loop of its own, its first iteration does not. */
function notPassed(point: Position, side: Position): Unordered {
  const loops = nestOf(point.loop).slice(sharedDepth(point, side));
  if (loops.length === 0 && encloses(point.guard, side.guard)) return ORDERED;
  const passes = formulaBelow(commonAncestor(point.guard, side.guard), point.guard);
  if (loops.length === 0) {
    // A thread that ends the program lets no other past the point.
    const stops = (point.loop?.exits ?? []).filter(({ isStop }) => isStop);
    const goesOn = stops.map(({ guard }) => not(formulaBelow(commonAncestor(guard, side.guard), guard)));
    return exactly(and(not(passes), ...(side.time < point.time ? goesOn : [])));
  }
  const isSkipped = not(formulaBelow(commonAncestor(loops[0].entryGuard, side.guard), loops[0].entryGuard));
  return unsure(
    'skipped-wait',
    and(not(passes), ...loops.map(({ counter, first }) => equal(counter, first))),
    isSkipped,
  );
}

/** An execution gets out of a loop that waits only from its last iteration, or by a jump that is still ahead of it. */
function leaves(waits: Waits, position: Position, depth: number): Unordered {
  const isCounted = ({ counter, last, exits }: LoopInstance): Formula =>
    last && exits.length === 0 ? equal(counter, last) : TRUE;
  const { loop } = position;
  const mayJump = loop?.last && loop.depth > depth && loop.exits.length > 0 && during(waits.points, loop).length > 0;
  return both(
    atEnds(waits, position, depth, isCounted),
    mayJump
      ? unsure('skipped-wait', TRUE, or(equal(loop.counter, loop.last!), not(goesRound(loop, position))))
      : ALWAYS_UNORDERED,
  );
}

const enters = (waits: Waits, position: Position, depth: number): Unordered =>
  atEnds(waits, position, depth, ({ counter, first }) => equal(counter, first));

function atEnds(
  { points }: Waits,
  position: Position,
  depth: number,
  isAtEnd: (loop: LoopInstance) => Formula,
): Unordered {
  const parts = nestOf(position.loop)
    .slice(depth)
    .map((loop) => {
      const inside = during(points, loop);
      if (inside.length === 0) return ALWAYS_UNORDERED;
      return inside.some((point) => isInEach(point, loop))
        ? exactly(isAtEnd(loop))
        : unsure('skipped-wait', TRUE, isAtEnd(loop));
    });
  return both(...parts);
}
