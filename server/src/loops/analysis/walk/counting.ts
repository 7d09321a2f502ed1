import type { IntegerType } from '../../ir';
import {
  and,
  atLeast,
  atom,
  conjuncts,
  FALSE,
  type Formula,
  mapPolynomials,
  TRUE,
  unknownsOf,
} from '../../math/formula';
import { Polynomial, type Unknown } from '../../math/polynomial';
import { type Base, isPointer } from '../model/locations';
import type { LoopInstance } from '../model/routine-model';
import { rangeOfType } from '../model/symbols';
import { isWithin } from './places';
import type { Change, Trial } from './trial';
import type { Walk } from './walk';

const { ZERO, ONE } = Polynomial;

/** How a loop's iterations are numbered, and how many there are. */
export interface Counting extends Pick<LoopInstance, 'counter' | 'first' | 'last' | 'counting' | 'movingBound'> {
  /** The variable that the loop counts with, and its value, which does not wrap. */
  index?: { base: Base; value?: Polynomial };
  /** The iterations that exist, given the outcome of the loop's test. */
  domain(condition: Formula): Formula;
}

export interface Range {
  base: Base;
  first: Polynomial;
  /** Inclusive if the step is a constant. */
  limit: Polynomial;
  exclusive: boolean;
  step: Polynomial;
}

function newCounter(walk: Walk, start: Polynomial | undefined, name: string): Pick<Counting, 'counter' | 'first'> {
  const first = start ?? ZERO;
  const range = { min: walk.symbols.interval(first).min, max: null };
  return {
    first,
    counter: walk.symbols.fresh('counter', { depth: walk.depth + 1, name: start ? name : `#${name}`, range }),
  };
}

/** The last counter value for which `bound >= 0`, where `bound` falls by a constant in each iteration. */
function lastAllowedBy(walk: Walk, bound: Polynomial, counter: Polynomial): Polynomial | undefined {
  const slope = bound.coefficientOf(counter.asUnknown!);
  if (!slope.isConstant || slope.constant >= 0n) return undefined;
  return walk.arithmetic.floorDivide(bound.minus(counter.times(slope)), -slope.constant);
}

function capCounter(walk: Walk, counter: Polynomial, last: Polynomial | undefined): void {
  if (!last) return;
  const info = walk.symbols.infoOf(counter)!;
  info.range = { min: info.range.min, max: walk.symbols.interval(last).max };
}

export function countRange(walk: Walk, { base, first: start, limit, exclusive, step }: Range): Counting {
  const { counter, first } = newCounter(walk, step.equals(ONE) ? start : undefined, base.name);
  const value = start.plus(counter.minus(first).times(step));
  const within = and(isWithin(value, limit, step), exclusive ? atom('non-zero', value.minus(limit)) : TRUE);
  const sign = step.isConstant ? (step.constant > 0n ? 1n : -1n) : undefined;
  const bound = sign && limit.minus(value).times(sign).minus(BigInt(exclusive));
  const last = bound ? lastAllowedBy(walk, bound, counter) : undefined;
  capCounter(walk, counter, last);
  const domain = and(atLeast(counter, first), bound && !step.isZero ? atLeast(bound, 0n) : within);
  return { counter, first, last, counting: 'counted', index: { base, value }, domain: () => domain };
}

/** A loop counts if its test compares inductions with bounds that it does not change. */
export function countTest(walk: Walk, trial: Trial, updated: Base | undefined): Counting {
  const depth = walk.depth + 1;
  const inductions = new Map<Unknown, [Base, Change]>();
  trial.changes.forEach((change, base) => change.step && inductions.set(change.head.asUnknown!, [base, change]));
  const test = mapPolynomials(trial.condition, (value) => withoutHarmlessWraps(walk, value, inductions));
  const tested = [...unknownsOf(test)].map((unknown) => inductions.get(unknown)).filter((entry) => !!entry);
  const [base, change] = tested.find(([candidate]) => candidate === updated) ??
    tested[0] ?? [updated, updated && trial.changes.get(updated)];

  const start = change?.step && startOf(change);
  const isOwnCounter = start && !change.isOffset && change.step!.equals(ONE);
  const { counter, first } = newCounter(walk, isOwnCounter ? start : undefined, base?.name ?? '');
  const valueOf = (induction: Change): Polynomial =>
    startOf(induction).plus(counter.minus(first).times(induction.step!));
  const closed = mapPolynomials(test, (value) =>
    value.substitute((unknown) => (inductions.has(unknown) ? valueOf(inductions.get(unknown)![1]) : undefined)),
  );

  const hasExits = trial.exits.length > 0;
  const boundsIn = (condition: Formula): (Bound | undefined)[] =>
    conjuncts(condition).map((part) => boundOf(walk, part, counter, first, hasExits));
  const bounds = boundsIn(closed);
  const ends = bounds.filter((bound) => bound?.falling).map((bound) => lastAllowedBy(walk, bound!.falling!, counter));
  const last =
    ends.length > 0 && ends.every((end) => end !== undefined)
      ? ends.reduce((a, b) => walk.arithmetic.operate('min', a, b, { kind: 'unknown' }))
      : undefined;
  const isBounded = closed === FALSE || (ends.length > 0 && bounds.every((bound) => bound !== undefined));
  const mayWrap = tested.some(
    ([{ variable }, induction]) =>
      variable!.type.kind === 'integer' && wraps(walk, variable!.type, valueOf(induction), counter, last),
  );
  const started = atLeast(counter, first);
  if (mayWrap) {
    const anyCounter = newCounter(walk, undefined, base!.name);
    return {
      ...anyCounter,
      counting: 'unclear',
      index: base && { base },
      domain: (condition) => and(atLeast(anyCounter.counter, 0n), condition),
    };
  }
  capCounter(walk, counter, last);
  const varies = [...unknownsOf(closed)].some((unknown) => {
    const { depth: own, loadedFrom, operands } = walk.symbols.info(unknown);
    // One fixed cell of an array that the loop writes may well stay as it is.
    const isFixedCell = loadedFrom && base && operands.every((operand) => walk.symbols.depthOf(operand) < depth);
    return unknown !== counter.asUnknown && own >= depth && !isFixedCell;
  });
  const isTested = tested.some(([candidate]) => candidate === base);
  const neverWraps = change?.step && !change.isOffset && ((isTested && ends.length > 0) || !isWrapping(base!));
  // A test that also holds on entry only, or that rises, leaves the count unknown.
  const isExact = isBounded && bounds.every((bound) => bound?.falling);
  return {
    counter,
    first,
    last: isExact ? last : undefined,
    movingBound: tested.find(([other, { step }]) => other !== base && !step!.isZero)?.[0],
    counting: isBounded ? 'counted' : varies || closed === TRUE ? 'data' : 'unclear',
    index: base && { base, value: neverWraps ? valueOf(change) : undefined },
    domain(condition) {
      const parts = conjuncts(condition);
      return and(started, ...boundsIn(condition).map((bound, at) => bound?.domain ?? parts[at]));
    },
  };
}

const isWrapping = ({ variable }: Base): boolean => variable!.type.kind === 'integer' && variable!.type.wraps;

export const startOf = ({ initial, isOffset }: Change): Polynomial => (isOffset || isPointer(initial) ? ZERO : initial);

interface Bound {
  /** This iteration and all before it pass the test. */
  domain: Formula;
  /** It is non-negative in the iterations that exist, and falls in each. */
  falling?: Polynomial;
}

/** What one part of the test says of the counter. A loop with no other way out must come to its end. */
function boundOf(
  walk: Walk,
  part: Formula,
  counter: Polynomial,
  first: Polynomial,
  hasExits: boolean,
): Bound | undefined {
  const { depth } = walk.symbols.infoOf(counter)!;
  if (walk.symbols.depthOfFormula(part) < depth) return { domain: part };
  if (!('polynomial' in part) || part.kind === 'zero') return undefined;
  const { polynomial } = part;
  const slope = polynomial.coefficientOf(counter.asUnknown!);
  const atStart = polynomial.minus(counter.minus(first).times(slope));
  if (walk.symbols.depthOf(slope) >= depth || walk.symbols.depthOf(atStart) >= depth) return undefined;
  if (part.kind === 'non-zero') {
    if (!slope.isConstant || hasExits) return undefined;
    const sign = slope.constant < 0n ? 1n : -1n;
    const { max } = walk.symbols.interval(atStart.times(sign));
    const falling = polynomial.times(sign).minus(1n);
    return max !== null && max < 0n ? undefined : { domain: atLeast(falling, 0n), falling };
  }
  if (atStart.isConstant && atStart.constant < 0n) return { domain: FALSE, falling: first.minus(counter).minus(1n) };
  if (slope.isConstant) {
    return slope.constant < 0n ? { domain: part, falling: polynomial } : { domain: atLeast(atStart, 0n) };
  }
  if (hasExits) return undefined;
  return { domain: and(part, atLeast(atStart, 0n), atLeast(slope.times(-1n), 1n)), falling: polynomial };
}

/** A word-sized conversion of an induction that rises from zero or above wraps only after the loop has ended. */
function withoutHarmlessWraps(walk: Walk, value: Polynomial, inductions: Map<Unknown, [Base, Change]>): Polynomial {
  return value.substitute((unknown) => {
    const { wrapBits, operands, depth } = walk.symbols.info(unknown);
    if (!wrapBits || wrapBits < 32 || depth <= walk.depth) return undefined;
    const at = (iteration: bigint): Polynomial =>
      operands[0].substitute((head) => {
        const change = inductions.get(head)?.[1];
        return change && startOf(change).plus(change.step!.times(iteration));
      });
    const rise = at(1n).minus(at(0n));
    const isHarmless = walk.symbols.depthOf(at(0n)) <= walk.depth && walk.symbols.isNonNegative(at(0n));
    return isHarmless && rise.isConstant && rise.constant > 0n && rise.constant < 1n << 16n ? ZERO : undefined;
  });
}

/** Whether the index can wrap before the test stops the loop. A word-sized one with a variable bound is taken not to. */
function wraps(
  walk: Walk,
  type: IntegerType,
  value: Polynomial,
  counter: Polynomial,
  last: Polynomial | undefined,
): boolean {
  if (!type.wraps || type.bits === null) return false;
  if (!last) return type.bits < 32;
  const afterLast = value.substitute((unknown) => (unknown === counter.asUnknown ? last.plus(1n) : undefined));
  const slope = value.coefficientOf(counter.asUnknown!);
  const { min, max } = walk.symbols.interval(afterLast);
  const limits = rangeOfType(type);
  const rises = slope.constant > 0n;
  const mayPass = rises ? max === null || max > limits.max! : min === null || min < limits.min!;
  return mayPass && (type.bits < 32 || afterLast.isConstant);
}
