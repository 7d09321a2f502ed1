// The files that a scenario brings in with `use`. They go by their paths, so one that is renamed counts as changed.
import { Uri, workspace } from 'vscode';

export interface UsedFile {
  /** From the scenario's folder. */
  path: string;
  /** Where the server found it. */
  uri: string;
  /** As it was for the run; null if it could not be read. */
  text: string | null;
}

export function whereIs({ path, uri }: Omit<UsedFile, 'text'>, scenario: Uri): Uri {
  const isBeside = scenario.scheme === 'file' && !/^([a-z]:)?[/\\]/i.test(path);
  return isBeside ? Uri.joinPath(scenario, '..', path) : Uri.parse(uri);
}

async function textAt(uri: Uri): Promise<string | null> {
  try {
    // The editor keeps the document of a deleted file for a while.
    await workspace.fs.stat(uri);
    return (await workspace.openTextDocument(uri)).getText();
  } catch {
    return null;
  }
}

export function readUsed(used: Record<string, string> = {}): Promise<UsedFile[]> {
  return Promise.all(
    Object.entries(used).map(async ([path, uri]) => ({ path, uri, text: await textAt(Uri.parse(uri)) })),
  );
}

export async function haveChanged(files: UsedFile[], scenario: Uri): Promise<boolean> {
  const texts = await Promise.all(files.map((file) => textAt(whereIs(file, scenario))));
  return files.some(({ text }, at) => text !== texts[at]);
}
