// One site's share of a loop. A part reads when it starts and writes when it ends, so parts that overlap can lose updates.
import { Interpreter, type Memory, type Setting } from './interpreter';
import type { OrderWatch } from './order';
import type { Part } from './plan';
import { Rational } from './rational';
import type { SequentialRun } from './sequential';

export interface Commons {
  setting: Setting;
  sequential: SequentialRun;
  values: Map<string, Rational>;
  order: OrderWatch;
  /** In ms. */
  now(): number;
}

export class Site implements Memory {
  private readonly interpreter: Interpreter;
  private readonly copies = new Map<string, Rational>();
  private readonly unwritten = new Map<string, Rational>();
  private iteration = 0;

  constructor(private readonly commons: Commons) {
    this.interpreter = new Interpreter(commons.setting, this);
  }

  /** The caller starts and ends each part before it asks for the next. */
  *parts(iteration: number): Generator<Part, void> {
    const { setting, sequential, values } = this.commons;
    this.iteration = iteration;
    for (const [name, stride] of sequential.strides)
      this.copies.set(name, setting.seeded(name).plus(stride.times(Rational.of(BigInt(iteration)))));
    this.interpreter.begin(sequential.indices[iteration]);
    yield* this.interpreter.parts(setting.plan.loop.body);
    if (iteration === sequential.indices.length - 1) this.copies.forEach((value, name) => values.set(name, value));
  }

  start({ statements }: Part): void {
    this.interpreter.run(statements);
  }

  end(): void {
    const { values, order, now } = this.commons;
    for (const [element, value] of this.unwritten) {
      values.set(element, value);
      order.note(this.iteration, true, element, now());
    }
    this.unwritten.clear();
  }

  read(element: string): Rational | undefined {
    const { setting, values, order, now } = this.commons;
    if (setting.plan.copied.has(element)) return this.copies.get(element);
    order.note(this.iteration, false, element, now());
    return this.unwritten.get(element) ?? values.get(element);
  }

  write(element: string, value: Rational): void {
    (this.commons.setting.plan.copied.has(element) ? this.copies : this.unwritten).set(element, value);
  }
}
