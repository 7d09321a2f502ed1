// Explain Loop in a real workbench.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { ROOT } from './packaging';
import { Workbench } from './workbench';

const SHIFT = `void shift(int n, double *restrict a, double *restrict b) {
  for (int i = 1; i <= n; i++) {
    a[i + 9] = b[i];
    b[i] = a[i];
  }
}
`;
const cell = (source: string) => ({ cell_type: 'code', metadata: {}, outputs: [], execution_count: null, source });
const FILES = {
  'shift.c': SHIFT,
  'edited.c': SHIFT,
  'members.c':
    'struct { double x, y; } ps[9];\nvoid f(void) {\n  for (int i = 1; i < 9; i++) ps[i].x = ps[i - 1].y;\n}\n',
  'Off.java': 'class Off { void f(int[] a) {\n  for (int i = 0; i < 9; i++) a[i] = 0;\n} }\n',
  'dependences.c': readFileSync(join(ROOT, 'examples/dependences.c'), 'utf8'),
  'é 100% (1).js': 'for (let i = 1; i < 9; i++) a[i] = a[i - 1] + "<img src=x>";\n',
  'cells.ipynb': JSON.stringify({
    nbformat: 4,
    nbformat_minor: 4,
    metadata: { language_info: { name: 'python' } },
    cells: [cell('for i in range(1, 5):\n    a[i] = a[i - 1]')],
  }),
};

let workbench: Workbench;
beforeAll(
  async () =>
    void (workbench = await Workbench.launch({
      files: FILES,
      settings: { 'files.autoSave': 'afterDelay', 'tokenloop.disabledLanguages': ['java'] },
    })),
);
afterAll(() => workbench?.close());
afterEach(({ task }) => workbench.tidy(task));

const card = (name: string) => workbench.webview().getByRole('region', { name, exact: true });
const button = (name: string) => workbench.webview().getByRole('button', { name, exact: true });
const verdict = () => workbench.webview().getByRole('status', { name: 'Verdict' }).innerText();
const arrows = (name = 'Iteration space') => card(name).locator('.link-arrow > title').allTextContents();
const compared = () =>
  card("Bernstein's conditions").getByRole('heading', { level: 3 }).locator('code').allInnerTexts();
const conditions = async () =>
  (await card("Bernstein's conditions").locator('.conditions li').allInnerTexts()).map((text) =>
    text.replace(/\s+/g, ' '),
  );
const cursor = () => workbench.page.locator('#status\\.editor\\.selection').innerText();
const editorTab = (name: string) => workbench.page.locator('.tab', { hasText: name }).first();

async function explain(file: string, line: number) {
  await workbench.openFile(file);
  await workbench.goTo(line, 5);
  await workbench.runCommand('Tokenloop: Explain Loop');
  await workbench.webview().getByRole('heading', { name: file }).waitFor();
}

test('the witness is drawn and fails a condition; other points and sizes can be chosen', async () => {
  await explain('shift.c', 3);
  expect(await verdict()).toContain('Iteration 10 reads a[10], which iteration 1 wrote.');
  expect(await arrows()).toHaveLength(3);
  expect(await arrows('Statement graph')).toContain('flow on a, from S1 to S2: carried');
  expect(await compared()).toEqual(['i = 1', 'i = 10']);
  expect(await conditions()).toEqual([
    'fails flow W(A) ∩ R(B) = a[10]',
    'holds anti R(A) ∩ W(B) = ∅',
    'holds output W(A) ∩ W(B) = ∅',
  ]);
  const working = await card('Dependence tests').innerText();
  for (const text of [
    "i - i' = -9",
    '1, which divides -9',
    'no: ruled out',
    'witness i = 1, then i = 10',
    'settles flow',
  ])
    expect(working).toContain(text);
  await workbench.screenshot('explain-line');

  await button('i = 5').click();
  await button('i = 5').press('ArrowLeft');
  await workbench.page.keyboard.press('Enter');
  await expect.poll(compared).toEqual(['i = 4', 'i = 5']);
  expect((await conditions()).join()).not.toContain('fails');

  await button('Decrease n').click();
  await expect.poll(arrows).toHaveLength(2);
  const size = card('Iteration space').getByRole('spinbutton', { name: 'n', exact: true });
  await size.fill('9');
  await size.press('Enter');
  await expect
    .poll(() => card('Iteration space').innerText())
    .toContain('The dependence does not show at these sizes.');
  await button('Reset sizes').click();
  await expect.poll(arrows).toHaveLength(3);
});

test('an element, a statement and an arrow each lead to the source', async () => {
  await explain('shift.c', 2);
  const selected = async () => {
    await editorTab('shift.c').click();
    return cursor();
  };
  await card('Earlier iteration').getByRole('button', { name: 'a[10]' }).click();
  await expect.poll(selected).toBe('Ln 3, Col 13 (8 selected)');
  await card('Statement graph').locator('.statement').last().click();
  await expect.poll(selected).toMatch(/^Ln 4, Col 1[67] /);
  await card('Statement graph').locator('.link-arrow.carried text').click();
  await expect.poll(selected).toBe('Ln 4, Col 16 (4 selected)');
});

test('the panel follows edits, and says when its loop is gone', async () => {
  await explain('edited.c', 2);
  const { keyboard } = workbench.page;
  await editorTab('edited.c').click();
  await workbench.goTo(3, 12);
  await keyboard.press('Backspace');
  await keyboard.insertText('2');
  await keyboard.press('Control+Home');
  await keyboard.insertText('// moved\n\n');
  await expect.poll(verdict).toContain('Iteration 3 reads a[3]');
  await workbench.webview().locator('.page-header', { hasText: 'line 4' }).waitFor();

  await workbench.goTo(4, 3);
  await keyboard.press('Shift+End');
  await keyboard.press('Delete');
  const gone = workbench.webview().getByText('The loop is no longer there.');
  await gone.waitFor();
  await keyboard.press('Control+z');
  await gone.waitFor({ state: 'detached' });
});

test('a nest opens from the context menu, and its columns can be compared', async () => {
  await workbench.openFile('dependences.c');
  await workbench.goTo(22, 4);
  await workbench.runFromContextMenu('Explain Loop');
  await expect.poll(compared).toEqual(['i = 1, j = 0', 'i = 2, j = 0']);
  expect(await arrows()).toContain('flow on grid[1][1], from i = 1, j = 1 to i = 2, j = 0: carried');
  await button('Whole columns').click();
  await expect.poll(compared).toEqual(['i = 1', 'i = 2']);
  await button('Points').click();
  await workbench.screenshots('explain-nest');
});

test("the hover's link and the code action open it, and the user's text stays text", async () => {
  const name = 'é 100% (1).js';
  await workbench.openFile(name);
  await workbench.page.getByText('carried: flow').waitFor();
  const hover = await workbench.showHover('Explain');
  await hover.getByRole('link', { name: 'Explain' }).click();
  await expect.poll(() => card('Statement graph').innerText()).toContain('"<img src=x>"');
  expect(await workbench.webview().locator('img').count()).toBe(0);

  await workbench.runCommand('View: Close All Editor Groups');
  await workbench.openFile(name);
  await workbench.selectCodeAction('Explain the loop over i');
  await workbench.page.keyboard.press('Enter');
  await expect.poll(verdict).toContain('Loop over i: carried');
});

test('a loop in a notebook cell is explained, and its links lead back to the cell', async () => {
  await workbench.page.getByRole('treeitem', { name: 'cells.ipynb' }).dblclick();
  await workbench.page.locator('.notebookOverlay .view-line', { hasText: 'a[i]' }).click();
  await workbench.runCommand('Tokenloop: Explain Loop');
  await expect.poll(arrows).toHaveLength(3);
  await card('Later iteration').getByRole('button', { name: 'a[1]' }).click();
  await workbench.page.locator('.notebookOverlay .selected-text').first().waitFor();
});

test("Bernstein's sets name the members of a struct", async () => {
  await explain('members.c', 3);
  expect(await card("Bernstein's conditions").innerText()).toMatch(/ps\[1\]\.x[^]*ps\[1\]\.y/);
});

test('away from any loop, or in a language that is turned off, it says so', async () => {
  await workbench.openFile('dependences.c');
  await workbench.goTo(4, 1);
  await workbench.runCommand('Tokenloop: Explain Loop');
  await workbench.page.locator('.notification-toast', { hasText: 'There is no loop here.' }).waitFor();
  await workbench.openFile('Off.java');
  await workbench.goTo(2, 4);
  await workbench.runCommand('Tokenloop: Explain Loop');
  await workbench.page.locator('.notification-toast', { hasText: 'tokenloop.disabledLanguages' }).waitFor();
});
