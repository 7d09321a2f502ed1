// Finds `t = a; a = b; b = t;`, and longer rings such as `t = a; a = b; b = c; c = t;`. They only reorder their pointers.
import type { Assignment, Expression, Place, Statement } from '../../ir';
import { someExpression } from '../../ir/traverse';
import { assignmentIn, withoutCasts } from './freshness';

/** For each ring in the block: its stores, without the first, to `t`. */
export function swapsIn(block: readonly Statement[]): Assignment[][] {
  const moves = block.filter(({ kind }) => kind !== 'declare').map(moveIn);
  const rings: Assignment[][] = [];
  for (let first = 0; first < moves.length; first++) {
    const spare = moves[first]?.to;
    if (spare?.kind !== 'variable') continue;
    let last = first;
    // Each move fills the place that the one before has emptied.
    while (moves[last + 1] && !isSame(moves[last]!.from, spare) && isSame(moves[last + 1]!.to, moves[last]!.from))
      last++;
    const ring = moves.slice(first + 1, last + 1) as Move[];
    if (
      ring.length < 2 ||
      !isSame(moves[last]!.from, spare) ||
      !stayPut(
        ring.map(({ to }) => to),
        spare,
      )
    )
      continue;
    rings.push(ring.map(({ store }) => store));
    first = last;
  }
  return rings;
}

interface Move {
  store: Assignment;
  to: Place;
  from: Place;
}

function moveIn(statement: Statement): Move | undefined {
  const store = assignmentIn(statement);
  if (!store || store.operator || store.place.type.kind !== 'pointer') return undefined;
  const value = pointerIn(store.value);
  return value.kind === 'read' && value.place.type.kind === 'pointer'
    ? { store, to: store.place, from: value.place }
    : undefined;
}

/** Fortran's `a => b` takes an address in `b`'s target, which is the same object. */
function pointerIn(written: Expression): Expression {
  const value = withoutCasts(written);
  if (value.kind === 'sequence' && value.expressions.length === 1) return pointerIn(value.expressions[0]);
  const place = value.kind === 'address' ? value.place : undefined;
  const mayStore = ({ kind }: Expression): boolean => /^(?:assign|call|opaque)$/.test(kind);
  return place?.kind === 'pointee' && !someExpression(value, mayStore) ? place.pointer : value;
}

const textOf = (part: Place | Expression): string =>
  JSON.stringify(part, (key, value: unknown) =>
    key === 'span' ? undefined : typeof value === 'bigint' ? `${value}` : value,
  );

const isSame = (first: Place, second: Place): boolean => first.kind === second.kind && textOf(first) === textOf(second);

const nameOf = (place: Place): string | undefined =>
  place.kind === 'variable' ? place.variable.id : place.kind === 'field' ? `.${place.name}` : undefined;

/** Whether the ring's own stores leave its places where they are. `t = p; p = p->next; p->next = t;` is no swap. */
function stayPut(places: Place[], spare: Place): boolean {
  const written = [spare, ...places].map(nameOf);
  const pointers = places.map((place) => (place.kind === 'pointee' ? place.pointer : undefined));
  // A place with no name might be any pointer, but not the one that leads to it, nor a variable that leads to its like.
  const isPlain = (pointer: Expression | undefined): boolean =>
    pointer !== undefined &&
    ((pointer.kind === 'read' && pointer.place.kind === 'variable') || textOf(pointer) === textOf(pointers[0]!));
  if (pointers.some(Boolean) && !pointers.every(isPlain)) return false;
  const mayMove = (part: Expression): boolean => {
    if (part.kind !== 'read') return !/^(?:integer|address|unary|binary|convert)$/.test(part.kind);
    const { type } = part.place;
    if (type.kind !== 'pointer') return type.kind !== 'integer';
    // `*pp`, or a reference, may be any of the named places.
    const { place } = part;
    const isAlias =
      place.kind === 'pointee' && (place.index.kind === 'integer' || places.some(({ kind }) => kind === 'variable'));
    return written.includes(nameOf(place)) || (isAlias && places.some((each) => nameOf(each) !== undefined));
  };
  return !places.some((place) => someExpression({ kind: 'address', place }, mayMove));
}
