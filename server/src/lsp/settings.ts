import { homedir } from 'node:os';
import { dirname } from 'node:path';
import {
  type ClientCapabilities,
  type Connection,
  DidChangeConfigurationNotification,
  type InitializeParams,
} from 'vscode-languageserver';
import { absolutePath } from '../host';
import type { Level } from '../loops/report';
import { pathOf } from './paths';

const SECTION = 'tokenloop';

/** The `tokenloop.*` settings of package.json, with paths made absolute. */
export interface Settings {
  includePaths: string[];
  defines: string[];
  assumeNoOverlap: boolean;
  compileCommands: string | undefined;
  fortranForm: 'fixed' | 'free' | undefined;
  severity: Partial<Record<string, Level | 'off'>>;
  inlayHints: 'arrays' | 'all' | 'off';
  disabledLanguages: string[];
  checkExpectations: boolean;
}

/** Each document's settings: asked of the client where it can answer, and otherwise as last sent. */
export class SettingsStore {
  folders: string[] = [];
  private canAsk = false;
  private sent: unknown;
  private readonly byDocument = new Map<string, Promise<Settings>>();
  private readonly listeners: (() => void)[] = [];

  constructor(private readonly connection: Connection) {
    connection.onDidChangeConfiguration(({ settings }) => {
      this.sent = settings?.[SECTION] ?? this.sent;
      this.changed();
    });
  }

  initialize({ capabilities, workspaceFolders, rootUri, initializationOptions }: InitializeParams): void {
    this.canAsk = capabilities.workspace?.configuration ?? false;
    this.sent = initializationOptions?.[SECTION] ?? initializationOptions;
    this.folders = (workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : [])).map(pathOf);
  }

  /** To be called once the client is initialised. */
  subscribe({ workspace }: ClientCapabilities): void {
    if (workspace?.didChangeConfiguration?.dynamicRegistration) {
      void this.connection.client.register(DidChangeConfigurationNotification.type, { section: SECTION });
    }
    if (!workspace?.workspaceFolders) return;
    this.connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      const gone = removed.map(({ uri }) => pathOf(uri));
      this.folders = [
        ...this.folders.filter((folder) => !gone.includes(folder)),
        ...added.map(({ uri }) => pathOf(uri)),
      ];
      this.changed();
    });
  }

  of(uri: string): Promise<Settings> {
    if (!this.byDocument.has(uri)) this.byDocument.set(uri, this.load(uri));
    return this.byDocument.get(uri)!;
  }

  forget(uri: string): void {
    this.byDocument.delete(uri);
  }

  onDidChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  private changed(): void {
    this.byDocument.clear();
    for (const listener of this.listeners) listener();
  }

  private async load(uri: string): Promise<Settings> {
    const request = { scopeUri: uri, section: SECTION };
    const asked = this.canAsk && (await this.connection.workspace.getConfiguration(request).catch(() => undefined));
    const path = pathOf(uri);
    const holders = this.folders.filter((folder) => path.startsWith(`${folder}/`));
    const folder = holders.sort().at(-1) ?? this.folders[0] ?? dirname(path);
    return readSettings({ ...Object(this.sent), ...asked }, folder);
  }
}

/** Settings are typed by hand, so a value of the wrong type falls back to the default. */
function readSettings(raw: Record<string, unknown>, folder: string): Settings {
  const strings = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');
  const oneOf = <T extends string>(value: unknown, ...choices: T[]): T | undefined => choices.find((c) => c === value);
  const paths = (value: unknown): string[] =>
    strings(value)
      .filter((path) => path !== '')
      .map((path) => path.replaceAll('${workspaceFolder}', () => folder).replace(/^~(?=[\\/])/, homedir))
      .map((path) => absolutePath(folder, path));
  const levels = Object.entries(Object(raw.severity));
  return {
    includePaths: paths(raw.includePaths),
    defines: strings(raw.defines),
    assumeNoOverlap: raw.assumeNoOverlap === true,
    compileCommands: paths(raw.compileCommands)[0],
    fortranForm: oneOf(raw.fortranForm, 'fixed', 'free'),
    severity: Object.fromEntries(
      levels.map(([code, level]) => [code, oneOf(level, 'error', 'warning', 'information', 'hint', 'off')]),
    ),
    inlayHints: oneOf(raw.inlayHints, 'all', 'off') ?? 'arrays',
    disabledLanguages: strings(raw.disabledLanguages),
    checkExpectations: raw.checkExpectations !== false,
  };
}
