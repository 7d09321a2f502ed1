import {
  commands,
  type ExtensionContext,
  languages,
  Position,
  Range,
  type TextDocument,
  type TextDocumentChangeEvent,
  ThemeColor,
  Uri,
  window,
  workspace,
} from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import {
  EXPLAIN_COMMAND,
  EXPLAIN_LOOP,
  type ExplainedLoop,
  type ExplainParams,
  type ExplainResult,
  type LoopPlace,
} from '../../../server/src/protocol/explain';
import type { SourceRange } from '../../../server/src/protocol/loops';
import type { ExplainRequest, ExplainState } from '../../webview/explain/messages';
import { DOCUMENTS } from '../documents';
import { fileName, saveAs } from './files';
import { LoopAnchor } from './loop-anchor';
import { type Handlers, reportingErrors, ViewPanel } from './view-panel';

const TYPING_PAUSE_MS = 250;
const NO_LOOP = 'There is no loop here. Put the cursor in one, and choose Explain Loop again.';
const LOOP_GONE = 'The loop is no longer there. This is how it last stood.';

export function registerExplainLoop(context: ExtensionContext, client: LanguageClient): void {
  const panel = new ExplainPanel(context, client);
  const explain = async (place: LoopPlace | Uri | undefined): Promise<void> => {
    if (place && !(place instanceof Uri)) {
      const { line, character } = place.position;
      return panel.open(await workspace.openTextDocument(Uri.parse(place.uri)), new Position(line, character));
    }
    // A panel may have the focus.
    const editor = [window.activeTextEditor, ...window.visibleTextEditors].find(
      (candidate) => candidate && languages.match(DOCUMENTS, candidate.document) > 0,
    );
    if (editor) await panel.open(editor.document, editor.selection.active);
    else void window.showInformationMessage(NO_LOOP);
  };
  context.subscriptions.push(
    commands.registerCommand(EXPLAIN_COMMAND, (place) => reportingErrors(() => explain(place))),
  );
}

interface Followed {
  uri: Uri;
  anchor: LoopAnchor;
  sizes: Record<string, number>;
}

/** Explains one loop, and keeps up with edits to it. */
class ExplainPanel extends ViewPanel<ExplainState, ExplainRequest> {
  private followed: Followed | undefined;
  private requests = 0;
  private timer: NodeJS.Timeout | undefined;
  private readonly outline = window.createTextEditorDecorationType({
    backgroundColor: new ThemeColor('editor.findMatchHighlightBackground'),
    outline: '1px solid',
    outlineColor: new ThemeColor('focusBorder'),
  });

  protected readonly handlers: Handlers<ExplainRequest> = {
    reveal: ({ ranges }) => this.reveal(ranges.map(toRange)),
    resize: ({ name, value }) => this.resize({ ...this.followed!.sizes, [name]: value }),
    resetSizes: () => this.resize({}),
    saveSvg: ({ figure, svg }) => saveAs(fileOf(this.followed!.uri), `-${figure}.svg`, svg),
  };

  constructor(
    context: ExtensionContext,
    private readonly client: LanguageClient,
  ) {
    super(context, 'explain', { title: '', opening: 0, explained: null, isResized: false, staleness: null });
    context.subscriptions.push(
      this.outline,
      workspace.onDidChangeTextDocument((event) => this.edited(event)),
      // A header or a setting can change the verdict too.
      languages.onDidChangeDiagnostics(({ uris }) => uris.some((uri) => this.follows(uri)) && this.refreshSoon()),
    );
  }

  async open(document: TextDocument, position: Position): Promise<void> {
    const explained = await this.ask(document, position, {});
    if (!explained) return void window.showInformationMessage(NO_LOOP);
    this.followed = { uri: document.uri, anchor: anchorOf(document, explained), sizes: {} };
    this.mark([]);
    const title = fileName(document.uri);
    this.show(`Explain: ${title}`, { title, opening: ++this.requests, explained });
  }

  protected override closed(): void {
    this.mark([]);
    this.followed = undefined;
    super.closed();
  }

  private follows(uri: Uri): boolean {
    return uri.toString() === this.followed?.uri.toString();
  }

  private edited({ document, contentChanges }: TextDocumentChangeEvent): void {
    if (!this.follows(document.uri) || contentChanges.length === 0) return;
    for (const change of contentChanges) this.followed!.anchor.follow(change);
    this.requests++;
    this.mark([]);
    this.refreshSoon();
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      const document = workspace.textDocuments.find(({ uri }) => this.follows(uri));
      if (document) void this.refresh(document);
    }, TYPING_PAUSE_MS);
  }

  private async resize(sizes: Record<string, number>): Promise<void> {
    this.followed!.sizes = sizes;
    await this.refresh(await workspace.openTextDocument(this.followed!.uri));
  }

  private async refresh(document: TextDocument): Promise<void> {
    const [followed, request] = [this.followed!, ++this.requests];
    const position = document.positionAt(followed.anchor.offset);
    const answer = await this.ask(document, position, followed.sizes).catch((error: Error) => error);
    if (request !== this.requests || followed !== this.followed) return;
    if (answer instanceof Error) return this.update({ staleness: answer.message });
    // Once the loop is deleted, the server finds the one that was around it.
    if (answer?.loop.line !== position.line + 1) return this.update({ staleness: LOOP_GONE });
    followed.anchor = anchorOf(document, answer);
    this.update({ explained: answer, isResized: Object.keys(followed.sizes).length > 0, staleness: null });
  }

  private ask(document: TextDocument, { line, character }: Position, sizes: Followed['sizes']): Promise<ExplainResult> {
    const params: ExplainParams = { uri: document.uri.toString(), position: { line, character }, sizes };
    return this.client.sendRequest<ExplainResult>(EXPLAIN_LOOP, params);
  }

  private async reveal(ranges: Range[]): Promise<void> {
    await this.select(await workspace.openTextDocument(this.followed!.uri), ranges.at(-1)!);
    this.mark(ranges);
  }

  private mark(ranges: Range[]): void {
    for (const editor of window.visibleTextEditors)
      editor.setDecorations(this.outline, this.follows(editor.document.uri) ? ranges : []);
  }
}

function toRange({ line, column, endLine, endColumn }: SourceRange): Range {
  return new Range(line - 1, column - 1, endLine - 1, endColumn - 1);
}

function anchorOf(document: TextDocument, { loop }: ExplainedLoop): LoopAnchor {
  return new LoopAnchor(document.offsetAt(toRange(loop).start));
}

/** A cell's file is its notebook. */
function fileOf(uri: Uri): Uri {
  const notebook = workspace.notebookDocuments.find((candidate) =>
    candidate.getCells().some(({ document }) => document.uri.toString() === uri.toString()),
  );
  return notebook?.uri ?? uri;
}
