import {
  AGGREGATE,
  type BinaryOperator,
  BOOLEAN,
  type Expression,
  type IntegerType,
  type Place,
  type Section,
  type Span,
  type Statement,
  type Type,
  UNKNOWN,
  type Variable,
} from '../../../ir';
import { fold } from '../names/constants';
import type { TypeSpec } from '../names/entities';

/** Kinds are not told apart: one that could not be worked out would make a pointer seem unable to reach its target. */
export const WHOLE: IntegerType = { kind: 'integer', bits: 64, signed: true, wraps: false };

const TYPES: Record<TypeSpec['base'], Type> = {
  integer: WHOLE,
  real: { kind: 'real', name: 'real' },
  complex: { kind: 'real', name: 'complex' },
  logical: BOOLEAN,
  character: AGGREGATE,
  derived: AGGREGATE,
  unknown: UNKNOWN,
};

export const irType = ({ base }: TypeSpec): Type => TYPES[base];

export const integer = (value: bigint | number): Expression => ({ kind: 'integer', value: BigInt(value) });
export const [ZERO, ONE] = [integer(0), integer(1)];
export const ALL: Section = { kind: 'section' };

export const read = (place: Place): Expression => ({ kind: 'read', place });
export const address = (place: Place): Expression => ({ kind: 'address', place });
export const assign = (place: Place, value: Expression): Expression => ({ kind: 'assign', place, value });
export const sequence = (expressions: Expression[]): Expression => ({ kind: 'sequence', expressions });
export const evaluate = (expression: Expression, span: Span): Statement => ({ kind: 'evaluate', expression, span });
export const placeOf = (variable: Variable, span: Span): Place => ({
  kind: 'variable',
  variable,
  type: variable.type,
  span,
});

export const pure = (name: string, operands: Expression[], type: Type, span: Span): Expression & { kind: 'pure' } => ({
  kind: 'pure',
  name,
  operands,
  type,
  span,
});

export const when = (condition: Expression, then: Statement[], span: Span): Statement => ({
  kind: 'if',
  condition,
  then,
  otherwise: [],
  span,
});

export function binary(operator: BinaryOperator, left: Expression, right: Expression, type: Type = WHOLE): Expression {
  const areConstant = type === WHOLE && left.kind === 'integer' && right.kind === 'integer';
  const value = areConstant ? fold(operator, left.value, right.value) : undefined;
  return value === undefined ? { kind: 'binary', operator, left, right, type } : integer(value);
}

/** How many values run from `first` to `last`; less than none counts as none wherever it is a bound. */
export const countOf = (first: Expression, last: Expression, step: Expression = ONE): Expression =>
  step !== ONE
    ? binary('/', binary('+', binary('-', last, first), step), step)
    : first === ONE
      ? last
      : binary('+', binary('-', last, first), ONE);

const VALUES: Variable = {
  id: '#values',
  name: 'an array',
  type: AGGREGATE,
  storage: 'local',
  constant: true,
  synthetic: true,
};

/** A value that the program determines but that is not followed, such as any one element of an array expression. */
export const untracked = (type: Type, span: Span): Expression =>
  read({ kind: 'element', array: placeOf(VALUES, span), index: ALL, type, span });

/** A test that the program does not determine, such as whether a READ fails. */
export const undecided = (span: Span): Expression => ({ kind: 'input', type: BOOLEAN, span });
