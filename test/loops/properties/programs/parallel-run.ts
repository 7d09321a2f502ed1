import type { Clauses } from '../../../../server/src/protocol/loops';
import { type Cell, Interpreter, type Jump, operate, type Scope, type Value } from './interpreter';
import { format } from './print';
import type { Loop, Place, Program } from './tree';

/** The loop cannot run in parallel with these clauses. */
export class BrokenPromise extends Error {}

const REDUCTIONS: Record<string, [identity: number, combine: (x: number, y: number) => number]> = {
  '+': [0, (x, y) => (x + y) | 0],
  '-': [0, (x, y) => (x + y) | 0],
  '*': [1, Math.imul],
  '&': [-1, (x, y) => x & y],
  '|': [0, (x, y) => x | y],
  '^': [0, (x, y) => x ^ y],
  '&&': [1, (x, y) => Number(x !== 0 && y !== 0)],
  '||': [0, (x, y) => Number(x !== 0 || y !== 0)],
  min: [2 ** 31 - 1, Math.min],
  max: [-(2 ** 31), Math.max],
};

/** The owner of the accesses that the loop's test makes, and of those that combine reductions. */
const [HEADER, COMBINER] = [-1, -2];

interface Team {
  outer: Scope;
  thread: number;
  started: number;
  /** The latest thread's copies of the variables in clauses. */
  copies: Scope;
  partials: { thread: number; shared: Cell; own: Cell; operator: string }[];
  accesses: Map<Cell, { thread: number; isWrite: boolean }[]>;
}

/**
 * Runs one loop as OpenMP would with a thread for each iteration, and fails if two threads race.
 * Without a race the order of the threads cannot matter, so they run one after another.
 */
export class ParallelRun extends Interpreter {
  private team: Team | undefined;

  constructor(
    program: Program,
    private readonly loop: Loop,
    private readonly clauses: Clauses,
  ) {
    super(program);
  }

  protected override runLoop(loop: Loop, outer: Scope): Jump {
    if (loop !== this.loop) return super.runLoop(loop, outer);
    const { lastprivate, linear } = this.clauses;
    const [index] = outer[loop.index].block;
    const values: number[] = [];
    for (index.value = this.integer(loop.first, outer); this.integer(loop.test, outer); index.value += loop.step) {
      if (values.push(index.value) > 5000) throw new BrokenPromise('its header does not count its iterations');
    }
    const team: Team = (this.team = {
      outer,
      thread: HEADER,
      started: 0,
      copies: {},
      partials: [],
      accesses: new Map(),
    });
    this.integer(loop.test, outer);
    for (const value of values) this.runThread(team, value);
    team.thread = COMBINER;
    for (const { shared, own, operator } of team.partials) {
      this.write(shared, REDUCTIONS[operator][1](this.read(shared) as number, own.value as number));
    }
    this.team = undefined;
    for (const [name, { block }] of Object.entries(team.copies)) {
      const isKept = lastprivate.includes(name) || linear.includes(name);
      if (isKept && name !== loop.index) block.forEach(({ value }, at) => (outer[name].block[at].value = value));
    }
    // OpenMP leaves the index of a `for` undefined; a `while` has to be rewritten first, and may then keep it.
    if (loop.form === 'for' && ![...lastprivate, ...linear].includes(loop.index)) index.value = undefined;
    return undefined;
  }

  private runThread(team: Team, indexValue: number) {
    const { loop, clauses } = this;
    const copy = (name: string, valueOf: (shared: Value | undefined) => Value | undefined) => {
      const { block, extents } = team.outer[name];
      team.copies[name] = { block: block.map((cell) => ({ ...cell, value: valueOf(cell.value) })), extents };
    };
    team.thread = team.started++;
    for (const name of [...clauses.private, ...clauses.lastprivate]) copy(name, () => undefined);
    for (const name of clauses.firstprivate) copy(name, (value) => value);
    for (const name of clauses.linear) {
      const step = evaluateText(clauses.linearSteps[name], (name) => team.outer[name].block[0].value);
      copy(name, (value) => operate(value!, '+', team.thread * Number(step)));
    }
    copy(loop.index, () => indexValue);
    const jump = this.runIteration(loop, Object.create(Object.setPrototypeOf({ ...team.copies }, team.outer)));
    if (jump && jump !== 'continue' && jump !== 'next') throw new BrokenPromise(`an iteration leaves by "${jump}"`);
    if (team.copies[loop.index].block[0].value !== indexValue) throw new BrokenPromise('an iteration moves the index');
  }

  protected override cellOf(place: Place, scope: Scope): Cell {
    const shared = super.cellOf(place, scope);
    const { team } = this;
    if (!team || team.thread < 0 || this.callDepth > 0 || scope[place.name] !== team.outer[place.name]) return shared;
    const isData = place.subscripts.length > 0 || typeof shared.value === 'number';
    const reduction = this.clauses.reduction.find(
      ({ variable, element }) => isData && (element ? element === format(place) : variable === place.name),
    );
    if (!reduction) return shared;
    const partial = team.partials.findLast((one) => one.thread === team.thread && one.shared === shared);
    if (partial) return partial.own;
    const own = { ...shared, value: REDUCTIONS[reduction.operator][0] };
    team.partials.push({ thread: team.thread, shared, own, operator: reduction.operator });
    return own;
  }

  protected override read(cell: Cell): Value {
    this.record(cell, false);
    return super.read(cell);
  }

  protected override write(cell: Cell, value: Value): Value {
    this.record(cell, true);
    return super.write(cell, value);
  }

  private record(cell: Cell, isWrite: boolean) {
    if (!this.team) return;
    const { thread, accesses } = this.team;
    if (!accesses.has(cell)) accesses.set(cell, []);
    const rival = accesses.get(cell)!.find((other) => other.thread !== thread && (isWrite || other.isWrite));
    const nameOf = (thread: number) =>
      ({ [HEADER]: 'the header', [COMBINER]: 'a reduction' })[thread] ?? `thread ${thread}`;
    if (rival) throw new BrokenPromise(`${nameOf(rival.thread)} races with ${nameOf(thread)}`);
    accesses.get(cell)!.push({ thread, isWrite });
  }
}

/** The value of a step or a condition that the analysis printed, which is JavaScript as much as C. */
export function evaluateText(text: string, valueOf: (name: string) => unknown): unknown {
  return new Function(`return ${text.replace(/[a-z]\w*/gi, (name) => `(${valueOf(name)})`)}`)();
}
