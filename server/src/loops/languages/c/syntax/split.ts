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
    } else if (startsModuleLine(tokens, at)) {
      while (at < tokens.length && tokens[at++].text !== ';');
    } else if (token.text === '}' || token.text === ';') {
      if (token.text === '}') items.push({ kind: 'close', token, own });
      at++;
    } else {
      const { end, unfinished } =
        token.kind === 'pragma' ? { end: at + 1, unfinished: false } : declarationAt(tokens, at);
      const declaration = tokens.slice(at, end);
      if (!isDeductionGuide(declaration)) items.push({ kind: 'chunk', tokens: declaration, own, unfinished });
      at = end;
    }
  }
  return items;
}

/** `import std;`, `export module la;` and the like. A plain `module m;` parses as it is. */
function startsModuleLine(tokens: Token[], start: number): boolean {
  const isExported = tokens[start].text === 'export';
  const at = start + Number(isExported);
  if (tokens[at]?.text === 'module') return isExported || tokens[at + 1]?.text === ';';
  return (
    tokens[at]?.text === 'import' &&
    (isExported || /^(?:[<:"]|std$)/.test(tokens[at + 1]?.text ?? '') || /^[.;]$/.test(tokens[at + 2]?.text ?? ''))
  );
}

/** `V(const char *) -> V<int>;` declares nothing that is followed. */
function isDeductionGuide(tokens: Token[]): boolean {
  if (tokens.at(-1)?.text !== ';') return false;
  let at = tokens[0].text === 'template' && tokens[1].text === '<' ? (angleCloser(tokens, 1) ?? 0) + 1 : 0;
  if (tokens[at]?.text === 'explicit') at++;
  const close = tokens[at + 1]?.text === '(' ? closerOf(tokens, at + 1) : tokens.length;
  return tokens[close + 1]?.text === '->' && tokens[close + 2].text === tokens[at].text;
}

function namespaceAt(tokens: Token[], start: number): (Omit<Opening, 'kind'> & { end: number }) | undefined {
  if (tokens[start].text === 'export' && start + 1 < tokens.length)
    return tokens[start + 1].text === '{'
      ? { form: 'extern "C++"', path: [], end: start + 2 }
      : namespaceAt(tokens, start + 1);
  const first = tokens[start].text;
  if (first === 'extern' && tokens[start + 1]?.kind === 'string' && tokens[start + 2]?.text === '{') {
    return { form: tokens[start + 1].text === '"C"' ? 'extern "C"' : 'extern "C++"', path: [], end: start + 3 };
  }
  let at = first === 'inline' ? start + 1 : start;
  if (tokens[at]?.text !== 'namespace') return undefined;
  const path: string[] = [];
  while (tokens[++at]?.kind === 'name' || tokens[at]?.text === '::')
    if (tokens[at].kind === 'name' && tokens[at].text !== 'inline') path.push(tokens[at].text);
  const form = first === 'inline' ? 'inline namespace' : 'namespace';
  return tokens[at]?.text === '{' ? { form, path, end: at + 1 } : undefined;
}

interface Extent {
  end: number;
  unfinished: boolean;
}

/** A function's head at the declaration's own indent ends it, unless that is a member of a class which is closed. */
function declarationAt(tokens: Token[], start: number): Extent {
  const cut = scanDeclaration(tokens, start, false);
  const whole = cut.unfinished && cut.end < tokens.length ? scanDeclaration(tokens, start, true) : cut;
  return whole.unfinished ? cut : whole;
}

/** Whether the brace at `at` opens the members of a class. */
function opensClass(tokens: Token[], at: number): boolean {
  for (let back = at - 1, angles = 0; back >= 0; back--) {
    const { text } = tokens[back];
    if (/^[;{}]$/.test(text) || (angles <= 0 && /^[)=]$/.test(text))) break;
    if (text === '>' || text === '>>') angles += text.length;
    else if (text === '<') angles--;
    else if (angles <= 0 && /^(?:struct|class|union)$/.test(text)) return true;
  }
  return false;
}

function scanDeclaration(tokens: Token[], start: number, allowsMembers: boolean): Extent {
  const inClass: boolean[] = [];
  const indent = Math.max(tokens[start].indent, 0);
  let braces = 0;
  let parentheses = 0;
  let hasParameters = false;
  let hasInitialiser = false;
  let hasType = false;
  for (let at = start; at < tokens.length; at++) {
    const token = tokens[at];
    if (at > start && token.indent >= 0 && token.indent <= indent && !inClass.at(-1) && startsFunction(tokens, at)) {
      const previous = tokens[at - 1];
      const continuesHead = braces === 0 && (previous.kind === 'name' || /^[>*&\]]|^"|^#/.test(previous.text));
      const repeatsType = hasType && (TYPE_KEYWORDS.has(token.text) || token.text === 'static');
      if (!continuesHead || repeatsType) return { end: at, unfinished: true };
    }
    if (token.kind === 'name') {
      if (braces > 0) continue;
      if (token.text === 'template' && tokens[at + 1]?.text === '<') at = angleCloser(tokens, at + 1) ?? at;
      else hasType ||= /^(?:void|int|float|double)$/.test(token.text);
    } else if (token.text === '{') inClass[braces++] = allowsMembers && opensClass(tokens, at);
    else if (token.text === '}') {
      const closesClass = inClass.pop();
      // What follows a class that lacks its own brace is no `;`.
      if (
        closesClass &&
        !tokens.slice(at + 1, at + 4).some(({ text }) => /^[;,=[]$/.test(text)) &&
        tokens[at + 2]?.text !== '('
      )
        return { end: at, unfinished: true };
      if (--braces < 0) return { end: at, unfinished: true };
      // A constructor's `: a{1}, b{2} {` goes on after a brace.
      const goesOn = braces > 0 || /^(?:[,{;)]|catch)$/.test(tokens[at + 1]?.text);
      if (hasParameters && !hasInitialiser && !goesOn) return { end: at + 1, unfinished: false };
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
