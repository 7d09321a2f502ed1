import {
  evaluate,
  type Expression,
  type Place,
  type Problem,
  type Span,
  type Statement,
  type Type,
  unfollowed,
  type Variable,
} from '../../../ir';
import { Unreadable, Unsupported } from '../limits';
import { type Entity, isProcedure, type TypeSpec } from '../names/entities';
import type { Scope } from '../names/scope';
import type { Workspace } from '../names/workspace';
import type { SourceStatement } from '../source/statement';
import type { Name } from '../syntax/cursor';
import type { Unit } from '../syntax/units';
import { WHOLE } from './build';
import type { Bounds, Data } from './data';
import { LocalShapes } from './local-shapes';
import { storageOf } from './variables';

/** An expression with what Fortran knows of it. The value of an array expression is that of any one element. */
export interface Value {
  expression: Expression;
  type: TypeSpec;
  rank: number;
  /** If it is a variable, or a part of one. */
  data?: Data;
}

/** What a procedure and its internal procedures were lowered from, and what came of it besides their routines. */
export interface Notes {
  problems: Problem[];
  /** The names that might be procedures of the file, and the procedures that are called. */
  names: Set<string>;
  callees: Set<Unit>;
  /** The procedures and variables that it may use in a way that its routines do not show. */
  unfollowed: Set<string>;
  /** The procedures whose variables an internal procedure uses. */
  hosts: Set<Unit>;
}

/** The state of lowering one routine. */
export class Context {
  scope: Scope;
  /** Where statements go, and those that an expression needs run before it. */
  out: Statement[] = [];
  /** What runs on entry: it keeps the bounds of arrays as they are then. */
  readonly prologue: Statement[] = [];
  readonly bounds = new Map<Entity, Bounds[]>();
  readonly shapes = new LocalShapes();
  /** Associate names, and the dummies of the statement functions being expanded. */
  readonly aliases = new Map<Entity, Value>();
  /** The indices of the loops that are open. */
  readonly indices: Variable[] = [];
  /** Where all spans point, while lowering text that stands elsewhere. */
  pinned?: Span;
  expansions = 0;
  /** The arrays whose shapes may have changed, in order; `undefined` stands for any. */
  readonly reshaped: (Entity | undefined)[] = [];
  /** The arrays whose present shape may come from a loop that has ended. */
  readonly reshapedInLoops = new Set<Entity>();
  /** The ids of the variables that hold those in `reshaped`, in order. */
  readonly resized: string[] = [];
  regions = 0;
  /** How many loops and OpenMP regions are open. */
  repetitions = 0;
  readonly inquiries: { node: Expression & { kind: 'pure' }; entity: Entity; holder: Place }[] = [];
  readonly used = new Set<Entity>();
  /** Each `pointer => target` so far, of a whole array or scalar. */
  readonly associations: { pointer: Entity; target: Entity }[] = [];
  /** One of its pointers may lead into an allocation that is moved. */
  exposesPointers = false;
  private count = 0;

  constructor(
    readonly workspace: Workspace,
    readonly unitScope: Scope,
    private readonly origin: number,
    readonly notes: Notes,
  ) {
    this.scope = unitScope;
  }

  /** From an offset in the file to one in the routine. */
  span({ start, end }: Span): Span {
    return this.pinned ?? { start: start - this.origin, end: end - this.origin };
  }

  fresh(): number {
    return ++this.count;
  }

  lookup(name: string): Entity | undefined {
    this.notes.names.add(name);
    return this.scope.lookup(name);
  }

  /** What a name that is used as a variable means, declaring it if implicit typing does. */
  entityOf(name: Name, isIndex = false): Entity {
    const known = this.lookup(name.name);
    if (known) return known;
    const isImplicit = this.scope.implicitType(name.name) !== undefined;
    const [guessed] = this.scope.all(name.name);
    if (guessed && !(isIndex && isImplicit)) return guessed;
    if (!isImplicit) throw new Unsupported(`\`${name.spelling}\`, which is not declared`);
    return this.scope.unitScope.declare(name);
  }

  /** A new variable, which each execution of the current statement makes anew. */
  temporary(type: Type = WHOLE, name = 'a temporary'): Variable {
    const variable: Variable = {
      id: `#${this.fresh()}`,
      name,
      type,
      storage: 'local',
      addressable: false,
      synthetic: true,
    };
    this.out.push({ kind: 'declare', variable });
    return variable;
  }

  emit(expression: Expression, span: Span): void {
    this.out.push(evaluate(expression, span));
  }

  /** The statements that `lower` emits. */
  collect(lower: () => void, into: Statement[] = []): Statement[] {
    const outer = this.out;
    this.out = into;
    try {
      lower();
    } finally {
      this.out = outer;
    }
    return into;
  }

  within<T>(scope: Scope, pinned: Span | undefined, lower: () => T): T {
    const outer = { scope: this.scope, pinned: this.pinned };
    Object.assign(this, { scope, pinned });
    try {
      return lower();
    } finally {
      Object.assign(this, outer);
    }
  }

  report(message: string, span: Span, kind: Problem['kind'] = 'syntax'): void {
    this.notes.problems.push({ kind, message, span });
  }

  /** If `lower` fails, the statement becomes an opaque effect on all that it names, and the result is `undefined`. */
  attempt<T>(statement: SourceStatement, lower: () => T): T | undefined {
    this.expansions = 0;
    try {
      return lower();
    } catch (error) {
      if (error instanceof Unreadable) this.report(`This statement ${error.message}.`, statement.span, error.kind);
      else if (!(error instanceof Unsupported)) throw error;
      const reason = error instanceof Unreadable ? `a statement that ${error.message}` : error.message;
      const span = this.span(statement.span);
      this.reshaped.push(undefined);
      this.emit({ kind: 'opaque', reason, operands: [], variables: this.variablesIn(statement), span }, span);
      return undefined;
    }
  }

  /** An expression of the statement, or any value if it cannot be lowered. */
  expression(statement: SourceStatement, type: Type, lower: () => Expression): Expression {
    return this.attempt(statement, lower) ?? unfollowed(type, this.span(statement.span));
  }

  private variablesIn({ text, start, tail }: SourceStatement): Variable[] {
    const names = new Set(`${text.slice(start)} ${tail}`.match(/[a-z][\w$]*/g));
    return [...names].flatMap((name) => {
      const known = this.lookup(name);
      this.notes.unfollowed.add(known?.name ?? name);
      const entity = known && (this.aliases.get(known)?.data?.root ?? known);
      if (!entity || isProcedure(entity) || entity.attributes.has('parameter')) return [];
      const variable = storageOf(this, entity);
      return this.indices.includes(variable) ? [] : [variable];
    });
  }
}
