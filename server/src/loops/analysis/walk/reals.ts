// Most of a numerical program computes reals for arrays. Their values steer nothing, so only what they read is noted.
import type { Assignment, Expression, Place } from '../../ir';
import { someExpression } from '../../ir/traverse';
import { accumulatorOf, evaluate } from './expressions';
import { record, resolve } from './places';
import type { Walk } from './walk';

const WITHOUT_EFFECT = new Set(['integer', 'literal', 'read', 'address', 'unary', 'binary', 'convert', 'pure']);
const known = new WeakMap<Assignment, boolean>();

/** A union can pass a pointer off as a real. */
function isOrdinary(place: Place): boolean {
  if (place.synchronised) return false;
  if (place.kind === 'field') return !place.union && isOrdinary(place.record);
  return place.kind !== 'element' || isOrdinary(place.array);
}

const hasEffect = (part: Expression): boolean =>
  !WITHOUT_EFFECT.has(part.kind) || ('place' in part && !isOrdinary(part.place));

/** Whether it stores a real in an array, and computing that real changes nothing. */
export function storesPlainReal(assignment: Assignment): boolean {
  const { place, value } = assignment;
  if (place.type.kind !== 'real' || (place.kind !== 'element' && place.kind !== 'pointee')) return false;
  let isPlain = known.get(assignment);
  if (isPlain === undefined) known.set(assignment, (isPlain = isOrdinary(place) && !someExpression(value, hasEffect)));
  return isPlain;
}

/** Records the reads of an expression that has no effect. */
export function recordReads(walk: Walk, expression: Expression): void {
  walk.spend(1);
  if (expression.kind === 'literal' || expression.kind === 'integer') return;
  if (expression.kind === 'read' && expression.place.type.kind === 'real')
    record(walk, resolve(walk, expression.place), false, accumulatorOf(expression));
  else if (expression.kind === 'binary' && expression.type.kind === 'real' && !/&&|\|\|/.test(expression.operator)) {
    recordReads(walk, expression.left);
    recordReads(walk, expression.right);
  } else if (expression.kind === 'unary' || expression.kind === 'convert') recordReads(walk, expression.operand);
  else evaluate(walk, expression);
}
