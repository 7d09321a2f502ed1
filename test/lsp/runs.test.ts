import { expect, test } from 'vitest';
import { CancellationTokenSource, LSPErrorCodes } from 'vscode-languageserver/node';
import { CHECK } from '../../server/src/protocol/check';
import { ENABLED_STEPS, RUN_PROGRESS, SIMULATE, STEPS_SCENARIO } from '../../server/src/protocol/simulation';
import { SWEEP } from '../../server/src/protocol/sweep';
import { example } from '../mutex/helpers';
import { startClient } from './start';

test('the server simulates, branches, saves, sweeps and checks', async () => {
  const { connection } = await startClient();
  const text = example('textbook');
  const ask = (method: string, params: object) => expect(connection.sendRequest(method, params)).resolves;
  await ask(SIMULATE, { text }).toMatchObject({ ok: true, trace: { report: { order: ['A', 'B', 'C', 'D'] } } });
  await ask(SIMULATE, { text: 'sites 0' }).toMatchObject({ ok: false, problems: [{ line: 1, column: 7 }] });
  await ask(ENABLED_STEPS, { recipe: { text }, cursor: 0 }).toMatchObject({ steps: { length: 5 } });
  await ask(STEPS_SCENARIO, { recipe: { text }, cursor: 1 }).toMatchObject({
    text: expect.stringContaining('steps {\n  A requests\n}'),
  });
  await ask(SWEEP, { text }).toMatchObject({ report: { rows: [{ runs: 10, wait: { mean: 8, ci95: 0 } }] } });
  await ask(CHECK, { text: example('forget-next') }).toMatchObject({
    counterexamples: { 0: { property: 'deadlock' } },
  });
});

test('long work reports progress and stops when cancelled', async () => {
  const { connection } = await startClient();
  const cancelledAtProgress = (method: string, text: string) => {
    const source = new CancellationTokenSource();
    connection.onNotification(RUN_PROGRESS, ({ runId }) => {
      if (runId === method) source.cancel();
    });
    return expect(connection.sendRequest(method, { text, trace: false, runId: method }, source.token));
  };
  const cancelled = { code: LSPErrorCodes.RequestCancelled };
  await cancelledAtProgress(CHECK, 'sites 12\ncheck requests 3').resolves.toMatchObject({
    report: { result: 'incomplete' },
  });
  await cancelledAtProgress(SIMULATE, 'sites 64\nworkload sequential 1e9 requests').rejects.toMatchObject(cancelled);
  await cancelledAtProgress(SWEEP, 'sites 64\nworkload sequential 1e5 requests\nruns 1e6').rejects.toMatchObject(
    cancelled,
  );
});
