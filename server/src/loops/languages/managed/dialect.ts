import type { Semantics, Statement, Loop } from '../../ir';
import type { SourceFile } from '../front-end';
import type { Context } from './model/context';
import type { Iteration } from './lower/iteration';
import type { Library } from './model/library';
import type { Operand } from './model/operands';
import type { Translator } from './syntax/translator';
import type { Code, StepOf, Term, TermOf } from './syntax/tree';

/** All that tells one of the garbage-collected languages from another. */
export interface Dialect {
  semantics: Semantics;
  /**
   * - `assignment`: assigning a name declares it, and a class's names are hidden from its methods.
   * - `hoisting`: a declaration holds in its whole scope.
   * - `members`: a local holds from its declaration on, and a class's members need no `this`.
   */
  scoping: 'assignment' | 'hoisting' | 'members';
  /** Numbers have declared widths, and `/` on integers truncates. */
  machineArithmetic?: boolean;
  /** `+` joins a string and a number. */
  joinsNumbersToText?: boolean;
  /** Operators work on lists, arrays and objects, `%` rounds down, and an empty container is false. */
  overloadsOperators?: boolean;
  /** An index outside an array raises an error, counts from the end if negative, or lengthens the array. */
  indexing: 'checked' | 'from-end' | 'extending';
  /** In `a[i] = x`, `x` runs before `i`. */
  evaluatesValueFirst?: boolean;
  /** The word for an array's length, as witnesses print it. */
  lengthName: string;
  library: Library;
  /** Matches the calls whose result is used up as it is read: by qualified name, or else by `.name`. */
  givesIterator?: RegExp;

  translator(text: string, known: Map<string, Code>): Translator;
  /** The same text with what is not the language masked, if that may cure a syntax error. */
  mask?(text: string): string;
  /** Whether top-level variables are shared with code out of view. */
  sharesTopLevel?(file: SourceFile): boolean;
  /** How the members of a class are wrapped so as to parse alone. */
  classWrapper: [string, string];

  /** The qualified names that a name may stand for if the file never declares it. */
  builtIn?(name: string, wildcards: string[]): string;
  /** A member that is no stored field, such as a length. */
  property(context: Context, object: Operand, term: TermOf<'member'>): Operand | undefined;
  /** A way to iterate that the language builds in, such as `range`. */
  iteration?(context: Context, source: Term): Iteration | undefined;
  /** Wraps a loop that the language runs in parallel. */
  parallelLoop?(context: Context, loop: Loop, step: StepOf<'each'>): Statement | undefined;
}
