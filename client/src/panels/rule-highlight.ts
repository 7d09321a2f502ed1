import {
  Disposable,
  OverviewRulerLane,
  type TextDocument,
  TextEditorRevealType,
  ThemeColor,
  type Uri,
  window,
} from 'vscode';
import type { RuleDeclaration } from '../../../server/src/protocol/trace';
import { SCENARIO_LANGUAGE } from '../documents';
import { movedLine } from '../files/moved-lines';

export interface RanLine {
  rule: RuleDeclaration;
  /** The user's file that it is in, if any. */
  file: Uri | undefined;
  /** That file's text at the time of the run. */
  text: string | undefined;
}

/** Marks the lines that a step ran in every editor that shows them, as a debugger does. */
export class RuleHighlight implements Disposable {
  private lines: RanLine[] = [];
  private readonly decoration = window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new ThemeColor('editor.stackFrameHighlightBackground'),
    overviewRulerColor: new ThemeColor('editorOverviewRuler.infoForeground'),
    overviewRulerLane: OverviewRulerLane.Center,
  });
  private readonly subscriptions = Disposable.from(
    this.decoration,
    window.onDidChangeVisibleTextEditors(() => this.show(this.lines, false)),
  );

  show(lines: RanLine[], reveals: boolean): void {
    this.lines = lines;
    for (const editor of window.visibleTextEditors) {
      const { document } = editor;
      if (document.languageId !== SCENARIO_LANGUAGE) continue;
      const ranges = lines.flatMap((line) => lineIn(document, line) ?? []).map((line) => document.lineAt(line).range);
      editor.setDecorations(this.decoration, ranges);
      if (reveals && ranges.length > 0) editor.revealRange(ranges[0], TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }

  clear(): void {
    this.show([], false);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}

/** From 0. A line that has been changed since the run is not the one that ran. */
function lineIn(document: TextDocument, { rule, file, text }: RanLine): number | undefined {
  if (rule.origin === 'summary') return undefined;
  // A text with no file of its own is shown in an unsaved copy.
  if (file ? file.toString() !== document.uri.toString() : !document.isUntitled) return undefined;
  const line = file && text !== undefined ? movedLine(text, document.getText(), rule.line - 1) : rule.line - 1;
  const isThere =
    line !== undefined && line < document.lineCount && document.lineAt(line).text.includes(rule.text.trim());
  return isThere ? line : undefined;
}
