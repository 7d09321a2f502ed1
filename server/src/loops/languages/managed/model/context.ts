import {
  assign,
  evaluate,
  type Expression,
  guessed,
  integer,
  NOWHERE,
  opaque,
  type Place,
  POINTER,
  read,
  type Span,
  type Statement,
  type Type,
  UNBOUNDED_INT,
  type Variable,
  variablePlace,
  ZERO,
} from '../../../ir';
import type { Dialect } from '../dialect';
import type { Indices } from '../names/indices';
import { hasEffects, type Operand, type Row } from './operands';
import type { ResultSource } from './scalars';
import { type Binding, type Resolution, resolutionOf } from '../names/scopes';
import {
  ANYTHING,
  isNumeric,
  isSameShape,
  isWhole,
  join,
  NOTHING,
  NUMBER,
  type Shape,
  typeOf,
  WHOLE,
} from '../syntax/shapes';
import { type Code, spanOf, type Step, type Term } from '../syntax/tree';
import { refine, type Usage, type Usages } from '../names/usage';

/** A function in view, as its callers see it. */
export interface Callee {
  id: string;
  parameters: { name: string; shape: Shape }[];
  usage: Usage[];
  result: Shape;
  resultSource: ResultSource;
  indirection?: string;
}

/** What a name stands for. */
export interface Meaning {
  variable: Variable;
  shape: Shape;
  constant?: bigint;
  /** The qualified name of something imported or built in. */
  library?: string;
  callees?: Callee[];
  /** For a field that is named without `this`: the variable that points to its object. */
  owner?: Variable;
}

/** In place of a class's name, for what is known of a member of any object. */
export const ANY_CLASS = '*';

/** What a piece of code may learn from the rest of the file. */
export interface Surroundings {
  meaningOf(name: string): Meaning;
  /** By class name, the shapes of the fields of this name; `accessor` if any such member runs code. */
  memberNamed(name: string): Record<string, Shape> | 'accessor' | undefined;
}

/** By position, what callers in view give a function's parameters, where that is or holds an array. */
export type Handed = (Shape | undefined)[];

export interface Facts {
  id: string;
  code: Code;
  dialect: Dialect;
  resolution: Resolution;
  usages: Usages;
  indices: Indices;
  surroundings: Surroundings;
  handed: Handed;
  /** The meaning of a local name, given its shape. */
  meaningOf(binding: Binding, shape: Shape): Meaning;
}

/** What one pass over a routine learns for the next. */
export class Inference {
  readonly shapes = new Map<Binding, Shape>();
  readonly resizingLoops = new Set<Step>();
  /** Variables that are read above their one assignment, so that nothing can be kept of its value. */
  readonly readEarly = new Set<Binding>();
  /** Variables that may be given a row of a NumPy array, and those for which it matters which row. */
  readonly rows = new Map<Binding, Pick<Row, 'array' | 'isView'>>();
  readonly followedRows = new Set<Binding>();
  changed = false;

  add<T>(set: Set<T>, item: T): void {
    if (!set.has(item)) this.changed = true;
    set.add(item);
  }
}

/** What stays known of a variable's one value, with the count of resizes at its assignment. */
export type Kept = Pick<Operand, 'view' | 'sizes' | 'repeatsRow'> & { resizes?: number };

export interface JumpTarget {
  labels: string[];
  /** Whether a `break` with no label leaves it. */
  takesBreak: boolean;
  exit: string;
  next?: string;
  used: Set<string>;
}

/** The state of one pass that lowers a routine. */
export class Context {
  readonly dialect: Dialect;
  readonly loops: Step[] = [];
  readonly jumpTargets: JumpTarget[] = [];
  /** What is known of the value of a variable that is assigned once. */
  readonly kept = new Map<Binding, Kept>();
  /** The latest assignment above to each variable. */
  readonly assignments = new Map<Binding, { loop?: Step; isElement: boolean }>();
  /** The operands of `+` of which nothing is known. */
  readonly untypedTerms = new WeakSet<Expression>();
  /** Those of the routine, then those of each loop that is open. */
  readonly guesses = [new Set<string>()];
  /** The arrays that it gives to functions in view. */
  readonly handovers: { callee: string; handed: Handed }[] = [];
  /** The statements to put before the one that is being lowered. */
  prelude: Statement[] = [];
  inLoopTest = false;
  /** How many points above may have resized some list. */
  resizes = 0;
  /** A store in the current nest may have lengthened an array. */
  lengthened = false;
  private readonly meanings = new Map<Binding, Meaning>();
  private readonly rowPointers = new Map<Binding, Variable>();
  private readonly consulted = new Set<Binding>();
  private readonly entry: Variable;
  private serial = 0;

  constructor(
    readonly facts: Facts,
    readonly inference: Inference,
  ) {
    this.dialect = facts.dialect;
    this.entry = this.companion(UNBOUNDED_INT);
  }

  textOf({ start, end }: Span): string {
    const text = this.facts.code.text.slice(start, end).replace(/\s+/g, ' ');
    return text.length > 40 ? `${text.slice(0, 39)}…` : text;
  }

  bindingOf(term: Term): Binding | undefined {
    return this.facts.resolution.bindingOf(term);
  }

  usageOf(term: Term): Usage | undefined {
    return this.facts.usages.of(term);
  }

  meaningOf(term: Term & { type: 'name' }): Meaning {
    const binding = this.bindingOf(term);
    if (binding) return this.meaningOfBinding(binding);
    const meaning = this.facts.surroundings.meaningOf(term.name);
    return { ...meaning, shape: refine(meaning.shape, this.usageOf(term)) };
  }

  meaningOfBinding(binding: Binding): Meaning {
    if (!this.meanings.has(binding)) this.meanings.set(binding, this.facts.meaningOf(binding, this.shapeOf(binding)));
    this.consulted.add(binding);
    return this.meanings.get(binding)!;
  }

  handedTo(binding: Binding | undefined): Shape | undefined {
    return binding?.isParameter ? this.facts.handed[this.facts.resolution.parameters.indexOf(binding)] : undefined;
  }

  private shapeOf(binding: Binding): Shape {
    const declared = binding.shape === ANYTHING ? undefined : binding.shape;
    if (declared && this.dialect.machineArithmetic) return declared;
    if (binding.declaration?.isFunction && binding.writes === 1) return { kind: 'object', className: binding.name };
    const usage = this.facts.usages.ofRoot(binding);
    const isSetElsewhere =
      binding.isParameter || binding.setByNested || binding.writes === 0 || binding.declaration?.library;
    const joined = this.inference.shapes.get(binding) ?? NOTHING;
    // `row /= 2` gives a real number only if `row` is a number, and it may be a row of an array.
    const assigned = joined.kind === 'real' && this.inference.rows.has(binding) ? NUMBER : joined;
    const handed = this.handedTo(binding);
    if (isSetElsewhere) return join(refine(declared ?? handed ?? ANYTHING, usage), refine(assigned, usage));
    return refine(declared && (assigned.kind === 'unknown' || declared.kind === 'list') ? declared : assigned, usage);
  }

  /** Notes that a local variable is given a value of this shape. */
  learn(binding: Binding, shape: Shape): void {
    const { inference } = this;
    const before = this.shapeOf(binding);
    const stored = isWhole(shape) && shape.kind !== 'boolean' && !this.dialect.machineArithmetic ? WHOLE : shape;
    inference.shapes.set(binding, join(inference.shapes.get(binding) ?? NOTHING, stored));
    if (isSameShape(before, this.shapeOf(binding))) return;
    this.meanings.delete(binding);
    if (this.consulted.has(binding)) inference.changed = true;
  }

  /** The qualified name of a term that leads into a library, as `np.linalg.norm` does. */
  libraryName(term: Term): string | undefined {
    if (term.type === 'name') return this.meaningOf(term).library;
    const outer = term.type === 'member' ? this.libraryName(term.object) : undefined;
    return outer && term.type === 'member' ? `${outer}.${term.name}` : undefined;
  }

  /** Reads the variables that a nested function uses. */
  readsBy(term: Term): Expression[] {
    const nested = this.facts.resolution.nested.find((each) => each.term === term)!;
    return [...resolutionOf(nested.term.code, this.dialect).free.keys()].flatMap((name) => {
      const binding = nested.lookUp(name);
      return binding ? [read(variablePlace(this.meaningOfBinding(binding).variable, spanOf(term)))] : [];
    });
  }

  /** Whether a name that a nested function uses is known here to hold a number. */
  isNumber(term: Term, name: string): boolean {
    const binding = this.facts.resolution.nested.find((each) => each.term === term)!.lookUp(name);
    return (
      !!binding &&
      (isNumeric(this.meaningOfBinding(binding).shape) || this.facts.usages.ofRoot(binding).numeric === true)
    );
  }

  guess(text: string): void {
    this.guesses.at(-1)!.add(text);
  }

  /** What stands first in the innermost loop, or else in the routine, to say what it was lowered on. */
  takeGuesses(span: Span): Statement[] {
    return [...this.guesses.pop()!].map((text) => evaluate(guessed(text, ZERO), span));
  }

  /** Holds the start of the row that the variable may be a view of. */
  rowOf(binding: Binding): Place {
    if (!this.rowPointers.has(binding)) this.rowPointers.set(binding, this.companion(POINTER));
    return variablePlace(this.rowPointers.get(binding)!, NOWHERE);
  }

  label(): string {
    return `L${this.serial++}`;
  }

  /** A made-up variable that lives as long as the routine. */
  companion(type: Type): Variable {
    return { id: `#${this.serial++}`, name: 'a temporary', type, storage: 'local', synthetic: true };
  }

  /** A made-up variable that lives as long as the statement. */
  temporary(type: Type): Variable {
    const variable = this.companion(type);
    this.prelude.push({ kind: 'declare', variable });
    return variable;
  }

  /** Adds to `setup` what stores the value, and gives what reads it back. */
  spill(value: Expression, type: Type, setup: Expression[], variable?: Variable): Expression {
    if (value.kind === 'integer' || value.kind === 'literal') return value;
    const place = variablePlace(variable ?? this.temporary(type), NOWHERE);
    setup.push(assign(place, value));
    return read(place);
  }

  /** The operand in a form that may be used many times, once `setup` has run. */
  repeatable(operand: Operand, setup: Expression[]): Operand {
    if (!hasEffects(operand.value)) return operand;
    return { shape: operand.shape, value: this.spill(operand.value, typeOf(operand.shape), setup) };
  }

  /**
   * A length is a function of the reference and of these: one value for each call of the routine, and a count of the
   * points above at which some list may have been resized.
   */
  get era(): Expression[] {
    return [read(variablePlace(this.entry, NOWHERE)), integer(this.resizes)];
  }

  noteResize(): void {
    this.resizes++;
    for (const loop of this.loops) this.inference.add(this.inference.resizingLoops, loop);
  }

  enterLoop(loop: Step): void {
    if (this.inference.resizingLoops.has(loop)) this.resizes++;
    this.loops.push(loop);
    this.guesses.push(new Set());
  }

  leaveLoop(): void {
    this.loops.pop();
    if (this.lengthened) this.resizes++;
    this.lengthened &&= this.loops.length > 0;
  }

  opaque(reason: string, operands: Expression[], span: Span, variables: Variable[] = []): Operand {
    this.noteResize();
    return { value: opaque(reason, operands, variables, spanOf(span)), shape: ANYTHING };
  }
}
