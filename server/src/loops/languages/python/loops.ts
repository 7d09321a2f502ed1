// `range`, `enumerate`, `zip` and `reversed`, and Numba's `prange`.
import {
  type Clause,
  constantOf,
  type Expression,
  integer,
  type Loop,
  ONE,
  type Statement,
  type Variable,
  ZERO,
} from '../../ir';
import type { Context } from '../managed/context';
import { lower } from '../managed/expressions';
import {
  itemAt,
  type Iteration,
  iterationOver,
  normalised,
  numbered,
  overEntries,
  tupleOf,
} from '../managed/iteration';
import { folded } from '../managed/operands';
import { assignedIn } from '../managed/statements';
import { forEachNode, namesIn, spanOf, type Step, type StepOf, type Term, type TermOf } from '../managed/tree';

const RANGES = ['range', 'xrange', 'numba.prange', 'tqdm.trange'];
const isWholeLiteral = (term: Term): boolean => (term.type === 'unary' ? term.operand : term).type === 'integer';

export function iteration(context: Context, source: Term): Iteration | undefined {
  if (source.type === 'subscript') return backwardsRange(context, source);
  if (source.type !== 'call' || source.arguments.some(({ type }) => type === 'spread')) return undefined;
  const { callee, arguments: given } = source;
  const span = spanOf(source);
  const name = context.libraryName(callee) ?? '';
  const valueOf = (term: Term): Expression => lower(context, term).value;
  // With a fractional start or step, `arange` gives no whole numbers.
  const isRange =
    RANGES.includes(name) ||
    (name === 'numpy.arange' && (given.length === 1 || given.every((term, at) => at === 1 || isWholeLiteral(term))));
  if (isRange && given.length > 0 && given.length <= 3 && given.every(({ type }) => type !== 'keyword')) {
    const [first, limit, step = ONE] = given.length === 1 ? [ZERO, valueOf(given[0])] : given.map(valueOf);
    return { setup: [], first, limit, step };
  }
  if (given.length === 0) {
    const isOverEntries = callee.type === 'member' && ['items', 'keys', 'values'].includes(callee.name);
    return isOverEntries
      ? overEntries(context, lower(context, callee.object), span, callee.name === 'items')
      : undefined;
  }
  switch (name) {
    case 'enumerate':
      return numbered(context, iterationOver(context, given[0]), given[1] ? valueOf(given[1]) : ZERO, span);
    case 'reversed':
      return reversed(context, iterationOver(context, given[0]), source);
    case 'list':
    case 'tuple':
      return isRangeCall(context, given[0]) ? iteration(context, given[0]) : undefined;
    case 'zip':
      return zipped(
        context,
        given.filter(({ type }) => type !== 'keyword'),
        source,
      );
    case 'tqdm.tqdm':
    case 'tqdm.auto.tqdm':
    case 'tqdm.notebook.tqdm':
      return given[0].type === 'keyword' ? undefined : iterationOver(context, given[0]);
    default:
      return undefined;
  }
}

const isRangeCall = (context: Context, term: Term): boolean =>
  term.type === 'call' && context.libraryName(term.callee) === 'range';

/** `range(n)[::-1]` */
function backwardsRange(context: Context, source: TermOf<'subscript'>): Iteration | undefined {
  const { object, indices } = source;
  const isBackwards = isRangeCall(context, object) && indices.length === 1 && context.textOf(indices[0]) === '::-1';
  return isBackwards ? reversed(context, iterationOver(context, object), source) : undefined;
}

function reversed(context: Context, forwards: Iteration, source: Term): Iteration {
  const plain = constantOf(forwards.step) === 1n ? forwards : normalised(context, forwards, spanOf(source));
  return { ...plain, first: folded('-', plain.limit, ONE), limit: folded('-', plain.first, ONE), step: integer(-1) };
}

function zipped(context: Context, sources: Term[], whole: Term): Iteration | undefined {
  if (sources.length === 0) return undefined;
  const span = spanOf(whole);
  const parts = sources.map((source) => normalised(context, iterationOver(context, source), spanOf(source)));
  return {
    setup: parts.flatMap(({ setup }) => setup),
    first: ZERO,
    limit: parts.map(({ limit }) => limit).reduce((left, right) => folded('min', left, right)),
    step: ONE,
    item: (index) =>
      tupleOf(
        parts.map((part) => itemAt(part, index, span)),
        span,
      ),
  };
}

const isPrange = (context: Context, source: Term): boolean =>
  source.type === 'call' && context.libraryName(source.callee) === 'numba.prange';

/** Without `parallel=True`, `prange` is `range`. Options that are not written out may hold it. */
function runsInParallel(context: Context): boolean {
  const options = context.facts.code.decorators?.flatMap((decorator) =>
    decorator.type === 'call' ? decorator.arguments : [],
  );
  const isOn = (value: Term): boolean => value.type !== 'integer' || value.value !== 0n;
  return (
    options?.some(
      (option) =>
        option.type === 'spread' || (option.type === 'keyword' && option.name === 'parallel' && isOn(option.value)),
    ) ?? false
  );
}

/** Numba runs the outermost `prange` in parallel. Names that it only folds into are reductions; others that it sets are private. */
export function parallelLoop(context: Context, loop: Loop, { source, body }: StepOf<'each'>): Statement | undefined {
  const isInner = context.loops.some((outer) => outer.type === 'each' && isPrange(context, outer.source));
  if (!isPrange(context, source) || isInner || !runsInParallel(context)) return undefined;
  const span = spanOf(source);
  const clause = (name: string, variables: Variable[], modifier?: string): Clause => ({
    name,
    modifier,
    words: variables.map((variable) => variable.name),
    variables,
    span,
  });
  const reductions = reductionsIn(context, body);
  const privates = assignedIn(loop.body).filter(({ id }) => !reductions.has(id));
  const clauses = [...reductions.values()].map(({ variable, operator }) => clause('reduction', [variable], operator));
  if (privates.length > 0) clauses.push(clause('private', privates));
  return {
    kind: 'region',
    directive: { dialect: 'prange', constructs: ['parallel', 'for'], clauses, span },
    body: [loop],
  };
}

interface Reduction {
  variable: Variable;
  operator: string;
}

const FOLDS: Record<string, string> = { '+': '+', '-': '+', '*': '*', '/': '*', min: 'min', max: 'max' };

function reductionsIn(context: Context, body: Step[]): Map<string, Reduction> {
  const reductions = new Map<string, Reduction>();
  const setOtherwise = new Set<string>();
  forEachNode(body, (node) => {
    const isWrite = node.type === 'assign' || node.type === 'each' || (node.type === 'declare' && node.value);
    for (const target of isWrite && 'target' in node ? namesIn(node.target) : []) {
      const { variable } = context.meaningOf(target);
      const operator =
        node.type === 'assign' ? FOLDS[node.operator ?? foldIn(node.value, target.name) ?? ''] : undefined;
      if (operator) reductions.set(variable.id, { variable, operator });
      else setOtherwise.add(variable.id);
    }
  });
  for (const id of setOtherwise) reductions.delete(id);
  return reductions;
}

/** The operator of `name = name + x` or `name = max(name, x)`. */
function foldIn(value: Term, name: string): string | undefined {
  const isOld = (term: Term, operator: string): boolean =>
    (term.type === 'name' && term.name === name) || FOLDS[foldIn(term, name) ?? ''] === FOLDS[operator];
  if (value.type === 'binary' && FOLDS[value.operator]) {
    const { operator, left, right } = value;
    return isOld(left, operator) || ('+*'.includes(operator) && isOld(right, operator)) ? operator : undefined;
  }
  const operator =
    value.type === 'call' && value.callee.type === 'name' && /^(?:min|max)$/.exec(value.callee.name)?.[0];
  return operator && value.arguments.some((argument) => isOld(argument, operator)) ? operator : undefined;
}
