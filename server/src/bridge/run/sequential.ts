// The run in order: the result to compare with, and the dependences that really arise between iterations.
import type { Place } from '../../loops/for-bridge';
import { formatCount } from '../../scenario';
import { Interpreter, type Memory, Setting } from './interpreter';
import { LOOP_LIMITS, LoopFault } from './limits';
import type { LoopPlan } from './plan';
import { Rational } from './rational';

/** `source` and `sink` number the iterations from 0. */
export interface Link {
  kind: 'flow' | 'anti' | 'output';
  element: string;
  source: number;
  sink: number;
}

interface History {
  writer?: number;
  /** Since that write, each once. */
  readers: number[];
  /** Whether only a reduction has touched it. */
  accumulates: boolean;
  /** The family of commuting updates that alone has touched it, if one has. */
  family: string | undefined;
}

export class SequentialRun implements Memory {
  /** The value of the outer index in each iteration. */
  readonly indices: bigint[] = [];
  readonly values = new Map<string, Rational>();
  /** The direct ones: from each write to the reads of its value, and from both to the next write. */
  readonly links: Link[] = [];
  /** What each iteration adds to an induction variable. */
  readonly strides = new Map<string, Rational>();
  /** The elements that end up the same in whatever order their updates are done. */
  readonly commuting = new Set<string>();
  private readonly histories = new Map<string, History>();
  private iteration = -1;

  constructor(
    private readonly plan: LoopPlan,
    seed: number,
  ) {
    const setting = new Setting(plan, seed);
    const interpreter = new Interpreter(setting, this);
    const { header, loop, findings } = plan;
    for (const index of interpreter.range(header, loop.headerSpan))
      if (this.indices.push(index) > LOOP_LIMITS.iterations)
        throw new LoopFault(`Sites share at most ${formatCount(LOOP_LIMITS.iterations)} iterations.`, loop.headerSpan);
    for (const index of this.indices) {
      this.iteration++;
      interpreter.begin(index);
      interpreter.run(loop.body);
      if (this.iteration > 0) continue;
      for (const name of findings.clauses.linear)
        this.strides.set(name, this.values.get(name)?.minus(setting.seeded(name)) ?? Rational.of(0n));
    }
    this.links = this.links.filter(({ element }) => !this.histories.get(element)!.accumulates);
    for (const { element } of this.links) if (this.histories.get(element)!.family) this.commuting.add(element);
    this.histories.clear();
  }

  read(element: string, place: Place): Rational | undefined {
    const history = this.historyOf(element, place);
    if (history && history.readers.at(-1) !== this.iteration) {
      this.link('flow', element, history.writer);
      history.readers.push(this.iteration);
    }
    return this.values.get(element);
  }

  write(element: string, value: Rational, place: Place): void {
    this.values.set(element, value);
    const history = this.historyOf(element, place);
    if (!history) return;
    for (const reader of history.readers) this.link('anti', element, reader);
    this.link('output', element, history.writer);
    history.writer = this.iteration;
    history.readers = [];
  }

  private historyOf(element: string, place: Place): History | undefined {
    if (this.iteration < 0 || this.plan.copied.has(place)) return undefined;
    const family = this.plan.families.get(place);
    const history = this.histories.get(element) ?? { readers: [], accumulates: true, family };
    if (history.family !== family) history.family = undefined;
    history.accumulates &&= this.plan.accumulations.has(place);
    this.histories.set(element, history);
    return history;
  }

  private link(kind: Link['kind'], element: string, source: number | undefined): void {
    if (source !== undefined && source !== this.iteration)
      this.links.push({ kind, element, source, sink: this.iteration });
  }
}
