import { DiagnosticSeverity } from 'vscode-languageserver';
import { expect, test } from 'vitest';
import { SHIFT, startClient } from './start';

test('a proven race is a warning, and replaces the dependence', async () => {
  const file = (await startClient()).open('a.c', SHIFT.replace('  for', '#pragma omp parallel for\n  for'), 'c');
  expect(await file.diagnostics()).toMatchObject([{ code: 'data-race', severity: DiagnosticSeverity.Warning }]);
  expect(await file.hints()).toEqual(['4: race']);
  expect(await file.hover('for (')).toMatch(/^\*\*Loop over `i`: race\*\*\s+Data race on `a`/);
});
