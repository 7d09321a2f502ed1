import type { Source } from '../problems';
import type { RuleToken } from './tree';

const KINDS = ['comment', 'string', 'number', 'word', 'symbol'] as const;
const TOKEN =
  /(#[^\r\n]*)|("[^"\r\n]*")|(\d+(?:\.\d+)?\p{L}*)|([\p{L}_][\p{L}\p{N}\p{M}_]*)|(:=|[<>!=]=|\.\.|->|&&|\|\||\S)|\r\n?|\n/gu;

/** Signs from papers and from other languages that have one meaning here. */
const SYNONYMS = new Map(Object.entries({ '≠': '!=', '≤': '<=', '≥': '>=', '==': '=', '→': '->' }));

export const DECLARATION_KEYWORDS = [
  'var',
  'const',
  'ghost',
  'enum',
  'message',
  'timer',
  'token',
  'enter',
  'procedure',
  'on',
  'relation',
  'invariant',
  'property',
  'mutation',
] as const;

export const STATEMENT_KEYWORDS = [
  'if',
  'for',
  'let',
  'choose',
  'send',
  'enter',
  'add',
  'remove',
  'append',
  'reset',
  'start',
  'cancel',
] as const;

/** These can name nothing. Any other keyword is one only where the grammar expects it. */
export const RESERVED_WORDS = new Set(
  'and or not implies in subset mod if then else for let to from when on var enter true false nil self thinking hungry eating'.split(
    ' ',
  ),
);

export function tokenize(source: Source, start: number, end: number, firstLine: number): RuleToken[] {
  const tokens: RuleToken[] = [];
  let line = firstLine;
  for (const match of source.text.slice(start, end).matchAll(TOKEN)) {
    const kind = KINDS.find((_, group) => match[group + 1] !== undefined);
    const at = start + match.index;
    if (!kind) line++;
    else
      tokens.push({
        kind,
        text: SYNONYMS.get(match[0]) ?? match[0],
        source,
        start: at,
        end: at + match[0].length,
        line,
      });
  }
  return tokens;
}

/** Whether the word `algorithm` at `start` opens a block, and is not the statement that picks an algorithm. */
export function startsAlgorithmBlock(text: string, start: number): boolean {
  return /^algorithm\b(?:[^\r\n#{"]*(?:#[^\r\n]*[\r\n])?\s*\{|[ \t]+\S+[ \t]+extends\b)/i.test(
    text.slice(start, start + 500),
  );
}

/** Where the block ends. One that is never closed ends before the first unindented line that declares nothing. */
export function endOfBlock(text: string, start: number): number {
  const landmarks = /#[^\r\n]*|"[^"\r\n]*"|[{}]|[\r\n]+(\p{L}+)/gu;
  let depth = 0;
  let fallback: number | undefined;
  landmarks.lastIndex = start;
  for (let match = landmarks.exec(text); match; match = landmarks.exec(text)) {
    if (match[0] === '{') depth++;
    else if (match[0] === '}' && --depth <= 0) return landmarks.lastIndex;
    else if (match[1] && !(DECLARATION_KEYWORDS as readonly string[]).includes(match[1])) {
      fallback ??= match.index;
      if (match[1] === 'algorithm' || depth === 0) break;
    }
  }
  return fallback ?? text.trimEnd().length;
}
