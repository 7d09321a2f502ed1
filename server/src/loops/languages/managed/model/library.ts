// The parts that each language's table of built-in functions is made of.
import {
  assign,
  binary,
  type Expression,
  NOWHERE,
  read,
  sequence,
  type Span,
  unfollowed,
  UNKNOWN,
  WHOLE_DIMENSION,
} from '../../../ir';
import {
  anyElement,
  anyItem,
  contentsOf,
  elementOf,
  elementShape,
  elementsOf,
  itemShape,
  lengthOf,
  resize,
  withItemsShared,
} from './arrays';
import type { Context } from './context';
import { allocation, computed, type Operand } from './operands';
import { commonShape, rounded, unary } from './operators';
import { asScalar, noteStored } from './scalars';
import {
  ANYTHING,
  isArray,
  isNumeric,
  isPlain,
  isVague,
  leadsToArray,
  listOf,
  mayBeArray,
  NOTHING,
  type Shape,
  typeOf,
} from '../syntax/shapes';
import type { TermOf } from '../syntax/tree';
import { sectionPlace, viewOf } from './views';

export type Argument = Operand & { span: Span };

export interface Invocation {
  context: Context;
  term: TermOf<'call'>;
  name: string;
  /** By position; for a method, the receiver comes first. */
  values: Argument[];
  keywords: Map<string, Argument>;
  span: Span;
}

/** Gives `undefined` for a call that it does not know, which may then do anything. */
export type BuiltIn = (call: Invocation) => Operand | undefined;

export interface Library {
  /** By qualified name, with `new ` before a constructor; a method is `KIND#name`, by its receiver's kind of shape. */
  functions: Map<string, BuiltIn>;
  constants: Map<string, Shape>;
}

/** Makes a table from rows of a prefix, names between blanks, and what they all are. */
export function table<T>(rows: [string, string, T][]): Map<string, T> {
  return new Map(
    rows.flatMap(([prefix, names, entry]) => names.split(/\s+/).map((name) => [prefix + name, entry] as const)),
  );
}

const everyArgument = ({ values, keywords }: Invocation): Argument[] => [...values, ...keywords.values()];
/** A callback runs code, and `out` is written. */
const isSimple = (call: Invocation): boolean =>
  !call.keywords.has('out') &&
  !call.keywords.has('key') &&
  !call.keywords.has('overwrite_input') &&
  everyArgument(call).every(({ shape }) => shape.kind !== 'object');

export function readsOf(call: Invocation, collections = 0): Expression[] {
  return everyArgument(call).map((value, at) =>
    (at < collections ? elementsOf : contentsOf)(call.context, value, value.span),
  );
}

/** A function of its arguments alone, of which the first `collections` are read element by element. */
export const computes =
  (shape: Shape, collections = 0): BuiltIn =>
  (call) => {
    if (!isSimple(call)) return undefined;
    const reads = readsOf(call, collections);
    return isArray(shape)
      ? allocation(shape, [], isPlain(shape.element), call.span, reads)
      : computed(call.name, reads, shape, call.span);
  };

/** Takes at most so many arguments by position: another would be an output or a callback. */
export const upTo =
  (count: number, builtIn: BuiltIn): BuiltIn =>
  (call) =>
    call.values.length <= count ? builtIn(call) : undefined;

/** Uses state whose order matters. */
export const uses =
  (resource: string, shape: Shape = NOTHING): BuiltIn =>
  (call) => {
    const operands = everyArgument(call).map((value) =>
      value.shape.kind === 'object' ? value.value : contentsOf(call.context, value, value.span),
    );
    // Marks go on what has a subscript, so the span is the callee's alone.
    const { start, end } = call.term.callee;
    return {
      value: { kind: 'effect', resource, operands, threadSafe: true, type: typeOf(shape), span: { start, end } },
      shape,
    };
  };

const areScalars = ({ values, keywords }: Invocation): boolean =>
  keywords.size === 0 && values.every(({ shape }) => isPlain(shape) || isVague(shape));

export const extreme =
  (operator: 'min' | 'max'): BuiltIn =>
  (call) => {
    if (call.values.length < 2 || !areScalars(call) || call.term.arguments.some(({ type }) => type === 'spread'))
      return undefined;
    return call.values.reduce<Operand | undefined>((left, right) => {
      if (!left) return right;
      const shape = commonShape(call.context, left.shape, right.shape);
      const value = binary(operator, left.value, right.value, typeOf(shape));
      return { value, shape: mayBeArray(left.shape) && mayBeArray(right.shape) ? left.shape : shape };
    }, undefined);
  };

export const ofOne =
  (lowerIt: (value: Argument, call: Invocation) => Operand | undefined): BuiltIn =>
  (call) =>
    call.values.length === 1 && call.keywords.size === 0 ? lowerIt(call.values[0], call) : undefined;

export const absolute = ofOne((value, { context }) =>
  unary(context, 'abs', asScalar(context, value, value.span), value.span),
);
export const length = ofOne((value, { context, span }) =>
  value.shape.kind === 'object' ? undefined : lengthOf(context, value, span),
);
export const rounds = (way: 'floor' | 'ceil' | 'trunc'): BuiltIn =>
  ofOne((value, call) => (areScalars(call) ? rounded(way, value, call.span) : undefined));

export const either =
  (...builtIns: BuiltIn[]): BuiltIn =>
  (call) =>
    builtIns.reduce<Operand | undefined>((found, builtIn) => found ?? builtIn(call), undefined);

/** A new list of the first argument's elements; the rows that they point to are not copied. */
export const copies =
  (form: 'resizable' | 'fixed' = 'resizable'): BuiltIn =>
  (call) => {
    if (!isSimple(call)) return undefined;
    const [source] = call.values;
    const element = itemShape(source?.shape ?? ANYTHING);
    if (source?.shape.kind === 'matrix' && leadsToArray(element)) {
      const setup: Expression[] = [];
      const rows = anyItem(call.context, call.context.repeatable(source, setup), source.span).value;
      return allocation(listOf(element, form), [rows], false, call.span, setup);
    }
    const isFlat = !source || isPlain(element) || (source.fresh === 'deep' && call.values.length === 1);
    return allocation(
      listOf(element, form),
      [],
      isFlat,
      call.span,
      readsOf({ ...call, values: call.values.map(withItemsShared) }, 1),
    );
  };

/** A method that adds, removes or moves elements of a list. */
export const resizes: BuiltIn = (call) => {
  const [list, ...others] = call.values;
  if (!isSimple({ ...call, values: [] }) || (list.shape.kind === 'list' && list.shape.form === 'presumed'))
    return undefined;
  if (call.term.callee.type === 'member' && others.length > 0)
    noteStored(call.context, call.term.callee.object, list, others.at(-1)!);
  const stored = others.map(({ value, fresh }) =>
    fresh === 'shallow' ? sequence([unfollowed(UNKNOWN, NOWHERE), value]) : value,
  );
  return {
    value: resize(call.context, list, stored, list.span),
    shape: /pop|shift/.test(call.name) ? elementShape(list.shape) : ANYTHING,
  };
};

/** Stores its last argument in every element of its first. */
export const fills: BuiltIn = ({ context, values, span }) => {
  if (values.length !== 2 || !isArray(values[0].shape)) return undefined;
  const setup: Expression[] = [];
  const [array, filler] = [context.repeatable(values[0], setup), values[1]];
  const place =
    array.shape.kind === 'matrix'
      ? sectionPlace(context, viewOf(context, array), span)
      : elementOf(context, array, WHOLE_DIMENSION, span);
  const stored = isNumeric(filler.shape) ? filler.value : sequence([unfollowed(UNKNOWN, NOWHERE), filler.value]);
  return { value: sequence([...setup, assign(place, stored), array.value]), shape: array.shape };
};

/** Rearranges the elements of its first argument, or some of them. */
export const rearranges: BuiltIn = (call) => {
  if (!isSimple(call) || !isArray(call.values[0]?.shape ?? ANYTHING)) return undefined;
  const setup: Expression[] = [];
  const array = call.context.repeatable(call.values[0], setup);
  const others = readsOf({ ...call, values: call.values.slice(1) });
  const move = assign(anyElement(array, call.span), read(anyElement(array, call.span)));
  return { value: sequence([...setup, ...others, move, array.value]), shape: array.shape };
};
