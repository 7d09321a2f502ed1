import type { Condition } from '../../../protocol/loops';
import {
  and,
  atLeast,
  atMost,
  atom,
  equal,
  type Formula,
  formulaKey,
  less,
  mapPolynomials,
  not,
  or,
  unknownsOf,
} from '../../math/formula';
import { Polynomial, type Unknown } from '../../math/polynomial';
import { hasHugeFactor } from '../model/arithmetic';
import type { Access, LoopInstance } from '../model/routine-model';
import { everyElementOf, loadsByArray } from './contents';
import { differInDigits } from './digits';
import { Layout, primitive } from './layout';
import { greatest } from './overlap';
import type { PairSpace } from './pair-space';
import { describeAt } from './sizes-in-words';

/** Something that a programmer would know, and the collision's formula once it is known. */
interface Candidate {
  condition: Condition;
  apply(formula: Formula): Formula;
  /** What it says of the sizes, which must leave the loop long enough to matter. */
  restriction?: Formula;
}

export interface CollisionProblem {
  space: PairSpace;
  loop: LoopInstance;
  source: Access;
  sink: Access;
  /** The source's and the sink's subscripts, both in terms of the first execution. */
  subscripts: [Polynomial, Polynomial][];
  formula: Formula;
  /** All of it but that the subscripts are equal. */
  bothRun: Formula;
}

/** The fewest conditions, if any, under which the two accesses never collide. None are needed if the list is empty. */
export function conditionsAgainst(problem: CollisionProblem): Condition[] | undefined {
  const noWrap = noWrapCandidate(problem);
  const subscripts = noWrap
    ? problem.subscripts.map((pair) => pair.map(noWrap.unwrap) as [Polynomial, Polynomial])
    : problem.subscripts;
  const strides = strideCandidates({ ...problem, subscripts });
  const enough =
    signsOfSizes(problem) ??
    firstEnough(problem, [...strides, ...indexCandidates(problem)], noWrap) ??
    layoutCandidates({ ...problem, subscripts }, noWrap);
  for (const candidate of enough ?? []) reasons.set(candidate.condition, { candidate, problem });
  return enough?.map(({ condition }) => condition);
}

/** Those that hold of whole subscripts and of their digits alike. */
const indexCandidates = (problem: CollisionProblem): Candidate[] => [
  ...signCandidates(problem),
  ...levelCandidates(problem),
  ...indexArrayCandidates(problem),
  ...capacityCandidates(problem),
  ...chunkCandidates(problem),
];

function firstEnough(problem: CollisionProblem, candidates: Candidate[], noWrap?: Candidate): Candidate[] | undefined {
  const combinations = [
    ...candidates.map((one) => [one]),
    ...(noWrap ? [[noWrap], ...candidates.map((one) => [one, noWrap])] : []),
  ];
  const signs = candidates.filter(({ condition }) => condition.text.endsWith('>= 0'));
  if (signs.length > 0 && candidates.length > 1) combinations.push(candidates);
  return combinations.find(
    (combination) =>
      rulesOut(problem, combination) &&
      combination.every(({ restriction }) => !restriction || leavesLoopLong(problem, restriction)),
  );
}

/** The rows of a flattened array are long enough, and whatever else it then takes to tell the digits apart. */
function layoutCandidates(problem: CollisionProblem, noWrap: Candidate | undefined): Candidate[] | undefined {
  const { space } = problem;
  const layout = Layout.of(problem, problem.subscripts);
  if (!layout) return undefined;
  const { subscripts } = layout;
  const bothRun = noWrap?.apply(problem.bothRun) ?? problem.bothRun;
  const formula = and(bothRun, ...subscripts.map(([own, other]) => equal(own, space.second(other))));
  const byDigits = { ...problem, subscripts, bothRun, formula };
  const others = space.isImpossible(formula) ? [] : firstEnough(byDigits, indexCandidates(byDigits));
  const comparisons =
    others && layout.comparisons(and(bothRun, ...others.flatMap(({ restriction }) => restriction ?? [])));
  if (!comparisons) return undefined;
  // `ny >= nx` with `nx >= ny` says that the sizes are mixed up, not that the rows are long enough.
  const withRoom = comparisons.map(({ formula, strictly }) => (comparisons.length > 1 ? strictly : formula));
  if (comparisons.length > 0 && !leavesLoopLong(problem, and(...withRoom))) return undefined;
  return [
    ...comparisons.map((each) => valueCandidate(each.text, each.formula)),
    ...others,
    ...(noWrap ? [noWrap] : []),
  ];
}

function rulesOut(problem: CollisionProblem, combination: Candidate[]): boolean {
  const { result } = problem.space.solve(combination.reduce((known, { apply }) => apply(known), problem.formula));
  return result === 'undecided' ? partsDigits(problem, combination) : result === 'impossible';
}

function partsDigits({ space, subscripts, bothRun }: CollisionProblem, combination: Candidate[]): boolean {
  const differences = subscripts.map(([own, other]) => own.minus(space.second(other)));
  return differInDigits(
    space,
    differences,
    and(bothRun, ...combination.flatMap(({ restriction }) => restriction ?? [])),
  );
}

const reasons = new WeakMap<Condition, { candidate: Candidate; problem: CollisionProblem }>();
const MAX_RECHECKED = 24;

/** Of all the comparisons that a loop's collisions asked for, those that the others make needless. */
export function needlessAmong(asked: readonly Condition[]): Set<string> {
  const needless = new Set<string>();
  const all = asked.flatMap((condition) => reasons.get(condition) ?? []);
  const comparisons = new Map(
    all.flatMap(({ candidate }) => (candidate.restriction ? [[candidate.condition.text, candidate]] : [])),
  );
  if (comparisons.size < 2) return needless;
  // Many collisions share a few comparisons and tests. It is then enough to ask which comparisons follow from the others.
  const areMany = all.length > MAX_RECHECKED;
  const keyOf = ({ candidate, problem }: (typeof all)[number]): string =>
    `${candidate.condition.text} ${formulaKey(problem.bothRun)}`;
  const rechecked = areMany ? [...new Map(all.map((each) => [keyOf(each), each])).values()] : all;
  if (rechecked.length > MAX_RECHECKED) return needless;
  const follows = ({ space, bothRun }: CollisionProblem, { restriction }: Candidate, others: Candidate[]): boolean =>
    space.isImpossible(and(bothRun, not(restriction!), ...others.map((each) => each.restriction!)));
  const holds = (text: string, others: Candidate[]): boolean =>
    rechecked.every(
      ({ candidate, problem }) =>
        candidate.condition.text !== text ||
        (areMany ? follows(problem, candidate, others) : rulesOut(problem, others)),
    );
  for (const text of [...comparisons.keys()].sort((a, b) => b.length - a.length)) {
    const others = [...comparisons].flatMap(([other, each]) => (other === text || needless.has(other) ? [] : each));
    // What was dropped before may have leant on this one.
    if (others.length > 0 && [text, ...needless].every((each) => holds(each, others))) needless.add(text);
  }
  return needless;
}

/** Where strides are made of several sizes, "nx >= 0" is easier to check than what it does to their product. */
function signsOfSizes(problem: CollisionProblem): Candidate[] | undefined {
  const { space, loop, subscripts } = problem;
  const products = subscripts
    .flat()
    .flatMap((subscript) => subscript.terms.filter(({ unknowns }) => unknowns.length > 1));
  const sizes = [...new Set(products.flatMap(({ unknowns }) => unknowns))].filter((unknown) => !space.varies(unknown));
  const candidates = sizes.map(Polynomial.unknown).flatMap((size) => {
    const name = !space.symbols.isNonNegative(size) && describeAt(space.model, loop, size);
    return name ? [valueCandidate(`${name} >= 0`, atLeast(size, 0n))] : [];
  });
  if (candidates.length === 0 || sizes.length < 2 || !partsDigits(problem, candidates)) return undefined;
  const needed = candidates.reduce((kept, candidate) => {
    const others = kept.filter((each) => each !== candidate);
    return others.length > 0 && partsDigits(problem, others) ? others : kept;
  }, candidates);
  return leavesLoopLong(problem, and(...needed.map(({ restriction }) => restriction!))) ? needed : undefined;
}

function leavesLoopLong({ space, loop, source, sink }: CollisionProblem, restriction: Formula): boolean {
  const apart = atLeast(
    space.second(loop.counter),
    loop.counter.plus(loop.last?.minus(loop.first).isConstant ? 1n : 16n),
  );
  return space.solve(and(space.reachBoth(source, sink, loop.entryGuard), apart, restriction)).result === 'possible';
}

function valueCandidate(text: string, restriction: Formula): Candidate {
  return { condition: { kind: 'value', text, fact: text }, restriction, apply: (formula) => and(formula, restriction) };
}

/** A longer one is a product of sizes, which `Layout` takes apart. */
const MAX_STRIDE_TERMS = 4;

/** The loop's stride is not zero. */
function strideCandidates({ space, loop, subscripts }: CollisionProblem): Candidate[] {
  return subscripts.flatMap(([own]) => {
    const stride = own.coefficientOf(loop.counter.asUnknown!);
    if (stride.isConstant || stride.terms.length > MAX_STRIDE_TERMS || stride.mentions(space.varies)) return [];
    const unit = primitive(stride).times(stride.terms[0].coefficient < 0n ? -1n : 1n);
    const name = describeAt(space.model, loop, unit);
    return name ? [valueCandidate(`${name} != 0`, atom('non-zero', unit))] : [];
  });
}

/** Two variables choose different parts of the array, as `new` and `old` do in `u[new][i] = u[old][i - 1]`. */
function levelCandidates({ space, loop, subscripts }: CollisionProblem): Candidate[] {
  // The loops around would take an index through the other's value, whatever one states.
  const isIndex = (unknown: Unknown): boolean =>
    space.varies(unknown) || space.symbols.info(unknown).origin === 'counter';
  return (subscripts.length > 1 ? subscripts : []).flatMap((pair) => {
    const gap = pair[0].minus(pair[1]);
    const positive = gap.filter(({ coefficient }) => coefficient > 0n);
    const sides = [positive, positive.minus(gap)];
    if (sides.some(({ isConstant }) => isConstant) || [...space.symbols.behind(sides)].some(isIndex)) return [];
    const names = sides.map((side) => describeAt(space.model, loop, side)).sort();
    return names.includes(undefined) ? [] : [valueCandidate(names.join(' != '), atom('non-zero', gap))];
  });
}

/** An index that would count from the end is never negative. */
function signCandidates({ space, loop, source, sink }: CollisionProblem): Candidate[] {
  const candidates = new Map<string, Candidate>();
  for (const access of [source, sink]) {
    for (const step of access.location.path) {
      const least =
        step.kind === 'index' && step.signed && greatest(access, step.signed.times(-1n), loop.depth - 1)?.times(-1n);
      const text = least && !least.isConstant && !least.mentions(space.varies) && describeAt(space.model, loop, least);
      if (text) candidates.set(text, valueCandidate(`${text} >= 0`, atLeast(least, 0n)));
    }
  }
  return [...candidates.values()];
}

/** An array of counts, each for a slot of fixed size: `count[] <= 64` for `v[64 * c + i]` with `i < count[c]`. */
function capacityCandidates({ space, loop, source, subscripts, formula }: CollisionProblem): Candidate[] {
  const arrays = loadsByArray(space, loop, unknownsOf(formula)).filter(({ loads }) => loads.some(space.varies));
  if (arrays.length === 0) return [];
  return subscripts.flatMap(([subscript]) => {
    const [top, bottom] = [1n, -1n].map((sign) => greatest(source, subscript.times(sign), loop.depth));
    const slot = top?.coefficientOf(loop.counter.asUnknown!) ?? Polynomial.ZERO;
    return arrays.flatMap(({ name, loads }) =>
      loads.flatMap((load): Candidate[] => {
        const stride = top?.coefficientOf(load);
        if (!top || !bottom || !stride?.isConstant || stride.constant <= 0n) return [];
        // The slot holds what is used of it: top + bottom + stride <= slot, where top = stride * count + rest.
        const rest = top.minus(stride.times(Polynomial.unknown(load)));
        const capacity = slot.minus(rest).minus(bottom).minus(stride).dividedExactly(stride.constant);
        const isUseful =
          capacity && !capacity.mentions(space.varies) && (!capacity.isConstant || capacity.constant > 1n);
        const limit = isUseful && describeAt(space.model, loop, capacity);
        const fits = (): Formula => and(...loads.map((each) => atMost(Polynomial.unknown(each), capacity!)));
        return limit ? [valueCandidate(`${everyElementOf(name)} <= ${limit}`, fits())] : [];
      }),
    );
  });
}

/** Two arrays give each iteration a stretch of its own: from `first[c]` up to `last[c]`, or `count[c]` from `start[c]`. */
function chunkCandidates({ space, loop, source, subscripts, formula }: CollisionProblem): Candidate[] {
  const arrays = loadsByArray(space, loop, unknownsOf(formula)).filter(({ loads }) => loads.length === 2);
  const valuesOf = ({ loads }: (typeof arrays)[number]): Polynomial[] =>
    loads.toSorted((a, b) => a - b).map(Polynomial.unknown);
  const isOwn = (array: (typeof arrays)[number]): boolean => {
    const [own, other] = valuesOf(array);
    const operands = space.operandsOf(own.asUnknown!);
    return space.second(own).equals(other) && operands.some((index) => index.mentions(space.varies));
  };
  const chunked = arrays.filter(isOwn);
  if (chunked.length < 2) return [];
  const ends = subscripts.map(([own]) => [-1n, 1n].map((sign) => greatest(source, own.times(sign), loop.depth)));
  return chunked.flatMap((from) =>
    chunked.flatMap((to): Candidate[] => {
      const [starts, others] = [from, to].map(valuesOf);
      const [place, otherPlace] = [starts, others].map(([own]) =>
        space.operandsOf(own.asUnknown!).map(({ key }) => key),
      );
      const rises = (end: Polynomial | undefined, [own]: Polynomial[], sign = 1n): boolean =>
        (end?.coefficientOf(own.asUnknown!).constant ?? 0n) * sign > 0n;
      const [, top] = ends.find(([least, most]) => rises(least, starts, -1n) && rises(most, others)) ?? [];
      if (from === to || !top || place.join() !== otherPlace.join()) return [];
      const isCounted = rises(top, starts);
      const limits = isCounted ? others.map((count, at) => count.plus(starts[at])) : others;
      // Fortran's loops run through their last index.
      const past = !isCounted && space.model.semantics.subscripts === 'parentheses' ? 1n : 0n;
      const areApart = or(
        not(space.differInOperands(starts[0].asUnknown!, starts[1].asUnknown!)),
        ...[0, 1].flatMap((at) => starts.map((start) => atMost(limits[at].plus(past), start))),
      );
      const [first, second] = [from, to].map(({ name }) => everyElementOf(name));
      const text = `the stretches ${isCounted ? `of ${second} elements from ${first}` : `from ${first} to ${second}`} do not overlap`;
      const condition = { kind: 'value', text, fact: `disjoint(${from.name}, ${to.name})` } as const;
      return [{ condition, apply: (known) => and(known, areApart) }];
    }),
  );
}

/** An array of indices repeats no value; an array of row starts never falls. */
function indexArrayCandidates({ space, loop, subscripts, formula }: CollisionProblem): Candidate[] {
  const inSubscripts = space.determinants(subscripts.flatMap(([own, other]) => [own, space.second(other)]));
  return loadsByArray(space, loop, [...inSubscripts, ...unknownsOf(formula)]).flatMap(
    ({ name, loads }): Candidate[] => {
      if (!loads.some(space.varies)) return [];
      const forAllPairs =
        (law: (first: Unknown, second: Unknown) => Formula) =>
        (known: Formula): Formula =>
          and(
            known,
            ...loads.flatMap((first) => loads.filter((second) => second !== first).map((second) => law(first, second))),
          );
      const value = Polynomial.unknown;
      const distinct: Candidate = {
        condition: { kind: 'distinct-indices', text: `${name} repeats no value`, fact: `distinct(${name})` },
        apply: forAllPairs((a, b) => or(not(space.differInOperands(a, b)), atom('non-zero', value(a).minus(value(b))))),
      };
      const isOrdered = (a: Unknown, b: Unknown): Formula =>
        less(space.operandsOf(a).at(-1)!, space.operandsOf(b).at(-1)!);
      const sorted: Candidate = {
        condition: { kind: 'value', text: `${name} never decreases`, fact: `sorted(${name})` },
        apply: forAllPairs((a, b) => or(not(isOrdered(a, b)), atMost(value(a), value(b)))),
      };
      const isOneRow = loads.every((load) =>
        space
          .operandsOf(load)
          .slice(0, -1)
          .every((index) => !index.mentions(space.varies)),
      );
      // A row start may be in a subscript too, as in `row = a + start[i]`. The next start then bounds the row.
      const [isIndex, isBound] = [true, false].map((within) => loads.some((load) => inSubscripts.has(load) === within));
      return [...(isIndex ? [distinct] : []), ...(isBound && isOneRow ? [sorted] : [])];
    },
  );
}

/** Word-sized unsigned arithmetic with modest factors, which wraps only for enormous sizes. */
function noWrapCandidate({
  space,
  loop,
  subscripts,
}: CollisionProblem): (Candidate & { unwrap(value: Polynomial): Polynomial }) | undefined {
  const wraps = (unknown: Unknown): boolean => {
    const { wrapBits, operands } = space.symbols.info(unknown);
    if (!wrapBits || wrapBits < 32 || hasHugeFactor(operands[0], wrapBits)) return false;
    return [...space.symbols.behind([...operands, loop.last ?? loop.first])].some(
      (behind) => space.symbols.info(behind).origin === 'input',
    );
  };
  const found = [...space.determinants(subscripts.flatMap(([own, other]) => [own, space.second(other)]))].filter(wraps);
  if (found.length === 0) return undefined;
  const unwrap = (value: Polynomial): Polynomial =>
    value.substitute((unknown) => (wraps(unknown) ? Polynomial.ZERO : undefined));
  const hidden = found.filter(
    (unknown) => !subscripts.flat().some((subscript) => subscript.unknowns().has(unknown & ~1)),
  );
  return {
    condition: { kind: 'value', text: 'the unsigned subscripts do not wrap around', fact: 'no-wrap' },
    unwrap,
    apply: (formula) =>
      and(mapPolynomials(formula, unwrap), ...hidden.map((unknown) => equal(Polynomial.unknown(unknown), 0n))),
  };
}
