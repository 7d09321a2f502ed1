import { expect, test } from 'vitest';
import { expectAsCommented } from '../expectations';
import { MemoryProject } from './memory';
import { check, checkAlone } from './pointer-programs';

const CITED = 'This rests on the code that sets these pointers';

test.each(['a[i] = b[i - 1]', 's->p[i] = s->q[i - 1] + table[i + 1]', 'x[i] = y[i - 1] + s->p[0]'])(
  'pointers from different calls of an allocator are apart: %s',
  async (body) => expect(await check('parallel', body)).toContain(CITED),
);

test.each([
  ['an assignment', 's->p = s->q + 1;'],
  ['a pointer to the member', 'double **to = &s->p; *to = s->q;'],
  ['a step past the member before', '(&s->p)[1] = s->p;'],
  ['a copy of the record', 'State copy = { a, a }; *s = copy;'],
  ['memcpy', 'memcpy(&s->p, &s->q, 8);'],
  ['a copy of bytes', 'for (int k = 0; k < 8; k++) ((char *)s)[k] = ((char *)s)[k + 8];'],
  ['an integer', 'long bits = (long)s->q; s->p = (double *)bits;'],
  ['a union', 'union { double *p; long bits; } one, two; one.p = s->q; two.bits = one.bits; s->p = two.p;'],
  ['a cast to another record', '((Twin *)s)->first = s->q;'],
  ['a cast to its first member', '*(double **)s = s->q;'],
  ['realloc', 'State *old = got(24); old->p = old->q = a; s = realloc(old, 48);'],
  ['an allocator that keeps its object', 's->p = cached(); s->q = cached();'],
  ['a function out of view', 'unseen(s);'],
  ['a call through a pointer', 'void (*act)(State *) = join; act(s);'],
  ['a callback', 'atexit(joinGlobal);'],
  ['an initialiser', 's->p = early; s->q = table;'],
])('what may join two pointers is seen: %s', async (_, more) => {
  const top = [
    /join\b/.test(more) ? 'void join(State *it) { it->p = it->q; }' : '',
    /joinGlobal/.test(more) ? 'void joinGlobal(void) { s->p = s->q; }' : '',
    /early/.test(more) ? 'double *early = table;' : '',
  ];
  await check('conditional', 's->p[i] = s->q[i - 1]', more, undefined, top.join('\n'));
});

test('a call through a pointer reaches only the functions that were put in it', async () => {
  const top = 'static void clear(void *data) { ((State *)data)->p[0] = 0; }';
  await check('parallel', 's->p[i] = s->q[i - 1]', 'void (*act)(void *) = clear; act(s);', undefined, top);
});

test('a function that nothing calls yet may be called with anything', async () => {
  await check('conditional', 'a[i] = b[i - 1]', '', undefined, 'void aim(double *p, double *q) { a = p; b = q; }');
});

test('rows that are each allocated by themselves are apart', async () => {
  expect(await check('parallel', 'r[i][0] = t[i - 1][0] + r[i][1]')).toContain(CITED);
});

test.each([
  'u[1] = u[2];',
  'double *one = got(80); for (int k = 0; k < 9; k++) u[k] = one;',
  'double *one = got(80); u[1] = one; u[2] = one;',
  'double *one = got(80); again: u[n] = one; if (n--) goto again;',
  'u[1] = u[2] = got(80);',
  'u[1] = cached(); u[2] = cached();',
  'for (int k = 0; k < 9; k++) u[k] = a + k;',
  'memcpy(u, u + 1, 16);',
])('rows may overlap after %s', async (more) => void (await check('conditional', 'r[i][0] = r[i][1]', more)));

test('pointers to the starts of arrays are equal or apart', async () => {
  expect(await check('parallel', 'x[i] = 2 * y[i]', '', 'a, n ? a : b, u, v')).toContain(CITED);
  await check('parallel', 'r[i][1] = t[i][1] + t[i][0]', '', 'a, b, u, n ? u : v');
  await check('conditional', 'x[i] = y[i - 1]', '', 'a, n ? a : b, u, v');
  await check('conditional', 'x[i] = 2 * y[i]', '', 'a, n ? a + 1 : b, u, v');
  await check('conditional', 'r[i][1] = t[i][1]', 'v[1] = u[2];');
});

test('different rows of one table are apart at a call', async () => {
  await check('parallel', 'x[i] = y[i - 1]', '', 'u[n], u[1 - n], u, v');
  await check('conditional', 'x[i] = y[i - 1]', '', 'u[n], u[2 - n], u, v');
  await check('conditional', 'x[i] = y[i - 1]', 'u[0] = u[1];', 'u[n], u[1 - n], u, v');
});

test('in a library, only what is static is all in view', () =>
  checkAlone(
    'library.c',
    `#include <stdlib.h>
    static double *a, *b;
    double *c, *d;
    void start(int n) { a = malloc(n); b = malloc(n); c = malloc(n); d = malloc(n); }
    void step(int n, double *given) {
      for (int i = 1; i < n; i++) a[i] = b[i - 1] + given[i - 1]; // expect: parallel
      for (int i = 1; i < n; i++) c[i] = d[i - 1]; // expect: conditional
    }`,
  ));

test('objects of one class each have their own storage, unless they trade it', () =>
  checkAlone(
    'main.cpp',
    `#include <vector>
    struct Field { double *data; Field(int n) : data(new double[n]) {} };
    struct Mesh { Field u, v; Mesh(int n) : u(n), v(n) {} };
    void relax(Mesh &m, int n) {
      for (int i = 1; i < n; i++) m.u.data[i] = m.v.data[i - 1]; // expect: parallel
    }
    void shift(double *p, std::vector<double> &v, int n) {
      for (int i = 1; i < n; i++) p[i] = v[i - 1]; // expect: conditional
    }
    int main() {
      Mesh m(9);
      relax(m, 9);
      std::vector<double> one(9), two(9);
      double *p = one.data();
      one.swap(two);
      shift(p, two, 9);
    }`,
  ));

test('a lambda that is handed away may be called with anything', () =>
  checkAlone(
    'main.cpp',
    `double a[9], b[9];
    int main() {
      auto shift = [](double *x, double *y) {
        for (int i = 1; i < 9; i++) x[i] = y[i - 1]; // expect: conditional
      };
      shift(a, b);
      unseen(shift);
    }`,
  ));

test.each([
  ['parallel', '', ''],
  ['parallel', ' => null()', ''],
  ['parallel', '', 't => u; u => v; v => t'],
  ['conditional', '', 't => u; u => v; v => u'],
  ['conditional', '', 'v => u(2:)'],
])('Fortran pointers in a module are %s after "%s" and "%s"', (verdict, initial, more) =>
  checkAlone(
    'main.f90',
    `module fields
      real, pointer :: u(:)${initial}, v(:)${initial}
    contains
      subroutine step
        do i = 2, 8 ! expect: ${verdict}
          u(i) = v(i - 1)
        end do
      end subroutine
    end module
    program main
      use fields
      real, pointer :: t(:)
      allocate(u(9), v(9))
      ${more}
      call step
    end program`,
  ),
);

test('a Fortran component may start at a target', () =>
  checkAlone(
    'main.f90',
    `module fields
      real, target, save :: first(9)
      type box
        real, pointer :: p(:) => first
      end type
      type(box) :: one
    contains
      subroutine step
        do i = 2, 8 ! expect: conditional
          one%p(i) = first(i - 1)
        end do
      end subroutine
    end module
    program main
      use fields
      call step
      allocate(one%p(9))
    end program`,
  ));

test('in a library, a parameter may point at the variables of its other files', async () => {
  const text = `double peek(int);
    void fill(double *p, int n) { for (int i = 1; i < n; i++) p[i] = peek(i - 1); } // expect: conditional`;
  const other =
    'static double table[99];\ndouble peek(int i) { return table[i]; }\ndouble *all(void) { return table; }';
  expectAsCommented(text, (await new MemoryProject({ 'fill.c': text, 'peek.c': other }).analyse('fill.c')).report);
});

test('a container that is returned keeps its elements', () =>
  checkAlone(
    'main.cpp',
    `#include <vector>
    double *x, *y;
    void shift() { for (int i = 1; i < 9; i++) x[i] = y[i - 1]; } // expect: conditional
    std::vector<double> made(double *&first) { std::vector<double> v(9); first = v.data(); return v; }
    int main() { auto kept = made(x); y = kept.data(); shift(); }`,
  ));

test.each([
  ['parallel', '{ .q = malloc(80), .p = malloc(80) };'],
  ['parallel', '{ "heat", malloc(80), malloc(80) }; gethostname(s.name, 8);'],
  ['parallel', '{ .p = malloc(80), malloc(80) };'],
  ['conditional', '{ .q = one, .p = one };'],
  ['conditional', '{ .p = one, one };'],
  ['conditional', '{ .p = one, .q = malloc(80), .q = one };'],
  ['conditional', '{ .name[0] = 1, .p = one, one };'],
])('members are %s after the initialiser %s', (verdict, rest) =>
  checkAlone(
    'main.c',
    `#include <stdlib.h>
    typedef struct { char name[8]; double *p, *q; } State;
    void step(State *s) { for (int i = 1; i < 9; i++) s->p[i] = s->q[i - 1]; } // expect: ${verdict}
    int main(void) { double *one = malloc(80); State s = ${rest} step(&s); }`,
  ),
);

test.each([
  ['parallel', ''],
  ['conditional', 'b = mine;'],
])('what an allocator that is run in place gives is %s after "%s"', (verdict, more) =>
  checkAlone(
    'main.c',
    `#include <stdlib.h>
    double *b;
    void *got(int size) { void *p = malloc(size); if (!p) exit(1); return p; }
    int main(int n, char **words) {
      b = got(80);
      double *mine = got(80);
      if (n > 1) { ${more} }
      unseen(mine);
      for (int i = 1; i < 9; i++) mine[i] = b[i - 1]; // expect: ${verdict}
    }`,
  ),
);
