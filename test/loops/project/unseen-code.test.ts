// Code that runs, and sets pointers, though no call in view names it.
import { expect, test } from 'vitest';
import { MemoryProject } from './memory';

const LOOP = 'for (int i = 0; i < 8; i++) a[i] = b[i + 1] + 1;';
const JOIN = 'b = a;';

async function verdictOf(files: Record<string, string>) {
  const [name] = Object.keys(files);
  return (await new MemoryProject(files).analyse(name)).report.loops[0].verdict;
}

function program(extension: string, header: string, statements: string) {
  const fresh = extension === 'c' ? 'calloc(9, 8)' : 'new double[9]';
  const main = `#include <stdlib.h>\ndouble *a, *b;\n#include "more.h"
    void run(void) { ${LOOP} }
    int main(void) { a = ${fresh}; b = ${fresh}; ${statements} run(); }`;
  return { [`main.${extension}`]: main, 'more.h': header };
}

test.each(['c', 'cpp'])('in %s, an inline function that nothing runs does not count', async (extension) =>
  expect(await verdictOf(program(extension, `static inline void join(void) { ${JOIN} }`, ''))).toBe('parallel'),
);

test.each([
  ['c', `static inline void join(void) { ${JOIN} }`, 'void (*act)(void) = join; act();'],
  ['c', `static inline void join(int *k) { ${JOIN} }`, '{ __attribute__((cleanup(join))) int k = 0; }'],
  ['c', 'static void set(double **p) { b = *p; }', 'set(&b); { __attribute__((cleanup(set))) double *k = a; }'],
  ['c', `__attribute__((constructor)) static inline void join(void) { ${JOIN} }`, ''],
  ['c', 'void elsewhere(void);', 'void (*act)(void) = elsewhere; act();'],
  ['c', 'void mpi_setup(void);', 'mpi_setup();'],
  ['c', '#include "io.h"', 'restart();'],
  ['cpp', `enum class E { x };\ninline int make_error_code(E) { ${JOIN} return 0; }`, ''],
])('in %s, this may join two pointers: %s %s', async (extension, header, statements) =>
  expect(await verdictOf(program(extension, header, statements))).toBe('conditional'),
);

test.each([
  ['double *a = new double[9];\ndouble *b(a);', 'b = new double[9];', LOOP],
  [
    'double all[9];\ntemplate <class T> struct S { static T *a, *b; };\n' +
      'template <class T> T *S<T>::a = all;\ntemplate <class T> T *S<T>::b = all;',
    'S<double>::a = new double[9]; S<double>::b = new double[9];',
    LOOP.replace(/\b[ab]\[/g, 'S<double>::$&'),
  ],
])('an initialiser counts, however it is written: %s', async (top, later, loop) => {
  const main = `${top}\nvoid run() { ${loop} }\nint main(int n, char **words) { if (n > 1) { ${later} } run(); }`;
  expect(await verdictOf({ 'main.cpp': main })).toBe('conditional');
});

test.each([
  ['parallel', 'std::getline(std::cin, s.name);'],
  ['conditional', 'S *same = (S *)std::launder(&s.name); same->b = same->a;'],
])('a member that is lent gives %s after %s', async (verdict, statements) => {
  const main = `#include <iostream>\n#include <string>\nstruct S { std::string name; double *a, *b; };
    void run(S &s) { ${LOOP.replace(/\b[ab]\[/g, 's.$&')} }
    int main() { S s; s.a = new double[9]; s.b = new double[9]; ${statements} run(s); }`;
  expect(await verdictOf({ 'main.cpp': main })).toBe(verdict);
});

test.each([
  ['parallel', 'gethostname(s.name, 8);'],
  ['conditional', 'write(1, &u.tag, sizeof u); read(0, &s.tag, sizeof s);'],
  ['conditional', 'fwrite(&u.tag, sizeof u, 1, stdout); fread(&s.tag, sizeof s, 1, stdin);'],
  ['conditional', 'memcpy(&s.tag, &u.tag, sizeof s);'],
])('a first member may stand for its record: %s after %s', async (verdict, statements) => {
  const headers = ['stdio', 'stdlib', 'string', 'unistd'].map((name) => `#include <${name}.h>\n`).join('');
  const main = `${headers}struct S { long tag; char name[8]; double *a, *b; } s, u;
    void run(void) { ${LOOP.replace(/\b[ab]\[/g, 's.$&')} }
    int main(void) { s.a = calloc(9, 8); s.b = calloc(9, 8); u.a = u.b = s.a; ${statements} run(); }`;
  expect(await verdictOf({ 'main.c': main })).toBe(verdict);
});

test.each([
  ['parallel', ''],
  ['conditional', '#undef NAME\n#define NAME second\n#include "shift.h"\nvoid more(double *x) { second(x, x); }'],
])('a header is %s if it is compiled again as: %s', async (verdict, again) => {
  const main = `#define NAME first\n#include "shift.h"\n${again}\ndouble x[9], y[9];\nint main() { first(x, y); }`;
  const header = `#ifndef NAME\n#define NAME first\n#endif\nvoid NAME(double *a, double *b) { ${LOOP} }`;
  expect(await verdictOf({ 'shift.h': header, 'main.c': main })).toBe(verdict);
});

test('three moves are no swap if one of them goes through the place that another sets', async () => {
  const main = `struct Node { double v[9]; Node *next; };
    Node *head;
    void turn(Node **at) { Node *t = head; head = (*at)->next; (*at)->next = t; }
    void run(Node *old) { double *a = head->v, *b = old->next->v; ${LOOP} }
    int main() { head = new Node(); head->next = new Node(); Node *old = head; turn(&head); run(old); }`;
  expect(await verdictOf({ 'main.cpp': main })).toBe('conditional');
});

test('a condition names an object by the variable through which it is used', async () => {
  const text = `void f(long at, double *b) { double *a = (double *)(at + 8); ${LOOP} }`;
  const { report } = await new MemoryProject({ 'f.c': text }).analyse('f.c');
  expect(report.loops[0].reason).toBe('Parallel if a and b do not overlap.');
});

async function reasonOf(files: Record<string, string>) {
  const [name] = Object.keys(files);
  return (await new MemoryProject(files).analyse(name)).report.loops[0].reason;
}

test.each([
  ['parallel', 'S s; s.b = new double[9];', ''],
  [
    'conditional',
    'S v[2]; std::sort(v, v + 2);',
    'template <class T> bool operator<(const T &x, const S &y) { x.b = y.a; return 0; }',
  ],
])('a static member that is set through an object is %s after %s', async (verdict, statements, header) => {
  const main = `#include <algorithm>\nstruct S { static double *a, *b; };\n#include "more.h"\ndouble *S::a, *S::b;
    void run() { ${LOOP.replace(/\b[ab]\[/g, 'S::$&')} }
    int main() { S::a = new double[9]; S::b = new double[9]; ${statements} run(); }`;
  expect(await verdictOf({ 'main.cpp': main, 'more.h': header })).toBe(verdict);
});

test.each([
  ['parallel', '', 'struct S { void step(double *a, double *b) { LOOP } };', 'S().step(x, y);'],
  ['conditional', '<boost/any.hpp>', 'struct S { void step(double *a, double *b) { LOOP } };', 'S().step(x, y);'],
  ['conditional', '', 'struct S { void emplace(double *a, double *b) { LOOP } };', 'S().emplace(x, y);'],
  ['parallel', '', 'struct S { void assign(double *a, double *b) { LOOP } };', 'S().assign(x, y);'],
  [
    'conditional',
    '',
    'struct S { void assign(double *a, double *b) { LOOP } };',
    'S().assign(x, y); std::basic_string<double, S> s;',
  ],
  ['parallel', '<boost/any.hpp>', 'void step(double *a, double *b) { LOOP }', 'step(x, y);'],
  [
    'conditional',
    '<boost/any.hpp>',
    'struct S {}; inline void step(S, double *a, double *b) { LOOP }',
    'step(S(), x, y);',
  ],
])('what a template may call by name is %s with %s: %s %s', async (verdict, header, top, statements) => {
  const main = `#include ${header || '<string>'}\n${top.replace('LOOP', LOOP)}
    int main() { double x[9], y[9]; ${statements} }`;
  expect(await verdictOf({ 'main.cpp': main })).toBe(verdict);
});

test.each([
  ['parallel', '', ''],
  ['parallel', 'template <class F> void solve(F f, double *p, double *q) { f(p, q, 9); }', 'solve(Step(), x, y);'],
  [
    'parallel',
    'struct Less { bool operator()(double p, double q) { return p < q; } };',
    'std::sort(x, x + 9, Less());',
  ],
  ['conditional', 'template <class F> void solve(F f, double *p, double *q) { f(p, q, 9); }', 'solve(Step(), x, x);'],
  ['conditional', '', 'std::invoke(step, x, x, 9);'],
  ['conditional', '', 'std::function<void(double *, double *, int)> f = step; f(x, x, 9);'],
  ['conditional', '', 'auto run = [&](auto f) { f(x, x, 9); }; run(step);'],
  ['conditional', '', 'auto run = [&](auto... all) { step(all...); }; run(x, x, 9);'],
  ['conditional', '', 'auto call = &Step::operator(); (step.*call)(x, x, 9);'],
  ['carried', '', 'step.operator()(x, x, 9);'],
  ['conditional', '', 'std::variant<Step> any; std::get<0>(any)(x, x, 9);'],
  ['carried', '', 'std::list<Step> all(1); for (auto &each : all) each(x, x, 9);'],
  [
    'conditional',
    'struct Outer { Step inner; };',
    'std::any held = Outer(); std::any_cast<Outer>(held).inner(x, x, 9);',
  ],
  [
    'conditional',
    'struct Less { template <class T> bool operator()(T &p, T &) { Step s; s(&p, &p, 9); return 0; } };',
    'std::sort(x, x + 2, Less());',
  ],
  ['conditional', 'inline void again(double *p) { Step()(p, p, 9); }', 'void (*f)(double *) = again; f(x);'],
  ['conditional', 'template <class T> T one;', 'one<Step>(x, x, 9);'],
  ['conditional', 'inline void again(double *p) { Step s; (s)(p, p, 9); }', 'void (*f)(double *) = again; f(x);'],
  ['conditional', 'template <class... T> void pass(T... all) { Step()(all...); }', 'pass(x, x, 9);'],
])('an `operator()` of three parameters is %s with: %s %s', async (verdict, header, statements) => {
  const main = `#include <algorithm>\nstruct Step { void operator()(double *a, double *b, int) { ${LOOP} } };
    #include "more.h"
    int main() { double x[20], y[9]; Step step; step(x, y, 9); ${statements} }`;
  expect(await verdictOf({ 'main.cpp': main, 'more.h': header })).toBe(verdict);
});

test.each(['double *a, double *b', 'double *a, double *b, auto... more', 'double *a, double *b, int = 0'])(
  'an algorithm may call an `operator()` of (%s)',
  async (parameters) => {
    const main = `#include <algorithm>\nstruct Step { bool operator()(${parameters}) { ${LOOP} return 0; } };
      int main() { double x[9], y[9], *all[] = {x, x}; Step()(x, y); std::sort(all, all + 2, Step()); }`;
    expect(await verdictOf({ 'main.cpp': main })).toBe('conditional');
  },
);

test.each([
  ['parallel', 'int nc_close(int);', 'nc_close(1);'],
  ['conditional', 'int nc_restart(int);', 'nc_restart(1);'],
  ['conditional', 'void omp_setup(void);', 'omp_setup();'],
  ['conditional', '#include <mpi.h>\n#include "missing.h"', 'MPI_Setup();'],
])('a prefix does not make a function a library’s: %s after %s', async (verdict, header, statements) =>
  expect(await verdictOf(program('c', header, statements))).toBe(verdict),
);

test.each([
  ['parallel', 'mpi_barrier(mpi_comm_world, e)'],
  ['conditional', 'mpi_setup(e)'],
  ['conditional', 'c_setup(e)'],
])('nor does it in Fortran: %s after %s', async (verdict, call) => {
  const main = `module m\n real, pointer :: a(:), b(:)\ncontains\n subroutine run()\n  do i = 1, 8\n   a(i) = b(i + 1)\n  end do
 end subroutine\nend module\nprogram p\n use m\n use mpi\n use iso_c_binding\n integer e\n allocate(a(9), b(9))\n call ${call}\n call run()\nend`;
  expect(await verdictOf({ 'main.f90': main })).toBe(verdict);
});

test.each([
  ['parallel', 'MPI_Bcast(&s.tag, 1, MPI_INT, 0, MPI_COMM_WORLD);'],
  ['parallel', 'MPI_Comm_rank(MPI_COMM_WORLD, &s.tag);'],
  ['conditional', 'MPI_Bcast(&s.tag, sizeof s, MPI_BYTE, 0, MPI_COMM_WORLD);'],
  ['conditional', 'MPI_Datatype whole; MPI_Recv(&s.tag, 1, whole, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);'],
  ['conditional', 'MPI_Datatype mpi_long_pair; MPI_Bcast(&s.tag, 1, mpi_long_pair, 0, MPI_COMM_WORLD);'],
  ['conditional', 'MPI_Datatype whole; MPI_Gather(&s.tag, 1, MPI_INT, &s.tag, 1, whole, 0, MPI_COMM_WORLD);'],
])('MPI stays within a member only if it moves numbers: %s after %s', async (verdict, statements) => {
  const main = `#include <stdlib.h>\n#include <mpi.h>\nstruct S { int tag; double *a, *b; } s;
    void run(void) { ${LOOP.replace(/\b[ab]\[/g, 's.$&')} }
    int main(void) { s.a = calloc(9, 8); s.b = calloc(9, 8); ${statements} run(); }`;
  expect(await verdictOf({ 'main.c': main })).toBe(verdict);
});

test.each([
  ['x and b', 'void run(void) { double *x = a; hook(); LOOP }'],
  ['x and other', 'void run(void) { double *x = a; a = b; b = other; LOOP }'],
  ['x and b', 'void run(double *a, double *b) { double *x = a; a = b; LOOP }'],
  ['x and s->b', 'void run(struct S *s) { double *x = s->a; hook(); for (int i = 0; i < 8; i++) x[i] = s->b[i + 1]; }'],
  ['a and b', 'void run(void) { double *x = a; LOOP }'],
])('a condition names pointers as they are at the loop: %s in %s', async (names, run) => {
  const text = `struct S { double *a, *b; }; double *a, *b, *other; void (*hook)(void);
    ${run.replace('LOOP', LOOP.replace('a[', 'x['))}`;
  expect(await reasonOf({ 'f.c': text })).toContain(`Parallel if ${names} do not overlap`);
});

test('a condition names the member of `this` that it means', async () => {
  const text = 'struct S { int n, *a; void clear() { for (int i = 0; i < 8; i++) if (i % 2) a[i] = n + i; } };';
  expect(await reasonOf({ 'f.cpp': text })).toBe('Parallel if a and this->n do not overlap.');
});

test('threads may run a static function if another file includes its file', async () => {
  const text = `double a[9];\nstatic void fill(void) {\n#pragma omp for\nfor (int i = 0; i < 8; i++) a[i] = a[i + 1];\n}
    int main(void) { fill(); }`;
  const raceOf = async (other: string) =>
    (await new MemoryProject({ 'f.c': text, 'test.c': other }).analyse('f.c')).report.loops[0].race;
  expect(await raceOf('')).toBe('none');
  expect(await raceOf('#include "f.c"\nvoid test(void) {\n#pragma omp parallel\nfill();\n}')).not.toBe('none');
});

test.each([
  ['parallel', '#ifdef UNIT_TEST', ''],
  ['parallel', '#if defined(SHIFT_MAIN)', ''],
  ['parallel', '#if 0', ''],
  ['conditional', '#ifndef UNIT_TEST', ''],
  ['conditional', '#define UNIT_TEST\n#ifdef UNIT_TEST', ''],
  ['conditional', '#ifdef UNIT_TEST', '#else'],
])('a `main` that is not built makes no second program: %s under %s %s', async (verdict, test, otherwise) => {
  const main = `void set(void); extern double *a, *b; int main(void) { set(); ${LOOP} }`;
  const set = `double x[9], y[9], *a, *b; void set(void) { a = x; b = y; }\n${test}\n${otherwise}\nint main(void) {}\n#endif`;
  expect(await verdictOf({ 'main.c': main, 'set.c': set })).toBe(verdict);
});

test('a header or a flag may switch that `main` on, also between two analyses', async () => {
  const project = new MemoryProject({
    'main.c': `void set(void); extern double *a, *b; int main(void) { set(); ${LOOP} }`,
    'set.c': `#include "set.h"\ndouble x[9], y[9], *a, *b; void set(void) { a = x; b = y; }
      #ifdef WITH_MAIN\nint main(void) {}\n#endif`,
    'set.h': '#include "config.h"',
    'config.h': '',
  });
  const verdict = async () => (await project.analyse('main.c')).report.loops[0].verdict;
  expect(await verdict()).toBe('parallel');
  project.options = { defines: ['WITH_MAIN'] };
  expect(await verdict()).toBe('conditional');
  project.options = {};
  expect(await verdict()).toBe('parallel');
  expect(project.write('config.h', '#define WITH_MAIN')('c', new Set())).toBe(true);
  expect(await verdict()).toBe('conditional');
  project.write('config.h', undefined);
  expect(await verdict()).toBe('parallel');
});

test('nor does it make a library a program', async () => {
  const text = `void shift(double *a, double *b) { ${LOOP} }\nvoid demo(void) { double x[9], y[9]; shift(x, y); }
    #ifdef UNIT_TEST\nint main(void) { demo(); }\n#endif`;
  expect(await verdictOf({ 'shift.c': text })).toBe('conditional');
});

test.each([
  ['parallel', 'a[0] = 1;'],
  ['conditional', JOIN],
])('a header’s function that is only pointed at is read too: %s after %s', async (verdict, body) =>
  expect(await verdictOf(program('c', `static void f(void) { ${body} }`, 'void (*act)(void) = f; act();'))).toBe(
    verdict,
  ),
);

test('MPI’s handles and constants point at nothing', async () => {
  const text = `#include <mpi.h>\nstruct S { int n; double *sent; int count(int steps); };
    int S::count(int steps) {
      int found = 0;
      for (int step = 0; step < steps; step++) {
        MPI_Datatype type = n ? MPI_FLOAT : MPI_DOUBLE;
        MPI_Send(sent, 1, type, 0, 0, MPI_COMM_WORLD);
        for (int i = 0; i < n; i++) found += i;
      }
      return found;
    }`;
  const { loops } = (await new MemoryProject({ 'f.cpp': text }).analyse('f.cpp')).report;
  expect(loops.map(({ verdict }) => verdict)).toEqual(['unknown', 'parallel']);
});

test.each([
  ['*out and b', '*out = make(); LOOP', '(*out)['],
  ['a and b', 's->a = make(); LOOP', 's->a['],
])('a condition names what a call gave: %s', async (names, statements, array) => {
  const text = `struct S { double *a; }; double *make(void);
    void f(struct S *s, double **out, double *b) { ${statements.replace('LOOP', LOOP.replace('a[', array))} }`;
  expect(await reasonOf({ 'f.c': text })).toContain(`${names} do not overlap`);
});
