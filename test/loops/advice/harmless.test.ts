import { expect, test } from 'vitest';
import { everyEdit, fixAll, fixesAt } from './fixing';

const c = (body: string, outside = '') =>
  `${outside}\ndouble x[999], g[999];\nint k[999];\ndouble f(int n, int *p) {\n${body}\n}\n`;
const each = (statement: string) => `for (int i = 0; i < n; i++) ${statement}`;
const extreme = (start: string, fold: string) =>
  c(`double m = ${start};\n${each(fold)}\nreturn m;`, '#include <math.h>\n#include <float.h>');
const fortran = (declarations: string, body: string) =>
  `subroutine f(n, g)\ninteger :: n, i\nreal :: g(n)\n${declarations}\n${body}\nend\n`;
const scratch = 'do i = 1, n\nw(1) = i\nw(2) = 2\ng(i) = w(1) * w(2)\nend do';

test.each([
  ['a.c', 'skips reads', c(`int ok = n > 3;\n${each('ok = ok && p[i] > 0;')}\nreturn ok;`)],
  ['a.c', 'skips reads', c(`int bad = 0;\n${each('bad = bad || 9 / (i - 3) > 0;')}\nreturn bad;`)],
  ['a.c', 'start as NaN', extreme('NAN', 'm = fmax(m, x[i]);')],
  ['a.c', 'start as NaN', extreme('x[0]', 'if (x[i] < m) m = x[i];')],
  ['a.c', 'NaN in the data', extreme('0', 'm = m > x[i] ? m : x[i];')],
  ['a.cpp', 'NaN in the data', `#include <algorithm>\n${extreme('0', 'm = std::max(x[i], m);')}`],
  ['a.c', 'convert the bound', c(`unsigned long m = 9;\nfor (int i = n; i < m; i++) g[i + 1] = 1;\nreturn 0;`)],
  ['a.c', 'stack', c(`double w[n];\n${each('{ w[0] = x[i]; g[i] = w[0]; }')}\nreturn 0;`)],
  ['a.c', 'OpenACC', c(`${each('g[i] = 1;')}\nreturn 0;`, '#pragma acc routine(f) seq')],
  [
    'a.cpp',
    'lambda',
    'double g[9];\nvoid f() {\nauto l = [] { int t[9] = {};\nfor (int i = 0; i < 9; i++) t[i] = i;\nreturn t[3]; };\nchar a[l()];\n}',
  ],
  [
    'a.cpp',
    'constexpr',
    '#define CONSTEXPR constexpr\nCONSTEXPR int f(int n) { int s = 0;\nfor (int i = 0; i < n; i++) s += i;\nreturn s; }',
  ],
  ['a.f90', 'stack', fortran('real :: w(n)', scratch)],
  ['a.c', 'stack', c(`double v[99000], w[99000];\n${each('{ v[0] = w[0] = x[i]; g[i] = v[0] * w[0]; }')}\nreturn 0;`)],
  ['a.c', 'preprocessor', c(`${each('{\n#if _OPENMP && FAST\ng[i] = 1;\n#endif\nx[i] = 2;\n}')}\nreturn 0;`)],
])('%s gets no directive: %s (%#)', async (path, reason, text) => {
  const fixed = await fixAll(path, text);
  expect(fixed.text).toBe(text);
  expect(fixed.notes).toEqual([expect.objectContaining({ message: expect.stringContaining(reason) })]);
  expect(await everyEdit(path, text)).toEqual([]);
});

test.each([
  ['a.c', 'reduction(&&:ok)', c(`int ok = 1;\n${each('ok = p[i] > 0 && ok;')}\nreturn ok;`)],
  ['a.c', 'reduction(max:m)', extreme('-INFINITY', 'm = fmax(x[i], m);')],
  ['a.c', 'reduction(min:m)', extreme('DBL_MAX', 'if (x[i] < m) m = x[i];')],
  ['a.c', 'reduction(max:m)', extreme('-1.5', 'm = x[i] > m ? x[i] : m;')],
  ['a.cpp', 'reduction(max:m)', `#include <algorithm>\n${extreme('0', 'm = std::max(m, x[i]);')}`],
  ['a.c', 'parallel for', c(`unsigned m = n;\nfor (int i = 1; i < m; i++) g[i] = 1;\nreturn 0;`)],
  ['a.c', 'parallel for', c(`${each('{\n#ifdef _OPENMP\ng[i] = 1;\n#else\ng[0] = 1;\n#endif\n}')}\nreturn 0;`)],
  ['a.f90', 'private(w)', fortran('real, allocatable :: w(:)\nallocate(w(n))', scratch)],
  ['a.f90', 'reduction(max:m)', fortran('real :: m\nm = -huge(m)', 'do i = 1, n\nm = max(m, g(i))\nend do\ng(1) = m')],
])('%s, its harmless neighbour, gets %s (%#)', async (path, clause, text) => {
  expect((await fixAll(path, text)).text).toContain(clause);
});

test('a loop that reaches its index under another name gets no directive', async () => {
  const text = fortran('', 'associate (row => i)\ndo i = 1, n\ng(row) = 1\nend do\nend associate');
  expect((await fixAll('a.f90', text)).text).toBe(text);
  expect(await everyEdit('a.f90', text)).toEqual([]);
});

test('a function with a syntax error is not edited, and its neighbour is', async () => {
  const sound = `void sound(int n) {\n${each('g[i] = 2;')}\n}\n`;
  const broken = c(`${each('g[i] = 1;')}\nn = = 3;\nreturn 0;`);
  expect((await fixAll('a.c', broken + sound)).text).toBe(
    broken + sound.replace('for', '#pragma omp parallel for\nfor'),
  );
});

test('a loop over iterators is offered threads, but not lanes', async () => {
  const text =
    '#include <vector>\nvoid f(std::vector<int> &v) {\nfor (auto it = v.begin(); it != v.end(); ++it) *it = 1;\n}';
  expect((await everyEdit('a.cpp', text)).map(({ title }) => title)).toEqual([expect.stringContaining('parallel for')]);
});

test.each([
  ['a.c', 'int a[9];\nvoid f(void) { /* one\n  two */ for (int i = 1; i < 9; i++) a[i] = a[i - 1];\n}'],
  ['a.js', 'function f(a) {\n  const s = `one\n  two`; for (let i = 1; i < 9; i++) a[i] = a[i - 1];\n}'],
])('`ignore` goes after a comment or string that ends on the line: %s', async (path, text) => {
  const fix = (await fixesAt(path, text, 3)).find(({ title }) => title === 'Ignore this loop')!;
  expect(fix.text).toMatch(/two(?: \*\/|`;)\n {2}\/[*/] tokenloop: ignore.*\n {2}for/);
  expect(await fixesAt(path, fix.text, 5)).toEqual([]);
});
