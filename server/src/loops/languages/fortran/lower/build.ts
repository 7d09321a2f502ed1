import {
  AGGREGATE,
  binary,
  type BinaryOperator,
  BOOLEAN,
  type Expression,
  integer,
  type IntegerType,
  ONE,
  type Type,
  UNKNOWN,
} from '../../../ir';
import { fold } from '../names/constants';
import type { TypeSpec } from '../names/entities';

/** Kinds are not told apart: one that could not be worked out would make a pointer seem unable to reach its target. */
export const WHOLE: IntegerType = { kind: 'integer', bits: 64, signed: true, wraps: false };

const TYPES: Record<TypeSpec['base'], Type> = {
  integer: WHOLE,
  real: { kind: 'real', name: 'real' },
  // A real pointer may lead to `z%re`.
  complex: { kind: 'real', name: 'real' },
  logical: BOOLEAN,
  character: AGGREGATE,
  derived: AGGREGATE,
  unknown: UNKNOWN,
};

export const irType = ({ base }: TypeSpec): Type => TYPES[base];

/** Works out an operation on constants. */
export function folded(operator: BinaryOperator, left: Expression, right: Expression, type: Type = WHOLE): Expression {
  const areConstant = type === WHOLE && left.kind === 'integer' && right.kind === 'integer';
  const value = areConstant ? fold(operator, left.value, right.value) : undefined;
  return value === undefined ? binary(operator, left, right, type) : integer(value);
}

/** How many values run from `first` to `last`; less than none counts as none wherever it is a bound. */
export const countOf = (first: Expression, last: Expression, step: Expression = ONE): Expression =>
  step !== ONE
    ? folded('/', folded('+', folded('-', last, first), step), step)
    : first === ONE
      ? last
      : folded('+', folded('-', last, first), ONE);
