import { and, atLeast, atMost, conjuncts, equal, type Formula, holds } from './formula';
import { Polynomial, type Unknown } from './polynomial';
import type { Model } from './product-search';

/** Finds a model that also meets `extra`: `null` if there is none, `undefined` if it cannot tell. */
export type Finder = (extra?: Formula) => Model | null | undefined;

/** Settles the `small` unknowns one by one, each by bisection, at the value nearest 0 and non-negative if it can be. */
export function shrink(formula: Formula, first: Model, small: readonly Unknown[], find: Finder): Model {
  let model = first;
  const settled = new Map<Unknown, Formula>();
  const improve = (...wishes: Formula[]): boolean => {
    const better = find(and(...settled.values(), ...wishes));
    if (better) model = better;
    return Boolean(better);
  };
  for (const unknown of small.filter((candidate) => first.has(candidate))) {
    const variable = Polynomial.unknown(unknown);
    const sign = model.get(unknown)! >= 0n || improve(atLeast(variable, 0n)) ? 1n : -1n;
    const magnitude = variable.times(sign);
    const current = (): bigint => model.get(unknown)! * sign;
    let least = current() > 0n && isHeldBack(formula, model, unknown, settled) ? current() : 0n;
    // Most values are already the least, so the first probe asks for any improvement at all.
    for (let probe = current() - 1n; least < current(); probe = (least + current() - 1n) / 2n) {
      if (!improve(atLeast(magnitude, least), atMost(magnitude, probe))) least = probe + 1n;
    }
    settled.set(unknown, equal(magnitude, current()));
  }
  return model;
}

/** Whether one affine constraint, on it and settled unknowns alone, forbids any step toward 0. That saves a search. */
function isHeldBack(formula: Formula, model: Model, unknown: Unknown, settled: Map<Unknown, Formula>): boolean {
  const value = model.get(unknown)!;
  const stepped = (other: Unknown): bigint =>
    other !== unknown ? model.get(other)! : value > 0n ? value - 1n : value + 1n;
  return conjuncts(formula).some(
    (part) =>
      (part.kind === 'non-negative' || part.kind === 'zero') &&
      part.polynomial.terms.every(
        ({ unknowns }) => unknowns.length === 1 && (unknowns[0] === unknown || settled.has(unknowns[0])),
      ) &&
      !holds(part, stepped),
  );
}
