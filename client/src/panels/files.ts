import { posix } from 'node:path';
import { Uri, window, workspace } from 'vscode';
import writeFileAtomic from 'write-file-atomic';

const KINDS = {
  nt: 'Tokenloop scenario',
  json: 'Tokenloop trace',
  html: 'HTML page',
  svg: 'SVG image',
  csv: 'CSV table',
};

/** The end of a suggested name, as in `-network.svg`. */
export type Suffix = `${string}.${keyof typeof KINDS}`;

export const fileName = (uri: Uri): string => posix.basename(uri.path);

/** Asks where to save, suggesting a name made from `origin`'s. Returns nothing if the user backs out. */
export async function saveAs(origin: Uri, suffix: Suffix, contents: string): Promise<Uri | undefined> {
  const folder = origin.scheme === 'untitled' ? workspace.workspaceFolders?.[0].uri : Uri.joinPath(origin, '..');
  const stem = fileName(origin).replace(/(\.trace)?\.[^.]*$/, '');
  const extension = suffix.split('.').at(-1) as keyof typeof KINDS;
  const target = await window.showSaveDialog({
    defaultUri: folder && Uri.joinPath(folder, stem + suffix),
    filters: { [KINDS[extension]]: [extension] },
  });
  if (!target) return undefined;
  // In a remote window the dialog can also choose the user's own disk, which only the editor can reach.
  if (target.scheme === 'file') await writeFileAtomic(target.fsPath, contents);
  else await workspace.fs.writeFile(target, Buffer.from(contents));
  window.setStatusBarMessage(`Saved ${fileName(target)}`, 5000);
  return target;
}

export async function readText(uri: Uri): Promise<string> {
  return new TextDecoder().decode(await workspace.fs.readFile(uri));
}
