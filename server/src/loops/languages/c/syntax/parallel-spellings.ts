// Spellings of parallel code that are rewritten before the grammar sees them.
import { changedToken, closerOf, spanOver, spell, type Token } from '../../preprocessor/tokens';

/** `[[omp::directive(parallel for)]]` as the pragmas that it stands for. The tokens are those inside the brackets. */
export function pragmasAmong(attribute: Token[]): Token[] {
  const isOpenMp = attribute.some(({ text }, at) => text === 'omp' && /^::?$/.test(attribute[at + 1]?.text));
  return attribute.flatMap((token, at): Token[] => {
    if (!isOpenMp || token.text !== 'directive' || attribute[at + 1]?.text !== '(') return [];
    const close = Math.min(closerOf(attribute, at + 1), attribute.length - 1);
    const words = [changedToken(token, { text: 'omp' }), ...attribute.slice(at + 2, close)];
    return [
      changedToken(token, {
        ...spanOver(token, attribute[close]),
        kind: 'pragma',
        text: `#pragma ${spell(words)}`,
        words,
      }),
    ];
  });
}

/** Kokkos' headers, which are often out of view, define these as a capture by value. */
export const isKokkosCapture = ({ text }: Token): boolean => text === 'KOKKOS_LAMBDA' || text === 'KOKKOS_CLASS_LAMBDA';

export const captureByValue = (macro: Token): Token[] =>
  ['[', '=', ']'].map((text) => changedToken(macro, { kind: 'punctuator', text }));
