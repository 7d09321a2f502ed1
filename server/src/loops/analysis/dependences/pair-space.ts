import { recallOrDecide as decide } from '../../math/decisions';
import type { Decision } from '../../math/exact';
import {
  and,
  atLeast,
  atom,
  conjuncts,
  equal,
  FALSE,
  type Formula,
  formulaKey,
  isLinear,
  less,
  mapPolynomials,
  or,
  polynomialsOf,
  TRUE,
  unknownsOf,
} from '../../math/formula';
import { independentParts } from '../../math/parts';
import { Polynomial, type Unknown } from '../../math/polynomial';
import { isQuotient } from '../model/arithmetic';
import { ALWAYS, formulaBelow, type Guard } from '../model/guards';
import type { LoopInstance, RoutineModel } from '../model/routine-model';
import type { Symbols } from '../model/symbols';

/** A point in a loop's body, and what is known there. */
export interface Point {
  guard: Guard;
  constraint?: Formula;
}

/** Threads of one team have different numbers; those of different teams need not. */
export type Runners = 'threads' | 'teams';

export const isSecond = (unknown: Unknown): boolean => (unknown & 1) === 1;

/** `small` lists the unknowns that a witness should keep near zero; `shown` the values that it must give. */
interface Wishes {
  small: Unknown[];
  shown: Polynomial[];
}

const MAX_CONGRUENT = 8;
const SMALL_CONTEXT = 6;
const FEW_UNKNOWNS = 16;
const SMALL_BUDGET = 8_000;
const MAX_UNKNOWNS = 48;
/** A question counts as the square of its number of unknowns. */
const MAX_LOOP_WORK = 400_000;
const MAX_ROUTINE_WORK = 3_000_000;
/** After the exact test has run out of budget this often, a loop's other questions of that kind get only the relaxed one. */
const MAX_UNDECIDED = 4;

/** Two executions of the same code. The second has its own copy of each symbol that may differ between them. */
export class PairSpace {
  readonly symbols: Symbols;
  private readonly undecided = { linear: 0, withProducts: 0 };
  /** What its questions have cost so far. */
  work = 0;

  /** What is known where the two part, with the unknowns of each piece. */
  private pieces?: { formula: Formula; unknowns: Unknown[] }[] = undefined;
  private readonly seconds = new Map<Polynomial, Polynomial>();
  /** The keys of the questions that were found impossible. A stencil asks each of them dozens of times. */
  private readonly refuted = new Set<string>();

  /**
   * They differ from the loop at `depth` inwards; with `runners`, they also run on different ones. Both have come
   * through `entry`.
   */
  constructor(
    readonly model: RoutineModel,
    readonly depth: number,
    private readonly runners?: Runners,
    private readonly entry = ALWAYS,
  ) {
    this.symbols = model.symbols;
  }

  /** Whether the loop, or its routine, has had its share of work. Smaller loops still get a little. */
  get isExhausted(): boolean {
    return this.work > (this.model.work > MAX_ROUTINE_WORK ? MAX_LOOP_WORK / 100 : MAX_LOOP_WORK);
  }

  readonly varies = (unknown: Unknown): boolean => {
    const info = this.symbols.info(unknown);
    return info.depth >= this.depth || (this.runners !== undefined && info.threaded);
  };

  private readonly isParameter = (unknown: Unknown): boolean => !this.varies(unknown);

  private readonly copyOf = (unknown: Unknown): Polynomial | undefined =>
    this.varies(unknown) ? Polynomial.unknown(unknown | 1) : undefined;

  readonly second = (value: Polynomial): Polynomial => {
    if (value.isConstant) return value;
    let copy = this.seconds.get(value);
    if (!copy) this.seconds.set(value, (copy = value.substitute(this.copyOf)));
    return copy;
  };

  secondFormula(formula: Formula): Formula {
    return mapPolynomials(formula, this.second);
  }

  /** The first execution is in an earlier iteration of the loop than the second. */
  earlier({ counter }: LoopInstance): Formula {
    return less(counter, this.second(counter));
  }

  reaches({ guard, constraint }: Point, from = this.entry): Formula {
    return constraint ? and(formulaBelow(from, guard), constraint) : formulaBelow(from, guard);
  }

  /** The first execution reaches one point and the second another; both have come through `shared`. */
  reachBoth(first: Point, second: Point, shared: Guard): Formula {
    const { threadNumber, threadCount } = this.model;
    const reach = and(this.reaches(first), this.secondFormula(this.reaches(second, this.runners ? ALWAYS : shared)));
    if (this.runners !== 'threads') return reach;
    const differ = threadNumber ? atom('non-zero', threadNumber.minus(this.second(threadNumber))) : TRUE;
    return and(reach, differ, threadCount ? atLeast(threadCount, 2n) : TRUE);
  }

  solve(question: Formula, witness?: Wishes): Decision {
    if (question === FALSE) return { result: 'impossible' };
    const key = witness ? undefined : formulaKey(question);
    if (key && this.refuted.has(key)) return { result: 'impossible' };
    const unknowns = unknownsOf(question);
    witness?.shown.forEach((value) => value.unknowns(unknowns));
    const formula = and(question, ...this.contextOf(unknowns));
    const closed = and(formula, ...this.definitions(unknownsOf(formula, unknowns)));

    const size = Math.min(unknowns.size, MAX_UNKNOWNS);
    const work = size * size;
    this.work += work;
    this.model.work += work;
    const isHopeless =
      this.undecided.linear >= MAX_UNDECIDED || (this.undecided.withProducts >= MAX_UNDECIDED && !isLinear(closed));
    const isExact = unknowns.size <= MAX_UNKNOWNS && !isHopeless;
    let decision = isExact ? this.solveClosed(closed, unknowns, witness) : this.solveRelaxed(formula);
    if (decision.result === 'undecided' && !witness && !isHopeless && this.failsInPart(question))
      decision = { result: 'impossible' };
    if (decision.result === 'undecided' && isExact) this.undecided[isLinear(closed) ? 'linear' : 'withProducts']++;
    if (decision.result === 'impossible' && key) this.refuted.add(key);
    return decision;
  }

  /** In a tiled nest each direction has its own counters and bounds, and is a much smaller question by itself. */
  private failsInPart(question: Formula): boolean {
    const parts = independentParts(question, (part) => [...this.determinants(polynomialsOf(part))].filter(this.varies));
    // One that is nearly the whole would only fail again.
    const most = (3 * unknownsOf(question).size) / 4;
    return parts.some((part) => unknownsOf(part).size <= most && this.isImpossible(part));
  }

  /** The context that bears on the unknowns. Its plain comparisons cost little; of the rest, only what is all about them. */
  private contextOf(unknowns: Set<Unknown>): Formula[] {
    const context = (this.pieces ??= conjuncts(formulaBelow(ALWAYS, this.entry)).map((formula) => ({
      formula,
      unknowns: [...unknownsOf(formula)],
    })));
    if (context.length === 0) return [];
    const near = this.withDeterminants(new Set(unknowns));
    const isPlain = (unknown: Unknown): boolean => this.symbols.info(unknown).origin !== 'defined';
    const chosen = new Set<Formula>();
    for (let size = -1; size < chosen.size;) {
      size = chosen.size;
      for (const piece of context) {
        if (chosen.has(piece.formula) || !piece.unknowns.some((unknown) => near.has(unknown))) continue;
        const isCheap = piece.formula.kind !== 'or' && piece.unknowns.every(isPlain);
        const isBound = piece.unknowns.some(
          (unknown) => near.has(unknown) && this.symbols.info(unknown).origin === 'counter',
        );
        if (
          !isCheap &&
          !isBound &&
          context.length > SMALL_CONTEXT &&
          !piece.unknowns.every((unknown) => near.has(unknown))
        )
          continue;
        chosen.add(piece.formula);
        this.withDeterminants(new Set(piece.unknowns)).forEach((unknown) => near.add(unknown));
      }
    }
    return [...chosen];
  }

  /** For a question that is too large: dropping the case splits and the far definitions can still show it impossible. */
  private solveRelaxed(formula: Formula): Decision {
    const convex = (whole: Formula): Formula => and(...conjuncts(whole).filter(({ kind }) => kind !== 'or'));
    const near = [...unknownsOf(convex(formula))].map((unknown) => convex(this.constraintOn(unknown)));
    const { result } = decide(and(convex(formula), ...near), { parameters: this.isParameter, budget: SMALL_BUDGET });
    return { result: result === 'impossible' ? result : 'undecided' };
  }

  private constraintOn(unknown: Unknown): Formula {
    const { constraint } = this.symbols.info(unknown);
    return isSecond(unknown) ? this.secondFormula(constraint) : constraint;
  }

  private solveClosed(closed: Formula, unknowns: Set<Unknown>, witness: Wishes | undefined): Decision {
    const parameters = this.isParameter;
    // What is not found quickly among products of many unknowns is seldom found at all.
    const budget = unknowns.size > FEW_UNKNOWNS && !isLinear(closed) ? SMALL_BUDGET : undefined;
    if (!witness) return decide(closed, { parameters, budget });
    const inputs = [...unknowns].filter(
      (unknown) => this.symbols.info(unknown).origin === 'input' && this.symbols.info(unknown).name,
    );
    const decision = decide(closed, { parameters, budget, small: [...new Set([...witness.small, ...inputs])] });
    if (decision.result === 'possible')
      for (const unknown of unknowns) if (!decision.model.has(unknown)) decision.model.set(unknown, 0n);
    return decision;
  }

  isImpossible(formula: Formula): boolean {
    return this.solve(formula).result === 'impossible';
  }

  /** What defines the unknowns, and those behind them, which are added to the set. */
  private definitions(unknowns: Set<Unknown>): Formula[] {
    const formulas: Formula[] = [];
    const applications = new Map<string, Unknown[]>();
    const quotients: Unknown[] = [];
    for (const unknown of unknowns) {
      if (unknowns.size > MAX_UNKNOWNS) break;
      const { application, constraint } = this.symbols.info(unknown);
      if (!application && constraint === TRUE) continue;
      const known = [this.constraintOn(unknown)];
      if (application) {
        const others = applications.get(application.key) ?? [];
        const comparable = others.filter(
          (other) => this.isSameFunctionInBoth(unknown) || isSecond(other) === isSecond(unknown),
        );
        known.push(
          ...comparable.map((other) =>
            or(this.differInOperands(unknown, other), equal(Polynomial.unknown(unknown), Polynomial.unknown(other))),
          ),
        );
        if (others.length < MAX_CONGRUENT) applications.set(application.key, [...others, unknown]);
      }
      if (isQuotient(this.symbols.info(unknown)) && quotients.length < MAX_CONGRUENT) {
        known.push(...quotients.map((other) => this.keepOrder(unknown, other)));
        quotients.push(unknown);
      }
      for (const formula of known) unknownsOf(formula, unknowns);
      formulas.push(...known);
    }
    return formulas;
  }

  /** Division by one positive number keeps order, so the shares from `t * n / p` up to `(t + 1) * n / p` follow each other. */
  private keepOrder(first: Unknown, second: Unknown): Formula {
    const [[value, divisor], [other, otherDivisor]] = [first, second].map((unknown) => this.operandsOf(unknown));
    const isAlike = this.symbols.info(first).function === this.symbols.info(second).function;
    if (!isAlike || !divisor.equals(otherDivisor)) return TRUE;
    const [gap, result] = [value.minus(other), Polynomial.unknown(first).minus(Polynomial.unknown(second))];
    const follows = (sign: bigint): Formula => or(less(gap.times(sign), 0n), atLeast(result.times(sign), 0n));
    return or(less(divisor, 1n), and(follows(1n), follows(-1n)));
  }

  /** For an application, such as a load: whether equal operands give both executions the same value. */
  protected isSameFunctionInBoth(unknown: Unknown): boolean {
    return this.symbols.info(unknown).application!.depth < this.depth;
  }

  operandsOf(unknown: Unknown): readonly Polynomial[] {
    const { operands } = this.symbols.info(unknown);
    return isSecond(unknown) ? operands.map(this.second) : operands;
  }

  differInOperands(first: Unknown, second: Unknown): Formula {
    const others = this.operandsOf(second);
    return or(...this.operandsOf(first).map((operand, at) => atom('non-zero', operand.minus(others[at]))));
  }

  /** The unknowns of the values and, through exact definitions, those behind them. */
  determinants(values: readonly Polynomial[]): Set<Unknown> {
    const unknowns = new Set<Unknown>();
    values.forEach((value) => value.unknowns(unknowns));
    return this.withDeterminants(unknowns);
  }

  private withDeterminants(unknowns: Set<Unknown>): Set<Unknown> {
    unknowns.forEach((unknown) => {
      if (this.symbols.info(unknown).origin === 'defined')
        this.operandsOf(unknown).forEach((operand) => operand.unknowns(unknowns));
    });
    return unknowns;
  }
}
