// Which code counts as the program, and how far that which is out of view reaches.
import { test } from 'vitest';
import { expectAsCommented } from '../expectations';
import { MemoryProject } from './memory';
import { checkAlone } from './pointer-programs';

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
