import { POINTER, UNBOUNDED_INT } from '../../ir';
import { and, type Formula, not, TRUE } from '../../math/formula';
import { floorDivide } from '../../math/integers';
import { Polynomial } from '../../math/polynomial';
import { ENDLESS } from '../model/endless';
import {
  changedStep,
  FIRST_ELEMENT,
  type IndexStep,
  indicesOf,
  isAtStart,
  isPointer,
  type Location,
  locationIn,
  locationKey,
  marked,
  type Pointer,
  shapeKey,
  type Value,
  withIndex,
  withPath,
} from '../model/locations';
import { UNNAMED } from '../model/stand-ins';
import { AT_ENTRY } from '../model/symbols';
import type { Walk } from './walk';

const MAX_ALTERNATIVES = 4;

/** Where a value points. A pointer that was loaded from memory points along the path that it was loaded by. */
export function targetsOf(walk: Walk, value: Value): Pointer {
  if (isPointer(value)) return value;
  const info = walk.symbols.infoOf(value);
  const from = info?.loadedFrom;
  if (from && from.location.path.length > 0) {
    const name = withoutSubscripts(info.name ?? from.location.base.name);
    const follow = { kind: 'follow', name, version: from.version, depth: from.depth } as const;
    return [{ when: TRUE, location: locationIn(from.location.base, [...from.location.path, follow, FIRST_ELEMENT]) }];
  }
  let base = walk.targets.get(value.key);
  if (!base) {
    const variable =
      from?.version === AT_ENTRY && from.location.base.madeAt === 0 ? from.location.base.variable : undefined;
    const position = variable ? walk.root.parameters.findIndex(({ id }) => id === variable.id) : -1;
    const details = {
      pointer: value,
      depth: walk.symbols.depthOf(value),
      parameter: position < 0 ? undefined : position,
    };
    walk.targets.set(value.key, (base = walk.newBase('target', info?.name ?? UNNAMED.target, details)));
  }
  return [{ when: TRUE, location: locationIn(base, [FIRST_ELEMENT]) }];
}

const withoutSubscripts = (name: string): string =>
  /[[(]/.test(name) ? name.replace(/\[[^\]]*\]+/g, '[]').replace(/(\[\])+$|(?<=\w)\([^()]*\)$/, '') : name;

/** Whether a bare symbol may be a pointer. */
export function mayPoint(walk: Walk, value: Polynomial): boolean {
  const info = walk.symbols.infoOf(value);
  return info !== undefined && !info.integral && info.origin !== 'data';
}

/** The location `offset` elements further on. */
export function advance(walk: Walk, location: Location, offset: Polynomial, details?: Partial<IndexStep>): Location {
  const last = location.path.at(-1);
  if (last?.kind !== 'index') {
    // Past a lone scalar or member lies some other part of the same object.
    return offset.isZero ? location : marked(location, { path: location.path.slice(0, -1), approximate: true });
  }
  // From the start of a whole array, people do run on through all its rows.
  const loose = last.loose || (!offset.isConstant && indicesOf(location).every((index) => index.isConstant));
  const index = last.index.plus(offset);
  const word = last.word && walk.anyValue('lost', UNBOUNDED_INT);
  const step = withIndex(last, index);
  step.loose = loose;
  step.word = word;
  return withPath(location, location.path.with(-1, Object.assign(step, details)));
}

/** Counts on from an element through the rows that follow, and gives the row and column where the ranges show them. */
export function advanceThroughRows(walk: Walk, location: Location, offset: Polynomial): Location {
  const path = [...advance(walk, location, offset, { loose: true }).path];
  for (let at = path.length - 1; at > 0; at--) {
    const [row, column] = [path[at - 1], path[at]];
    if (row.kind !== 'index' || column.kind !== 'index' || !column.extent?.isConstant) break;
    const length = column.extent.constant;
    if (length <= 0n) break;
    const part = column.index.filter(({ coefficient }) => coefficient % length !== 0n);
    const { min, max } = walk.symbols.interval(part);
    if (min === null || max === null || floorDivide(min, length) !== floorDivide(max, length)) break;
    const index = part.minus(floorDivide(min, length) * length);
    const rows = column.index.minus(index).dividedExactly(length)!;
    path[at] = changedStep(column, { index, loose: undefined });
    if (rows.isZero) break;
    path[at - 1] = changedStep(row, { index: row.index.plus(rows), loose: true });
  }
  return withPath(location, path);
}

export function advanceAll(walk: Walk, value: Value, offset: Polynomial): Pointer {
  return targetsOf(walk, value).map(({ when, location }) => ({ when, location: advance(walk, location, offset) }));
}

/** Whether the value is the only pointer to an object that was allocated `since` that time, as `malloc` or a wrapper gives. */
export function isNewObject(walk: Walk, value: Value, since: number): boolean {
  if (!isPointer(value) || value.length !== 1) return false;
  const { base } = value[0].location;
  if (base.kind !== 'allocation' || base.madeAt < since || base.escapedAt !== ENDLESS || !isAtStart(value[0].location))
    return false;
  const pointsAtIt = (held: Value): boolean => isPointer(held) && held.some(({ location }) => location.base === base);
  return walk.state.values.keys((_, held) => pointsAtIt(held)).length === 0;
}

/** A number that stands for the value: equal for equal pointers. */
export function identityOf(walk: Walk, value: Value): Polynomial {
  if (!isPointer(value)) return value;
  if (value.length !== 1 || value[0].location.approximate) return walk.anyValue('lost', POINTER);
  const [{ location }] = value;
  const { base, path } = location;
  if (base.pointer && path.length === 1 && indicesOf(location)[0]?.isZero) return base.pointer;
  const depth = Math.max(base.depth, ...path.map((step) => (step.kind === 'follow' ? step.depth : 0)));
  const details = { type: POINTER, name: base.name, depth, operands: indicesOf(location), addressOf: location };
  return walk.symbols.intern(`address:${locationKey(location)}`, 'computed', details);
}

/** The value as a number; a pointer that is used as one is no longer followed. */
export function numberOf(walk: Walk, value: Value): Polynomial {
  if (isPointer(value) || walk.symbols.infoOf(value)?.loadedFrom?.type.kind === 'pointer') walk.escape(value);
  return identityOf(walk, value);
}

/** A pointer as the start of the row that it is in, and its offset from there. */
export function rowAndOffset(walk: Walk, value: Value): { row: Location; offset: Polynomial } | undefined {
  const targets = targetsOf(walk, value);
  const last = targets[0]?.location.path.at(-1);
  if (targets.length !== 1 || last?.kind !== 'index' || targets[0].location.approximate) return undefined;
  const { location } = targets[0];
  return {
    row: withPath(location, location.path.with(-1, withIndex(last, Polynomial.ZERO))),
    offset: last.index,
  };
}

/** `left - right` in elements. */
export function pointerDifference(walk: Walk, left: Value, right: Value): Polynomial {
  const [from, to] = [rowAndOffset(walk, right), rowAndOffset(walk, left)];
  if (!from || !to) return walk.anyValue('lost', UNBOUNDED_INT);
  const within = to.offset.minus(from.offset);
  if (locationKey(from.row) === locationKey(to.row)) return within;
  const sign = shapeKey(from.row) < shapeKey(to.row) ? 1n : -1n;
  const rows = sign > 0n ? [to.row, from.row] : [from.row, to.row];
  const operands = rows.map((location) => identityOf(walk, [{ when: TRUE, location }]));
  const name = `(${rows[0].base.name} - ${rows[1].base.name})`;
  return within.plus(walk.symbols.apply('distance', 'input', { operands, name }).times(sign));
}

export function isSameValue(first: Value, second: Value): boolean {
  if (first === second) return true;
  return !isPointer(first) && !isPointer(second) && first.equals(second);
}

export function selectValue(
  walk: Walk,
  condition: Formula,
  then: Value,
  otherwise: Value,
  areReferences: boolean,
): Value {
  if (isSameValue(then, otherwise)) return then;
  if (!areReferences && !isPointer(then) && !isPointer(otherwise)) {
    walk.escape(then);
    walk.escape(otherwise);
    return walk.arithmetic.select(condition, then, otherwise);
  }
  // A null pointer has no target.
  const under = (when: Formula, value: Value): Pointer =>
    !isPointer(value) && value.isConstant
      ? []
      : targetsOf(walk, value).map((target) => ({ when: and(when, target.when), location: target.location }));
  const [first, second] = [under(condition, then), under(not(condition), otherwise)];
  if (first.length === 1 && second.length === 1) {
    const [one, other] = [rowAndOffset(walk, first), rowAndOffset(walk, second)];
    if (one && other && locationKey(one.row) === locationKey(other.row) && one.row.restrict === other.row.restrict) {
      const offset = walk.arithmetic.select(condition, one.offset, other.offset);
      return [{ when: TRUE, location: advance(walk, one.row, offset) }];
    }
  }
  const alternatives = [...first, ...second];
  if (alternatives.length > 0 && alternatives.length <= MAX_ALTERNATIVES) return alternatives;
  walk.escape(alternatives);
  return walk.anyValue('lost', POINTER, alternatives[0]?.location.base.name);
}
