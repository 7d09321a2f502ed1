import { and, atLeast, less, or } from '../../math/formula';
import type { Polynomial } from '../../math/polynomial';
import { isSameScalarType, isShapeless } from '../alias';
import type { IndexStep, Step } from '../model/locations';
import { type Access, nestOf } from '../model/routine-model';
import type { PairSpace } from './pair-space';

/** Two accesses to one object meet only if each pair of subscripts is equal; if `isExact`, they then do. */
export interface Overlap {
  subscripts: [Polynomial, Polynomial][];
  isExact: boolean;
}

/** Compares the paths from these positions on; `undefined` if they lead to different members. */
export function overlapOf(
  space: PairSpace,
  first: Access,
  second: Access,
  firstFrom = 0,
  secondFrom = 0,
): Overlap | undefined {
  const overlap: Overlap = { subscripts: [], isExact: !first.location.approximate && !second.location.approximate };
  const inexact = (): Overlap => ({ ...overlap, isExact: false });
  const left = first.location.path;
  const right = second.location.path;
  let at = firstFrom;
  let otherAt = secondFrom;
  while (at < left.length && otherAt < right.length) {
    const step = left[at];
    const other = right[otherAt];
    if (step.kind !== other.kind) return inexact();
    if (step.kind === 'field' && other.kind === 'field' && step.name !== other.name) {
      if (!step.union) return undefined;
      if (at === left.length - 1 || otherAt === right.length - 1) return overlap;
      const areArrays = [left.slice(at + 1), right.slice(otherAt + 1)].every((rest) =>
        rest.every(({ kind }) => kind === 'index'),
      );
      if (!areArrays) return inexact();
    }
    if (step.kind !== 'index') {
      at++;
      otherAt++;
      continue;
    }
    const run = indexRun(left, at);
    const otherRun = indexRun(right, otherAt);
    at += run.length;
    otherAt += otherRun.length;
    const areElements =
      at === left.length && otherAt === right.length && !isShapeless(first.type) && !isShapeless(second.type);
    if (areElements && !isSameScalarType(first.type, second.type)) return inexact();
    const shorter = run.length < otherRun.length ? first : second;
    const endsAtRow =
      run.length !== otherRun.length &&
      (shorter === first ? at === left.length : otherAt === right.length) &&
      isShapeless(shorter.type);
    const common = run.slice(0, otherRun.length);
    const haveSameRows = common.every(
      (own, k) => k === 0 || (own.checked && otherRun[k].checked) || own.extent?.key === otherRun[k].extent?.key,
    );
    if (
      haveSameRows &&
      (run.length === otherRun.length || endsAtRow) &&
      !leavesRow(space, first, run) &&
      !leavesRow(space, second, otherRun)
    ) {
      common.forEach((own, k) =>
        overlap.subscripts.push([own.word ?? own.index, otherRun[k].word ?? otherRun[k].index]),
      );
      continue;
    }
    const [offset, otherOffset] = [flatten(run), flatten(otherRun)];
    if (endsAtRow || !offset || !otherOffset) return inexact();
    overlap.subscripts.push([offset, otherOffset]);
  }
  return overlap;
}

function indexRun(path: readonly Step[], from: number): IndexStep[] {
  let end = from;
  while (end < path.length && path[end].kind === 'index') end++;
  return (end - from === path.length ? path : path.slice(from, end)) as IndexStep[];
}

/** The offset in elements, if the lengths of the rows are known. */
export function flatten([outermost, ...inner]: readonly IndexStep[]): Polynomial | undefined {
  return inner.reduce<Polynomial | undefined>(
    (offset, { index, extent }) => extent && offset?.times(extent).plus(index),
    outermost.index,
  );
}

const overruns = new WeakMap<IndexStep, boolean>();

/** An inner subscript is taken to stay in its row, unless it provably leaves it. */
function leavesRow(space: PairSpace, access: Access, run: IndexStep[]): boolean {
  return run.some((step, at) => {
    if (at === 0 || step.checked) return false;
    if (step.loose || !step.extent || isPlainlyInRow(step.index, step.extent)) return step.loose;
    if (!overruns.has(step)) overruns.set(step, overrunsRow(space, access, step.index, step.extent));
    return overruns.get(step);
  });
}

const isPlainlyInRow = (index: Polynomial, extent: Polynomial): boolean =>
  index.isConstant && extent.isConstant && index.constant >= 0n && index.constant < extent.constant;

function overrunsRow(space: PairSpace, access: Access, index: Polynomial, extent: Polynomial): boolean {
  // By how much it is out, which may hang only on sizes that make the row longer.
  const isOut = (excess: Polynomial | undefined): boolean =>
    excess !== undefined &&
    (excess.isConstant
      ? excess.constant >= 0n
      : excess.terms.every(
          ({ unknowns, coefficient }) =>
            coefficient > 0n && unknowns.every((unknown) => extent.coefficientOf(unknown).constant > 0n),
        ));
  if (!isOut(greatest(access, index.minus(extent))) && !isOut(greatest(access, index.times(-1n).minus(1n))))
    return false;
  return !space.isImpossible(and(space.reaches(access), or(less(index, 0n), atLeast(index, extent))));
}

/** The greatest value over the iterations of the loops around the access that are deeper than `depth`. */
export function greatest(access: Access, value: Polynomial, depth = 0): Polynomial | undefined {
  let extreme = value;
  const counters = access.sections.toReversed().concat(nestOf(access.loop).slice(depth).reverse());
  for (let at = 0; at < counters.length && !extreme.isConstant; at++) {
    const { counter, first, last } = counters[at];
    const slope = extreme.coefficientOf(counter.asUnknown!);
    if (slope.isZero) continue;
    const end = slope.terms.every(({ coefficient }) => coefficient > 0n) && slope.constant >= 0n ? last : first;
    if (!end) return undefined;
    extreme = extreme.substitute((unknown) => (unknown === counter.asUnknown ? end : undefined));
  }
  return extreme;
}
