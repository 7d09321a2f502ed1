import type { Condition } from '../../protocol/loops';
import type { Span } from '../ir';
import { and, atLeast, atom, type Formula, less } from '../math/formula';
import { Polynomial } from '../math/polynomial';
import { isPointer } from './model/locations';
import type { LoopInstance, RoutineModel } from './model/routine-model';
import { spelling, variablesAt } from './model/visible-variables';
import { type Chain, expanded, implies, SumReader } from './written-sums';

export type Fact = { text: string } & (
  | {
      kind: 'no-overlap' | 'distinct' | 'sorted' | 'disjoint' | 'pure' | 'writes' | 'no-wrap' | 'in-bounds';
      names: string[];
    }
  | ({ kind: 'range' } & Chain)
);

/** A fact holds for the loops that start within its scope. */
export type ScopedFact = Fact & { scope: Span };

/** Reads what follows `assume`; `undefined` if it is no fact. */
export function parseFact(source: string): Fact | undefined {
  const text = source.trim();
  const compact = text.replace(/\s+/g, '');
  const named = /^(no-overlap|distinct|sorted|disjoint|pure|writes|no-wrap|in-bounds)(?:\((.+)\))?$/i.exec(compact);
  if (named) {
    const kind = named[1].toLowerCase() as Exclude<Fact['kind'], 'range'>;
    const names = named[2]?.split(',') ?? [];
    if (kind === 'writes' && !/^[^,]+(?:,[1-9]\d*)+$/.test(named[2] ?? '')) return undefined;
    return names.length > 0 || kind === 'no-overlap' || kind === 'no-wrap' ? { kind, names, text } : undefined;
  }
  // Two words in a row are prose, which must not run together into a name.
  if (/[\p{L}\p{N}_$]\s+[\p{L}\p{N}_$]/u.test(text)) return undefined;
  const parts = compact.split(/(<=|>=|!=|\/=|==|<|(?<!-)>)/);
  const sides = parts.filter((_, at) => at % 2 === 0).map(expanded);
  const operators = parts.filter((_, at) => at % 2 === 1);
  return operators.length > 0 && sides.every((side) => side !== undefined)
    ? { kind: 'range', sides, operators, text }
    : undefined;
}

/** What the user has told us about one routine. */
export class StatedFacts {
  constructor(
    private readonly model: RoutineModel,
    private readonly facts: readonly ScopedFact[],
    private readonly assumeNoOverlap: boolean,
  ) {}

  get areAny(): boolean {
    return this.facts.length > 0;
  }

  private holdingIn({ node: { keyword } }: LoopInstance): Fact[] {
    return this.facts.filter(({ scope }) => scope.start <= keyword.start && keyword.start < scope.end);
  }

  private readonly fold = (name: string): string => spelling(this.model, name).replace(/\s+/g, '');

  private isSameName(first: string, second: string): boolean {
    return this.fold(first) === this.fold(second);
  }

  /** The fact that states a condition. `objects` are those that must not overlap; just one, for its rows. */
  stating(condition: Condition, loop: LoopInstance, objects?: string[]): string | undefined {
    if (condition.kind === 'no-overlap' && this.assumeNoOverlap) return 'arrays with different names do not overlap';
    if (!this.areAny) return undefined;
    const wanted = condition.fact === undefined ? undefined : parseFact(condition.fact);
    const folded = ({ sides, operators }: Chain): Chain => ({ sides: sides.map(this.fold), operators });
    return this.holdingIn(loop).find((fact) => {
      if (fact.kind === 'range' || wanted?.kind === 'range')
        return fact.kind === 'range' && wanted?.kind === 'range' && implies(folded(fact), folded(wanted));
      if (fact.kind !== (objects ? 'no-overlap' : wanted?.kind)) return false;
      const names = objects ?? wanted?.names ?? [];
      if (fact.kind === 'disjoint') return this.isSameName(fact.names.join(), names.join());
      const isStated = (name: string): boolean =>
        fact.names.some((stated) => this.isSameName(stated, name) || (stated === 'this' && /^this->\w+$/.test(name)));
      return fact.names.length === 0 || names.every(isStated);
    })?.text;
  }

  /**
   * The stated ranges whose variables all keep one value throughout the loop. `elements` gives the loads that a name such
   * as `count[]` stands for.
   */
  rangesIn(loop: LoopInstance, elements?: () => Map<string, Polynomial[]>): { formula: Formula; text: string }[] {
    const valuesOf = (factor: string): Polynomial[] => {
      if (!factor.includes('[]')) return this.variable(factor, loop);
      return [...(elements?.() ?? [])].flatMap(([name, loads]) => (this.isSameName(name, factor) ? loads : []));
    };
    return this.holdingIn(loop).flatMap((fact) => {
      if (fact.kind !== 'range') return [];
      const sides = fact.sides.map((side) => sums(side, valuesOf));
      if (sides.some((side) => side.length === 0)) return [];
      const comparisons = fact.operators.flatMap((operator, at) =>
        sides[at].flatMap((left) => sides[at + 1].map((right) => compare(left, operator, right))),
      );
      return [{ formula: and(...comparisons), text: fact.text }];
    });
  }

  /** Its value, if it has one that the loop keeps. */
  private variable(name: string, loop: LoopInstance): Polynomial[] {
    const value = variablesAt(this.model, loop).get(spelling(this.model, name))?.value;
    return value && !isPointer(value) && this.model.symbols.depthOf(value) < loop.depth ? [value] : [];
  }
}

/** Every value that a sum of products can take, when each factor may stand for several. */
function sums(text: string, valuesOf: (factor: string) => Polynomial[]): Polynomial[] {
  const reader = new SumReader();
  const sum = reader.read(text)!;
  let totals = [Polynomial.of(sum.constant)];
  for (const { coefficient, unknowns } of sum.terms) {
    let terms = [Polynomial.of(coefficient)];
    for (const factor of unknowns.map(reader.nameOf))
      terms = terms.flatMap((term) => valuesOf(factor).map((value) => term.times(value)));
    totals = totals.flatMap((total) => terms.map((term) => total.plus(term)));
  }
  return totals;
}

function compare(left: Polynomial, operator: string, right: Polynomial): Formula {
  if (operator === '<' || operator === '>') return operator === '<' ? less(left, right) : less(right, left);
  if (operator === '<=' || operator === '>=') return operator === '<=' ? atLeast(right, left) : atLeast(left, right);
  return atom(operator === '==' ? 'zero' : 'non-zero', left.minus(right));
}
