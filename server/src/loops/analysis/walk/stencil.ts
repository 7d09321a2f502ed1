// A stencil reads its indices and its rows' pointers dozens of times, and has few different subscripts.
import type { Expression, Place, Subscript, Variable } from '../../ir';
import { someExpression } from '../../ir/traverse';
import type { Guard } from '../model/guards';
import { type IndexStep, isRegister, isSameLocation, type Location, type Value } from '../model/locations';
import { onlyLocation, read, resolve } from './places';
import type { Walk } from './walk';

/**
 * What a run of statements that only store reals has read so far. The first read of an integer stands for all, in the
 * whole run. That of anything else does within its statement.
 */
export class Stencil {
  private readonly integers = new Map<Variable, Value>();
  /** By their variable, if they have one. */
  private readonly steps = new Map<Variable | undefined, { subscript: Subscript; step: IndexStep }[]>();
  private others: { location: Location; value: Value }[] = [];
  private readonly guard: Guard;
  private readonly recording: boolean;
  private drops: number;

  constructor(walk: Walk) {
    this.guard = walk.state.guard;
    this.recording = walk.recording;
    this.drops = walk.drops;
  }

  beginStatement({ drops }: Walk): this {
    if (this.others.length > 0) this.others = [];
    if (drops === this.drops) return this;
    this.drops = drops;
    this.integers.clear();
    this.steps.clear();
    return this;
  }

  /** What is read silently, or only if a test lets it be, does not stand for a later read. */
  private standsForAll({ recording, state }: Walk): boolean {
    return recording === this.recording && state.guard === this.guard;
  }

  read(walk: Walk, place: Place): Value {
    const variable = place.kind === 'variable' && !place.namedWith ? place.variable : undefined;
    const known = variable && this.integers.get(variable);
    if (known) return known;
    const resolved = resolve(walk, place);
    const location = variable || place.type.kind === 'pointer' ? onlyLocation(resolved) : undefined;
    if (!location) return read(walk, resolved);
    const earlier = this.others.findLast(
      (other) => isSameLocation(other.location, location) && other.location.restrict === location.restrict,
    );
    if (earlier) return earlier.value;
    const value = read(walk, resolved);
    if (!this.standsForAll(walk)) return value;
    if (variable && place.type.kind === 'integer' && isRegister(location)) this.integers.set(variable, value);
    else this.others.push({ location, value });
    return value;
  }

  stepFor(subscript: Subscript): IndexStep | undefined {
    const known = this.steps.get(variableIn(subscript.index));
    for (let at = 0; known && at < known.length; at++)
      if (isAlike(known[at].subscript, subscript)) return known[at].step;
    return undefined;
  }

  noteStep(walk: Walk, subscript: Subscript, step: IndexStep): void {
    const { index, lower, extent } = subscript;
    if (index.kind === 'section' || hasRules(subscript) || !this.standsForAll(walk)) return;
    const mayChange = (part: Expression): boolean =>
      part.kind === 'read' && (part.place.kind !== 'variable' || !isIntegerRegister(walk, part.place));
    if ([index, lower, extent].some((part) => part && someExpression(part, mayChange))) return;
    const variable = variableIn(index);
    if (!this.steps.get(variable)?.push({ subscript, step })) this.steps.set(variable, [{ subscript, step }]);
  }
}

const isIntegerRegister = (walk: Walk, { type, variable }: Place & { kind: 'variable' }): boolean =>
  type.kind === 'integer' && isRegister(walk.locate(variable));

const hasRules = ({ checked, negativeFromEnd, movable, packed }: Subscript): boolean =>
  Boolean(checked || negativeFromEnd || movable || packed);

function variableIn(index: Subscript['index']): Variable | undefined {
  if (index.kind === 'binary') return variableIn(index.left);
  return index.kind === 'read' && index.place.kind === 'variable' ? index.place.variable : undefined;
}

const isAlike = (known: Subscript, other: Subscript): boolean =>
  isSameSum(known.index, other.index) &&
  isSameSum(known.extent, other.extent) &&
  isSameSum(known.lower, other.lower) &&
  !hasRules(other);

/** For integers that are made of variables, constants and operators. */
function isSameSum(one: Subscript['index'] | undefined, other: Subscript['index'] | undefined): boolean {
  if (one === other || !one || !other) return one === other;
  if (one.kind === 'integer') return other.kind === 'integer' && one.value === other.value;
  if (one.kind === 'binary')
    return (
      other.kind === 'binary' &&
      one.operator === other.operator &&
      one.type === other.type &&
      isSameSum(one.right, other.right) &&
      isSameSum(one.left, other.left)
    );
  if (one.kind !== 'read' || other.kind !== 'read') return false;
  const { place } = one;
  const { place: twin } = other;
  return (
    place.kind === 'variable' &&
    twin.kind === 'variable' &&
    place.variable === twin.variable &&
    place.type === twin.type &&
    place.namedWith === twin.namedWith
  );
}
