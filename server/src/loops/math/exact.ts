import { Budget } from './budget';
import { and, type Formula, holds, isLinear } from './formula';
import { LinearSearch } from './linear-search';
import type { Unknown } from './polynomial';
import { modelOf, ProductSearch } from './product-search';
import { type Finder, shrink } from './shrink';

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

const DEFAULT_BUDGET = 100_000;

/** Whether some integers satisfy the formula. Only products of unknowns or a spent budget leave it undecided. */
export function decide(formula: Formula, options: DecideOptions = {}): Decision {
  const budget = new Budget(options.budget ?? DEFAULT_BUDGET);
  const find = finderFor(formula, options, budget);
  let model = budget.attempt(find);
  if (model === null) return { result: 'impossible' };
  if (model === undefined) return { result: 'undecided' };
  if (options.small) model = shrink(formula, model, options.small, (extra) => budget.attempt(() => find(extra), 0.1));
  return holds(formula, (unknown) => model.get(unknown)!) ? { result: 'possible', model } : { result: 'undecided' };
}

/** Even with products the linear relaxation settles most questions, by having no solution or a true one. */
function finderFor(formula: Formula, { parameters = () => false }: DecideOptions, budget: Budget): Finder {
  const search = new LinearSearch(budget);
  const valueOf = (unknown: Unknown): bigint => search.valueOf(unknown);
  const hasProducts = !isLinear(formula);
  return (extra) => {
    const whole = extra ? and(formula, extra) : formula;
    if (!search.satisfy(whole)) return null;
    if (!hasProducts || holds(formula, valueOf)) return modelOf(formula, valueOf);
    const model = new ProductSearch(whole, parameters, budget).run();
    return model && modelOf(formula, (unknown) => model.get(unknown) ?? 0n);
  };
}
