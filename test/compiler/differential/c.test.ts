import { test } from 'vitest';
import { cFamily, COMMON_GRAMMAR } from './c-family';
import type { Grammar } from './grammar';
import { expectParallelLoopsCommute } from './harness';

// `ptr` points to numbers, `arr` is an array of them, `box` holds two pointers, `rows` is an array of pointers.
const GRAMMAR: Grammar = {
  ...COMMON_GRAMMAR,
  object: [
    'U ‹+arr:x›[N]; filled(‹:x›);',
    'U ‹+arr›[N] = {1, 2, 3, 4, 5, 6, 7, 8, 9};',
    'U *‹+ptr› = calloc(N, sizeof(U));',
    'U *‹+ptr:x› = malloc(N * sizeof(U)); memcpy(‹:x›, g, N * sizeof(U));',
    'Block ‹+block› = {{3, 1, 4, 1, 5, 9, 2, 6}};',
    'Shifted ‹+shifted› = {{2, 7, 1, 8, 2, 8}};',
    'U ‹+arr›[N] = {1}; Mixed ‹+mixed› = {{{2, 7}, {1, 8, 2, 8}}};',
    'U ‹+grid›[2][N] = {{1, 2, 3}, {4, 5, 6}};',
  ],
  ptr: [
    ...Array(3).fill('‹=arr›'),
    'g',
    'h',
    'kept',
    '(‹ptr› + ‹offset›)',
    '(&‹ptr›[‹offset›])',
    '(‹condition› ? ‹ptr› : ‹ptr›)',
    '(t++, ‹ptr›)',
    '({ U *inner = ‹ptr›; inner; })',
    '((U *)(void *)‹ptr›)',
    '((U *)((char *)‹ptr› + 4 * ‹offset›))',
    '((U *)((uintptr_t)‹ptr› + 4 * ‹offset›))',
    '((U *)(int *)‹ptr›)',
    '((U *)((Pair *)‹ptr› + 1))',
    '‹box›.p',
    '‹box›.q',
    '‹=nest›.box.p',
    '‹=nest›.all[1]',
    '‹=rows›[‹offset›]',
    '(*‹=handle›)',
    '‹=block›.data',
    '‹=shifted›.flat',
    '‹=shifted›.packet.body',
    '‹=mixed›.wide.body',
    '‹=grid›[flag]',
    '(*‹=grid›)',
    'same(‹ptr›)',
    'second(‹ptr›, ‹ptr›)',
    'first_of(‹box›)',
    'through(&‹=box›)',
    'unseen(‹ptr›)',
    'remember(‹ptr›)',
    'variadic(1, ‹ptr›)',
    'indirect(‹ptr›)',
    '((U *)memcpy(‹ptr›, "", 0))',
    '((U *)memset(‹ptr›, 0, 0))',
    '((U *)strncpy((char *)‹ptr›, "", 0))',
    '((U *)strcat((char *)‹ptr›, ""))',
    '((U *)__builtin_assume_aligned(‹ptr›, 4))',
    '((Pun){.number = ‹ptr›}.other)',
    '((U *[]){‹ptr›, ‹ptr›}[flag])',
  ],
  box: [
    '((Box){‹ptr›, ‹ptr›})',
    '((Box){.q = ‹ptr›, .p = ‹ptr›})',
    'boxed(‹ptr›)',
    'flipped(‹box›)',
    '‹=nest›.box',
    '(‹condition› ? ‹box› : ‹box›)',
  ],
  setup: [
    ...Array(4).fill('U *‹+ptr› = ‹ptr›;'),
    '‹object›',
    'Box ‹+box› = ‹box›;',
    'Box ‹+box› = {‹ptr›, ‹ptr›};',
    'Box ‹+box:x›; memcpy(&‹:x›, &‹=box›, sizeof(Box));',
    'Nest ‹+nest› = {‹box›, {‹ptr›, ‹ptr›}};',
    'Nest ‹+nest› = ‹=nest›;',
    'Block ‹+block› = ‹=block›;',
    'U *‹+rows›[3] = {‹ptr›, ‹ptr›, ‹ptr›};',
    'U **‹+rows:x› = malloc(3 * sizeof(U *)); ‹:x›[0] = calloc(N, 4); ‹:x›[1] = calloc(N, 4); ‹:x›[2] = ‹ptr›;',
    'U **‹+rows:x› = malloc(16); ‹:x›[0] = calloc(N, 4); ‹:x›[1] = ‹ptr›; ‹:x› = realloc(‹:x›, 24); ‹:x›[2] = calloc(N, 4);',
    'U **‹+handle› = &‹=ptr›;',
    'U **‹+handle› = &‹=box›.p;',
    'U **‹+handle› = ‹=rows› + ‹offset›;',
    'U *‹+ptr:x›; memcpy(&‹:x›, &‹=ptr›, sizeof(U *));',
    'U *‹+ptr:x›; aim(&‹:x›, ‹ptr›);',
    'U *‹+ptr:x›; { char *end, *text = (char *)‹ptr›; *text = 0; strtol(text, &end, 10); ‹:x› = (U *)end; }',
    'U *‹+ptr:x›; { char text[32]; sprintf(text, "%p", (void *)‹ptr›); sscanf(text, "%p", (void **)&‹:x›); }',
    'U *‹+scalar› = &t;',
    '‹rebind›',
    '‹rebind›',
    'if (‹condition›) { ‹rebind› }',
    'for (int k = 0; k < n / 4; k++) { ‹rebind› }',
  ],
  rebind: [
    '‹=ptr› = ‹ptr›;',
    '‹=ptr›++;',
    'kept = ‹ptr›;',
    '‹=box›.p = ‹ptr›;',
    '‹=box› = ‹box›;',
    '‹=rows›[‹offset›] = ‹ptr›;',
    '*‹=handle› = ‹ptr›;',
    'exchange(&‹=ptr›, &‹=ptr›);',
    'exchange(&‹=box›.p, &‹=ptr›);',
    'memmove(‹=rows:x›, ‹:x› + 1, 2 * sizeof(U *));',
  ],
  local: ['U *‹+ptr› = ‹ptr›;', 'Box ‹+box› = ‹box›;', '‹rebind›', 't = ‹value›;'],
  cell: [...Array(6).fill('‹ptr›[‹index›]'), '*(‹ptr› + ‹index›)', '*at(‹ptr›, ‹index›)', '*‹=scalar›', 't'],
  step: [
    ...Array(8).fill('‹ptr›[‹index›] = ‹value›;'),
    '‹cell› += ‹value›;',
    ...Array(2).fill('‹=mixed:x›.wide.body[‹index›] = ‹:x›.narrow.halves[2 * (‹index›) + 2 + ‹offset›] + i + 1;'),
    's += ‹value›;',
    'if (‹condition›) ‹ptr›[‹index›] = ‹value›;',
    'store(‹ptr›, ‹index›, ‹value›);',
    'memmove(&‹ptr›[‹index›], &‹ptr›[‹index›], sizeof(U));',
    'memmove(&‹ptr›[‹index›], &‹ptr›[‹index›], 6);',
    'memmove((short *)‹ptr› + 2 * i, (float *)‹ptr› + ‹index›, 4);',
    'memset(&‹ptr›[‹index›], i, 4 + ‹offset›);',
    '((unsigned char *)‹ptr›)[‹index›] = ‹value›;',
    '((AnyShort *)‹ptr›)[‹index›] = ‹value›;',
    '((Pair *)‹ptr›)[i].second = ‹value›;',
    'qsort(‹ptr› + 2 * i, 1 + ‹offset›, sizeof(U), ascending);',
    'qsort(‹ptr› + 2 * i, 2, sizeof(U), scrambled);',
    's += memcmp(&‹ptr›[‹index›], &‹ptr›[‹index›], 8) > 0;',
    '{ int count; char text[32]; sprintf(text, "%u%n", ‹value›, &count); ‹ptr›[i] = count; }',
    '{ char text[32]; ‹ptr›[i] = t; sprintf(text, "%u%n", i * i * i, (int *)&t); }',
  ],
};

const HELPERS = `#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
typedef struct { U *p, *q; } Box;
typedef struct { Box box; U *all[2]; } Nest;
typedef struct { U data[N]; } Block;
typedef struct { U first, second; } Pair;
typedef union { U flat[N + 1]; struct { U head, body[N]; } packet; } Shifted;
typedef union { struct { U head[2], body[N]; } wide; struct { unsigned short tag, halves[2 * N + 3]; } narrow; } Mixed;
typedef union { U *number, *other; } Pun;
typedef unsigned short __attribute__((may_alias)) AnyShort;
static U *same(U *p) { return p; }
static U *second(U *p, U *q) { return q; }
static U *at(U *p, int k) { return &p[k]; }
static U *first_of(Box box) { return box.p; }
static U *through(const Box *box) { return box->q; }
static U *remember(U *p) { U *old = kept; kept = p; return old; }
static U *variadic(int count, ...) { va_list list; va_start(list, count); U *p = va_arg(list, U *); va_end(list); return p; }
static U *(*indirect)(U *) = same;
static Box boxed(U *p) { Box box = {p, p + 1}; return box; }
static Box flipped(Box box) { U *p = box.p; box.p = box.q; box.q = p; return box; }
static void aim(U **p, U *to) { *p = to; }
static void exchange(U **p, U **q) { U *old = *p; *p = *q; *q = old; }
static int ascending(const void *v, const void *w) { return (*(const U *)v > *(const U *)w) - (*(const U *)v < *(const U *)w); }
static int scrambled(const void *v, const void *w) { const U *p = v, *q = w; return (*p ^ h[2]) > (*q ^ h[2]) ? 1 : -1; }
static void store(U *p, int k, U value) { p[k] = value; }`;

const c = cFamily({
  extension: 'c',
  grammar: GRAMMAR,
  helpers: HELPERS,
  hidden: `#define LIKE(x) __typeof__(x)
#define SET(to, from) memcpy(&(to), &(from), sizeof(to))
static void reset(void) { kept = g; }`,
  data: {
    arr: (name) => name,
    ptr: (name) => name,
    box: (name) => `${name}.p) + sum(${name}.q`,
    nest: (name) => `${name}.box.p) + sum(${name}.all[1]`,
    rows: (name) => `${name}[0]) + sum(${name}[1]) + sum(${name}[2]`,
    block: (name) => `${name}.data`,
    mixed: (name) => `${name}.wide.body`,
    shifted: (name) => `${name}.flat`,
    grid: (name) => `${name}[0]) + sum(${name}[1]`,
  },
  cell: {
    arr: (name) => `${name}[#]`,
    ptr: (name) => `${name}[#]`,
    box: (name) => `${name}.p[#]`,
    nest: (name) => `${name}.box.q[#]`,
    rows: (name) => `${name}[1][#]`,
    handle: (name) => `(*${name})[#]`,
    block: (name) => `${name}.data[#]`,
    shifted: (name) => `${name}.flat[#]`,
    grid: (name) => `${name}[1][#]`,
  },
  compiler: ['gcc'],
});

test('parallel C loops compute the same in any order', () => expectParallelLoopsCommute(c, 500), 0);
