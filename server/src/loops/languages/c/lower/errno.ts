import type { Routine, Span } from '../../../ir';
import type { Token } from '../../preprocessor/tokens';

const MATH_ERROR = /^(?:EDOM|ERANGE)$/;

/** The spans count from `origin`. */
export function errnoUseIn(tokens: Token[], origin: number): Routine['errno'] {
  const tests: Span[] = [];
  /** Each assignment that is still sure to have run, with the depth of its block. */
  let resets: { start: number; depth: number }[] = [];
  // A test in a loop sees what the iteration before has left. `repeatedFrom` is the depth of the outermost open loop.
  let [depth, repeatedFrom] = [0, Infinity];
  let [isLeftCleared, isCleared] = [false, false];
  const namesMathError = tokens.some(({ text }) => MATH_ERROR.test(text));
  for (const [at, { text, start }] of tokens.entries()) {
    if (text === '{') depth++;
    if (text === '}') {
      depth--;
      resets = resets.filter((reset) => reset.depth <= depth);
      if (depth <= repeatedFrom) repeatedFrom = Infinity;
    }
    if (/^(?:for|while|do)$/.test(text)) repeatedFrom = Math.min(repeatedFrom, depth);
    if (text !== 'errno' && text !== 'perror') continue;
    const [before, next, operand] = [at - 1, at + 1, at + 2].map((index) => tokens[index]?.text);
    if (next === '=') {
      if (/^[;{}]$/.test(before)) resets.push({ start: start - origin, depth });
      isLeftCleared ||= isCleared;
      isCleared = operand === '0';
      continue;
    }
    isCleared = false;
    const error = /^[=!]=$/.test(next) && /^E[A-Z0-9]+$/.test(operand) ? operand : undefined;
    const reset = resets.at(-1);
    // A message is written once a call is known to have failed.
    const isMessage = text === 'perror' || tokens[at - 2]?.text === 'strerror';
    if ((error && !MATH_ERROR.test(error)) || (!reset && isMessage)) continue;
    const isRepeated = repeatedFrom >= (reset?.depth ?? 0) && repeatedFrom < Infinity;
    const end = isRepeated ? endOfBlock(tokens, at, depth - repeatedFrom) : start;
    tests.push({ start: reset?.start ?? (namesMathError ? -1 : 0), end: end - origin });
  }
  isLeftCleared ||= isCleared;
  return tests.length > 0 || isLeftCleared ? { tests, isLeftCleared } : undefined;
}

/** Where the block ends that is `levels` out from a token, or for none the next block after it. */
function endOfBlock(tokens: Token[], from: number, levels: number): number {
  const closing = tokens.slice(from).find(({ text }) => (text === '{' && !++levels) || (text === '}' && --levels <= 0));
  return (closing ?? tokens.at(-1)!).end;
}
