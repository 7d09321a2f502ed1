import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

test('the grammar gives the scopes marked in scenario.scopes', () => {
  const runner = 'node_modules/vscode-tmgrammar-test/dist/unit.js';
  const { status, stdout } = spawnSync(process.execPath, [runner, 'test/syntaxes/scenario.scopes'], {
    encoding: 'utf8',
  });
  expect(stdout).toContain('run successfuly');
  expect(status).toBe(0);
});
