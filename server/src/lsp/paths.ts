import { URI } from 'vscode-uri';
import { absolutePath } from '../host';

/** The file of a document. A notebook's cells share its path, and an unsaved document has only its name. */
export function pathOf(uri: string): string {
  const { scheme, fsPath, path } = URI.parse(uri);
  return scheme === 'untitled' ? path : absolutePath(fsPath);
}
