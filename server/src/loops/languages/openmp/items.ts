// Cuts a directive's text into words and what stands in the parentheses after them.
import type { Span } from '../../ir';

/** A word, with the range between the parentheses that follow it. */
export interface Item extends Span {
  name: string;
  argument?: Span;
}

/** Longest first, so that `taskloop` is not taken for `task` and `loop`. */
const KEYWORDS = (
  'end begin parallel do simd sections section workshare single master masked critical atomic ordered target teams ' +
  'distribute taskloop taskgroup taskwait taskyield task loop data enter exit update declare scope barrier flush ' +
  'cancel cancellation point tile unroll metadirective nowait nogroup shared private firstprivate lastprivate linear ' +
  'reduction in_reduction task_reduction default defaultmap copyin copyprivate map if final num_threads num_teams ' +
  'num_tasks thread_limit filter bind order collapse schedule dist_schedule safelen simdlen depend doacross read ' +
  'write capture compare threads untied mergeable grainsize priority device proc_bind aligned sizes partial full ' +
  'seq_cst acq_rel acquire release relaxed kernels serial assume assumes holds wait async gang worker vector'
)
  .split(' ')
  .sort((one, other) => other.length - one.length);

function keywordsIn(letters: string): string[] | undefined {
  if (letters === '') return [];
  // No directive has this many words in a row, and trying every way to cut them takes exponential time.
  for (const keyword of letters.length < 100 ? KEYWORDS : []) {
    const rest = letters.startsWith(keyword) ? keywordsIn(letters.slice(keyword.length)) : undefined;
    if (rest) return [keyword, ...rest];
  }
  return undefined;
}

/** Where blanks mean nothing, `paralleldo` and `pri vate` are cut into keywords anew. Other words stay as they are written. */
function wordsIn(text: string, run: Span, ignoresBlanks: boolean): Item[] {
  const written = [...text.slice(run.start, run.end).matchAll(/\w+/g)].map(({ 0: word, index }) => ({
    name: word.toLowerCase(),
    start: run.start + index,
    end: run.start + index + word.length,
  }));
  const recut = (words: Item[]): Item[] | undefined => {
    const offsets = words.flatMap(({ start, name }) => [...name].map((_, at) => start + at));
    let at = 0;
    return keywordsIn(words.map(({ name }) => name).join(''))?.map((name) => ({
      name,
      start: offsets[at],
      end: offsets[(at += name.length) - 1] + 1,
    }));
  };
  return ignoresBlanks ? (recut(written) ?? written.flatMap((word) => recut([word]) ?? word)) : written;
}

export function splitItems(text: string, range: Span, ignoresBlanks = false): Item[] {
  const items: Item[] = [];
  const pattern = /([a-z_][\w\s]*)(\()?/gi;
  pattern.lastIndex = range.start;
  for (let match; (match = pattern.exec(text.slice(0, range.end)));) {
    items.push(...wordsIn(text, { start: match.index, end: match.index + match[1].length }, ignoresBlanks));
    if (!match[2]) continue;
    const last = items.at(-1)!;
    [last.argument] = splitAt(')', text, { start: pattern.lastIndex, end: range.end });
    pattern.lastIndex = last.end = Math.min(last.argument.end + 1, range.end);
  }
  return items;
}

/** Cuts a range at each `separator` that is outside brackets, and is no part of `::` or `?:`. */
export function splitAt(separator: string, text: string, range: Span): Span[] {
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
    } else if ('([{'.includes(character)) depth++;
    else if (')]}'.includes(character)) depth--;
  }
  return [...parts, { start, end: range.end }];
}
