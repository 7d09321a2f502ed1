import type { BinaryOperator, Span } from '../../ir';

export interface Name {
  text: string;
  span: Span;
}

/** A scalar has no subscripts. */
export interface Reference {
  kind: 'reference';
  name: Name;
  subscripts: Term[];
  span: Span;
}

export type Term =
  | Reference
  | { kind: 'number'; text: string; span: Span }
  | { kind: 'unary'; operator: '-' | '!' | '~'; operand: Term; span: Span }
  | { kind: 'binary'; operator: BinaryOperator; left: Term; right: Term; span: Span }
  | { kind: 'select'; condition: Term; then: Term; otherwise: Term; span: Span }
  | { kind: 'call'; name: Name; operands: Term[]; span: Span };

export interface LoopSyntax {
  kind: 'loop';
  /** `null` if it does not parse. */
  header: { index: Name; first: Term; last: Term; step?: Term } | null;
  body: Clause[];
  span: Span;
  keyword: Span;
  headerSpan: Span;
}

export type Clause =
  | LoopSyntax
  | { kind: 'assign'; target: Reference; operator?: BinaryOperator; value: Term; span: Span }
  | { kind: 'if'; condition: Term | null; then: Clause[]; otherwise: Clause[]; span: Span }
  | { kind: 'private'; names: Name[] };

/** Abandons one statement or header. */
export class Fault extends Error {
  constructor(
    readonly span: Span,
    message: string,
  ) {
    super(message);
  }
}

/** Binary operators, from the loosest to the tightest. `not` binds between `&&` and the comparisons. */
export const PRECEDENCE: readonly (readonly string[])[] = [
  ['||'],
  ['&&'],
  ['<', '<=', '==', '!=', '>', '>='],
  ['|'],
  ['^'],
  ['&'],
  ['<<', '>>'],
  ['+', '-'],
  ['*', '/', '%'],
];
export const COMPARISON_LEVEL = 2;

export const levelOf = (operator: string): number => PRECEDENCE.findIndex((level) => level.includes(operator));
