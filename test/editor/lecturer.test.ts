// A lecturer, from an empty folder: changes a rule, finds its fault, repairs it, compares it with Raymond, exports a figure.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { ReplayView } from './replay-view';
import { Workbench } from './workbench';

let workbench: Workbench;
let view: ReplayView;
beforeAll(async () => {
  workbench = await Workbench.launch({ files: {} });
  view = new ReplayView(workbench.webview());
});
afterEach(async ({ task }) => {
  if (task.result?.state === 'fail') await workbench.screenshot(`failed-${task.id}`);
});
afterAll(() => workbench?.close());

const verdict = () => view.root.getByRole('status', { name: 'Verdict' }).innerText();
const lineOf = (text: string) =>
  1 +
  readFileSync(join(workbench.folder, 'mine.nt'), 'utf8')
    .split('\n')
    .findIndex((line) => line.includes(text));

async function inEditor(...keys: string[]) {
  await workbench.focusEditor('mine.nt');
  for (const key of keys) await workbench.page.keyboard.press(key);
}

test('an algorithm of the library opens as text, and holds', async () => {
  await workbench.runCommand('Tokenloop: Open Algorithm from the Library');
  await workbench.choose('naimi-trehel');
  await workbench.page.locator('.view-line', { hasText: /algorithm\snaimi-trehel/ }).waitFor();
  await workbench.runCommand('File: Save As...');
  await workbench.saveDialog('mine.nt', { isSuggested: false });
  await inEditor();
  await workbench.runCommand('Tokenloop: Check All Interleavings');
  await expect.poll(verdict).toContain('properties hold');
});

test('with a rule deleted it fails, and the counterexample points at the lines that ran', async () => {
  await inEditor();
  await workbench.goTo(lineOf('else if not thinking'), 1);
  await workbench.runCommand('Delete Line');
  await workbench.page.keyboard.press('Control+S');
  await view.button('Run again').first().click();
  await expect.poll(verdict).toContain('violated');
  await view.root.getByRole('listitem', { name: 'mutual-exclusion' }).getByRole('button', { name: 'Replay' }).click();
  await expect.poll(view.notices).toContain('mutual-exclusion');

  await view
    .card('Events')
    .getByRole('row', { name: /receives Request/ })
    .last()
    .click();
  const ran = () => view.card('Rules').locator('[aria-current] .line-number').allInnerTexts();
  await expect.poll(ran).toContain(String(lineOf('send Token to j')));
  const marks = workbench.page.locator('.view-overlays [class*=TextEditorDecorationType]');
  const lines = (await ran()).length;
  await expect.poll(() => marks.count()).toBe(lines);
  await workbench.screenshots('lecturer-fault');
});

test('repaired, it holds again', async () => {
  await inEditor('Control+z', 'Control+S');
  await expect.poll(view.notices).toContain('mine.nt has changed');
  await view.button('Run again').click();
  await expect.poll(verdict).toContain('properties hold');
});

test('one sweep compares it with Raymond, and the figures export', async () => {
  await inEditor('Control+End');
  await workbench.page.keyboard.insertText('sweep algorithm naimi-trehel, raymond\nsweep hold 1ms, 10ms\nruns 5\n');
  await workbench.runCommand('Tokenloop: Run Sweep');
  await expect.poll(() => view.card('Messages an entry').locator('.point').count()).toBe(4);
  await workbench.screenshot('lecturer-sweep');
  await view.button('Export Messages an entry as SVG').click();
  expect(await workbench.saveDialog('mine-messages.svg')).toContain('>raymond<');
  await view.button('Export each run').click();
  expect((await workbench.saveDialog('mine-runs.csv')).trim().split('\n')).toHaveLength(21);

  await inEditor();
  await workbench.runCommand('Tokenloop: Run Simulation');
  await view.button('Clocks').click();
  await view.seek(6);
  await view.export('Space-time diagram as TikZ');
  expect(await workbench.saveDialog('mine-space-time.tex')).toMatch(/\\begin\{tikzpicture\}[^]*\(\d,\d,\d\)/);
  await workbench.screenshot('lecturer-clocks');
});
