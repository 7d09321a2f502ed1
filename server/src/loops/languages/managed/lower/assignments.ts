import {
  assign,
  escaping,
  type Expression,
  type Place,
  read,
  sequence,
  UNBOUNDED_INT,
  unfollowed,
  UNKNOWN,
  ZERO,
} from '../../../ir';
import { someExpression, subexpressions } from '../../../ir/traverse';
import { contentsOf } from '../model/arrays';
import type { Context } from '../model/context';
import { lower, referenceOf, valuesOf } from './expressions';
import { allocation, hasEffects, type Operand } from '../model/operands';
import { itemOf, lowerMember, type Reference } from './places';
import { asReference, asRow, noteAssignment, noteStored, readAsScalar } from '../model/scalars';
import type { Binding } from '../names/scopes';
import { ANYTHING, IRREGULAR, isArray, isNumeric, isPlain, isVague, REAL, typeOf } from '../syntax/shapes';
import { spanOf, type Term, type TermOf } from '../syntax/tree';
import { lowerUpdate } from './updates';
import { freeze, operandOfView, sectionPlace, viewOf } from '../model/views';

const assigns = (value: Expression): boolean =>
  someExpression(
    value,
    (part) => part.kind === 'assign' && !(part.place.kind === 'variable' && part.place.variable.synthetic),
  );

export function lowerAssignment(context: Context, term: TermOf<'assign'>, isValueUsed = true): Operand {
  if (term.operator) return lowerUpdate(context, term, term.operator);
  const operand = lower(context, term.value);
  // In `row = rows[i] = []` the new row has a second name.
  const fresh = isValueUsed && operand.fresh ? 'shallow' : operand.fresh;
  const value = assignTo(context, term.target, { ...operand, fresh });
  return asReference({ value, shape: operand.shape, row: isValueUsed ? operand.row : undefined }, spanOf(term));
}

export function assignTo(context: Context, target: Term, given: Operand): Expression {
  if (target.type === 'pattern') return takeApart(context, target, asRow(given));
  const operand = context.usageOf(target)?.element && target.type === 'name' ? asRow(given) : given;
  const binding = context.bindingOf(target);
  if (binding) context.learn(binding, operand.shape);
  guessTermsAreNumbers(context, target, operand.value);
  const reference = referenceOf(context, target);
  if (target.type === 'subscript' && reference.container)
    noteStored(context, target.object, reference.container, operand);
  // Its views keep the old layout.
  const relaid =
    target.type === 'member' && /^(?:shape|strides|dtype)$/.test(target.name) && context.bindingOf(target.object);
  if (relaid && reference.container?.shape.kind === 'matrix') context.learn(relaid, IRREGULAR);
  if (!reference.place) return storeUnseen(context, reference, operand, target);
  if (binding && reference.place.kind === 'variable') {
    const noted = noteAssignment(context, binding, operand);
    if (noted.length === 0) return assignLocal(context, binding, reference, operand);
    const setup: Expression[] = [];
    const value = context.spill(operand.value, typeOf(operand.shape), setup);
    return sequence([...setup, ...noted, assignLocal(context, binding, reference, { value, shape: operand.shape })]);
  }
  const setup: Expression[] = [];
  const value = valueToStore(context, reference, operand, target);
  const place = inOrder(context, reference.place, value, setup);
  const store = assign(place, keepsOrder(context, reference, operand) ? sequence([ZERO, value]) : value);
  const { shape } = reference.container ?? { shape: ANYTHING };
  if (shape.kind === 'list' && shape.form === 'growing' && !context.loops.length) context.noteResize();
  if (shape.kind === 'list' && shape.form === 'growing') context.lengthened = true;
  return sequence([...setup, ...storeInRow(context, target, reference), store]);
}

/** If the container turns out to be a NumPy array, views of the row see the store. */
function storeInRow(context: Context, target: Term, { container, operand }: Reference): Expression[] {
  const binding = target.type === 'subscript' ? context.bindingOf(target.object) : undefined;
  const handed = context.handedTo(binding);
  if (handed?.kind !== 'list' || !handed.mayBeMatrix || container?.shape.kind !== 'list') return [];
  const isRow = (value: Term): boolean => value.type === 'subscript' && context.bindingOf(value.object) === binding;
  if (!binding!.isHandedOn && !context.facts.resolution.bindings.some(({ values }) => values.some(isRow))) return [];
  const span = spanOf(target);
  if (hasEffects(operand.value)) return [context.opaque(`the store to \`${context.textOf(target)}\``, [], span).value];
  return [assign(sectionPlace(context, viewOf(context, operand), span), unfollowed(typeOf(REAL), span))];
}

export function storeUnseen(
  context: Context,
  { obstacle, container, operand: old }: Reference,
  operand: Operand,
  target: Term,
): Expression {
  const handed = [operand.value, old.value, ...(container && !hasEffects(container.value) ? [container.value] : [])];
  return context.opaque(obstacle!, handed, target).value;
}

/** A NumPy array takes a copy of what is stored in it; a list takes the reference. What may be either does both. */
function valueToStore(context: Context, { container, place }: Reference, operand: Operand, target: Term): Expression {
  const span = spanOf(target);
  const isSlice = place?.kind === 'pointee' && place.index.kind === 'section';
  if (container?.shape.kind === 'matrix' || container?.view) return contentsOf(context, operand, span);
  if (isSlice && operand.shape.kind === 'list' && operand.shape.form !== 'presumed')
    return context.opaque(
      `the store to \`${context.textOf(target)}\`, which may change the length of a list`,
      [operand.value],
      span,
    ).value;
  if (isSlice) return contentsOf(context, operand, span);
  const mayCopy =
    context.dialect.overloadsOperators &&
    target.type === 'subscript' &&
    (container?.shape.kind !== 'list' || container.shape.form === 'presumed');
  if (mayCopy && isArray(operand.shape) && !operand.fresh) {
    const setup: Expression[] = [];
    const held = context.repeatable(operand, setup);
    return sequence([...setup, contentsOf(context, held, span), held.value]);
  }
  if (mayCopy && isVague(operand.shape)) return readAsScalar(context, operand, span);
  // A bare allocation would pass for a row that shares nothing, all the way down.
  return operand.fresh === 'shallow' ? sequence([ZERO, operand.value]) : operand.value;
}

/** The IR evaluates the value first. Where the language does not and it matters, the subscripts are evaluated here. */
export function inOrder(context: Context, place: Place, value: Expression, setup: Expression[]): Place {
  if (context.dialect.evaluatesValueFirst || ![value, ...subexpressions(read(place))].some(assigns)) return place;
  if (place.kind === 'field') return { ...place, record: inOrder(context, place.record, value, setup) };
  if (place.kind !== 'pointee' || place.index.kind === 'section') return place;
  const pointer = context.spill(place.pointer, UNKNOWN, setup);
  const index = context.spill(place.index, UNKNOWN, setup);
  return { ...place, pointer, index, extent: place.extent && context.spill(place.extent, UNBOUNDED_INT, setup) };
}

/** Whether the value may join strings, lists or dictionaries, or is clamped when stored, and so must not pass for a reduction. */
export function keepsOrder(context: Context, { operand: old }: Reference, { value, shape }: Operand): boolean {
  if (old.shape.kind === 'real' && old.shape.name === 'clamped') return true;
  if (value.kind !== 'binary' || isNumeric(old.shape)) return false;
  if (value.operator === '|' && context.dialect.overloadsOperators) return !isNumeric(shape);
  if (value.operator !== '+') return false;
  if (!context.dialect.joinsNumbersToText) return !isNumeric(shape);
  return !isSurelyNumber(value.right);
}

const isSurelyNumber = (part: Expression): boolean =>
  part.kind === 'integer' || (part.kind === 'binary' && part.operator !== '+');

/** In JavaScript a sum that starts as a number still turns into a string if one of its terms is one. */
export function guessTermsAreNumbers(context: Context, target: Term, value: Expression): void {
  const { joinsNumbersToText, machineArithmetic } = context.dialect;
  const binding = context.bindingOf(target);
  const startsAnew =
    binding && context.loops.length > 0 && context.assignments.get(binding)?.loop === context.loops.at(-1);
  const isElement = target.type === 'subscript' && target.indices.some(({ type }) => type !== 'integer');
  if (!joinsNumbersToText || machineArithmetic || startsAnew || isElement) return;
  const name = context.textOf(target);
  const terms = termsOf(value);
  const others = terms.filter((term) => term.kind !== 'read' || context.textOf(term.place.span) !== name);
  if (others.length < terms.length && others.some((term) => context.untypedTerms.has(term)))
    context.guess(`what is added to \`${name}\` is a number, not a string`);
}

const termsOf = (value: Expression): Expression[] =>
  value.kind === 'binary' && value.operator === '+' ? [value.left, value.right].flatMap(termsOf) : [value];

function assignLocal(context: Context, binding: Binding, reference: Reference, operand: Operand): Expression {
  const place = reference.place!;
  const writes = binding.writes - (reference.operand.shape.kind === 'matrix' ? binding.updates : 0);
  const isOnlyValue =
    writes === 1 && !binding.isParameter && !binding.capture && !context.inference.readEarly.has(binding);
  const setup: Expression[] = [];
  if (isOnlyValue && operand.view && place.type.kind === 'pointer') {
    const view = freeze(context, operand.view, setup);
    context.kept.set(binding, { view });
    return sequence([
      ...setup,
      assign(place, view.pointer),
      operandOfView(context, view, operand.shape, place.span).value,
    ]);
  }
  const store = assign(place, localValue(context, reference, operand));
  if (binding.capture && !isPlain(operand.shape)) return sequence([store, escaping(read(place)), read(place)]);
  if (!isOnlyValue) return store;
  const keepsRows = !binding.isHandedOn && !binding.storesElements;
  const sizes = lastingSizes(context, binding, operand)
    ?.slice(0, keepsRows || operand.shape.kind === 'matrix' ? undefined : 1)
    .map((size) => context.spill(size, UNBOUNDED_INT, setup, context.companion(UNBOUNDED_INT)));
  context.kept.set(binding, { sizes, repeatsRow: operand.repeatsRow && keepsRows, resizes: context.resizes });
  return setup.length > 0 ? sequence([store, ...setup, read(place)]) : store;
}

function localValue(context: Context, reference: Reference, operand: Operand): Expression {
  const { value } = operand;
  // What is calculated and then subscripted is a new array, and not a number.
  const isMade = value.kind === 'unary' || (value.kind === 'binary' && !/min|max/.test(value.operator));
  const isArrayResult = isArray(reference.operand.shape) && isMade;
  if (isArrayResult) return allocation(operand.shape, [value], false, reference.place!.span).value;
  return keepsOrder(context, reference, operand) ? sequence([ZERO, value]) : value;
}

/** The sizes of the value, if it keeps them for as long as the variable holds it. */
function lastingSizes(context: Context, binding: Binding, { shape, sizes, fresh }: Operand): Expression[] | undefined {
  const isFixed = shape.kind === 'matrix' || (shape.kind === 'list' && shape.form === 'fixed');
  const isOutOfReach = fresh && !binding.isHandedOn && context.dialect.indexing !== 'extending';
  return (isFixed || isOutOfReach) && !sizes?.some(hasEffects) ? sizes : undefined;
}

function takeApart(context: Context, pattern: TermOf<'pattern'>, operand: Operand): Expression {
  const steps: Expression[] = [];
  const { parts } = pattern;
  const hold = ({ value, shape, view, guessedFor }: Operand): Operand =>
    view
      ? operandOfView(context, freeze(context, view, steps), shape, spanOf(pattern))
      : { shape, guessedFor, value: context.spill(value, typeOf(shape), steps) };
  const known = operand.itemAt ? parts.map((_, at) => operand.itemAt!(at)) : operand.items;
  if (known?.length === parts.length && parts.every(({ key }, at) => key === at)) {
    if (isIndependent(context, pattern, known))
      return sequence([...parts.map(({ target }, at) => assignTo(context, target, known[at]))]);
    const items = known.map(hold);
    return sequence([...steps, ...parts.map(({ target }, at) => assignTo(context, target, items[at]))]);
  }
  const source = hold(operand);
  for (const part of parts) {
    const { key, target } = part;
    const at = { type: 'sequence' as const, parts: [], ...spanOf(part) };
    const item =
      typeof key === 'number' && (source.shape.kind !== 'object' || source.shape === IRREGULAR)
        ? itemOf(context, source, key, at)
        : typeof key === 'string'
          ? lowerMember(context, source, key, { type: 'member', object: at, name: key, ...spanOf(part) }).operand
          : context.opaque(
              `\`${context.textOf(part)}\` in a pattern`,
              [source.value, ...valuesOf(context, part.others ?? [])],
              part,
            );
    steps.push(assignTo(context, target, item));
  }
  return sequence([...steps, source.value]);
}

/** Whether setting the targets one by one cannot change a later item, as in `a, b = zeros(n), zeros(n)`. */
function isIndependent(context: Context, { parts }: TermOf<'pattern'>, items: Operand[]): boolean {
  const bindings = parts.map(({ target }) => context.bindingOf(target));
  const readsTarget = (part: Expression): boolean =>
    part.kind === 'read' &&
    bindings.some((binding) => part.place.kind === 'variable' && binding?.name === part.place.variable.name);
  return (
    bindings.every((binding) => binding && !binding.capture) &&
    !items.some(({ value }) => someExpression(value, readsTarget))
  );
}
