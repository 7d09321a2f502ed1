/** Unknowns are numbered; what they stand for is the caller's business. */
export type Unknown = number;

export interface Term {
  /** In ascending order, repeated for powers; never empty. */
  readonly unknowns: readonly Unknown[];
  readonly coefficient: bigint;
}

// The commonest polynomials are made once, and so are their keys.
const MOST_SHARED = 256n;
const constants = new Array<Polynomial | undefined>(Number(MOST_SHARED)).fill(undefined);
const bare = new Array<Polynomial | undefined>(1 << 15).fill(undefined);

/** An immutable polynomial with integer coefficients. Most are affine. Its loops count, as iterators are slow until optimised. */
export class Polynomial {
  private cachedKey: string | undefined = undefined;

  private constructor(
    /** Sorted by `compareMonomials`, with no zero coefficient. */
    readonly terms: readonly Term[],
    readonly constant: bigint,
  ) {}

  static readonly ZERO = new Polynomial([], 0n);
  static readonly ONE = new Polynomial([], 1n);

  static of(constant: bigint): Polynomial {
    const isSmall = constant >= 0n && constant < MOST_SHARED;
    return isSmall ? (constants[Number(constant)] ??= new Polynomial([], constant)) : new Polynomial([], constant);
  }

  static unknown(unknown: Unknown): Polynomial {
    const made = bare[unknown] ?? new Polynomial([{ unknowns: [unknown], coefficient: 1n }], 0n);
    return unknown < bare.length ? (bare[unknown] = made) : made;
  }

  /** Equal polynomials have equal keys. */
  get key(): string {
    if (this.cachedKey !== undefined) return this.cachedKey;
    let key = digitsOf(this.constant);
    for (let at = 0; at < this.terms.length; at++) {
      const { coefficient, unknowns } = this.terms[at];
      key += `+${digitsOf(coefficient)}x${unknowns.length === 1 ? unknowns[0] : unknowns.join('x')}`;
    }
    return (this.cachedKey = key);
  }

  /** Equal for polynomials that differ by a constant. */
  get keyOfTerms(): string {
    return this.terms.length === 0 ? '' : this.key.slice(this.key.indexOf('+'));
  }

  get isConstant(): boolean {
    return this.terms.length === 0;
  }

  get isZero(): boolean {
    return this.terms.length === 0 && this.constant === 0n;
  }

  get isAffine(): boolean {
    return this.terms.every((term) => term.unknowns.length === 1);
  }

  /** The unknown, if this is nothing else. */
  get asUnknown(): Unknown | undefined {
    if (this.terms.length !== 1 || this.constant !== 0n) return undefined;
    const { coefficient, unknowns } = this.terms[0];
    return coefficient === 1n && unknowns.length === 1 ? unknowns[0] : undefined;
  }

  differsByConstantFrom({ terms }: Polynomial): boolean {
    if (terms === this.terms) return true;
    if (terms.length !== this.terms.length) return false;
    for (let at = 0; at < terms.length; at++) {
      const term = this.terms[at];
      if (term.coefficient !== terms[at].coefficient || compareMonomials(term, terms[at]) !== 0) return false;
    }
    return true;
  }

  equals(other: Polynomial): boolean {
    return this.constant === other.constant && this.differsByConstantFrom(other);
  }

  plus(other: Polynomial | bigint): Polynomial {
    if (typeof other === 'bigint') return other === 0n ? this : new Polynomial(this.terms, this.constant + other);
    if (other.terms.length === 0) return this.plus(other.constant);
    if (this.terms.length === 0) return other.plus(this.constant);
    return new Polynomial(merged(this.terms, other.terms, false), this.constant + other.constant);
  }

  minus(other: Polynomial | bigint): Polynomial {
    if (typeof other === 'bigint') return other === 0n ? this : new Polynomial(this.terms, this.constant - other);
    if (other.terms.length === 0) return this.minus(other.constant);
    return new Polynomial(merged(this.terms, other.terms, true), this.constant - other.constant);
  }

  times(other: Polynomial | bigint): Polynomial {
    if (typeof other === 'bigint') {
      if (other === 0n) return Polynomial.ZERO;
      if (other === 1n) return this;
      const terms = this.terms.slice();
      for (let at = 0; at < terms.length; at++) terms[at] = scaled(terms[at], other);
      return new Polynomial(terms, this.constant * other);
    }
    if (other.terms.length === 0) return this.times(other.constant);
    if (this.terms.length === 0) return other.times(this.constant);
    let product = this.times(other.constant);
    for (const right of other.terms) {
      product = product.plus(Polynomial.term(right.unknowns, right.coefficient * this.constant));
      for (const left of this.terms) {
        const unknowns = [...left.unknowns, ...right.unknowns].sort((a, b) => a - b);
        product = product.plus(Polynomial.term(unknowns, left.coefficient * right.coefficient));
      }
    }
    return product;
  }

  /** `coefficient` times the product of `unknowns`, which are in ascending order and may be none. */
  static term(unknowns: readonly Unknown[], coefficient: bigint): Polynomial {
    if (unknowns.length === 0 || coefficient === 0n) return Polynomial.of(coefficient);
    return new Polynomial([{ unknowns, coefficient }], 0n);
  }

  /** The quotient, if `divisor` divides every coefficient. */
  dividedExactly(divisor: bigint): Polynomial | undefined {
    if (this.constant % divisor !== 0n || this.terms.some((term) => term.coefficient % divisor !== 0n))
      return undefined;
    const terms = this.terms.map(({ unknowns, coefficient }) => ({ unknowns, coefficient: coefficient / divisor }));
    return new Polynomial(terms, this.constant / divisor);
  }

  /** The constant and the terms that pass. */
  filter(keep: (term: Term) => boolean): Polynomial {
    return new Polynomial(this.terms.filter(keep), this.constant);
  }

  /** The c in `c * unknown + rest`; for a polynomial of higher degree in the unknown, c still mentions it. */
  coefficientOf(unknown: Unknown): Polynomial {
    let sum = Polynomial.ZERO;
    for (let at = 0; at < this.terms.length; at++) {
      const { unknowns, coefficient } = this.terms[at];
      const position = unknowns.indexOf(unknown);
      if (position >= 0) sum = sum.plus(Polynomial.term(unknowns.toSpliced(position, 1), coefficient));
    }
    return sum;
  }

  mentions(test: (unknown: Unknown) => boolean): boolean {
    const { terms } = this;
    for (let at = 0; at < terms.length; at++) {
      const { unknowns } = terms[at];
      for (let factor = 0; factor < unknowns.length; factor++) if (test(unknowns[factor])) return true;
    }
    return false;
  }

  /** Adds its unknowns to the set, and returns the set. */
  unknowns(into = new Set<Unknown>()): Set<Unknown> {
    const { terms } = this;
    for (let at = 0; at < terms.length; at++) {
      const { unknowns } = terms[at];
      for (let factor = 0; factor < unknowns.length; factor++) into.add(unknowns[factor]);
    }
    return into;
  }

  /** Replaces, all at once, each unknown for which `replacement` gives a polynomial. */
  substitute(replacement: (unknown: Unknown) => Polynomial | undefined): Polynomial {
    const { terms } = this;
    if (terms.length === 1 && terms[0].unknowns.length === 1)
      return replacement(terms[0].unknowns[0])?.times(terms[0].coefficient).plus(this.constant) ?? this;
    let kept: Term[] | undefined;
    let changed: Polynomial | undefined;
    for (let at = 0; at < terms.length; at++) {
      const product = substituteInTerm(terms[at], replacement);
      if (!product) kept?.push(terms[at]);
      else {
        kept ??= terms.slice(0, at);
        changed = changed?.plus(product) ?? product;
      }
    }
    return changed ? new Polynomial(kept!, this.constant).plus(changed) : this;
  }

  evaluate(valueOf: (unknown: Unknown) => bigint): bigint {
    let sum = this.constant;
    for (const { unknowns, coefficient } of this.terms) {
      let product = coefficient;
      for (const unknown of unknowns) product *= valueOf(unknown);
      sum += product;
    }
    return sum;
  }

  /** As a person would write it: `2*i - n + 1`. */
  format(nameOf: (unknown: Unknown) => string): string {
    const parts = this.terms.map(({ unknowns, coefficient }) => {
      const size = coefficient < 0n ? -coefficient : coefficient;
      return { negative: coefficient < 0n, text: (size === 1n ? '' : `${size}*`) + unknowns.map(nameOf).join('*') };
    });
    parts.sort((a, b) => Number(a.negative) - Number(b.negative));
    if (this.constant !== 0n || parts.length === 0) {
      parts.push({ negative: this.constant < 0n, text: `${this.constant < 0n ? -this.constant : this.constant}` });
    }
    return parts
      .map(({ negative, text }, at) => (at === 0 ? (negative ? '-' : '') : negative ? ' - ' : ' + ') + text)
      .join('');
  }
}

const scaled = ({ unknowns, coefficient }: Term, factor: bigint): Term => ({
  unknowns,
  coefficient: coefficient === 1n ? factor : coefficient * factor,
});

/** Sums are gathered here, since an array that is pushed to takes room for seventeen. */
const gathered: Term[] = [];

function merged(left: readonly Term[], right: readonly Term[], isSubtracted: boolean): Term[] {
  let count = 0;
  for (let l = 0, r = 0; l < left.length || r < right.length;) {
    const order = l === left.length ? 1 : r === right.length ? -1 : compareMonomials(left[l], right[r]);
    if (order < 0) gathered[count++] = left[l++];
    else if (order > 0) gathered[count++] = isSubtracted ? scaled(right[r++], -1n) : right[r++];
    else {
      const { unknowns, coefficient: own } = left[l++];
      const coefficient = isSubtracted ? own - right[r++].coefficient : own + right[r++].coefficient;
      if (coefficient !== 0n) gathered[count++] = { unknowns, coefficient };
    }
  }
  return gathered.slice(0, count);
}

/** A small number has its text ready, and a bigint never does. */
const digitsOf = (value: bigint): string => (value < 1000n && value > -1000n ? `${Number(value)}` : `${value}`);

/** `undefined` if nothing in it is replaced, which is the usual case and allocates nothing. */
function substituteInTerm(
  { unknowns, coefficient }: Term,
  replacement: (unknown: Unknown) => Polynomial | undefined,
): Polynomial | undefined {
  let product: Polynomial | undefined;
  for (let at = 0; at < unknowns.length; at++) {
    const replaced = replacement(unknowns[at]);
    if (product) product = product.times(replaced ?? Polynomial.unknown(unknowns[at]));
    else if (replaced)
      product = replaced.times(at === 0 ? coefficient : Polynomial.term(unknowns.slice(0, at), coefficient));
  }
  return product;
}

function compareMonomials({ unknowns: left }: Term, { unknowns: right }: Term): number {
  if (left.length !== right.length) return left.length - right.length;
  for (let at = 0; at < left.length; at++) if (left[at] !== right[at]) return left[at] - right[at];
  return 0;
}
