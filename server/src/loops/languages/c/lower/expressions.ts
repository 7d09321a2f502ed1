import type { Assignment, BinaryOperator, Expression, Span } from '../../../ir';
import { readCharacter, readInteger } from '../../preprocessor/literals';
import { builtInBinary, builtInUnary, converted, isComparison, operate, operationType } from './arithmetic';
import { lowerCall, overloadedOperator } from './calls';
import type { Context } from './context';
import { readTypeDescriptor, readTypeName } from '../names/declarators';
import { droppedObjects, dropsObjects } from './destructors';
import { lowerLambda, lowerStatementExpression } from './lambdas';
import { lowerMember, lowerName, lowerSubscript, dereference, takeAddress, thisPointer } from './places';
import { lowerDelete, lowerNew } from './heap';
import { castTo, conditionOf, constructTemporary, valueFor, copiesAsBytes } from './objects';
import {
  action,
  address,
  constant,
  handedOver,
  lvalue,
  observed,
  opaque,
  opaqueNode,
  placeOf,
  pointee,
  pure,
  rvalue,
  sequence,
  valueOf,
  ZERO,
  type Operand,
} from './operands';
import { isRedefined, mayBeOverloaded } from '../names/overloads';
import { child, namedChildren, unparenthesised, type Node } from '../syntax/tree';
import {
  BOOL,
  CHAR,
  commonType,
  C_INT,
  decayed,
  DOUBLE,
  FLOAT,
  integerType,
  irType,
  isArithmetic,
  isClass,
  pointerTo,
  SIZE,
  sizeOf,
  typeKey,
  unknownType,
  VOID,
  type CType,
} from '../names/types';

/** Reads something only for its type or constant value, so that nothing of it runs. */
export function probe<T>(context: Context, lower: () => T): T {
  let result: T | undefined;
  context.probes++;
  context.collect(() => (result = lower()));
  context.probes--;
  return result!;
}

export function constantOf(context: Context, node: Node): bigint | undefined {
  const { value } = probe(context, () => lowerExpression(context, node));
  return value?.kind === 'integer' ? value.value : undefined;
}

export const holdsStatements = (node: Node): boolean =>
  node.type === 'compound_statement' || node.children.some(holdsStatements);

export const lowerCondition = (context: Context, node: Node): Expression =>
  conditionOf(context, lowerExpression(context, node));

/** What an expression does, when its value is not used. */
export function lowerEffects(context: Context, node: Node): Expression[] {
  if (node.type === 'comma_expression' && !context.env.declaredOperators.has('operator,'))
    return namedChildren(node).flatMap((each) => lowerEffects(context, each));
  return [discarded(context, lowerExpression(context, node))];
}

export function discarded(context: Context, operand: Operand): Expression {
  if (!operand.place || operand.type.volatile) return valueOf(context, operand);
  return operand.place.kind === 'variable' ? ZERO : address(context, operand.place);
}

export function lowerExpression(context: Context, node: Node): Operand {
  if (node.broken) return opaqueNode(context, 'code that does not parse', node);
  const span = context.span(node);
  const part = (field: string): Operand => lowerExpression(context, child(node, field)!);
  const operator = child(node, 'operator')?.text ?? '';
  switch (node.type) {
    case 'identifier':
    case 'qualified_identifier':
    case 'template_function':
      return lowerName(context, node);
    case 'number_literal':
      return context.env.cpp && node.text.includes('_')
        ? opaqueNode(context, `the literal operator that ${context.quote(node)} calls`, node)
        : numberOf(context, node.text, span);
    case 'char_literal': {
      const value = readCharacter(node.text);
      return value === undefined
        ? rvalue({ kind: 'literal', text: node.text }, C_INT, span)
        : constant(value, span, context.env.cpp ? CHAR : C_INT);
    }
    case 'string_literal':
    case 'concatenated_string':
      return rvalue(
        { kind: 'literal', text: node.first === node.last ? node.text : `${node.text}…${span.start}` },
        pointerTo({ ...CHAR, const: true }),
        span,
      );
    case 'true':
    case 'false':
      return constant(node.type === 'true' ? 1 : 0, span, BOOL);
    case 'null':
      return constant(0, span, pointerTo(VOID));
    case 'this':
      return thisPointer(context, span) ?? opaque(context, '`this` outside a class', [], span);
    case 'parenthesized_expression': {
      const [inner] = namedChildren(node);
      return inner.type === 'compound_statement'
        ? lowerStatementExpression(context, inner)
        : lowerExpression(context, inner);
    }
    case 'subscript_expression':
      return lowerSubscript(context, node);
    case 'field_expression':
      return lowerMember(context, node);
    case 'pointer_expression': {
      const operand = part('argument');
      if (operator === '*') return dereference(context, operand, span);
      return isRedefined(context, operator, [operand])
        ? overloadedOperator(context, operator, [operand], span)
        : takeAddress(context, operand, span);
    }
    case 'unary_expression':
      return lowerUnary(context, operator, part('argument'), span);
    case 'binary_expression':
      return lowerBinary(context, node, operator);
    case 'assignment_expression':
      return lowerAssignment(context, node, operator);
    case 'update_expression':
      return lowerUpdate(context, operator, part('argument'), node.children[0].named, span);
    case 'conditional_expression':
      return lowerConditional(context, node);
    case 'comma_expression': {
      const [left, right] = [part('left'), part('right')];
      return isRedefined(context, ',', [left, right])
        ? overloadedOperator(context, ',', [left, right], span)
        : after(context, [discarded(context, left)], right, span);
    }
    case 'cast_expression':
      return lowerCast(context, node);
    case 'call_expression':
      return lowerCall(context, node);
    case 'sizeof_expression':
      return lowerSizeof(context, node);
    case 'alignof_expression':
    case 'offsetof_expression':
      return rvalue({ ...pure(context.quote(node) + span.start, [], SIZE, span), nonNegative: true }, SIZE, span);
    case 'compound_literal_expression': {
      const written = child(node, 'type')!;
      const type =
        written.type === 'type_descriptor' ? readTypeDescriptor(context, written) : readTypeName(context, written);
      return constructTemporary(context, type, child(node, 'value')!, span);
    }
    case 'initializer_list': {
      const elements = namedChildren(node).map((each) =>
        lowerExpression(context, child(each.type === 'initializer_pair' ? each : undefined, 'value') ?? each),
      );
      const type = unknownType('{}', false);
      return rvalue(
        pure(
          '{}',
          elements.map((each) => valueOf(context, each)),
          type,
          span,
        ),
        type,
        span,
      );
    }
    case 'lambda_expression':
      return lowerLambda(context, node);
    case 'new_expression':
      return lowerNew(context, node);
    case 'delete_expression':
      return lowerDelete(context, node);
    case 'gnu_asm_expression':
      return opaqueNode(context, 'inline assembly', node);
    default:
      return opaqueNode(context, context.quote(node), node);
  }
}

function numberOf({ env }: Context, text: string, span: Span): Operand {
  const literal = readInteger(text);
  if (!literal) return rvalue({ kind: 'literal', text }, /f$/i.test(text) ? FLOAT : DOUBLE, span);
  const { value, unsigned, long, decimal } = literal;
  const candidates = [integerType(32, true), integerType(32, false), integerType(64, true)].filter(
    ({ bits, signed }) =>
      (bits === 64 || !long || (env.longBits === 32 && !/ll/i.test(text))) &&
      (signed ? !unsigned : unsigned || !decimal),
  );
  return constant(
    value,
    span,
    candidates.find(({ bits, signed }) => value < 1n << BigInt(signed ? bits - 1 : bits)) ?? SIZE,
  );
}

/** `operand`, once `steps` have run. */
export function after(context: Context, steps: Expression[], operand: Operand, span: Span): Operand {
  if (steps.length === 0) return operand;
  const { place, type } = operand;
  if (place?.type.kind !== 'aggregate')
    return rvalue(sequence([...steps, valueOf(context, operand)]), decayed(type), span);
  return { place: pointee(sequence([...steps, address(context, place)]), ZERO, type, span), type, span };
}

function lowerUnary(context: Context, operator: string, operand: Operand, span: Span): Operand {
  return mayBeOverloaded(context, operator, [operand])
    ? overloadedOperator(context, operator, [operand], span)
    : builtInUnary(context, operator, operand, span);
}

function lowerBinary(context: Context, node: Node, operator: string): Operand {
  const span = context.span(node);
  const [left, right] = [
    lowerExpression(context, child(node, 'left')!),
    lowerExpression(context, child(node, 'right')!),
  ];
  if ((operator === '&&' || operator === '||') && !isRedefined(context, operator, [left, right])) {
    const [first, second] = [conditionOf(context, left), conditionOf(context, right)];
    const isSettled = first.kind === 'integer' && (first.value !== 0n) === (operator === '||');
    return rvalue(isSettled ? first : operate(operator, first, second, BOOL), BOOL, span);
  }
  if (operator === '&' && right.place && endsInUndeclaredName(context, child(node, 'left')!)) {
    return opaque(context, context.withNote(`${context.quote(node)}, which may be a cast`), [left, right], span);
  }
  // Whatever is compared with an integer is taken for one.
  const comparesIndex =
    isComparison(operator) &&
    [left, right].every(({ type }) => type.kind === 'integer' || (type.kind === 'unknown' && type.name !== '{}'));
  const isBuiltIn =
    (comparesIndex && left.type.kind !== right.type.kind) || !mayBeOverloaded(context, operator, [left, right]);
  if (!isBuiltIn || operator === '<=>') return overloadedOperator(context, operator, [left, right], span);
  return builtInBinary(context, operator as BinaryOperator, left, right, span);
}

function endsInUndeclaredName(context: Context, node: Node): boolean {
  if (node.type === 'binary_expression') return endsInUndeclaredName(context, child(node, 'right')!);
  const inner = unparenthesised(node);
  return inner !== node && inner.type === 'identifier' && !context.scope.lookup(inner.text);
}

function lowerAssignment(context: Context, node: Node, written: string): Operand {
  const span = context.span(node);
  const left = lowerExpression(context, child(node, 'left')!);
  const target = !left.place && left.bind ? lvalue(left.bind(), left.type) : left;
  const source = child(node, 'right')!;
  const { type } = target;
  if (written === '=' && target.place && copiesAsBytes(type, 'operator=')) {
    if (type.kind === 'pointer' && type.wrapper === 'span')
      return opaque(context, 'an assignment to a span', [target, lowerExpression(context, source)], span);
    if (dropsObjects(type)) return droppedObjects(context, [target, lowerExpression(context, source)], span);
    return stored(target, { kind: 'assign', place: target.place, value: valueFor(context, source, type) }, span);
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
    return stored(target, { kind: 'assign', place, operator, value: valueOf(context, operand) }, span);
  const type = operationType(operator, target.type, decayed(operand.type));
  const value = operator === '<<' || operator === '>>' ? valueOf(context, operand) : converted(context, operand, type);
  const wider = typeKey(type) === typeKey(target.type) ? undefined : { operationType: irType(type) };
  return stored(target, { kind: 'assign', place, operator, value, ...wider }, span);
}

function stored({ type }: Operand, assignment: Assignment, span: Span): Operand {
  return rvalue(observed(assignment, type, span), decayed(type), span);
}

function lowerUpdate(context: Context, operator: string, target: Operand, isPostfix: boolean, span: Span): Operand {
  const operands = isPostfix ? [target, constant(0, span)] : [target];
  if (isClass(target.type) || isRedefined(context, operator, operands))
    return overloadedOperator(context, operator, operands, span);
  const result = compoundAssignment(context, `${operator[0]}=`, target, constant(1, span), span);
  const assignment = result.value?.kind === 'effect' ? result.value.operands[0] : result.value;
  if (isPostfix && assignment?.kind === 'assign') assignment.yieldsOld = true;
  return result;
}

function lowerConditional(context: Context, node: Node): Operand {
  const span = context.span(node);
  const consequence = child(node, 'consequence');
  if (!consequence) return opaqueNode(context, '`?:` without a middle operand', node);
  const condition = lowerCondition(context, child(node, 'condition')!);
  // A recursive `constexpr` function ends only because the other branch is not taken.
  if (context.foldedCalls && condition.kind === 'integer')
    return lowerExpression(context, condition.value ? consequence : child(node, 'alternative')!);
  const [a, b] = [consequence, child(node, 'alternative')!].map((each) => lowerExpression(context, each));
  const [first, second] = [decayed(a.type), decayed(b.type)];
  const type =
    isArithmetic(first) && isArithmetic(second) ? commonType(first, second) : isArithmetic(first) ? second : first;
  const choose = (then: Expression, otherwise: Expression, result: CType): Expression =>
    condition.kind === 'integer'
      ? condition.value
        ? then
        : otherwise
      : { kind: 'select', condition, then, otherwise, type: irType(result) };
  const areAlike = a.place && b.place && typeKey(a.type) === typeKey(b.type) && a.type.kind !== 'array';
  const bind = (): ReturnType<typeof pointee> =>
    pointee(choose(address(context, a.place!), address(context, b.place!), pointerTo(a.type)), ZERO, a.type, span);
  if (areAlike && isClass(type)) return { place: bind(), type: a.type, span };
  return {
    value: choose(converted(context, a, type), converted(context, b, type), type),
    type,
    span,
    bind: areAlike ? bind : undefined,
  };
}

function lowerCast(context: Context, node: Node): Operand {
  const span = context.span(node);
  const descriptor = child(node, 'type')!;
  const kind = context.scope.lookup(child(descriptor, 'type')?.text ?? '')?.kind;
  if (kind === 'variable' || kind === 'constant' || kind === 'field' || kind === 'functions') {
    return opaqueNode(context, `${context.quote(node)}, which was misread as a cast`, node);
  }
  const type = readTypeDescriptor(context, descriptor);
  const operand = lowerExpression(context, child(node, 'value')!);
  return type.kind === 'void' ? action([discarded(context, operand)], span) : castTo(context, operand, type, span);
}

function lowerSizeof(context: Context, node: Node): Operand {
  const descriptor = child(node, 'type');
  const operand = descriptor && context.scope.lookup(descriptor.text)?.kind === 'variable' ? undefined : descriptor;
  const written = unparenthesised(child(node, 'value') ?? descriptor!);
  const type = probe(context, () => {
    if (operand) return readTypeDescriptor(context, operand);
    const isTypeName = written.type.endsWith('identifier') && context.scope.lookup(written.text)?.kind !== 'variable';
    const named = isTypeName ? readTypeName(context, written) : undefined;
    if (named && (named.kind !== 'unknown' || !context.scope.lookup(written.text) || named.parameter)) return named;
    return written.type === 'string_literal' ? unknownType(written.text, true) : lowerExpression(context, written).type;
  });
  return rvalue(sizeExpression(type, context.span(node)), SIZE, context.span(node));
}

/** The size of a type in bytes: a symbol of its own where layout decides it. */
export function sizeExpression(type: CType, span: Span): Expression {
  const known = sizeOf(type);
  if (known !== undefined) return { kind: 'integer', value: known };
  if (type.kind === 'array' && type.extent) return operate('*', type.extent, sizeExpression(type.element, span), SIZE);
  return { ...pure(`sizeof(${typeKey(type) || span.start})`, [], SIZE, span), nonNegative: true };
}

export const lowerArguments = (context: Context, list: Node | undefined): Operand[] =>
  namedChildren(list).map((each) => lowerExpression(context, each));

export const valuesOf = (context: Context, operands: Operand[]): Expression[] =>
  operands.map((each) => handedOver(context, each));
