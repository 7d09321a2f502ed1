// Values that are used as scalars although nothing declares them so. Either code in view says that they may be arrays,
// and then their elements are read or written too, or the verdict says that it rests on a guess.
import {
  allocate,
  assign,
  type Expression,
  NOWHERE,
  type Place,
  read,
  sequence,
  type Span,
  unfollowed,
  UNKNOWN,
} from '../../../ir';
import type { Context } from './context';
import type { Operand } from './operands';
import type { Binding, Resolution } from '../names/scopes';
import {
  ANYTHING,
  hasRows,
  isVague,
  leadsToArray,
  listOf,
  MAP_OF_ARRAYS,
  matrixOf,
  mayBeArray,
  NUMBER_OR_ARRAY,
  type Shape,
} from '../syntax/shapes';
import { forEachNode, type Code, type Term } from '../syntax/tree';
import { sectionPlace, viewOf } from './views';

const GIVES_SCALAR = /^(?:len|int|float|bool|round|abs|sum|pow|sqrt|exp|log\w*|a?(?:sin|cos|tan)\w?|hypot|floor|ceil)$/;

/** Whether the term's value is calculated, so that even as an array it would have no other name. */
export function isCalculated(term: Term, resolution: Resolution, seen = new Set<Binding>()): boolean {
  const all = (terms: Term[]): boolean => terms.every((part) => isCalculated(part, resolution, seen));
  if (term.type === 'binary') return !['&&', '||', '??'].includes(term.operator) || all([term.left, term.right]);
  if (term.type === 'conditional') return all([term.then, term.otherwise]);
  if (term.type === 'call') {
    const name = 'name' in term.callee ? term.callee.name : '';
    return GIVES_SCALAR.test(name) || (/^(?:min|max)$/.test(name) && term.arguments.length > 1);
  }
  const binding = resolution.bindingOf(term);
  if (!binding) return ['integer', 'constant', 'unary', 'derived'].includes(term.type);
  if (seen.has(binding)) return true;
  seen.add(binding);
  const { isParameter, setByNested, writes, updates, values } = binding;
  return !isParameter && !setByNested && values.length > 0 && writes === values.length + updates && all(values);
}

/** From the least to the most that a function's result may share: with an argument's rows, an argument, or anything. */
const SOURCES = ['nothing', 'row', 'argument', 'outside'] as const;
export type ResultSource = (typeof SOURCES)[number];

export function resultSourceOf({ body }: Code, resolution: Resolution): ResultSource {
  const sourceOf = (term: Term, depth: number): number => {
    if (isCalculated(term, resolution)) return 0;
    if (term.type === 'subscript' && term.indices.every(({ type }) => type !== 'slice')) return 1;
    if (term.type !== 'name') return 2;
    const binding = resolution.bindingOf(term);
    if (!binding) return 3;
    if (binding.isParameter || depth > 2) return 2;
    const isItem = binding.writes > binding.values.length + binding.updates;
    return Math.max(Number(isItem), ...binding.values.map((value) => sourceOf(value, depth + 1)));
  };
  let most = 0;
  forEachNode(
    body,
    (node) => void (node.type === 'return' && node.value && (most = Math.max(most, sourceOf(node.value, 0)))),
  );
  return SOURCES[most];
}

const elementsAt = (context: Context, pointer: Expression, span: Span): Place =>
  sectionPlace(context, viewOf(context, { value: pointer, shape: ANYTHING }), span);

/** The value, after reading what it would hold if it were an array. */
export function readAsScalar(context: Context, operand: Operand, span: Span): Expression {
  const { value, row, guessedFor } = operand;
  if (mayBeArray(operand.shape)) {
    const setup: Expression[] = [];
    const held = context.repeatable(operand, setup).value;
    return sequence([...setup, read(elementsAt(context, held, span)), held]);
  }
  if (!row?.isStale || !row.array) {
    if (guessedFor) context.guess(`\`${guessedFor}\` is no array`);
    return value;
  }
  if (row.isView || !context.bindingOf(row.array)?.storesElements)
    return sequence([read(elementsAt(context, row.pointer(), span)), value]);
  const reason = `\`${context.textOf(span)}\`, which may be a row of \`${context.textOf(row.array)}\` and change with it; annotate it, or copy it`;
  return context.opaque(reason, [value], span).value;
}

/** The operand of an operator, with nothing left to doubt. */
export function asScalar(context: Context, operand: Operand, span: Span): Operand {
  if (!context.dialect.overloadsOperators || !isVague(operand.shape) || operand.contents) return operand;
  return { value: readAsScalar(context, operand, span), shape: mayBeArray(operand.shape) ? ANYTHING : operand.shape };
}

/** The operand where an array is wanted: what might have been a scalar is then a row. */
export const asRow = (operand: Operand): Operand =>
  operand.row ? { value: sequence([operand.value, operand.row.pointer()]), shape: matrixOf(ANYTHING) } : operand;

/** The operand as something that is kept in a container, where no row can be noted beside it. */
export function asReference(operand: Operand, span: Span): Operand {
  if (!operand.row?.array || (operand.value.kind === 'read' && operand.value.place.kind === 'variable')) return operand;
  return { value: unfollowed(UNKNOWN, span, [operand.value, operand.row.pointer()]), shape: NUMBER_OR_ARRAY };
}

/** The shape of a dictionary or set, given what it starts with. */
export const containerOf = (shape: Shape, items: Operand[]): Shape =>
  shape.kind === 'map' && items.some((item) => hasRows(item.shape) || item.shape.kind === 'matrix')
    ? MAP_OF_ARRAYS
    : shape;

/** Notes that a list or dictionary of which nothing else is known is given an array to hold. */
export function noteStored(context: Context, container: Term, { shape }: Operand, item: Operand): void {
  const binding = context.bindingOf(container);
  if (!binding || !context.dialect.overloadsOperators || !leadsToArray(item.shape)) return;
  if (shape.kind === 'map') context.learn(binding, MAP_OF_ARRAYS);
  if (shape.kind === 'list' && shape.form !== 'presumed' && isVague(shape.element))
    context.learn(binding, listOf(NUMBER_OR_ARRAY, shape.form));
}

const branchesOf = (term: Term): Term[] =>
  term.type === 'conditional' ? [term.then, term.otherwise].flatMap(branchesOf) : [term];

/** What `target += …` would do if the target were an array. `old` must be repeatable. */
export function updateAsArray(
  context: Context,
  target: Term,
  old: Operand,
  operator: string,
  span: Span,
): Expression[] {
  const usage = context.usageOf(target);
  if (usage?.isScalar) return [];
  const binding = context.bindingOf(target);
  const values = binding?.values.flatMap(branchesOf) ?? [];
  // A name, or whatever may pass one on, as `[u, v][k]` does. An element of a named array has been noted as a row.
  const isHandedThrough = (value: Term): boolean =>
    value.type === 'name' || !(context.usageOf(value) || isCalculated(value, context.facts.resolution));
  // `t = 0.5 * u` counts as a real number, but is an array if `u` is one, and `v = t` then sees the update.
  const isAlias = values.some(
    (value) => value.type !== 'call' && isHandedThrough(value) && !context.bindingOf(value)?.shape,
  );
  if (binding && old.shape.kind === 'real' && (isAlias || (usage?.isCopied && mayOutliveIteration(context, binding))))
    context.guess(`\`${binding.name}\` is no array`);
  if (!isVague(old.shape)) return [];
  const pointer = mayBeArray(old.shape) ? old.value : binding && !old.row?.isStale && old.row?.pointer();
  if (pointer) {
    const known = (['+', '-', '*'] as const).find((each) => each === operator) ?? '/';
    return [{ ...assign(elementsAt(context, pointer, span), unfollowed(UNKNOWN, span)), operator: known }];
  }
  const hasOtherName =
    binding && (values.some(isHandedThrough) || (usage?.isCopied && mayOutliveIteration(context, binding)));
  if (hasOtherName || old.row || (old.shape.kind === 'unknown' && !isCalculated(target, context.facts.resolution)))
    context.guess(`\`${context.textOf(target)}\` is no array`);
  return [];
}

/** Whether the variable may hold something, other than a literal number, that was made before this iteration. */
function mayOutliveIteration(context: Context, binding: Binding): boolean {
  const isLiteral = binding.values.every(({ type }) => type === 'integer' || type === 'constant');
  return !binding.shape && !isLiteral && context.assignments.get(binding)?.loop !== context.loops.at(-1);
}

/** What is known of a variable's value beyond its shape. */
export function doubtsAbout(context: Context, term: Term & { type: 'name' }, { shape }: Operand): Partial<Operand> {
  if (!isVague(shape) || context.usageOf(term)?.isScalar) return {};
  const binding = context.bindingOf(term);
  const last = binding && context.assignments.get(binding);
  const isStale = !last || last.loop !== context.loops.at(-1);
  const source = binding && context.inference.rows.get(binding);
  const pointer = (): Expression => {
    context.inference.add(context.inference.followedRows, binding!);
    return read(context.rowOf(binding!));
  };
  // An element that this iteration has read was read whole.
  const isSeen = (last?.isElement && !isStale) || isCalculated(term, context.facts.resolution);
  return {
    row: source && { pointer, ...source, isStale: isStale && context.loops.length > 0 },
    guessedFor: !isSeen && (shape.kind === 'unknown' || source) ? term.name : undefined,
  };
}

/** Notes an assignment to a variable, and gives what must run after it so that its row can be found again. */
export function noteAssignment(context: Context, binding: Binding, { row, value }: Operand): Expression[] {
  const isElement = value.kind === 'read' && (value.place.kind === 'pointee' || value.place.kind === 'element');
  context.assignments.set(binding, { loop: context.loops.at(-1), isElement });
  const { inference } = context;
  if (row && !binding.shape && !inference.rows.has(binding)) {
    inference.rows.set(binding, { array: row.array, isView: row.isView });
    inference.changed = true;
  }
  if (!inference.followedRows.has(binding)) return [];
  return [assign(context.rowOf(binding), row?.pointer() ?? allocate([], NOWHERE))];
}
