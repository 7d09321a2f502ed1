import type { Budget } from './budget';
import type { Formula } from './formula';
import { Omega, type Outcome, SOLVED } from './omega';
import type { Polynomial, Unknown } from './polynomial';
import { type Causes, Row } from './row';

/** An `or` or a `non-zero` that has not been split yet. */
interface Choice {
  formula: Formula;
  causes: Causes;
}

interface Case {
  equalities: Row[];
  inequalities: Row[];
  choices: Choice[];
}

/** Splits from this depth on share one bit of `Causes`, which costs only pruning. */
const SHARED_DEPTH = 29;
/** Keeps the recursion well inside the stack. */
const MAX_DEPTH = 400;

/**
 * Solves formulas in which each product of unknowns counts as an unknown of its own.
 * It solves the conjunction, and splits only on a choice that the solution violates. A contradiction names the splits
 * that it rests on, so the other cases of an irrelevant split are never tried.
 */
export class LinearSearch {
  private readonly omega: Omega;
  private readonly columns = new Map<Unknown | string, number>();
  private readonly rows = new Map<Polynomial, Row>();
  /** How often every case of a choice has failed. Such a choice is likely to matter again. */
  private readonly failures = new Map<Formula, number>();

  constructor(private readonly budget: Budget) {
    this.omega = new Omega(budget);
  }

  /** After `true`, the methods below read the solution. */
  satisfy(formula: Formula): boolean {
    const root: Case = { equalities: [], inequalities: [], choices: [] };
    this.assume(formula, 0, root);
    return this.search(root, 0) === SOLVED;
  }

  valueOf(unknown: Unknown): bigint {
    const column = this.columns.get(unknown);
    return column === undefined ? 0n : this.omega.values[column];
  }

  evaluate(polynomial: Polynomial): bigint {
    return this.rowOf(polynomial).evaluate(this.omega.values);
  }

  holds(formula: Formula): boolean {
    switch (formula.kind) {
      case 'and':
        return formula.parts.every((part) => this.holds(part));
      case 'or':
        return formula.parts.some((part) => this.holds(part));
      case 'non-negative':
        return this.evaluate(formula.polynomial) >= 0n;
      default:
        return (this.evaluate(formula.polynomial) === 0n) === (formula.kind === 'zero');
    }
  }

  private assume(formula: Formula, causes: Causes, into: Case): void {
    if (formula.kind === 'and') for (const part of formula.parts) this.assume(part, causes, into);
    else if (formula.kind === 'zero' || formula.kind === 'non-negative') {
      const row = this.rowOf(formula.polynomial);
      (formula.kind === 'zero' ? into.equalities : into.inequalities).push(causes === 0 ? row : row.plus(0n, causes));
    } else into.choices.push({ formula, causes });
  }

  private search(current: Case, depth: number): Outcome {
    this.budget.spend(depth > MAX_DEPTH ? Infinity : 1 + current.choices.length);
    const outcome = this.omega.solve(current.equalities, current.inequalities);
    const choice = outcome === SOLVED ? this.violatedChoice(current.choices) : undefined;
    return choice ? this.split(choice, current, depth) : outcome;
  }

  private violatedChoice(choices: readonly Choice[]): Choice | undefined {
    let best: Choice | undefined;
    let mostFailures = -1;
    for (let at = choices.length - 1; at >= 0; at--) {
      const failures = this.failures.get(choices[at].formula) ?? 0;
      if (failures <= mostFailures || this.holds(choices[at].formula)) continue;
      best = choices[at];
      mostFailures = failures;
    }
    return best;
  }

  private split(choice: Choice, current: Case, depth: number): Outcome {
    const bit = 1 << Math.min(depth, SHARED_DEPTH);
    let causes = choice.causes;
    for (const alternative of alternativesOf(choice.formula)) {
      const next: Case = {
        equalities: current.equalities.slice(),
        inequalities: current.inequalities.slice(),
        choices: current.choices.filter((other) => other !== choice),
      };
      this.assume(alternative, bit, next);
      const outcome = this.search(next, depth + 1);
      if (outcome === SOLVED || (outcome & bit) === 0) return outcome;
      causes |= outcome;
    }
    this.failures.set(choice.formula, (this.failures.get(choice.formula) ?? 0) + 1);
    return depth > SHARED_DEPTH ? causes : causes & ~bit;
  }

  private rowOf(polynomial: Polynomial): Row {
    let row = this.rows.get(polynomial);
    if (row) return row;
    const columns: number[] = [];
    const coefficients: bigint[] = [];
    for (const { unknowns, coefficient } of polynomial.terms) {
      const column = this.columnOf(unknowns.length === 1 ? unknowns[0] : unknowns.join());
      let at = columns.length;
      for (; at > 0 && columns[at - 1] > column; at--) {
        columns[at] = columns[at - 1];
        coefficients[at] = coefficients[at - 1];
      }
      columns[at] = column;
      coefficients[at] = coefficient;
    }
    this.rows.set(polynomial, (row = new Row(columns, coefficients, polynomial.constant, 0)));
    return row;
  }

  private columnOf(monomial: Unknown | string): number {
    let column = this.columns.get(monomial);
    if (column === undefined) this.columns.set(monomial, (column = this.omega.addColumn()));
    return column;
  }
}

function alternativesOf(formula: Formula): readonly Formula[] {
  if ('parts' in formula) return formula.parts;
  return [formula.polynomial, formula.polynomial.times(-1n)].map((side) => ({
    kind: 'non-negative',
    polynomial: side.minus(1n),
  }));
}
