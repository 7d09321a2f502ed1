import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

/** Nothing that reaches for the network, steals the focus, covers the editor or keeps it painting. */
const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.editor.enablePreview': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'remote.autoForwardPorts': false,
  'editor.minimap.enabled': false,
  'editor.cursorBlinking': 'solid',
  'editor.occurrencesHighlight': 'off',
  'workbench.reduceMotion': 'on',
  'files.autoSave': 'off',
  'git.enabled': false,
  'typescript.disableAutomaticTypeAcquisition': true,
};

export interface CodeServerOptions {
  vsix?: string;
  settings?: Record<string, unknown>;
  /** Opens folders in Restricted Mode. */
  untrusted?: boolean;
}

export interface CodeServer {
  url: string;
  /** Replaces the user's settings, as editing settings.json would. */
  writeSettings(settings: Record<string, unknown>): void;
  stop(): Promise<void>;
}

/** Starts code-server on a free loopback port, with all its state under `home`. */
export async function startCodeServer(home: string, options: CodeServerOptions): Promise<CodeServer> {
  const prefix = process.env.TOKENLOOP_CODE_SERVER;
  if (!prefix) throw new Error('Set TOKENLOOP_CODE_SERVER to the prefix of code-server: see docs/development.md.');
  const node = join(prefix, 'bin/node');
  const env = {
    ...process.env,
    EXTENSIONS_GALLERY: '{}',
    XDG_DATA_HOME: home,
    XDG_CONFIG_HOME: home,
    XDG_CACHE_HOME: home,
  };
  const command = [
    join(prefix, 'share/code-server/out/node/entry.js'),
    `--config=${join(home, 'config.yaml')}`,
    `--user-data-dir=${join(home, 'data')}`,
    `--extensions-dir=${join(home, 'extensions')}`,
  ];
  const writeSettings = (settings: Record<string, unknown>) =>
    writeFileSync(join(home, 'data/User/settings.json'), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));

  mkdirSync(join(home, 'data/User'), { recursive: true });
  writeSettings(options.settings ?? {});
  if (options.vsix) execFileSync(node, [...command, '--install-extension', options.vsix], { env });

  command.push('--bind-addr=127.0.0.1:0', '--auth=none');
  command.push('--disable-telemetry', '--disable-update-check', '--disable-proxy');
  if (!options.untrusted) command.push('--disable-workspace-trust');
  const server = spawn(node, command, { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(server, 'exit');
  const killGroup = () => process.kill(-server.pid!, 'SIGKILL');
  process.once('exit', killGroup);
  server.once('exit', () => process.off('exit', killGroup));

  const url = await new Promise<string>((resolve, reject) => {
    let output = '';
    server.stdout.on('data', (chunk) => {
      const match = /listening on (http:\S+?)\/?\s/.exec((output += chunk));
      if (match) resolve(match[1]);
    });
    exited.then(() => reject(new Error(`code-server stopped:\n${output}`)), reject);
  });
  return {
    url,
    writeSettings,
    async stop() {
      killGroup();
      await exited;
    },
  };
}

/** The Chromium on PATH, able to reach only this machine. */
export function launchChromium(): Promise<Browser> {
  const executablePath = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
    .find(existsSync);
  if (!executablePath) throw new Error('These tests need chromium on PATH: see docs/development.md.');
  return chromium.launch({
    executablePath,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
}
