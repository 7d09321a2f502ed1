/** `null` is unbounded. */
export interface Interval {
  min: bigint | null;
  max: bigint | null;
}

export type Direction = '<' | '=' | '>' | '*';

/** One loop's share of a subscript equation: `first * i - second * i'`, with both in range and `i direction i'`. */
export interface Level {
  first: bigint;
  second: bigint;
  range: Interval;
  direction: Direction;
}

export interface Summand {
  coefficient: bigint;
  range: Interval;
}

/**
 * The least and greatest value of the sum of all levels and other summands, or `null` if some range holds no such pair.
 * The summands share no unknown, so their bounds add (Banerjee, Dependence Analysis for Supercomputing, 1988).
 */
export function banerjeeBounds(levels: Level[], others: Summand[]): Interval | null {
  let total: Interval | null = { min: 0n, max: 0n };
  for (const level of levels) total = sum(total, levelBounds(level));
  for (const { coefficient, range } of others) total = sum(total, scaled(coefficient, range));
  return total;
}

function levelBounds({ first, second, range, direction }: Level): Interval | null {
  switch (direction) {
    case '=':
      return scaled(first - second, range);
    case '*':
      return sum(scaled(first, range), scaled(-second, range));
    case '<':
      return orderedBounds(first, -second, range);
    case '>':
      return orderedBounds(-second, first, range);
  }
}

/** The bounds of a*x + b*y over min <= x < y <= max. */
function orderedBounds(a: bigint, b: bigint, range: Interval): Interval | null {
  if (range.min !== null && range.max !== null && range.min >= range.max) return null;
  const negatedMin = orderedMaximum(-a, -b, range);
  return { min: negatedMin === null ? null : -negatedMin, max: orderedMaximum(a, b, range) };
}

/** The region is a triangle, perhaps with corners at infinity, and a linear form peaks at a corner. */
function orderedMaximum(a: bigint, b: bigint, { min, max }: Interval): bigint | null {
  if (max === null && (b > 0n || a + b > 0n)) return null;
  if (min === null && (a < 0n || a + b < 0n)) return null;
  const corners: bigint[] = [];
  if (min !== null) corners.push(a * min + b * (min + 1n));
  if (max !== null) corners.push(a * (max - 1n) + b * max);
  if (min !== null && max !== null) corners.push(a * min + b * max);
  // With no corner at all, a + b = 0 and b <= 0, so the form is b * (y - x), greatest at y = x + 1.
  return corners.length === 0 ? b : corners.reduce((best, value) => (value > best ? value : best));
}

function scaled(factor: bigint, { min, max }: Interval): Interval | null {
  if (min !== null && max !== null && min > max) return null;
  if (factor === 0n) return { min: 0n, max: 0n };
  const [low, high] = factor > 0n ? [min, max] : [max, min];
  return { min: low === null ? null : low * factor, max: high === null ? null : high * factor };
}

function sum(left: Interval | null, right: Interval | null): Interval | null {
  if (!left || !right) return null;
  return {
    min: left.min === null || right.min === null ? null : left.min + right.min,
    max: left.max === null || right.max === null ? null : left.max + right.max,
  };
}
