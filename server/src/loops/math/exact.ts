import { Budget } from './budget';
import { and, atLeast, atMost, equal, type Formula, holds, isLinear } from './formula';
import { LinearSearch } from './linear-search';
import { Polynomial, type Unknown } from './polynomial';
import { type Model, modelOf, ProductSearch } from './product-search';

export type Decision =
  { result: 'impossible' } | { result: 'possible'; model: Map<Unknown, bigint> } | { result: 'undecided' };

export interface DecideOptions {
  /** Which unknowns are the same in every iteration. A hint for products: it never makes an answer wrong. */
  parameters?: (unknown: Unknown) => boolean;
  /** Unknowns to bring near 0, the first first, and to keep non-negative where they can be. */
  small?: Unknown[];
  /** Roughly the number of constraints that may be handled. */
  budget?: number;
}

/** Finds a model that also meets `extra`: `null` if there is none, `undefined` if it cannot tell. */
type Finder = (extra?: Formula) => Model | null | undefined;

const DEFAULT_BUDGET = 100_000;

/** Whether some integers satisfy the formula. Only products of unknowns or a spent budget leave it undecided. */
export function decide(formula: Formula, options: DecideOptions = {}): Decision {
  const budget = new Budget(options.budget ?? DEFAULT_BUDGET);
  const find = isLinear(formula) ? linearFinder(formula, budget) : productFinder(formula, options, budget);
  let model = budget.attempt(find);
  if (model === null) return { result: 'impossible' };
  if (model === undefined) return { result: 'undecided' };
  if (options.small) model = shrink(model, options.small, (extra) => budget.attempt(() => find(extra), 0.1));
  return holds(formula, (unknown) => model.get(unknown)!) ? { result: 'possible', model } : { result: 'undecided' };
}

function linearFinder(formula: Formula, budget: Budget): Finder {
  const search = new LinearSearch(budget);
  return (extra) =>
    search.satisfy(extra ? and(formula, extra) : formula) ? modelOf(formula, (u) => search.valueOf(u)) : null;
}

function productFinder(formula: Formula, { parameters = () => false }: DecideOptions, budget: Budget): Finder {
  return (extra) => {
    const model = new ProductSearch(extra ? and(formula, extra) : formula, parameters, budget).run();
    return model && modelOf(formula, (unknown) => model.get(unknown) ?? 0n);
  };
}

/** Settles the unknowns one by one, each by bisection. */
function shrink(first: Model, small: readonly Unknown[], find: Finder): Model {
  let model = first;
  const settled: Formula[] = [];
  const improve = (...wishes: Formula[]): boolean => {
    const better = find(and(...settled, ...wishes));
    if (better) model = better;
    return Boolean(better);
  };
  for (const unknown of small.filter((candidate) => first.has(candidate))) {
    const variable = Polynomial.unknown(unknown);
    const sign = model.get(unknown)! >= 0n || improve(atLeast(variable, 0n)) ? 1n : -1n;
    const magnitude = variable.times(sign);
    const current = (): bigint => model.get(unknown)! * sign;
    // Most values are already the least, so the first probe asks for any improvement at all.
    for (let least = 0n, probe = current() - 1n; least < current(); probe = (least + current() - 1n) / 2n) {
      if (!improve(atLeast(magnitude, least), atMost(magnitude, probe))) least = probe + 1n;
    }
    settled.push(equal(magnitude, current()));
  }
  return model;
}
