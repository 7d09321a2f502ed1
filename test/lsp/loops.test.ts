import { DiagnosticSeverity } from 'vscode-languageserver';
import { expect, test } from 'vitest';
import { loopNests } from '../bench/loop-nests';
import { none, SHIFT, some, sharedServer, startClient } from './start';

const open = sharedServer();

test('a flow dependence is marked on the read, in plain words, and linked to the write', async () => {
  const file = open('a.c', SHIFT, 'c');
  const [diagnostic, ...rest] = await file.diagnostics();
  expect(rest).toEqual([]);
  expect(diagnostic).toMatchObject({
    source: 'tokenloop',
    code: 'flow-dependence',
    severity: DiagnosticSeverity.Information,
    message: 'Flow dependence on `a`, distance 9: iteration 10 reads the element that iteration 1 wrote',
    range: { start: file.at('a[i] + 1'), end: file.at('a[i]| + 1') },
  });
  expect(file.model.getText(diagnostic.relatedInformation![0].location.range)).toBe('a[i + 9]');
  expect(await file.hints()).toEqual(['3: carried: flow on a, distance 9; try simd']);
});

test('the hover shows the equation, the GCD, the bounds and the test that settled it', async () => {
  const file = open('a.c', SHIFT, 'c');
  const hover = (await file.hover('a[i] + 1'))!.replaceAll('&emsp;', ' ');
  expect(hover).toContain("`i - i' = -9`. GCD 1, which divides -9.");
  expect(hover).toContain("| `i < i'` flow | -9 | -1 | yes |");
  expect(hover).toContain("| `i > i'` anti | 1 | 9 | no: ruled out |");
  expect(hover).toContain('Settled by the exact test. Witness: `i = 1`, then `i = 10`.');
});

test('one iteration fewer, the mark goes and Banerjee rules out flow and anti', async () => {
  const file = open('a.c', SHIFT, 'c');
  await file.diagnostics(some);
  file.replace('<= 10', '<= 9');
  expect(await file.marks()).toEqual([]);
  expect(await file.hints()).toEqual(['3: parallel']);
  for (const place of ['for', 'a[i] + 1']) {
    const hover = await file.hover(place);
    expect(hover).toContain('No flow dependence: Banerjee rules it out, as -9 lies outside [-8, -1].');
    expect(hover).toContain('No anti dependence: Banerjee rules it out, as -9 lies outside [1, 8].');
  }
});

test('a loop that subscripts nothing is unmarked, and answers on hover', async () => {
  const text = 'int f(int x) {\n  for (int i = 0; i < 9; i++) x = x * x + 1;\n  return x;\n}';
  const file = open('a.c', text, 'c');
  expect([await file.marks(), await file.hints()]).toEqual([[], []]);
  expect(await file.hover('for')).toContain('Loop over `i`: carried');
});

test('a hover says so if it does not list all that a loop carries', async () => {
  const step = 'double a[9], b[9]; void step(void) { a[0] = a[0] / 2 + 1; b[0] = b[0] / 2 + 1; }';
  const file = open('a.c', `${step}\nvoid f(void) { for (int t = 0; t < 9; t++) step(); }`, 'c');
  expect(await file.hover('for')).toContain('other pairs may collide too');
  expect(await open('b.c', SHIFT, 'c').hover('for')).not.toContain('other pairs');
});

test('a half-typed loop says why it has no verdict, and the rest of the file keeps its marks', async () => {
  const text = `${SHIFT}void g(void) {\n  for (int i = 0; i < 9; i++) {\n    a[i] = b[i + ;\n  }\n}\n`;
  const diagnostics = await open('a.c', text, 'c').diagnostics();
  expect(diagnostics.map(({ code, range, severity }) => [code, range.start.line + 1, severity])).toEqual([
    ['flow-dependence', 5, DiagnosticSeverity.Information],
    ['not-analysed', 10, DiagnosticSeverity.Hint],
  ]);
});

test('a syntax error away from any loop is left to the compiler', async () => {
  const file = open('a.c', `${SHIFT}int g(void) { return 1 + ; }\n`, 'c');
  expect(await file.marks()).toEqual(['flow-dependence: a[i]']);
});

test('each code can be re-levelled or turned off while the file is open', async () => {
  const client = await startClient({ settings: { severity: { 'flow-dependence': 'error' } } });
  const file = client.open('a.c', SHIFT, 'c');
  expect(await file.diagnostics()).toMatchObject([{ severity: DiagnosticSeverity.Error }]);
  client.configure({ severity: { 'flow-dependence': 'off' }, inlayHints: 'off' });
  expect([await file.marks(none), await file.hints()]).toEqual([[], []]);
  client.configure({ severity: 7, defines: null, includePaths: [3], inlayHints: {} });
  expect(await file.diagnostics(some)).toMatchObject([{ severity: DiagnosticSeverity.Information }]);
  client.configure({ disabledLanguages: ['c'] });
  expect(await file.marks(none)).toEqual([]);
});

test('a comment quietens one loop', async () => {
  const file = open('a.c', SHIFT.replace('  for', '  // tokenloop: ignore\n  for'), 'c');
  expect([await file.marks(), await file.hints()]).toEqual([[], []]);
});

test('assumeNoOverlap settles a loop over pointers', async () => {
  const client = await startClient();
  const file = client.open('a.c', 'void f(int n, int *a, int *b) { for (int i = 0; i < n; i++) a[i] = b[i]; }', 'c');
  expect(await file.hints()).toEqual(['1: conditional: no overlap']);
  expect(await file.hover('for')).toContain('comment `tokenloop: assume no-overlap(a, b)`');
  client.configure({ assumeNoOverlap: true });
  expect(await file.hints()).toEqual(['1: parallel']);
});

test.each([
  ['CRLF', SHIFT.replaceAll('\n', '\r\n')],
  ['a byte-order mark', `\uFEFF${SHIFT.replaceAll('\n', ' ')}`],
  ['tabs', SHIFT.replaceAll('  ', '\t')],
  ['astral characters before the mark', SHIFT.replace('b[i] = ', '/* 😀 é 𝛼 */ b[i] = ')],
  ['a Latin-1 comment read as UTF-8', SHIFT.replace('b[i] = ', '/* d\uFFFDj\uFFFD */ b[i] = ')],
])('the mark is on the same access with %s', async (_, text) => {
  const file = open('dossier à part/é #1.c', text, 'c');
  expect(await file.diagnostics()).toMatchObject([
    { range: { start: file.at('a[i] + 1'), end: file.at('a[i]| + 1') } },
  ]);
});

test('an unsaved file is analysed, and closing it clears its marks', async () => {
  const client = await startClient();
  const file = client.open('untitled:Untitled-1', SHIFT, 'cpp');
  expect(await file.marks()).toEqual(['flow-dependence: a[i]']);
  file.close();
  await client.until(() => client.published.find(({ diagnostics }) => diagnostics.length === 0));
  expect(await file.hover('for')).toBeUndefined();
});

test('a burst of edits ends in diagnostics for its last version, and versions never go back', async () => {
  const client = await startClient();
  const file = client.open('a.c', SHIFT, 'c');
  await file.diagnostics();
  for (let bound = 10; bound < 90; bound++) file.replace(`<= ${bound}`, `<= ${bound + 1}`);
  file.replace('<= 90', '<= 9');
  expect(await file.marks()).toEqual([]);
  const versions = client.published.map(({ version }) => version!);
  expect(versions).toEqual(versions.toSorted((a, b) => a - b));
});

test('a hover in a large file answers before its analysis ends, and properly afterwards', async () => {
  const client = await startClient();
  const file = client.open('large.c', loopNests(1500), 'c');
  expect(await file.hover('for')).toMatch(/still analysing|Loop over `i`/);
  await file.diagnostics();
  expect(await file.hover('for')).toContain('Loop over `i`: parallel');
});

test('a hover waits for the verdict only in a small file', async () => {
  const firstHover = async (text: string) => (await startClient()).open('a.c', text, 'c').hover('for');
  const loop = 'void f(double *a) {\nfor (int i = 0; i < 9; i++) a[i] = 0;\n}\n';
  expect(await firstHover(loop)).toContain('Loop over `i`: parallel');
  expect(await firstHover(loop.replace('a[i] = 0;', `{ ${'a[i] += 1; '.repeat(2000)}}`))).toContain('still analysing');
});

test('marks in a nest name their loops, and a Python hint follows the colon', async () => {
  const client = await startClient();
  const nest =
    'double a[9][9];\nvoid f(void) {\nfor (int i = 1; i < 9; i++) for (int j = 1; j < 9; j++)\na[i][j] = a[i - 1][j] + a[i][j - 1];\n}';
  const messages = (await client.open('a.c', nest, 'c').diagnostics()).map(({ message }) => message);
  expect(messages).toEqual([expect.stringMatching(/\(loop over `i`\)$/), expect.stringMatching(/\(loop over `j`\)$/)]);
  const file = client.open('a.py', 'def f(a):\n    for i in range(9):\n        a[i + 1] = a[i]\n', 'python');
  const range = { start: file.at('def'), end: file.at('a[i]') };
  expect(await file.request('inlayHint', { range })).toMatchObject([{ position: file.at('range(9):|') }]);
});
