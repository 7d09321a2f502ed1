// A stencil reads its indices and its rows' pointers dozens of times, and has few different subscripts.
import type { Expression, Place, Subscript, Variable } from '../../ir';
import { someExpression } from '../../ir/traverse';
import { isExposed } from '../alias';
import type { Guard } from '../model/guards';
import {
  type Alternative,
  type IndexStep,
  isRegister,
  isSameLocation,
  type Location,
  type Value,
} from '../model/locations';
import { isIndirect } from './memory';
import { onlyLocation, read, resolve, type Resolved } from './places';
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
  /** One of the integers is within reach of pointers. */
  private hasExposed = false;

  constructor(walk: Walk) {
    this.guard = walk.state.guard;
    this.recording = walk.recording;
  }

  /** A store that may change an integer makes the next read of it matter, as that is what shows the overlap. */
  endStatement({ targets }: Resolved): void {
    if (this.others.length > 0) this.others = [];
    const mayChangeInteger = ({ location }: Alternative): boolean =>
      isIndirect(location) ? this.hasExposed : location.base.variable?.type.kind === 'integer';
    if (!targets.some(mayChangeInteger)) return;
    this.integers.clear();
    this.steps.clear();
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
    if (place.kind === 'variable' && this.admits(walk, place)) this.integers.set(place.variable, value);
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
      part.kind === 'read' && (part.place.kind !== 'variable' || !this.admits(walk, part.place));
    if ([index, lower, extent].some((part) => part && someExpression(part, mayChange))) return;
    const variable = variableIn(index);
    if (!this.steps.get(variable)?.push({ subscript, step })) this.steps.set(variable, [{ subscript, step }]);
  }

  private admits(walk: Walk, { type, variable, namedWith }: Place & { kind: 'variable' }): boolean {
    const location = walk.locate(variable);
    if (namedWith || type.kind !== 'integer' || location.base.variable?.type.kind !== 'integer') return false;
    this.hasExposed ||= isExposed(location.base);
    return isRegister(location);
  }
}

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
