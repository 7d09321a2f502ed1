import type { Directive } from './directives';
import type { Expression } from './expressions';
import type { Span, Variable } from './storage';

export type Statement =
  | { kind: 'evaluate'; expression: Expression; span: Span }
  /** Each execution makes a new `local` object. An initialiser is a separate assignment. */
  | Declaration
  | { kind: 'if'; condition: Expression; then: Statement[]; otherwise: Statement[]; span: Span }
  | Loop
  /**
   * Labels are unique in a routine. `break`, `continue`, `switch` and their kin are all jumps: to a label just after the
   * loop, at the end of its body, or at a case.
   */
  | { kind: 'goto'; label: string; span: Span }
  | { kind: 'label'; label: string }
  | { kind: 'return'; value?: Expression; span: Span }
  /** Leaves for somewhere out of view: `exit`, STOP, `throw`. */
  | { kind: 'stop'; span: Span }
  /** The statements that a directive governs: none for `barrier`, and for a loop directive just the loop. */
  | { kind: 'region'; directive: Directive; body: Statement[] };

export interface Declaration {
  kind: 'declare';
  variable: Variable;
  /** Where its name stops meaning it, if the front end knows. */
  scopeEnd?: number;
}

/** Notes that the variables which these statements declare can be named no further than `end`. */
export function endScope(statements: Statement[], end: number): Statement[] {
  for (const statement of statements) if (statement.kind === 'declare') statement.scopeEnd ??= end;
  return statements;
}

export interface Loop {
  kind: 'loop';
  header: RangeHeader | TestHeader;
  body: Statement[];
  span: Span;
  /** The `for`, `do` or `while` keyword. */
  keyword: Span;
  /** From the keyword to the end of the header. */
  headerSpan: Span;
  /** Stands for something that is not written as a loop in this file, so it gets no report. */
  hidden?: boolean;
  /** The loop or its neighbourhood did not parse: why. */
  unreadable?: string;
  /** Why no directive may be put on this loop as it is written (inside a macro, not in canonical form), if so. */
  directiveObstacle?: string;
  /** The ids of the variables to which, or to a part of which, its own statements may give another size. */
  resizes?: string[];
}

/** Bounds and step are evaluated once, and `index` is set afresh for each iteration. */
export interface RangeHeader {
  kind: 'range';
  index: Variable;
  first: Expression;
  /** Inclusive, unless `exclusive`. */
  limit: Expression;
  exclusive?: boolean;
  /** With no iteration to run, `index` is not set at all. */
  keepsIndexIfEmpty?: boolean;
  step: Expression;
}

/** C's `for`, and any `while`. The analysis finds out whether it counts. */
export interface TestHeader {
  kind: 'test';
  initial: Statement[];
  /** Absent if the loop ends only by a jump. A loop that tests last has none, and ends its body with `if … goto`. */
  condition?: Expression;
  update: Expression[];
}
