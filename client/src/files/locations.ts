// Names and folders of files. A URI's path uses `/` on every system, so none of this depends on the platform.
import { posix } from 'node:path';

/** The parts of the editor's `Uri` that are needed here. */
export interface Location {
  readonly scheme: string;
  readonly authority: string;
  readonly path: string;
  with(change: { scheme?: string; authority?: string; path?: string; fragment?: string }): this;
}

const CELL_SCHEME = 'vscode-notebook-cell';

export const fileName = ({ path }: Location): string => posix.basename(path);

/** A notebook cell's file is its notebook. */
export function fileOf<T extends Location>(location: T): T {
  if (location.scheme !== CELL_SCHEME) return location;
  const scheme = location.path.startsWith('/') ? 'file' : 'untitled';
  return location.with({ scheme, authority: '', fragment: '' });
}

/** Windows ignores case, and the editor itself spells a drive both as `C:` and as `c:`. */
function comparable({ scheme, authority, path }: Location): string {
  const isWindows = /^\/[a-z]:/i.test(path) || (scheme === 'file' && authority !== '');
  const text = `${scheme}://${authority}${path.replace(/\/$/, '')}/`;
  return isWindows ? text.toLowerCase() : text;
}

/** Whether `location` is `place` itself, or lies in that folder. */
export function isWithin(location: Location, place: Location): boolean {
  return comparable(fileOf(location)).startsWith(comparable(place));
}

/** Where `location` is once `from`, which is that file or a folder above it, has become `to`. */
export function relocated<T extends Location>(location: T, from: Location, to: T): T {
  const path = to.path.replace(/\/$/, '') + location.path.slice(from.path.replace(/\/$/, '').length);
  return (location.scheme === CELL_SCHEME ? location : to).with({ path });
}
