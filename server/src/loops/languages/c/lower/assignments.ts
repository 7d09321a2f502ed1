import {
  assign,
  type Assignment,
  type BinaryOperator,
  type Expression,
  type Place,
  read,
  sequence,
  type Span,
  ZERO,
} from '../../../ir';
import { isRedefined, mayBeOverloaded } from '../names/overloads';
import {
  decayed,
  describeType,
  holdsMovable,
  irType,
  isArithmetic,
  isClass,
  isSmartPointer,
  isTuple,
  pointerTo,
  typeKey,
} from '../model/types';
import { child, lastPart, type Node } from '../syntax/tree';
import { converted, operationType } from '../model/arithmetic';
import { overloadedOperator } from './calls';
import { Context } from '../model/context';
import { argumentFor, castTo, valueFor } from './conversions';
import { droppedObjects, dropsObjects } from './destructors';
import { lowerArguments, lowerExpression } from './expressions';
import { release } from './heap';
import { copiesAsBytes } from './objects';
import {
  action,
  addressOf,
  constant,
  lvalue,
  observed,
  type Operand,
  placeAfter,
  placeOf,
  pointee,
  repeatablePlace,
  rvalue,
  takenOver,
  unknownResult,
  valueOf,
} from '../model/operands';
import { resolveName } from '../names/lookup';
import { fieldOperand } from './places';

export function lowerAssignment(context: Context, node: Node, written: string): Operand {
  const span = context.span(node);
  if (written === '=' && isTie(context, child(node, 'left')!)) return assignTied(context, node, span);
  const left = lowerExpression(context, child(node, 'left')!);
  const target = !left.place && left.bind ? lvalue(left.bind(), left.type) : left;
  const source = child(node, 'right')!;
  const { type } = target;
  if (written === '=' && target.place && copiesAsBytes(type, 'operator=')) {
    if (type.kind === 'pointer' && type.wrapper === 'span')
      return unknownResult(context, 'an assignment to a span', [target, lowerExpression(context, source)], span);
    if (dropsObjects(type)) return droppedObjects(context, [target, lowerExpression(context, source)], span);
    if (isSmartPointer(type)) return assignSmartPointer(context, target, source, span);
    if (holdsMovable(type) && source.type !== 'initializer_list')
      return assignOwner(context, target, lowerExpression(context, source), span);
    return stored(context, target, assign(target.place, valueFor(context, source, type)), span);
  }
  return compoundAssignment(context, written, target, lowerExpression(context, source), span);
}

export function compoundAssignment(
  context: Context,
  written: string,
  target: Operand,
  source: Operand,
  span: Span,
): Operand {
  if (
    written === '=' ||
    mayBeOverloaded(context, written, [target]) ||
    isRedefined(context, written, [target, source]) ||
    (source.type.kind === 'unknown' && isClass(source.type))
  ) {
    return overloadedOperator(context, written, [target, source], span);
  }
  const place = placeOf(context, target);
  const operator = written.slice(0, -1) as BinaryOperator;
  const operand = isClass(source.type) ? castTo(context, source, target.type, span) : source;
  if (target.type.kind === 'pointer')
    return stored(context, target, { kind: 'assign', place, operator, value: valueOf(context, operand) }, span);
  const type = operationType(operator, target.type, decayed(operand.type));
  const value = operator === '<<' || operator === '>>' ? valueOf(context, operand) : converted(context, operand, type);
  const wider = typeKey(type) === typeKey(target.type) ? undefined : { operationType: irType(type) };
  return stored(context, target, { kind: 'assign', place, operator, value, ...wider }, span);
}

function isTie(context: Context, node: Node): boolean {
  const callee = node.type === 'call_expression' ? child(node, 'function')! : undefined;
  return callee !== undefined && lastPart(callee).text === 'tie' && resolveName(context, callee).standard;
}

/** `std::tie(a, b) = parts` sets `a` and then `b`, and keeps the address of neither. */
function assignTied(context: Context, node: Node, span: Span): Operand {
  const targets = lowerArguments(context, child(child(node, 'left'), 'arguments'));
  const source = lowerExpression(context, child(node, 'right')!);
  const fields = isTuple(source.type) ? source.type.record.fields : [];
  if (
    fields.length !== targets.length ||
    !targets.every(({ place, type }) => place && isArithmetic(type) && !type.volatile)
  )
    return unknownResult(context, 'this assignment to `std::tie`', [...targets, source], span);
  const steps: Expression[] = [];

  // A subscript is worked out before any of the stores.
  const fixed = targets.map(({ place, type }) => {
    if (place!.kind === 'variable') return place!;
    const pointer = context.temporary(pointerTo(type), span);
    steps.push(assign(pointer, addressOf(context, place!)));
    return pointee(read(pointer), ZERO, type, place!.span);
  });
  const parts = context.temporary(source.type, span);
  steps.push(assign(parts, valueOf(context, source)));
  const stores = fields.map((field, at) =>
    assign(
      fixed[at],
      argumentFor(context, fieldOperand(context, lvalue(parts, source.type), field, span), targets[at].type),
    ),
  );
  return action([...steps, ...stores], span);
}

/** It frees what it owned until now. */
function assignSmartPointer(context: Context, target: Operand, source: Node, span: Span): Operand {
  const { type } = target;
  const steps: Expression[] = [];
  const next = context.temporary(type, span);
  steps.push(assign(next, valueFor(context, source, type)));
  const place = repeatablePlace(context, target, steps);
  steps.push(...release(context, lvalue(place, type), span), assign(place, read(next)));
  return { ...lvalue(placeAfter(context, steps, place), type), effects: sequence(steps) };
}

/** `=` on a container, or on a class that holds one. */
function assignOwner(context: Context, target: Operand, source: Operand, span: Span): Operand {
  const { type } = target;
  // `values = 0.0` and `text = 'c'` do not mean what a constructor would make of them.
  if (isArithmetic(source.type))
    return unknownResult(context, `the assignment of a number to ${describeType(type)}`, [target, source], span);
  const steps: Expression[] = [];
  const place = repeatablePlace(context, target, steps);
  steps.push(assign(place, argumentFor(context, source, type)), ...takenOver(context, place, source));
  return { ...lvalue(placeAfter(context, steps, place), type), effects: sequence(steps) };
}

/** In C++ the result of an assignment is the object that it changed. */
function stored(context: Context, { type }: Operand, assignment: Assignment, span: Span): Operand {
  const bind = (): Place => {
    const steps: Expression[] = [];
    const place = repeatablePlace(context, lvalue(assignment.place, type), steps);
    return placeAfter(context, [...steps, observed({ ...assignment, place }, type, span)], place);
  };
  return {
    value: observed(assignment, type, span),
    type: decayed(type),
    span,
    bind: context.env.cpp ? bind : undefined,
  };
}

export function lowerUpdate(
  context: Context,
  operator: string,
  target: Operand,
  isPostfix: boolean,
  span: Span,
): Operand {
  const operands = isPostfix ? [target, constant(0, span)] : [target];
  if (isClass(target.type) || isRedefined(context, operator, operands))
    return overloadedOperator(context, operator, operands, span);
  const result = compoundAssignment(context, `${operator[0]}=`, target, constant(1, span), span);
  const assignment = result.value?.kind === 'effect' ? result.value.operands[0] : result.value;
  if (!isPostfix || assignment?.kind !== 'assign') return result;
  assignment.yieldsOld = true;
  return rvalue(result.value!, result.type, span);
}
