import {
  assign,
  evaluate,
  guessed,
  read,
  unfollowed,
  variablePlace,
  ZERO,
  type Declaration,
  endScope,
  type Expression,
  type Place,
  type Routine,
  type Span,
  type Statement,
  type Variable,
} from '../../../ir';
import { spanOver, spell } from '../../preprocessor/tokens';
import { lastPart, type Node, type Syntax } from '../syntax/tree';
import type { Unit } from '../syntax/units';
import { copyTraitsOf } from './copies';
import { type Definition, type FunctionEntity, type RecordType, Scope, type VariableEntity } from './scope';
import { describeType, irType, isTemplateParameter, LONG, type CType } from './types';
import type { Library, Lowering } from './upcalls';

/** What the declarations of a file and its headers amount to. It lasts as long as only function bodies change. */
export interface Environment {
  /** Of the file that is read. */
  path: string;
  syntax: Syntax;
  lowering: Lowering;
  library: Library;
  cpp: boolean;
  cuda: boolean;
  /** The width of `long`. */
  longBits: 32 | 64;
  global: Scope;
  missingHeaders: string[];
  /** The operators that the file itself overloads, which a template's parameter may therefore have. */
  overloadedOperators: Set<string>;
  /** All the operator functions in view, by name. */
  declaredOperators: Map<string, FunctionEntity[]>;
  /** How many templates are being instantiated, one inside another, and how many have been in all. */
  instantiation: { depth: number; count: number };
  /** The functions that are instantiated outside any function, and the classes that are. */
  explicitInstances: FunctionEntity[];
  classes: Set<RecordType>;
  /** The virtual functions and destructors, but for pure and defaulted ones. */
  overriders: Set<FunctionEntity>;
  /** As `Lowered.unfollowedNames`, for what is declared outside functions. */
  unfollowedNames: Set<string>;
  /** The names that `#pragma weak` makes aliases. */
  weakAliases: Set<string>;
  /** The names of the functions that are declared weak. */
  weakNames: Set<string>;
  /** How many functions are being read for their `auto` results. */
  deductions: number;
}

/** What reading one function, or one declaration, gave. */
export interface Lowered {
  /** Its own routine and those of its lambdas. */
  routines: Routine[];
  /** The routines that stand for library functions which it calls. */
  helpers: Routine[];
  /** The offset, among its unit's tokens, that their spans count from. */
  origin: number;
  length: number;
  callees: Set<FunctionEntity>;
  /** The instances of class templates that it names. */
  classes: Set<RecordType>;
  /** The token indices of the names that its routines show: as a variable, or as the callee of a call. */
  followed: Set<number>;
  /** Likewise, those that take a function's address. */
  addressed: Set<number>;
  /** Of the functions and static variables that it declares, those with a use that no token shows. */
  unfollowedNames: Set<string>;
  /** The functions that it defines. */
  definitions: Definition[];
  /** The token indices of the loop keywords that are accounted for. */
  loops: Set<number>;
}

/** Where `break` or `continue` goes. */
export interface JumpTarget {
  label: string;
  used: boolean;
  /** How many cleanups are pending there. */
  cleanups: number;
}

export const emptyLowered = (origin = 0, length = 0): Lowered => ({
  routines: [],
  helpers: [],
  origin,
  length,
  callees: new Set(),
  classes: new Set(),
  followed: new Set(),
  addressed: new Set(),
  unfollowedNames: new Set(),
  definitions: [],
  loops: new Set(),
});

/** The state of reading one routine. Types and constants outside any function are read with one too. */
export class Context {
  output: Statement[] = [];
  /** Destructor calls, in order of construction. */
  readonly cleanups: Expression[] = [];
  /** Those of the blocks that are open. */
  private readonly declarations: Declaration[] = [];
  breakTarget?: JumpTarget = undefined;
  continueTarget?: JumpTarget = undefined;
  /** The labels of the enclosing `switch`. */
  cases?: { value: Node | undefined; label: string }[];
  /** The indices of the enclosing `for` loops. */
  readonly loopIndices: Variable[] = [];
  /** `auto` until a `return` settles it. */
  resultType: CType = { kind: 'void' };
  /** In a lambda: gives what stands here for a local variable of the enclosing function. */
  capture?: (outer: VariableEntity) => VariableEntity;
  /** Each with the list of statements that it was declared in. */
  readonly locals = new Map<Variable, Statement[]>();
  private readonly lives = new Map<Variable, Expression>();
  /** The variables whose address has been taken so far. */
  readonly addressed = new Set<Variable>();
  /** The variables that lambdas made here capture, each with what stands for it inside one. */
  readonly captures: { proxy: Variable; variable: Variable }[] = [];
  /** How many reads for a type or a constant alone are under way. They leave lambdas unread. */
  probes = 0;
  /** While a `constexpr` call is being worked out: how many calls that has taken. */
  foldedCalls?: { count: number };
  /** The guesses made since the start of the innermost loop, or else of the routine. */
  private guesses = new Set<string>();
  private borrowedSpan?: Span = undefined;
  private serial = 0;

  constructor(
    readonly env: Environment,
    readonly unit: Unit,
    public scope: Scope,
    /** Whether the loops met here are reported. */
    readonly listed: boolean,
    /** The routine's id; empty outside functions. */
    readonly id = '',
    readonly lowered = emptyLowered(),
    /** For a lambda: the routine that it is written in. */
    readonly maker?: Context,
  ) {}

  span(first: Pick<Node, 'first' | 'last'>, last = first): Span {
    if (this.borrowedSpan) return this.borrowedSpan;
    const span = spanOver(this.unit.tokens[first.first], this.unit.tokens[last.last]);
    span.start -= this.lowered.origin;
    span.end -= this.lowered.origin;
    return span;
  }

  relative({ start, end }: Span): Span {
    return { start: start - this.lowered.origin, end: end - this.lowered.origin };
  }

  /** The node's text, for a message. */
  quote(node: Node): string {
    const text = this.borrowedSpan
      ? node.text
      : spell(this.unit.tokens.slice(node.first, Math.min(node.last + 1, node.first + 30)));
    return `\`${text.length > 40 ? `${text.slice(0, 39)}…` : text}\``;
  }

  /** Whether the nodes being read count in the tokens of `unit`. */
  get readsOwnTokens(): boolean {
    return !this.borrowedSpan;
  }

  /** Reads a node of another declaration, such as a default argument, as if it stood at `span`. */
  borrow<T>(scope: Scope, span: Span, read: () => T): T {
    const outer = this.borrowedSpan;
    this.borrowedSpan = span;
    const result = this.within(scope, read);
    this.borrowedSpan = outer;
    return result;
  }

  within<T>(scope: Scope, read: () => T): T {
    const outer = this.scope;
    this.scope = scope;
    const result = read();
    this.scope = outer;
    return result;
  }

  /** Runs `lower` in a new block, whose objects are destroyed at its end. */
  block(lower: () => void, span: Span): void {
    const outer = this.cleanups.length;
    const declared = this.declarations.length;
    this.within(new Scope(this.scope), lower);
    endScope(this.declarations.splice(declared), span.end);
    this.cleanUpTo(outer, span);
    this.cleanups.length = outer;
  }

  cleanUpTo(kept: number, span: Span): void {
    for (let at = this.cleanups.length - 1; at >= kept; at--) this.evaluate(this.cleanups[at], span);
  }

  /** The statements that `lower` emits, kept apart. */
  collect(lower: () => void): Statement[] {
    const outer = this.output;
    const statements: Statement[] = (this.output = []);
    lower();
    this.output = outer;
    return statements;
  }

  emit(statement: Statement): void {
    this.output.push(statement);
  }

  evaluate(expression: Expression, span: Span): void {
    if (expression.kind === 'sequence') for (const part of expression.expressions) this.evaluate(part, span);
    else if (expression.kind !== 'integer') this.emit(evaluate(expression, span));
  }

  /** Notes that the IR shows this use of a name. */
  follow(name: Node): void {
    if (this.readsOwnTokens) this.lowered.followed.add(lastPart(name).first);
  }

  /** Notes that a `literal` shows this use of a function. In C++ it may stand for another overload. */
  followAddress(name: Node): void {
    if (this.readsOwnTokens && !this.env.cpp) this.lowered.addressed.add(name.first);
  }

  /** Notes a use of a function or a static variable that neither a token nor the IR shows. */
  loseTrackOf(name: string): void {
    (this.id ? this.lowered : this.env).unfollowedNames.add(name);
  }

  /** Notes that what is being read rests on this type being a number. */
  takeForNumber(type: CType): void {
    if (this.probes === 0) this.guesses.add(`${describeType(type)} is a number`);
  }

  /** Runs `lower`, and gives a statement for each guess that it made. */
  guessesOf(lower: () => void, span: Span): Statement[] {
    const outer = this.guesses;
    const made = (this.guesses = new Set<string>());
    lower();
    this.guesses = outer;
    return [...made].map((text) => evaluate(guessed(text, ZERO), span));
  }

  /** Runs `lower` for a routine's whole body. A caller's loop rests on the guesses that it makes outside its own loops. */
  body(lower: () => void, span: Span): void {
    const guesses = this.guessesOf(lower, span);
    this.output.unshift(...guesses);
    for (const { proxy, variable } of this.captures)
      if (this.addressed.has(variable) || variable.addressable) proxy.addressable = true;
  }

  /** `name` made unique in the routine. */
  unique(name: string): string {
    return `${name}#${++this.serial}`;
  }

  jumpTarget(name: string): JumpTarget {
    return { label: this.unique(name), used: false, cleanups: this.cleanups.length };
  }

  land(target: JumpTarget): void {
    if (target.used) this.emit({ kind: 'label', label: target.label });
  }

  local(name: string, type: CType): Variable {
    const variable: Variable = {
      id: this.unique(name),
      name,
      type: irType(type),
      storage: 'local',
      ...copyTraitsOf(type),
    };
    if (type.restrict) variable.restrict = true;
    this.locals.set(variable, this.output);
    return variable;
  }

  declare(variable: Variable): void {
    const declaration: Declaration = { kind: 'declare', variable, scopeEnd: undefined };
    this.declarations.push(declaration);
    this.emit(declaration);
  }

  /** A new unnamed object, declared before the statement being read. */
  temporary(type: CType, span: Span, name = 'temporary'): Place & { kind: 'variable' } {
    const variable = this.local(name, type);
    variable.synthetic = true;
    this.emit({ kind: 'declare', variable });
    return variablePlace(variable, span);
  }

  /** A number that is fixed while a local variable lives, and unknown afresh each time that it is made. */
  lifeOf(variable: Variable, span: Span): Expression | undefined {
    const statements = this.locals.get(variable);
    if (statements && !this.lives.has(variable)) {
      const life = variablePlace({ ...this.local(variable.name, LONG), synthetic: true }, span);
      statements.push(
        { kind: 'declare', variable: life.variable },
        evaluate(assign(life, unfollowed(life.type, span)), span),
      );
      this.lives.set(variable, read(life));
    }
    return this.lives.get(variable);
  }

  /** A variable as this routine sees it. */
  reach(entity: VariableEntity): VariableEntity {
    const { variable } = entity;
    return variable.storage === 'static' || this.locals.has(variable) ? entity : (this.capture?.(entity) ?? entity);
  }

  /** Completes a reason that a missing header may be behind. */
  get missingHeaderNote(): string | undefined {
    const { missingHeaders } = this.env;
    if (missingHeaders.length === 0) return undefined;
    const more = missingHeaders.length > 3 ? ` and ${missingHeaders.length - 3} more` : '';
    return `${missingHeaders.slice(0, 3).join(', ')}${more} ${missingHeaders.length > 1 ? 'were' : 'was'} not found`;
  }

  /** `culprit` is the type in the way. No header would settle one that is in view, or is a template's parameter. */
  withNote(reason: string, culprit?: CType): string {
    const isInView =
      culprit &&
      (isTemplateParameter(culprit) ||
        (culprit.kind === 'record'
          ? culprit.record.complete && culprit.record.bases.length === 0
          : culprit.kind !== 'unknown'));
    const note = isInView ? undefined : this.missingHeaderNote;
    return note ? `${reason} (${note}; set the include paths)` : reason;
  }
}

/** Reads something only for its type or constant value, so that nothing of it runs. */
export function probe<T>(context: Context, lower: () => T): T {
  let result: T | undefined;
  context.probes++;
  context.collect(() => (result = lower()));
  context.probes--;
  return result!;
}
