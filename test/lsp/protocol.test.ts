import { CancellationTokenSource, ErrorCodes, LSPErrorCodes } from 'vscode-languageserver';
import { expect, onTestFinished, test } from 'vitest';
import { Client } from './client';
import { SHIFT, startClient } from './start';

test('a client that shows no Markdown gets a hover in plain text', async () => {
  const client = await startClient({ capabilities: { textDocument: { hover: { contentFormat: ['plaintext'] } } } });
  const file = client.open('a.c', SHIFT, 'c');
  const { contents } = await file.request<{ contents: { kind: string; value: string } }>('hover', {
    position: file.at('for'),
  });
  expect(contents.kind).toBe('plaintext');
  expect(contents.value).toMatch(/^Loop over `i`: carried/);
  expect(contents.value).not.toMatch(/\*\*|&emsp;|\\|:--/);
});

test('a cancelled code action ends as cancelled', async () => {
  const client = await startClient();
  const file = client.open('a.c', SHIFT.replace('<= 10', '<= 9'), 'c');
  const source = new CancellationTokenSource();
  const range = { start: file.at('for'), end: file.at('for') };
  const params = { textDocument: { uri: file.model.uri }, range, context: { diagnostics: [] } };
  const answer = client.connection.sendRequest('textDocument/codeAction', params, source.token);
  source.cancel();
  await expect(answer).rejects.toMatchObject({ code: LSPErrorCodes.RequestCancelled });
});

test('a request after shutdown is refused', async () => {
  const client = await Client.start();
  onTestFinished(async () => void (await client.exit()));
  const file = client.open('a.c', SHIFT, 'c');
  await client.connection.sendRequest('shutdown');
  await expect(file.hover('for')).rejects.toMatchObject({ code: ErrorCodes.InvalidRequest });
});
