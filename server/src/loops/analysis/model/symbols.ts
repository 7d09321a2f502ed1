import { type Call, INT, type Routine, type Type } from '../../ir';
import type { Interval } from '../../math/banerjee';
import { and, atLeast, atMost, type Formula, polynomialsOf, TRUE } from '../../math/formula';
import { Polynomial, type Unknown } from '../../math/polynomial';
import type { Location } from './locations';

/**
 * - `counter`: numbers a loop's iterations, or a section's elements.
 * - `input`: the program does not determine it, so a witness may choose it.
 * - `defined`: its constraint fixes it exactly.
 * - `data`: a real number or a test of one; a guard on it is taken to be satisfiable.
 * - `computed`: a function of its operands that the solver knows nothing of.
 * - `lost`: the program determines it in a way that was not followed.
 */
export type Origin = 'counter' | 'input' | 'defined' | 'data' | 'computed' | 'lost';

export interface SymbolInfo {
  origin: Origin;
  name?: string;
  /** The member or element that it was read from, if it has since been named after a variable. */
  loadedAs?: string;
  /** It may differ between iterations of the enclosing loops down to this depth; 0 if of none. */
  depth: number;
  /** It may differ between threads. */
  threaded: boolean;
  integral: boolean;
  range: Interval;
  /** True of it in every run, whichever path is taken. */
  constraint: Formula;
  operands: readonly Polynomial[];
  /** How many definitions it drags into a formula. */
  weight: number;
  /** Equal operands give equal values, as long as no loop down to `depth` has moved on. */
  application?: { key: string; depth: number };
  /** Part of its definition was dropped for its size, so it can take values that no run gives it. */
  isLoose?: boolean;
  /** It may well never repeat: it comes from a call out of view, or from a counter that the threads take turns at. */
  mayBeUnique?: boolean;
  /** It is one of two constants, or of two such choices, as a flag or a status code is. */
  choice?: { condition: Formula; then: Polynomial; otherwise: Polynomial };
  /** The program has read it from a scalar. */
  isUsed: boolean;
  /** It is its operand divided by this, rounded down. */
  divisor?: bigint;
  /** It counts how often its operand has wrapped round in this many bits. */
  wrapBits?: number;
  loadedFrom?: { location: Location; version: string; depth: number; type: Type };
  addressOf?: Location;
  /** For a pointer: the first place that held it. */
  heldIn?: Location;
  /** For a pointer: the call that gave it. */
  resultOf?: { call: Call; caller: Routine };
  /** It is exactly `condition ? then : otherwise`. */
  selection?: SymbolInfo['choice'];
  /** It is this function of its operands, in any routine. */
  function?: string;
  /** For the outcome of a test that is not worked out: its operator, or `first use` of a static variable. */
  test?: string;
}

/** The version of memory that no store of the routine may have changed. */
export const AT_ENTRY = '0/0';

export type SymbolDetails = Partial<SymbolInfo> & { type?: Type };

const NO_OPERANDS: readonly Polynomial[] = [];
const EVERYTHING: Interval = { min: null, max: null };

/** The unknowns of one routine. They are even; the odd one after each is its copy in a second iteration. */
export class Symbols {
  private readonly infos: SymbolInfo[] = [];
  private readonly interned = new Map<string, Polynomial>();

  get count(): number {
    return this.infos.length;
  }

  info(unknown: Unknown): SymbolInfo {
    return this.infos[unknown >> 1];
  }

  /** The information on a polynomial that is a bare symbol. */
  infoOf(value: Polynomial): SymbolInfo | undefined {
    const unknown = value.asUnknown;
    return unknown === undefined ? undefined : this.info(unknown);
  }

  fresh(origin: Origin, details: SymbolDetails, define?: (self: Polynomial) => Formula): Polynomial {
    const self = Polynomial.unknown(2 * this.infos.length);
    const { type, operands = NO_OPERANDS } = details;
    const info = blankInfo(
      origin,
      details.name,
      details.depth ?? 0,
      details.threaded ?? false,
      details.integral ?? (type ? isIntegral(type) : origin !== 'data'),
      details.range ?? rangeOfType(type),
    );
    info.operands = operands;
    info.weight = define ? 1 : 0;
    info.application = details.application;
    info.isLoose = details.isLoose;
    info.choice = details.choice;
    info.divisor = details.divisor;
    info.wrapBits = details.wrapBits;
    info.loadedFrom = details.loadedFrom;
    info.addressOf = details.addressOf;
    info.selection = details.selection;
    info.function = details.function;
    info.test = details.test;
    info.mayBeUnique = details.mayBeUnique;
    for (let at = 0; at < operands.length; at++) {
      const { terms } = operands[at];
      for (let term = 0; term < terms.length; term++)
        terms[term].unknowns.forEach((unknown) => inherit(info, this.info(unknown), !!define));
    }
    info.constraint = define ? define(self) : origin === 'counter' ? TRUE : rangeConstraint(self, info.range);
    this.infos.push(info);
    return self;
  }

  /** As `fresh`, for the commonest kind. Details of many layouts are slow to read. */
  plain(origin: Origin, type: Type, name: string | undefined, depth: number, threaded: boolean): Polynomial {
    const info = blankInfo(origin, name, depth, threaded, isIntegral(type), rangeOfType(type));
    const self = Polynomial.unknown(2 * this.infos.length);
    if (origin !== 'counter') info.constraint = rangeConstraint(self, info.range);
    this.infos.push(info);
    return self;
  }

  /** The same symbol for the same key and operands. */
  intern(key: string, origin: Origin, details: SymbolDetails, define?: (self: Polynomial) => Formula): Polynomial {
    const { operands = NO_OPERANDS } = details;
    for (let at = 0; at < operands.length; at++) key += `|${operands[at].key}`;
    let symbol = this.interned.get(key);
    if (!symbol) this.interned.set(key, (symbol = this.fresh(origin, details, define)));
    return symbol;
  }

  /** The function `name` of the operands. */
  apply(name: string, origin: Origin, details: SymbolDetails, define?: (self: Polynomial) => Formula): Polynomial {
    details.function = name;
    return this.intern(name, origin, details, define);
  }

  depthOf(value: Polynomial): number {
    let depth = 0;
    const { terms } = value;
    for (let at = 0; at < terms.length; at++) {
      const { unknowns } = terms[at];
      for (let factor = 0; factor < unknowns.length; factor++)
        depth = Math.max(depth, this.info(unknowns[factor]).depth);
    }
    return depth;
  }

  isThreaded(value: Polynomial): boolean {
    return value.mentions((unknown) => this.info(unknown).threaded);
  }

  depthOfFormula(formula: Formula): number {
    return polynomialsOf(formula).reduce((depth, value) => Math.max(depth, this.depthOf(value)), 0);
  }

  /** The unknowns in the values and, through their operands, behind them. */
  behind(values: readonly Polynomial[], into = new Set<Unknown>()): Set<Unknown> {
    const follow = (unknown: Unknown): boolean => {
      if (!into.has(unknown)) this.behind(this.info(unknown).operands, into.add(unknown));
      return false;
    };
    for (let at = 0; at < values.length; at++) values[at].mentions(follow);
    return into;
  }

  /** Bounds on a value; with `rangeOf`, from other bounds on its symbols. */
  interval(value: Polynomial, rangeOf = (unknown: Unknown): Interval => this.info(unknown).range): Interval {
    let min: bigint | null = value.constant;
    let max: bigint | null = value.constant;
    for (let at = 0; at < value.terms.length; at++) {
      const { unknowns, coefficient } = value.terms[at];
      const range = unknowns.length === 1 ? rangeOf(unknowns[0]) : unknowns.map(rangeOf).reduce(multiplyIntervals);
      const low = coefficient > 0n ? range.min : range.max;
      const high = coefficient > 0n ? range.max : range.min;
      min = min === null || low === null ? null : min + coefficient * low;
      max = max === null || high === null ? null : max + coefficient * high;
    }
    return { min, max };
  }

  isNonNegative(value: Polynomial): boolean {
    const { min } = this.interval(value);
    return min !== null && min >= 0n;
  }

  /** The value as a person would write it, if all its symbols have names. */
  describe(value: Polynomial): string | undefined {
    if (value.mentions((unknown) => this.info(unknown).name?.startsWith('#') !== false)) return undefined;
    return value.format((unknown) => this.info(unknown).name!);
  }
}

const isIntegral = ({ kind }: Type): boolean => kind === 'integer' || kind === 'boolean';

const blankInfo = (
  origin: Origin,
  name: string | undefined,
  depth: number,
  threaded: boolean,
  integral: boolean,
  range: Interval,
): SymbolInfo => ({
  origin,
  name,
  loadedAs: undefined,
  depth,
  threaded,
  integral,
  range,
  constraint: TRUE,
  operands: NO_OPERANDS,
  weight: 0,
  application: undefined,
  isLoose: undefined,
  choice: undefined,
  divisor: undefined,
  wrapBits: undefined,
  loadedFrom: undefined,
  addressOf: undefined,
  heldIn: undefined,
  isUsed: false,
  resultOf: undefined,
  selection: undefined,
  function: undefined,
  test: undefined,
  mayBeUnique: undefined,
});

function inherit(info: SymbolInfo, operand: SymbolInfo, isDefined: boolean): void {
  if (operand.depth > info.depth) info.depth = operand.depth;
  if (operand.threaded) info.threaded = true;
  if (isDefined) info.weight += operand.weight;
}

const TRUTH_VALUES: Interval = { min: 0n, max: 1n };
const NATURAL: Interval = { min: 0n, max: null };
/** By their bits, which are negative for the signed. */
const wordRanges = new Map<number, Interval>();

export function rangeOfType(type: Type | undefined): Interval {
  if (type?.kind === 'boolean') return TRUTH_VALUES;
  if (type?.kind !== 'integer') return EVERYTHING;
  if (type.bits === null) return type.signed ? EVERYTHING : NATURAL;
  const key = type.signed ? -type.bits : type.bits;
  if (!wordRanges.has(key)) {
    const size = 1n << BigInt(type.bits);
    wordRanges.set(key, type.signed ? { min: -size / 2n, max: size / 2n - 1n } : { min: 0n, max: size - 1n });
  }
  return wordRanges.get(key)!;
}

const INT_RANGE = rangeOfType(INT);
const FAR = 1n << 30n;
const FAR_BELOW = -FAR;

/** Without the ends that only the width of a machine word sets: they prove next to nothing, and clutter the working. */
export function withoutFarEnds({ min, max }: Interval): Interval {
  return { min: min !== null && min > FAR_BELOW ? min : null, max: max !== null && max < FAR ? max : null };
}

function rangeConstraint(self: Polynomial, range: Interval): Formula {
  if (range === EVERYTHING || range === INT_RANGE) return TRUE;
  const { min, max } = withoutFarEnds(range);
  if (min === null && max === null) return TRUE;
  return and(min === null ? TRUE : atLeast(self, min), max === null ? TRUE : atMost(self, max));
}

function multiplyIntervals(left: Interval, right: Interval): Interval {
  if (left.min === null || right.min === null) return EVERYTHING;
  if (left.max === null || right.max === null) {
    return left.min >= 0n && right.min >= 0n ? { min: left.min * right.min, max: null } : EVERYTHING;
  }
  const corners = [left.min * right.min, left.min * right.max, left.max * right.min, left.max * right.max];
  return { min: corners.reduce((a, b) => (a < b ? a : b)), max: corners.reduce((a, b) => (a > b ? a : b)) };
}
