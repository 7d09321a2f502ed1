import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Browser, FrameLocator, Locator, Page } from 'playwright-core';
import { expect, type RunnerTestCase } from 'vitest';
import { type CodeServer, type CodeServerOptions, launchChromium, startCodeServer } from './code-server';
import { packageExtension, ROOT } from './packaging';

const STEP_TIMEOUT = 60_000;
const START_TIMEOUT = 120_000;
const POPUP_TIMEOUT = 10_000;

const THEMES = {
  light: { name: 'Light Modern', selector: '.monaco-workbench.vs' },
  dark: { name: 'Dark Modern', selector: '.monaco-workbench.vs-dark' },
  'high-contrast': { name: 'Dark High Contrast', selector: '.monaco-workbench.hc-black' },
  'high-contrast-light': { name: 'Light High Contrast', selector: '.monaco-workbench.hc-light' },
};

export const screenshotPath = (name: string) =>
  join(process.env.TOKENLOOP_SCREENSHOTS ?? join(ROOT, '.vscode-test/screenshots'), `${name}.png`);

export interface WorkbenchOptions extends Pick<CodeServerOptions, 'settings' | 'untrusted'> {
  /** The workspace: relative path to contents. */
  files: Record<string, string | Uint8Array>;
  viewport?: { width: number; height: number };
}

/** A real VS Code workbench with the .vsix installed, open on a fresh folder. */
export class Workbench {
  private constructor(
    readonly page: Page,
    readonly folder: string,
    private readonly browser: Browser,
    private readonly server: CodeServer,
  ) {}

  /** Packages the working tree, unless TOKENLOOP_VSIX names a .vsix. */
  static async launch({ files, viewport = { width: 1440, height: 900 }, ...options }: WorkbenchOptions) {
    const home = mkdtempSync(join(tmpdir(), 'tokenloop-workbench-'));
    const folder = join(home, 'workspace');
    mkdirSync(folder);
    for (const [path, contents] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), contents);
    }
    const vsix = process.env.TOKENLOOP_VSIX ?? packageExtension(home);
    const server = await startCodeServer(home, { ...options, vsix });
    const browser = await launchChromium();
    const page = await browser.newPage({ viewport });
    page.setDefaultTimeout(STEP_TIMEOUT);
    await page.goto(`${server.url}/?folder=${encodeURIComponent(folder)}`, { timeout: START_TIMEOUT });
    const explorer = page.locator('.explorer-folders-view');
    const shown = Object.keys(files).length > 0 ? explorer.getByRole('treeitem').first() : explorer;
    await shown.waitFor({ timeout: START_TIMEOUT });
    return new Workbench(page, folder, browser, server);
  }

  async openFile(name: string) {
    await this.pick(name, name);
    await this.page.locator('.editor-group-container.active .tab.active', { hasText: name }).waitFor();
    await this.page.locator('.editor-group-container.active .monaco-editor.focused').first().waitFor();
  }

  /** Runs a command by its title in the palette, such as `Tokenloop: Run Simulation`. */
  async runCommand(title: string) {
    await this.pick(`>${title}`, title);
  }

  async goTo(line: number, column: number) {
    await this.pick(`:${line}:${column}`, `line ${line}`);
  }

  /** In the Explorer, which must show it. */
  async rename(name: string, to: string) {
    await this.runCommand('View: Show Explorer');
    await this.runFromContextMenu('Rename...', this.explorerItem(name));
    const input = this.page.locator('.explorer-folders-view input[type=text]');
    await input.fill(to);
    await input.press('Enter');
    await this.explorerItem(to).waitFor();
  }

  explorerItem(name: string) {
    return this.page.locator('.explorer-folders-view').getByRole('treeitem', { name, exact: true });
  }

  tab(name: string) {
    return this.page.locator('.tab', { has: this.page.getByText(name, { exact: true }) });
  }

  /** Brings an open file to the front, with the keyboard. */
  async focusEditor(name: string) {
    await this.tab(name).click();
    await this.page.locator('.editor-group-container.active .monaco-editor.focused').first().waitFor();
  }

  /** From the list that a command has opened. */
  async choose(label: string) {
    await this.page.locator('.quick-input-list').getByText(label, { exact: true }).click();
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.runCommand('Developer: Reload Window')]);
    await this.page.locator('.tab').first().waitFor();
  }

  /** Answers the save dialog with a path in the workspace, and returns what was written there. */
  async saveDialog(name: string, { isSuggested = true } = {}) {
    const dialog = this.page.locator('.quick-input-widget');
    const input = dialog.locator('input[type=text]');
    const path = join(this.folder, name);
    await expect.poll(() => input.inputValue()).toContain(isSuggested ? path : this.folder);
    if (!isSuggested) await input.fill(path);
    await dialog.getByRole('button', { name: 'OK' }).click();
    await expect.poll(() => existsSync(path) && statSync(path).size).toBeTruthy();
    return readFileSync(path, 'utf8');
  }

  /** Opens the code actions at the cursor with `title` selected; Enter then applies it. */
  async selectCodeAction(title: string) {
    const { keyboard } = this.page;
    const action = this.page.locator('.action-widget .monaco-list-row', { hasText: title });
    await this.withPopup(async (patience) => {
      await keyboard.press('Control+.');
      while (!(await action.evaluate((row) => row.classList.contains('focused'), undefined, patience)))
        await keyboard.press('ArrowDown');
    });
  }

  /** Opens the hover at the cursor, and returns it once it holds `text`. */
  async showHover(text: string) {
    const hover = this.page.locator('.monaco-hover:visible', { hasText: text });
    await this.withPopup(async (patience) => {
      await this.runCommand('Show or Focus Hover');
      await hover.waitFor(patience);
    });
    return hover;
  }

  /** From the menu of `target`, or else of the cursor. */
  async runFromContextMenu(name: string, target?: Locator) {
    const { keyboard } = this.page;
    await this.withPopup(async (patience) => {
      await (target ? target.click({ button: 'right', ...patience }) : keyboard.press('Shift+F10'));
      await this.page.getByRole('menuitem', { name }).hover(patience);
      await keyboard.press('Enter');
    });
  }

  async setTheme(theme: keyof typeof THEMES) {
    const { name, selector } = THEMES[theme];
    await this.runCommand('Preferences: Color Theme');
    await this.page.getByPlaceholder(/Select Color Theme/).fill(name);
    await this.row(name).click();
    await this.page.locator(selector).waitFor();
  }

  /** The text of each row of the Problems view, which this opens. */
  async problems() {
    const view = this.page.locator('.markers-panel');
    if (!(await view.isVisible())) await this.runCommand('Problems: Focus on Problems View');
    return view.locator('.monaco-list-row:visible').allInnerTexts();
  }

  /** The contents of the visible webview. */
  webview(): FrameLocator {
    return this.page.locator('iframe.webview.ready:visible').last().contentFrame().frameLocator('iframe#active-frame');
  }

  async screenshot(name: string) {
    await this.page.screenshot({ path: screenshotPath(name) });
  }

  /** A change of theme is slow, so the second picture is taken only for someone who has asked to see them. */
  async screenshots(name: string) {
    await this.screenshot(name);
    if (!process.env.TOKENLOOP_SCREENSHOTS) return;
    await this.setTheme('dark');
    await this.screenshot(`${name}-dark`);
    await this.setTheme('light');
  }

  /** What the first editor shows, hints included, on one line. Edited lines come last in the page, wherever they show. */
  async editorText() {
    const lines = this.page.locator('.editor-instance .view-lines').first().locator('.view-line');
    const texts = await lines.evaluateAll((all: HTMLElement[]) =>
      all.sort((a, b) => a.offsetTop - b.offsetTop).map((line) => line.innerText),
    );
    return texts.join(' ').replace(/\s+/g, ' ');
  }

  /** Between tests: keeps a picture of a failure, drops unsaved changes and closes every editor. */
  async tidy({ name, result }: Readonly<RunnerTestCase>) {
    if (result?.state === 'fail') await this.screenshot(`failed-${name.replace(/\W+/g, '-').slice(0, 40)}`);
    const isDirty = (await this.page.locator('.tab.dirty').count()) > 0;
    await this.runCommand('View: Close All Editor Groups');
    if (isDirty) await this.page.getByRole('button', { name: "Don't Save" }).click();
    await expect.poll(() => this.page.locator('.tab').count()).toBe(0);
  }

  async close() {
    await this.browser.close();
    await this.server.stop();
    rmSync(dirname(this.folder), { recursive: true, force: true, maxRetries: 3 });
  }

  /** The palette lists only what exists when it opens. */
  private pick(query: string, label: string) {
    return this.withPopup(async (patience) => {
      // A click works wherever the focus is; a key pressed in a webview may not reach the workbench.
      await this.page.locator('.command-center-quick-pick').click(patience);
      await this.page.locator('.quick-input-widget input[type=text]').fill(query, patience);
      await this.row(label).click(patience);
    });
  }

  /** VS Code drops a popup when a late view takes the focus or diagnostics arrive, so this asks again, as people do. */
  private async withPopup(attempt: (patience: { timeout: number }) => Promise<void>) {
    const deadline = Date.now() + STEP_TIMEOUT;
    for (;;) {
      try {
        return await attempt({ timeout: POPUP_TIMEOUT });
      } catch (error) {
        if (Date.now() > deadline) throw error;
        await this.page.keyboard.press('Escape');
      }
    }
  }

  private row(label: string) {
    return this.page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first();
  }
}
