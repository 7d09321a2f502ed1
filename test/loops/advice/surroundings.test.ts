// What a fix must respect around its loop: macros, comments, the language's version, and the stack.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../temporary';
import { fixAll } from './fixing';

const restructured = async (path: string, text: string) => (await fixAll(path, text, { restructure: true })).text;
const inC = (body: string) => `double a[2000][2000], b[2000][2000], c[2000][2000];\nvoid f(int n) {\n${body}\n}\n`;
const transpose = (extra = '') => `do j = 1, 2000\ndo i = 1, 2000\na(i, j) = b(j, i)${extra}\nend do\nend do`;
const ARRAYS = 'common a(2000, 2000), b(2000, 2000)';

test("a new variable hides none that a header's macro uses", async () => {
  const folder = temporaryFolder({ 'bias.h': 'extern int ii;\n#define BIAS \\\n (ii * 0.5)\n' });
  const nest = inC('for (int i = 0; i < n; i++)\nfor (int j = 0; j < n; j++) a[i][j] = b[j][i] + BIAS;');
  expect(await restructured(join(folder, 'a.c'), `#include "bias.h"\n${nest}`)).toContain('for (int ii2 = 0;');
});

test('C89 gets its new indices beside the old ones', async () => {
  const nest = '  int i, j;\n  for (i = 0; i < n; i++)\n    for (j = 0; j < n; j++) a[i][j] = b[j][i];';
  expect(await restructured('a.c', inC(nest))).toMatch(
    /int i, j;\n {2}int ii;\n {2}int jj;\n.* private\(jj, i, j\).*\n {2}for \(ii = 0;/,
  );
});

test.each([
  [
    'a.c',
    inC(`for (int i = 0; /* c1 */ i < n; i++) { // c2
           for (int j = 0; j < n; j++) {
             a[i][j] = b[j][i]; // c3
           } // c4
           /* c5 */
         } // c6`),
  ],
  [
    'a.f90',
    `subroutine f\n${ARRAYS}\ndo j = 1, 2000 ! c1\ndo i = 1, 2000 ! c2\na(i, j) = b(j, i) ! c3\nend do ! c4\n! c5\nend do ! c6\nend\n`,
  ],
])('tiling keeps every comment of %s', async (path, text) => {
  const fixed = await restructured(path, text);
  expect(fixed).toContain('jj');
  expect(fixed.match(/\bc\d/g)).toEqual(['c1', 'c2', 'c3', 'c4', 'c5', 'c6']);
});

test.each([
  ['nothing', `subroutine f\n${ARRAYS}\n${transpose(' + min(1, i)')}\nend\n`, true],
  ['an undeclared dummy', `subroutine f(min)\n${ARRAYS}\n${transpose(' + min')}\nend\n`, false],
  ['a string', `subroutine f(kind)\ncharacter(*) kind\n${ARRAYS}\n${transpose()}\nend\n`, false],
  [
    'a module',
    `module m\ninteger min\ncontains\nsubroutine f\n${ARRAYS}\n${transpose()}\nend subroutine\nend\n`,
    false,
  ],
])('an intrinsic that %s hides', async (_, text, isTiled) => {
  expect((await restructured('a.f90', text)).includes('block')).toBe(isTiled);
});

test('Fortran loops share no region if one reads what is an inner index of the other', async () => {
  const nest = (index: string, value: string) =>
    `do j = 1, 2000\ndo ${index} = 1, 2000\na(${index}, j) = ${value}\nend do\nend do`;
  const { text } = await fixAll(
    'a.f90',
    `subroutine f\n${ARRAYS}\nk = 3\n${nest('i', 'k')}\n${nest('k', 'b(k, j)')}\nend\n`,
    {},
  );
  expect(text.match(/parallel do/g)).toHaveLength(2);
});

test('large Fortran arrays are kept off the stack, or named', async () => {
  const body = `real a(2000, 2000), small(9)\n${transpose()}\nend\n`.replace('b(j, i)', 'i');
  expect((await fixAll('a.f90', `program p\n${body}`)).text).toContain('small(9)\nsave a\n!$omp');
  const { text, notes } = await fixAll('a.f90', `subroutine f\n${body}`);
  expect(text).not.toContain('save');
  expect(notes[0]).toMatchObject({ line: 2, isApplied: false, message: expect.stringContaining('`a` on the stack') });
});

test('a wavefront that threads would not share is not made', async () => {
  const nest =
    'for (int i = 1; i < 700; i++)\nfor (int j = 1; j < 700; j++) a[i][j] = sin(a[i - 1][j]) + cos(a[i][j - 1]);';
  const text = `#include <math.h>\n${inC(nest)}`;
  expect(await restructured('a.c', text)).toBe(text);
});

test('a scalar under `decltype` is not expanded', async () => {
  const nest = `for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) {
    double s = 0;
    for (int k = 0; k < n; k++) s += a[i][k] * b[k][j];
    decltype(s) twice = 2 * s;
    c[i][j] = twice;
  }`;
  expect(await restructured('a.cpp', inC(nest))).toContain('decltype(s)');
});

test.each([
  [
    'a.c',
    `#include <fenv.h>\n#include <math.h>\n${inC('for (int i = 0; i < n; i++) a[0][i] = log(b[0][i]);\nc[0][0] = fetestexcept(FE_INVALID);')}`,
    /floating-point flag/,
  ],
  [
    'a.cpp',
    `#include <vector>\nstd::vector<double> v;\n${inC('try {\nfor (int i = 0; i < n; i++) a[0][i] = v.at(i);\n} catch (...) {}')}`,
    /may throw/,
  ],
])('an error in a loop of %s is still seen', async (path, text, reason) => {
  expect(await fixAll(path, text)).toMatchObject({ text, notes: [{ message: expect.stringMatching(reason) }] });
});

test.each([
  ['integer i, j, n', 'min(jj + 31, n)'],
  ['integer(8) i, j\ninteger n', 'min(jj + 31, int(n, kind(jj + 31)))'],
  ['integer i, j\ninteger(8) n', 'min(jj + 31, int(n, kind(jj + 31)))'],
  ['integer i, j\ninteger(8), parameter :: n = 2000', 'min(jj + 31, int(n, kind(jj + 31)))'],
])('`min` gets integers of one kind after `%s`', async (declarations, expected) => {
  const text = `subroutine f${declarations.includes('parameter') ? '' : '(n)'}\n${declarations}\n${ARRAYS}\n${transpose().replaceAll('2000', 'n')}\nend\n`;
  expect(await restructured('a.f90', text)).toContain(expected);
});
