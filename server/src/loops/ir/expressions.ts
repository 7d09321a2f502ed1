import type { ArgumentForm } from './linkage';
import type { Span, Type, Variable } from './storage';

interface PlaceUse {
  type: Type;
  span: Span;
  /** The language keeps this use from racing: the object is atomic, or a static that is being initialised. */
  synchronised?: boolean | 'this use';
  /** Completes "… unless": when a write here stores nothing, as in "every key is already in the map". */
  unwrittenIf?: string;
}

/** The field in which a container or a string keeps its elements. No source spells it, and no message may. */
export const ELEMENTS = '#elements';

/** Something that can be read, written or pointed at. `type` is the type of what is stored there. */
export type Place = PlaceUse &
  (
    | {
        kind: 'variable';
        variable: Variable;
        /** The name was looked up when that variable was declared, as a lambda's captures are. */
        namedWith?: Variable;
      }
    /** `pointer[index]`. In C, `*p` is `p[0]`, `p->x` a field of `p[0]`, and `p + k` the address of `p[k]`. */
    | ({ kind: 'pointee'; pointer: Expression } & Subscript)
    /** One dimension of an array that is stored in place. The slowest-varying dimension is innermost in the tree. */
    | ({ kind: 'element'; array: Place } & Subscript)
    /** `union`: this field shares its storage with its siblings, as bit-fields do too. */
    | {
        kind: 'field';
        record: Place;
        name: string;
        union?: boolean;
        /** The type of the record, in a language that can cast one record to another. */
        of?: string;
        /** It is a pointer that its declaration, and no statement, gives a target. */
        isPreset?: boolean;
      }
  );

export interface Subscript {
  /** A `section` stands for many elements at once. */
  index: Expression | Section;
  /** The first valid index; 0 by default. */
  lower?: Expression;
  /** How many elements the dimension has, if known. */
  extent?: Expression;
  /** An index outside the dimension never reaches a neighbouring row: it raises an error. */
  checked?: boolean;
  /** A negative index counts back from `extent`, which must be given. */
  negativeFromEnd?: boolean;
  /** The elements can pass to another owner while pointers to them stay valid, as a `vector`'s do in a swap. */
  movable?: boolean;
  /** This many neighbouring elements share one word of memory, as in `vector<bool>`. */
  packed?: number;
}

/** The indices `first`, `first + step`, … up to and including `last`. A missing end is unbounded. */
export interface Section {
  kind: 'section';
  first?: Expression;
  last?: Expression;
  step?: Expression;
}

export type BinaryOperator =
  | '+'
  | '-'
  | '*'
  /** On integers these round towards zero. On reals `/` is plain division. */
  | '/'
  | '%'
  /** These round down. */
  | 'floor-divide'
  | 'floor-modulo'
  | '<<'
  | '>>'
  | '&'
  | '|'
  | '^'
  | '<'
  | '<='
  | '=='
  | '!='
  | '>'
  | '>='
  /** The right operand runs only if it is needed. */
  | '&&'
  | '||'
  | 'min'
  | 'max';

/** Operands run from left to right. */
export type Expression =
  | { kind: 'integer'; value: bigint }
  /** Any other constant. Equal texts are equal values. Booleans and null are integers, and a function is its `id`. */
  | { kind: 'literal'; text: string }
  /** Reading an aggregate reads all of it. */
  | { kind: 'read'; place: Place }
  /** Touches no memory. An array that decays to a pointer is the address of its first element. */
  | { kind: 'address'; place: Place }
  | { kind: 'unary'; operator: '-' | '!' | '~' | 'abs'; operand: Expression; type: Type }
  /** `type` is the type that the operation is done in: for a comparison, that of the converted operands. */
  | { kind: 'binary'; operator: BinaryOperator; left: Expression; right: Expression; type: Type }
  | { kind: 'select'; condition: Expression; then: Expression; otherwise: Expression; type: Type }
  /**
   * A pointer cast that changes the size of the target must be written as a conversion; others must not. `layout` is equal
   * for two such casts whose elements line up.
   */
  | { kind: 'convert'; operand: Expression; type: Type; layout?: string }
  /** A function of its operands' values alone: `sqrt`, or the length of the object that a reference names. */
  | { kind: 'pure'; name: string; operands: Expression[]; type: Type; nonNegative?: boolean; span: Span }
  | Assignment
  /** Runs each; the value is the last. */
  | { kind: 'sequence'; expressions: Expression[] }
  /**
   * A pointer to the first element of a new object. `deep`: the rows that it points to are new and distinct too.
   * Otherwise `operands` include whatever it copies pointers from.
   */
  | { kind: 'allocate'; operands: Expression[]; deep?: boolean; span: Span }
  | Call
  /**
   * Reads and updates hidden state whose order matters. `resource` completes "Each iteration uses …", as in "the output
   * stream" or "the state of rand". What it stores in the program's own variables is a separate assignment.
   */
  | {
      kind: 'effect';
      resource: string;
      operands: Expression[];
      threadSafe: boolean;
      /** It uses an atomic object, with which threads may deal out tickets or build a lock. */
      atomic?: boolean;
      type: Type;
      span: Span;
    }
  /**
   * Some value that the program does not determine, such as what was read from a file. No other effect. With
   * `isFirstUse`, it tells whether a static variable is still to be initialised: one thread does that while the others wait.
   */
  | { kind: 'input'; type: Type; span: Span; isFirstUse?: true }
  /**
   * A value that the program determines in a way that is not followed, so no witness may choose it. The operands run. If
   * `type` can hold a pointer they escape, and the value may point at anything that has.
   */
  | { kind: 'unfollowed'; operands: Expression[]; type: Type; span: Span }
  /** The operand's value. From here on, a pointer that is not followed may reach whatever the operand reaches. */
  | { kind: 'escape'; operand: Expression }
  /** The operand's value, lowered on a guess. `text` completes "This rests on a guess: …", as in "`t` is a number". */
  | { kind: 'guess'; text: string; operand: Expression }
  /** The program's own claim that the condition holds here, as in `assert`. It is no exit. */
  | { kind: 'assume'; operand: Expression; span: Span }
  /** The OpenMP run-time library. `operand` is the address of the lock, or the size that later teams are to have. */
  | {
      kind: 'runtime';
      operation:
        | 'thread-number'
        | 'team-number'
        | 'thread-count'
        | 'in-parallel'
        | 'max-threads'
        | 'set-threads'
        | 'set-levels'
        | 'set-nested'
        | 'lock'
        | 'unlock';
      operand?: Expression;
      span: Span;
    }
  | Opaque;

/**
 * The value is converted to the place's type. `x += e` and `x++` have an `operator`; on a pointer they move it. Assigning
 * an aggregate copies what is stored in place, and shares the targets of the pointers in it.
 */
export interface Assignment {
  kind: 'assign';
  place: Place;
  value: Expression;
  operator?: BinaryOperator;
  /** The type that `operator` works in, if it is not the place's. */
  operationType?: Type;
  /** The expression's value is the place's old one, as in `x++`. */
  yieldsOld?: boolean;
  /** The place gives up or takes over `movable` elements. A swap or move sets it for both objects. */
  moves?: boolean;
  /** The value may have been built in the place, so that pointers into the variable that held it now lead there. */
  isElided?: boolean;
}

/**
 * An argument for a `reference` parameter, or one that the callee could change, is an `address`. If `callee` is no
 * routine of the program, the call may do anything, unless `reach` says less.
 */
export interface Call {
  kind: 'call';
  /** The `id` of a routine. */
  callee: string;
  name: string;
  arguments: Expression[];
  /** If the caller knows nothing of the callee: the form of each argument, or `null` for a value. See `linkObstacle`. */
  passes?: (ArgumentForm | null)[];
  /** For a callee that is declared pure: it writes only what these arguments point to, but may read any global. */
  reach?: { writtenArguments: number[] };
  /** Added to the reason when the callee is out of view, as in "solver.h was not found". */
  note?: string;
  type: Type;
  span: Span;
}

/** The slot of all destructors. They run on the first operand's target, and on whatever that owns. */
export const DESTRUCTORS = '~';

/**
 * What the front end does not understand. It may read and write any memory that a pointer could reach, and all of
 * `variables`. `reason` completes "Cannot see through …" and says what would settle it.
 */
export interface Opaque {
  kind: 'opaque';
  reason: string;
  operands: Expression[];
  variables: Variable[];
  /** It is a plain call: the first operand points at the function, and the others are its arguments. */
  isCall?: boolean;
  /** It calls one of the routines that fill this slot, with the operands. See `Program.overriders`. */
  slot?: string;
  /** The first operand points at a library's object, from which this finds no way to a record around it. */
  isOnLibraryObject?: boolean;
  /** It stands for a handler, so a `stop` near it, in a callee too, need not leave the loops around it. */
  catches?: boolean;
  span: Span;
}
