import {
  type Expression,
  GLOBALS,
  type Loop,
  nameOf,
  type Place,
  type Program,
  type Statement,
  WORK_LENGTH,
} from './tree';

/** Thrown on undefined behaviour, or a run that does not end: the input is not a valid one. */
export class InvalidRun extends Error {}

export interface Pointer {
  block: Cell[];
  offset: number;
}
export type Value = number | Pointer;

export interface Cell {
  /** `undefined` is indeterminate. */
  value: Value | undefined;
  isByte?: boolean;
}

export interface Variable {
  block: Cell[];
  extents: number[];
}
export type Scope = Record<string, Variable>;

export interface Input {
  n: number;
  m: number;
  g: number;
  /** The contents of every array follow from it. */
  seed: number;
  /** Where `p` and `q` point: into buffers of their own, or elsewhere. */
  p: [name: 'own' | 'a', offset: number];
  q: [name: 'own' | 'p' | 'b', offset: number];
  hasDistinctIndices: boolean;
}

export type Jump = Extract<Statement, { kind: 'jump' }>['to'] | undefined;

export const BUFFER_LENGTH = 300;
const MAX_STEPS = 1000;
const INDETERMINATE = 0x5eed;

const OPERATORS: Record<string, (x: number, y: number) => number | boolean> = {
  '+': (x, y) => x + y,
  '-': (x, y) => x - y,
  '*': (x, y) => x * y,
  '/': (x, y) => Math.trunc(x / y),
  '%': (x, y) => x % y,
  '&': (x, y) => x & y,
  '|': (x, y) => x | y,
  '^': (x, y) => x ^ y,
  '>>': (x, y) => x >> y,
  '<<': (x, y) => (x < 0 ? NaN : x * 2 ** y),
  '<': (x, y) => x < y,
  '>': (x, y) => x > y,
  '<=': (x, y) => x <= y,
  '>=': (x, y) => x >= y,
  '==': (x, y) => x === y,
  '!=': (x, y) => x !== y,
};

export function operate(left: Value, operator: string, right: number): Value {
  if (typeof left !== 'number') return { block: left.block, offset: operate(left.offset, operator, right) as number };
  const result = Number(OPERATORS[operator](left, right));
  if (result !== (result | 0)) throw new InvalidRun('overflow');
  return result | 0;
}

export const scalar = (value: Value | undefined, isByte = false): Variable => ({
  block: [{ value, isByte }],
  extents: [],
});

/** Every run refills the same cells, as making them anew would take most of its time. */
const arrays: Cell[][] = [];

/** Small values of both signs; the compiler test fills its arrays by the same rule. */
function filledArray(id: number, length: number, inputSeed: number): Cell[] {
  const cells = (arrays[id] ??= Array.from({ length }, () => ({ value: 0 })));
  const seed = inputSeed + id;
  for (let at = 0; at < length; at++) cells[at].value = (((at + seed) * (at + 3 * seed + 1) + (at >> 1)) % 7) - 1;
  return cells;
}

/** Runs a program as C would. Subclasses watch its accesses, or run a loop differently. */
export class Interpreter {
  /** The statement of the kernel that is running. */
  protected statement: Statement | undefined;
  protected callDepth = 0;
  private steps = 0;
  private readonly globals: Scope = {};
  private readonly stream: Cell = { value: 0 };

  constructor(private readonly program: Program) {}

  /** A hash of all that the caller can see afterwards: the result, the output, and each array. */
  run({ n, m, g, seed, p, q, hasDistinctIndices }: Input): number {
    for (const [at, [name, extents]] of Object.entries(GLOBALS).entries()) {
      const length = extents.reduce((product, extent) => product * extent, 1);
      this.globals[name] = name === 'g' ? scalar(g) : { block: filledArray(at, length, seed), extents };
    }
    const buffers = [5, 6, 7].map((at) => filledArray(at, BUFFER_LENGTH, seed));
    const pBlock = p[0] === 'own' ? buffers[0] : this.globals.a.block;
    const qBlock = { own: buffers[1], p: pBlock, b: this.globals.b.block }[q[0]];
    const indices = Array.from({ length: 41 }, (_, at) => ({ value: (at * 7 + seed) % (hasDistinctIndices ? 41 : 2) }));
    const pointers = [
      { block: pBlock, offset: p[1] },
      { block: qBlock, offset: q[1] },
      { block: buffers[2], offset: 20 },
      { block: indices, offset: 8 },
    ];
    const result = this.call(this.program.entry ? 'entry' : 'kernel', [n, m, ...pointers]);
    const visible = [...Object.values(this.globals).map(({ block }) => block), ...buffers];
    const mix = (hash: number, { value }: Cell) => (Math.imul(hash, 31) + ((value as number) ?? INDETERMINATE)) | 0;
    return [[this.stream], ...visible].reduce((hash, block) => block.reduce(mix, hash), result as number);
  }

  /** Told of each access before it is made. */
  protected record?(cell: Cell, isWrite: boolean): void;

  protected read(cell: Cell): Value {
    this.record?.(cell, false);
    if (cell.value === undefined) throw new InvalidRun('an indeterminate value is read');
    return cell.value;
  }

  protected write(cell: Cell, value: Value): Value {
    this.record?.(cell, true);
    return (cell.value = cell.isByte ? (value as number) & 255 : value);
  }

  protected cellOf(place: Place, scope: Scope): Cell {
    const { block, offset } = this.locate(place, scope);
    if (!block[offset]) throw new InvalidRun('out of bounds');
    return block[offset];
  }

  private locate({ name, subscripts }: Place, scope: Scope): Pointer {
    const { block, extents } = scope[name];
    const positions = subscripts.map((subscript) => this.integer(subscript, scope));
    if (positions.length > extents.length) return operate(this.read(block[0]), '+', positions[0]) as Pointer;
    if (positions.some((position, at) => position < 0 || position >= extents[at]))
      throw new InvalidRun('out of bounds');
    return { block, offset: positions.reduce((offset, position, at) => offset * extents[at] + position, 0) };
  }

  protected integer(expression: Expression, scope: Scope) {
    return this.evaluate(expression, scope) as number;
  }

  private evaluate(node: Expression, scope: Scope): Value {
    switch (node.kind) {
      case 'number':
        return node.value;
      case 'place':
        return this.read(this.cellOf(node, scope));
      case 'address':
        return this.locate(node.place, scope);
      case 'binary': {
        const left = this.integer(node.left, scope);
        if (node.operator === '&&') return Number(left !== 0 && this.integer(node.right, scope) !== 0);
        if (node.operator === '||') return Number(left !== 0 || this.integer(node.right, scope) !== 0);
        return operate(left, node.operator, this.integer(node.right, scope));
      }
      case 'choice':
        return this.evaluate(this.integer(node.test, scope) ? node.yes : node.no, scope);
      case 'narrow':
        return new (node.type === 'signed char' ? Int8Array : Uint8Array)([this.integer(node.value, scope)])[0];
      case 'call':
        return this.call(
          node.name,
          node.values.map((value) => this.evaluate(value, scope)),
        );
      case 'assign': {
        const value = this.evaluate(node.value, scope);
        const cell = this.cellOf(node.target, scope);
        return this.write(cell, node.operator ? operate(this.read(cell), node.operator, value as number) : value);
      }
      case 'bump': {
        const cell = this.cellOf(node.target, scope);
        const before = this.read(cell);
        this.write(cell, operate(before, '+', node.by));
        return before;
      }
    }
  }

  private call(name: string, values: Value[]): Value {
    if (name === 'putchar')
      return this.write(this.stream, ((this.read(this.stream) as number) * 31 + (values[0] as number)) & 0xffff);
    const { parameters, body, result } = this.program[name as keyof Program]!;
    const scope: Scope = Object.create(this.globals);
    scope.w = { block: Array.from({ length: WORK_LENGTH }, () => ({ value: 0 })), extents: [WORK_LENGTH] };
    parameters.forEach((declaration, at) => (scope[nameOf(declaration)] = scalar(values[at])));
    const depth = name === 'lookup' || name === 'update' ? 1 : 0;
    this.callDepth += depth;
    const value = this.runAll(body, scope) === 'return' ? 0 : this.evaluate(result, scope);
    this.callDepth -= depth;
    return value;
  }

  private runAll(statements: Statement[], scope: Scope): Jump {
    for (const statement of statements) {
      const jump = this.execute(statement, scope);
      if (jump) return jump;
    }
    return undefined;
  }

  private execute(node: Statement, scope: Scope): Jump {
    if (++this.steps > MAX_STEPS) throw new InvalidRun('too long');
    if (this.callDepth === 0) this.statement = node;
    switch (node.kind) {
      case 'evaluate':
        return void this.evaluate(node.expression, scope);
      case 'declare':
        scope[node.name] = scalar(undefined, node.type === 'unsigned char');
        return void this.write(scope[node.name].block[0], this.evaluate(node.value, scope));
      case 'if':
        return this.runAll(this.integer(node.test, scope) ? node.body : node.otherwise, scope);
      case 'switch': {
        const value = this.integer(node.value, scope);
        for (const { body, fallsThrough } of node.cases.slice(node.cases[value] ? value : -1)) {
          this.runAll(body, scope);
          if (!fallsThrough) break;
        }
        return undefined;
      }
      case 'jump':
        return node.to;
      case 'loop':
        return this.runLoop(
          node,
          node.form === 'for-declaring'
            ? Object.create(scope, { [node.index]: { value: scalar(undefined), writable: true } })
            : scope,
        );
    }
  }

  protected runLoop(loop: Loop, scope: Scope): Jump {
    const [index] = scope[loop.index].block;
    this.write(index, this.integer(loop.first, scope));
    while (this.integer(loop.test, scope)) {
      const jump = this.runIteration(loop, Object.create(scope));
      if (jump && jump !== 'continue' && jump !== 'next') return jump === 'break' ? undefined : jump;
      this.statement = loop;
      this.write(index, operate(this.read(index), '+', loop.step));
    }
    return undefined;
  }

  protected runIteration(loop: Loop, scope: Scope): Jump {
    const jump = this.runAll(loop.body, scope);
    // A pointer to a variable of the body now dangles.
    for (const first of loop.body) if (first.kind === 'declare') scope[first.name].block.length = 0;
    return jump;
  }
}

/** `undefined` if the run is not a valid one. */
export function ifValid<T>(run: () => T): T | undefined {
  try {
    return run();
  } catch (error) {
    if (error instanceof InvalidRun) return undefined;
    throw error;
  }
}
