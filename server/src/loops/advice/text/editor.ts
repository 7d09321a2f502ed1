// All that an edit needs to know of a language. The rest of `advice/` never asks which language it is in.
import type { Span, Type } from '../../ir';
import type { Edit } from './edits';

/** Writes directives and loops in one file, in that file's style. A method refuses what it cannot write safely. */
export interface Editor {
  readonly ignoresCase: boolean;
  /** A pattern for what stands between an object and its member. */
  readonly memberMark: string;
  readonly directives: DirectiveSyntax;
}

/** How the lines of one directive start and end. */
export interface DirectiveStyle {
  opening: string;
  continuation: string;
  /** Ends each line but the last. */
  mark: string;
  /** Where lines are broken, if they can be. */
  width: number;
}

/** How OpenMP is written in the language, and what it takes there. */
export interface DirectiveSyntax {
  /** `#pragma omp` or `!$omp`. */
  readonly sentinel: string;
  readonly loopWord: 'for' | 'do';
  /** No line of code may be longer. */
  readonly lineLimit: number;
  /** What stands past `lineLimit` is ignored, and must stay in its column. */
  readonly hasColumns: boolean;
  /** Whether a continuation line may hold nothing. */
  readonly allowsEmptyLines: boolean;
  /** What a `reduction` clause can name in place of one element: `a[k:1]`, a C++ reference, or all of `a`. */
  readonly elementReduction: 'section' | 'reference' | 'whole array';
  /** Operators, constructors and iterators may be those of a class. */
  readonly hasClasses: boolean;
  readonly takesLinearPointers: boolean;
  /** `&&` and `||` promise to skip their right operand. */
  readonly shortCircuits: boolean;

  /** The keywords in `phrase`, in the case of the text `model`. */
  inCaseOf(model: string, phrase: string): string;
  styleOf(indent: string, sentinel: string): DirectiveStyle;
  /** Where a directive ends, before any comment. */
  endOfCode(directive: Span): number;
  /** Puts lines before the statement at `offset`, which is in the function that starts at `origin`. */
  placeAbove(origin: number, offset: number, lines: string[]): Edit;
  /** Refuses a function in which a directive would not compile. */
  checkFunction(span: Span): void;
  /** How a `reduction` clause names the operator for this type, if it can. */
  reductionOperator(operator: string, type: Type): string | undefined;
  /** Whether a call of the minimum or maximum in this statement passes over a NaN in either argument. */
  skipsNaN(statement: string): boolean;
  /** Whether a private copy of an aggregate needs `firstprivate`, which keeps its size and its parts. */
  copyNeedsOriginal(hasMembers: boolean): boolean;
  /** Whether the function declares the array so that each private copy of it is on the heap. */
  isAllocatable(name: string, routine: Span): boolean;
  takesAtomic(operator: string, type: Type): boolean;
  /** The forms of `x = x op e` that `atomic` takes, without blanks and with `@` for `x`. */
  readonly atomicForm: RegExp;
}

/** Where lines are broken when the language sets no nearer limit. */
export const PREFERRED_WIDTH = 100;
