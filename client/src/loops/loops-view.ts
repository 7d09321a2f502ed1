// The Loops view in the side bar: where the open files would gain most, and what stands in the way.
import {
  CancellationTokenSource,
  commands,
  EventEmitter,
  languages,
  MarkdownString,
  Range,
  type TextDocument,
  ThemeIcon,
  type TreeDataProvider,
  TreeItem,
  TreeItemCollapsibleState,
  type TreeView,
  Uri,
  window,
  workspace,
} from 'vscode';
import { LOOP_SUMMARY, type LoopLocation, type LoopSummary } from '../../../server/src/protocol/advice';
import { EXPLAIN_COMMAND } from '../../../server/src/protocol/explain';
import { DOCUMENTS, SCENARIO_LANGUAGE } from '../documents';
import type { Place } from '../files/moved-lines';
import { registerCommand, type Services } from '../services';
import { applyFix } from './fixes';
import { type Row, rowsOf } from './summary-rows';

const TYPING_PAUSE_MS = 800;

const hasLoops = (document: TextDocument): boolean =>
  document.languageId !== SCENARIO_LANGUAGE && languages.match(DOCUMENTS, document) > 0;
const placeOf = ({ line, column }: LoopLocation): Place => ({ line: line - 1, character: column - 1 });

export function registerLoopsView(services: Services): void {
  const view = new LoopsView(services);
  registerCommand(services, 'tokenloop.refreshLoops', () => view.refresh());
  registerCommand(services, 'tokenloop.explainListedLoop', ({ place }: Row) =>
    commands.executeCommand(EXPLAIN_COMMAND, { uri: place!.path, position: placeOf(place!) }),
  );
  registerCommand(services, 'tokenloop.fixListedLoop', async ({ fix }: Row) => {
    const { uri, selection } = targetOf(fix!);
    await window.showTextDocument(uri, { selection });
    await applyFix(services, uri, placeOf(fix!), fix!.title);
  });
}

function targetOf(location: LoopLocation): { uri: Uri; selection: Range } {
  const { line, character } = placeOf(location);
  return { uri: Uri.parse(location.path), selection: new Range(line, character, line, character) };
}

class LoopsView implements TreeDataProvider<Row> {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view: TreeView<Row> = window.createTreeView('tokenloop.loops', { treeDataProvider: this });
  private rows: Row[] = [];
  /** The rows' places may have moved, so they offer no fix until they are worked out again. */
  private isStale = true;
  private timer: NodeJS.Timeout | undefined;
  private request: CancellationTokenSource | undefined;

  constructor(private readonly services: Services) {
    const isOurs = (uri: Uri): boolean =>
      workspace.textDocuments.some((one) => hasLoops(one) && one.uri.toString() === uri.toString());
    services.context.subscriptions.push(
      this.view,
      this.view.onDidChangeVisibility(() => this.isStale && this.refresh()),
      workspace.onDidOpenTextDocument((document) => hasLoops(document) && this.outdate()),
      workspace.onDidCloseTextDocument((document) => hasLoops(document) && this.outdate()),
      workspace.onDidChangeTextDocument(
        ({ document, contentChanges }) => contentChanges.length > 0 && hasLoops(document) && this.outdate(),
      ),
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('tokenloop') && this.outdate()),
      // A header or another file of the project can change a verdict too.
      languages.onDidChangeDiagnostics(({ uris }) => this.view.visible && uris.some(isOurs) && this.refreshSoon()),
    );
    this.outdate();
  }

  getChildren(row?: Row): Row[] {
    return row ? (row.children ?? []) : this.rows;
  }

  getTreeItem({ label, description, tooltip, icon, place, fix, children, isExpanded }: Row): TreeItem {
    const { Collapsed, Expanded, None } = TreeItemCollapsibleState;
    const item = new TreeItem(label, isExpanded ? Expanded : children?.length ? Collapsed : None);
    const target = place && targetOf(place);
    item.description = description;
    item.tooltip = tooltip && proseOf(fix ? `${tooltip}\nFix: ${fix.title}` : tooltip);
    item.accessibilityInformation = { label: description ? `${label}, ${description}` : label };
    item.iconPath = icon && new ThemeIcon(icon);
    item.contextValue = this.isStale ? '' : `${place ? 'loop' : ''} ${fix ? 'fixable' : ''}`;
    item.command = target && {
      title: 'Open',
      command: 'vscode.open',
      arguments: [target.uri, { selection: target.selection }],
    };
    return item;
  }

  /** It costs an analysis of every open file, so it is done only while someone looks. */
  async refresh(): Promise<void> {
    clearTimeout(this.timer);
    this.request?.cancel();
    if (!this.view.visible) return void (this.isStale = true);
    const { token } = (this.request = new CancellationTokenSource());
    const answer = await window
      .withProgress({ location: { viewId: 'tokenloop.loops' } }, () =>
        this.services.server.send<LoopSummary>(LOOP_SUMMARY, {}, token),
      )
      .then(undefined, (error: Error) => error);
    if (token.isCancellationRequested) return;
    const rows = answer instanceof Error ? [] : rowsOf(answer);
    const isNews = this.isStale || JSON.stringify(rows) !== JSON.stringify(this.rows);
    this.view.description = 'open files, estimated';
    this.view.message =
      answer instanceof Error ? answer.message : rows.length === 0 ? 'The open files have no loop to rank.' : undefined;
    if (!isNews) return;
    [this.rows, this.isStale] = [rows, false];
    this.changed.fire();
  }

  private outdate(): void {
    void commands.executeCommand('setContext', 'tokenloop.hasLoopFiles', workspace.textDocuments.some(hasLoops));
    this.request?.cancel();
    this.view.description = 'updating…';
    if (!this.isStale) this.changed.fire();
    this.isStale = true;
    this.refreshSoon();
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh(), TYPING_PAUSE_MS);
  }
}

/** Users' code stays text: only what stands in backticks is set as code. */
function proseOf(text: string): MarkdownString {
  const markdown = new MarkdownString();
  for (const [at, part] of text.split(/`([^`\n]+)`/).entries())
    if (at % 2 === 1) markdown.appendMarkdown(`\`${part}\``);
    else markdown.appendText(part);
  return markdown;
}
