import type { Budget } from './budget';
import {
  and,
  atLeast,
  conjuncts,
  equal,
  type Formula,
  holds,
  isLinear,
  mapPolynomials,
  not,
  polynomialsOf,
  unknownsOf,
} from './formula';
import { abs } from './integers';
import { LinearSearch } from './linear-search';
import { Polynomial, type Unknown } from './polynomial';
import { derivedProducts, type IsParameter, type Product, productLemma, stridedProducts } from './product-lemmas';

export type Model = Map<Unknown, bigint>;

const MAX_ROUNDS = 10;
/** A chain of definitions such as b = a*a, c = b*b, ... would otherwise grow exponentially. */
const MAX_DEFINITION_DEGREE = 3;
const MAX_DEFINITION_TERMS = 8;
const NEAR_ZERO = [-1n, 0n, 1n];
/** Sizes to try when the relaxation keeps proposing ones too small for anything to collide. */
const ROOMY_SIZES = [2n, 3n, 5n, 16n];

/**
 * Solves formulas with products of unknowns, which no method can always do.
 * The linear relaxation is tightened with true lemmas until it has no solution, or until fixing the multipliers at
 * its values leaves a linear formula that has one.
 */
export class ProductSearch {
  private readonly formula: Formula;
  private readonly polynomials: Polynomial[];
  private readonly multipliers: Unknown[];
  private readonly relaxation: LinearSearch;
  /** Values of the multipliers that have been tried, and what that taught. */
  private readonly tried = new Map<string, Formula>();

  constructor(
    formula: Formula,
    private readonly isParameter: IsParameter,
    private readonly budget: Budget,
  ) {
    this.formula = propagateDefinitions(formula, isParameter);
    this.polynomials = polynomialsOf(this.formula).filter((polynomial) => !polynomial.isAffine);
    this.multipliers = multipliersOf(this.polynomials, isParameter);
    this.relaxation = new LinearSearch(budget);
  }

  /** `null` if there is no model, `undefined` if none was found. Unknowns that the model omits are 0. */
  run(): Model | null | undefined {
    const outcome = this.budget.attempt(() => this.refine(), 0.8);
    return outcome === undefined ? this.tryRoomySizes() : outcome;
  }

  private refine(): Model | null | undefined {
    let known = this.formula;
    const lemmas = this.lemmas();
    for (let round = 0; round < MAX_ROUNDS; round++) {
      if (!this.relaxation.satisfy(known)) return null;
      const model = this.modelNearRelaxation();
      if (model) return model;
      known = and(known, ...lemmas.next().value);
    }
    return this.relaxation.satisfy(known) ? undefined : null;
  }

  /** Each batch answers the relaxation's latest solution; the cheap and likely ones come first. */
  private *lemmas(): Generator<Formula[], never> {
    const strided = stridedProducts(this.polynomials, this.isParameter);
    yield this.lemmasAbout(strided, () => NEAR_ZERO);
    const derived = derivedProducts(strided, this.polynomials);
    let unused = this.lemmasAbout(derived, () => NEAR_ZERO);
    for (;;) {
      const violated = unused.filter((lemma) => !this.relaxation.holds(lemma));
      unused = unused.filter((lemma) => !violated.includes(lemma));
      if (violated.length > 0) yield violated;
      else {
        const tangents = this.lemmasAbout(strided, ({ count }) => [this.relaxation.evaluate(count)]);
        yield [...tangents.filter((lemma) => !this.relaxation.holds(lemma)), [...this.tried.values()].at(-1)!];
      }
    }
  }

  private lemmasAbout(products: readonly Product[], valuesOf: (product: Product) => bigint[]): Formula[] {
    return products.map((product) => {
      this.budget.spend(10 * (product.stride.terms.length + 1) * (product.count.terms.length + 1));
      return productLemma(product, valuesOf(product));
    });
  }

  private modelNearRelaxation(): Model | undefined {
    const valueOf = (unknown: Unknown): bigint => this.relaxation.valueOf(unknown);
    if (holds(this.formula, valueOf)) return modelOf(this.formula, valueOf);
    const fixed = new Map(this.multipliers.map((unknown) => [unknown, Polynomial.of(valueOf(unknown))]));
    const key = this.multipliers.map(valueOf).join();
    if (this.tried.has(key)) return undefined;
    this.budget.spend(4 * this.polynomials.length);
    const rest = new LinearSearch(this.budget);
    if (rest.satisfy(mapPolynomials(this.formula, (polynomial) => polynomial.substitute((u) => fixed.get(u))))) {
      return modelOf(this.formula, (unknown) => fixed.get(unknown)?.constant ?? rest.valueOf(unknown));
    }
    this.tried.set(key, not(and(...[...fixed].map(([unknown, value]) => equal(Polynomial.unknown(unknown), value)))));
    return undefined;
  }

  private tryRoomySizes(): Model | undefined {
    const linear = and(...conjuncts(this.formula).filter(isLinear));
    for (const size of ROOMY_SIZES) {
      let roomy = linear;
      for (const unknown of this.multipliers) {
        const roomier = and(roomy, atLeast(Polynomial.unknown(unknown), size));
        if (this.relaxation.satisfy(roomier)) roomy = roomier;
      }
      const model = this.relaxation.satisfy(roomy) && this.modelNearRelaxation();
      if (model) return model;
    }
    return undefined;
  }
}

export function modelOf(formula: Formula, valueOf: (unknown: Unknown) => bigint): Model {
  const model: Model = new Map();
  for (const unknown of unknownsOf(formula)) model.set(unknown, valueOf(unknown));
  return model;
}

/** Unknowns that leave every term linear once they are fixed: parameters if possible, then those in most terms. */
function multipliersOf(polynomials: readonly Polynomial[], isParameter: IsParameter): Unknown[] {
  const multipliers: Unknown[] = [];
  let products = polynomials.flatMap((polynomial) => polynomial.terms.map((term) => term.unknowns));
  while ((products = products.filter((unknowns) => unknowns.length > 1)).length > 0) {
    const scores = new Map<Unknown, number>();
    for (const unknown of products.flat()) {
      scores.set(unknown, (scores.get(unknown) ?? (isParameter(unknown) ? products.length : 0)) + 1);
    }
    const [chosen] = [...scores].reduce((best, entry) => (entry[1] > best[1] ? entry : best));
    multipliers.push(chosen);
    products = products.map((unknowns) => unknowns.filter((unknown) => unknown !== chosen));
  }
  return multipliers;
}

/** Given m = n + 2, writes m*i as n*i + 2*i everywhere else: the relaxation would not see that they are the same. */
function propagateDefinitions(formula: Formula, isParameter: IsParameter): Formula {
  let parts = conjuncts(formula);
  for (let at = 0; at < parts.length; at++) {
    const part = parts[at];
    const definition = part.kind === 'zero' && definitionIn(part.polynomial, isParameter);
    if (!definition) continue;
    const substitute = (polynomial: Polynomial): Polynomial =>
      polynomial.substitute((unknown) => (unknown === definition.unknown ? definition.value : undefined));
    parts = parts.map((other) => (other === part ? other : mapPolynomials(other, substitute)));
  }
  return and(...parts);
}

/** Never defines a parameter by what varies, nor what varies by a product: either would blur the strides. */
function definitionIn(zero: Polynomial, isParameter: IsParameter): { unknown: Unknown; value: Polynomial } | undefined {
  const varies = zero.mentions((unknown) => !isParameter(unknown));
  const degree = zero.terms.at(-1)!.unknowns.length;
  if (degree > (varies ? 1 : MAX_DEFINITION_DEGREE) || zero.terms.length > MAX_DEFINITION_TERMS) return undefined;
  const term = zero.terms.findLast(
    ({ unknowns: [unknown, ...more], coefficient }) =>
      more.length === 0 &&
      abs(coefficient) === 1n &&
      isParameter(unknown) !== varies &&
      zero.coefficientOf(unknown).isConstant,
  );
  if (!term) return undefined;
  const [unknown] = term.unknowns;
  return { unknown, value: Polynomial.unknown(unknown).minus(zero.times(term.coefficient)) };
}
