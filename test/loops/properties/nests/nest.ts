// Affine loop nests, in no particular language.
import fc from 'fast-check';

export interface Affine {
  constant: number;
  coefficients: Record<string, number>;
}

/** Subscripts count from 0, and stay inside `EXTENT` for every size that is tried. */
export interface Access {
  array: keyof typeof RANKS;
  subscripts: Affine[];
}

export interface Loop {
  kind: 'loop';
  index: string;
  first: Affine;
  /** Inclusive: the least value if the step is negative. */
  last: Affine;
  step: number;
  body: Statement[];
}

export interface Guard {
  kind: 'guard';
  left: Affine;
  relation: '<' | '<=' | '==' | '!=' | '>=' | '>';
  right: Affine;
  body: Statement[];
  otherwise: Statement[];
}

/** Print it as `target = 0.5 * read + 0.5 * read + 1`, which is no reduction. */
export interface Assignment {
  kind: 'assignment';
  target: Access;
  reads: Access[];
}

export type Statement = Loop | Guard | Assignment;

/** The body of a routine whose integer arguments are `PARAMETERS`, over the distinct arrays of `RANKS`. */
export interface Nest {
  body: Statement[];
  /** Whether `SIZES` covers every input that does anything, so that enumeration sees all that can happen. */
  isClosed: boolean;
}

export const RANKS = { a: 1, b: 1, c: 2 };
export const EXTENT = 1000;
export const INDICES = ['i', 'j', 'k'];
export const PARAMETERS = ['n', 'm'];
export const SIZES = [0, 1, 2, 3, 4];

const constantOf = (constant: number): Affine => ({ constant, coefficients: {} });

function affine(names: string[], coefficient: fc.Arbitrary<number>, min: number, max: number): fc.Arbitrary<Affine> {
  const coefficients = fc.record(Object.fromEntries(names.map((name) => [name, coefficient])));
  return fc.record({ constant: fc.integer({ min, max }), coefficients });
}

function plus(left: Affine, right: Affine): Affine {
  return { constant: left.constant + right.constant, coefficients: { ...left.coefficients, ...right.coefficients } };
}

function statements(depth: number, parameters: string[], mayGuard: boolean): fc.Arbitrary<Statement[]> {
  const indices = INDICES.slice(0, depth);
  const offset = affine(parameters, fc.constantFrom(...Array(14).fill(0), 1, -1), EXTENT / 2, EXTENT / 2);
  const varying = affine(indices, fc.constantFrom(0, 0, 0, 1, 1, 1, 1, -1, 2, 2, -2, 3, 5), -3, 3);
  const subscript = fc.tuple(varying, offset).map(([left, right]) => plus(left, right));
  const access = fc
    .tuple(fc.constantFrom('a', 'a', 'b', 'c', 'c'), subscript, subscript)
    .map(([array, ...subscripts]): Access => ({ array, subscripts: subscripts.slice(0, RANKS[array]) }));
  const kinds: fc.Arbitrary<Statement>[] = [
    fc.record({ kind: fc.constant('assignment'), target: access, reads: fc.array(access, { maxLength: 2 }) }),
  ];
  if (depth < INDICES.length) kinds.push(kinds[0], loop(depth, parameters));
  if (mayGuard) kinds.push(kinds[0], guard(depth, parameters));
  return fc.array(fc.oneof(...kinds), { minLength: 1, maxLength: 2 });
}

function guard(depth: number, parameters: string[]): fc.Arbitrary<Guard> {
  const branch = statements(depth, parameters, false);
  return fc.record({
    kind: fc.constant('guard'),
    left: affine(INDICES.slice(0, depth), fc.constantFrom(1, 1, 0, -1, 2), 0, 0),
    relation: fc.constantFrom('<', '<=', '==', '!=', '>=', '>'),
    right: affine(parameters, fc.constantFrom(0, 0, 1), -1, 4),
    body: branch,
    otherwise: fc.oneof(fc.constant([]), branch),
  });
}

function loop(depth: number, parameters: string[]): fc.Arbitrary<Loop> {
  const outer = [...INDICES.slice(0, depth), ...parameters];
  const low = affine(outer, fc.constantFrom(0, 0, 0, 0, 0, 0, 1), -2, 2);
  const high = affine(outer, fc.constantFrom(0, 0, 0, 0, 1, 1, -1), 0, 5);
  const step = fc.constantFrom(1, 1, 1, 1, -1, -1, 2, -2, 3, -3);
  return fc.tuple(low, high, step, statements(depth + 1, parameters, true)).map(([low, high, step, body]) => {
    const [first, last] = step > 0 ? [low, high] : [high, low];
    return { kind: 'loop', index: INDICES[depth], first, last, step, body };
  });
}

function withinSizes(body: Statement[], parameter: string): Statement[] {
  const left = { constant: 0, coefficients: { [parameter]: 1 } };
  const guarded = (relation: '>=' | '<=', limit: number, body: Statement[]): Statement[] => [
    { kind: 'guard', left, relation, right: constantOf(limit), body, otherwise: [] },
  ];
  return guarded('>=', SIZES[0], guarded('<=', SIZES.at(-1)!, body));
}

export const nests: fc.Arbitrary<Nest> = fc.oneof(
  loop(0, []).map((loop) => ({ body: [loop], isClosed: true })),
  ...[['n'], PARAMETERS].flatMap((parameters) => [
    loop(0, parameters).map((loop) => ({ body: [loop], isClosed: false })),
    loop(0, parameters).map((loop) => ({ body: parameters.reduce(withinSizes, [loop]), isClosed: true })),
  ]),
);

export function evaluate({ constant, coefficients }: Affine, values: Record<string, number>) {
  return Object.entries(coefficients).reduce((sum, [name, factor]) => sum + factor * values[name], constant);
}

/** `2 * i - j + 3`, as every language writes it; `shift` is added to the constant. */
export function formatAffine({ constant, coefficients }: Affine, shift = 0) {
  const terms = Object.entries(coefficients)
    .filter(([, factor]) => factor !== 0)
    .map(([name, factor]) => (Math.abs(factor) === 1 ? `${factor < 0 ? '-' : ''}${name}` : `${factor} * ${name}`));
  if (constant + shift !== 0 || terms.length === 0) terms.push(String(constant + shift));
  return terms.join(' + ').replaceAll('+ -', '- ');
}
