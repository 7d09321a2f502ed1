import { randomUUID } from 'node:crypto';
import {
  type ExtensionContext,
  type Range,
  type TextDocument,
  Uri,
  ViewColumn,
  type Webview,
  type WebviewPanel,
  window,
} from 'vscode';
import type { ReadyRequest } from '../../webview/shared/messages';

/** One function for each type of request that a view can post. */
export type Handlers<Request extends { type: string }> = {
  [Type in Request['type']]: (request: Extract<Request, { type: Type }>) => unknown;
};

const openPanels = new Set<WebviewPanel>();

/** One reused webview panel that shows client/webview/VIEW. The state lives here, so a hidden view can be unloaded. */
export abstract class ViewPanel<State extends object, Request extends { type: string }> {
  protected abstract readonly handlers: Handlers<Request>;
  protected state: State;
  private panel: WebviewPanel | undefined;
  private listening = false;

  constructor(
    protected readonly context: ExtensionContext,
    private readonly view: string,
    private readonly empty: State,
  ) {
    this.state = empty;
    context.subscriptions.push({ dispose: () => this.panel?.dispose() });
  }

  /** Brings the panel to the front, with its state replaced. */
  protected show(tabTitle: string, state: Partial<State>): void {
    this.update({ ...this.empty, ...state });
    if (this.panel) this.panel.reveal();
    else this.panel = this.create(tabTitle);
    this.panel.title = tabTitle;
  }

  protected update(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    // As text, a long trace is not walked value by value at each hop between here and the view.
    if (this.listening) void this.panel?.webview.postMessage(JSON.stringify(change));
  }

  /** Called when the user closes the panel. */
  protected closed(): void {
    this.state = this.empty;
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

  private create(title: string): WebviewPanel {
    const folder = Uri.joinPath(this.context.extensionUri, 'dist', 'webview');
    // Our panels share one column, rather than squeezing the editor further each time.
    const column = [...openPanels].at(0)?.viewColumn ?? ViewColumn.Beside;
    const panel = window.createWebviewPanel(`tokenloop.${this.view}`, title, column, {
      enableScripts: true,
      enableForms: false,
      localResourceRoots: [folder],
    });
    panel.iconPath = Uri.joinPath(this.context.extensionUri, 'client', 'media', 'icon.png');
    openPanels.add(panel);
    panel.webview.onDidReceiveMessage((request: Request | ReadyRequest) => this.receive(request));
    panel.onDidChangeViewState(() => (this.listening &&= panel.visible));
    panel.onDidDispose(() => {
      openPanels.delete(panel);
      this.panel = undefined;
      this.listening = false;
      this.closed();
    });
    panel.webview.html = page(panel.webview, folder, this.view);
    return panel;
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

export async function reportingErrors(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    void window.showErrorMessage(withoutLinks((error as Error).message));
  }
}

/** A notification turns [text](target) into a link, and a message may quote a user's file. */
export const withoutLinks = (message: string): string => message.replaceAll('](', '] (');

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
