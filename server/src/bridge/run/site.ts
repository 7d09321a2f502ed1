// One site's share of a loop. A part reads when it starts and writes when it ends, so parts that overlap can lose updates.
import type { Place } from '../../loops/for-bridge';
import { Interpreter, type Memory, type Setting } from './interpreter';
import type { OrderWatch } from './order';
import type { Part } from './plan';
import { Rational } from './rational';
import type { SequentialRun } from './sequential';

/** Iteration `reader` read the element, `writer` wrote it, and then `reader` wrote it too. */
export interface LostUpdate {
  element: string;
  reader: number;
  writer: number;
  /** The read and the write were in two entries into the critical section. */
  tokenReleased: boolean;
}

/** One write, told from others by its identity. */
interface Write {
  iteration: number;
}

export interface Commons {
  setting: Setting;
  sequential: SequentialRun;
  values: Map<string, Rational>;
  lastWrites: Map<string, Write>;
  /** The first for each element. */
  lostUpdates: Map<string, LostUpdate>;
  order: OrderWatch;
  /** In ms. */
  now(): number;
}

export class Site implements Memory {
  private readonly interpreter: Interpreter;
  private readonly copies = new Map<string, Rational>();
  private readonly unwritten = new Map<string, Rational>();
  /** For each element that this iteration has read: the write that it saw, and in which of its parts. */
  private readonly reads = new Map<string, { write: Write | undefined; part: number }>();
  private iteration = 0;
  private part = 0;

  constructor(private readonly commons: Commons) {
    this.interpreter = new Interpreter(commons.setting, this);
  }

  /** The caller starts and ends each part before it asks for the next. */
  *parts(iteration: number): Generator<Part, void> {
    const { setting, sequential, values } = this.commons;
    this.iteration = iteration;
    this.reads.clear();
    for (const [name, stride] of sequential.strides)
      this.copies.set(name, setting.seeded(name).plus(stride.times(Rational.of(BigInt(iteration)))));
    this.interpreter.begin(sequential.indices[iteration]);
    yield* this.interpreter.parts(setting.plan.loop.body);
    if (iteration === sequential.indices.length - 1) this.copies.forEach((value, name) => values.set(name, value));
  }

  start({ statements }: Part): void {
    this.part++;
    this.interpreter.run(statements);
  }

  end(): void {
    const { values, order, now } = this.commons;
    for (const [element, value] of this.unwritten) {
      values.set(element, value);
      this.noteWrite(element);
      order.note(this.iteration, true, element, now());
    }
    this.unwritten.clear();
  }

  read(element: string, place: Place): Rational | undefined {
    const { setting, values, lastWrites, order, now } = this.commons;
    if (setting.plan.copied.has(place)) return this.copies.get(element);
    order.note(this.iteration, false, element, now());
    this.reads.set(element, { write: lastWrites.get(element), part: this.part });
    return this.unwritten.get(element) ?? values.get(element);
  }

  write(element: string, value: Rational, place: Place): void {
    (this.commons.setting.plan.copied.has(place) ? this.copies : this.unwritten).set(element, value);
  }

  private noteWrite(element: string): void {
    const { lastWrites, lostUpdates } = this.commons;
    const [read, last] = [this.reads.get(element), lastWrites.get(element)];
    if (read && last && last !== read.write && !lostUpdates.has(element)) {
      const tokenReleased = read.part !== this.part;
      lostUpdates.set(element, { element, reader: this.iteration, writer: last.iteration, tokenReleased });
    }
    this.reads.delete(element);
    lastWrites.set(element, { iteration: this.iteration });
  }
}
