import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  type ClientCapabilities,
  createMessageConnection,
  type Diagnostic,
  type Hover,
  type InlayHint,
  type MarkupContent,
  type PublishDiagnosticsParams,
  type Range,
  type TextEdit,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';

export interface ClientOptions {
  files?: Record<string, string | Uint8Array>;
  settings?: Record<string, unknown>;
  /** Arguments to Node. */
  command?: string[];
  /** The commands that the editor says it has. */
  commands?: string[];
  /** What else it says that it can do. */
  capabilities?: ClientCapabilities;
}

/** An editor, as far as the built server can tell, open on a fresh folder. */
export class Client {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), 'tokenloop é ')));
  readonly published: PublishDiagnosticsParams[] = [];
  /** What the server logged as errors. */
  readonly errors: string[] = [];
  /** What it asked the editor to show. */
  readonly shown: string[] = [];
  readonly server;
  readonly connection;
  private readonly waiting = new Set<() => void>();

  private constructor(
    private settings: Record<string, unknown>,
    command: string[],
  ) {
    this.server = spawn(process.execPath, command, { stdio: ['pipe', 'pipe', 'inherit'] });
    this.connection = createMessageConnection(this.server.stdout, this.server.stdin);
    this.connection.onRequest('workspace/configuration', () => [this.settings]);
    this.connection.onRequest(() => null);
    this.connection.onNotification('window/showMessage', ({ message }) => void this.shown.push(message));
    this.connection.onNotification('window/logMessage', ({ type, message }) => {
      if (type === 1) this.errors.push(message);
    });
    this.connection.onNotification('textDocument/publishDiagnostics', (params) => {
      this.published.push(params);
      this.waiting.forEach((wake) => wake());
    });
    this.connection.listen();
  }

  static async start({ files = {}, settings = {}, command, commands, capabilities }: ClientOptions = {}) {
    const client = new Client(settings, command ?? [resolve('dist/server.js'), '--stdio']);
    for (const [name, contents] of Object.entries(files)) client.write(name, contents);
    await client.connection.sendRequest('initialize', {
      processId: process.pid,
      rootUri: pathToFileURL(client.folder).href,
      capabilities: {
        experimental: { commands },
        workspace: { configuration: true },
        textDocument: {
          completion: { completionItem: { snippetSupport: true } },
          hover: { contentFormat: ['markdown'] },
        },
        ...capabilities,
      },
    });
    await client.connection.sendNotification('initialized', {});
    return client;
  }

  uriOf(name: string) {
    return /^[\w-]+:/.test(name) ? name : pathToFileURL(join(this.folder, name)).href;
  }

  write(name: string, contents: string | Uint8Array) {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), contents);
  }

  /** `name` is a path in the folder, or a URI. */
  open(name: string, text: string, languageId = 'plaintext') {
    return new OpenDocument(this, TextDocument.create(this.uriOf(name), languageId, 1, text));
  }

  configure(settings: Record<string, unknown>) {
    this.settings = settings;
    void this.connection.sendNotification('workspace/didChangeConfiguration', { settings: null });
  }

  /** The first value that `find` gives, tried now and at each publication. */
  until<T>(find: () => T | undefined): Promise<T> {
    return new Promise((resolve) => {
      const attempt = () => {
        const found = find();
        if (found === undefined) return;
        this.waiting.delete(attempt);
        resolve(found);
      };
      this.waiting.add(attempt);
      attempt();
    });
  }

  /** Returns the server's exit status. */
  async stop() {
    await this.connection.sendRequest('shutdown');
    return this.exit();
  }

  async exit() {
    const exited = once(this.server, 'exit');
    await this.connection.sendNotification('exit');
    const [status] = await exited;
    this.connection.dispose();
    rmSync(this.folder, { recursive: true });
    return status;
  }
}

export class OpenDocument {
  constructor(
    readonly client: Client,
    readonly model: TextDocument,
  ) {
    const { uri, languageId, version } = model;
    this.notify('didOpen', { textDocument: { uri, languageId, version, text: model.getText() } });
  }

  /** Where `snippet` starts, or where it has a `|`. */
  at(snippet: string) {
    const offset = this.model.getText().indexOf(snippet.replace('|', ''));
    if (offset < 0) throw new Error(`The document has no ${snippet}`);
    return this.model.positionAt(offset + Math.max(0, snippet.indexOf('|')));
  }

  replace(before: string, text: string) {
    const start = this.model.offsetAt(this.at(before));
    this.edit(start, start + before.length, text);
  }

  edit(start: number, end: number, text: string) {
    const range = { start: this.model.positionAt(start), end: this.model.positionAt(end) };
    TextDocument.update(this.model, [{ range, text }], this.model.version + 1);
    const { uri, version } = this.model;
    this.notify('didChange', { textDocument: { uri, version }, contentChanges: [{ range, text }] });
  }

  close() {
    this.notify('didClose', { textDocument: { uri: this.model.uri } });
  }

  /** The newest diagnostics for the current version, once there are some that `accept` takes. */
  diagnostics(accept: (diagnostics: Diagnostic[]) => boolean = () => true) {
    return this.client.until(() => {
      const newest = this.client.published.findLast(({ uri }) => uri === this.model.uri);
      return newest?.version === this.model.version && accept(newest.diagnostics) ? newest.diagnostics : undefined;
    });
  }

  /** Each diagnostic as `code: the text that it marks`. */
  async marks(accept?: (diagnostics: Diagnostic[]) => boolean) {
    return (await this.diagnostics(accept)).map(({ code, range }) => `${code}: ${this.model.getText(range)}`);
  }

  async hover(snippet: string) {
    const hover = await this.request<Hover | null>('hover', { position: this.at(snippet) });
    return (hover?.contents as MarkupContent | undefined)?.value;
  }

  /** Each inlay hint as `line: label`. */
  async hints() {
    const range: Range = { start: this.model.positionAt(0), end: this.model.positionAt(this.model.getText().length) };
    const hints = await this.request<InlayHint[]>('inlayHint', { range });
    return hints.map(({ position, label }) => `${position.line + 1}: ${label}`);
  }

  textAfter(edits: TextEdit[]) {
    return TextDocument.applyEdits(this.model, edits);
  }

  request<T>(method: string, params: object = {}) {
    const textDocument = { uri: this.model.uri };
    return this.client.connection.sendRequest<T>(`textDocument/${method}`, { textDocument, ...params });
  }

  private notify(method: string, params: object) {
    void this.client.connection.sendNotification(`textDocument/${method}`, params);
  }
}
