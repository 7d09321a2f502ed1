// Assignments that give the same result in any order, so long as each is done whole.
import type { Assignment, BinaryOperator, Expression, Place } from '../../loops/for-bridge';

/** Updates of one family commute: `s += x` and `s -= y` do, but `s += x` and `s *= y` do not. */
const FAMILIES: Partial<Record<BinaryOperator, string>> = {
  '+': '+',
  '-': '+',
  '*': '*',
  '&': '&',
  '|': '|',
  '^': '^',
  '&&': '&&',
  '||': '||',
  min: 'min',
  max: 'max',
};

const isZero = (term: Expression): boolean => term.kind === 'integer' && term.value === 0n;

/** The family of each access that such an update makes: its write, and its read of the old value. */
export function commutingAccesses(
  { place, operator, value }: Assignment,
  textOf: (place: Place) => string,
): [Place, string][] {
  if (!operator && value.kind === 'integer') return [[place, `= ${value.value}`]];
  const family = FAMILIES[operator ?? (value.kind === 'binary' ? value.operator : '==')];
  if (!family) return [];
  if (operator) return [[place, family]];
  // The old value must be a term of the whole, and not one that is subtracted.
  const oldValueIn = (term: Expression): Place | undefined => {
    if (term.kind === 'read') return textOf(term.place) === textOf(place) ? term.place : undefined;
    const isTruthTest = term.kind === 'binary' && term.operator === '!=' && isZero(term.right);
    if (isTruthTest && (family === '&&' || family === '||')) return oldValueIn(term.left);
    if (term.kind !== 'binary' || FAMILIES[term.operator] !== family) return undefined;
    return oldValueIn(term.left) ?? (term.operator === '-' ? undefined : oldValueIn(term.right));
  };
  const old = oldValueIn(value);
  return old ? [place, old].map((access) => [access, family]) : [];
}
