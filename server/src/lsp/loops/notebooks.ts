import type { TextDocument } from 'vscode-languageserver-textdocument';

const IMPORT = /^(?:import [^\r\n(\\]+|from \S+ import (?:\([^)]*\)|[^\r\n(\\]+))$/gm;

export function otherCells(document: TextDocument, open: TextDocument[]): TextDocument[] {
  if (!isPythonCell(document)) return [];
  const notebook = document.uri.split('#')[0];
  return open.filter((cell) => cell !== document && isPythonCell(cell) && cell.uri.startsWith(`${notebook}#`));
}

export function cellImports(document: TextDocument): string[] {
  return isPythonCell(document) ? (document.getText().match(IMPORT) ?? []) : [];
}

/**
 * The text to analyse. Cells run in any order, so a cell may trust only the others' imports. Those go at its end,
 * where they move no position.
 */
export function textToAnalyse(document: TextDocument, open: TextDocument[]): string {
  if (!isPythonCell(document)) return document.getText();
  const imports = otherCells(document, open).flatMap(cellImports);
  return [document.getText(), ...imports].join('\n');
}

function isPythonCell({ uri, languageId }: TextDocument): boolean {
  return languageId === 'python' && uri.startsWith('vscode-notebook-cell:');
}
