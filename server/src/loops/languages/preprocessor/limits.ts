export const LIMITS = {
  /** Tokens that one use of a macro may produce, counting those of its nested uses. */
  tokensPerUse: 200_000,
  /** Tokens that all the macros and headers of one file may produce. */
  tokensPerFile: 5_000_000,
  /** Macro calls inside one another's arguments, and parentheses in one `#if`. */
  nesting: 200,
  includeDepth: 64,
  includes: 20_000,
};
