import { floorDivide, gcd } from './integers';

/** A set of case splits, a bit each: those from which a row, or a contradiction, follows. */
export type Causes = number;

/** The linear form `sum(coefficient * column) + constant`, which a system holds to be zero or non-negative. */
export class Row {
  constructor(
    /** Ascending. */
    readonly columns: readonly number[],
    /** None is zero. */
    readonly coefficients: readonly bigint[],
    readonly constant: bigint,
    readonly causes: Causes,
  ) {}

  coefficientOf(column: number): bigint {
    const at = this.columns.indexOf(column);
    return at < 0 ? 0n : this.coefficients[at];
  }

  plus(constant: bigint, causes: Causes = 0): Row {
    return new Row(this.columns, this.coefficients, this.constant + constant, this.causes | causes);
  }

  negated(): Row {
    const coefficients = this.coefficients.map((coefficient) => -coefficient);
    return new Row(this.columns, coefficients, -this.constant, this.causes);
  }

  /** The gcd of the coefficients. */
  content(): bigint {
    let divisor = 0n;
    for (const coefficient of this.coefficients) {
      if (coefficient === 1n || coefficient === -1n) return 1n;
      divisor = gcd(coefficient, divisor);
    }
    return divisor;
  }

  /** Rounds the constant down, which tightens an inequality to its integer points. */
  dividedBy(content: bigint): Row {
    if (content <= 1n) return this;
    const coefficients = this.coefficients.map((coefficient) => coefficient / content);
    return new Row(this.columns, coefficients, floorDivide(this.constant, content), this.causes);
  }

  /** Its value, leaving out the column `except`. */
  evaluate(values: readonly bigint[], except = -1): bigint {
    let sum = this.constant;
    for (let at = 0; at < this.columns.length; at++) {
      if (this.columns[at] !== except) sum += this.coefficients[at] * values[this.columns[at]];
    }
    return sum;
  }

  /** 1 if the rows differ only in their constants, -1 if they do so once one is negated, else 0. */
  alignment(other: Row): number {
    const { columns, coefficients } = this;
    if (columns.length !== other.columns.length) return 0;
    for (let at = 0; at < columns.length; at++) if (columns[at] !== other.columns[at]) return 0;
    const same = coefficients[0] === other.coefficients[0];
    for (let at = same ? 1 : 0; at < columns.length; at++) {
      if (coefficients[at] !== (same ? other.coefficients[at] : -other.coefficients[at])) return 0;
    }
    return same ? 1 : -1;
  }
}

/** `a * left + b * right`, for non-zero a and b. */
export function combine(a: bigint, left: Row, b: bigint, right: Row): Row {
  const columns: number[] = [];
  const coefficients: bigint[] = [];
  let l = 0;
  let r = 0;
  while (l < left.columns.length || r < right.columns.length) {
    const order = l === left.columns.length ? 1 : r === right.columns.length ? -1 : left.columns[l] - right.columns[r];
    const column = order <= 0 ? left.columns[l] : right.columns[r];
    let coefficient: bigint;
    if (order < 0) coefficient = times(a, left.coefficients[l++]);
    else if (order > 0) coefficient = times(b, right.coefficients[r++]);
    else coefficient = a * left.coefficients[l++] + b * right.coefficients[r++];
    if (coefficient === 0n) continue;
    columns.push(column);
    coefficients.push(coefficient);
  }
  return new Row(columns, coefficients, a * left.constant + b * right.constant, left.causes | right.causes);
}

/** Most factors are 1, and a product would allocate. */
function times(factor: bigint, value: bigint): bigint {
  return factor === 1n ? value : factor * value;
}
