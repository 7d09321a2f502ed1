import { expect, test } from 'vitest';
import type { LoopOptions } from '../../../server/src/protocol/loops';
import { analyse, checkLoops } from '../check';

const MSVC: LoopOptions = { toolchain: { compiler: 'msvc', system: 'windows', processor: 'x86-64' } };

test.each<[string, string, LoopOptions]>([
  ['c', '__GNUC__ > 4 && __linux__ && __x86_64__ && __STDC_VERSION__ == 201710L && !defined _WIN32', {}],
  ['c', '_MSC_VER && _WIN32 && _M_X64 && !defined __GNUC__ && LONG_MAX == INT_MAX', MSVC],
  ['c', '!defined __STDC_VERSION__ && __STRICT_ANSI__', { standard: 'c89' }],
  ['cpp', '__cplusplus == 201402L && !defined __STRICT_ANSI__', { standard: 'gnu++14' }],
  ['c', '!defined __linux__', { undefines: ['__linux__'] }],
  ['cpp', 'defined(__has_include) && __has_include(<vector>) && !__has_include("no.h")', {}],
])('in %s, %s', async (extension, condition, options) => {
  const { loops } = await analyse(extension, `#if ${condition}\nvoid f() { for (;;); }\n#endif`, options);
  expect(loops).toHaveLength(1);
});

test('headers are searched in the order of the compiler, and the standard ones are not read', async () => {
  const files = {
    '/q/a.h': '#define A 1',
    '/i/a.h': '#define A 2',
    '/i/b.h': '#define B 1\n#include_next <b.h>',
    '/s/b.h': '#define C 1',
    '/s/stdio.h': '#undef A',
  };
  const { loops, problems } = await analyse(
    'c',
    '#include "a.h"\n#include <b.h>\n#include <stdio.h>\n#if A == 1 && B && C\nvoid f() { for (;;); }\n#endif',
    { files, quotedIncludePaths: ['/q'], includePaths: ['/i'], systemIncludePaths: ['/s'] },
  );
  expect([loops.length, problems]).toEqual([1, []]);
});

test('without strict aliasing, types do not keep pointers apart', async () => {
  const copy = (verdict: string) => `void f(int *p, float *q, int n) {
    for (int i = 0; i < n; i++) // ${verdict}
      p[i] = q[i];
  }`;
  await checkLoops('c', copy('parallel'));
  await checkLoops('c', copy('conditional'), { strictAliasing: false });
});

test('on Windows, long has 32 bits', async () => {
  const strided = (verdict: string) => `void f(double *a) {
    for (int i = 0; i < 8; i++) // ${verdict}
      a[(unsigned long)i * 0x80000000UL] = i;
  }`;
  await checkLoops('c', strided('parallel'));
  await checkLoops('c', strided('carried'), MSVC);
});

test('whoever includes a header can call its static functions, so its own calls are not all', async () => {
  const text = (verdict: string) => `static double a[9], b[9];
    static void shift(double *p, double *q) {
      for (int i = 1; i < 9; i++) p[i] = q[i - 1]; // ${verdict}
    }
    void use(void) { shift(a, b); }`;
  await checkLoops('c', text('parallel'));
  await checkLoops('h', text('conditional'));
});
