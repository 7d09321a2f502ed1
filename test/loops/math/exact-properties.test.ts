import fc from 'fast-check';
import { expect, test } from 'vitest';
import { init, killThreads } from 'z3-solver';
import { recallOrDecide } from '../../../server/src/loops/math/decisions';
import { decide } from '../../../server/src/loops/math/exact';
import {
  and,
  atLeast,
  atMost,
  atom,
  type Formula,
  holds,
  mapPolynomials,
  or,
} from '../../../server/src/loops/math/formula';
import { Polynomial } from '../../../server/src/loops/math/polynomial';
import { productLemma } from '../../../server/src/loops/math/product-lemmas';
import { runs } from '../../runs';

const BOX = 3;
const BOXED = [0, 1, 2, 3];

function polynomials(unknowns: number, degree: number, coefficient: fc.Arbitrary<bigint>) {
  const monomial = fc.array(fc.nat(unknowns - 1), { minLength: 1, maxLength: degree });
  return fc
    .tuple(fc.array(fc.tuple(monomial, coefficient), { minLength: 1, maxLength: 3 }), coefficient)
    .map(([terms, constant]) =>
      terms.reduce((sum, [factors, c]) => sum.plus(Polynomial.term(factors.toSorted(), c)), Polynomial.of(constant)),
    );
}

function formulas(polynomial: fc.Arbitrary<Polynomial>, size: number) {
  const kind = fc.constantFrom('non-negative', 'non-negative', 'non-negative', 'zero', 'non-zero');
  const simple = fc.tuple(kind, polynomial).map(([kind, polynomial]) => atom(kind, polynomial));
  // A narrow band is what makes the real and the integer answer differ.
  const band = fc.tuple(polynomial, fc.bigInt(0n, 4n)).map(([p, width]) => and(atLeast(p, 0n), atMost(p, width)));
  const joined = (join: typeof and, part: fc.Arbitrary<Formula>, minLength: number, maxLength: number) =>
    fc.array(part, { minLength, maxLength, size: 'max' }).map((parts) => join(...parts));
  const choice = (part: fc.Arbitrary<Formula>) => joined(or, joined(and, part, 1, 2), 2, 3);
  return joined(and, fc.oneof(simple, band, choice(simple), choice(fc.oneof(band, choice(simple)))), 1, size);
}

const inBox = (formula: Formula) =>
  and(formula, ...BOXED.map(Polynomial.unknown).flatMap((x) => [atLeast(x, BigInt(-BOX)), atMost(x, BigInt(BOX))]));

/** Every point of the box, in the order that `small` prefers. */
const AXIS = [0n, 1n, 2n, 3n, -1n, -2n, -3n];
const POINTS = BOXED.reduce<bigint[][]>((points) => points.flatMap((point) => AXIS.map((x) => [...point, x])), [[]]);
const firstSolution = (formula: Formula) => POINTS.find((point) => holds(formula, (unknown) => point[unknown]));

function expectSmallestModel(formula: Formula) {
  const decision = decide(inBox(formula), { small: BOXED });
  const found = decision.result === 'possible' ? BOXED.map((u) => decision.model.get(u)) : decision.result;
  expect(found).toEqual(firstSolution(formula) ?? 'impossible');
}

test('a linear formula gets the verdict and the smallest model that enumeration finds', () =>
  fc.assert(fc.property(formulas(polynomials(4, 1, fc.bigInt(-7n, 7n)), 6), expectSmallestModel), runs(300)));

test('so does a dense system, where elimination gives way to propagation and slicing', () => {
  const row = fc.tuple(fc.array(fc.bigInt(-5n, 5n), { minLength: 4, maxLength: 4 }), fc.bigInt(-2n, 14n));
  const inequality = row.map(([factors, constant]) =>
    atLeast(
      factors.reduce((sum, c, u) => sum.plus(Polynomial.term([u], c)), Polynomial.of(constant)),
      0n,
    ),
  );
  const part = fc.oneof(
    inequality,
    inequality,
    fc.tuple(inequality, inequality).map((parts) => or(...parts)),
  );
  fc.assert(
    fc.property(fc.array(part, { minLength: 10, maxLength: 20 }), (parts) => expectSmallestModel(and(...parts))),
    runs(200),
  );
});

test('a question that is remembered under other unknowns gets the answer that it would get afresh', () => {
  const huge = fc.constantFrom(9_999n, 10_000n, -10_000n, 65_537n, 1n << 70n);
  const coefficient = fc.oneof({ arbitrary: fc.bigInt(-2n, 2n), weight: 9 }, huge);
  const renaming = fc.shuffledSubarray([0, 1, 2, 3, 8, 9], { minLength: 4, maxLength: 4 });
  const variant = fc.record({
    renaming,
    small: fc.option(fc.shuffledSubarray(BOXED), { nil: undefined }),
    fixed: fc.nat(4),
  });
  const formula = fc.nat(1).chain((degree) => formulas(polynomials(4, degree + 1, coefficient), 3));
  const property = fc.property(formula, fc.array(variant, { minLength: 3, maxLength: 3 }), (original, variants) => {
    for (const { renaming, small, fixed } of variants) {
      const renamed = mapPolynomials(inBox(original), (value) =>
        value.substitute((u) => Polynomial.unknown(renaming[u])),
      );
      const options = { small: small?.map((u) => renaming[u]), parameters: (unknown: number) => unknown < fixed };
      expect(recallOrDecide(renamed, options)).toEqual(decide(renamed, options));
    }
  });
  fc.assert(property, runs(100));
});

test('a formula with products is never misjudged, and seldom undecided', () => {
  const results: string[] = [];
  fc.assert(
    fc.property(formulas(polynomials(4, 3, fc.bigInt(-3n, 3n)), 4), fc.nat(4), (formula, parameterCount) => {
      const decision = decide(inBox(formula), { parameters: (unknown) => unknown < parameterCount });
      results.push(decision.result);
      if (decision.result === 'impossible') expect(firstSolution(formula)).toBeUndefined();
      if (decision.result === 'possible') expect(holds(inBox(formula), (u) => decision.model.get(u)!)).toBe(true);
    }),
    runs(200),
  );
  expect(results.filter((result) => result === 'undecided').length).toBeLessThan(results.length / 5);
});

test('a product lemma holds at every point', () => {
  const factor = polynomials(4, 2, fc.bigInt(-2n, 2n));
  fc.assert(
    fc.property(factor, factor, fc.bigInt(-3n, 3n), fc.constantFrom(...POINTS), (stride, count, near, point) =>
      holds(productLemma({ stride, count }, [near, near + 1n]), (unknown) => point[unknown]),
    ),
    runs(1000),
  );
});

function toSmt(formula: Formula): string {
  if ('parts' in formula) return `(${formula.kind} ${formula.kind === 'and'} ${formula.parts.map(toSmt).join(' ')})`;
  const { terms, constant } = formula.polynomial;
  const sum = `(+ ${constant} ${terms.map((term) => `(* ${term.coefficient} x${term.unknowns[0]})`).join(' ')})`;
  return `(${{ 'non-negative': '>=', zero: '=', 'non-zero': 'distinct' }[formula.kind]} ${sum} 0)`;
}

test('an unbounded linear formula gets the verdict of z3', async () => {
  const { Z3, em } = await init();
  const context = Z3.mk_context(Z3.mk_config());
  const run = async (script: string) => (await Z3.eval_smtlib2_string(context, script)).trim();
  const coefficient = fc.oneof(fc.bigInt(-2n, 2n), fc.bigInt(-12n, 12n));
  const samples = fc.sample(formulas(polynomials(5, 1, coefficient), 12), runs(60));
  try {
    const declarations = [0, 1, 2, 3, 4].map((unknown) => `(declare-const x${unknown} Int)`);
    const queries = samples.map((formula) => `(push) (assert ${toSmt(formula)}) (check-sat) (pop)`);
    const answers = (await run(['(set-option :rlimit 2000000)', ...declarations, ...queries].join('\n'))).split('\n');
    const ours = samples.map(
      (formula) => ({ possible: 'sat', impossible: 'unsat', undecided: 'unknown' })[decide(formula).result],
    );
    const settled = samples.map((_, at) => at).filter((at) => answers[at] !== 'unknown' && ours[at] !== 'unknown');
    expect(settled.filter((at) => answers[at] !== ours[at]).map((at) => toSmt(samples[at]))).toEqual([]);
    expect(settled.length).toBeGreaterThan(0.97 * samples.length);
    expect(answers).toEqual(expect.arrayContaining(['sat', 'unsat']));
  } finally {
    await killThreads(em);
  }
});
