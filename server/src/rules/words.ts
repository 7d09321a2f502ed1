// Helpers for messages.
import { distance } from 'fastest-levenshtein';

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

export const formatCount = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

export const plural = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
