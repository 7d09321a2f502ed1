import {
  address,
  AGGREGATE,
  assign,
  type Expression,
  integer,
  ONE,
  type Place,
  pure,
  read,
  sequence,
  type Span,
  unfollowed,
  variablePlace,
  ZERO,
} from '../../../ir';
import { Unsupported } from '../limits';
import { constantOf } from '../names/constants';
import { type Entity, isAssumedShape, isDeferred, rankOf } from '../names/entities';
import { type Node } from '../syntax/expressions';
import { countOf, WHOLE } from './build';
import type { Context, Value } from './context';
import type { Bounds, Data } from './data';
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
    const place = variablePlace(context.temporary(), span);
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
      ? read(variablePlace(hiddenVariable({ dummy: entity, dimension }), span))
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

/** What tells one array from another: for an allocatable, what a pointer to it would hold. */
function identityOf(entity: Entity, holder: Place): Expression {
  if (holder.type.kind === 'pointer') return read(holder);
  return address(
    rankOf(entity) === 1 ? { kind: 'element', array: holder, index: ZERO, type: AGGREGATE, span: holder.span } : holder,
  );
}

/** A lower bound only has to be the same for every name of one object, so it is an unknown function of the object. */
function deferredBounds({ shapes }: Context, entity: Entity, holder: Place): Bounds[] {
  return entity.dimensions!.map((_, dimension) => {
    const unknown = pure(`lower bound ${dimension}`, [identityOf(entity, holder)], WHOLE, holder.span);
    return { lower: shapes.ifLowersKnown(entity, (lowers) => integer(lowers[dimension]), unknown), checked: true };
  });
}

/** An allocatable component keeps its shape beside its elements, so that asking for it touches none of them. */
function shapeBeside(holder: Place): Place | undefined {
  const isComponent = holder.kind === 'field' && holder.type.kind !== 'pointer';
  return isComponent ? { ...holder, name: `${holder.name} (its shape)`, type: WHOLE } : undefined;
}

/** A fact about the shape of a whole array, which holds until something may change that shape: see `closeLoop`. */
export function inquiry(
  context: Context,
  what: string,
  { entity, holder }: Data,
  span: Span,
): Expression & { kind: 'pure' } {
  const shape = shapeBeside(holder!);
  const identity = identityOf(entity, holder!);
  if (shape) return pure(what, [identity, read(shape)], WHOLE, span);
  if (entity.variable?.storage === 'local' && context.reshapedInLoops.has(entity)) entity.variable.sizeIsResult = true;
  // Two pointers may start at one element and end at different ones.
  const owner = holder!.type.kind === 'pointer' ? ` of ${entity.scope.id}.${entity.name}` : '';
  const node = pure(`${what}${owner} in ${context.unitScope.id} ${context.reshaped.length}`, [identity], WHOLE, span);
  context.inquiries.push({ node, entity, holder: holder! });
  return node;
}

/** Reads what decides the value's shape, length and type, and as little else as can be told. */
export function shapeOf(context: Context, { data, expression }: Value, span: Span): Expression {
  if (!data) return expression;
  const isSet = data.holder && isDeferred(data.entity);
  return sequence([address(data.place), ...(isSet ? [inquiry(context, 'shape', data, span)] : [])]);
}

/** Those that a pointer or an allocatable array takes from the value. */
export const lowersOf = ({ data, rank }: Value): Expression[] =>
  data?.bounds.map(({ lower }) => lower) ?? Array.from({ length: rank }, () => ONE);

/** Extents are kept only outside loops and regions, where keeping them would look like a dependence. */
export function reshape(
  context: Context,
  { entity }: Data,
  lowers: Expression[] | undefined,
  extents: (Expression | undefined)[],
  span: Span,
): Expression[] {
  return context.shapes.reshape(entity, lowers, context.repetitions === 0 ? extents : [], span);
}

/** Notes that the array may get another shape here, and gives the writes that this amounts to. */
export function changeShape(context: Context, { entity, holder }: Data): Expression[] {
  const shape = holder && shapeBeside(holder);
  context.reshaped.push(entity);
  context.reshapedInLoops.delete(entity);
  let whole = holder;
  while (whole?.kind === 'field' || whole?.kind === 'element')
    whole = whole.kind === 'field' ? whole.record : whole.array;
  if (whole?.kind === 'variable') context.resized.push(whole.variable.id);
  return shape ? [assign(shape, unfollowed(WHOLE, shape.span))] : [];
}
