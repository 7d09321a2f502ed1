import { decide } from '../../math/exact';
import { type Formula, mapPolynomials } from '../../math/formula';
import { Polynomial, type Unknown } from '../../math/polynomial';
import { guardsBelow } from '../model/guards';
import type { Access, LoopInstance, RoutineModel } from '../model/routine-model';

/** One access in one iteration. */
export interface Touch {
  access: Access;
  /** The index of each loop around it, from the one explained inwards. */
  indices: bigint[];
  /** For each subscript: from 0, as written, and the length of its dimension. */
  subscripts: { offset: bigint; written: bigint; extent?: bigint }[];
}

const MAX_TOUCHES = 20_000;
const MAX_SECTION = 16n;

/** Enumerates a loop's accesses for given sizes. A test on data is taken to come out both ways. */
export class SmallRun {
  readonly touches: Touch[] = [];
  /** The accesses whose subscripts the sizes do not settle. */
  readonly unsettled = new Set<Access>();
  /** The loop's own index in each iteration. */
  readonly iterations: bigint[] = [];
  isCutOff = false;
  hasDataTests = false;
  private readonly values = new Map<Unknown, bigint>();
  private readonly defined = new Map<string, bigint | undefined>();

  /** `valueOfInput` is asked once for each size that matters; each loop runs `limit` iterations at most. */
  constructor(
    private readonly model: RoutineModel,
    private readonly loop: LoopInstance,
    private readonly accesses: readonly Access[],
    private readonly limit: number,
    private readonly valueOfInput: (unknown: Unknown) => bigint,
  ) {
    this.run(loop, []);
  }

  private run(loop: LoopInstance, around: bigint[]): void {
    const first = this.evaluate(loop.first);
    const inside = this.accesses.filter((access) => access.loop?.nest.includes(loop));
    if (first === undefined) return inside.forEach((access) => this.unsettled.add(access));
    // Each inner loop stands where its first access does.
    const steps = [...new Set(inside.map((access) => access.loop!.nest.at(loop.depth) ?? access))];
    for (let count = 0; ; count++) {
      this.values.set(loop.counter.asUnknown!, first + BigInt(count));
      if (this.holds(loop.bodyGuard.formula) === false) return;
      if (count >= this.limit || this.touches.length > MAX_TOUCHES) return void (this.isCutOff = true);
      const indices = [...around, (loop.index?.value && this.evaluate(loop.index.value)) ?? BigInt(count + 1)];
      if (loop === this.loop) this.iterations.push(indices[0]);
      for (const step of steps) {
        const guards = guardsBelow(loop.bodyGuard, 'nest' in step ? step.entryGuard : step.guard).map(({ formula }) =>
          this.holds(formula),
        );
        if (guards.includes(false)) continue;
        this.hasDataTests ||= guards.includes(undefined);
        if ('nest' in step) this.run(step, indices);
        else this.touch(step, indices, 0);
      }
    }
  }

  private touch(access: Access, indices: bigint[], section: number): void {
    if (section < access.sections.length) {
      for (let at = 0n; at < MAX_SECTION; at++) {
        this.values.set(access.sections[section].counter.asUnknown!, at);
        this.touch(access, indices, section + 1);
      }
      return;
    }
    if (this.holds(access.constraint) === false) return;
    const subscripts: Touch['subscripts'] = [];
    for (const step of access.location.path) {
      if (step.kind !== 'index') continue;
      const [offset, lower] = [this.evaluate(step.index), this.evaluate(step.lower)];
      if (offset === undefined || lower === undefined || access.location.approximate)
        return void this.unsettled.add(access);
      subscripts.push({
        offset,
        written: offset + lower,
        extent: step.extent?.isConstant ? step.extent.constant : undefined,
      });
    }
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
    if (isSize && !this.values.has(unknown)) this.values.set(unknown, this.valueOfInput(unknown));
    return this.values.get(unknown);
  }

  /** A definition has one solution once the symbols in it are known. */
  private solveFor(unknown: Unknown): bigint | undefined {
    const { constraint } = this.model.symbols.info(unknown);
    const known: (bigint | undefined)[] = [];
    const fill = (other: Unknown): Polynomial | undefined => {
      if (other === unknown) return undefined;
      known.push(this.valueOf(other));
      return Polynomial.of(known.at(-1) ?? 0n);
    };
    const formula = mapPolynomials(constraint, (value) => value.substitute(fill));
    const key = `${unknown}:${known.join()}`;
    if (!this.defined.has(key)) {
      const decision = known.includes(undefined) ? undefined : decide(formula);
      this.defined.set(key, decision?.result === 'possible' ? decision.model.get(unknown) : undefined);
    }
    return this.defined.get(key);
  }
}
