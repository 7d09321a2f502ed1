// Library functions that call the program back: `qsort`, and the algorithms that take a function. Each is written out
// as a routine with hidden loops, and called on the spot.
import {
  assign,
  BOOLEAN,
  ONE,
  read,
  sequence,
  unfollowed,
  when,
  ZERO,
  type BinaryOperator,
  type Expression,
  type Span,
} from '../../../ir';
import { callChosen, overloadedOperator } from '../lower/calls';
import { Context } from '../model/context';
import { argumentFor } from '../lower/conversions';
import { runsDestructor } from '../lower/destructors';
import { discarded, valuesOf } from '../lower/expressions';
import { callClosure, callHelper } from '../lower/lambdas';
import { copiesAsBytes, needsNoConstructor } from '../lower/objects';
import { addressOf, lvalue, pointee, rvalue, update, valueOf, type Operand } from '../model/operands';
import { dereference, takeAddress } from '../lower/places';
import { withTypedPointers } from '../lower/routines';
import { chooseOverload } from '../names/overloads';
import { CONSTRUCTOR } from '../model/scope';
import { BOOL, decayed, irType, isChangedByMove, isClass, LONG, partsOf, somePart, type CType } from '../model/types';
import { handlerTable, withoutCast, type Handler, type LibraryCall } from './handlers';
import { distance, elementCount, endsInsideElement, pointerIn, section, signed, targetOf } from '../model/sections';

/** A library function's own body, while it is being written out. */
interface Body {
  context: Context;
  span: Span;
  /** How many elements the range has. */
  count: Expression;
  /** The start of the range, and then the operands between the range and the function. */
  given: Operand[];
  callBack(operands: Operand[]): Operand;
}

/** Emits the body, and gives what the library function returns, if anything. */
type Writer = (body: Body) => Operand | undefined;

/** The function objects of `<functional>` that stand for an operator. */
export const OPERATOR_OBJECTS = new Map<string, BinaryOperator>([
  ['std::less', '<'],
  ['std::greater', '>'],
  ['std::less_equal', '<='],
  ['std::greater_equal', '>='],
  ['std::equal_to', '=='],
  ['std::plus', '+'],
  ['std::minus', '-'],
  ['std::multiplies', '*'],
]);

/** How to call a function that is handed over. The library may copy it, so it must have no state of its own. */
function callerOf(
  { type, named, value }: Operand,
  span: Span,
): ((inner: Context, operands: Operand[]) => Operand) | undefined {
  if (type.kind === 'closure')
    return type.closure.isMutable ? undefined : (inner, operands) => callClosure(inner, type.closure, operands, span);
  if (named?.every(({ record }) => !record))
    return (inner, operands) =>
      callChosen(inner, chooseOverload(inner, named, { operands }), named[0].name, { operands }, span);
  if (
    type.kind === 'record' &&
    type.record.complete &&
    partsOf(type).length === 0 &&
    needsNoConstructor(type) &&
    !runsDestructor(type)
  )
    return (inner, operands) =>
      overloadedOperator(inner, '()', [lvalue(inner.temporary(type, span), type), ...operands], span);
  const operator = value?.kind === 'literal' && OPERATOR_OBJECTS.get(value.text);
  if (!operator) return undefined;
  return (inner, operands) =>
    operands.some((each) => isClass(each.type))
      ? overloadedOperator(inner, operator, operands, span)
      : // The object converts its operands to a type of its own, so the value is not followed.
        rvalue(
          unfollowed(irType(decayed(operands[0].type)), span, valuesOf(inner, operands)),
          decayed(operands[0].type),
          span,
        );
}

/** Writes out a function over `count` elements from `given[0]`, which calls `callback`. */
function writtenOut(
  call: LibraryCall,
  given: Operand[],
  count: Expression,
  callback: Operand,
  write: Writer,
): Operand | undefined {
  const { context, name, span } = call;
  const caller = callerOf(callback, span);
  if (!caller) return undefined;
  const before = callback.value
    ? [callback.value]
    : callback.place.kind === 'variable'
      ? []
      : [addressOf(context, callback.place)];
  return callHelper(
    context,
    name,
    [rvalue(sequence([...before, count]), LONG, span), ...given],
    span,
    (inner, [length, ...parameters]) =>
      write({
        context: inner,
        span,
        count: valueOf(inner, length),
        given: parameters,
        callBack: (operands) => caller(inner, operands),
      }),
  );
}

function forEachIndex({ context, span, count }: Body, step: (index: Expression) => void): void {
  const index = context.temporary(LONG, span, 'index');
  const body = context.collect(() => step(read(index)));
  const header = {
    kind: 'range' as const,
    index: index.variable,
    first: ZERO,
    limit: count,
    exclusive: true,
    step: ONE,
  };
  context.emit({ kind: 'loop', header, body, span, keyword: span, headerSpan: span, hidden: true });
}

function elementAt({ context }: Body, start: Operand, index: Expression): Operand {
  return lvalue(pointee(valueOf(context, start), index, targetOf(start), start.span), targetOf(start));
}

/** Calls back or not, as the data decide, and drops the answer. */
function mayCallBack(body: Body, operands: Operand[]): void {
  const { context, span } = body;
  const then = context.collect(() => context.evaluate(discarded(context, body.callBack(operands)), span));
  context.emit(when(unfollowed(BOOLEAN, span), then, span));
}

/** Any two elements may be compared. `qsort` hands over their addresses. */
function compareAny(body: Body, handed = (element: Operand): Operand => element): void {
  const at = (index: Expression): Operand => handed(elementAt(body, body.given[0], index));
  forEachIndex(body, (first) => forEachIndex(body, (second) => mayCallBack(body, [at(first), at(second)])));
}

function shuffle({ context, span, count, given: [start] }: Body): void {
  const elements = section(valueOf(context, start), count, targetOf(start), start.span);
  context.evaluate(update(elements, 'sort', [], targetOf(start)), span);
}

function pointerInto(body: Body, start: Operand, offset: Expression): Operand {
  return takeAddress(body.context, elementAt(body, start, offset), body.span);
}

const someElement = (body: Body): Operand => pointerInto(body, body.given[0], unfollowed(irType(LONG), body.span));

const sort: Writer = (body) => void (shuffle(body), compareAny(body));

const search =
  (result: (body: Body) => Operand): Writer =>
  (body) => {
    forEachIndex(body, (index) => mayCallBack(body, [elementAt(body, body.given[0], index)]));
    return result(body);
  };

const someValue =
  (type: CType) =>
  ({ span }: Body): Operand =>
    rvalue(unfollowed(irType(type), span), type, span);

const forEach: Writer = (body) =>
  void forEachIndex(body, (index) =>
    body.context.evaluate(discarded(body.context, body.callBack([elementAt(body, body.given[0], index)])), body.span),
  );

function store({ context, span }: Body, target: Operand, value: Operand): void {
  context.evaluate(assign(target.place!, argumentFor(context, value, target.type)), span);
}

/** The last of the iterators takes the results, and the others give the operands. */
const transform: Writer = (body) => {
  const output = body.given.at(-1)!;
  forEachIndex(body, (index) => {
    const operands = body.given.slice(0, -1).map((start) => elementAt(body, start, index));
    store(body, elementAt(body, output, index), body.callBack(operands));
  });
  return pointerInto(body, output, body.count);
};

const accumulate: Writer = (body) => {
  const [start, total] = body.given;
  forEachIndex(body, (index) => store(body, total, body.callBack([total, elementAt(body, start, index)])));
  return total;
};

/** Whether the library's copies and assignments of such an element run none of the program's code, and move nothing. */
const isPlain = (type: CType): boolean =>
  copiesAsBytes(type, CONSTRUCTOR) &&
  copiesAsBytes(type, 'operator=') &&
  !runsDestructor(type) &&
  !isChangedByMove(type);

const hasOwnSwap = (context: Context, type: CType): boolean =>
  context.scope.lookup('swap') !== undefined ||
  somePart(type, (part) => part.kind === 'record' && part.record.scope.lookup('swap') !== undefined);

/** `algorithm(first, last, …, function)`, where `…` is `iterators` more iterators and then `values` values. */
const algorithm =
  (write: Writer, { iterators = 0, values = 0, stores = false } = {}): Handler =>
  (call) => {
    const { context, operands, span } = call;
    const [first, last, ...others] = operands.slice(0, -1);
    if (!last || others.length !== iterators + values) return undefined;
    const ranges = [first, ...others.slice(0, iterators)];
    if (![last, ...ranges].every(({ type }) => decayed(type).kind === 'pointer')) return undefined;
    const stored = values > 0 ? others.at(-1)!.type : targetOf(ranges.at(-1)!);
    // Sorting calls a class's own `swap`.
    if (stores && (!isPlain(stored) || (isClass(stored) && hasOwnSwap(context, stored)))) return undefined;
    const steps: Expression[] = [];
    const [start, end] = [first, last].map((each) => pointerIn(context, each, steps));
    const given = [rvalue(start, decayed(first.type), first.span), ...others];
    const result = writtenOut(call, given, sequence([...steps, distance(start, end)]), operands.at(-1)!, write);
    // `for_each` returns its function.
    return result && write === forEach
      ? { ...result, type: operands.at(-1)!.type, effects: result.value, span }
      : result;
  };

export const ALGORITHMS_WITH_FUNCTIONS = handlerTable([
  ['for_each', 3, algorithm(forEach)],
  ['transform', 4, (call) => algorithm(transform, { iterators: call.operands.length - 3, stores: true })(call)],
  ['generate', 3, algorithm((body) => void transform(body), { stores: true })],
  ['accumulate', 4, algorithm(accumulate, { values: 1, stores: true })],
  ['sort stable_sort', 3, algorithm(sort, { stores: true })],
  ['min_element max_element', 3, algorithm((body) => (compareAny(body), someElement(body)))],
  ['find_if find_if_not', 3, algorithm(search(someElement))],
  ['count_if', 3, algorithm(search(someValue(LONG)))],
  ['all_of any_of none_of', 3, algorithm(search(someValue(BOOL)))],
]);

export const quickSort: Handler = (call) => {
  const { context, operands, span } = call;
  const given = withoutCast(operands[0]);
  // `&array` is where its first element is.
  const isWholeArray =
    given.value?.kind === 'address' && given.value.place.kind === 'variable' && targetOf(given).kind === 'array';
  const base = isWholeArray ? dereference(context, given, given.span) : given;
  const type = targetOf(base);
  const each = elementCount(valueOf(context, operands[2]), type, span);
  if (
    decayed(base.type).kind !== 'pointer' ||
    each?.kind !== 'integer' ||
    each.value !== 1n ||
    endsInsideElement(valueOf(context, operands[2]), type)
  )
    return undefined;
  const comparison = { ...operands[3], named: operands[3].named?.map((each) => withTypedPointers(each, type)) };
  return writtenOut(call, [base], signed(valueOf(context, operands[1])), comparison, (body) => {
    shuffle(body);
    compareAny(body, (element) => takeAddress(body.context, element, span));
    return undefined;
  });
};
