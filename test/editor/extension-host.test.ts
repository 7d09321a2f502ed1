import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryFolder } from '../temporary';
import { launchChromium, startCodeServer } from './code-server';
import { buildExtension } from './packaging';

interface Paths {
  home: string;
  workspace: string;
  extension: string;
  suite: string;
}

test('the extension-host suite passes', async () => {
  const home = temporaryFolder();
  const extension = buildExtension(home);
  const paths = { home, extension, workspace: join(home, 'workspace'), suite: join(extension, 'suite.js') };
  mkdirSync(paths.workspace);
  await build({
    entryPoints: [join(__dirname, 'extension-host.suite.ts')],
    outfile: paths.suite,
    bundle: true,
    platform: 'node',
    external: ['vscode'],
  });
  expect(await (process.env.TOKENLOOP_CODE_SERVER ? inCodeServer(paths) : inDesktop(paths))).toBe(0);
});

/** Downloads VS Code on first use. */
function inDesktop({ home, workspace, extension, suite }: Paths) {
  return runTests({
    extensionDevelopmentPath: extension,
    extensionTestsPath: suite,
    launchArgs: [workspace, '--disable-workspace-trust', `--user-data-dir=${join(home, 'data')}`],
  });
}

async function inCodeServer({ home, workspace, extension, suite }: Paths) {
  const server = await startCodeServer(home, {});
  onTestFinished(() => server.stop());
  const browser = await launchChromium();
  onTestFinished(() => browser.close());

  const page = await browser.newPage();
  const output: string[] = [];
  await page.exposeFunction('codeAutomationLog', (_: string, args: unknown[]) => output.push(args.join(' ')));
  const status = new Promise((resolve) => void page.exposeFunction('codeAutomationExit', resolve));
  const remote = `vscode-remote://${new URL(server.url).host}`;
  const payload = JSON.stringify([
    ['extensionDevelopmentPath', remote + extension],
    ['extensionTestsPath', remote + suite],
  ]);
  await page.goto(`${server.url}/?${new URLSearchParams({ folder: workspace, payload })}`);
  await status;

  const report = output.filter((line) => /^(ok:|FAILED:|\d+ passed)/.test(line)).join('\n');
  console.log(report);
  // An extension host that crashes reports 0 too.
  expect(report).toMatch(/^[1-9]\d* passed, 0 failed$/m);
  return status;
}
