// Programs of several files: one aims the pointers, one calls, one holds the loop, and one the functions that it calls.
import { test } from 'vitest';
import { COMMON_GRAMMAR, LENGTH, ORDER_TABLE, reordered } from './c-family';
import { type Grammar, Writer } from './grammar';
import { execute, expectParallelLoopsCommute, type Language, mark } from './harness';

// A name that ends in `@` is the case's own: its id is put there.
const GRAMMAR: Grammar = {
  ...COMMON_GRAMMAR,
  fresh: ['(U *)calloc(N, sizeof(U))', '(U *)calloc(N, sizeof(U))', 'made()', 'table@', 'st->own'],
  aim: [
    ...Array(8).fill('‹fresh›'),
    '‹slot›',
    '‹slot› + 1',
    '(flag ? ‹fresh› : ‹slot›)',
    'second(‹fresh›, ‹slot›)',
    'cached@()',
    '‹grid›[‹row›]',
  ],
  slot: ['first@', 'second@', 'st->p', 'st->q', 'st->rows[0]', 'st->rows[1]'],
  grid: ['grid@', 'mesh@'],
  row: ['1', '2', 'flag + 1', '2 - flag'],
  rebind: [
    '‹grid›[‹row›] = ‹aim›;',
    '{ U *row = ‹fresh›; ‹grid›[‹row›] = row; if (flag) ‹grid›[3] = row; }',
    '{ U *row = made(); for (int k = 1; k < 3; k++) ‹grid›[k] = row; }',
    '‹grid› = flag ? ‹grid› : rows();',
    'exchange(&‹grid›[‹row›], &‹slot›);',
    '{ void *any = st; ((State *)any)->p = ‹aim›; }',
    '{ void (*act)(U **, U *) = aim; act(&‹slot›, ‹aim›); }',
    '{ unsigned long bits = (unsigned long)‹slot›; ‹slot› = (U *)bits; }',
    '*st = swapped(*st);',
    ...Array(6).fill('‹swap›'),
    '{ U *p, *q; p = q = ‹fresh›; ‹slot› = p; ‹slot› = q; }',
    '‹slot› = ‹slot› = ‹fresh›;',
    '‹slot› = preset@;',
    '{ void (*act)(U **, U *) = point; act(&‹slot›, ‹aim›); }',
    '‹slot› = ‹aim›;',
    'if (flag) ‹slot› = ‹aim›;',
    'aim(&‹slot›, ‹aim›);',
    'exchange(&‹slot›, &‹slot›);',
    '{ U **to = &‹slot›; *to = ‹aim›; }',
    'memcpy(&‹slot›, &st->q, sizeof(U *));',
    '{ State copy = *st; copy.p = ‹aim›; *st = copy; }',
    'for (int k = 0; k < 2; k++) st->rows[k] = ‹slot› + k;',
    '{ U *one = ‹fresh›; for (int k = 0; k < 2; k++) st->rows[k] = one; }',
  ],
  holder: ['‹slot›', '‹slot›', '‹slot›', '‹grid›[‹row›]'],
  swap: [
    ...Array(3).fill('SWAP(‹holder›, ‹holder›)'),
    'if (flag) SWAP(‹holder›, ‹holder›)',
    'for (int k = 0; k <= flag; k++) SWAP(‹holder›, ‹holder›)',
    'ROTATE(‹holder›, ‹holder›, ‹holder›)',
    'exchange(&‹holder›, &‹holder›);',
    '{ U *t = ‹slot›; ‹slot› = ‹slot›; ‹slot› = t; }',
    '{ U *mine = ‹slot›; SWAP(mine, ‹holder›) }',
  ],
  prelude: [
    '',
    '',
    '',
    '‹swap›',
    'a = ‹holder›; ‹swap›',
    'a = ‹holder›; ‹swap› b = ‹holder›;',
    'a = ‹slot›; b = ‹slot›;',
    'a = flag ? a : ‹holder›;',
    'a = flag ? b : ‹slot›; b = flag ? ‹slot› : b;',
  ],
  preset: ['table@', 'spare@', 'spare@ + 1'],
  argument: ['x', 'y', 'x + 1', '‹slot›', '‹slot›', '‹aim›'],
  call: [
    ...Array(4).fill('kernel@(8, flag, ‹argument›, ‹argument›, st)'),
    'kernel@(8, flag, x, y, st)',
    ...Array(3).fill('relay@(flag, ‹argument›, ‹argument›, st)'),
    '(flag ? kernel@ : &kernel@)(8, flag, ‹argument›, ‹argument›, st)',
  ],
  turn: [
    '',
    'U *old = p; p = q; q = old;',
    'U *old = p; p = q; q = old;',
    'p = q;',
    'U *old = p; if (flag) p = q; q = old;',
  ],
  ptr: [
    'a',
    'a',
    'a',
    'b',
    'b',
    'b',
    '‹slot›',
    '‹slot›',
    '‹slot›',
    'table@',
    'preset@',
    'st->own',
    'second(b, ‹slot›)',
  ],
  cell: ['‹ptr›[‹index›]'],
  step: [
    ...Array(3).fill('‹ptr›[i] = ‹ptr›[i + 1] * 3 + 1;'),
    '‹cell› = ‹value›;',
    '‹ptr›[i] = ‹ptr›[i] * 3 + 1;',
    ...Array(2).fill('‹grid›[i][‹offset›] = ‹grid›[i][1] * 3 + ‹ptr›[0];'),
    '‹grid›[i][0] = ‹grid›[i + 1][0] * 3 + 1;',
    's += ‹value›;',
    'if (‹test›) ‹ptr›[i] = i; else ‹ptr›[i + 1] += 3;',
    ...Array(3).fill('work@(‹ptr›, ‹ptr›, ‹index›, flag);'),
    's += work@(‹ptr›, ‹ptr›, i, flag);',
    'spread@(‹value›, flag); ‹ptr›[i] = scratch@[‹offset›] + scratch@[3];',
    'U local[4] = {0}; work@(local, ‹ptr›, 0, flag); ‹ptr›[i] = local[‹offset›];',
  ],
  test: ['flag', 'flag', 'i & 1', 'b[0] & 1', 'n > 3'],
  bound: ['4', '4', '4', '3', '(flag ? 4 : 2)'],
  width: ['1', '2', '2', '3'],
  effect: [
    'p[k] = q[k] * 3 + 1;',
    'p[k] = q[k + 1] * 3 + 1;',
    'p[k] += q[‹offset›];',
    'if (flag) p[k] = k;',
    'for (int j = 0; j < ‹width›; j++) p[2 * k + j] = q[2 * k + j] * 3 + j;',
    'for (int j = ‹width›; j > 0; j--) p[2 * k + j - 1] += k;',
    'for (int j = 0; j < ‹bound›; j++) scratch@[j] = q[k] + j; p[k] = scratch@[‹offset›] + scratch@[3];',
    'spread@(k, flag); p[k] = scratch@[‹offset›] * scratch@[3];',
    'if (flag && k == 3) return 0; total@ = k; p[k] = total@;',
    'if (k > 2) total@ = k; p[k] = total@;',
    'total@ += q[k];',
    'total@ = total@ * 3 + k;',
    'static U last; if (!n_calls@++) last = 0; p[k] = last; last = k;',
    'if (flag) work@(p + 1, q, k, 0); else p[k] = k;',
    'first@[k] = second@[k + 1] + 1;',
  ],
};

/** In C++ pointers are also set by virtual functions, templates, destructors and the initialisers of globals. */
const CPP_GRAMMAR: Grammar = {
  ...GRAMMAR,
  preset: [...GRAMMAR.preset, 'made()', 'new U[N]()', 'second(made(), table@)'],
  rebind: [
    ...GRAMMAR.rebind,
    '{ Action *it = ‹action›; it->apply(&‹slot›, ‹aim›); delete it; }',
    '{ Action *it = flag ? (Action *)‹action› : ‹action›; it->apply(&‹slot›, ‹aim›); delete it; }',
    'put(‹slot›, ‹aim›);',
    'std::swap(‹holder›, ‹holder›);',
    'Aimer()(&‹slot›, ‹aim›, flag);',
    '{ Buffer *made = new Buffer(buffer()); ‹slot› = made->at; ‹slot› = made->own; }',
  ],
  action: ['new Action', 'new Aims', 'new AimsLast', 'new Sets<U>'],
  call: [
    ...GRAMMAR.call,
    ...Array(2).fill('through<kernel@>(flag, ‹argument›, ‹argument›, st)'),
    'Runner<kernel@>()(flag, ‹argument›, ‹argument›, st)',
  ],
};

const CLASSES = `#ifdef __cplusplus
#include <utility>
template <class T> void put(T *&slot, T *to) { slot = to; }
template <U (*run)(int, int, U *, U *, State *)> U through(int flag, U *p, U *q, State *st) { return run(8, flag, p, q, st); }
struct Aimer { void operator()(U **slot, U *to, int) { *slot = to; } };
template <U (*run)(int, int, U *, U *, State *)> struct Runner { U operator()(int flag, U *p, U *q, State *st) { return run(8, flag, p, q, st); } };
struct Buffer { U own[N], *at; Buffer() { at = own; } ~Buffer() {} };
inline Buffer buffer() { return Buffer(); }
struct Action { virtual ~Action() {}; virtual void apply(U **slot, U *to) {}; };
struct Aims : Action { void apply(U **slot, U *to) { aim(slot, to); } };
struct AimsLast : Action { U **at, *kept; void apply(U **slot, U *to) { at = slot; kept = to; } ~AimsLast() { *at = kept; } };
template <class T> struct Sets : Action { void apply(T **slot, T *to) { *slot = to; } };
#endif`;

/** Makes a function too long to be run in place, so that its summary is used. */
const PADDING = `U pad = 0; ${'pad = pad * 3 + k; '.repeat(70)}`;

const SHARED = `#include <stdio.h>
#include <stdlib.h>
#include <string.h>
typedef unsigned U;
enum { N = ${LENGTH} };
typedef struct { U *p, *q, **rows, own[N]; } State;
State swapped(State);
U *made(void), **rows(void), *second(U *, U *), sum(const U *);
void aim(U **, U *), exchange(U **, U **), fill(U *, U);
static inline void point(U **p, U *to) { *p = to; }
#define SWAP(x, y) { U *t = x; x = y; y = t; }
#define ROTATE(x, y, z) { U *t = x; x = y; y = z; z = t; }
${CLASSES}`;

const LIBRARY = `U *made(void) { return (U *)calloc(N, sizeof(U)); }
U **rows(void) { U **all = (U **)malloc(9 * sizeof(U *)); for (int k = 0; k < 9; k++) all[k] = made(); return all; }
State swapped(State old) { State now = old; now.p = old.q; now.q = old.p; return now; }
U *second(U *p, U *q) { return q; }
void aim(U **p, U *to) { *p = to; }
void exchange(U **p, U **q) { U *old = *p; *p = *q; *q = old; }
void fill(U *p, U seed) { for (int k = 0; k < 40; k++) p[k] = (seed + k) * 2654435761u >> 8; }
U sum(const U *p) { U s = 0; for (int k = 0; k < 40; k++) s = s * 31 + p[k]; return s; }`;

const SLOTS = GRAMMAR.slot;
const ROWS = GRAMMAR.grid.flatMap((grid) => Array.from({ length: 9 }, (_, at) => `${grid}[${at}]`));
const DATA = [...SLOTS, 'x', 'y', 'table@', 'preset@', 'st->own', ...ROWS];

interface Case {
  rebinds: string[];
  /** The initialiser of a global pointer. */
  preset: string;
  /** What the kernel does before its loop. */
  prelude: string;
  /** Between the calls. */
  later: string[];
  calls: string[];
  /** What `relay` does to its two pointers after each of its calls. */
  turn: string;
  body: string[];
  effect: string;
  spread: string;
  /** What is read once the loop has ended, besides the data. */
  kept: string[];
}

const declarations = `extern U **grid@, **mesh@, *first@, *second@, *preset@, table@[N], scratch@[4], total@, n_calls@;
U *cached@(void), work@(U *, U *, int, int), kernel@(int, int, U *, U *, State *), run@(int);
void start@(State *, int), spread@(U, int);`;

const setup = ({
  rebinds,
  preset,
}: Case) => `U **grid@, **mesh@, *first@, *second@, table@[N], spare@[2 * N], *preset@ = ${preset};
U *cached@(void) { static U *kept; if (!kept) kept = made(); return kept; }
void start@(State *st, int flag) {
  grid@ = rows(); mesh@ = rows();
  st->rows = (U **)malloc(2 * sizeof(U *));
  ${SLOTS.map((slot) => `${slot} = (U *)calloc(N, sizeof(U));`).join(' ')}
  ${rebinds.join(' ')}
}`;

const callees = ({ effect, spread }: Case) => `U scratch@[4], total@, n_calls@;
void spread@(U k, int flag) { ${spread} }
U work@(U *p, U *q, int k, int flag) { ${effect} return k; }`;

const kernel = ({ prelude }: Case, loop: string[]) =>
  `U kernel@(int n, int flag, U *a, U *b, State *st) {\n  U s = 1; ${prelude}\n  ${loop.join('\n  ')}\n  return s;\n}`;

const relay = (turn: string) => `static U relay@(int flag, U *p, U *q, State *st) {
  U all = 0;
  for (int step = 0; step < 3; step++) { all = all * 3 + kernel@(8, flag, q, p, st); ${turn} }
  return all;
}`;

const caller = ({ calls, turn, later, kept }: Case) =>
  `${calls.some((call) => call.startsWith('relay')) ? relay(turn) : ''}
U run@(int flag) {
  U x[N] = {0}, y[N] = {0}, result = 0;
  State state = {0}, *st = &state;
  start@(st, flag);
  memset(cached@(), 0, N * sizeof(U)); memset(table@, 0, sizeof table@);
  total@ = n_calls@ = scratch@[0] = scratch@[1] = scratch@[2] = scratch@[3] = 0;
  ${DATA.map((name, at) => `fill(${name}, ${50 * at});`).join(' ')}
  ${calls.map((call) => `result = result * 3 + ${call};`).join(`\n  ${later.join(' ')}\n  `)}
  return ${['result', ...DATA.map((name) => `sum(${name})`), ...kept].map((each, at) => `${2 * at + 1} * ${each}`).join(' + ')};
}`;

const inProject = (extension: string, compiler: string): Language<Case> => ({
  generate(choices) {
    const writer = new Writer(extension === 'c' ? GRAMMAR : CPP_GRAMMAR, choices);
    const padded = (text: string) => (choices.chance(0.3) ? PADDING : '') + text;
    return {
      rebinds: writer.several('rebind', 0, 2),
      preset: writer.phrase('preset'),
      prelude: writer.phrase('prelude'),
      later: writer.several('rebind', 0, 1),
      calls: writer.several('call', 1, 2),
      turn: writer.phrase('turn'),
      body: writer.several('step', 1, 1),
      effect: padded(writer.phrase('effect')),
      spread: padded(writer.fill('for (int j = 0; j < ‹bound›; j++) scratch@[j] = k + j;')),
      kept: choices.chance(0.5) ? ['total@', 'scratch@[1]'] : [],
    };
  },

  // Each few cases are a program in a folder of their own, as the programs of a suite are.
  sources(cases) {
    const folders = Array.from({ length: Math.ceil(cases.length / PER_PROGRAM) }, (_, at) => {
      const some = cases.slice(at * PER_PROGRAM, (at + 1) * PER_PROGRAM);
      const all = (text: (program: Case, id: number) => string) =>
        some.map(({ id, program }) => named(text(program, id), id)).join('\n');
      const source = (name: string, ...parts: string[]) => [
        `program${at}/${name}.${extension}`,
        ['#include "shared.h"', ...parts].join('\n'),
      ];
      const loop = ({ body }: Case, id: number) => [`for (int i = 0; i < n; i++) { // ${mark(id)}`, ...body, '}'];
      return [
        [`program${at}/shared.h`, `${SHARED}\n${all(() => declarations)}`],
        source('library', LIBRARY),
        source('setup', all(setup)),
        source('callees', all(callees)),
        source(
          'kernels',
          all((program, id) => kernel(program, loop(program, id))),
        ),
        source(
          'main',
          all(caller),
          `int main(int count, char **words) {`,
          all(() => 'printf("%u", run@(count > 1));'),
          '}',
        ),
      ];
    });
    return Object.fromEntries(folders.flat());
  },

  async run(cases, folder) {
    const parts = cases.map(({ id, program, clauses }) => {
      const own = [
        setup(program),
        callees(program),
        kernel(program, reordered(program.body, clauses)),
        caller(program),
      ];
      return named([declarations, ...own].join('\n'), id);
    });
    const main = `int main() {\n${cases.map(({ id }) => `compare(${id}, run_${id});`).join('\n')}\n}`;
    const files = { [`run.${extension}`]: [SHARED, LIBRARY, DRIVER, ...parts, main].join('\n') };
    await execute(folder, files, compiler, '-w', '-o', 'run', `run.${extension}`);
    return execute(folder, {}, `${folder}/run`);
  },
});

const PER_PROGRAM = 10;
const named = (text: string, id: number) => text.replaceAll('@', `_${id}`);

const DRIVER = `${ORDER_TABLE}
#define LIKE(x) __typeof__(x)
#define SET(to, from) memcpy(&(to), &(from), sizeof(to))
static void compare(int id, U (*run)(int)) {
  for (int flag = 0; flag < 2; flag++) {
    printf("%d", id);
    for (order = 0; order < 3; order++) printf(" %u", run(flag));
    printf("\\n");
  }
}`;

test.each([
  ['c', 'gcc'],
  ['cpp', 'g++'],
])(
  'parallel loops of a program of several .%s files compute the same in any order',
  (extension, compiler) => expectParallelLoopsCommute(inProject(extension, compiler), 50),
  0,
);
