// Making the server's fixes. One that reorders code is shown as a diff first: the editor's own Refactor Preview puts a
// whole nest on one line, and starts with it unticked.
import {
  type CodeAction,
  CodeActionKind,
  type Command,
  commands,
  languages,
  Position,
  Range,
  type Tab,
  TabInputTextDiff,
  type TextDocument,
  type TextEdit,
  Uri,
  ViewColumn,
  window,
  workspace,
  WorkspaceEdit,
} from 'vscode';
import { fileName } from '../files/locations';
import type { Place } from '../files/moved-lines';
import { registerCommand, reportingErrors, type Services, withoutLinks } from '../services';

const SCHEME = 'tokenloop-preview';
const PREVIEW_COMMAND = 'tokenloop.previewTransformation';

interface Transformation {
  title: string;
  document: TextDocument;
  /** The one that the edits were made for. */
  version: number;
  edits: TextEdit[];
}

/** Turns a transformation's edit into a command that previews it. Other actions stay as they are. */
export function withPreview<Action extends CodeAction | Command>(
  action: Action,
  document: TextDocument,
  version: number,
): Action | CodeAction {
  const { title, kind, edit } = action as CodeAction;
  if (!edit || !kind || !CodeActionKind.RefactorRewrite.contains(kind)) return action;
  const transformation: Transformation = { title, document, version, edits: edit.get(document.uri) };
  return { title, kind, command: { title, command: PREVIEW_COMMAND, arguments: [transformation] } };
}

/** Takes the code action of this title, as the light bulb would. */
export async function applyFix(
  { server }: Services,
  uri: Uri,
  { line, character }: Place,
  title: string,
): Promise<void> {
  const document = await workspace.openTextDocument(uri);
  const [at, { version }] = [new Position(line, character), document];
  const found = (await server.codeActions(uri, new Range(at, at))).find((action) => action.title === title);
  if (!found?.edit || document.version !== version) throw outdated(title);
  const { edit, command } = withPreview(found, document, version);
  await (command ? commands.executeCommand(command.command, ...command.arguments!) : workspace.applyEdit(edit!));
}

const outdated = (title: string): Error => new Error(`"${title}" is no longer on offer: the code has changed.`);

export function registerPreviews(services: Services): void {
  let shown: (Transformation & { uri: Uri; text: string }) | undefined;
  let count = 0;

  async function show(transformation: Transformation): Promise<void> {
    const { title, document, version, edits } = transformation;
    await close();
    if (document.version !== version) throw outdated(title);
    const name = fileName(document.uri);
    const uri = Uri.from({ scheme: SCHEME, path: `/${name}`, query: String(++count) });
    const preview = (shown = { ...transformation, uri, text: edited(document, edits) });
    await languages.setTextDocumentLanguage(await workspace.openTextDocument(uri), document.languageId);
    const { start } = edits[0].range;
    const viewColumn = columnOf(document);
    await commands.executeCommand('vscode.diff', document.uri, uri, `Preview: ${name}`, {
      viewColumn,
      selection: new Range(start, start),
    });
    void window
      .showInformationMessage(withoutLinks(`${title}?`), 'Apply', 'Discard')
      .then((answer) =>
        answer && shown === preview ? reportingErrors(answer === 'Apply' ? apply : close) : undefined,
      );
  }

  async function apply(): Promise<void> {
    if (!shown) throw new Error('This preview is out of date. Choose the transformation again.');
    const { title, document, version, edits } = shown;
    await window.showTextDocument(document, { viewColumn: tabs().at(0)?.group.viewColumn });
    await close();
    if (document.version !== version) throw outdated(title);
    const edit = new WorkspaceEdit();
    edit.set(document.uri, edits);
    await workspace.applyEdit(edit);
  }

  async function close(): Promise<void> {
    shown = undefined;
    await window.tabGroups.close(tabs(), true);
  }

  registerCommand(services, PREVIEW_COMMAND, show);
  registerCommand(services, 'tokenloop.applyPreview', apply);
  registerCommand(services, 'tokenloop.discardPreview', close);
  services.context.subscriptions.push(
    workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => (query === shown?.uri.query ? shown.text : undefined),
    }),
    // The diff would show a later edit as one that the transformation undoes.
    workspace.onDidChangeTextDocument(
      ({ document }) => document === shown?.document && document.version !== shown.version && close(),
    ),
  );
}

const tabs = (): Tab[] =>
  window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => input instanceof TabInputTextDiff && input.modified.scheme === SCHEME);

const columnOf = (document: TextDocument): ViewColumn =>
  window.visibleTextEditors.find((editor) => editor.document === document)?.viewColumn ?? ViewColumn.One;

function edited(document: TextDocument, edits: TextEdit[]): string {
  return edits
    .toSorted((a, b) => a.range.start.compareTo(b.range.start))
    .reduceRight(
      (text, { range, newText }) =>
        text.slice(0, document.offsetAt(range.start)) + newText + text.slice(document.offsetAt(range.end)),
      document.getText(),
    );
}
