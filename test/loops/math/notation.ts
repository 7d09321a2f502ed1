import { decide } from '../../../server/src/loops/math/exact';
import { and, atLeast, atMost, equal, type Formula, less, not, or } from '../../../server/src/loops/math/formula';
import { Polynomial } from '../../../server/src/loops/math/polynomial';

const RELATIONS: Record<string, (left: Polynomial, right: Polynomial) => Formula> = {
  '<': less,
  '<=': atMost,
  '=': equal,
  '!=': (left, right) => not(equal(left, right)),
  '>=': atLeast,
  '>': (left, right) => less(right, left),
};

/** Reads `0 <= i < n, i = 1 | i = 2`: a comma is "and", `|` is "or", and `&` is an "and" inside it. */
export function parseFormula(text: string) {
  const tokens = text.match(/\w+'?|[<>!]=|\S/g)!;
  const names: string[] = [];
  const accept = (token: string) => tokens[0] === token && tokens.shift();
  const list = <T>(separator: string, item: () => T) => {
    const items = [item()];
    while (accept(separator)) items.push(item());
    return items;
  };
  function factor(): Polynomial {
    const token = tokens.shift()!;
    if (token === '-') return factor().times(-1n);
    if (/^\d/.test(token)) return Polynomial.of(BigInt(token));
    if (token !== '(') return Polynomial.unknown(names.includes(token) ? names.indexOf(token) : names.push(token) - 1);
    const inner = sum();
    tokens.shift();
    return inner;
  }
  function sum() {
    const product = () => list('*', factor).reduce((left, right) => left.times(right));
    let total = product();
    while (accept('+') || tokens[0] === '-') total = total.plus(product());
    return total;
  }
  function chain() {
    const links: Formula[] = [];
    for (let left = sum(); tokens[0] in RELATIONS;) links.push(RELATIONS[tokens.shift()!](left, (left = sum())));
    return and(...links);
  }
  const formula = and(...list(',', () => or(...list('|', () => and(...list('&', chain))))));
  if (tokens.length > 0) throw new Error(`Cannot read "${tokens.join(' ')}"`);
  return { formula, names };
}

/** The verdict, or the values of `small`. Names that start with i, j, k, b, t or q vary; the others are parameters. */
export function solve(text: string, small?: string[], budget?: number) {
  const { formula, names } = parseFormula(text);
  const unknowns = small?.map((name) => names.indexOf(name));
  const parameters = (unknown: number) => !/^[ijkbtq]'?\d*$/.test(names[unknown]);
  const decision = decide(formula, { parameters, small: unknowns, budget });
  return decision.result === 'possible' && unknowns ? unknowns.map((u) => decision.model.get(u)) : decision.result;
}
