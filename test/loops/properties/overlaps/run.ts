import type { Random } from '../../../../server/src/mutex/random';
import type { Loop, Place, Statement, Term } from './generate';

type Cell = { name: string; value: number | Pointer };
type Pointer = { cells: Cell[]; at: number };

class Undefined extends Error {}

/** Runs a program from one random start. Gives the cells on which each loop's iterations collide, if the run is valid C. */
export function collisionsOf(program: Statement[], random: Random) {
  const pick = <T>(choices: T[]) => choices[random.below(choices.length)];
  const object = (name: string, length = 1): Pointer => ({
    cells: Array.from({ length }, () => ({ name, value: random.below(3) })),
    at: 0,
  });
  const [a, b, other] = ['a', 'b', 'other'].map((name) => object(name, 32));
  const named = new Map(['g', 'h', 'n', 'x', 'y', 's->by'].map((name) => [name, object(name)]));
  const targets = [a, b, { ...b, at: 1 }, other, ...['g', 'h', 's->by'].map((name) => named.get(name)!)];
  for (const name of ['p', 'q', 'row', 's->row', 'spare'])
    named.set(name, { cells: [{ name, value: pick(targets) }], at: 0 });
  named.set('*rows', named.get(pick(['row', 's->row', 'spare']))!);

  const indices = new Map<Term, number>();
  const running: { loop: Loop; read: Map<Cell, number>; written: Map<Cell, number> }[] = [];
  const collisions = new Map<Loop, Set<string>>();

  function touch(cell: Cell, isWrite: boolean) {
    for (const { loop, read, written } of running) {
      const now = indices.get(loop.index)!;
      if ((written.get(cell) ?? now) < now || (isWrite && (read.get(cell) ?? now) < now))
        collisions.set(loop, (collisions.get(loop) ?? new Set<string>()).add(cell.name));
      const first = isWrite ? written : read;
      if (!first.has(cell)) first.set(cell, now);
    }
    return cell;
  }

  const pointerOf = (name: string) => ({ a, b })[name] ?? (touch(cellOf(name), false).value as Pointer);
  const valueOf = (term: Place | number): number =>
    typeof term === 'number' ? term : (indices.get(term as Term) ?? (touch(cellOf(term), false).value as number));

  function cellOf(place: Place): Cell {
    if (typeof place === 'string')
      return named.get(place)?.cells[0] ?? cellOf({ pointer: place.slice(1), subscript: [] });
    const { cells, at } = pointerOf(place.pointer);
    const cell = cells[place.subscript.reduce<number>((sum, term) => sum + valueOf(term), at)];
    if (!cell) throw new Undefined();
    return cell;
  }

  function execute(statement: Statement) {
    if (statement.kind === 'aim') touch(cellOf(statement.pointer), true).value = pointerOf(statement.at);
    if (statement.kind === 'assign')
      touch(cellOf(statement.place), true).value = valueOf(statement.value) + statement.plus;
    if (statement.kind === 'if' && valueOf(statement.scalar) === statement.equals) statement.body.forEach(execute);
    if (statement.kind !== 'for') return;
    running.push({ loop: statement, read: new Map(), written: new Map() });
    for (let at = 0; indices.set(statement.index, at) && at < valueOf(statement.bound); at++) {
      if (at > 8) throw new Undefined();
      statement.body.forEach(execute);
    }
    running.pop();
  }

  try {
    program.forEach(execute);
    return collisions;
  } catch (error) {
    if (!(error instanceof Undefined)) throw error;
  }
}
