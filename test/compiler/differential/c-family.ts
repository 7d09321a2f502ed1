// What the C and C++ programs share: a function around one loop, and the driver that aims its parameters.
import type { Clauses } from '../../../server/src/protocol/loops';
import { type Choices, type Grammar, Writer } from './grammar';
import { clauseAssignments, execute, type Language, mark, ORDERS, saved } from './harness';

interface Case {
  setup: string[];
  body: string[];
  /** Expressions for all that the loop may have changed. */
  results: string[];
}

interface Dialect {
  extension: 'c' | 'cpp';
  grammar: Grammar;
  /** Types, globals and functions that the analysis sees. */
  helpers: string;
  /** The functions that it sees only declared. */
  hidden: string;
  /** For each kind of variable that leads to data: a pointer to that data, from the variable's name. */
  data: Record<string, (name: string) => string>;
  /** For each kind of variable: how to name a number through it. `#` is the index, and a `+` in front means read-only. */
  cell: Record<string, (name: string) => string>;
  /** Checksums of its own global data. */
  always?: string[];
  compiler: string[];
}

/** Each offset moves a pointer by 2 at most, so no chain of them leaves an array of this length. */
export const LENGTH = 200;

export const COMMON_GRAMMAR: Grammar = {
  offset: ['0', '0', '1', '2'],
  index: ['i', 'i', 'i', 'i', 'i + 1', 'i + 1', 'i + 2', '2 * i', '8 - i'],
  condition: ['n > 2', 'n < 2', 'flag', '!flag'],
  value: ['‹cell›', '‹cell› + 1', '‹cell› * 3 + i', '‹cell› + ‹cell›', 'i + 1'],
};

const PREAMBLE = `typedef unsigned U;
enum { N = ${LENGTH} };
U g[N], h[N], *kept = g;
U sum(const U *);
U *filled(U *);
U *unseen(U *);`;

export const ORDER_TABLE = `static const int ORDERS[3][8] = {${ORDERS.map((order) => `{${order.join()}}`).join()}};
static int order;`;

const DRIVER = `
${ORDER_TABLE}
static U x[N + 8], y[N + 8], serial;
U sum(const U *p) { U s = 0; for (int k = 0; k < 40; k++) s = s * 31 + p[k]; return s; }
U *filled(U *p) { for (int k = 0; k < N; k++) p[k] = (++serial * 2654435761u) >> 8; return p; }
U *unseen(U *p) { return p; }
static void compare(int id, U (*run)(int, int, U *, U *)) {
  U *aims[][2] = {{x, y}, {x, x}, {x, x + 1}, {x + 2, x}, {g + 1, h}, {h, g + 2}};
  for (int input = 0; input < 12; input++) {
    printf("%d", id);
    for (order = 0; order < 3; order++) {
      serial = 0;
      filled(x), filled(y), filled(g), filled(h), reset();
      U result = run(8, input % 2, aims[input / 2][0], aims[input / 2][1]);
      printf(" %u", result + 3 * sum(x) + 5 * sum(y) + 7 * sum(g) + 11 * sum(h));
    }
    printf("\\n");
  }
}`;

function print(id: number, { setup, results }: Case, loop: string[]) {
  const checksum = results.map((result, at) => `${2 * at + 1} * ${result}`).join(' + ');
  const lines = ['U s = 1, t = 2;', ...setup, ...loop, `return ${checksum};`];
  return `U case${id}(int n, int flag, U *a, U *b) {\n  ${lines.join('\n  ')}\n}`;
}

/** The loop in the order that the driver chose, with what its clauses ask for. */
export function reordered(body: string[], clauses: Clauses) {
  const steps = clauseAssignments(clauses, 'i', 'n');
  const set = (pairs: string[][], when: string) => pairs.map(([to, value]) => `if (${when}) SET(${to}, ${value});`);
  return [
    ...steps.saved.map((name) => `LIKE(${name}) ${saved(name)};`),
    ...set(steps.beforeLoop, 'order'),
    'for (int turn = 0; turn < n; turn++) { int i = ORDERS[order][turn];',
    ...steps.beforeIteration.map(([to, value]) => `if (order) ${to} = ${value};`),
    `{ ${body.join(' ')} }`,
    ...set(steps.afterLastIteration, 'i == n - 1'),
    '}',
    ...steps.afterLoop.map(([to, value]) =>
      value === saved(to) ? `if (order) SET(${to}, ${value});` : `if (order) ${to} = ${value};`,
    ),
  ];
}

export function cFamily({
  extension,
  grammar,
  helpers,
  hidden,
  data,
  cell,
  always = [],
  compiler,
}: Dialect): Language<Case> {
  const includes = helpers.split('\n').filter((line) => line.startsWith('#include'));
  const head = ['#include <stdio.h>', ...includes, PREAMBLE, helpers];
  return {
    generate(choices: Choices) {
      const writer = new Writer(grammar, choices, choices.chance(0.25) ? { ptr: ['a', 'b'] } : {});
      const setup = [...writer.several('object', 1, 2), ...writer.several('setup', 1, 4)];
      // Reaches one variable's data from another's, a step apart: wrong in any order but one if the two share memory.
      const shift = () => {
        const cells = writer.variables.flatMap(({ kind, name }) => cell[kind]?.(name) ?? []);
        const [newest, any] = [cells.at(-1 - choices.below(2)) ?? cells[0], choices.pick(cells)];
        const [written, read] = choices.chance(0.5) ? [newest, any] : [any, newest];
        const target = written.includes('#') && !written.startsWith('+') ? written : 'g[#]';
        return `${target.replace('#', 'i')} = ${read.replace('#', 'i + 1')} * 3 + 1;`;
      };
      const body = writer.inBlock(() => [
        ...writer.several('local', 0, choices.chance(0.3) ? 1 : 0),
        ...(choices.chance(0.6) ? [shift()] : writer.several('step', 1, choices.chance(0.2) ? 2 : 1)),
      ]);
      const sums = writer.variables.flatMap(({ kind, name }) => (kind in data ? `sum(${data[kind](name)})` : []));
      return { setup, body, results: [...(choices.chance(0.5) ? ['s', 't'] : ['s']), ...sums, ...always] };
    },

    sources(cases) {
      const functions = cases.map(({ id, program }) =>
        print(id, program, [`for (int i = 0; i < n; i++) { // ${mark(id)}`, ...program.body, '}']),
      );
      return { [`cases.${extension}`]: [...head, ...functions].join('\n') };
    },

    async run(cases, folder) {
      const main = `int main() {\n${cases.map(({ id }) => `compare(${id}, case${id});`).join('\n')}\n}`;
      const functions = cases.map(({ id, program, clauses }) => print(id, program, reordered(program.body, clauses)));
      const files = { [`run.${extension}`]: [...head, hidden, DRIVER, ...functions, main].join('\n') };
      await execute(folder, files, compiler[0], ...compiler.slice(1), '-w', '-o', 'run', `run.${extension}`);
      return execute(folder, {}, `${folder}/run`);
    },
  };
}
