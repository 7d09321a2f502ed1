// Panels and tests follow their files through renames, saves, deletions and a reload.
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { ReplayView } from './replay-view';
import { Workbench } from './workbench';

const TEXTBOOK = readFileSync('examples/textbook.nt', 'utf8');
const TWINS = `double a[99], b[99];
void f(int n) {
  for (int i = 1; i < n; i++)
    b[i] = 0;
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1];
}
`;
const FILES = {
  'run.nt': TEXTBOOK,
  'week1/moved.nt': TEXTBOOK,
  'user.nt': 'use "rules.nt"\nalgorithm mine\nsites 2\nat 0ms 1 requests\n',
  'rules.nt': 'algorithm mine {\n  on request { enter }\n  on release { }\n}\n',
  'twins.c': TWINS,
  'suite/pair.nt': 'sites A, B\nat 0ms B requests\nexpect all served\nexpect messages <= 1\n',
  'kept.nt': TEXTBOOK,
  'kept.c': TWINS,
  'checked.nt': 'sites 2\nmutate forget-next\ncheck requests 1\n',
  'swept.nt': 'sites 4\nworkload sequential 20 requests\nsweep sites 4, 8\nruns 2\n',
};

let workbench: Workbench;
let view: ReplayView;
beforeAll(async () => {
  workbench = await Workbench.launch({ files: FILES });
  view = new ReplayView(workbench.webview());
});
afterAll(() => workbench?.close());
afterEach(({ task }) => workbench.tidy(task));

const onDisk = (name: string) => join(workbench.folder, name);
const heading = (name: string) => view.root.getByRole('heading', { name, exact: true }).waitFor();
const verdict = () => view.root.getByRole('status', { name: 'Verdict' }).innerText();

async function open(file: string, command: string) {
  await workbench.openFile(file);
  await workbench.runCommand(`Tokenloop: ${command}`);
  await heading(file);
}

async function appendAndSave(file: string, text: string) {
  const { keyboard } = workbench.page;
  await workbench.focusEditor(file);
  await keyboard.press('Control+End');
  await keyboard.insertText(text);
  await expect.poll(view.notices).toContain(`${file} has changed`);
  await keyboard.press('Control+S');
}

test('the replay follows a rename: it runs again on saving, and its links work', async () => {
  await open('run.nt', 'Run Simulation');
  await workbench.rename('run.nt', 'renamed.nt');
  await workbench.tab('Replay: renamed.nt').waitFor();
  await appendAndSave('renamed.nt', 'at 90ms E requests');
  await expect.poll(view.summary).toContain('Order A, B, C, D, E');
  await view.seek(4);
  await view.root.locator('.narration').getByRole('button', { name: 'line 9' }).click();
  await workbench.page.locator('.active-line-number', { hasText: /^9$/ }).waitFor();
});

test('the replay follows the first save of the sample', async () => {
  await workbench.runCommand('Tokenloop: Open Sample Scenario');
  await workbench.page.locator('.codelens-decoration').getByText('Run Simulation').click();
  await heading('Untitled-1');
  await workbench.page.locator('.tab').first().click();
  await workbench.runCommand('File: Save As...');
  await workbench.saveDialog('sample.nt', { isSuggested: false });
  await heading('sample.nt');
  await appendAndSave('sample.nt', 'at 90ms E requests');
  await expect.poll(view.summary).toContain('Order A, B, C, D, E');
});

test('the replay follows a folder that is moved on disk, and says when its file is deleted or made again', async () => {
  await open('moved.nt', 'Run Simulation');
  renameSync(onDisk('week1'), onDisk('week2'));
  await workbench.explorerItem('week2').waitFor();
  renameSync(onDisk('week2/moved.nt'), onDisk('week2/again.nt'));
  await heading('again.nt');
  rmSync(onDisk('week2/again.nt'));
  await expect.poll(view.notices).toContain('again.nt no longer exists');
  writeFileSync(onDisk('week2/again.nt'), 'sites 2\nat 0ms 1 requests\n');
  await expect.poll(view.notices).toContain('again.nt has changed');
  await view.button('Run again').click();
  await expect.poll(view.summary).toEqual(['1 entry', '2 messages']);
});

test('the replay notices a change to a file that its scenario uses', async () => {
  await open('user.nt', 'Run Simulation');
  await expect.poll(view.summary).toContain('1 entry');
  writeFileSync(onDisk('rules.nt'), FILES['rules.nt'].replace('enter', ''));
  await expect.poll(view.notices).toContain('user.nt uses a file that has changed');
  await view.button('Run again').click();
  await expect.poll(view.summary).toContain('0 entries');
});

test('Explain Loop keeps its loop through a rename, a change on disk, and a moved line', async () => {
  const line = (number: number) => view.root.locator('.page-header', { hasText: `line ${number}` }).waitFor();
  await workbench.openFile('twins.c');
  await workbench.goTo(5, 4);
  await workbench.runCommand('Tokenloop: Explain Loop');
  await line(5);
  await workbench.rename('twins.c', 'other.c');
  await heading('other.c');
  writeFileSync(onDisk('other.c'), `// One\n// Two\n${TWINS.replace('i - 1', 'i - 2')}// Three\n`);
  await line(7);
  expect(await verdict()).toContain('Iteration 3 reads a[1]');

  await workbench.tab('other.c').click();
  await workbench.goTo(7, 4);
  await workbench.page.keyboard.press('Alt+ArrowUp');
  await line(6);
  await workbench.page.keyboard.press('Control+z');
  await line(7);
  expect(await verdict()).toContain('Iteration 3 reads a[1]');
  expect(await view.notices()).toBe('');
});

test('a test keeps its own result when the one above is deleted, and follows its folder', async () => {
  const { page } = workbench;
  const row = (name: RegExp) => page.locator('.test-explorer').getByRole('treeitem', { name });
  await workbench.openFile('pair.nt');
  await workbench.runCommand('Testing: Focus on Test Explorer View');
  await workbench.runCommand('Test: Run Tests in Current File');
  await row(/^suite\/pair\.nt \(Failed\)/).waitFor();
  await row(/^suite\/pair\.nt/)
    .locator('.monaco-tl-twistie')
    .click();
  await row(/^expect all served \(Passed\)/).waitFor();
  await workbench.tab('pair.nt').click();
  await page.keyboard.press('Escape');
  await workbench.goTo(3, 1);
  await workbench.runCommand('Delete Line');
  await row(/^expect all served/).waitFor({ state: 'detached' });
  expect(await row(/^expect messages/).getAttribute('aria-label')).toMatch(/Failed.*outdated/);
  await workbench.runCommand('File: Revert File');

  await workbench.rename('suite', 'exams');
  await workbench.runCommand('Testing: Focus on Test Explorer View');
  await row(/^exams\/pair\.nt/).waitFor();
  await row(/^suite\//).waitFor({ state: 'detached' });
  await page.getByRole('button', { name: 'Refresh Tests' }).waitFor({ state: 'attached' });
});

test('after a reload every panel is back, with its cursor and its choices', async () => {
  await open('checked.nt', 'Check All Interleavings');
  const checked = await verdict();
  await workbench.tab('checked.nt').click();
  await open('swept.nt', 'Run Sweep');
  const swept = await view.card('Results').innerText();
  await workbench.tab('swept.nt').click();
  await workbench.openFile('kept.c');
  await workbench.goTo(5, 4);
  await workbench.runCommand('Tokenloop: Explain Loop');
  await view.button('i = 3').click();
  const compared = await view.card("Bernstein's conditions").innerText();
  await workbench.tab('kept.c').click();
  await open('kept.nt', 'Run Simulation');
  await view.seek(2);
  await view.button('What if…').click();
  await view.card('What if').getByRole('button', { name: 'C requests' }).click();
  await expect.poll(view.cursor).toBe(3);
  await view.seek(7);
  await view.button('Map').click();

  await workbench.reload();
  await expect.poll(view.cursor).toBe(7);
  expect(await view.notices()).toBe('A what-if run: you chose step 3.\nUndo\nSave as scenario');
  expect(await view.button('Map').getAttribute('aria-pressed')).toBe('true');
  await workbench.tab('Explain: kept.c').click();
  await heading('kept.c');
  expect(await view.card("Bernstein's conditions").innerText()).toBe(compared);
  await workbench.rename('swept.nt', 'later.nt');
  await workbench.tab('Sweep: swept.nt').click();
  await heading('later.nt');
  expect(await view.card('Results').innerText()).toBe(swept);
  writeFileSync(onDisk('checked.nt'), 'sites 2\n');
  await workbench.tab('Check: checked.nt').click();
  await heading('checked.nt');
  expect(await verdict()).toBe(checked);
  await expect.poll(view.notices).toContain('checked.nt has changed');
});
