export const LIMITS = {
  /** Constructs inside one another, and parentheses inside one another. */
  nesting: 150,
  /** Operators on the way from the top of an expression to an operand. */
  expressionDepth: 1000,
  /** Characters that all the included files of one file may bring in. */
  includedCharacters: 20_000_000,
  /** Uses of statement functions that one statement may lead to. */
  expansions: 1000,
};

/** A statement that is not Fortran, or passes a limit. The message completes "This statement …". */
export class Unreadable extends Error {
  constructor(
    message: string,
    readonly kind: 'syntax' | 'limit' = 'syntax',
  ) {
    super(message);
  }
}

/** Fortran whose effect cannot be told. The message completes "Cannot see through …". */
export class Unsupported extends Error {}
