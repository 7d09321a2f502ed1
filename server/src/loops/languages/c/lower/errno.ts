import type { Routine, Span } from '../../../ir';
import type { Token } from '../../preprocessor/tokens';

const MATH_ERROR = /^(?:EDOM|ERANGE)$/;
const KEYWORD = /^(?:if|for|while|switch|return|sizeof)$/;

/** The spans count from `origin`. */
export function errnoUseIn(tokens: Token[], origin: number): Routine['errno'] {
  const tests: Span[] = [];
  /** Each assignment that is still sure to have run, with the depth of its block. */
  let resets: { start: number; depth: number }[] = [];
  // A test in a loop sees what the iteration before has left. `repeatedFrom` is the depth of the outermost open loop.
  let [depth, repeatedFrom] = [0, Infinity];
  let [isLeftCleared, isCleared] = [false, false];
  const namesMathError = tokens.some(({ text }) => MATH_ERROR.test(text));
  // It words the error of a call that has failed, or keeps it safe as a signal handler does.
  const isNoGetter = tokens.some(
    ({ text }, at) =>
      /^(?:perror|strerror(?:_[rs])?)$/.test(text) ||
      (text === 'errno' && tokens[at + 1]?.text === '=' && /^[a-z_]/.test(tokens[at + 2]?.text ?? '')),
  );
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
    const isAboutOwnCall = !namesMathError && (isNoGetter || followsFailure(tokens, at));
    tests.push({ start: reset?.start ?? (isAboutOwnCall ? 0 : -1), end: end - origin });
  }
  isLeftCleared ||= isCleared;
  return tests.length > 0 || isLeftCleared ? { tests, isLeftCleared } : undefined;
}

/** Whether the function has made a call and begun a test by then, as in `if (!fopen(…)) return errno`. A getter has not. */
function followsFailure(tokens: Token[], end: number): boolean {
  const body = tokens
    .slice(
      tokens.findIndex(({ text }) => text === '{'),
      end,
    )
    .map(({ text }) => text);
  const isCall = (text: string, at: number): boolean =>
    /^\w+$/.test(text) && !KEYWORD.test(text) && body[at + 1] === '(' && body.includes(')', at);
  return body.some((text) => /^(?:if|while|\?)$/.test(text)) && body.some(isCall);
}

/** Where the block ends that is `levels` out from a token, or for none the next block after it. */
function endOfBlock(tokens: Token[], from: number, levels: number): number {
  const closing = tokens.slice(from).find(({ text }) => (text === '{' && !++levels) || (text === '}' && --levels <= 0));
  return (closing ?? tokens.at(-1)!).end;
}
