/** The one way for front ends to make IR. `expressions.ts` says what each node means. */
import type { Assignment, BinaryOperator, Expression, Opaque, Place, Section, Subscript } from './expressions';
import type { Statement } from './statements';
import { BOOLEAN, type Span, type Type, type Variable } from './storage';

type Node<Kind extends Expression['kind']> = Expression & { kind: Kind };
type Dimension = Omit<Subscript, 'index'>;

export const NOWHERE: Span = { start: 0, end: 0 };

export const integer = (value: bigint | number): Expression => ({ kind: 'integer', value: BigInt(value) });
export const ZERO = integer(0);
export const ONE = integer(1);
export const literal = (text: string): Expression => ({ kind: 'literal', text });
export const constantOf = (value: Expression): bigint | undefined =>
  value.kind === 'integer' ? value.value : undefined;

/** Every index of a dimension. Through a pointer, those before it too. */
export const WHOLE_DIMENSION: Section = { kind: 'section' };

export const variablePlace = (variable: Variable, span: Span): Place & { kind: 'variable' } => ({
  kind: 'variable',
  variable,
  type: variable.type,
  span,
});

export function fieldPlace(record: Place, name: string, type: Type, span: Span): Place & { kind: 'field' } {
  return { kind: 'field', record, name, type, span };
}

export function elementPlace(
  array: Place,
  index: Expression | Section,
  type: Type,
  span: Span,
  dimension?: Dimension,
): Place {
  return { kind: 'element', array, index, type, span, ...dimension };
}

export function pointeePlace(
  pointer: Expression,
  index: Expression | Section,
  type: Type,
  span: Span,
  dimension?: Dimension,
): Place {
  return { kind: 'pointee', pointer, index, type, span, ...dimension };
}

export const read = (place: Place): Expression => ({ kind: 'read', place });
export const address = (place: Place): Expression => ({ kind: 'address', place });
export const assign = (place: Place, value: Expression): Assignment => ({ kind: 'assign', place, value });

/** Copies an aggregate: afterwards each pointer in `target` points where the same one in `source` does. */
export const copy = (target: Place, source: Place): Assignment => assign(target, read(source));

export function sequence(expressions: Expression[]): Expression {
  return expressions.length > 1 ? { kind: 'sequence', expressions } : (expressions[0] ?? ZERO);
}

export const not = (operand: Expression): Expression => ({ kind: 'unary', operator: '!', operand, type: BOOLEAN });
export const convert = (operand: Expression, type: Type): Expression => ({ kind: 'convert', operand, type });

export function binary(operator: BinaryOperator, left: Expression, right: Expression, type: Type): Expression {
  return { kind: 'binary', operator, left, right, type };
}

export function select(condition: Expression, then: Expression, otherwise: Expression, type: Type): Expression {
  return { kind: 'select', condition, then, otherwise, type };
}

export function pure(name: string, operands: Expression[], type: Type, span: Span): Node<'pure'> {
  return { kind: 'pure', name, operands, type, span };
}

export function allocate(operands: Expression[], span: Span, deep = false): Node<'allocate'> {
  return { kind: 'allocate', operands, deep, span };
}

export function effect(
  resource: string,
  operands: Expression[],
  type: Type,
  span: Span,
  threadSafe = true,
): Node<'effect'> {
  return { kind: 'effect', resource, operands, threadSafe, type, span };
}

export function opaque(reason: string, operands: Expression[], variables: Variable[], span: Span): Opaque {
  return { kind: 'opaque', reason, operands, variables, span };
}

export const input = (type: Type, span: Span): Expression => ({ kind: 'input', type, span });

/** Give it as `operands` every pointer that the value may be, or be derived from. */
export function unfollowed(type: Type, span: Span, operands: Expression[] = []): Expression {
  return { kind: 'unfollowed', operands, type, span };
}

export const escaping = (operand: Expression): Expression => ({ kind: 'escape', operand });
export const guessed = (text: string, operand: Expression): Expression => ({ kind: 'guess', text, operand });
export const assumed = (operand: Expression, span: Span): Expression => ({ kind: 'assume', operand, span });

export const evaluate = (expression: Expression, span: Span): Statement => ({ kind: 'evaluate', expression, span });

export function when(condition: Expression, then: Statement[], span: Span, otherwise: Statement[] = []): Statement {
  return { kind: 'if', condition, then, otherwise, span };
}
