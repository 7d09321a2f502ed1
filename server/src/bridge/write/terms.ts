// Expressions as a loop block spells them, with constants folded.
import { type BinaryOperator, COMPARISON_LEVEL, levelOf, PRECEDENCE } from '../../loops/for-bridge';
import { OPERATORS } from '../run/arithmetic';
import { Rational } from '../run/rational';

/** Why a loop cannot be written as a scenario. It completes "This loop cannot run on sites, as …". */
export class Inexpressible extends Error {
  constructor(
    reason: string,
    /** From the start of the loop's routine. */
    public offset?: number,
  ) {
    super(reason);
  }
}

export interface Term {
  text: string;
  /** How tightly it binds: an index into PRECEDENCE, or ATOM. */
  level: number;
  /** Its least and greatest value, if it is made of whole numbers and indices alone. */
  range?: [bigint, bigint];
  /** It is `base + offset`. */
  sum?: { base: Term; offset: bigint };
}

const ATOM = PRECEDENCE.length;
const SPELLINGS: Partial<Record<BinaryOperator, string>> = { '&&': 'and', '||': 'or' };
const CALLS: Partial<Record<BinaryOperator, string>> = { min: 'min', max: 'max', 'floor-modulo': 'mod', '/': 'div' };
/** For these, the extremes lie at the corners of the operands' ranges. */
const MONOTONE = ['+', '-', '*', 'min', 'max'];
const MONOTONE_FOR_A_CONSTANT = ['/', 'floor-divide', '<<', '>>'];

export const atom = (text: string, range?: Term['range']): Term => ({ text, level: ATOM, range });
export const number = (value: bigint): Term => atom(`${value}`, [value, value]);
export const call = (name: string, ...operands: Term[]): Term =>
  atom(`${name}(${operands.map(({ text }) => text).join(', ')})`);
export const constantOf = ({ text }: Term): bigint | undefined => (/^-?\d+$/.test(text) ? BigInt(text) : undefined);

const within = ({ text, level }: Term, least: number): string => (level < least ? `(${text})` : text);

export function unary(operator: '-' | '!' | '~' | 'abs', operand: Term): Term {
  if (operator === 'abs') return call('abs', operand);
  const { range } = operand;
  const value = constantOf(operand);
  if (operator === '-' && value !== undefined) return number(-value);
  return atom(operator + within(operand, ATOM), operator === '-' && range ? [-range[1], -range[0]] : undefined);
}

export function select(condition: Term, then: Term, otherwise: Term): Term {
  return { text: `${within(condition, 0)} ? ${within(then, 0)} : ${otherwise.text}`, level: -1 };
}

/** `isWhole`: it works on whole numbers, so `/` drops the remainder. */
export function binary(operator: BinaryOperator, left: Term, right: Term, isWhole = true): Term {
  const [first, second] = [constantOf(left), constantOf(right)];
  if (operator === '/' && !isWhole) return infix(operator, left, right);
  const folded = first !== undefined && second !== undefined ? fold(operator, first, second) : undefined;
  if (folded !== undefined) return number(folded);
  if (second !== undefined && (operator === '+' || operator === '-'))
    return shifted(left, operator === '+' ? second : -second);
  if ((operator === '+' && first === 0n) || (operator === '*' && first === 1n)) return right;
  if (operator === '*' && second === 1n) return left;
  const range = rangeOf(operator, left, right);
  if (operator === 'floor-divide') return { ...call('floor', infix('/', left, right)), range };
  const name = CALLS[operator];
  return { ...(name ? call(name, left, right) : infix(operator, left, right)), range };
}

function shifted(term: Term, by: bigint): Term {
  const { base, offset } = term.sum ?? { base: term, offset: 0n };
  const total = offset + by;
  if (total === 0n) return base;
  const written = total < 0n ? infix('-', base, number(-total)) : infix('+', base, number(total));
  const range = base.range && ([base.range[0] + total, base.range[1] + total] as [bigint, bigint]);
  return { ...written, range, sum: { base, offset: total } };
}

function infix(operator: BinaryOperator, left: Term, right: Term): Term {
  const level = levelOf(operator);
  const first = within(left, level === COMPARISON_LEVEL ? level + 1 : level);
  return { text: `${first} ${SPELLINGS[operator] ?? operator} ${within(right, level + 1)}`, level };
}

function fold(operator: BinaryOperator, left: bigint, right: bigint): bigint | undefined {
  const divides = ['/', '%', 'floor-divide', 'floor-modulo'].includes(operator);
  const shiftsFar = (operator === '<<' || operator === '>>') && (right > 64n || right < 0n);
  if ((divides && right === 0n) || shiftsFar) return undefined;
  return OPERATORS[operator](Rational.of(left), Rational.of(right)).truncated().numerator;
}

function rangeOf(operator: BinaryOperator, left: Term, right: Term): Term['range'] {
  const isMonotone =
    MONOTONE.includes(operator) || (MONOTONE_FOR_A_CONSTANT.includes(operator) && constantOf(right) !== undefined);
  if (!isMonotone || !left.range || !right.range) return undefined;
  const corners = left.range.flatMap((first) => right.range!.map((second) => fold(operator, first, second)));
  return corners.every((corner) => corner !== undefined) ? [least(...corners), greatest(...corners)] : undefined;
}

export const least = (...values: bigint[]): bigint => values.reduce((a, b) => (b < a ? b : a));
export const greatest = (...values: bigint[]): bigint => values.reduce((a, b) => (b > a ? b : a));
