import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { ReplayView } from './replay-view';
import { Workbench } from './workbench';

const SOURCE = `double a[100];
void prefix(int n) {
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1] + i;
  for (int i = 1; i < n; i++)
    if (a[i] < 0) break;
}
`;

const LESSONS = `double a[1003], b[1003], m[9][9], s, t;
int h[8], k[1000], ok;
void f(void) {
  for (int i = 3; i < 1003; i++) a[i] = a[i - 3] + b[i];
  for (int i = 0; i < 1000; i++) { t = s + a[i]; b[i] = a[i] * 2; s = t; }
  for (int i = 0; i < 9; i++) for (int j = 0; j < 9; j++) b[j] += m[i][j];
  for (int i = 0; i < 1000; i++) ok = ok && a[i] > 0;
  for (int i = 0; i < 1000; i++) h[k[i]]++;
}
`;

let workbench: Workbench;
beforeAll(
  async () => void (workbench = await Workbench.launch({ files: { 'prefix.c': SOURCE, 'lessons.c': LESSONS } })),
);
afterEach(({ task }) => workbench.tidy(task));
afterAll(() => workbench?.close());

test('a loop that cannot be expressed gets the reason', async () => {
  await workbench.openFile('prefix.c');
  await workbench.goTo(5, 4);
  await workbench.runCommand('Tokenloop: Simulate Loop on Sites');
  await expect
    .poll(() => workbench.page.locator('.notification-toast').allInnerTexts())
    .toContainEqual(expect.stringContaining('This loop cannot run on sites'));
  await workbench.runCommand('Notifications: Clear All Notifications');
});

test('the code action runs a recurrence on sites, and the replay shows what went wrong', async () => {
  const { page } = workbench;
  await workbench.openFile('prefix.c');
  await workbench.goTo(3, 4);
  await workbench.selectCodeAction('Simulate Loop on Sites');
  await page.keyboard.press('Enter');

  const view = new ReplayView(workbench.webview());
  await expect
    .poll(view.summary)
    .toContainEqual(expect.stringContaining('Differs from the sequential run in 8 elements'));
  expect(await view.card('Loop').locator('.difference').first().innerText()).toContain('a[4]');
  await view.press('End');
  await workbench.screenshots('loop-on-sites');
});

test.each([
  [4, /^Differs.*not in order/],
  [5, /token was released between the read and the write/],
  [6, /^Matches.*right in any order/],
  [7, /^Matches/],
  [8, /^Matches[^]*Iterations\s+\d\d/],
])('the loop on line %i is explained by what happened in its run', async (line, lesson) => {
  await workbench.openFile('lessons.c');
  await workbench.goTo(line, 4);
  await workbench.runCommand('Tokenloop: Simulate Loop on Sites');
  const card = new ReplayView(workbench.webview()).card('Loop');
  expect((await card.locator('.card-body').innerText()).trim()).toMatch(lesson);
});
