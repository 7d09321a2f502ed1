import { expect, test } from 'vitest';
import { CASES } from './cases';
import { fixAll } from './fixing';

test.each(CASES)('$name', async ({ path, before, after }) => {
  const { text, notes } = await fixAll(path, before);
  expect.soft(text).toBe(after);
  const refusals = text.split('\n').flatMap((source, at) => {
    const reason = /not fixed: (.*)/.exec(source)?.[1];
    return reason ? { line: at + 1, message: expect.stringContaining(reason) } : [];
  });
  expect(notes.filter(({ isApplied }) => !isApplied).map(({ line, message }) => ({ line, message }))).toEqual(refusals);
  expect((await fixAll(path, text)).text).toBe(text);
});

test('every case keeps CRLF line ends and a byte-order mark', async () => {
  const saved = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  for (const { path, before, after } of CASES) expect((await fixAll(path, saved(before))).text).toBe(saved(after));
});

test.each([
  ['a dependence that no clause cures', 'parallel for', 't = a[i]; a[i + 1] = t;'],
  ['a clause that the construct lacks', 'target teams distribute', 'a[k] = 1; k++;'],
  [
    'a value that collapsed iterations pass on',
    'parallel for collapse(2)',
    'for (int j = 0; j < 9; j++) { if (j == 0) t = 0; t += j; g[i][j] = t; }',
  ],
  ['a variable that the team has made private', 'parallel private(t)\n#pragma omp for', 'a[i] = t;'],
])('a directive is left alone for %s', async (_, directive, body) => {
  const text = `int a[99], g[9][9];\nvoid f(int t, int k) {\n#pragma omp ${directive}\nfor (int i = 0; i < 9; i++) { ${body} }\n}\n`;
  expect(await fixAll('a.c', text)).toEqual({ text, notes: [] });
});
