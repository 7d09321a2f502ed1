import type { Span } from '../../ir';

/** A token that a macro made has the span of the macro's use. One that came through an argument keeps its own. */
export interface Token extends Span {
  kind: 'name' | 'number' | 'string' | 'character' | 'punctuator' | 'pragma' | 'attribute' | 'unclosed-comment';
  text: string;
  /** Whether blank space or a comment stands before it. */
  spaced: boolean;
  /** Its column, from 0, if it is the first token of its line; otherwise -1. */
  indent: number;
  /** Where it comes from, if it does not stand in the file as it is compiled. */
  via: 'macro' | 'argument' | 'include' | undefined;
  /** A macro's name inside its own expansion, which is never expanded again. */
  painted: boolean;
  /** The words of a pragma. */
  words: Token[] | undefined;
}

const NUMBER = /\.?\d(?:[eEpP][+-]|'\w|[\w.])*/y;
const STRING = /"(?:[^"\\\r\n]|\\\r\n|\\[^])*"/y;
const CHARACTER = /'(?:[^'\\\r\n]|\\\r\n|\\[^])*'/y;
const RAW_STRING = /"([^\s()\\]{0,16})\([^]*?\)\1"/y;
const LINE_COMMENT = /(?:\\\r?\n|[^\r\n])*/y;
const SPLICE = /\\[ \t]*(?:\r\n|\r|\n)/y;
const OPERATOR = /<=>|<<=|>>=|\.\.\.|->\*?|\+\+|--|<<|>>|&&|\|\||##|::|[-+*/%&|^<>=!]=/y;
const LITERAL_PREFIX = /^(?:u8|[uUL])?R?$/;

const STARTS_OPERATOR = new Uint8Array(128);
for (const character of '<>.-+&|#:*/%^=!') STARTS_OPERATOR[character.charCodeAt(0)] = 1;

const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isBlank = (code: number): boolean => code <= 32 || code === 0xa0 || code === 0xfeff;
const isNamePart = (code: number): boolean =>
  (code >= 97 && code <= 122) ||
  (code >= 65 && code <= 90) ||
  code === 95 ||
  code === 36 ||
  isDigit(code) ||
  (code > 127 && !isBlank(code));

/** Where `pattern` ends if it matches at `at`; otherwise `at`. */
function skip(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

/** Splits text into preprocessing tokens. Without `comments`, as for a line of Fortran, `//` and `/*` are operators. */
export const tokenize = (text: string, comments = true): Token[] => tokenizeFrom(text, 0, comments, () => false);

/** Starts at the beginning of a line, and stops before the first line whose first token `stopsAt` picks. */
export function tokenizeFrom(
  text: string,
  from: number,
  comments: boolean,
  stopsAt: (first: Token) => boolean,
): Token[] {
  const tokens: Token[] = [];
  let lineStart = from === 0 && text.charCodeAt(0) === 0xfeff ? 1 : from;
  let firstOnLine = true;
  let spaced = true;
  for (let at = from; at < text.length;) {
    const code = text.charCodeAt(at);
    if (isBlank(code)) {
      at++;
      spaced = true;
      if (code === 10 || code === 13) {
        lineStart = at;
        firstOnLine = true;
      }
      continue;
    }
    const afterGap = code === 92 ? skip(SPLICE, text, at) : code === 47 && comments ? skipComment(text, at) : at;
    if (afterGap > at) {
      at = afterGap;
      spaced ||= code === 47;
      continue;
    }
    const token = readToken(text, at, comments);
    token.spaced = spaced;
    if (firstOnLine) token.indent = at - lineStart;
    if (firstOnLine && stopsAt(token)) break;
    tokens.push(token);
    firstOnLine = spaced = false;
    at = token.end;
  }
  return tokens;
}

function skipComment(text: string, at: number): number {
  if (text[at + 1] === '/') return skip(LINE_COMMENT, text, at);
  const close = text[at + 1] === '*' ? text.indexOf('*/', at + 2) : -1;
  return close < 0 ? at : close + 2;
}

function readToken(text: string, start: number, comments: boolean): Token {
  const code = text.charCodeAt(start);
  let kind: Token['kind'] = 'punctuator';
  let end = start;
  if (isDigit(code) || (code === 46 && isDigit(text.charCodeAt(start + 1)))) {
    kind = 'number';
    end = skip(NUMBER, text, start);
  } else if (isNamePart(code)) {
    kind = 'name';
    while (isNamePart(text.charCodeAt(end))) end++;
  } else if (code === 47 && comments && text[start + 1] === '*') {
    kind = 'unclosed-comment';
    end = text.length;
  } else if (STARTS_OPERATOR[code] && STARTS_OPERATOR[text.charCodeAt(start + 1)]) {
    end = skip(OPERATOR, text, start);
  }
  const quote = text.charCodeAt(end);
  if ((quote === 34 || quote === 39) && LITERAL_PREFIX.test(text.slice(start, end))) {
    const raw = end > start && text[end - 1] === 'R';
    const close = skip(quote === 39 ? CHARACTER : raw ? RAW_STRING : STRING, text, end);
    if (close > end) [kind, end] = [quote === 39 ? 'character' : 'string', close];
  }
  if (end === start) end++;
  const written = text.slice(start, end);
  return {
    kind,
    text: written,
    start,
    end,
    spaced: false,
    indent: -1,
    via: undefined,
    painted: false,
    words: undefined,
  };
}

/** Spelt out, since a spread would give each copy a layout of its own, and slow every pass over the tokens. */
export function changedToken(token: Token, changes: Partial<Token>): Token {
  const { kind, text, start, end, spaced, indent, via, painted, words } = token;
  return Object.assign({ kind, text, start, end, spaced, indent, via, painted, words }, changes);
}

/** A copy of `token` that stands at `span`. */
export function movedTo({ kind, text, spaced, painted, words }: Token, span: Span, via: Token['via']): Token {
  const moved = words?.map((word) => movedTo(word, span, via));
  return { kind, text, start: span.start, end: span.end, spaced, indent: -1, via, painted, words: moved };
}

export const spell = (tokens: Token[]): string =>
  tokens.map((token, index) => (index > 0 && token.spaced ? ` ${token.text}` : token.text)).join('');

/** Macros can reorder their arguments, so `last` may stand before `first`. */
export const spanOver = (first: Span, last: Span): Span => ({
  start: Math.min(first.start, last.start),
  end: Math.max(first.end, last.end),
});

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

/** The index of the bracket that closes the one at `open`, or `limit` if none does before it. */
export function closerOf(tokens: Token[], open: number, limit = tokens.length): number {
  const opener = tokens[open].text;
  const closer = CLOSERS[opener];
  for (let at = open, depth = 0; at < limit; at++) {
    if (tokens[at].text === opener) depth++;
    else if (tokens[at].text === closer && --depth === 0) return at;
  }
  return limit;
}
