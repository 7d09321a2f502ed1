// The state of one attempt to write a loop, and its text so far.
import type { Routine, Variable } from '../../loops/for-bridge';
import { Names } from './names';
import type { LoopContext } from './loop-context';
import { Inexpressible, type Term } from './terms';

const MAX_LINES = 400;

/** How a number that the loop does not change is used, from the weakest claim on its value to the strongest. */
export const ROLES = ['value', 'test', 'subscript', 'start', 'step', 'end'] as const;
export type Role = (typeof ROLES)[number];

/** A variable, or a part of one. Fields join the name, so that `a[i].x` is `a_x[i]`. */
export interface Path {
  key: string;
  name: string;
  subscripts: Term[];
  /** The variable is new in each iteration. */
  isPrivate?: boolean;
  isOuterIndex?: boolean;
}

/** The same for all the elements of an array, and another for its rows. */
export const shapeOf = ({ key, subscripts }: Path): string => `${key}[${subscripts.length}`;

/** A pointer to the element that `path` names, or to the first of the array that it names. */
export interface Pointer {
  path: Path;
  to: 'element' | 'array';
}

/** What a variable stands for, where that is not simply itself. */
export type Binding = { term: Term } | { path: Path } | { pointer: Pointer };

/** The loop's own routine, or one that is being written in place of a call. */
export interface Frame {
  routine: Routine;
  /** Keeps the locals of two calls apart. */
  prefix: string;
  bindings: Map<string, Binding>;
  declared: Set<string>;
  caller?: Frame;
}

/** How the loop uses each name, as a first attempt with no sizes chosen finds out. */
export class NameUses {
  /** By shape, as are the others. */
  readonly roles = new Map<string, { role: Role; name: string; isOuterIndex: boolean }>();
  /** Those that a loop starts from, whatever their role. */
  readonly starts = new Set<string>();
  readonly written = new Set<string>();
  readonly innerIndices = new Set<string>();
  /** The pointers that are given some other subscript than 0. */
  readonly subscripted = new Set<string>();
}

export interface Sizes {
  /** By the shape of a scalar. */
  values: Map<string, bigint>;
  /** About how many iterations the shared loop keeps, and each inside it. */
  outer: bigint;
  inner: bigint;
  /** By index, the values that must stay in its range. */
  kept: Map<string, bigint[]>;
}

export class Translation {
  readonly names = new Names();
  /** The functions and named constants that have no exact value. */
  readonly standIns = new Set<string>();
  /** By name, the sizes that were put in. */
  readonly chosen = new Map<string, bigint>();
  isNarrowed = false;
  frame: Frame;
  lines: string[] = [];
  /** By loop, outermost first, the names that are new in each of its iterations. */
  readonly privates: Set<string>[] = [];
  /** Set while an operand is read that may be skipped, or read more than once: no statement may come of it. */
  private holding = false;
  private linesWritten = 0;
  private serial = 0;

  /** Without `sizes` it fills in `uses`. */
  constructor(
    readonly context: LoopContext,
    readonly uses: NameUses,
    readonly sizes?: Sizes,
  ) {
    this.frame = { routine: context.found.placed.routine, prefix: '', bindings: new Map(), declared: new Set() };
  }

  emit(...lines: string[]): void {
    if (this.holding || this.privates.length === 0)
      throw new Inexpressible('it assigns inside a header or inside an operand that may be skipped');
    if (++this.linesWritten > MAX_LINES) throw new Inexpressible(`it would take more than ${MAX_LINES} statements`);
    this.lines.push(...lines);
  }

  /** The lines that the work emits, indented. */
  collect(work: () => void): string[] {
    const outer = this.lines;
    const inner: string[] = (this.lines = []);
    work();
    this.lines = outer;
    return inner.map((line) => `  ${line}`);
  }

  withoutStatements<T>(work: () => T): T {
    const { holding } = this;
    this.holding = true;
    const result = work();
    this.holding = holding;
    return result;
  }

  fresh(): string {
    return `#${this.serial++}`;
  }

  pathOf(variable: Variable): Path {
    const { prefix, declared, caller } = this.frame;
    const isLocal = variable.storage !== 'static';
    const { clauses } = this.context.found.findings;
    const isListed = (names: string[]): boolean => !caller && names.includes(variable.name);
    const isDead = isListed(clauses.private) || (isListed(clauses.firstprivate) && !isListed(clauses.lastprivate));
    return {
      key: (isLocal ? prefix : '') + variable.id,
      name: variable.synthetic && variable.name.startsWith('a ') ? 't' : variable.name,
      subscripts: [],
      isPrivate: isDead || (isLocal && (declared.has(variable.id) || caller !== undefined)),
      isOuterIndex: !caller && this.context.outerIndices.has(variable.id),
    };
  }

  spell({ key, name: wanted, subscripts, isPrivate }: Path): string {
    const name = this.names.of(key, wanted);
    if (isPrivate) this.privates[0]?.add(name);
    const texts = subscripts.map(({ text }) => text);
    if (texts.length === 0) return name;
    const isFortran = this.context.found.program.semantics.subscripts === 'parentheses';
    return `${name}[${isFortran ? texts.reverse().join(', ') : texts.join('][')}]`;
  }
}
