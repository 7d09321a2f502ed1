// What a loop only folds values into, in an order that does not matter: scalars, flags, elements and whole arrays.
import type { Clauses } from '../../../protocol/loops';
import { guardsBelow } from '../model/guards';
import { type Base, indicesOf, isPointer, objectLength, objectName } from '../model/locations';
import type { Access, LoopInstance } from '../model/routine-model';
import { findCollision } from './collision';
import type { Findings } from './findings';
import { greatest, overlapOf } from './overlap';
import { rivalsAmong } from './rivals';

type Reduction = Clauses['reduction'][number];

/** A clause gives a copy only to uses of the variable's name within the loop's own text. */
export const isNamedIn = (loop: LoopInstance, { location }: Access): boolean => (location.namedAt ?? -1) >= loop.start;

export function reductionOperator(accesses: readonly Access[]): string | undefined {
  const [{ update }] = accesses;
  return accesses.every((access) => access.update === update) ? update : undefined;
}

export function scalarReduction(findings: Findings, base: Base, accesses: Access[]): Reduction | undefined {
  const operator = reductionOperator(accesses) ?? flagOperator(findings, base, accesses);
  const isLogical = operator === '&&' || operator === '||';
  return operator && (!isLogical || holdsTruthValue(findings, base)) ? { operator, variable: base.name } : undefined;
}

/** `if (…) found = 1` is `found = found || …`. A flag that every iteration sets needs no reduction. */
function flagOperator({ loop }: Findings, { variable }: Base, accesses: Access[]): string | undefined {
  const [{ stored }] = accesses;
  const isFlag =
    (variable!.type.kind === 'integer' || variable!.type.kind === 'boolean') &&
    accesses.every(
      (access) => access.isWrite && stored && access.stored?.equals(stored) && access.guard !== loop.bodyGuard,
    );
  if (!isFlag || !stored!.isConstant || (variable!.type.kind === 'integer' && !isKnownOnEntry(loop, variable!.id)))
    return undefined;
  return stored!.constant === 1n ? '||' : stored!.constant === 0n ? '&&' : undefined;
}

const isKnownOnEntry = ({ initialValues }: LoopInstance, id: string): boolean =>
  [...initialValues.keys()].some(({ variable }) => variable?.id === id);

/** A logical reduction turns any integer into 0 or 1, even where the loop would have left it alone. */
function holdsTruthValue({ loop, space }: Findings, base: Base): boolean {
  const initial = loop.initialValues.get(base);
  if (base.variable!.type.kind !== 'integer' || !initial || isPointer(initial)) return true;
  const { min, max } = space.symbols.interval(initial);
  const isOuterPartialResult =
    loop.parent !== null && space.symbols.infoOf(initial)?.name === base.name && space.symbols.depthOf(initial) > 0;
  return isOuterPartialResult || (min !== null && min >= 0n && max !== null && max <= 1n);
}

/** A reduction of all of an array, or of its first elements, in which different iterations update the same ones. */
export function arrayReduction(findings: Findings, accesses: Access[]): Reduction | undefined {
  const { loop, space } = findings;
  const operator = reductionOperator(accesses);
  const [{ location, type }] = accesses;
  const isNumber =
    type.kind === 'real' ||
    type.kind === 'boolean' ||
    (type.kind === 'integer' && operator !== '&&' && operator !== '||');
  const isPlain = ({ location: { path } }: Access): boolean =>
    path.length > 0 && path.every((step) => step.kind === 'index' && !step.word);
  if (!operator || !isNumber || !accesses.every(isPlain)) return undefined;
  // With subscripts that stay the same, each element is a reduction by itself.
  if (!accesses.some((access) => indicesOf(access.location).some((index) => index.mentions(space.varies))))
    return undefined;

  const { variable } = location.base;
  const isDeclared =
    variable !== undefined && !variable.clauseObstacle && accesses.every((access) => isNamedIn(loop, access));
  const section = variable ? undefined : sectionOf(findings, accesses);
  if (!isDeclared && !section) return undefined;
  const writes = accesses.filter(({ isWrite }) => isWrite);
  const rivalsOf = rivalsAmong(findings, writes);
  if (!writes.some((write) => rivalsOf(write).some((other) => needsCopies(findings, write, other)))) return undefined;
  return { operator, variable: objectName(location), ...(section && { element: section }) };
}

/** Updates that `lda >= m` would keep apart are meant to be, and a copy of the array for each thread is no answer. */
function needsCopies({ space, loop, facts }: Findings, source: Access, sink: Access): boolean {
  const overlap = overlapOf(space, source, sink);
  const collision = overlap && findCollision({ space, loop, facts, source, sink, overlap });
  if (collision?.result === 'conditional') return collision.conditions.some(({ kind }) => kind === 'distinct-indices');
  return collision !== undefined && collision.result !== 'never';
}

/** `p[0:5]`, for a pointer parameter whose first five elements every iteration surely reaches, and no others. */
function sectionOf(findings: Findings, accesses: Access[]): string | undefined {
  const { loop } = findings;
  const name = objectName(accesses[0].location);
  const ends = accesses.map((access) => {
    const { location, guard, callee } = access;
    const [index, ...others] = indicesOf(location);
    const isDirect = location.base.parameter !== undefined && objectLength(location) === 0 && others.length === 0;
    const isSure =
      !callee &&
      findings.nameOf(access) === name &&
      !guardsBelow(loop.bodyGuard, guard).some(({ isBranch }) => isBranch);
    const isUnmoved = [...loop.fixedValues()].some(
      ([base, value]) =>
        base.name === name &&
        isPointer(value) &&
        value.length === 1 &&
        indicesOf(value[0].location).every(({ isZero }) => isZero),
    );
    const [low, high] = [-1n, 1n].map((sign) => greatest(access, index.times(sign), loop.depth));
    return isDirect && isSure && isUnmoved && low?.isConstant && low.constant <= 0n && high?.isConstant
      ? Number(high.constant)
      : NaN;
  });
  const length = Math.max(...ends) + 1;
  return length > 0 ? `${name}[0:${length}]` : undefined;
}
