import type { BlockPart } from './linkage';

/**
 * UTF-16 offsets into the file as written. Inside a routine they count from the routine's `origin`, so that an
 * unchanged routine keeps its IR when text above it moves. Text made by a macro has the span of the macro's use.
 */
export interface Span {
  start: number;
  end: number;
}

export interface IntegerType {
  kind: 'integer';
  /** `null` for unbounded integers. */
  bits: number | null;
  signed: boolean;
  /** Whether overflow is defined to wrap. If not, an input that overflows is no valid input. */
  wraps: boolean;
}

export type Type =
  | IntegerType
  /** Floating-point and complex numbers; `name` tells apart those that cannot alias, as in `float` and `double`. */
  | { kind: 'real'; name: string }
  | { kind: 'boolean' }
  /** A C pointer, C++ reference, Fortran POINTER, or Python, JavaScript or Java reference. */
  | { kind: 'pointer' }
  /** An array, record or container: anything with parts. */
  | { kind: 'aggregate' }
  /** A value that may be anything, and so may alias anything. Arithmetic on it is taken as unbounded. */
  | { kind: 'unknown' };

export interface Variable {
  /** Equal ids are the same storage: unique within the routine for locals, within the program for the rest. */
  id: string;
  /** As the programmer writes it. */
  name: string;
  type: Type;
  /**
   * - `local`: dies with the routine, or with its block if a `declare` statement introduces it. By-value parameters too.
   * - `reference`: the caller's object, which overlaps nothing else in view (a Fortran dummy argument).
   * - `static`: one object for all calls and threads (globals, C `static`, SAVE, COMMON, module and captured variables).
   */
  storage: 'local' | 'reference' | 'static';
  /** On a `static` variable that others may overlap under other ids. See `shareBlock`. */
  blockPart?: BlockPart;
  /** On a pointer: nothing else reaches its target (`restrict`). */
  restrict?: boolean;
  /**
   * Whether a pointer from out of view may point at it. By default a `static` variable may be pointed at, and any other
   * only if the routine takes its address. Say `true` for a TARGET or a captured variable, `false` where no pointer can.
   */
  addressable?: boolean;
  /** On a `static` variable: no other routine can name it. */
  unshared?: boolean;
  /** On a `static` variable: it is a local that inner procedures share, and it dies with its call. */
  captured?: boolean;
  /** On a `static` variable: no other file can name it. */
  internal?: boolean;
  /** Never written after it is initialised. */
  constant?: boolean;
  threadPrivate?: boolean;
  /** On a `static` variable that a block declares: where. */
  declaredAt?: number;
  /** No declaration of it is in view, so it may be a macro. The text says why, or is empty: "solver.h was not found". */
  undeclared?: string;
  /** Why no OpenMP clause may give threads a copy of it, if so: "it is in a namelist". */
  clauseObstacle?: string;
  /**
   * It has a part whose size is set as the program runs, and that part is empty in a `threadprivate` copy. A `private`
   * copy of a C++ `container` is empty too, while that of a Fortran `allocatable` has the original's size.
   */
  resizable?: 'container' | 'allocatable';
  /** Its class lacks the constructor that these clauses call: the default one, or the one that copies. */
  unconstructible?: ('private' | 'firstprivate')[];
  /** Code after a loop asks for the size that the loop may have given it, which no access shows. */
  sizeIsResult?: boolean;
  /** Its type is a guess, on which every loop that uses it rests. Worded as a `guess` expression's text. */
  guess?: string;
  /** Made up by the front end, so never named in a clause or a message. */
  synthetic?: boolean;
}

export const INT: IntegerType = { kind: 'integer', bits: 32, signed: true, wraps: false };
export const UNBOUNDED_INT: IntegerType = { kind: 'integer', bits: null, signed: true, wraps: false };
export const BOOLEAN: Type = { kind: 'boolean' };
export const POINTER: Type = { kind: 'pointer' };
export const AGGREGATE: Type = { kind: 'aggregate' };
export const UNKNOWN: Type = { kind: 'unknown' };

/** Whether a value of the type may be a pointer, or have one inside. */
export const mayHoldPointer = ({ kind }: Type): boolean =>
  kind === 'pointer' || kind === 'aggregate' || kind === 'unknown';
