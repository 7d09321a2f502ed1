import {
  AGGREGATE,
  ELEMENTS,
  type Expression,
  ONE,
  type Place,
  read,
  type Section,
  type Span,
  UNKNOWN,
  variablePlace,
  WHOLE_DIMENSION,
  ZERO,
} from '../../../ir';
import { Unsupported } from '../limits';
import {
  hasInitialTarget,
  type Entity,
  isDeferred,
  isIndirect,
  lineageOf,
  type TypeSpec,
  typeOf,
} from '../names/entities';
import type { Argument, Node, Part } from '../syntax/expressions';
import { boundsOf, inquiry } from './bounds';
import { countOf, folded, irType } from './build';
import type { Context } from './context';
import { asInteger, lowerInteger, lowerValue } from './expressions';
import { overlaidData } from './overlays';
import { storageOf, storedType } from './variables';
import { type Unit } from '../syntax/units';

export interface Bounds {
  lower: Expression;
  extent?: Expression;
  /** No valid subscript leaves the dimension. Old programs do run through the rows of an explicit-shape array. */
  checked?: boolean;
}

export type Index = Expression | Section;

/** A variable or a part of one. */
export interface Data {
  type: TypeSpec;
  /** The variable that it is a part of, and the entity of its last name. */
  root: Entity;
  entity: Entity;
  /** All of its elements. */
  place: Place;
  /** None for a scalar; fastest dimension first. */
  bounds: Bounds[];
  /** Some of its elements. */
  select(indices: Index[], span: Span): Place;
  /** Where its last name is stored, if no subscript follows: for a POINTER, the pointer itself. */
  holder?: Place;
  /** The array as one object, if it is all of one. */
  whole?: Place;
  /** The first element, if the others follow it along the only dimension. */
  first?: Place;
  /** It lies in an allocatable variable or component, or in the target of a pointer. */
  isAllocated?: boolean;
  isPointedAt?: boolean;
}

export const isSection = (index: Index): index is Section => index.kind === 'section';

export function variableData(context: Context, entity: Entity, span: Span): Data {
  const variable = storageOf(context, entity);
  const unit = entity.cell && context.workspace.areas.unitOf(entity.cell);
  if (unit && unit !== 'alone') return overlaidData(entity, variable, unit, span);
  return objectIn(context, variablePlace(variable, span), entity, entity);
}

const castTexts = new WeakMap<Unit, string>();

/** Whether the routine sets the pointer with C_F_POINTER, which may aim it at data of another type. */
function isCast({ unitScope: { unit } }: Context, { name }: Entity): boolean {
  if (!castTexts.has(unit))
    castTexts.set(unit, unit.body.flatMap(({ text }) => (text.includes('c_f_pointer(') ? text : [])).join());
  return castTexts
    .get(unit)!
    .split(/[^\w$]/)
    .includes(name);
}

/** The last subscript varies slowest, and so is applied first. */
function objectIn(context: Context, holder: Place, entity: Entity, root: Entity): Data {
  const type = typeOf(entity);
  const bounds = boundsOf(context, entity, holder);
  const pointer = isIndirect(entity) ? read(holder) : undefined;
  const isVector = pointer && bounds.length === 1;
  const stored = pointer && isCast(context, entity) && irType(type) !== AGGREGATE ? UNKNOWN : irType(type);
  const objectType = bounds.length > 0 ? AGGREGATE : stored;
  const object: Place = pointer
    ? { kind: 'pointee', pointer, index: ZERO, type: objectType, span: holder.span }
    : holder;
  const select = (indices: Index[], span: Span): Place => {
    if (isVector) return { kind: 'pointee', pointer, index: indices[0], ...bounds[0], type: stored, span };
    return indices.reduceRight<Place>((array, index, at) => {
      const { lower, extent, checked } = bounds[at];
      const element: Place = {
        kind: 'element',
        array,
        index,
        lower,
        extent,
        checked,
        type: at > 0 ? AGGREGATE : stored,
        span,
      };
      if (isDeferred(entity)) context.shapes.completeLater(entity, at, element, span);
      return element;
    }, object);
  };
  const place = select(
    bounds.map(() => WHOLE_DIMENSION),
    holder.span,
  );
  const whole = bounds.length > 0 && !isVector ? object : undefined;
  const first = bounds.length === 1 ? select([bounds[0].lower], holder.span) : undefined;
  const [isAllocated, isPointedAt] = [entity.attributes.has('allocatable'), pointer !== undefined];
  return { type, root, entity, place, bounds, select, holder, whole, first, isAllocated, isPointedAt };
}

/** Applies the subscripts and the substring that follow a name. */
export function withLists(context: Context, data: Data, { lists, span: written, spelling, isCoindexed }: Part): Data {
  if (isCoindexed) throw new Unsupported(`\`${spelling}\` on another image`);
  if (lists.length === 0) return data;
  const span = context.span(written);
  const [subscripts, substring, extra] = data.bounds.length > 0 ? lists : [undefined, ...lists];
  const fitsRank = !subscripts || subscripts.length === data.bounds.length;
  const fitsType = !substring || (data.type.base === 'character' && substring[0]?.node.kind === 'range');
  if (extra || !fitsRank || !fitsType)
    throw new Unsupported(`\`${spelling}\`, whose subscripts do not fit its declaration`);
  const element = subscripts ? subscripted(context, data, subscripts, span) : data;
  if (!substring) return element;
  const { index } = lowerIndex(context, substring[0].node, { lower: ONE });
  return mapped(element, data.entity, data.type, (record) => {
    const array: Place = { kind: 'field', record, name: ELEMENTS, type: AGGREGATE, span };
    return { kind: 'element', array, index, lower: ONE, type: AGGREGATE, span };
  });
}

function lowerIndex(context: Context, node: Node, { lower }: Bounds): { index: Index; isVector?: boolean } {
  if (node.kind !== 'range') {
    const value = lowerValue(context, node);
    return { index: asInteger(value), isVector: value.rank > 0 };
  }
  const [first, last, step] = [node.first, node.last, node.step].map((end) => end && lowerInteger(context, end));
  return { index: first || last || step ? { kind: 'section', first: first ?? lower, last, step } : WHOLE_DIMENSION };
}

function subscripted(context: Context, array: Data, subscripts: Argument[], span: Span): Data {
  const lowered = subscripts.map(({ node }, at) => lowerIndex(context, node, array.bounds[at]));
  return sectionOf(
    array,
    lowered.map(({ index }) => index),
    span,
    lowered.map(({ isVector }) => isVector),
  );
}

export function sectionOf(array: Data, indices: Index[], span: Span, vectors: (boolean | undefined)[] = []): Data {
  const { type, root, entity, isAllocated, isPointedAt } = array;
  const kept = indices.flatMap((index, at) => (isSection(index) || vectors[at] ? [at] : []));
  const bounds = kept.map((at) => ({ lower: ONE, extent: extentOf(indices[at], array.bounds[at]), checked: true }));
  const select = (inner: Index[], at: Span): Place =>
    array.select(
      indices.map((index, dimension) => compose(index, inner[kept.indexOf(dimension)], array.bounds[dimension])),
      at,
    );
  const [only] = indices;
  const isRun = array.first && isSection(only) && !only.step;
  const first = isRun ? array.select([only.first ?? array.bounds[0].lower], span) : undefined;
  return { type, root, entity, place: array.select(indices, span), bounds, select, first, isAllocated, isPointedAt };
}

function extentOf(index: Index, { lower, extent }: Bounds): Expression | undefined {
  if (!isSection(index)) return undefined;
  if (index === WHOLE_DIMENSION) return extent;
  const last = index.last ?? (extent && folded('-', folded('+', lower, extent), ONE));
  return last && countOf(index.first!, last, index.step);
}

/** Position `k` of `first:last:step` is `first + (k - 1) * step`. */
function compose(outer: Index, inner: Index | undefined, { lower }: Bounds): Index {
  if (!isSection(outer) || !inner || inner === WHOLE_DIMENSION) return outer;
  const { first = lower, step = ONE } = outer;
  const at = (position: Expression): Expression => folded('+', first, folded('*', folded('-', position, ONE), step));
  if (!isSection(inner)) return at(inner);
  const last = inner.last ? at(inner.last) : outer.last;
  return { kind: 'section', first: at(inner.first!), last, step: folded('*', step, inner.step ?? ONE) };
}

/** The same part of each element of `parent`. */
function mapped(parent: Data, entity: Entity, type: TypeSpec, part: (record: Place) => Place): Data {
  const bounds = parent.bounds.map((each) => ({ ...each, lower: ONE }));
  const select = (indices: Index[], span: Span): Place =>
    part(
      parent.select(
        indices.map((index, at) => compose(WHOLE_DIMENSION, index, parent.bounds[at])),
        span,
      ),
    );
  const { root, isAllocated, isPointedAt } = parent;
  return { type, root, entity, place: part(parent.place), bounds, select, isAllocated, isPointedAt };
}

export function componentNamed(type: TypeSpec, name: string): Entity | undefined {
  return lineageOf(type)?.flatMap(({ definition }) => definition!.components.get(name) ?? [])[0];
}

export function componentOf(context: Context, parent: Data, part: Part): Data {
  const lineage = parent.type.base === 'derived' ? lineageOf(parent.type) : [];
  if (!lineage) {
    const reason = `\`%${part.spelling}\`: the type ${parent.type.name} is not in view. Add its module to the workspace`;
    throw new Unsupported(reason);
  }
  // The parent component has the same fields in the same places, but is not the whole object.
  const ancestor = lineage.slice(1).find(({ name }) => name === part.name);
  if (ancestor)
    return withLists(context, { ...parent, type: { base: 'derived', name: part.name, scope: ancestor.scope } }, part);
  const entity = componentNamed(parent.type, part.name);
  if (!entity || entity.doubt) throw new Unsupported(`\`%${part.spelling}\`, which is no component that is in view`);
  const span = context.span(part.nameSpan);
  const member = (record: Place): Data => {
    const holder: Place = { kind: 'field', record, name: entity.spelling, type: storedType(entity), span };
    if (hasInitialTarget(entity)) holder.isPreset = true;
    const own = objectIn(context, holder, entity, parent.root);
    own.isAllocated ||= parent.isAllocated && !own.isPointedAt;
    own.isPointedAt ||= parent.isPointedAt;
    return withLists(context, own, part);
  };
  return parent.bounds.length === 0
    ? member(parent.place)
    : mapped(parent, entity, typeOf(entity), (record) => member(record).place);
}

/** The number of elements along a dimension, for SIZE and its kin. */
export function extentAlong(context: Context, data: Data, dimension: number, span: Span): Expression | undefined {
  const { extent } = data.bounds[dimension];
  if (extent || !data.holder) return extent;
  const size = Object.assign(inquiry(context, `size ${dimension}`, data, span), { nonNegative: true });
  return context.shapes.extent(data.entity, dimension, size, span);
}
