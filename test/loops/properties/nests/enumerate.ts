import { type Access, evaluate, type Guard, type Loop, type Nest, type Statement } from './nest';

export type Values = Record<string, number>;

/** One execution of an access. */
export interface Touch {
  access: Access;
  isWrite: boolean;
  /** The enclosing loops, outermost first, with the value of each index and the number of its iteration. */
  within: { loop: Loop; value: number; iteration: number }[];
}

/** Two touches of one element in different iterations of `loop`, and the same iteration of the loops around it. */
export interface Collision {
  loop: Loop;
  kind: 'flow' | 'anti' | 'output';
  source: Touch;
  sink: Touch;
  distance: number[];
  /** A flow whose read gets its value from a write in its own iteration of `loop`. */
  isKilled?: boolean;
}

const RELATIONS: Record<Guard['relation'], (difference: number) => boolean> = {
  '<': (difference) => difference < 0,
  '<=': (difference) => difference <= 0,
  '==': (difference) => difference === 0,
  '!=': (difference) => difference !== 0,
  '>=': (difference) => difference >= 0,
  '>': (difference) => difference > 0,
};

/** Runs the nest, and lists the touches of each element in order. It adds the loops that it comes to to `reached`. */
export function touchesByElement(nest: Nest, parameters: Values, reached = new Set<Loop>()): Touch[][] {
  const elements = new Map<string, Touch[]>();
  const values = { ...parameters };
  function touch(access: Access, isWrite: boolean, within: Touch['within']) {
    const key = `${access.array}${access.subscripts.map((subscript) => evaluate(subscript, values))}`;
    if (!elements.has(key)) elements.set(key, []);
    elements.get(key)!.push({ access, isWrite, within });
  }
  function run(statement: Statement, within: Touch['within']) {
    if (statement.kind === 'assignment') {
      for (const read of statement.reads) touch(read, false, within);
      touch(statement.target, true, within);
    } else if (statement.kind === 'guard') {
      const difference = evaluate(statement.left, values) - evaluate(statement.right, values);
      for (const inner of RELATIONS[statement.relation](difference) ? statement.body : statement.otherwise) {
        run(inner, within);
      }
    } else {
      reached.add(statement);
      const [first, last] = [evaluate(statement.first, values), evaluate(statement.last, values)];
      for (let iteration = 0; iteration <= (last - first) / statement.step; iteration++) {
        const value = (values[statement.index] = first + iteration * statement.step);
        for (const inner of statement.body) run(inner, [...within, { loop: statement, value, iteration }]);
      }
    }
  }
  for (const statement of nest.body) run(statement, []);
  return [...elements.values()];
}

/** For two touches of one element, the source being the earlier. */
export function collisionOf(source: Touch, sink: Touch): Collision | undefined {
  if (!source.isWrite && !sink.isWrite) return undefined;
  const distance: number[] = [];
  for (const [depth, from] of source.within.entries()) {
    const to = sink.within[depth];
    if (to?.loop !== from.loop) break;
    // With step 1 the index counts the iterations, even where the first value moves with an outer loop.
    distance.push(from.loop.step === 1 ? to.value - from.value : to.iteration - from.iteration);
  }
  const carrier = distance.findIndex((steps) => steps !== 0);
  if (carrier < 0) return undefined;
  const kind = !source.isWrite ? 'anti' : sink.isWrite ? 'output' : 'flow';
  return { loop: source.within[carrier].loop, kind, source, sink, distance };
}

export function* collisionsIn(elements: Touch[][]): Generator<Collision> {
  for (const touches of elements) {
    let lastWrite = touches[0];
    for (let later = 1; later < touches.length; later++) {
      if (touches[later - 1].isWrite) lastWrite = touches[later - 1];
      const carrier = collisionOf(lastWrite, touches[later])?.loop;
      for (let earlier = 0; earlier < later; earlier++) {
        const collision = collisionOf(touches[earlier], touches[later]);
        if (collision) yield { ...collision, isKilled: collision.kind === 'flow' && collision.loop !== carrier };
      }
    }
  }
}
