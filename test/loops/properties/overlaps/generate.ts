// C nests whose pointers may be aimed at the very scalars and pointers that steer them.
import fc from 'fast-check';
import { indent, list } from '../listing';

const SCALARS = ['g', 'h', 'x', 'y', '*p', '*q', '*row', 's->by'];
const POINTERS = ['p', 'q', 'row', 's->row', 'a', 'b'];
const INDICES = ['i', 'j', 'k'];

/** A term is a number, or the name of an index or scalar. */
export type Term = string | number;
export type Place = string | { pointer: string; subscript: Term[] };
export type Loop = { kind: 'for'; index: string; bound: Term; body: Statement[] };
export type Statement =
  | Loop
  | { kind: 'assign'; place: Place; value: Place | number; plus: number }
  | { kind: 'aim'; pointer: string; at: string }
  | { kind: 'if'; scalar: string; equals: number; body: Statement[] };

const small = fc.integer({ min: 0, max: 2 });

const copy = (place: string, value: Place | number): Statement => ({ kind: 'assign', place, value, plus: 0 });

/** Parallel if the two offsets are equal. */
function shift(depth: number, to: Term, from: Term): Loop {
  const index = INDICES[depth];
  const [place, value] = [to, from].map((by) => ({ pointer: 'b', subscript: [index, by] }));
  return { kind: 'for', index, bound: 4, body: [{ kind: 'assign', place, value, plus: 1 }] };
}

function block(depth: number, scalars: string[], mayBranch = true): fc.Arbitrary<Statement[]> {
  const [scalar, pointer] = [fc.constantFrom(...scalars), fc.constantFrom(...POINTERS)];
  const index = depth > 0 ? fc.constantFrom(...INDICES.slice(0, depth)) : small;
  const place = fc.oneof(scalar, fc.record({ pointer, subscript: fc.oneof(fc.tuple(index), fc.tuple(index, scalar)) }));
  const assign = fc.record({ kind: fc.constant('assign'), place, value: fc.oneof(small, place), plus: small });
  const aim = fc.record({ kind: fc.constant('aim'), pointer: fc.constantFrom('*rows', 'row', 's->row'), at: pointer });
  const choices: fc.Arbitrary<unknown>[] = [assign, assign, assign, aim];
  if (mayBranch)
    choices.push(fc.record({ kind: fc.constant('if'), scalar, equals: small, body: block(depth, scalars, false) }));
  if (depth < INDICES.length) {
    const bound = fc.oneof(fc.constant('n'), scalar);
    const body = block(depth + 1, scalars, false);
    choices.push(fc.record({ kind: fc.constant('for'), index: fc.constant(INDICES[depth]), bound, body }));
  }
  return fc.array(fc.oneof(...choices), { maxLength: 2 }) as fc.Arbitrary<Statement[]>;
}

/** A scalar is set or read, anything happens, and a loop is parallel only if the scalar is still the same. */
function trusting(depth: number, scalars: string[]): fc.Arbitrary<Statement[]> {
  const anything = block(depth, scalars);
  return fc
    .tuple(fc.constantFrom(...scalars), fc.boolean(), fc.boolean(), anything, anything)
    .map(([scalar, isSet, isCopied, between, after]) => [
      isSet ? copy(scalar, 0) : copy('x', scalar),
      ...between,
      ...(isCopied ? [copy('y', scalar)] : []),
      shift(depth, isCopied ? 'y' : scalar, isSet ? 0 : 'x'),
      ...after,
    ]);
}

/** Few scalars to a program, so that its statements meet. */
export const programs = fc.subarray(SCALARS, { minLength: 1, maxLength: 2 }).chain((scalars) => {
  const nested = trusting(1, scalars).map((body): Statement[] => [{ kind: 'for', index: 'i', bound: 'n', body }]);
  return fc.oneof(nested, nested, trusting(0, scalars), block(0, scalars));
});

const textOf = (value: Place | number) =>
  typeof value === 'object' ? `${value.pointer}[${value.subscript.join(' + ')}]` : value;

const headerOf = ({ index, bound }: Loop) => `for (int ${index} = 0; ${index} < ${bound}; ${index}++)`;

export const print = (program: Statement[]) =>
  list<Loop>((tag) => {
    const linesOf = (statement: Statement): string[] => {
      if (statement.kind === 'aim') return [`${statement.pointer} = ${statement.at};`];
      if (statement.kind === 'assign')
        return [`${textOf(statement.place)} = ${textOf(statement.value)} + ${statement.plus};`];
      const head =
        statement.kind === 'if'
          ? `if (${statement.scalar} == ${statement.equals})`
          : tag(statement, headerOf(statement));
      return [`${head} {`, ...indent(statement.body.flatMap(linesOf)), '}'];
    };
    return [
      'struct S { int by, *row; };',
      'int g, h, *row, a[32], b[32];',
      'void f(int *p, int *q, int **rows, struct S *s, int n, int x, int y) {',
      ...indent(program.flatMap(linesOf)),
      '}',
    ];
  });
