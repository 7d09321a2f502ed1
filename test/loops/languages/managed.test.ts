// What the readers of Python, JavaScript and Java have in common: edits, broken text and limits.
import { describe, expect, test } from 'vitest';
import { NodeHost } from '../../../server/src/host';
import { FRONT_ENDS, languageOfPath } from '../../../server/src/loops/languages';
import type { FileReport } from '../../../server/src/protocol/loops';
import { analyse, analyser } from '../check';

const braces =
  (head: string, index: string) =>
  (name: string, extra = '') =>
    `${head.replace('NAME', name)} {\n    for (${index} i = 1; i < n; i++) {\n      ${extra}a[i] = a[i - STEP];\n    }\n  }\n`;

const LANGUAGES = [
  {
    extension: 'py',
    routine: (name: string, extra = '') =>
      `def ${name}(a, n):\n    for i in range(1, n):\n        ${extra}a[i] = a[i - STEP]\n`,
    file: (routines: string[], step = 1) => `STEP = ${step}\n${routines.join('\n')}`,
    comment: '#',
    halfTyped: ['x = f(a[\n        ', 'if a[i] >\n        ', 'y = [1, {\n        '],
  },
  {
    extension: 'ts',
    routine: braces('function NAME(a: number[], n: number)', 'let'),
    file: (routines: string[], step = 1) => `const STEP = ${step};\n${routines.join('\n').replace(/^ {2}/gm, '')}`,
    comment: '//',
    halfTyped: ['f(a[\n      ', 'if (n) {\n      ', '}\n      ', 'const [x, = \n      '],
  },
  {
    extension: 'java',
    routine: braces('  void NAME(double[] a, int n)', 'int'),
    file: (routines: string[], step = 1) =>
      `class Main {\n  static final int STEP = ${step};\n${routines.join('\n')}}\n`,
    comment: '//',
    halfTyped: ['f(a[\n      ', 'if (n > 0) {\n      ', '}\n      ', 'int x = \n      new '],
  },
];

const verdicts = ({ loops }: FileReport) => loops.map(({ verdict }) => verdict);

describe.each(LANGUAGES)('.$extension', ({ extension, routine, file, comment, halfTyped }) => {
  const path = `/project/main.${extension}`;
  const language = languageOfPath(path)!;
  const three = (extra = '', step = 1) => file([routine('first'), routine('second', extra), routine('third')], step);

  test('an unchanged function keeps its routine, until something that it uses changes', async () => {
    const frontEnd = await FRONT_ENDS[language]!();
    const reader = (await frontEnd(new NodeHost({ roots: () => [], wasmFolder: 'dist' }), language))();
    const read = (text: string) => {
      const { routines } = reader.read({ path, language, text }, {});
      return ['first', 'second', 'third'].map((name) => routines.find(({ routine }) => routine.name === name)!);
    };
    const [before, edited, restepped] = [read(three()), read(three('n = 2; ')), read(three('n = 2; ', 0))];
    expect(edited.map(({ routine }, at) => routine === before[at].routine)).toEqual([true, false, true]);
    expect(edited[2].origin).toBe(before[2].origin! + 'n = 2; '.length);
    expect(restepped[0].routine).not.toBe(edited[0].routine);
  });

  test.each(halfTyped)('with %j half typed, the other functions keep their verdicts', async (extra) => {
    const text = three(extra);
    const report = await analyse(extension, text);
    expect(verdicts(report)).toEqual(['carried', 'unknown', 'carried']);
    expect(report.loops[1].reason).toContain('syntax error');
    const lineOf = (word: string) => text.slice(0, text.indexOf(word)).split('\n').length;
    expect(report.problems).not.toEqual([]);
    for (const { line } of report.problems) expect(line >= lineOf('second') && line < lineOf('third')).toBe(true);
  });

  test('every prefix is read, and editing gives what a fresh start gives', async () => {
    const text = three();
    const document = await analyser.open(language);
    for (let end = 0; end < text.length; end += 2) {
      const { report } = document.analyse({ path, language, text: text.slice(0, end) }, {});
      expect(report.loops.filter(({ reason }) => reason.includes('failed'))).toEqual([]);
    }
    expect(document.analyse({ path, language, text }, {}).report).toEqual(await analyse(extension, text));
  });

  test('CRLF, a byte-order mark, tabs and astral characters change only columns', async () => {
    const plain = await analyse(extension, `${comment}\n${three()}`);
    const text = `\uFEFF${comment} é 𝒳\n${three()}`.replaceAll('\n', '\r\n').replaceAll('    ', '\t');
    const report = await analyse(extension, text);
    const summary = ({ loops, problems }: FileReport) => [
      problems,
      loops.map(({ line, reason, dependences }) => [line, reason, dependences[0].sink.text]),
    ];
    expect(summary(report)).toEqual(summary(plain));
  });

  test('nesting past the limit costs only its own function', async () => {
    const report = await analyse(extension, three(`n = ${'('.repeat(400)}1${')'.repeat(400)}; `));
    expect(verdicts(report)).toEqual(['carried', 'unknown', 'carried']);
    expect(report.problems).toMatchObject([{ kind: 'limit' }]);
  });

  test('a file past the limit is refused', async () => {
    const report = await analyse(extension, three() + `${comment}\n`.repeat(1_000_000));
    expect(report).toMatchObject({ loops: [], problems: [{ kind: 'limit' }] });
  });
});

test('valid TypeScript that the grammar rejects is no problem', async () => {
  const text = `export type * from './types';
function f(a: number[], test: (unknown: Unknown) => boolean) {
  for (let i = 1; i < a.length; i++) a[i] = a[i - 1];
}`;
  expect(await analyse('ts', text)).toMatchObject({ problems: [], loops: [{ verdict: 'carried' }] });
});

test.each([
  ['let s = 0', 's += xs[i]', true],
  ['let s = 0.5', 's = s + xs[i] + 1', true],
  ['let s = 0', 'const x = xs[i]; s += x', true],
  ['let s = 0', 's += xs[i] * xs[i]', false],
  ['let s = 0; const ys = new Float64Array(n)', 's += ys[i]', false],
  ['const ys = new Float64Array(n); let s', 'let t = 0; t += xs[i]; ys[i] = t', false],
])('in JavaScript, `%s` and then `%s` guesses that no string is added: %s', async (start, body, guesses) => {
  const { loops } = await analyse(
    'js',
    `function f(xs, n) { ${start}; for (let i = 0; i < n; i++) { ${body}; } return s; }`,
  );
  expect(loops[0].verdict).toBe('parallel');
  expect(loops[0].reason.includes('what is added to')).toBe(guesses);
});

test.each(['s = first', 's = ""', 's = xs[0]', 's = g()'])(
  'in Python, a sum after `%s` may join strings',
  async (start) => {
    for (const body of ['s += xs[i]', 's = s + xs[i]']) {
      const text = `def f(xs, n, first):\n    ${start}\n    for i in range(n):\n        ${body}\n    return s\n`;
      expect((await analyse('py', text)).loops[0].verdict).not.toBe('parallel');
    }
  },
);
