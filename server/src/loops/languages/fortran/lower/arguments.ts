import {
  address,
  allocate,
  assign,
  BOOLEAN,
  type Expression,
  NOWHERE,
  ONE,
  pointeePlace,
  read,
  sequence,
  type Span,
  unfollowed,
  variablePlace,
  WHOLE_DIMENSION,
  ZERO,
} from '../../../ir';
import { type Entity, isAliasingDummy, isDeferred, rankOf } from '../names/entities';
import type { Scope } from '../names/scope';
import type { SourceStatement } from '../source/statement';
import { changeShape } from './bounds';
import { irType, WHOLE } from './build';
import type { Context } from './context';
import { type Data, extentAlong, isSection } from './data';
import { pointerTo, returnedPointer } from './pointers';
import type { Actual } from './procedures';
import { hiddenParametersOf, hiddenVariable } from './variables';

/** The address of exactly this data, or else of something that the analysis knows to be only near it. */
export function addressOf({ whole, first, place }: Data): Expression {
  return address(whole ?? first ?? place);
}

/** For a callee of which nothing is known. */
export function handOver(actual: Actual): Expression {
  const { data, expression } = actual;
  if (!data) return returnedPointer(actual) ?? expression;
  // It could be reallocated or pointed elsewhere only through an interface, which would be in view.
  return data.root.attributes.has('parameter') ? expression : addressOf(data);
}

/** The arguments for a callee whose dummies are known. `after` takes the assignments that follow the call. */
export function passAll(
  context: Context,
  callee: Scope,
  ordered: (Actual | undefined)[],
  span: Span,
  after: Expression[] | undefined,
): Expression[] {
  const written = callee.dummies.map((dummy, at) => {
    const actual = ordered[at];
    return actual && dummy ? pass(context, callee, dummy, actual, after) : ZERO;
  });
  const hidden = hiddenParametersOf(callee).map(({ dummy, dimension }) => {
    const actual = ordered[callee.dummies.indexOf(dummy)];
    if (!actual) return ZERO;
    if (dimension === undefined) return presenceOf(context, actual, span);
    const data = actual.data && dimension < actual.rank ? actual.data : undefined;
    return (data && extentAlong(context, data, dimension, span)) ?? unfollowed(WHOLE, span);
  });
  return [...written, ...hidden];
}

export function presenceOf(context: Context, { data }: Actual, span: Span): Expression {
  if (!data?.holder) return ONE;
  const { entity } = data;
  const isOptional = entity.attributes.has('optional');
  if (isOptional && entity.scope === context.unitScope)
    return read(variablePlace(hiddenVariable({ dummy: entity }), span));
  // A null pointer and an unallocated array count as absent.
  return isOptional || isDeferred(entity) ? unfollowed(BOOLEAN, span) : ONE;
}

function pass(
  context: Context,
  callee: Scope,
  dummy: Entity,
  actual: Actual,
  after: Expression[] | undefined,
): Expression {
  const { data, expression, rank, type } = actual;
  const { attributes } = dummy;
  const returned = attributes.has('value') ? undefined : returnedPointer(actual);
  if (returned && isAliasingDummy(dummy)) return returned;
  if (returned) return address(pointeePlace(returned, rank > 0 ? WHOLE_DIMENSION : ZERO, irType(type), NOWHERE));
  if (isAliasingDummy(dummy)) return data ? pointerTo(context, data) : allocate([expression], NOWHERE);
  if (!data || attributes.has('value')) return expression;
  if (isDeferred(dummy) && data.holder) {
    context.exposesPointers ||= attributes.has('allocatable') && attributes.has('target');
    context.shapes.lose(data.entity);
    return sequence([...(mayReshape(callee, dummy) ? changeShape(context, data) : []), address(data.holder)]);
  }
  // Under a directive in the callee, it matters when the value is read.
  const isInput = attributes.has('in') && !callee.unit.body.some(({ kind }) => kind === 'directive');
  if (rankOf(dummy) === 0) {
    return isInput && irType(type).kind !== 'aggregate' && !attributes.has('target') ? expression : address(data.place);
  }
  // The address of a row is no better than that of the whole array. A copy, as compilers make, keeps to the row.
  const isCopied = rank > 0 && isRow(data) && type.base !== 'derived';
  if (isCopied && isInput) return expression;
  if (!isCopied || !after || !(attributes.has('out') || attributes.has('inout'))) return addressOf(data);
  const result = unfollowed(irType(type), data.place.span);
  after.push(assign(data.place, result));
  return attributes.has('out') ? result : expression;
}

function mayReshape({ unit }: Scope, { attributes, name }: Entity): boolean {
  const mayChange = ({ text }: SourceStatement): boolean => /allocate\(|call/.test(text) || text.includes(`${name}=`);
  return attributes.has('out') || (!attributes.has('in') && (unit.isInterface || unit.body.some(mayChange)));
}

/** Whether a single subscript stands before a section, as in `a(i, :)`. */
function isRow({ place }: Data): boolean {
  let isCut = false;
  for (let at = place; at.kind === 'element'; at = at.array) {
    if (isSection(at.index) && isCut) return true;
    isCut ||= !isSection(at.index);
  }
  return false;
}
