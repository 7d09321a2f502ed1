import { randomUUID } from 'node:crypto';
import {
  CancellationTokenSource,
  languages,
  Range,
  type TextDocument,
  ThemeColor,
  Uri,
  window,
  workspace,
} from 'vscode';
import { LOOP_TRANSFORMATIONS, type TransformationReport } from '../../../server/src/protocol/advice';
import {
  EXPLAIN_COMMAND,
  EXPLAIN_LOOP,
  type ExplainedLoop,
  type ExplainParams,
  type ExplainResult,
  type LoopPlace,
  WHY_NO_LOOP,
} from '../../../server/src/protocol/explain';
import type { SourceRange } from '../../../server/src/protocol/loops';
import type { ExplainRequest, ExplainState } from '../../webview/explain/messages';
import { DOCUMENTS } from '../documents';
import { movedPlace, type Place } from '../files/moved-lines';
import { applyFix } from '../loops/fixes';
import { registerCommand, type Services } from '../services';
import { type Handlers, ViewPanel } from './view-panel';

const TYPING_PAUSE_MS = 250;
const LAST_STOOD = 'This is how it last stood.';

export function registerExplainLoop(services: Services): void {
  const panel = new ExplainPanel(services);
  registerCommand(services, EXPLAIN_COMMAND, async (place: LoopPlace | Uri | undefined) => {
    if (place && !(place instanceof Uri))
      return panel.open(await workspace.openTextDocument(Uri.parse(place.uri)), place.position);
    // A panel may have the focus.
    const editor = [window.activeTextEditor, ...window.visibleTextEditors].find(
      (candidate) => candidate && languages.match(DOCUMENTS, candidate.document) > 0,
    );
    if (editor) await panel.open(editor.document, editor.selection.active);
    else void window.showInformationMessage('Open a file, and put the cursor in a loop.');
  });
}

interface FollowedLoop {
  opening: string;
  /** The file's text when the loop was last found, and where its keyword stood in it. */
  text: string;
  place: Place;
  sizes: Record<string, number>;
}

/** Explains one loop, and keeps up with changes to its file. */
class ExplainPanel extends ViewPanel<ExplainState, ExplainRequest, FollowedLoop> {
  private loop: FollowedLoop | undefined;
  private requests = 0;
  private listing: CancellationTokenSource | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly outline = window.createTextEditorDecorationType({
    backgroundColor: new ThemeColor('editor.findMatchHighlightBackground'),
    outline: '1px solid',
    outlineColor: new ThemeColor('focusBorder'),
  });

  protected readonly handlers: Handlers<ExplainRequest> = {
    reveal: ({ ranges }) => this.reveal(ranges.map(toRange)),
    resize: ({ name, value }) => this.resize({ ...this.loop!.sizes, [name]: value }),
    resetSizes: () => this.resize({}),
    transform: ({ title }) => applyFix(this.services, this.source!.uri, this.loop!.place, title),
    saveSvg: ({ figure, svg }) => this.save(`-${figure}.svg`, svg),
  };

  constructor(services: Services) {
    super(services, 'explain', {
      title: '',
      opening: '',
      explained: null,
      transformations: [],
      isResized: false,
      staleness: null,
    });
    services.context.subscriptions.push(
      this.outline,
      // A header or a setting can change the verdict too.
      languages.onDidChangeDiagnostics(({ uris }) => uris.some((uri) => this.source?.is(uri)) && this.refreshSoon()),
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('tokenloop') && this.refreshSoon()),
    );
  }

  async open(document: TextDocument, position: Place): Promise<void> {
    const text = document.getText();
    const explained = await this.ask(document, position, {});
    if (!explained) return void window.showInformationMessage(await this.whyNoLoop(document));
    this.begin('Explain', document.uri);
    this.requests++;
    this.mark([]);
    this.present({ opening: randomUUID(), text, sizes: {} }, explained);
  }

  protected sourceChanged(): void {
    this.requests++;
    this.listing?.cancel();
    this.mark([]);
    this.refreshSoon();
  }

  protected memento(): FollowedLoop {
    return this.loop!;
  }

  protected restore(loop: FollowedLoop): Promise<void> {
    this.loop = loop;
    return this.refresh();
  }

  protected override closed(): void {
    this.mark([]);
    this.loop = undefined;
    super.closed();
  }

  private present(loop: Omit<FollowedLoop, 'place'>, explained: ExplainedLoop): void {
    // Why a transformation was legal in the old text says nothing of the new.
    if (loop.text !== this.loop?.text) this.update({ transformations: [] });
    this.loop = { ...loop, place: { line: explained.loop.line - 1, character: explained.loop.column - 1 } };
    this.remember();
    this.update({ opening: loop.opening, explained, isResized: Object.keys(loop.sizes).length > 0, staleness: null });
    void this.listTransformations(this.loop);
  }

  /** Each is tried out on the text, which takes longer than the explanation. */
  private async listTransformations(loop: FollowedLoop): Promise<void> {
    this.listing?.cancel();
    const { token } = (this.listing = new CancellationTokenSource());
    const place: LoopPlace = { uri: this.source!.uri.toString(), position: loop.place };
    const transformations = await this.services.server
      .send<TransformationReport[]>(LOOP_TRANSFORMATIONS, place, token)
      .catch(() => []);
    if (!token.isCancellationRequested && loop === this.loop) this.update({ transformations });
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh(), TYPING_PAUSE_MS);
  }

  private resize(sizes: Record<string, number>): Promise<void> {
    this.loop!.sizes = sizes;
    return this.refresh();
  }

  private async refresh(): Promise<void> {
    const [loop, request] = [this.loop, ++this.requests];
    if (!loop) return;
    const found = await this.findAgain(loop).catch((error: Error) => error.message);
    if (request !== this.requests || loop !== this.loop) return;
    if (typeof found !== 'string') this.present({ ...loop, text: found.text }, found.explained);
    else this.update({ staleness: this.state.explained ? `${found} ${LAST_STOOD}` : found });
  }

  /** The loop as it is now, or why it cannot be shown. */
  private async findAgain(loop: FollowedLoop): Promise<{ text: string; explained: ExplainedLoop } | string> {
    const document = await this.source!.existingDocument();
    const text = document.getText();
    const place = movedPlace(loop.text, text, loop.place);
    const explained = place && (await this.ask(document, place, loop.sizes));
    // Once the loop is deleted, the server finds the one that was around it.
    if (explained && explained.loop.line === place.line + 1) return { text, explained };
    return this.whyNoLoop(document, 'The loop is no longer there.');
  }

  private ask({ uri }: TextDocument, { line, character }: Place, sizes: FollowedLoop['sizes']): Promise<ExplainResult> {
    const params: ExplainParams = { uri: uri.toString(), position: { line, character }, sizes };
    return this.services.server.ask<ExplainResult>(EXPLAIN_LOOP, params);
  }

  private async whyNoLoop(
    { uri }: TextDocument,
    usual = 'There is no loop here. Put the cursor in one, and choose Explain Loop again.',
  ): Promise<string> {
    return (await this.services.server.ask<string | null>(WHY_NO_LOOP, { uri: uri.toString() })) ?? usual;
  }

  private async reveal(ranges: Range[]): Promise<void> {
    await this.select(await this.source!.existingDocument(), ranges.at(-1)!);
    this.mark(ranges);
  }

  private mark(ranges: Range[]): void {
    for (const editor of window.visibleTextEditors)
      editor.setDecorations(this.outline, this.source?.is(editor.document.uri) ? ranges : []);
  }
}

function toRange({ line, column, endLine, endColumn }: SourceRange): Range {
  return new Range(line - 1, column - 1, endLine - 1, endColumn - 1);
}
