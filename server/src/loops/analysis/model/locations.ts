import { ELEMENTS, type Expression, type Routine, type Semantics, type Variable } from '../../ir';
import type { Formula } from '../../math/formula';
import { Polynomial } from '../../math/polynomial';

/** An object: a variable, an allocation, or whatever an untraced pointer points at. */
export interface Base {
  id: number;
  kind: 'variable' | 'allocation' | 'target';
  name: string;
  variable?: Variable;
  /** See `Declaration`. */
  scopeEnd?: number;
  /** The routine that the walk was in when it was made. */
  owner: Routine;
  /** For an allocation in the walked routine's own text: the expression. */
  madeBy?: Expression;
  /** For an allocation: the first place that was given a pointer to its start. */
  heldIn?: Location;
  /** In the loops down to this depth, each iteration has its own (for a target: may have another). */
  depth: number;
  /** The clock when it was made; 0 if it is older than the routine's first statement. */
  madeAt: number;
  /** The clock when a pointer to it was first lost from sight. */
  escapedAt: number;
  /** For a target: the symbol that points at it. */
  pointer?: Polynomial;
  /** For a target: the position of the parameter that pointed at it on entry. */
  parameter?: number;
  /** For a target: where the pointer that was cast to give it may point. */
  castOf?: readonly Location[];
  /** The object of the first of those. */
  castFrom?: Base;
  /** A pointer to it, or to one of its rows, has been stored in it or in one of them. */
  holdsItself?: boolean;
  /** The pointers stored in it are to new objects of their own. */
  hasFreshRows?: boolean;
  /** By how many pointers lie between: the clock when a pointer there was first copied in or lost from sight. */
  rowsSharedAt?: number[];
  /** It stands for hidden state, such as the output stream. */
  effect?: { threadSafe: boolean; atomic?: boolean };
  /** See `shapeOf`. */
  shape?: Shape;
}

export interface IndexStep {
  kind: 'index';
  /** From 0. */
  index: Polynomial;
  lower: Polynomial;
  extent?: Polynomial;
  checked?: boolean;
  /** The index may validly run on into the next row. */
  loose?: boolean;
  movable?: boolean;
  /** For packed elements: which word holds this one. */
  word?: Polynomial;
  /** As written, where a negative index counts from the end. */
  signed?: Polynomial;
}

export type Step =
  | IndexStep
  | { kind: 'field'; name: string; union?: boolean }
  /** Through the pointer stored here. `version` changes when it may have been overwritten, last at loop `depth`. */
  | { kind: 'follow'; name: string; version: string; depth: number };

export interface Location {
  base: Base;
  path: readonly Step[];
  /** Reached through this `restrict` pointer. */
  restrict?: Base;
  /** The clock when the loop's own routine named the variable; absent if a callee named it, unless it is thread-private. */
  namedAt?: number;
  /** The language keeps its use from racing. With `this use`, only against other uses that are marked. */
  synchronised?: boolean | 'this use';
  /** When a write here stores nothing, in words. */
  unwrittenIf?: string;
  /** The subscripts select an element of a section, and which one is not known. */
  approximate?: boolean;
}

/** A location that is meant only `when` a condition holds. */
export interface Alternative {
  when: Formula;
  location: Location;
}

/** A pointer with known targets. Any other pointer is a bare symbol. */
export type Pointer = readonly Alternative[];
export type Value = Polynomial | Pointer;

export const FIRST_ELEMENT = withIndex(
  { kind: 'index', index: Polynomial.ZERO, lower: Polynomial.ZERO },
  Polynomial.ZERO,
);

export const isPointer = (value: Value): value is Pointer => !(value instanceof Polynomial);

/** The objects whose movable elements the value points into. */
export const ownersOf = (value: Value): Base[] =>
  isPointer(value)
    ? value.flatMap(({ location: { base, path } }) =>
        path.some((step) => step.kind === 'index' && step.movable) ? [base] : [],
      )
    : [];

export function extend(location: Location, steps: readonly Step[]): Location {
  return withPath(location, location.path.length === 0 ? steps : location.path.concat(steps));
}

const NO_STEPS: readonly Step[] = [];

// Locations, steps and accesses are made only by these functions. A literal or a spread would give each a layout of its
// own, and code that meets many layouts runs at half the speed.
export const locationIn = (base: Base, path = NO_STEPS): Location => ({
  base,
  path,
  restrict: undefined,
  namedAt: undefined,
  synchronised: undefined,
  unwrittenIf: undefined,
  approximate: undefined,
});

export function withPath(location: Location, path: readonly Step[]): Location {
  const { base, restrict, namedAt, synchronised, unwrittenIf, approximate } = location;
  return { base, path, restrict, namedAt, synchronised, unwrittenIf, approximate };
}

/** The first steps of the path; with a negative `length`, all but the last ones. */
export const prefixOf = (location: Location, length: number): Location =>
  withPath(location, location.path.slice(0, length));

export const marked = (location: Location, changes: Partial<Location>): Location =>
  Object.assign(withPath(location, location.path), changes);

export const changedStep = (step: IndexStep, changes: Partial<IndexStep>): IndexStep =>
  Object.assign(withIndex(step, step.index), changes);

/** Whether it is a whole scalar variable, whose value the walk tracks. */
export function isRegister({ base, path }: Location): boolean {
  return path.length === 0 && base.variable !== undefined && base.variable.type.kind !== 'aggregate';
}

/** Whether it is the first element of its base. */
export function isAtStart({ path }: Location): boolean {
  return path.length === 1 && path[0].kind === 'index' && path[0].index.isZero;
}

export function indicesOf({ path }: Location): Polynomial[] {
  const indices: Polynomial[] = [];
  for (let at = 0; at < path.length; at++) {
    const step = path[at];
    if (step.kind === 'index') indices.push(step.index);
  }
  return indices;
}

export function withIndex(
  { kind, lower, extent, checked, loose, movable, word, signed }: IndexStep,
  index: Polynomial,
): IndexStep {
  return { kind, index, lower, extent, checked, loose, movable, word, signed };
}

/** The location with other subscripts. One for a packed element must stand for any word. */
export function withIndices(location: Location, indices: readonly Polynomial[]): Location {
  let at = 0;
  const path = location.path.map((step) => {
    if (step.kind !== 'index') return step;
    const index = indices[at++];
    return index === step.index ? step : changedStep(step, { index, signed: undefined, word: step.word && index });
  });
  return withPath(location, path);
}

export function mapSteps(path: readonly Step[], change: (value: Polynomial) => Polynomial): Step[] {
  return path.map((step) => {
    if (step.kind !== 'index') return step;
    const mapped = withIndex(step, step.index);
    mapped.extent &&= change(mapped.extent);
    mapped.word &&= change(mapped.word);
    mapped.signed &&= change(mapped.signed);
    mapped.index = change(step.index);
    mapped.lower = change(step.lower);
    return mapped;
  });
}

/** All that a callee can reach from a pointer: the scalar, or the whole of the array that it points into. */
export function reachOf(location: Location): Location {
  if (isRegister(location)) return location;
  const start = objectLength(location);
  const firstIndex = location.path.findLastIndex((step, at) => at < start || step.kind !== 'index') + 1;
  const approximate = location.approximate || firstIndex < location.path.length;
  const reach = prefixOf(location, firstIndex);
  reach.approximate = approximate;
  return reach;
}

export const isMember = (step: Step): step is Step & { kind: 'field' } =>
  step.kind === 'field' && step.name !== ELEMENTS;

/** The location as a callee's access to it is named in messages: `s->atoms->f`. */
export function pathName({ base, path }: Location, { subscripts, noInteriorPointers }: Semantics): string {
  let name = base.name;
  let isOneOfMany = false;
  for (const [at, step] of path.entries()) {
    if (step.kind === 'index') isOneOfMany ||= isElement(step);
    if (!isMember(step)) continue;
    const before = path[at - 1];
    const isPointed =
      before?.kind === 'index' &&
      !isElement(before) &&
      (at === 1 ? base.kind !== 'variable' : path[at - 2].kind === 'follow');
    const joint = (isOneOfMany ? '[]' : '') + (isPointed && !noInteriorPointers ? '->' : '.');
    name += `${subscripts === 'parentheses' ? '%' : joint}${step.name}`;
    isOneOfMany = false;
  }
  return name;
}

/** As against the `p[0]` that `p->x` stands for. */
const isElement = ({ index, checked, extent }: IndexStep): boolean => !index.isZero || !!checked || !!extent;

/** What locations have in common that differ only in their indices. There is one of each, so its keys are built once. */
export class Shape {
  /** Keys that go on from this one's, by what they add. */
  private longer?: Map<string, Shape> = undefined;
  private indexed?: Shape = undefined;

  constructor(readonly key: string) {}

  after(step: Step): Shape {
    if (step.kind === 'index') return (this.indexed ??= new Shape(`${this.key}[]`));
    return step.kind === 'field' ? this.with('.').with(step.name) : this.with('^');
  }

  with(suffix: string): Shape {
    let shape = (this.longer ??= new Map<string, Shape>()).get(suffix);
    if (!shape) this.longer.set(suffix, (shape = new Shape(this.key + suffix)));
    return shape;
  }
}

export function shapeOf({ base, path }: Location, length = path.length): Shape {
  let shape = (base.shape ??= new Shape(`${base.id}`));
  for (let at = 0; at < length; at++) shape = shape.after(path[at]);
  return shape;
}

/** Equal for locations that differ only in their indices. */
export const shapeKey = (location: Location, length?: number): string => shapeOf(location, length).key;

/** Equal for all locations in objects that are named in the same way. */
export const objectKey = (location: Location): string => shapeKey(location, objectLength(location));

export function locationKey(location: Location): string {
  const { path } = location;
  let { key } = shapeOf(location);
  for (let at = 0; at < path.length; at++) {
    const step = path[at];
    if (step.kind !== 'field') key += `,${step.kind === 'index' ? step.index.key : step.version}`;
  }
  return key;
}

/** As equal keys would show. */
export function isSameLocation(first: Location, second: Location): boolean {
  if (first.base !== second.base || first.path.length !== second.path.length) return false;
  for (let at = first.path.length - 1; at >= 0; at--) {
    const step = first.path[at];
    const other = second.path[at];
    const isSame =
      step.kind === 'index'
        ? other.kind === 'index' && step.index.equals(other.index)
        : step.kind === 'field'
          ? other.kind === 'field' && step.name === other.name
          : other.kind === 'follow' && step.version === other.version;
    if (!isSame) return false;
  }
  return true;
}

/** Whether the location is the whole, or is reached by going on from it. */
export function startsWith(location: Location, whole: Location): boolean {
  const { length } = whole.path;
  return location.path.length >= length && shapeOf(location, length) === shapeOf(whole);
}

/** How many steps lead to the object that holds the location; the rest lie within it. */
export function objectLength({ path }: Location): number {
  let length = path.length;
  while (length > 0 && path[length - 1].kind !== 'follow') length--;
  return length;
}

export function objectName(location: Location): string {
  const step = location.path[objectLength(location) - 1];
  return step?.kind === 'follow' ? step.name : location.base.name;
}

export function followCount({ path }: Location): number {
  let count = 0;
  for (let at = 0; at < path.length; at++) if (path[at].kind === 'follow') count++;
  return count;
}

/** The element as the language writes it, given the value of each subscript. `p->x` shows none for `p`. */
export function elementText(semantics: Semantics, name: string, { path }: Location, values: bigint[]): string {
  const following = path.flatMap((step, at) => (step.kind === 'index' ? [{ step, at }] : []));
  const isArrow = (value: bigint, { step, at }: (typeof following)[number]): boolean =>
    step.index.isConstant &&
    value <= 0n &&
    !step.extent &&
    !step.checked &&
    step.lower.isZero &&
    path[at + 1]?.kind === 'field';
  const shown = values.flatMap((value, at) => (isArrow(value, following[at]) ? [] : { value, ...following[at] }));
  if (shown.length === 0) return name;
  if (semantics.subscripts !== 'brackets')
    return `${name}(${shown
      .map(({ value }) => value)
      .reverse()
      .join(', ')})`;
  // In `cells[].v`, the subscripts that come before the member have their place.
  const filled = name.replaceAll('[]', () => {
    const member = path.findIndex((step, at) => at > shown[0]?.at && isMember(step));
    const count = shown.filter(({ at }) => at < member).length;
    return count > 0 ? inBrackets(shown.splice(0, count)) : '[]';
  });
  return filled + inBrackets(shown);
}

const inBrackets = (subscripts: { value: bigint }[]): string => subscripts.map(({ value }) => `[${value}]`).join('');
