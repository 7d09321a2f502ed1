import type { Expression, Place } from './expressions';
import type { Span, Variable } from './storage';

/** An OpenMP directive, or what a language's own parallel loop amounts to. */
export interface Directive {
  /** `prange` is Numba's. `call` is a loop written as a call: `std::for_each` with a parallel policy, or Kokkos' own. */
  dialect: 'openmp' | 'openacc' | 'do-concurrent' | 'prange' | 'cython' | 'call';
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
  /** What stands before a reduction's operator: `inscan`, `task`. */
  qualifiers?: string[];
  /** The list after it, as written, without blanks. */
  words: string[];
  /** The variables that the list names; an array section names its array. */
  variables: Variable[];
  /** What else it gives each thread a copy of: a member, or the object that a reference names. */
  places?: Place[];
  /** The storage that each of `words` designates, sections included, if it could be read. For `depend`, `map` and `reduction`. */
  items?: (Place | undefined)[];
  /** The clause's expression: of `collapse`, `safelen`, `if`, `num_threads`, a chunk size, a linear step. */
  value?: Expression;
  span: Span;
}
