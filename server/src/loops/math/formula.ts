import type { Polynomial, Unknown } from './polynomial';

/** A statement about integers, with negation pushed down to the atoms. Build it with the functions below. */
export type Formula =
  | { readonly kind: 'non-negative' | 'zero' | 'non-zero'; readonly polynomial: Polynomial }
  | { readonly kind: 'and' | 'or'; readonly parts: readonly Formula[] };

export const TRUE: Formula = { kind: 'and', parts: [] };
export const FALSE: Formula = { kind: 'or', parts: [] };

export function atom(kind: 'non-negative' | 'zero' | 'non-zero', polynomial: Polynomial): Formula {
  if (!polynomial.isConstant) return { kind, polynomial };
  return atomHolds(kind, polynomial.constant) ? TRUE : FALSE;
}

export const atLeast = (left: Polynomial, right: Polynomial | bigint): Formula =>
  atom('non-negative', left.minus(right));
export const atMost = (left: Polynomial, right: Polynomial | bigint): Formula =>
  atom('non-negative', typeof right === 'bigint' ? left.times(-1n).plus(right) : right.minus(left));
export const less = (left: Polynomial, right: Polynomial | bigint): Formula => atMost(left.plus(1n), right);
export const equal = (left: Polynomial, right: Polynomial | bigint): Formula => atom('zero', left.minus(right));
export const and = (...parts: Formula[]): Formula => join('and', parts);
export const or = (...parts: Formula[]): Formula => join('or', parts);

/** Parts are gathered here, so that each formula takes only the room that it needs. */
const flat: Formula[] = [];

function join(kind: 'and' | 'or', parts: Formula[]): Formula {
  const absorbing = kind === 'and' ? FALSE : TRUE;
  let count = 0;
  for (let at = 0; at < parts.length; at++) {
    const part = parts[at];
    if (part === absorbing) return absorbing;
    if (part.kind !== kind) flat[count++] = part;
    else for (let inner = 0; inner < part.parts.length; inner++) flat[count++] = part.parts[inner];
  }
  return count === 0 ? (kind === 'and' ? TRUE : FALSE) : count === 1 ? flat[0] : { kind, parts: flat.slice(0, count) };
}

export function not(formula: Formula): Formula {
  switch (formula.kind) {
    case 'non-negative':
      return less(formula.polynomial, 0n);
    case 'zero':
      return atom('non-zero', formula.polynomial);
    case 'non-zero':
      return atom('zero', formula.polynomial);
    default:
      return join(formula.kind === 'and' ? 'or' : 'and', formula.parts.map(not));
  }
}

export function conjuncts(formula: Formula): readonly Formula[] {
  return formula.kind === 'and' ? formula.parts : [formula];
}

export function mapPolynomials(formula: Formula, change: (polynomial: Polynomial) => Polynomial): Formula {
  if ('parts' in formula) {
    let parts: Formula[] | undefined;
    for (let at = 0; at < formula.parts.length; at++) {
      const part = mapPolynomials(formula.parts[at], change);
      if (part !== formula.parts[at]) (parts ??= formula.parts.slice())[at] = part;
    }
    return parts ? join(formula.kind, parts) : formula;
  }
  const changed = change(formula.polynomial);
  return changed === formula.polynomial ? formula : atom(formula.kind, changed);
}

export function polynomialsOf(formula: Formula): Polynomial[] {
  const found: Polynomial[] = [];
  const collect = (part: Formula): unknown =>
    'parts' in part ? part.parts.forEach(collect) : found.push(part.polynomial);
  collect(formula);
  return found;
}

export function isLinear(formula: Formula): boolean {
  return 'parts' in formula ? formula.parts.every(isLinear) : formula.polynomial.isAffine;
}

/** Adds its unknowns to the set, and returns the set. */
export function unknownsOf(formula: Formula, into = new Set<Unknown>()): Set<Unknown> {
  if ('parts' in formula) for (let at = 0; at < formula.parts.length; at++) unknownsOf(formula.parts[at], into);
  else formula.polynomial.unknowns(into);
  return into;
}

export function holds(formula: Formula, valueOf: (unknown: Unknown) => bigint): boolean {
  if (!('parts' in formula)) return atomHolds(formula.kind, formula.polynomial.evaluate(valueOf));
  return formula.parts[formula.kind === 'and' ? 'every' : 'some']((part) => holds(part, valueOf));
}

function atomHolds(kind: 'non-negative' | 'zero' | 'non-zero', value: bigint): boolean {
  return kind === 'non-negative' ? value >= 0n : (value === 0n) === (kind === 'zero');
}

const SIGNS = { 'non-negative': '≥', zero: '=', 'non-zero': '≠' };

/** Formulas that are written alike have equal keys. */
export function formulaKey(formula: Formula): string {
  if (!('parts' in formula)) return SIGNS[formula.kind] + formula.polynomial.key;
  return `${formula.kind}(${formula.parts.map(formulaKey).join()})`;
}
