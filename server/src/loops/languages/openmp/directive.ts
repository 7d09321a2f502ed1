import {
  type Clause,
  constantOf,
  type Directive,
  type Expression,
  type Place,
  type Span,
  type Variable,
} from '../../ir';
import { type Item, splitAt, splitItems } from './items';

/** What the language around a directive supplies. Ranges are offsets into the directive's text. */
export interface DirectiveContext {
  /** All of the directive's lines. */
  span: Span;
  /** Blanks between the words of its name, and inside them, mean nothing. */
  ignoresBlanks?: boolean;
  locate(range: Span): Span;
  /** The variables that a list item names: one, none, or all those of Fortran's `/block/`. */
  variables(name: string): Variable[];
  expression(range: Span): Expression | undefined;
  /** The storage that a list item designates, which may be an array section. */
  place?(range: Span): Place | undefined;
}

/** What a directive governs: a loop, a statement or block, nothing, or it only declares something. */
export type Association = 'loop' | 'block' | 'standalone' | 'declarative';

const words = (list: string): Set<string> => new Set(list.split(' '));

/** For each word of a directive's name, those that may come next. */
const NEXT_WORDS = new Map(
  Object.entries({
    parallel: 'for loop sections single workshare master masked',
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
    kernels: 'loop',
    serial: 'loop',
  }).map(([word, next]) => [word, words(next)]),
);

const TRANSFORMATIONS = words('tile unroll reverse interchange');
const LOOP_CONSTRUCTS = new Set([...words('for simd distribute taskloop loop'), ...TRANSFORMATIONS]);
const STANDALONE = words(
  'barrier taskwait taskyield flush cancel cancellation enter exit update scan depobj interop error nothing queue-wait',
);
const DECLARATIVE = words('threadprivate groupprivate declare requires allocate begin end assumes');
const ATOMIC_KINDS = words('read write update capture compare');
const TAKES_EXPRESSION = words(
  'collapse safelen simdlen if num_threads ordered num_teams thread_limit grainsize num_tasks device final priority filter hint partial async',
);
const TAKES_KEYWORD = words(
  'default proc_bind schedule dist_schedule defaultmap order bind critical doacross when otherwise',
);
/** In these the list stands before the colon. */
const LIST_FIRST = words('linear aligned');
const LISTS_STORAGE = words('depend map reduction copy copyin copyout create');

/** Reads what follows `omp`. Gives `undefined` if that is no directive name; half-typed clauses are read as far as they go. */
export function parseDirective(
  text: string,
  context: DirectiveContext,
  range: Span = { start: 0, end: text.length },
): Directive | undefined {
  const items = splitItems(text, range, context.ignoresBlanks);
  const constructs = nameAmong(items);
  if (constructs.length === 0) return undefined;
  if (constructs[0] === 'metadirective') return chosenVariant(text, items.slice(1), context);
  const clauses = items.flatMap((item, at): Clause | Clause[] => {
    if (at < constructs.length) return item.argument ? readClause(text, item, context) : [];
    if (constructs[0] === 'atomic' && ATOMIC_KINDS.has(item.name))
      return { name: 'atomic', words: [item.name], variables: [], span: context.locate(item) };
    if (item.name !== 'sizes' || !item.argument) return readClause(text, item, context);
    const span = context.locate(item);
    return splitAt(',', text, item.argument).map((size) => ({
      name: 'sizes',
      words: [],
      variables: [],
      value: context.expression(size),
      span,
    }));
  });
  return { dialect: 'openmp', constructs, clauses, span: context.span };
}

function nameAmong(items: Item[]): string[] {
  const constructs: string[] = [];
  for (const { name, argument } of items) {
    const word = name === 'do' ? 'for' : name;
    const previous = constructs.at(-1);
    if (previous !== undefined && previous !== 'end' && !NEXT_WORDS.get(previous)?.has(word)) break;
    constructs.push(word);
    if (argument) break;
  }
  return constructs;
}

/** The words of the name of a Fortran directive. */
export const nameIn = (text: string): string[] => nameAmong(splitItems(text, { start: 0, end: text.length }, true));

export function associationOf({ constructs, clauses }: Directive): Association {
  // Which directive, or which function, it stands for is not known, and that must not go unnoticed.
  if (/^(?:begin metadirective|declare variant)$/.test(constructs.join(' '))) return 'standalone';
  if (DECLARATIVE.has(constructs[0])) return 'declarative';
  if (constructs.some((word) => STANDALONE.has(word))) return 'standalone';
  if (constructs[0] === 'ordered' && clauses.some(({ name }) => name === 'depend' || name === 'doacross'))
    return 'standalone';
  return constructs.some((word) => LOOP_CONSTRUCTS.has(word)) ? 'loop' : 'block';
}

/** The variant whose condition is a true constant. If the choice rests on anything else, it stays a `metadirective`. */
function chosenVariant(text: string, items: Item[], context: DirectiveContext): Directive {
  const nothing: Directive = { dialect: 'openmp', constructs: ['nothing'], clauses: [], span: context.span };
  const variants = items.flatMap(({ name, argument }) => {
    if (!argument) return [];
    const [selector, rest] = splitAt(':', text, argument) as [Span, Span?];
    const range = name === 'when' ? { start: rest?.start ?? argument.end, end: argument.end } : argument;
    const directive = parseDirective(text, context, range) ?? nothing;
    return [
      { directive, applies: name === 'when' ? isSelected(text, selector, context) : true, isDefault: name !== 'when' },
    ];
  });
  const open = variants
    .filter(({ applies }) => applies !== false)
    .sort((one, other) => Number(one.isDefault) - Number(other.isDefault));
  if (open.every(({ applies }) => applies)) return open[0]?.directive ?? nothing;
  const associations = open.map(({ directive }) => associationOf(directive));
  const kind = associations.includes('loop') ? ['loop'] : associations.includes('block') ? [] : ['nothing'];
  return { ...nothing, constructs: ['metadirective', ...kind] };
}

function isSelected(text: string, selector: Span, context: DirectiveContext): boolean | undefined {
  const parts = /^(\s*user\s*=\s*\{\s*condition\s*\()(.*)\)\s*\}\s*$/i.exec(text.slice(selector.start, selector.end));
  const start = selector.start + (parts?.[1].length ?? 0);
  const condition = parts ? context.expression({ start, end: start + parts[2].length }) : undefined;
  const value = condition && constantOf(condition);
  return value === undefined ? undefined : value !== 0n;
}

export const isTransformation = ({ constructs }: Directive): boolean => TRANSFORMATIONS.has(constructs[0]);

/** A loop directive that stands on `tile` or `unroll` deals out the tiles, or the groups of iterations, that those make. */
export function onTransformed(directive: Directive, { constructs: [name], clauses, span }: Directive): Directive {
  const sizes = clauses.filter((clause) => clause.name === 'sizes' || clause.name === 'partial');
  const collapse = directive.clauses.find((clause) => clause.name === 'collapse')?.value;
  const dealt = collapse ? constantOf(collapse) : 1n;
  const isFollowed =
    dealt !== undefined && dealt <= sizes.length && !directive.clauses.some((clause) => clause.name === 'tile-size');
  const added: Clause[] =
    isFollowed || name === 'reverse'
      ? sizes.map((size) => ({ ...size, name: 'tile-size' }))
      : [{ name: `${directive.constructs.at(-1)} on ${name}`, words: [], variables: [], span }];
  return { ...directive, clauses: [...directive.clauses, ...added] };
}

function readClause(text: string, item: Item, context: DirectiveContext): Clause {
  const { name, argument } = item;
  const clause: Clause = { name, words: [], variables: [], span: context.locate(item) };
  if (!argument) return clause;
  const written = (range: Span): string => text.slice(range.start, range.end).replace(/\s+/g, '');
  const [head, tail] = splitAt(':', text, argument) as [Span, Span?];
  const list = tail && !LIST_FIRST.has(name) ? { start: tail.start, end: argument.end } : head;
  if (list !== head) clause.modifier = written(head);
  if (list !== head && name.endsWith('reduction')) {
    // Of `reduction(task, +: x)`, the operator is what matters.
    const parts = clause.modifier!.split(',');
    clause.modifier = parts.pop();
    if (parts.length > 0) clause.qualifiers = parts.map((part) => part.toLowerCase());
  }
  const entries = splitAt(',', text, list).filter(written);
  clause.words = entries.map(written);

  let value: Span | undefined;
  if (TAKES_EXPRESSION.has(name)) value = entries[0];
  else if (TAKES_KEYWORD.has(name)) value = name.endsWith('schedule') ? entries[1] : undefined;
  else if (!/^(?:sink|source)$|iterator\(/i.test(clause.modifier ?? (name === 'depend' ? 'source' : ''))) {
    clause.variables = clause.words.flatMap((word) => namesIn(word, name)).flatMap((each) => context.variables(each));
    if (name === 'linear') value = tail && stepIn(text, tail);
    if (LISTS_STORAGE.has(name) && context.place) {
      const isWanted = (word: string): boolean =>
        name === 'depend' ? !/^omp_all_memory$/i.test(word) : /[[(]/.test(word);
      clause.items = entries.map((entry, at) => (isWanted(clause.words[at]) ? context.place!(entry) : undefined));
    }
  }
  const expression = value && context.expression(value);
  return expression ? { ...clause, value: expression } : clause;
}

/** `linear(j: 2)`, or `linear(j: val, step(2))`. */
function stepIn(text: string, tail: Span): Span | undefined {
  const items = splitItems(text, tail);
  const areModifiers =
    items.length > 0 &&
    items.every(({ name, argument }) => (argument ? name === 'step' : /^(?:u?val|ref)$/.test(name)));
  return areModifiers ? items.find(({ argument }) => argument)?.argument : tail;
}

function namesIn(word: string, clause: string): string[] {
  const wrapped = clause === 'linear' && /^(?:val|ref|uval)\((.*)\)$/i.exec(word);
  if (wrapped) return wrapped[1].split(',');
  return /^(?:\/\w+\/|(?:::|[\p{L}\p{N}_$])+)/u.exec(word) ?? [];
}
