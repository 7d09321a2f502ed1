// `for … in` and `for … of`, as counted loops.
import {
  constantOf,
  type Expression,
  ONE,
  type Place,
  type RangeHeader,
  read,
  select,
  sequence,
  type Span,
  type Statement,
  UNBOUNDED_INT,
  unfollowed,
  UNKNOWN,
  variablePlace,
  ZERO,
} from '../../../ir';
import { someExpression } from '../../../ir/traverse';
import { anyElement, contentsOf, elementShape, itemOfList, lengthOf } from '../model/arrays';
import { assignTo } from './assignments';
import type { Context } from '../model/context';
import { holdsOnlyItsOwn, lower, lowerTest } from './expressions';
import { allocation, folded, hasEffects, type Operand, unchosen, whole } from '../model/operands';
import { logical } from '../model/operators';
import { subscript } from './places';
import { asReference, asRow, containerOf } from '../model/scalars';
import {
  ANYTHING,
  asElement,
  IRREGULAR,
  isArray,
  leadsToArray,
  listOf,
  NUMBER_OR_ARRAY,
  OBJECT,
  TEXT,
  typeOf,
  WHOLE,
} from '../syntax/shapes';
import { namesIn, spanOf, type Term, type TermOf } from '../syntax/tree';
import { freeze } from '../model/views';

/** An index that runs from `first` up to but not including `limit`, and the item that goes with each value. */
export interface Iteration {
  /** Runs once, first. */
  setup: Expression[];
  first: Expression;
  limit: Expression;
  step: Expression;
  /** Absent if the item is the index. */
  item?(index: Expression): Operand;
  /** The item is a pair of the index and this. */
  numbered?(index: Expression): Operand;
}

const fromZero = (setup: Expression[], limit: Expression, item: Iteration['item']): Iteration => ({
  setup,
  first: ZERO,
  limit,
  step: ONE,
  item,
});

export const tupleOf = (items: Operand[], span: Span): Operand => ({
  ...allocation(
    listOf(items.some(({ shape }) => leadsToArray(shape)) ? NUMBER_OR_ARRAY : ANYTHING, 'fixed'),
    items.map(({ value }) => value),
    false,
    span,
  ),
  items,
});

export function itemAt(iteration: Iteration, index: Expression, span: Span): Operand {
  if (iteration.numbered) return tupleOf([whole(index), iteration.numbered(index)], span);
  return iteration.item?.(index) ?? whole(index);
}

/** The same items, counted from 0 in steps of 1. */
export function normalised(context: Context, iteration: Iteration, span: Span): Iteration {
  if (constantOf(iteration.first) === 0n && constantOf(iteration.step) === 1n) return iteration;
  const setup = [...iteration.setup];
  const [first, limit, step] = [iteration.first, iteration.limit, iteration.step].map((part) =>
    context.spill(part, UNBOUNDED_INT, setup),
  );
  // ceil((limit - first) / step)
  const count =
    constantOf(step) === 1n
      ? folded('-', limit, first)
      : folded('-', ZERO, folded('floor-divide', folded('-', first, limit), step));
  return fromZero(setup, count, (index) => itemAt(iteration, folded('+', first, folded('*', index, step)), span));
}

/** Each item with its position, counted from `start`. */
export function numbered(context: Context, source: Iteration, start: Expression, span: Span): Iteration {
  const plain = normalised(context, source, span);
  const setup = [...plain.setup];
  const first = context.spill(start, UNBOUNDED_INT, setup);
  return {
    setup,
    first,
    limit: folded('+', plain.limit, first),
    step: ONE,
    numbered: (index) => itemAt(plain, folded('-', index, first), span),
  };
}

/** The keys, values or entries of a dictionary or set, of which nothing is known. */
export function overEntries(context: Context, operand: Operand, span: Span, arePairs = false): Iteration {
  const setup: Expression[] = [];
  const map = { shape: ANYTHING, value: context.spill(operand.value, UNKNOWN, setup) };
  // Keys never repeat, so a witness must not choose them.
  const shape = elementShape(operand.shape);
  const entry = (): Operand => unchosen({ value: read(anyElement(map, span)), shape }, span);
  return fromZero(setup, unfollowed(UNBOUNDED_INT, span), () =>
    arePairs ? tupleOf([entry(), entry()], span) : entry(),
  );
}

export function iterationOver(context: Context, source: Term): Iteration {
  return context.dialect.iteration?.(context, source) ?? overElements(context, asRow(lower(context, source)), source);
}

function overElements(context: Context, operand: Operand, source: Term): Iteration {
  const span = spanOf(source);
  const setup: Expression[] = [];
  const { shape } = operand;
  if (shape.kind === 'map') return overEntries(context, operand, span);
  const isResult =
    shape.kind === 'unknown' && someExpression(operand.value, ({ kind }) => kind === 'call' || kind === 'opaque');
  const view = operand.view && freeze(context, operand.view, setup);
  const held: Operand = view
    ? { shape, view, value: view.pointer }
    : {
        shape,
        value: context.spill(operand.value, typeOf(shape), setup),
        sizes: operand.sizes?.slice(0, shape.kind === 'matrix' ? undefined : 1),
      };
  if (shape.kind === 'object' || isResult) {
    const reason = `\`${context.textOf(source)}\`, an iterator that may run code for each item`;
    return fromZero(setup, unfollowed(UNBOUNDED_INT, span), () => ({
      value: context.opaque(reason, [held.value], span).value,
      shape: shape === IRREGULAR ? shape : ANYTHING,
    }));
  }
  return fromZero(setup, lengthOf(context, held, span).value, (index) => {
    if (context.dialect.machineArithmetic && shape.kind === 'list' && shape.form === 'resizable')
      return itemOfList(context, held, index, span);
    const item = subscript(context, held, [whole(index)], {
      type: 'subscript',
      object: source,
      indices: [{ type: 'sequence', parts: [], ...span }],
      ...span,
    }).operand;
    return shape.kind === 'text' ? { ...item, shape: TEXT } : item;
  });
}

/** The loop's header, and what gives the target its value in each iteration. The target's own variable counts if it can. */
export function headerOf(
  context: Context,
  iteration: Iteration,
  target: Term,
): { header: RangeHeader; start: Statement[] } {
  const span = spanOf(target);
  const pair =
    iteration.numbered && target.type === 'pattern' && target.parts.length === 2 && target.parts[1].key === 1
      ? target.parts
      : undefined;
  const counter = pair ? pair[0].target : iteration.item || iteration.numbered ? undefined : target;
  const binding = counter && context.bindingOf(counter);
  if (binding) context.learn(binding, WHOLE);
  const own = binding && context.meaningOfBinding(binding).variable;
  // A variable that holds other things elsewhere would make data of the index.
  const counts = own !== undefined && ['integer', 'unknown'].includes(own.type.kind);
  const index = counts ? own : context.temporary(UNBOUNDED_INT);
  const { first, limit, step } = iteration;
  const header: RangeHeader = { kind: 'range', index, first, limit, step, exclusive: true, keepsIndexIfEmpty: true };
  if (counts && !pair) return { header, start: [] };
  const value = read(variablePlace(index, span));
  const expression =
    counts && pair
      ? assignTo(context, pair[1].target, iteration.numbered!(value))
      : assignTo(context, target, itemAt(iteration, value, span));
  return { header, start: [{ kind: 'evaluate', expression, span }] };
}

/** A clause of a comprehension. One that iterates has so many items, and binds its target to one of them. */
interface Guard {
  test: Expression;
  bind?: Expression;
  count?: Expression;
}

/** A comprehension is no loop of its own: it is run for any one of its items, which shows all that it may read. */
export function lowerComprehension(context: Context, term: TermOf<'comprehension'>, isConsumed: boolean): Operand {
  const span = spanOf(term);
  const guards = term.clauses.map((clause): Guard =>
    clause.type === 'generator' ? anyBinding(context, clause) : { test: lowerTest(context, clause) },
  );
  const item = lower(context, term.element);
  const element = asReference(item, span);
  const within = (value: Expression): Expression =>
    guards.reduceRight(
      (inner, { test, bind }) => select(test, bind ? sequence([bind, inner]) : inner, ZERO, UNKNOWN),
      value,
    );
  const repeatsEffects = someExpression(
    within(element.value),
    (part) => part.kind === 'call' || (part.kind === 'assign' && isOutside(context, part.place)),
  );
  const reason = `\`${context.textOf(term)}\`, which ${term.isLazy && !isConsumed ? 'runs when it is iterated' : 'calls or assigns for each item'}`;
  const doubt = repeatsEffects || (term.isLazy && !isConsumed) ? [context.opaque(reason, [], span).value] : [];
  if (term.isLazy && !isConsumed) return allocation(OBJECT, [within(element.value)], false, span, doubt);
  const shape = isArray(term.shape) ? listOf(asElement(element.shape)) : containerOf(term.shape, [element]);
  const deep = isArray(shape) && holdsOnlyItsOwn([element]);
  const contents =
    elementShape(shape).kind === 'object'
      ? undefined
      : sequence([...doubt, within(contentsOf(context, item, spanOf(term.element))), unfollowed(UNKNOWN, span)]);
  const rowSize = element.shape.kind === 'list' && element.fresh ? element.sizes?.[0] : undefined;
  const isRectangular =
    rowSize &&
    !someExpression(
      rowSize,
      (part) => part.kind === 'read' && (part.place.kind !== 'variable' || !isOutside(context, part.place)),
    );
  const sizes =
    guards.length === 1 && guards[0].count ? [guards[0].count, ...(isRectangular ? [rowSize] : [])] : undefined;
  return { ...allocation(shape, [within(element.value)], deep, span, doubt), contents, sizes };
}

/** Whether the place is no variable of a comprehension. */
function isOutside(context: Context, place: Place): boolean {
  if (place.kind !== 'variable') return true;
  const isOwn = context.facts.resolution.bindings.some(
    (binding) => binding.inBlock && binding.name === place.variable.name,
  );
  return !place.variable.synthetic && !isOwn;
}

function anyBinding(context: Context, clause: TermOf<'generator'>): Guard {
  const span = spanOf(clause);
  const iteration = normalised(context, iterationOver(context, clause.source), span);
  const setup = [...iteration.setup];
  const count = hasEffects(iteration.limit) ? context.spill(iteration.limit, UNBOUNDED_INT, setup) : iteration.limit;
  const index = context.spill({ kind: 'input', type: UNBOUNDED_INT, span }, UNBOUNDED_INT, setup);
  const bind = assignTo(context, clause.target, itemAt(iteration, index, span));
  context.prelude.push(...declarationsOf(context, clause.target));
  const exists = logical('&&', folded('>=', index, ZERO), folded('<', index, count));
  return { test: sequence([...setup, exists]), bind, count: folded('max', count, ZERO) };
}

/** Makes new variables of the names in a target. */
export function declarationsOf(context: Context, target: Term): Statement[] {
  return namesIn(target).flatMap((name) => {
    const binding = context.bindingOf(name);
    return binding ? [{ kind: 'declare' as const, variable: context.meaningOfBinding(binding).variable }] : [];
  });
}
