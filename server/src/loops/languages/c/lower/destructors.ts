import type { Expression, Place, Span } from '../../../ir';
import { callChosen } from './calls';
import type { Context } from './context';
import { userDefined } from './objects';
import { lvalue, opaque, type Operand } from './operands';
import { storageOf } from './places';
import { DESTRUCTOR, overloadsOf, type FunctionEntity, type RecordType } from '../names/scope';
import { child, namedChildren } from '../syntax/tree';
import { describeType, type CType } from '../names/types';

const isEmpty = ({ definition }: FunctionEntity): boolean =>
  definition !== undefined && !definition.node.broken && namedChildren(child(definition.node, 'body')).length === 0;

const isSmart = (type: CType): boolean => type.kind === 'pointer' && type.wrapper === 'smart';

/** What ends when an object of this type does. */
function partsOf(type: CType): CType[] {
  if ('element' in type) return [type.element];
  if (type.kind === 'record') return [...type.record.bases, ...type.record.fields.map((field) => field.type)];
  return type.kind === 'pointer' && isSmart(type) ? [type.target] : [];
}

function somePart(type: CType, test: (part: CType) => boolean, seen = new Set<RecordType>()): boolean {
  if (type.kind === 'record' && seen.has(type.record)) return false;
  if (type.kind === 'record') seen.add(type.record);
  return test(type) || partsOf(type).some((part) => somePart(part, test, seen));
}

/** Through a pointer, a virtual destructor may be that of any derived class. */
const hasVirtualDestructor = (type: CType): boolean =>
  type.kind === 'record' && overloadsOf(type.record.scope.member(DESTRUCTOR)).some(({ virtual }) => virtual);

/** Whether the end of such an object runs a destructor of a class in view. */
export const runsDestructor = (type: CType): boolean =>
  somePart(type, (part) =>
    part.kind === 'record'
      ? !userDefined(part.record, DESTRUCTOR).every(isEmpty)
      : isSmart(part) && partsOf(part).some(hasVirtualDestructor),
  );

/** As `runsDestructor`, with the classes out of view too. */
const mayRunDestructor = (type: CType): boolean =>
  runsDestructor(type) || somePart(type, (part) => part.kind === 'unknown' && !part.plain);

export const mayRunOnDelete = (target: CType): boolean => mayRunDestructor(target) || hasVirtualDestructor(target);

/** Whether storing into such an object ends what it owned until then. */
export const dropsObjects = (type: CType): boolean =>
  somePart(type, (part) => (isSmart(part) || (part.kind === 'container' && !part.extent)) && runsDestructor(part));

export const droppedObjects = (context: Context, operands: Operand[], span: Span): Operand =>
  opaque(context, 'the destructors of the objects that this drops', operands, span);

/** A temporary ends with its full expression or with the callee's body, and neither point is tracked. */
export function endOfTemporary(context: Context, type: CType, span: Span): Expression[] {
  if (!context.env.cpp || !runsDestructor(type)) return [];
  const what = type.kind === 'record' ? describeType(type) : 'object';
  return [opaque(context, `the destructor of a temporary ${what}`, [], span).value!];
}

/** What runs when the object at `place` ends. */
export function destroy(context: Context, place: Place, type: CType): Expression[] {
  const { span } = place;
  if (!context.env.cpp || type.kind === 'unknown' || !mayRunDestructor(type)) return [];
  const self = lvalue(place, type);
  if (type.kind !== 'record') {
    const what = isSmart(type) ? 'of what a smart pointer owns' : `of the elements of ${describeType(type)}`;
    return [opaque(context, context.withNote(`the destructors ${what}`), [self], span).value!];
  }
  const own = userDefined(type.record, DESTRUCTOR).map(
    (each) => callChosen(context, each, `~${type.record.name}`, { self, operands: [] }, span).value!,
  );
  const fields = type.record.fields.flatMap((field) => destroy(context, storageOf(place, field, span), field.type));
  return [...own, ...fields, ...type.record.bases.flatMap((base) => destroy(context, place, base))];
}
