import { decide } from '../../math/exact';
import { type Formula, mapPolynomials, unknownsOf } from '../../math/formula';
import { Polynomial, type Unknown } from '../../math/polynomial';
import { type Guard, guardsBelow } from '../model/guards';
import type { Access, LoopInstance, RoutineModel } from '../model/routine-model';

/** One access in one iteration. */
export interface Touch {
  access: Access;
  /** The index of each loop around it, from the one explained inwards. */
  indices: bigint[];
  /** For each subscript: from 0 (in words, if elements are packed), as written, and the length of its dimension. */
  subscripts: { offset: bigint; written: bigint; extent?: bigint }[];
}

/** One iteration of one loop. */
export interface Visit {
  loop: LoopInstance;
  indices: bigint[];
  /** The iteration before it was skipped. */
  followsGap: boolean;
}

export interface Scale {
  /** How many iterations each loop starts with. */
  shown: number;
  /** Values of a loop's index to run as well, however late they come. */
  landmarks(loop: LoopInstance): bigint[];
  /** Asked once for each size that matters. */
  valueOfInput(unknown: Unknown): bigint;
}

const MAX_WORK = 30_000;
/** Asking the solver costs about this many accesses. */
const SOLVER_WORK = 8;
const MAX_SECTION = 16n;
/** Loops below the two that are drawn multiply the work, and add little. */
const MAX_UNDRAWN = 6;

/** Enumerates a loop's accesses for given sizes. A test on data is taken to come out both ways. */
export class SmallRun {
  readonly touches: Touch[] = [];
  readonly visits: Visit[] = [];
  /** The accesses whose subscripts the sizes do not settle. */
  readonly unsettled = new Set<Access>();
  isCutOff = false;
  hasDataTests = false;
  work = 0;
  private readonly values = new Map<Unknown, bigint>();
  private readonly defined = new Map<string, bigint | undefined>();

  constructor(
    private readonly model: RoutineModel,
    private readonly loop: LoopInstance,
    private readonly accesses: readonly Access[],
    private readonly scale: Scale,
  ) {
    this.run(loop, []);
  }

  private run(loop: LoopInstance, around: bigint[]): void {
    const first = this.evaluate(loop.first);
    const inside = this.accesses.filter((access) => access.loop?.nest.includes(loop));
    if (first === undefined) return inside.forEach((access) => this.unsettled.add(access));
    // Each inner loop stands where its first access does.
    const steps = [...new Set(inside.map((access) => access.loop!.nest.at(loop.depth) ?? access))];
    const enter = (count: bigint): bigint => {
      this.values.set(loop.counter.asUnknown!, first + count);
      return (loop.index?.value && this.evaluate(loop.index.value)) ?? count + 1n;
    };
    const counts = this.countsToRun(loop, enter);
    for (const [at, count] of counts.entries()) {
      const indices = [...around, enter(count)];
      const runs = this.holds(loop.bodyGuard.formula);
      if (runs === false) break;
      this.hasDataTests ||= runs === undefined;
      const isSpent = ++this.work > MAX_WORK;
      const followsGap = at > 0 && counts[at - 1] < count - 1n;
      this.isCutOff ||= isSpent || followsGap;
      if (isSpent) break;
      this.visits.push({ loop, indices, followsGap });
      for (const step of steps) this.take(step, loop, indices);
      if (loop.exits.some(({ guard }) => this.reaches(guard, loop))) break;
      enter(count + 1n);
      if (counts[at + 1] !== count + 1n && this.holds(loop.bodyGuard.formula) !== false) this.isCutOff = true;
    }
    this.values.delete(loop.counter.asUnknown!);
  }

  /** The first few iterations, and each landmark with the next, counted from 0. */
  private countsToRun(loop: LoopInstance, indexAt: (count: bigint) => bigint): bigint[] {
    const { shown, landmarks } = this.scale;
    const length = loop.depth > this.loop.depth + 1 ? Math.min(shown, MAX_UNDRAWN) : shown;
    const counts = Array.from({ length }, (_, count) => BigInt(count));
    const start = indexAt(0n);
    const step = indexAt(1n) - start;
    for (const index of step === 0n ? [] : landmarks(loop)) {
      const count = (index - start) / step;
      if (count >= length) counts.push(count, count + 1n);
    }
    return [...new Set(counts)].sort((a, b) => Number(a - b));
  }

  private take(step: LoopInstance | Access, loop: LoopInstance, indices: bigint[]): void {
    const isReached = this.reaches('nest' in step ? step.entryGuard : step.guard, loop);
    if (isReached === false) return;
    this.hasDataTests ||= isReached === undefined;
    if ('nest' in step) this.run(step, indices);
    else this.touch(step, indices, 0);
  }

  private reaches(guard: Guard, loop: LoopInstance): boolean | undefined {
    const outcomes = guardsBelow(loop.bodyGuard, guard).map(({ formula }) => this.holds(formula));
    return outcomes.includes(false) ? false : outcomes.includes(undefined) ? undefined : true;
  }

  private touch(access: Access, indices: bigint[], section: number): void {
    if (section < access.sections.length) {
      const { counter, last } = access.sections[section];
      const end = (last && this.evaluate(last)) ?? MAX_SECTION;
      this.isCutOff ||= end >= MAX_SECTION;
      for (let at = 0n; at <= end && at < MAX_SECTION && ++this.work <= MAX_WORK; at++) {
        this.values.set(counter.asUnknown!, at);
        this.touch(access, indices, section + 1);
      }
      return;
    }
    if (this.holds(access.constraint) === false) return;
    const subscripts: Touch['subscripts'] = [];
    for (const step of access.location.path) {
      if (step.kind !== 'index') continue;
      const [index, offset, lower] = [step.index, step.word ?? step.index, step.lower].map((value) =>
        this.evaluate(value),
      );
      if (index === undefined || offset === undefined || lower === undefined || access.location.approximate)
        return void this.unsettled.add(access);
      subscripts.push({
        offset,
        written: index + lower,
        extent: step.extent?.isConstant ? step.extent.constant : undefined,
      });
    }
    this.work++;
    this.touches.push({ access, indices, subscripts });
  }

  private holds(formula: Formula): boolean | undefined {
    if ('parts' in formula) {
      const outcomes = formula.parts.map((part) => this.holds(part));
      const decisive = formula.kind === 'or';
      return outcomes.includes(decisive) ? decisive : outcomes.includes(undefined) ? undefined : !decisive;
    }
    const value = this.evaluate(formula.polynomial);
    return value === undefined
      ? undefined
      : formula.kind === 'non-negative'
        ? value >= 0n
        : (value === 0n) === (formula.kind === 'zero');
  }

  private evaluate(value: Polynomial): bigint | undefined {
    const known = new Map([...value.unknowns()].map((unknown) => [unknown, this.valueOf(unknown)]));
    return [...known.values()].includes(undefined) ? undefined : value.evaluate((unknown) => known.get(unknown)!);
  }

  private valueOf(unknown: Unknown): bigint | undefined {
    const { origin, depth, name } = this.model.symbols.info(unknown);
    if (origin === 'defined') return this.solveFor(unknown);
    const isSize = depth < this.loop.depth && origin !== 'data' && name !== undefined;
    if (isSize && !this.values.has(unknown)) this.values.set(unknown, this.scale.valueOfInput(unknown));
    return this.values.get(unknown);
  }

  /** A definition has one solution once the symbols in it are known. */
  private solveFor(unknown: Unknown): bigint | undefined {
    const { constraint } = this.model.symbols.info(unknown);
    const others = [...unknownsOf(constraint)].filter((other) => other !== unknown);
    const known = others.map((other) => this.valueOf(other));
    if (known.includes(undefined)) return undefined;
    const key = `${unknown}:${known.join()}`;
    if (!this.defined.has(key)) {
      const fill = (other: Unknown): Polynomial | undefined =>
        other === unknown ? undefined : Polynomial.of(known[others.indexOf(other)]!);
      const decision = decide(mapPolynomials(constraint, (value) => value.substitute(fill)));
      this.work += SOLVER_WORK;
      this.defined.set(key, decision.result === 'possible' ? decision.model.get(unknown) : undefined);
    }
    return this.defined.get(key);
  }
}
