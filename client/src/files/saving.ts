// Exporting: the name to suggest, the question, and the writing.
import { posix } from 'node:path';
import { fileName, fileOf, type Location } from './locations';

const KINDS = {
  nt: 'Tokenloop scenario',
  json: 'Tokenloop trace',
  html: 'HTML page',
  svg: 'SVG image',
  csv: 'CSV table',
  tex: 'TikZ picture',
};

/** The end of a suggested name, as in `-network.svg`. */
export type Suffix = `${string}.${keyof typeof KINDS}`;

/** What exporting needs of the editor. */
export interface SaveDialog<T extends Location> {
  /** Where a file made from an untitled document goes. */
  readonly defaultFolder: T | undefined;
  /** Gives nothing if the user backs out. */
  ask(suggested: T | undefined, filters: Record<string, string[]>): PromiseLike<T | undefined>;
  /** Writes all of it, or throws and leaves the file as it was. */
  write(target: T, contents: string): PromiseLike<void>;
  confirm(message: string): void;
}

/** Asks where to save, suggesting a name made from `origin`'s. Gives nothing if the user backs out. */
export async function saveAs<T extends Location>(
  dialog: SaveDialog<T>,
  origin: T,
  suffix: Suffix,
  contents: string,
): Promise<T | undefined> {
  const file = fileOf(origin);
  const folder = file.scheme === 'untitled' ? dialog.defaultFolder : file.with({ path: posix.dirname(file.path) });
  const stem = fileName(file).replace(/(\.trace)?\.[^.]*$/, '');
  const extension = suffix.split('.').at(-1) as keyof typeof KINDS;
  const suggested = folder?.with({ path: posix.join(folder.path, stem + suffix) });
  const target = await dialog.ask(suggested, { [KINDS[extension]]: [extension] });
  if (!target) return undefined;
  await dialog.write(target, contents);
  dialog.confirm(`Saved ${fileName(target)}`);
  return target;
}
