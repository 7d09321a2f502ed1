import fc from 'fast-check';
import {
  address,
  assign,
  binary,
  call,
  evaluate,
  type Expression,
  type Loop,
  number,
  type Place,
  place,
  type Program,
  type Routine,
  type Statement,
  when,
  WORK_LENGTH,
} from './tree';

interface Scope {
  /** Innermost last. */
  indices: string[];
  sizes: string[];
  scalars: string[];
  arrays: string[];
  isKernel: boolean;
}

type Weighted<T> = [weight: number, arbitrary: fc.Arbitrary<T>];

const pick = <T>(...options: Weighted<T>[]) =>
  fc.oneof(...options.filter(([weight]) => weight > 0).map(([weight, arbitrary]) => ({ weight, arbitrary })));
const from = fc.constantFrom;
const numbers = (...values: number[]) => from(...values.map(number));
const variables = (names: string[]) => from(...names.map((name) => place(name)));

function build<Parts extends unknown[], T>(
  parts: { [K in keyof Parts]: fc.Arbitrary<Parts[K]> },
  make: (...parts: Parts) => T,
): fc.Arbitrary<T> {
  return fc.tuple<Parts>(...parts).map((values) => make(...values));
}

/** Expressions without side effects, so that their order of evaluation never matters. */
function expressionsOf({ indices, sizes, scalars, arrays, isKernel }: Scope) {
  const index = variables([indices.at(-1)!, ...indices]);
  const size = variables(sizes);
  const scalar = variables(scalars);
  const simple = pick<Expression>([6, index], [2, numbers(0, 1, 2, 3)], [2, scalar], [1, size]);
  const narrowed = build([from('unsigned char', 'signed char'), index, numbers(1, 64, 128)], (type, i, factor) =>
    binary({ kind: 'narrow', type, value: binary(i, '*', factor) }, '/', factor),
  );
  const subscript = pick<Expression>(
    [14, index],
    [6, build([simple, from('+', '+', '-'), numbers(1, 2, 3)], binary)],
    [5, simple],
    [2, build([simple, from('+', '+', '-', '*'), simple], binary)],
    [2, build([index, from('*', '/', '%', '&', '>>', '<<', '^', '|'), numbers(1, 2, 3)], binary)],
    [
      3,
      build([index, fc.oneof(size, numbers(2, 4)), simple], (i, stride, j) => binary(binary(i, '*', stride), '+', j)),
    ],
    [1, narrowed],
    [isKernel ? 1 : 0, index.map((i) => place('idx', i))],
  );
  const element = pick<Place>(
    [
      12,
      build([from(...arrays), subscript, from(false, false, true)], (name, e, starred) => ({
        ...place(name, e),
        starred,
      })),
    ],
    [2, build([subscript, subscript], (row, column) => place('grid', row, column))],
    [1, build([subscript, numbers(0, 1)], (at, member) => place('pairs', at, member))],
    [2, fc.oneof(numbers(0, 1), index).map((at) => place('w', at))],
  );
  const operand = pick<Expression>(
    [4, element],
    [3, scalar],
    [3, simple],
    [isKernel ? 1 : 0, simple.map((e) => call('lookup', e))],
  );
  const relation = from('<', '>', '==', '!=', '<=', '>=');
  const comparison = pick(
    [3, build([operand, relation, fc.oneof(numbers(0, 2), operand)], binary)],
    [3, build([subscript, relation, fc.oneof(numbers(0, 1, 2), size)], binary)],
    [1, build([size, relation, numbers(0, 1, 2)], binary)],
  );
  const test = pick([5, comparison], [1, build([comparison, from('&&', '||'), comparison], binary)]);
  const value = pick<Expression>(
    [5, operand],
    [4, build([operand, from('+', '+', '-', '*', '&', '^'), operand], binary)],
    [2, subscript],
    [1, build([test, operand, operand], (test, yes, no) => ({ kind: 'choice', test, yes, no }))],
  );
  const pointer = pick(
    [5, build([from(...arrays), simple], (name, e) => address(place(name, e)))],
    [1, variables(['t', 'g']).map(address)],
  );
  return { index, size, scalar, simple, subscript, element, test, value, pointer };
}

/** Reductions, and what only looks like one. */
function accumulations(target: fc.Arbitrary<Place>, value: fc.Arbitrary<Expression>) {
  const operator = from('+', '+', '-', '*', '&', '|', '^');
  const order = from('<', '>', '<=', '>=');
  return fc.oneof(
    build([target, operator, value], assign),
    build([target, fc.oneof(operator, from('&&', '||')), value, fc.boolean()], (x, operator, e, isFirst) =>
      assign(x, '', isFirst ? binary(x, operator, e) : binary(e, operator, x)),
    ),
    build([target, operator, value, operator, value], (x, inner, e, outer, f) =>
      assign(x, '', binary(binary(x, inner, e), outer, f)),
    ),
    build([target, order, value, fc.option(value, { freq: 2 })], (x, order, e, other) =>
      when(binary(e, order, x), [assign(x, '', other ?? e)]),
    ),
    build([target, order, value, fc.boolean()], (x, order, e, keeps) =>
      assign(x, '', { kind: 'choice', test: binary(x, order, e), yes: keeps ? x : e, no: keeps ? e : x }),
    ),
  );
}

function simpleStatements(scope: Scope): fc.Arbitrary<Statement> {
  const { index, size, scalar, simple, element, value, pointer } = expressionsOf(scope);
  const bump = (target: Place, by: 1 | -1 = 1): Expression => ({ kind: 'bump', target, by });
  const inKernel = scope.isKernel ? 1 : 0;
  const cursor = place('u');
  return pick(
    [24, build([element, value], (target, e) => assign(target, '', e))],
    [12, build([scalar, value], (target, e) => assign(target, '', e))],
    [8, accumulations(scalar, value)],
    [4, accumulations(element, value)],
    [3, build([scalar, from('+', '-'), fc.oneof(numbers(1, 2), size)], assign)],
    [2, build([scalar, from(1, -1)], (target, by) => evaluate(bump(target, by)))],
    [2 * inKernel, build([from('a', 'r'), index], (name, i) => assign(place(name, bump(place('k'))), '', i))],
    [3 * inKernel, pointer.map((e) => assign(cursor, '', e))],
    [inKernel, build([from('+', '-'), simple], (operator, e) => assign(cursor, operator, e))],
    [inKernel, fc.constant(evaluate(bump(cursor)))],
    [3 * inKernel, value.map((e) => assign({ ...place('u', number(0)), starred: true }, '', e))],
    [4 * inKernel, build([pointer, simple], (x, e) => evaluate(call('update', x, e)))],
    [inKernel, build([scalar, pointer, simple], (target, x, e) => assign(target, '', call('update', x, e)))],
    [inKernel, build([fc.oneof(index, size), from('+', '-'), numbers(1)], assign)],
    [inKernel, simple.map((e) => evaluate(call('putchar', e)))],
  );
}

function statements(scope: Scope, isInLoop: boolean, branching = 2): fc.Arbitrary<Statement> {
  const simple = simpleStatements(scope);
  if (branching === 0) return simple;
  const { test, subscript } = expressionsOf(scope);
  const block = fc.array(statements(scope, isInLoop, branching - 1), { minLength: 1, maxLength: 2 });
  const targets = isInLoop
    ? from('continue', 'continue', 'next', 'next', 'break', 'done', 'return')
    : from('done', 'return');
  const cases = fc.array(fc.record({ body: simple.map((one) => [one]), fallsThrough: fc.boolean() }), {
    minLength: 2,
    maxLength: 3,
  });
  const mayNest = scope.isKernel && isInLoop && scope.indices.length === 1;
  return pick<Statement>(
    [30, simple],
    [6, build([test, block, fc.oneof(fc.constant([]), block)], when)],
    [
      3,
      build([test, fc.array(simple, { maxLength: 1 }), targets], (test, before, to) =>
        when(test, [...before, { kind: 'jump', to }]),
      ),
    ],
    [1, build([subscript, cases], (value, cases) => ({ kind: 'switch', value, cases }))],
    [mayNest ? 7 : 0, mayNest ? loops({ ...scope, indices: ['i', 'j'] }) : simple],
  );
}

function loops(scope: Scope): fc.Arbitrary<Loop> {
  const index = scope.indices.at(-1)!;
  const outer = variables([...scope.sizes, ...scope.indices.slice(0, -1)]);
  const low = pick<Expression>([8, numbers(0, 0, 1, 2)], [1, outer], [1, variables(['k'])]);
  const high = pick<Expression>(
    [8, outer],
    [3, numbers(WORK_LENGTH, 2, 6)],
    [1, variables(scope.scalars)],
    [1, from(place('a', number(1)))],
  );
  const { value } = expressionsOf({ ...scope, scalars: ['s', 'k'], arrays: ['a', 'p'] });
  const shadow = build([from('int', 'int', 'unsigned char'), value], (type, value): Statement[] => [
    { kind: 'declare', name: 't', type, value },
  ]);
  const body = build(
    [pick([6, fc.constant([])], [1, shadow]), fc.array(statements(scope, true), { minLength: 1, maxLength: 3 })],
    (declarations, rest) => [...declarations, ...rest],
  );
  const form = from('for-declaring', 'for-declaring', 'for-declaring', 'for', 'for', 'while');
  return build(
    [form, low, high, from(1, 1, 1, 1, 1, 2, -1, -2), fc.boolean(), body],
    (form, low, high, step, isStrict, body) => {
      const test =
        step > 0 ? binary(place(index), isStrict ? '<' : '<=', high) : binary(place(index), isStrict ? '>' : '>=', low);
      return { kind: 'loop', form, index, first: step > 0 ? low : high, test, step, body };
    },
  );
}

const declare = (name: string, value: Expression, type: 'int' | 'int *' = 'int'): Statement => ({
  kind: 'declare',
  name,
  type,
  value,
});

const KERNEL_PARAMETERS = ['int n', 'int m', 'int *p', 'int *q', 'int *restrict r', 'const int *restrict idx'];

function kernels(): fc.Arbitrary<Routine> {
  const arrays = ['a', 'a', 'b', 'b', 'r', 'r', 'p', 'q', 'u'];
  const scope = {
    indices: ['i'],
    sizes: ['n', 'n', 'm'],
    scalars: ['s', 's', 't', 't', 'k', 'g'],
    arrays,
    isKernel: true,
  };
  const start = fc.oneof(numbers(0, 1, 2), variables(['m']));
  const locals = build([start, start, start, from('p', 'r', 'a', 'b')], (s, t, k, array) => [
    ...Object.entries({ i: number(0), j: number(0), s, t, k }).map(([name, value]) => declare(name, value)),
    declare('u', address(place(array, number(2))), 'int *'),
  ]);
  const around = fc.array(statements(scope, false, 1), { maxLength: 1 });
  const kept = fc.subarray([...['s', 't', 'k', 'i', 'j'].map((name) => place(name)), place('w', number(1))], {
    maxLength: 2,
  });
  return build(
    [locals, around, fc.array(loops(scope), { minLength: 1, maxLength: 2 }), around, kept],
    (locals, before, loops, after, kept) => ({
      parameters: KERNEL_PARAMETERS,
      body: [...locals, ...before, ...loops, ...after],
      result: kept.reduce((sum, one) => binary(sum, '+', one), number(0)),
    }),
  );
}

function helpers(parameters: string[], arrays: string[], maxStatements: number): fc.Arbitrary<Routine> {
  const scope = { indices: ['i'], sizes: ['i'], scalars: ['t', 't', 'g'], arrays, isKernel: false };
  const first = assign(place('x', number(0)), '', place('i'));
  const statement = pick([4, statements(scope, false, 1)], [1, fc.constant(first)]);
  return build([fc.array(statement, { maxLength: maxStatements }), expressionsOf(scope).value], (body, result) => ({
    parameters,
    body: [declare('t', number(1)), ...body],
    result,
  }));
}

function entries(): fc.Arbitrary<Routine> {
  const pointer = build([from('a', 'b', 'p', 'q'), numbers(3, 4, 100)], (name, at) => address(place(name, at)));
  return build([pointer, pointer], (p, q) => ({
    parameters: KERNEL_PARAMETERS,
    body: [],
    result: call('kernel', place('n'), place('m'), p, q, place('r'), place('idx')),
  }));
}

/** Many are undefined for some inputs, which the interpreter notices. */
export const programs: fc.Arbitrary<Program> = fc
  .record({
    kernel: kernels(),
    lookup: helpers(['int i'], ['a', 'b'], 0),
    update: helpers(['int *x', 'int i'], ['x', 'x', 'x', 'b'], 2),
    entry: pick([3, fc.constant(undefined)], [1, entries()]),
  })
  // Nodes are told apart by identity, so none may be shared.
  .map((program) => JSON.parse(JSON.stringify(program)));
