import { afterAll, beforeAll, expect, test } from 'vitest';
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

let workbench: Workbench;
beforeAll(async () => void (workbench = await Workbench.launch({ files: { 'prefix.c': SOURCE } })));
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
  for (const theme of ['light', 'dark'] as const) {
    await workbench.setTheme(theme);
    await workbench.screenshot(`loop-on-sites-${theme}`);
  }
});
