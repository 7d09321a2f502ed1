import {
  binary,
  convert,
  integer,
  not,
  POINTER,
  ZERO,
  type BinaryOperator,
  type Expression,
  type Span,
} from '../../../ir';
import { applyOperator } from '../../preprocessor/literals';
import type { Context } from './context';
import { addressOf, computed, pointee, rvalue, unknownResult, valueOf, type Operand } from './operands';
import {
  BOOL,
  commonType,
  decayed,
  derivesFrom,
  irType,
  isArithmetic,
  LONG,
  promoted,
  SIZE,
  sizeOf,
  typeKey,
  unqualified,
  type CType,
} from './types';

const COMPARISONS = new Set(['<', '<=', '==', '!=', '>', '>=']);
export const isComparison = (operator: string): boolean => COMPARISONS.has(operator);

function wrap(value: bigint, type: CType): bigint {
  if (type.kind === 'bool') return BigInt(value !== 0n);
  if (type.kind !== 'integer') return value;
  return type.signed ? BigInt.asIntN(type.bits, value) : BigInt.asUintN(type.bits, value);
}

/** Converts between built-in types. A conversion that keeps every value leaves no trace. */
export function convertValue(value: Expression, from: CType, to: CType): Expression {
  if (to.kind === 'pointer') {
    const isFresh = value.kind === 'allocate' || value.kind === 'integer';
    const keepsStride = from.kind === 'pointer' && haveSameLayout(from.target, to.target);
    if (isFresh || keepsStride) return value;
    const layout = isArithmetic(to.target) ? `${sizeOf(to.target)}` : typeKey(unqualified(to.target));
    return { kind: 'convert', operand: value, type: POINTER, layout };
  }
  if (to.kind !== 'integer' && to.kind !== 'real' && to.kind !== 'bool') return value;
  if (value.kind === 'integer')
    return to.kind === 'real' ? { kind: 'literal', text: `${value.value}.0` } : integer(wrap(value.value, to));
  if (to.kind === 'integer' && (from.kind === 'integer' || from.kind === 'bool')) {
    const fits =
      from.kind !== 'integer' || (from.signed === to.signed ? from.bits <= to.bits : to.signed && from.bits < to.bits);
    // Unlike signed arithmetic, a conversion that overflows is defined: it wraps.
    return fits ? value : convert(value, { kind: 'integer', bits: to.bits, signed: to.signed, wraps: true });
  }
  return typeKey(from) === typeKey(to) ? value : convert(value, irType(to));
}

/** Whether an index means the same place in an array of `a` and in one of `b`, and in the rows that these point to. */
function haveSameLayout(a: CType, b: CType): boolean {
  if (typeKey(a) === typeKey(b) || derivesFrom(a, b) || derivesFrom(b, a)) return true;
  if (a.kind === 'pointer' && b.kind === 'pointer')
    return b.target.kind === 'void' || haveSameLayout(a.target, b.target);
  return isArithmetic(a) && isArithmetic(b) && sizeOf(a) !== undefined && sizeOf(a) === sizeOf(b);
}

export const converted = (context: Context, operand: Operand, to: CType): Expression =>
  convertValue(valueOf(context, operand), decayed(operand.type), to);

/** An operation in `type`, folded if both operands are constants. */
export function operate(operator: BinaryOperator, left: Expression, right: Expression, type: CType): Expression {
  if (left.kind === 'integer' && right.kind === 'integer') {
    const value = applyOperator(operator, left.value, right.value);
    if (value !== undefined) return integer(wrap(value, type));
  }
  return binary(operator, left, right, irType(type));
}

export function negated(value: Expression, type: CType): Expression {
  if (value.kind === 'integer') return integer(wrap(-value.value, type));
  return value.kind === 'literal'
    ? { kind: 'literal', text: `-${value.text}` }
    : { kind: 'unary', operator: '-', operand: value, type: irType(type) };
}

export const negation = (value: Expression): Expression =>
  value.kind === 'integer' ? integer(BigInt(value.value === 0n)) : not(value);

/** The type that `left operator right` works in. */
export const operationType = (operator: string, left: CType, right: CType): CType =>
  operator === '<<' || operator === '>>' ? promoted(left) : commonType(left, right);

/** C's binary operators on numbers and pointers. */
export function builtInBinary(
  context: Context,
  operator: BinaryOperator,
  left: Operand,
  right: Operand,
  span: Span,
): Operand {
  const [a, b] = [decayed(left.type), decayed(right.type)];
  if (a.kind === 'pointer' || b.kind === 'pointer') return pointerBinary(context, operator, left, right, span);
  const type = operationType(operator, a, b);
  const isShift = operator === '<<' || operator === '>>';
  const value = operate(
    operator,
    converted(context, left, type),
    isShift ? valueOf(context, right) : converted(context, right, type),
    type,
  );
  return rvalue(value, isComparison(operator) ? BOOL : type, span);
}

function pointerBinary(context: Context, operator: BinaryOperator, left: Operand, right: Operand, span: Span): Operand {
  const [a, b] = [decayed(left.type), decayed(right.type)];
  if (isComparison(operator) || (operator === '-' && b.kind === 'pointer')) {
    const value = binary(operator, valueOf(context, left), valueOf(context, right), POINTER);
    return rvalue(value, operator === '-' ? LONG : BOOL, span);
  }
  const [pointer, offset, type] = a.kind === 'pointer' ? [left, right, a] : [right, left, b];
  if (type.kind !== 'pointer' || (operator !== '+' && operator !== '-')) {
    return unknownResult(context, context.withNote(`\`${operator}\` on a pointer`), [left, right], span);
  }
  const steps = valueOf(context, offset);
  const target = pointee(valueOf(context, pointer), operator === '+' ? steps : negated(steps, LONG), type.target, span);
  return rvalue(addressOf(context, target), type, span);
}

export function builtInUnary(context: Context, operator: string, operand: Operand, span: Span): Operand {
  if (operator === '!') return rvalue(negation(truthOf(context, operand)), BOOL, span);
  const type = promoted(decayed(operand.type));
  const value = valueOf(context, operand);
  if (operator === '+') return rvalue(value, type, span);
  if (operator === '-') return rvalue(negated(value, type), type, span);
  if (value.kind === 'integer') return rvalue(integer(wrap(~value.value, type)), type, span);
  return rvalue({ kind: 'unary', operator: '~', operand: value, type: irType(type) }, type, span);
}

/** A number or pointer as a condition. */
export function truthOf(context: Context, operand: Operand): Expression {
  const type = decayed(operand.type);
  const value = valueOf(context, operand);
  if (type.kind === 'bool') return value;
  return type.kind === 'pointer' ? binary('!=', value, ZERO, POINTER) : operate('!=', value, ZERO, promoted(type));
}

/** The size of a type in bytes: a symbol of its own where layout decides it. */
export function sizeExpression(type: CType, span: Span): Expression {
  const known = sizeOf(type);
  if (known !== undefined) return { kind: 'integer', value: known };
  if (type.kind === 'array' && type.extent) return operate('*', type.extent, sizeExpression(type.element, span), SIZE);
  return { ...computed(`sizeof(${typeKey(type) || span.start})`, [], SIZE, span), nonNegative: true };
}
