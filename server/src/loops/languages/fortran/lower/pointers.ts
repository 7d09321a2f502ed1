// Pointer association, and MOVE_ALLOC, which takes the pointers to an array along to another name.
import {
  address,
  assign,
  binary,
  BOOLEAN,
  type Expression,
  opaque,
  POINTER,
  read,
  select,
  sequence,
  type Span,
  unfollowed,
  variablePlace,
  ZERO,
} from '../../../ir';
import { Unsupported } from '../limits';
import { type Entity, holdsPointers, isDeferred, isIndirect, typeOf } from '../names/entities';
import type { Designator, Node } from '../syntax/expressions';
import { changeShape, lowersOf, reshape } from './bounds';
import { WHOLE } from './build';
import type { Context, Value } from './context';
import { type Data, variableData } from './data';
import { lowerInteger, lowerTarget, lowerValue } from './expressions';
import { storageOf } from './variables';

/** What a POINTER holds when it points at this data: the first element of a vector, or the whole of any other array. */
export function pointerTo(context: Context, data: Data): Expression {
  context.exposesPointers ||= mayBeMoved(context, data);
  return address(data.first ?? data.whole ?? data.place);
}

/** The result of a function that gives a POINTER, which is a variable although it has no name. */
export function returnedPointer({ data, expression }: Value): Expression | undefined {
  const place = !data && expression.kind === 'read' ? expression.place : undefined;
  return place?.kind === 'pointee' && place.pointer.kind === 'call' ? place.pointer : undefined;
}

const isShared = ({ variable }: Entity): boolean => variable?.storage !== 'local';

/** Whether it is in an allocation that some MOVE_ALLOC, here or in a callee, could give to another variable. */
export function mayBeMoved({ unitScope }: Context, { root, isAllocated }: Data): boolean {
  const { body } = unitScope.unit;
  return !!isAllocated && (isShared(root) || body.some(({ text }) => /call/.test(text) && text.includes(root.name)));
}

/** `pointer => source`. */
export function associatePointer(context: Context, { parts }: Designator, source: Node, span: Span): Expression {
  const last = parts.at(-1)!;
  const pointer = lowerTarget(context, { kind: 'designator', parts: parts.with(-1, { ...last, lists: [] }) });
  if (pointer.holder?.type.kind !== 'pointer')
    throw new Unsupported(`\`${last.spelling} =>\`, as that is no pointer in view`);
  const value = lowerValue(context, source);
  const { data, expression } = value;
  changeShape(context, pointer);
  if (expression === ZERO) return assign(pointer.holder, ZERO);
  const ends = last.lists[0]?.map(({ node }) =>
    (node.kind === 'range' ? [node.first, node.last] : []).flatMap((end) => (end ? lowerInteger(context, end) : [])),
  );
  const lowers = ends?.flatMap((pair) => pair.slice(0, 1)) ?? (data && lowersOf(value));
  const extents = ends ? [] : (data?.bounds.map(({ extent }) => extent) ?? []);
  const kept = reshape(context, pointer, lowers, extents, span);
  const returned = ends ? undefined : returnedPointer(value);
  const target = data
    ? targetIn(context, pointer, data, ends, span)
    : (returned ?? unfollowed(POINTER, span, [returnedPointer(value) ?? expression]));
  if (data?.holder && !ends && pointer.holder.kind === 'variable')
    context.associations.push({ pointer: pointer.entity, target: data.entity });
  return sequence([...(ends?.flat() ?? []), assign(pointer.holder, target), ...kept]);
}

/**
 * Unless a pointer's lower bounds are known, they are taken as a function of the address that it holds. So where one
 * object could be counted in two ways, the address is one that nothing else has.
 */
export function targetIn(
  context: Context,
  pointer: Data,
  data: Data,
  ends: Expression[][] | undefined,
  span: Span,
): Expression {
  const exact = pointerTo(context, data);
  const unknown = unfollowed(POINTER, span, [exact]);
  const { attributes } = pointer.root;
  // The caller would not know to forget it when the allocation moves.
  if (data.isAllocated && isShared(data.root) && (attributes.has('dummy') || attributes.has('result'))) return unknown;
  if (ends?.some((pair) => pair.length > 1) && pointer.bounds.length + data.bounds.length > 2) return unknown;
  if (data.bounds.length === 0 || !(data.first ?? data.whole)) return exact;
  const shifted = data.first ? address(data.select([unfollowed(WHOLE, span)], span)) : unknown;
  const { shapes } = context;
  const keepsBounds = data.holder && !ends && (isDeferred(data.entity) || !data.entity.attributes.has('dummy'));
  const otherwise = keepsBounds ? shapes.ifLowersKnown(data.entity, () => shifted, exact) : shifted;
  return shapes.ifLowersKnown(pointer.entity, () => exact, otherwise);
}

/** What follows the move of an allocation: any pointer may now lead to `to`, and one that led to `from` does. */
export function followMove(context: Context, from: Data, to: Data, span: Span): Expression[] {
  if (!to.root.attributes.has('target') && !to.isPointedAt) return [];
  const followers = new Set(
    context.associations.filter(({ target }) => target === from.entity).map(({ pointer }) => pointer),
  );
  const steps = [...followers].map((entity) => {
    const holder = variableData(context, entity, span).holder!;
    const follows = variablePlace(context.temporary(BOOLEAN), span);
    const moved = select(read(follows), pointerTo(context, to), unfollowed(POINTER, span), POINTER);
    return [assign(follows, binary('==', read(holder), pointerTo(context, from), POINTER)), assign(holder, moved)];
  });
  const forget = opaque('MOVE_ALLOC to a TARGET, which takes pointers along', [], [], span);
  return [...steps.map(([before]) => before), forget, ...steps.map(([, after]) => after)];
}

/** Lets whatever is out of view change the routine's own pointers, as a MOVE_ALLOC there would. */
export function exposePointers(context: Context): void {
  for (const entity of context.used) {
    if (!isShared(entity) && (isIndirect(entity) || holdsPointers(typeOf(entity))))
      storageOf(context, entity).addressable = true;
  }
}
