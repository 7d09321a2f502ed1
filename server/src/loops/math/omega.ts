import { propagateBounds } from './box';
import type { Budget } from './budget';
import { abs, floorDivide } from './integers';
import { type Causes, combine, Row } from './row';

/** Either a solution is in `values`, or these case splits contradict each other. */
export type Outcome = typeof SOLVED | Causes;
export const SOLVED = -1;

/** An elimination that adds more rows than this is put off for cheaper means, as the growth compounds. */
const TOLERABLE_GROWTH = 8;
/** A band no wider than this is cheaper to slice than to eliminate. */
const NARROW = 8n;

/** The inequalities of a system, as one column sees them. */
interface Bounds {
  column: number;
  lower: Row[];
  upper: Row[];
  others: Row[];
}

/** Parallel planes `row = 0`, `row = 1`, ... `row = count - 1`. */
interface Planes {
  row: Row;
  count: bigint;
}

/**
 * Integer solutions of linear equalities and inequalities (Pugh, The Omega Test, 1991).
 * Each step removes a column, solves the rest, and then gives that column the allowed value nearest 0.
 */
export class Omega {
  readonly values: bigint[] = [];
  private readonly lowerCounts: number[] = [];
  private readonly upperCounts: number[] = [];
  /** Bit 1: some lower bound has a coefficient other than 1. Bit 2: likewise an upper bound. */
  private readonly steepSides: number[] = [];

  constructor(private readonly budget: Budget) {}

  addColumn(): number {
    this.lowerCounts.push(0);
    this.upperCounts.push(0);
    this.steepSides.push(0);
    return this.values.push(0n) - 1;
  }

  solve(equalities: readonly Row[], inequalities: readonly Row[]): Outcome {
    for (let column = 0; column < this.values.length; column++) this.values[column] = 0n;
    return this.solveSystem(equalities, inequalities);
  }

  private solveSystem(equalities: readonly Row[], inequalities: readonly Row[]): Outcome {
    if (equalities.length === 0) return this.solveInequalities([], inequalities);
    this.budget.spend(equalities.length + inequalities.length);
    const last = equalities[equalities.length - 1];
    const rest = equalities.slice(0, -1);
    const content = last.content();
    if (content === 0n) return last.constant === 0n ? this.solveSystem(rest, inequalities) : last.causes;
    if (content !== 1n && last.constant % content !== 0n) return last.causes;
    return this.eliminateEquality(last.dividedBy(content), rest, inequalities);
  }

  /**
   * With a unit coefficient, the equality defines that column. Otherwise a*x + b*y + c becomes
   * a*x' + (b mod a)*y + (c mod a) under x = x' - (b div a)*y - (c div a), and Euclid's algorithm leads to a unit.
   */
  private eliminateEquality(equality: Row, rest: Row[], inequalities: readonly Row[]): Outcome {
    const column = columnOfLeastCoefficient(equality);
    const positive = equality.coefficientOf(column) > 0n ? equality : equality.negated();
    const pivot = positive.coefficientOf(column);
    const shift = pivot === 1n ? positive : quotientWithout(column, positive, pivot);
    const substitute = (row: Row): Row => {
      const at = row.columns.indexOf(column);
      return at < 0 ? row : combine(1n, row, -row.coefficients[at], shift);
    };
    if (pivot !== 1n) rest.push(positive);
    const outcome = this.solveSystem(rest.map(substitute), inequalities.map(substitute));
    if (outcome === SOLVED) this.values[column] -= shift.evaluate(this.values);
    return outcome;
  }

  /** `rows`, which this takes over, are in lowest terms and no two point the same way; `added` may be anything. */
  private solveInequalities(rows: Row[], added: readonly Row[], isPropagated = false): Outcome {
    this.budget.spend(rows.length + added.length * (1 + ((rows.length + added.length) >> 5)));
    const equalities: Row[] = [];
    for (const row of added) {
      if (row.columns.length > 0) {
        const conflict = insert(row.dividedBy(row.content()), rows, equalities);
        if (conflict !== undefined) return conflict;
      } else if (row.constant < 0n) return row.causes;
    }
    if (equalities.length > 0) return this.solveSystem(equalities, rows);
    if (rows.length === 0) return SOLVED;
    const column = this.cheapestColumn(rows);
    const bounds = boundsOn(column, rows);
    if (bounds.lower.length * bounds.upper.length - bounds.lower.length - bounds.upper.length > TOLERABLE_GROWTH) {
      this.budget.spend(4 * rows.length);
      if (!isPropagated) return this.solveInequalities([], propagateBounds(rows), true);
      const band = this.narrowestBand(rows);
      if (band && band.count <= NARROW) return this.solveOnPlanes([band], rows);
    }
    // The real shadow holds every solution's image; with unit coefficients on one side it holds nothing else.
    const outcome = this.solveInequalities(bounds.others, this.shadow(bounds, 'real'));
    return outcome !== SOLVED || this.place(bounds) ? outcome : this.solveInexact(column, rows);
  }

  /** A solution lies over the dark shadow, or else on one of the planes close to a bound. */
  private solveInexact(column: number, rows: Row[]): Outcome {
    const bounds = boundsOn(column, rows);
    if (this.solveInequalities(bounds.others, this.shadow(bounds, 'dark')) === SOLVED && this.place(bounds)) {
      return SOLVED;
    }
    return this.solveOnPlanes(fewestPlanes(bounds, this.narrowestBand(rows)), rows);
  }

  /** Of all pairs of rows that face each other, the one with the fewest integer planes between. */
  private narrowestBand(rows: readonly Row[]): Planes | undefined {
    this.budget.spend((rows.length * rows.length) >> 5);
    let narrowest: Planes | undefined;
    for (const row of rows) {
      const facing = rows.find((other) => row.alignment(other) < 0);
      const count = facing && row.constant + facing.constant + 1n;
      if (count && (!narrowest || count < narrowest.count)) narrowest = { row, count };
    }
    return narrowest;
  }

  private solveOnPlanes(planes: readonly Planes[], rows: readonly Row[]): Outcome {
    for (const { row, count } of planes) {
      for (let offset = 0n; offset < count; offset++) {
        if (this.solveSystem([row.plus(-offset)], rows) === SOLVED) return SOLVED;
      }
    }
    return rows.reduce((causes, row) => causes | row.causes, 0);
  }

  /** a*x >= L and b*x <= U leave a real x if a*U - b*L >= 0, and surely an integer if it is >= (a - 1)(b - 1). */
  private shadow({ column, lower, upper }: Bounds, kind: 'real' | 'dark'): Row[] {
    this.budget.spend(lower.length * upper.length);
    const rows: Row[] = [];
    for (const high of upper) {
      const b = -high.coefficientOf(column);
      for (const low of lower) {
        const a = low.coefficientOf(column);
        const row = combine(b, low, a, high);
        rows.push(kind === 'real' ? row : row.plus((1n - a) * (b - 1n)));
      }
    }
    return rows;
  }

  /** Gives the column its value, if an integer fits between its bounds. */
  private place({ column, lower, upper }: Bounds): boolean {
    let least: bigint | undefined;
    let most: bigint | undefined;
    for (const row of lower) {
      const bound = -floorDivide(row.evaluate(this.values, column), row.coefficientOf(column));
      if (least === undefined || bound > least) least = bound;
    }
    for (const row of upper) {
      const bound = floorDivide(row.evaluate(this.values, column), -row.coefficientOf(column));
      if (most === undefined || bound < most) most = bound;
    }
    if (least !== undefined && most !== undefined && least > most) return false;
    this.values[column] = least !== undefined && least > 0n ? least : most !== undefined && most < 0n ? most : 0n;
    return true;
  }

  /** The column whose removal is exact, if any is, and adds the fewest rows. */
  private cheapestColumn(rows: readonly Row[]): number {
    const { lowerCounts, upperCounts, steepSides } = this;
    for (const { columns, coefficients } of rows) {
      for (let at = 0; at < columns.length; at++) {
        const column = columns[at];
        const coefficient = coefficients[at];
        if (coefficient > 0n) {
          lowerCounts[column]++;
          if (coefficient !== 1n) steepSides[column] |= 1;
        } else {
          upperCounts[column]++;
          if (coefficient !== -1n) steepSides[column] |= 2;
        }
      }
    }
    let best = -1;
    let leastCost = Infinity;
    for (let column = 0; column < lowerCounts.length; column++) {
      const removed = lowerCounts[column] + upperCounts[column];
      if (removed === 0) continue;
      const cost = lowerCounts[column] * upperCounts[column] - removed + (steepSides[column] === 3 ? 1000 : 0);
      if (cost < leastCost) {
        best = column;
        leastCost = cost;
      }
      lowerCounts[column] = upperCounts[column] = steepSides[column] = 0;
    }
    return best;
  }
}

/** Keeps the tighter of two rows that point the same way; two that face each other may meet or contradict. */
function insert(row: Row, rows: Row[], equalities: Row[]): Causes | undefined {
  let place = rows.length;
  for (let at = 0; at < rows.length; at++) {
    const other = rows[at];
    const alignment = row.alignment(other);
    if (alignment > 0) {
      if (other.constant <= row.constant) return undefined;
      place = at;
    } else if (alignment < 0) {
      const width = row.constant + other.constant;
      if (width < 0n) return row.causes | other.causes;
      if (width === 0n) equalities.push(row.plus(0n, other.causes));
    }
  }
  rows[place] = row;
  return undefined;
}

function boundsOn(column: number, rows: readonly Row[]): Bounds {
  const bounds: Bounds = { column, lower: [], upper: [], others: [] };
  for (const row of rows) {
    const at = row.columns.indexOf(column);
    (at < 0 ? bounds.others : row.coefficients[at] > 0n ? bounds.lower : bounds.upper).push(row);
  }
  return bounds;
}

function columnOfLeastCoefficient({ columns, coefficients }: Row): number {
  let least = 0;
  for (let at = 1; at < columns.length; at++) if (abs(coefficients[at]) <= abs(coefficients[least])) least = at;
  return columns[least];
}

/** The other terms, divided to the nearest integer. A change of unknowns assumes nothing, so it has no causes. */
function quotientWithout(column: number, row: Row, divisor: bigint): Row {
  const nearest = (value: bigint): bigint => floorDivide(2n * value + divisor, 2n * divisor);
  const quotients = row.coefficients.map((value, at) => (row.columns[at] === column ? 0n : nearest(value)));
  const columns = row.columns.filter((_, at) => quotients[at] !== 0n);
  const coefficients = quotients.filter((quotient) => quotient !== 0n);
  return new Row(columns, coefficients, nearest(row.constant), 0);
}

/** Planes that hold every solution outside the dark shadow: either side's splinters, or the slices of a narrow band. */
function fewestPlanes({ column, lower, upper }: Bounds, band: Planes | undefined): Planes[] {
  const choices = [splinters(column, lower, upper), splinters(column, upper, lower), ...(band ? [[band]] : [])];
  const total = (planes: Planes[]): bigint => planes.reduce((sum, { count }) => sum + count, 0n);
  return choices.reduce((best, choice) => (total(choice) < total(best) ? choice : best));
}

/** Outside the dark shadow some bound a*x >= L has a*x - L <= (a*m - a - m) / m, where m is the steepest opposite one. */
function splinters(column: number, side: readonly Row[], opposite: readonly Row[]): Planes[] {
  const m = opposite.map((row) => abs(row.coefficientOf(column))).reduce((most, b) => (b > most ? b : most));
  return side.map((row) => {
    const a = abs(row.coefficientOf(column));
    return { row, count: floorDivide(a * m - a - m, m) + 1n };
  });
}
