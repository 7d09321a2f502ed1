import { expect, test } from 'vitest';
import { visit } from '../../../server/src/loops/ir/traverse';
import { cFrontEnd } from '../../../server/src/loops/languages/c';
import { hostOver } from './sources';

/** The ids of what the function `use` calls and reads, and of the other functions that the file defines. */
async function idsIn(path: string, text: string) {
  const language = path.endsWith('.c') ? 'c' : 'cpp';
  const { routines, problems } = (await cFrontEnd(hostOver({}), language))().read({ path, language, text }, {});
  expect(problems).toEqual([]);
  const used: string[] = [];
  visit(routines.find(({ routine }) => routine.name === 'use')?.routine.body ?? [], {
    expression(expression) {
      if (expression.kind === 'call') used.push(expression.callee);
      const variable = expression.kind === 'read' && expression.place.kind === 'variable' && expression.place.variable;
      if (variable && variable.storage === 'static') used.push(variable.id);
    },
  });
  return { used, defined: routines.flatMap(({ routine }) => (routine.name === 'use' ? [] : routine.id)) };
}

test('a call of a declared function has the id of its definition in another file', async () => {
  const header = `
    typedef struct { int a; } A; typedef struct { int b; } B; enum Colour { RED };
    namespace la { struct V { V(int); int at(int) const; int at(int); static void make(); }; inline namespace v2 { void g(); } }
    void f(int); void f(long); void f(long long); void f(Colour); void f(A *); void f(B *); void f(const char *, ...);`;
  const { defined } = await idsIn(
    '/p/a.cpp',
    `${header} la::V::V(int) {} int la::V::at(int) const { return 0; } int la::V::at(int) { return 1; }
    namespace la { void V::make() {} inline namespace v2 { void g() {} } }
    void f(const int n) {} void f(long) {} void f(long long) {} void f(Colour) {} void f(A a[]) {} void f(B *) {}`,
  );
  expect(new Set(defined).size).toBe(11);
  const { used } = await idsIn(
    '/p/b.cpp',
    `${header} void use(const la::V &c, A *a, B *b) { la::V v(1); c.at(0); v.at(0); la::V::make(); la::g(); f(a); f(b); }`,
  );
  expect(used).toEqual([...defined.slice(0, 5), ...defined.slice(-2)]);
});

test('extern "C" gives the ids of C', async () => {
  const inC = await idsIn('/p/a.c', 'void f(int); int g(void), n, m; int use(void) { f(n); return g() + m; }');
  const inCpp = await idsIn(
    '/p/b.cpp',
    `extern "C" { namespace x { void f(int); extern int n; } } namespace x { extern "C" int g(); } extern int m;
    int x::g() { return 0; } int use() { x::f(x::n); return x::g() + m; }`,
  );
  expect(inCpp).toEqual({ used: inC.used, defined: ['g'] });
});

test('what has internal linkage has other ids in another file', async () => {
  const sources = {
    c: 'static int n, f(void); int f(void) { return 0; } static int g(void) { return 1; } int use(void) { return f() + g() + n; }',
    cpp: `namespace { int n; int f(); struct S { int at(); }; template <class T> T id(T x) { return x; } }
      namespace la { static int m; const double k = 0.5; } int g(S *);
      double use(S s) { return n + f() + s.at() + id(1) + la::m + la::k + g(&s); }`,
  };
  for (const [extension, text] of Object.entries(sources)) {
    const [a, b] = [await idsIn(`/p/a.${extension}`, text), await idsIn(`/p/b.${extension}`, text)];
    expect(a.used.length).toBe(extension === 'c' ? 3 : 7);
    expect([...a.used, ...a.defined].filter((id) => [...b.used, ...b.defined].includes(id))).toEqual([]);
  }
});

test('the names that are used where no routine shows it are listed', async () => {
  const text = `void called(void), pointed(void), tabled(void), hidden(void); double *set, *started = &x, *null = 0, *named, y;
    void (*table[])(void) = { tabled }; double **mention = &named;
    struct s { double *set; };
    void use(struct s *p, double *null) { called(); set = p->set = &y; atexit(pointed); asm("" : : "r"(hidden)); }`;
  const program = (await cFrontEnd(hostOver({}), 'c'))().read({ path: '/p/a.c', language: 'c', text }, {});
  const asked = 'called pointed tabled hidden set started null named y table mention use'.split(' ');
  expect(asked.filter((name) => program.unfollowedNames!.includes(name)).join(' ')).toBe('pointed tabled hidden table');
});
