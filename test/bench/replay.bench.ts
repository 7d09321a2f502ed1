// Opens 100,000-event traces in Chromium, as exported pages, and times opening, seeking and playing.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { traceToHtml } from '../../server/src/cli/html-export';
import { simulate } from '../../server/src/mutex';
import { PAGE_DATA_ID } from '../../server/src/replay';
import { launchChromium } from '../editor/code-server';

const FRAME_MS = 1000 / 60;
const SCENARIOS = {
  '5 sites': 'sites 5\nworkload think exponential(40ms), 4600 requests each',
  '100 sites': 'sites 100\nworkload think exponential(1s), 140 requests each',
};

const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
const frames = (ms: number) => `${ms.toFixed(1)} ms (${(ms / FRAME_MS).toFixed(2)} frames)`;

/** From the start of navigation to the first frame with the network in it, and what parsing the data alone takes. */
function timeOpening(page: Page) {
  return page.evaluate(async (id) => {
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector('.site'));
    const opened = performance.now();
    JSON.parse(document.getElementById(id)!.textContent);
    return { opened, parsed: performance.now() - opened };
  }, PAGE_DATA_ID);
}

/** Each seek starts a frame, and ends when that frame has been laid out and painted. */
function timeSeeks(page: Page) {
  return page.evaluate(async () => {
    const slider = document.querySelector<HTMLInputElement>('input[type=range]')!;
    const times = [];
    for (let seek = 1; seek <= 200; seek++) {
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      // Steps of the golden ratio land all over the trace, in both directions.
      slider.valueAsNumber = Math.floor(((seek * 0.618034) % 1) * Number(slider.max));
      slider.dispatchEvent(new Event('input'));
      await scheduler.postTask(() => {}, { priority: 'user-blocking' });
      times.push(performance.now() - start);
    }
    return times;
  });
}

/** Starts counting the processor time of the page's thread, which other programs disturb less than the clock. */
async function workClock(page: Page) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  return async () => {
    const { metrics } = await session.send('Performance.getMetrics');
    return 1000 * metrics.find(({ name }) => name === 'TaskDuration')!.value;
  };
}

async function framesASecond(page: Page) {
  await page.keyboard.press('Space');
  return page.evaluate(async () => {
    let count = 0;
    for (const start = performance.now(); performance.now() - start < 3000; count++)
      await new Promise(requestAnimationFrame);
    return count / 3;
  });
}

async function main() {
  const folder = mkdtempSync(join(tmpdir(), 'tokenloop-bench-'));
  const browser = await launchChromium();
  for (const [name, text] of Object.entries(SCENARIOS)) {
    const result = simulate({ text });
    if (!result.ok) throw new Error(result.problems[0].message);
    const html = traceToHtml(result.trace!, name);
    const file = join(folder, `${name}.html`);
    writeFileSync(file, html);
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
    await page.goto(pathToFileURL(file).href, { waitUntil: 'commit' });
    const { opened, parsed } = await timeOpening(page);
    const workDone = await workClock(page);
    const seeks = await timeSeeks(page);
    const work = (await workDone()) / seeks.length;
    console.log(`${name}, ${result.trace!.events.time.length} events, ${(html.length / 1e6).toFixed(1)} MB`);
    console.log(`  opens in ${opened.toFixed(0)} ms, ${(opened / parsed).toFixed(1)} times JSON.parse of its trace`);
    console.log(`  seeks in ${frames(quantile(seeks, 0.5))}; 95% within ${frames(quantile(seeks, 0.95))}`);
    console.log(`  a seek takes ${frames(work)} of processor time`);
    console.log(`  plays at ${(await framesASecond(page)).toFixed(0)} frames a second`);
    await page.close();
  }
  await browser.close();
  rmSync(folder, { recursive: true });
}

void main();
