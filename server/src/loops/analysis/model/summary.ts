import type { Directive, Routine, Type, Variable } from '../../ir';
import type { Formula } from '../../math/formula';
import type { Polynomial } from '../../math/polynomial';
import type { Location, Step } from './locations';
import type { SectionCounter } from './routine-model';
import type { SymbolInfo } from './symbols';

/**
 * What a call of a routine does, in terms of its arguments and of static variables. The unknown `k` of its polynomials
 * stands for `symbols[k]`, which mentions only earlier ones.
 */
export interface Summary {
  /** Equal for summaries that say the same. */
  key: string;
  grain: Grain;
  /** The routine without its body. */
  heading: Routine;
  symbols: SummarySymbol[];
  /**
   * The reads that may see a value from before the call, and then the writes. A rough one has all reads of reals. One with
   * an obstacle has only the last few.
   */
  accesses: SummaryAccess[];
  /** The ids of the variables at which such reads and writes start, with none left out. */
  reads: string[];
  writes: string[];
  /** The final values of scalars, where they are known. */
  outputs: { variable: Variable; value: Polynomial }[];
  /** `new`: the only pointer to a new object, whose rows are new too if `deep`. */
  result: { kind: 'value'; value: Polynomial } | { kind: 'new'; deep: boolean } | { kind: 'lost' };
  /** The pointers that it lets escape. */
  escapes: Polynomial[];
  /** It is right only if each of these stores leaves that read alone. */
  presumed: { store: SummaryReference; read: SummaryReference }[];
  /** When it leaves for somewhere out of view. */
  stops: Formula;
  /** The first thing in it that cannot be seen through, and the first call of a PURE function out of view. */
  obstacle?: { reason: string; catches: boolean };
  unseenRead?: string;
  /** How many summaries went into it, itself among them, up to `MAX_BREADTH`. One that two callees use counts twice. */
  breadth: number;
  trustedCalls: string[];
  guesses: string[];
  /** One directive of each kind that it runs, without clauses. */
  directives: Directive[];
  /** Called by a team, it leaves no access to what is shared after its last barrier. */
  endsPhase: boolean;
  /** It uses an atomic object or the OpenMP library. */
  usesRuntime: boolean;
  /** Movable elements may change owner in it. */
  moves: boolean;
  /** The variables in COMMON that it uses. */
  blockParts: Variable[];
}

export const MAX_BREADTH = 16;

/**
 * `detailed` has the regions of each array. `rough` says only that some of it is read or written, which is all that
 * most calls need. It is far smaller, and an edit to a subscript leaves it as it was.
 */
export type Grain = 'detailed' | 'rough';

/** The path starts at a parameter or static variable, or at the element that a pointer points at. */
export interface SummaryPlace extends Pick<Location, 'approximate' | 'synchronised' | 'unwrittenIf'> {
  root: { variable: Variable; effect?: Location['base']['effect'] } | { pointer: Polynomial };
  path: readonly Step[];
}

export interface SummaryReference {
  place: SummaryPlace;
  type: Type;
}

/** A region: the elements for all the values of `sections` that satisfy `when`. */
export interface SummaryAccess extends SummaryReference {
  isWrite: boolean;
  update?: string;
  when: Formula;
  sections: readonly SectionCounter[];
  /** The pointers that it reads are copied to where they are not followed. */
  escapes?: boolean;
  /** The detailed summary says more of it. */
  isRough: boolean;
}

export type SymbolTraits = Pick<SymbolInfo, 'origin' | 'range' | 'integral' | 'isLoose' | 'wrapBits' | 'mayBeUnique'>;

export type SummarySymbol =
  /** What is stored there when the call begins. */
  | ({ kind: 'entry' } & SummaryReference)
  | { kind: 'address'; place: SummaryPlace }
  | { kind: 'select'; condition: Formula; then: Polynomial; otherwise: Polynomial }
  /** The function `name` of its operands. */
  | ({ kind: 'function'; name: string; operands: Polynomial[]; constraint: Formula } & SymbolTraits)
  /** A counter, or a value that the caller cannot work out. If it `varies`, it takes many values in one call. */
  | ({ kind: 'free'; varies: boolean } & SymbolTraits);
