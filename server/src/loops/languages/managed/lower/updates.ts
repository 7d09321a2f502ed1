import { assign, type Expression, read, select, sequence, unfollowed, UNKNOWN, ZERO } from '../../../ir';
import { anyItem, contentsOf, itemShape, resize } from '../model/arrays';
import { guessTermsAreNumbers, inOrder, keepsOrder, storeUnseen } from './assignments';
import type { Context } from '../model/context';
import { lower, referenceOf } from './expressions';
import { hasEffects, type Operand } from '../model/operands';
import { arithmetic } from '../model/operators';
import type { Reference } from './places';
import { asScalar, noteStored, updateAsArray } from '../model/scalars';
import { ANYTHING, isArray, isPlain, isVague, join, mayBeArray } from '../syntax/shapes';
import { spanOf, type TermOf } from '../syntax/tree';
import { sectionPlace, viewOf } from '../model/views';

/** `x += y`, `x++` and their kin. */
export function lowerUpdate(context: Context, term: TermOf<'assign'>, operator: string): Operand {
  const span = spanOf(term.target);
  const binding = context.bindingOf(term.target);
  const reference = referenceOf(context, term.target);
  const old = binding ? lower(context, term.target) : reference.operand;
  const given = asScalar(context, lower(context, term.value), spanOf(term.value));
  if (!reference.place) return { value: storeUnseen(context, reference, given, term.target), shape: ANYTHING };
  const inPlace = context.dialect.overloadsOperators && updateInPlace(context, term, reference, old, given);
  if (inPlace) return { value: inPlace, shape: old.shape };

  const setup: Expression[] = [];
  const isRepeatable = !hasEffects(read(reference.place));
  const place = inOrder(context, reference.place, isRepeatable ? given.value : assign(reference.place, ZERO), setup);
  const isInMatrix = reference.container?.shape.kind === 'matrix';
  if (context.dialect.overloadsOperators && isRepeatable && !isInMatrix)
    setup.push(...updateAsArray(context, term.target, old, operator, span));
  const current = { shape: old.shape, value: read(place) };
  const result = ['&&', '||', '??'].includes(operator)
    ? {
        shape: join(old.shape, given.shape),
        value: select(unfollowed(UNKNOWN, span), current.value, sequence([current.value, given.value]), place.type),
      }
    : arithmetic(context, operator, current, given, [spanOf(term), span, spanOf(term.value)]);
  if (binding) context.learn(binding, result.shape);
  const { value } = result;
  guessTermsAreNumbers(context, term.target, value);
  const isCompound = value.kind === 'binary' && value.left === current.value && place.type.kind !== 'pointer';
  if (isCompound && !keepsOrder(context, reference, result)) {
    const update: Expression = {
      kind: 'assign',
      place,
      operator: value.operator,
      value: value.right,
      operationType: value.type,
      yieldsOld: term.yieldsOld,
    };
    return { value: sequence([...setup, update]), shape: result.shape };
  }
  return {
    value: sequence([...setup, { kind: 'assign', place, value: sequence([ZERO, value]) }]),
    shape: result.shape,
  };
}

/** In Python these change the object itself if it is a list or an array. */
function updateInPlace(
  context: Context,
  term: TermOf<'assign'>,
  reference: Reference,
  old: Operand,
  given: Operand,
): Expression | undefined {
  const span = spanOf(term.target);
  const { shape } = old;
  const place = reference.place!;
  const unseen = (): Expression =>
    context.opaque(`\`${context.textOf(term)}\`, which may change the object in place`, [old.value, given.value], term)
      .value;
  const isSlice = place.kind === 'pointee' && place.index.kind === 'section';
  if (shape.kind === 'matrix' || isSlice) {
    const isSection =
      term.target.type === 'subscript' && (isSlice || reference.container?.shape.kind === 'matrix' || old.view);
    const target = isSection ? place : sectionPlace(context, viewOf(context, old), span);
    const binding = context.bindingOf(term.target);
    // A view that each iteration takes anew is no variable to reduce into.
    const isOwnView =
      binding && context.loops.length > 0 && context.assignments.get(binding)?.loop === context.loops.at(-1);
    const operator = (['+', '-', '*'] as const).find((each) => each === term.operator && !isOwnView) ?? '/';
    return { kind: 'assign', place: target, operator, value: contentsOf(context, given, spanOf(term.value)) };
  }
  if (shape.kind === 'list' && shape.form !== 'presumed' && shape.form !== 'fixed') {
    const setup: Expression[] = [];
    const added = context.repeatable(given, setup);
    const items = isArray(added.shape) ? anyItem(context, added, spanOf(term.value)).value : undefined;
    noteStored(context, term.target, old, { ...added, shape: itemShape(added.shape) });
    return items ? sequence([...setup, resize(context, old, [items], span)]) : unseen();
  }
  const mayBeContainer =
    (isVague(shape) && shape.kind !== 'number' && !isPlain(given.shape) && !isVague(given.shape)) ||
    (mayBeArray(shape) && hasEffects(read(place))) ||
    (shape.kind === 'list' && shape.form === 'presumed') ||
    shape.kind === 'map' ||
    shape.kind === 'object';
  if (!mayBeContainer) return undefined;
  const binding = context.bindingOf(term.target);
  if (binding) context.learn(binding, ANYTHING);
  return hasEffects(read(place)) ? unseen() : assign(place, unseen());
}
