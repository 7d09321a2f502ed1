import type { Expression, Place, Span } from '../../../ir';
import { Unsupported } from '../limits';
import { constantOf } from '../names/constants';
import { type Entity, isAssumedShape, isDeferred } from '../names/entities';
import { type Node } from '../syntax/expressions';
import { address, assign, countOf, integer, ONE, placeOf, pure, read, WHOLE } from './build';
import type { Context } from './context';
import type { Bounds } from './data';
import { lowerInteger } from './expressions';
import { hiddenVariable } from './variables';

/** The bounds of an array that is held in `holder`, fastest dimension first. */
export function boundsOf(context: Context, entity: Entity, holder: Place): Bounds[] {
  if (!entity.dimensions) return [];
  if (isDeferred(entity)) return deferredBounds(context, entity, holder);
  const isOwn = entity.scope.unit === context.unitScope.unit && holder.kind === 'variable';
  if (!context.bounds.has(entity)) {
    const declare = (): void => declareBounds(context, entity, holder.span, isOwn);
    context.collect(declare, context.prologue);
  }
  return context.bounds.get(entity)!;
}

/** Bounds are fixed on entry, whatever happens later to the variables in them, so each is kept in a temporary. */
export function declareBounds(context: Context, entity: Entity, span: Span, isOwn: boolean): void {
  const { dimensions = [], scope, name } = entity;
  const fixed = (what: string): Expression => pure(`${what} of ${scope.id}.${name}`, [], WHOLE, span);
  const keep = (node: Node, what: string): Expression => {
    const constant = constantOf(node, scope);
    if (constant !== undefined) return constant === 1n ? ONE : integer(constant);
    const value = isOwn ? context.within(scope, span, () => lowerBound(context, node)) : undefined;
    if (!value) return fixed(what);
    const place = placeOf(context.temporary(), span);
    context.emit(assign(place, value), span);
    return read(place);
  };
  // Set first, for a bound that asks about the array itself.
  context.bounds.set(
    entity,
    dimensions.map(() => ({ lower: ONE })),
  );
  const bounds = dimensions.map(({ lower: first, upper }, dimension): Bounds => {
    const lower = first ? keep(first, `lower bound ${dimension}`) : ONE;
    if (!isAssumedShape(entity))
      return { lower, extent: upper && countOf(lower, keep(upper, `upper bound ${dimension}`)) };
    const extent = isOwn
      ? read(placeOf(hiddenVariable({ dummy: entity, dimension }), span))
      : fixed(`extent ${dimension}`);
    return { lower, extent, checked: true };
  });
  context.bounds.set(entity, bounds);
}

function lowerBound(context: Context, node: Node): Expression | undefined {
  try {
    return lowerInteger(context, node);
  } catch (error) {
    if (error instanceof Unsupported) return undefined;
    throw error;
  }
}

/** What tells one pointer's target or allocatable array from another. */
export const identityOf = (holder: Place): Expression =>
  holder.type.kind === 'pointer' ? read(holder) : address(holder);

/** A lower bound only has to be the same for every name of one object, so it is an unknown function of the object. */
function deferredBounds({ shapes }: Context, entity: Entity, holder: Place): Bounds[] {
  return entity.dimensions!.map((_, dimension) => {
    const unknown = pure(`lower bound ${dimension}`, [identityOf(holder)], WHOLE, holder.span);
    return { lower: shapes.lower(entity, unknown), checked: true };
  });
}

/** A fact about an array's shape, which holds until something may change the shape. */
export function inquiry(context: Context, what: string, holder: Place, span: Span): Expression & { kind: 'pure' } {
  const node = pure(`${what} in ${context.unitScope.id} ${context.reshapes}`, [identityOf(holder)], WHOLE, span);
  context.inquiries.push(node);
  return node;
}
