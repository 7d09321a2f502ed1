import { and, atLeast, atMost, equal, type Formula, or } from './formula';
import { gcd } from './integers';
import { Polynomial, type Term, type Unknown } from './polynomial';

/** A product that a formula holds in expanded form. A wrong guess at one costs time, never truth. */
export interface Product {
  stride: Polynomial;
  count: Polynomial;
}

export type IsParameter = (unknown: Unknown) => boolean;

/** Sums and differences of counts grow with the square of their number. */
const MAX_PAIRED = 12;

/**
 * A tautology that is linear in the monomials: where count = c the product is c * stride, and beyond the listed values,
 * which are consecutive, it lies on the side that the stride's sign gives.
 */
export function productLemma({ stride, count }: Product, values: readonly bigint[]): Formula {
  const product = stride.times(count);
  const beyond = (edge: bigint, outward: typeof atLeast, inward: typeof atLeast): Formula =>
    and(
      outward(count, edge),
      or(
        and(atLeast(stride, 1n), outward(product, stride.times(edge))),
        and(atMost(stride, -1n), inward(product, stride.times(edge))),
        and(equal(stride, 0n), equal(product, 0n)),
      ),
    );
  return or(
    ...values.map((value) => and(equal(count, value), equal(product, stride.times(value)))),
    beyond(values[values.length - 1] + 1n, atLeast, atMost),
    beyond(values[0] - 1n, atMost, atLeast),
  );
}

/** Reads each polynomial as `stride * count + rest`, and then each factor likewise: the rows and planes of an array. */
export function stridedProducts(polynomials: readonly Polynomial[], isParameter: IsParameter): Product[] {
  const products = new Map<string, Product>();
  const visit = (polynomial: Polynomial): void => {
    for (const stride of stridesOf(polynomial, isParameter)) {
      const count = quotient(polynomial, stride);
      if (!count.isConstant && addProduct(products, stride, count)) [count, stride].forEach(visit);
    }
  };
  polynomials.forEach(visit);
  return [...products.values()];
}

/** Products that only show when two constraints are combined, as b*B <= j and j < b'*B + B are, and the bare monomials. */
export function derivedProducts(strided: readonly Product[], polynomials: readonly Polynomial[]): Product[] {
  const products = new Map<string, Product>();
  const monomials = new Map<string, readonly Unknown[]>();
  for (const { unknowns } of polynomials.flatMap((polynomial) => polynomial.terms)) {
    if (unknowns.length > 1) monomials.set(unknowns.join(), unknowns);
  }
  const bare = [...monomials.values()].flatMap(factorings);
  for (const group of [strided, bare]) {
    for (const [left, right] of pairsOf(group, (a, b) => a.stride.equals(b.stride))) {
      for (const count of [left.count.minus(right.count), left.count.plus(right.count)]) {
        if (!count.isConstant && (group === strided || count.terms[0].coefficient !== count.terms[1]?.coefficient)) {
          addProduct(products, left.stride, count);
        }
      }
    }
  }
  // x*x - y*y = (x + y)(x - y) orders the rows of a packed triangle.
  const squares = bare.filter(({ stride, count }) => stride.equals(count));
  for (const [{ count: x }, { count: y }] of pairsOf(squares, () => true)) addProduct(products, x.plus(y), x.minus(y));
  for (const { stride, count } of bare) addProduct(products, stride, count);
  return [...products.values()];
}

function pairsOf(products: readonly Product[], match: (a: Product, b: Product) => boolean): [Product, Product][] {
  return products.flatMap((left, at) =>
    products
      .slice(at + 1)
      .filter((right) => match(left, right))
      .slice(0, MAX_PAIRED)
      .map((right): [Product, Product] => [left, right]),
  );
}

function factorings(unknowns: readonly Unknown[]): Product[] {
  return [...new Set(unknowns)].map((unknown) => ({
    stride: Polynomial.unknown(unknown),
    count: Polynomial.term(unknowns.toSpliced(unknowns.indexOf(unknown), 1), 1n),
  }));
}

function addProduct(products: Map<string, Product>, stride: Polynomial, signedCount: Polynomial): boolean {
  const count = withPositiveLead(signedCount);
  const key = `${stride.key} ${count.key}`;
  if (products.has(key)) return false;
  products.set(key, { stride, count });
  return true;
}

/** The coefficients of the varying unknowns, with and without their common factor; only those of the lowest degree. */
export function stridesOf(polynomial: Polynomial, isParameter: IsParameter): Polynomial[] {
  const multiplied = [...polynomial.filter((term) => term.unknowns.length > 1).unknowns()];
  const varying = multiplied.filter((unknown) => !isParameter(unknown));
  const strides = (varying.length > 0 ? varying : multiplied).map((unknown) =>
    withPositiveLead(polynomial.coefficientOf(unknown)),
  );
  const degree = Math.min(...strides.map((stride) => leadOf(stride).unknowns.length));
  const distinct = new Map<string, Polynomial>();
  for (const stride of strides.filter((candidate) => leadOf(candidate).unknowns.length === degree)) {
    const content = stride.terms.reduce((divisor, term) => gcd(divisor, term.coefficient), stride.constant);
    for (const form of [stride, stride.dividedExactly(content)!]) distinct.set(form.key, form);
  }
  return [...distinct.values()];
}

/** Terms are in a graded order that multiplication keeps, so the last one leads. */
function leadOf(polynomial: Polynomial): Term {
  return polynomial.terms[polynomial.terms.length - 1];
}

function withPositiveLead(polynomial: Polynomial): Polynomial {
  return leadOf(polynomial).coefficient < 0n ? polynomial.times(-1n) : polynomial;
}

/** Long division; terms that the divisor's leading term does not divide are the remainder. */
export function quotient(dividend: Polynomial, divisor: Polynomial): Polynomial {
  const divisorLead = leadOf(divisor);
  let result = Polynomial.ZERO;
  for (let rest = dividend; !rest.isConstant;) {
    const lead = leadOf(rest);
    const factor = termQuotient(lead, divisorLead);
    if (factor) result = result.plus(factor);
    rest = rest.minus(factor ? factor.times(divisor) : Polynomial.term(lead.unknowns, lead.coefficient));
  }
  return result;
}

function termQuotient(dividend: Term, divisor: Term): Polynomial | undefined {
  if (dividend.coefficient % divisor.coefficient !== 0n) return undefined;
  const unknowns = [...dividend.unknowns];
  for (const unknown of divisor.unknowns) {
    const at = unknowns.indexOf(unknown);
    if (at < 0) return undefined;
    unknowns.splice(at, 1);
  }
  return Polynomial.term(unknowns, dividend.coefficient / divisor.coefficient);
}
