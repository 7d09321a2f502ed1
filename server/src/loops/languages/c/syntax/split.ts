import { closerOf, movedTo, type Token } from '../../preprocessor/tokens';
import type { Piece } from '../../preprocessor/translation';
import { STATEMENT_KEYWORDS, TYPE_KEYWORDS } from './dialect';

/** The tokens of one top-level declaration. */
export interface Chunk {
  kind: 'chunk';
  tokens: Token[];
  /** Written in the file itself, not in a header. */
  own: boolean;
  /** It never ends, as while it is being typed. */
  unfinished: boolean;
}

/** The start of a namespace, or of an `extern "C"` block. */
export interface Opening {
  kind: 'open';
  form: 'namespace' | 'inline namespace' | 'extern "C"' | 'extern "C++"';
  /** The namespace's name, as in `a::b`. It is empty for an unnamed one. */
  path: string[];
}

export type Item = Chunk | Opening | { kind: 'close'; token: Token; own: boolean };

const headerItems = new WeakMap<Token[], Item[]>();

/** Cuts a file into declarations, so that each is parsed alone, and an error in one spares the others. */
export function splitDeclarations(pieces: Piece[]): Item[] {
  let items: Item[] = [];
  let pending: Token[] = [];
  for (const { tokens, include } of pieces) {
    if (!include) {
      pending = pending.length > 0 ? pending.concat(tokens) : tokens;
      continue;
    }
    if (tokens.length === 0) continue;
    const before = split(pending, true);
    const last = before.at(-1);
    const isInsideBraces = last?.kind === 'chunk' && last.unfinished && last.tokens.some(({ text }) => text === '{');
    if (isInsideBraces) {
      items = items.concat(before.slice(0, -1));
      pending = last.tokens.concat(tokens.map((token) => movedTo(token, include, 'include')));
    } else {
      if (!headerItems.has(tokens)) headerItems.set(tokens, split(tokens, false));
      items = items.concat(before, headerItems.get(tokens)!);
      pending = [];
    }
  }
  return items.concat(split(pending, true));
}

function split(tokens: Token[], own: boolean): Item[] {
  const items: Item[] = [];
  for (let at = 0; at < tokens.length;) {
    const token = tokens[at];
    const opening = namespaceAt(tokens, at);
    if (opening) {
      items.push({ kind: 'open', form: opening.form, path: opening.path });
      at = opening.end;
    } else if (token.text === '}' || token.text === ';') {
      if (token.text === '}') items.push({ kind: 'close', token, own });
      at++;
    } else {
      const { end, unfinished } =
        token.kind === 'pragma' ? { end: at + 1, unfinished: false } : declarationAt(tokens, at);
      items.push({ kind: 'chunk', tokens: tokens.slice(at, end), own, unfinished });
      at = end;
    }
  }
  return items;
}

function namespaceAt(tokens: Token[], start: number): (Omit<Opening, 'kind'> & { end: number }) | undefined {
  const first = tokens[start].text;
  if (first === 'extern' && tokens[start + 1]?.kind === 'string' && tokens[start + 2]?.text === '{') {
    return { form: tokens[start + 1].text === '"C"' ? 'extern "C"' : 'extern "C++"', path: [], end: start + 3 };
  }
  let at = first === 'inline' ? start + 1 : start;
  if (tokens[at]?.text !== 'namespace') return undefined;
  const path: string[] = [];
  while (tokens[++at]?.kind === 'name' || tokens[at]?.text === '::')
    if (tokens[at].kind === 'name') path.push(tokens[at].text);
  const form = first === 'inline' ? 'inline namespace' : 'namespace';
  return tokens[at]?.text === '{' ? { form, path, end: at + 1 } : undefined;
}

function declarationAt(tokens: Token[], start: number): { end: number; unfinished: boolean } {
  const indent = Math.max(tokens[start].indent, 0);
  let braces = 0;
  let parentheses = 0;
  let hasParameters = false;
  let hasInitialiser = false;
  let hasType = false;
  for (let at = start; at < tokens.length; at++) {
    const token = tokens[at];
    if (at > start && token.indent >= 0 && token.indent <= indent && startsFunction(tokens, at)) {
      const previous = tokens[at - 1];
      const continuesHead = braces === 0 && (previous.kind === 'name' || /^[>*&\]]|^"|^#/.test(previous.text));
      const repeatsType = hasType && (TYPE_KEYWORDS.has(token.text) || token.text === 'static');
      if (!continuesHead || repeatsType) return { end: at, unfinished: true };
    }
    if (token.kind === 'name') {
      if (braces > 0) continue;
      if (token.text === 'template' && tokens[at + 1]?.text === '<') at = angleCloser(tokens, at + 1) ?? at;
      else hasType ||= /^(?:void|int|float|double)$/.test(token.text);
    } else if (token.text === '{') braces++;
    else if (token.text === '}') {
      if (--braces < 0) return { end: at, unfinished: true };
      // A constructor's `: a{1}, b{2} {` goes on after a brace.
      const goesOn = /^[,{;)]$/.test(tokens[at + 1]?.text);
      if (braces === 0 && hasParameters && !hasInitialiser && !goesOn) return { end: at + 1, unfinished: false };
    } else if (braces > 0) continue;
    else if (token.text === '(') {
      hasParameters = true;
      parentheses++;
    } else if (token.text === ')') parentheses--;
    else if (token.text === '=') hasInitialiser ||= parentheses === 0 && tokens[at - 1]?.text !== 'operator';
    else if (token.text === ';' && parentheses <= 0 && !declaresOldStyleParameter(tokens, start, at)) {
      return { end: at + 1, unfinished: false };
    }
  }
  return { end: tokens.length, unfinished: true };
}

/** The `>` that matches the `<` at `open`, if what is between can be template arguments. */
export function angleCloser(tokens: Token[], open: number): number | undefined {
  for (let at = open, depth = 0; at < tokens.length && at < open + 500; at++) {
    const { text } = tokens[at];
    if (text === '(' || text === '[') at = closerOf(tokens, at);
    else if (text === '<') depth++;
    else if ((text === '>' || text === '>>') && (depth -= text.length) <= 0) return at;
    else if (/^[;{})\]]$/.test(text)) break;
  }
  return undefined;
}

/** Whether `TYPE NAME(…) {` starts here. No function holds one, so a declaration that is still open lacks its end. */
function startsFunction(tokens: Token[], start: number): boolean {
  let at = start;
  if (tokens[at].text === 'template' && tokens[at + 1]?.text === '<') at = (angleCloser(tokens, at + 1) ?? at) + 1;
  if (tokens[at]?.kind !== 'name' || STATEMENT_KEYWORDS.has(tokens[at].text)) return false;
  let names = 0;
  for (; at < tokens.length && tokens[at].text !== '('; at++) {
    if (tokens[at].kind === 'name') names++;
    else if (tokens[at].text === '<') at = angleCloser(tokens, at) ?? tokens.length;
    else if (!/^(?:[*&~]|::)$/.test(tokens[at].text)) return false;
  }
  if (names < 2 || at >= tokens.length || STATEMENT_KEYWORDS.has(tokens[at - 1].text)) return false;
  at = closerOf(tokens, at, Math.min(tokens.length, at + 1000)) + 1;
  while (/^(?:const|noexcept|override)$/.test(tokens[at]?.text)) at++;
  return tokens[at]?.text === '{';
}

/** Whether the `;` at `end` is one of those in `int f(a, b) int a; int b; {`. */
function declaresOldStyleParameter(tokens: Token[], start: number, end: number): boolean {
  let open = start;
  while (open < end && !/^[({=]$/.test(tokens[open].text)) open++;
  if (tokens[open].text !== '(' || tokens[open + 1].kind !== 'name') return false;
  const close = closerOf(tokens, open, end);
  const onlyNames = tokens.slice(open + 1, close).every(({ text }, index) => (index % 2 === 1) === (text === ','));
  if (!onlyNames || close + 2 >= end || tokens[close + 1].kind !== 'name') return false;
  for (let at = end + 1; at < tokens.length && at < end + 500; at++) {
    if (tokens[at].text === '{') return tokens[at - 1].text === ';';
  }
  return false;
}
