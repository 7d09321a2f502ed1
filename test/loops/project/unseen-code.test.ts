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
