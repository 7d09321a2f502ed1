import { expect, test } from 'vitest';
import type { CodeAction } from 'vscode-languageserver';
import { LOOP_SCENARIO, SIMULATE_LOOP_COMMAND } from '../../server/src/protocol/loop-scenario';
import { SHIFT, startClient } from './start';

test('a loop is offered as a scenario, and other places are refused', async () => {
  const client = await startClient({ commands: [SIMULATE_LOOP_COMMAND] });
  const document = client.open('shift.c', SHIFT, 'c');
  const position = document.at('for');
  const range = { start: position, end: position };
  const actions = await document.request<CodeAction[]>('codeAction', { range, context: { diagnostics: [] } });
  const { command } = actions.find(({ title }) => title === 'Simulate Loop on Sites')!;
  expect(await client.connection.sendRequest(LOOP_SCENARIO, command!.arguments![0])).toMatchObject({
    ok: true,
    text: expect.stringContaining('loop i from 1 to 10 {\n  a[i + 9] = b[i]'),
  });
  const outside = { uri: document.model.uri, position: document.at('double') };
  expect(await client.connection.sendRequest(LOOP_SCENARIO, outside)).toMatchObject({ ok: false });
});

test('an editor with no replay is told the outcome', async () => {
  const client = await startClient();
  const document = client.open('sum.c', 'int s;\nvoid f(void) { for (int i = 0; i < 8; i++) s += i; }\n', 'c');
  const place = { uri: document.model.uri, position: document.at('for') };
  await client.connection.sendRequest('workspace/executeCommand', {
    command: SIMULATE_LOOP_COMMAND,
    arguments: [place],
  });
  expect(client.shown).toEqual([
    expect.stringMatching(/^Matches the sequential run, with speed-up .* messages\. .*in any order/),
  ]);
});
