import { readFileSync } from 'node:fs';
import type {
  CodeAction,
  CompletionList,
  DocumentSymbol,
  Location,
  TextEdit,
  WorkspaceEdit,
} from 'vscode-languageserver';
import { expect, test } from 'vitest';
import { JUDGE } from '../../server/src/protocol/judge';
import { some, startClient } from './start';

const example = (name: string) => readFileSync(`examples/${name}.nt`, 'utf8');
const open = async (text: string, settings = {}) =>
  (await startClient({ settings })).open('a.nt', text, 'tokenloop-scenario');

test('each bad line gets a located message, and "did you mean" is a quick fix', async () => {
  const file = await open('sites 😀, Zoë\r\nlatncy 2ms\r\nfather 😀 is Zoe\r\n');
  expect(await file.marks()).toEqual(['unknown-statement: latncy', 'unknown-site: Zoe']);
  const range = { start: file.at('Zoe'), end: file.at('Zoe') };
  const [fix] = await file.request<CodeAction[]>('codeAction', { range, context: { diagnostics: [] } });
  expect(file.textAfter(fix.edit!.changes![file.model.uri])).toContain('father 😀 is Zoë');
  expect(fix.isPreferred).toBe(true);
  expect(await file.request('codeAction', { range, context: { diagnostics: [], only: ['refactor'] } })).toEqual([]);
});

test('completion, definition, references, rename, outline and formatting are served', async () => {
  const file = await open('sites A,B\ntoken at B\n');
  const position = file.at('at |B');
  const completions = await file.request<CompletionList>('completion', { position });
  expect(completions.items.map(({ label }) => label)).toEqual(['A', 'B']);
  expect((await file.request<Location>('definition', { position })).range.start).toEqual(file.at(',|B'));
  expect(await file.request('references', { position, context: { includeDeclaration: true } })).toHaveLength(2);
  const rename = await file.request<WorkspaceEdit>('rename', { position, newName: 'C' });
  expect(file.textAfter(rename.changes![file.model.uri])).toBe('sites A,C\ntoken at C\n');
  await expect(file.request('rename', { position, newName: 'A' })).rejects.toThrow("There is already a site 'A'.");
  expect((await file.request<DocumentSymbol[]>('documentSymbol')).map(({ name }) => name)).toEqual([
    'sites A,B',
    'token at B',
  ]);
  const edits = await file.request<TextEdit[]>('formatting', { options: { tabSize: 2, insertSpaces: true } });
  expect(file.textAfter(edits)).toBe('sites A, B\ntoken at B\n');
});

test("markup in a site's name stays text in a hover", async () => {
  const file = await open('sites A, B, "<b>[x](y)"\nfather B is "<b>[x](y)"\n');
  expect(await file.hover('father |B')).toContain('Its first father is \\<b\\>\\[x\\](y).');
  expect(await file.hover('<b>')).toContain('**`<b>[x](y)`**');
});

test('a failed expectation is marked on its line, with what was found', async () => {
  const file = await open(example('textbook').replace('<= 8', '<= 7'));
  expect(await file.marks(some)).toEqual(['failed-expectation: expect messages <= 7']);
  expect((await file.diagnostics())[0].message).toContain('8');
});

test('an expected violation that the checker does not find is marked', async () => {
  const file = await open(example('forget-next').replace('mutate forget-next', ''));
  expect(await file.marks(some)).toEqual(['failed-expectation: expect violation deadlock']);
});

test('a step that is not possible is marked', async () => {
  const file = await open('sites A, B\nsteps {\n  B releases\n}\n');
  expect(await file.diagnostics(some)).toMatchObject([{ code: 'cannot-run', range: { start: file.at('B releases') } }]);
});

test('a scenario is judged by the engine that its statements ask for', async () => {
  const { connection } = await startClient();
  const judge = (text: string) => connection.sendRequest(JUDGE, { text });
  const passed = { passed: true };
  const clean = { ok: true, violations: [], incomplete: null };
  expect(await judge(example('textbook'))).toMatchObject({ ...clean, expectations: [passed, passed, passed] });
  expect(await judge(example('forget-next'))).toMatchObject({ ...clean, expectations: [passed] });
  expect(await judge('sites 3\nmutate forget-next\ncheck requests 2')).toMatchObject({
    violations: expect.arrayContaining([expect.stringMatching(/^deadlock: /)]),
  });
  expect(await judge('sites')).toMatchObject({ ok: false, problems: [{ line: 1, column: 1 }] });
});
