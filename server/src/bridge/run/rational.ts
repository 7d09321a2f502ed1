import { abs, floorDivide, gcd } from '../../loops/for-bridge';
import { LoopFault } from './limits';

/** An exact fraction, in lowest terms and with a positive denominator. */
export class Rational {
  private constructor(
    readonly numerator: bigint,
    readonly denominator: bigint,
  ) {}

  static of(numerator: bigint, denominator = 1n): Rational {
    if (denominator === 1n) return new Rational(numerator, 1n);
    if (denominator === 0n) throw new LoopFault('This divides by zero');
    const common = gcd(numerator, denominator) * (denominator < 0n ? -1n : 1n);
    return new Rational(numerator / common, denominator / common);
  }

  /** As in `2.5e-3`. */
  static parse(decimal: string): Rational {
    const [mantissa, exponent = '0'] = decimal.split(/e/i);
    const [whole, fraction = ''] = mantissa.split('.');
    const shift = BigInt(exponent) - BigInt(fraction.length);
    const digits = BigInt(whole + fraction);
    return shift < 0n ? Rational.of(digits, 10n ** -shift) : Rational.of(digits * 10n ** shift);
  }

  get isZero(): boolean {
    return this.numerator === 0n;
  }

  /** Of the longer of its two parts, rounded up to a multiple of 4. */
  get bits(): number {
    return 4 * (abs(this.numerator) | this.denominator).toString(16).length;
  }

  plus({ numerator, denominator }: Rational): Rational {
    return Rational.of(this.numerator * denominator + numerator * this.denominator, this.denominator * denominator);
  }

  minus(other: Rational): Rational {
    return this.plus(other.negated());
  }

  negated(): Rational {
    return new Rational(-this.numerator, this.denominator);
  }

  times({ numerator, denominator }: Rational): Rational {
    return Rational.of(this.numerator * numerator, this.denominator * denominator);
  }

  over({ numerator, denominator }: Rational): Rational {
    return Rational.of(this.numerator * denominator, this.denominator * numerator);
  }

  floor(): Rational {
    return Rational.of(floorDivide(this.numerator, this.denominator));
  }

  truncated(): Rational {
    return Rational.of(this.numerator / this.denominator);
  }

  /** Negative if this is the less. */
  compare({ numerator, denominator }: Rational): bigint {
    return this.numerator * denominator - numerator * this.denominator;
  }

  toString(): string {
    return this.denominator === 1n ? `${this.numerator}` : `${this.numerator}/${this.denominator}`;
  }
}
