// Which iterations of a loop that a construct deals out may run at once.
import { and, atLeast, atMost, equal, FALSE, type Formula, less, not, or, TRUE } from '../../../math/formula';
import { Polynomial } from '../../../math/polynomial';
import type { Symbols } from '../../model/symbols';
import { type LoopInstance, nestOf } from '../../model/routine-model';
import { clauseOf, clausesNamed, constantClause, keywordOf } from '../directives';
import { dealtCountOf } from '../run';
import type { Construct } from '../run/constructs';
import { type ExecutionPair, iterationOf } from './pair';
import { ALWAYS_UNORDERED, exactly, type Position, type Unordered, unsure } from './parting';

export const dealtLoopsOf = (work: Construct): LoopInstance[] => work.loops.slice(0, dealtCountOf(work));

/** The construct's loops that the position is in. The header of the outermost is in none. */
export const dealtLoopsAround = (work: Construct, { loop }: Position): LoopInstance[] =>
  dealtLoopsOf(work).filter((dealt) => nestOf(loop).includes(dealt));

function quotient(symbols: Symbols, value: Polynomial, divisor: bigint): Polynomial {
  if (divisor < 2n) return value;
  return symbols.intern(`chunk:${divisor}`, 'defined', { operands: [value] }, (self) =>
    and(atMost(self.times(divisor), value), less(value, self.times(divisor).plus(divisor))),
  );
}

/** Where each loop's iteration stands. After `tile` or `unroll` it is the tiles that are dealt out (9.1, 9.2). */
function coordinatesOf(symbols: Symbols, work: Construct, loops: LoopInstance[]): Polynomial[] {
  const sizes = clausesNamed(work, 'tile-size').map(({ value }) => (value?.isConstant ? value.constant : 1n));
  return loops.map((loop, level) => quotient(symbols, iterationOf(loop), sizes[level] ?? 1n));
}

/** The logical iteration number (4.4.2), if it is affine. */
function logicalNumber(symbols: Symbols, work: Construct, loops: LoopInstance[]): Polynomial | undefined {
  if (loops.length !== dealtLoopsOf(work).length || (loops.length > 1 && clauseOf(work.directive, 'tile-size')))
    return undefined;
  const coordinates = coordinatesOf(symbols, work, loops);
  let number = coordinates[0];
  for (const [level, { first, last }] of loops.entries()) {
    const count = last?.minus(first).plus(1n);
    if (level === 0) continue;
    if (!count?.isConstant) return undefined;
    number = number.times(count).plus(coordinates[level]);
  }
  return number;
}

const scheduleClause = ({ name }: Construct): string => (name === 'distribute' ? 'dist_schedule' : 'schedule');

/** The number of the chunk, all of whose iterations go to one thread, if chunks have a constant size (11.5.3, 12.6.1). */
function chunkOf(symbols: Symbols, work: Construct, loops: LoopInstance[]): Polynomial | undefined {
  const [grain] = work.name === 'taskloop' ? clausesNamed(work, 'grainsize') : [];
  if (grain?.value?.isConstant && grain.clause.modifier?.toLowerCase() === 'strict') {
    const iteration = logicalNumber(symbols, work, loops);
    return iteration && quotient(symbols, iteration, grain.value.constant);
  }
  const [schedule] = work.name === 'for' || work.name === 'distribute' ? clausesNamed(work, scheduleClause(work)) : [];
  const isFixed = schedule?.value?.isConstant && /^(?:static|dynamic)$/i.test(schedule.clause.words[0]);
  const number =
    isFixed && !/simd/i.test(schedule.clause.modifier ?? '') ? logicalNumber(symbols, work, loops) : undefined;
  return number && quotient(symbols, number, schedule.value!.constant);
}

/** The first execution is in an earlier iteration than the second, and in another chunk. */
export function earlierIteration(pair: ExecutionPair, work: Construct, loops: LoopInstance[]): Formula {
  const coordinates = coordinatesOf(pair.symbols, work, loops);
  const chunk = chunkOf(pair.symbols, work, loops);
  const earlier = coordinates.map((coordinate, level) =>
    and(...coordinates.slice(0, level).map((outer) => pair.agree(outer)), atLeast(pair.gap(coordinate), 1n)),
  );
  // All the threads must find the same bounds (11.5).
  const bounds = [loops[0].first, loops[0].last ?? Polynomial.ZERO].map((bound) => pair.agree(bound));
  return and(or(...earlier), chunk ? atLeast(pair.gap(chunk), 1n) : TRUE, ...bounds);
}

/** `safelen` counts logical iterations, which under `collapse` run through all the loops (10.4.1). */
export function withinSafeLength(pair: ExecutionPair, simd: Construct, loops: LoopInstance[]): Unordered {
  const length = constantClause(simd, 'safelen');
  if (length === undefined) return clauseOf(simd.directive, 'safelen') ? unsure('safelen') : exactly(TRUE);
  const number = logicalNumber(pair.symbols, simd, loops);
  if (number) return exactly(less(pair.gap(number), length));
  const inOneRow = and(...loops.slice(0, -1).map((loop) => pair.agree(iterationOf(loop))));
  const isNear = and(inOneRow, less(pair.gap(iterationOf(loops.at(-1)!)), length));
  return unsure('safelen', or(isNear, ...loops.slice(0, -1).map((loop) => pair.differ(iterationOf(loop)))), isNear);
}

/** With no clause the schedule is the implementation's, which in practice is static. */
function isStatic(work: Construct): boolean {
  const { directive, name } = work;
  if (!/^open(?:mp|acc)$/.test(directive.dialect) || (name !== 'for' && name !== 'distribute')) return false;
  const schedule = clauseOf(directive, scheduleClause(work));
  const isLoose =
    /simd/i.test(schedule?.modifier ?? '') || /unconstrained/i.test(clauseOf(directive, 'order')?.modifier ?? '');
  return (keywordOf(directive, scheduleClause(work)) ?? 'static') === 'static' && !isLoose;
}

/** Static schedules with one chunk size give iteration k of two equally long loops to the same thread (11.5.3). */
export function notDealtAlike(
  pair: ExecutionPair,
  one: Construct,
  first: Position,
  other: Construct,
  second: Position,
): { apart: Formula; sameCounts?: Formula } {
  const [own, others] = [dealtLoopsAround(one, first), dealtLoopsAround(other, second)];
  const shapeOf = (work: Construct, loops: LoopInstance[]): (Polynomial | undefined)[] => [
    clausesNamed(work, scheduleClause(work))[0]?.value ?? Polynomial.ZERO,
    ...clausesNamed(work, 'tile-size').map(({ value }) => value),
    ...loops.map(({ first: from, last }) => last?.minus(from)),
  ];
  const [shape, otherShape] = [shapeOf(one, own), shapeOf(other, others)];
  const isWhole = own.length === dealtLoopsOf(one).length && others.length === dealtLoopsOf(other).length;
  const isComparable = isWhole && own.length > 0 && own.length === others.length && shape.length === otherShape.length;
  if (!isComparable || !isStatic(one) || !isStatic(other) || [...shape, ...otherShape].includes(undefined))
    return { apart: TRUE };
  const unitOf = (work: Construct, loops: LoopInstance[]): Polynomial[] => {
    const chunk = chunkOf(pair.symbols, work, loops);
    return chunk ? [chunk] : coordinatesOf(pair.symbols, work, loops);
  };
  const [unit, otherUnit] = [unitOf(one, own), unitOf(other, others)];
  if (unit.length !== otherUnit.length) return { apart: TRUE };
  const isOtherShape = shape.map((part, at) =>
    part!.equals(otherShape[at]!) && one !== other ? FALSE : pair.differ(otherShape[at]!, part),
  );
  const apart = or(...isOtherShape, ...unit.map((part, at) => pair.differ(otherUnit[at], part)));
  // `n` and `size - 2` may well be one number, unlike `n` and `n - 2`.
  const namesIn = (count: Polynomial): string => [...count.unknowns()].sort().join();
  const open = isOtherShape.filter((_, at) => namesIn(shape[at]!) !== namesIn(otherShape[at]!));
  return { apart, sameCounts: open.length > 0 ? not(or(...open)) : undefined };
}

/** A static schedule deals the chunks out in turn, from thread 0; with no chunk size, one to each thread (11.5.3). */
export function ownerOf(symbols: Symbols, team: Construct, work: Construct | undefined, position: Position): Unordered {
  const loops = work && isStatic(work) ? dealtLoopsAround(work, position) : [];
  const { size, isNumberUsed } = team;
  if (loops.length === 0 || !size) return ALWAYS_UNORDERED;
  const thread = team.number!;
  const chunk = chunkOf(symbols, work!, loops);
  if (chunk && size.isConstant && size.constant > 0n)
    return exactly(equal(chunk.minus(quotient(symbols, chunk, size.constant).times(size)), thread));
  if (!isNumberUsed) return ALWAYS_UNORDERED;
  if (chunk) {
    const isFirstTurn = equal(chunk, thread);
    return unsure(
      'schedule',
      or(isFirstTurn, atLeast(chunk, thread.plus(size))),
      or(isFirstTurn, equal(chunk, thread.plus(size))),
    );
  }
  const number = logicalNumber(symbols, work!, loops);
  const count = loops.length === 1 ? loops[0].last?.minus(loops[0].first).plus(1n) : undefined;
  if (!number || clausesNamed(work!, scheduleClause(work!))[0]?.value) return ALWAYS_UNORDERED;
  const isLast = count
    ? and(equal(number, count.minus(1n)), equal(thread, size.minus(1n)), equal(size, 2n), atLeast(count, 2n))
    : FALSE;
  const hasOneEach = and(equal(number, thread), count ? or(atLeast(size, count), equal(number, 0n)) : TRUE);
  const isEarly = count ? and(equal(thread, 0n), equal(size, 2n), less(number.times(2n).plus(1n), count)) : FALSE;
  return unsure('schedule', atLeast(number, thread), or(hasOneEach, isEarly, isLast));
}
