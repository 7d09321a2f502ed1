// The words of the language, and the nearest of them to a misspelling.
import { distance } from 'fastest-levenshtein';

export const STATEMENT_KEYWORDS = [
  'algorithm',
  'sites',
  'token',
  'father',
  'fathers',
  'channels',
  'latency',
  'hold',
  'seed',
  'until',
  'at',
  'loss',
  'workload',
  'warmup',
  'topology',
  'area',
  'range',
  'place',
  'mobility',
  'mutate',
  'check',
  'steps',
  'sweep',
  'runs',
  'expect',
  'loop',
  'distribute',
] as const;
export type StatementKeyword = (typeof STATEMENT_KEYWORDS)[number];

export const TOPOLOGY_KINDS = [
  'complete',
  'line',
  'ring',
  'grid',
  'star',
  'tree',
  'clusters',
  'links',
  'radio',
] as const;
export const CHECKED_FAULTS = ['crashes', 'losses', 'suspicions'] as const;

export function isStatementKeyword(word: string): boolean {
  return (STATEMENT_KEYWORDS as readonly string[]).includes(word.toLowerCase());
}

const sortedLetters = (word: string): string => [...word].sort().join('');

/** The candidate that `word` most likely misspells, if any is close. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = word.toLowerCase();
  let best: string | undefined;
  let least = Math.min(3, Math.floor((typed.length + 1) / 3)) + 1;
  for (const candidate of candidates) {
    const known = candidate.toLowerCase();
    if (Math.abs(known.length - typed.length) >= least) continue;
    const edits = distance(typed, known);
    // Two letters swapped are one slip of the fingers.
    const slips = edits === 2 && sortedLetters(typed) === sortedLetters(known) ? 1 : edits;
    if (slips < least) [best, least] = [candidate, slips];
  }
  return best;
}

/** As in "a, b or c". */
export function listOf(words: readonly string[], conjunction = 'or'): string {
  return words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} ${conjunction} ${words.at(-1)}`;
}
