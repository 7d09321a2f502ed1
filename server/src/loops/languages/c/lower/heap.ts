import {
  allocate,
  assign,
  type Expression,
  INT,
  opaque,
  type Place,
  read,
  select,
  sequence,
  type Span,
  ZERO,
} from '../../../ir';
import { section } from '../model/sections';
import { extentOf, readSpecifiers } from '../names/declarators';
import { decayed, pointerTo, type CType } from '../model/types';
import { child, childOfType, namedChildren, type Node } from '../syntax/tree';
import type { Context } from '../model/context';
import { lowerArguments, lowerExpression } from './expressions';
import { construct, initialise, isMadeOfValues, needsNoConstructor } from './objects';
import {
  action,
  addressOf,
  computed,
  EVERY_INDEX,
  lvalue,
  opaqueNode,
  pointee,
  repeatableValue,
  rvalue,
  unknownAction,
  unknownResult,
  valueOf,
  type Operand,
} from '../model/operands';
import { asDestructors, destroy, hidesDestructor, runsDestructor } from './destructors';
import { truthOf } from '../model/arithmetic';

export function lowerNew(context: Context, node: Node): Operand {
  if (child(node, 'placement')) return opaqueNode(context, 'placement `new`', node);
  const span = context.span(node);
  let type = readSpecifiers(context, node);
  const lengths: Node[] = [];
  for (let part = child(node, 'declarator'); part; part = childOfType(part, 'new_declarator'))
    lengths.push(child(part, 'length')!);
  for (const length of lengths.slice(1).reverse())
    type = { kind: 'array', element: type, extent: extentOf(context, length) };
  const count = lengths.slice(0, 1).map((length) => valueOf(context, lowerExpression(context, length)));
  return allocateObjects(context, type, count, span, (place) => {
    if (count.length === 0) return initialise(context, place, type, child(node, 'arguments'));
    const listed = lowerArguments(context, child(node, 'arguments'));
    if (listed.length > 0 && !isMadeOfValues(type, listed))
      return [unknownAction(context, 'the constructors of this array', [lvalue(place, type), ...listed], span)];
    const values = listed.map((each) => valueOf(context, each));
    if (listed.length > 0)
      return [assign(section(addressOf(context, place), undefined, type, span), computed('{}', values, type, span))];
    if (needsNoConstructor(type)) return [];
    return construct(context, place, { kind: 'array', element: type }, [], span);
  });
}

export function allocateObjects(
  context: Context,
  type: CType,
  count: Expression[],
  span: Span,
  fill: (first: Place) => Expression[],
): Operand {
  const allocation: Expression = overloads(type, 'new')
    ? opaque('the `operator new` of the class', count, [], span)
    : allocate(count, span);
  const pointer = context.temporary(pointerTo(type), span);
  const steps = fill(pointee(read(pointer), ZERO, type, span));
  return rvalue(
    steps.length > 0 ? sequence([assign(pointer, allocation), ...steps, read(pointer)]) : allocation,
    pointerTo(type),
    span,
  );
}

export function lowerDelete(context: Context, node: Node): Operand {
  const span = context.span(node);
  const operand = lowerExpression(context, namedChildren(node)[0]);
  const type = decayed(operand.type);
  const isArray =
    !context.readsOwnTokens ||
    context.unit.tokens.slice(node.first, namedChildren(node)[0].first).some(({ text }) => text === '[');
  if (type.kind !== 'pointer' || hidesDestructor(type.target, isArray)) {
    const ending = unknownAction(context, context.withNote('the destructor that `delete` runs'), [operand], span);
    const isPlain = type.kind === 'pointer' && !overloads(type.target, 'delete');
    return action([isPlain ? asDestructors(ending, type.target) : ending], span);
  }
  if (overloads(type.target, 'delete'))
    return unknownResult(context, 'the `operator delete` of the class', [operand], span);
  const steps: Expression[] = [];
  const pointer = rvalue(repeatableValue(context, valueOf(context, operand), type, span, steps), type, operand.span);
  if (!runsDestructor(type.target)) return action([...steps, ...release(context, pointer, span)], span);
  // The destructor may change the variable that the pointer came from.
  const kept = context.temporary(type, span);
  const object = rvalue(read(kept), type, operand.span);
  const ending = [
    ...destroy(context, pointee(read(kept), ZERO, type.target, span), type.target),
    ...release(context, object, span),
  ];
  return action(
    [...steps, assign(kept, pointer.value!), select(truthOf(context, object), sequence([...ending, ZERO]), ZERO, INT)],
    span,
  );
}

/** A class's own allocator, such as a pool, need not be safe on threads. */
function overloads(type: CType, operator: 'new' | 'delete'): boolean {
  if (type.kind === 'array') return overloads(type.element, operator);
  return type.kind === 'record' && type.record.scope.member(`operator${operator}`) !== undefined;
}

/** Freeing an object conflicts with every other use of it, as a write does. */
export function release(context: Context, operand: Operand, span: Span): Expression[] {
  const type = decayed(operand.type);
  const steps: Expression[] = [];
  const pointer = repeatableValue(context, valueOf(context, operand), type, span, steps);
  const target = type.kind === 'pointer' ? type.target : type;
  return [...steps, assign(pointee(pointer, EVERY_INDEX, target, operand.span), computed('free', [], target, span))];
}
