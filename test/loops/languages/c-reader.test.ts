import assert from 'node:assert';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Loop, Program } from '../../../server/src/loops/ir';
import { cFrontEnd } from '../../../server/src/loops/languages/c';
import { runs } from '../../runs';
import { hostOver, mutationsOf, prefixesOf } from './sources';

async function open(language: 'c' | 'cpp', files: Record<string, string> = {}) {
  const makeReader = await cFrontEnd(hostOver(files), language);
  const reader = makeReader();
  const file = (text: string) => ({ path: `/p/main.${language}`, language, text });
  return {
    read: (text: string) => reader.read(file(text), {}),
    fresh: (text: string) => makeReader().read(file(text), {}),
  };
}

function loopsIn({ routines }: Program) {
  const found: (Loop & { at: number })[] = [];
  const visit = (part: unknown, origin: number): void => {
    if (!Array.isArray(part)) return;
    for (const statement of part) {
      if (statement.kind === 'loop' && !statement.hidden)
        found.push({ ...statement, at: origin + statement.keyword.start });
      for (const inner of [statement.body, statement.then, statement.otherwise]) visit(inner, origin);
    }
  };
  for (const { routine, origin } of routines) if (origin !== null) visit(routine.body, origin);
  return found.sort((a, b) => a.at - b.at);
}

const C = `#define N 8
typedef struct { double *v; int n; union { int a; float b; }; } vec;
enum { K = N / 2 };
static double g[N][N] = {{1}};
static int half(int x) { return x / 2; }
void f(vec *p, int m, double a[m][m]) {
  int i = 0;
#pragma omp parallel for private(i) schedule(static, K)
  for (i = 0; i < p->n; i++) p->v[half(i)] += (double)i * sizeof(vec);
  while (i--) switch (i) { case 1: continue; default: memcpy(a[i], g[i], N); }
again:
  for (;;) if (m ? !i : ({ int t = m; t; })) goto again; else break;
}
`;

const CPP = `namespace la { using namespace std;
template <class T, int N = 2> struct V : B {
  vector<T> d; int k = N;
  V(int n) : d(n), k{1} {} ~V();
  T &operator[](int i) { return d[i]; }
  auto sum() const;
};
template <class T, int N> auto V<T, N>::sum() const { T s{}; for (const auto &x : d) s += x; return s; }
}
void f(la::V<double> &v, std::map<int, int> m) {
  auto g = [&, c = 1](int i) { while (i > c) v[i--] = std::max(v.sum(), 1.0); };
  try { for (auto [a, b] : m) g(static_cast<int>(a)); } catch (int e) { throw; }
  double **p = new double *[2]; delete[] p;
}
`;

const BODY = `#define TWICE(x) ((x) + (x))
typedef int T;
void f(int m, int i, T x, T *a) {
  if (m) for (i = 0; i < m; i++) { a[i] = TWICE(a[i - 1]) * 2; x * m; } else x = (T) - m;
  switch (m) { case 0: for (; x < 9; x++) a[x]++; default: a[0] = ({ x += 2; x; }); }
  for (T j = 0; j < m; j++) { f(j, i, x, a + 1); }
}
void g(T *a) { a[1] = TWICE(a[2]); }
`;

describe.each([
  ['c', C],
  ['cpp', CPP],
] as const)('%s as it is typed', (language, sample) => {
  const holdsFor = async () => {
    const { read, fresh } = await open(language);
    return (text: string) => {
      const program = read(text);
      const loops = loopsIn(program);
      assert.deepStrictEqual(program, fresh(text));
      expect(loops.filter(({ unreadable }) => unreadable?.includes('failed'))).toEqual([]);
      for (const { span } of program.problems) expect(span.start >= 0 && span.end <= text.length).toBe(true);
      // Quotes, comments and directives may hide a keyword, and a `do` may own a `while`.
      if (text.split('#').length !== 3 && language === 'c') return;
      if (/\/[/*]|["']|\bdo\b|#.*(?:\bfor \(|while)/.test(text)) return;
      const keywords = [
        ...text.replace(/^\s*#.*/gm, (line) => ' '.repeat(line.length)).matchAll(/(?<![\w.])(?:for|while)\b/g),
      ];
      expect(loops.map(({ at }) => at)).toEqual(keywords.map(({ index }) => index));
    };
  };

  test('the sample reads without problems', async () => {
    const program = (await open(language)).read(sample);
    expect([program.problems, loopsIn(program).map(({ unreadable }) => unreadable)]).toEqual([
      [],
      [undefined, undefined, undefined],
    ]);
  });

  test('every prefix lists every loop, and reads as it would afresh', async () =>
    prefixesOf(sample).forEach(await holdsFor()));

  test('so does a change to one place, and its undoing', async () => {
    const { read, fresh } = await open(language);
    const typed = fc.constantFrom('', ' ', '+1', '[i]', '*', '(', ';', '; x', '; else x', ') if (m', '{}', 'case 1:');
    const edits = fc.tuple(fc.noBias(fc.nat(BODY.length)), fc.nat(2), fc.noBias(typed));
    const check = (text: string) => assert.deepStrictEqual(read(text), fresh(text));
    fc.assert(
      fc.property(edits, ([at, removed, text]) => {
        check(BODY);
        check(BODY.slice(0, at) + text + BODY.slice(at + removed));
      }),
      runs(100),
    );
  });

  test('so does every mutation', async () =>
    fc.assert(fc.property(mutationsOf(sample), await holdsFor()), {
      ...runs(50),
      endOnFailure: true,
    }));
});

describe('between edits', () => {
  const text = '#include "n.h"\nint x;\nvoid f(int *a) { a[0] = 1; }\nvoid g(int *a) { a[N] = x; }\n';
  const kept = (before: Program, after: Program) =>
    after.routines
      .filter(({ routine }) => before.routines.some((each) => each.routine === routine))
      .map(({ routine }) => routine.name);

  test.each([
    ['a body', 'a[0] = 1', 'a[0] = 100', ['g']],
    ['a comment', 'int x;', '/* moved */ int x;', ['f', 'g']],
    ['a global', 'int x;', 'long x;', ['f']],
    ['an unrelated declaration', 'int x;', 'int x, y;', ['f', 'g']],
  ])('a change to %s keeps the other routines', async (_, old, edited, expected) => {
    const { read } = await open('c', { '/p/n.h': '#define N 1' });
    expect(kept(read(text), read(text.replace(old, edited)))).toEqual(expected);
  });

  test('a change to a header reaches the functions that use it', async () => {
    const files = { '/p/n.h': '#define N 1' };
    const { read } = await open('c', files);
    const before = read(text);
    files['/p/n.h'] = '#define N 2';
    expect(kept(before, read(text))).toEqual(['f']);
  });
});

test('all calls are in view only of a static function that is just called', async () => {
  const { routines } = (await open('c')).read(`
    static void called(void); static void called(void) {}
    static void taken(void) {} static void stored(void) {} void exported(void) {}
    void (*hook)(void) = stored;
    void f(void) { called(); taken(); run(taken); exported(); }`);
  expect(routines.filter(({ routine }) => routine.allCallsInView).map(({ routine }) => routine.name)).toEqual([
    'called',
  ]);
});

test.each([
  ['for (int i = 0; i < n; i += 2)', true],
  ['for (k = n; 0 <= k; k = k - 1)', true],
  ['for (int *p = a; p != a + n; p++)', true],
  ['for (int i = 0, j = 0; i < n; i++)', false],
  ['for (; k < n; k++)', false],
  ['for (k = 0; k + 1 < n; k++)', false],
  ['for (k = 0; k < n && a[k]; k++)', false],
  ['for (k = 1; k < n; k *= 2)', false],
  ['for (k = 0; k != n; k += 2)', false],
  ['for (double x = 0; x < n; x++)', false],
  ['while (k < n)', false],
  ['EACH(k)', false],
])('%s may take a directive: %s', async (header, allowed) => {
  const { read } = await open('c');
  const [loop] = loopsIn(
    read(`#define EACH(i) for (i = 0; i < n; i++)\nvoid f(int n, int k, int *a) { ${header} {} }`),
  );
  expect(loop.directiveObstacle === undefined).toBe(allowed);
});
