// Reads the shape of an array off a flattened subscript. `i + px * (j + py * k)` has the digits i, j and k, and two such
// subscripts are equal only if their digits are, provided that the rows are long enough: `px >= nx` and `py >= ny`.
import { and, atLeast, atMost, type Formula, less, not } from '../../math/formula';
import { gcd } from '../../math/integers';
import { Polynomial, type Unknown } from '../../math/polynomial';
import { quotient } from '../../math/product-lemmas';
import { indicesOf } from '../model/locations';
import { type Access, during, type LoopInstance, nestOf } from '../model/routine-model';
import { greatest } from './overlap';
import type { PairSpace } from './pair-space';
import { comparisonAt, describeAt } from './sizes-in-words';

const { ZERO, ONE } = Polynomial;

/** The source's and the sink's, both in terms of the first execution. */
type Pair = [Polynomial, Polynomial];

export interface Comparison {
  text: string;
  formula: Formula;
  /** It holds with room to spare. */
  strictly: Formula;
}

/** A digit stays below the next stride if `unit * (digit + 1) <= room`. */
interface Digit {
  values: Pair;
  unit: Polynomial;
  room: Polynomial;
}

interface Accesses {
  space: PairSpace;
  loop: LoopInstance;
  source: Access;
  sink: Access;
}

export class Layout {
  private constructor(
    private readonly accesses: Accesses,
    /** What takes the place of the subscripts. */
    readonly subscripts: Pair[],
    /** All but the last of each subscript, the fastest first. */
    private readonly bounded: Digit[],
  ) {}

  /** `undefined` if no subscript has a stride that is not constant. */
  static of(accesses: Accesses, subscripts: Pair[]): Layout | undefined {
    const [all, bounded]: [Pair[], Digit[]] = [[], []];
    for (const pair of subscripts) {
      const strides = [ONE, ...stridesIn(accesses, pair)];
      const [own, other] = pair.map((subscript) => digitsOf(subscript, strides));
      const last = own.findLastIndex((digit, at) => !digit.equals(accesses.space.second(other[at])));
      for (let at = 0; at <= last; at++) {
        const values: Pair = [own[at], other[at]];
        all.push(values);
        if (at === last) break;
        const [unit, room] = [strides[at], strides[at + 1]];
        const rows = at === 0 ? room : quotient(room, unit);
        bounded.push(rows.times(unit).equals(room) ? { values, unit: ONE, room: rows } : { values, unit, room });
      }
    }
    return bounded.length > 0 ? new Layout(accesses, all, bounded) : undefined;
  }

  /**
   * The comparisons under which, where `known` holds, the subscripts are equal only if all their digits are. If each digit of
   * a difference fits, then by induction all those below a stride add up to less than it, and cannot cancel a multiple of it.
   */
  comparisons(known: Formula): Comparison[] | undefined {
    const { space } = this.accesses;
    const needed: Comparison[] = [];
    for (const digit of this.bounded) {
      const [own, other] = digit.values;
      for (const { sign, width } of this.widthsOf(digit)) {
        const gap = own.minus(space.second(other)).times(sign);
        const overflows = and(known, not(atMost(digit.unit.times(gap.plus(1n)), digit.room)));
        const fits = (): boolean => space.isImpossible(and(overflows, ...needed.map(({ formula }) => formula)));
        if (fits()) continue;
        const comparison = width && this.comparisonFor(digit, width, needed.length > 0);
        if (!comparison) return undefined;
        needed.push(comparison);
        if (!fits()) return undefined;
      }
    }
    return needed;
  }

  /** Sizes at which no row runs into the next, for an example to be about the loop and not about them. */
  get roomy(): Formula {
    return and(
      ...this.bounded.flatMap((digit) =>
        this.widthsOf(digit).flatMap(({ width }) =>
          width && canGrowWith(digit.room, digit.unit.times(width)) ? atLeast(digit.room, digit.unit.times(width)) : [],
        ),
      ),
    );
  }

  /** One more than how far the source's digit can be above the sink's, and below it. The wider side comes first. */
  private widthsOf({ values: [own, other] }: Digit): { sign: bigint; width: Polynomial | undefined }[] {
    const { space, loop, source, sink } = this.accesses;
    const sides = [1n, -1n].map((sign) => {
      const top = this.highest(source, own.times(sign));
      const bottom = this.highest(sink, other.times(-sign));
      const here = top && bottom && top.plus(bottom).plus(1n);
      // One condition for the whole nest is easier to check than one for each iteration of the loops around.
      const overall = here && greatest(source, here);
      const width = overall && describeAt(space.model, loop, overall) ? overall : here;
      return { sign, width: width?.mentions(space.varies) ? undefined : width };
    });
    const lead = sides[0].width && sides[1].width && sides[0].width.minus(sides[1].width);
    return lead && (lead.isConstant ? lead.constant < 0n : fallsWithAll(lead)) ? sides.reverse() : sides;
  }

  /** As `greatest`, in sizes that have names: a tile that ends at `min(n, j + size)` counts as ending at `n`. */
  private highest(access: Access, value: Polynomial): Polynomial | undefined {
    const { space, loop } = this.accesses;
    const { symbols } = space;
    const loosen = (exact: Polynomial): Polynomial => {
      for (const unknown of exact.unknowns()) {
        const symbol = Polynomial.unknown(unknown);
        if (!space.varies(unknown) && describeAt(space.model, loop, symbol)) continue;
        const { selection, divisor, operands } = symbols.info(unknown);
        const factor = exact.coefficientOf(unknown);
        const [arm] = selection
          ? [selection.then, selection.otherwise].sort((one, other) => symbols.depthOf(one) - symbols.depthOf(other))
          : [];
        // With a step of 2, the last index is 2 * floor((n - 1) / 2), which is at most n - 1.
        const term = arm ? factor.times(arm) : divisor && factor.dividedExactly(divisor)?.times(operands[0]);
        if (term) return loosen(exact.minus(factor.times(symbol)).plus(term));
      }
      return exact;
    };
    const top = greatest(access, value, loop.depth - 1);
    return top && loosen(top);
  }

  private comparisonFor({ unit, room }: Digit, width: Polynomial, isSecond: boolean): Comparison | undefined {
    // Beside `px >= nx + 1`, "nx >= 0" says more than `px >= 1 - nx` would.
    const [left, right] =
      isSecond && fallsWithAll(width)
        ? [width.times(-1n).plus(width.constant), Polynomial.of(width.constant - 1n)]
        : [room, unit.times(width)];
    if (!canGrowWith(left, right)) return undefined;
    const text = comparisonAt(this.accesses.space.model, this.accesses.loop, left, right, unit);
    return text === undefined ? undefined : { text, formula: atLeast(left, right), strictly: less(right, left) };
  }
}

const fallsWithAll = ({ terms }: Polynomial): boolean =>
  terms.length > 0 && terms.every(({ coefficient }) => coefficient < 0n);

const rising = (value: Polynomial): Polynomial => (fallsWithAll(value) ? value.times(-1n) : value);

/** The value is the sum of its digits times their strides. The first stride is 1. */
function digitsOf(value: Polynomial, strides: Polynomial[]): Polynomial[] {
  const digits = [value];
  for (let at = strides.length - 1; at > 0; at--) {
    digits[at] = quotient(digits[0], strides[at]);
    digits[0] = digits[0].minus(digits[at].times(strides[at]));
  }
  return digits;
}

/** The likely strides, the shortest first. A wrong guess costs a condition, never truth. */
function stridesIn(accesses: Accesses, pair: Pair): Polynomial[] {
  const { space, source, sink } = accesses;
  const loops = new Map(
    [source, sink].flatMap(({ loop }) => nestOf(loop).map((each) => [each.counter.asUnknown!, each])),
  );
  const isIndex = (unknown: Unknown): boolean => space.varies(unknown) || loops.has(unknown);
  const directionOf = (unknown: Unknown): bigint =>
    (loops.get(unknown)?.index?.value?.coefficientOf(unknown).constant ?? 1n) < 0n ? -1n : 1n;
  const strides: Polynomial[] = [];
  const offer = (signed: Polynomial): void => {
    if (signed.isConstant || signed.mentions(isIndex)) return;
    const stride = rising(signed);
    const alike = strides.findIndex((other) => primitive(other).equals(primitive(stride)));
    if (alike < 0) strides.push(stride);
    else strides[alike] = primitive(stride).times(gcd(contentOf(stride), contentOf(strides[alike])));
  };
  const [own, other] = pair.map((subscript) => [...subscript.filter(({ unknowns }) => unknowns.length > 1).unknowns()]);
  const depthOf = (unknown: Unknown): number => space.symbols.info(unknown).depth;
  for (const index of [...own, ...other].filter(isIndex).sort((a, b) => depthOf(b) - depthOf(a)))
    for (const subscript of pair) offer(subscript.coefficientOf(index).times(directionOf(index)));
  const unexplained = (): Polynomial => {
    const [rest] = digitsOf(pair[0].minus(pair[1]), [ONE, ...strides.toSorted(byDegree)]);
    return rest.filter(({ unknowns }) => !unknowns.some(isIndex));
  };
  // Rows that are chosen before the loop, as in `a[r * ld + i] -= a[p * ld + i]`.
  const otherStrides = other.map((row) => pair[1].coefficientOf(row));
  for (const stride of own.map((row) => pair[0].coefficientOf(row))) {
    const isShared = !stride.isConstant && otherStrides.some((each) => each.equals(stride));
    if (isShared && !quotient(unexplained(), stride).isZero) offer(stride);
  }
  const offset = unexplained();
  const areRuns = pair.every((subscript) => subscript.mentions(isIndex));
  const planes = areRuns && !offset.isConstant ? planeStride(accesses, offset) : [];
  return [...strides.sort(byDegree), ...planes];
}

/** The `n` of `a[i]`, `a[i + n]` and `a[i + 2 * n]`, if the loop writes three such planes and they are `offset` apart. */
function planeStride({ loop, source }: Accesses, offset: Polynomial): Polynomial[] {
  const stride = primitive(rising(offset.minus(offset.constant)));
  const writes = during(loop.trace.accesses, loop).filter(
    ({ isWrite, location }) => isWrite && location.base === source.location.base,
  );
  const planes = writes.map(({ location }) => quotient(indicesOf(location).at(-1) ?? ZERO, stride).key);
  return new Set(planes).size >= 3 ? [stride] : [];
}

const byDegree = (one: Polynomial, other: Polynomial): number =>
  one.terms.at(-1)!.unknowns.length - other.terms.at(-1)!.unknowns.length;

const contentOf = ({ terms, constant }: Polynomial): bigint =>
  terms.reduce((divisor, { coefficient }) => gcd(divisor, coefficient), constant);

export const primitive = (value: Polynomial): Polynomial => value.dividedExactly(contentOf(value))!;

/** Whether `stride >= width` is more than a way of saying that the rows are short, and is not settled either way. */
function canGrowWith(stride: Polynomial, width: Polynomial): boolean {
  const slack = stride.minus(width);
  const inStride = stride.unknowns();
  const isOfStride = (unknowns: readonly Unknown[]): boolean => unknowns.every((unknown) => inStride.has(unknown));
  const shrinks = slack.terms.some(
    ({ unknowns, coefficient }) =>
      coefficient < 0n &&
      isOfStride(unknowns) &&
      !stride.terms.some((term) => term.coefficient === coefficient && term.unknowns.join() === unknowns.join()),
  );
  return !slack.isConstant && !shrinks && (stride.isConstant || quotient(width, stride).isConstant);
}
