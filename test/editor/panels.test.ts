// The sweep and check views in plain Chromium, given what the command prints. The test stands in for the editor.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { temporaryFolder } from '../temporary';
import { launchChromium } from './code-server';
import { ROOT } from './packaging';
import { ReplayView } from './replay-view';
import { screenshotPath } from './workbench';

let browser: Browser;
let page: Page;
let complaints: string[];
let posted: { type: string; svg?: string }[];

beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser.close());
afterEach(async ({ task }) => {
  await page.screenshot({ path: screenshotPath(task.name.replace(/\W+/g, '-').slice(0, 30)), fullPage: true });
  await page.close();
  expect(complaints).toEqual([]);
});

async function show(command: 'sweep' | 'check', scenario: string, ...flags: string[]) {
  const cwd = temporaryFolder({ 'a.nt': scenario.replaceAll('; ', '\n') });
  const words = [join(ROOT, 'dist/cli.js'), command, 'a.nt', '--format', 'json', ...flags];
  const { stdout, stderr } = spawnSync(process.execPath, words, { cwd, encoding: 'utf8' });
  expect(stdout, stderr).not.toBe('');
  const state = {
    title: 'a.nt',
    progress: null,
    problems: [],
    failure: null,
    outdated: null,
    question: { inductive: false, except: [] },
    invariants: [],
    report: JSON.parse(stdout),
  };
  page = await browser.newPage({ viewport: { width: 640, height: 700 } });
  page.setDefaultTimeout(20_000);
  [complaints, posted] = [[], []];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  await page.setContent('<!doctype html><body>');
  await page.exposeFunction('receive', (request: (typeof posted)[number]) => posted.push(request));
  await page.evaluate(`window.acquireVsCodeApi = () => ({
    getState() {},
    setState() {},
    postMessage: (request) => (request.type === 'ready' ? postMessage(${JSON.stringify(JSON.stringify(state))}, '*') : receive(request)),
  })`);
  await page.addStyleTag({ path: join(ROOT, `dist/webview/${command}.css`) });
  await page.addScriptTag({ path: join(ROOT, `dist/webview/${command}.js`) });
  await page.getByRole('heading', { name: 'a.nt' }).waitFor();
  return new ReplayView(page);
}

const verdict = () => page.getByRole('status', { name: 'Verdict' }).innerText();
const labels = (view: ReplayView, card: string) => view.card(card).locator('.figure text').allTextContents();

test('a sweep whose runs break a property says so first', async () => {
  await show('sweep', 'sites 3; mutate grant-while-busy; workload think 1ms, 10 requests each; runs 3');
  expect(await verdict()).toMatch(/^Runs broke .*mutual-exclusion[^]*3 of 3 runs/);
});

test('a point with no entry is a dash, and no mark on the chart', async () => {
  const view = await show('sweep', 'sites 2; at 0 crash 0; at 1 1 requests; sweep latency 1ms, 2ms; runs 2');
  expect(await view.card('Results').getByRole('row').last().innerText()).toMatch(/^2\s+2 \/ 2\s+–\s+–/);
  expect(await view.card('Mean wait').locator('.figure .marker').count()).toBe(0);
});

test('swept values are given in full, and an exported chart has a title', async () => {
  const spreads = [2, 3, 4, 5, 6, 7, 8, 9].map((most) => `uniform(1ms, ${most}ms)`);
  const view = await show(
    'sweep',
    `sites 4; workload sequential 9 requests; sweep latency ${spreads.join(', ')}; runs 2`,
  );
  expect(await labels(view, 'Mean wait')).toEqual(expect.arrayContaining(spreads));
  await view.button('Export Mean wait as SVG').click();
  await expect.poll(() => posted.at(-1)?.svg).toContain('>Mean wait: a.nt<');
});

test('a sweep of a loop shows its speed-up', async () => {
  const view = await show('sweep', 'sites 2; sweep sites 2, 4; runs 2; loop i from 1 to 8 { a[i] = i }');
  expect(await view.card('Speed-up').locator('.point > title').allTextContents()).toEqual([
    '2: 2 ± 0 times',
    '4: 4 ± 0 times',
  ]);
});

test('further figures can be charted and exported, and algorithms are compared seed by seed', async () => {
  const view = await show(
    'sweep',
    'sites 6; workload think exponential(20ms), 30 requests each; sweep algorithm naimi-trehel, manet-repaired; sweep hold 1ms, 5ms, 9ms; runs 3',
  );
  await view.button('Throughput').click();
  expect(await view.card('Throughput').locator('.point').count()).toBe(6);
  expect(await view.card('Results').innerText()).toContain("less naimi-trehel's");
  expect(await view.card('Waits').locator('.bin').count()).toBeGreaterThan(1);
  await view.button('Export each run').click();
  const figures = ['wait', 'messagesPerEntry', 'throughput'];
  await expect.poll(() => posted).toEqual([{ type: 'saveCsv', figures, perRun: true }]);
});

test('a search that was cut off decides no expectation', async () => {
  await show('check', 'sites 4; check requests 2; expect violation deadlock', '--max-states', '50');
  expect(await verdict()).toMatch(/properties not decided[^]*expect violation deadlock is not decided/);
  expect(await page.locator('.mark.bad').count()).toBe(0);
});
