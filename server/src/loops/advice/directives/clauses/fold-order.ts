// A reduction folds in another order, and starts each thread afresh. These are the folds that notice.
import type { Clauses } from '../../../../protocol/loops';
import { encloses } from '../../../analysis/model/guards';
import { locationKey } from '../../../analysis/model/locations';
import type { Access } from '../../../analysis/model/routine-model';
import type { Assignment, Expression, Span } from '../../../ir';
import { someExpression, visit } from '../../../ir/traverse';
import type { SourceLoop } from '../../program/source-loop';
import { refuse } from '../../refusal';
import { isWithin } from '../../text/edits';

type Reduction = Clauses['reduction'][number];

/** Refuses a reduction whose result would change by more than rounding, or that would fail where the loop does not. */
export function checkOrderFree(loop: SourceLoop, { operator, variable, element }: Reduction): void {
  const folds = loop.accesses.filter(
    ({ isWrite, update, location, span }) =>
      isWrite &&
      update === operator &&
      (loop.source.isSameName(location.base.name, variable) || loop.routine.model.textOf(span) === element),
  );
  const name = element ?? variable;
  const holdsForAll = (test: (fold: Assignment) => boolean): boolean =>
    folds.every((fold) => {
      const assignments = assignmentsAt(loop, fold);
      return assignments.length > 0 && assignments.every(test);
    });
  if (
    (operator === '&&' || operator === '||') &&
    loop.editor.directives.shortCircuits &&
    !holdsForAll(skipsNothingRisky)
  )
    refuse(`Once \`${name}\` is settled, \`${operator}\` skips reads that the other threads would still make.`);
  if ((operator !== 'min' && operator !== 'max') || folds.every(({ type }) => type.kind === 'integer')) return;
  if (!holdsForAll((fold) => passesOverNaN(loop, fold)))
    refuse(`A NaN in the data would replace \`${name}\`, so the order matters. \`f${operator}\` passes over NaN.`);
  if (!folds.every((fold) => startsAsNumber(loop, fold)))
    refuse(`\`${name}\` may start as NaN, which \`reduction(${operator})\` would lose. Start it from a constant.`);
}

function assignmentsAt({ routine }: SourceLoop, { span, callee }: Access): Assignment[] {
  const found: Assignment[] = [];
  if (callee) return found;
  visit(routine.ir.body, {
    expression: (each) => void (each.kind === 'assign' && isWithin(each.place.span, span) && found.push(each)),
  });
  return found;
}

const bare = (value: Expression): Expression => (value.kind === 'convert' ? bare(value.operand) : value);

function readsTarget(value: Expression, { place }: Assignment): boolean {
  const withoutSpans = (key: string, part: unknown): unknown =>
    key === 'span' ? undefined : typeof part === 'bigint' ? `${part}` : part;
  const read = bare(value);
  return read.kind === 'read' && JSON.stringify(read.place, withoutSpans) === JSON.stringify(place, withoutSpans);
}

/** In `ok = ok && p[i]`, the flag may be all that keeps the loop from reading past the end of `p`. */
function skipsNothingRisky(fold: Assignment): boolean {
  const isRisky = (part: Expression): boolean =>
    (part.kind === 'read' && part.place.kind !== 'variable' && !readsTarget(part, fold)) ||
    (part.kind === 'binary' && part.type.kind !== 'real' && (part.operator === '/' || part.operator === '%'));
  return !someExpression(
    fold.value,
    (part) =>
      part.kind === 'binary' &&
      (part.operator === '&&' || part.operator === '||') &&
      someExpression(part.left, (operand) => readsTarget(operand, fold)) &&
      someExpression(part.right, isRisky),
  );
}

/** Every comparison with NaN is false, so the old value must be the one that a false comparison keeps. */
function passesOverNaN(loop: SourceLoop, fold: Assignment): boolean {
  const value = bare(fold.value);
  if (value.kind === 'select') return readsTarget(value.otherwise, fold);
  // Anything else stands under an `if`.
  if (value.kind !== 'binary' || (value.operator !== 'min' && value.operator !== 'max')) return true;
  const statement = loop.statements.findLast(
    (each) => each.kind === 'evaluate' && isWithin(fold.place.span, each.span),
  );
  const span: Span = statement?.kind === 'evaluate' ? statement.span : fold.place.span;
  return readsTarget(value.left, fold) || loop.editor.directives.skipsNaN(loop.routine.textOf(span));
}

/** Whether the function sets it before the loop, and only ever to constants or by folds that pass over NaN. */
function startsAsNumber(loop: SourceLoop, fold: Access): boolean {
  const { trace, entryGuard, start } = loop.instance;
  const writes = trace.accesses.filter(({ isWrite, location }) => isWrite && location.base === fold.location.base);
  const setting = writes.findLast(
    ({ time, guard, update, location }) =>
      time < start && !update && encloses(guard, entryGuard) && locationKey(location) === locationKey(fold.location),
  );
  if (!setting) return false;
  // A later write reaches the loop only by way of a loop around it that does not hold the setting.
  const until = loop.instance.nest.find((outer) => outer.start > setting.time)!.end;
  const isBetween = ({ time }: { time: number }): boolean => time >= setting.time && time < until;
  if (trace.obstacles.some((obstacle) => isBetween(obstacle) && obstacle.touches.includes(fold.location.base)))
    return false;
  return writes.filter(isBetween).every((write) => {
    const assignments = assignmentsAt(loop, write);
    const isNumber = (each: Assignment): boolean =>
      write.update === fold.update ? passesOverNaN(loop, each) : !each.operator && isConstantNumber(each.value);
    return assignments.length > 0 && assignments.every(isNumber);
  });
}

const EXTREME = /inf|huge|tiny|max|min|lowest/i;

function isConstantNumber(value: Expression): boolean {
  switch (value.kind) {
    case 'integer':
      return true;
    case 'literal':
      return /^[-+.\d]/.test(value.text) || EXTREME.test(value.text);
    case 'pure':
      return /^(?:huge|tiny)$/i.test(value.name) || (value.operands.length === 0 && EXTREME.test(value.name));
    case 'unary':
    case 'convert':
      return isConstantNumber(value.operand);
    case 'read':
      return value.place.type.kind === 'integer';
    default:
      return false;
  }
}
