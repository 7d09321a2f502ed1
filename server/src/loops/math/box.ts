import { abs } from './integers';
import { Row } from './row';

/** Bounds can creep toward each other for ever, so propagation stops after this many passes. */
const PASSES = 4;

/** The tightest known bounds on single columns, as rows `x + c >= 0` and `-x + c >= 0`. */
class Box {
  readonly bounds = new Map<number, Row>();

  /** Says whether the bound was news. */
  add(bound: Row): boolean {
    const key = keyOf(bound.columns[0], bound.coefficients[0] > 0n);
    const known = this.bounds.get(key);
    if (known && known.constant <= bound.constant) return false;
    this.bounds.set(key, bound);
    return true;
  }

  /** The bound that the row puts on its column at `position` when every other term is as great as it can be. */
  implied(row: Row, position: number): Row | undefined {
    let { constant, causes } = row;
    for (let at = 0; at < row.columns.length; at++) {
      if (at === position) continue;
      const bound = this.bounds.get(keyOf(row.columns[at], row.coefficients[at] < 0n));
      if (!bound) return undefined;
      constant += abs(row.coefficients[at]) * bound.constant;
      causes |= bound.causes;
    }
    const coefficient = row.coefficients[position];
    return new Row([row.columns[position]], [coefficient], constant, causes).dividedBy(abs(coefficient));
  }

  /** Whether the row holds all over the box. */
  satisfies(row: Row): boolean {
    let least = row.constant;
    for (let at = 0; at < row.columns.length; at++) {
      const bound = this.bounds.get(keyOf(row.columns[at], row.coefficients[at] > 0n));
      if (!bound) return false;
      least -= abs(row.coefficients[at]) * bound.constant;
    }
    return least >= 0n;
  }
}

const keyOf = (column: number, isLower: boolean): number => 2 * column + Number(isLower);

/** Inequalities with the same integer solutions: the bounds that `rows` imply, and the rows that say more than those. */
export function propagateBounds(rows: readonly Row[]): Row[] {
  const box = new Box();
  for (let pass = 0, isChanged = true; isChanged && pass < PASSES; pass++) {
    isChanged = false;
    for (const row of rows) {
      for (let position = 0; position < row.columns.length; position++) {
        const bound = box.implied(row, position);
        if (bound && box.add(bound)) isChanged = true;
      }
    }
  }
  return [...box.bounds.values(), ...rows.filter((row) => !box.satisfies(row))];
}
