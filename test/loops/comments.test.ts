import { expect, test } from 'vitest';
import { analyse, checkLoops } from './check';

test('a stated fact settles a loop, and the verdict cites it', () =>
  checkLoops(
    'c',
    `
    void f(int n, int m, int inc, double *a, double *b, int *idx) {
      // tokenloop: assume no-overlap(a, b)
      for (int i = 0; i < n; i++) // parallel: given no-overlap(a, b)
        a[i] = b[i];
      for (int i = 0; i < n; i++) // conditional
        a[i] = b[i];
      /* tokenloop: assume distinct(idx); pure(shape) */
      for (int i = 0; i < n; i++) // parallel: given distinct(idx), given pure(shape)
        a[idx[i]] = shape(i);
      // tokenloop: assume inc >= 1
      for (int i = 0; i < n; i++) // parallel: given inc >= 1
        a[i * inc] = 0;
      // tokenloop: assume 0 < n <= m
      for (int i = 0; i < n; i++) // parallel
        a[i + m] = a[i];
      for (int i = 0; i < n; i++) // unknown: assume pure(other)
        a[i] = other(i);
    }`,
  ));

test.each([
  ['s->pitch >= s->w', 'parallel'],
  ['0 < s->w < s->pitch', 'parallel'],
  ['s->pitch == s->w + 2', 'parallel'],
  ['2 * (s->w + 1) - s->w <= s->pitch', 'parallel'],
  ['s->pitch >= s->w - 1', 'conditional'],
  ['s->pitch >= -(s->w)', 'conditional'],
  ['s->pitch <= s->w', 'conditional'],
  ['s->pitch != s->w', 'conditional'],
])('a fact about members need not be spelt as its condition is: %s', async (fact, verdict) => {
  const { loops, problems } = await analyse(
    'c',
    `struct S { int w, pitch; };
    void f(int n, struct S *s, double *restrict a) {
      // tokenloop: assume ${fact}
      for (int j = 0; j < n; j++) for (int i = 0; i < s->w; i++) a[i + s->pitch * j] = 0;
    }`,
  );
  expect([loops[0].verdict, problems]).toEqual([verdict, []]);
});

test.each(['n >= (m', 'n >= m)', 'n >= 2(m)', 'n >= m +', `n >= ${'(a + b) * '.repeat(40)}m`])(
  'a sum that cannot be read is reported: %s',
  async (fact) => {
    expect((await analyse('c', `// tokenloop: assume ${fact}\n`)).problems).toMatchObject([{ kind: 'comment' }]);
  },
);

test('a comment that states nothing is reported where it stands', async () => {
  const { problems } = await analyse('c', '\n  // tokenloop: asume inc != 0\n');
  expect(problems).toMatchObject([{ kind: 'comment', line: 2, column: 3 }]);
});

test('a string that looks like a comment states nothing', async () => {
  const { problems } = await checkLoops(
    'c',
    `void f(int n, int inc, double *a) {
      const char *usage = "say \\"// tokenloop: assume inc != 0; inc > 0", *typo = "# tokenloop: asume";
      for (int i = 0; i < n; i++) a[i * inc] = i; // conditional
      const char *quote = "'"; // tokenloop: assume inc != 0
      for (int i = 0; i < n; i++) a[i * inc] = i; // parallel
    }`,
  );
  expect(problems).toEqual([]);
});

test('ignore covers its loop and those inside, and no other', async () => {
  const { loops } = await analyse(
    'c',
    `
    void f(int n, double *a) {
      // tokenloop: ignore flow-dependence
      for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) a[j + 1] = a[j];
      for (int i = 0; i < n; i++)
        a[i + 1] = a[i]; // tokenloop: ignore
      for (int i = 0; i < n; i++) a[i + 1] = a[i];
    }`,
  );
  expect(loops.map(({ ignored }) => ignored)).toEqual([['flow-dependence'], ['flow-dependence'], ['*'], []]);
});

const FACT = 'tokenloop: assume distinct(idx)';
const SCATTER = 'for (int i = 0; i < n; i++) a[idx[i]] = i;';
const inScript = (text: string) =>
  `function f(n, idx) {\n  const a = new Float64Array(n);\n  ${text}\n  ${SCATTER.replace('int', 'let')}\n}`;
const inC = (text: string) => `void f(int n, double *a, int *idx) {\n${text}\n  ${SCATTER}\n}`;
const inPython = (text: string) => `def f(n, a, idx):\n    ${text}\n    for i in range(n):\n        a[idx[i]] = i\n`;
const inJava = (text: string) => `class A { void f(int n, double[] a, int[] idx) {\n${text}\n  ${SCATTER}\n} }`;
const inFortran = (text: string) =>
  `subroutine f(n, a, idx)\nreal a(n)\ninteger idx(n)\n${text}\ndo i = 1, n\na(idx(i)) = i\nend do\nend\n`;

test.each([
  ['a raw string', 'cpp', inC, `auto s = R"(\n// ${FACT}\n)";`, `// ${FACT}`],
  ['a continued string', 'c', inC, `char *s = "x\\\n/* ${FACT} */\\\n";`, `/* ${FACT} */`],
  [
    'a skipped branch',
    'c',
    inC,
    `#ifdef PERMUTED\n#if 1\n#endif\n// ${FACT}\n#endif`,
    `#if 0\n#else\n// ${FACT}\n#endif`,
  ],
  ['a skipped branch', 'F90', inFortran, `#if 1\n#else\n! ${FACT}\n#endif`, `#if 0\n#endif\n! ${FACT}`],
  ['a docstring', 'py', inPython, `"""Say\n    # ${FACT}\n    """`, `"""Say"""  # ${FACT}`],
  ['a template', 'js', inScript, `const s = \`\n// ${FACT}\n\`;`, `const s = /\`/;\n// ${FACT}\nconst t = /\`/;`],
  ['markup', 'tsx', inScript, `const s = <pre>\n// ${FACT}\n</pre>;`, `// ${FACT}`],
  ['a text block', 'java', inJava, `String s = """\n// ${FACT}\n""";`, `// ${FACT}`],
])('a fact in %s of a .%s file states nothing', async (_, extension, around, inert, stated) => {
  for (const lineEnd of ['\n', '\r\n']) {
    const loopWith = async (text: string) =>
      (await analyse(extension, around(text).replaceAll('\n', lineEnd))).loops[0];
    expect(await loopWith(inert)).toMatchObject({ verdict: 'conditional', assumptions: [] });
    expect((await loopWith(stated)).assumptions).toEqual(['distinct(idx)']);
  }
});

const commented = (comment: string) =>
  analyse(
    'c',
    `void f(int n, int m, int *p, int *q) {\n// tokenloop: ${comment}\nfor (int i = 0; i < n; i++) p[i] = q[i];\n}`,
  );

test.each([
  ['ignore - serial on purpose', ['*']],
  ['ignore: serial on purpose', ['*']],
  ['ignore flow-dependence, data-race -- see the note', ['flow-dependence', 'data-race']],
  ['ignore anti-dependence (p is q)', ['anti-dependence']],
  ['assume no-overlap(p, q); n - m > 0 - the caller sees to it', []],
])('a reason may follow: %s', async (comment, ignored) => {
  expect(await commented(comment)).toMatchObject({ problems: [], loops: [{ ignored }] });
});

test.each([
  ['ignore flow-dependance', 'Did you mean `flow-dependence`?'],
  ['assume no-overlap(p, qq)', 'this function has no `qq`'],
  ['assume size > 0', 'this function has no `size`'],
  ['assume pure(g)', 'this file has no `g`'],
])('a comment that can have no effect is reported: %s', async (comment, message) => {
  expect((await commented(comment)).problems).toMatchObject([
    { kind: 'comment', message: expect.stringContaining(message) },
  ]);
});

test('a comment can say which arguments an unseen function writes', () =>
  checkLoops(
    'c',
    `
    // tokenloop: assume writes(solve, 2)
    void solve(double x, double *result);
    void f(int n, double *restrict a) {
      for (int i = 0; i < n; i++) { // parallel
        double own;
        solve(a[i], &own);
        a[i] = own;
      }
      for (int i = 0; i < n; i++) solve(i, a); // unknown
    }`,
  ));
