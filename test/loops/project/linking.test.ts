import { readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { expect, test } from 'vitest';
import { expectAsCommented } from '../expectations';
import { MemoryProject } from './memory';

async function checkProject(files: Record<string, string>) {
  const project = new MemoryProject(files);
  const judged = Object.keys(files).filter((name) => files[name].includes('expect: '));
  expect(judged).not.toEqual([]);
  const reports = [];
  for (const name of judged) {
    reports.push((await project.analyse(name)).report);
    expectAsCommented(files[name], reports.at(-1)!);
  }
  return reports[0].loops[0];
}

const CASES = join(import.meta.dirname, '../cases/project');

test.each(readdirSync(CASES))('%s', async (name) => {
  const isFolder = extname(name) === '';
  const paths = isFolder ? readdirSync(join(CASES, name), { recursive: true, encoding: 'utf8' }) : [''];
  const sources = paths.filter((path) => !isFolder || extname(path) !== '');
  await checkProject(
    Object.fromEntries(sources.map((path) => [path || name, readFileSync(join(CASES, name, path), 'utf8')])),
  );
});

const MAIN = 'int main(void) { return 0; }\n';
const PURE = 'double step(double x) { return 2 * x; }\n';
const STATEFUL = 'double step(double x) { static double last; return last += x; }\n';
const caller = (verdict: string, declaration = 'double step(double);') => `${declaration}
double a[99];
void fill(void) {
  for (int i = 0; i < 99; i++) a[i] = step(i); // expect: ${verdict}
}
`;

test('the nearest definition is taken', async () => {
  await checkProject({ 'a/fill.c': caller('carried'), 'a/step.c': STATEFUL, 'b/step.c': PURE });
});

test('files that come in the same variants go with their like', async () => {
  await checkProject({
    'fill.c': caller('parallel'),
    'fill_mpi.c': caller('carried'),
    'other.c': caller('unknown'),
    'step.c': PURE,
    'step_mpi.c': STATEFUL,
  });
});

test('two definitions equally near are named, and neither is taken', async () => {
  const loop = await checkProject({ 'fill.c': caller('unknown'), 'a/step.c': PURE, 'b/step.c': STATEFUL });
  expect(loop.reason).toContain('both a/step.c and b/step.c define it');
});

test('two copies of a definition are one, unless they call something', async () => {
  await checkProject({ 'fill.c': caller('parallel'), 'a/step.c': PURE, 'b/step.c': `// A copy.\n${PURE}` });
  const relay = 'double inner(double);\ndouble step(double x) { return inner(x); }';
  const inner = { 'a/inner.c': PURE.replace('step', 'inner'), 'b/inner.c': STATEFUL.replace('step', 'inner') };
  await checkProject({ 'fill.c': caller('unknown'), 'a/step.c': relay, 'b/step.c': relay, ...inner });
});

test('a Fortran library builds the file that is named after the routine', async () => {
  const files = (verdict: string) => ({
    'fill.f90': `subroutine fill(a)\nreal a(9)\ndo i = 1, 9 ! expect: ${verdict}\na(i) = eps()\nend do\nend\n`,
    'eps.f90': 'function eps()\neps = epsilon(1.0)\nend\n',
    'eps77.f90': 'function eps()\nsave last\nlast = last + 1\neps = last\nend\n',
  });
  await checkProject(files('parallel'));
  await checkProject({ ...files('unknown'), 'main.f90': 'program main\nend\n' });
});

test('two modules of one name are named, and neither is taken', async () => {
  const module = 'module grid\nreal :: a(9)\nend module\n';
  const user = 'subroutine fill\nuse grid\ndo i = 1, 9 ! expect: unknown\na(i) = 0\nend do\nend\n';
  const project = new MemoryProject({ 'fill.f90': user, 'a/grid.f90': module, 'b/grid.f90': module });
  const { loops, problems } = (await project.analyse('fill.f90')).report;
  for (const text of [loops[0].reason, problems[0].message]) expect(text).toContain('both a/grid.f90 and b/grid.f90');
});

test.each([
  ['static', { 'fill.c': caller('unknown'), 'step.c': `static ${PURE}` }],
  ['in a file with a main of its own', { 'fill.c': caller('unknown') + MAIN, 'step.c': PURE + MAIN }],
  ['in the folder of another program', { 'a/fill.c': caller('unknown') + MAIN, 'b/step.c': PURE, 'b/main.c': MAIN }],
  ['a C++ function of the same name', { 'fill.c': caller('unknown'), 'step.cpp': PURE }],
  ['another overload', { 'fill.cpp': caller('unknown'), 'step.cpp': 'double step(float x) { return x; }' }],
  ['in a skipped branch', { 'fill.c': caller('unknown'), 'step.c': `#ifdef FAST\n${PURE}#endif\n` }],
])('a definition is not taken if it is %s', async (_, files) => void (await checkProject(files)));

test.each([
  ['C to C++', { 'fill.c': caller('parallel'), 'step.cpp': `extern "C" ${PURE}` }],
  ['C++ to C', { 'fill.cpp': caller('parallel', 'extern "C" double step(double);'), 'step.c': PURE }],
  ['a folder that programs share', { 'a/fill.c': caller('parallel') + MAIN, 'common/step.c': PURE, 'b/main.c': MAIN }],
  ['old-style parameters', { 'fill.c': caller('parallel'), 'step.c': 'double step(x)\ndouble x;\n{ return x; }' }],
  [
    'a member in a namespace',
    {
      'm.hpp': 'namespace la { struct M { static double at(double); }; }',
      'fill.cpp': caller('parallel', '#include "m.hpp"\n#define step la::M::at'),
      'm.cpp': '#include "m.hpp"\ndouble la::M::at(double x) { return x; }',
    },
  ],
  [
    'a type that one file names with `using`',
    {
      'fill.cpp': caller(
        'parallel',
        'double scale(double, const std::string &);\nstd::string s;\n#define step(x) scale(x, s)',
      ),
      'scale.cpp': 'using std::string;\ndouble scale(double x, const std::string &unit) { return x; }',
    },
  ],
  [
    'a constructor and a destructor',
    {
      's.hpp':
        'struct Step { double v; Step(double x); ~Step(); };\ninline double step(double x) { Step s(x); return s.v; }',
      'fill.cpp': caller('parallel', '#include "s.hpp"'),
      's.cpp': '#include "s.hpp"\nStep::Step(double x) : v(x) {}\nStep::~Step() { v = 0; }',
    },
  ],
  [
    'a global that both files name',
    { 'fill.c': caller('carried'), 'step.c': 'extern double a[99];\ndouble step(double x) { return a[0] + x; }' },
  ],
  [
    'a static that only has the name of a global',
    { 'fill.c': caller('parallel'), 'step.c': 'static double a[99];\ndouble step(double x) { return a[0] + x; }' },
  ],
  [
    'a COMMON block under other names',
    {
      'fill.f90': 'subroutine fill\ncommon /c/ a(99)\ndo i = 1, 99 ! expect: unknown\na(i) = first()\nend do\nend\n',
      'first.f90': 'function first()\ncommon /c/ x, y(98)\nfirst = x + 1\nend\n',
    },
  ],
])('a call is followed through %s', async (_, files) => void (await checkProject(files)));

test.each([
  `__attribute__((weak)) ${PURE}`,
  `double step(double) __attribute__((weak));\n${PURE}`,
  `#pragma weak step\n${PURE}`,
])('a weak definition may be replaced: %j', async (weak) => {
  await checkProject({ 'fill.c': caller('unknown', weak), 'step.c': STATEFUL });
});

test.each([
  ['main.c', 'check.c', 'shift.c'],
  ['main.c', 'tests/check.c', 'shift.c'],
  ['src/main.c', 'tests/check.c', 'src/shift.c'],
])('the calls of every program that uses a file count: %s and %s', async (main, check, shift) => {
  const calling = (second: string) =>
    `void shift(double *, double *);\ndouble a[100], b[100];\nint main(void) { shift(a, ${second}); }\n`;
  const defining = (verdict: string) =>
    `void shift(double *x, double *y) {\n  for (int i = 0; i < 99; i++) x[i + 1] = y[i]; // expect: ${verdict}\n}\n`;
  await checkProject({ [shift]: defining('parallel'), [main]: calling('b'), [check]: calling('b') });
  await checkProject({ [shift]: defining('conditional'), [main]: calling('b'), [check]: calling('a') });
  await checkProject({ [shift]: defining('conditional'), [main]: calling('a'), [check]: calling('b') });
});

test("a host's variable cannot be threadprivate, for it is not saved", async () => {
  await checkProject({
    'main.f90': `subroutine host(b, n)
  real :: b(100), automatic(n)
  do j = 1, 100 ! expect: carried
    call inner(j)
  end do
contains
  subroutine inner(k)
    automatic(1) = k; b(k) = automatic(1)
  end subroutine
end subroutine
program p
  real :: b(100)
  call host(b, 3)
end
`,
  });
});

test('a file that includes a source file may call its static functions', async () => {
  const project = new MemoryProject({
    'src/shift.c': `static void shift(double *a, double *b) { for (int i = 0; i < 99; i++) a[i] = b[i]; }
      double x[100], y[100];
      void run(void) { shift(x, y); }`,
    'tests/check.c': MAIN,
  });
  const verdict = async () => (await project.analyse('src/shift.c')).report.loops[0].verdict;
  expect(await verdict()).toBe('parallel');
  project.write('tests/check.c', '#include "../src/shift.c"\nint main(void) { shift(x + 1, x); }');
  expect(await verdict()).toBe('conditional');
  project.write('tests/check.c', MAIN);
  expect(await verdict()).toBe('parallel');
});
