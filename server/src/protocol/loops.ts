/** What the loop analysis reports. `tokenloop loops --format json` prints these; integers of the program are decimal strings. */

import type { FileRace, Race, RaceVerdict, UnknownRegion } from './races';

export type { FileRace, Race, RaceVerdict };

export type LoopLanguage =
  'c' | 'cpp' | 'cuda' | 'fortran' | 'python' | 'javascript' | 'typescript' | 'tsx' | 'java' | 'nt';

export interface LoopOptions {
  includePaths?: string[];
  /** `NAME` or `NAME=VALUE`. */
  defines?: string[];
  /** Headers that a C or C++ file is read after, as with `-include`. */
  forcedIncludes?: string[];
  /** Searched before `includePaths`, and only for `"quoted.h"`, as with `-iquote`. */
  quotedIncludePaths?: string[];
  /** Searched after `includePaths`, as with `-isystem` and `-idirafter`. */
  systemIncludePaths?: string[];
  /** Macros of the compiler that `-U` removes. */
  undefines?: string[];
  /** For a C++ header: a source file that includes it. The header is read there, with the types that it is used with. */
  includer?: string;
  /** What builds the file. By default, gcc for 64-bit x86 Linux. */
  toolchain?: Toolchain;
  /** As after `-std=`: `c99`, `gnu++17`. */
  standard?: string;
  /** `false` where a store of one type may change an object of another, as with `-fno-strict-aliasing`. */
  strictAliasing?: boolean;
  assumeNoOverlap?: boolean;
  /** Overrides what the file name suggests. */
  fortranForm?: 'fixed' | 'free';
  /** The last column of a fixed-form line that counts; 0 for no limit. */
  fortranLineLength?: number;
  /** Whether Fortran goes through the C preprocessor, whatever the file name suggests. */
  fortranPreprocessed?: boolean;
}

export interface Toolchain {
  compiler: 'gcc' | 'clang' | 'msvc';
  system: 'linux' | 'macos' | 'windows';
  processor: 'x86-64' | 'arm64';
}

/** How many a loop lists: more than anyone reads. The verdict does not depend on the rest. */
export const MAX_DEPENDENCES = 48;

/** Lines and columns count from 1, in UTF-16 units; the end is exclusive. */
export interface SourceRange {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface Excerpt extends SourceRange {
  text: string;
}

export interface FileReport {
  path: string;
  language: LoopLanguage;
  problems: (SourceRange & { kind: 'syntax' | 'missing-file' | 'limit' | 'comment'; message: string })[];
  loops: LoopReport[];
  /** Those that belong to no loop. */
  races: FileRace[];
  unknownRegions: UnknownRegion[];
}

export type Verdict = 'parallel' | 'conditional' | 'carried' | 'unknown';

/** A loop's findings. `At` is how they point into the text. */
export interface LoopFindings<At> {
  /** 1 for an outermost loop. */
  depth: number;
  index: string | null;
  header: At;
  verdict: Verdict;
  /** One or two plain sentences. */
  reason: string;
  conditions: Condition[];
  /** The facts, stated in comments or settings, that the verdict rests on. */
  assumptions: string[];
  /** What the analysis guessed about the program, as in "`t` is a number". No fix is built on a guess. */
  guesses?: string[];
  clauses: Clauses;
  dependences: Dependence<At>[];
  /** The loop may carry more than is listed, as the verdict was settled without it. */
  isListCut?: true;
  independent: Independence<At>[];
  /** `null` unless the loop is under a parallel directive. */
  race: RaceVerdict | null;
  /** Why `race` is `unknown`. */
  raceReason?: string;
  races: Race<At>[];
  /** Whether it subscripts an array by its index. Only such loops are marked; others answer on hover. */
  subscripted: boolean;
}

/** Its range runs from the keyword to the end of the body. */
export interface LoopReport extends SourceRange, LoopFindings<Excerpt> {
  /** The diagnostic codes that a `tokenloop: ignore` comment turns off for this loop; `*` is all of them. */
  ignored: string[];
}

export interface Condition {
  kind: 'no-overlap' | 'value' | 'distinct-indices';
  text: string;
  /** What to write after `tokenloop: assume` to state it. */
  fact?: string;
  /** Of the objects that a `no-overlap` condition lists, the pairs that really matter: one of each is written. */
  pairs?: [string, string][];
}

export interface Clauses {
  private: string[];
  firstprivate: string[];
  lastprivate: string[];
  linear: string[];
  /** Static variables that called functions use as working space. They need the `threadprivate` directive. */
  threadprivate?: string[];
  /** `element` is the text of the array element or member, or of the section, if it is not the whole variable that accumulates. */
  reduction: { operator: string; variable: string; element?: string }[];
  /** The step of each `linear` variable. */
  linearSteps: Record<string, string>;
}

export type DependenceKind = 'flow' | 'anti' | 'output' | 'control';
export type TestName = 'gcd' | 'banerjee' | 'exact';

export interface Dependence<At = Excerpt> {
  kind: DependenceKind;
  variable: string;
  /** Whether some valid input is known to make it happen. */
  certain: boolean;
  /** "Flow dependence on `a`, distance 9: iteration 10 reads the element that iteration 1 wrote." */
  message: string;
  /** The access of the earlier iteration. */
  source: At;
  sink: At;
  /** For each loop around both accesses, outermost first: `<`, `=`, `>` or `*`. */
  direction: string[];
  distance: string[];
  tests: { name: TestName; result: 'maybe' | 'dependent' }[];
  witness: Witness | null;
  /** The tests on data that the witness takes to be satisfiable. */
  guards: At[];
  working?: Working[];
}

export interface Witness {
  source: Record<string, string>;
  sink: Record<string, string>;
  parameters: Record<string, string>;
}

export interface Independence<At = Excerpt> {
  kind: DependenceKind;
  variable: string;
  test: TestName;
  source: At;
  sink: At;
  /** For `banerjee`: the constant lies outside the bounds; `*` is unbounded. For `gcd`: `gcd` does not divide it. */
  constant?: string;
  bounds?: [string, string];
  gcd?: string;
  working?: Working[];
}

/** The cheap tests on one subscript position. Unprimed indices belong to the write, primed ones to the other access. */
export interface Working {
  /** As in `i - i' = -9`. */
  equation: string;
  gcd: string;
  constant: string;
  /** The least and greatest value of the left side for each direction of this loop: `<` is `i < i'`. `null`: no such pair. */
  banerjee: { direction: '<' | '=' | '>'; bounds: [string, string] | null }[];
}
