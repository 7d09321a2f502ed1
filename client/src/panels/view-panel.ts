import { randomUUID } from 'node:crypto';
import {
  type Range,
  TabInputWebview,
  type TextDocument,
  Uri,
  ViewColumn,
  type Webview,
  type WebviewPanel,
  window,
} from 'vscode';
import type { PanelState, ReadyRequest } from '../../webview/shared/messages';
import { editorDialog } from '../files/editor-dialog';
import { type FileNews, FollowedFile } from '../files/followed-file';
import { isWithin, relocated } from '../files/locations';
import { saveAs, type Suffix } from '../files/saving';
import { reportingErrors, type Services } from '../services';

/** One function for each type of request that a view can post. */
export type Handlers<Request extends { type: string }> = {
  [Type in Request['type']]: (request: Extract<Request, { type: Type }>) => unknown;
};

/** What brings a panel back after the window is reloaded. */
interface Stored<Memento> {
  /** Of the extension: a memento's shape may differ in the next. */
  version: string;
  heading: string;
  uri: string;
  memento: Memento;
}

const openPanels = new Set<WebviewPanel>();

/**
 * One reused webview panel, which shows client/webview/VIEW and follows one file. The state lives here, so a hidden view
 * can be unloaded.
 */
export abstract class ViewPanel<State extends PanelState, Request extends { type: string }, Memento> {
  protected abstract readonly handlers: Handlers<Request>;
  protected state: State;
  /** Undefined while the panel is closed. */
  protected source: FollowedFile | undefined;
  private readonly viewType: string;
  private heading = '';
  private panel: WebviewPanel | undefined;
  private listening = false;

  constructor(
    protected readonly services: Services,
    private readonly view: string,
    private readonly empty: State,
  ) {
    this.state = empty;
    this.viewType = `tokenloop.${view}`;
    services.context.subscriptions.push(
      window.registerWebviewPanelSerializer(this.viewType, {
        deserializeWebviewPanel: async (panel) => this.revive(panel),
      }),
      // After a reload, a panel in a background tab sleeps until it is shown. Its file may move before then.
      services.files.onChange((change) => {
        const { stored } = this;
        if (change.kind !== 'moved' || this.panel || !stored || !isWithin(Uri.parse(stored.uri), change.uri)) return;
        this.stored = { ...stored, uri: relocated(Uri.parse(stored.uri), change.uri, change.to).toString() };
      }),
    );
  }

  protected abstract sourceChanged(news: FileNews): unknown;

  /** All that `restore` needs. Call `remember` when it changes. */
  protected abstract memento(): Memento;
  protected abstract restore(memento: Memento): unknown;

  /** Brings the panel to the front, empty, as in "Replay: a.nt". */
  protected begin(heading: string, uri: Uri): void {
    if (this.panel) this.panel.reveal();
    else this.adopt(this.create());
    this.follow(heading, uri);
  }

  protected update(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    // As text, a long trace is not walked value by value at each hop between here and the view.
    if (this.listening) void this.panel?.webview.postMessage(JSON.stringify(change));
  }

  protected remember(): void {
    const { source, heading, version } = this;
    if (source) this.stored = { version, heading, uri: source.uri.toString(), memento: this.memento() };
  }

  /** Called when the panel goes behind another tab, or is closed. */
  protected hidden(): void {}

  /** Called when the user closes the panel. */
  protected closed(): void {
    this.source?.dispose();
    this.source = this.stored = undefined;
    this.state = this.empty;
  }

  protected save(suffix: Suffix, contents: string): Promise<Uri | undefined> {
    return saveAs(editorDialog, this.source!.uri, suffix, contents);
  }

  /** A column for a text editor that does not cover this panel. */
  protected get editorColumn(): ViewColumn {
    return this.panel?.viewColumn === ViewColumn.One ? ViewColumn.Two : ViewColumn.One;
  }

  /** Shows a range in the document's editor, leaving the keyboard with the panel. */
  protected async select(document: TextDocument, selection: Range): Promise<void> {
    const visible = window.visibleTextEditors.find((editor) => editor.document === document);
    const viewColumn = visible?.viewColumn ?? this.editorColumn;
    await window.showTextDocument(document, { viewColumn, selection, preserveFocus: true });
  }

  private get version(): string {
    return this.services.context.extension.packageJSON.version;
  }

  private get stored(): Stored<Memento> | undefined {
    const stored = this.services.context.workspaceState.get<Stored<Memento>>(this.viewType);
    return stored?.version === this.version ? stored : undefined;
  }

  private set stored(stored: Stored<Memento> | undefined) {
    void this.services.context.workspaceState.update(this.viewType, stored);
  }

  private follow(heading: string, uri: Uri): void {
    this.heading = heading;
    this.source?.dispose();
    this.source = new FollowedFile(this.services.files, uri, (news) => {
      if (news === 'moved') {
        this.showName();
        this.remember();
      }
      void reportingErrors(() => this.sourceChanged(news));
    });
    this.update(this.empty);
    this.showName();
  }

  private showName(): void {
    const title = this.source!.name;
    this.panel!.title = `${this.heading}: ${title}`;
    this.update({ title } as Partial<State>);
  }

  private revive(panel: WebviewPanel): void {
    const { stored } = this;
    if (this.panel || !stored) return void panel.dispose();
    this.adopt(panel);
    this.follow(stored.heading, Uri.parse(stored.uri));
    void reportingErrors(() => this.restore(stored.memento));
  }

  private create(): WebviewPanel {
    const ours = window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .filter(({ input }) => input instanceof TabInputWebview && input.viewType.includes('tokenloop.'));
    // Our panels share one column, rather than squeezing the editor further each time.
    const column = [...openPanels].at(0)?.viewColumn ?? ours.at(0)?.group.viewColumn ?? ViewColumn.Beside;
    const panel = window.createWebviewPanel(this.viewType, '', column);
    const asleep = ours.filter(({ input }) => (input as TabInputWebview).viewType.endsWith(this.viewType));
    if (asleep.length > 0) window.tabGroups.close(asleep, true).then(undefined, () => {});
    return panel;
  }

  private adopt(panel: WebviewPanel): void {
    const { extensionUri } = this.services.context;
    const folder = Uri.joinPath(extensionUri, 'dist', 'webview');
    this.panel = panel;
    openPanels.add(panel);
    panel.iconPath = Uri.joinPath(extensionUri, 'client', 'media', 'icon.png');
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
    panel.webview.onDidReceiveMessage((request: Request | ReadyRequest) => this.receive(request));
    panel.onDidChangeViewState(() => {
      this.listening &&= panel.visible;
      if (!panel.visible) this.hidden();
    });
    panel.onDidDispose(() => {
      openPanels.delete(panel);
      this.panel = undefined;
      this.listening = false;
      this.hidden();
      this.closed();
    });
    panel.webview.html = page(panel.webview, folder, this.view);
  }

  private async receive(request: Request | ReadyRequest): Promise<void> {
    if (request.type === 'ready') {
      this.listening = true;
      return this.update(this.state);
    }
    const handler = this.handlers[request.type as Request['type']] as (request: unknown) => unknown;
    await reportingErrors(() => handler(request));
  }
}

function page(webview: Webview, folder: Uri, view: string): string {
  const nonce = randomUUID();
  const resource = (extension: string): Uri => webview.asWebviewUri(Uri.joinPath(folder, `${view}.${extension}`));
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="${resource('css')}">
</head>
<body><script nonce="${nonce}" src="${resource('js')}"></script></body>
</html>`;
}
