/** Rules come from files that nobody has vetted. Past these limits a text is refused, or a step is stopped. */
export const RULE_LIMITS = {
  /** Of one `algorithm` block. */
  characters: 100_000,
  nameLength: 100,
  /** Of blocks, brackets and operators within each other. */
  depth: 150,
  /** The parts of one type: `map of (counter, site)` has four. */
  typeParts: 24,
  /** Of variables and timers, of messages, and of properties. */
  declarations: 100,
  /** Algorithms that extend each other in a row. */
  ancestors: 16,
  /** Statements and operators in a handler, with every procedure written out where it is called. */
  handlerSize: 20_000,
  /** What the loops of one step may run, in the same units. */
  stepWork: 200_000_000,
  number: 2 ** 31 - 1,
  queueLength: 100_000,
  /** Values in one variable of all sites together: a `map` allows 4,096 sites. */
  valuesInVariable: 2 ** 24,
  problems: 100,
} as const;
