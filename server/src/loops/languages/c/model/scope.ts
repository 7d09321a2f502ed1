import { DESTRUCTORS, type Routine, type Variable } from '../../../ir';
import type { Node } from '../syntax/tree';
import type { Unit } from '../syntax/units';
import type { Context, Lowered } from './context';
import type { CType, TypeOf } from './types';

export type Entity =
  | VariableEntity
  | Field
  | { kind: 'constant'; value: bigint; type: CType }
  | { kind: 'type'; type: CType }
  | { kind: 'functions'; overloads: FunctionEntity[] }
  | { kind: 'namespace'; scope: Scope }
  | TypeTemplate;

export interface VariableEntity {
  kind: 'variable';
  variable: Variable;
  type: CType;
  /** It may be another name for any other variable. */
  isLinkerAlias?: boolean;
}

export interface Field {
  kind: 'field';
  name: string;
  type: CType;
  /** From the record inwards, through anonymous structs and unions. */
  path: { name: string; union: boolean }[];
  owner: RecordType;
  initialiser?: Node;
  mutable?: boolean;
  /** Of a union without a name outside any class: its variable. */
  union?: VariableEntity;
}

export interface RecordType {
  id: string;
  name: string;
  scope: Scope;
  fields: Field[];
  bases: CType[];
  isUnion: boolean;
  /** Whether all its members are known. */
  complete: boolean;
  instanceOf?: { template: TypeTemplate; arguments: Entity[]; isPrimary: boolean };
}

/** A declaration, with what it takes to read it later. */
export interface Source {
  node: Node;
  unit: Unit;
  scope: Scope;
}

export interface Definition extends Source {
  entity: FunctionEntity;
  /** Whether its loops are reported: it is in the file, and is no instance of a template. */
  listed: boolean;
  lowered?: Lowered | 'in progress';
  /** Those that `withTypedPointers` has made of it, by id. */
  copies?: Map<string, FunctionEntity>;
  /** It is such a copy. */
  isRetyped?: boolean;
  /** Its node is the initialiser of this pointer, which is declared outside functions. */
  initialises?: VariableEntity;
}

export interface FunctionEntity {
  /** The same in every file that can name the function: see `linkage.ts`. */
  id: string;
  /** Equal for the declarations of one function in one scope. */
  signature: string;
  name: string;
  type: TypeOf<'function'>;
  /** Where default arguments are looked up. */
  scope: Scope;
  /** The class of `this`. */
  record?: RecordType;
  virtual: boolean;
  /** No other file can call it. */
  internal: boolean;
  /** `= default` or `= delete`. */
  defaulted: boolean;
  /** It is deleted, or is a constructor that is private. */
  barred?: boolean;
  definition?: Definition;
  template?: {
    parameters: TemplateParameter[];
    source: Source;
    instances: Map<string, FunctionEntity | undefined>;
    specialised?: boolean;
  };
}

export interface TemplateParameter {
  name: string;
  /** What the name means when the template is read as it is written. */
  generic: Entity;
  fallback?: Node;
  pack: boolean;
}

/** A class or alias template. */
export interface TypeTemplate extends Source {
  kind: 'template';
  name: string;
  parameters: TemplateParameter[];
  instances: Map<string, CType>;
  /** Members that are defined outside the class, each a `template_declaration`. */
  laterMembers: Source[];
  specialisations: Specialisation[];
  /** A member is specialised by itself, which is not followed. */
  hasSpecialMember: boolean;
}

/** `template <class T> struct V<T *> { … }`. */
export interface Specialisation extends Source {
  parameters: TemplateParameter[];
  /** The `template_argument_list` after its name. */
  pattern: Node | undefined;
}

export class Scope {
  names = new Map<string, Entity>();
  /** Base classes, and namespaces named by `using namespace`. */
  inherited: Scope[] = [];
  record?: RecordType;
  /** Whether it is the file, a namespace or a section of one. */
  isNamespace = false;
  /** Whether it binds a template's parameter to a type or a value that is not known. */
  bindsUnknown = false;
  /** Whether it leaves one as it is written, or binds it to another template's. No code that runs does that. */
  bindsParameter = false;
  /** Inside `extern "C" { … }`. */
  hasCLinkage = false;

  /** `prefix` makes the ids of what it declares unique. A `transparent` scope holds only a template's parameters. */
  constructor(
    readonly parent: Scope | undefined,
    readonly prefix: string = parent?.prefix ?? '',
    readonly transparent = false,
  ) {}

  /** The same names under other ids, as in an unnamed or inline namespace. */
  section(prefix: string, hasCLinkage: boolean): Scope {
    const { names, inherited } = this;
    return Object.assign(new Scope(this.parent, prefix), { names, inherited, isNamespace: true, hasCLinkage });
  }

  /** The scopes of the template parameters around this one, outermost first. */
  get bindings(): Scope[] {
    return [...(this.parent?.bindings ?? []), ...(this.transparent ? [this] : [])];
  }

  /** Whether it lies in a template as that is written. */
  get isPattern(): boolean {
    return this.bindings.some(({ bindsParameter }) => bindsParameter);
  }

  /** The innermost namespace that holds this scope. */
  get namespace(): Scope {
    return this.isNamespace || !this.parent ? this : this.parent.namespace;
  }

  /** The scope that takes the declarations made in this one. */
  get home(): Scope {
    return this.transparent ? this.parent!.home : this;
  }

  lookup(name: string): Entity | undefined {
    return this.member(name) ?? this.parent?.lookup(name);
  }

  member(name: string, visited?: Set<Scope>): Entity | undefined {
    const own = this.names.get(name);
    if (own || this.inherited.length === 0 || visited?.has(this)) return own;
    const seen = (visited ?? new Set<Scope>()).add(this);
    for (const scope of this.inherited) {
      const found = scope.member(name, seen);
      if (found) return found;
    }
    return undefined;
  }
}

export const CONSTRUCTOR = '(constructor)';
export const DESTRUCTOR = '(destructor)';
/** The standard algorithms and containers hand a function object fewer. */
export const MANY_ARGUMENTS = 3;
/** The name under which the uses of each `operator()` that needs so many are noted. */
export const LONG_CALL = 'operator(...)';

export function trackedName({ name, type: { parameters } }: FunctionEntity): string {
  const needed = parameters.filter(
    ({ fallback, isPack, type }) => !fallback && !isPack && !(type.kind === 'unknown' && !type.parameter),
  );
  return name === 'operator()' && needed.length >= MANY_ARGUMENTS ? LONG_CALL : name;
}

export const CONVERSION = '(conversion)';

/** Functions that override one another have the same slot. */
export const slotOf = ({ name, type }: FunctionEntity): string =>
  name.startsWith('~') ? DESTRUCTORS : `${name}/${type.parameters.length}`;

export const overloadsOf = (entity: Entity | undefined): FunctionEntity[] =>
  entity?.kind === 'functions' ? entity.overloads : [];

/** A lambda is a routine that takes each variable that it captures as a further parameter, by reference. */
export interface Closure {
  routine: Routine;
  parameters: CType[];
  result: CType;
  /** The variables of the function that made it; for a capture by value, the copy. */
  captured: VariableEntity[];
  /** The routine that made it. */
  maker: Context;
  /** Declared where it is made, which is where its captures are named. */
  birthmark?: Variable;
  /** It changes its own copies, so a copy of it is another object. */
  isMutable?: boolean;
  /** It is mutable and has been copied. The copies are not told apart, so their calls are not followed. */
  isCopied?: boolean;
  /** Says that code out of view may call it. */
  escape(): void;
}

export interface Resolved {
  /** Absent if nothing in view declares the name. */
  entity?: Entity;
  name: string;
  qualifier?: Resolved;
  /** Its `template_argument_list`. */
  arguments?: Node;
  /** Undeclared, and reached through `std`. */
  standard: boolean;
}
