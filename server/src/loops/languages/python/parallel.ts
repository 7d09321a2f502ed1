// The `prange` of Numba and of Cython, with the clauses that each infers.
import type { Clause, Directive, Loop, Statement, Variable } from '../../ir';
import { visit } from '../../ir/traverse';
import type { Context } from '../managed/model/context';
import { assignedIn } from '../managed/lower/statements';
import { forEachNode, namesIn, spanOf, type Step, type StepOf, type Term } from '../managed/syntax/tree';

const DIALECTS: Record<string, Directive['dialect'] | undefined> = {
  'numba.prange': 'prange',
  'cython.parallel.prange': 'cython',
};

const dialectOf = (context: Context, source: Term): Directive['dialect'] | undefined =>
  source.type === 'call' ? DIALECTS[context.libraryName(source.callee) ?? ''] : undefined;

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

/** Numba runs a loop in order if it has a second way out. */
function leavesEarly({ body }: Loop): boolean {
  const [labels, jumps] = [new Set<string>(), new Set<string>()];
  visit(body, {
    statement(statement) {
      if (statement.kind === 'label') labels.add(statement.label);
      if (statement.kind === 'goto') jumps.add(statement.label);
      if (statement.kind === 'return') jumps.add('');
    },
  });
  return [...jumps].some((label) => !labels.has(label));
}

/** Only the outermost `prange` runs in parallel. Names that it only folds into are reductions; others that it sets are private. */
export function parallelLoop(context: Context, loop: Loop, { source, body }: StepOf<'each'>): Statement | undefined {
  const isInner = context.loops.some((outer) => outer.type === 'each' && dialectOf(context, outer.source));
  const dialect = dialectOf(context, source);
  if (!dialect || isInner || (dialect === 'prange' && (!runsInParallel(context) || leavesEarly(loop))))
    return undefined;
  const span = spanOf(source);
  const clause = (name: string, variables: Variable[], modifier?: string): Clause => ({
    name,
    modifier,
    words: variables.map((variable) => variable.name),
    variables,
    span,
  });
  const reductions = reductionsIn(context, body, dialect === 'cython');
  const privates = assignedIn(loop.body).filter(({ id }) => !reductions.has(id));
  const clauses = [...reductions.values()].map(({ variable, operator }) => clause('reduction', [variable], operator));
  if (privates.length > 0) clauses.push(clause('private', privates));
  const isAlone = (term: Term): boolean =>
    term.type === 'keyword' && term.name === 'num_threads' && term.value.type === 'integer' && term.value.value === 1n;
  if (source.type === 'call' && source.arguments.some(isAlone))
    clauses.push({ ...clause('num_threads', []), value: { kind: 'integer', value: 1n } });
  return {
    kind: 'region',
    directive: { dialect, constructs: ['parallel', 'for'], clauses, span },
    body: [loop],
  };
}

interface Reduction {
  variable: Variable;
  operator: string;
}

/** Cython reduces only what an in-place operator updates. */
const IN_PLACE: Record<string, string> = { '+': '+', '-': '+', '*': '*', '&': '&', '|': '|', '^': '^' };
const FOLDS: Record<string, string> = { '+': '+', '-': '+', '*': '*', '/': '*', min: 'min', max: 'max' };

function reductionsIn(context: Context, body: Step[], isCython: boolean): Map<string, Reduction> {
  const reductions = new Map<string, Reduction>();
  const setOtherwise = new Set<string>();
  forEachNode(body, (node) => {
    const isWrite = node.type === 'assign' || node.type === 'each' || (node.type === 'declare' && node.value);
    for (const target of isWrite && 'target' in node ? namesIn(node.target) : []) {
      const { variable } = context.meaningOf(target);
      const operator =
        node.type !== 'assign'
          ? undefined
          : isCython
            ? IN_PLACE[node.operator ?? '']
            : FOLDS[node.operator ?? foldIn(node.value, target.name) ?? ''];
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
