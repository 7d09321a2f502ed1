import {
  literal,
  select,
  sequence,
  ZERO,
  type BinaryOperator,
  type Expression,
  type Place,
  type Span,
} from '../../../ir';
import { readCharacter, readInteger } from '../../preprocessor/literals';
import { spell } from '../../preprocessor/tokens';
import { builtInBinary, builtInUnary, converted, isComparison, operate, sizeExpression } from '../model/arithmetic';
import { probe, type Context } from '../model/context';
import {
  action,
  addressOf,
  computed,
  constant,
  handedOver,
  opaqueNode,
  placeAfter,
  placeOf,
  pointee,
  rvalue,
  unknownResult,
  valueOf,
  type Operand,
} from '../model/operands';
import {
  BOOL,
  C_INT,
  CHAR,
  commonType,
  decayed,
  derivesFrom,
  DOUBLE,
  FLOAT,
  integerType,
  irType,
  isArithmetic,
  isClass,
  isUnseenClass,
  mayBeNumber,
  pointerTo,
  SIZE,
  typeKey,
  unknownType,
  VOID,
  type CType,
} from '../model/types';
import { readTypeDescriptor, readTypeName, reparse } from '../names/declarators';
import { isRedefined, mayBeOverloaded } from '../names/overloads';
import { child, namedChildren, unparenthesised, type Node } from '../syntax/tree';
import { lowerAssignment, lowerUpdate } from './assignments';
import { lowerCall, overloadedOperator } from './calls';
import { argumentFor, castTo, conditionOf } from './conversions';
import { lowerDelete, lowerNew } from './heap';
import { lowerLambda, lowerStatementExpression } from './lambdas';
import { constructTemporary } from './objects';
import { dereference, lowerMember, lowerName, lowerSubscript, takeAddress, thisPointer } from './places';

export const lowerCondition = (context: Context, node: Node): Expression =>
  conditionOf(context, lowerExpression(context, node));

/** What an expression does, when its value is not used. */
export function lowerEffects(context: Context, node: Node): Expression[] {
  if (node.type === 'comma_expression' && !context.env.declaredOperators.has('operator,'))
    return namedChildren(node).flatMap((each) => lowerEffects(context, each));
  return [discarded(context, lowerExpression(context, node))];
}

export function discarded(context: Context, operand: Operand): Expression {
  if (operand.effects) return operand.effects;
  if (!operand.place || operand.type.volatile) return valueOf(context, operand);
  return operand.place.kind === 'variable' ? ZERO : addressOf(context, operand.place);
}

export function lowerExpression(context: Context, node: Node): Operand {
  const operand = lowerByKind(context, node);
  const { type } = operand;
  if (type.kind === 'unknown' && type.plain && type.parameter) context.takeForNumber(type);
  return operand;
}

function lowerByKind(context: Context, node: Node): Operand {
  if (node.broken) return opaqueNode(context, 'code that does not parse', node);
  // Most nodes are one of these two, and need nothing of what follows.
  if (node.type === 'identifier') return lowerName(context, node);
  if (node.type === 'subscript_expression') return lowerSubscript(context, node);
  const span = context.span(node);
  const part = (field: string): Operand => lowerExpression(context, child(node, field)!);
  const operator = child(node, 'operator')?.text ?? '';
  switch (node.type) {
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
      return rvalue(literal(textOfString(context, node)), pointerTo({ ...CHAR, const: true }), span);
    case 'true':
    case 'false':
      return constant(node.type === 'true' ? 1 : 0, span, BOOL);
    case 'null':
      return constant(0, span, pointerTo(VOID));
    case 'this':
      return thisPointer(context, span) ?? unknownResult(context, '`this` outside a class', [], span);
    case 'parenthesized_expression': {
      const [inner] = namedChildren(node);
      return inner.type === 'compound_statement'
        ? lowerStatementExpression(context, inner)
        : lowerExpression(context, inner);
    }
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
      if (/^\w/.test(operator)) return opaqueNode(context, `\`${operator}\``, node);
      return lowerUnary(context, operator, part('argument'), span);
    case 'binary_expression':
      if (operator.endsWith('*') && operator !== '*') return opaqueNode(context, 'a pointer to a member', node);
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
      return rvalue({ ...computed(context.quote(node) + span.start, [], SIZE, span), nonNegative: true }, SIZE, span);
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
      const values = elements.map((each) => valueOf(context, each));
      return { ...rvalue(computed('{}', values, type, span), type, span), elements };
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

function textOfString({ unit, readsOwnTokens }: Context, { first, last, text }: Node): string {
  if (first === last) return text;
  return readsOwnTokens ? spell(unit.tokens.slice(first, last + 1)) : `${text}…${first}`;
}

function numberOf({ env }: Context, text: string, span: Span): Operand {
  if (/^(?:0|[1-9]\d{0,8})$/.test(text)) return constant(BigInt(text), span);
  const whole = readInteger(text);
  if (!whole) return rvalue(literal(text), /f$/i.test(text) ? FLOAT : DOUBLE, span);
  const { value, unsigned, long, decimal } = whole;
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
  const { place, type, expiring } = operand;
  const bind = (): Place => ({ ...placeAfter(context, steps, placeOf(context, operand)), span });
  if (place && (place.type.kind === 'aggregate' || isUnseenClass(type))) return { place: bind(), type, span, expiring };
  const value = sequence([...steps, valueOf(context, operand)]);
  return { value, type: decayed(type), span, bind: (place ?? operand.bind) && bind };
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
    return unknownResult(context, context.withNote(`${context.quote(node)}, which may be a cast`), [left, right], span);
  }
  // A type out of view that is compared with an integer is taken for one.
  const comparesIndex =
    isComparison(operator) && [left, right].every(({ type }) => type.kind === 'integer' || mayBeNumber(type));
  const isBuiltIn =
    (comparesIndex && left.type.kind !== right.type.kind) || !mayBeOverloaded(context, operator, [left, right]);
  if (isBuiltIn) for (const { type } of [left, right]) if (isUnseenClass(type)) context.takeForNumber(type);
  if (!isBuiltIn || operator === '<=>') return overloadedOperator(context, operator, [left, right], span);
  return builtInBinary(context, operator as BinaryOperator, left, right, span);
}

function endsInUndeclaredName(context: Context, node: Node): boolean {
  if (node.type === 'binary_expression') return endsInUndeclaredName(context, child(node, 'right')!);
  const inner = unparenthesised(node);
  return inner !== node && inner.type === 'identifier' && !context.scope.lookup(inner.text);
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
  return either(context, condition, a, b, span);
}

/** `condition ? a : b`. In C++ it names one of two objects, if they are of one type or class. */
export function either(context: Context, condition: Expression, a: Operand, b: Operand, span: Span): Operand {
  const choose = (then: Expression, otherwise: Expression, result: CType): Expression =>
    condition.kind === 'integer'
      ? condition.value
        ? then
        : otherwise
      : select(condition, then, otherwise, irType(result));
  const [first, second] = [decayed(a.type), decayed(b.type)];
  const areRelated = typeKey(a.type) === typeKey(b.type) || derivesFrom(a.type, b.type) || derivesFrom(b.type, a.type);
  if (context.env.cpp && !areRelated && (isClass(first) || isClass(second))) {
    const type = [first, second].find(({ kind }) => kind === 'container');
    const isText = [first, second].some(({ kind }) => kind === 'pointer') && type !== undefined;
    if (isText) return rvalue(choose(argumentFor(context, a, type), argumentFor(context, b, type), type), type, span);
    return unknownResult(context, 'the conversion in this `?:`', [rvalue(condition, BOOL, span), a, b], span);
  }
  const named = derivesFrom(a.type, b.type) ? b.type : a.type;
  const bind = (): Place => {
    const [then, otherwise] = [a, b].map((each) => addressOf(context, placeOf(context, each)));
    return pointee(choose(then, otherwise, pointerTo(named)), ZERO, named, span);
  };
  const namesObject = areRelated && [a, b].every((each) => (each.place ?? each.bind) && !each.expiring);
  if (namesObject && (isClass(named) || (named.kind === 'array' && context.env.cpp)))
    return { place: bind(), type: named, span };
  const isSecond =
    isArithmetic(first) ||
    isNull(a) ||
    (first.kind === 'pointer' && second.kind === 'pointer' && second.target.kind === 'void' && !isNull(b));
  const type =
    isArithmetic(first) && isArithmetic(second) && !(areRelated && context.env.cpp)
      ? commonType(first, second)
      : isSecond
        ? second
        : first;
  const convertedTo = (operand: Operand): Expression =>
    isClass(type) ? argumentFor(context, operand, type) : converted(context, operand, type);
  const value = choose(convertedTo(a), convertedTo(b), type);
  const mayBind = areRelated && [a, b].every((each) => each.place ?? each.bind);
  return { value, type, span, bind: mayBind ? bind : undefined };
}

const isNull = ({ value }: Operand): boolean => value?.kind === 'integer';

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
    // The grammar takes the `f()` of `sizeof(f())` for a type.
    const isCall =
      operand &&
      operand.last === operand.first + 2 &&
      child(operand, 'declarator')?.type === 'abstract_function_declarator';
    const [call] = (isCall && reparse(context, operand.first, operand.last + 1)) || [];
    if (call) return lowerExpression(context, call).type;
    if (operand) return readTypeDescriptor(context, operand);
    const isTypeName = written.type.endsWith('identifier') && context.scope.lookup(written.text)?.kind !== 'variable';
    const named = isTypeName ? readTypeName(context, written) : undefined;
    if (named && (named.kind !== 'unknown' || !context.scope.lookup(written.text) || named.parameter)) return named;
    return written.type === 'string_literal' ? unknownType(written.text, true) : lowerExpression(context, written).type;
  });
  return rvalue(sizeExpression(type, context.span(node)), SIZE, context.span(node));
}

export const lowerArguments = (context: Context, list: Node | undefined): Operand[] =>
  namedChildren(list).map((each) => lowerExpression(context, each));

export const valuesOf = (context: Context, operands: Operand[]): Expression[] =>
  operands.map((each) => handedOver(context, each));
