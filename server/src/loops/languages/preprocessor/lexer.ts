import { tokenize, tokenizeFrom, type Token } from './tokens';

/** Texts are compared this many characters at a time. */
const BLOCK = 256;

/** Tokenizes successive versions of a text, reading only the lines that changed. It moves the other tokens in place. */
export class Lexer {
  private text = '';
  private tokens: Token[] = [];

  tokenize(text: string): Token[] {
    // Where a raw string ends may depend on any later line.
    const isLocal = !text.includes('R"') && !this.text.includes('R"');
    this.tokens = isLocal ? this.retokenize(text) : tokenize(text);
    this.text = text;
    return this.tokens;
  }

  private retokenize(text: string): Token[] {
    const { text: old, tokens } = this;
    const shift = text.length - old.length;
    const shorter = Math.min(old.length, text.length);
    let head = 0;
    let tail = 0;
    while (head + BLOCK <= shorter && old.slice(head, head + BLOCK) === text.slice(head, head + BLOCK)) head += BLOCK;
    const ending = (of: string): string => of.slice(of.length - tail - BLOCK, of.length - tail);
    while (head + tail + BLOCK <= shorter && ending(old) === ending(text)) tail += BLOCK;

    const kept = Math.max(
      0,
      tokens.findLastIndex(({ start, indent }) => indent >= 0 && start < head),
    );
    let resumed = kept;
    let hasResumed = false;
    const fresh = tokenizeFrom(
      text,
      kept > 0 ? tokens[kept].start - tokens[kept].indent : 0,
      true,
      ({ start, indent }) => {
        if (start - indent < text.length - tail) return false;
        while (resumed < tokens.length && tokens[resumed].start + shift < start) resumed++;
        return (hasResumed = tokens[resumed]?.start + shift === start && tokens[resumed].indent === indent);
      },
    );
    const rest = hasResumed ? tokens.slice(resumed) : [];
    for (const token of rest) {
      token.start += shift;
      token.end += shift;
    }
    return tokens.slice(0, kept).concat(fresh, rest);
  }
}
