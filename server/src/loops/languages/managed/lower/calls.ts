import { type Expression, sequence } from '../../../ir';
import { contentsOf } from '../model/arrays';
import type { Callee, Context } from '../model/context';
import { lower } from './expressions';
import { lowerComprehension } from './iteration';
import type { Argument, Invocation } from '../model/library';
import { type Operand, unchosen } from '../model/operands';
import { asReference, asRow } from '../model/scalars';
import {
  ANYTHING,
  hasRows,
  IRREGULAR,
  isArray,
  isPlain,
  isVague,
  leadsToArray,
  madeFrom,
  MAP_OF_ARRAYS,
  NUMBER_OR_ARRAY,
  OBJECT,
  type Shape,
  typeOf,
} from '../syntax/shapes';
import { spanOf, type Term, type TermOf } from '../syntax/tree';
import { depthOf, type Usage } from '../names/usage';

export function lowerCall(context: Context, term: TermOf<'call'>): Operand {
  const { callee } = term;
  const { functions } = context.dialect.library;
  const qualified = context.libraryName(callee);
  const named = qualified && functions.get(term.isNew ? `new ${qualified}` : qualified);
  const receiver = !named && callee.type === 'member' ? lowerArgument(context, callee.object, false) : undefined;
  const target = !receiver && !named && callee.type !== 'name' ? [lower(context, callee).value] : [];
  const name = callee.type === 'member' || callee.type === 'name' ? callee.name : '';
  const builtIn = named || (receiver && !term.isNew && functions.get(`${kindOf(receiver)}#${name}`));

  const call: Invocation = { context, term, name, values: [], keywords: new Map(), span: spanOf(term) };
  for (const argument of term.arguments) {
    const operand = lowerArgument(context, argument, !!builtIn);
    if (argument.type === 'keyword') call.keywords.set(argument.name, operand);
    else call.values.push(operand);
  }
  const isSpread = term.arguments.some(({ type }) => type === 'spread');
  const known = builtIn && !isSpread && builtIn(receiver ? { ...call, values: [receiver, ...call.values] } : call);
  const operands = [...(receiver ? [receiver] : []), ...call.values, ...call.keywords.values()];
  const result = known || callWithoutRule(call, isSpread, operands, [...target, ...(receiver ? [receiver.value] : [])]);
  const isIrregular = !isPlain(result.shape) && operands.some(({ shape }) => shape === IRREGULAR);
  if (isIrregular) return { value: result.value, shape: IRREGULAR };
  return known && operands[0] ? { ...result, shape: madeFrom(operands[0].shape, result.shape) } : result;
}

/** In Python, what such a call gives may be any array that it was given. */
function callWithoutRule(call: Invocation, isSpread: boolean, operands: Operand[], before: Expression[]): Operand {
  const { context, term } = call;
  const result = callInView(call, isSpread) ?? callOutOfView(call, before);
  context.noteResize();
  if (result.shape.kind !== 'unknown') return result;
  const givesArrays = /^(?:numpy\.|next$)/.test(context.libraryName(term.callee) ?? '');
  const source = calleeOf(call)?.resultSource ?? (givesArrays ? 'outside' : 'argument');
  const mayLead = source === 'row' ? hasRows : leadsToArray;
  if (source === 'nothing') return result;
  const mayBeOne = source === 'outside' || operands.some(({ shape }) => mayLead(shape));
  if (mayBeOne && context.dialect.overloadsOperators) return { ...result, shape: NUMBER_OR_ARRAY };
  return { ...result, guessedFor: context.textOf(term) };
}

const kindOf = ({ shape, value }: Operand): Shape['kind'] =>
  shape.kind === 'unknown' && value.kind === 'binary' ? 'number' : shape.kind;

function lowerArgument(context: Context, term: Term, isConsumed: boolean): Argument {
  const operand =
    isConsumed && term.type === 'comprehension' ? lowerComprehension(context, term, true) : lower(context, term);
  return { ...operand, span: spanOf(term) };
}

function calleeOf({ context, term, values, keywords }: Invocation): Callee | undefined {
  const { callee } = term;
  const candidates = callee.type === 'name' ? context.meaningOf(callee).callees : undefined;
  if (!candidates || candidates.length === 1) return candidates?.[0];
  const fitting = candidates.filter(({ parameters }) => parameters.length === values.length + keywords.size);
  return fitting.length === 1 ? fitting[0] : undefined;
}

function callInView(call: Invocation, isSpread: boolean): Operand | undefined {
  const { context, term, values, keywords, span } = call;
  const callee = calleeOf(call);
  if (!callee || term.isNew) return undefined;
  const ordered = [
    ...values,
    ...callee.parameters.slice(values.length).flatMap(({ name }) => keywords.get(name) ?? []),
  ];
  const shapes = context.dialect.overloadsOperators
    ? ordered.map(({ shape }, at) => handedAs(shape, callee.usage[at]))
    : [];
  if (shapes.some(Boolean)) context.handovers.push({ callee: callee.id, handed: shapes });
  const refusal =
    callee.indirection ??
    (isSpread || ordered.length !== values.length + keywords.size
      ? 'its arguments cannot be matched to its parameters'
      : mismatch(callee, ordered));
  if (refusal) return { ...callOutOfView(call, [], refusal), shape: callee.result };
  const name = context.textOf(term.callee);
  const handed = ordered.map((argument, at) => {
    if (argument.row && isArray(callee.parameters[at]?.shape ?? ANYTHING)) return asRow(argument).value;
    if (!bulkUseOf(callee, argument, at)) return argument.value;
    const setup: Expression[] = [];
    const held = context.repeatable(argument, setup);
    return sequence([...setup, contentsOf(context, held, argument.span), held.value]);
  });
  return {
    value: {
      kind: 'call',
      callee: callee.id,
      name,
      arguments: handed,
      type: typeOf(callee.result),
      span,
    },
    shape: callee.result,
  };
}

/** What a parameter that is given this may no longer be taken for: a scalar, or a list where it is subscripted. */
function handedAs(shape: Shape, usage: Usage | undefined): Shape | undefined {
  if (usage?.element && shape.kind === 'object') return shape === IRREGULAR ? shape : OBJECT;
  if (usage?.element && shape.kind === 'map') return MAP_OF_ARRAYS;
  if (hasRows(shape) && isArray(shape))
    return { kind: 'list', element: NUMBER_OR_ARRAY, form: 'presumed', mayBeMatrix: shape.kind === 'matrix' };
  return leadsToArray(shape) ? NUMBER_OR_ARRAY : undefined;
}

/** What the callee does to an array that it takes for a scalar, as in `v * v`. Its body shows no access. */
function bulkUseOf({ parameters, usage }: Callee, { shape, row }: Operand, at: number): Usage['bulk'] {
  if (row?.array && usage[at]?.isUpdated && isVague(parameters[at].shape)) return 'unseen';
  return parameters[at] && bulkUse(shape, parameters[at].shape, usage[at]);
}

function bulkUse(given: Shape, expected: Shape, usage: Usage | undefined): Usage['bulk'] {
  if (!isArray(given) && given.kind !== 'map') return undefined;
  if (isVague(expected)) return usage?.bulk;
  if (given.kind !== 'list' || expected.kind !== 'list') return undefined;
  // Which rows it touches is not known here.
  return bulkUse(given.element, expected.element, usage?.element) && 'unseen';
}

/** `a[i][j]` is lowered one way for a NumPy array and another for a list, and the two must not meet. */
function mismatch(callee: Callee, values: Operand[]): string | undefined {
  const { parameters, usage } = callee;
  const changed = values.findIndex((value, at) => bulkUseOf(callee, value, at) === 'unseen');
  if (changed >= 0) return `it may take an array in \`${parameters[changed].name}\` for a number; annotate it`;
  const at = values.findIndex(
    ({ shape }, position) =>
      shape.kind === 'matrix' && parameters[position]?.shape.kind !== 'matrix' && depthOf(usage[position]) > 1,
  );
  return at < 0 ? undefined : `it may take \`${parameters[at].name}\` for a list of rows; annotate it as an ndarray`;
}

function callOutOfView(
  { context, term, values, keywords, span }: Invocation,
  before: Expression[],
  note?: string,
): Operand {
  const { callee } = term;
  const handed = [...before, ...[...values, ...keywords.values()].map((each) => asReference(each, span).value)];
  const name = callee.type === 'member' ? callee.name : context.textOf(callee);
  const isClass = term.isNew || /^[A-Z][a-z]/.test(name);
  const isIterator = context.dialect.givesIterator?.test(context.libraryName(callee) ?? `.${name}`);
  const shape =
    isClass && (term.isNew || context.dialect.overloadsOperators)
      ? { kind: 'object' as const, className: name }
      : isIterator
        ? OBJECT
        : ANYTHING;
  const value: Expression = {
    kind: 'call',
    callee: '',
    name,
    arguments: handed,
    note,
    type: typeOf(isClass ? OBJECT : ANYTHING),
    span,
  };
  // It is a function of its arguments for all we know, as `index(x, y)` is.
  return unchosen({ value, shape }, span);
}
