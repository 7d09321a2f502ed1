import type { Linkage } from './linkage';
import type { Statement } from './statements';
import type { Span, Variable } from './storage';

/** A function, or code outside any. It is immutable: the analysis reuses its results when it is given the same object. */
export interface Routine {
  /** Unique in the program; what a `Call` names. */
  id: string;
  name: string;
  parameters: Variable[];
  /** The variable that holds the result when the routine ends, in languages that have one. */
  result?: Variable;
  body: Statement[];
  /** What a call from another file must agree with. See `linkObstacle`. */
  linkage?: Linkage;
  /** Every call to it is in this file, and its address is never taken. */
  allCallsInView?: boolean;
  /** The name that stands for it in `Program.unfollowedNames`, if that is not its own. */
  trackedAs?: string;
  /** It is C's `inline` without `static`, so a call may run another file's definition instead. */
  isInline?: boolean;
  errno?: {
    /**
     * The stretches after which it tests what the math library may have left there. One with no `errno = 0` starts at 0, or
     * at -1 if it looks for a math error by name, or at what its callers have left.
     */
    tests: Span[];
    /** It sets `errno` to 0, and does not test it before it ends or sets it again. */
    isLeftCleared: boolean;
  };
  /** It is a template as it is written. Only its instances run. */
  isPattern?: boolean;
  /** A definition in another file or a library would replace this one. */
  isWeak?: boolean;
  /** The program starts here, though it has another name than `main`. */
  isMain?: boolean;
  /** The intrinsics that a fix may write, and whose names its scope gives to something else. */
  hiddenIntrinsics?: string[];
  /** It may use integers of more than one kind, which Fortran's `min`, `max` and `mod` do not take together. */
  hasIntegerKinds?: boolean;
  /** Large arrays that a serial build keeps in static memory, and an OpenMP build on the stack. */
  largeLocals?: LargeLocal[];
  /** Its length in the text. */
  length: number;
}

export interface LargeLocal {
  name: string;
  bytes: number;
  /** Where the statement that declares it ends, if that is in the routine's own text. */
  declaredUntil?: number;
}

export const isMain = (routine: Routine): boolean => routine.isMain ?? routine.name.toLowerCase() === 'main';

export interface PlacedRoutine {
  routine: Routine;
  /** The offset that its spans count from; `null` for a routine of another file, whose loops are not listed. */
  origin: number | null;
  /** For a template: its loops are judged in each of these. */
  instances?: Instances;
}

export interface Instances {
  /** All have the same spans, and the first is the placed routine. A label is as "T = double"; empty for no types. */
  each: { routine: Routine; label: string }[];
  /** Whether files out of view may make others. */
  areOpen: boolean;
}

/** What differs between languages and cannot be said on a single node. */
export interface Semantics {
  /** References name whole objects, so two of them are the same object or share nothing. */
  wholeObjectReferences: boolean;
  /** No pointer can point at a variable or at a field inside an object. */
  noInteriorPointers?: boolean;
  /** A pointer may step through one member of each record in an array, as after Fortran's `p => a%x`. */
  stridedPointers?: boolean;
  /** Stores of one scalar type never change objects of another, character types aside. */
  typedAliasing: boolean;
  /** Names ignore case. */
  caseInsensitive: boolean;
  /** The index of any loop inside a parallel construct is private. */
  innerIndicesPrivate: boolean;
  /** How an element is written: `a[1][2]`, or `a(2, 1)` with the fastest dimension first. */
  subscripts: 'brackets' | 'parentheses';
  /** How directives spell the words and operators that C's spell otherwise. `boolean ^` is `^` on truth values. */
  spellings?: Readonly<Record<string, string>>;
}

export interface Program {
  semantics: Semantics;
  /** Every loop written in the file is in exactly one of these. */
  routines: PlacedRoutine[];
  /** What could not be parsed or found. These spans count from the start of the file. */
  problems: Problem[];
  /** A file or module that it takes in was not found, and is not a well-known library's. */
  lacksOwnFiles?: boolean;
  /** The other files that were read or looked for. */
  dependencies: string[];
  /** Where what looks like a `tokenloop:` comment is none: in a string, or in a branch that the preprocessor skips. */
  inertText?: Span[];
  /**
   * The plain names of the functions and static variables that the file uses other than as a callee or a place: in an
   * initialiser or other code that is not lowered, or by taking a function's address. Absent if the front end cannot tell.
   */
  unfollowedNames?: string[];
  /** Those of them that are functions, and whose every other use is a `literal` in a routine, or a call of their slot. */
  addressedNames?: string[];
  /** The virtual functions and destructors that it declares. One slot may hold more than override each other. */
  overriders?: Overrider[];
}

export interface Overrider {
  slot: string;
  id: string;
}

export interface Problem {
  kind: 'syntax' | 'missing-file' | 'limit';
  message: string;
  span: Span;
}
