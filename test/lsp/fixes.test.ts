import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { CodeAction } from 'vscode-languageserver';
import type { OpenDocument } from './client';
import { SHIFT, startClient } from './start';

function actionsAt(document: OpenDocument, snippet: string) {
  const position = document.at(snippet);
  return document.request<CodeAction[]>('codeAction', {
    range: { start: position, end: position },
    context: { diagnostics: [] },
  });
}

const textAfter = (document: OpenDocument, { edit }: CodeAction) =>
  document.textAfter(edit!.changes![document.model.uri]);

test('a quick fix cures the race that it is offered on, in a CRLF file with astral characters', async () => {
  const client = await startClient();
  const text = `// 🧵\n${readFileSync('examples/races.c', 'utf8')}`.replaceAll('\n', '\r\n');
  const document = client.open('races.c', text, 'c');
  const [best] = await actionsAt(document, 'total +=');
  expect(best).toMatchObject({ title: 'Add private(t) reduction(+:total)', kind: 'quickfix', isPreferred: true });
  const fixed = textAfter(document, best);
  expect(fixed).toBe(text.replace('parallel for', 'parallel for private(t) reduction(+:total)'));
  expect(await client.open('fixed.c', fixed, 'c').marks()).toEqual([]);
});

test('requests that overlap are all answered, and follow an edit', async () => {
  const document = (await startClient()).open('shift.c', SHIFT, 'c');
  const titles = async (snippet: string) => (await actionsAt(document, snippet)).map(({ title }) => title);
  expect(await titles('a[i] + 1')).toEqual(['Ignore flow-dependence in this loop', 'Ignore this loop']);
  document.replace('<= 10', '<= 9');
  const offered = [
    'Add #pragma omp parallel for (likely slower: too little work)',
    'Add #pragma omp simd',
    'Ignore this loop',
    'Simulate Loop on Sites',
  ];
  expect(await Promise.all([titles('for'), titles('for'), titles('void')])).toEqual([offered, offered, []]);
});
