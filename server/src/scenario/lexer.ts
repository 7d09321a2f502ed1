import { parseAlgorithm, startsAlgorithmBlock } from '../rules';
import type { Source } from '../rules';
import type { Token } from './syntax';
import { isStatementKeyword } from './vocabulary';

const LETTER = String.raw`[\p{L}\p{N}\p{M}\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\p{Join_Control}_]`;
const PLAIN_NAME = new RegExp(`^${LETTER}+$`, 'u');
const KINDS = ['newline', 'comment', 'number', 'word', 'symbol'] as const;
const TOKEN = [
  String.raw`(\r\n|\r|\n)`,
  String.raw`(#[^\r\n]*)`,
  String.raw`((?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?(?:%|${LETTER}*(?:/[sShH]\b)?))`,
  String.raw`(${LETTER}+|"[^"\r\n]*")`,
  String.raw`([<>=]=|\S)`,
].join('|');

/** A site's name as a scenario must write it. */
export function spellSite(name: string): string {
  return PLAIN_NAME.test(name) ? name : `"${name}"`;
}

export function tokenize(source: Source): Token[] {
  const { text } = source;
  const tokens: Token[] = [];
  const pattern = new RegExp(TOKEN, 'gu');
  let line = 1;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const groups = match;
    const kind = KINDS[KINDS.findIndex((_, group) => groups[group + 1] !== undefined)];
    const token: Token = { kind, text: match[0], start: match.index, end: pattern.lastIndex, line };
    const startsLine = (tokens.at(-1)?.kind ?? 'newline') === 'newline';
    if (startsLine && startsAlgorithmBlock(text, token.start)) token.block = parseAlgorithm(source, token.start, line);
    if (token.block || (startsLine && startsLoop(text, token))) {
      token.kind = token.block ? 'rules' : 'raw';
      token.end = pattern.lastIndex = (token.block?.span ?? scanLoop(text, token.start)).end;
      token.text = text.slice(token.start, token.end);
      line += token.text.match(/\r\n|\r|\n/g)?.length ?? 0;
    }
    if (kind === 'newline') line++;
    tokens.push(token);
  }
  return tokens;
}

/** In a `steps` block, `loop` may be a site. */
function startsLoop(text: string, token: Token): boolean {
  if (token.text.toLowerCase() !== 'loop') return false;
  if (text[token.end] === '.') return false;
  return !/^[ \t]+(requests|releases|suspects|times)\b(?![ \t]+from)/i.test(text.slice(token.end, token.end + 40));
}

/** Finds the brace that closes a loop block. An unclosed block ends before the next line that looks like a statement. */
export function scanLoop(text: string, start: number): { end: number; closed: boolean } {
  const landmarks = /#[^\r\n]*|[{}]|[\r\n]\s*/g;
  let depth = 0;
  landmarks.lastIndex = start;
  for (let match = landmarks.exec(text); match; match = landmarks.exec(text)) {
    if (match[0] === '{') depth++;
    else if (match[0] === '}') {
      if (--depth <= 0) return { end: landmarks.lastIndex, closed: depth === 0 };
    } else if (match[0][0] !== '#') {
      const ahead = text.slice(landmarks.lastIndex, landmarks.lastIndex + 40);
      if (depth === 0 && !ahead.startsWith('{')) return { end: match.index, closed: false };
      const word = /^([a-z]+)[ \t]+[\w"{]/i.exec(ahead)?.[1] ?? '';
      if (isStatementKeyword(word) && word.toLowerCase() !== 'loop') return { end: match.index, closed: false };
    }
  }
  return { end: text.trimEnd().length, closed: false };
}
