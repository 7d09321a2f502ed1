import {
  ANYTHING,
  isVague,
  listOf,
  matrixOf,
  mayBeArray,
  NUMBER_OR_ARRAY,
  OBJECT,
  type Shape,
  WHOLE,
} from '../syntax/shapes';
import { forEachNode, type Syntax, type Term } from '../syntax/tree';

/** What a function does with a value. Where nothing declares its shape, this is the evidence. */
export interface Usage {
  /** It is a term of an index, so it is a whole number. */
  whole?: boolean;
  /** It is subscripted, measured or summed; this is what is done with its elements. */
  element?: Usage;
  /** It is used as only a NumPy array can be, with at least this many dimensions. */
  rank?: number;
  /** It is compared by size or calculated with. */
  numeric?: boolean;
  /** What is done with it as a whole, which for an array touches every element. `unseen`: it is changed or handed on. */
  bulk?: 'read' | 'unseen';
  /** It is the target of `+=` or its kin, which would change an array in place. */
  isUpdated?: boolean;
  /** It is used as no array can be: compared in a test, or given to `float` or to `max` with others. */
  isScalar?: boolean;
  /** It is a term of something that is summed up, as in `(2 * u).sum()`, where no other term is surely an array. */
  isSummed?: boolean;
  /** It is assigned to another name, or from one. */
  isCopied?: boolean;
  storesFields?: boolean;
  storesKeys?: boolean;
  members?: Map<string, Usage>;
}

const MAX_DEPTH = 4;
const MATRIX_MEMBERS = new Set(['shape', 'ndim', 'dtype', 'astype']);
const INDEX_OPERATORS = new Set(['+', '-', '*', '%', '//']);
const TAKES_SEQUENCE = new Set(['len', 'sum', 'dot', 'sorted']);
const SUMMARIES = /^(?:sum|prod|mean|std|var|median|norm|dot|amin|amax|argmin|argmax|cumsum)$/;
const READS_ARGUMENTS = new Set(['abs', 'min', 'max', 'any', 'all', 'print', 'sqrt', 'exp', 'log', 'sin', 'cos']);

/** Gathers the usage of each name, and of the members and elements that are reached from it. */
export class Usages {
  private readonly roots = new Map<object | string, Usage>();
  private readonly copies: [Usage, Usage][] = [];
  private readonly counters = new Set<string>();

  constructor(
    private readonly identify: (name: Term & { type: 'name' }) => object | string,
    private readonly knowsMatrices: boolean,
  ) {}

  ofRoot(root: object | string): Usage {
    if (!this.roots.has(root)) this.roots.set(root, {});
    return this.roots.get(root)!;
  }

  of(term: Term): Usage | undefined {
    if (term.type === 'name') return this.ofRoot(this.identify(term));
    if (term.type !== 'member' && term.type !== 'subscript') return undefined;
    let usage = this.of(term.object);
    if (!usage) return undefined;
    const key = term.type === 'member' ? term.name : keyOf(term.indices);
    if (key !== undefined) {
      usage.members ??= new Map();
      if (!usage.members.has(key)) usage.members.set(key, {});
      return usage.members.get(key);
    }
    for (const index of term.type === 'subscript' ? term.indices : []) {
      usage.element ??= {};
      if (index.type !== 'slice') usage = usage.element;
    }
    return usage;
  }

  /** `parametersOf` gives what a function in view does with its parameters. */
  gather(body: readonly Syntax[], parametersOf: (callee: Term) => Usage[] | undefined): void {
    forEachNode(body, (node) => {
      const target = (node.type === 'assign' && node.operator && node.value.type === 'integer') || node.type === 'each';
      if (target && node.target.type === 'name' && (node.type === 'assign' || isCallOf(node.source, /range$/)))
        this.counters.add(node.target.name);
    });
    forEachNode(body, (node) => this.note(node, parametersOf));
    // In JavaScript `a[k + 1]` with a fraction is no error.
    if (this.knowsMatrices) this.traceWhole(body);
    if (this.knowsMatrices) forEachNode(body, (node) => this.noteSummed(node));
    for (let round = 0; round < 2; round++) for (const [to, from] of this.copies) merge(to, from, 0);
  }

  private noteSummed(node: Syntax): void {
    if (node.type !== 'call' || !SUMMARIES.test(nameOf(node.callee))) return;
    const receiver =
      node.callee.type === 'member' && node.callee.object.type !== 'name' ? node.callee.object : undefined;
    const usages = [receiver, node.arguments[0]].flatMap(leavesOf).map((leaf) => this.of(leaf));
    if (usages.some((usage) => usage?.element || usage?.rank)) return;
    for (const usage of usages) if (usage) usage.isSummed = true;
  }

  /** A whole number that is set in just one place is made of whole numbers. */
  private traceWhole(body: readonly Syntax[]): void {
    const values = new Map<Usage, Term | undefined>();
    forEachNode(body, (node) => {
      if (!('target' in node) || node.target.type !== 'name') return;
      const usage = this.of(node.target)!;
      const isPlain = (node.type === 'assign' && !node.operator) || node.type === 'declare';
      values.set(usage, isPlain && !values.has(usage) ? node.value : undefined);
    });
    for (const [usage, value] of [...values].reverse()) if (usage.whole && value) this.noteWhole(value);
  }

  private note(node: Syntax, parametersOf: (callee: Term) => Usage[] | undefined): void {
    if (this.knowsMatrices) for (const term of scalarsIn(node)) Object.assign(this.of(term) ?? {}, { isScalar: true });
    switch (node.type) {
      case 'subscript':
        this.of(node);
        if (node.indices.length > 1) this.noteRank(node.object, node.indices.length);
        return node.indices.filter((index) => this.isArithmetic(index)).forEach((index) => this.noteWhole(index));
      case 'binary':
        if (!['@', 'is', 'in'].includes(node.operator)) this.noteBulk([node.left, node.right], 'read');
        if (/^[-*/%<>]=?$/.test(node.operator))
          for (const side of [node.left, node.right]) Object.assign(this.of(side) ?? {}, { numeric: true });
        return;
      case 'unary':
        return this.noteBulk([node.operand], 'read');
      case 'return':
        return this.noteBulk(node.value ? [node.value] : [], 'unseen');
      case 'conditional':
        return this.noteBulk([node.then, node.otherwise], 'unseen');
      case 'derived':
        return this.noteBulk(node.parts, 'read');
      case 'member':
        if (MATRIX_MEMBERS.has(node.name)) this.noteRank(node.object, 1);
        return;
      case 'assign':
      case 'declare': {
        const owner = node.target.type === 'member' && node.target.name !== 'length' && this.of(node.target.object);
        if (owner) owner.storesFields = true;
        const keyed = node.target.type === 'subscript' && keyOf(node.target.indices) && this.of(node.target.object);
        if (keyed) keyed.storesKeys = true;
        if (node.type === 'assign' && node.operator) {
          this.noteBulk([node.value], 'read');
          Object.assign(this.of(node.target) ?? {}, { isUpdated: true });
          return this.noteBulk([node.target], 'unseen');
        }
        if (node.target.type === 'subscript' && node.value) this.noteBulk([node.value], 'read');
        const source = node.value?.type === 'assign' ? node.value.target : node.value;
        if (node.target.type === 'name' && source?.type === 'name')
          this.of(node.target)!.isCopied = this.of(source)!.isCopied = true;
        return source && this.noteCopy(this.of(source), this.of(node.target));
      }
      case 'each':
      case 'generator':
        return this.noteIteration(node.target, node.source);
      case 'call':
        if (isCallOf(node, /^p?range$/)) node.arguments.forEach((bound) => this.noteWhole(bound));
        if (!TAKES_SEQUENCE.has(nameOf(node.callee)))
          this.noteBulk(
            node.arguments,
            node.callee.type === 'name' && !READS_ARGUMENTS.has(node.callee.name) ? 'unseen' : 'read',
          );
        for (const [at, argument] of node.arguments.entries()) {
          const usage = this.of(argument);
          if (usage && this.knowsMatrices && TAKES_SEQUENCE.has(nameOf(node.callee))) usage.element ??= {};
          const inCallee = parametersOf(node.callee)?.[at];
          if (usage && inCallee) this.copies.push([usage, inCallee]);
        }
    }
  }

  private noteBulk(terms: Term[], bulk: Usage['bulk']): void {
    for (const term of this.knowsMatrices ? terms : []) {
      const usage = this.of(term.type === 'keyword' ? term.value : term);
      if (usage && usage.bulk !== 'unseen') usage.bulk = bulk;
    }
  }

  private noteIteration(target: Term, source: Term): void {
    if (source.type === 'call' && target.type === 'pattern') {
      const targets = target.parts.slice(nameOf(source.callee) === 'enumerate' ? 1 : 0);
      if (!isCallOf(source, /^(zip|enumerate)$/)) return;
      return targets.forEach(
        (part, at) => source.arguments[at] && this.noteIteration(part.target, source.arguments[at]),
      );
    }
    const usage = this.of(source);
    if (usage) this.noteCopy((usage.element ??= {}), this.of(target));
  }

  private noteCopy(first: Usage | undefined, second: Usage | undefined): void {
    if (first && second) this.copies.push([first, second], [second, first]);
  }

  private noteRank(term: Term, rank: number): void {
    const usage = this.knowsMatrices ? this.of(term) : undefined;
    if (usage) usage.rank = Math.max(usage.rank ?? 0, rank);
  }

  /** `a + b` alone may join two strings into a key. */
  private isArithmetic(term: Term): boolean {
    if (term.type === 'name') return this.counters.has(term.name);
    if (term.type !== 'binary') return term.type === 'integer' || term.type === 'unary';
    if (term.left.type === 'constant' || term.right.type === 'constant') return false;
    return term.operator !== '+' || this.isArithmetic(term.left) || this.isArithmetic(term.right);
  }

  private noteWhole(term: Term): void {
    if (term.type === 'binary' && INDEX_OPERATORS.has(term.operator))
      [term.left, term.right].forEach((operand) => this.noteWhole(operand));
    else if (term.type === 'call' && term.arguments.length > 1 && isCallOf(term, /^(?:min|max)$/))
      term.arguments.forEach((argument) => this.noteWhole(argument));
    else if (term.type === 'unary' && term.operator === '-') this.noteWhole(term.operand);
    else if (term.type === 'name' || term.type === 'member') Object.assign(this.of(term) ?? {}, { whole: true });
  }
}

/** The text of a subscript that is a plain string, which names a member. */
export const keyOf = ([index, ...others]: Term[]): string | undefined =>
  index?.type === 'constant' && others.length === 0 ? index.key : undefined;

const nameOf = (term: Term): string => (term.type === 'name' || term.type === 'member' ? term.name : '');
const isCallOf = (term: Term, name: RegExp): boolean => term.type === 'call' && name.test(nameOf(term.callee));

function leavesOf(term: Term | undefined): Term[] {
  if (term?.type === 'binary') return [term.left, term.right].flatMap(leavesOf);
  if (term?.type === 'call') return READS_ARGUMENTS.has(nameOf(term.callee)) ? term.arguments.flatMap(leavesOf) : [];
  return term?.type === 'unary' ? leavesOf(term.operand) : term?.type === 'name' ? [term] : [];
}

/** Lists can be compared too, so a comparison shows that a side is no NumPy array, which is what matters for views. */
function scalarsIn(node: Syntax): Term[] {
  const compared = (test: Term): Term[] => {
    if (test.type !== 'binary') return [];
    const sides = [test.left, test.right];
    return /^(?:&&|\|\|)$/.test(test.operator) ? sides.flatMap(compared) : /^[<>]=?$/.test(test.operator) ? sides : [];
  };
  if ('test' in node && node.test) return compared(node.test);
  if (node.type !== 'call' || node.callee.type !== 'name') return [];
  return (node.arguments.length > 1 ? /^(?:min|max)$/ : /^(?:float|int)$/).test(node.callee.name) ? node.arguments : [];
}

function merge(to: Usage, from: Usage, depth: number): void {
  if (to === from || depth >= MAX_DEPTH) return;
  if (from.rank) to.rank = Math.max(to.rank ?? 0, from.rank);
  if (from.bulk && to.bulk !== 'unseen') to.bulk = from.bulk;
  if (from.storesFields) to.storesFields = true;
  if (from.isSummed) to.isSummed = true;
  if (from.storesKeys) to.storesKeys = true;
  if (from.element) merge((to.element ??= {}), from.element, depth + 1);
}

export const depthOf = (usage: Usage | undefined): number => (usage?.element ? 1 + depthOf(usage.element) : 0);

/** Fills in what the shape leaves open. */
export function refine(shape: Shape, usage: Usage | undefined): Shape {
  if (!usage) return shape;
  if (shape.kind === 'matrix')
    return shape.exact ? shape : { ...shape, rank: Math.max(shape.rank, usage.rank ?? 0, depthOf(usage)) };
  // `0.5 * u` counts as a real number until it is used as an array.
  const wasMistaken = shape.kind === 'real' && !!(usage.element || usage.rank);
  const isOpen = isVague(shape) || wasMistaken || (shape.kind === 'list' && shape.form === 'presumed');
  if (isOpen && usage.rank) return matrixOf(ANYTHING, Math.max(usage.rank, depthOf(usage)));
  if (shape.kind === 'list') return listOf(refine(shape.element, usage.element), shape.form);
  if (!isOpen) return shape;
  if (usage.isScalar && !usage.element && !usage.whole && mayBeArray(shape)) return ANYTHING;
  if (usage.element) return listOf(refine(ANYTHING, usage.element), 'presumed');
  if (usage.whole || usage.storesFields) return usage.whole ? WHOLE : OBJECT;
  return usage.isSummed && !usage.isScalar && shape.kind === 'unknown' ? NUMBER_OR_ARRAY : shape;
}
