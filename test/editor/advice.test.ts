// From the Loops view, the light bulb and Explain Loop to a changed file.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { ROOT } from './packaging';
import { ReplayView } from './replay-view';
import { Workbench } from './workbench';

const HEAT = readFileSync(join(ROOT, 'test/editor/heat.c'), 'utf8');
const lineOf = (routine: string) => HEAT.split('\n').findIndex((line) => line.startsWith(`void ${routine}(`)) + 2;

let workbench: Workbench;
let view: ReplayView;
beforeAll(async () => {
  workbench = await Workbench.launch({
    files: { 'heat.c': HEAT, 'races.c': readFileSync(join(ROOT, 'examples/races.c')) },
  });
  view = new ReplayView(workbench.webview());
});
afterEach(({ task }) => workbench.tidy(task));
afterAll(() => workbench?.close());

const row = (name: RegExp) => workbench.page.locator('.customview-tree').getByRole('treeitem', { name });
const rows = async () =>
  (await workbench.page.locator('.customview-tree .monaco-list-row').allInnerTexts()).map((text) =>
    text.replace(/\s+/g, ' '),
  );

async function clickInRow(name: RegExp, button: string) {
  await row(name).hover();
  await row(name).getByRole('button', { name: button }).click();
}

async function explain(routine: string) {
  await workbench.openFile('heat.c');
  await workbench.goTo(lineOf(routine), 4);
  await workbench.runCommand('Tokenloop: Explain Loop');
  return view.card('Transformations');
}

async function previewed() {
  const added = workbench.page.locator('.monaco-diff-editor .line-insert');
  await added.first().waitFor({ state: 'attached' });
  expect(await workbench.page.locator('.tab.dirty').count()).toBe(0);
}
const button = (name: string) => workbench.page.getByRole('button', { name, exact: true });
const closed = () => workbench.tab('Preview: heat.c').waitFor({ state: 'detached' });

test('a quick fix adds the missing clauses, and the race goes', async () => {
  const warnings = workbench.page.locator('.monaco-editor .squiggly-warning');
  await workbench.openFile('races.c');
  await warnings.first().waitFor({ state: 'attached' });
  await workbench.goTo(9, 5);
  await workbench.selectCodeAction('Add private(t) reduction(+:total)');
  await workbench.screenshot('quick-fix');
  await workbench.page.keyboard.press('Enter');
  await expect.poll(() => workbench.editorText()).toContain('#pragma omp parallel for private(t) reduction(+:total)');
  await expect.poll(() => warnings.count()).toBe(0);
});

test('the Loops view ranks nests and obstacles, and each is a click from its fix', async () => {
  await workbench.openFile('heat.c');
  await workbench.runCommand('Tokenloop: Focus on Loops View');
  await expect.poll(rows).toContainEqual(expect.stringMatching(/^conductivity blocks 2 loops/));
  expect((await rows()).slice(1, 3).join()).toMatch(/sum_columns.*saves \d+%/);
  await row(/^conductivity blocks/).click();
  await workbench.screenshots('loops-view');

  await clickInRow(/^conductivity blocks/, 'Apply the Fix');
  await expect.poll(() => workbench.editorText()).toContain('assume pure(conductivity)');
  await expect.poll(async () => (await rows())[1]).toMatch(/^heat.*saves \d+%/);
  await clickInRow(/^heat/, 'Apply the Fix');
  await expect.poll(() => workbench.editorText()).toContain('#pragma omp parallel for');
  await clickInRow(/^relax/, 'Explain Loop');
  await view.root.locator('.page-header', { hasText: `line ${lineOf('relax')}` }).waitFor();
});

test('a transformation under the light bulb is shown before it is made', async () => {
  await workbench.openFile('heat.c');
  await workbench.goTo(lineOf('sum_columns'), 4);
  await workbench.selectCodeAction('Interchange the j and i loops');
  await workbench.screenshot('transformation-offered');
  await workbench.page.keyboard.press('Enter');
  await previewed();
  await workbench.screenshots('transformation-preview');
  await button('Discard the Transformation').click();
  await closed();
  expect(await workbench.page.locator('.tab.dirty').count()).toBe(0);

  await workbench.focusEditor('heat.c');
  await workbench.selectCodeAction('Interchange the j and i loops');
  await workbench.page.keyboard.press('Enter');
  await previewed();
  await button('Apply the Transformation').click();
  await closed();
  await expect.poll(() => workbench.editorText()).toMatch(/sum_columns\(void\)[^}]*for \(int i = 1[^}]*for \(int j =/);
});

test('Explain Loop says which dependence forbids a transformation, and why another is legal', async () => {
  const card = await explain('relax');
  const entry = (name: RegExp) => card.getByRole('listitem', { name });
  await entry(/^Interchange/)
    .getByRole('button')
    .first()
    .click();
  expect(await entry(/^Interchange/).innerText()).toMatch(/forbidden[^]*u\[i - 1\]\[j \+ 1\][^]*\(<, >\)/);
  expect(await card.locator('.figure .arrow.reversed').count()).toBeGreaterThan(0);
  await workbench.screenshots('transformation-forbidden');

  await entry(/wavefront/)
    .getByRole('button')
    .first()
    .click();
  await view.button('Preview and apply').scrollIntoViewIfNeeded();
  expect(await card.locator('.figure .arrow.reversed').count()).toBe(0);
  await workbench.screenshots('transformation-legal');
  await view.button('Preview and apply').click();
  await previewed();
  // The messages of earlier previews may still be there.
  const message = workbench.page.locator('.notification-toast', { hasText: 'wavefront' });
  await message.getByRole('button', { name: 'Apply', exact: true }).press('Enter');
  await closed();
  await expect.poll(() => workbench.editorText()).toContain('wave');
});
