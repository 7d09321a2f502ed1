// The replay itself, through the page that `tokenloop simulate --html` writes.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { launchChromium } from './code-server';
import { ROOT } from './packaging';
import { MARKUP_NAMES, MARKUP_SCENARIO, ReplayView } from './replay-view';

const TEXTBOOK = readFileSync(join(ROOT, 'examples/textbook.nt'), 'utf8');
const folder = mkdtempSync(join(tmpdir(), 'tokenloop-page-'));
let browser: Browser;
let page: Page;
let complaints: string[];

beforeAll(async () => void (browser = await launchChromium()));
afterAll(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});
afterEach(async () => {
  await page.close();
  expect(complaints).toEqual([]);
});

async function open(scenario: string, options: BrowserContextOptions = {}, name = 'scenario.nt') {
  const html = join(folder, 'page.html');
  rmSync(html, { force: true });
  writeFileSync(join(folder, name), scenario);
  const { status, stderr } = spawnSync(
    process.execPath,
    [join(ROOT, 'dist/cli.js'), 'simulate', name, '--html', html],
    { cwd: folder, encoding: 'utf8' },
  );
  expect(status, stderr).toBeLessThan(2);
  page = await browser.newPage({ viewport: { width: 560, height: 900 }, reducedMotion: 'reduce', ...options });
  complaints = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  page.on('request', (request) => request.url().endsWith('page.html') || complaints.push(request.url()));
  await page.goto(pathToFileURL(html).href);
  return new ReplayView(page);
}

async function exportSvg(view: ReplayView, item: string) {
  const [download] = await Promise.all([page.waitForEvent('download'), view.export(item)]);
  return page.evaluate(
    (text) => {
      const svg = new DOMParser().parseFromString(text, 'image/svg+xml');
      const all = (selector: string) => [...svg.querySelectorAll(selector)];
      return {
        tags: [...new Set(all('*').map(({ tagName }) => tagName))],
        texts: all('text, title').map(({ textContent }) => textContent),
        inks: all('text').map((text) => text.getAttribute('fill')),
      };
    },
    readFileSync(await download.path(), 'utf8'),
  );
}

test('every card follows one cursor', async () => {
  const view = await open(TEXTBOOK);
  await view.seek(5);
  expect(await view.narration()).toContain('A receives Request(C) from C: forwards it to B.');
  expect(await view.drawn('.pointer-1')).toEqual(["A's father is C", "D's father is A", "E's father is A"]);
  expect(await view.drawn('.pointer-2')).toEqual(["A's next is B"]);
  expect(await view.drawn('.message')).toEqual(['Request(C), from A to B']);
  expect(await view.card('Network').locator('.queues .chip').allInnerTexts()).toEqual(['A', 'B']);
  expect(await view.card('Variables').locator('ins, del').allInnerTexts()).toEqual(['C', 'B']);
  expect(await view.card('Rules').locator('[aria-current] code').allInnerTexts()).toEqual([
    'on Request(j) {',
    'if father != nil { send Request(j) to father }',
    'father := j',
    'ghost on Request(j) {',
    expect.stringMatching(/^add .* to j\.visited$/),
  ]);
  expect(await view.card('Invariants').locator('.waits .chip').allInnerTexts()).toEqual(['B', 'A', 'C', 'B']);
  expect(await view.card('Events').locator('.current').innerText()).toContain('A receives Request(C)');
});

const OWN = `algorithm lottery {
  var boss: site = holder
  var asked: set of site = {}
  var wins: map of counter = 0
  message Ask
  message Go(tally: map of counter)
  on request { send Ask to boss }
  on Ask from j {
    add j to asked
    wins[j] := wins[j] + 1
    send Go(wins) to j
  }
  on Go(tally) { enter }
  on release { }
}
sites A, B, C
at 0ms B requests
`;

test("a user's own algorithm is shown by its own names and lines", async () => {
  const view = await open(OWN);
  await view.seek(2);
  expect(await view.card('Rules').locator('[aria-current] .line-number').allInnerTexts()).toEqual([
    '8',
    '9',
    '10',
    '11',
  ]);
  expect(await view.card('Variables').locator('ins').allInnerTexts()).toEqual(['{B}', '[0, 1, 0]']);
  expect(await view.card('In flight').getByRole('listitem').innerText()).toMatch(/Go\s+tally =\s+A: 0\s+B: 1\s+C: 0/);
  expect(await view.drawn('.arrow')).toContain("C's boss is A");
  await view.button('boss').click();
  await view.button('asked').click();
  expect(await view.drawn('.arrow')).toEqual(["A's asked holds B"]);
});

test('with clocks on, a click on an event shows its past, its future and what is concurrent', async () => {
  const view = await open(TEXTBOOK);
  const diagram = view.card('Space-time');
  await view.button('Clocks').click();
  await diagram.locator('.event-dot').nth(2).click({ force: true });
  expect(await diagram.getByLabel('Vector clock').innerText()).toMatch(
    /clock A 2, B 1, C 0, D 0, E 0\. 2 events in its past/,
  );
  // C and D each ask before they have heard from anyone.
  expect(await diagram.locator('.figure .is-concurrent').count()).toBe(2);
});

test('going back gives the picture that going forward gave', async () => {
  const view = await open(TEXTBOOK);
  const pictures = async (key: string) => {
    const seen = [await view.card('Network').locator('.figure').innerHTML()];
    for (let step = 0; step < 16; step++) {
      await view.press(key);
      seen.push(await view.card('Network').locator('.figure').innerHTML());
    }
    return seen;
  };
  const forward = await pictures('ArrowRight');
  expect(new Set(forward).size).toBe(17);
  expect((await pictures('ArrowLeft')).reverse()).toEqual(forward);
});

test('keys step, jump between entries, change the speed and play', async () => {
  const view = await open(TEXTBOOK);
  const cursors = [];
  for (const key of ['e', 'e', 'e', 'e', 'Shift+E', 'Home', 'Shift+ArrowRight', 'ArrowLeft', 'End']) {
    await view.press(key);
    cursors.push(await view.cursor());
  }
  expect(cursors).toEqual([1, 8, 10, 15, 10, 0, 10, 9, 16]);
  for (const key of ['Home', '+', '+', '+', 'Space']) await view.press(key);
  expect(await page.getByLabel('Speed').inputValue()).toBe('16');
  await expect.poll(view.cursor).toBe(16);
});

test.each(['Steps', 'Time'])('a click on an event of the diagram goes to it, on the %s axis', async (axis) => {
  const view = await open(TEXTBOOK);
  await view.button(axis).click();
  await view.card('Space-time').locator('.event-dot').nth(10).click({ force: true });
  expect(await view.narration()).toContain('C releases');
});

test('a chosen request shows its visited path and its way to the root', async () => {
  const view = await open(TEXTBOOK);
  await view.seek(6);
  await view.card('Network').locator('.site').nth(2).click();
  expect(await view.card('Network').locator('.visit').allTextContents()).toEqual(['1', '2']);
  expect(await view.card('Invariants').locator('.facts .chain').allTextContents()).toEqual(['A→B', 'C→B→A']);
});

test.each([
  ['no-preference', true],
  ['reduce', false],
] as const)('with the motion preference %s, messages glide: %s', async (reducedMotion, glides) => {
  const view = await open('sites 3\nlatency 9ms\nat 0ms 1 requests\nat 1ms 2 requests', { reducedMotion });
  await view.seek(1);
  const places = await page.evaluate(async () => {
    const seen = new Set();
    dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowRight' }));
    for (let frame = 0; frame < 40; frame++) {
      await new Promise(requestAnimationFrame);
      seen.add(document.querySelector('.message > g')!.getAttribute('transform'));
    }
    return seen.size;
  });
  expect(places > 1).toBe(glides);
});

test('V jumps to a violation, which is named and drawn', async () => {
  const view = await open(`${TEXTBOOK}\nmutate grant-while-busy`);
  await view.press('v');
  await view.press('v');
  expect(await view.notices()).toContain('mutual-exclusion');
  expect(await view.card('Network').locator('.site-marks g:has(.fault) > title').allTextContents()).toEqual([
    'A: eating',
    'B: eating, holds the token',
  ]);
  expect(await view.card('Invariants').getByLabel('mutual-exclusion: broken').count()).toBe(1);
  expect(await view.card('Rules').getByText('mutated').count()).toBeGreaterThan(0);
});

test('a lost token says who is stuck', async () => {
  const view = await open('sites A, B\nat 0ms lose next Token\nat 1ms B requests');
  expect(await view.notices()).toMatch(/Never served: site B\.[^]*lost/);
});

test('a crash shows on every card, each stuck site has its cause, and the legends name the marks', async () => {
  const view = await open(
    'sites A, B, C, D, E, F\nat 0 A requests\nat 5 crash A\nat 5 cut B-C\n' +
      [...'BCDEF'].map((site) => `at 8 ${site} requests`).join('\n'),
  );
  await view.press('End');
  for (const card of ['Network', 'Variables'])
    expect(await view.card(card).locator('.chip.crashed').allInnerTexts()).toEqual(['A']);
  await view.root.getByText('2 more causes').click();
  expect((await view.notices()).match(/was lost/g)).toHaveLength(5);
  expect(await view.card('Space-time').locator('.legend').innerText()).toMatch(/crash\s+link down\s+lost message/);
  expect(await view.card('Network').locator('.site-marks .stuck, .site-marks .fault').count()).toBe(5);
});

test('30 named sites on a map can be told apart, and zooming keeps the middle', async () => {
  const names = Array.from({ length: 30 }, (_, site) => `node${site + 1}`);
  const view = await open(
    `algorithm manet-repaired\nsites ${names.join(', ')}\ntopology radio\narea 300m by 300m\nrange 150m\nat 0 node9 requests`,
  );
  const network = view.card('Network');
  expect(await network.locator('.site-name').allTextContents()).toEqual(names.map((name) => name.slice(4)));
  const discs = await network
    .locator('.figure .disc')
    .evaluateAll((all) => all.map((disc) => disc.getBoundingClientRect().toJSON()));
  const covered = discs.filter((one) =>
    discs.some((other) => other !== one && Math.hypot(one.x - other.x, one.y - other.y) < one.width),
  );
  expect(covered).toEqual([]);
  await network.getByRole('button', { name: 'Zoom in' }).click();
  const middle = (pan: Element) => (pan.scrollLeft + pan.clientWidth / 2) / pan.scrollWidth;
  expect(await network.locator('.pan').evaluate(middle)).toBeCloseTo(0.5, 1);
});

test('radio sites move with the clock', async () => {
  const view = await open(
    'algorithm manet-repaired\nsites 12\ntopology radio\narea 300m by 300m\nrange 150m\nmobility waypoint 20m/s pause 0s\nworkload think 1s, 3 requests each',
  );
  const place = () => view.card('Network').locator('.site').first().getAttribute('transform');
  const start = await place();
  await view.press('End');
  expect(await place()).not.toBe(start);
  expect(await view.card('Network').locator('.links.radio').getAttribute('d')).toMatch(/^M/);
});

test('100 sites fit a narrow pane, and the tables follow the cursor', async () => {
  const view = await open('sites 100\nworkload think exponential(2s), 20 requests each', {
    viewport: { width: 380, height: 800 },
  });
  await view.seek(3000);
  expect(await view.drawn('.site')).toHaveLength(100);
  const [actor] = (await view.narration()).split(' ');
  await expect.poll(() => view.card('Variables').locator('.current .chip').innerText()).toBe(actor);
  await view.button('All sites').click();
  expect(await view.card('Space-time').locator('.lane-name').count()).toBe(100);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(380);
});

// Chromium complains on the console of any coordinate that is not a number.
test.each([
  'sites 1\nworkload sequential 3 requests',
  'sites 2\nlatency 0ms\nhold 0ms\nworkload sequential 9 requests',
  'sites 4\nmutate keep-father\nchannels unordered\nlatency uniform(1ms, 9ms)\nworkload think 2ms, 3 requests each\nuntil 90ms',
  'sites 4\nmutate keep-next\nworkload think 1ms, 4 requests each\nuntil 150ms',
  'algorithm manet-2\nsites 7\ntopology grid\ntoken at 0, 6\nloss 10%\nworkload think 9ms, 2 requests each\nuntil 60ms',
  'sites 4\ntopology line\nat 0ms cut 1-2\nat 1ms 3 requests\nat 9ms join 1-2\nat 10ms crash 0\nat 20ms recover 0\nat 30ms cut 2-3\nat 31ms 1 requests',
  'sites 5\ntopology links 0-1, 1-2, 1-3, 3-4\nworkload think 5ms, 2 requests each',
  ...['raymond', 'suzuki-kasami', 'lamport', 'maekawa', 'token-ring', 'coordinator'].map(
    (name) => `algorithm ${name}\nsites 3\nworkload think 2ms, 1 requests each`,
  ),
  'algorithm naimi-trehel-recovering\nsites 3\nat 0ms 1 requests\nat 5ms crash 1\nat 6ms 2 requests',
  'sites 20\ntopology ring\nworkload sequential 12 requests',
])('every step can be drawn in every view: %j', async (scenario) => {
  const view = await open(scenario);
  await view.card('Network').locator('.site').last().dispatchEvent('click');
  for (const buttons of [
    ['Tree', 'Steps'],
    ['Map', 'Time', 'waits →', 'Clocks'],
  ]) {
    for (const name of buttons) if (await view.button(name).isVisible()) await view.button(name).click();
    const pages = await view.slider.evaluate(async (slider: HTMLInputElement) => {
      const seen = [];
      for (let cursor = 0; cursor <= Number(slider.max); cursor++) {
        slider.valueAsNumber = cursor;
        slider.dispatchEvent(new Event('input'));
        await new Promise((resolve) => setTimeout(resolve));
        seen.push(document.querySelector('.page')!.textContent);
      }
      return seen;
    });
    expect(new Set(pages).size).toBe(pages.length);
    expect(pages.filter((text) => /undefined|NaN/.test(text))).toEqual([]);
  }
});

test('a scenario in which nothing happens says so', async () => {
  const view = await open('sites 1');
  await view.press('Space');
  expect(await view.narration()).toContain('Nothing happens');
});

test('markup in names stays text in the page and in its figures', async () => {
  const view = await open(MARKUP_SCENARIO, {}, '<b>&amp;.nt');
  await view.seek(4);
  expect(await page.title()).toContain('<b>&amp;.nt');
  expect(await view.summary()).toContain(`Order ${MARKUP_NAMES.join(', ')}`);
  expect(await page.locator('img, b').count()).toBe(0);
  for (const item of ['Network as SVG', 'Space-time diagram as SVG']) {
    const { tags, texts } = await exportSvg(view, item);
    expect(['svg', 'g', 'path', 'rect', 'circle', 'line', 'text', 'title']).toEqual(expect.arrayContaining(tags));
    expect(texts).toEqual(expect.arrayContaining(MARKUP_NAMES));
  }
});

test('a figure exports alike from the light and dark themes, even when its card is folded', async () => {
  const view = await open(TEXTBOOK, { colorScheme: 'light' });
  const light = await exportSvg(view, 'Space-time diagram as SVG');
  expect(light.texts).toEqual(expect.arrayContaining(['A', 'E', 'Request(B)', 'hungry']));
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.locator('body.vscode-dark').waitFor();
  await view.button('Space-time').click();
  expect(await exportSvg(view, 'Space-time diagram as SVG')).toEqual(light);
});
