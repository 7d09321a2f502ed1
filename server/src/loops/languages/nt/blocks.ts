// Finds the loop blocks among a scenario's other statements, as tokens.
import type { Span } from '../../ir';

export interface Token extends Span {
  /** A `separator` is a line end or a semicolon. Every block closes with an `end`. */
  kind: 'separator' | 'number' | 'word' | 'symbol' | 'end';
  text: string;
}

const KINDS = ['separator', 'number', 'word', 'symbol'] as const;
const TOKEN = new RegExp(
  [
    String.raw`#[^\r\n]*`,
    String.raw`(\r\n|[\r\n;])`,
    String.raw`((?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?)`,
    String.raw`([\p{L}_][\p{L}\p{M}\p{N}_]*)`,
    String.raw`("[^"\r\n]*"|<<|>>|&&|\|\||[-+*/%&|^<>=!:]=|\S)`,
  ].join('|'),
  'gu',
);

export const KEYWORDS = new Set(['loop', 'if', 'else', 'private', 'from', 'to', 'step', 'by', 'and', 'or', 'not']);

export const spelling = (token: Token): string => token.text.toLowerCase();
const isLineEnd = (token: Token | undefined): boolean => !token || (token.kind === 'separator' && token.text !== ';');

function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  for (const match of text.matchAll(TOKEN)) {
    const kind = KINDS.find((_, group) => match[group + 1] !== undefined);
    if (kind) tokens.push({ kind, text: match[0], start: match.index, end: match.index + match[0].length });
  }
  return tokens;
}

export function loopBlocks(text: string): Token[][] {
  const tokens = tokenize(text);
  const closers = matchBraces(tokens);
  const blocks: Token[][] = [];
  for (let at = 0; at < tokens.length; at++) {
    if (!isLineEnd(tokens[at - 1]) || !startsLoop(tokens, at)) continue;
    let after = blockEnd(tokens, at, closers);
    while (tokens[after - 1].kind === 'separator') after--;
    const { end } = tokens[after - 1];
    blocks.push([...tokens.slice(at, after), { kind: 'end', text: '', start: end, end }]);
    at = after - 1;
  }
  return blocks;
}

/** In a `steps` block, `loop` may be a site. */
function startsLoop(tokens: Token[], at: number): boolean {
  const [first, second, third] = tokens.slice(at, at + 3).map(spelling);
  return first === 'loop' && (!['requests', 'releases'].includes(second) || third === 'from');
}

function matchBraces(tokens: Token[]): Map<number, number> {
  const closers = new Map<number, number>();
  const open: number[] = [];
  tokens.forEach(({ text }, at) => {
    if (text === '{') open.push(at);
    else if (text === '}' && open.length > 0) closers.set(open.pop()!, at);
  });
  return closers;
}

/** A block that is never closed ends before the next line, not indented, that looks like a scenario's statement. */
function blockEnd(tokens: Token[], start: number, closers: Map<number, number>): number {
  let isOpen = false;
  for (let at = start + 1; at < tokens.length; at++) {
    const [before, token, next] = [tokens[at - 1], tokens[at], tokens[at + 1]];
    if (token.text === '{' && !isOpen && closers.has(at)) return closers.get(at)! + 1;
    isOpen ||= token.text === '{';
    const isStatement =
      token.kind === 'word' &&
      (!KEYWORDS.has(spelling(token)) || spelling(token) === 'loop') &&
      (next?.kind === 'word' || next?.kind === 'number' || next?.text === '{');
    if (isStatement && isLineEnd(before) && before.end === token.start) return at;
  }
  return tokens.length;
}
