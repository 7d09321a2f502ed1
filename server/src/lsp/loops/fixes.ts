import { type CodeAction, CodeActionKind, type Range } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Adviser, Fix } from '../../loops';
import type { Feature, Server } from '../feature';
import { type Analyses, runInSlices } from './analyses';

/** Each fix is verified, so a long selection gets those of its first lines only. */
const MAX_LINES = 50;

/** Offers directives, repairs and `tokenloop:` comments. */
export function loopFixes({ documents }: Server, analyses: Analyses): Feature {
  // Trial edits go to a reader of their own, so that the document's cache stays as it is. One is kept, for the latest file.
  let latest: { uri: string; adviser: Promise<Adviser> } | undefined;
  let requests = 0;
  documents.onDidClose(({ document }) => {
    if (latest?.uri === document.uri) latest = undefined;
  });
  return {
    async codeActions(document, range) {
      const { uri, version } = document;
      const analysis = await analyses.of(document);
      if (!analysis) return [];
      const { file, options, report } = analysis;
      if (latest?.uri !== uri) latest = { uri, adviser: analyses.analyser.adviser(file.language) };
      // A reader cannot serve two requests at once, so one that finds it taken gets another.
      const adviser = requests++ === 0 ? latest.adviser : analyses.analyser.adviser(file.language);
      try {
        const steps = (await adviser).fixesAt(file, options, report, linesOf(range));
        const fixes = await runInSlices(steps, () => document.version === version);
        return (fixes ?? []).map((fix) => toAction(fix, document));
      } finally {
        requests--;
      }
    },
  };
}

/** A selection of whole lines ends at the start of the next. */
function linesOf({ start, end }: Range): { line: number; endLine: number } {
  const last = end.character === 0 && end.line > start.line ? end.line - 1 : end.line;
  return { line: start.line + 1, endLine: Math.min(last, start.line + MAX_LINES) + 1 };
}

function toAction({ title, edits, isPreferred }: Fix, document: TextDocument): CodeAction {
  const changes = edits.map(({ start, end, text }) => ({
    range: { start: document.positionAt(start), end: document.positionAt(end) },
    newText: text,
  }));
  return { title, kind: CodeActionKind.QuickFix, isPreferred, edit: { changes: { [document.uri]: changes } } };
}
