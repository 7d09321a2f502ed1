import { expect, test } from 'vitest';
import { expectAsCommented } from '../expectations';
import { MemoryProject } from './memory';

const HEADER = `#include <stdlib.h>
#include <string.h>
typedef struct { double *p, *q, **rows; } State;
typedef struct { double *first, *second; } Twin;
extern double *a, *b, **u, **v, table[99];
extern State *s;
void *got(int size);
double **grid(int n), *cached(void);
void kernel(double *x, double *y, double **r, double **t, int n);
`;
const LIBRARY = `#include "all.h"
double *a, *b, **u, **v, table[99];
State *s;
void *got(int size) { void *p = malloc(size); if (!p) exit(1); return p; }
double **grid(int n) {
  double **g = got(8 * n);
  for (int i = 0; i < n; i++) { double *row = got(8 * n); row[0] = 0; g[i] = row; }
  return g;
}
double *cached(void) { static double *kept; if (!kept) kept = got(800); return kept; }
`;
const CITED = 'This rests on the code that sets these pointers';
const START = 'a = got(800); b = got(800); u = grid(9); v = grid(9); s = got(24); s->p = got(800); s->q = got(800);';

/** A program that gives every pointer an object of its own, runs `more`, and calls the loop with `operands`. */
async function check(verdict: string, body: string, more = '', operands = 'a, b, u, v', top = '') {
  const kernel = `#include "all.h"
void kernel(double *x, double *y, double **r, double **t, int n) {
  for (int i = 1; i < n; i++) ${body}; // expect: ${verdict}
}`;
  const main = `#include "all.h"\n${top}\nint main(int n, char **words) { ${START} ${more} kernel(${operands}, n); }`;
  const project = new MemoryProject({ 'all.h': HEADER, 'library.c': LIBRARY, 'kernel.c': kernel, 'main.c': main });
  const { report } = await project.analyse('kernel.c');
  expectAsCommented(kernel, report);
  return report.loops[0].reason;
}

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

async function checkAlone(name: string, text: string) {
  expectAsCommented(text, (await new MemoryProject({ [name]: text }).analyse(name)).report);
}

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
  ['parallel', 'double *t = p; p = q; q = t; double **w = g; g = h; h = w;'],
  ['conditional', 'p = q; g = h;'],
  ['conditional', 'double *t = p; if (n > 3) p = q; q = t; double **w = g; if (n > 3) g = h; h = w;'],
])('buffers that the caller turns over in each step give %s: %s', (verdict, turn) =>
  checkAlone(
    'main.c',
    `#include <stdlib.h>
    double *line(int n) { double *made = malloc(8 * n); for (int i = 0; i < n; i++) made[i] = 0; return made; }
    double **grid(int n) { double **made = malloc(8 * n); for (int i = 0; i < n; i++) made[i] = line(n); return made; }
    void relax(double *to, double *from, double **next, double **old, int n) {
      for (int i = 1; i < n; i++) to[i] = from[i - 1]; // expect: ${verdict}
      for (int i = 1; i < n; i++) next[i][1] = old[i - 1][1]; // expect: ${verdict}
    }
    int main(int n, char **words) {
      double *p = line(n), *q = line(n), **g = grid(n), **h = grid(n);
      for (int step = 0; step < n; step++) {
        relax(p, q, g, h, n);
        for (int i = 1; i < n; i++) g[i][1] = h[i - 1][1] + p[i]; // expect: ${verdict === 'parallel' ? verdict : 'not-parallel'}
        ${turn}
      }
    }`,
  ),
);

test.each([
  ['parallel', 'static double *a = (double *)malloc(80), *b = new double[10];'],
  ['parallel', 'double first[10], second[10], *a = first, *const b = second;'],
  ['parallel', 'static double *made() { return new double[10]; }\nstatic double *a = made(), *b = made();'],
  ['conditional', 'static double *a = new double[10], *b = a + 1;'],
  ['conditional', 'static double *a = new double[10], *b(a);'],
  ['conditional', 'static double *a, *b = a = new double[10];'],
  ['conditional', 'static double *a = new double[10], *b = a + 1, **c = &b;'],
  ['conditional', 'static double *a = new double[10], *b = [] { return a; }();'],
  ['conditional', 'double *a = new double[10];\nstruct S { static double *p; };\ndouble *S::p = a, *b = S::p;'],
  ['conditional', 'double *a = new double[10], *b = new double[10];\nint joined = (b = a, 1);'],
])('the initialisers of global pointers give %s: %s', (verdict, declarations) =>
  checkAlone(
    'main.cpp',
    `#include <stdlib.h>
    ${declarations}
    int main() { for (int i = 1; i < 9; i++) a[i] = b[i - 1]; } // expect: ${verdict}`,
  ),
);

test.each([
  ['parallel', '#include <mpi.h>\n#include "pnetcdf.h"', 'MPI_Comm_rank(MPI_COMM_WORLD, &s.rank); ncmpi_close(1);'],
  ['parallel', '#include <mpi.h>', 'MPI_Bcast(s.p, 9, MPI_DOUBLE, 0, 0); MPI_Bcast(s.q, 9, MPI_DOUBLE, 0, 0);'],
  ['parallel', 'extern "C" void dscal_(int *, double *, double *, int *);', 'dscal_(&s.rank, s.p, s.q, &s.rank);'],
  ['parallel', '', 'std::sort(s.order.begin(), s.order.end(), Unseen());'],
  ['conditional', '#include <mpi.h>', 'MPI_Alloc_mem(80, 0, &s.p); MPI_Alloc_mem(80, 0, &s.q);'],
  ['conditional', '#include <mpi.h>', 'MPI_Sendrecv(&s.p, 8, MPI_BYTE, 0, 0, &s.q, 8, MPI_BYTE, 0, 0, 0, 0);'],
  ['conditional', '#include <mpi.h>', 'MPI_Bcast(&s, sizeof s, MPI_BYTE, 0, 0);'],
  ['conditional', '#include <mpi.h>', 'MPI_Comm_set_attr(0, 0, &s.rank);'],
  ['conditional', '#include <mpi.h>\n#include "setup.h"', 'setup();'],
  ['conditional', 'void setup();', 'setup();'],
  ['conditional', '', 'unseen(&s.rank);'],
])('libraries out of view give %s: %s %s', (verdict, top, more) =>
  checkAlone(
    'main.cpp',
    `#include <vector>
    ${top}
    struct State { int rank; double *p, *q; std::vector<int> order; } s;
    void step() { for (int i = 1; i < 9; i++) s.p[i] = s.q[i - 1]; } // expect: ${verdict}
    int main() { s.p = new double[9]; s.q = new double[9]; ${more} step(); }`,
  ),
);
