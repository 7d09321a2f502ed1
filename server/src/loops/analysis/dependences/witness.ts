import type { Witness } from '../../../protocol/loops';
import type { Span } from '../../ir';
import { and, atLeast, atom, type Formula, holds, less, polynomialsOf, TRUE, unknownsOf } from '../../math/formula';
import type { Polynomial, Unknown } from '../../math/polynomial';
import { guardsBelow } from '../model/guards';
import { elementText, type IndexStep, type Location, objectName } from '../model/locations';
import { type Access, commonLoops, type Event, type LoopInstance, nestOf } from '../model/routine-model';
import { isSecond, type PairSpace } from './pair-space';

/** Values under which two events meet: the source in the first execution, the sink in the second. */
export class Example {
  private constructor(
    private readonly space: PairSpace,
    readonly formula: Formula,
    private readonly source: Event,
    private readonly sink: Event,
    private readonly values: Map<Unknown, bigint>,
  ) {}

  /** Looks for small values, within the arrays' declared bounds and with the `usual` sizes if it can. */
  static find(
    space: PairSpace,
    loop: LoopInstance,
    formula: Formula,
    source: Event | Access,
    sink: Event | Access,
    usual = TRUE,
  ): Example | undefined {
    const indices = (event: Event): Polynomial[] =>
      nestOf(event.loop).flatMap(({ counter, first, index }) => [counter, first, index?.value ?? counter]);
    const steps = (event: Event | Access): IndexStep[] =>
      'location' in event ? event.location.path.filter((step) => step.kind === 'index') : [];
    const inPlay = (event: Event): Polynomial[] => [
      ...indices(event),
      ...steps(event).flatMap(({ index, lower }) => [index, lower]),
    ];
    const counters = (event: Event): Unknown[] => nestOf(event.loop).map(({ counter }) => counter.asUnknown!);
    const second = (unknown: Unknown): Unknown => (space.varies(unknown) ? unknown | 1 : unknown);
    const own = loop.counter.asUnknown!;
    const wishes = {
      small: [own, second(own), ...counters(source), ...counters(sink).map(second)],
      shown: [...inPlay(source), ...inPlay(sink).map(space.second)],
    };
    const inBounds = (event: Event): Formula =>
      and(...steps(event).map(({ index, extent }) => and(atLeast(index, 0n), extent ? less(index, extent) : TRUE)));
    // A reader expects `i += n` to rise. With a step of 0, both iterations would even go by one name.
    const step = loop.index?.value?.coefficientOf(own);
    const moves = step && !step.isConstant ? atLeast(step.times(step.terms[0].coefficient), 1n) : TRUE;
    const plain = and(formula, moves, inBounds(source), space.secondFormula(inBounds(sink)));
    let decision = space.solve(and(plain, usual), wishes);
    if (decision.result !== 'possible' && usual !== TRUE) decision = space.solve(plain, wishes);
    if (decision.result !== 'possible') decision = space.solve(formula, wishes);
    return decision.result === 'possible' ? new Example(space, formula, source, sink, decision.model) : undefined;
  }

  evaluate(value: Polynomial, inSink: boolean): bigint {
    return (inSink ? this.space.second(value) : value).evaluate((unknown) => this.values.get(unknown) ?? 0n);
  }

  /** What people call the iteration: its index, or else its number from 1. */
  iteration({ index, counter, first }: LoopInstance, inSink: boolean): string {
    return `${this.evaluate(index?.value ?? counter.minus(first).plus(1n), inSink)}`;
  }

  element(name: string, location: Location, inSink: boolean): string {
    const values = location.path.flatMap((step) =>
      step.kind === 'index' ? this.evaluate(step.index.plus(step.lower), inSink) : [],
    );
    return elementText(this.space.model.semantics, name, location, values);
  }

  witness(): Witness {
    const indices = (event: Event, inSink: boolean): Record<string, string> =>
      Object.fromEntries(
        nestOf(event.loop).flatMap(({ index, inCallee }) =>
          index?.value && !inCallee && !index.base.variable?.synthetic
            ? [[index.base.name, `${this.evaluate(index.value, inSink)}`]]
            : [],
        ),
      );
    const parameters = [...this.values].flatMap(([unknown, value]): [string, string][] => {
      const { origin, name, loadedFrom, operands, integral } = this.space.symbols.info(unknown);
      if (
        !name ||
        (origin !== 'input' && origin !== 'computed') ||
        (origin === 'computed' && this.space.varies(unknown))
      )
        return [];
      // What a callee reads is named by its array alone.
      const isElement =
        operands.some((index) => !index.isConstant) || (operands.length > 0 && name === loadedFrom?.location.base.name);
      if (loadedFrom && isElement) {
        const isKnown = this.space
          .operandsOf(unknown)
          .every((index) => !index.mentions((used) => !this.values.has(used)));
        return isKnown
          ? [[this.element(objectName(loadedFrom.location), loadedFrom.location, isSecond(unknown)), `${value}`]]
          : [];
      }
      return this.space.varies(unknown) || (!integral && origin === 'computed') ? [] : [[name, `${value}`]];
    });
    const named = Object.fromEntries(parameters);
    // In `n = given ? input : 200`, the input too is called `n`, and counts for nothing on the other path.
    for (const [unknown, value] of this.values) {
      const { name, selection } = this.space.symbols.info(unknown);
      if (selection && name && Object.hasOwn(named, name) && !this.space.varies(unknown)) named[name] = `${value}`;
    }
    return {
      source: indices(this.source, false),
      sink: indices(this.sink, true),
      parameters: named,
    };
  }

  /** For each loop around both, how the sink's iteration relates to the source's in *every* solution. */
  vectors(differences: readonly Polynomial[]): { direction: string[]; distance: string[] } {
    const levels = commonLoops(this.source, this.sink)
      .filter((loop) => !loop.inCallee)
      .map(({ counter, depth }) => {
        if (depth < this.space.depth) return ['=', '0'];
        const gap = this.space.second(counter).minus(counter);
        const seen = this.evaluate(gap, false);
        const offset = gap.minus(seen);
        const never = (formula: Formula): boolean => this.space.isImpossible(and(this.formula, formula));
        const isFixed =
          differences.some((difference) => isMultiple(difference, offset)) || never(atom('non-zero', offset));
        const sign = seen > 0n ? '<' : seen < 0n ? '>' : '=';
        if (isFixed) return [sign, `${seen}`];
        const keepsSign = depth === this.space.depth || (seen !== 0n && never(less(gap.times(seen), 1n)));
        return [keepsSign ? sign : '*', '*'];
      });
    return { direction: levels.map(([direction]) => direction), distance: levels.map(([, distance]) => distance) };
  }

  /** The tests inside the loop that hang on data, and that the example takes to come out as it needs. */
  dataGuards(loop: LoopInstance): Span[] {
    const isOnData = (formula: Formula): boolean =>
      [...this.space.determinants(polynomialsOf(formula))].some((unknown) => {
        const { origin, loadedFrom } = this.space.symbols.info(unknown);
        const isInMemory = loadedFrom !== undefined && loadedFrom.location.path.length > 0;
        return (
          origin === 'data' ||
          origin === 'lost' ||
          isInMemory ||
          (this.space.varies(unknown) && origin !== 'counter' && origin !== 'defined')
        );
      });
    const loops = [this.source, this.sink].flatMap((event) => nestOf(event.loop).slice(loop.depth - 1));
    const guards = [this.source, this.sink, ...loops.flatMap(({ exits }) => exits)].flatMap(({ guard }) =>
      guardsBelow(loop.bodyGuard, guard),
    );
    const isLost = (unknown: Unknown): boolean => this.space.symbols.info(unknown).origin === 'lost';
    const uncounted = loops.filter(
      ({ inCallee, counting, bodyGuard }) =>
        !inCallee &&
        (counting !== 'counted' || [...this.space.determinants(polynomialsOf(bodyGuard.formula))].some(isLost)),
    );
    const tests = guards.flatMap(({ span, formula }) => (span && isOnData(formula) ? [span] : []));
    return [...new Set([...tests, ...uncounted.map(({ node }) => node.headerSpan)])];
  }

  /** Whether a jump would have ended one of the loops before the iteration that the example needs. */
  isCutShort(): boolean {
    const isCut = (event: Event, inSink: boolean): boolean =>
      nestOf(event.loop).some((loop) =>
        loop.exits.some((exit) => this.exitsEarlier(loop, this.space.reaches(exit, loop.bodyGuard), inSink)),
      );
    return isCut(this.source, false) || isCut(this.sink, true);
  }

  private exitsEarlier(loop: LoopInstance, exit: Formula, inSink: boolean): boolean {
    const [from, to] = [loop.first, loop.counter].map((value) => this.evaluate(value, inSink));
    const counter = loop.counter.asUnknown!;
    const behind = [...this.space.determinants(polynomialsOf(exit))];
    const varying = behind.filter(
      (unknown) => unknown !== counter && this.space.symbols.info(unknown).depth >= loop.depth,
    );
    if (from === to || varying.some((unknown) => this.space.symbols.info(unknown).origin !== 'defined')) return false;
    if (varying.length > 0 || to - from > 1000n) return true;
    const valueOf = (unknown: Unknown): bigint | undefined =>
      this.values.get(inSink && this.space.varies(unknown) ? unknown | 1 : unknown);
    if ([...unknownsOf(exit)].some((unknown) => valueOf(unknown) === undefined)) return false;
    for (let at = from; at < to; at++)
      if (holds(exit, (unknown) => (unknown === counter ? at : valueOf(unknown)!))) return true;
    return false;
  }
}

function isMultiple(value: Polynomial, unit: Polynomial): boolean {
  return (
    value.terms.length === unit.terms.length &&
    value.times(unit.terms[0].coefficient).equals(unit.times(value.terms[0].coefficient))
  );
}
