// Where each loop, call and assignment of a program stands.
import type { Linker } from '../../analysis';
import { outlineOf } from '../../analysis/walk/outline';
import type { Call, Expression, Loop, Place, PlacedRoutine, Routine, Statement } from '../../ir';
import { subexpressions } from '../../ir/traverse';

/** A point in the program. */
export interface Context {
  routine: Routine;
  /** The innermost loop around it, and the point at which that loop stands. */
  loop?: { node: Loop; outside: Context };
}

/** A value that a variable is given. Without `value`, one that cannot be worked out. */
export interface Definition {
  value?: Expression;
  context: Context;
  /** As in `k += 2`. */
  isUpdate?: boolean;
}

export function loopsAround({ loop }: Context): { node: Loop; outside: Context }[] {
  return loop ? [...loopsAround(loop.outside), loop] : [];
}

/** Equal for places that are taken to hold the same values: the elements of an array, or one member of any object. */
export function keyOf(place: Place, routine: Routine): string | undefined {
  if (place.kind === 'field') return `.${place.name}`;
  if (place.kind === 'element') return keyOf(place.array, routine);
  if (place.kind === 'pointee')
    return place.pointer.kind === 'address' ? keyOf(place.pointer.place, routine) : undefined;
  const { storage, id } = place.variable;
  return storage === 'static' ? id : `${routine.id} ${id}`;
}

const MAX_NEIGHBOURS = 100;

/** A file's routines, with the nearest of their callers, which give sizes, and of their callees, which do work. */
export function withNeighbours(placed: PlacedRoutine[], linker?: Linker): Routine[] {
  const own = placed.map(({ routine }) => routine);
  const withLoops = placed.flatMap(({ routine, origin }) =>
    origin !== null && outlineOf(routine).hasLoops ? routine : [],
  );
  const reach = (next: (routine: Routine) => readonly Routine[]): Routine[] => {
    const found = new Set(withLoops);
    for (const routine of found)
      if (found.size < withLoops.length + MAX_NEIGHBOURS) next(routine).forEach((each) => found.add(each));
    return [...found];
  };
  if (!linker) return own;
  const callers = reach((routine) => linker.callersOf(routine).routines);
  const callees = reach((routine) =>
    [...outlineOf(routine).callees].flatMap((id) => {
      const callee = linker.definitionOf(id, routine);
      return callee && !('unclear' in callee) ? callee : [];
    }),
  );
  const ids = new Set(own.map(({ id }) => id));
  return [...own, ...[...callers, ...callees].filter(({ id }) => ids.size < ids.add(id).size)];
}

export class ProgramOutline {
  readonly routines = new Map<string, Routine>();
  /** For each loop, the point in its body. */
  readonly bodies = new Map<Loop, Context>();
  readonly calls = new Map<string, Context[]>();
  readonly definitions = new Map<string, Definition[]>();

  constructor(routines: readonly Routine[]) {
    for (const routine of routines) this.routines.set(routine.id, routine);
    for (const routine of routines) this.scan(routine.body, { routine });
    const isWhole = routines.some(({ name }) => name.toLowerCase() === 'main');
    for (const routine of routines) {
      if (routine.allCallsInView || (isWhole && this.calls.has(routine.id))) continue;
      for (const { id } of routine.parameters) this.define(`${routine.id} ${id}`, { context: { routine } });
    }
  }

  private scan(statements: readonly Statement[], context: Context): void {
    for (const statement of statements) {
      if (statement.kind === 'evaluate') this.scanExpression(statement.expression, context);
      else if (statement.kind === 'return' && statement.value) this.scanExpression(statement.value, context);
      else if (statement.kind === 'region') this.scan(statement.body, context);
      else if (statement.kind === 'loop') this.scanLoop(statement, context);
      else if (statement.kind === 'if') {
        this.scanExpression(statement.condition, context);
        this.scan(statement.then, context);
        this.scan(statement.otherwise, context);
      }
    }
  }

  private scanLoop(node: Loop, outside: Context): void {
    const { routine } = outside;
    const inside = { routine, loop: { node, outside } };
    const { header } = node;
    this.bodies.set(node, inside);
    if (header.kind === 'range') this.define(`${routine.id} ${header.index.id}`, { context: inside });
    else {
      this.scan(header.initial, outside);
      for (const part of [header.condition ?? [], header.update].flat()) this.scanExpression(part, inside);
    }
    this.scan(node.body, inside);
  }

  private scanExpression(expression: Expression, context: Context): void {
    if (expression.kind === 'assign') {
      const { place, value, operator } = expression;
      this.define(keyOf(place, context.routine), operator ? { context, isUpdate: true } : { value, context });
    }
    if (expression.kind === 'call') this.scanCall(expression, context);
    for (const part of subexpressions(expression)) this.scanExpression(part, context);
  }

  private scanCall(call: Call, context: Context): void {
    const callee = this.routines.get(call.callee);
    append(this.calls, call.callee, context);
    for (const [at, argument] of call.arguments.entries()) {
      const parameter = callee?.parameters[at];
      const isReference = argument.kind === 'address' && parameter?.storage === 'reference';
      const value: Expression = isReference ? { kind: 'read', place: argument.place } : argument;
      if (parameter) this.define(`${callee.id} ${parameter.id}`, { value, context });
      if (argument.kind === 'address' && !isReference) this.define(keyOf(argument.place, context.routine), { context });
    }
  }

  private define(key: string | undefined, definition: Definition): void {
    if (key !== undefined) append(this.definitions, key, definition);
  }
}

function append<T>(lists: Map<string, T[]>, key: string, item: T): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
