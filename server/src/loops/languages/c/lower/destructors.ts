import { DESTRUCTORS, type Expression, type Place, type Span } from '../../../ir';
import { DESTRUCTOR, overloadsOf, type FunctionEntity } from '../model/scope';
import { describeType, isSmartPointer, partsOf, somePart, type CType } from '../model/types';
import { child, namedChildren } from '../syntax/tree';
import { callChosen } from './calls';
import type { Context } from '../model/context';
import { userDefined } from './objects';
import { isOfLibrary, lvalue, unknownAction, unknownResult, type Operand } from '../model/operands';
import { storageOf } from './places';

const isEmpty = ({ definition }: FunctionEntity): boolean =>
  definition !== undefined && !definition.node.broken && namedChildren(child(definition.node, 'body')).length === 0;

/** What ends when an object of this type does. */
const ownedParts = (type: CType): CType[] =>
  type.kind === 'pointer' && isSmartPointer(type) ? [type.target] : partsOf(type);

const someOwned = (type: CType, test: (part: CType) => boolean): boolean => somePart(type, test, ownedParts);

/** Through a pointer, a virtual destructor may be that of any derived class. */
const hasVirtualDestructor = (type: CType): boolean =>
  type.kind === 'record' && overloadsOf(type.record.scope.member(DESTRUCTOR)).some(({ virtual }) => virtual);

/** Whether the end of such an object runs a destructor of a class in view. */
export const runsDestructor = (type: CType): boolean =>
  someOwned(type, (part) =>
    part.kind === 'record'
      ? !userDefined(part.record, DESTRUCTOR).every(isEmpty)
      : isSmartPointer(part) && ownedParts(part).some(hasVirtualDestructor),
  );

/** As `runsDestructor`, with the classes out of view too. */
const mayRunDestructor = (type: CType): boolean => runsDestructor(type) || ownsUnseen(type);

const ownsUnseen = (type: CType): boolean => someOwned(type, (part) => part.kind === 'unknown' && !part.plain);

/** Whether `delete` may run a destructor that is out of view or virtual, or one for each element of an array. */
export const hidesDestructor = (target: CType, isArray: boolean): boolean =>
  ownsUnseen(target) || hasVirtualDestructor(target) || (isArray && runsDestructor(target));

/** Whether storing into such an object ends what it owned until then. */
export const dropsObjects = (type: CType): boolean =>
  someOwned(
    type,
    (part) => (isSmartPointer(part) || (part.kind === 'container' && !part.extent)) && runsDestructor(part),
  );

/** Marks what stands for the destructors of the operand's parts, unless a class out of view has one of them. */
export function asDestructors(action: Expression, type: CType): Expression {
  const isUnseen = someOwned(type, (part) => part.kind === 'unknown' && !part.plain && !isOfLibrary(part));
  return action.kind === 'opaque' && !isUnseen ? { ...action, slot: DESTRUCTORS } : action;
}

export const droppedObjects = (context: Context, operands: Operand[], span: Span): Operand =>
  unknownResult(context, 'the destructors of the objects that this drops', operands, span);

/** A temporary ends with its full expression or with the callee's body, and neither point is tracked. */
export function endOfTemporary(context: Context, type: CType, span: Span): Expression[] {
  if (!context.env.cpp || !runsDestructor(type)) return [];
  const what = type.kind === 'record' ? describeType(type) : 'object';
  return [unknownAction(context, `the destructor of a temporary ${what}`, [], span)];
}

/** What runs when the object at `place` ends. */
export function destroy(context: Context, place: Place, type: CType): Expression[] {
  const { span } = place;
  // Another library's lock guard ends by letting go.
  if (context.env.cpp && type.kind === 'unknown' && /(?:\b|_)lock\b|[a-z]Lock(?:er)?\b|[gG]uard\b/.test(type.name))
    return [unknownAction(context, `the destructor of ${describeType(type)}`, [], span)];
  if (!context.env.cpp || type.kind === 'unknown' || !mayRunDestructor(type)) return [];
  const self = lvalue(place, type);
  if (type.kind !== 'record') {
    const what = isSmartPointer(type) ? 'of what a smart pointer owns' : `of the elements of ${describeType(type)}`;
    return [asDestructors(unknownAction(context, context.withNote(`the destructors ${what}`), [self], span), type)];
  }
  const own = userDefined(type.record, DESTRUCTOR).map(
    (each) => callChosen(context, each, `~${type.record.name}`, { self, operands: [] }, span).value!,
  );
  const fields = type.record.fields.flatMap((field) => destroy(context, storageOf(place, field, span), field.type));
  return [...own, ...fields, ...type.record.bases.flatMap((base) => destroy(context, place, base))];
}
