import type { Dialect } from '../dialect';
import type { Shape } from '../syntax/shapes';
import { type Code, type Declaration, namesIn, partsOf, type Syntax, type Term, type TermOf } from '../syntax/tree';
import { type Usage, Usages } from './usage';

/** A name that a piece of code declares. */
export interface Binding {
  name: string;
  /** Tells it from others of its name. */
  serial: number;
  from: number;
  declaration?: Declaration;
  shape?: Shape;
  isParameter?: boolean;
  inBlock: boolean;
  /** How many places in this code set it, and the values of those that give one outright. */
  writes: number;
  values: Term[];
  /** How many of those places are like `+=`, which changes a NumPy array in place. */
  updates: number;
  /** Nested code uses it; `shared` if that code sets it, or may be followed from a call. */
  capture?: 'seen' | 'shared';
  setByNested?: boolean;
  /** It is used other than to measure it or to reach its elements. */
  isHandedOn?: boolean;
  storesElements?: boolean;
}

interface Scope {
  parent?: Scope;
  bindings: Map<string, Binding>;
}

export interface Nested {
  term: TermOf<'code'>;
  lookUp(name: string): Binding | undefined;
}

const OPENS_SCOPE = new Set(['block', 'while', 'each', 'switch', 'comprehension']);
const resolutions = new WeakMap<Code, Resolution>();

export function resolutionOf(code: Code, dialect: Dialect): Resolution {
  if (!resolutions.has(code)) resolutions.set(code, new Resolution(code, dialect));
  return resolutions.get(code)!;
}

const MAKES_ARRAY =
  /^(?:(?:zeros|ones|empty|full)(?:_like)?|(?:as)?array|arange|linspace|eye|reshape|ravel|view|copy)$/;

const looksLikeArray = (value: Term): boolean =>
  value.type === 'subscript'
    ? value.indices.some(({ type }) => type === 'slice')
    : value.type === 'call' && 'name' in value.callee && MAKES_ARRAY.test(value.callee.name);

/** Which declaration each name in a piece of code refers to. It depends on the code's text alone. */
export class Resolution {
  readonly bindings: Binding[] = [];
  readonly parameters: Binding[];
  readonly nested: Nested[] = [];
  /** The names from further out that it or its nested code uses, and whether any of them sets the name. */
  readonly free = new Map<string, boolean>();
  readonly ownFree = new Set<string>();
  readonly members = new Set<string>();
  /** The members that it subscripts, or sets to an array. */
  readonly arrayMembers = new Set<string>();
  private readonly root: Scope = { bindings: new Map() };
  /** The members that it sets to an array with rows, as in `self.u = zeros((n, n))`. */
  private readonly tables = new Set<string>();
  private readonly serials = new Map<string, number>();
  private readonly resolved = new Map<Term, Binding>();
  private readonly uses: { term: TermOf<'name'>; scope: Scope }[] = [];
  private readonly written = new Map<Term, Term | undefined>();
  private readonly contained = new Set<Term>();
  private readonly updated = new Set<Term>();
  private readonly storedInto = new Set<Term>();
  private ownUsage?: Usage[];

  constructor(
    private readonly code: Code,
    private readonly dialect: Dialect,
  ) {
    this.parameters = code.parameters.map(({ name, shape }) =>
      Object.assign(this.declare(name, this.root, 0), { shape, isParameter: true }),
    );
    for (const node of [...code.body, ...(code.detached ?? [])]) this.visit(node, this.root);
    for (const { term, scope } of this.uses) this.resolve(term, scope);
    for (const nested of this.nested) this.capture(nested);
  }

  bindingOf(term: Term): Binding | undefined {
    return this.resolved.get(term);
  }

  usages(parametersOf: (callee: Term) => Usage[] | undefined): Usages {
    const usages = new Usages((term) => this.resolved.get(term) ?? term.name, this.dialect.overloadsOperators ?? false);
    if (!this.dialect.machineArithmetic) usages.gather(this.code.body, parametersOf);
    return usages;
  }

  /** What the code itself does with each parameter. */
  get parameterUsage(): Usage[] {
    if (this.ownUsage) return this.ownUsage;
    const usages = this.usages(() => undefined);
    return (this.ownUsage = this.parameters.map((parameter) => usages.ofRoot(parameter)));
  }

  private declare(name: string, scope: Scope, from: number): Binding {
    let binding = scope.bindings.get(name);
    if (!binding) {
      const serial = this.serials.get(name) ?? 0;
      this.serials.set(name, serial + 1);
      // Cached functions outlive the text around them, which a slice would keep alive.
      binding = {
        name: this.code.role === 'function' ? name : structuredClone(name),
        serial,
        from,
        inBlock: scope !== this.root,
        writes: 0,
        updates: 0,
        values: [],
      };
      scope.bindings.set(name, binding);
      this.bindings.push(binding);
    }
    return binding;
  }

  private visit(node: Syntax, outer: Scope): void {
    const scope = OPENS_SCOPE.has(node.type) ? { parent: outer, bindings: new Map() } : outer;
    switch (node.type) {
      case 'name':
        return void this.uses.push({ term: node, scope });
      case 'code':
        return void this.nested.push({ term: node, lookUp: (name) => this.lookUp(name, scope, node.start) });
      case 'declare':
        for (const { name } of namesIn(node.target)) {
          if (this.code.outerNames?.includes(name)) continue;
          const binding = this.declare(name, node.hoisted ? this.root : scope, node.start);
          binding.declaration ??= node;
          if (node.target.type === 'name') binding.shape ??= node.shape;
          this.contained.add(node.target);
        }
        if (node.value || node.library) this.noteWrite(node.target, node.value, undefined);
        break;
      case 'assign':
        this.noteWrite(node.target, node.operator ? undefined : node.value, this.root);
        if (node.operator) this.updated.add(node.target);
        break;
      case 'each':
      case 'generator':
        this.noteWrite(node.target, undefined, node.type === 'each' ? this.root : scope);
        this.contained.add(node.source);
        break;
      default:
        this.noteContainedUse(node);
    }
    for (const part of partsOf(node)) this.visit(part, scope);
  }

  private noteContainedUse(node: Syntax): void {
    if (node.type === 'member') this.members.add(node.name);
    if (node.type === 'subscript' && node.object.type === 'member') this.arrayMembers.add(node.object.name);
    if (node.type === 'subscript' && node.indices[0]?.type !== 'slice') this.contained.add(node.object);
    if (node.type === 'member' && node.name === 'length') this.contained.add(node.object);
    if (node.type === 'return' && node.value)
      for (const result of node.value.type === 'list' ? node.value.items : [node.value]) this.contained.add(result);
    if (node.type === 'call' && node.callee.type === 'name' && ['len', 'print'].includes(node.callee.name))
      node.arguments.forEach((argument) => this.contained.add(argument));
  }

  private noteWrite(target: Term, value: Term | undefined, implicitScope: Scope | undefined): void {
    if (target.type === 'pattern')
      target.parts.forEach((part) => this.noteWrite(part.target, undefined, implicitScope));
    if (target.type === 'member' && value) this.noteMemberWrite(target.name, value);
    if (target.type === 'subscript') this.storedInto.add(target.object);
    if (target.type !== 'name') return;
    this.written.set(target, value);
    this.contained.add(target);
    if (implicitScope && this.dialect.scoping === 'assignment' && !this.code.outerNames?.includes(target.name))
      this.declare(target.name, implicitScope, 0);
  }

  private noteMemberWrite(name: string, value: Term): void {
    const isRow =
      value.type === 'subscript' &&
      value.indices.length === 1 &&
      'name' in value.object &&
      this.tables.has(value.object.name);
    if (looksLikeArray(value) || isRow) this.arrayMembers.add(name);
    if (looksLikeArray(value) && value.type === 'call' && value.arguments[0]?.type === 'list') this.tables.add(name);
  }

  private lookUp(name: string, from: Scope, offset: number): Binding | undefined {
    const isOrdered = this.dialect.scoping === 'members' && this.code.role === 'function';
    for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
      const binding = scope.bindings.get(name);
      if (binding && !(isOrdered && binding.from > offset)) return binding;
    }
    return undefined;
  }

  private resolve(term: TermOf<'name'>, scope: Scope): void {
    const binding = this.lookUp(term.name, scope, term.start);
    const isWrite = this.written.has(term);
    if (!binding) {
      this.ownFree.add(term.name);
      return void this.free.set(term.name, isWrite || this.free.get(term.name) === true);
    }
    this.resolved.set(term, binding);
    if (isWrite) binding.writes++;
    const value = this.written.get(term);
    if (value) binding.values.push(value);
    if (this.updated.has(term)) binding.updates++;
    if (!this.contained.has(term)) binding.isHandedOn = true;
    if (this.storedInto.has(term)) binding.storesElements = true;
  }

  private capture(nested: Nested): void {
    if (this.code.role === 'class' && this.dialect.scoping === 'assignment') nested.lookUp = () => undefined;
    const isNamed = nested.term.code.name !== '';
    for (const [name, isSet] of resolutionOf(nested.term.code, this.dialect).free) {
      const binding = nested.lookUp(name);
      if (!binding) {
        this.free.set(name, isSet || this.free.get(name) === true);
        continue;
      }
      if (isSet) binding.setByNested = true;
      const isOwnCopy = binding.inBlock || binding.declaration?.constant || this.dialect.scoping === 'members';
      binding.capture = isOwnCopy && !isSet && !isNamed ? (binding.capture ?? 'seen') : 'shared';
    }
  }
}
