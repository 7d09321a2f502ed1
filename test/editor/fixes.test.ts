import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { Workbench } from './workbench';

test('a quick fix adds the missing clauses, and the race goes', async () => {
  const workbench = await Workbench.launch({ files: { 'races.c': readFileSync('examples/races.c') } });
  onTestFinished(() => workbench.close());
  const { page } = workbench;
  const editorText = async () =>
    (await page.locator('.editor-instance .view-lines').first().innerText()).replace(/\s+/g, ' ');
  const warnings = page.locator('.monaco-editor .squiggly-warning');

  await workbench.openFile('races.c');
  await warnings.first().waitFor({ state: 'attached' });
  await workbench.goTo(9, 5);
  await workbench.selectCodeAction('Add private(t) reduction(+:total)');
  await workbench.screenshot('quick-fix');
  await page.keyboard.press('Enter');

  await expect.poll(editorText).toContain('#pragma omp parallel for private(t) reduction(+:total)');
  await expect.poll(() => warnings.count()).toBe(0);
});
