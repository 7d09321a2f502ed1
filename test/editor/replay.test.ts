// The replay, sweep and check panels in a real workbench, which reaches the extension over a remote connection.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { ROOT } from './packaging';
import { KEEP_FATHER, MARKUP_NAMES, MARKUP_SCENARIO, ReplayView } from './replay-view';
import { Workbench } from './workbench';

const example = (name: string) => readFileSync(join(ROOT, 'examples', name), 'utf8');
const FILES = {
  'textbook.nt': example('textbook.nt'),
  'edited.nt': example('textbook.nt'),
  'markup é.nt': MARKUP_SCENARIO,
  'lasso.nt': KEEP_FATHER,
  'repaired.nt': example('repaired.nt'),
  'endless-check.nt': 'sites 9\ncheck requests unbounded\n',
  'law.nt': 'sites 8\nworkload sequential 2000 requests\nsweep sites 4, 8, 16, 64\nruns 5\n',
  'endless-sweep.nt': 'sites 64\nworkload sequential 200000 requests\nsweep sites 64, 128\nruns 2000\n',
  'broken.trace.json': '{"format": "tokenloop-trace", "version": 99}',
};

let workbench: Workbench;
beforeAll(async () => void (workbench = await Workbench.launch({ files: FILES })));
afterAll(() => workbench?.close());
afterEach(({ task }) => workbench.tidy(task));

async function run(file: string, command = 'Run Simulation') {
  await workbench.openFile(file);
  await workbench.runCommand(`Tokenloop: ${command}`);
  const view = new ReplayView(workbench.webview());
  await view.root.getByRole('heading', { name: file }).waitFor();
  return view;
}

const tab = (name: string) => workbench.page.locator('.tab', { hasText: name });

test('textbook.nt replays to order A, B, C, D with 8 messages', async () => {
  const view = await run('textbook.nt');
  await expect.poll(view.summary).toEqual(['Order A, B, C, D', '8 messages', '3 expectations met']);
  // The panel takes the keyboard as it opens.
  await workbench.page.keyboard.press('ArrowRight');
  await expect.poll(view.narration).toContain('A requests');
  await view.root.getByLabel('Speed').selectOption('16');
  await view.button('Play').click();
  await expect.poll(view.cursor).toBe(16);
  expect(await view.drawn('.site')).toContain('D: thinking, holds the token');
  await view.button('Step back').click();
  await expect.poll(view.narration).toContain('D receives Token from C: enters the critical section.');
  await view.press('Home');
  await expect.poll(view.cursor).toBe(0);
});

test('an event links to its line, and a hidden replay keeps its place', async () => {
  const view = await run('textbook.nt');
  await view.seek(4);
  await view.root.locator('.narration').getByRole('button', { name: 'line 9' }).click();
  await workbench.page.locator('.active-line-number', { hasText: /^9$/ }).waitFor();
  await tab('Replay: textbook.nt').click();
  await workbench.openFile('repaired.nt');
  await tab('Replay: textbook.nt').click();
  await expect.poll(view.cursor).toBe(4);
});

test('saving reruns and keeps the cursor; a bad edit keeps the last run', async () => {
  const view = await run('edited.nt');
  await view.seek(5);
  const { keyboard } = workbench.page;
  await tab('edited.nt').first().click();
  await keyboard.press('Control+End');
  await keyboard.insertText('at 90ms E requests');
  await expect.poll(view.notices).toContain('has changed');
  await keyboard.press('Control+S');
  await expect.poll(view.summary).toContain('Order A, B, C, D, E');
  expect(await view.cursor()).toBe(5);

  await keyboard.insertText(' soon');
  await keyboard.press('Control+S');
  await expect.poll(view.notices).toMatch(/cannot run[^]*Line 15/);
  expect(await view.summary()).toContain('Order A, B, C, D, E');

  await view.seek(2);
  await view.button('What if…').click();
  await view.card('What if').getByRole('button', { name: 'C requests' }).click();
  await view.button('Undo').click();
  await expect.poll(view.notices).not.toContain('what-if');
  expect(await view.notices()).toContain('cannot run');
});

test('what if another message came first: branch, undo, save and run the result', async () => {
  const view = await run('textbook.nt');
  const choose = async (cursor: number, step: string) => {
    await view.seek(cursor);
    await view.button('What if…').click();
    await view.card('What if').getByRole('button', { name: step }).click();
    await expect.poll(view.cursor).toBe(cursor + 1);
  };
  await choose(2, 'C requests');
  await choose(3, 'deliver Request(C)');
  await expect.poll(async () => (await view.summary())[0]).toMatch(/^Order A, C, B/);
  await view.button('Undo').click();
  await expect.poll(async () => (await view.summary())[0]).toMatch(/^Order A, B, C/);
  await choose(3, 'deliver Request(C)');
  const [order] = await view.summary();

  await view.button('Save as scenario').click();
  expect(await workbench.saveDialog('textbook-what-if.nt')).toContain('steps {');
  const saved = await run('textbook-what-if.nt');
  await expect.poll(saved.summary).toContain(order);
});

test('exports keep markup as text, and a saved trace opens again', async () => {
  const view = await run('markup é.nt');
  const order = `Order ${MARKUP_NAMES.join(', ')}`;
  await expect.poll(view.summary).toContain(order);
  expect(await view.root.locator('img, b').count()).toBe(0);
  await view.export('Network as SVG');
  expect(await workbench.saveDialog('markup é-network.svg')).toContain('&lt;img src=x&gt;');
  await view.export('Replay as an HTML page');
  expect(await workbench.saveDialog('markup é.html')).not.toContain('<img');
  await view.export('Trace file');
  await workbench.saveDialog('markup é.trace.json');

  await openTrace('markup é.trace.json');
  await view.root.getByRole('heading', { name: 'markup é.trace.json' }).waitFor();
  expect(await view.summary()).toContain(order);
});

function openTrace(name: string) {
  return workbench.runFromContextMenu('Open Trace', workbench.page.getByRole('treeitem', { name }));
}

test('a trace of another version is refused by name', async () => {
  await openTrace('broken.trace.json');
  await expect
    .poll(() => workbench.page.locator('.notifications-toasts').innerText())
    .toMatch(/broken\.trace\.json.*version/);
  await workbench.runCommand('Notifications: Clear All Notifications');
});

test('a sweep draws H(n−1) and exports its table', async () => {
  const view = await run('law.nt', 'Run Sweep');
  await expect.poll(() => view.card('Messages an entry').locator('.point').count()).toBe(4);
  expect(await view.card('Messages an entry').locator('.figure .law').count()).toBe(1);
  expect(await view.card('Results').getByRole('row').last().innerText()).toMatch(/^64\s+0 \/ 5[^]*4\.728$/);
  await workbench.screenshot('sweep');
  await view.button('Export CSV').click();
  expect((await workbench.saveDialog('law.csv')).trim().split('\n')).toHaveLength(5);
  await view.button('Export Mean wait as SVG').click();
  expect(await workbench.saveDialog('law-wait.svg')).toContain('95% confidence');
});

test('a sweep shows progress and stops', async () => {
  const view = await run('endless-sweep.nt', 'Run Sweep');
  await view.root.locator('[role=progressbar][aria-valuenow]').waitFor();
  await view.button('Stop').click();
  await expect.poll(view.notices).toContain('Stopped');
});

test('a verdict states its bounds', async () => {
  const view = await run('repaired.nt', 'Check All Interleavings');
  expect(await view.root.getByLabel('Verdict', { exact: true }).innerText()).toMatch(
    /hold within these bounds\s+3 sites, 2 requests a site, FIFO channels/,
  );
});

test('a stopped search is incomplete', async () => {
  const view = await run('endless-check.nt', 'Check All Interleavings');
  await view.root.getByText(/\d states/).waitFor();
  await view.button('Stop').click();
  expect(await view.root.getByLabel('Verdict', { exact: true }).innerText()).toContain('Incomplete');
  expect(await view.card('Properties').innerText()).not.toContain('holds');
});

test('a counterexample replays with its fault and its cycle drawn, and saves', async () => {
  const view = await run('lasso.nt', 'Check All Interleavings');
  const property = (name: string) => view.root.getByRole('listitem', { name, exact: true });
  expect(await view.card('What the verdict covers').innerText()).toContain('latency 2ms');
  await workbench.screenshot('verdict');
  await property('acyclic').getByRole('button', { name: 'Replay' }).click();
  await expect.poll(view.cursor).toBe(4);
  expect(await view.notices()).toContain('acyclic');
  expect(await view.root.locator('main').innerText()).not.toMatch(/line \d|expectation/);
  expect(await view.card('Network').locator('.arrow.broken').count()).toBeGreaterThan(0);

  await tab('Check: lasso.nt').click();
  await property('progress').getByRole('button', { name: 'Replay' }).click();
  await view.card('Space-time').getByText('repeats for ever').waitFor();
  await workbench.screenshot('counterexample');
  await view.button('Save as scenario').click();
  expect(await workbench.saveDialog('lasso-progress.nt')).toMatch(/cycle[^]*\}/);
});

test.each(['dark', 'high-contrast', 'high-contrast-light', 'light'] as const)(
  'the replay follows the %s theme',
  async (theme) => {
    await workbench.setTheme(theme);
    const view = await run('textbook.nt');
    await view.seek(5);
    const background = (element: Element) => getComputedStyle(element).backgroundColor;
    const editor = await workbench.page.locator('.monaco-editor-background').first().evaluate(background);
    expect(await view.root.locator('body').evaluate(background)).toBe(editor);
    await workbench.screenshot(`replay-${theme}`);
  },
);
