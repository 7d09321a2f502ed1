// Most of a numerical program computes reals for arrays. Their values steer nothing, so only what they read is noted.
import type { Assignment, Expression, Place } from '../../ir';
import { someExpression } from '../../ir/traverse';
import { accumulatorOf, evaluate, withUpdate } from './expressions';
import { idleScalarsOf } from './idle';
import { record, resolve, writeUnknown } from './places';
import { Stencil } from './stencil';
import { updateIn } from './updates';
import type { Walk } from './walk';

const WITHOUT_EFFECT = new Set(['integer', 'literal', 'read', 'address', 'unary', 'binary', 'convert', 'pure']);
const known = new WeakMap<Assignment, boolean>();

/** A union can pass a pointer off as a real. */
function isOrdinary(place: Place): boolean {
  if (place.synchronised) return false;
  if (place.kind === 'field') return !place.union && isOrdinary(place.record);
  return place.kind !== 'element' || isOrdinary(place.array);
}

/** A pointer that is turned into a number escapes. */
const castsPointer = (part: Expression): boolean => part.kind === 'convert' && isPointerValued(part.operand);

function isPointerValued(value: Expression): boolean {
  if (value.kind === 'read') return value.place.type.kind === 'pointer';
  return value.kind === 'address' || ('type' in value && value.type.kind === 'pointer');
}

const hasEffect = (part: Expression): boolean =>
  !WITHOUT_EFFECT.has(part.kind) ||
  castsPointer(part) ||
  ((part.kind === 'read' || part.kind === 'address') && !isOrdinary(part.place));

/** Whether it stores a real in an array or in an idle scalar, and computing that real changes nothing. */
export function storesPlainReal(walk: Walk, assignment: Assignment): boolean {
  const { place, value } = assignment;
  if (place.type.kind !== 'real' || place.kind === 'field') return false;
  let isPlain = known.get(assignment);
  if (isPlain === undefined) {
    const steers =
      place.kind === 'variable' &&
      (place.variable.storage === 'reference' ||
        idleScalarsOf(walk.frame.routine).steeringReals.has(place.variable.id));
    isPlain = !steers && ![value, { kind: 'read', place } as const].some((part) => someExpression(part, hasEffect));
    known.set(assignment, isPlain);
  }
  return isPlain;
}

/** `stencil` may come from the statement before, if that was of this kind too. */
export function storePlainReal(walk: Walk, assignment: Assignment, stencil = new Stencil(walk)): void {
  const { place, value, operator } = assignment;
  const update = updateIn(assignment);
  walk.stencil = stencil;
  if (walk.recording) withUpdate(update, () => recordReads(walk, value));
  const target = resolve(walk, place);
  walk.stencil = undefined;
  if (operator) record(walk, target, false, update?.operator);
  writeUnknown(walk, target, update?.operator);
  stencil.endStatement(target);
}

/** Records the reads of an expression that has no effect. */
function recordReads(walk: Walk, expression: Expression): void {
  walk.spend(1);
  if (expression.kind === 'literal' || expression.kind === 'integer') return;
  if (expression.kind === 'read' && expression.place.type.kind === 'real')
    record(walk, resolve(walk, expression.place), false, accumulatorOf(expression));
  else if (expression.kind === 'binary' && expression.type.kind === 'real' && !isLogical(expression.operator)) {
    recordReads(walk, expression.left);
    recordReads(walk, expression.right);
  } else if (expression.kind === 'unary' || expression.kind === 'convert') recordReads(walk, expression.operand);
  else if (expression.kind === 'pure' && expression.type.kind === 'real')
    expression.operands.forEach((operand) => recordReads(walk, operand));
  else evaluate(walk, expression);
}

const isLogical = (operator: string): boolean => operator === '&&' || operator === '||';
