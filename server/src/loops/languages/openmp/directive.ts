import type { Clause, Directive, Expression, Span, Variable } from '../../ir';

/** What the language around a directive supplies. Ranges are offsets into the directive's text. */
export interface DirectiveContext {
  /** All of the directive's lines. */
  span: Span;
  locate(range: Span): Span;
  /** The variables that a list item names: one, none, or all those of Fortran's `/block/`. */
  variables(name: string): Variable[];
  expression(range: Span): Expression | undefined;
}

/** What a directive governs: a loop, a statement or block, nothing, or it only declares something. */
export type Association = 'loop' | 'block' | 'standalone' | 'declarative';

const words = (list: string): Set<string> => new Set(list.split(' '));

/** For each word of a directive's name, those that may come next. */
const NEXT_WORDS = new Map(
  Object.entries({
    parallel: 'for loop sections workshare master masked',
    for: 'simd',
    target: 'teams parallel simd loop data enter exit update',
    enter: 'data',
    exit: 'data',
    teams: 'distribute loop',
    distribute: 'parallel simd',
    master: 'taskloop',
    masked: 'taskloop',
    taskloop: 'simd',
    declare: 'simd target reduction mapper variant',
    begin: 'declare assumes metadirective',
    cancel: 'parallel for sections taskgroup',
    cancellation: 'point',
    point: 'parallel for sections taskgroup',
  }).map(([word, next]) => [word, words(next)]),
);

const LOOP_CONSTRUCTS = words('for simd distribute taskloop loop tile unroll');
const STANDALONE = words(
  'barrier taskwait taskyield flush cancel cancellation enter exit update scan depobj interop error nothing',
);
const DECLARATIVE = words('threadprivate declare requires allocate begin end assumes');
const ATOMIC_KINDS = words('read write update capture compare');
const TAKES_EXPRESSION = words(
  'collapse safelen simdlen if num_threads ordered num_teams thread_limit grainsize num_tasks device final priority filter hint',
);
const TAKES_KEYWORD = words('default proc_bind schedule dist_schedule defaultmap order bind critical');
/** In these the list stands before the colon. */
const LIST_FIRST = words('linear aligned');

/** Reads what follows `omp`. Gives `undefined` if that is no directive name; half-typed clauses are read as far as they go. */
export function parseDirective(text: string, context: DirectiveContext): Directive | undefined {
  const items = splitItems(text);
  const constructs: string[] = [];
  const clauses: Clause[] = [];
  for (const item of items) {
    const word = item.name === 'do' ? 'for' : item.name;
    const previous = constructs.at(-1);
    const continuesName = previous === undefined || previous === 'end' || NEXT_WORDS.get(previous)?.has(word);
    if (clauses.length === 0 && continuesName) {
      constructs.push(word);
      if (item.argument) clauses.push(readClause(text, item, context));
    } else if (constructs[0] === 'atomic' && ATOMIC_KINDS.has(word)) {
      clauses.push({ name: 'atomic', words: [word], variables: [], span: context.locate(item) });
    } else clauses.push(readClause(text, item, context));
  }
  return constructs.length > 0 ? { dialect: 'openmp', constructs, clauses, span: context.span } : undefined;
}

export function associationOf({ constructs, clauses }: Directive): Association {
  if (DECLARATIVE.has(constructs[0])) return 'declarative';
  if (constructs.some((word) => STANDALONE.has(word))) return 'standalone';
  if (constructs[0] === 'ordered' && clauses.some(({ name }) => name === 'depend' || name === 'doacross'))
    return 'standalone';
  return constructs.some((word) => LOOP_CONSTRUCTS.has(word)) ? 'loop' : 'block';
}

/** A word, with the range between the parentheses that follow it. */
interface Item extends Span {
  name: string;
  argument?: Span;
}

function splitItems(text: string): Item[] {
  const items: Item[] = [];
  const pattern = /([a-z_]\w*)(\s*\()?/gi;
  for (let match; (match = pattern.exec(text));) {
    const item: Item = { name: match[1].toLowerCase(), start: match.index, end: pattern.lastIndex };
    if (match[2]) {
      const [argument] = splitAt(')', text, { start: item.end, end: text.length });
      item.argument = argument;
      pattern.lastIndex = item.end = Math.min(argument.end + 1, text.length);
    }
    items.push(item);
  }
  return items;
}

/** Cuts a range at each `separator` that is outside brackets, and is no part of `::` or `?:`. */
function splitAt(separator: string, text: string, range: Span): Span[] {
  const parts: Span[] = [];
  let { start } = range;
  for (let at = start, depth = 0, questions = 0; at < range.end; at++) {
    const character = text[at];
    if (character === ':' && text[at + 1] === ':') at++;
    else if (character === '?') questions++;
    else if (character === ':' && questions > 0) questions--;
    else if (character === separator && depth === 0) {
      parts.push({ start, end: at });
      start = at + 1;
    } else if (character === '(' || character === '[') depth++;
    else if (character === ')' || character === ']') depth--;
  }
  return [...parts, { start, end: range.end }];
}

function readClause(text: string, item: Item, context: DirectiveContext): Clause {
  const { name, argument } = item;
  const clause: Clause = { name, words: [], variables: [], span: context.locate(item) };
  if (!argument) return clause;
  const written = (range: Span): string => text.slice(range.start, range.end).replace(/\s+/g, '');
  const [head, tail] = splitAt(':', text, argument) as [Span, Span?];
  const list = tail && !LIST_FIRST.has(name) ? { start: tail.start, end: argument.end } : head;
  if (list !== head) clause.modifier = modifierOf(name, written(head));
  const entries = splitAt(',', text, list).filter(written);
  clause.words = entries.map(written);

  let value: Span | undefined;
  if (TAKES_EXPRESSION.has(name)) value = entries[0];
  else if (TAKES_KEYWORD.has(name)) value = name.endsWith('schedule') ? entries[1] : undefined;
  else {
    clause.variables = clause.words.flatMap((word) => namesIn(word, name)).flatMap((each) => context.variables(each));
    if (name === 'linear') value = tail;
  }
  const expression = value && context.expression(value);
  return expression ? { ...clause, value: expression } : clause;
}

/** Of `reduction(task, +: x)`, the operator is what matters. */
function modifierOf(clause: string, written: string): string {
  return clause.endsWith('reduction') ? written.slice(written.lastIndexOf(',') + 1) : written;
}

function namesIn(word: string, clause: string): string[] {
  const wrapped = clause === 'linear' && /^(?:val|ref|uval)\((.*)\)$/i.exec(word);
  if (wrapped) return wrapped[1].split(',');
  return /^(?:\/\w+\/|(?:::|[\p{L}\p{N}_$])+)/u.exec(word) ?? [];
}
