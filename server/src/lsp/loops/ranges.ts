import { type Position, Range } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { LoopReport, SourceRange } from '../../protocol/loops';

export function toRange({ line, column, endLine, endColumn }: SourceRange): Range {
  return { start: { line: line - 1, character: column - 1 }, end: { line: endLine - 1, character: endColumn - 1 } };
}

/** Its end counts as inside, since a cursor often stands there. */
export function contains({ line, column, endLine, endColumn }: SourceRange, position: Position): boolean {
  const [row, offset] = [position.line + 1, position.character + 1];
  return (
    (row > line || (row === line && offset >= column)) && (row < endLine || (row === endLine && offset <= endColumn))
  );
}

/** The loops around a position, innermost first. */
export function loopsAt(loops: LoopReport[], position: Position): LoopReport[] {
  return loops.filter((loop) => contains(loop, position)).sort((a, b) => b.depth - a.depth);
}

/** A guess from the text, for a line that has no analysis. */
export function startsLoop(document: TextDocument, line: number): boolean {
  return /^\s*(for|do|while)\b/i.test(document.getText(Range.create(line, 0, line + 1, 0)));
}
