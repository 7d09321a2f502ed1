// `range`, `enumerate`, `zip` and `reversed`.
import { constantOf, type Expression, integer, ONE, ZERO } from '../../ir';
import type { Context } from '../managed/model/context';
import { lower } from '../managed/lower/expressions';
import {
  itemAt,
  type Iteration,
  iterationOver,
  normalised,
  numbered,
  overEntries,
  tupleOf,
} from '../managed/lower/iteration';
import { folded } from '../managed/model/operands';
import { spanOf, type Term, type TermOf } from '../managed/syntax/tree';

const RANGES = ['range', 'xrange', 'numba.prange', 'cython.parallel.prange', 'tqdm.trange'];
const isWholeLiteral = (term: Term): boolean => (term.type === 'unary' ? term.operand : term).type === 'integer';

export function iteration(context: Context, source: Term): Iteration | undefined {
  if (source.type === 'subscript') return backwardsRange(context, source);
  if (source.type !== 'call' || source.arguments.some(({ type }) => type === 'spread')) return undefined;
  const { callee } = source;
  const span = spanOf(source);
  const name = context.libraryName(callee) ?? '';
  // Cython's keywords only say how the iterations are dealt out.
  const given = source.arguments.filter(({ type }) => type !== 'keyword' || name !== 'cython.parallel.prange');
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
