import type { Clauses } from '../../../../server/src/protocol/loops';
import { type Cell, Interpreter, type Jump, type Scope, type Value } from './interpreter';
import { format } from './print';
import type { Loop, Place, Program } from './tree';

/** The loop cannot run in parallel with these clauses. */
export class BrokenPromise extends Error {}
/** Two threads touch one cell, and one of them writes it. */
export class DataRace extends BrokenPromise {}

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
  /** How far each induction moves in an iteration. */
  steps: Record<string, number>;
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
    const [index] = outer[loop.index].block;
    index.value = this.integer(loop.first, outer);
    const team: Team = { outer, thread: HEADER, started: 0, copies: {}, steps: {}, partials: [], accesses: new Map() };
    this.team = team;
    let exit: Jump;
    while (this.integer(loop.test, outer)) {
      if (exit) throw new BrokenPromise(`an iteration leaves by "${exit}" while others remain`);
      exit = this.runThread(team);
      index.value = (team.copies[loop.index].block[0].value as number) + loop.step;
    }
    if (exit) index.value -= loop.step;
    this.join(team);
    return exit === 'break' ? undefined : exit;
  }

  /** Gives the jump by which the iteration left the loop, if it did. */
  private runThread(team: Team): Jump {
    const { loop, clauses } = this;
    const copy = (name: string, valueOf: (shared: Value | undefined) => Value | undefined) => {
      const { block, extents } = team.outer[name];
      team.copies[name] = { block: block.map((cell) => ({ ...cell, value: valueOf(cell.value) })), extents };
    };
    const valueOf = (name: string) => team.copies[name]?.block[0].value;
    const inductions = [...clauses.linear, loop.index];
    for (const name of [...clauses.private, ...clauses.lastprivate]) copy(name, () => undefined);
    for (const name of clauses.firstprivate) copy(name, (value) => value);
    for (const name of inductions) copy(name, (value) => (name === loop.index ? value : (valueOf(name) ?? value)));
    const starts = inductions.map(valueOf);
    team.thread = team.started++;
    // Elements are copied when they are touched, by `cellOf`.
    for (const { variable, operator } of clauses.reduction) {
      const [shared, ...others] = team.outer[variable]?.block ?? [];
      if (typeof shared?.value !== 'number' || others.length > 0) continue;
      copy(variable, () => REDUCTIONS[operator][0]);
      team.partials.push({ thread: team.thread, shared, own: team.copies[variable].block[0], operator });
    }
    const jump = this.runIteration(loop, Object.create(Object.setPrototypeOf({ ...team.copies }, team.outer)));
    team.thread = HEADER;
    if (jump && jump !== 'continue' && jump !== 'next') return jump;
    // A thread may take over from the one before only where it could have computed the same value alone.
    for (const [at, name] of inductions.entries()) {
      const step = (team.steps[name] ??= this.statedStep(name, team.outer) ?? distance(starts[at]!, valueOf(name)!));
      if (distance(starts[at]!, valueOf(name)!) !== step) throw new BrokenPromise(`${name} does not move by ${step}`);
    }
    return undefined;
  }

  /** Unless it has no text, or is loaded from memory. */
  private statedStep(name: string, outer: Scope) {
    const text = this.clauses.linearSteps[name];
    if (!text || name === this.loop.index || /[[(]|(^|\W)\*/.test(text)) return undefined;
    return Number(evaluateText(text, (operand) => outer[operand].block[0].value));
  }

  private join(team: Team) {
    team.thread = COMBINER;
    for (const { shared, own, operator } of team.partials) {
      this.write(shared, REDUCTIONS[operator][1](this.read(shared) as number, own.value as number));
    }
    this.team = undefined;
    const { index, form } = this.loop;
    const kept = [...this.clauses.lastprivate, ...this.clauses.linear];
    for (const name of kept.filter((name) => name !== index)) {
      team.copies[name]?.block.forEach(({ value }, at) => (team.outer[name].block[at].value = value));
    }
    // OpenMP leaves the index of a `for` undefined; a `while` has to be rewritten first, and may then keep it.
    if (form === 'for' && !kept.includes(index)) team.outer[index].block[0].value = undefined;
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

  protected override record(cell: Cell, isWrite: boolean) {
    if (!this.team) return;
    const { thread, accesses } = this.team;
    if (!accesses.has(cell)) accesses.set(cell, []);
    const rival = accesses.get(cell)!.find((other) => other.thread !== thread && (isWrite || other.isWrite));
    const nameOf = (thread: number) =>
      ({ [HEADER]: 'the header', [COMBINER]: 'a reduction' })[thread] ?? `thread ${thread}`;
    const Fault = rival?.thread === HEADER || thread === HEADER ? BrokenPromise : DataRace;
    if (rival) throw new Fault(`${nameOf(rival.thread)} races with ${nameOf(thread)}`);
    accesses.get(cell)!.push({ thread, isWrite });
  }
}

function distance(from: Value, to: Value) {
  if (typeof from === 'number') return (to as number) - from;
  return typeof to !== 'number' && to.block === from.block ? to.offset - from.offset : NaN;
}

/** The value of a step or a condition that the analysis printed, which is JavaScript as much as C. */
export function evaluateText(text: string, valueOf: (name: string) => unknown): unknown {
  return new Function(`return ${text.replace(/[a-z]\w*/gi, (name) => `(${valueOf(name)})`)}`)();
}
