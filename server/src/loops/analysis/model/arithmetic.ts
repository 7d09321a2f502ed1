import type { BinaryOperator, IntegerType, Type } from '../../ir';
import {
  and,
  atLeast,
  atMost,
  atom,
  conjuncts,
  equal,
  FALSE,
  type Formula,
  formulaKey,
  less,
  not,
  or,
  polynomialsOf,
  TRUE,
} from '../../math/formula';
import { abs, floorDivide, gcd } from '../../math/integers';
import { Polynomial, type Unknown } from '../../math/polynomial';
import type { Guard } from './guards';
import { rangeOfType, type SymbolInfo, type Symbols } from './symbols';

const { ZERO, ONE } = Polynomial;

// Past these sizes a value becomes a bare symbol, which costs only precision.
const MAX_TERMS = 96;
const MAX_DEGREE = 5;
const MAX_WEIGHT = 10;
const MAX_CHOICES = 40;
const NEARBY_GUARDS = 6;
const MAX_CONSTANT = 1n << 256n;

/** The program's integer operations, as polynomials over symbols with exact definitions. */
export class Arithmetic {
  constructor(
    private readonly symbols: Symbols,
    private readonly currentGuard: () => Guard,
  ) {}

  /** By the ranges of its symbols, or because a nearby test on the way here says so. */
  isNonNegative(value: Polynomial): boolean {
    if (value.isConstant || this.symbols.isNonNegative(value)) return value.constant >= 0n || !value.isConstant;
    let guard: Guard | null = this.currentGuard();
    for (let count = 0; guard && count < NEARBY_GUARDS; count++, guard = guard.parent) {
      for (const known of conjuncts(guard.formula)) {
        if (known.kind !== 'non-negative' || known.polynomial.terms.length !== value.terms.length) continue;
        // g * p + c >= 0 gives p + floor(c / g) >= 0.
        const { terms, constant } = known.polynomial;
        const content = terms.reduce((divisor, term) => gcd(divisor, term.coefficient), 0n);
        const slack = value.minus(
          known.polynomial.minus(constant).dividedExactly(content)!.plus(floorDivide(constant, content)),
        );
        if (slack.isConstant && slack.constant >= 0n) return true;
      }
    }
    return false;
  }

  /** As `i + size` is in a loop with the step `size`, whose test says that the step is positive. */
  private isSumOfNaturals(value: Polynomial): boolean {
    const isNatural = (unknown: Unknown): boolean => this.isNonNegative(Polynomial.unknown(unknown));
    return (
      this.symbols.isNonNegative(value) ||
      (value.constant >= 0n &&
        value.terms.every(({ coefficient, unknowns }) => coefficient > 0n && unknowns.every(isNatural)))
    );
  }

  /** A function that the solver knows nothing of. */
  apply(name: string, operands: Polynomial[], type: Type): Polynomial {
    const isData = type.kind === 'real';
    return this.symbols.apply(`${name}:${type.kind}`, isData ? 'data' : 'computed', { operands, type });
  }

  /** The operation on unbounded integers; `wrap` then fits it to its type. */
  operate(operator: BinaryOperator, left: Polynomial, right: Polynomial, type: Type): Polynomial {
    const result = this.exactResult(operator, left, right);
    const isSmall =
      result &&
      abs(result.constant) < MAX_CONSTANT &&
      result.terms.length <= MAX_TERMS &&
      result.terms.every((term) => term.unknowns.length <= MAX_DEGREE && abs(term.coefficient) < MAX_CONSTANT);
    if (isSmall) return result;
    const isPositive =
      operator === '<<' && left.isConstant && left.constant > 0n && type.kind === 'integer' && !type.wraps;
    if (!isPositive) return this.apply(operator, [left, right], type);
    return this.symbols.apply(operator, 'computed', {
      operands: [left, right],
      range: { min: left.constant, max: null },
    });
  }

  private exactResult(operator: BinaryOperator, left: Polynomial, right: Polynomial): Polynomial | undefined {
    const power = right.isConstant && right.constant >= 0n && right.constant < 128n ? 1n << right.constant : undefined;
    switch (operator) {
      case '+':
        return left.plus(right);
      case '-':
        return left.minus(right);
      case '*':
        return left.times(right);
      case '/':
      case 'floor-divide':
        return this.divide(left, right, operator === '/')?.quotient;
      case '%':
      case 'floor-modulo':
        return this.divide(left, right, operator === '%')?.remainder;
      case '<<':
        return power === undefined ? undefined : left.times(power);
      case '>>':
        return power === undefined ? undefined : this.floorDivide(left, power);
      case 'min':
        return this.select(atMost(left, right), left, right);
      case 'max':
        return this.select(atLeast(left, right), left, right);
      default:
        return left.isConstant
          ? this.bitwise(operator, right, left.constant)
          : right.isConstant
            ? this.bitwise(operator, left, right.constant)
            : undefined;
    }
  }

  /** x & m is a sum over m's runs of ones: bits [low, high) of x are x mod 2^high - x mod 2^low. */
  private bitwise(operator: BinaryOperator, value: Polynomial, mask: bigint): Polynomial | undefined {
    let masked: Polynomial;
    if (value.isConstant) masked = Polynomial.of(value.constant & mask);
    else {
      const ones = mask < 0n ? ~mask : mask;
      const low = ones & -ones;
      const high = ones + low;
      if ((high & (high - 1n)) !== 0n) return undefined;
      const run =
        ones === 0n ? ZERO : this.floorDivide(value, low).times(low).minus(this.floorDivide(value, high).times(high));
      masked = mask < 0n ? value.minus(run) : run;
    }
    if (operator === '&') return masked;
    return value.plus(mask).minus(masked.times(operator === '|' ? 1n : 2n));
  }

  /** For a positive divisor. */
  floorDivide(value: Polynomial, divisor: bigint, wrapBits?: number): Polynomial {
    const rest = value.filter((term) => term.coefficient % divisor !== 0n);
    const whole = value.minus(rest).dividedExactly(divisor)!;
    const { min, max } = this.symbols.interval(rest);
    const range = {
      min: min === null ? null : floorDivide(min, divisor),
      max: max === null ? null : floorDivide(max, divisor),
    };
    if (range.min !== null && range.min === range.max) return whole.plus(range.min);
    // floor(x / d) = -floor((d - 1 - x) / d): one of the two is chosen, so that both get one symbol.
    if (!wrapBits && rest.terms[0].coefficient < 0n)
      return whole.minus(this.floorDivide(rest.times(-1n).plus(divisor - 1n), divisor));
    const quotient = this.symbols.apply(
      `floor/${divisor}:${wrapBits}`,
      'defined',
      { operands: [rest], range, divisor, wrapBits },
      (self) => and(atLeast(rest, self.times(divisor)), less(rest, self.plus(1n).times(divisor))),
    );
    return whole.plus(quotient);
  }

  private divide(value: Polynomial, divisor: Polynomial, truncates: boolean): Division | undefined {
    if (divisor.isZero) return undefined;
    if (!divisor.isConstant) return this.divideBySymbol(value, divisor, truncates);
    const size = abs(divisor.constant);
    const signed = divisor.constant < 0n ? value.times(-1n) : value;
    let quotient = signed.dividedExactly(size);
    if (!quotient && (!truncates || this.isNonNegative(signed))) quotient = this.floorDivide(signed, size);
    // Below zero, rounding towards zero is rounding up.
    quotient ??= this.floorDivide(signed.plus(this.select(less(signed, 0n), Polynomial.of(size - 1n), ZERO)), size);
    return { quotient, remainder: value.minus(quotient.times(divisor)) };
  }

  /** value = q * divisor + r, where r is smaller than the divisor and has the sign that the rounding gives it. */
  private divideBySymbol(value: Polynomial, divisor: Polynomial, truncates: boolean): Division {
    const operands = [value, divisor];
    const natural = this.symbols.isNonNegative(value);
    const range =
      natural && this.symbols.isNonNegative(divisor) ? { min: 0n, max: this.symbols.interval(value).max } : undefined;
    const quotient = this.symbols.apply(`quotient:${truncates}`, 'defined', { operands, range }, (self) => {
      const rest = value.minus(self.times(divisor));
      const signSource = truncates ? value : divisor;
      const isSmaller = (size: Polynomial): Formula => and(less(rest, size), less(rest.times(-1n), size));
      const hasSign = or(and(atLeast(signSource, 0n), atLeast(rest, 0n)), and(less(signSource, 0n), atMost(rest, 0n)));
      return or(equal(divisor, 0n), and(hasSign, or(isSmaller(divisor), isSmaller(divisor.times(-1n)))));
    });
    const remainder = this.symbols.apply(
      `remainder:${truncates}`,
      'defined',
      {
        operands: [quotient],
        range: truncates && natural ? { min: 0n, max: this.symbols.interval(value).max } : undefined,
      },
      (self) => equal(self.plus(quotient.times(divisor)), value),
    );
    return { quotient, remainder };
  }

  select(condition: Formula, then: Polynomial, otherwise: Polynomial): Polynomial {
    const decided = this.simplify(condition);
    if (decided === TRUE || then.equals(otherwise)) return then;
    if (decided === FALSE) return otherwise;
    // What both have in common stays outside, where an induction or a stride can still be seen in it.
    const change = then.minus(otherwise);
    const shares = otherwise.terms.length > 0 && change.terms.length < then.terms.length + otherwise.terms.length;
    if (shares && this.symbols.depthOf(change) < this.symbols.depthOf(otherwise)) {
      return otherwise.plus(this.select(decided, change, ZERO));
    }
    const operands = [then, otherwise, ...polynomialsOf(decided)];
    const [first, second] = [this.symbols.interval(then), this.symbols.interval(otherwise)];
    const range = {
      min: first.min === null || second.min === null ? null : lesser(first.min, second.min),
      max: first.max === null || second.max === null ? null : greater(first.max, second.max),
    };
    const integral = this.isIntegral(then) && this.isIntegral(otherwise);
    const key = `select:${formulaKey(decided)}`;
    let weight = operands.length / 4;
    for (const operand of operands)
      for (const unknown of operand.unknowns()) weight += this.symbols.info(unknown).weight;
    const isChoice = [then, otherwise].every((arm) => arm.isConstant || this.symbols.infoOf(arm)?.choice);
    const selection = { condition: decided, then, otherwise };
    const choice = isChoice ? selection : undefined;
    const order = orderChosenBy(decided, change);
    if (order) {
      // Of a minimum or maximum, the half that is convex is kept however large it is.
      const [low, high] =
        order > 0n ? [greater(first.min, second.min), range.max] : [range.min, lesser(first.max, second.max)];
      const details = {
        operands: [then, otherwise],
        range: { min: low, max: high },
        integral,
        selection,
        isLoose: weight > 3 * MAX_WEIGHT,
      };
      return this.symbols.intern(`extreme:${order}`, 'defined', details, (self) =>
        and(
          atLeast(self.minus(then).times(order), 0n),
          atLeast(self.minus(otherwise).times(order), 0n),
          details.isLoose ? TRUE : or(equal(self, then), equal(self, otherwise)),
        ),
      );
    }
    if (weight > MAX_WEIGHT)
      return this.symbols.intern(key, 'computed', { operands, range, integral, choice, isLoose: true });

    return this.symbols.intern(key, 'defined', { operands, range, integral, choice, selection }, (self) =>
      or(and(decided, equal(self, then)), and(not(decided), equal(self, otherwise))),
    );
  }

  /** Decides a comparison that the ranges of its symbols settle. */
  simplify(formula: Formula): Formula {
    if (formula.kind !== 'non-negative') return formula;
    const { min, max } = this.symbols.interval(formula.polynomial);
    return min !== null && min >= 0n ? TRUE : max !== null && max < 0n ? FALSE : formula;
  }

  isIntegral(value: Polynomial): boolean {
    return !value.mentions((unknown) => !this.symbols.info(unknown).integral);
  }

  /** A test of a flag becomes a test of what set the flag, which needs no case split to follow. */
  expandChoices(test: Formula, depth = 0): Formula {
    if ('parts' in test || test.polynomial.terms.length !== 1 || depth > MAX_CHOICES) return test;
    const [unknown, ...others] = test.polynomial.unknowns();
    const { choice } = this.symbols.info(unknown);
    if (!choice || others.length > 0) return test;
    const { condition, ...arms } = choice;
    // Where both arms are choices, the formula would double at each level.
    if (!arms.then.isConstant && !arms.otherwise.isConstant) return test;
    const [then, otherwise] = [arms.then, arms.otherwise].map((arm) =>
      this.expandChoices(
        atom(
          test.kind,
          test.polynomial.substitute(() => arm),
        ),
        depth + 1,
      ),
    );
    if (then === TRUE || then === FALSE)
      return then === TRUE ? (otherwise === TRUE ? TRUE : or(condition, otherwise)) : and(not(condition), otherwise);
    return otherwise === TRUE ? or(not(condition), then) : and(condition, then);
  }

  /**
   * The value as the type stores it: v - 2^bits * floor((v - least) / 2^bits). No array spans 2^64 elements, and a signed
   * word that overflows gives no valid index, so those types wrap only when the factors are huge, or if `strictly`.
   */
  wrap(value: Polynomial, type: Type, strictly = false): Polynomial {
    if (type.kind !== 'integer' || type.bits === null || (!type.wraps && !value.isConstant)) return value;
    const { bits } = type;
    if (value.isConstant) {
      return type.wraps
        ? Polynomial.of(type.signed ? BigInt.asIntN(bits, value.constant) : BigInt.asUintN(bits, value.constant))
        : value;
    }
    const reduced = modulo(value, bits);
    if (isWide(type) && !hasHugeFactor(reduced, bits) && (!strictly || this.isSumOfNaturals(reduced))) return reduced;
    const size = 1n << BigInt(bits);
    return reduced.minus(this.floorDivide(reduced.minus(rangeOfType(type).min!), size, bits).times(size));
  }
}

/** 1 if choosing by the condition gives the greater of two values that differ by `change`, -1 if the lesser. */
function orderChosenBy(condition: Formula, change: Polynomial): bigint | undefined {
  if (condition.kind !== 'non-negative') return undefined;
  return [1n, -1n].find((sign) => {
    const slack = change.times(sign).minus(condition.polynomial);
    return slack.isZero || slack.equals(ONE);
  });
}

const greater = (a: bigint | null, b: bigint | null): bigint | null => (a === null || (b !== null && b > a) ? b : a);
const lesser = (a: bigint | null, b: bigint | null): bigint | null => (a === null || (b !== null && b < a) ? b : a);

/** Whether it is its first operand divided by its second, which is no constant. */
export const isQuotient = (symbol: SymbolInfo): boolean => symbol.function?.startsWith('quotient:') ?? false;

interface Division {
  quotient: Polynomial;
  remainder: Polynomial;
}

const isWide = ({ bits, signed }: IntegerType): boolean => bits! >= 64 || (signed && bits! >= 32);

export function hasHugeFactor(value: Polynomial, bits: number): boolean {
  const huge = 1n << BigInt(bits / 2);
  return value.terms.some((term) => abs(term.coefficient) >= huge) || abs(value.constant) >= 1n << BigInt(bits - 2);
}

/** The polynomial with the smallest coefficients that is congruent to `value` modulo 2^bits. */
export function modulo(value: Polynomial, bits: number): Polynomial {
  const isSmallest = (coefficient: bigint): boolean => BigInt.asIntN(bits, coefficient) === coefficient;
  if (isSmallest(value.constant) && value.terms.every((term) => isSmallest(term.coefficient))) return value;
  return value.terms.reduce(
    (sum, term) => sum.plus(Polynomial.term(term.unknowns, BigInt.asIntN(bits, term.coefficient))),
    Polynomial.of(BigInt.asIntN(bits, value.constant)),
  );
}
