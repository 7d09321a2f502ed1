// All that an edit needs to know of a language. The rest of `advice/` never asks which language it is in.
import type { Span, Type } from '../../ir';
import type { Edit } from './edits';

/** Writes directives and loops in one file, in that file's style. A method refuses what it cannot write safely. */
export interface Editor {
  readonly ignoresCase: boolean;
  /** A pattern for what stands between an object and its member. */
  readonly memberMark: string;
  readonly directives: DirectiveSyntax;
  readonly loops: LoopSyntax;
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
  /** Keeps a local array off the stack. Its declaration ends at `offset`. */
  makeStatic(name: string, offset: number): Edit;
  takesAtomic(operator: string, type: Type): boolean;
  /** The forms of `x = x op e` that `atomic` takes, without blanks and with `@` for `x`. */
  readonly atomicForm: RegExp;
}

/** Where lines are broken when the language sets no nearer limit. */
export const PREFERRED_WIDTH = 100;

/** Lines of code, indented from the first of them. */
export type Code = string[];

/** How loops are written in the language. All spans count from the start of the file. */
export interface LoopSyntax {
  controlOf(header: Span): LoopControl;
  /** The statements of a loop's body, as they are written. */
  statementsOf(loop: WrittenLoop): BodyStatement[];
  /** For code that is to take the loop's place. */
  writerFor(loop: WrittenLoop): CodeWriter;
  /** A product of trip counts, compared with a number so that it cannot overflow. */
  exceeds(factors: string[], least: number): string;
  /** The edits that put neighbouring loops into one `parallel` construct, given its lines and each loop's own. */
  enclose(loops: WrittenLoop[], opening: string[], own: string[][]): Edit[];
  /** The edit that promises that a pointer parameter overlaps nothing. */
  restrict(routine: Span, parameter: string): Edit;
}

export interface WrittenLoop {
  span: Span;
  header: Span;
  /** The function that holds it. */
  routine: Span;
  /** The intrinsics whose names mean something else in that function. */
  hiddenIntrinsics?: string[];
  /** See `Routine.hasIntegerKinds`. */
  hasIntegerKinds?: boolean;
  /** Whether it is inside a construct, whose threads would share a variable that is declared further out. */
  isInConstruct?: boolean;
}

export interface LoopControl {
  /** What two loops exchange to change places: `i = 0; i < n; i++`, or `i = 1, n`. */
  span: Span;
  /** If it is in the usual form. */
  range?: LoopRange;
}

export interface LoopRange {
  index: string;
  /** The index's type, if the header declares it. */
  declaredAs?: string;
  first: string;
  bound: string;
  isInclusive: boolean;
  /** As written, with its sign. */
  step: string;
}

export interface BodyStatement {
  span: Span;
  /** The comments and blank lines above it. */
  above: Code;
  code: Code;
  /** The names that it declares. */
  declares: string[];
  /** If it declares one scalar: the type, and what is left of `code` without it. */
  declaration?: { type: string; assignment: Code };
}

/** A new variable has a type as it is written, or that of a variable in scope. */
export type TypeOf = { written: string } | { variable: string; kind: 'integer' | 'real' | 'boolean' };

export interface CodeWriter {
  /** A name that the file does not use yet. */
  freshName(wanted: string): string;
  /** The control of a loop. With `type`, its index is a new variable. */
  control(range: Omit<LoopRange, 'declaredAs'>, type?: TypeOf): string;
  /** `isSingle`: the body is one statement. */
  loop(control: string, body: Code, isSingle?: boolean): Code;
  branch(condition: string, then: Code, otherwise: Code): Code;
  constant(name: string, type: TypeOf, value: string): Code;
  /** Its elements count from 0. */
  array(name: string, type: TypeOf, size: number): Code;
  element(array: string, index: string): string;
  /** Sets an index that is no longer a loop's. */
  setIndex(range: LoopRange, value: string): Code;
  minimum(first: string, second: string): string;
  maximum(first: string, second: string): string;
  /** `dividend` is a name, an element, or in brackets. */
  remainder(dividend: string, divisor: number): string;
  /** One more copy of statements, for the iteration in which the index is so much larger. */
  advance(code: Code, index: string, amount: number): Code;
  comment(text: string): Code;
  /** Replaces a name in code, but not in its comments. */
  rename(code: Code, name: string, replacement: string): Code;
  /** A condition as `tokenloop: assume` takes it, in the language's own words. */
  comparison(left: string, operator: string, right: string): string;
  /** A product of sizes, such as `ny * sy`, worked out so that it cannot overflow. */
  widened(product: string): string;
  all(conditions: string[]): string;
  /** That two runs of elements, each from its first to its last, share no memory. */
  apart(first: ElementRun, second: ElementRun): string;
  /** The whole loop as it stands, to be written once more. */
  copy(): Code;
  /** The edits that put the code in the loop's place. `isSingle`: it is one statement. */
  finish(code: Code, isSingle: boolean): Edit[];
}

export interface ElementRun {
  first: string;
  last: string;
}
