import type { Span } from '../../../ir';
import type { Token } from '../../preprocessor/tokens';

/** See `Routine.errnoTests`. The spans count from `origin`. */
export function errnoTestsIn(tokens: Token[], origin: number): Span[] {
  const tests: Span[] = [];
  /** Each assignment that is still sure to have run, with the depth of its block. */
  let resets: { start: number; depth: number }[] = [];
  // A test in a loop sees what the iteration before has left. `repeatedFrom` is the depth of the outermost open loop.
  let [depth, repeatedFrom] = [0, Infinity];
  for (const [at, { text, start }] of tokens.entries()) {
    if (text === '{') depth++;
    if (text === '}') {
      depth--;
      resets = resets.filter((reset) => reset.depth <= depth);
      if (depth <= repeatedFrom) repeatedFrom = Infinity;
    }
    if (/^(?:for|while|do)$/.test(text)) repeatedFrom = Math.min(repeatedFrom, depth);
    if (text !== 'errno') continue;
    const [before, next, operand] = [at - 1, at + 1, at + 2].map((index) => tokens[index]?.text);
    // The math library sets only these two, and a message is written once a call is known to have failed.
    const isOtherError = /^[=!]=$/.test(next) && /^E(?!DOM$|RANGE$)[A-Z0-9]+$/.test(operand);
    if (next === '=' && /^[;{}]$/.test(before)) resets.push({ start: start - origin, depth });
    else if (next !== '=' && !isOtherError && (resets.length > 0 || tokens[at - 2]?.text !== 'strerror')) {
      const reset = resets.at(-1);
      const isRepeated = repeatedFrom >= (reset?.depth ?? 0) && repeatedFrom < Infinity;
      tests.push({
        start: reset?.start ?? -1,
        end: (isRepeated ? endOfBlock(tokens, at, depth - repeatedFrom) : start) - origin,
      });
    }
  }
  return tests;
}

/** Where the block ends that is `levels` out from a token, or for none the next block after it. */
function endOfBlock(tokens: Token[], from: number, levels: number): number {
  const closing = tokens.slice(from).find(({ text }) => (text === '{' && !++levels) || (text === '}' && --levels <= 0));
  return (closing ?? tokens.at(-1)!).end;
}
