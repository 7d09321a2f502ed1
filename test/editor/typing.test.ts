// Completion must never change what a person types.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ROOT } from './packaging';
import { Workbench } from './workbench';

/** Long enough for the list of completions to open, where there is one. */
const PAUSE_MS = 150;

const examples = readdirSync(join(ROOT, 'examples'), { recursive: true, encoding: 'utf8' }).filter((name) =>
  name.endsWith('.nt'),
);
const TEXTS: Record<string, string> = {
  ...Object.fromEntries(examples.map((name) => [basename(name), readFileSync(join(ROOT, 'examples', name), 'utf8')])),
  'prefixes.nt': 'algorithm manet-2\nsites Oslo, Osaka\ntoken at Oslo\nlatency 1ms\nhold 5ms\nuntil 10s\n',
};

let workbench: Workbench;
beforeAll(async () => {
  workbench = await Workbench.launch({
    files: Object.fromEntries(['first.nt', ...Object.keys(TEXTS)].map((name) => [name, ''])),
    viewport: { width: 900, height: 600 },
    // The test types the indentation and the closing braces and quotes itself.
    settings: {
      'editor.autoIndent': 'none',
      'editor.autoClosingBrackets': 'never',
      'editor.autoClosingQuotes': 'never',
    },
  });
});
afterAll(() => workbench?.close());

test('Tab takes a completion', async () => {
  const { page } = workbench;
  await workbench.openFile('first.nt');
  await page.locator('.codelens-decoration').first().waitFor();
  await page.keyboard.type('channels unor');
  await page.locator('.suggest-widget.visible .monaco-list-row.focused', { hasText: 'unordered' }).waitFor();
  await page.keyboard.press('Tab');
  await page.locator('.view-line', { hasText: /channels\sunordered/ }).waitFor();
});

test.each(Object.keys(TEXTS))('%s, typed key by key with Enter, arrives unchanged', async (name) => {
  const { page } = workbench;
  await workbench.openFile(name);
  for (const line of TEXTS[name].trimEnd().split('\n')) {
    await page.keyboard.type(line);
    if (/^[^#]*[^#\s{}]$/.test(line)) await page.waitForTimeout(PAUSE_MS);
    await page.keyboard.press('Enter');
  }
  await page.keyboard.press('Control+S');
  const saved = () => readFileSync(join(workbench.folder, name), 'utf8');
  await expect.poll(saved).not.toBe('');
  expect(saved()).toBe(TEXTS[name]);
});
