import { expect, test } from 'vitest';
import type { CodeAction } from 'vscode-languageserver';
import { EXPLAIN_COMMAND, EXPLAIN_LOOP, type ExplainResult } from '../../server/src/protocol/explain';
import type { OpenDocument } from './client';
import { sharedServer, SHIFT, startClient } from './start';

const openShared = sharedServer({ commands: [EXPLAIN_COMMAND] });
const open = (name: string, text: string, languageId: string) => askingAbout(openShared(name, text, languageId));

function askingAbout(file: OpenDocument) {
  const { client } = file;
  const { uri } = file.model;
  const explain = (snippet: string, sizes = {}) =>
    client.connection.sendRequest<ExplainResult>(EXPLAIN_LOOP, { uri, position: file.at(snippet), sizes });
  const offers = async (snippet: string) => {
    const range = { start: file.at(snippet), end: file.at(snippet) };
    const actions = await file.request<CodeAction[]>('codeAction', { range, context: { diagnostics: [] } });
    return actions.filter(({ command }) => command?.command === EXPLAIN_COMMAND);
  };
  return { file, uri, explain, offers };
}

test('a loop is explained from anywhere inside it, as it now stands', async () => {
  const { file, explain } = open('a.c', SHIFT, 'c');
  expect(await explain('b[i] = a')).toMatchObject({ loop: { line: 3, verdict: 'carried' }, witness: [0, 9] });
  expect((await explain('for', { 'iterations shown': 3 }))!.points).toHaveLength(4);
  expect(await explain('double')).toBeNull();
  file.replace('<= 10', '<= 9');
  expect(await explain('for')).toMatchObject({ loop: { verdict: 'parallel' }, witness: null, arrows: [] });
});

test.each([
  ['a.cpp', 'cpp', 'void f(std::vector<double> &a) {\r\n\tfor (int i = 1; i < 4; ++i) a[i] = a[i - 1];\r\n}', 'a[1]'],
  [
    'a.f',
    'fortran',
    '      SUBROUTINE F(A)\n      REAL A(9)\n      DO 10 I = 2, 4\n   10 A(I) = A(I - 1)\n      END',
    'A(2)',
  ],
  ['a.py', 'python', 'def f(a):\n    for i in range(1, 4):\n        a[i] = a[i - 1]\n', 'a[1]'],
  ['vscode-notebook-cell:/n.ipynb#W0', 'python', '%time x = 1\nfor i in range(1, 4):\n    a[i] = a[i - 1]\n', 'a[1]'],
  ['a.ts', 'typescript', 'function f(a: number[]) {\n  for (let i = 1; i < 4; i++) a[i] = a[i - 1];\n}', 'a[1]'],
  ['A.java', 'java', 'class A { void f(int[] a) {\n  for (int i = 1; i < 4; i++) a[i] = a[i - 1];\n} }', 'a[1]'],
  ['a.nt', 'tokenloop-scenario', 'sites 2\nloop i from 1 to 3 {\n  a[i] = a[i - 1] * 2\n}\n', 'a[1]'],
])('%s', async (name, languageId, text, element) => {
  const { explain } = open(name, text, languageId);
  const { points, arrows, edges, accesses } = (await explain(' - 1'))!;
  expect([points.length, arrows.length]).toEqual([3, 2]);
  expect(arrows[0]).toMatchObject({ from: 0, to: 1, kind: 'flow', role: 'carried' });
  expect(arrows[0].name.toLowerCase()).toBe(element.toLowerCase());
  expect(edges).toMatchObject([{ from: 0, to: 0, kind: 'flow', distance: '1' }]);
  expect(accesses[arrows[0].sink].text).toContain(' - 1');
});

test('a half-typed loop is explained by its verdict', async () => {
  const { explain } = open('a.c', 'void f(double *a) {\n  for (int i = 0; i < 9; i++) { a[i] = a[i - ; }\n}', 'c');
  expect((await explain('for'))!.loop.verdict).toBe('unknown');
});

test('the command is offered on the header and on a collision, and linked from the hover', async () => {
  const { file, uri, offers } = open('a (1).c', SHIFT, 'c');
  const place = { uri, position: { line: 2, character: 2 } };
  for (const snippet of ['  for', 'i++', 'a[i] + 1'])
    expect(await offers(snippet)).toMatchObject([
      { title: 'Explain the loop over i', command: { arguments: [place] } },
    ]);
  expect(await offers('b[i] = a')).toEqual([]);
  const [, query] = /\[Explain]\(<command:tokenloop\.explainLoop\?(.*?)>\)/.exec((await file.hover('for'))!)!;
  expect(JSON.parse(decodeURIComponent(decodeURIComponent(query)))).toEqual([place]);
});

test('an editor without the command is not offered it', async () => {
  const { file, offers } = askingAbout((await startClient()).open('a.c', SHIFT, 'c'));
  expect(await offers('for')).toEqual([]);
  expect(await file.hover('for')).not.toContain('command:');
});

test('a question is answered though a change of settings interrupts it', async () => {
  const client = await startClient();
  const { file, explain } = askingAbout(client.open('a.c', SHIFT, 'c'));
  await file.diagnostics();
  for (let round = 0; round < 5; round++) {
    const answer = explain('for');
    client.configure({ defines: [`ROUND=${round}`] });
    expect(await answer).toMatchObject({ loop: { verdict: 'carried' } });
  }
});
