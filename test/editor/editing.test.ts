import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { Workbench } from './workbench';

const TEXTBOOK = readFileSync('examples/textbook.nt', 'utf8');

let workbench: Workbench;
beforeAll(async () => {
  workbench = await Workbench.launch({
    // In Restricted Mode, which must make no difference.
    untrusted: true,
    settings: { 'security.workspace.trust.startupPrompt': 'never', 'security.workspace.trust.banner': 'never' },
    files: {
      'dependences.c': readFileSync('examples/dependences.c'),
      'textbook.nt': TEXTBOOK,
      'wrong.nt': TEXTBOOK.replace('<= 8', '<= 7'),
      'typo.nt': 'sites A, B\nlatncy 2ms\nat 0ms B requests\n',
    },
  });
});
afterEach(async ({ task }) => {
  if (task.result?.state === 'fail') await workbench.screenshot(`failed-${task.id}`);
});
afterAll(() => workbench?.close());

const editorText = () => workbench.editorText();
const problems = async () => (await workbench.problems()).join('\n');

test('a[i + 9] is marked for 10 iterations, and Banerjee clears it for 9', async () => {
  const { page } = workbench;
  await workbench.openFile('dependences.c');
  await page.locator('.statusbar', { hasText: 'Restricted Mode' }).waitFor();
  await page.locator('.monaco-editor .squiggly-info').first().waitFor({ state: 'attached' });
  await expect.poll(editorText).toContain('carried: flow on a, distance 9');
  await workbench.goTo(10, 13);
  await workbench.showHover('Settled by the exact test');
  await workbench.screenshot('loop-carried');
  await expect.poll(problems).toContain('distance 9: iteration 10 reads the element that iteration 1 wrote');

  await workbench.goTo(2, 13);
  for (const key of ['Backspace', 'Backspace', '9']) await page.keyboard.press(key);
  await expect.poll(problems).not.toContain('distance 9');
  await expect.poll(editorText).not.toContain('distance 9');
  await workbench.runCommand('View: Toggle Panel Visibility');
  await workbench.goTo(8, 4);
  const hover = await workbench.showHover('No flow dependence: Banerjee rules it out');
  expect(await hover.innerText()).toContain('No anti dependence: Banerjee rules it out');
  await workbench.screenshot('loop-parallel');
});

test('a misspelt statement is located, and its quick fix mends it', async () => {
  await workbench.openFile('typo.nt');
  await expect.poll(problems).toMatch(/latncy[^]*Ln 2, Col 1/);
  await workbench.goTo(2, 2);
  await workbench.selectCodeAction('latency');
  await workbench.page.keyboard.press('Enter');
  await expect.poll(editorText).toContain('latency 2ms');
  await expect.poll(problems).not.toContain('latncy');
});

test('the Testing view runs scenarios, and a failed expectation is marked', async () => {
  const { page } = workbench;
  await workbench.openFile('wrong.nt');
  await page.locator('.codelens-decoration', { hasText: 'Run Simulation' }).waitFor();
  await expect.poll(problems).toMatch(/failed-expectation[^]*Ln \d+/);
  await workbench.runCommand('Testing: Focus on Test Explorer View');
  await workbench.runCommand('Test: Run All Tests');
  // VS Code itself asks for trust before it runs any test.
  await page.getByRole('button', { name: 'Trust Folder & Continue' }).click();
  await page
    .getByRole('treeitem', { name: /^textbook\.nt \(Passed\)/ })
    .first()
    .waitFor();
  await page
    .getByRole('treeitem', { name: /^wrong\.nt \(Failed\)/ })
    .first()
    .waitFor();
  await workbench.screenshot('scenario-tests');
});
