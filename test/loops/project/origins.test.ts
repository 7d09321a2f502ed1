import { describe, expect, test } from 'vitest';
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
  ['conditional', '', 'std::uninitialized_fill_n(&s.p, 2, new double[9]);'],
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

const SWAP = 'double *t = A; A = B; B = t;';

describe.each([
  ['globals', 'a', 'b'],
  ['members', 's->a', 's->b'],
])('buffers that are swapped in %s', (_, a, b) => {
  const checkSwap = (verdict: string, turn: string, body: string) =>
    checkAlone(
      'main.cpp',
      `#include <utility>
      struct State { double *a, *b, *c; } *s;
      double *a, *b, *c, *kept;
      void trade(double **p, double **q) { double *t = *p; *p = *q; *q = t; }
      void turn(int n) { ${turn} }
      void shift(double *to, double *from) { for (int i = 1; i < 9; i++) to[i] = from[i - 1]; } // expect: ${verdict}
      void step(int n) {
        ${body}
        for (int i = 1; i < 9; i++) p[i] = q[i - 1]; // expect: ${verdict}
        shift(p, q);
      }
      int main(int n, char **) {
        s = new State; A = new double[9]; B = new double[9]; c = new double[9];
        for (int k = 0; k < n; k++) { step(n); turn(n); }
      }`
        .replace(/\bA\b/g, a)
        .replace(/\bB\b/g, b),
    );

  test.each([
    SWAP,
    'std::swap(A, B);',
    'trade(&A, &B);',
    'double *t; t = A; A = B; B = c; c = t;',
    `if (n > 2) { ${SWAP} }`,
  ])('stay apart: %s', (turn) => checkSwap('parallel', turn, 'double *p = A, *q = B;'));

  test.each([
    'A = B;',
    'double *t = A; A = B; if (n > 2) B = t;',
    'double *t = A; A = B; step(n); B = t;',
    'double *t = A; A = B; B = c; c = A;',
    'double *t = A; B = A; A = t;',
    'kept = B; trade(&A, &kept);',
    'double *mine = B; std::swap(A, mine);',
    `${SWAP} A = t;`,
  ])('may meet after: %s', (turn) => checkSwap('conditional', turn, 'double *p = A, *q = B;'));

  test.each([
    'double *p = A; if (n > 1) turn(n); double *q = B;',
    'double *p = A; for (int k = 0; k < n; k++) turn(n); double *q = B;',
    'double *p = A; for (int k = 0; k < n; k++) turn(n); double *q = B; if (A == B) return;',
  ])('may meet if they are loaded at different times: %s', (body) => checkSwap('not-parallel', SWAP, body));
});

test.each([
  ['parallel', 'double *t = u[1]; u[1] = u[n]; u[n] = t;'],
  ['conditional', 'double *t = u[1]; u[1] = u[n]; u[n + 1] = t;'],
  ['conditional', 'double *t = u[1]; u[1] = u[n]; n++; u[n] = t;'],
  ['conditional', 'a = u[2]; double *t = u[1]; u[1] = a; a = t;'],
  ['parallel', 'free(u[0]); u[0] = 0; free(u);'],
])('rows give %s after %s', async (verdict, more) => void (await check(verdict, 'r[i][0] = r[i][1]', more)));

test('a row that was loaded before a swap may be any row', () =>
  checkAlone(
    'main.c',
    `#include <stdlib.h>
    int main(int n, char **words) {
      double **u = malloc(80);
      for (int k = 0; k < 9; k++) u[k] = malloc(80);
      double *first = u[0], *t = u[n]; u[n] = u[n - 1]; u[n - 1] = t;
      for (int i = 1; i < 9; i++) u[i][0] = first[0] + 1; // expect: not-parallel
    }`,
  ));

const SHAPES = `#include <memory>
struct Field { double *p, *q; };
struct Step { virtual ~Step() {}; virtual void prepare(Field &f) {}; virtual void run(Field &f) = 0; };
struct Shift : Step { void run(Field &f) override; };`;

test.each([
  ['parallel', '', 'delete step;'],
  ['parallel', 'struct Other : Step { void run(Field &f) { f.p[0] = 0; } };', 'std::unique_ptr<Step> own(step);'],
  ['conditional', 'struct Other : Shift { void prepare(Field &f) { f.p = f.q; } };', ''],
  ['conditional', 'struct Other : Shift { void prepare(Field &f); };', ''],
  [
    'conditional',
    'template <class T> struct Other : Shift { void prepare(Field &f) { f.p = f.q; } };',
    'Other<int> o;',
  ],
  [
    'conditional',
    'template <class... T> struct Other : Shift { void prepare(Field &f) { f.p = f.q; } };',
    'step = new Other<>;',
  ],
  [
    'conditional',
    'struct Other : Shift { Field *of; ~Other() { of->p = of->q; } };',
    'Other *o = new Other; o->of = &f; delete (Step *)o;',
  ],
  [
    'conditional',
    'struct Part { Field *of; ~Part() { of->p = of->q; } }; struct Other : Shift { std::unique_ptr<Part> part; };',
    'Other *o = new Other; o->part.reset(new Part); o->part->of = &f; Step *any = o; delete any;',
  ],
  ['conditional', '', 'void (Step::*act)(Field &) = &Step::run;'],
])('virtual calls give %s with: %s %s', async (verdict, classes, more) => {
  const text = `#include "shapes.h"
    void Shift::run(Field &f) { for (int i = 1; i < 9; i++) f.p[i] = f.q[i - 1]; } // expect: ${verdict}`;
  const main = `#include "shapes.h"\n#include "more.h"
    int main() { Field f = { new double[9], new double[9] }; Step *step = new Shift; ${more} step->prepare(f); step->run(f); }`;
  const project = new MemoryProject({ 'shapes.h': SHAPES, 'more.h': classes, 'shift.cpp': text, 'main.cpp': main });
  expectAsCommented(text, (await project.analyse('shift.cpp')).report);
});

test.each([
  ['parallel', 'template <class T> void run(T *x, T *y) { shift(x, y); }', 'run(a, b);'],
  [
    'parallel',
    'template <class T> void unused(T *x) { shift(x, x); }\ninline void idle() { shift(a, a); }',
    'shift(a, b);',
  ],
  ['conditional', 'template <class T> void run(T *x, T *y) { shift(x, y); }', 'run(a, b); run(a + 1, a);'],
  ['conditional', 'template <class T> void run(T *x) { shift(x, x); }', 'shift(a, b); unseen(run<double>);'],
  ['conditional', 'template <class... T> void run(T... x) { shift(a, a); }', 'shift(a, b); run(1, 2);'],
  [
    'conditional',
    'inline void inner() { shift(a, a); }\ninline void outer() { inner(); }',
    'shift(a, b); unseen(outer);',
  ],
  [
    'conditional',
    'template <class T> struct Job { Job() { shift(a, a); } };',
    'shift(a, b); std::vector<Job<int>> jobs(2);',
  ],
  ['conditional', 'struct Job { void operator()() { shift(a, a); } };', 'shift(a, b); unseen(Job());'],
  [
    'conditional',
    'template <class T> struct Job { static void run() { shift(a, a); } };\ntemplate struct Job<int>;',
    'shift(a, b);',
  ],
  ['conditional', 'struct Sink { void put() { shift(a, a); } };', 'shift(a, b); unseen(Sink());'],
  [
    'conditional',
    'template <class D> struct B { void run() { ((D *)this)->go(); } };\nstruct D : B<D> { void go() { shift(a, a); } };',
    'shift(a, b); D().run();',
  ],
])('code that exists only on demand gives %s: %s %s', async (verdict, header, more) => {
  const text = `void shift(double *p, double *q) { for (int i = 1; i < 9; i++) p[i] = q[i - 1]; } // expect: ${verdict}`;
  const main = `double a[9], b[9];\nvoid shift(double *, double *);\n#include "more.h"\nint main() { ${more} }`;
  const project = new MemoryProject({ 'more.h': header, 'shift.cpp': text, 'main.cpp': main });
  expectAsCommented(text, (await project.analyse('shift.cpp')).report);
});

const SHIFT = (verdict: string) =>
  `void shift(double *p, double *q) { for (int i = 1; i < 9; i++) p[i] = q[i - 1]; } // expect: ${verdict}`;
const calling = (top: string, call: string) => `${top}\nstatic double a[9], b[9];\nint main() { ${call}; }`;

test.each([
  ['parallel', {}],
  ['conditional', { 'other.cpp': '#include "all.hpp"\nvoid other(double *x) { shift(x, x); }' }],
  ['conditional', { 'tool/main.cpp': calling('#include "../all.hpp"', 'shift(a, a)') }],
])("a header's loop is %s by the program that includes it, with %j", async (verdict, others) => {
  const text = `inline ${SHIFT(verdict)}`;
  const main = calling('#include "shift.hpp"', 'shift(a, b)');
  const project = new MemoryProject({
    'shift.hpp': text,
    'all.hpp': '#include "shift.hpp"',
    'main.cpp': main,
    ...others,
  });
  expectAsCommented(text, (await project.analyse('shift.hpp')).report);
});

test('what is static in a header is another object in each file', async () => {
  const text = `static double table[9];
    inline void shift(double *p) { for (int i = 1; i < 9; i++) p[i] = table[i - 1]; } // expect: conditional`;
  const project = new MemoryProject({ 'shift.hpp': text, 'main.cpp': calling('#include "shift.hpp"', 'shift(table)') });
  expectAsCommented(text, (await project.analyse('shift.hpp')).report);
});

test.each([
  ['parallel', 'driver'],
  ['conditional', 'tests'],
  ['conditional', 'examples/first'],
])('a loop is %s if the only main is in %s', async (verdict, folder) => {
  const main = calling('void shift(double *, double *);', 'shift(a, b)');
  const project = new MemoryProject({ 'src/shift.c': SHIFT(verdict), [`${folder}/main.c`]: main });
  expectAsCommented(SHIFT(verdict), (await project.analyse('src/shift.c')).report);
});

test.each([
  ['parallel', '', 'both(a, b)', {}],
  ['conditional', '', 'both(a, b); shift(a + 1, a)', {}],
  ['conditional', '', 'both(a, b)', { 'try/main.c': calling('#include "../shift.c"', 'shift(a + 1, a)') }],
  ['conditional', 'static ', 'both(a, b); shift(a + 1, a)', {}],
])('a source file that another includes is %s: %s%s, %j', async (verdict, storage, call, others) => {
  const text = `${storage}${SHIFT(verdict)}\nvoid both(double *p, double *q) { shift(p, q); }`;
  const project = new MemoryProject({ 'shift.c': text, 'main.c': calling('#include "shift.c"', call), ...others });
  expectAsCommented(text, (await project.analyse('shift.c')).report);
});

test.each([
  ['parallel', '&now, &old'],
  ['conditional', '&now, n ? &old : &now'],
])('records that trade their buffers give %s for %s', (verdict, operands) =>
  checkAlone(
    'main.c',
    `#include <stdlib.h>
    typedef struct { double *data; } Field;
    void evolve(Field *to, Field *from) {
      double *p = to->data, *q = from->data;
      for (int i = 1; i < 9; i++) p[i] = q[i - 1]; // expect: ${verdict}
    }
    void trade(Field *a, Field *b) { double *t; t = a->data; a->data = b->data; b->data = t; }
    int main(int n, char **words) {
      Field now, old;
      now.data = malloc(80); old.data = malloc(80);
      while (n--) { evolve(${operands}); trade(&now, &old); }
    }`,
  ),
);

test.each([
  ['void operator()', 'Job job; job(a, b); unseen(job, a)'],
  ['Job', 'Job job(a, b); unseen<Job>(a, a)'],
])('`%s` may be called where no call is in view', (head, calls) =>
  checkAlone(
    'main.cpp',
    `struct Job {
      ${head}(double *p, double *q) { for (int i = 1; i < 9; i++) p[i] = q[i - 1]; } // expect: conditional
    };
    ${calling('', calls)}`,
  ),
);

test.each([
  ['parallel', 'm.q = new double[9]; m.a.swap(m.b);'],
  ['parallel', 'm.q = new double[9]; m.a = made();'],
  ['conditional', 'm.q = m.b.data(); m.a.swap(m.b);'],
  ['conditional', 'std::vector<double> c(9); m.q = c.data(); m.a = std::move(c);'],
])('a member that trades its elements gives %s: %s', (verdict, more) =>
  checkAlone(
    'main.cpp',
    `#include <vector>
    struct Mesh { std::vector<double> a, b; double *q; };
    std::vector<double> made() { return std::vector<double>(9); }
    void step(Mesh &m) { for (int i = 1; i < 9; i++) m.a[i] = m.q[i - 1]; } // expect: ${verdict}
    int main() { Mesh m; ${more} step(m); }`,
  ),
);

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
