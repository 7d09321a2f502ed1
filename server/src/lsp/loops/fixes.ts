import { type CodeAction, CodeActionKind, type Range } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Fix } from '../../loops';
import type { Feature, Server } from '../feature';
import type { Analyses } from './analyses';

/** Each fix is verified, so a long selection gets those of its first lines only. */
const MAX_LINES = 50;

const PREVIEW = 'restructure';

/** Offers directives, repairs, transformations and `tokenloop:` comments. */
export function loopFixes(_: Server, analyses: Analyses): Feature {
  let previews = false;
  return {
    initialized({ workspace }) {
      previews = Boolean(workspace?.workspaceEdit?.documentChanges && workspace.workspaceEdit.changeAnnotationSupport);
    },
    async codeActions(document, range, token) {
      const fixes = await analyses.ask(document, 'fixes', linesOf(range), token);
      return (fixes ?? []).map((fix) => toAction(fix, document, previews));
    },
  };
}

/** A selection of whole lines ends at the start of the next. */
function linesOf({ start, end }: Range): { line: number; endLine: number } {
  const last = end.character === 0 && end.line > start.line ? end.line - 1 : end.line;
  return { line: start.line + 1, endLine: Math.min(last, start.line + MAX_LINES) + 1 };
}

function toAction(
  { title, edits, isPreferred, isRestructuring }: Fix,
  document: TextDocument,
  previews: boolean,
): CodeAction {
  const changes = edits.map(({ start, end, text }) => ({
    range: { start: document.positionAt(start), end: document.positionAt(end) },
    newText: text,
  }));
  const { uri, version } = document;
  const kind = isRestructuring ? CodeActionKind.RefactorRewrite : CodeActionKind.QuickFix;
  if (!isRestructuring || !previews) return { title, kind, isPreferred, edit: { changes: { [uri]: changes } } };
  // An edit that needs confirmation is shown as a diff before it is made.
  const documentChanges = [
    { textDocument: { uri, version }, edits: changes.map((change) => ({ ...change, annotationId: PREVIEW })) },
  ];
  return {
    title,
    kind,
    edit: { documentChanges, changeAnnotations: { [PREVIEW]: { label: title, needsConfirmation: true } } },
  };
}
