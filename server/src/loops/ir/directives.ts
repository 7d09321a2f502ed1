import type { Expression, Place } from './expressions';
import type { Span, Variable } from './storage';

/** An OpenMP directive, or what a language's own parallel loop (DO CONCURRENT, `prange`) amounts to. */
export interface Directive {
  dialect: 'openmp' | 'do-concurrent' | 'prange';
  /** The words of its name in lower case, with `do` as `for`: `['target', 'teams', 'distribute', 'parallel', 'for']`. */
  constructs: string[];
  /** The argument of `critical(name)` or `atomic`'s kind is a clause too: `{name: 'critical', words: ['name']}`. */
  clauses: Clause[];
  /** All of its lines, without the last line end. */
  span: Span;
}

export interface Clause {
  /** In lower case. A `nowait` on Fortran's end directive belongs to the opening one. */
  name: string;
  /** What stands before a colon: a reduction's operator, `tofrom`, `sink`. */
  modifier?: string;
  /** The list after it, as written, without blanks. */
  words: string[];
  /** The variables that the list names; an array section names its array. */
  variables: Variable[];
  /** What else it gives each thread a copy of: a member, or the object that a reference names. */
  places?: Place[];
  /** The clause's expression: of `collapse`, `safelen`, `if`, `num_threads`, a chunk size, a linear step. */
  value?: Expression;
  span: Span;
}
