// Subscripts that are themselves read from arrays, as in `a[order[i]]`.
import type { Binding, Resolution } from './scopes';
import { forEachNode, namesIn, partsOf, type Syntax, type Term } from '../syntax/tree';

/** Calls whose results the analysis calculates with. */
const ARITHMETIC = /^(?:len|size|min|max|abs|int|floor|ceil|trunc|floorDiv|floorMod)$/;

const calleeName = ({ callee }: Term & { type: 'call' }): string => ('name' in callee ? callee.name : '');

export class Indices {
  /** The variables that a loop sets to the items of a collection. */
  private readonly items = new Set<Binding>();
  /** The elements and calls whose values go into a subscript. */
  private readonly lookups = new Set<Syntax>();
  /** The variables, and the names of the arrays, whose values the code sets or tests for their sign. */
  private readonly examined = new Set<Binding | string>();
  private readonly traced = new Set<Binding>();

  constructor(
    body: readonly Syntax[],
    private readonly resolution: Resolution,
  ) {
    forEachNode(body, (node) => this.note(node));
  }

  /** Whether it goes into a subscript and is found by a key, or at a position that depends on data: `a[p[q[i]]]`. */
  isChained(term: Term): boolean {
    if (!this.lookups.has(term)) return false;
    if (term.type === 'subscript') return term.indices.some((index) => this.isData(index, new Set()));
    if (term.type !== 'call' || term.callee.type !== 'member') return false;
    return term.callee.name === 'at' || term.callee.name === 'get';
  }

  /** Whether it is an element of an array, or a field of one, of whose sign nothing in view speaks. */
  isPlainLookup(term: Term, depth = 0): boolean {
    if (term.type === 'call' && calleeName(term) === 'int' && term.arguments.length === 1)
      return this.isPlainLookup(term.arguments[0], depth);
    if (term.type === 'member') return this.isPlainLookup(term.object, depth);
    const subject = this.subjectOf(term);
    if (!subject || this.examined.has(subject) || depth > 2) return false;
    if (typeof subject === 'string') return true;
    if (subject.isParameter || subject.setByNested || subject.updates > 0) return false;
    const isItem = this.items.has(subject);
    return (
      (isItem || (subject.writes > 0 && subject.values.length === subject.writes)) &&
      subject.values.every((value) => this.isPlainLookup(value, depth + 1))
    );
  }

  private note(node: Syntax): void {
    if (node.type === 'subscript') node.indices.forEach((index) => this.trace(index));
    const sides = node.type === 'binary' && /^[<>]=?$/.test(node.operator) ? [node.left, node.right] : [];
    if (sides.some((side) => side.type === 'unary' || (side.type === 'integer' && side.value <= 1n)))
      sides.forEach(this.examine);
    if (node.type === 'assign' && node.target.type !== 'name') this.examine(node.target);
    if (node.type !== 'each' && node.type !== 'generator') return;
    const items = itemsOf(node.target, node.source);
    for (const name of namesIn(node.target)) {
      const binding = this.resolution.bindingOf(name);
      if (binding) (items.includes(name) ? this.items : this.examined).add(binding);
    }
  }

  private readonly examine = (term: Term): void => {
    const subject = this.subjectOf(term);
    if (subject) this.examined.add(subject);
  };

  private subjectOf(term: Term): Binding | string | undefined {
    if (term.type === 'member') return this.subjectOf(term.object);
    if (term.type !== 'subscript') return this.resolution.bindingOf(term);
    let array: Term = term;
    while (array.type === 'subscript') array = array.object;
    return array.type === 'name' || array.type === 'member' ? array.name : undefined;
  }

  private trace(index: Syntax): void {
    const pending = [index];
    for (let node = pending.pop(); node; node = pending.pop()) {
      const binding = node.type === 'name' ? this.resolution.bindingOf(node) : undefined;
      if (node.type === 'subscript') this.lookups.add(node);
      else if (binding && !this.traced.has(binding)) {
        this.traced.add(binding);
        for (const value of binding.values) pending.push(value);
      } else if (node.type === 'call' && ARITHMETIC.test(calleeName(node))) pending.push(...node.arguments);
      else if (node.type === 'call') this.lookups.add(node);
      else if (['binary', 'unary', 'cast', 'conditional'].includes(node.type)) pending.push(...partsOf(node));
    }
  }

  private isData(node: Syntax, seen: Set<Binding>): boolean {
    if (node.type === 'subscript') return true;
    if (node.type === 'member') return false;
    if (node.type === 'call')
      return !ARITHMETIC.test(calleeName(node)) || node.arguments.some((argument) => this.isData(argument, seen));
    const binding = node.type === 'name' ? this.resolution.bindingOf(node) : undefined;
    if (!binding) return partsOf(node).some((part) => this.isData(part, seen));
    if (seen.has(binding) || seen.size > 50) return false;
    seen.add(binding);
    return this.items.has(binding) || binding.values.some((value) => this.isData(value, seen));
  }
}

/** The names in a loop's target that take elements, and not a count. */
function itemsOf(target: Term, source: Term): Term[] {
  if (source.type === 'subscript') return itemsOf(target, source.object);
  if (source.type !== 'call') return namesIn(target);
  const name = calleeName(source);
  const parts = target.type === 'pattern' ? target.parts.map((part) => part.target) : [];
  const sources = source.arguments;
  if (name === 'zip') return parts.flatMap((part, at) => (sources[at] ? itemsOf(part, sources[at]) : []));
  if (name === 'enumerate') return parts[1] && sources[0] ? itemsOf(parts[1], sources[0]) : [];
  if (/^(?:reversed|tqdm|list)$/.test(name) && sources[0]) return itemsOf(target, sources[0]);
  return name.endsWith('range') ? [] : namesIn(target);
}
